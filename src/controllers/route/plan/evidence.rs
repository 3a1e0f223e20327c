//! The grounds on which a route or an address pair is removed or kept, and their words for the operator.

use std::fmt;

use crate::model::ids::{PortId, ServerId};

/// Why something that no Node needs may be removed. `docs/explanation/routes.md` lists these grounds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Evidence {
    Tagged,
    Remembered,
    ThroughNode,
    DeadHop,
    ReusedHop,
    /// The planner never gives this one: it is for `orphans --include`.
    NamedByOperator,
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Tagged => "the port has this cluster's tag for it",
            Self::Remembered => "it served a Node of this cluster",
            Self::ThroughNode => "it is within --cluster-cidr and leads to a Node of this cluster",
            Self::DeadHop => "it is within --cluster-cidr and leads to an unused address where this cluster has Nodes",
            Self::ReusedHop => "its next hop was a Node's address, and has passed to another server",
            Self::NamedByOperator => "an operator named it",
        })
    }
}

/// Why something that no Node needs is kept.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Doubt {
    TaggedByAnotherCluster(PortId),
    LeadsToOtherServer(ServerId),
    LeadsToOtherPort(PortId),
    LeadsToVirtualAddress(PortId),
    NotSizedForANode,
    UnknownSubnet,
    ServerDoesNotReport(ServerId),
    WrongProject,
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TaggedByAnotherCluster(port) => write!(f, "port {port} is tagged as another cluster's"),
            Self::LeadsToOtherServer(server) => {
                write!(f, "its next hop is server {server}, which is no Node of this cluster")
            }
            Self::LeadsToOtherPort(port) => write!(f, "its next hop is port {port}"),
            Self::LeadsToVirtualAddress(port) => write!(f, "its next hop is a virtual address of port {port}"),
            Self::NotSizedForANode => {
                f.write_str("no Node has a pod CIDR of its size, so it was probably made by hand")
            }
            Self::UnknownSubnet => f.write_str("its next hop is on no subnet where this cluster has had a Node"),
            Self::ServerDoesNotReport(server) => write!(
                f,
                "server {server} is running and no kubelet on it reports to this cluster, so it may be another \
                 cluster's; see docs/explanation/ownership.md"
            ),
            Self::WrongProject => f.write_str(
                "the credentials see none of this cluster's servers, or only a few new ones; check them in cloud.conf",
            ),
        }
    }
}

/// A server that may be running, and whose kubelet has not reported to this cluster.
#[derive(Clone, Debug, PartialEq)]
pub struct UnprovenServer {
    pub id: ServerId,
    /// It is a Node's, and its kubelet may be heard in a moment.
    pub may_report_soon: bool,
}

impl UnprovenServer {
    pub fn doubt(&self) -> Doubt {
        Doubt::ServerDoesNotReport(self.id.clone())
    }
}
