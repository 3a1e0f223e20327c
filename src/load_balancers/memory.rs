//! What is remembered of a Service between passes: backoff, and which Events are due. Losing it loses no state.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::{Duration, Instant};

use super::Fault;
use super::observed::Observed;
use super::plan::step::{Action, Cause, Step};
use super::wanted::Wanted;
use crate::kubernetes::queue::backoff;

/// A step that succeeds this often without settling anything is slowed down like one that fails.
const REPEATS_WITHOUT_PAUSE: u32 = 3;
/// Octavia may still be working on a create whose answer was lost, and would not list it yet. The longer it was
/// waited for, the longer it may still take.
const PAUSE_AFTER_LOST_CREATE: (Duration, Duration) = (Duration::from_secs(5), Duration::from_secs(300));
const NEVER: Duration = Duration::from_secs(365 * 24 * 3600);

#[derive(Default)]
pub struct Memory {
    pub uid: String,
    pub balancer_id: Option<String>,
    pub repairs: HashMap<String, u32>,
    pub create_was_refused: bool,
    pub episode: Option<(Episode, Instant)>,
    pub last_reminder: Option<Instant>,
    attempts: HashMap<u64, Attempt>,
    settled_on: Option<Inputs>,
}

/// Why the cloud is being written to, from the first write until nothing is left to do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Episode {
    Ensure,
    Members,
    Drift,
    Delete,
}

/// Digests of the Service and of its backends.
#[derive(Clone, Copy, PartialEq)]
pub struct Inputs(u64, u64);

pub struct Attempt {
    count: u32,
    pub not_before: Instant,
    pub failure: Option<String>,
}

fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// A create counts as the same while only its members differ: no refusal depends on those.
fn key_of(step: &Step) -> u64 {
    let Some(Action::CreateBalancer(new)) = &step.action else { return digest(&step.change) };
    let parts: Vec<_> = new.listeners.iter().map(|it| (&it.fields, &it.default_pool.fields)).collect();
    digest((&new.fields, parts))
}

impl Inputs {
    pub fn of(wanted: &Wanted, seen: &Observed) -> Self {
        let hosts: Vec<_> =
            seen.hosts.iter().map(|host| (&host.node.id.name, host.leaving, host.addresses())).collect();
        let slices = seen.slices.iter().flatten().flatten().map(|slice| &slice.id.resource_version);
        let service = Wanted { balancer_id: None, ..wanted.clone() };
        Self(digest(format!("{service:?}")), digest((hosts, slices.collect::<Vec<_>>())))
    }
}

impl Memory {
    pub fn new(uid: &str) -> Self {
        Self { uid: uid.to_owned(), ..Self::default() }
    }

    /// The last attempt at this very step, while it is too early for another.
    pub fn resting(&self, step: &Step) -> Option<&Attempt> {
        self.attempts.get(&key_of(step)).filter(|attempt| Instant::now() < attempt.not_before)
    }

    pub fn record(&mut self, step: &Step, failure: Option<&Fault>, took: Duration) {
        let key = key_of(step);
        let count = self.attempts.get(&key).map_or(1, |attempt| attempt.count.saturating_add(1));
        let creates = matches!(step.action, Some(Action::CreateBalancer(_)));
        self.create_was_refused |= creates && matches!(failure.and_then(Fault::status), Some(400..=500));
        let (least, most) = PAUSE_AFTER_LOST_CREATE;
        let pause = match (failure.map(Fault::status), &step.cause) {
            // The provider cannot do it, and says so only after it has taken a VIP port that it never gives back.
            (Some(Some(501)), _) if creates => NEVER,
            (Some(Some(400..=499)), _) if creates => backoff(count),
            (Some(_), _) if creates => backoff(count).max((took * 2).clamp(least, most)),
            (Some(_), _) | (None, Cause::Repair(_)) => backoff(count),
            (None, _) if count > REPEATS_WITHOUT_PAUSE => backoff(count - REPEATS_WITHOUT_PAUSE),
            (None, _) => Duration::ZERO,
        };
        if let (Cause::Repair(id), None) = (&step.cause, failure) {
            *self.repairs.entry(id.clone()).or_default() += 1;
        }
        let failure = failure.map(|fault| format!("cannot {}: {fault}", step.change.summary));
        self.attempts.insert(key, Attempt { count, not_before: Instant::now() + pause, failure });
    }

    /// If neither the Service nor its backends have changed since it settled, somebody else changed the cloud.
    pub fn episode_for(&self, inputs: Inputs) -> Episode {
        match self.settled_on {
            Some(settled) if settled == inputs => Episode::Drift,
            Some(settled) if settled.0 == inputs.0 => Episode::Members,
            _ => Episode::Ensure,
        }
    }

    /// Forgets the attempts at steps that are no longer planned.
    pub fn settle(&mut self, inputs: Inputs, left: &[Step]) -> Option<(Episode, Instant)> {
        self.attempts.retain(|key, _| left.iter().any(|step| key_of(step) == *key));
        self.repairs.clear();
        self.create_was_refused = false;
        self.settled_on = Some(inputs);
        self.episode.take()
    }
}
