//! The election's decisions, which have to agree with client-go's for the two to run side by side.

use std::time::{Duration, Instant};

use jiff::Timestamp;
use k8s_openapi::api::coordination::v1::{Lease, LeaseSpec};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::MicroTime;

const SECOND: Duration = Duration::from_secs(1);

#[derive(Clone, Debug, PartialEq)]
pub struct LeaseSettings {
    pub namespace: String,
    pub name: String,
    pub timings: Timings,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timings {
    pub lease_duration: Duration,
    pub renew_deadline: Duration,
    pub retry_period: Duration,
}

impl Timings {
    /// How long a renewal entitles us to write. As in client-go the renew deadline runs from the next try, but here
    /// it never reaches the moment at which a rival may take over.
    pub(super) fn tenure(self) -> Duration {
        let slack = self.lease_duration.saturating_sub(self.renew_deadline);
        self.renew_deadline + self.retry_period.min(slack / 2)
    }

    pub(super) fn attempt_deadline(self) -> Duration {
        (self.renew_deadline / 2).max(SECOND)
    }

    /// Between a standby's reads: under half the retry period, and up to two periods while they keep failing.
    pub(super) fn standby_pause(self, failures: u32) -> Duration {
        self.retry_period.mul_f64(0.4) * failures.clamp(1, 5)
    }

    fn stored_seconds(self) -> i32 {
        // client-go misses a renewal made in the same second as the one before, and so may count from a second early.
        let margin = if self.retry_period < SECOND { 1.0 } else { 0.0 };
        (self.lease_duration.as_secs_f64().ceil() + margin) as i32
    }
}

/// A Lease's spec, and since when we have seen it unchanged. The times in it come from another machine's clock and
/// are never compared with ours.
pub(super) struct ObservedLease {
    spec: LeaseSpec,
    since: Instant,
}

impl ObservedLease {
    pub fn after(previous: Option<Self>, spec: LeaseSpec, now: Instant) -> Self {
        match previous {
            Some(unchanged) if unchanged.spec == spec => unchanged,
            _ => Self { spec, since: now },
        }
    }

    /// The holder, if it is somebody else and its time has not run out.
    pub fn live_rival(&self, identity: &str, now: Instant) -> Option<&str> {
        let holder = holder(&self.spec)?;
        let has_expired = now.duration_since(self.since) >= self.duration();
        if holder == identity || has_expired {
            return None;
        }
        Some(holder)
    }

    /// A duration that is missing or negative is zero.
    fn duration(&self) -> Duration {
        let seconds = self.spec.lease_duration_seconds.unwrap_or(0);
        Duration::from_secs(seconds.try_into().unwrap_or(0))
    }
}

pub(super) fn holder(spec: &LeaseSpec) -> Option<&str> {
    spec.holder_identity.as_deref().filter(|holder| !holder.is_empty())
}

/// The spec that creates, takes over or renews the Lease.
pub(super) fn claim(previous: Option<LeaseSpec>, identity: &str, timings: Timings, now: Timestamp) -> LeaseSpec {
    let existed = previous.is_some();
    let mut spec = previous.unwrap_or_default();
    if holder(&spec) != Some(identity) {
        let transitions = if existed { spec.lease_transitions.unwrap_or(0).saturating_add(1) } else { 0 };
        spec.holder_identity = Some(identity.to_owned());
        spec.acquire_time = Some(MicroTime(now));
        spec.lease_transitions = Some(transitions);
    }
    spec.lease_duration_seconds = Some(timings.stored_seconds());
    spec.renew_time = Some(MicroTime(now));
    spec
}

/// The Lease without a holder, or `None` if it is not ours to release.
pub(super) fn release(mut lease: Lease, identity: &str) -> Option<Lease> {
    let spec = lease.spec.as_mut()?;
    if holder(spec) != Some(identity) {
        return None;
    }
    spec.holder_identity = Some(String::new());
    Some(lease)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn timings(lease: f64, renew: f64, retry: f64) -> Timings {
        Timings {
            lease_duration: Duration::from_secs_f64(lease),
            renew_deadline: Duration::from_secs_f64(renew),
            retry_period: Duration::from_secs_f64(retry),
        }
    }

    fn at(second: i64) -> Timestamp {
        Timestamp::from_second(second).unwrap()
    }

    fn held_by(identity: &str, second: i64) -> LeaseSpec {
        claim(None, identity, timings(15.0, 10.0, 2.0), at(second))
    }

    #[test]
    fn a_renewal_keeps_the_acquire_time_and_a_takeover_counts_a_transition() {
        let defaults = timings(15.0, 10.0, 2.0);
        let created = held_by("a", 100);
        assert_eq!((created.lease_transitions, created.lease_duration_seconds), (Some(0), Some(15)));

        let renewed = claim(Some(created.clone()), "a", defaults, at(102));
        assert_eq!(renewed, LeaseSpec { renew_time: Some(MicroTime(at(102))), ..created });

        let taken = claim(Some(renewed), "b", defaults, at(120));
        assert_eq!(taken, LeaseSpec { lease_transitions: Some(1), ..held_by("b", 120) });
    }

    #[test]
    fn a_holder_expires_by_our_clock_after_the_duration_that_it_stored() {
        let start = Instant::now();
        let later = |seconds| start + SECOND * seconds;
        let seen = ObservedLease::after(None, held_by("other", 0), start);
        let seen = ObservedLease::after(Some(seen), held_by("other", 0), later(10));
        assert_eq!(seen.live_rival("us", later(14)), Some("other"));
        assert_eq!(seen.live_rival("us", later(15)), None);

        let renewed = ObservedLease::after(Some(seen), held_by("other", 1), later(14));
        assert_eq!(renewed.live_rival("us", later(28)), Some("other"));
    }

    #[test]
    fn a_lease_that_is_ours_empty_or_without_a_duration_is_free_at_once() {
        let now = Instant::now();
        for spec in [
            held_by("us", 0),
            held_by("", 0),
            LeaseSpec::default(),
            LeaseSpec { lease_duration_seconds: None, ..held_by("other", 0) },
            LeaseSpec { lease_duration_seconds: Some(-1), ..held_by("other", 0) },
        ] {
            assert_eq!(ObservedLease::after(None, spec, now).live_rival("us", now), None);
        }
    }

    #[test]
    fn only_our_own_lease_is_released() {
        for (spec, expected) in [
            (Some(held_by("us", 0)), Some(held_by("", 0))),
            (Some(held_by("other", 0)), None),
            (Some(held_by("", 0)), None),
            (None, None),
        ] {
            let released = release(Lease { spec, ..Lease::default() }, "us");
            assert_eq!(released.and_then(|lease| lease.spec), expected);
        }
    }

    #[test]
    fn writing_ends_before_any_rival_may_take_over() {
        assert_eq!(timings(15.0, 10.0, 2.0).tenure(), SECOND * 12);
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..1000 {
            let retry = 0.05 + random.f64() * 5.0;
            let renew = retry * 1.21 + random.f64() * 10.0;
            let timings = timings(renew + 0.01 + random.f64() * 5.0, renew, retry);
            let unseen = if retry < 1.0 { 1 } else { 0 };
            assert!(timings.tenure().as_secs_f64() < f64::from(timings.stored_seconds() - unseen), "{timings:?}");
            assert!(timings.tenure() >= timings.renew_deadline);
            assert!(timings.standby_pause(0) * 2 < timings.retry_period);
        }
    }
}
