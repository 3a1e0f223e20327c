//! Which cluster's orphans are searched for, and in which cloud.

use std::sync::Arc;

use crate::balancer::tags::ClusterIdentity;
use crate::cloud::CloudScope;
use crate::commands::operator::Kubernetes;
use crate::controllers::context::Context;
use crate::controllers::route::{self, ClusterCidrError};

pub struct SearchScope {
    pub cloud: Arc<CloudScope>,
    pub cluster: ClusterState,
    pub identity: ClusterIdentity,
    /// `--take-over-until` is in force.
    pub taking_over: bool,
    /// `None` if routes are not managed. An error keeps only the routes from being listed.
    pub route_settings: Result<Option<route::Settings>, ClusterCidrError>,
    /// The other clouds whose routers reach this one's Nodes.
    pub other_routers: Vec<(Arc<CloudScope>, route::Settings)>,
}

pub enum ClusterState {
    Running {
        kubernetes: Kubernetes,
        context: Context,
    },
    /// The operator says so, with `--teardown`.
    Gone {
        /// A cluster that answers where the kubeconfig points. It has to be another one.
        at_hand: Option<Kubernetes>,
    },
}

impl SearchScope {
    pub fn is_teardown(&self) -> bool {
        matches!(self.cluster, ClusterState::Gone { .. })
    }
}
