//! Takes the next step of a Service's plan: first what must be stored on the Service, then the cloud's steps, which
//! the balancer takes, and last the removal of our finalizer.

use std::fmt::Display;
use std::time::Instant;

use super::observe::ObservedService;
use super::operation::{self, Operation, UnderWay};
use super::plan::{MetadataEdit, Plan, ServiceWrite, Step};
use super::run_state::{Ending, ServiceReconcile, view};
use super::{patch, precondition, report};
use crate::balancer::error::Error;
use crate::balancer::plan::{self as balancer, Action, Cause};
use crate::balancer::reasons;
use crate::balancer::reconcile::{Next, Taken, WriteOutcome, usual_pause};
use crate::controllers::driver::Applied;
use crate::model::change::Place;
use crate::telemetry::metrics;

pub async fn next_step(
    run: &mut ServiceReconcile<'_>,
    observed: &ObservedService,
    plan: &Plan,
) -> Result<Applied, Error> {
    let is_finalizing_due = plan.status.finalizer_removal.as_ref().is_some_and(|removal| removal.is_due);
    match plan.steps.first() {
        Some(Step::Record(write)) => write_to_service(run, observed, write).await,
        // It is due only when no step is left in the cloud.
        Some(Step::Finalize(write)) if is_finalizing_due => write_to_service(run, observed, write).await,
        _ => next_cloud_step(run, observed, plan).await,
    }
}

async fn write_to_service(
    run: &mut ServiceReconcile<'_>,
    observed: &ObservedService,
    write: &ServiceWrite,
) -> Result<Applied, Error> {
    if let Some(wait) = run.state.write_retries.wait_before(&write.edit, Instant::now()) {
        run.balancer.retry_after(wait.delay);
        run.ending = Ending::NothingToTake { failures: wait.failure.into_iter().collect() };
        return Ok(Applied::Finished);
    }
    let removes_the_finalizer = matches!(write.edit, MetadataEdit::RemoveFinalizers { .. });
    if removes_the_finalizer
        && !run.balancer.is_fresh_for_finalizing(&view(run.shared, observed), &observed.owner).await?
    {
        return Ok(Applied::PlanAgain);
    }

    let result = if observed.owner.is_gone() {
        Ok(())
    } else {
        patch::edit_metadata(run.shared, &observed.service, &write.edit).await
    };
    match result {
        Ok(()) => {
            tracing::info!("{}: {}", observed.service.id, write.change);
            count_attempt(run, write, None);
            if removes_the_finalizer {
                run.ending = Ending::Finalized;
                return Ok(Applied::Finished);
            }
        }
        Err(Error::Outdated) => return Err(Error::Outdated),
        Err(error) => {
            report::count_failure(run);
            run.balancer.distrust_earlier_reads();
            count_attempt(run, write, Some(&error));
        }
    }
    Ok(Applied::PlanAgain)
}

fn count_attempt(run: &mut ServiceReconcile, write: &ServiceWrite, error: Option<&dyn Display>) {
    let outcome = if error.is_some() { WriteOutcome::Unanswered } else { WriteOutcome::Succeeded };
    let pause_after = |attempts| usual_pause(outcome, attempts);
    run.state.write_retries.record(write.edit.clone(), &write.change.summary, error, Instant::now(), pause_after);
}

async fn next_cloud_step(
    run: &mut ServiceReconcile<'_>,
    observed: &ObservedService,
    plan: &Plan,
) -> Result<Applied, Error> {
    let cluster = view(run.shared, observed);
    let steps = plan.cloud_steps();
    match run.balancer.next_step(&cluster, &observed.owner, &observed.cloud, &steps, &plan.status).await? {
        Next::Take(step, action) => Ok(take_cloud_step(run, observed, plan, step, action).await),
        Next::PlanAgain => Ok(Applied::PlanAgain),
        Next::AdoptionPaused(message) => {
            run.shared.events.warn_once(&observed.service.id, reasons::ADOPTION_PAUSED, &message).await;
            Ok(Applied::PlanAgain)
        }
        Next::WaitToCreate => {
            report::begin_operation(run, observed, plan).await;
            run.ending = Ending::WaitsToCreate;
            Ok(Applied::Finished)
        }
        Next::Nothing { failures } => {
            run.ending = Ending::NothingToTake { failures };
            Ok(Applied::Finished)
        }
    }
}

async fn take_cloud_step(
    run: &mut ServiceReconcile<'_>,
    observed: &ObservedService,
    plan: &Plan,
    step: &balancer::Step,
    action: &Action,
) -> Applied {
    let only_if = precondition::of(run.shared, observed, action);
    let is_part_of_an_operation =
        step.change.place == Place::Cloud && matches!(step.cause, Cause::Difference | Cause::Repair(_));
    if is_part_of_an_operation {
        report::begin_operation(run, observed, plan).await;
    }
    match run.balancer.take(&observed.owner, step, action, &plan.status, &only_if).await {
        Taken::Written => {}
        Taken::Overtaken => return Applied::PlanAgain,
        Taken::Failed => {
            report::count_failure(run);
            return Applied::PlanAgain;
        }
    }

    let (events, id) = (&run.shared.events, &observed.service.id);
    let is_repairing_drift = run.state.under_way.is_some_and(|under_way| under_way.operation == Operation::RepairDrift);
    if is_part_of_an_operation && is_repairing_drift {
        metrics::drift_repaired(run.shared.context.cloud.label(), operation::drift_kind(action));
        let message = format!("the cloud no longer matched the Service; repaired: {}", step.change);
        events.warning(id, reasons::DRIFT_REPAIRED, &message).await;
    }
    if let Cause::Keeping(why) = &step.cause {
        events.normal(id, reasons::ADDRESS_KEPT, why).await;
    }
    match action {
        Action::CreateLoadBalancer(_) if step.cause == Cause::Replacement => {
            events.normal(id, reasons::REPLACING, "building a new load balancer; the old one serves meanwhile").await;
        }
        Action::MoveFloatingIp { balancers: [old, new], .. } => {
            events.normal(id, reasons::REPLACED, &format!("load balancer {new} has taken over from {old}")).await;
            // What is left is no drift, although the Service has not changed.
            run.state.under_way = Some(UnderWay { operation: Operation::Ensure, since: Instant::now() });
        }
        _ => {}
    }
    if matches!(action, Action::CreateLoadBalancer(_)) {
        run.ending = Ending::Created;
        return Applied::Finished;
    }
    Applied::PlanAgain
}
