//! Which Nodes and other servers are behind a load balancer's members. It makes no call.

use std::collections::{BTreeSet, HashMap};
use std::net::IpAddr;
use std::sync::Arc;

use super::topology::{MemberAddress, Topology};
use crate::balancer::node::{Node, NodeCloud};
use crate::model::ids::ServerId;
use crate::openstack::neutron::{AddressPair, Port};

#[derive(Debug, Default)]
pub struct Backends {
    pub nodes: Vec<Arc<Node>>,
    /// Servers that are no Node of this cluster.
    pub other_servers: BTreeSet<ServerId>,
    /// One of them was a Node that had reported, and that this process saw leave.
    pub has_departed_node: bool,
}

/// Whether this cluster's pod CIDRs say where the load balancer's pods run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PodCidrs {
    /// Its owner is this cluster's, and no copy.
    Apply,
    /// Another cluster may use the same ones.
    ProveNothing,
}

/// For servers that are known by their ids.
pub fn of_servers(topology: &Topology, departed: &[Arc<Node>], server_ids: &BTreeSet<ServerId>) -> Backends {
    let mut backends = Backends::default();
    for server_id in server_ids {
        let nodes = topology.nodes_running_on(server_id);
        if !nodes.is_empty() {
            backends.nodes.extend(nodes);
        } else if departed.iter().any(|node| topology.runs_on(node, server_id)) {
            backends.has_departed_node = true;
        } else {
            backends.other_servers.insert(server_id.clone());
        }
    }
    backends
}

/// For members that are known by their addresses.
pub fn of_members(
    topology: &Topology,
    departed: &[Arc<Node>],
    members: &BTreeSet<MemberAddress>,
    pod_cidrs: PodCidrs,
) -> Backends {
    let servers = topology.ports_of_all_servers();
    let mut ports = Vec::new();
    for server in &servers {
        ports.extend(server.ports.iter().map(|port| ServerPort { server_id: &server.server_id, port }));
    }
    let mut search = Search::new(topology, departed, ports, pod_cidrs);
    for member in members {
        search.add_member(member);
    }
    search.finish()
}

/// A subport does not name its server.
#[derive(Clone, Copy)]
struct ServerPort<'a> {
    server_id: &'a ServerId,
    port: &'a Port,
}

struct Search<'a> {
    topology: &'a Topology<'a>,
    departed: &'a [Arc<Node>],
    pod_cidrs: PodCidrs,
    ports: Vec<ServerPort<'a>>,
    ports_by_address: HashMap<IpAddr, Vec<ServerPort<'a>>>,
    /// By the server that their kubelets run on.
    nodes_by_server: HashMap<ServerId, Vec<&'a Arc<Node>>>,
    backends: Backends,
    /// Servers that now have the address of a Node that was seen to leave.
    at_departed_addresses: BTreeSet<ServerId>,
}

impl<'a> Search<'a> {
    fn new(topology: &'a Topology, departed: &'a [Arc<Node>], ports: Vec<ServerPort<'a>>, pod_cidrs: PodCidrs) -> Self {
        let mut ports_by_address: HashMap<IpAddr, Vec<ServerPort>> = HashMap::new();
        for found in &ports {
            for fixed in &found.port.fixed_ips {
                ports_by_address.entry(fixed.ip_address).or_default().push(*found);
            }
        }
        let mut nodes_by_server: HashMap<ServerId, Vec<&Arc<Node>>> = HashMap::new();
        for node in topology.nodes.all() {
            if let Some(server_id) = topology.server_of_kubelet(node) {
                nodes_by_server.entry(server_id).or_default().push(node);
            }
        }
        Self {
            topology,
            departed,
            pod_cidrs,
            ports,
            ports_by_address,
            nodes_by_server,
            backends: Backends::default(),
            at_departed_addresses: BTreeSet::new(),
        }
    }

