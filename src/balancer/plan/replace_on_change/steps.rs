//! The steps that build a replacement, move the floating IP to it, or give it up.

use std::time::Duration;

use jiff::{SignedDuration, Timestamp};

use super::pair::{self, Pair};
use super::readiness::{self, NotServing};
use super::refusals;
use crate::balancer::observed_load_balancer::ObservedLoadBalancer;
use crate::balancer::plan::action::Action;
use crate::balancer::plan::deferring::Deferring;
use crate::balancer::plan::difference::cloud;
use crate::balancer::plan::input::{PlanInput, fitted_spec};
use crate::balancer::plan::status::{Plan, SLOW_AFTER};
use crate::balancer::plan::step::{Cause, Stage, Step};
use crate::balancer::plan::{create, fixed_settings, ovn, ports, removal};
use crate::balancer::{keys, reasons, tags};
use crate::model::change::Change;
use crate::model::problem::Problem;
use crate::openstack::neutron::PortAddress;
use crate::openstack::octavia::Status;

/// How long a replacement that has failed is left for an operator to look at, before the next is tried.
const KEEP_FAILED_FOR: SignedDuration = SignedDuration::from_mins(10);
/// The bounds of the pause between looks at what the new monitors say.
const SHORTEST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

/// Call once the plan for `old`, which serves, is complete. `new` is its replacement, if that has been created.
pub fn plan(input: PlanInput, old: &ObservedLoadBalancer, new: Option<&ObservedLoadBalancer>, plan: &mut Plan) {
    let differences = fixed_settings::to_be_replaced(input, &old.balancer);
    if let Some(new) = new
        && (differences.is_empty() || !fixed_settings::was_built_for(&input.owner.spec, &new.balancer))
    {
        return give_up(input, new, plan);
    }
    if differences.is_empty() || old.children.is_none() {
        return;
    }

    // Octavia's default provider may have changed since the old one was made.
    let provider = input.spec.provider.as_ref().unwrap_or(&old.balancer.provider);
    let capabilities = input.observed.capabilities(provider);
    let mut spec = fitted_spec(input.owner, input.config, input.observed, capabilities);
    spec.provider = Some(provider.clone());
    let input = PlanInput { spec: &spec, capabilities, replaces: Some(&old.balancer.id), ..input };

    let wanted = differences.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
    if let Err(why) = refusals::check(input, old, plan) {
        let message = format!("{wanted} is not applied, and {} is refused: {why}", keys::REPLACE_ON_CHANGE);
        plan.add_problem(Problem::warning(reasons::REPLACEMENT_REFUSED, message));
        if let Some(new) = new {
            give_up(input, new, plan);
        }
        return;
    }

    // TLS is then left as it is on both, and the new one may have less of it than the old one.
    let lacks_a_certificate = spec.problems.iter().any(|it| it.reason == reasons::UNUSABLE_SECRET && it.blocks());
    if lacks_a_certificate {
        let message = format!("{wanted} is not applied until the new load balancer has its certificates");
        plan.add_problem(Problem::warning(reasons::NOT_APPLIED, message));
    }

    let may_switch = match new {
        Some(new) => build(input, Pair { old, new }, plan),
        None => {
            create_new(input, old, plan);
            None
        }
    };
    plan_the_switch(input, old, may_switch.filter(|_| !lacks_a_certificate), plan);
}

fn create_new(input: PlanInput, old: &ObservedLoadBalancer, plan: &mut Plan) {
    let mut for_the_new = Plan::default();
    create::create(input, &mut for_the_new);
    if let Some(blocker) = for_the_new.first_blocker() {
        let message = format!("the load balancer cannot be replaced: {}", blocker.message);
        plan.add_problem(Problem::warning(reasons::REPLACEMENT_REFUSED, message));
    }

    let Some(mut step) = for_the_new.steps.into_iter().find(|step| step.stage == Stage::Join) else { return };
    // Once the Service records the new load balancer, only the old one's tags lead to the old one. And a Service that
    // is still leaving another load balancer gets no third.
    let is_tagged = tags::SERVICE.is_on(&old.balancer, input.owner.uid());
    if !is_tagged || input.load_balancers_in_use_besides(old).next().is_some() {
        step.action = None;
    }
    add_steps(old, vec![step], plan);
}

