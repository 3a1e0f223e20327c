//! What is kept of one owner between reconciles: backoff, a create in flight, and what it last settled on.
//!
//! Losing it, as a restart does, costs a few calls and harms nothing.

use std::collections::HashSet;
use std::fmt::Display;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::learning;
use super::repairs::{self, Repairs};
use super::retries::{self, Retries, WriteOutcome};
use super::step_key::StepKey;
use crate::balancer::apply::Applied;
use crate::balancer::observed::{EarlierAttempts, Observed};
use crate::balancer::owner::Owner;
use crate::balancer::plan::{Action, Cause, Step, Write};
use crate::balancer::refusals::Refusals;
use crate::model::backoff::Backoff;
use crate::openstack;
use crate::openstack::octavia::{Algorithm, NonDefault};

/// Octavia may still be working on a create whose answer was lost, and would not list it yet.
const SHORTEST_TIME_TO_LAND: Duration = Duration::from_secs(5);
const LONGEST_TIME_TO_LAND: Duration = Duration::from_secs(300);
const EXCHANGE_BACKOFF: Backoff = Backoff { first: Duration::from_secs(15), longest: Duration::from_secs(6 * 3600) };
/// A quota may be raised, or freed by another Service, at any time.
const QUOTA_BACKOFF: Backoff = Backoff { first: Duration::from_secs(10), longest: Duration::from_mins(5) };
/// Only the cloud's operator can teach a provider something new.
const NOT_IMPLEMENTED_BACKOFF: Backoff = Backoff { first: Duration::from_mins(10), longest: Duration::from_hours(6) };
const NEVER: Duration = Duration::from_secs(365 * 24 * 3600);
const NOT_IMPLEMENTED: u16 = 501;

#[derive(Default)]
pub struct ReconcileState {
    pub(super) retries: Retries<StepKey>,
    repairs: Repairs,
    refusals: Refusals,
    create_was_refused: bool,
    source_ip_was_refused: bool,
    /// Until when a create whose answer was lost may still bring a load balancer.
    create_may_land_until: Option<Instant>,
    /// The owner as it was when a create was accepted for it.
    created_for: Option<Arc<Owner>>,
    fallbacks: Option<Fallbacks>,
    settled: Option<Settled>,
}

/// The times that the old address had to be put back.
#[derive(Clone, Copy)]
struct Fallbacks {
    wanted_address: Option<IpAddr>,
    count: u32,
    last: Instant,
}

/// What the last plan that left nothing to do was made from.
struct Settled {
    owner: Arc<Owner>,
    backends: u64,
    tls_secrets: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ChangedSinceSettled {
    /// Also if it has not settled since this process began.
    Spec,
    Backends,
    /// So any difference means that somebody else has changed the cloud.
    Neither,
}

impl ReconcileState {
    /// For a command, which has no earlier look to compare the owner with.
    pub fn assuming_unedited(owner: Arc<Owner>) -> Self {
        Self { settled: Some(Settled { owner, backends: 0, tls_secrets: 0 }), ..Self::default() }
    }

    pub fn changed_since_settled(&self, owner: &Owner, observed: &Observed) -> ChangedSinceSettled {
        match &self.settled {
            Some(settled) if !settled.owner.spec.asks_the_same_as(&owner.spec) => ChangedSinceSettled::Spec,
            Some(settled) if settled.tls_secrets != digest_of_secrets(observed) => ChangedSinceSettled::Spec,
            Some(settled) if settled.backends != digest_of_backends(observed) => ChangedSinceSettled::Backends,
            Some(_) => ChangedSinceSettled::Neither,
            None => ChangedSinceSettled::Spec,
        }
    }

