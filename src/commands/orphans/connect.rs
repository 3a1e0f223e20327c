//! From the flags to one scope for each cloud that can be searched.

use std::sync::Arc;
use std::time::Duration;

use super::error::Error;
use super::scope::{ClusterState, SearchScope};
use super::{api_server, routes, teardown};
use crate::balancer::tags::ClusterIdentity;
use crate::cloud::CloudScope;
use crate::commands::command_clouds::CommandClouds;
use crate::commands::flags::OrphansFlags;
use crate::commands::operator::Kubernetes;
use crate::commands::output::progress;
use crate::controllers::context::Context;
use crate::controllers::route;
use crate::model::cloud_name::CloudName;
use crate::model::ids::ClusterId;
use crate::model::write_gate::WriteGate;

pub struct Connected {
    pub cluster_id: ClusterId,
    pub scopes: Vec<SearchScope>,
    /// Why each of the other clouds is not searched.
    pub failures: Vec<Error>,
}

pub async fn to_running_cluster(flags: &OrphansFlags, gate: &WriteGate) -> Result<Connected, Error> {
    let cluster_flags = &flags.common.cluster;
    let kubernetes = Kubernetes::find(cluster_flags).map_err(Error::FindCluster)?;
    let mut enabled = CommandClouds::open(cluster_flags, Some(&kubernetes), gate).await?;

    progress(&format!("Reading the cluster at {} and the cloud...", kubernetes.server));
    let cluster = kubernetes.cluster(cluster_flags);
    cluster.nodes.list_once(&cluster.client).await.map_err(Error::ListNodes)?;
    enabled.find_nodes(&cluster).await?;
    let mut contexts = Vec::new();
    let mut failures = Vec::new();
    for context in enabled.contexts(&cluster) {
        match check_project(&context).await {
            Ok(()) => contexts.push(context),
            Err(error) if enabled.clouds.are_named() => failures.push(in_cloud(context.cloud.name.clone(), error)),
            Err(error) => return Err(error),
        }
    }
    failures.extend(enabled.failures.into_iter().map(|(name, error)| in_cloud(name, error.into())));
    cluster.hear_from_kubelets().await;

    let cluster_id = cluster.identity().await.map_err(Error::ReadIdentity)?.clone();
    let mut scopes = Vec::new();
    for context in contexts {
        let other_routers = other_routers(flags, &context);
        let cloud = context.cloud.clone();
        let state = ClusterState::Running { kubernetes: kubernetes.clone(), context };
        scopes.push(SearchScope { other_routers, ..scope(flags, cloud, state, &cluster_id) });
    }
    Ok(Connected { cluster_id, scopes, failures })
}

/// Fails if any cloud does, as the cluster's servers may be running in that one.
pub async fn for_teardown(flags: &OrphansFlags, gate: &WriteGate) -> Result<Connected, Error> {
    let cluster_flags = &flags.common.cluster;
    let at_hand = api_server::answering_cluster(cluster_flags).await?;
    let mut enabled = CommandClouds::open(cluster_flags, at_hand.as_ref(), gate).await?;
    enabled.fail_repeated_clouds();
    if let Some((name, error)) = enabled.failures.into_iter().next() {
        return Err(in_cloud(name, error.into()));
    }
    let clouds: Vec<Arc<CloudScope>> = enabled.clouds.scopes().collect();
    let Some(cluster_id) = cluster_flags.cluster_id.clone() else {
        return Err(teardown::ask_for_identity(&clouds).await.into());
    };

    progress("Reading the cloud...");
    let of_cloud = |cloud| scope(flags, cloud, ClusterState::Gone { at_hand: at_hand.clone() }, &cluster_id);
    Ok(Connected { scopes: clouds.into_iter().map(of_cloud).collect(), cluster_id, failures: Vec::new() })
}

pub fn in_cloud(name: CloudName, error: Error) -> Error {
    Error::InCloud { name, source: Box::new(error) }
}

async fn check_project(context: &Context) -> Result<(), Error> {
    if context.is_right_project().await.map_err(Error::CheckProject)? { Ok(()) } else { Err(Error::WrongProject) }
}

fn scope(flags: &OrphansFlags, cloud: Arc<CloudScope>, cluster: ClusterState, cluster_id: &ClusterId) -> SearchScope {
    let cluster_flags = &flags.common.cluster;
    SearchScope {
        route_settings: routes::settings(flags, &cloud.route_config),
        other_routers: Vec::new(),
        cloud,
        cluster,
        identity: ClusterIdentity {
            id: cluster_id.clone(),
            name: cluster_flags.cluster_name.clone(),
            id_is_given: cluster_flags.cluster_id.is_some(),
        },
        taking_over: cluster_flags.cluster_settings(Duration::ZERO).is_taking_over(),
    }
}

/// A bad `--cluster-cidr` is reported for each router's own cloud.
fn other_routers(flags: &OrphansFlags, context: &Context) -> Vec<(Arc<CloudScope>, route::Settings)> {
    let mut owners = route::clouds_that_route(context);
    owners.retain(|owner| owner.name != context.cloud.name);
    let with_settings = |owner: Arc<CloudScope>| {
        let settings = routes::settings(flags, &owner.route_config).ok().flatten()?;
        Some((owner, settings))
    };
    owners.into_iter().filter_map(with_settings).collect()
}
