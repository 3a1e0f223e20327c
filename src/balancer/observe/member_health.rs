//! Reads the members afresh where a plan depends on their status, which changes without a write of ours.

use super::sources::{DirectReads, Sources};
use crate::balancer::error::Error;
use crate::balancer::observed::Observed;
use crate::balancer::owner::Owner;

/// Once in a reconcile for each pool. The hosts and the slices must be known.
pub async fn refresh(
    sources: Sources<'_>,
    owner: &Owner,
    reads: &mut DirectReads,
    observed: &mut Observed,
) -> Result<(), Error> {
    if !is_needed(owner, observed) {
        return Ok(());
    }
    let inventory = &sources.cloud.balancers;
    for usable in &mut observed.usable {
        let mut fresh = Vec::new();
        for pool in usable.own_pools(owner) {
            if !reads.member_health.insert(pool.id.clone()) {
                continue;
            }
            inventory.members.remove(&pool.id);
            match inventory.members_of(pool).await {
                Ok(members) => fresh.push((pool.id.clone(), members)),
                Err(error) if error.is_not_found() => return Err(Error::Outdated),
                Err(error) => return Err(error.into()),
            }
        }
        usable.members.extend(fresh);
    }
    Ok(())
}

fn is_needed(owner: &Owner, observed: &Observed) -> bool {
    let is_being_replaced = owner.spec.replace_on_change && observed.usable.len() > 1;
    is_being_replaced
        || observed.gated_endpoints().next().is_some()
        || (owner.spec.is_local() && has_a_member_about_to_go(observed))
}

fn has_a_member_about_to_go(observed: &Observed) -> bool {
    let members = || observed.usable.iter().flat_map(|usable| usable.own_members());
    let mut going = observed.hosts.iter().chain(&observed.hosts_elsewhere).filter(|host| host.node.is_about_to_go);
    going.any(|host| members().any(|member| host.has_address(member.address)))
}
