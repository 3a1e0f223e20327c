//! Plans a new load balancer: one call for all of it, once nothing speaks against it.
//!
//! Where that call could be refused or would be unsafe, the load balancer is created empty, and later plans add its
//! children one by one. They also add the members that do not fit into the call.

use std::net::IpAddr;

use super::action::Action;
use super::deferring::Deferring;
use super::desired_listener::DesiredListener;
use super::difference::{cloud, describe_create};
use super::input::PlanInput;
use super::members::MonitorPort;
use super::security_group::other_groups;
use super::status::Plan;
use super::step::{Stage, Step, StepGroup};
use super::subnets::Subnets;
use super::{body_limit, floating_ip, members, new_balancer, ovn, ports, security_group, vanished};
use crate::balancer::owner::Owner;
use crate::balancer::reasons;
use crate::balancer::spec::{Family, PortSpec, Setting};
use crate::model::ids::PortId;
use crate::model::problem::Problem;
use crate::openstack::octavia::{NewBalancer, NewVips};

pub(super) fn create(input: PlanInput, plan: &mut Plan) {
    let subnets = Subnets::choose(input, None, plan);
    check_new(input, &subnets, plan);
    let needs_floating_ip = needs_floating_ip(input, &subnets);
    if needs_floating_ip && let Err(problem) = floating_ip::allocation::check_source(input) {
        plan.add_problem(problem);
    }
    if let Err(why) = ovn::check_brought_port(input, &subnets) {
        plan.add_problem(Problem::blocker(reasons::UNSUPPORTED, why.to_string()));
    }
    let mut former_vips = Vec::new();
    for served in &subnets.by_family {
        former_vips.extend(vanished::former_vip(input, served, plan));
    }
    let vips = place_vips(input, &subnets, &former_vips, plan);
    if plan.refuse_if_blocked() {
        return;
    }

    // With no blocker, only a certificate that is still to be stored freezes TLS. The port would open in plain text.
    if input.spec.ports.iter().any(|port| port.tls.is_frozen()) {
        plan.steps.push(Step::new(Stage::Join, cloud(summary(input)), None));
        plan.provisioning();
        return;
    }

    let step = create_step(input, &subnets, vips, &former_vips, plan);
    plan.steps.push(step);
    security_group::plan(input, None, &subnets, &mut Deferring::default(), plan);
    if needs_floating_ip {
        plan.steps.push(Step::new(Stage::Address, cloud("give it a floating IP"), None));
    }
    plan.provisioning();
}

/// Notes what keeps a Service from its first listener, on a new load balancer or on a shared one.
pub(super) fn check_new(input: PlanInput, subnets: &Subnets, plan: &mut Plan) {
    if !input.observed.right_project {
        let not_done = if input.observed.vanished.is_some() { "replaced" } else { "set up" };
        plan.problems.insert(0, wrong_project(not_done));
    }
    if let Some(line) = &input.config.near_miss
        && input.spec.internal != Setting::Is(true)
        && !input.owner.is_published()
    {
        plan.add_problem(floating_ip::allocation::near_miss(line));
    }
    other_groups::report_open_nodes(input, subnets, plan);
    security_group::report_withheld_rules(input, subnets, plan);
    for port in &input.spec.ports {
        // Only for the problems that this notes.
        members::desired(input, subnets, port, &[], MonitorPort::Unchanged, plan);
    }
    if input.spec.group.is_frozen() || input.spec.member_type.is_frozen() {
        let message = "share-group and member-type must be valid before a load balancer is set up";
        plan.add_problem(Problem::blocker(reasons::INVALID_ANNOTATION, message));
    }
}

pub(super) fn wrong_project(not_done: &str) -> Problem {
    let message = format!(
        "the credentials see none of this cluster's servers, or only a few new ones, so the load balancer is not \
         {not_done}; check that they are for the cluster's project"
    );
    Problem::blocker(reasons::WRONG_PROJECT, message)
}

fn needs_floating_ip(input: PlanInput, subnets: &Subnets) -> bool {
    input.spec.internal == Setting::Is(false) && subnets.families().any(|family| family == Family::V4)
}

/// Notes a blocker if they cannot be had.
fn place_vips(input: PlanInput, subnets: &Subnets, former_vips: &[IpAddr], plan: &mut Plan) -> NewVips {
    let pinned_vip = pinned_vip(input);
    let why_taken = match &input.spec.networks.vip_port {
        Some(port) => why_port_is_taken(input, port),
        None => pinned_vip.and_then(|vip| why_vip_is_taken(input, vip)),
    };
    if let Some(why) = why_taken {
        plan.add_problem(Problem::blocker(reasons::ADDRESS_IN_USE, why));
    }
    let addresses: Vec<IpAddr> = pinned_vip.iter().chain(former_vips).copied().collect();
    match new_balancer::vips(input, subnets, &addresses) {
        Ok(vips) => vips,
        Err(problem) => {
            plan.add_problem(problem);
            NewVips::default()
        }
    }
}

/// The address that the spec asks for, unless that is a floating IP.
fn pinned_vip(input: PlanInput) -> Option<IpAddr> {
    let address = input.spec.pinned_ip?;
    let is_a_vip = address.is_ipv6() || input.spec.internal.resolve(None);
    // A Service that has turned internal may still name the floating IP that it had.
    let is_left_over = input.observed.vanished.is_some() && input.observed.floating_ip_at(address).is_some();
    (is_a_vip && !is_left_over).then_some(address)
}

