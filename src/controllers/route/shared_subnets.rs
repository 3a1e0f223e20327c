//! Which Nodes of one cloud the router of another can reach: those with a port on one of its subnets, as when two
//! projects share a network. It makes no call.

use std::collections::HashSet;
use std::sync::Arc;

use crate::cloud::CloudScope;
use crate::controllers::context::Context;
use crate::kubernetes::node::NodeInfo;
use crate::model::ids::SubnetId;
use crate::openstack::neutron::Port;

/// Only the cloud that owns the router can see these.
pub fn router_interfaces(owner: &CloudScope) -> Vec<Arc<Port>> {
    let Some(router_id) = &owner.route_config.router_id else { return Vec::new() };
    let is_an_interface = |port: &Port| port.is_a_router_interface() && port.device_id.as_str() == router_id.as_str();
    owner.compute.other_ports.matching(is_an_interface)
}

pub fn nodes_reached_by(owner: &CloudScope, context: &Context) -> Vec<Arc<NodeInfo>> {
    let interfaces = router_interfaces(owner);
    let subnets: HashSet<&SubnetId> =
        interfaces.iter().flat_map(|port| &port.fixed_ips).map(|fixed| &fixed.subnet_id).collect();
    let is_reached = |node: &Arc<NodeInfo>| {
        let Some(server) = context.server_of_kubelet(node).and_then(|id| context.cloud.compute.ports.get(&id)) else {
            return false;
        };
        let mut addresses = server.ports.iter().flat_map(|port| &port.fixed_ips);
        addresses
            .any(|fixed| subnets.contains(&fixed.subnet_id) && node.ips("InternalIP").any(|ip| ip == fixed.ip_address))
    };
    let mut nodes = context.nodes();
    nodes.retain(is_reached);
    nodes
}

/// The context's own cloud, and each other whose router reaches one of its Nodes.
pub fn clouds_that_route(context: &Context) -> Vec<Arc<CloudScope>> {
    let others = context.clouds.scopes().filter(|other| other.name != context.cloud.name);
    let reaching = others.filter(|other| !nodes_reached_by(other, context).is_empty());
    std::iter::once(context.cloud.clone()).chain(reaching).collect()
}
