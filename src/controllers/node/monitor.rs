//! Polls the servers of all Nodes that are not Ready, with one call.
//!
//! The pause between polls doubles until another Node stops being Ready. A list waits a minute for any of Nova's cells
//! that is silent, so while it is slow or fails, the servers are read one by one.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::{StreamExt, stream};

use super::observe::Observer;
use crate::cloud::failure;
use crate::controllers::context::Context;
use crate::kubernetes::node::{NodeInfo, SHUTDOWN};
use crate::model::backoff::Backoff;
use crate::model::ids::Uid;

/// The longest pauses that still show a stopped server within 15 s, and have a deleted one's Node gone within 45 s.
const LONGEST_WHILE_RUNNING: Duration = Duration::from_secs(10);
const LONGEST_WHILE_STOPPED: Duration = Duration::from_secs(30);
const LONGEST_WHILE_FAILING: Duration = Duration::from_secs(30);
/// How long a list, or the read of one server, is waited for before the others are read without it.
const PATIENCE: Duration = Duration::from_secs(5);
const READS_AT_ONCE: usize = 8;

/// Calls `on_polled` for each such Node after each poll, with the reason if its server could not be read. Never
/// returns.
pub async fn run(
    context: &Context,
    observer: &Observer,
    period: Duration,
    on_polled: impl Fn(&NodeInfo, Option<String>),
) {
    let mut pacing = Pacing::new(period, Instant::now());
    loop {
        tokio::time::sleep(period).await;
        let not_ready = nodes_to_poll(context);
        pacing.watch(&not_ready);

        let now = Instant::now();
        if !pacing.is_due(now) {
            continue;
        }
        let read_meanwhile = async {
            tokio::time::sleep(PATIENCE).await;
            loop {
                read_one_by_one(context, observer, &on_polled).await;
                tokio::time::sleep(LONGEST_WHILE_RUNNING.max(period)).await;
            }
        };
        let listed = tokio::select! {
            listed = context.cloud.compute.catch_up(now) => listed,
            never = read_meanwhile => never,
        };
        match listed {
            Ok(()) => {
                pacing.poll_succeeded(now, &not_ready);
                for node in &not_ready {
                    on_polled(node, None);
                }
            }
            Err(error) => {
                pacing.poll_failed(now, |failures| Backoff::RECONCILE.after(failures));
                tracing::warn!("cannot list the servers of the Nodes that are not Ready, so reading each: {error}");
                read_one_by_one(context, observer, &on_polled).await;
            }
        }
    }
}

fn nodes_to_poll(context: &Context) -> Vec<Arc<NodeInfo>> {
    let region = context.cloud.region();
    let mut nodes = context.nodes();
    nodes.retain(|node| !node.ready && node.server_id(&region).is_some());
    nodes
}

async fn read_one_by_one(context: &Context, observer: &Observer, on_polled: &impl Fn(&NodeInfo, Option<String>)) {
    observer.note_failed_list();
    let read = |node: Arc<NodeInfo>| async move {
        let Some(server_id) = node.server_id(&context.cloud.region()) else { return };
        match tokio::time::timeout(PATIENCE, context.cloud.compute.read_server(server_id)).await {
            Ok(Ok(_)) => on_polled(&node, None),
            Ok(Err(error)) => {
                tracing::debug!("{}: cannot read its server: {error}", node.id);
                on_polled(&node, Some(failure::in_words(&error)));
            }
            Err(_) => {
                tracing::debug!("{}: Nova is slow to show its server", node.id);
                on_polled(&node, Some(failure::NO_ANSWER.to_owned()));
            }
        }
    };
    stream::iter(nodes_to_poll(context)).for_each_concurrent(READS_AT_ONCE, read).await;
}

/// When the next poll is due. It has no clock of its own.
struct Pacing {
    /// `--node-monitor-period`.
    period: Duration,
    watched: BTreeSet<Uid>,
    last_poll: Instant,
    pause: Duration,
    failures: u32,
}

