//! Which address pairs and port tags are this cluster's and no longer needed.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use ipnet::IpNet;

use super::desired::{self, DesiredNode};
use super::evidence::Evidence;
use super::input::PlanInput;
use super::ownership::{Ownership, Permission};
use super::status::{KeptPair, Status};
use super::step::{PortTag, RemoveRoute, RevokeCidr};
use crate::model::ids::{PortId, ServerId};
use crate::openstack::neutron::Port;

/// What a port must lose for one pod CIDR.
pub struct PortCleanup {
    pub cidr: IpNet,
    /// A tag to add first, so that a restart still knows that the Node was seen to leave.
    pub leaving_tag: Option<PortTag>,
    pub revoke: Option<RevokeCidr>,
    /// In the order of their removal.
    pub old_tags: Vec<PortTag>,
}

type PortAndCidr<'a> = (&'a PortId, IpNet);

/// A port on which this cluster may have left something for a pod CIDR.
struct Candidate<'a> {
    port: &'a Port,
    cidr: IpNet,
    evidence: Evidence,
}

/// What the Nodes need of one port, for one pod CIDR.
#[derive(Clone, Copy, Default)]
struct Need {
    /// A Node that was refused its route gives up the pair, and keeps the tag for the next attempt.
    pair: bool,
    /// The Node is back, or never left.
    is_served: bool,
}

/// What a port has for a pod CIDR, and no Node needs.
struct Unneeded {
    pair: bool,
    tags: Vec<String>,
}

pub fn find(
    nodes: &[DesiredNode],
    route_removals: &[RemoveRoute],
    ownership: &Ownership,
    input: &PlanInput,
    status: &mut Status,
) -> Vec<PortCleanup> {
    if !input.is_right_project {
        return Vec::new();
    }
    let needs = needs(nodes, input);
    let undecided = servers_with_unknown_port(nodes, input);

    let mut cleanups = Vec::new();
    for (key, candidate) in candidates(route_removals, input) {
        let Candidate { port, cidr, .. } = candidate;
        let need = needs.get(&key);
        let Some(unneeded) = unneeded(&candidate, need, input) else { continue };
        if undecided.contains(&(&port.device_id, cidr)) {
            continue;
        }
        let permission = ownership.permission_to_remove(port, cidr);
        if let Permission::Denied(server) = permission {
            status.unproven_servers.insert(server.id.clone());
            if unneeded.pair {
                status.kept_pairs.push(KeptPair { port_id: port.id.clone(), cidr, server });
            }
            continue;
        }
        if input.state.must_wait_to_remove(cidr, input.now) {
            status.leaving.insert(cidr);
            continue;
        }
        let tags_as_leaving =
            permission == Permission::GrantedUntilRestart && need.is_none() && input.may_tag_port(port);
        let leaving_tag = tags_as_leaving.then(|| input.tags.leaving_tag(cidr));
        cleanups.push(cleanup(&candidate, unneeded, leaving_tag));
    }
    cleanups
}

/// `None` if the port has nothing to lose.
fn unneeded(candidate: &Candidate, need: Option<&Need>, input: &PlanInput) -> Option<Unneeded> {
    let Candidate { port, cidr, .. } = *candidate;
    let pair = port.has_pair(cidr) && need.is_none_or(|need| !need.pair);
    let mut tags = Vec::new();
    if need.is_none() {
        tags.push(input.tags.port_tag(cidr));
    }
    if need.is_none_or(|need| need.is_served) {
        tags.push(input.tags.leaving_tag(cidr));
    }
    tags.retain(|tag| port.tags.contains(tag));
    if !pair && tags.is_empty() {
        return None;
    }
    Some(Unneeded { pair, tags })
}

