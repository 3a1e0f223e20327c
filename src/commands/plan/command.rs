//! The steps of `plan`: read the cluster and its clouds once, ask each controller, and print.

use std::process::ExitCode;
use std::sync::Arc;

use super::report::PlanReport;
use crate::cloud::Clouds;
use crate::commands::command_clouds::{CommandClouds, OpenCloudError};
use crate::commands::flags::{ClusterFlags, CommandFlags};
use crate::commands::operator::Kubernetes;
use crate::commands::output::{self, PrintError, progress};
use crate::controllers::cluster::Cluster;
use crate::controllers::context::Context;
use crate::controllers::route::ClusterCidrError;
use crate::controllers::{node, route, service};
use crate::kubernetes::{self, client};
use crate::model::change::{Object, Preview};
use crate::model::write_gate::WriteGate;

/// Why nothing could be planned. Each cause says itself what was tried.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    FindCluster(client::ConnectError),
    #[error(transparent)]
    OpenCloud(#[from] OpenCloudError),
    #[error(transparent)]
    ClusterCidr(#[from] ClusterCidrError),
    #[error(transparent)]
    ListNodes(kubernetes::Error),
    #[error(transparent)]
    Print(PrintError),
}

pub async fn run(flags: &CommandFlags) -> Result<ExitCode, Error> {
    let cluster_flags = &flags.cluster;
    let kubernetes = Kubernetes::find(cluster_flags).map_err(Error::FindCluster)?;
    let read_only = WriteGate::default();
    let mut enabled = CommandClouds::open(cluster_flags, Some(&kubernetes), &read_only).await?;
    for cloud in enabled.clouds.scopes() {
        cluster_flags.route_settings(&cloud.route_config)?;
    }

    progress(&format!("Reading the cluster at {} and the cloud...", kubernetes.server));
    let cluster = kubernetes.cluster(cluster_flags);
    cluster.nodes.list_once(&cluster.client).await.map_err(Error::ListNodes)?;
    let nodes_without_cloud = enabled.find_nodes(&cluster).await?;
    cluster.hear_from_kubelets().await;

    let mut previews = Vec::new();
    for (name, error) in &enabled.failures {
        previews.push(Preview::failed(Object::Cloud { name: name.clone() }, error));
    }
    let contexts = enabled.contexts(&cluster);
    if !cluster_flags.load_balancer_class_only {
        for (node, problem) in nodes_without_cloud {
            let object = Object::Node { name: node.id.name.clone() };
            previews.push(Preview { warnings: vec![problem.message], ..Preview::empty(object) });
        }
        previews.extend(preview_nodes(&cluster, &contexts).await);
    }
    previews.extend(preview_routes(&contexts, cluster_flags).await?);
    previews.extend(preview_services(&cluster, &enabled.clouds, &contexts, cluster_flags).await);

    let report = PlanReport::new(previews);
    output::print(&report, flags.output).map_err(Error::Print)?;
    Ok(report.exit_code())
}

/// Leaves the Nodes as they are about to be, since routes and members follow the addresses that they get.
async fn preview_nodes(cluster: &Cluster, contexts: &[Context]) -> Vec<Preview> {
    let settings = node::Settings::from_environment();
    let mut previews = Vec::new();
    let mut nodes_afterwards = cluster.nodes.all();
    nodes_afterwards.retain(|node| !contexts.iter().any(|context| context.has_node(node)));
    for context in contexts {
        previews.extend(node::preview(context, &settings).await);
        nodes_afterwards.extend(node::nodes_after_plan(context, &settings).await);
    }
    cluster.nodes.assume(&nodes_afterwards);
    previews
}

async fn preview_routes(contexts: &[Context], flags: &ClusterFlags) -> Result<Vec<Preview>, ClusterCidrError> {
    let mut previews = Vec::new();
    for context in contexts {
        for owner in route::clouds_that_route(context) {
            if let Some(settings) = flags.route_settings(&owner.route_config)? {
                previews.extend(route::preview(context, &owner, &settings).await);
            }
        }
    }
    Ok(previews)
}

async fn preview_services(
    cluster: &Cluster,
    clouds: &Arc<Clouds>,
    contexts: &[Context],
    flags: &ClusterFlags,
) -> Vec<Preview> {
    let enabled: Vec<&Context> = contexts.iter().filter(|context| context.cloud.load_balancer_config.enabled).collect();
    if enabled.is_empty() {
        return Vec::new();
    }
    progress("Planning the load balancers...");
    let watches = service::Watches::new(clouds);
    if let Err(error) = watches.list_once(&cluster.client, clouds).await {
        return vec![Preview::failed(Object::AllServices, error)];
    }
    let mut previews = service::preview_without_cloud(&watches, flags.class_filter());
    for context in enabled {
        previews.extend(service::preview(context.clone(), &watches, flags.class_filter()).await);
    }
    previews
}
