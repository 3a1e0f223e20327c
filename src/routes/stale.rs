//! Which routes, pairs and tags are this cluster's and no longer needed.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fmt;
use std::net::IpAddr;
use std::sync::Arc;

use ipnet::IpNet;

use super::plan::{Observed, Plan, Want};
use crate::kubernetes::node::NodeInfo;
use crate::openstack::neutron::{Port, Route};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Evidence {
    Tagged,
    Remembered,
    ThroughNode,
    DeadHop,
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Tagged => "the port has this cluster's tag for it",
            Self::Remembered => "it served a Node of this cluster",
            Self::ThroughNode => "it is within --cluster-cidr and leads to a Node of this cluster",
            Self::DeadHop => "it is within --cluster-cidr and leads to an unused address where this cluster has Nodes",
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stale {
    pub route: Route,
    pub evidence: Evidence,
}

/// A route within the cluster's range that no Node needs, and that is not provably ours.
#[derive(Clone, Debug, PartialEq)]
pub struct Doubtful {
    pub route: Route,
    pub why: String,
}

impl fmt::Display for Doubtful {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "route {} overlaps --cluster-cidr and is kept, because {}", self.route, self.why)
    }
}

/// What a port must lose.
#[derive(Clone, Debug)]
pub struct Release {
    pub port: Port,
    pub cidr: IpNet,
    pub pair: bool,
    pub tag: Option<String>,
    pub evidence: Evidence,
}

/// Where the cluster is.
struct Footprint<'a> {
    addresses: HashSet<IpAddr>,
    subnets: BTreeSet<IpNet>,
    pod_cidrs: HashSet<IpNet>,
    foreign: HashMap<IpNet, &'a NodeInfo>,
}

/// The Nodes of another provider or region, by pod CIDR. A respelt region in cloud.conf makes our own look so.
fn foreign_nodes<'a>(nodes: &'a [Arc<NodeInfo>], region: &str) -> HashMap<IpNet, &'a NodeInfo> {
    let foreign = nodes.iter().map(Arc::as_ref).filter(|node| node.is_foreign(region));
    foreign.flat_map(|node| node.pod_cidrs.iter().map(move |cidr| (cidr.trunc(), node))).collect()
}

pub fn find_routes(nodes: &[Arc<NodeInfo>], wants: &[Vec<Want>], observed: &Observed, plan: &mut Plan) {
    let footprint = footprint(nodes, observed, &mut plan.unread_subnets);
    let needed: HashSet<Route> = wants.iter().flatten().flat_map(|want| want.keeps.iter().copied()).collect();
    let unneeded: BTreeSet<Route> = observed.router.routes().filter(|route| !needed.contains(route)).collect();
    for route in unneeded {
        if footprint.pod_cidrs.contains(&route.destination) {
            let unread = observed.topology.connected.iter().filter(|id| !observed.subnets.contains_key(*id));
            plan.unread_subnets.extend(unread.cloned());
        }
        match weigh(route, &footprint, observed) {
            Some(Ok(evidence)) if observed.may_remove => plan.stale.push(Stale { route, evidence }),
            Some(Ok(_)) => {
                let why = "the credentials see none of this cluster's servers; check them in cloud.conf".to_owned();
                plan.doubtful.push(Doubtful { route, why });
            }
            Some(Err(why)) => plan.doubtful.push(Doubtful { route, why }),
            None => {}
        }
    }
}

fn footprint<'a>(nodes: &'a [Arc<NodeInfo>], observed: &Observed, unread: &mut BTreeSet<String>) -> Footprint<'a> {
    let ours: Vec<_> = nodes.iter().filter(|node| !node.is_foreign(observed.region)).collect();
    let mut subnets: BTreeSet<IpNet> = observed.marks.subnets(&observed.router.tags).into_iter().collect();
    let mut addresses = HashSet::new();
    for node in &ours {
        for ip in node.addresses.iter().filter_map(|entry| entry.address.parse().ok()) {
            let Some(id) = observed.topology.of_node(node, ip).and_then(|port| port.subnet_of(ip)) else { continue };
            addresses.insert(ip);
            match observed.subnets.get(id) {
                Some(cidr) => subnets.extend(cidr),
                None => drop(unread.insert(id.to_owned())),
            }
        }
    }
    let pod_cidrs = ours.iter().flat_map(|node| &node.pod_cidrs).map(IpNet::trunc).collect();
    Footprint { addresses, subnets, pod_cidrs, foreign: foreign_nodes(nodes, observed.region) }
}

