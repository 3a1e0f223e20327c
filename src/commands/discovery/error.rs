//! Why a command cannot tell which flags or which configuration to use.

use crate::kubernetes;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}; without the controller, pass its flags and --cloud-config yourself")]
    Kubernetes(#[from] kubernetes::Error),
    #[error("the cluster has several controllers; choose one with {}", as_flags(.0))]
    Several(Vec<String>),
    #[error(
        "{0} is not in kube-system; before deleting by its flags, confirm it with --workload={0}, or pass --workload=none"
    )]
    Unconfirmed(String),
    #[error("--workload={0} names no DaemonSet or Deployment that runs with --cloud-provider=openstack")]
    NotFound(String),
    #[error("--workload needs a cluster: {0}")]
    NoCluster(#[source] kubernetes::client::ConnectError),
    #[error("the flags of {workload} cannot be used; give your own in their place: {why}")]
    Flags { workload: String, why: String },
    #[error("the login has no password, and there is no terminal to ask on; set OS_PASSWORD")]
    NoPassword,
    #[error("cannot ask for the password: {0}")]
    Password(#[source] dialoguer::Error),
}

fn as_flags(workloads: &[String]) -> String {
    workloads.iter().map(|workload| format!("--workload={workload}")).collect::<Vec<_>>().join(" or ")
}
