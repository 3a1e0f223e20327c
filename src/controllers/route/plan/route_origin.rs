//! Whether a route that no Node needs was made for this cluster. A route has no name or tag, so this goes by its
//! destination and by what is at its next hop.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::net::IpAddr;
use std::sync::Arc;

use ipnet::IpNet;

use super::evidence::{Doubt, Evidence};
use super::input::PlanInput;
use super::status::Status;
use crate::kubernetes::node::NodeInfo;
use crate::model::kubelet::Reporting;
use crate::openstack::neutron::{Port, Route};

#[derive(Debug, PartialEq)]
pub enum Origin {
    Ours(Evidence),
    /// It lies within the cluster's range, and that is not enough.
    Doubtful(Doubt),
    SomebodyElses,
}

/// Where in the network this cluster is, and has been.
pub struct ClusterNetwork<'a, 'input> {
    input: &'a PlanInput<'input>,
    /// The Nodes' addresses that the router reaches.
    node_addresses: HashSet<IpAddr>,
    /// The subnets in which the cluster has, or has had, a Node.
    subnets: BTreeSet<IpNet>,
    pod_cidrs: HashSet<IpNet>,
    foreign_nodes: HashMap<IpNet, &'a NodeInfo>,
    /// The Nodes that report, or did until they were seen to leave, by pod CIDR.
    heard_nodes: HashMap<IpNet, &'a NodeInfo>,
}

impl<'a, 'input> ClusterNetwork<'a, 'input> {
    /// Notes in `status` the Nodes' subnets that have not been read.
    pub fn new(input: &'a PlanInput<'input>, status: &mut Status) -> Self {
        let mut network = Self {
            input,
            node_addresses: HashSet::new(),
            subnets: BTreeSet::new(),
            pod_cidrs: HashSet::new(),
            foreign_nodes: input.foreign_nodes(),
            heard_nodes: HashMap::new(),
        };
        // The tags of another cloud's router name subnets on which these credentials may not see every port.
        if input.router_of.is_their_own() {
            network.subnets.extend(input.tags.subnets(&input.router.tags));
        }
        for node in &input.kubelets.departed {
            network.add_heard_node(node);
        }
        for node in input.own_nodes() {
            network.add_addresses_of(node, status);
            network.pod_cidrs.extend(node.pod_cidrs.iter().map(IpNet::trunc));
            if input.kubelets.of(node) == Reporting::Yes {
                network.add_heard_node(node);
            }
        }
        network
    }

    fn add_heard_node(&mut self, node: &'a NodeInfo) {
        for cidr in &node.pod_cidrs {
            self.heard_nodes.insert(cidr.trunc(), node);
        }
    }

    fn add_addresses_of(&mut self, node: &NodeInfo, status: &mut Status) {
        for address in node.addresses.iter().filter_map(|entry| entry.address.parse().ok()) {
            let Some(port) = self.input.topology.port_of_node(node, address) else { continue };
            let Some(subnet_id) = port.subnet_of(address) else { continue };
            self.node_addresses.insert(address);
            if let Some(cidr) = self.input.subnets.get(subnet_id) {
                self.subnets.extend(cidr);
            } else {
                status.unread_subnets.insert(subnet_id.clone());
            }
        }
    }

    pub fn has_pod_cidr(&self, cidr: IpNet) -> bool {
        self.pod_cidrs.contains(&cidr)
    }

