//! A load balancer in `ERROR`. It may still be forwarding traffic, so it is replaced only if nobody can be relying
//! on it, or if its Service says so.
//!
//! This only deletes it. A later plan finds that it has vanished, and creates the next.

use std::time::Duration;

use jiff::Timestamp;

use super::deferring::Deferring;
use super::difference::cloud;
use super::floating_ip::ownership;
use super::floating_ip::tagging::{self, Retention};
use super::input::PlanInput;
use super::octavia_write::Write;
use super::status::Plan;
use super::step::{Cause, Stage, Step, StepGroup};
use super::subnets::Subnets;
use super::{create, ports};
use crate::balancer::names::described_service;
use crate::balancer::observed_load_balancer::{ObservedLoadBalancer, OtherUser};
use crate::balancer::owner::Owner;
use crate::balancer::recorded::{Record, Replacements};
use crate::balancer::tags::OwnerTag;
use crate::balancer::{keys, reasons, tags};
use crate::model::backoff::Backoff;
use crate::model::problem::Problem;
use crate::openstack::neutron::FloatingIp;

const PAUSE_BETWEEN_REPLACEMENTS: Backoff =
    Backoff { first: Duration::from_secs(15), longest: Duration::from_mins(30) };

#[derive(Debug, thiserror::Error)]
enum NotReplaced {
    #[error("it is not ours to replace")]
    NotOurs,
    #[error("it is protected or shared, so it is not replaced")]
    ProtectedOrShared,
    #[error("annotate {}=true to replace it and keep its floating IP", keys::REPLACE_ON_ERROR)]
    NotAskedFor,
    #[error("{}", .0.message)]
    WrongProject(Problem),
    /// Deleting it is no repair if the next one would be refused.
    #[error("it cannot be replaced, as {}", .0.message)]
    NextWouldBeRefused(Problem),
}

pub(super) fn plan(
    input: PlanInput,
    failed: &ObservedLoadBalancer,
    subnets: &Subnets,
    deferring: &mut Deferring,
    plan: &mut Plan,
) {
    let now = input.observed.now;
    let id = &failed.balancer.id;
    let state = match failed.balancer.changed_at() {
        Some(since) => format!("load balancer {id} is in ERROR since {since:.0}"),
        None => format!("load balancer {id} is in ERROR"),
    };

    create::check_new(input, subnets, plan);
    if let Err(why) = check_may_replace(input, failed, plan.first_blocker()) {
        report_edits_that_wait(input, failed, subnets, deferring, plan);
        let advice = "it may still carry traffic, and Octavia's operator can try a failover";
        plan.not_ready(reasons::IN_ERROR, format!("{state}; {advice}; {why}"));
        return;
    }

    let earlier = input.owner.recorded.replacements.clone().unwrap_or_default();
    let is_counted_already = earlier.last_id == *id;
    if !is_counted_already {
        let count = earlier.count;
        let due = next_is_due(&earlier);
        if now < due {
            plan.look_again_at(now, due);
            plan.not_ready(reasons::IN_ERROR, format!("{state}; after {count} replacements, the next is at {due:.0}"));
            return;
        }
        // Stored before the deletion, so that a crash cannot reset the backoff.
        let record = Replacements { count: count.saturating_add(1), last_id: id.clone(), last_time: now };
        plan.status.records.push(Record::Replacements(Some(record)));
    }

    tag_untagged_addresses(input, failed, plan);
    let change = cloud(format!("delete load balancer {id}, which is in ERROR, to replace it")).destructive();
    let has_children = !failed.listeners().is_empty() || !failed.pools().is_empty();
    let write = Write::DeleteBalancer { cascade: has_children || !input.observed.attempts.refusals.cascade };
    plan.steps.push(Step::octavia(Stage::Join, change, id, Some(write)).group(StepGroup::AllLaterSteps));
    plan.not_ready(reasons::IN_ERROR, format!("{state}, and is being replaced"));
}

