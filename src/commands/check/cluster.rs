//! The cluster's half of the report: the API server, the identity, permissions, the DaemonSet, Nodes and Services.

use std::collections::BTreeMap;
use std::sync::Arc;

use kube::Client;

use super::cloud::CheckedCloud;
use super::findings::Finding;
use super::services::{ByCloud, ServedService};
use super::{annotated_ids, daemon_set, nodes, permissions, services};
use crate::commands::command_clouds::CommandClouds;
use crate::commands::flags::ClusterFlags;
use crate::commands::operator::Kubernetes;
use crate::config::LoadBalancerConfig;
use crate::controllers::context::cloud_of_node;
use crate::controllers::service::Watches;
use crate::kubernetes::error::{describe, status_code};
use crate::kubernetes::node::NodeInfo;
use crate::kubernetes::{client, identity};
use crate::model::cloud_name::CloudName;

const API_SERVER: &str = "API server";
const CLUSTER_ID: &str = "cluster id";

/// By their cloud. Empty without a cluster.
#[derive(Default)]
pub struct ClusterObjects {
    pub nodes: BTreeMap<CloudName, Vec<Arc<NodeInfo>>>,
    pub services: BTreeMap<CloudName, Vec<ServedService>>,
}

/// `None` unless a cluster is at hand and answers.
pub async fn find(flags: &ClusterFlags, findings: &mut Vec<Finding>) -> Option<Kubernetes> {
    let kubernetes = match Kubernetes::find(flags) {
        Ok(kubernetes) => kubernetes,
        Err(client::ConnectError::NotInCluster(_)) => {
            let message = "no cluster is at hand, so only the cloud was checked; pass --kubeconfig for the rest";
            findings.push(Finding::skipped(API_SERVER, message));
            return None;
        }
        Err(error) => {
            findings.push(Finding::problem(API_SERVER, error));
            return None;
        }
    };
    match kubernetes.client.apiserver_version().await {
        Ok(version) => {
            findings.push(Finding::ok(API_SERVER, format!("{} at {}", version.git_version, kubernetes.server)));
            Some(kubernetes)
        }
        Err(error) => {
            let fix = match status_code(&error) {
                Some(401 | 403) => "pass a --kubeconfig whose credentials this cluster accepts",
                _ => "pass a --kubeconfig for a cluster that is up",
            };
            findings.push(Finding::problem(API_SERVER, describe(&error)).fix(fix));
            None
        }
    }
}

/// `clouds` are those of `enabled` that have a usable configuration.
pub async fn check(
    flags: &ClusterFlags,
    kubernetes: &Kubernetes,
    enabled: &mut CommandClouds,
    clouds: &[CheckedCloud<'_>],
    findings: &mut Vec<Finding>,
) -> ClusterObjects {
    let client = &kubernetes.client;
    findings.push(check_identity(flags, client).await);

    let cluster = kubernetes.cluster(flags);
    if let Err(error) = cluster.nodes.list_once(client).await {
        findings.push(Finding::problem("Nodes", error));
    }
    let watches = Watches::new(&enabled.clouds);
    let listed_services = watches.list_once(client, &enabled.clouds).await;
    if let Err(error) = &listed_services {
        findings.push(Finding::problem("Services", error));
    }
    let default_config = LoadBalancerConfig::default();
    let config_of = |name: &CloudName| {
        let checked = clouds.iter().find(|checked| checked.config.name == *name);
        checked.map_or(&default_config, |checked| &checked.config.load_balancer)
    };
    let ByCloud { served, without_cloud } = services::by_cloud(&watches, flags.class_filter(), config_of);

    let of_all_clouds: Vec<_> = served.values().flatten().collect();
    findings.push(permissions::check(client, &permissions::needed(&of_all_clouds)).await);
    findings.extend(daemon_set::check(client, &cluster.nodes.all()).await);
    if !cluster.nodes.all().is_empty() {
        findings.extend(nodes::check(&cluster, enabled).await);
    }
    if listed_services.is_ok() {
        let mut on_annotations = Vec::new();
        for cloud in clouds.iter().filter_map(|checked| checked.logged_in.as_ref()) {
            let services = served.get(&cloud.config.name).map_or(&[][..], Vec::as_slice);
            on_annotations.extend(annotated_ids::check(cloud, services).await);
        }
        findings.extend(services::check(&served.values().flatten().collect::<Vec<_>>(), &on_annotations));
        findings.extend(without_cloud);
    }

    let mut nodes: BTreeMap<CloudName, Vec<Arc<NodeInfo>>> = BTreeMap::new();
    for node in cluster.nodes.all() {
        if let Some(cloud) = cloud_of_node(&node, &enabled.clouds) {
            nodes.entry(cloud).or_default().push(node);
        }
    }
    ClusterObjects { nodes, services: served }
}

async fn check_identity(flags: &ClusterFlags, client: &Client) -> Finding {
    if let Some(id) = &flags.cluster_id {
        return Finding::ok(CLUSTER_ID, format!("{id}, from --cluster-id"));
    }
    match identity::read(client).await {
        Ok(id) => Finding::ok(CLUSTER_ID, id),
        Err(error) => Finding::problem(CLUSTER_ID, error),
    }
}
