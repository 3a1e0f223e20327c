//! Brings a load balancer that exists in line with the Service, and says whether its addresses may be published.

use std::net::IpAddr;

use super::deferring::Deferring;
use super::input::{ListenerLimit, PlanInput};
use super::status::{Plan, Readiness};
use super::subnets::Subnets;
use super::{
    address, desired_listener, exposure, fixed_settings, gated_pods, member_addresses, moving, naming, ovn, ports,
    replace_on_error, security_group,
};
use crate::balancer::observed_load_balancer::ObservedLoadBalancer;
use crate::balancer::reasons;
use crate::openstack::octavia::Status;

pub(super) fn plan(input: PlanInput, target: &ObservedLoadBalancer, subnets: &Subnets, plan: &mut Plan) {
    plan.status.balancer = Some(target.balancer.clone());
    plan.record_servers(input);
    let mut deferring = Deferring::read(input, target);
    let subnets = &member_addresses::follow_present_members(input, target, subnets, &mut deferring, plan);
    let input = exposure::limit_listeners(input, target, subnets, &mut deferring, plan);

    let is_locked = target.children.is_none();
    let takes_writes = !is_locked && target.balancer.status == Status::Active;
    if takes_writes {
        ports::plan(input, target, subnets, &mut deferring, plan);
        naming::plan(input, target, plan);
    }
    if !is_locked {
        fixed_settings::report(input, target, plan);
    }

    // These are Neutron's, which takes writes whatever Octavia is doing.
    let has_joined = target.is_used_by(input.owner);
    let lacks_a_family = is_new_and_lacks_a_required_family(input, target, subnets);
    let mut addresses = None;
    if has_joined {
        security_group::plan(input, Some(target), subnets, &mut deferring, plan);
        if !lacks_a_family || input.observed.floating_ip_on(&target.balancer).is_some() {
            addresses = address::plan(input, target, subnets, &mut deferring, plan).filter(|_| !lacks_a_family);
        }
    }

    if takes_writes {
        // Only now has every setting been compared.
        if has_joined {
            deferring.record(plan);
        }
        gated_pods::report(input, target, subnets, plan);
        publish_if_serving(input, target, addresses, plan);
        plan.set_readiness(input);
        if lacks_a_family {
            plan.refuse_if_blocked();
        }
        report_switched_off_ports(input, target, plan);
    } else if target.balancer.status == Status::Error {
        replace_on_error::plan(input, target, subnets, &mut deferring, plan);
    } else {
        plan.wait_for_lock(input, &target.balancer);
    }
}

/// A provider can accept a second VIP and give it no address. A Service that has clients goes on with one family.
fn is_new_and_lacks_a_required_family(input: PlanInput, target: &ObservedLoadBalancer, subnets: &Subnets) -> bool {
    let requires_two = input.spec.both_families_required && input.spec.second_family.is_some();
    let is_new = target.created_by_us() && !input.owner.is_published() && !input.owner.recorded.has_had_an_address;
    is_new && requires_two && subnets.families().count() < 2
}

fn publish_if_serving(
    input: PlanInput,
    target: &ObservedLoadBalancer,
    addresses: Option<Vec<IpAddr>>,
    plan: &mut Plan,
) {
    let addresses = addresses.filter(|addresses| may_publish(input, target, addresses, plan));
    let has_unfinished_children = ovn::wait_for_unfinished_child(input, target, plan);
    let Some(addresses) = addresses else { return };
    if !has_unfinished_children || input.publishes_all(&addresses) {
        plan.status.addresses = Some(addresses);
    }
}

fn may_publish(input: PlanInput, target: &ObservedLoadBalancer, addresses: &[IpAddr], plan: &Plan) -> bool {
    if moving::would_switch_clients(input, target, addresses) {
        return moving::is_serving(input, target, plan);
    }
    input.owner.is_published() || plan.is_settled()
}

fn report_switched_off_ports(input: PlanInput, target: &ObservedLoadBalancer, plan: &mut Plan) {
    if !desired_listener::has_switched_off_a_listener(input, target) {
        return;
    }
    match input.listener_limit {
        // The planning of the address has said why.
        ListenerLimit::Closed => {}
        ListenerLimit::NoWider => {
            plan.not_ready(reasons::STILL_PUBLIC, "its ports stay switched off until it is clear that it is public");
        }
        ListenerLimit::AsAsked if matches!(plan.status.readiness, Readiness::Not { .. }) => {}
        ListenerLimit::AsAsked => {
            plan.not_ready(reasons::NOT_APPLIED, "its ports stay switched off until its settings are in effect");
        }
    }
}
