//! The metrics that show the state of the load balancers, as the inventory has them, and of the Services.

use std::collections::{BTreeMap, HashMap};

use jiff::Timestamp;

use super::conditions;
use crate::balancer::owner::Intent;
use crate::balancer::reasons;
use crate::cloud::CloudScope;
use crate::kubernetes::service::ServiceInfo;
use crate::model::ids::LoadBalancerId;
use crate::telemetry::metrics::{self, ServiceStatus, ServiceTrouble};

/// `in_use` holds the load balancer of each Service, by `namespace/name`.
pub fn publish(cloud: &CloudScope, in_use: &BTreeMap<String, LoadBalancerId>) {
    let mut statuses = Vec::new();
    let mut distinct = HashMap::new();
    for (key, id) in in_use {
        let Some(balancer) = cloud.balancers.all.get(id) else { continue };
        let (namespace, name) = key.split_once('/').unwrap_or_default();
        statuses.push(ServiceStatus {
            namespace: namespace.to_owned(),
            name: name.to_owned(),
            operating_status: balancer.operating_status.clone(),
        });
        distinct.insert(id, balancer);
    }
    metrics::service_statuses(cloud.label(), &statuses);

    let mut count_by_state: BTreeMap<String, u64> = BTreeMap::new();
    for balancer in distinct.values() {
        *count_by_state.entry(balancer.status.as_str().to_owned()).or_default() += 1;
    }
    let locked = distinct.values().filter(|balancer| balancer.status.is_locked());
    let oldest_lock = locked.filter_map(|balancer| balancer.changed_at()).min();
    let age = oldest_lock.and_then(|since| Timestamp::now().duration_since(since).try_into().ok());
    metrics::load_balancers(cloud.label(), &count_by_state.into_iter().collect::<Vec<_>>(), age.unwrap_or_default());
}

/// By the Service's own status, so it holds also while its cloud does not answer.
pub fn trouble_of(service: &ServiceInfo, intent: Intent) -> ServiceTrouble {
    const FOR_SAFETY: [&str; 3] = [reasons::NOT_OURS, reasons::WRONG_PROJECT, reasons::NEAR_MISS];
    let unmet = |kind| conditions::find(service, kind).filter(|condition| condition.status != "True");
    let mut reasons = [conditions::CONFIGURED, conditions::READY].into_iter().filter_map(unmet).map(|it| &it.reason);
    let held_back = reasons.find(|reason| FOR_SAFETY.contains(&reason.as_str())).cloned();
    let not_configured = unmet(conditions::CONFIGURED).filter(|_| held_back.is_none());
    ServiceTrouble {
        lacks_an_address: intent == Intent::Serve && service.ingress.is_empty(),
        not_configured: not_configured.map(|condition| condition.reason.clone()),
        held_back,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;

    #[test]
    fn a_service_counts_as_held_back_or_as_not_configured_but_not_as_both() {
        for (status, reason, not_configured, held_back) in [
            ("True", "Applied", None, None),
            ("True", reasons::NO_MONITOR, None, None),
            ("Unknown", "Pending", Some("Pending"), None),
            ("False", reasons::NOT_APPLIED, Some(reasons::NOT_APPLIED), None),
            ("False", reasons::NOT_OURS, None, Some(reasons::NOT_OURS)),
        ] {
            let time = "2026-01-01T00:00:00Z";
            let condition =
                json!({"type": conditions::CONFIGURED, "status": status, "reason": reason, "lastTransitionTime": time});
            let service = ServiceInfo { conditions: vec![from_value(condition).unwrap()], ..ServiceInfo::default() };
            let trouble = trouble_of(&service, Intent::Serve);
            assert_eq!((trouble.not_configured.as_deref(), trouble.held_back.as_deref()), (not_configured, held_back));
            assert!(trouble.lacks_an_address && !trouble_of(&service, Intent::Remove).lacks_an_address);
        }
    }
}
