//! Why `init` has written nothing.

use std::io;
use std::path::PathBuf;

use ipnet::IpNet;

use crate::commands::command_clouds::OpenCloudError;
use crate::commands::output::PrintError;
use crate::controllers::route::ClusterCidrError;
use crate::openstack;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    OpenCloud(#[from] OpenCloudError),
    #[error(transparent)]
    OpenStack(#[from] openstack::Error),
    #[error(transparent)]
    ClusterCidr(#[from] ClusterCidrError),
    /// It lists the choices, one a line.
    #[error("{0}")]
    Undecided(String),
    #[error("cannot ask: {0}")]
    Prompt(#[from] dialoguer::Error),
    #[error("the project has no subnet; create one for the Nodes first")]
    NoSubnet,
    #[error("--cluster-cidr asks for pod routes, but the project has no router on subnet {0}")]
    NoRouter(String),
    #[error(
        "--cluster-cidr has {pods}, which overlaps the subnet {subnet} of the Nodes' network; give the pods' range"
    )]
    Overlap { pods: IpNet, subnet: IpNet },
    #[error("a token soon expires, so it is not written to a file; pass --create-credential")]
    TokenLogin,
    #[error("{0} has a control character, which cloud.conf cannot hold")]
    ControlCharacter(&'static str),
    #[error("your roles in the project are either too wide or too narrow for the controller; have member added")]
    NoUsableRole,
    #[error("cannot create the application credential {name}: {source}{advice}")]
    CreateCredential { name: String, source: openstack::Error, advice: &'static str },
    #[error("the new application credential does not work, and was deleted: {0}")]
    CredentialRefused(#[source] openstack::Error),
    #[error("{why}; delete the new application credential {id} yourself, as that failed too: {source}")]
    CredentialLeft { why: String, id: String, source: openstack::Error },
    #[error("there is no login: set OS_CLOUD, or read an openrc file into your shell")]
    NoLogin,
    #[error("init writes the sections of one cloud, so drop --cloud-name")]
    NamedCloud,
    #[error("cannot write the values: {0}")]
    Yaml(#[from] serde_saphyr::ser::Error),
    #[error("{} exists; pass --force to overwrite it", .0.display())]
    Exists(PathBuf),
    #[error("{} is no regular file", .0.display())]
    NotAFile(PathBuf),
    #[error("cannot write {}: {source}", .path.display())]
    Write { path: PathBuf, source: io::Error },
    #[error(transparent)]
    Print(#[from] PrintError),
}
