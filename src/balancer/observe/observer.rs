//! The order in which everything about one owner is observed.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use jiff::Timestamp;

use super::security_group_list::{self, Listing};
use super::sources::{DirectReads, Sources};
use super::{
    certificates, hosts, load_balancers, member_health, networks, outside, pods, right_project, security_groups,
    served, stored_certificates,
};
use crate::balancer::error::Error;
use crate::balancer::observed::Observed;
use crate::balancer::owner::{Intent, Owner};
use crate::model::ids::Uid;

pub use super::certificates::unreadable as unreadable_certificates;
pub use super::pods::needs_endpoints;
pub use super::security_group_list::refresh as refresh_security_groups;
pub use super::stored_certificates::LONGEST_WAIT_FOR_BARBICAN;

/// How old the list of networks or subnets may be when something is about to be placed on one.
const NETWORKS_FRESH_FOR: Duration = Duration::from_secs(10);

/// `predecessors` are the UIDs of owners of the same name that were let go a short while ago.
pub async fn observe(
    sources: Sources<'_>,
    owner: &Owner,
    predecessors: Vec<Uid>,
    reads: &mut DirectReads,
) -> Result<Observed, Error> {
    let cloud = sources.cloud;
    let named_secrets = if owner.is_served() { owner.spec.tls_secrets() } else { BTreeSet::new() };
    let tls_secrets = sources.cluster.tls_secrets(named_secrets).await;
    let octavia_version = cloud.balancers.version().await?;
    let groups = load_inventory(sources, owner).await?;
    let mut observed = Observed {
        octavia_version,
        // Credentials that may not ask were fitted to the Go controller, which writes no tags to Neutron.
        neutron_has_tags: cloud.has_network_extension("standard-attr-tag").await? == Some(true),
        security_groups_are_forbidden: groups == Listing::Forbidden,
        taking_over: sources.cluster.is_taking_over(),
        adoption_is_put_off: sources.cluster.is_adoption_put_off(),
        predecessors,
        tls_secrets,
        ..Observed::default()
    };

    load_balancers::find(sources, owner, reads, &mut observed).await?;
    observed.right_project = right_project::check(sources, owner, &observed).await?;
    networks::confirm_published_floating_ip(sources, owner, reads).await?;
    observed.floating_ips = cloud.network.floating_ips.snapshot();
    if may_move_to_ovn(owner, &observed) {
        // The operator's own groups decide whether it may, and nothing else keeps those fresh.
        security_group_list::refresh(cloud, recently(sources, reads)).await?;
    }
    observed.security_groups = security_groups::find(sources, owner, &observed, reads).await?;
    if owner.intent == Intent::Serve || owner.spec.protected {
        observe_for_serving(sources, owner, reads, &mut observed).await?;
    }

    observed.other_owners = sources.cluster.owners().to_vec();
    observed.other_owners.extend(reads.newer_owners.iter().cloned());
    observed.other_owners.retain(|other| other.uid() != owner.uid());
    observed.stored_certificates = stored_certificates::find(sources, owner, &observed, reads).await;
    observed.now = Timestamp::now();
    Ok(observed)
}

/// Makes no call once each list has been read in this scope.
async fn load_inventory(sources: Sources<'_>, owner: &Owner) -> Result<Listing, Error> {
    let cloud = sources.cloud;
    if cloud.balancers.children.listed().is_none() {
        cloud.balancers.refresh(cloud.began).await?;
    }
    let floating_ips = cloud.network.refresh_floating_ips(cloud.began);
    let ((), groups) = tokio::try_join!(floating_ips, security_group_list::load(sources, owner))?;
    Ok(groups)
}

/// What a removal can do without: the backends, the networks and the certificates.
async fn observe_for_serving(
    sources: Sources<'_>,
    owner: &Owner,
    reads: &mut DirectReads,
    observed: &mut Observed,
) -> Result<(), Error> {
    hosts::find(sources, owner, observed);
    observed.servers_to_record = served::servers_to_record(sources, owner);

    let recently = recently(sources, reads);
    networks::find(sources, owner, recently, observed).await?;
    if observed.usable.is_empty() {
        observed.monitors_are_unlimited = sources.cloud.balancers.are_monitors_unlimited(recently).await;
    }
    hosts::add_ports(sources, owner, observed).await?;
    networks::add_subnets_of_hosts(sources, recently, observed).await?;
    outside::mark(sources, observed).await?;
    pods::find(sources, owner, recently, observed).await?;
    member_health::refresh(sources, owner, reads, observed).await?;
    observed.unreadable_certificates = certificates::unreadable_new_ones(sources.cloud, owner, observed, reads).await;
    Ok(())
}

fn recently(sources: Sources, reads: &DirectReads) -> Instant {
    let fresh_for = NETWORKS_FRESH_FOR.min(sources.cluster.resync_period());
    reads.began.checked_sub(fresh_for).unwrap_or(sources.cloud.began)
}

fn may_move_to_ovn(owner: &Owner, observed: &Observed) -> bool {
    let is_on_another_provider = observed.usable.iter().any(|usable| !usable.balancer.is_ovn());
    owner.spec.replace_on_change && owner.spec.asks_for_ovn() && is_on_another_provider
}
