//! The conditions that we keep on a Service. They are on Services in the field, so they cannot be renamed.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;

use crate::balancer::reasons;
use crate::kubernetes::service::ServiceInfo;
use crate::kubernetes::substitutes;
use crate::model::ids::ServerId;
use crate::model::problem::Problem;

pub const READY: &str = "LoadBalancerReady";
pub const CONFIGURED: &str = "LoadBalancerConfigured";
pub const HEALTHY: &str = "LoadBalancerHealthy";
/// Its message is a copy of the annotation with the deferred settings.
pub const INHERITED: &str = "LoadBalancerInherited";
/// Its message records servers of this cluster.
pub const OWNED: &str = "LoadBalancerOwned";
/// Its message records the cloud in which the Service is served.
pub const CLOUD: &str = "LoadBalancerCloud";

pub const ALL: [&str; 7] = [READY, CONFIGURED, HEALTHY, INHERITED, OWNED, CLOUD, substitutes::CONDITION];

/// The message of [`OWNED`] is a stored format: these words, and server ids with spaces between.
const BEFORE_THE_SERVERS: &str = "by the cluster that has the servers ";

pub fn find<'a>(service: &'a ServiceInfo, kind: &str) -> Option<&'a Condition> {
    service.conditions.iter().find(|condition| condition.type_ == kind)
}

/// The status and the reason of [`HEALTHY`].
pub fn health(operating_status: &str, is_local: bool) -> (&'static str, &'static str) {
    match operating_status {
        "ONLINE" => ("True", "Online"),
        "DRAINING" => ("True", "Draining"),
        // The Nodes that have no pod are meant to fail their probes.
        "DEGRADED" if is_local => ("True", "Local"),
        "DEGRADED" => ("False", "Degraded"),
        "ERROR" => ("False", "Error"),
        "OFFLINE" => ("False", "Offline"),
        "NO_MONITOR" => ("Unknown", "NoMonitor"),
        _ => ("Unknown", "Unknown"),
    }
}

pub fn owned_message(servers: &[ServerId]) -> String {
    let ids: Vec<&str> = servers.iter().map(ServerId::as_str).collect();
    format!("{BEFORE_THE_SERVERS}{}", ids.join(" "))
}

pub fn recorded_servers(service: &ServiceInfo) -> Vec<ServerId> {
    let ids = find(service, OWNED).and_then(|owned| owned.message.strip_prefix(BEFORE_THE_SERVERS));
    ids.unwrap_or_default().split_whitespace().map(ServerId::from).collect()
}

/// Whether we have served the Service, and not yet let it go. Another controller may have conditions of the same types.
pub fn show_that_we_served(service: &ServiceInfo) -> bool {
    let has_one = ALL.iter().any(|kind| find(service, kind).is_some());
    has_one && (service.field_owners.we_wrote_conditions || !recorded_servers(service).is_empty())
}

/// The failed call that the Service's conditions tell of.
pub fn recorded_failure(service: &ServiceInfo) -> Option<Problem> {
    let configured = find(service, CONFIGURED).filter(|condition| condition.status == "False")?;
    let reason = reasons::OF_FAILURES.into_iter().find(|reason| configured.reason == *reason)?;
    Some(Problem::blocker(reason, configured.message.lines().next()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn degraded_is_healthy_only_under_local() {
        for (operating_status, expected) in [
            ("ONLINE", ["True", "True"]),
            ("DEGRADED", ["False", "True"]),
            ("OFFLINE", ["False", "False"]),
            ("ERROR", ["False", "False"]),
            ("NO_MONITOR", ["Unknown", "Unknown"]),
        ] {
            assert_eq!([false, true].map(|is_local| health(operating_status, is_local).0), expected);
        }
    }
}