    pub fn origin_of(&self, route: Route) -> Origin {
        let input = self.input;
        let foreign_node = self.foreign_nodes.get(&route.destination);
        if foreign_node.is_some_and(|node| node.has_address(route.nexthop)) {
            return Origin::SomebodyElses;
        }

        let port = input.topology.port_at(route.nexthop);
        if port.is_some_and(|port| input.is_another_clouds(port)) && !self.next_hop_was_reused(route) {
            return Origin::SomebodyElses;
        }
        let port_tags = port.map(|port| port.tags.as_slice()).unwrap_or_default();
        if input.tags.pod_cidrs(port_tags).contains(&route.destination) {
            return Origin::Ours(Evidence::Tagged);
        }
        let is_another_clusters = input.tags.is_another_clusters(port_tags, route.destination);
        if !is_another_clusters && self.next_hop_was_reused(route) {
            return Origin::Ours(Evidence::ReusedHop);
        }
        if !is_another_clusters && input.state.served_routes.contains_key(&route) {
            return Origin::Ours(Evidence::Remembered);
        }

        if !input.is_in_range(route.destination) {
            return Origin::SomebodyElses;
        }

        let origin = match port {
            Some(port) if is_another_clusters => Origin::Doubtful(Doubt::TaggedByAnotherCluster(port.id.clone())),
            Some(port) => self.origin_by_port(route, port),
            None => self.origin_without_port(route),
        };
        match (origin, foreign_node) {
            // The pod CIDR has passed from a Node that is gone to one of another cloud, whose traffic this would drop.
            (dead @ Origin::Ours(Evidence::DeadHop), Some(node)) if self.is_known_to_be_elsewhere(node) => dead,
            (_, Some(_)) => Origin::SomebodyElses,
            (Origin::Doubtful(_), None) if !input.router_of.is_their_own() => Origin::SomebodyElses,
            (origin, None) => origin,
        }
    }

    fn is_known_to_be_elsewhere(&self, node: &NodeInfo) -> bool {
        let is_another = |other: &Arc<NodeInfo>| other.id == node.id && other.provider_id.likely_server_id().is_some();
        node.cloud.is_some() && self.input.other_nodes.iter().any(is_another)
    }

    fn origin_by_port(&self, route: Route, port: &Port) -> Origin {
        if self.node_addresses.contains(&route.nexthop) {
            return Origin::Ours(Evidence::ThroughNode);
        }
        if port.is_of_a_server() {
            return Origin::Doubtful(Doubt::LeadsToOtherServer(port.device_id.clone()));
        }
        // A port made ahead of its server outlives it, and the pair tells it from one that reserves an address.
        if port.device_id.is_empty() && port.has_pair(route.destination) && self.has_had_a_node_near(route.nexthop) {
            return Origin::Ours(Evidence::DeadHop);
        }
        Origin::Doubtful(Doubt::LeadsToOtherPort(port.id.clone()))
    }

    fn origin_without_port(&self, route: Route) -> Origin {
        if let Some(port) = self.input.topology.holder_of_virtual_address(route.nexthop) {
            return Origin::Doubtful(Doubt::LeadsToVirtualAddress(port.id.clone()));
        }
        if !self.is_sized_for_a_node(route.destination) {
            return Origin::Doubtful(Doubt::NotSizedForANode);
        }
        // On another project's subnet, a port that we cannot see may be alive.
        let port_would_be_seen = self.input.subnets.values().flatten().any(|subnet| subnet.contains(&route.nexthop));
        if self.has_had_a_node_near(route.nexthop) || (port_would_be_seen && self.has_pod_cidr(route.destination)) {
            return Origin::Ours(Evidence::DeadHop);
        }
        Origin::Doubtful(Doubt::UnknownSubnet)
    }

    fn has_had_a_node_near(&self, address: IpAddr) -> bool {
        self.subnets.iter().any(|subnet| subnet.contains(&address))
    }

    /// Whether the next hop was the address of this pod CIDR's Node, and now belongs to a server that was never meant
    /// to get the route.
    fn next_hop_was_reused(&self, route: Route) -> bool {
        let topology = &self.input.topology;
        let Some(node) = self.heard_nodes.get(&route.destination) else { return false };
        let Some(port) = topology.port_at(route.nexthop) else { return false };
        let earlier_port = self.input.state.served_routes.get(&route).and_then(Option::as_ref);
        let led_to_another_port = earlier_port.is_some_and(|id| *id != port.id);
        let was_the_nodes = node.has_address(route.nexthop) || led_to_another_port;
        was_the_nodes && topology.is_on_another_server(node, route.nexthop) && !port.has_pair(route.destination)
    }

    /// With no Node of that family left, any size may have been one's.
    fn is_sized_for_a_node(&self, destination: IpNet) -> bool {
        let is_same_family = |cidr: &&IpNet| cidr.addr().is_ipv4() == destination.addr().is_ipv4();
        let mut sizes = self.pod_cidrs.iter().filter(is_same_family).map(IpNet::prefix_len).peekable();
        sizes.peek().is_none() || sizes.any(|size| size == destination.prefix_len())
    }
}
