//! Barbican on the wire. No payload is ever read.

use std::fmt;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::json;

use super::call::Call;
use super::client::OpenStackClient;
use super::error::Error;
use super::requests::MOST_PAGES;
use super::service::Service;
use super::wire::{nullable, time};
use crate::model::ids::SecretId;

const PAGE_SIZE: &str = "100";

/// The collection and id that a reference ends in. Its host is never contacted: the catalog's Barbican is.
pub fn parse_reference(reference: &str) -> Option<(&str, &str)> {
    let mut segments = reference.trim_end_matches('/').rsplit('/');
    let id = segments.next()?;
    let collection = segments.next()?;
    let is_id = !id.is_empty() && id.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    let is_collection = matches!(collection, "containers" | "secrets");
    if is_id && is_collection { Some((collection, id)) } else { None }
}

/// A secret's metadata.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(from = "WireSecret")]
pub struct Secret {
    pub id: SecretId,
    /// The URL by which a listener names it.
    pub reference: String,
    pub name: String,
    pub created: Option<Timestamp>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct WireSecret {
    secret_ref: String,
    #[serde(deserialize_with = "nullable")]
    name: String,
    #[serde(deserialize_with = "time")]
    created: Option<Timestamp>,
}

impl From<WireSecret> for Secret {
    fn from(wire: WireSecret) -> Self {
        Self::new(wire.secret_ref, wire.name, wire.created)
    }
}

impl Secret {
    pub fn new(reference: String, name: String, created: Option<Timestamp>) -> Self {
        let id = parse_reference(&reference).map(|(_, id)| id.into()).unwrap_or_default();
        Self { id, reference, name, created }
    }

    /// Whatever the host in `reference`, as Barbican may have several.
    pub fn is_meant_by(&self, reference: &str) -> bool {
        parse_reference(reference).is_some_and(|(_, id)| id.eq_ignore_ascii_case(self.id.as_str()))
    }
}

/// The bytes of a secret. They cannot be printed.
#[derive(Clone, PartialEq)]
pub struct Payload(Arc<[u8]>);

impl From<Vec<u8>> for Payload {
    fn from(bytes: Vec<u8>) -> Self {
        Self(bytes.into())
    }
}

impl fmt::Debug for Payload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Payload(..)")
    }
}

impl OpenStackClient {
    /// The project's secrets whose names start with `prefix`.
    pub async fn secrets(&self, prefix: &str) -> Result<Vec<Secret>, Error> {
        let list = Call::get(Service::KeyManager, "secret_list", &["secrets"]);
        let list = list.query("name", &format!("{prefix}%")).query("limit", PAGE_SIZE);
        let mut secrets = Vec::new();
        // Barbican pages by offset, and its operator may have made the pages smaller.
        for _ in 0..MOST_PAGES {
            let page: Vec<Secret> =
                self.read(list.clone().query("offset", &secrets.len().to_string()), "secrets").await?;
            if page.is_empty() {
                secrets.retain(|secret: &Secret| secret.name.starts_with(prefix));
                return Ok(secrets);
            }
            secrets.extend(page);
        }
        Err(Error::unreadable(list, format!("the list has more than {MOST_PAGES} pages")))
    }

    pub async fn create_secret(&self, name: &str, payload: &Payload) -> Result<Secret, Error> {
        let body = json!({
            "name": name,
            "secret_type": "opaque",
            "payload": BASE64_STANDARD.encode(&payload.0),
            "payload_content_type": "application/octet-stream",
            "payload_content_encoding": "base64",
        });
        let call = Call::post(Service::KeyManager, "secret_create", &["secrets"]).json(body);
        let reference = self.read(call, "secret_ref").await.map_err(Error::without_encoded_text)?;
        Ok(Secret::new(reference, name.to_owned(), Some(Timestamp::now())))
    }

    pub async fn delete_secret(&self, id: &SecretId) -> Result<(), Error> {
        self.remove(Call::delete(Service::KeyManager, "secret_delete", &["secrets", id.as_str()])).await
    }

    /// Reads a secret's or a container's metadata, never a payload.
    pub async fn read_certificate(&self, collection: &str, id: &str) -> Result<(), Error> {
        self.send(Call::get(Service::KeyManager, "secret_get", &[collection, id])).await
    }
}
