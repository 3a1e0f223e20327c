//! The TLS Secrets that Services name. Each is read and watched by its name, and forgotten with its last Service.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use futures::StreamExt;
use futures::future::{AbortHandle, abortable};
use futures::stream::FuturesUnordered;
use jiff::Timestamp;
use k8s_openapi::api::core::v1::Secret;
use kube::Client;
use parking_lot::Mutex;
use tokio::sync::Notify;

use crate::balancer::certificate::Certificate;
use crate::balancer::observed;
use crate::kubernetes::object::ObjectId;
use crate::kubernetes::{self, secret};

const TLS_TYPE: &str = "kubernetes.io/tls";

#[derive(Default)]
pub struct SecretWatches {
    entries: Mutex<HashMap<Name, Entry>>,
    /// An entry has come that is not watched yet.
    has_new_entry: Notify,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Name {
    namespace: String,
    name: String,
}

struct Entry {
    content: Content,
    /// The keys of the Services that name it.
    services: BTreeSet<String>,
    watch: Option<AbortHandle>,
}

/// A certificate, or why there is none.
type Content = Result<Arc<Certificate>, String>;

impl Drop for Entry {
    fn drop(&mut self) {
        if let Some(watch) = &self.watch {
            watch.abort();
        }
    }
}

impl SecretWatches {
    /// `names` are all that the Service names now. Only one that is new costs a call.
    pub async fn of_service(
        &self,
        client: &Client,
        service: &ObjectId,
        names: BTreeSet<String>,
    ) -> observed::TlsSecrets {
        let key = service.key();
        self.entries.lock().retain(|secret, entry| {
            if !names.contains(&secret.name) {
                entry.services.remove(&key);
            }
            !entry.services.is_empty()
        });

        let mut contents = observed::TlsSecrets::new();
        for name in names {
            let secret = Name { namespace: service.namespace.clone(), name: name.clone() };
            let known = self.entries.lock().get(&secret).map(|entry| entry.content.clone());
            let content = match known {
                Some(content) => content,
                None => content_of(secret::read(client.clone(), &secret.namespace, &name).await),
            };

            let mut entries = self.entries.lock();
            let entry = entries.entry(secret).or_insert_with(|| {
                self.has_new_entry.notify_one();
                Entry { content, services: BTreeSet::new(), watch: None }
            });
            entry.services.insert(key.clone());
            contents.insert(name, entry.content.clone());
        }
        contents
    }

    /// The namespace and the name of each usable Secret, with the end of its certificate.
    pub fn expiries(&self) -> Vec<(String, String, Timestamp)> {
        let mut expiries = Vec::new();
        for (secret, entry) in self.entries.lock().iter() {
            if let Ok(certificate) = &entry.content {
                expiries.push((secret.namespace.clone(), secret.name.clone(), certificate.not_after));
            }
        }
        expiries
    }

    /// Never returns. `on_change` is given the key of each Service whose Secret has changed.
    pub async fn follow(&self, client: &Client, on_change: impl Fn(&str)) {
        let mut watches = FuturesUnordered::new();
        loop {
            for (secret, entry) in self.entries.lock().iter_mut().filter(|(_, entry)| entry.watch.is_none()) {
                let (watch, handle) = abortable(self.watch(client, secret.clone(), &on_change));
                entry.watch = Some(handle);
                watches.push(watch);
            }
            tokio::select! {
                () = self.has_new_entry.notified() => {}
                Some(_) = watches.next() => {}
            }
        }
    }

    async fn watch(&self, client: &Client, secret: Name, on_change: &impl Fn(&str)) {
        let on_read = |outcome: Result<Option<Secret>, kubernetes::Error>| {
            // An API server that is away says nothing about the Secret.
            if outcome.as_ref().is_err_and(|error| error.status_code() != Some(403)) {
                return;
            }
            let content = content_of(outcome);
            let mut entries = self.entries.lock();
            let Some(entry) = entries.get_mut(&secret).filter(|entry| !is_same(&entry.content, &content)) else {
                return;
            };
            entry.content = content;
            for service in &entry.services {
                on_change(service);
            }
        };
        secret::follow(client.clone(), &secret.namespace, &secret.name, on_read).await;
    }
}

/// A bundle is salted anew each time that it is packed.
fn is_same(first: &Content, second: &Content) -> bool {
    first.as_ref().map(|certificate| &certificate.digest) == second.as_ref().map(|certificate| &certificate.digest)
}

fn content_of(outcome: Result<Option<Secret>, kubernetes::Error>) -> Content {
    let secret = match outcome {
        Ok(Some(secret)) => secret,
        Ok(None) => return Err("it does not exist".to_owned()),
        Err(error) if error.status_code() == Some(403) => {
            return Err("the controller may not read it, which the chart grants with rbac.tlsSecrets".to_owned());
        }
        Err(error) => return Err(error.reason()),
    };
    if secret.type_.as_deref() != Some(TLS_TYPE) {
        return Err(format!("its type is not {TLS_TYPE}"));
    }
    let keys = secret::keys_of(secret);
    let value = |key: &str| keys.get(key).map_or(&[][..], Vec::as_slice);
    Certificate::from_pem(value("tls.crt"), value("tls.key")).map(Arc::new).map_err(|error| error.to_string())
}