    /// Call when nothing is left to do that traffic depends on. `steps` are the minor ones that are still planned.
    pub fn settle(&mut self, owner: &Arc<Owner>, observed: &Observed, steps: &[&Step]) {
        let planned: HashSet<StepKey> = steps.iter().map(|step| StepKey::of(step)).collect();
        self.retries.retain(|key| planned.contains(key));
        self.repairs.retain(|key| planned.contains(key));
        // These two may have been passing troubles.
        self.refusals.monitors &= steps.iter().any(|step| step.cause == Cause::Optional);
        self.refusals.pools_with_members = false;
        self.create_was_refused &= steps.iter().any(|step| step.cause == Cause::Replacement);
        self.created_for = None;
        let (backends, tls_secrets) = (digest_of_backends(observed), digest_of_secrets(observed));
        self.settled = Some(Settled { owner: owner.clone(), backends, tls_secrets });
    }

    pub(super) fn note_unlocked(&mut self, now: Instant) {
        self.repairs.note_unlocked(&mut self.retries, now);
    }

    pub(super) fn earlier_attempts(&self, owner: &Owner, observed: &Observed, now: Instant) -> EarlierAttempts {
        let mut attempts = EarlierAttempts {
            repairs: self.repairs.counts(),
            refusals: self.refusals.clone(),
            create_was_refused: self.create_was_refused,
            source_ip_was_refused: self.source_ip_was_refused,
            create_may_land: self.create_may_land_until.and_then(|end| end.checked_duration_since(now)),
            ..EarlierAttempts::default()
        };
        if let Some(fallbacks) = self.fallbacks_for(owner) {
            let waited = now.saturating_duration_since(fallbacks.last);
            attempts.may_give_way_in = pause_between_exchanges(fallbacks.count).checked_sub(waited);
        }
        // Only a lock keeps the planner from seeing for itself.
        if observed.usable.iter().any(|usable| usable.children.is_none()) {
            let is_unedited = |earlier: &Owner| earlier.spec.asks_the_same_as(&owner.spec);
            attempts.created_as_specified = self.created_for.as_deref().is_some_and(is_unedited);
            attempts.may_be_edited = !self.settled.as_ref().is_some_and(|settled| is_unedited(&settled.owner));
        }
        attempts
    }

    pub(super) fn record(
        &mut self,
        owner: &Arc<Owner>,
        step: &Step,
        result: &Result<Applied, openstack::Error>,
        took: Duration,
        now: Instant,
    ) {
        let outcome = match result {
            Ok(_) => WriteOutcome::Succeeded,
            Err(error) => error.status().map_or(WriteOutcome::Unanswered, WriteOutcome::Refused),
        };
        // A write that somebody else overtook teaches nothing, but is counted, as that can happen every time.
        if !matches!(result, Ok(Applied::Overtaken)) {
            self.learn_from(owner, step, outcome, took, now);
        }
        if let (Some(action), Err(error), WriteOutcome::Refused(status)) = (&step.action, result, outcome) {
            learning::learn(&mut self.refusals, action, status, error.detail());
        }
        let error = result.as_ref().err().map(|error| error as &dyn Display);
        let pause_after = |attempts| pause_after(step, outcome, attempts, took);
        self.retries.record(StepKey::of(step), &step.change.summary, error, now, pause_after);
    }

    fn learn_from(&mut self, owner: &Arc<Owner>, step: &Step, outcome: WriteOutcome, took: Duration, now: Instant) {
        match &step.action {
            Some(Action::CreateLoadBalancer(_)) => self.learn_from_create(owner, outcome, took, now),
            Some(Action::Octavia { write, .. }) => {
                // What was sent with the create no longer says what the listeners are.
                self.created_for = None;
                if outcome == WriteOutcome::Refused(NOT_IMPLEMENTED) && creates_a_source_ip_pool(write) {
                    self.source_ip_was_refused = true;
                }
            }
            _ => {}
        }
        if outcome != WriteOutcome::Succeeded {
            return;
        }
        match &step.cause {
            Cause::Repair(target) => self.repairs.note_accepted(target, StepKey::of(step), now),
            Cause::Fallback => {
                let count = self.fallbacks_for(owner).map_or(1, |earlier| earlier.count.saturating_add(1));
                self.fallbacks = Some(Fallbacks { wanted_address: owner.spec.pinned_ip, count, last: now });
            }
            _ => {}
        }
    }

