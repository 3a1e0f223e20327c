//! The cluster's Nodes, as far as load balancers depend on them.

use std::net::IpAddr;
use std::sync::Arc;

use foldhash::{HashMap, HashMapExt, HashSet, HashSetExt};
use ipnet::IpNet;
use jiff::Timestamp;

use crate::cloud::inventory::compute::DeletedServers;
use crate::cloud::inventory::table::Table;
use crate::model::ids::{ServerId, SubnetId, Uid};
use crate::openstack::nova::Server;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    pub name: String,
    pub uid: Uid,
    pub created: Timestamp,
    pub cloud: NodeCloud,
    pub internal_ips: Vec<IpAddr>,
    pub external_ips: Vec<IpAddr>,
    /// It has an address of any type, if only a hostname.
    pub has_addresses: bool,
    pub pod_cidrs: Vec<IpNet>,
    /// The server that the Node names, if that is one of its cloud's region.
    pub server_id: Option<ServerId>,
    /// The machine's own UUID, if that differs from `server_id`. It may be another server's id, or nobody's.
    pub other_system_id: Option<ServerId>,
    /// It is being deleted or replaced, so its pods are about to move.
    pub is_about_to_go: bool,
    /// It has the label that excludes it from load balancers.
    pub is_excluded: bool,
    pub is_unready: bool,
    /// It has the taint that says that its server is shut down.
    pub is_shut_down: bool,
    /// Its label says that load balancers reach it, although it is no server of their cloud.
    pub is_declared_reachable: bool,
    /// Kubernetes no longer hears from its kubelet.
    pub is_silent: bool,
    pub is_uninitialised: bool,
    /// It records the project in which its server was found.
    pub records_project: bool,
}

/// Where a Node is, seen from the cloud of the load balancer.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum NodeCloud {
    #[default]
    This,
    /// With the addresses of its ports there.
    Other(Vec<(SubnetId, IpAddr)>),
    /// No cloud that answers has it. It stays in the pools that it is in, and joins none.
    Unknown,
}

impl Node {
    pub fn is_leaving(&self) -> bool {
        self.is_about_to_go || self.is_excluded
    }

    pub fn is_in_this_cloud(&self) -> bool {
        self.cloud == NodeCloud::This
    }

    /// For a Node of another cloud. Ids of subnets are unique, so it has one only if the two clouds share the subnet.
    pub fn address_on_shared(&self, subnet: &SubnetId) -> Option<IpAddr> {
        let NodeCloud::Other(addresses) = &self.cloud else { return None };
        let on_subnet = addresses.iter().filter(|(id, _)| id == subnet).map(|(_, address)| *address);
        on_subnet.min_by_key(|address| (self.ips().position(|shown| shown == *address).unwrap_or(usize::MAX), *address))
    }

    /// Whether the Node is not Ready, and its server is stopped, shelved, paused, suspended or deleted. Either alone may
    /// be out of date, or a trouble of the control plane.
    pub fn server_is_down(&self, servers: &Table<Server>, deleted: &DeletedServers) -> bool {
        if !self.is_unready {
            return false;
        }
        let Some(named) = self.server_id.as_ref().filter(|_| self.is_in_this_cloud()) else { return self.is_shut_down };
        // A new server may have carried on with the Node.
        let of_kubelet = self.other_system_id.as_ref().and_then(|id| servers.get(id));
        match of_kubelet.or_else(|| servers.get(&named.to_lowercase())) {
            Some(server) => server.is_stopped() || server.is_paused(),
            None => self.is_shut_down || (self.records_project && deleted.contains(named)),
        }
    }

    /// The internal ones first.
    pub fn ips(&self) -> impl Iterator<Item = IpAddr> {
        self.internal_ips.iter().chain(&self.external_ips).copied()
    }
}

/// All Nodes at one moment, so that no reconcile has to walk them to find one.
#[derive(Debug, Default)]
pub struct NodeIndex {
    sorted_by_name: Vec<Arc<Node>>,
    oldest_first: Vec<Arc<Node>>,
    by_address: HashMap<IpAddr, Arc<Node>>,
    by_server: HashMap<ServerId, Vec<Arc<Node>>>,
}