    fn add_member(&mut self, member: &MemberAddress) {
        let is_routed = self.topology.is_routed(member);
        let mut ports = self.ports_by_address.get(&member.address).cloned().unwrap_or_default();
        ports.retain(|found| is_routed || member.is_on(found.port));

        if ports.is_empty() && is_routed {
            if let Some(node) = self.node_of_pod(member.address) {
                self.backends.nodes.push(node.clone());
                return;
            }
            ports = self.ports.iter().copied().filter(|found| self.lets_pod_through(found.port, member)).collect();
        }
        if ports.is_empty() {
            self.add_node_with_unseen_port(member);
        }
        // Where several servers may have the address, ours being among them shows nothing.
        let is_conclusive = ports.len() == 1 || self.pod_cidrs == PodCidrs::Apply;
        for ServerPort { server_id, .. } in ports {
            if is_conclusive {
                self.add_server(server_id, member.address);
            } else if !self.is_or_was_a_node(server_id, member.address) {
                self.backends.other_servers.insert(server_id.clone());
            }
        }
    }

    fn node_of_pod(&self, address: IpAddr) -> Option<&'a Arc<Node>> {
        if self.pod_cidrs != PodCidrs::Apply {
            return None;
        }
        let mut nodes = self.topology.nodes.all().iter();
        let node = nodes.find(|node| node.pod_cidrs.iter().any(|cidr| cidr.contains(&address)))?;
        if self.topology.runs_on_the_server_it_names(node) { Some(node) } else { None }
    }

    /// A pair for more than the pods' range, as a VPN gateway has, says nothing about where a pod runs.
    fn lets_pod_through(&self, port: &Port, member: &MemberAddress) -> bool {
        if !port.is_on(&member.subnet) {
            return false;
        }
        let mut pairs = port.allowed_address_pairs.iter().filter_map(AddressPair::cidr);
        pairs.any(|pair| {
            pair.contains(&member.address) && self.topology.pod_ranges.iter().any(|range| range.contains(&pair))
        })
    }

    /// The Node's port may be in another project, where it cannot be seen.
    fn add_node_with_unseen_port(&mut self, member: &MemberAddress) {
        if let Some(node) = self.topology.nodes.at(member.address)
            && (!matches!(node.cloud, NodeCloud::Other(_)) || node.address_on_shared(&member.subnet).is_some())
            && self.topology.ports_of(node).is_none()
            && self.topology.runs_on_the_server_it_names(node)
        {
            self.backends.nodes.push(node.clone());
        }
    }

    fn add_server(&mut self, server_id: &ServerId, address: IpAddr) {
        let nodes = self.nodes_of(server_id, address);
        let has_departed = self.has_departed(server_id);
        if !nodes.is_empty() || has_departed {
            self.backends.nodes.extend(nodes);
            self.backends.has_departed_node |= has_departed;
        } else if self.was_a_departed_nodes(address) {
            self.at_departed_addresses.insert(server_id.clone());
        } else {
            self.backends.other_servers.insert(server_id.clone());
        }
    }

    fn is_or_was_a_node(&self, server_id: &ServerId, address: IpAddr) -> bool {
        !self.nodes_of(server_id, address).is_empty() || self.has_departed(server_id)
    }

    /// Also a Node that has the server's address, and names no server yet.
    fn nodes_of(&self, server_id: &ServerId, address: IpAddr) -> Vec<Arc<Node>> {
        let matched = self.nodes_by_server.get(server_id).into_iter().flatten().copied();
        let unmatched = self.topology.nodes.at(address).filter(|node| node.server_id.is_none());
        matched.chain(unmatched).cloned().collect()
    }

    fn has_departed(&self, server_id: &ServerId) -> bool {
        self.departed.iter().any(|node| self.topology.runs_on(node, server_id))
    }

    fn was_a_departed_nodes(&self, address: IpAddr) -> bool {
        let mut departed = self.departed.iter();
        departed.any(|node| self.topology.runs_on_the_server_it_names(node) && node.internal_ips.contains(&address))
    }

    fn finish(mut self) -> Backends {
        if self.backends.other_servers.is_empty() {
            self.backends.has_departed_node |= !self.at_departed_addresses.is_empty();
        } else {
            // Beside other servers, one that took over a Node's address has joined another cluster's pool.
            self.backends.other_servers.extend(self.at_departed_addresses);
        }
        self.backends
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::balancer::observe::testing::{World, member_at};
    use crate::balancer::testing::{node, port};

    fn in_words(backends: &Backends) -> String {
        let mut words: Vec<String> = backends.nodes.iter().map(|node| format!("node:{}", node.name)).collect();
        words.extend(backends.other_servers.iter().map(|id| format!("server:{id}")));
        if backends.has_departed_node {
            words.push("departed".to_owned());
        }
        words.join(" ")
    }

    fn allow_pair(world: &World, server: &str, address: &str, cidr: &str) {
        let allowed_address_pairs = vec![AddressPair { ip_address: cidr.into(), mac_address: None }];
        world.boot(Port { allowed_address_pairs, ..port(server, address) });
    }

    #[test]
    fn members_are_traced_to_nodes_or_to_other_servers() {
        use PodCidrs::{Apply, ProveNothing};
        type Row = (&'static str, fn(&mut World), &'static [&'static str], PodCidrs, &'static str);
        let rows: [Row; 14] = [
            (
                "a Node's subport",
                |world| world.add_subport("worker", "10.0.0.50"),
                &["10.0.0.50"],
                Apply,
                "node:worker",
            ),
            (
                "another's subport",
                |world| world.add_subport("other", "10.0.0.50"),
                &["10.0.0.50"],
                Apply,
                "server:other",
            ),
            ("a Node", |_| {}, &["10.0.0.1"], ProveNothing, "node:worker"),
            ("another server", |_| {}, &["10.0.0.2"], Apply, "server:other"),
            ("an address that nobody has", |_| {}, &["10.0.0.9"], Apply, ""),
            ("a pod of our own", |_| {}, &["10.244.1.7"], Apply, "node:worker"),
            ("a pod that may be a copy's", |_| {}, &["10.244.1.7"], ProveNothing, ""),
            (
                "a pod behind another server's pair",
                |world| allow_pair(world, "other", "10.0.0.2", "10.244.1.0/24"),
                &["10.244.1.7"],
                ProveNothing,
                "server:other",
            ),
            (
                "a pod behind a pair of ours and another's",
                |world| {
                    allow_pair(world, "worker", "10.0.0.1", "10.244.1.0/24");
                    allow_pair(world, "other", "10.0.0.2", "10.244.1.0/24");
                },
                &["10.244.1.7"],
                ProveNothing,
                "server:other",
            ),
            (
                "a gateway's pair",
                |world| allow_pair(world, "other", "10.0.0.2", "0.0.0.0/0"),
                &["10.244.1.7"],
                ProveNothing,
                "",
            ),
            (
                "a Node whose port is in another project",
                |world| world.server_ports.remove(&"worker".into()),
                &["10.0.0.1"],
                Apply,
                "node:worker",
            ),
            (
                "a Node that a new server carries on with",
                |world| world.worker().other_system_id = Some("other".into()),
                &["10.0.0.1"],
                Apply,
                "server:worker",
            ),
            (
                "the reused address of a Node that left",
                |world| world.boot(port("new", "10.0.0.3")),
                &["10.0.0.3"],
                Apply,
                "departed",
            ),
            (
                "the same beside another server",
                |world| world.boot(port("new", "10.0.0.3")),
                &["10.0.0.2", "10.0.0.3"],
                Apply,
                "server:new server:other",
            ),
        ];
        for (name, edit, addresses, pod_cidrs, expected) in rows {
            let mut world = World::new();
            edit(&mut world);
            let members = addresses.iter().copied().map(member_at).collect();
            let backends = of_members(&world.topology(), &[node("left", "10.0.0.3")], &members, pod_cidrs);
            assert_eq!(in_words(&backends), expected, "{name}");
        }
    }

    #[test]
    fn recorded_servers_are_nodes_departed_nodes_or_others() {
        for (server_id, expected) in [("worker", "node:worker"), ("left", "departed"), ("other", "server:other")] {
            let server_ids = BTreeSet::from([server_id.into()]);
            let backends = of_servers(&World::new().topology(), &[node("left", "10.0.0.3")], &server_ids);
            assert_eq!(in_words(&backends), expected);
        }
    }
}
