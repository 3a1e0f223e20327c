//! Matches a Node by its name. The Node's IP address breaks a tie, and can refuse a name.

use std::collections::BTreeSet;
use std::fmt;
use std::net::IpAddr;

use super::hostname::{Likeness, likeness};
use super::identity::{Evidence, Identity};
use crate::controllers::node::node_ip;
use crate::controllers::node::observed_server::ObservedServer;
use crate::kubernetes::node::NodeInfo;
use crate::model::words::short_list;

const HOW_TO_CHOOSE: &str = "Give the kubelet --node-ip, or --provider-id=openstack:///<server id>";

/// Why the name decides nothing. Servers and addresses are in words.
#[derive(Debug, thiserror::Error)]
pub enum NoMatch {
    #[error(
        "names were not compared, because this cluster's Nodes have their servers in another project than {scope}; \
         check the credentials and the region in cloud.conf"
    )]
    WrongProject { scope: String },
    #[error(
        "no server is called {name}, even apart from letter case and a domain suffix. Give the kubelet \
         --provider-id=openstack:///<server id>, or rename the server"
    )]
    NoSuchName { name: String },
    #[error(
        "only the name matches {server}, and {tag}, so it is taken for another cluster's; \
         see docs/explanation/ownership.md"
    )]
    OtherCluster { server: String, tag: String },
    #[error("the Node's address {ips} is not on the servers of that name: {servers}. {HOW_TO_CHOOSE}")]
    OtherAddress { ips: String, servers: String },
    #[error(
        "the domain differs, and no address singles out one of the servers of that name: {servers}. {HOW_TO_CHOOSE}"
    )]
    OtherDomain { servers: String },
    #[error("no address singles out one of the servers of that name: {servers}. {HOW_TO_CHOOSE}")]
    Ambiguous { servers: String },
}

pub fn match_by_name<'a>(
    node: &NodeInfo,
    servers: impl Iterator<Item = &'a ObservedServer>,
) -> Result<Identity, NoMatch> {
    let mut candidates: Vec<Candidate> = servers.filter_map(|server| Candidate::new(node, server)).collect();
    candidates.sort_by_key(|candidate| &candidate.server.nova.id);
    if candidates.is_empty() {
        return Err(NoMatch::NoSuchName { name: node.id.name.clone() });
    }

    let comparison = Comparison::new(node, &candidates);
    if let Some(candidate) = comparison.by_exact_name() {
        return comparison.accept(candidate, Evidence::ExactName);
    }
    if let Some(candidate) = comparison.by_name_and_address() {
        return comparison.accept(candidate, Evidence::NameAndAddress);
    }
    if let Some(candidate) = comparison.by_hostname() {
        return comparison.accept(candidate, Evidence::Hostname);
    }
    Err(comparison.why_no_match(&candidates))
}

/// Whether the server has the address by which a tie between names would be broken.
pub fn has_the_nodes_ip(node: &NodeInfo, server: &ObservedServer) -> bool {
    let node_ips = Comparison::new(node, &[]).node_ips;
    server.ips().any(|ip| node_ips.contains(&ip))
}

/// A server whose name is like the Node's.
struct Candidate<'a> {
    server: &'a ObservedServer,
    likeness: Likeness,
    ips: BTreeSet<IpAddr>,
}

impl<'a> Candidate<'a> {
    fn new(node: &NodeInfo, server: &'a ObservedServer) -> Option<Self> {
        let likeness = likeness(&node.id.name, &server.nova)?;
        Some(Self { server, likeness, ips: server.ips().collect() })
    }

    fn has_any(&self, ips: &[IpAddr]) -> bool {
        ips.iter().any(|ip| self.ips.contains(ip))
    }

    /// An address says nothing about a server that has none of its family.
    fn is_contradicted_by(&self, ips: &[IpAddr]) -> bool {
        let has_family_of = |ip: &IpAddr| self.ips.iter().any(|own| own.is_ipv4() == ip.is_ipv4());
        !self.has_any(ips) && ips.iter().any(has_family_of)
    }
}

