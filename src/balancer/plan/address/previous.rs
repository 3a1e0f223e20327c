//! Finds the detached floating IP that a load balancer should get back, so that a replacement, a repair or a time as
//! an internal Service does not change the address.

use std::cmp::Reverse;

use crate::balancer::observed_load_balancer::ObservedLoadBalancer;
use crate::balancer::owner::Owner;
use crate::balancer::plan::floating_ip::{availability, users};
use crate::balancer::plan::input::PlanInput;
use crate::balancer::tags;
use crate::openstack::neutron::FloatingIp;

/// Why a floating IP is a candidate, the strongest reason first. One that clients know wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Preference {
    PublishedByASharer,
    LastInUse,
    AskedFor,
    Allocated,
    Kept,
}

/// The best available one that the load balancer's Services had, were given or ask for. Of equals, the newest.
pub fn find<'a>(input: PlanInput<'a>, target: &ObservedLoadBalancer) -> Option<&'a FloatingIp> {
    let mut candidates = Vec::new();
    for ip in input.observed.unattached_floating_ips() {
        if let Some(preference) = preference(input, target, ip) {
            candidates.push((preference, ip));
        }
    }
    candidates.sort_by_key(|(preference, ip)| (*preference, Reverse(ip.created_at)));
    candidates.into_iter().map(|(_, ip)| ip).find(|ip| availability::check(input, target, ip).is_ok())
}

fn preference(input: PlanInput, target: &ObservedLoadBalancer, ip: &FloatingIp) -> Option<Preference> {
    let services = || target.sharers().chain([input.owner]);
    if target.sharers().any(|sharer| sharer.publishes(ip.address)) {
        return Some(Preference::PublishedByASharer);
    }
    if was_last_in_use(input, ip) {
        return Some(Preference::LastInUse);
    }
    if services().any(|service| service.requested_address == Some(ip.address)) {
        return Some(Preference::AskedFor);
    }
    let was_allocated_for_them = services().any(|service| tags::SERVICE.has(&ip.tags, service.uid()));
    if !was_allocated_for_them {
        return None;
    }
    if !tags::is_kept(ip) {
        return Some(Preference::Allocated);
    }
    if users::is_asked_for_by_another(input, ip.address) { None } else { Some(Preference::Kept) }
}

/// True also of one that the Service gave up for an exchange, unless the other side is about to take it.
pub fn was_last_in_use(input: PlanInput, ip: &FloatingIp) -> bool {
    if input.owner.publishes(ip.address) {
        return true;
    }
    let is_about_to_take_it = |other: &Owner| other.asks_for(ip.address) && !other.recorded.is_failing();
    input.owner.recorded.last_address == Some(ip.address) && !input.other_owners().any(is_about_to_take_it)
}
