//! Why there is no configuration to work with, or no choice of project or region.

use crate::config::Problems;
use crate::openstack;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Files(#[from] Problems),
    #[error("the credentials are in Secret {secret}: {why}")]
    Secret { secret: String, why: String },
    #[error(transparent)]
    Client(openstack::Error),
}

/// A failed read of the cluster. Its message says what was attempted.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct ClusterError(Box<dyn std::error::Error + Send + Sync>);

impl ClusterError {
    pub fn new(cause: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self(Box::new(cause))
    }
}

/// Why it cannot be told which project or region holds the cluster's servers.
#[derive(Debug, thiserror::Error)]
pub enum ChoiceError {
    #[error(transparent)]
    Nodes(#[from] ClusterError),
    #[error("the catalog has Nova in the regions {}, and no Node records which is this cloud's; set region", .0.join(", "))]
    SeveralRegions(Vec<String>),
    #[error(transparent)]
    OpenStack(#[from] openstack::Error),
}