    fn learn_from_create(&mut self, owner: &Arc<Owner>, outcome: WriteOutcome, took: Duration, now: Instant) {
        if outcome == WriteOutcome::Succeeded {
            self.created_for = Some(owner.clone());
            return;
        }
        if matches!(outcome, WriteOutcome::Refused(400..=NOT_IMPLEMENTED)) {
            self.create_was_refused = true;
        }
        let made_nothing = matches!(outcome, WriteOutcome::Refused(400..=499 | NOT_IMPLEMENTED));
        if !made_nothing {
            self.create_may_land_until = Some(now + time_to_land(took));
        }
    }

    /// They are forgotten once the owner asks for another address.
    fn fallbacks_for(&self, owner: &Owner) -> Option<Fallbacks> {
        self.fallbacks.filter(|fallbacks| fallbacks.wanted_address == owner.spec.pinned_ip)
    }
}

fn creates_a_source_ip_pool(write: &Write) -> bool {
    let Write::CreatePool { new, .. } = write else { return false };
    let NonDefault(settings) = &new.attributes.settings;
    settings.lb_algorithm == Algorithm::SourceIp
}

fn digest_of_secrets(observed: &Observed) -> u64 {
    let mut hasher = DefaultHasher::new();
    for certificate in observed.tls_secrets.values().flatten() {
        certificate.digest.hash(&mut hasher);
    }
    hasher.finish()
}

fn digest_of_backends(observed: &Observed) -> u64 {
    let mut hasher = DefaultHasher::new();
    for host in observed.hosts.iter().chain(&observed.hosts_elsewhere) {
        (&host.node.name, host.addresses()).hash(&mut hasher);
        (host.is_leaving(), host.may_join(), host.server_is_down).hash(&mut hasher);
        // A Node that gains a port may become a member there.
        host.known_ports().count().hash(&mut hasher);
    }
    if let Some(Ok(slices)) = &observed.slices {
        for slice in slices {
            slice.version.hash(&mut hasher);
            // A readiness gate, or a Node's readiness, changes these and not the slice.
            for endpoint in &slice.endpoints {
                endpoint.state.hash(&mut hasher);
            }
        }
    }
    observed.nodes_with_pods.hash(&mut hasher);
    hasher.finish()
}

/// `attempts` includes this one.
fn pause_after(step: &Step, outcome: WriteOutcome, attempts: u32, took: Duration) -> Duration {
    use WriteOutcome::{Refused, Succeeded};
    let creates_a_monitor = matches!(step.octavia_write(), Some(Write::CreateMonitor(_)));
    match (&step.action, outcome) {
        (_, Succeeded) if matches!(step.cause, Cause::Repair(_)) => repairs::BACKOFF.after(attempts),
        (_, Succeeded) => retries::usual_pause(outcome, attempts),
        // The provider cannot do it, and says so only after it has taken a VIP port that it never gives back. A
        // create without the children is another step, and is tried next.
        (Some(Action::CreateLoadBalancer(new)), Refused(NOT_IMPLEMENTED)) if !new.listeners.is_empty() => NEVER,
        (Some(Action::CreateLoadBalancer(_)), Refused(NOT_IMPLEMENTED)) => NOT_IMPLEMENTED_BACKOFF.after(attempts),
        (_, Refused(NOT_IMPLEMENTED)) if creates_a_monitor => NOT_IMPLEMENTED_BACKOFF.after(attempts),
        (_, Refused(403)) if creates_a_monitor => QUOTA_BACKOFF.after(attempts),
        (Some(Action::CreateLoadBalancer(_)), Refused(400..=499)) => retries::usual_pause(outcome, attempts),
        (Some(Action::CreateLoadBalancer(_)), _) => retries::usual_pause(outcome, attempts).max(time_to_land(took)),
        (Some(Action::ExchangeFloatingIp { .. }), Refused(400 | 403 | 404 | 409)) => pause_between_exchanges(attempts),
        _ => retries::usual_pause(outcome, attempts),
    }
}

/// Each attempt interrupts the traffic, so the pause doubles twice each time.
fn pause_between_exchanges(attempts: u32) -> Duration {
    EXCHANGE_BACKOFF.exactly_after(attempts.saturating_mul(2).saturating_sub(1))
}

/// The longer a create was waited for, the longer it may still take.
fn time_to_land(took: Duration) -> Duration {
    (took * 2).clamp(SHORTEST_TIME_TO_LAND, LONGEST_TIME_TO_LAND)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::balancer::host::Host;
    use crate::balancer::plan::Stage;
    use crate::balancer::testing::{ip, node, owner};
    use crate::model::change::{Change, Place};
    use crate::openstack::neutron::PortAddress;

    #[test]
    fn a_refused_exchange_is_soon_tried_only_rarely() {
        let action = Action::ExchangeFloatingIp {
            old: "old".into(),
            new: "new".into(),
            to: PortAddress { port_id: "port".into(), address: ip("10.0.0.1") },
        };
        let step = Step::new(Stage::Address, Change::new(Place::Cloud, "exchange"), Some(action));
        let seconds = |attempts| pause_after(&step, WriteOutcome::Refused(409), attempts, Duration::ZERO).as_secs();
        assert_eq!([1, 2, 3, 7, 100].map(seconds), [15, 60, 240, 21_600, 21_600]);
    }

    #[test]
    fn a_create_that_failed_may_land_unless_octavia_clearly_refused_it() {
        let (web, now) = (Arc::new(owner("web")), Instant::now());
        for (outcome, took, is_refused, may_land) in [
            (WriteOutcome::Succeeded, 1, false, None),
            (WriteOutcome::Refused(400), 1, true, None),
            (WriteOutcome::Refused(501), 1, true, None),
            (WriteOutcome::Refused(500), 1, true, Some(5)),
            (WriteOutcome::Refused(504), 60, false, Some(120)),
            (WriteOutcome::Unanswered, 600, false, Some(300)),
        ] {
            let mut state = ReconcileState::default();
            state.learn_from_create(&web, outcome, Duration::from_secs(took), now);
            let attempts = state.earlier_attempts(&web, &Observed::default(), now);
            assert_eq!(attempts.create_was_refused, is_refused, "{outcome:?}");
            assert_eq!(attempts.create_may_land, may_land.map(Duration::from_secs), "{outcome:?}");
        }
    }

    #[test]
    fn a_difference_is_drift_only_if_neither_the_spec_nor_the_backends_have_changed() {
        type Row = (&'static str, fn(&mut Owner, &mut Observed), ChangedSinceSettled);
        let rows: [Row; 4] = [
            ("nothing", |_, _| {}, ChangedSinceSettled::Neither),
            ("our own record", |owner, _| owner.spec.balancer_id = Some("a".into()), ChangedSinceSettled::Neither),
            ("an edit", |owner, _| owner.spec.affinity = true, ChangedSinceSettled::Spec),
            (
                "a new Node",
                |_, observed| observed.hosts.push(Host { node: node("new", "10.0.0.1"), ..Host::default() }),
                ChangedSinceSettled::Backends,
            ),
        ];
        for (case, edit, expected) in rows {
            let (mut web, mut observed, mut state) = (owner("web"), Observed::default(), ReconcileState::default());
            assert_eq!(state.changed_since_settled(&web, &observed), ChangedSinceSettled::Spec);
            state.settle(&Arc::new(web.clone()), &observed, &[]);
            edit(&mut web, &mut observed);
            assert_eq!(state.changed_since_settled(&web, &observed), expected, "{case}");
        }
    }
}
