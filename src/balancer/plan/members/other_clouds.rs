//! Which Nodes and pods of other clouds are members.
//!
//! - The Node must have a port on the very subnet through which the load balancer reaches its members.
//! - A managed security group cannot be put on another project's port, so with one there are no such members.
//! - A label on the Node overrules both.
//! - While a Node's cloud is not known, as when that cloud is down at a start, its members stay and it gets none.

use std::net::IpAddr;

use crate::balancer::endpoints::Endpoint;
use crate::balancer::host::Host;
use crate::balancer::node::{Node, NodeCloud};
use crate::balancer::plan::input::PlanInput;
use crate::balancer::plan::security_group::other_groups::is_declared_reachable;
use crate::balancer::plan::subnets::{FamilySubnets, Subnets};
use crate::balancer::spec::Family;
use crate::openstack::octavia::Member;

/// `None` if the Node is no member in this family.
pub(super) fn member_address(
    input: PlanInput,
    served: &FamilySubnets,
    host: &Host,
    current: &[Member],
) -> Option<IpAddr> {
    let mut in_family = current.iter().filter(|member| Family::of(member.address) == served.family);
    // By name, as the same address may have been that of a Node of this cloud.
    let mut present = || in_family.find(|member| is_named_after(member, &host.node)).map(|member| member.address);
    let declared = host.address(served.family).filter(|_| is_declared_reachable(input, &host.node));
    if host.node.cloud == NodeCloud::Unknown && declared.is_none() {
        return present();
    }
    let address = address_on_member_subnet(input, served, &host.node).or(declared)?;
    if host.may_join() { host.node.has_addresses.then_some(address) } else { present() }
}

/// True for every pod on a Node of this cloud.
pub(super) fn admits_pod(input: PlanInput, served: &FamilySubnets, endpoint: &Endpoint, current: &[Member]) -> bool {
    let elsewhere = endpoint.node.as_ref().and_then(|name| input.observed.nodes_of_pods_elsewhere.get(name));
    match elsewhere {
        None => true,
        Some(node) if is_declared_reachable(input, node) => true,
        Some(node) if node.cloud == NodeCloud::Unknown => {
            current.iter().any(|member| member.address == endpoint.address)
        }
        Some(node) => address_on_member_subnet(input, served, node).is_some(),
    }
}

/// Whether the pod is known to run in another cloud, and to be admitted in no family.
pub fn leaves_out_pod(input: PlanInput, subnets: &Subnets, endpoint: &Endpoint) -> bool {
    let elsewhere = endpoint.node.as_ref().and_then(|name| input.observed.nodes_of_pods_elsewhere.get(name));
    elsewhere.is_some_and(|node| node.cloud != NodeCloud::Unknown)
        && !subnets.by_family.iter().any(|served| admits_pod(input, served, endpoint, &[]))
}

fn address_on_member_subnet(input: PlanInput, served: &FamilySubnets, node: &Node) -> Option<IpAddr> {
    if input.config.manage_security_groups {
        return None;
    }
    node.address_on_shared(served.source_subnet()?)
}

/// The second form is that of `provider-requires-serial-api-calls`.
fn is_named_after(member: &Member, node: &Node) -> bool {
    member.name == node.name || member.name.starts_with(&format!("member_{}_", node.name))
}
