//! Runs the reconciles of the queued keys, and queues each again as its outcome asks.

use std::collections::HashMap;
use std::time::Duration;

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::time::Instant;

use super::order::{Order, Priority};
use super::timers::Timers;
use crate::model::backoff::Backoff;
use crate::telemetry::{CloudLabel, metrics};

/// How long the queue sleeps while no timer is set.
const IDLE_SLEEP: Duration = Duration::from_secs(300);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Requeue {
    No,
    /// Nothing failed, but something is due after this long.
    After(Duration),
    /// More can be done now, at the pace of a routine check.
    AsRoutine,
    WithBackoff,
}

pub struct Queue {
    name: &'static str,
    cloud: CloudLabel,
    state: Mutex<State>,
    wake: Notify,
}

#[derive(Default)]
struct State {
    order: Order,
    timers: Timers,
    /// How many reconciles of a key have failed in a row.
    failures: HashMap<String, u32>,
}

struct Finished {
    key: String,
    began: Instant,
    requeue: Requeue,
}

impl Queue {
    /// `name` and `cloud` label the `workqueue_*` metrics.
    pub fn new(name: &'static str, cloud: &CloudLabel) -> Self {
        Self { name, cloud: cloud.clone(), state: Mutex::default(), wake: Notify::new() }
    }

    pub fn add(&self, key: &str) {
        self.add_as(key, Priority::Change);
    }

    /// For a check that will likely find nothing. It lets several changes go first, and leaves them some workers.
    pub fn add_routine(&self, key: &str) {
        self.add_as(key, Priority::Routine);
    }

    fn add_as(&self, key: &str, priority: Priority) {
        let mut state = self.state.lock();
        let is_new = !state.order.is_requested(key);
        state.order.request(key, priority, Instant::now());
        if is_new {
            let is_retry = state.failures.contains_key(key);
            metrics::queue_added(&self.cloud, self.name, state.order.depth(), is_retry);
            self.wake.notify_one();
        }
    }

    /// The earliest of several requests counts.
    pub fn add_after(&self, key: &str, delay: Duration) {
        let Some(due_at) = Instant::now().checked_add(delay) else { return };
        let mut state = self.state.lock();
        if state.timers.due_at(key).is_none_or(|already_due_at| due_at < already_due_at) {
            state.timers.set(key, due_at);
            self.wake.notify_one();
        }
    }

    /// Never returns. Dropping the future drops every reconcile that is under way.
    pub async fn run<F: Future<Output = Requeue>>(&self, workers: usize, reconcile: impl Fn(String) -> F) {
        let workers = workers.max(1);
        let mut running = FuturesUnordered::new();
        loop {
            let next_timer = self.fire_timers();
            while running.len() < workers {
                let Some(key) = self.start_next(workers) else { break };
                let work = reconcile(key.clone());
                running.push(async move {
                    let began = Instant::now();
                    Finished { key, began, requeue: work.await }
                });
            }
            tokio::select! {
                Some(finished) = running.next() => self.finish(&finished),
                () = self.wake.notified() => {}
                () = tokio::time::sleep_until(next_timer) => {}
            }
            // Reconciles that find nothing to do never wait, and a thousand of them must not hog the thread.
            tokio::task::yield_now().await;
        }
    }

    /// Queues the keys whose time has come. Returns when to look again.
    fn fire_timers(&self) -> Instant {
        let now = Instant::now();
        loop {
            // The lock is released at the end of this statement, as `add` takes it too.
            let Some(key) = self.state.lock().timers.pop_due(now) else { break };
            self.add(&key);
        }
        self.state.lock().timers.earliest().unwrap_or(now + IDLE_SLEEP)
    }

    fn start_next(&self, workers: usize) -> Option<String> {
        let mut state = self.state.lock();
        let next = state.order.start_next(workers)?;
        state.timers.cancel(&next.key);
        metrics::queue_started(&self.cloud, self.name, state.order.depth(), next.since.elapsed());
        Some(next.key)
    }

