//! What this term of leadership has learnt. It saves reads, and writes that would be refused, and it is evidence
//! where the cloud has no tags. Nothing is harmed by losing it.
//!
//! It has no clock: the caller says what time it is.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use ipnet::IpNet;

use super::failed_write::FailedWrite;
use super::plan::status::Status;
use super::plan::step::Step;
use crate::kubernetes::node::NodeInfo;
use crate::model::backoff::Backoff;
use crate::model::ids::{PortId, RouterId, SubnetId, Uid};
use crate::openstack::neutron::{Route, Router};

/// How long before a limit is tried again, in case an administrator has raised it.
const LIMIT_RETRY: Duration = Duration::from_secs(300);
/// The longest pause after a removal that failed for want of an answer.
const OUTAGE_RETRY: Duration = Duration::from_secs(60);
const TAG_RETRY: Duration = Duration::from_secs(3600);
/// How long a failed addition is remembered after it was due again, so that a repeat of it waits longer.
const FAILED_ADDITION_KEPT: Duration = Duration::from_secs(300);
/// How long a subnet that could not be shown to be the project's goes unread. Better credentials may come at any time.
const SUBNET_RETRY: Duration = Duration::from_secs(300);
/// So many removals in a row without an answer are worth an Event.
const FAILURES_WORTH_AN_EVENT: u32 = 3;
/// A refusal is unlikely to end soon, so its backoff starts this many doublings in.
const REFUSED_ADDITION_DOUBLINGS: u32 = 3;
const REFUSED_REMOVAL_DOUBLINGS: u32 = 2;
/// One for each IP family.
const MOST_ROUTES_OF_A_NODE: usize = 2;

#[derive(Default)]
pub struct ReconcileState {
    /// The routes seen to serve a Node, each with the port of its next hop.
    pub served_routes: HashMap<Route, Option<PortId>>,
    /// The routes that this process set out to add, and that it may therefore take back.
    pub added_routes: HashSet<Route>,
    /// Other identities under which this cluster has tagged ports, as their tags spell them.
    pub former_identities: BTreeSet<String>,
    pub failed_additions: HashMap<Route, FailedAddition>,
    /// The pod CIDRs whose route, pair or tags could not be removed.
    pub failed_removals: HashMap<IpNet, FailedRemoval>,
    /// The CIDRs of the subnets that have been read. Another project's subnet has `None`.
    pub subnets: HashMap<SubnetId, Option<IpNet>>,
    /// When the subnets that have `None` are forgotten.
    subnet_retry_at: Option<Instant>,
    /// Addresses of Nodes that were looked up in vain. From then on the inventory's refreshes will do.
    pub addresses_looked_up: BTreeSet<IpAddr>,
    /// The last plan may change when another kubelet is heard.
    pub awaits_kubelets: bool,
    /// The departed Nodes that have nothing left. What their servers get later is not ours to remove.
    cleaned_up_nodes: HashSet<Uid>,
    /// What refused a tag, and until when to leave it be.
    refused_tags: HashMap<TagTarget, Instant>,
    named_limit: Option<NamedLimit>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Addition {
    Route,
    Pair,
}

#[derive(Clone, Debug)]
pub struct FailedAddition {
    pub addition: Addition,
    /// Without a request id, so that a repeated refusal does not rewrite the Node's condition.
    pub message: String,
    /// The whole error, for the Event.
    pub answer: String,
    /// How many routes the router, or pairs the port, held. With fewer there may be room.
    pub entries_held: usize,
    pub retry_at: Instant,
    pub failures: u32,
    /// How many of those its Event has counted. The first goes with the Node's condition.
    pub failures_counted: u32,
}

#[derive(Clone, Debug)]
pub struct FailedRemoval {
    pub retry_at: Instant,
    pub failures: u32,
    /// What was tried and what Neutron answered, if that is worth an Event and has not had one.
    pub event_message: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TagTarget {
    Port(PortId),
    Router(RouterId),
}

impl fmt::Display for TagTarget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Port(id) => id.fmt(f),
            Self::Router(id) => id.fmt(f),
        }
    }
}

/// A limit on routes that Neutron named in a refusal.
#[derive(Clone, Copy)]
struct NamedLimit {
    routes: usize,
    named_at: Instant,
}

impl ReconcileState {
    pub fn note_routes_to_add(&mut self, steps: &[Step]) {
        for step in steps {
            if let Step::AddRoute(addition) = step {
                self.added_routes.insert(addition.route);
            }
        }
    }

