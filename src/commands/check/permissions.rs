//! May the Kubernetes identity in use do what the daemon does?

use k8s_openapi::api::authentication::v1::SelfSubjectReview;
use kube::api::PostParams;
use kube::{Api, Client};

use super::findings::Finding;
use super::services::ServedService;
use crate::commands::flags::SHARED_LEASE;
use crate::kubernetes::error::describe;
use crate::kubernetes::heartbeats::LEASE_NAMESPACE;
use crate::kubernetes::permission::{Rule, cluster_wide, find_denied};

const PERMISSIONS: &str = "permissions";

const ALWAYS: [Rule; 6] = [
    cluster_wide("", "nodes", &["get", "list", "watch", "patch", "delete"]),
    cluster_wide("", "nodes/status", &["patch"]),
    cluster_wide("", "services", &["list", "watch", "patch"]),
    cluster_wide("", "services/status", &["patch"]),
    cluster_wide("", "events", &["create"]),
    Rule {
        group: "coordination.k8s.io",
        resource: "leases",
        namespace: Some("kube-system"),
        // A narrow role grants the one Lease by name.
        name: Some(SHARED_LEASE),
        verbs: &["get", "create", "update"],
    },
];
const FOR_POD_MEMBERS: Rule = cluster_wide("discovery.k8s.io", "endpointslices", &["list", "watch"]);
const FOR_TLS_SECRETS: Rule = cluster_wide("", "secrets", &["get", "list", "watch"]);
/// The controller works without it, but slowly.
const FOR_HEARTBEATS: Rule = Rule {
    group: "coordination.k8s.io",
    resource: "leases",
    namespace: Some(LEASE_NAMESPACE),
    name: None,
    verbs: &["get"],
};

/// `services` are those of all clouds.
pub fn needed(services: &[&ServedService]) -> Vec<Rule> {
    let mut rules = ALWAYS.to_vec();
    let specs = || services.iter().map(|served| &served.spec);
    if specs().any(|spec| spec.wants_pods() || (spec.asks_for_ovn() && spec.may_need_slices())) {
        rules.push(FOR_POD_MEMBERS);
    }
    if specs().any(|spec| !spec.tls_secrets().is_empty()) {
        rules.push(FOR_TLS_SECRETS);
    }
    rules
}

pub async fn check(client: &Client, rules: &[Rule]) -> Finding {
    let denied = match find_denied(client, rules).await {
        Ok(denied) => denied,
        Err(error) => return Finding::unchecked(PERMISSIONS, describe(&error)),
    };
    let user = user_name(client).await.unwrap_or_else(|| "the identity in use".to_owned());
    if !denied.is_empty() {
        return Finding::problem(PERMISSIONS, format!("{user} may not {}", denied.join(", ")))
            .fix("add these to its ClusterRole, if the controller is to run as it");
    }
    let denied_for_heartbeats = find_denied(client, &[FOR_HEARTBEATS]).await.unwrap_or_default();
    if !denied_for_heartbeats.is_empty() {
        let message = format!(
            "{user} may not get leases in {LEASE_NAMESPACE}, so after each start routes and load balancers may wait \
             five minutes for a kubelet to be heard, and plan and orphans hear none"
        );
        return Finding::warning(PERMISSIONS, message).fix("grant it with a Role in that namespace, as the chart does");
    }
    Finding::ok(PERMISSIONS, format!("{user} has all that the controller needs"))
}

async fn user_name(client: &Client) -> Option<String> {
    let answer = Api::all(client.clone()).create(&PostParams::default(), &SelfSubjectReview::default()).await;
    answer.ok()?.status?.user_info?.username
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::LoadBalancerConfig;

    #[test]
    fn slices_and_secrets_are_needed_only_once_a_service_asks_for_them() {
        let config = LoadBalancerConfig::default();
        for (annotations, expected) in [
            (&[][..], &[][..]),
            (&[("member-type", "pod")], &[FOR_POD_MEMBERS]),
            (&[("tls-secret", "shop")], &[FOR_TLS_SECRETS]),
        ] {
            let rules = needed(&[&ServedService::with_annotations(annotations, &config)]);
            assert_eq!(rules[ALWAYS.len()..], *expected, "{annotations:?}");
        }
    }
}
