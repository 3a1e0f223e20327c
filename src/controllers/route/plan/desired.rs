//! For each pod CIDR of each Node: through which address it should be routed, or why it cannot be.
//!
//! An existing route through any of the Node's addresses is kept as it is.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;

use ipnet::IpNet;

use super::input::PlanInput;
use super::status::Status;
use crate::controllers::route::network_condition::was_routed;
use crate::controllers::route::router_client::Features;
use crate::controllers::route::state::{Addition, FailedAddition};
use crate::kubernetes::node::NodeInfo;
use crate::model::kubelet::Reporting;
use crate::openstack::neutron::{Port, Route};

pub type RoutesByDestination = HashMap<IpNet, Vec<Route>>;

pub struct DesiredNode<'a> {
    pub node: &'a Arc<NodeInfo>,
    pub routes: Vec<DesiredRoute<'a>>,
}

/// One pod CIDR of one Node.
pub struct DesiredRoute<'a> {
    pub node: &'a Arc<NodeInfo>,
    pub cidr: IpNet,
    /// Routes on the router that must stay for its sake.
    pub routes_to_keep: Vec<Route>,
    /// Where it is routed, or should be.
    pub next_hop: Option<NextHop<'a>>,
    /// Why it cannot be routed.
    pub obstacle: Option<Obstacle<'a>>,
    /// Nothing is written for it until the Node's kubelet reports.
    pub is_held: bool,
}

#[derive(Clone, Copy)]
pub struct NextHop<'a> {
    pub address: IpAddr,
    /// The Node's port that has the address.
    pub port: Option<&'a Port>,
}

pub struct Obstacle<'a> {
    pub message: String,
    /// OpenStack's whole answer, if there was one.
    pub answer: Option<&'a str>,
}

impl Obstacle<'_> {
    pub fn new(message: String) -> Self {
        Self { message, answer: None }
    }
}

impl<'a> DesiredRoute<'a> {
    pub fn route(&self) -> Option<Route> {
        self.next_hop.map(|hop| Route { destination: self.cidr, nexthop: hop.address })
    }

    pub fn port(&self) -> Option<&'a Port> {
        self.next_hop?.port
    }

    pub fn is_routed(&self) -> bool {
        self.route().is_some_and(|route| self.routes_to_keep.contains(&route))
    }

    pub fn needs_route(&self) -> bool {
        self.next_hop.is_some() && !self.is_routed() && self.obstacle.is_none() && !self.is_held
    }

    pub fn lacks_pair(&self, features: Features) -> bool {
        let Some(port) = self.port() else { return false };
        features.address_pairs && port.may_be_filtered() && !port.has_pair(self.cidr)
    }

    pub fn has_route_and_pair(&self, features: Features) -> bool {
        self.is_routed() && !self.lacks_pair(features)
    }
}

pub fn each_route<'n, 'a>(nodes: &'n [DesiredNode<'a>]) -> impl Iterator<Item = &'n DesiredRoute<'a>> {
    nodes.iter().flat_map(|node| &node.routes)
}

/// The oldest Node comes first, as at a limit those who came first are served first.
pub fn of_all_nodes<'a>(
    existing: &RoutesByDestination,
    input: &'a PlanInput,
    status: &mut Status,
) -> Vec<DesiredNode<'a>> {
    let mut own_nodes: Vec<&Arc<NodeInfo>> = input.own_nodes().collect();
    own_nodes.sort_by_key(|node| (node.created, &node.id.name));

    let mut desired_nodes = Vec::new();
    for node in own_nodes {
        let mut routes = Vec::with_capacity(node.pod_cidrs.len());
        for cidr in node.pod_cidrs.iter().map(IpNet::trunc) {
            let existing = existing.get(&cidr).map(Vec::as_slice).unwrap_or_default();
            routes.push(of_pod_cidr(node, cidr, existing, input, status));
        }
        desired_nodes.push(DesiredNode { node, routes });
    }
    desired_nodes
}

