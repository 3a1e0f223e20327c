//! A health monitor: what probes the members of one pool.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::changed::{Changed, NonDefault};
use super::choices::MonitorType;
use super::status::Status;
use crate::model::ids::{MonitorId, PoolId};
use crate::openstack::wire::{nullable, select, time};
use crate::openstack::{Call, Error, OpenStackClient, Precondition, Service};

/// All that a list asks for. A setting that is missing here would never be read back, and be written for ever.
const FIELDS: &str = "id name type provisioning_status tags delay timeout max_retries max_retries_down \
    http_method url_path expected_codes created_at updated_at";

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Monitor {
    pub id: MonitorId,
    #[serde(rename = "type")]
    pub kind: String,
    #[serde(rename = "provisioning_status")]
    pub status: Status,
    #[serde(deserialize_with = "time")]
    pub created_at: Option<Timestamp>,
    #[serde(deserialize_with = "time")]
    pub updated_at: Option<Timestamp>,
    #[serde(flatten)]
    pub settings: MonitorSettings,
}

impl Monitor {
    /// `None` for a type that we never ask for.
    pub fn known_type(&self) -> Option<MonitorType> {
        let all = [MonitorType::Tcp, MonitorType::UdpConnect, MonitorType::Sctp, MonitorType::Http];
        all.into_iter().find(|kind| self.kind == *kind)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Hash, Deserialize, Serialize)]
#[serde(default)]
pub struct MonitorSettings {
    #[serde(deserialize_with = "nullable")]
    pub name: String,
    #[serde(deserialize_with = "nullable")]
    pub tags: Vec<String>,
    pub delay: Option<i64>,
    pub timeout: Option<i64>,
    pub max_retries: Option<i64>,
    pub max_retries_down: Option<i64>,
    pub http_method: Option<String>,
    pub url_path: Option<String>,
    pub expected_codes: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Hash, Serialize)]
pub struct MonitorAttributes {
    #[serde(rename = "type")]
    pub kind: MonitorType,
    #[serde(flatten)]
    pub settings: NonDefault<MonitorSettings>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct NewMonitor {
    pub pool_id: PoolId,
    #[serde(flatten)]
    pub attributes: MonitorAttributes,
}

/// Serialises as the fields that differ, and always `delay`: without it, releases up to 14.0.0 answer 500 to any update
/// of a `UDP-CONNECT` monitor.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct MonitorUpdate(Box<Changed<MonitorSettings>>);

impl MonitorUpdate {
    pub fn settings(mut changed: Changed<MonitorSettings>) -> Self {
        changed.old.delay = None;
        Self(Box::new(changed))
    }

    /// The name is sent even if it is the present one.
    pub fn name(monitor: &Monitor, name: String) -> Self {
        let new = MonitorSettings { name, delay: monitor.settings.delay, ..MonitorSettings::default() };
        Self::settings(Changed { old: MonitorSettings::default(), new })
    }
}

impl OpenStackClient {
    pub async fn monitors(&self, filters: &[(&str, &str)]) -> Result<Vec<Monitor>, Error> {
        let call = Call::get(Service::LoadBalancer, "loadbalancer_healthmonitor_list", &["healthmonitors"]);
        self.list(select(call, FIELDS, filters), "healthmonitors").await
    }

    pub async fn monitor(&self, id: &MonitorId) -> Result<Option<Monitor>, Error> {
        let call = Call::get(Service::LoadBalancer, "loadbalancer_healthmonitor_get", &["healthmonitors", id.as_str()]);
        self.find(call, "healthmonitor").await
    }

    pub async fn create_monitor(&self, new: &NewMonitor) -> Result<(), Error> {
        let call = Call::post(Service::LoadBalancer, "loadbalancer_healthmonitor_create", &["healthmonitors"]);
        self.send(call.json(BTreeMap::from([("healthmonitor", new)]))).await
    }

    pub async fn update_monitor(&self, id: &MonitorId, update: &MonitorUpdate) -> Result<(), Error> {
        let call =
            Call::put(Service::LoadBalancer, "loadbalancer_healthmonitor_update", &["healthmonitors", id.as_str()]);
        self.send(call.json(BTreeMap::from([("healthmonitor", update)]))).await
    }

    pub async fn delete_monitor(&self, id: &MonitorId, only_if: &Precondition) -> Result<(), Error> {
        let call =
            Call::delete(Service::LoadBalancer, "loadbalancer_healthmonitor_delete", &["healthmonitors", id.as_str()]);
        self.remove(call.only_if(only_if)).await
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::openstack::octavia::changed::fields_of;

    #[test]
    fn every_update_holds_the_delay() {
        let old = MonitorSettings { name: "a".into(), delay: Some(5), timeout: Some(3), ..MonitorSettings::default() };
        let monitor = Monitor { settings: old.clone(), ..Monitor::default() };
        let edit = |new| MonitorUpdate::settings(Changed { old: old.clone(), new });
        for (update, expected) in [
            (edit(MonitorSettings { timeout: Some(2), ..old.clone() }), json!({"delay": 5, "timeout": 2})),
            (edit(MonitorSettings { delay: Some(9), ..old.clone() }), json!({"delay": 9})),
            (MonitorUpdate::name(&monitor, "a".into()), json!({"delay": 5, "name": "a"})),
        ] {
            assert_eq!(json!(update), expected);
        }
    }

    #[test]
    fn every_setting_is_read_back() {
        for name in fields_of(&MonitorSettings::default()).keys() {
            assert!(FIELDS.split_whitespace().any(|field| field == name), "add {name} to FIELDS");
        }
    }
}
