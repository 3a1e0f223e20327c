//! A Node that an owner's selector chooses, with what the cloud says of its server.

use std::net::IpAddr;
use std::sync::Arc;

use super::node::Node;
use super::spec::Family;
use crate::cloud::inventory::compute::ServerPorts;
use crate::model::ids::SubnetId;
use crate::openstack::neutron::Port;

#[derive(Clone, Debug, Default)]
pub struct Host {
    pub node: Arc<Node>,
    /// The Node is leaving, and its server is no longer listed. There is nothing left to drain.
    pub server_gone: bool,
    /// See [`Node::server_is_down`].
    pub server_is_down: bool,
    /// Nothing shows that it is in this cloud, and no label says that load balancers reach it.
    pub is_outside_the_cloud: bool,
    /// It may be another cluster's, so it stays where it is and is added nowhere.
    pub silent_since_start: bool,
    /// With the subports of its trunks. Read only where a plan needs them.
    pub ports: Option<Arc<ServerPorts>>,
}

/// One address of a host. Its port and subnet are unknown if it is on none of the host's known ports.
#[derive(Clone, Copy, Debug)]
pub struct HostAddress<'a> {
    pub address: IpAddr,
    pub port: Option<&'a Port>,
    pub subnet: Option<&'a SubnetId>,
}

impl Host {
    pub fn is_leaving(&self) -> bool {
        self.node.is_leaving()
    }

    /// If not, it may still stay in a pool that it is in.
    pub fn may_join(&self) -> bool {
        !self.silent_since_start && !self.node.is_unready && !self.is_outside_the_cloud
    }

    /// The Node's first.
    pub fn address(&self, family: Family) -> Option<IpAddr> {
        self.node.ips().find(|address| Family::of(*address) == family)
    }

    pub fn addresses(&self) -> [Option<IpAddr>; 2] {
        [self.address(Family::V4), self.address(Family::V6)]
    }

    pub fn known_ports(&self) -> impl Iterator<Item = &Port> {
        self.ports.iter().flat_map(|server| &server.ports)
    }

    /// Also one that the Node does not show.
    pub fn has_address(&self, address: IpAddr) -> bool {
        self.node.ips().any(|own| own == address) || self.port_at(address).is_some()
    }

    pub fn port_at(&self, address: IpAddr) -> Option<&Port> {
        self.known_ports().find(|port| port.subnet_of(address).is_some())
    }

    pub fn first_address(&self, family: Family) -> Option<HostAddress<'_>> {
        let address = self.address(family)?;
        let port = self.port_at(address);
        Some(HostAddress { address, port, subnet: port.and_then(|port| port.subnet_of(address)) })
    }

    /// Of its ports' addresses that `fit`, the one that the Node shows first. If it shows none, the lowest, as Neutron
    /// lists ports in no fixed order.
    pub fn address_where(&self, family: Family, fit: impl Fn(&Port, &SubnetId) -> bool) -> Option<HostAddress<'_>> {
        let all = self.known_ports().flat_map(|port| port.fixed_ips.iter().map(move |fixed| (port, fixed)));
        let fitting = all.filter(|(port, fixed)| Family::of(fixed.ip_address) == family && fit(port, &fixed.subnet_id));
        let place_on_the_node = |address| self.node.ips().position(|shown| shown == address).unwrap_or(usize::MAX);
        let (port, fixed) = fitting.min_by_key(|(_, fixed)| (place_on_the_node(fixed.ip_address), fixed.ip_address))?;
        Some(HostAddress { address: fixed.ip_address, port: Some(port), subnet: Some(&fixed.subnet_id) })
    }
}
