//! All that the planner may look at.

use std::collections::{BTreeSet, HashMap};
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Instant;

use ipnet::IpNet;

use super::topology::Topology;
use crate::controllers::route::kubelets::Kubelets;
use crate::controllers::route::router_client::Features;
use crate::controllers::route::state::{ReconcileState, TagTarget};
use crate::controllers::route_tags::RouteTags;
use crate::kubernetes::node::NodeInfo;
use crate::model::ids::{ServerId, SubnetId};
use crate::openstack::neutron::{Port, Router};

pub struct PlanInput<'a> {
    /// Each names the server that its kubelet runs on.
    pub nodes: &'a [Arc<NodeInfo>],
    /// The rest of the cluster's Nodes: those of other clouds or of none, and on another cloud's router those that it
    /// cannot reach.
    pub other_nodes: &'a [Arc<NodeInfo>],
    pub router_of: RouterOf,
    /// Whether a server that this cloud does not have is, or may be, another enabled cloud's.
    pub is_in_another_cloud: Box<dyn Fn(&ServerId) -> bool + 'a>,
    pub kubelets: &'a Kubelets,
    pub router: &'a Router,
    pub topology: Topology<'a>,
    /// The CIDRs of the subnets that have been read. Another project's subnet has `None`.
    pub subnets: &'a HashMap<SubnetId, Option<IpNet>>,
    pub power: Box<dyn Fn(&ServerId) -> Power + 'a>,
    pub features: Features,
    pub route_limit: Option<usize>,
    /// False while the credentials may be another project's.
    pub is_right_project: bool,
    /// Set when no more will be read before the writes. A route through any other next hop is then not removed.
    pub confirmed_next_hops: Option<&'a BTreeSet<IpAddr>>,
    pub state: &'a ReconcileState,
    /// When the reconcile began.
    pub now: Instant,
    pub tags: &'a RouteTags,
    pub cluster_cidrs: &'a [IpNet],
    pub region: &'a str,
}

/// Whose router the Nodes of one cloud get their routes on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RouterOf {
    TheirCloud,
    /// They have a port on one of its subnets. Their own cloud's router has seen to their ports and conditions.
    AnotherCloudToo,
    /// The same, but their cloud has no router of its own.
    AnotherCloudOnly,
}

impl RouterOf {
    /// Its tags, and what is left on it that leads to none of the Nodes, are the business of its own cloud.
    pub fn is_their_own(self) -> bool {
        self == Self::TheirCloud
    }

    pub fn covers_ports_and_conditions(self) -> bool {
        self != Self::AnotherCloudToo
    }
}

/// Whether a server runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Power {
    /// Also when Nova cannot be read.
    Running,
    /// Stopped or gone by the inventory, which justifies no removal.
    SeemsOff,
    /// Stopped or gone by a direct read.
    Off,
}

impl PlanInput<'_> {
    pub fn power_of(&self, server_id: &ServerId) -> Power {
        (self.power)(server_id)
    }

    /// The Nodes of this provider and region.
    pub fn own_nodes(&self) -> impl Iterator<Item = &Arc<NodeInfo>> {
        self.nodes.iter().filter(|node| !node.is_foreign(self.region))
    }

    /// The Nodes of another provider, region or cloud, by pod CIDR. A respelt region in cloud.conf makes our own look so.
    pub fn foreign_nodes(&self) -> HashMap<IpNet, &NodeInfo> {
        let mut by_pod_cidr = HashMap::new();
        for node in self.nodes.iter().filter(|node| node.is_foreign(self.region)).chain(self.other_nodes) {
            for cidr in &node.pod_cidrs {
                by_pod_cidr.insert(cidr.trunc(), node.as_ref());
            }
        }
        by_pod_cidr
    }

    /// The owner of a shared network sees other projects' ports on it. Their own cloud looks after them.
    pub fn is_another_clouds(&self, port: &Port) -> bool {
        self.topology.server_of(port).is_some_and(&self.is_in_another_cloud)
    }

    pub fn is_in_range(&self, cidr: IpNet) -> bool {
        self.cluster_cidrs.iter().any(|range| range.contains(&cidr))
    }

    pub fn out_of_range_message(&self, cidr: IpNet) -> String {
        let ranges: Vec<String> = self.cluster_cidrs.iter().map(IpNet::to_string).collect();
        format!("pod CIDR {cidr} is outside --cluster-cidr {}", ranges.join(","))
    }

    pub fn may_tag_port(&self, port: &Port) -> bool {
        self.router_of.covers_ports_and_conditions() && self.may_tag(&TagTarget::Port(port.id.clone()))
    }

    pub fn may_tag_router(&self) -> bool {
        self.router_of.is_their_own() && self.may_tag(&TagTarget::Router(self.router.id.clone()))
    }

    fn may_tag(&self, target: &TagTarget) -> bool {
        self.features.tags && !self.state.must_wait_to_tag(target, self.now)
    }
}
