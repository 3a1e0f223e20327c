//! Asks the API server what the identity in use may do.

use futures::future::try_join_all;
use k8s_openapi::api::authorization::v1::{ResourceAttributes, SelfSubjectAccessReview, SelfSubjectAccessReviewSpec};
use kube::api::PostParams;
use kube::{Api, Client};

/// As in a Role.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rule {
    pub group: &'static str,
    /// Such as `nodes` or `nodes/status`.
    pub resource: &'static str,
    /// `None` for all.
    pub namespace: Option<&'static str>,
    /// `None` for all.
    pub name: Option<&'static str>,
    pub verbs: &'static [&'static str],
}

pub const fn cluster_wide(group: &'static str, resource: &'static str, verbs: &'static [&'static str]) -> Rule {
    Rule { group, resource, namespace: None, name: None, verbs }
}

/// It stands for all that the readiness gate needs, as nothing else has a use for it.
pub const FOR_READINESS_GATES: Rule = cluster_wide("", "pods/status", &["patch"]);

/// Each is such as "patch nodes/status".
pub async fn find_denied(client: &Client, rules: &[Rule]) -> kube::Result<Vec<String>> {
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