/// Returns the new load balancer once it serves.
fn build<'a>(input: PlanInput, pair: Pair<'a>, plan: &mut Plan) -> Option<&'a ObservedLoadBalancer> {
    let new = pair.new;
    if new.children.is_none() {
        wait_for_lock(input, new, plan);
        return None;
    }
    if new.balancer.status == Status::Error {
        report_and_retry(input, new, plan);
        return None;
    }

    let mut for_the_new = Plan::default();
    ports::plan(input, new, &pair::subnets_of(input, new), &mut Deferring::default(), &mut for_the_new);
    let is_unfinished = ovn::wait_for_unfinished_child(input, new, &mut for_the_new) || !for_the_new.steps.is_empty();
    if let Some(delay) = for_the_new.status.again_after {
        plan.look_again_within(delay);
    }
    add_steps(new, for_the_new.steps, plan);
    let age = age_of(input, new);
    if is_unfinished {
        if age >= SLOW_AFTER {
            plan.add_problem(failed(new, "has been incomplete for a long time"));
        }
        return None;
    }

    let Err(why) = readiness::check(input, pair) else { return Some(new) };
    if age >= SLOW_AFTER || matches!(why, NotServing::LacksSetting(..)) {
        plan.add_problem(failed(new, &format!("does not get the floating IP, as {why}")));
    }
    plan.look_again_within(Duration::try_from(age / 30).unwrap_or_default().clamp(SHORTEST_PAUSE, LONGEST_PAUSE));
    None
}

/// Without `new`, the steps are only announced.
fn plan_the_switch(input: PlanInput, old: &ObservedLoadBalancer, new: Option<&ObservedLoadBalancer>, plan: &mut Plan) {
    let ip = input.observed.floating_ip_on(&old.balancer);
    // The group must be right for both. The address must have its tags, as it is older than the new load balancer.
    let comes_first = |step: &Step| matches!(step.stage, Stage::SecurityGroup | Stage::Address);
    let mut action = None;
    if let (Some(ip), Some(new)) = (ip, new)
        && let Some(address) = new.balancer.vip_address
        && !plan.steps.iter().any(comes_first)
    {
        let to = PortAddress { port_id: new.balancer.vip_port_id.clone(), address };
        let balancers = [old.balancer.id.clone(), new.balancer.id.clone()];
        action = Some(Action::MoveFloatingIp { id: ip.id.clone(), to, balancers });
    }

    let address = ip.map_or_else(|| "the floating IP".to_owned(), |ip| format!("floating IP {}", ip.address));
    let step = |change: Change, action| Step::new(Stage::Replacement, change, action).cause(Cause::Replacement);
    let when = if action.is_some() { "" } else { " once that serves" };
    plan.steps.push(step(cloud(format!("move {address} to the new load balancer{when}")), action));
    let deletion = cloud(format!("delete load balancer {} ({})", old.balancer.name, old.balancer.id));
    plan.steps.push(step(deletion.destructive(), None));
}

fn report_and_retry(input: PlanInput, new: &ObservedLoadBalancer, plan: &mut Plan) {
    let now = input.observed.now;
    let due = new.balancer.changed_at().unwrap_or(now).checked_add(KEEP_FAILED_FOR).unwrap_or(Timestamp::MAX);
    plan.add_problem(failed(new, &format!("is in ERROR, and another is tried at {due:.0}")));
    if now < due {
        plan.look_again_at(now, due);
    } else {
        give_up(input, new, plan);
    }
}

/// The new load balancer has never had a client.
fn give_up(input: PlanInput, new: &ObservedLoadBalancer, plan: &mut Plan) {
    if new.children.is_none() {
        let deletion = cloud(format!("delete load balancer {} ({})", new.balancer.name, new.balancer.id));
        add_steps(new, vec![Step::new(Stage::Leave, deletion, None)], plan);
        return wait_for_lock(input, new, plan);
    }
    let mut for_the_new = Plan::default();
    removal::leave(input, new, &mut for_the_new);
    add_steps(new, for_the_new.steps, plan);
}

fn wait_for_lock(input: PlanInput, new: &ObservedLoadBalancer, plan: &mut Plan) {
    plan.status.waits_for_replacement = Some(new.balancer.id.clone());
    if age_of(input, new) >= SLOW_AFTER {
        plan.add_problem(failed(new, &format!("has been {} for a long time", new.balancer.status.as_str())));
    }
}

fn add_steps(balancer: &ObservedLoadBalancer, mut steps: Vec<Step>, plan: &mut Plan) {
    steps.sort_by_key(|step| step.stage);
    for mut step in steps {
        if matches!(step.cause, Cause::Difference | Cause::Routine) {
            step.cause = Cause::Replacement;
        }
        plan.steps.push(step.on_another(&balancer.balancer.id, Stage::Replacement));
    }
}

/// Since its last change.
fn age_of(input: PlanInput, new: &ObservedLoadBalancer) -> SignedDuration {
    let now = input.observed.now;
    now.duration_since(new.balancer.changed_at().unwrap_or(now))
}

fn failed(new: &ObservedLoadBalancer, what: &str) -> Problem {
    let message = format!("the new load balancer {} {what}; the old one goes on serving", new.balancer.id);
    Problem::warning(reasons::REPLACEMENT_FAILED, message)
}
