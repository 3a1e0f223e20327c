//! The metrics that show the state of the load balancers, as the inventory has them.

use std::collections::{BTreeMap, HashMap};

use jiff::Timestamp;

use crate::cloud::CloudScope;
use crate::model::ids::LoadBalancerId;
use crate::telemetry::metrics::{self, ServiceStatus};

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
