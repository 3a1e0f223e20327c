//! Reads an owner's endpoints, and leaves out those that are no pods.

use std::collections::BTreeSet;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Instant;

use ipnet::IpNet;

use super::sources::Sources;
use super::topology::Topology;
use crate::balancer::endpoints::{self, AddressUse, Endpoint, EndpointSlice, EndpointState};
use crate::balancer::error::Error;
use crate::balancer::node::Node;
use crate::balancer::observed::Observed;
use crate::balancer::owner::Owner;
use crate::cloud::CloudScope;
use crate::openstack::neutron::Port;

/// For pods as members or, on `ovn`, for `Local`.
pub fn needs_endpoints(cloud: &CloudScope, owner: &Owner) -> bool {
    owner.spec.wants_pods() || (owner.spec.is_local() && may_be_on_ovn(cloud, owner))
}

pub fn may_be_on_ovn(cloud: &CloudScope, owner: &Owner) -> bool {
    if owner.spec.asks_for_ovn() {
        return true;
    }
    let recorded = owner.spec.balancer_id.as_ref().and_then(|id| cloud.balancers.all.get(id));
    recorded.is_some_and(|balancer| balancer.is_ovn())
}

/// Fills in `slices` and what goes with them, or else `nodes_with_pods`. `recently` is how old the list of subnets may
/// be, if an address outside the pods' range has to be placed.
pub async fn find(
    sources: Sources<'_>,
    owner: &Owner,
    recently: Instant,
    observed: &mut Observed,
) -> Result<(), Error> {
    if !needs_endpoints(sources.cloud, owner) {
        return Ok(());
    }
    let slices = sources.cluster.endpoint_slices();
    if !owner.spec.wants_pods() {
        observed.nodes_with_pods = Some(slices.map(|slices| nodes_with_ready_pods(&slices)));
        return Ok(());
    }
    let Ok(slices) = slices else {
        observed.slices = Some(slices);
        return Ok(());
    };

    sources.cloud.compute.load_ports().await?;
    let topology = sources.topology();
    let mut endpoints = slices.iter().flat_map(|slice| &slice.endpoints);
    if endpoints.any(|endpoint| !is_in_pod_range(&topology, endpoint)) {
        sources.cloud.network.subnets.refresh_if_allowed(recently).await?;
        observed.subnets_are_forbidden = sources.cloud.network.subnets.is_list_forbidden();
        observed.subnets = sources.cloud.network.subnets.known.all();
    }
    accept_pods(&topology, slices, observed);
    Ok(())
}

fn nodes_with_ready_pods(slices: &[EndpointSlice]) -> BTreeSet<String> {
    let endpoints = slices.iter().flat_map(|slice| &slice.endpoints);
    let ready = endpoints.filter(|endpoint| endpoint.state == EndpointState::Ready);
    ready.filter_map(|endpoint| endpoint.node.clone()).collect()
}

fn accept_pods(topology: &Topology, slices: Vec<EndpointSlice>, observed: &mut Observed) {
    let mut accepted = Vec::new();
    for mut slice in slices {
        for endpoint in std::mem::take(&mut slice.endpoints) {
            match endpoints::check(&endpoint, &slice, &address_use(topology, &endpoint, observed)) {
                Ok(()) => slice.endpoints.push(endpoint),
                Err(refused) => observed.refused_endpoints.push(refused),
            }
        }
        // The ports of a slice that has no pod must not open anything in the security group.
        if slice.is_managed || !slice.endpoints.is_empty() {
            accepted.push(slice);
        }
    }
    for endpoint in accepted.iter().flat_map(|slice| &slice.endpoints) {
        let Some(node) = node_of(topology, endpoint) else { continue };
        if let Some(server_id) = topology.server_of_kubelet(node) {
            observed.servers_of_pods.insert(node.name.clone(), server_id);
        }
        if !node.is_in_this_cloud() {
            observed.nodes_of_pods_elsewhere.insert(node.name.clone(), node.clone());
        }
    }
    observed.slices = Some(Ok(accepted));
}

fn node_of<'a>(topology: &'a Topology, endpoint: &Endpoint) -> Option<&'a Arc<Node>> {
    topology.nodes.named(endpoint.node.as_ref()?)
}

