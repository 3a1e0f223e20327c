//! What the Service controller keeps of a pod that declares our readiness gate. It keeps nothing of any other.

use std::collections::BTreeMap;
use std::net::IpAddr;

use jiff::Timestamp;
use k8s_openapi::api::core::v1::Pod;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use serde_json::{Value, json};

use super::object::ObjectId;
use super::store::Trimmed;

/// The type of the gate's condition.
pub const MEMBER_READY: &str = "loadbalancer.openstack.org/member-ready";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct GatedPod {
    pub id: ObjectId,
    pub labels: BTreeMap<String, String>,
    pub addresses: Vec<IpAddr>,
    /// Its containers are ready, its other gates are passed, and it is not being deleted.
    pub is_otherwise_ready: bool,
    /// Our condition is true. It is never set back.
    pub has_passed: bool,
}

impl GatedPod {
    /// Only our gate keeps it from being Ready.
    pub fn is_waiting(&self) -> bool {
        self.is_otherwise_ready && !self.has_passed
    }

    /// A strategic merge patch of the status that lets it pass.
    pub fn passing_patch(&self, reason: &str, message: &str) -> Value {
        let condition = json!({
            "type": MEMBER_READY, "status": "True", "reason": reason, "message": message,
            "lastTransitionTime": Time(Timestamp::now()),
        });
        self.id.pin(json!({"status": {"conditions": [condition]}}))
    }
}

impl Trimmed for GatedPod {
    type Source = Pod;

    fn trim(pod: Pod) -> Option<Self> {
        let gates = pod.spec?.readiness_gates?;
        let gates: Vec<&str> = gates.iter().map(|gate| gate.condition_type.as_str()).collect();
        if !gates.contains(&MEMBER_READY) {
            return None;
        }

        let status = pod.status.unwrap_or_default();
        let conditions = status.conditions.unwrap_or_default();
        let is_true = |kind: &str| conditions.iter().any(|it| it.type_ == kind && it.status == "True");
        let has_passed_the_others = gates.iter().all(|gate| *gate == MEMBER_READY || is_true(gate));
        let is_deleting = pod.metadata.deletion_timestamp.is_some();
        Some(Self {
            id: ObjectId::new("Pod", &pod.metadata),
            labels: pod.metadata.labels.unwrap_or_default(),
            addresses: status.pod_ips.iter().flatten().filter_map(|entry| entry.ip.parse().ok()).collect(),
            is_otherwise_ready: is_true("ContainersReady") && has_passed_the_others && !is_deleting,
            has_passed: is_true(MEMBER_READY),
        })
    }

    fn id(&self) -> &ObjectId {
        &self.id
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pod_waits_only_while_nothing_but_our_gate_holds_it() {
        for (gates, true_conditions, expected) in [
            (&[MEMBER_READY][..], &["ContainersReady"][..], Some(true)),
            (&[MEMBER_READY], &[], Some(false)),
            (&[MEMBER_READY], &["ContainersReady", MEMBER_READY], Some(false)),
            (&[MEMBER_READY, "other"], &["ContainersReady"], Some(false)),
            (&[MEMBER_READY, "other"], &["ContainersReady", "other"], Some(true)),
            (&["other"], &["ContainersReady"], None),
        ] {
            let gates: Value = gates.iter().map(|gate| json!({"conditionType": gate})).collect();
            let conditions: Value = true_conditions.iter().map(|it| json!({"type": it, "status": "True"})).collect();
            let pod =
                json!({"spec": {"containers": [], "readinessGates": gates}, "status": {"conditions": conditions}});
            let pod = GatedPod::trim(serde_json::from_value(pod).unwrap());
            assert_eq!(pod.map(|pod| pod.is_waiting()), expected, "{gates} {conditions}");
        }
    }
}
