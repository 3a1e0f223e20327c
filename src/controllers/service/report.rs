//! Publishes the outcome of a reconcile: the Service's status, its Events and the metrics. It also says when the next
//! reconcile is due.

use std::time::{Duration, Instant};

use jiff::Timestamp;

use super::observe::ObservedService;
use super::operation::{Operation, UnderWay};
use super::patch;
use super::plan::Plan;
use super::run_state::{Ending, ServiceReconcile};
use super::status::{StatusInput, as_on_record};
use crate::balancer::error::Error;
use crate::balancer::owner::Intent;
use crate::balancer::plan::Readiness;
use crate::balancer::reasons;
use crate::kubernetes::events::REMINDER_PERIOD;
use crate::kubernetes::queue::Requeue;
use crate::model::backoff::Backoff;
use crate::model::problem::Problem;
use crate::telemetry::metrics::Outcome;

const RESTART_PAUSE: Duration = Duration::from_millis(250);
/// How often a reconcile may start over before it waits longer each time.
const RESTARTS_WITHOUT_BACKOFF: u32 = 20;
const LONGEST_RESTART_PAUSE: Duration = Duration::from_secs(10);

pub async fn after_plan(
    run: &mut ServiceReconcile<'_>,
    observed: &ObservedService,
    plan: &Plan,
) -> Result<Requeue, Error> {
    match run.ending.clone() {
        Ending::NothingToTake { failures } => report_progress(run, observed, plan, failures).await?,
        Ending::Finalized => report_finalized(run, plan).await,
        Ending::WaitsToCreate | Ending::Created => {}
    }
    run.state.restarts = 0;
    Ok(match run.ending {
        // The balancer's manager says when it is this Service's turn.
        Ending::WaitsToCreate => Requeue::No,
        // Octavia takes far longer than all that is left, so the Services that wait for a create go first.
        Ending::Created => Requeue::AsRoutine,
        Ending::NothingToTake { .. } | Ending::Finalized => run.balancer.retry_in().map_or(Requeue::No, Requeue::After),
    })
}

pub async fn after_failure(run: &mut ServiceReconcile<'_>, error: Error) -> Requeue {
    if matches!(error, Error::Outdated) {
        run.state.restarts = run.state.restarts.saturating_add(1);
        return Requeue::After(pause_before_restart(run.state.restarts));
    }
    run.state.restarts = 0;
    count_failure(run);

    // What is wrong with the Service itself is known without the cloud.
    let mut plan = Plan { problems: run.owner.spec.problems.clone(), ..Plan::default() };
    plan.status.removing = run.owner.intent == Intent::Remove;
    if let Err(unreported) = publish(run, &plan, vec![error.to_string()]).await {
        tracing::warn!("{}: {unreported}", run.service.id);
    }
    Requeue::WithBackoff
}

fn pause_before_restart(restarts: u32) -> Duration {
    match restarts.saturating_sub(RESTARTS_WITHOUT_BACKOFF) {
        0 => RESTART_PAUSE,
        excess => Backoff::RECONCILE.after(excess).min(LONGEST_RESTART_PAUSE),
    }
}

async fn report_progress(
    run: &mut ServiceReconcile<'_>,
    observed: &ObservedService,
    plan: &Plan,
    failures: Vec<String>,
) -> Result<(), Error> {
    let status = &plan.status;
    for locked in status.waits_for.iter().chain(&status.waits_for_replacement) {
        run.shared.context.cloud.balancers.wait_for(locked, &run.service.id.key());
    }
    if let Some(delay) = status.again_after {
        run.balancer.retry_after(delay);
    }
    // A deletion that Octavia never ends must show in the metrics too.
    let being_removed = status.waits_for.first().filter(|_| status.removing);
    run.state.balancer_id = status.balancer.as_ref().map(|balancer| &balancer.id).or(being_removed).cloned();
    publish(run, plan, failures).await?;

    if !plan.is_settled() {
        return Ok(());
    }
    if status.readiness == Readiness::Ready {
        run.balancer.state.settle(&observed.owner, &observed.cloud, &plan.cloud_steps());
        run.state.write_retries.retain(|edit| plan.service_writes().any(|write| write.edit == *edit));
        if let Some(under_way) = run.state.under_way.take() {
            end_operation(run, under_way).await;
        }
    }
    // A protected Service that has vanished leaves nothing more to do once its pools are empty.
    if observed.owner.is_gone() && !status.removing && status.unverified.is_none() {
        run.ending = Ending::Finalized;
    }
    Ok(())
}

/// Its conditions are gone, so what was left alone is said in Events only.
async fn report_finalized(run: &ServiceReconcile<'_>, plan: &Plan) {
    for problem in &plan.problems {
        run.shared.events.warning(&run.service.id, problem.reason, &problem.message).await;
    }
    let since = run.state.under_way.map_or_else(Instant::now, |under_way| under_way.since);
    end_operation(run, UnderWay { operation: Operation::Delete, since }).await;
}