fn cleanup(candidate: &Candidate, unneeded: Unneeded, leaving_tag: Option<String>) -> PortCleanup {
    let Candidate { cidr, evidence, .. } = *candidate;
    let port = Arc::new(candidate.port.clone());
    let on_port = |tag| PortTag { port: port.clone(), cidr, tag };

    let leaving_tag = leaving_tag.map(on_port);
    let follows_tag = leaving_tag.is_some();
    let revoke = unneeded.pair.then(|| RevokeCidr { port: port.clone(), cidr, evidence, follows_tag });
    let mut old_tags: Vec<PortTag> = unneeded.tags.into_iter().map(on_port).collect();
    old_tags.extend(leaving_tag.clone());
    PortCleanup { cidr, leaving_tag, revoke, old_tags }
}

/// The server and pod CIDR of each Node whose port is not known yet. Any port of that server may turn out to be it.
fn servers_with_unknown_port<'a>(nodes: &[DesiredNode<'a>], input: &PlanInput) -> HashSet<(&'a ServerId, IpNet)> {
    let mut servers = HashSet::new();
    for desired in desired::each_route(nodes).filter(|desired| desired.port().is_none()) {
        if let Some(server_id) = desired.node.server_id(input.region) {
            servers.insert((server_id, desired.cidr));
        }
    }
    servers
}

/// Each has the best evidence that there is, as better evidence is inserted later.
fn candidates<'a>(route_removals: &[RemoveRoute], input: &'a PlanInput) -> BTreeMap<PortAndCidr<'a>, Candidate<'a>> {
    let mut candidates = BTreeMap::new();
    let mut insert = |port: &'a Port, cidr, evidence| {
        candidates.insert((&port.id, cidr), Candidate { port, cidr, evidence });
    };
    // A remembered route speaks for the port that it had then, which need not be the one at its next hop now.
    for removal in route_removals.iter().filter(|removal| removal.evidence != Evidence::Remembered) {
        if let Some(port) = input.topology.port_at(removal.route.nexthop) {
            insert(port, removal.route.destination, removal.evidence);
        }
    }
    let mut served = served_cidrs_by_port(input);
    for port in input.topology.ports.iter().copied() {
        for cidr in served.remove(&port.id).unwrap_or_default() {
            if !input.tags.is_another_clusters(&port.tags, cidr) {
                insert(port, cidr, Evidence::Remembered);
            }
        }
        for cidr in input.tags.pod_cidrs(&port.tags) {
            insert(port, cidr, Evidence::Tagged);
        }
    }

    let foreign_nodes = input.foreign_nodes();
    let serves_a_foreign_node = |candidate: &Candidate| {
        let Some(node) = foreign_nodes.get(&candidate.cidr) else { return false };
        candidate.port.fixed_ips.iter().any(|fixed| node.has_address(fixed.ip_address))
    };
    candidates.retain(|_, candidate| !serves_a_foreign_node(candidate) && !input.is_another_clouds(candidate.port));
    candidates
}

fn served_cidrs_by_port<'a>(input: &'a PlanInput) -> HashMap<&'a PortId, Vec<IpNet>> {
    let mut served: HashMap<&PortId, Vec<IpNet>> = HashMap::new();
    for (route, port_id) in &input.state.served_routes {
        if let Some(port_id) = port_id {
            served.entry(port_id).or_default().push(route.destination);
        }
    }
    served
}

fn needs<'a>(nodes: &[DesiredNode<'a>], input: &'a PlanInput) -> HashMap<PortAndCidr<'a>, Need> {
    let mut needs: HashMap<PortAndCidr, Need> = HashMap::new();
    for desired in desired::each_route(nodes) {
        if let Some(port) = desired.port() {
            let need = needs.entry((&port.id, desired.cidr)).or_default();
            need.pair |= desired.is_held || desired.is_routed() || desired.obstacle.is_none();
            need.is_served |= !desired.is_held;
        }
        for port in desired.routes_to_keep.iter().filter_map(|route| input.topology.port_at(route.nexthop)) {
            needs.entry((&port.id, desired.cidr)).or_default().pair = true;
        }
    }
    needs
}