    pub fn note_failed_addition(
        &mut self,
        route: Route,
        addition: Addition,
        entries_held: usize,
        failure: &FailedWrite,
        now: Instant,
    ) {
        let earlier_failures = self.failed_additions.get(&route).map_or(0, |earlier| earlier.failures);
        let failures = earlier_failures.saturating_add(1);
        let pause = if failure.is_limit() {
            LIMIT_RETRY
        } else if failure.is_refusal() {
            Backoff::RECONCILE.after(failures.saturating_add(REFUSED_ADDITION_DOUBLINGS))
        } else {
            // The whole reconcile is retried with backoff.
            Duration::ZERO
        };
        let failed = FailedAddition {
            addition,
            message: failed_addition_message(route, addition, failure),
            answer: failure.to_string(),
            entries_held,
            retry_at: now + pause,
            failures,
            failures_counted: earlier_failures.max(1),
        };
        self.failed_additions.insert(route, failed);
    }

    /// `attempted` follows "could not", as "untag port 1" does.
    pub fn note_failed_removal(&mut self, cidr: IpNet, attempted: &str, failure: &FailedWrite, now: Instant) {
        let first = FailedRemoval { retry_at: now, failures: 0, event_message: None };
        let removal = self.failed_removals.entry(cidr).or_insert(first);
        removal.failures = removal.failures.saturating_add(1);
        let pause = if failure.is_refusal() {
            Backoff::RECONCILE.after(removal.failures.saturating_add(REFUSED_REMOVAL_DOUBLINGS))
        } else {
            Backoff::RECONCILE.after(removal.failures).min(OUTAGE_RETRY)
        };
        removal.retry_at = now + pause;
        if failure.is_refusal() || removal.failures >= FAILURES_WORTH_AN_EVENT {
            removal.event_message = Some(format!("Could not {attempted}, and will retry with backoff: {failure}"));
        }
    }

    pub fn must_wait_to_remove(&self, cidr: IpNet, now: Instant) -> bool {
        self.failed_removals.get(&cidr).is_some_and(|removal| removal.retry_at > now)
    }

    pub fn note_refused_tag(&mut self, target: TagTarget, now: Instant) {
        self.refused_tags.insert(target, now + TAG_RETRY);
    }

    pub fn must_wait_to_tag(&self, target: &TagTarget, now: Instant) -> bool {
        self.refused_tags.get(target).is_some_and(|retry_at| *retry_at > now)
    }

    /// Whether a refusal is on record, however old.
    pub fn has_refused_a_tag(&self, target: &TagTarget) -> bool {
        self.refused_tags.contains_key(target)
    }

    pub fn note_route_limit(&mut self, routes: usize, now: Instant) {
        self.named_limit = Some(NamedLimit { routes, named_at: now });
    }

    /// The limit that Neutron last named. Now and then it leaves room for one more Node, to find out whether the limit
    /// still holds.
    pub fn route_limit(&self, routes_held: usize, now: Instant) -> Option<usize> {
        let limit = self.named_limit?;
        if now.saturating_duration_since(limit.named_at) < LIMIT_RETRY {
            return Some(limit.routes);
        }
        let has_been_raised = routes_held > limit.routes;
        if has_been_raised { None } else { Some(limit.routes.saturating_add(MOST_ROUTES_OF_A_NODE)) }
    }

    /// How long until a write that failed is due again.
    pub fn next_attempt(&self, now: Instant) -> Option<Duration> {
        // An addition stays on record after it was due, and a removal only for as long as it is still to be made.
        let additions = self.failed_additions.values().filter_map(|failed| failed.retry_at.checked_duration_since(now));
        let removals = self.failed_removals.values().map(|failed| failed.retry_at.saturating_duration_since(now));
        additions.chain(removals).min()
    }

    /// Those of the `departed` Nodes that may still have something in the cloud.
    pub fn not_cleaned_up(&mut self, mut departed: Vec<Arc<NodeInfo>>) -> Vec<Arc<NodeInfo>> {
        self.cleaned_up_nodes.retain(|uid| departed.iter().any(|node| node.id.uid == *uid));
        departed.retain(|node| !self.cleaned_up_nodes.contains(&node.id.uid));
        departed
    }

    fn forget_subnets_to_read_again(&mut self, now: Instant) {
        if now >= *self.subnet_retry_at.get_or_insert(now + SUBNET_RETRY) {
            self.subnets.retain(|_, cidr| cidr.is_some());
            self.subnet_retry_at = None;
        }
    }