/// `existing` are the router's routes to this CIDR.
fn of_pod_cidr<'a>(
    node: &'a Arc<NodeInfo>,
    cidr: IpNet,
    existing: &[Route],
    input: &'a PlanInput,
    status: &mut Status,
) -> DesiredRoute<'a> {
    let is_same_family = |address: &IpAddr| address.is_ipv4() == cidr.addr().is_ipv4();
    let internal_ips: Vec<IpAddr> = node.ips("InternalIP").filter(is_same_family).collect();

    let routes_to_keep = routes_through(node, existing, input);
    let next_hop = match routes_to_keep.first() {
        Some(route) => Some(next_hop_at(route.nexthop, node, input)),
        None => first_with_a_port(internal_ips.iter().copied(), node, input),
    };
    let mut desired = DesiredRoute { node, cidr, routes_to_keep, next_hop, obstacle: None, is_held: false };
    if desired.port().is_none() {
        status.addresses_without_port.extend(&internal_ips);
    }

    // Without pairs there is no need for the port, which another project may own.
    if desired.next_hop.is_none() && !input.features.address_pairs && input.router_of.is_their_own() {
        let unseen = internal_ips.first().filter(|address| input.topology.port_at(**address).is_none());
        desired.next_hop = unseen.map(|address| NextHop { address: *address, port: None });
    }
    // With nothing to replace it, a route that may still reach the Node stays.
    let has_no_server_yet = node.is_uninitialised() && node.server_id(input.region).is_none();
    if desired.next_hop.is_none() && !has_no_server_yet {
        desired.routes_to_keep = existing.iter().filter(|route| may_reach(node, route, input)).copied().collect();
        desired.next_hop = first_with_a_port(desired.routes_to_keep.iter().map(|route| route.nexthop), node, input);
    }

    desired.is_held = is_held(&desired, input);
    desired.obstacle = obstacle(&desired, internal_ips.first(), input);
    desired
}

/// Those whose next hop is an address of the Node, sorted.
fn routes_through(node: &NodeInfo, existing: &[Route], input: &PlanInput) -> Vec<Route> {
    let is_the_nodes = |address| node.has_address(address) && !input.topology.is_on_another_server(node, address);
    let mut routes: Vec<Route> = existing.iter().filter(|route| is_the_nodes(route.nexthop)).copied().collect();
    routes.sort();
    routes
}

fn may_reach(node: &NodeInfo, route: &Route, input: &PlanInput) -> bool {
    input.topology.port_at(route.nexthop).is_none() || input.topology.port_of_node(node, route.nexthop).is_some()
}

fn next_hop_at<'a>(address: IpAddr, node: &NodeInfo, input: &'a PlanInput) -> NextHop<'a> {
    NextHop { address, port: input.topology.port_of_node(node, address) }
}

fn first_with_a_port<'a>(
    addresses: impl Iterator<Item = IpAddr>,
    node: &NodeInfo,
    input: &'a PlanInput,
) -> Option<NextHop<'a>> {
    addresses.map(|address| next_hop_at(address, node, input)).find(|hop| hop.port.is_some())
}

/// A Node that nobody has routed yet need not report first, as its kubelet may need the network to do so.
fn is_held(desired: &DesiredRoute, input: &PlanInput) -> bool {
    if input.kubelets.taking_over || input.kubelets.of(desired.node) == Reporting::Yes {
        return false;
    }
    let another_cluster_has_its_port =
        desired.port().is_some_and(|port| input.tags.of_others_on_port(&port.tags).next().is_some());
    was_routed(desired.node) || desired.is_routed() || another_cluster_has_its_port || input.kubelets.may_be_a_copy
}

fn obstacle<'a>(desired: &DesiredRoute, internal_ip: Option<&IpAddr>, input: &'a PlanInput) -> Option<Obstacle<'a>> {
    let cidr = desired.cidr;
    // A mistyped range must not take a working network from the Nodes.
    if !input.is_in_range(cidr) && !desired.has_route_and_pair(input.features) {
        return Some(Obstacle::new(input.out_of_range_message(cidr)));
    }
    if let Some(route) = desired.route() {
        let failed = failure_that_still_holds(desired, route, input)?;
        return Some(Obstacle { message: failed.message.clone(), answer: Some(&failed.answer) });
    }
    if desired.node.is_uninitialised() {
        // Its addresses are about to come.
        return None;
    }
    let router = &input.router.id;
    Some(Obstacle::new(match internal_ip {
        Some(ip) => format!(
            "InternalIP {ip} is on no port of the Node's server on a subnet of router {router}; add its subnet to that \
             router, correct router-id, or choose another address with internal-network-name or the kubelet's --node-ip"
        ),
        None => {
            let ipv6_key = if cidr.addr().is_ipv6() { "ipv6-support-disabled, " } else { "" };
            format!(
                "the Node has no InternalIP of the family of pod CIDR {cidr}; if its server has one, check {ipv6_key}\
                 internal-network-name and public-network-name in cloud.conf, and the kubelet's --node-ip"
            )
        }
    }))
}

/// A failure to add the route or its pair holds until it is due again, or until the router or port has more room.
fn failure_that_still_holds<'a>(
    desired: &DesiredRoute,
    route: Route,
    input: &'a PlanInput,
) -> Option<&'a FailedAddition> {
    let failed = input.state.failed_additions.get(&route)?;
    if failed.retry_at < input.now {
        return None;
    }
    let still_holds = match failed.addition {
        Addition::Route => !desired.is_routed() && input.router.stored_routes.len() >= failed.entries_held,
        Addition::Pair => {
            let pairs_held = desired.port()?.allowed_address_pairs.len();
            desired.lacks_pair(input.features) && pairs_held >= failed.entries_held
        }
    };
    still_holds.then_some(failed)
}
