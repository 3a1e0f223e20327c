//! What a plan concludes besides its steps. The owner's controller stores and publishes it.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};

use super::input::{ListenerLimit, PlanInput};
use super::step::Step;
use crate::balancer::deferred::DeferredSettings;
use crate::balancer::reasons;
use crate::balancer::recorded::Record;
use crate::model::ids::{LoadBalancerId, ServerId, Uid};
use crate::model::problem::Problem;
use crate::openstack::octavia::LoadBalancer;

/// Octavia has been at work for longer than any healthy operation takes.
pub(super) const SLOW_AFTER: SignedDuration = SignedDuration::from_mins(5);
/// Octavia's own time-outs have passed: five minutes for an amphora to boot, and up to thirty to reach it.
const STUCK_AFTER: SignedDuration = SignedDuration::from_mins(40);

const REASONS_FOR_NO_ADDRESS: [&str; 3] = [reasons::NO_FLOATING_IP, reasons::ADDRESS_IN_USE, reasons::NEAR_MISS];

pub type Plan = crate::model::plan::Plan<Step, Status>;

#[derive(Clone, Debug, Default)]
pub struct Status {
    /// The owner must have our finalizer before any step is taken.
    pub needs_finalizer: bool,
    /// These too must be stored on the owner first, in this order.
    pub records: Vec<Record>,
    /// Set when the owner is to lose our finalizer, now or later.
    pub finalizer_removal: Option<FinalizerRemoval>,
    pub readiness: Readiness,
    /// Set once the addresses are settled and may be published.
    pub addresses: Option<Vec<IpAddr>>,
    /// A published address that is no longer the Service's, although it has no other yet.
    pub withdrawn: Option<IpAddr>,
    /// Why it is not known whether the settings are in effect.
    pub unverified: Option<String>,
    /// The edits that wait since the Go controller's time. `None` if it never had the load balancer.
    pub deferred: Option<DeferredSettings>,
    /// Empty leaves the record as it is.
    pub servers_to_record: Vec<ServerId>,
    /// A port speaks the PROXY protocol.
    pub proxied: bool,
    /// A port's TLS ends at the load balancer, so kube-proxy must not send pods' calls past it.
    pub terminates_tls: bool,
    /// The pods that wait behind the readiness gate. It is empty while their members cannot be seen.
    pub gated_pods: Vec<GateStatus>,
    /// The load balancer that serves the Service.
    pub balancer: Option<Arc<LoadBalancer>>,
    /// Locked load balancers. What cannot be seen through the lock is missing from `steps` and `problems`.
    pub waits_for: Vec<LoadBalancerId>,
    /// A locked load balancer that is to replace the one that serves. What the plan says of that one is complete.
    pub waits_for_replacement: Option<LoadBalancerId>,
    /// When to plan again even if nothing changes.
    pub again_after: Option<Duration>,
    /// The load balancer is being taken away, not kept in order.
    pub removing: bool,
    /// The load balancer gets its ownership tags only in the window for adoption.
    pub awaits_adoption: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct GateStatus {
    pub uid: Uid,
    pub name: String,
    pub membership: PodMembership,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PodMembership {
    /// It is a member for each of its ports, and answers the probes.
    Working,
    Awaited,
    /// It runs in another cloud, and will never be a member.
    LeftOut,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Readiness {
    /// An ordinary update is under way, which says nothing new.
    #[default]
    Unchanged,
    Ready,
    /// The update takes long, which says nothing about the traffic.
    Slow {
        message: String,
    },
    Not {
        reason: &'static str,
        message: String,
    },
}

/// The removal of our finalizer from the owner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FinalizerRemoval {
    /// Nothing is left of it in the cloud, and nothing can still appear.
    pub is_due: bool,
    /// An id that still names a load balancer stays on record. It is a request to share that one, should the owner
    /// ask for a load balancer again.
    pub forgets_balancer_id: bool,
}

impl Plan {
    pub(super) fn not_ready(&mut self, reason: &'static str, message: impl Into<String>) {
        self.status.readiness = Readiness::Not { reason, message: message.into() };
    }

    pub(super) fn first_blocker(&self) -> Option<&Problem> {
        self.problems.iter().find(|problem| problem.blocks())
    }

    /// Makes the first blocker the reason for not being ready. Returns whether there is one.
    pub(super) fn refuse_if_blocked(&mut self) -> bool {
        let Some(blocker) = self.first_blocker().cloned() else { return false };
        self.not_ready(blocker.reason, blocker.message);
        true
    }

    /// Nothing is left to do that traffic depends on.
    pub(super) fn is_settled(&self) -> bool {
        self.status.waits_for.is_empty() && self.steps.iter().all(Step::is_minor)
    }

    /// For an `ACTIVE` load balancer, once its problems and the addresses to publish are known.
    pub(super) fn set_readiness(&mut self, input: PlanInput) {
        if input.listener_limit == ListenerLimit::Closed
            && let Some(switched_off) = self.first_problem_of(&[reasons::STILL_PUBLIC])
        {
            self.not_ready(switched_off.reason, switched_off.message);
        } else if self.status.addresses.is_some() {
            self.status.readiness = Readiness::Ready;
            self.status.records.push(Record::Replacements(None));
        } else if let Some(no_address) = self.first_problem_of(&REASONS_FOR_NO_ADDRESS) {
            self.not_ready(no_address.reason, no_address.message);
        } else if !input.owner.is_published() {
            self.provisioning();
        }
    }

    fn first_problem_of(&self, reasons: &[&str]) -> Option<Problem> {
        self.problems.iter().find(|problem| reasons.contains(&problem.reason)).cloned()
    }

    pub(super) fn record_servers(&mut self, input: PlanInput) {
        if input.observed.doubt.is_none() {
            self.status.servers_to_record.clone_from(&input.observed.servers_to_record);
        }
    }

    pub(super) fn provisioning(&mut self) {
        self.not_ready(reasons::PROVISIONING, "the load balancer is being set up");
    }

    /// Plans again when Octavia unlocks the load balancer, and reports a lock that has lasted too long.
    pub(super) fn wait_for_lock(&mut self, input: PlanInput, balancer: &LoadBalancer) {
        self.status.waits_for.push(balancer.id.clone());
        let since = balancer.changed_at().unwrap_or(input.observed.now);
        let age = input.observed.now.duration_since(since);
        let state = format!("load balancer {} has been {} since {since:.0}", balancer.id, balancer.status.as_str());
        if age >= STUCK_AFTER {
            self.not_ready(reasons::STUCK, format!("{state}; only Octavia or its operator can end that"));
        } else if age >= SLOW_AFTER {
            let message = format!("{state}; Octavia can take over half an hour to finish or to give up");
            if input.owner.is_published() {
                self.status.readiness = Readiness::Slow { message };
            } else {
                self.not_ready(reasons::SLOW, message);
            }
        } else if !input.owner.is_published() && !self.status.removing {
            self.provisioning();
        }
    }

    /// Replaces whatever delay was asked for before, also a shorter one.
    pub(super) fn look_again_after(&mut self, delay: Duration) {
        self.status.again_after = Some(delay);
    }

    /// Leaves a shorter delay that was asked for before.
    pub(super) fn look_again_within(&mut self, delay: Duration) {
        let shortest = self.status.again_after.map_or(delay, |earlier| earlier.min(delay));
        self.status.again_after = Some(shortest);
    }

    /// Like [`Self::look_again_within`], for a point in time.
    pub(super) fn look_again_at(&mut self, now: Timestamp, then: Timestamp) {
        self.look_again_within(Duration::try_from(then.duration_since(now)).unwrap_or_default());
    }
}