    /// Takes in the last plan of a reconcile, and forgets what no longer matters.
    pub fn remember(&mut self, status: &Status, router: &Router, departed: &[Arc<NodeInfo>], now: Instant) {
        let leaving = &status.leaving;
        let on_router: HashSet<Route> = router.routes().collect();
        self.served_routes.retain(|route, _| on_router.contains(route) || leaving.contains(&route.destination));
        for serving in &status.serving_routes {
            self.served_routes.insert(serving.route, serving.port_id.clone());
        }
        self.failed_additions.retain(|_, failed| now.saturating_duration_since(failed.retry_at) < FAILED_ADDITION_KEPT);
        self.failed_removals.retain(|cidr, _| leaving.contains(cidr));
        self.refused_tags.retain(|_, retry_at| *retry_at > now);
        self.forget_subnets_to_read_again(now);
        self.former_identities.extend(status.former_identities.iter().cloned());
        self.awaits_kubelets = status.awaits_kubelets;

        // Such a plan removes nothing, which does not show that nothing is left to remove.
        if status.doubts_project {
            return;
        }
        let serving: HashSet<Route> = status.serving_routes.iter().map(|serving| serving.route).collect();
        self.added_routes.retain(|route| {
            serving.contains(route) || self.failed_additions.contains_key(route) || leaving.contains(&route.destination)
        });
        for node in departed {
            let has_something_left = node.pod_cidrs.iter().any(|cidr| leaving.contains(&cidr.trunc()));
            if !has_something_left {
                self.cleaned_up_nodes.insert(node.id.uid.clone());
            }
        }
    }
}

