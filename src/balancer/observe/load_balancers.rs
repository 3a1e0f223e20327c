//! Finds an owner's load balancers, and sorts them into those that it may use and those that are left alone.

use std::net::IpAddr;

use super::sources::{DirectReads, Sources};
use super::{children, served, untagged};
use crate::balancer::error::Error;
use crate::balancer::observed::{ForeignLoadBalancer, Observed, Vanished};
use crate::balancer::observed_load_balancer::ObservedLoadBalancer;
use crate::balancer::owner::{Intent, Owner};
use crate::balancer::ownership::{self, Ownership};
use crate::balancer::served_cluster::{Doubt, Serves};
use crate::balancer::tags;
use crate::model::ids::LoadBalancerId;

/// Fills in `vanished`, `balancers`, `usable`, `foreign` and `doubt`.
pub async fn find(
    sources: Sources<'_>,
    owner: &Owner,
    reads: &mut DirectReads,
    observed: &mut Observed,
) -> Result<(), Error> {
    observed.vanished = find_vanished(sources, owner, reads).await?;
    observed.balancers = sources.cloud.balancers.all.snapshot();

    let mut sorted = Sorted::default();
    let linked = sources.cloud.balancers.all.with_any_of(&ownership::keys_of_candidates(owner));
    for balancer in ownership::candidates(owner, &linked) {
        let ownership = match ownership::by_tags(owner, &balancer) {
            Some(ownership) => ownership,
            // Once the owner has a load balancer, another of the same name is of no concern.
            None if !owner.records(&balancer.id) && sorted.has_the_recorded_one(owner) => continue,
            None => untagged::find_ownership(sources, owner, &balancer, reads).await?,
        };
        if let Ownership::Foreign(why) = ownership {
            sorted.foreign.push(ForeignLoadBalancer { balancer, why });
            continue;
        }
        let candidate = children::read(sources, owner, balancer, &ownership).await?;
        let serves = if observed.taking_over {
            Serves::ThisCluster
        } else {
            served::by_load_balancer(sources, owner, &candidate, &observed.predecessors, reads).await?
        };
        sorted.add(owner, candidate, serves);
    }

    observed.doubt = sorted.doubt();
    let is_undecided = observed.doubt.is_none() && !sorted.serves_this_cluster && !observed.taking_over;
    if is_undecided && let Serves::MaybeAnotherCluster(doubt) = served::by_owner(sources, owner).await? {
        observed.doubt = Some(doubt);
    }
    observed.usable = sorted.usable;
    observed.foreign = sorted.foreign;
    Ok(())
}

/// Only a direct read can say that the recorded load balancer is gone.
async fn find_vanished(
    sources: Sources<'_>,
    owner: &Owner,
    reads: &mut DirectReads,
) -> Result<Option<Vanished>, Error> {
    let inventory = &sources.cloud.balancers;
    let Some(id) = &owner.spec.balancer_id else { return Ok(None) };
    if inventory.all.get(id).is_some() {
        return Ok(None);
    }
    if !reads.missing.contains(id) && inventory.read_balancer(id).await?.is_some() {
        return Ok(None);
    }
    reads.missing.insert(id.clone());

    let mut vanished = Vanished { was_used: was_seen_on(sources, owner, id), ports_at_vips: Vec::new() };
    if owner.intent == Intent::Serve {
        let is_a_vip = |address: &IpAddr| !sources.cloud.network.has_floating_ip_at(*address);
        let vips: Vec<IpAddr> = owner.published_addresses().filter(is_a_vip).collect();
        for vip in vips {
            vanished.ports_at_vips.extend(sources.read_ports_at(vip).await?);
        }
    }
    Ok(Some(vanished))
}

fn was_seen_on(sources: Sources, owner: &Owner, id: &LoadBalancerId) -> bool {
    sources.learnt.lock().seen_here.get(owner.uid()).is_some_and(|ids| ids.contains(id))
}