fn is_in_pod_range(topology: &Topology, endpoint: &Endpoint) -> bool {
    let of_its_node = node_of(topology, endpoint).into_iter().flat_map(|node| &node.pod_cidrs);
    topology.pod_ranges.iter().chain(of_its_node).any(|range| range.contains(&endpoint.address))
}

fn address_use(topology: &Topology, endpoint: &Endpoint, observed: &Observed) -> AddressUse {
    let address = endpoint.address;
    if let Some(node) = topology.nodes.at(address) {
        return AddressUse::Node(node.name.clone());
    }
    let is_in_pod_range = is_in_pod_range(topology, endpoint);
    if !is_in_pod_range && observed.floating_ip_at(address).is_some() {
        return AddressUse::Cloud;
    }
    let may_be_on_an_unknown_subnet = observed.subnets_are_forbidden && !is_in_pod_range;
    if !may_be_on_an_unknown_subnet && !observed.subnets.iter().any(|subnet| subnet.cidr.contains(&address)) {
        return AddressUse::None;
    }
    if is_behind_its_node(topology, endpoint) {
        return AddressUse::BehindNode;
    }
    // The pods' range may overlap a subnet that has nothing to do with the cluster.
    if is_in_pod_range && !is_on_any_port(topology, address) { AddressUse::None } else { AddressUse::Cloud }
}

fn is_behind_its_node(topology: &Topology, endpoint: &Endpoint) -> bool {
    let Some(server) = node_of(topology, endpoint).and_then(|node| topology.ports_of(node)) else { return false };
    server.ports.iter().any(|port| receives(port, endpoint.address))
}

fn is_on_any_port(topology: &Topology, address: IpAddr) -> bool {
    let servers = topology.server_ports.matching(|server| server.ports.iter().any(|port| receives(port, address)));
    !servers.is_empty() || !topology.other_ports.matching(|port| receives(port, address)).is_empty()
}

fn receives(port: &Port, address: IpAddr) -> bool {
    port.subnet_of(address).is_some() || port.has_pair(IpNet::from(address))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::balancer::observe::testing::World;
    use crate::balancer::testing::{ip, port};

    #[test]
    fn an_endpoint_is_placed_by_what_openstack_has_at_its_address() {
        let mut world = World::new();
        world.pod_ranges.push("10.0.0.128/25".parse().unwrap());
        world.boot(port("tenant", "10.0.0.130"));
        let subport = port("trunk", "10.0.0.50");
        world.boot(Port { subports: vec![subport.id.clone()], ..port("worker", "10.0.0.1") });
        world.other_ports.put(subport);
        let floating_ip = serde_json::json!({"id": "ip", "floating_ip_address": "192.0.2.1"});
        let observed = Observed {
            subnets: world.subnets.all(),
            floating_ips: vec![Arc::new(serde_json::from_value(floating_ip).unwrap())].into(),
            ..Observed::default()
        };

        for (address, expected) in [
            ("10.244.1.7", AddressUse::None),
            ("10.0.0.1", AddressUse::Node("worker".into())),
            ("10.0.0.50", AddressUse::BehindNode),
            ("10.0.0.2", AddressUse::Cloud),
            ("10.0.0.9", AddressUse::Cloud),
            ("192.0.2.1", AddressUse::Cloud),
            ("10.0.0.129", AddressUse::None),
            ("10.0.0.130", AddressUse::Cloud),
        ] {
            let endpoint = Endpoint {
                pod: "web".into(),
                is_pod: true,
                node: Some("worker".into()),
                address: ip(address),
                state: EndpointState::Ready,
            };
            assert_eq!(address_use(&world.topology(), &endpoint, &observed), expected, "{address}");
        }

        let without_subnets = Observed { subnets_are_forbidden: true, ..Observed::default() };
        for (address, expected) in [("10.0.0.129", AddressUse::None), ("172.16.0.9", AddressUse::Cloud)] {
            let endpoint = Endpoint {
                pod: "web".into(),
                is_pod: true,
                node: None,
                address: ip(address),
                state: EndpointState::Ready,
            };
            assert_eq!(address_use(&world.topology(), &endpoint, &without_subnets), expected, "{address}");
        }
    }
}
