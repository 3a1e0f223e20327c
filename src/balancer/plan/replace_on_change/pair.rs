//! A load balancer and its replacement, while both exist.

use std::collections::BTreeSet;

use crate::balancer::observed::Observed;
use crate::balancer::observed_load_balancer::ObservedLoadBalancer;
use crate::balancer::owner::Owner;
use crate::balancer::plan::deferring::Deferring;
use crate::balancer::plan::input::{PlanInput, fitted_spec};
use crate::balancer::plan::member_addresses;
use crate::balancer::plan::security_group::wanted::wanted_rules;
use crate::balancer::plan::status::Plan;
use crate::balancer::plan::subnets::Subnets;
use crate::balancer::tags;
use crate::openstack::neutron::Rule;

#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub old: &'a ObservedLoadBalancer,
    pub new: &'a ObservedLoadBalancer,
}

impl<'a> Pair<'a> {
    /// Of several, the one whose replacement has the clients, and else the one with the oldest replacement.
    pub fn find(owner: &Owner, observed: &'a Observed) -> Option<Self> {
        let mut pairs = Vec::new();
        for new in observed.usable.iter().filter(|new| new.owned && new.created_by_us()) {
            let replaced =
                observed.usable.iter().filter(|old| tags::REPLACES.has(&new.balancer.tags, &old.balancer.id));
            pairs.extend(replaced.map(|old| Self { old, new }));
        }
        pairs.retain(|pair| tags::BUILT_FOR.first(&pair.new.balancer.tags).is_some() && pair.new.is_used_by(owner));
        pairs.into_iter().min_by_key(|pair| (!pair.has_switched(owner, observed), pair.new.balancer.created_at))
    }

    /// Whether the clients are on the new one. The record counts only while neither has a floating IP.
    pub fn has_switched(self, owner: &Owner, observed: &Observed) -> bool {
        let has_the_address = |usable: &ObservedLoadBalancer| observed.floating_ip_on(&usable.balancer).is_some();
        !has_the_address(self.old) && (has_the_address(self.new) || owner.records(&self.new.balancer.id))
    }
}

/// The Service has one security group, and an amphora needs other rules in it than `ovn` does.
pub fn rules_of_both(input: PlanInput) -> Vec<Rule> {
    let Some(Pair { old, new }) = Pair::find(input.owner, input.observed) else { return Vec::new() };
    let mut rules = BTreeSet::new();
    for usable in [old, new] {
        let capabilities = input.observed.capabilities(&usable.balancer.provider);
        let spec = fitted_spec(input.owner, input.config, input.observed, capabilities);
        let input = PlanInput { spec: &spec, capabilities, ..input };
        rules.extend(wanted_rules(input, &subnets_of(input, usable)).unwrap_or_default());
    }
    rules.into_iter().collect()
}

/// `input` has the capabilities of this load balancer.
pub fn subnets_of(input: PlanInput, usable: &ObservedLoadBalancer) -> Subnets {
    let unreported = &mut Plan::default();
    let subnets = Subnets::choose(input, Some(usable), unreported);
    member_addresses::follow_present_members(input, usable, &subnets, &mut Deferring::read(input, usable), unreported)
}