/// Events for what is new, and then the annotation and the status.
async fn publish(run: &mut ServiceReconcile<'_>, plan: &Plan, failures: Vec<String>) -> Result<(), Error> {
    let reason = failure_reason(run);
    warn_of_failures(run, reason, &failures).await;
    let failures = failures.into_iter().map(|message| Problem::blocker(reason, as_on_record(&run.service, message)));
    let failures: Vec<Problem> = failures.collect();
    let input = StatusInput {
        service: &run.service,
        owner: &run.owner,
        config: &run.shared.context.cloud.load_balancer_config,
        plan,
        failures: &failures,
        now: Timestamp::now(),
    };
    let mut report = input.report();

    if run.has_failed {
        // The failures have had their Events above.
        report.new_problems.retain(|problem| problem.reason != reason || plan.problems.contains(problem));
    }
    let quiet_for = run.state.last_warning.get_or_insert_with(Instant::now).elapsed();
    if report.new_problems.is_empty() {
        report.new_problems.extend(reminder(&plan.status.readiness, quiet_for));
    }
    for problem in &report.new_problems {
        run.state.last_warning = Some(Instant::now());
        warn(run, problem).await;
    }

    run.state.is_status_behind = true;
    if let Some(write) = &report.address_annotation {
        patch::edit_metadata(run.shared, &run.service, &write.edit).await?;
        tracing::info!("{}: {}", run.service.id, write.change);
    }
    if let Some(write) = &report.status {
        patch::set_status(run.shared, &run.service, write).await?;
        tracing::info!("{}: {}", run.service.id, write.change);
    }
    run.state.is_status_behind = false;
    Ok(())
}

/// A write that only waits for its retry has not failed again.
async fn warn_of_failures(run: &mut ServiceReconcile<'_>, reason: &'static str, failures: &[String]) {
    let events = &run.shared.events;
    if failures.is_empty() || !run.has_failed {
        return;
    }
    run.state.last_warning = Some(Instant::now());
    for failure in failures {
        events.failure(&run.service.id, reason, failure).await;
    }
}

fn failure_reason(run: &ServiceReconcile) -> &'static str {
    if run.owner.is_gone() {
        reasons::DELETE_FAILED
    } else if run.state.under_way.is_some_and(|under_way| under_way.operation == Operation::UpdateMembers) {
        reasons::UPDATE_FAILED
    } else {
        reasons::SYNC_FAILED
    }
}

fn reminder(readiness: &Readiness, quiet_for: Duration) -> Option<Problem> {
    match readiness {
        Readiness::Not { reason, message } if quiet_for >= REMINDER_PERIOD => Some(Problem::warning(reason, message)),
        _ => None,
    }
}

async fn warn(run: &ServiceReconcile<'_>, problem: &Problem) {
    let events =
        if reasons::is_from_provider(problem.reason) { &run.shared.provider_events } else { &run.shared.events };
    if run.owner.is_gone() {
        // It has no conditions to remember what was said.
        events.warn_once(&run.service.id, problem.reason, &problem.message).await;
    } else if run.state.is_status_behind {
        events.failure(&run.service.id, problem.reason, &problem.message).await;
    } else {
        events.warning(&run.service.id, problem.reason, &problem.message).await;
    }
}

/// Call before a write to the cloud that the operator would want to know of.
pub async fn begin_operation(run: &mut ServiceReconcile<'_>, observed: &ObservedService, plan: &Plan) {
    let operation = if plan.status.removing {
        Operation::Delete
    } else {
        Operation::after(run.balancer.state.changed_since_settled(&observed.owner, &observed.cloud))
    };
    if run.state.under_way.is_some_and(|under_way| !operation.takes_over_from(under_way.operation)) {
        return;
    }
    run.state.under_way = Some(UnderWay { operation, since: Instant::now() });
    if let Some(event) = operation.first_event() {
        run.shared.events.normal(&run.service.id, event.reason, event.message).await;
    }
}

async fn end_operation(run: &ServiceReconcile<'_>, under_way: UnderWay) {
    under_way.count(run.shared.context.cloud.label(), Outcome::Succeeded);
    for reason in reasons::OF_FAILURES {
        run.shared.events.resolved(&run.service.id, reason);
    }
    let event = under_way.operation.last_event();
    run.shared.events.normal(&run.service.id, event.reason, event.message).await;
}

pub fn count_failure(run: &mut ServiceReconcile) {
    run.has_failed = true;
    let before_any_write = UnderWay { operation: Operation::Ensure, since: run.began };
    run.state.under_way.unwrap_or(before_any_write).count(run.shared.context.cloud.label(), Outcome::Failed);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reconcile_that_keeps_starting_over_is_slowed_down() {
        assert_eq!(pause_before_restart(RESTARTS_WITHOUT_BACKOFF), RESTART_PAUSE);
        assert!(pause_before_restart(RESTARTS_WITHOUT_BACKOFF + 1) > RESTART_PAUSE);
        assert_eq!(pause_before_restart(u32::MAX), LONGEST_RESTART_PAUSE);
    }

    #[test]
    fn a_service_that_is_not_ready_is_said_so_again_before_its_event_expires() {
        let in_error = Readiness::Not { reason: reasons::IN_ERROR, message: "broken".into() };
        for (readiness, minutes, is_reminded) in
            [(&in_error, 29, false), (&in_error, 30, true), (&Readiness::Ready, 30, false)]
        {
            assert_eq!(
                reminder(readiness, Duration::from_mins(minutes)).is_some(),
                is_reminded,
                "{readiness:?} {minutes}"
            );
        }
    }
}
