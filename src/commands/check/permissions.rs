//! May the Kubernetes identity in use do what the daemon does?

use futures::future::try_join_all;
use k8s_openapi::api::authentication::v1::SelfSubjectReview;
use k8s_openapi::api::authorization::v1::{ResourceAttributes, SelfSubjectAccessReview, SelfSubjectAccessReviewSpec};
use kube::api::PostParams;
use kube::{Api, Client};

use super::findings::Finding;
use super::services::ServedService;
use crate::commands::flags::SHARED_LEASE;
use crate::config::LoadBalancerConfig;
use crate::kubernetes::error::describe;
use crate::kubernetes::heartbeats::LEASE_NAMESPACE;
use crate::openstack::octavia::OVN;

const PERMISSIONS: &str = "permissions";

/// As in a Role.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rule {
    group: &'static str,
    /// Such as `nodes` or `nodes/status`.
    resource: &'static str,
    /// `None` for all.
    namespace: Option<&'static str>,
    /// `None` for all.
    name: Option<&'static str>,
    verbs: &'static [&'static str],
}

const fn cluster_wide(group: &'static str, resource: &'static str, verbs: &'static [&'static str]) -> Rule {
    Rule { group, resource, namespace: None, name: None, verbs }
}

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
/// The controller works without it, but slowly.
const FOR_HEARTBEATS: Rule = Rule {
    group: "coordination.k8s.io",
    resource: "leases",
    namespace: Some(LEASE_NAMESPACE),
    name: None,
    verbs: &["get"],
};

pub fn need_slices(services: &[ServedService], config: &LoadBalancerConfig) -> bool {
    let is_on_ovn = config.provider.as_deref() == Some(OVN);
    let needs_slices =
        |served: &ServedService| served.spec.wants_pods() || (is_on_ovn && served.spec.may_need_slices());
    services.iter().any(needs_slices)
}

pub fn needed(needs_slices: bool) -> Vec<Rule> {
    let mut rules = ALWAYS.to_vec();
    if needs_slices {
        rules.push(FOR_POD_MEMBERS);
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

/// Each is such as "patch nodes/status".
async fn find_denied(client: &Client, rules: &[Rule]) -> kube::Result<Vec<String>> {
    let mut requests = Vec::new();
    for rule in rules {
        requests.extend(rule.verbs.iter().map(|verb| (rule, *verb)));
    }
    let answers = try_join_all(requests.iter().map(|(rule, verb)| is_allowed(client, rule, verb))).await?;
    let mut denied = Vec::new();
    for ((rule, verb), allowed) in requests.into_iter().zip(answers) {
        if !allowed {
            denied.push(format!("{verb} {}", rule.resource));
        }
    }
    Ok(denied)
}

async fn is_allowed(client: &Client, rule: &Rule, verb: &str) -> kube::Result<bool> {
    let (resource, subresource) = rule.resource.split_once('/').unwrap_or((rule.resource, ""));
    let attributes = ResourceAttributes {
        group: Some(rule.group.to_owned()),
        resource: Some(resource.to_owned()),
        subresource: Some(subresource.to_owned()),
        namespace: rule.namespace.map(str::to_owned),
        name: rule.name.map(str::to_owned),
        verb: Some(verb.to_owned()),
        ..ResourceAttributes::default()
    };
    let spec = SelfSubjectAccessReviewSpec { resource_attributes: Some(attributes), non_resource_attributes: None };
    let question = SelfSubjectAccessReview { spec, ..SelfSubjectAccessReview::default() };
    let answer = Api::all(client.clone()).create(&PostParams::default(), &question).await?;
    Ok(answer.status.is_some_and(|status| status.allowed))
}

async fn user_name(client: &Client) -> Option<String> {
    let answer = Api::all(client.clone()).create(&PostParams::default(), &SelfSubjectReview::default()).await;
    answer.ok()?.status?.user_info?.username
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn endpoint_slices_are_needed_only_once_a_service_has_pods_as_members() {
        let config = LoadBalancerConfig::default();
        for (annotations, expected) in [(&[][..], false), (&[("member-type", "pod")], true)] {
            let rules = needed(need_slices(&[ServedService::with_annotations(annotations, &config)], &config));
            assert_eq!(rules.contains(&FOR_POD_MEMBERS), expected, "{annotations:?}");
        }
    }
}
