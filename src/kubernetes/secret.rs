//! Follows one Secret by its name.
//!
//! A role may grant `get` alone. So each failure of the watch is followed by a direct read, which takes its place.

use std::collections::BTreeMap;
use std::pin::pin;
use std::time::Duration;

use futures::StreamExt;
use k8s_openapi::api::core::v1::Secret;
use kube::runtime::watcher::{self, Event};
use kube::{Api, Client};

use super::error::Error;
use crate::model::backoff::Backoff;

/// Short, because the controller does nothing until the Secret is read.
const BACKOFF: Backoff = Backoff { first: Duration::from_millis(500), longest: Duration::from_secs(4) };

pub type SecretKeys = BTreeMap<String, Vec<u8>>;

/// Never returns. `on_read` is given the outcome of each read, which is `None` if there is no such Secret.
pub async fn follow(client: Client, namespace: &str, name: &str, on_read: impl Fn(Result<Option<Secret>, Error>)) {
    let secrets = Api::<Secret>::namespaced(client.clone(), namespace);
    let by_name = watcher::Config::default().fields(&format!("metadata.name={name}"));
    let mut events = pin!(watcher::watcher(secrets, by_name));
    let mut listed = None;
    let mut failures = 0;
    while let Some(event) = events.next().await {
        let found = match event {
            Ok(Event::Init) => {
                listed = None;
                continue;
            }
            Ok(Event::InitApply(secret)) => {
                listed = Some(secret);
                continue;
            }
            Ok(Event::InitDone) => listed.take(),
            Ok(Event::Apply(secret)) => Some(secret),
            Ok(Event::Delete(_)) => None,
            Err(_) => {
                on_read(read(client.clone(), namespace, name).await);
                failures += 1;
                tokio::time::sleep(BACKOFF.after(failures)).await;
                continue;
            }
        };
        failures = 0;
        on_read(Ok(found));
    }
}

/// `None` if there is no such Secret.
pub async fn read(client: Client, namespace: &str, name: &str) -> Result<Option<Secret>, Error> {
    let found = Api::namespaced(client, namespace).get_opt(name).await;
    found.map_err(|source| Error::new(format!("read Secret {namespace}/{name}"), source))
}

pub fn keys_of(secret: Secret) -> SecretKeys {
    let data = secret.data.unwrap_or_default();
    data.into_iter().map(|(key, bytes)| (key, bytes.0)).collect()
}
