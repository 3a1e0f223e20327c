//! What every part of the planner is given.

use std::net::IpAddr;
use std::sync::Arc;

use super::certificate_copies;
use crate::balancer::capabilities::Capabilities;
use crate::balancer::observed::{Observed, RepairTarget};
use crate::balancer::observed_load_balancer::ObservedLoadBalancer;
use crate::balancer::owner::Owner;
use crate::balancer::spec::{LoadBalancerSpec, Setting};
use crate::config::LoadBalancerConfig;
use crate::model::ids::LoadBalancerId;
use crate::openstack::neutron::{FloatingIp, Rule};

/// Updates in place that may fail to clear an `ERROR` before the child is recreated.
const REPAIRS_IN_PLACE: u32 = 3;

#[derive(Clone, Copy)]
pub(super) struct PlanInput<'a> {
    pub owner: &'a Owner,
    pub config: &'a LoadBalancerConfig,
    /// The owner's spec, less what this load balancer cannot do. See [`fitted_spec`].
    pub spec: &'a LoadBalancerSpec,
    pub observed: &'a Observed,
    /// Of the load balancer that is being planned for.
    pub capabilities: Capabilities,
    pub listener_limit: ListenerLimit,
    /// While a load balancer is being replaced: the rules that the old and the new one need in their one group.
    pub rules_of_both: &'a [Rule],
    /// Set when planning the replacement of this load balancer.
    pub replaces: Option<&'a LoadBalancerId>,
}

impl<'a> PlanInput<'a> {
    pub fn new(
        owner: &'a Owner,
        config: &'a LoadBalancerConfig,
        spec: &'a LoadBalancerSpec,
        observed: &'a Observed,
        capabilities: Capabilities,
    ) -> Self {
        Self {
            owner,
            config,
            spec,
            observed,
            capabilities,
            listener_limit: ListenerLimit::AsAsked,
            rules_of_both: &[],
            replaces: None,
        }
    }

    /// This and [`Self::asks_to_be_internal`] are both false while the setting is unclear.
    pub fn asks_to_be_public(self) -> bool {
        self.spec.internal == Setting::Is(false)
    }

    pub fn asks_to_be_internal(self) -> bool {
        self.spec.internal == Setting::Is(true)
    }

    pub fn publishes_all(self, addresses: &[IpAddr]) -> bool {
        addresses.iter().all(|address| self.owner.publishes(*address))
    }

    pub fn other_owners(self) -> impl Iterator<Item = &'a Owner> {
        self.observed.other_owners.iter().map(Arc::as_ref)
    }

    /// All of the project's.
    pub fn floating_ips(self) -> impl Iterator<Item = &'a FloatingIp> {
        self.observed.floating_ips.iter().map(Arc::as_ref)
    }

    /// Those on which the owner has a place. In the middle of a move there are two.
    pub fn load_balancers_in_use(self) -> impl Iterator<Item = &'a ObservedLoadBalancer> {
        self.observed.usable.iter().filter(move |usable| usable.is_used_by(self.owner))
    }

    pub fn load_balancers_in_use_besides(
        self,
        target: &ObservedLoadBalancer,
    ) -> impl Iterator<Item = &'a ObservedLoadBalancer> {
        let others = self.observed.usable.iter().filter(|usable| usable.balancer.id != target.balancer.id);
        others.filter(move |other| other.is_used_by(self.owner))
    }

    /// The provider takes no batch.
    pub fn writes_members_singly(self) -> bool {
        self.config.serial_api_calls || self.observed.attempts.refusals.member_batches
    }

    /// Updates have not cleared its `ERROR`, so it is to be made anew.
    pub fn keeps_failing(&self, target: &RepairTarget) -> bool {
        self.observed.attempts.repairs.get(target).is_some_and(|attempts| *attempts >= REPAIRS_IN_PLACE)
    }
}

/// How far a Service's listeners may follow its spec.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ListenerLimit {
    AsAsked,
    /// It may be meant to be internal, and is still public: it gains no port and no source range.
    NoWider,
    /// It is internal, and its load balancer has to stay public: its listeners are switched off.
    Closed,
}

/// The owner's spec, with what the load balancer cannot do, and the certificates that cannot be had, frozen.
pub(super) fn fitted_spec(
    owner: &Owner,
    config: &LoadBalancerConfig,
    observed: &Observed,
    capabilities: Capabilities,
) -> LoadBalancerSpec {
    let mut fitted = owner.spec.clone();
    fitted.freeze_unreadable(&observed.unreadable_certificates);
    fitted.fit(capabilities, config);
    certificate_copies::put_into_spec(&mut fitted, observed);
    fitted
}
