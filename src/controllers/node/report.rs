//! Tells the operator what happened to a Node, in Events, the log and metrics, and notes how its reconcile ended.
//!
//! A lasting problem is one Event, and a failure that repeats is one with a rising count.
//! The condition that goes with it is a step of the plan.

use std::time::Instant;

use jiff::Timestamp;

use super::error::ReconcileError;
use super::matching::Identity;
use super::observed::CloudView;
use super::plan::{Initialisation, Status, Step};
use super::problems::REASONS;
use super::requeue::{self, Outcome};
use super::shared::Shared;
use super::triggers::QueueKind;
use crate::kubernetes::node::{Condition, NodeInfo};
use crate::kubernetes::queue::Requeue;
use crate::model::backoff::Backoff;
use crate::model::plan::Step as _;
use crate::model::problem::Problem;
use crate::telemetry::metrics;

const SYNCED: &str = "Synced";
const SYNC_FAILED: &str = "SyncFailed";
const DELETING: &str = "DeletingNode";
const DELETING_FAILED: &str = "DeletingNodeFailed";

/// `queue` is the Node's queue when the reconcile began.
pub fn success(shared: &Shared, node: &NodeInfo, queue: QueueKind, status: &Status) -> Requeue {
    let name = &node.id.name;
    shared.events.resolved(&node.id, SYNC_FAILED);
    let outcome = if status.awaits_confirmation() {
        Outcome::AwaitsConfirmation { missing_for: shared.observer.absences.missing_for(name).unwrap_or_default() }
    } else if queue == QueueKind::Initialisation && is_still_uninitialised(shared, name) {
        Outcome::StillUninitialised
    } else {
        Outcome::Settled
    };
    let backoff = |failures| Backoff::RECONCILE.after(failures);
    shared.states.update(name, |state| requeue::after_success(outcome, state, Instant::now(), backoff))
}

fn is_still_uninitialised(shared: &Shared, name: &str) -> bool {
    let current = shared.context.node(name);
    current.is_some_and(|node| shared.settings.should_initialise(&node))
}

pub async fn failure(shared: &Shared, node: &NodeInfo, cloud: Option<&CloudView>, error: &ReconcileError) -> Requeue {
    let name = &node.id.name;
    let message = error.to_string();
    if let ReconcileError::Delete { .. } = error {
        let backoff = |failures| Backoff::RECONCILE.after(failures);
        shared.states.update(name, |state| requeue::postpone_deletion(state, Instant::now(), backoff));
        shared.lifecycle_events.failure(&node.id, DELETING_FAILED, &message).await;
    }
    if counts_as_failed_write(error, cloud) {
        shared.states.update(name, |state| state.write_failed = true);
    }
    shared.events.failure(&node.id, SYNC_FAILED, &message).await;
    Requeue::WithBackoff
}

/// Such a Node is left out of the monitor's polls. It stays in them while the cloud is the trouble, as a poll that
/// succeeds shows that to be over.
fn counts_as_failed_write(error: &ReconcileError, cloud: Option<&CloudView>) -> bool {
    let is_failed_read = matches!(error, ReconcileError::ReadServer(_));
    let cloud_is_unavailable = matches!(cloud, Some(CloudView::Unavailable | CloudView::Failing(_)));
    !is_failed_read && !cloud_is_unavailable
}

pub async fn step_done(shared: &Shared, node: &NodeInfo, step: &Step) {
    let id = &node.id;
    if let Step::Delete { server_id } = step {
        // Only afterwards, so that a deletion that a webhook keeps refusing is not announced each time.
        let message = format!("Deleting Node {} because server {server_id} no longer exists", id.name);
        shared.lifecycle_events.normal(id, DELETING, &message).await;
    }
    for change in step.changes() {
        tracing::info!("{id}: {change}");
    }
    if let Step::Edit(edit) = step
        && let Some(Initialisation { server_id, evidence }) = &edit.initialisation
    {
        let since_creation = Timestamp::now().duration_since(node.created);
        metrics::node_initialised(shared.context.cloud.label(), since_creation.try_into().unwrap_or_default());
        let message = format!("Node synced successfully: it is server {server_id}, known by {evidence}");
        shared.events.normal(id, SYNCED, &message).await;
    }
}