fn is_recreating(input: PlanInput) -> bool {
    input.observed.vanished.is_some() && input.owner.is_published()
}

/// The owners whose port or VIP is not to be taken, also while their load balancer is being replaced.
fn competitors(input: PlanInput<'_>) -> impl Iterator<Item = &Owner> {
    // Sharers name the same port or address, and any of them may replace their load balancer.
    let is_a_sharer = move |other: &Owner| is_recreating(input) && other.has_an_address_in_common_with(input.owner);
    input.observed.other_owners.iter().map(AsRef::as_ref).filter(move |other| !is_a_sharer(other))
}

fn why_vip_is_taken(input: PlanInput, vip: IpAddr) -> Option<String> {
    let user = competitors(input).find(|other| other.publishes(vip))?;
    Some(format!("spec.loadBalancerIP {vip} is in use by {}", user.id))
}

fn why_port_is_taken(input: PlanInput, as_typed: &PortId) -> Option<String> {
    let observed = input.observed;
    let port = PortId::from(as_typed.as_str().trim());
    let is_the_port = |id: &PortId| id.eq_ignore_ascii_case(&port);
    if let Some(balancer) = observed.balancers.iter().find(|balancer| is_the_port(&balancer.vip_port_id)) {
        return Some(format!("port-id {as_typed} is the port of load balancer {}", balancer.id));
    }

    let floating_ip = observed.floating_ips.iter().find(|ip| ip.port_id.as_ref().is_some_and(is_the_port));
    let publishes_its_floating_ip = |other: &Owner| floating_ip.is_some_and(|ip| other.publishes(ip.address));
    let will_need_it_again = |other: &Owner| {
        let has_lost_its_load_balancer = observed.balancers.iter().all(|balancer| !other.records(&balancer.id));
        other.is_published()
            && has_lost_its_load_balancer
            && !is_recreating(input)
            && other.spec.networks.is_vip_port(&port)
    };
    let user = competitors(input).find(|other| publishes_its_floating_ip(other) || will_need_it_again(other))?;
    Some(format!("port-id {as_typed} is in use by {}", user.id))
}

fn create_step(input: PlanInput, subnets: &Subnets, vips: NewVips, former_vips: &[IpAddr], plan: &mut Plan) -> Step {
    let attributes = new_balancer::attributes(input, vips);
    let mut change = describe_create(cloud(summary(input)), &attributes);
    let mut listeners = Vec::new();
    for port in &input.spec.ports {
        let desired = DesiredListener::on_a_new_load_balancer(input, port, subnets);
        // The advice depends on the provider.
        if input.spec.provider.is_some() {
            ports::advise_on_monitor(input, &desired, plan);
        }
        let listener = new_balancer::listener(input, subnets, &desired, plan);
        let member_count = listener.default_pool.members.len();
        let outline = format!("{} to {}, {member_count} members", desired.listener_protocol, desired.pool_protocol);
        change = change.field(format!("listener {}", port.key), None, Some(outline));
        listeners.push(listener);
    }
    if must_be_created_empty(input, subnets, former_vips) {
        listeners.clear();
    }
    let name = input.owner.names.service.clone();
    let mut new = NewBalancer { name, description: new_balancer::description(input), attributes, listeners };
    body_limit::trim(input, &mut new);
    Step::new(Stage::Join, change, Some(Action::CreateLoadBalancer(new))).group(StepGroup::AllLaterSteps)
}

fn summary(input: PlanInput) -> String {
    let name = &input.owner.names.service;
    if let Some(id) = input.replaces {
        return format!("create load balancer {name} to replace {id}");
    }
    match &input.spec.balancer_id {
        Some(id) if input.observed.vanished.is_some() => {
            format!("create load balancer {name} in place of {id}, which is gone")
        }
        _ => format!("create load balancer {name}"),
    }
}

fn must_be_created_empty(input: PlanInput, subnets: &Subnets, former_vips: &[IpAddr]) -> bool {
    // A refused listener leaks the VIP's port, which would then hold the very address that is needed.
    let cannot_risk_a_refusal = input.observed.attempts.create_was_refused || !former_vips.is_empty();
    // The floating IP has to come off a brought port before an internal Service listens there.
    let is_public_already =
        !needs_floating_ip(input, subnets) && floating_ip::users::on_brought_port(input).next().is_some();
    // Octavia answers 500 to a pool with TLS inside a create, though it accepts the same pool alone.
    let has_a_pool_with_tls = input.spec.ports.iter().any(has_backend_tls);
    let may_refuse_the_ranges = input.capabilities.may_refuse_cidrs_of_additional_vips()
        && subnets.families().count() > 1
        && input.spec.restricts_sources();
    input.config.serial_api_calls
        || may_refuse_the_ranges
        || cannot_risk_a_refusal
        || ovn::may_refuse_the_children(input)
        || is_public_already
        || has_a_pool_with_tls
}

fn has_backend_tls(port: &PortSpec) -> bool {
    matches!(&port.tls, Setting::Is(Some(tls)) if tls.to_members == Some(true))
}
