//! Why `orphans` ends early. What cannot be searched or deleted is no such error, but a line of its output.

use super::selection::SelectionError;
use super::teardown::TeardownError;
use crate::commands::command_clouds::OpenCloudError;
use crate::commands::output::PrintError;
use crate::kubernetes::identity::IdentityError;
use crate::kubernetes::{self, client};
use crate::model::cloud_name::CloudName;
use crate::openstack;

/// Each cause says itself what was tried.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    FindCluster(client::ConnectError),
    #[error(transparent)]
    OpenCloud(#[from] OpenCloudError),
    #[error(transparent)]
    ListNodes(kubernetes::Error),
    #[error(transparent)]
    CheckProject(openstack::Error),
    #[error(
        "these credentials see none of the servers behind this cluster's Nodes, so the kubeconfig and cloud.conf may \
         be of different clusters; nothing was searched"
    )]
    WrongProject,
    #[error(transparent)]
    ReadIdentity(IdentityError),
    #[error(transparent)]
    ReadTopology(openstack::Error),
    #[error(transparent)]
    Teardown(#[from] TeardownError),
    #[error("cloud {name}: {source}")]
    InCloud { name: CloudName, source: Box<Self> },
    #[error(transparent)]
    Selection(#[from] SelectionError),
    #[error("nothing was deleted; answer yes, or pass --yes")]
    Declined,
    #[error(transparent)]
    Print(#[from] PrintError),
}
