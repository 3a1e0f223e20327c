//! Nova on the wire.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::wire::{nullable, select};
use super::{Call, Cloud, Error, Service};

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Server {
    pub id: String,
    #[serde(deserialize_with = "nullable")]
    pub name: String,
    #[serde(deserialize_with = "nullable")]
    pub status: String,
    /// By network name.
    #[serde(deserialize_with = "nullable")]
    pub addresses: BTreeMap<String, Vec<ServerAddress>>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct ServerAddress {
    pub addr: String,
    #[serde(rename = "OS-EXT-IPS:type")]
    pub kind: String,
}

impl Cloud {
    pub async fn servers(&self, filters: &[(&str, &str)]) -> Result<Vec<Server>, Error> {
        let call = Call::get(Service::Compute, "server_list", &["servers", "detail"]);
        self.list(select(call, "", filters), "servers").await
    }

    pub async fn server(&self, id: &str) -> Result<Option<Server>, Error> {
        self.find(Call::get(Service::Compute, "server_get", &["servers", id]), "server").await
    }
}
