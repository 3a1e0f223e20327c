//! The way into the planner: whether the owner is served or removed, and whether anything may be written at all.

use std::time::Duration;

use super::choice::Choice;
use super::input::{PlanInput, fitted_spec};
use super::status::{Plan, Status};
use super::{choice, emptying, failover, protection, removal, replace_on_change, serving};
use crate::balancer::observed::Observed;
use crate::balancer::owner::{Intent, Owner};
use crate::balancer::reasons;
use crate::balancer::served_cluster::Doubt;
use crate::config::LoadBalancerConfig;
use crate::model::change::Place;
use crate::model::problem::Problem;

/// How soon to look whether a kubelet has been heard.
const LISTEN_AGAIN: Duration = Duration::from_secs(1);

pub fn plan(owner: &Owner, config: &LoadBalancerConfig, observed: &Observed) -> Plan {
    let choice = choice::choose(owner, config, observed);
    let provider = match choice.target {
        Some(target) => target.balancer.provider.as_str(),
        None => owner.spec.provider.as_deref().unwrap_or_default(),
    };
    let capabilities = observed.capabilities(provider);
    let spec = fitted_spec(owner, config, observed, capabilities);
    let input = PlanInput::new(owner, config, &spec, observed, capabilities);
    let rules_of_both = replace_on_change::rules_of_both(input);
    let input = PlanInput { rules_of_both: &rules_of_both, ..input };

    let mut plan = Plan::default();
    match owner.intent {
        Intent::Ignore => {}
        Intent::Serve => serving::serve(input, &choice, &mut plan),
        Intent::Remove => remove_unless_protected(input, &choice, &mut plan),
    }
    emptying::empty_pools_before_deleting_them(input, &mut plan);
    failover::leave_time(input, &mut plan);
    plan.steps.sort_by_key(|step| step.stage);
    if observed.attempts.may_be_edited && !plan.status.waits_for.is_empty() {
        plan.status.unverified = Some("Octavia is at work on the load balancer".into());
    }
    match &observed.doubt {
        Some(doubt @ Doubt::KubeletNotHeardYet(_)) => wait_for_a_kubelet(doubt, plan),
        Some(doubt) => leave_alone(owner, doubt),
        None => plan,
    }
}

fn remove_unless_protected(input: PlanInput, choice: &Choice, plan: &mut Plan) {
    let owner = input.owner;
    if !owner.spec.protected {
        removal::remove(input, plan);
        return;
    }
    let mut candidates = choice.target.into_iter().chain(&input.observed.usable);
    let Some(protected) = candidates.find(|candidate| candidate.is_used_by(owner)) else {
        removal::remove(input, plan);
        return;
    };
    // Its finalizer keeps a deleted Service in place, node ports and all, so it goes on serving.
    let still_has_its_node_ports = owner.is_load_balancer && !owner.is_gone();
    if still_has_its_node_ports {
        plan.add_problem(protection::problem(owner));
        serving::serve(input, choice, plan);
    } else {
        protection::stop_forwarding(input, protected, plan);
    }
}

fn left_alone_because(doubt: &Doubt) -> String {
    format!("the load balancer is left alone: {}", doubt.explanation())
}

/// For a load balancer, address or members that may be another cluster's. The finalizer stays, as the doubt may end.
fn leave_alone(owner: &Owner, doubt: &Doubt) -> Plan {
    let message = left_alone_because(doubt);
    let mut plan = Plan::default();
    if !owner.is_published() {
        plan.not_ready(reasons::NOT_OURS, &message);
    }
    plan.add_problem(Problem::blocker(reasons::NOT_OURS, message));
    plan
}

/// Nothing is written until a kubelet is heard. Every start begins like this, so the status of an owner that needs
/// nothing must not change.
fn wait_for_a_kubelet(doubt: &Doubt, mut plan: Plan) -> Plan {
    let needs_work = plan.status.removing || plan.steps.iter().any(|step| step.change.place == Place::Cloud);
    if needs_work {
        let status = Status {
            unverified: Some(left_alone_because(doubt)),
            removing: plan.status.removing,
            again_after: Some(LISTEN_AGAIN),
            ..Status::default()
        };
        return Plan { status, ..Plan::default() };
    }
    // Only ownership tags are left.
    if !plan.steps.is_empty() {
        plan.steps.clear();
        plan.look_again_after(LISTEN_AGAIN);
    }
    plan
}
