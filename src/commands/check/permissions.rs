//! May the Kubernetes identity in use do what the daemon does?

use futures::future::try_join_all;
use k8s_openapi::api::authentication::v1::SelfSubjectReview;
use k8s_openapi::api::authorization::v1::{ResourceAttributes, SelfSubjectAccessReview, SelfSubjectAccessReviewSpec};
use kube::api::PostParams;
use kube::{Api, Client};

use super::findings::Finding;
use crate::commands::flags::SHARED_LEASE;
use crate::kubernetes::client::describe;
use crate::kubernetes::heartbeats::LEASE_NAMESPACE;

/// The API group, the resource, its namespace unless all are meant, and the verbs.
pub type Need = (&'static str, &'static str, Option<&'static str>, &'static [&'static str]);

pub const ALWAYS: &[Need] = &[
    ("", "nodes", None, &["get", "list", "watch", "patch", "delete"]),
    ("", "nodes/status", None, &["patch"]),
    ("", "services", None, &["list", "watch", "patch"]),
    ("", "services/status", None, &["patch"]),
    ("", "events", None, &["create"]),
    ("coordination.k8s.io", "leases", Some("kube-system"), &["get", "create", "update"]),
];
pub const FOR_POD_MEMBERS: Need = ("discovery.k8s.io", "endpointslices", None, &["list", "watch"]);
const FOR_HEARTBEATS: Need = ("coordination.k8s.io", "leases", Some(LEASE_NAMESPACE), &["get"]);

pub async fn check(client: &Client, needs: &[Need]) -> Finding {
    let questions = needs.iter().flat_map(|need| need.3.iter().map(move |verb| lacks(client, need, verb)));
    let missing: Vec<_> = match try_join_all(questions).await {
        Ok(answers) => answers.into_iter().flatten().collect(),
        Err(error) => return Finding::warning("permissions", format!("could not be checked: {}", describe(&error))),
    };
    let user = user_name(client).await.unwrap_or_else(|| "the identity in use".to_owned());
    if missing.is_empty() && matches!(lacks(client, &FOR_HEARTBEATS, "get").await, Ok(Some(_))) {
        let message = format!(
            "{user} may not get leases in {LEASE_NAMESPACE}, so after each start routes and load balancers may wait \
             five minutes for a kubelet to be heard, and plan and orphans hear none"
        );
        return Finding::warning("permissions", message)
            .fix("grant it with a Role in that namespace, as the chart does");
    }
    if missing.is_empty() {
        return Finding::ok("permissions", format!("{user} has all that the controller needs"));
    }
    Finding::problem("permissions", format!("{user} may not {}", missing.join(", ")))
        .fix("add these to its ClusterRole, if the controller is to run as it")
}

async fn lacks(client: &Client, (group, path, namespace, _): &Need, verb: &str) -> kube::Result<Option<String>> {
    let (resource, subresource) = path.split_once('/').unwrap_or((path, ""));
    let attributes = ResourceAttributes {
        group: Some((*group).to_owned()),
        resource: Some(resource.to_owned()),
        subresource: Some(subresource.to_owned()),
        namespace: namespace.map(str::to_owned),
        // A narrow role grants the one Lease by name.
        name: (resource == "leases" && *namespace != Some(LEASE_NAMESPACE)).then(|| SHARED_LEASE.to_owned()),
        verb: Some(verb.to_owned()),
        ..ResourceAttributes::default()
    };
    let spec = SelfSubjectAccessReviewSpec { resource_attributes: Some(attributes), non_resource_attributes: None };
    let question = SelfSubjectAccessReview { spec, ..SelfSubjectAccessReview::default() };
    let answer = Api::all(client.clone()).create(&PostParams::default(), &question).await?;
    Ok((!answer.status.is_some_and(|status| status.allowed)).then(|| format!("{verb} {path}")))
}

async fn user_name(client: &Client) -> Option<String> {
    let answer = Api::all(client.clone()).create(&PostParams::default(), &SelfSubjectReview::default()).await;
    answer.ok()?.status?.user_info?.username
}