impl Pacing {
    fn new(period: Duration, now: Instant) -> Self {
        Self { period, watched: BTreeSet::new(), last_poll: now, pause: period, failures: 0 }
    }

    fn watch(&mut self, not_ready: &[Arc<NodeInfo>]) {
        let uids: BTreeSet<Uid> = not_ready.iter().map(|node| node.id.uid.clone()).collect();
        let has_new_node = !uids.is_subset(&self.watched);
        self.watched = uids;
        if has_new_node && self.failures == 0 {
            self.pause = self.period;
        }
    }

    fn is_due(&self, now: Instant) -> bool {
        !self.watched.is_empty() && now.duration_since(self.last_poll) >= self.pause
    }

    fn poll_succeeded(&mut self, began: Instant, not_ready: &[Arc<NodeInfo>]) {
        let all_are_stopped = not_ready.iter().all(|node| node.has_taint(SHUTDOWN));
        let longest = if all_are_stopped { LONGEST_WHILE_STOPPED } else { LONGEST_WHILE_RUNNING };
        self.last_poll = began;
        self.failures = 0;
        self.pause = self.pause.saturating_mul(2).min(longest).max(self.period);
    }

    fn poll_failed(&mut self, began: Instant, backoff: impl Fn(u32) -> Duration) {
        self.last_poll = began;
        self.failures += 1;
        // The first two delays of the backoff are far shorter than the usual period.
        self.pause = backoff(self.failures + 2).min(LONGEST_WHILE_FAILING);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::controllers::node::testing::node;

    #[derive(Clone, Copy)]
    enum Nova {
        Answers,
        Fails,
    }

    /// One Node for each letter. A capital is a Node whose server is stopped.
    fn not_ready(letters: &str) -> Vec<Arc<NodeInfo>> {
        let mut nodes = Vec::new();
        for letter in letters.chars() {
            let mut node = if letter.is_uppercase() { node("w").tainted(SHUTDOWN) } else { node("w") };
            node.id.uid = letter.to_string().into();
            nodes.push(Arc::new(node));
        }
        nodes
    }

    /// The seconds at which polls are made in 100 s. The Nodes are `at_first`, and from second 40 on `later`.
    fn polls(period: u64, at_first: &str, later: &str, nova: Nova) -> Vec<u64> {
        let start = Instant::now();
        let mut pacing = Pacing::new(Duration::from_secs(period), start);
        let mut seconds = Vec::new();
        for second in (period..=100).step_by(period as usize) {
            let now = start + Duration::from_secs(second);
            let nodes = not_ready(if second < 40 { at_first } else { later });
            pacing.watch(&nodes);
            if !pacing.is_due(now) {
                continue;
            }
            seconds.push(second);
            match nova {
                Nova::Answers => pacing.poll_succeeded(now, &nodes),
                Nova::Fails => pacing.poll_failed(now, |failures| Backoff::RECONCILE.exactly_after(failures)),
            }
        }
        seconds
    }

    #[test]
    fn polls_slow_down_until_another_node_stops_being_ready() {
        for (case, period, at_first, later, nova, expected) in [
            ("all are Ready", 5, "", "", Nova::Answers, vec![]),
            ("a running server, for a while", 5, "a", "", Nova::Answers, vec![5, 15, 25, 35]),
            ("a stopped server", 5, "A", "A", Nova::Answers, vec![5, 15, 35, 65, 95]),
            ("a second stopped server", 5, "A", "AB", Nova::Answers, vec![5, 15, 35, 40, 50, 70, 100]),
            ("one of two is running", 5, "Ab", "", Nova::Answers, vec![5, 15, 25, 35]),
            ("a long period", 45, "a", "a", Nova::Answers, vec![45, 90]),
            ("a new Node does not end the backoff", 5, "a", "ab", Nova::Fails, vec![5, 10, 20, 40, 70, 100]),
        ] {
            assert_eq!(polls(period, at_first, later, nova), expected, "{case}");
        }
    }
}
