//! A pool: the members behind a listener, and how one of them is chosen.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use jiff::Timestamp;
use serde::{Deserialize, Deserializer, Serialize};

use super::changed::{Changed, NonDefault};
use super::choices::PoolProtocol;
use super::status::Status;
use crate::model::ids::{ListenerId, LoadBalancerId, MonitorId, PoolId};
use crate::openstack::wire::{ids, nullable, select, time};
use crate::openstack::{Call, Error, OpenStackClient, Precondition, Service};

/// All that a list asks for. A setting that is missing here would never be read back, and be written for ever.
const FIELDS: &str = "id name protocol provisioning_status loadbalancers listeners healthmonitor_id members \
    updated_at tags admin_state_up lb_algorithm session_persistence tls_enabled ca_tls_container_ref";
/// A pool comes with the id of each member. With 500 Nodes, Octavia's usual page of 1,000 takes 23 MB, and this 3 MB.
const PAGE_SIZE: &str = "128";

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Pool {
    pub id: PoolId,
    pub protocol: String,
    #[serde(rename = "provisioning_status")]
    pub status: Status,
    #[serde(deserialize_with = "ids")]
    pub loadbalancers: Vec<LoadBalancerId>,
    #[serde(deserialize_with = "ids")]
    pub listeners: Vec<ListenerId>,
    pub healthmonitor_id: Option<MonitorId>,
    pub admin_state_up: Option<bool>,
    #[serde(rename = "members", deserialize_with = "count_and_digest")]
    pub member_ids: MemberIds,
    #[serde(deserialize_with = "time")]
    pub updated_at: Option<Timestamp>,
    #[serde(flatten)]
    pub settings: PoolSettings,
}

/// The ids only tell whether the members need reading again, so they are not kept.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MemberIds {
    pub count: usize,
    /// A sum, so that their order does not count.
    pub digest: u64,
}

impl MemberIds {
    pub fn with(self, id: &str) -> Self {
        let mut hasher = DefaultHasher::new();
        id.hash(&mut hasher);
        Self { count: self.count + 1, digest: self.digest.wrapping_add(hasher.finish()) }
    }
}

impl<'a> FromIterator<&'a str> for MemberIds {
    fn from_iter<Ids: IntoIterator<Item = &'a str>>(ids: Ids) -> Self {
        ids.into_iter().fold(Self::default(), Self::with)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Hash, Deserialize, Serialize)]
#[serde(default)]
pub struct PoolSettings {
    #[serde(deserialize_with = "nullable")]
    pub name: String,
    #[serde(deserialize_with = "nullable")]
    pub tags: Vec<String>,
    pub lb_algorithm: String,
    pub session_persistence: Option<Persistence>,
    #[serde(deserialize_with = "nullable")]
    pub tls_enabled: bool,
    pub ca_tls_container_ref: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Hash, Deserialize, Serialize)]
#[serde(default)]
pub struct Persistence {
    #[serde(rename = "type")]
    pub kind: String,
    /// In seconds. Only UDP and SCTP pools take it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub persistence_timeout: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Hash, Serialize)]
pub struct PoolAttributes {
    pub protocol: PoolProtocol,
    #[serde(flatten)]
    pub settings: NonDefault<PoolSettings>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct NewPool {
    pub loadbalancer_id: LoadBalancerId,
    #[serde(flatten)]
    pub attributes: PoolAttributes,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum PoolUpdate {
    Settings {
        #[serde(flatten)]
        changed: Box<Changed<PoolSettings>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        admin_state_up: Option<bool>,
    },
    Name {
        name: String,
    },
}

impl OpenStackClient {
    pub async fn pools(&self, filters: &[(&str, &str)]) -> Result<Vec<Pool>, Error> {
        let call = Call::get(Service::LoadBalancer, "loadbalancer_pool_list", &["pools"]);
        let call = select(call, FIELDS, filters);
        match self.list(call.clone().query("limit", PAGE_SIZE), "pools").await {
            // The last pool of a page was deleted, or Octavia has `allow_sorting = False` and repeats the first page.
            Err(error) if error.is_unreadable() => self.list(call, "pools").await,
            result => result,
        }
    }

    pub async fn create_pool(&self, new: &NewPool) -> Result<(), Error> {
        let call = Call::post(Service::LoadBalancer, "loadbalancer_pool_create", &["pools"]);
        self.send(call.json(BTreeMap::from([("pool", new)]))).await
    }

    pub async fn update_pool(&self, id: &PoolId, update: &PoolUpdate) -> Result<(), Error> {
        let call = Call::put(Service::LoadBalancer, "loadbalancer_pool_update", &["pools", id.as_str()]);
        self.send(call.json(BTreeMap::from([("pool", update)]))).await
    }

    pub async fn delete_pool(&self, id: &PoolId, only_if: &Precondition) -> Result<(), Error> {
        let call = Call::delete(Service::LoadBalancer, "loadbalancer_pool_delete", &["pools", id.as_str()]);
        self.remove(call.only_if(only_if)).await
    }
}

pub(super) fn count_and_digest<'de, D: Deserializer<'de>>(input: D) -> Result<MemberIds, D::Error> {
    /// Borrowed, as the list of pools may name a hundred thousand.
    #[derive(Deserialize)]
    struct Reference<'a> {
        #[serde(borrow)]
        id: Cow<'a, str>,
    }
    let references: Vec<Reference> = nullable(input)?;
    Ok(references.iter().map(|reference| reference.id.as_ref()).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::openstack::octavia::changed::fields_of;

    #[test]
    fn every_setting_is_read_back() {
        for name in fields_of(&PoolSettings::default()).keys() {
            assert!(FIELDS.split_whitespace().any(|field| field == name), "add {name} to FIELDS");
        }
    }
}
