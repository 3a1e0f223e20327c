//! A member that leaves has weight 0 for the drain period, so that its connections can end. A new one that waits for
//! its first probes is held in the same way.
//!
//! A tag on the member records the drain, which therefore survives a restart and can be undone. A weight of 0 without
//! that tag is somebody's decision, and is not undone.

use std::time::Duration;

use jiff::{SignedDuration, Timestamp};

use crate::balancer::capabilities::Feature;
use crate::balancer::plan::input::PlanInput;
use crate::balancer::plan::status::Plan;
use crate::balancer::tags;
use crate::openstack::octavia::Member;

struct Drain {
    start: Timestamp,
    former_weight: u16,
}

impl Drain {
    fn beginning(member: &Member, now: Timestamp) -> Self {
        // Rounded up, so that the wait is never shorter than asked.
        let start = Timestamp::from_second(now.as_second() + 1).unwrap_or(now);
        Self { start, former_weight: member.weight.unwrap_or(1) }
    }

    fn recorded_on(member: &Member) -> Option<Self> {
        let value = tags::DRAIN.first(member.tags.as_deref()?)?;
        let (start, former_weight) = value.split_once('/')?;
        let start = Timestamp::from_second(start.parse().ok()?).ok()?;
        Some(Self { start, former_weight: former_weight.parse().ok()? })
    }

    fn record_on(&self, member: &mut Member) {
        let value = format!("{}/{}", self.start.as_second(), self.former_weight);
        tags::DRAIN.set(member.tags.get_or_insert_default(), Some(&value));
    }

    fn end(&self, period: Duration) -> Timestamp {
        let period = SignedDuration::try_from(period).unwrap_or(SignedDuration::MAX);
        self.start.checked_add(period).unwrap_or(Timestamp::MAX)
    }
}

pub(super) fn is_draining(member: &Member) -> bool {
    Drain::recorded_on(member).is_some()
}

pub(super) fn undrained(mut member: Member) -> Member {
    if let Some(drain) = Drain::recorded_on(&member) {
        member.weight = Some(drain.former_weight);
        tags::DRAIN.set(member.tags.get_or_insert_default(), None);
    }
    member
}

/// `None` once the member may go.
pub(super) fn drained(input: PlanInput, member: Member, plan: &mut Plan) -> Option<Member> {
    without_weight_for(input.spec.drain_period, input, member, plan)
}

/// `None` once the period has passed, and where the provider has no weights.
pub(super) fn without_weight_for(
    period: Duration,
    input: PlanInput,
    mut member: Member,
    plan: &mut Plan,
) -> Option<Member> {
    let has_weights = input.capabilities.has(Feature::Weights) && !input.observed.attempts.refusals.weights;
    if period.is_zero() || !has_weights || !input.capabilities.has(Feature::Tags) {
        return None;
    }
    let now = input.observed.now;
    let drain = Drain::recorded_on(&member).unwrap_or_else(|| Drain::beginning(&member, now));
    let end = drain.end(period);
    if now >= end {
        return None;
    }
    plan.look_again_at(now, end);
    member.weight = Some(0);
    drain.record_on(&mut member);
    Some(member)
}