impl NodeIndex {
    pub fn new(mut nodes: Vec<Arc<Node>>) -> Self {
        nodes.sort_by(|left, right| left.name.cmp(&right.name));
        let mut oldest_first = nodes.clone();
        oldest_first.sort_by_key(|node| node.created);

        // Other clouds may use the same addresses, and a server may be two Nodes. The one that is inserted last wins.
        let mut by_rank: Vec<&Arc<Node>> = nodes.iter().collect();
        by_rank.sort_by_key(|node| (node.is_in_this_cloud(), !node.is_silent));
        let mut by_address = HashMap::with_capacity(nodes.len());
        for node in by_rank {
            for address in node.ips() {
                by_address.insert(address, node.clone());
            }
        }

        let mut by_server: HashMap<ServerId, Vec<Arc<Node>>> = HashMap::with_capacity(nodes.len());
        for node in &nodes {
            if let Some(server_id) = &node.server_id {
                by_server.entry(server_id.to_lowercase()).or_default().push(node.clone());
            }
        }
        Self { sorted_by_name: nodes, oldest_first, by_address, by_server }
    }

    /// In the order of their names.
    pub fn all(&self) -> &[Arc<Node>] {
        &self.sorted_by_name
    }

    pub fn oldest_first(&self) -> &[Arc<Node>] {
        &self.oldest_first
    }

    pub fn named(&self, name: &str) -> Option<&Arc<Node>> {
        let position = self.sorted_by_name.binary_search_by(|node| node.name.as_str().cmp(name)).ok()?;
        self.sorted_by_name.get(position)
    }

    pub fn at(&self, address: IpAddr) -> Option<&Arc<Node>> {
        self.by_address.get(&address)
    }

    /// The Nodes that name this server.
    pub fn of_server(&self, server_id: &ServerId) -> &[Arc<Node>] {
        self.by_server.get(server_id).map_or(&[], Vec::as_slice)
    }
}

/// A kubelet that changes its name leaves its server with two Nodes. The one that stays and has addresses is kept,
/// and else the older.
pub fn one_for_each_server(mut nodes: Vec<Arc<Node>>) -> Vec<Arc<Node>> {
    nodes.sort_by_key(|node| (node.is_leaving(), !node.has_addresses, node.created));
    let mut servers = HashSet::new();
    nodes.retain(|node| match &node.server_id {
        Some(server_id) => servers.insert(server_id.clone()),
        None => true,
    });
    nodes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_server_is_down_only_if_both_nova_and_kubernetes_say_so() {
        for (status, is_unready, expected) in [
            ("SHUTOFF", true, true),
            ("SHELVED", true, true),
            ("SHELVED_OFFLOADED", true, true),
            ("SOFT_DELETED", true, true),
            ("PAUSED", true, true),
            ("SUSPENDED", true, true),
            ("ACTIVE", true, false),
            ("MIGRATING", true, false),
            ("SHUTOFF", false, false),
        ] {
            let servers = Table::default();
            servers.put(Server { id: "server".into(), status: status.into(), ..Server::default() });
            let node = Node { server_id: Some("server".into()), is_unready, ..Node::default() };
            assert_eq!(node.server_is_down(&servers, &DeletedServers::default()), expected, "{status} {is_unready}");
        }
    }

    #[tokio::test]
    async fn a_server_that_a_list_lacks_is_down_only_on_novas_own_word() {
        let (servers, deleted) = (Table::default(), DeletedServers::default());
        servers.load(async { Ok(Vec::new()) }).await.unwrap();
        let node =
            Node { server_id: Some("server".into()), is_unready: true, records_project: true, ..Node::default() };
        assert!(!node.server_is_down(&servers, &deleted));
        deleted.note(&"server".into());
        assert!(node.server_is_down(&servers, &deleted));
        assert!(!Node { records_project: false, ..node }.server_is_down(&servers, &deleted), "another project's");
    }
}
