//! What `observe` hands to `plan`.

use std::sync::Arc;
use std::time::Duration;

use super::matching::Identity;
use super::observed_server::ObservedServer;
use crate::kubernetes::node::{NodeInfo, ServerScope};
use crate::model::cloud_name::CloudName;
use crate::model::ids::{PortId, ServerId};
use crate::model::problem::Problem;
use crate::openstack::Error;

pub struct Observation {
    pub node: Arc<NodeInfo>,
    pub cloud: CloudView,
}

/// What came of asking the cloud about a Node.
#[derive(Clone)]
pub enum CloudView {
    Read(Arc<ObservedNode>),
    Failed(Error),
    /// It was not asked. With no login or no inventory every Node would fail alike, and the log already says why.
    Unavailable,
    /// It was not asked, as the monitor has just failed to read this Node's server.
    Failing(Problem),
}

impl CloudView {
    pub fn observed(&self) -> Option<&ObservedNode> {
        match self {
            Self::Read(observed) => Some(observed),
            Self::Failed(_) | Self::Unavailable | Self::Failing(_) => None,
        }
    }
}

impl From<Result<ObservedNode, Error>> for CloudView {
    fn from(result: Result<ObservedNode, Error>) -> Self {
        match result {
            Ok(observed) => Self::Read(Arc::new(observed)),
            Err(error) => Self::Failed(error),
        }
    }
}

/// What the cloud says of one Node.
#[derive(Clone, Debug)]
pub struct ObservedNode {
    pub scope: ServerScope,
    /// The name to record on the Node. `None` for a cluster that has never had named clouds.
    pub cloud_name: Option<CloudName>,
    pub identity: Identity,
    /// `None` with [`Identity::Server`] means that the server is missing: a direct read did not find it.
    pub server: Option<ObservedServer>,
    /// Read only for a Node that is to be initialised; empty if unknown.
    pub flavor_name: String,
    /// All the Nodes known to be this server, oldest first.
    pub nodes_of_server: Vec<String>,
    /// The existing server that the Node's systemUUID names.
    pub runs_on: Option<ServerId>,
    /// For a missing server: whether other Nodes show this to be the cluster's project.
    pub right_project: bool,
    /// For a missing server: a port that Neutron still shows as bound to it and up.
    pub active_port: Option<PortId>,
    /// For a missing server: another cloud that does not answer, and may have the server of the Node's systemUUID.
    pub silent_cloud: Option<CloudName>,
    /// For a missing server: the time between the first direct read that said so and one made just now.
    pub missing_for: Duration,
}

impl ObservedNode {
    /// The server that the kubelet runs on, if that is another than `server_id`.
    pub fn replacement_of(&self, server_id: &ServerId) -> Option<&ServerId> {
        self.runs_on.as_ref().filter(|actual| !actual.eq_ignore_ascii_case(server_id))
    }

    /// The names of the other Nodes that are this server, oldest first.
    pub fn duplicates_of(&self, node: &NodeInfo) -> impl Iterator<Item = &String> {
        self.nodes_of_server.iter().filter(|name| **name != node.id.name)
    }
}
