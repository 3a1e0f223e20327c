//! Decides when the next reconcile is due, and which changes to Nodes call for one sooner.

use std::time::Duration;

use crate::kubernetes::node::NodeInfo;
use crate::kubernetes::queue::Requeue;
use crate::kubernetes::store::Changed;
use crate::model::backoff::Backoff;

const LONGEST_RETRY: Duration = Duration::from_secs(60);

/// How a batch of writes went.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    /// Whatever failed has a pause of its own.
    Done,
    MustRetry,
}

/// What one reconcile has achieved.
pub struct Progress {
    pub cloud_writes: Outcome,
    pub conditions: Outcome,
    /// The plan's work in the cloud, before the writes and after them.
    pub work_before: usize,
    pub work_left: usize,
    /// How long until a write with a pause of its own is due again.
    pub next_attempt: Option<Duration>,
}

impl Progress {
    pub fn requeue(&self) -> Requeue {
        if self.cloud_writes == Outcome::MustRetry || self.conditions == Outcome::MustRetry {
            return Requeue::WithBackoff;
        }
        if self.work_left == 0 {
            return self.next_attempt.map_or(Requeue::No, Requeue::After);
        }
        // A refusal leaves something to undo. Work that will not shrink waits ever longer.
        if self.work_left < self.work_before { Requeue::After(Duration::ZERO) } else { Requeue::WithBackoff }
    }
}

/// The pauses between reconciles.
pub struct Schedule {
    period: Option<Duration>,
    failures: u32,
}

impl Schedule {
    pub fn new(period: Duration, resync_period: Duration) -> Self {
        // Each refresh of the inventory starts a reconcile, so a period that is no shorter would only double the reads.
        Self { period: (period < resync_period).then_some(period), failures: 0 }
    }

    /// `None` means until something changes or the inventory is refreshed.
    pub fn pause_after(&mut self, requeue: Requeue) -> Option<Duration> {
        self.failures = if requeue == Requeue::WithBackoff { self.failures + 1 } else { 0 };
        let asked_for = match requeue {
            Requeue::WithBackoff => Some(retry_pause(self.failures)),
            Requeue::After(pause) => Some(pause),
            Requeue::No | Requeue::AsRoutine => None,
        };
        [asked_for, self.period].into_iter().flatten().min()
    }
}

/// How long a burst of changes may put a reconcile off. Each reconcile walks all Nodes and writes all routes, so a large
/// cluster has fewer.
pub fn longest_burst(nodes: usize) -> Duration {
    Duration::from_millis(nodes as u64).clamp(Duration::from_secs(1), Duration::from_secs(5))
}

pub fn retry_pause(failures: u32) -> Duration {
    Backoff::RECONCILE.after(failures).min(LONGEST_RETRY)
}