/// The candidates so far.
#[derive(Default)]
struct Sorted {
    usable: Vec<ObservedLoadBalancer>,
    foreign: Vec<ForeignLoadBalancer>,
    serves_this_cluster: bool,
    awaits_a_kubelet: Option<Doubt>,
    /// Why the owner itself may be a copy of another cluster's.
    may_be_a_copy: Option<Doubt>,
}

impl Sorted {
    fn has_the_recorded_one(&self, owner: &Owner) -> bool {
        self.usable.iter().any(|usable| owner.records(&usable.balancer.id) && usable.is_used_by(owner))
    }

    fn add(&mut self, owner: &Owner, candidate: ObservedLoadBalancer, serves: Serves) {
        match serves {
            Serves::ThisCluster => {
                self.serves_this_cluster = true;
                self.usable.push(candidate);
            }
            Serves::NoRunningServer => self.usable.push(candidate),
            // It is planned for, so that a settled owner need not say that it waits.
            Serves::MaybeAnotherCluster(doubt @ Doubt::KubeletNotHeardYet(_)) => {
                self.awaits_a_kubelet = Some(doubt);
                self.usable.push(candidate);
            }
            Serves::MaybeAnotherCluster(doubt) => {
                let balancer = candidate.balancer;
                // The floating IP and the security group of a copied owner are the original's too.
                let is_a_copy = matches!(doubt, Doubt::KubeletSilent(_)) || tags::SERVICE.is_on(&balancer, owner.uid());
                self.foreign.push(ForeignLoadBalancer { balancer, why: doubt.explanation() });
                if is_a_copy {
                    self.may_be_a_copy = Some(doubt);
                }
            }
        }
    }

    /// What holds back all writes for the owner.
    fn doubt(&self) -> Option<Doubt> {
        if self.awaits_a_kubelet.is_some() || self.serves_this_cluster {
            return self.awaits_a_kubelet.clone();
        }
        self.may_be_a_copy.clone()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::balancer::testing::{load_balancer, owner};

    #[test]
    fn a_load_balancer_in_doubt_is_left_alone_and_holds_back_only_an_owner_that_may_be_a_copy() {
        const OWN: &str = "occm.service=web";
        const NAMESAKES: &str = "occm.service=namesake";
        let not_heard_yet = || Doubt::KubeletNotHeardYet("worker".into());
        let silent = || Doubt::KubeletSilent("worker".into());
        let not_a_node = || Doubt::NotANode("theirs".into());
        let maybe = Serves::MaybeAnotherCluster;
        for (case, candidates, usable, doubt) in [
            ("ours", vec![(OWN, Serves::ThisCluster)], 1, None),
            ("no server runs", vec![(OWN, Serves::NoRunningServer)], 1, None),
            ("just after a start", vec![(OWN, maybe(not_heard_yet()))], 1, Some(not_heard_yet())),
            ("a copy of etcd", vec![(NAMESAKES, maybe(silent()))], 0, Some(silent())),
            ("a copy with Nodes of its own", vec![(OWN, maybe(not_a_node()))], 0, Some(not_a_node())),
            ("another cluster's namesake", vec![(NAMESAKES, maybe(not_a_node()))], 0, None),
            ("ours beside a doubtful one", vec![(OWN, Serves::ThisCluster), (OWN, maybe(silent()))], 1, None),
        ] {
            let mut sorted = Sorted::default();
            let count = candidates.len();
            for (tag, serves) in candidates {
                let balancer = Arc::new(load_balancer("a", &[tag]));
                sorted.add(&owner("web"), ObservedLoadBalancer { balancer, ..ObservedLoadBalancer::default() }, serves);
            }
            assert_eq!((sorted.usable.len(), sorted.foreign.len()), (usable, count - usable), "{case}");
            assert_eq!(sorted.doubt(), doubt, "{case}");
        }
    }
}