/// The evidence that the route is ours, or why there is doubt. `None` if it is plainly someone else's.
fn weigh(route: Route, cluster: &Footprint, observed: &Observed) -> Option<Result<Evidence, String>> {
    let Route { destination, nexthop } = route;
    let (port, marks) = (observed.topology.at(nexthop), observed.marks);
    let foreign = cluster.foreign.get(&destination);
    if foreign.is_some_and(|node| node.has_address(nexthop)) {
        return None;
    }
    if port.is_some_and(|port| marks.pod_cidrs(&port.tags).contains(&destination)) {
        return Some(Ok(Evidence::Tagged));
    }
    let is_claimed = port.is_some_and(|port| marks.is_another_clusters(&port.tags, destination));
    if observed.history.served.contains_key(&route) && !is_claimed {
        return Some(Ok(Evidence::Remembered));
    }
    let is_in_range = observed.cluster_cidrs.iter().any(|range| range.contains(&destination));
    if !is_in_range || foreign.is_some() {
        return None;
    }
    let is_near = cluster.subnets.iter().any(|subnet| subnet.contains(&nexthop));
    // On another project's subnet, a port that we cannot see may be alive.
    let would_be_seen = observed.subnets.values().flatten().any(|subnet| subnet.contains(&nexthop));
    Some(match port {
        Some(port) if is_claimed => Err(format!("port {} is tagged as another cluster's", port.id)),
        Some(_) if cluster.addresses.contains(&nexthop) => Ok(Evidence::ThroughNode),
        Some(port) if port.is_of_a_server() => {
            Err(format!("its next hop is server {}, which is no Node of this cluster", port.device_id))
        }
        // A port made ahead of its server outlives it, and the pair tells it from one that reserves an address.
        Some(port) if port.device_id.is_empty() && port.has_pair(destination) && is_near => Ok(Evidence::DeadHop),
        Some(port) => Err(format!("its next hop is port {}", port.id)),
        None => match observed.topology.answering_for(nexthop) {
            Some(port) => Err(format!("its next hop is a virtual address of port {}", port.id)),
            None if is_near || (would_be_seen && cluster.pod_cidrs.contains(&destination)) => Ok(Evidence::DeadHop),
            None => Err("its next hop is on no subnet where this cluster has had a Node".to_owned()),
        },
    })
}

pub fn find_releases(nodes: &[Arc<NodeInfo>], wants: &[Vec<Want>], observed: &Observed, plan: &mut Plan) {
    if !observed.may_remove {
        return;
    }
    let topology = observed.topology;
    let mut ours: BTreeMap<(&str, IpNet), (&Port, Evidence)> = BTreeMap::new();
    for Stale { route, evidence } in plan.stale.iter().filter(|stale| stale.evidence != Evidence::Remembered) {
        ours.extend(topology.at(route.nexthop).map(|port| ((port.id.as_str(), route.destination), (port, *evidence))));
    }
    let mut remembered: HashMap<&str, Vec<IpNet>> = HashMap::new();
    for (route, port_id) in &observed.history.served {
        port_id.iter().for_each(|id| remembered.entry(id).or_default().push(route.destination));
    }
    for port in topology.ports.iter().copied() {
        let served = remembered.remove(port.id.as_str()).unwrap_or_default().into_iter();
        let served = served.filter(|cidr| !observed.marks.is_another_clusters(&port.tags, *cidr));
        ours.extend(served.map(|cidr| ((port.id.as_str(), cidr), (port, Evidence::Remembered))));
        let tagged = observed.marks.pod_cidrs(&port.tags).into_iter();
        ours.extend(tagged.map(|cidr| ((port.id.as_str(), cidr), (port, Evidence::Tagged))));
    }

    let foreign = foreign_nodes(nodes, observed.region);
    ours.retain(|(_, cidr), (port, _)| {
        foreign.get(cidr).is_none_or(|node| !port.fixed_ips.iter().any(|fixed| node.has_address(fixed.ip_address)))
    });

    // A Node that was refused its route gives up the pair, and keeps the tag for the next attempt.
    let mut keeps_pair: HashMap<(&str, IpNet), bool> = HashMap::new();
    let mut undecided = HashSet::new();
    for want in wants.iter().flatten() {
        match want.port() {
            Some(port) => {
                *keeps_pair.entry((&port.id, want.cidr)).or_default() |= want.is_routed() || want.failure.is_none();
            }
            None => undecided.extend(want.node.server_id(observed.region).map(|server| (server, want.cidr))),
        }
        let kept = want.keeps.iter().filter_map(|route| topology.at(route.nexthop));
        keeps_pair.extend(kept.map(|port| ((port.id.as_str(), want.cidr), true)));
    }
    for (key @ (_, cidr), (port, evidence)) in ours {
        let keeps_pair = keeps_pair.get(&key).copied();
        let pair = keeps_pair != Some(true) && port.has_pair(cidr);
        let tag = (keeps_pair.is_none() && evidence == Evidence::Tagged).then(|| observed.marks.port_tag(cidr));
        if (pair || tag.is_some()) && !undecided.contains(&(port.device_id.as_str(), cidr)) {
            plan.releases.push(Release { port: port.clone(), cidr, pair, tag, evidence });
        }
    }
}