pub fn match_result(shared: &Shared, node: &NodeInfo, identity: &Identity) {
    let unmatched = matches!(identity, Identity::Unmatched(_));
    shared.states.update(&node.id.name, |state| state.unmatched = unmatched);
    unmatched_nodes(shared);
}

pub fn unmatched_nodes(shared: &Shared) {
    metrics::unmatched_nodes(shared.context.cloud.label(), shared.states.count_unmatched() as u64);
}

pub async fn problems(shared: &Shared, node: &NodeInfo, problems: &[Problem]) {
    for reason in REASONS {
        match event_for(reason, problems, node.problem.as_ref()) {
            ProblemEvent::Due(message) => shared.events.warn_once(&node.id, reason, message).await,
            ProblemEvent::AlreadySent => {}
            ProblemEvent::NoProblem => shared.events.resolved(&node.id, reason),
        }
    }
}

#[derive(Debug, PartialEq)]
enum ProblemEvent<'a> {
    Due(&'a str),
    AlreadySent,
    NoProblem,
}

/// An Event is due for a problem that the Node's `condition` does not tell of yet.
fn event_for<'a>(reason: &str, problems: &'a [Problem], condition: Option<&Condition>) -> ProblemEvent<'a> {
    let Some(problem) = problems.iter().find(|problem| problem.reason == reason) else {
        return ProblemEvent::NoProblem;
    };
    match condition {
        Some(condition) if condition.message.contains(&problem.message) => ProblemEvent::AlreadySent,
        _ => ProblemEvent::Due(&problem.message),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::controllers::node::problems::{DUPLICATE_NODE, INVALID_NODE_IP, WRONG_PROJECT, condition};
    use crate::controllers::node::testing::missing;
    use crate::openstack::Error;

    #[test]
    fn trouble_with_the_cloud_alone_is_no_failed_write() {
        let read_error = || Error::unreadable("reading", "no reply");
        for (case, error, cloud, expected) in [
            ("a write", ReconcileError::KeepsChanging, CloudView::from(Ok(missing())), true),
            ("a read and a write", ReconcileError::KeepsChanging, CloudView::Failed(read_error()), true),
            ("a read", ReconcileError::ReadServer(read_error()), CloudView::Failed(read_error()), false),
            ("a write with no cloud", ReconcileError::KeepsChanging, CloudView::Unavailable, false),
        ] {
            assert_eq!(counts_as_failed_write(&error, Some(&cloud)), expected, "{case}");
        }
    }

    #[test]
    fn an_event_is_due_for_each_problem_that_the_condition_lacks() {
        let bad_ip = Problem::warning(INVALID_NODE_IP, "bad IP");
        let problems = [bad_ip.clone(), Problem::warning(DUPLICATE_NODE, "also Node b")];
        for (reason, recorded, expected) in [
            (DUPLICATE_NODE, vec![], ProblemEvent::Due("also Node b")),
            (DUPLICATE_NODE, vec![bad_ip.clone()], ProblemEvent::Due("also Node b")),
            (DUPLICATE_NODE, vec![Problem::warning(DUPLICATE_NODE, "also Node c")], ProblemEvent::Due("also Node b")),
            (DUPLICATE_NODE, problems.to_vec(), ProblemEvent::AlreadySent),
            (INVALID_NODE_IP, vec![bad_ip], ProblemEvent::AlreadySent),
            (WRONG_PROJECT, vec![Problem::warning(WRONG_PROJECT, "ended")], ProblemEvent::NoProblem),
        ] {
            assert_eq!(event_for(reason, &problems, condition(&recorded).as_ref()), expected, "{recorded:?}");
        }
    }
}
