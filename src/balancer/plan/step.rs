//! One planned write: what it does, where it comes in the order, and what waits for it.

use super::action::Action;
use super::octavia_write::Write;
use crate::balancer::observed::RepairTarget;
use crate::balancer::spec::PortKey;
use crate::model::change::{Change, Place};
use crate::model::ids::{ListenerId, LoadBalancerId, PoolId};

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub change: Change,
    /// `None` until an earlier step has made what this one needs.
    pub action: Option<Action>,
    pub stage: Stage,
    pub group: StepGroup,
    pub cause: Cause,
}

/// The order of steps. What restricts (`Close` to `Guard`) comes before what exposes (`Address`, `Build`), and members
/// before anything that could get stuck. A step that exposes is also not planned until the restrictions are seen in
/// force.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// The load balancer that a Service is moving away from, which must not wait for the new one.
    FormerLoadBalancer,
    /// Creating a load balancer, taking a place on one, or deleting one to replace it.
    Join,
    /// An internal Service loses its floating IP.
    Close,
    SecurityGroup,
    /// What narrows the access to a listener, and the repair of children in `ERROR`.
    Guard,
    /// Allocating, attaching and exchanging floating IPs.
    Address,
    Members,
    Rename,
    /// Creating and updating listeners, pools and monitors.
    Build,
    /// Deleting what the Service no longer needs.
    Prune,
    Tags,
    /// Giving up a load balancer or an address.
    Leave,
    /// Storing and deleting certificates, for which nothing else must wait if Barbican is slow.
    Certificates,
    /// Building the load balancer that is to replace the present one.
    Replacement,
}

/// The steps that depend on each other. While one is refused or not ready, the later ones of its group wait.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum StepGroup {
    /// Nothing waits for it.
    Alone,
    AllLaterSteps,
    /// Building this port's pool, monitor and listener.
    Port(PortKey),
    MembersOf(PortKey),
    /// Removing this listener.
    Listener(ListenerId),
    /// Removing this pool.
    Pool(PoolId),
    /// Leaving this load balancer.
    LoadBalancer(LoadBalancerId),
    FloatingIp,
    SecurityGroup,
    /// The same group, on a load balancer that the owner is moving away from, or that is to replace its own.
    OnAnother(LoadBalancerId, Box<StepGroup>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    /// The Service, the Nodes or the cloud changed.
    Difference,
    /// Time passed, or tags are catching up: not worth an Event.
    Routine,
    /// An address is kept although its Service no longer uses it. The text is for an Event.
    Keeping(String),
    /// The old address goes back on, because the new one could not be had.
    Fallback,
    /// Ownership tags for a load balancer that the Go controller made. They are rationed.
    Adoption,
    /// The cloud has refused it, and the Service is served without it meanwhile.
    Optional,
    /// Nothing uses it any more.
    Leftover,
    /// It builds, or gives up, a load balancer that has no clients yet.
    Replacement,
    /// This child is in `ERROR`.
    Repair(RepairTarget),
}

impl Step {
    pub fn new(stage: Stage, change: Change, action: Option<Action>) -> Self {
        Self { change, action, stage, group: StepGroup::Alone, cause: Cause::Difference }
    }

    pub fn octavia(stage: Stage, change: Change, balancer: &LoadBalancerId, write: Option<Write>) -> Self {
        Self::new(stage, change, write.map(|write| Action::Octavia { balancer: balancer.clone(), write }))
    }

    pub fn octavia_write(&self) -> Option<&Write> {
        match &self.action {
            Some(Action::Octavia { write, .. }) => Some(write),
            _ => None,
        }
    }

    pub fn group(self, group: StepGroup) -> Self {
        Self { group, ..self }
    }

    pub fn cause(self, cause: Cause) -> Self {
        Self { cause, ..self }
    }

    /// For a step on another load balancer than the one that serves. Neither's refusals delay the other's steps.
    pub(super) fn on_another(self, balancer: &LoadBalancerId, stage: Stage) -> Self {
        let group = match self.group {
            StepGroup::Alone | StepGroup::AllLaterSteps => StepGroup::Alone,
            named => StepGroup::OnAnother(balancer.clone(), Box::new(named)),
        };
        Self { stage, group, ..self }
    }

    /// No traffic depends on it.
    pub fn is_minor(&self) -> bool {
        let can_wait = match &self.cause {
            Cause::Adoption | Cause::Optional | Cause::Leftover | Cause::Replacement => true,
            Cause::Repair(target) => matches!(target, RepairTarget::Monitor(_)),
            Cause::Difference | Cause::Routine | Cause::Keeping(_) | Cause::Fallback => false,
        };
        can_wait || self.change.place != Place::Cloud
    }
}

impl crate::model::plan::Step for Step {
    fn changes(&self) -> Vec<Change> {
        vec![self.change.clone()]
    }
}