/// `blocker` is what would keep a new load balancer from being created.
fn check_may_replace(
    input: PlanInput,
    failed: &ObservedLoadBalancer,
    blocker: Option<&Problem>,
) -> Result<(), NotReplaced> {
    if !failed.owned {
        return Err(NotReplaced::NotOurs);
    }
    if !has_never_had_clients(input.owner, failed) {
        if input.spec.protected || !failed.other_users.is_empty() {
            return Err(NotReplaced::ProtectedOrShared);
        }
        if !input.spec.replace_on_error {
            return Err(NotReplaced::NotAskedFor);
        }
    }
    if !input.observed.right_project {
        return Err(NotReplaced::WrongProject(create::wrong_project("replaced")));
    }
    if let Some(blocker) = blocker {
        return Err(NotReplaced::NextWouldBeRefused(blocker.clone()));
    }
    Ok(())
}

fn has_never_had_clients(owner: &Owner, failed: &ObservedLoadBalancer) -> bool {
    let is_known_to_have_none = |user: &OtherUser| user.owner.as_ref().is_some_and(|sharer| !sharer.is_published());
    tags::CREATED_FOR.is_on(&failed.balancer, owner.uid())
        && failed.other_users.iter().all(is_known_to_have_none)
        && !owner.is_published()
        && !owner.recorded.has_had_an_address
}

fn next_is_due(earlier: &Replacements) -> Timestamp {
    let pause = PAUSE_BETWEEN_REPLACEMENTS.exactly_after(earlier.count);
    earlier.last_time.checked_add(pause).unwrap_or(earlier.last_time)
}

/// Octavia takes no write to a load balancer in `ERROR`, so whatever differs from the Service is not in effect.
fn report_edits_that_wait(
    input: PlanInput,
    failed: &ObservedLoadBalancer,
    subnets: &Subnets,
    deferring: &mut Deferring,
    plan: &mut Plan,
) {
    let mut if_it_were_active = Plan::default();
    ports::plan(input, failed, subnets, deferring, &mut if_it_were_active);
    for problem in if_it_were_active.problems {
        plan.add_problem(problem);
    }
    for step in if_it_were_active.steps.iter().filter(|step| step.cause == Cause::Difference) {
        let message = format!("cannot {} while the load balancer is in ERROR", step.change.summary);
        plan.add_problem(Problem::warning(reasons::NOT_APPLIED, message));
    }
}

/// Untagged, an address would not be found again once the load balancer is gone. So the deletion waits for these steps.
fn tag_untagged_addresses(input: PlanInput, failed: &ObservedLoadBalancer, plan: &mut Plan) {
    let attached = input.observed.floating_ip_on(&failed.balancer);
    for ip in input.floating_ips() {
        let belongs_to_it = attached == Some(ip) || was_detached_by_the_failure(input.owner, failed, ip);
        let is_untagged = tags::SERVICE.first(&ip.tags).is_none();
        if belongs_to_it
            && is_untagged
            && ownership::is_ours(input, Some(failed), ip)
            && let Some(step) = tagging::tag(input, ip, input.owner.uid(), Retention::Releasable, Stage::Join)
        {
            plan.steps.push(step.group(StepGroup::AllLaterSteps));
        }
    }
}

/// It was allocated while the load balancer was being built, and came off before we could tag it.
fn was_detached_by_the_failure(owner: &Owner, failed: &ObservedLoadBalancer, ip: &FloatingIp) -> bool {
    !ip.is_attached()
        && failed.created_by_us()
        && owner.owner_tag(&ip.tags) == OwnerTag::Missing
        && described_service(&ip.description) == Some(&owner.id.key())
        && ip.created_at.is_some()
        && ip.created_at <= failed.balancer.updated_at
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pause_between_replacements_doubles_up_to_half_an_hour() {
        for (count, seconds) in [(0, 15), (1, 15), (2, 30), (3, 60), (7, 960), (8, 1800), (u32::MAX, 1800)] {
            let earlier = Replacements { count, ..Replacements::default() };
            assert_eq!(next_is_due(&earlier), Timestamp::from_second(seconds).unwrap(), "{count}");
        }
    }
}