fn failed_addition_message(route: Route, addition: Addition, failure: &FailedWrite) -> String {
    let what = match addition {
        Addition::Route => format!("route {route}"),
        Addition::Pair => format!("address pair {}", route.destination),
    };
    let limit = match addition {
        Addition::Route => "its limit on a router's routes",
        Addition::Pair => "its limit max_allowed_address_pair",
    };
    let detail = &failure.detail;
    if failure.is_limit() {
        format!("Neutron refused {what} under {limit}: {detail}")
    } else if failure.is_refusal() {
        format!("Neutron refused {what}: {detail}")
    } else {
        format!("cannot add {what}: {detail}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::controllers::route::plan::status::ServingRoute;
    use crate::controllers::route::plan::tests::fixtures::{node, route, router};

    const A: &str = "10.244.1.0/24 via 10.0.0.5";

    fn seconds(count: u64) -> Duration {
        Duration::from_secs(count)
    }

    fn refusal() -> FailedWrite {
        FailedWrite::answered(400, "BadRequest", "no")
    }

    fn outage() -> FailedWrite {
        FailedWrite::answered(503, "", "down")
    }

    /// Backoff takes up to a quarter off.
    fn is_about(pause: Duration, longest: u64) -> bool {
        (seconds(longest) * 3 / 4..=seconds(longest)).contains(&pause)
    }

    #[test]
    fn a_subnet_that_is_not_known_to_be_the_projects_is_read_again_after_five_minutes() {
        let start = Instant::now();
        let subnets = [("own".into(), "10.0.0.0/24".parse().ok()), ("forbidden".into(), None)];
        let mut state = ReconcileState { subnets: subnets.into(), ..ReconcileState::default() };
        for (after, expected) in [(0, 2), (299, 2), (300, 1), (900, 1)] {
            state.remember(&Status::default(), &Router::default(), &[], start + seconds(after));
            assert_eq!(state.subnets.len(), expected, "after {after} s");
        }
    }

    #[test]
    fn a_failed_addition_waits_according_to_its_kind_and_count() {
        let limit = FailedWrite::answered(409, "OverQuota", "full");
        for (addition, failure, times, longest, message) in [
            (Addition::Route, refusal(), 1, 8, "Neutron refused route 10.244.1.0/24 via 10.0.0.5: no"),
            (Addition::Pair, refusal(), 3, 32, "Neutron refused address pair 10.244.1.0/24: no"),
            (Addition::Route, limit.clone(), 1, 300, "under its limit on a router's routes: full"),
            (Addition::Pair, limit, 1, 300, "under its limit max_allowed_address_pair: full"),
            (Addition::Pair, outage(), 5, 0, "cannot add address pair 10.244.1.0/24: down"),
        ] {
            let now = Instant::now();
            let mut state = ReconcileState::default();
            for _ in 0..times {
                state.note_failed_addition(route(A), addition, 0, &failure, now);
            }
            assert!(is_about(state.next_attempt(now).unwrap(), longest), "{message}");
            assert!(state.failed_additions[&route(A)].message.ends_with(message), "{message}");
            assert_eq!(state.next_attempt(now + seconds(longest + 1)), None, "{message}");
        }
    }

    #[test]
    fn a_failed_removal_waits_and_is_worth_an_event_when_refused_or_repeated() {
        for (failure, times, longest, has_event) in [
            (outage(), 1, 1, false),
            (outage(), 2, 2, false),
            (outage(), 3, 4, true),
            (outage(), 20, 60, true),
            (refusal(), 1, 4, true),
            (refusal(), 20, 300, true),
        ] {
            let now = Instant::now();
            let cidr = route(A).destination;
            let mut state = ReconcileState::default();
            for _ in 0..times {
                state.note_failed_removal(cidr, "remove it", &failure, now);
            }
            assert!(is_about(state.next_attempt(now).unwrap(), longest), "{failure}, {times} times");
            assert_eq!(state.failed_removals[&cidr].event_message.is_some(), has_event, "{failure}, {times} times");

            let later = now + seconds(longest);
            assert!(state.must_wait_to_remove(cidr, now) && !state.must_wait_to_remove(cidr, later));
            assert_eq!(state.next_attempt(later), Some(Duration::ZERO));
        }
    }

    #[test]
    fn a_named_limit_is_tested_again_after_five_minutes() {
        let now = Instant::now();
        let mut state = ReconcileState::default();
        assert_eq!(state.route_limit(30, now), None);
        state.note_route_limit(30, now);
        for (age, routes_held, expected) in
            [(0, 30, Some(30)), (299, 31, Some(30)), (300, 30, Some(32)), (300, 31, None)]
        {
            assert_eq!(state.route_limit(routes_held, now + seconds(age)), expected, "{age} s, {routes_held} routes");
        }
    }

    #[test]
    fn refused_tags_and_failed_additions_are_forgotten_in_time() {
        let port = TagTarget::Port("a".into());
        for (age, keeps_addition, keeps_tag) in [(299, true, true), (300, false, true), (3600, false, false)] {
            let now = Instant::now();
            let mut state = ReconcileState::default();
            state.note_refused_tag(port.clone(), now);
            state.note_failed_addition(route(A), Addition::Route, 0, &outage(), now);
            state.added_routes.insert(route(A));

            let later = now + seconds(age);
            assert_eq!(state.must_wait_to_tag(&port, later), keeps_tag, "{age} s");
            state.remember(&Status::default(), &router(&[]), &[], later);
            assert_eq!(state.has_refused_a_tag(&port), keeps_tag, "{age} s");
            assert_eq!(state.failed_additions.contains_key(&route(A)), keeps_addition, "{age} s");
            assert_eq!(state.added_routes.contains(&route(A)), keeps_addition, "{age} s");
        }
    }

    #[test]
    fn a_route_and_its_departed_node_are_remembered_while_something_is_left_to_remove() {
        let serving =
            Status { serving_routes: vec![ServingRoute { route: route(A), port_id: None }], ..Status::default() };
        let leaving = Status { leaving: HashSet::from([route(A).destination]), ..Status::default() };
        let wrong_project = Status { doubts_project: true, ..Status::default() };
        let cases: [(&str, Status, &[&str], &[&str]); 5] = [
            ("it serves a Node", serving, &[A], &["served", "added"]),
            ("its pair is still to go", leaving, &[], &["served", "added", "failed removal", "departed"]),
            ("it is kept", Status::default(), &[A], &["served"]),
            ("all is gone", Status::default(), &[], &[]),
            ("the project is in doubt", wrong_project, &[A], &["served", "added", "departed"]),
        ];
        for (case, status, routes, expected) in cases {
            let now = Instant::now();
            let departed = vec![Arc::new(node("a", "10.0.0.5", "10.244.1.0/24"))];
            let mut state = ReconcileState::default();
            state.served_routes.insert(route(A), None);
            state.added_routes.insert(route(A));
            state.note_failed_removal(route(A).destination, "remove it", &outage(), now);

            state.remember(&status, &router(routes), &departed, now);
            let facts = [
                ("served", !state.served_routes.is_empty()),
                ("added", !state.added_routes.is_empty()),
                ("failed removal", !state.failed_removals.is_empty()),
                ("departed", !state.not_cleaned_up(departed).is_empty()),
            ];
            let remembered: Vec<&str> = facts.iter().filter(|(_, is_kept)| *is_kept).map(|(name, _)| *name).collect();
            assert_eq!(remembered, expected, "{case}");
        }
    }
}
