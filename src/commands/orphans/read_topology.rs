//! Reads the project's servers and addresses, and which of the servers report to the cluster.

use super::scope::{ClusterState, SearchScope};
use super::topology::Topology;
use crate::commands::output::progress;
use crate::controllers::context::Context;
use crate::controllers::node::{self, Match};
use crate::model::ids::RouterId;
use crate::model::kubelet::Reporting;
use crate::openstack::neutron::{OnExternalNetworks, Route};
use crate::openstack::{Error, OpenStackClient};

pub async fn read_topology(scope: &SearchScope) -> Result<Topology, Error> {
    let client = &scope.cloud.client;
    let project = client.project_id().await?;
    let subnets = client.subnets(&[("project_id", project.as_str())]).await?;
    let mut topology = Topology {
        ports: client.visible_ports(OnExternalNetworks::AllPorts).await?,
        subnets: subnets.into_iter().map(|subnet| (subnet.id, subnet.cidr)).collect(),
        ..Topology::default()
    };
    match client.servers(&[]).await {
        Ok(servers) => {
            let stopped = servers.into_iter().filter(|server| !server.is_running());
            topology.stopped_servers = stopped.map(|server| server.id).collect();
        }
        Err(error) => progress(&format!("Taking every server to be running: {error}")),
    }
    if let Ok(Some(settings)) = &scope.route_settings {
        topology.cluster_cidrs.clone_from(&settings.cluster_cidrs);
        topology.routes = Some(read_routes(client, &settings.router_id).await?);
    }
    if let ClusterState::Running { context, .. } = &scope.cluster {
        // Those of other clouds may be members, on a shared subnet.
        for cloud in context.clouds.scopes() {
            add_nodes(&mut topology, &Context::new(&context.cluster, &context.clouds, &cloud)).await;
        }
    }
    Ok(topology)
}

async fn read_routes(client: &OpenStackClient, router_id: &RouterId) -> Result<Vec<Route>, Error> {
    match client.router(router_id).await {
        Ok(router) => Ok(router.routes().collect()),
        Err(error) if error.is_not_found() => Ok(Vec::new()),
        Err(error) => Err(error),
    }
}

async fn add_nodes(topology: &mut Topology, context: &Context) {
    let region = context.cloud.region();
    for node::Inspection { matched, .. } in node::inspect(context, &node::Settings::from_environment()).await {
        let Match::Server { server, .. } = matched.outcome else { continue };
        // A kubelet speaks for the server that it runs on, which a providerID may no longer name.
        let server_id = context.successor_of(&matched.node, &region).unwrap_or_else(|| server.id.clone());
        if context.cluster.heartbeats.reporting(&matched.node) == Reporting::Yes {
            topology.reporting_servers.insert(server_id.clone());
        }
        topology.node_servers.insert(server_id);
    }
}
