//! The plan for a Service that is to be served: on a new load balancer, on the one that it has, or on one that it moves
//! to. [`super::maintenance`] plans for each load balancer that exists.

use super::action::Action;
use super::choice::Choice;
use super::deferring::Deferring;
use super::input::{PlanInput, fitted_spec};
use super::status::Plan;
use super::subnets::Subnets;
use super::{address, certificates, create, maintenance, moving, removal, replace_on_change};
use crate::balancer::observed_load_balancer::ObservedLoadBalancer;
use crate::balancer::recorded::Record;
use crate::openstack::octavia::Status;

pub(super) fn serve(input: PlanInput, choice: &Choice, plan: &mut Plan) {
    for problem in input.spec.problems.iter().chain(&choice.problems) {
        plan.add_problem(problem.clone());
    }
    plan.status.needs_finalizer = true;
    if input.spec.too_many_ports {
        plan.refuse_if_blocked();
        close_if_internal(input, choice, plan);
        return;
    }
    if let Some(awaited) = choice.awaited {
        plan.status.waits_for.push(awaited.id.clone());
    }
    if let Some(delay) = choice.again_after {
        plan.look_again_after(delay);
    }
    match choice.target {
        Some(target) => serve_on(input, choice, target, plan),
        None => create_or_wait(input, choice, plan),
    }
    certificates::plan(input, plan);
    if let Some(target) = choice.target {
        replace_on_change::plan(input, target, choice.replacement, plan);
    }
}

fn create_or_wait(input: PlanInput, choice: &Choice, plan: &mut Plan) {
    match choice.awaited {
        Some(awaited) => plan.wait_for_lock(input, awaited),
        None => create::create(input, plan),
    }
    let creates = plan.steps.iter().any(|step| matches!(step.action, Some(Action::CreateLoadBalancer(_))));
    if creates {
        moving::maintain_the_old(input, choice, plan);
    } else {
        stay_on_the_old(input, choice, plan);
    }
}

fn serve_on(input: PlanInput, choice: &Choice, target: &ObservedLoadBalancer, plan: &mut Plan) {
    let owner = input.owner;
    let subnets = Subnets::choose(input, Some(target), plan);
    let has_joined = target.is_used_by(owner);
    if !has_joined {
        create::check_new(input, &subnets, plan);
        if plan.refuse_if_blocked() {
            stay_on_the_old(input, choice, plan);
            return;
        }
    }

    // Until the move is made, the old id lets the user take it back.
    let keeps_the_old_id = owner.is_published() && choice.others.iter().any(|old| owner.records(&old.balancer.id));
    // Not before it has joined: the old id is what shows that a sharer was on the load balancer that is gone.
    if has_joined && !keeps_the_old_id {
        record_id(input, choice, target, plan);
    }
    maintenance::plan(input, target, &subnets, plan);
    if let Some(cancelled) = choice.cancelled_move_to {
        take_back_the_move(input, cancelled, plan);
    }

    if choice.others.is_empty() {
        return;
    }
    if !moving::is_complete(input, target, plan) {
        moving::maintain_the_old(input, choice, plan);
        return;
    }
    if keeps_the_old_id {
        record_id(input, choice, target, plan);
    }
    moving::leave_the_old(input, choice, plan);
}

fn record_id(input: PlanInput, choice: &Choice, target: &ObservedLoadBalancer, plan: &mut Plan) {
    let id = &target.balancer.id;
    if choice.has_unmet_request || input.owner.records(id) {
        return;
    }
    let provisioning_id = if input.owner.is_published() { None } else { Some(id.clone()) };
    plan.status.records.push(Record::BalancerId { id: id.clone(), provisioning_id });
}

fn take_back_the_move(input: PlanInput, cancelled: &ObservedLoadBalancer, plan: &mut Plan) {
    let is_locked = cancelled.children.is_none();
    if is_locked {
        plan.status.waits_for.push(cancelled.balancer.id.clone());
    } else if cancelled.balancer.status == Status::Active {
        removal::leave(input, cancelled, plan);
    }
}

/// The one edit that is applied to a Service whose ports are not read.
fn close_if_internal(input: PlanInput, choice: &Choice, plan: &mut Plan) {
    let Some(target) = choice.target else { return };
    if input.asks_to_be_internal() && target.is_used_by(input.owner) {
        let subnets = Subnets::choose(input, Some(target), plan);
        address::plan(input, target, &subnets, &mut Deferring::default(), plan);
    }
}

/// A Service whose move is refused goes on where it is, by the capabilities of that load balancer's provider.
fn stay_on_the_old(input: PlanInput, choice: &Choice, plan: &mut Plan) {
    let Some(old) = choice.others.iter().find(|old| old.is_used_by(input.owner)) else { return };
    let capabilities = input.observed.capabilities(&old.balancer.provider);
    let spec = fitted_spec(input.owner, input.config, input.observed, capabilities);
    let input = PlanInput { spec: &spec, capabilities, ..input };
    let subnets = Subnets::choose(input, Some(old), plan);
    maintenance::plan(input, old, &subnets, plan);
}
