//! Finds the controller among the cluster's DaemonSets and Deployments.
//!
//! Anybody may create a Deployment in their own namespace, so `kube-system` wins, and a tie elsewhere is not guessed.

use std::fmt::Debug;

use k8s_openapi::NamespaceResourceScope;
use kube::api::ListParams;
use kube::{Api, Client, Resource};
use serde::de::DeserializeOwned;

use super::error::Error;
use super::workload::Workload;
use crate::kubernetes;
use crate::kubernetes::lenient::Lenient;

pub const SYSTEM_NAMESPACE: &str = "kube-system";
const PAGE_SIZE: u32 = 250;

pub async fn by_name(client: &Client, namespace: &str, name: &str) -> Result<Workload, Error> {
    let named = list(client, &format!("metadata.namespace={namespace},metadata.name={name}"), Some(namespace)).await?;
    best_of(named)?.ok_or_else(|| Error::NotFound(format!("{namespace}/{name}")))
}

/// `None` if the cluster has no controller.
pub async fn find(client: &Client) -> Result<Option<Workload>, Error> {
    let mut found = list(client, "", Some(SYSTEM_NAMESPACE)).await?;
    if found.iter().all(is_a_trial) {
        let elsewhere = list(client, &format!("metadata.namespace!={SYSTEM_NAMESPACE}"), None).await?;
        // A hosted control plane's controller serves the cluster of its own kubeconfig, and not the one that it runs in.
        let serves_this_cluster =
            |workload: &Workload| workload.arguments_in_the_manifest().value("kubeconfig").is_none();
        found.extend(elsewhere.into_iter().filter(serves_this_cluster));
    }
    best_of(found)
}

/// It runs beside the cluster's real controller.
fn is_a_trial(workload: &Workload) -> bool {
    let arguments = workload.arguments_in_the_manifest();
    arguments.is_on("dry-run") || arguments.is_on("load-balancer-class-only")
}

fn best_of(mut workloads: Vec<Workload>) -> Result<Option<Workload>, Error> {
    let rank = |workload: &Workload| (!is_a_trial(workload), workload.has_pods);
    let best = workloads.iter().map(rank).max();
    workloads.retain(|workload| Some(rank(workload)) == best);
    if workloads.len() > 1 {
        return Err(Error::Several(workloads.iter().map(Workload::key).collect()));
    }
    Ok(workloads.pop())
}

/// `fields` is a field selector.
async fn list(client: &Client, fields: &str, namespace: Option<&str>) -> Result<Vec<Workload>, kubernetes::Error> {
    let mut found = list_kind(client, fields, namespace, Workload::of_daemon_set).await?;
    found.extend(list_kind(client, fields, namespace, Workload::of_deployment).await?);
    Ok(found)
}

async fn list_kind<K>(
    client: &Client,
    fields: &str,
    namespace: Option<&str>,
    as_workload: fn(K) -> Option<Workload>,
) -> Result<Vec<Workload>, kubernetes::Error>
where
    K: Resource<DynamicType = (), Scope = NamespaceResourceScope> + Clone + Debug + DeserializeOwned,
{
    let api: Api<Lenient<K>> = match namespace {
        Some(namespace) => Api::namespaced(client.clone(), namespace),
        None => Api::all(client.clone()),
    };
    let mut found = Vec::new();
    let mut page = ListParams::default().fields(fields).limit(PAGE_SIZE);
    loop {
        let list = api.list(&page).await;
        let list = list.map_err(|source| kubernetes::Error::new(format!("list {}s", K::kind(&())), source))?;
        found.extend(list.items.into_iter().filter_map(Lenient::readable).filter_map(as_workload));
        match list.metadata.continue_.filter(|token| !token.is_empty()) {
            Some(token) => page = page.continue_token(&token),
            None => return Ok(found),
        }
    }
}

#[cfg(test)]
mod tests {
    use k8s_openapi::api::core::v1::Container;

    use super::*;

    fn workload(name: &str, flag: &str, has_pods: bool) -> Workload {
        let container = Container { args: Some(vec![flag.to_owned()]), ..Container::default() };
        Workload {
            kind: "DaemonSet",
            namespace: "a".into(),
            name: name.into(),
            has_pods,
            has_ready_pods: has_pods,
            container,
            volumes: Vec::new(),
        }
    }

    #[test]
    fn the_real_controller_wins_over_a_trial_and_one_with_pods_over_one_without() {
        let real = |name, has_pods| workload(name, "--dry-run=false", has_pods);
        let dry_run = || workload("dry", "--dry-run", true);
        let class_only = || workload("class", "--load-balancer-class-only=true", true);
        for (workloads, expected) in [
            (vec![dry_run(), real("go", false), class_only()], "go"),
            (vec![real("old", false), real("new", true)], "new"),
            (vec![dry_run()], "dry"),
            (vec![real("x", true), real("y", true)], "choose one with --workload=a/x or --workload=a/y"),
        ] {
            let outcome = best_of(workloads).map_or_else(|error| error.to_string(), |best| best.unwrap().name);
            assert!(outcome.ends_with(expected), "{outcome}");
        }
    }
}
