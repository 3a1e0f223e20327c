//! The cluster together with one of its clouds, and the questions that need both.

use std::sync::Arc;

use super::cluster::Cluster;
use super::right_project;
use crate::cloud::inventory::compute::Compute;
use crate::cloud::{CloudScope, Clouds, NodeRecords};
use crate::kubernetes::node::{NodeInfo, ServerScope};
use crate::model::cloud_name::CloudName;
use crate::model::ids::ServerId;
use crate::openstack::{Error, TokenScope};

/// It holds no state of its own, so there can be one for each cloud.
#[derive(Clone)]
pub struct Context {
    pub cluster: Arc<Cluster>,
    /// All of them, this one included.
    pub clouds: Arc<Clouds>,
    pub cloud: Arc<CloudScope>,
}

impl Context {
    pub fn new(cluster: &Arc<Cluster>, clouds: &Arc<Clouds>, cloud: &Arc<CloudScope>) -> Self {
        Self { cluster: cluster.clone(), clouds: clouds.clone(), cloud: cloud.clone() }
    }

    /// Whether the Node is this cloud's to look after.
    pub fn has_node(&self, node: &NodeInfo) -> bool {
        needs_no_search(node, &self.clouds) || node.cloud.as_ref() == Some(&self.cloud.name)
    }

    /// This cloud's Nodes, in the order of their names.
    pub fn nodes(&self) -> Vec<Arc<NodeInfo>> {
        let mut nodes = self.cluster.nodes.all();
        nodes.retain(|node| self.has_node(node));
        nodes
    }

    /// `None` also for another cloud's Node.
    pub fn node(&self, name: &str) -> Option<Arc<NodeInfo>> {
        self.cluster.nodes.get(name).filter(|node| self.has_node(node))
    }

    /// Where servers are looked for. It is an error once the credentials lead elsewhere.
    pub async fn scope(&self) -> Result<ServerScope, Error> {
        Ok(server_scope(&self.cloud, self.cloud.client.scope().await?))
    }

    /// False while the Nodes do not show that these are the cluster's project and region. Then "not found" may only
    /// mean "not here", and justifies nothing. True if no Node has a server yet. It makes no call once the servers
    /// have been listed.
    pub async fn is_right_project(&self) -> Result<bool, Error> {
        if !self.cluster.nodes.is_complete() {
            return Err(Error::unreadable("checking the project", "the Nodes have not been listed yet"));
        }
        self.cloud.compute.servers.load(self.cloud.client.servers(&[])).await?;
        Ok(self.is_known_to_be_right_project(&self.scope().await?))
    }

    /// The same without a list of servers, which could only turn a no into a yes. It makes no call.
    pub fn is_known_to_be_right_project(&self, scope: &ServerScope) -> bool {
        let (own, others): (Vec<_>, Vec<_>) =
            self.cluster.nodes.all().into_iter().partition(|node| self.has_node(node));
        let nodes = right_project::witnesses(&self.cloud.name, &own, &others, &scope.region);
        self.cluster.nodes.is_complete() && right_project::is_right_scope(nodes, scope, |id| self.has_server(scope, id))
    }

    /// Whether the inventory has this server, in the scope's project. An administrator's direct reads also bring in
    /// the servers of other projects.
    pub(super) fn has_server(&self, scope: &ServerScope, id: &ServerId) -> bool {
        self.cloud.compute.servers.get(id).is_some_and(|server| server.is_in(&scope.project))
    }

    /// The only server for which the Node's heartbeats speak.
    pub fn server_of_kubelet(&self, node: &NodeInfo) -> Option<ServerId> {
        let region = self.cloud.region();
        if let Some(successor) = self.successor_of(node, &region) {
            return Some(successor);
        }
        node.server_id(&region).map(ServerId::to_lowercase)
    }

    /// See [`successor_of`].
    pub fn successor_of(&self, node: &NodeInfo, region: &str) -> Option<ServerId> {
        successor_of(&self.cloud.compute, node, region)
    }
}

/// Without `--cloud-name`, only a Node that records another cloud has to be looked for.
pub fn needs_no_search(node: &NodeInfo, clouds: &Clouds) -> bool {
    !clouds.are_named() && node.stored_cloud().is_none_or(|name| name.is_default())
}

/// `None` while it has been found in none.
pub fn cloud_of_node(node: &NodeInfo, clouds: &Clouds) -> Option<CloudName> {
    node.cloud.clone().or_else(|| needs_no_search(node, clouds).then(CloudName::default))
}

pub fn node_records(cloud: &CloudScope, cluster: &Cluster) -> NodeRecords {
    let mut records = NodeRecords::default();
    let Some(scope) = cloud.client.bound_scope().map(|scope| server_scope(cloud, scope)) else { return records };
    let scope_text = scope.to_string();
    for node in cluster.nodes.all() {
        let Some(name) = node.recorded_cloud() else { continue };
        if right_project::matched_elsewhere(&node, &scope, &scope_text).is_some() {
            records.has_nodes_elsewhere |= name == cloud.name;
        } else if node.stored_scope().is_some() {
            records.names_here.insert(name);
        }
    }
    records
}

pub fn server_scope(cloud: &CloudScope, scope: TokenScope) -> ServerScope {
    ServerScope {
        region: cloud.region(),
        compute_endpoint: scope.compute_endpoint(),
        project: scope.project_id,
        catalog_region: scope.region,
    }
}

/// The server that the Node's kubelet runs on, if that is another than the Node names. A providerID cannot be
/// edited, so it still names the old server when a new one carries on with the Node.
pub fn successor_of(compute: &Compute, node: &NodeInfo, region: &str) -> Option<ServerId> {
    node.other_system_id(region).filter(|id| compute.servers.get(id).is_some())
}
