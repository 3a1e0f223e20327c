//! A listener: one port of a load balancer.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::changed::{Changed, NonDefault};
use super::choices::ListenerProtocol;
use super::status::Status;
use crate::model::ids::{ListenerId, LoadBalancerId, PoolId};
use crate::openstack::wire::{ids, nullable, select};
use crate::openstack::{Call, Error, OpenStackClient, Precondition, Service};

/// All that a list asks for. A setting that is missing here would never be read back, and be written for ever.
const FIELDS: &str = "id name protocol protocol_port provisioning_status loadbalancers tags default_pool_id \
    admin_state_up connection_limit insert_headers allowed_cidrs default_tls_container_ref sni_container_refs \
    tls_versions tls_ciphers timeout_client_data timeout_member_connect timeout_member_data timeout_tcp_inspect \
    client_ca_tls_container_ref l7policies";

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Listener {
    pub id: ListenerId,
    pub protocol: String,
    pub protocol_port: u16,
    #[serde(rename = "provisioning_status")]
    pub status: Status,
    #[serde(deserialize_with = "ids")]
    pub loadbalancers: Vec<LoadBalancerId>,
    /// No annotation governs these two.
    pub client_ca_tls_container_ref: Option<String>,
    #[serde(deserialize_with = "ids")]
    pub l7policies: Vec<String>,
    #[serde(flatten)]
    pub settings: ListenerSettings,
}

#[derive(Clone, Debug, Default, PartialEq, Hash, Deserialize, Serialize)]
#[serde(default)]
pub struct ListenerSettings {
    #[serde(deserialize_with = "nullable")]
    pub name: String,
    #[serde(deserialize_with = "nullable")]
    pub tags: Vec<String>,
    pub default_pool_id: Option<PoolId>,
    pub admin_state_up: Option<bool>,
    pub connection_limit: Option<i64>,
    #[serde(deserialize_with = "nullable")]
    pub insert_headers: BTreeMap<String, String>,
    #[serde(deserialize_with = "nullable")]
    pub allowed_cidrs: Vec<String>,
    pub default_tls_container_ref: Option<String>,
    #[serde(deserialize_with = "nullable")]
    pub sni_container_refs: Vec<String>,
    pub tls_versions: Option<Vec<String>>,
    pub tls_ciphers: Option<String>,
    pub timeout_client_data: Option<i64>,
    pub timeout_member_connect: Option<i64>,
    pub timeout_member_data: Option<i64>,
    pub timeout_tcp_inspect: Option<i64>,
}

impl Listener {
    pub fn certificates(&self) -> impl Iterator<Item = &String> {
        self.settings.default_tls_container_ref.iter().chain(&self.settings.sni_container_refs)
    }
}

#[derive(Clone, Debug, PartialEq, Hash, Serialize)]
pub struct ListenerAttributes {
    pub protocol: ListenerProtocol,
    #[serde(flatten)]
    pub settings: NonDefault<ListenerSettings>,
}

#[derive(Clone, Debug, PartialEq, Hash, Serialize)]
pub struct NewListener {
    pub loadbalancer_id: LoadBalancerId,
    pub protocol_port: u16,
    #[serde(flatten)]
    pub attributes: ListenerAttributes,
}

impl NewListener {
    pub fn with_default_pool(mut self, pool: &PoolId) -> Self {
        let NonDefault(settings) = &mut self.attributes.settings;
        settings.default_pool_id = Some(pool.clone());
        self
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum ListenerUpdate {
    Settings(Box<Changed<ListenerSettings>>),
    Name { name: String },
    NameAndTags { name: String, tags: BTreeSet<String> },
    DefaultPool { default_pool_id: PoolId },
}

impl OpenStackClient {
    pub async fn listeners(&self, filters: &[(&str, &str)]) -> Result<Vec<Listener>, Error> {
        let call = Call::get(Service::LoadBalancer, "loadbalancer_listener_list", &["listeners"]);
        self.list(select(call, FIELDS, filters), "listeners").await
    }

    pub async fn create_listener(&self, new: &NewListener) -> Result<(), Error> {
        let call = Call::post(Service::LoadBalancer, "loadbalancer_listener_create", &["listeners"]);
        self.send(call.json(BTreeMap::from([("listener", new)]))).await
    }

    pub async fn update_listener(&self, id: &ListenerId, update: &ListenerUpdate) -> Result<(), Error> {
        let call = Call::put(Service::LoadBalancer, "loadbalancer_listener_update", &["listeners", id.as_str()]);
        self.send(call.json(BTreeMap::from([("listener", update)]))).await
    }

    pub async fn delete_listener(&self, id: &ListenerId, only_if: &Precondition) -> Result<(), Error> {
        let call = Call::delete(Service::LoadBalancer, "loadbalancer_listener_delete", &["listeners", id.as_str()]);
        self.remove(call.only_if(only_if)).await
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::openstack::octavia::changed::fields_of;

    #[test]
    fn every_setting_is_read_back() {
        for name in fields_of(&ListenerSettings::default()).keys() {
            assert!(FIELDS.split_whitespace().any(|field| field == name), "add {name} to FIELDS");
        }
    }
}