/// Our own conditions do not matter here: the reconcile after each refresh checks those.
pub fn matters_to_routes(change: &Changed<NodeInfo>) -> bool {
    let has_pod_cidrs = change.old.iter().chain(&change.new).any(|node| !node.pod_cidrs.is_empty());
    if !has_pod_cidrs {
        return false;
    }
    let (Some(old), Some(new)) = (&change.old, &change.new) else { return true };
    let is_another_node = old.id.uid != new.id.uid || old.cloud != new.cloud;
    let has_another_server = old.provider_id != new.provider_id || old.system_uuid != new.system_uuid;
    let needs_other_routes = old.addresses != new.addresses || old.pod_cidrs != new.pod_cidrs;
    let kubelet_is_back = old.silent && !new.silent;
    let initialisation_changed = old.is_uninitialised() != new.is_uninitialised();
    is_another_node || has_another_server || needs_other_routes || kubelet_is_back || initialisation_changed
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use k8s_openapi::api::core::v1::Taint;

    use super::*;
    use crate::controllers::route::network_condition::routed;
    use crate::controllers::route::plan::tests::fixtures::node;

    fn seconds(count: u64) -> Duration {
        Duration::from_secs(count)
    }

    #[test]
    fn work_that_shrinks_goes_on_at_once_and_work_that_does_not_backs_off() {
        use Outcome::{Done, MustRetry};
        let soon = Some(seconds(7));
        for (case, cloud_writes, conditions, work_before, work_left, next_attempt, expected) in [
            ("settled", Done, Done, 0, 0, None, Requeue::No),
            ("all done", Done, Done, 3, 0, None, Requeue::No),
            ("a refused write is due later", Done, Done, 3, 0, soon, Requeue::After(seconds(7))),
            ("less is left", Done, Done, 3, 2, soon, Requeue::After(Duration::ZERO)),
            ("as much is left", Done, Done, 3, 3, soon, Requeue::WithBackoff),
            ("a cloud write failed", MustRetry, Done, 3, 0, soon, Requeue::WithBackoff),
            ("a condition failed", Done, MustRetry, 0, 0, None, Requeue::WithBackoff),
        ] {
            let progress = Progress { cloud_writes, conditions, work_before, work_left, next_attempt };
            assert_eq!(progress.requeue(), expected, "{case}");
        }
    }

    #[test]
    fn a_period_counts_only_if_it_is_shorter_than_that_of_the_refreshes() {
        for (period, requeue, expected) in [
            (50, Requeue::No, None),
            (50, Requeue::After(seconds(200)), Some(200)),
            (10, Requeue::No, Some(10)),
            (10, Requeue::After(seconds(200)), Some(10)),
            (10, Requeue::After(seconds(3)), Some(3)),
        ] {
            let pause = Schedule::new(seconds(period), seconds(50)).pause_after(requeue);
            assert_eq!(pause, expected.map(seconds), "{period} s, {requeue:?}");
        }
    }

    #[test]
    fn the_pause_after_failures_doubles_up_to_a_minute_and_starts_anew_after_a_success() {
        let mut schedule = Schedule::new(Duration::MAX, seconds(50));
        for _ in 0..2 {
            for longest in [1, 2, 4, 8, 16, 32, 60, 60].map(seconds) {
                let pause = schedule.pause_after(Requeue::WithBackoff).unwrap();
                assert!((longest * 3 / 4..=longest).contains(&pause), "{pause:?} for {longest:?}");
            }
            assert_eq!(schedule.pause_after(Requeue::No), None);
        }
    }

    fn change(old: Option<NodeInfo>, new: Option<NodeInfo>) -> Changed<NodeInfo> {
        Changed { old: old.map(Arc::new), new: new.map(Arc::new) }
    }

    #[test]
    fn an_edit_of_a_node_matters_if_it_can_change_its_routes() {
        type Edit = fn(&mut NodeInfo);
        let taint: Edit = |node| {
            node.taints
                .push(Taint { key: "node.cloudprovider.kubernetes.io/uninitialized".into(), ..Taint::default() });
        };
        // Whether the edit matters, and whether its reverse does.
        let cases: [(&str, Edit, bool, bool); 9] = [
            ("UID", |node| node.id.uid = "other".into(), true, true),
            ("providerID", |node| node.provider_id = "openstack:///b".into(), true, true),
            ("system UUID", |node| node.system_uuid = "b".into(), true, true),
            ("addresses", |node| node.addresses.clear(), true, true),
            ("pod CIDRs", |node| node.pod_cidrs.clear(), true, true),
            ("the taint of a new Node", taint, true, true),
            ("it falls silent", |node| node.silent = true, false, true),
            ("readiness", |node| node.ready = true, false, false),
            ("our condition", |node| node.network_unavailable = Some(routed(None)), false, false),
        ];
        for (case, edit, matters, reverse_matters) in cases {
            let old = node("a", "10.0.0.5", "10.244.1.0/24");
            let mut new = old.clone();
            edit(&mut new);
            assert_eq!(matters_to_routes(&change(Some(old.clone()), Some(new.clone()))), matters, "{case}");
            assert_eq!(matters_to_routes(&change(Some(new), Some(old))), reverse_matters, "{case}, reversed");
        }
    }

    #[test]
    fn a_node_that_comes_or_goes_matters_if_it_has_a_pod_cidr() {
        for (pod_cidrs, matters) in [("10.244.1.0/24", true), ("", false)] {
            let node = node("a", "10.0.0.5", pod_cidrs);
            assert_eq!(matters_to_routes(&change(None, Some(node.clone()))), matters);
            assert_eq!(matters_to_routes(&change(Some(node), None)), matters);
        }
    }
}
