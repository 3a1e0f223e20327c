//! Whether a Service may attach a floating IP that exists. It may not while anybody else uses it or owns it.

use std::net::IpAddr;

use super::users;
use crate::balancer::observed_load_balancer::ObservedLoadBalancer;
use crate::balancer::owner::{Owner, OwnerId};
use crate::balancer::plan::input::PlanInput;
use crate::balancer::tags::OwnerTag;
use crate::balancer::{reasons, tags};
use crate::model::ids::PortId;
use crate::model::problem::Problem;
use crate::openstack::neutron::FloatingIp;

/// Each text ends a sentence about the address.
#[derive(Debug, thiserror::Error)]
pub enum Unavailable<'a> {
    #[error("is in use by {0}")]
    InUseBy(&'a OwnerId),
    #[error("is attached to port {0}")]
    AttachedTo(&'a PortId),
    #[error("has port forwardings")]
    HasPortForwardings,
    #[error("belongs to the cluster {0}")]
    OfAnotherCluster(&'a str),
    #[error("belongs to {0}")]
    OfAnotherService(&'a OwnerId),
    #[error("was allocated for a Service that is not in this cluster; docs/explanation/ownership.md says more")]
    OfAnUnknownService,
}

impl Unavailable<'_> {
    /// The blocker by which other Services see that this one waits for an address, and for nothing else.
    pub fn problem(&self, requested: IpAddr) -> Problem {
        Problem::blocker(reasons::ADDRESS_IN_USE, format!("spec.loadBalancerIP {requested} {self}"))
    }
}

pub fn check<'a>(
    input: PlanInput<'a>,
    target: &ObservedLoadBalancer,
    ip: &'a FloatingIp,
) -> Result<(), Unavailable<'a>> {
    check_nobody_uses(input, target, ip)?;
    check_nobody_owns(input, target, ip)
}

fn check_nobody_uses<'a>(
    input: PlanInput<'a>,
    target: &ObservedLoadBalancer,
    ip: &'a FloatingIp,
) -> Result<(), Unavailable<'a>> {
    if let Some(other) = users::outside_publisher(input, target, ip.address) {
        let may_take_it_back =
            is_own_address(input, target, ip) && !ip.is_attached() && !yields_to(input, target, ip, other);
        if !may_take_it_back {
            return Err(Unavailable::InUseBy(&other.id));
        }
    }
    if ip.is_attached()
        && let Some(port) = &ip.port_id
    {
        return Err(Unavailable::AttachedTo(port));
    }
    if ip.router_id.as_ref().is_some_and(|router| !router.is_empty()) {
        return Err(Unavailable::HasPortForwardings);
    }
    Ok(())
}

/// A kept address is free for whoever names it, once its Service has given it up.
fn check_nobody_owns<'a>(
    input: PlanInput<'a>,
    target: &ObservedLoadBalancer,
    ip: &'a FloatingIp,
) -> Result<(), Unavailable<'a>> {
    let owner = input.owner;
    let is_kept = tags::is_kept(ip);
    if !is_kept && let OwnerTag::AnotherCluster(cluster) = owner.owner_tag(&ip.tags) {
        return Err(Unavailable::OfAnotherCluster(cluster));
    }
    let Some(tagged_uid) = tags::SERVICE.first(&ip.tags) else { return Ok(()) };
    if tagged_uid == owner.uid().as_str() || is_own_address(input, target, ip) {
        return Ok(());
    }

    if let Some(other) = users::allocated_for_another(input, ip) {
        let is_free = users::is_sharer(target, other) || (is_kept && !expects_it_back(other, owner));
        return if is_free { Ok(()) } else { Err(Unavailable::OfAnotherService(&other.id)) };
    }

    if input.observed.taking_over {
        return Ok(());
    }
    // Beside the original cluster, it may be detached only because its load balancer is being replaced.
    let may_be_the_original_clusters = !is_kept && owner.cluster.id_is_given;
    if may_be_the_original_clusters || has_a_load_balancer_without_an_address(input, target, tagged_uid) {
        return Err(Unavailable::OfAnUnknownService);
    }
    Ok(())
}

/// Whether the Service publishes the address. Behind a hostname only an annotation says so, which counts for less than
/// another Service's status or tag.
fn is_own_address(input: PlanInput, target: &ObservedLoadBalancer, ip: &FloatingIp) -> bool {
    let owner = input.owner;
    if owner.recorded.has_in_its_status(ip.address) {
        return true;
    }
    if !owner.publishes(ip.address) {
        return false;
    }
    if tags::SERVICE.has(&ip.tags, owner.uid()) {
        return true;
    }
    let has_better_proof =
        |other: &Owner| other.recorded.has_in_its_status(ip.address) || tags::SERVICE.has(&ip.tags, other.uid());
    !input.other_owners().any(|other| !users::is_sharer(target, other) && has_better_proof(other))
}

/// Whether `other` gets an address that both publish, as when one leaves a share. It stays with the share.
fn yields_to(input: PlanInput, target: &ObservedLoadBalancer, ip: &FloatingIp, other: &Owner) -> bool {
    let owner = input.owner;
    if input.load_balancers_in_use_besides(target).next().is_some() {
        return true;
    }
    let only_the_other_asks = other.asks_for(ip.address) && !owner.asks_for(ip.address);
    only_the_other_asks && !tags::SERVICE.has(&ip.tags, owner.uid())
}

/// A Service that is internal for now keeps its address from other namespaces.
fn expects_it_back(keeper: &Owner, asking: &Owner) -> bool {
    keeper.id.namespace != asking.id.namespace && keeper.spec.keeps_address() && keeper.may_be_internal()
}

/// Whether the Service of this UID still has a load balancer, which lacks a floating IP.
fn has_a_load_balancer_without_an_address(input: PlanInput, target: &ObservedLoadBalancer, service_uid: &str) -> bool {
    let observed = input.observed;
    let mut others = observed.balancers.iter().filter(|balancer| balancer.id != target.balancer.id);
    others.any(|balancer| tags::SERVICE.is_on(balancer, service_uid) && observed.floating_ip_on(balancer).is_none())
}
