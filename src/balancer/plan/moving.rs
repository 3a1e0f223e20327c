//! A Service that is between two load balancers. Clients keep the old address until the new one serves, and until
//! then the old load balancer's ports go on following the Service.

use std::net::IpAddr;

use super::choice::Choice;
use super::deferring::Deferring;
use super::input::{PlanInput, fitted_spec};
use super::status::Plan;
use super::step::Stage;
use super::subnets::Subnets;
use super::{address, exposure, ports, removal, security_group};
use crate::balancer::observed_load_balancer::ObservedLoadBalancer;
use crate::balancer::spec::PortKey;
use crate::balancer::{keys, reasons};
use crate::model::problem::Problem;
use crate::openstack::octavia::Status;

/// The old load balancer gets no new address, name or tags.
const STAGES_ON_THE_OLD: [Stage; 6] =
    [Stage::Close, Stage::SecurityGroup, Stage::Guard, Stage::Members, Stage::Build, Stage::Prune];

/// Whether publishing these addresses of `new` would take the clients off another load balancer.
pub(super) fn would_switch_clients(input: PlanInput, new: &ObservedLoadBalancer, addresses: &[IpAddr]) -> bool {
    let is_on_another = input.load_balancers_in_use_besides(new).next().is_some();
    is_on_another && !addresses.iter().any(|address| input.owner.publishes(*address))
}

/// Whether `new` is finished, and has every port that clients have now.
pub(super) fn is_serving(input: PlanInput, new: &ObservedLoadBalancer, plan: &Plan) -> bool {
    let is_finished = plan.is_settled() && new.unfinished_child(input.owner).is_none();
    let has_a_listener = !new.own_listeners(input.owner).is_empty();
    is_finished && has_a_listener && !input.spec.ports.iter().any(|port| would_lose(input, new, port.key))
}

/// The listeners of a locked load balancer are not known, so it may have the port.
fn would_lose(input: PlanInput, new: &ObservedLoadBalancer, port: PortKey) -> bool {
    let has_the_port = |usable: &ObservedLoadBalancer| {
        usable.own_listeners(input.owner).iter().any(|listener| PortKey::of(listener) == port)
    };
    if has_the_port(new) {
        return false;
    }
    input.load_balancers_in_use_besides(new).any(|old| old.children.is_none() || has_the_port(old))
}

/// Whether `new` serves, and clients have been told its addresses.
pub(super) fn is_complete(input: PlanInput, new: &ObservedLoadBalancer, plan: &Plan) -> bool {
    let Some(addresses) = &plan.status.addresses else { return false };
    input.publishes_all(addresses) && is_serving(input, new, plan)
}

pub(super) fn leave_the_old(input: PlanInput, choice: &Choice, plan: &mut Plan) {
    if input.spec.protected {
        for old in &choice.others {
            let message = format!(
                "the Service is still on load balancer {} too; to let that one go, remove {}",
                old.balancer.id,
                keys::DELETION_PROTECTION
            );
            plan.add_problem(Problem::warning(reasons::DELETION_PROTECTED, message));
        }
        maintain_the_old(input, choice, plan);
    } else if choice.has_unmet_request {
        // The target is only a place to stay, which is no reason to give up another.
        maintain_the_old(input, choice, plan);
    } else {
        for old in &choice.others {
            removal::leave(input, old, plan);
        }
    }
}

/// Adds what the old load balancers need to go on serving, and to be no more open than the Service asks.
pub(super) fn maintain_the_old(input: PlanInput, choice: &Choice, plan: &mut Plan) {
    for old in choice.others.iter().filter(|old| old.is_used_by(input.owner)) {
        let mut old_plan = plan_for_the_old(input, choice, old);
        old_plan.steps.retain(|step| STAGES_ON_THE_OLD.contains(&step.stage) && step.action.is_some());
        old_plan.steps.sort_by_key(|step| step.stage);
        for step in old_plan.steps {
            plan.steps.push(step.on_another(&old.balancer.id, Stage::FormerLoadBalancer));
        }
        for problem in old_plan.problems {
            if problem.reason == reasons::STILL_PUBLIC {
                plan.add_problem(problem);
            }
        }
        if plan.status.addresses.is_none() && publishes_a_dead_address(input) {
            plan.status.addresses = old_plan.status.addresses;
        }
        if old.children.is_none() {
            plan.status.waits_for.push(old.balancer.id.clone());
        }
    }
}

/// Plans for the old load balancer by its own provider's capabilities.
fn plan_for_the_old(input: PlanInput, choice: &Choice, old: &ObservedLoadBalancer) -> Plan {
    let capabilities = input.observed.capabilities(&old.balancer.provider);
    let spec = fitted_spec(input.owner, input.config, input.observed, capabilities);
    let input = PlanInput { spec: &spec, capabilities, ..input };

    let mut plan = Plan::default();
    let mut deferring = Deferring::read(input, old);
    let subnets = Subnets::choose(input, Some(old), &mut plan);
    let input = exposure::limit_listeners(input, old, &subnets, &mut deferring, &mut plan);
    if old.balancer.status == Status::Active && old.children.is_some() {
        ports::plan(input, old, &subnets, &mut deferring, &mut plan);
    }
    // The Service has only one security group, which suits the new load balancer once the Service has joined that.
    let has_joined_the_new = choice.target.is_some_and(|new| new.is_used_by(input.owner));
    if !has_joined_the_new {
        security_group::plan(input, Some(old), &subnets, &mut deferring, &mut plan);
    }
    if input.asks_to_be_internal() {
        plan.status.addresses = address::plan(input, old, &subnets, &mut deferring, &mut plan);
    }
    plan
}

/// True once the Service has turned internal and the published floating IP has come off.
fn publishes_a_dead_address(input: PlanInput) -> bool {
    let PlanInput { owner, observed, .. } = input;
    owner.is_published() && !observed.usable.iter().any(|usable| observed.is_published_by(owner, &usable.balancer))
}