    fn finish(&self, Finished { key, began, requeue }: &Finished) {
        metrics::queue_finished(&self.cloud, self.name, began.elapsed());
        let failures = self.state.lock().finish(key, *requeue);
        match requeue {
            Requeue::No => {}
            Requeue::AsRoutine => self.add_routine(key),
            Requeue::After(delay) => self.add_after(key, *delay),
            Requeue::WithBackoff => self.add_after(key, Backoff::RECONCILE.after(failures)),
        }
    }
}

impl State {
    /// Returns how many reconciles of the key have now failed in a row.
    fn finish(&mut self, key: &str, requeue: Requeue) -> u32 {
        self.order.finish(key, Instant::now());
        if requeue != Requeue::WithBackoff {
            self.failures.remove(key);
            return 0;
        }
        let failures = self.failures.entry(key.to_owned()).or_default();
        *failures = failures.saturating_add(1);
        *failures
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;

    /// The whole seconds at which each reconcile began, on a paused clock.
    async fn starts(queue: &Queue, takes: u64, outcome: impl Fn(usize) -> Requeue) -> Vec<(String, u64)> {
        let zero = Instant::now();
        let seen = RefCell::new(Vec::new());
        let run = queue.run(4, |key| {
            seen.borrow_mut().push((key.clone(), zero.elapsed().as_secs_f64().ceil() as u64));
            let count = seen.borrow().len();
            let outcome = &outcome;
            async move {
                if key == "busy" && count == 1 {
                    queue.add(&key);
                    queue.add(&key);
                }
                tokio::time::sleep(Duration::from_secs(takes)).await;
                outcome(count)
            }
        });
        assert!(tokio::time::timeout(Duration::from_secs(3600), run).await.is_err());
        seen.into_inner()
    }

    #[tokio::test(start_paused = true)]
    async fn requests_during_a_reconcile_become_one_more_and_hold_up_no_other_key() {
        let queue = Queue::new("test", &CloudLabel::NONE);
        queue.add("busy");
        queue.add("other");
        let expected = [("busy".into(), 0), ("other".into(), 0), ("busy".into(), 10)];
        assert_eq!(starts(&queue, 10, |_| Requeue::No).await, expected);
    }

    #[tokio::test(start_paused = true)]
    async fn changes_go_before_routine_checks_and_each_key_runs_once() {
        let queue = Queue::new("test", &CloudLabel::NONE);
        for key in ["a", "b", "c"] {
            queue.add_routine(key);
        }
        queue.add("new");
        queue.add("c");
        queue.add_routine("new");
        let order: Vec<String> = starts(&queue, 1, |_| Requeue::No).await.into_iter().map(|(key, _)| key).collect();
        assert_eq!(order, ["new", "c", "a", "b"]);
    }

    #[tokio::test(start_paused = true)]
    async fn a_stream_of_changes_does_not_starve_a_routine_check() {
        let queue = Queue::new("test", &CloudLabel::NONE);
        queue.add_routine("check");
        for number in 0..20 {
            queue.add(&number.to_string());
        }
        let order = starts(&queue, 1, |_| Requeue::No).await;
        assert_eq!(order.iter().position(|(key, _)| key == "check"), Some(8));
    }

    #[tokio::test(start_paused = true)]
    async fn slow_routine_checks_leave_a_worker_for_a_change() {
        let queue = Queue::new("test", &CloudLabel::NONE);
        for number in 0..8 {
            queue.add_routine(&number.to_string());
        }
        queue.add_after("change", Duration::from_secs(1));
        assert!(starts(&queue, 60, |_| Requeue::No).await.contains(&("change".into(), 1)));
    }

    #[tokio::test(start_paused = true)]
    async fn failures_are_retried_ever_more_slowly_until_one_reconcile_succeeds() {
        let queue = Queue::new("test", &CloudLabel::NONE);
        queue.add("key");
        let runs = starts(&queue, 0, |count| if count < 12 { Requeue::WithBackoff } else { Requeue::No }).await;
        let pauses: Vec<u64> = runs.windows(2).map(|pair| pair[1].1 - pair[0].1).collect();
        assert_eq!(pauses.len(), 11);
        assert!(pauses[0] <= 1 && (224..=301).contains(&pauses[10]), "{pauses:?}");
    }
}