impl fmt::Display for Candidate<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ips = if self.ips.is_empty() { "no address".to_owned() } else { short_list(&self.ips) };
        write!(f, "{:?} ({}; {ips})", self.server.nova.name, self.server.nova.id)
    }
}

/// The candidates, and the Node's addresses to compare them with.
struct Comparison<'a> {
    /// Those with the Node's very name.
    exact: Vec<&'a Candidate<'a>>,
    /// All the others.
    similar: Vec<&'a Candidate<'a>>,
    /// The kubelet's `--node-ip`, or else `status_ips`.
    node_ips: Vec<IpAddr>,
    status_ips: Vec<IpAddr>,
}

impl<'a> Comparison<'a> {
    fn new(node: &NodeInfo, candidates: &'a [Candidate<'a>]) -> Self {
        let status_ips: Vec<IpAddr> = node.ips("InternalIP").chain(node.ips("ExternalIP")).collect();
        let mut node_ips = node_ip::provided(node).unwrap_or_default();
        node_ips.retain(|ip| !ip.is_unspecified());
        if node_ips.is_empty() {
            node_ips.clone_from(&status_ips);
        }
        let (exact, similar) = candidates.iter().partition(|candidate| candidate.likeness == Likeness::Exact);
        Self { exact, similar, node_ips, status_ips }
    }

    fn by_exact_name(&self) -> Option<&'a Candidate<'a>> {
        match self.exact[..] {
            [only] if !only.is_contradicted_by(&self.node_ips) => Some(only),
            _ => None,
        }
    }

    /// Similar names count only when the address rules out every exact one.
    fn by_name_and_address(&self) -> Option<&'a Candidate<'a>> {
        let exact_are_ruled_out = self.exact.iter().all(|candidate| candidate.is_contradicted_by(&self.node_ips));
        let mut remaining = if exact_are_ruled_out { self.similar.clone() } else { self.exact.clone() };
        remaining.retain(|candidate| candidate.has_any(&self.node_ips));
        if remaining.len() > 1 {
            remaining.retain(|candidate| candidate.has_any(&self.status_ips));
        }
        match remaining[..] {
            [only] => Some(only),
            _ => None,
        }
    }

    fn by_hostname(&self) -> Option<&'a Candidate<'a>> {
        let some_have_the_address = self.similar.iter().any(|candidate| candidate.has_any(&self.node_ips));
        if !self.exact.is_empty() || some_have_the_address {
            return None;
        }
        match self.in_same_domain()[..] {
            [only] if !only.is_contradicted_by(&self.node_ips) => Some(only),
            _ => None,
        }
    }

    fn in_same_domain(&self) -> Vec<&'a Candidate<'a>> {
        self.similar.iter().copied().filter(|candidate| candidate.likeness == Likeness::Hostname).collect()
    }

    /// A server with another cluster's tag must also have the Node's address.
    fn accept(&self, candidate: &Candidate, evidence: Evidence) -> Result<Identity, NoMatch> {
        if let Some(tag) = &candidate.server.other_cluster_tag
            && !candidate.has_any(&self.node_ips)
        {
            return Err(NoMatch::OtherCluster { server: candidate.to_string(), tag: tag.clone() });
        }
        Ok(Identity::Server { id: candidate.server.nova.id.clone(), evidence })
    }

    fn why_no_match(&self, candidates: &[Candidate]) -> NoMatch {
        let servers = short_list(candidates);
        if candidates.iter().all(|candidate| candidate.is_contradicted_by(&self.node_ips)) {
            NoMatch::OtherAddress { ips: short_list(&self.node_ips), servers }
        } else if self.exact.is_empty() && self.in_same_domain().is_empty() {
            NoMatch::OtherDomain { servers }
        } else {
            NoMatch::Ambiguous { servers }
        }
    }
}
