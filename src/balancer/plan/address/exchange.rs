//! Exchanges a load balancer's floating IP for the one that `spec.loadBalancerIP` names.
//!
//! The old address is given up only by a later plan, which sees the new one attached.

use std::net::IpAddr;

use super::vip::{Attaching, Vip};
use crate::balancer::plan::floating_ip::{allocation, availability, deadlock, release, steps, tagging, users};
use crate::balancer::plan::status::Plan;
use crate::balancer::plan::step::Stage;
use crate::balancer::tags;
use crate::openstack::neutron::FloatingIp;

pub fn begin(vip: Vip, old: &FloatingIp, requested: IpAddr, plan: &mut Plan) {
    let Vip { input, target, .. } = vip;
    if !vip.may_attach(Attaching::NewAddress, plan) {
        return;
    }
    let Some(new) = input.observed.floating_ip_at(requested) else {
        let mut networks = allocation::networks(input);
        if networks.is_empty() {
            networks.push(&old.floating_network_id);
        }
        networks.sort_by_key(|network| **network != old.floating_network_id);
        vip.allocate(&networks, None, plan);
        return;
    };
    if let Err(unavailable) = availability::check(input, target, new) {
        plan.add_problem(unavailable.problem(requested));
        give_way_if_deadlocked(vip, old, requested, plan);
        return;
    }
    // A port takes one address from each network, so across networks the old one need not come off first.
    if new.floating_network_id == old.floating_network_id {
        plan.steps.extend(tagging::tag_as_exchanged(input, target, old));
        plan.steps.push(steps::exchange(old, new, vip.port_address()));
    } else {
        plan.steps.push(steps::attach(new, vip.port_address()));
    }
}

fn give_way_if_deadlocked(vip: Vip, old: &FloatingIp, requested: IpAddr, plan: &mut Plan) {
    if let Some(pause) = vip.input.observed.attempts.may_give_way_in {
        plan.look_again_after(pause);
    } else if deadlock::exists(vip.input, old, requested) {
        plan.steps.extend(release::release_or_detach(vip.input, vip.target, old, Stage::Address));
    }
}

/// The requested address is attached, so those that the Service had before are given up.
pub fn finish(vip: Vip, new: &FloatingIp, plan: &mut Plan) {
    let Vip { input, target, .. } = vip;
    let owner = input.owner;
    for old in input.observed.floating_ips_on(&target.balancer).filter(|old| old.id != new.id) {
        let was_in_use = owner.publishes(old.address) || tags::SERVICE.has(&old.tags, owner.uid());
        if was_in_use && target.owned && !users::is_shared(input, target, old.address) {
            plan.steps.extend(release::release_or_detach(input, target, old, Stage::Address));
        }
    }
    plan.steps.extend(release::release_or_keep_detached(input, Some(target)));
}

/// The Service was edited again between an exchange and the release of its old address. An address that a person took
/// off has no `occm.exchanged` tag, and is left until the Service goes.
pub fn finish_earlier_ones(vip: Vip, plan: &mut Plan) {
    let owner = vip.input.owner;
    for ip in vip.input.observed.unattached_floating_ips() {
        let is_left_over = tags::is_exchanged(ip)
            && tags::SERVICE.has(&ip.tags, owner.uid())
            && !owner.publishes(ip.address)
            && vip.requested_address() != Some(ip.address);
        if is_left_over {
            plan.steps.extend(release::release_or_keep(vip.input, Some(vip.target), ip, Stage::Leave));
        }
    }
}
