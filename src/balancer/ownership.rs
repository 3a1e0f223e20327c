//! Which load balancers concern an owner, and whose each of them is.
//!
//! A name is no proof, because many clusters are called `kubernetes`. Tags decide, and where there are none, the
//! members and the owners' records.

use std::sync::Arc;

use super::names;
use super::owner::Owner;
use super::tags::{self, OwnerTag};
use crate::cloud::inventory::balancers::key_of_name;
use crate::cloud::inventory::index::Key;
use crate::openstack::octavia::LoadBalancer;

#[derive(Clone, Debug, PartialEq)]
pub enum Ownership {
    /// This cluster's, to change and to delete.
    Owned,
    /// Somebody made it by hand. We add listeners and tags, and remove only those.
    Used,
    /// Not to be touched, for this reason.
    Foreign(String),
}

/// What is known of a load balancer that has no ownership tag.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Evidence {
    /// An owner in this cluster whose name it bears records its id.
    pub recorded: bool,
    /// It has members, and each is one of our Nodes, by subnet and address.
    pub members_are_nodes: bool,
    /// A member that is a server outside this cluster.
    pub outside_member: Option<String>,
}

/// Why a load balancer is a candidate, the strongest reason first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Link {
    ShareGroup,
    Id,
    Tag,
    Name,
}

/// The load balancers that may concern the owner: those that it asks for first, then its own, oldest first.
pub fn candidates(owner: &Owner, all: &[Arc<LoadBalancer>]) -> Vec<Arc<LoadBalancer>> {
    let mut linked = Vec::new();
    for balancer in all {
        if let Some(link) = link(owner, balancer) {
            linked.push((link, balancer));
        }
    }
    linked.sort_by_key(|(link, balancer)| (*link, balancer.created_at, &balancer.id));
    linked.into_iter().map(|(_, balancer)| balancer.clone()).collect()
}

/// Each load balancer for which [`link`] holds has one of these.
pub fn keys_of_candidates(owner: &Owner) -> Vec<Key> {
    let mut keys = vec![
        Key::text(&tags::SERVICE.with(owner.uid())),
        Key::text(&tags::CREATED_FOR.with(owner.uid())),
        key_of_name(&owner.id.name),
        // A long one is cut.
        key_of_name(&owner.names.service),
        key_of_name(&owner.names.legacy),
    ];
    if let Some(id) = &owner.spec.balancer_id {
        keys.extend([Key::text(id.as_str()), Key::text(&tags::REPLACES.with(id))]);
    }
    if let Some(Some(group)) = owner.spec.group.known() {
        keys.push(Key::text(&tags::GROUP.with(group.key())));
    }
    keys
}

fn link(owner: &Owner, balancer: &LoadBalancer) -> Option<Link> {
    if is_of_share_group(owner, balancer) {
        Some(Link::ShareGroup)
    } else if is_asked_for_by_id(owner, balancer) {
        Some(Link::Id)
    } else if tags::SERVICE.is_on(balancer, owner.uid()) {
        Some(Link::Tag)
    } else if owner.is_first_user_of(balancer) {
        Some(Link::Name)
    } else {
        None
    }
}

/// It serves the share group that the owner names.
pub fn is_of_share_group(owner: &Owner, balancer: &LoadBalancer) -> bool {
    let Some(Some(group)) = owner.spec.group.known() else { return false };
    let is_owned = owner.owner_tag(&balancer.tags) == OwnerTag::ThisCluster;
    let is_used = tags::USER.has(&balancer.tags, &owner.cluster.id);
    (is_owned || is_used) && tags::GROUP.has(&balancer.tags, group.key())
}

pub fn is_asked_for_by_id(owner: &Owner, balancer: &LoadBalancer) -> bool {
    owner.spec.balancer_id.as_ref() == Some(&balancer.id) || is_replacement(owner, balancer)
}

/// It stands in for the load balancer whose id the owner still records.
pub fn is_replacement(owner: &Owner, balancer: &LoadBalancer) -> bool {
    let Some(id) = &owner.spec.balancer_id else { return false };
    tags::REPLACES.has(&balancer.tags, id) && owner.owner_tag(&balancer.tags) == OwnerTag::ThisCluster
}

/// `None` when tags do not settle it, and [`by_evidence`] must.
pub fn by_tags(owner: &Owner, balancer: &LoadBalancer) -> Option<Ownership> {
    let its_tags = tags::of_load_balancer(balancer);
    match owner.owner_tag(&its_tags) {
        OwnerTag::ThisCluster => Some(Ownership::Owned),
        OwnerTag::AnotherCluster(other) => Some(Ownership::Foreign(format!(
            "it belongs to the cluster {other}, and this is {}; docs/guides/restoring.md says how to restore a backup",
            owner.cluster.id
        ))),
        OwnerTag::Missing if names::is_generated(&balancer.name) => None,
        OwnerTag::Missing if tags::SERVICE.has(&its_tags, owner.uid()) => Some(Ownership::Used),
        // On a hand-made load balancer, listeners under our name could still be another cluster's.
        OwnerTag::Missing => None,
    }
}

pub fn by_evidence(owner: &Owner, balancer: &LoadBalancer, evidence: &Evidence) -> Ownership {
    if let Some(member) = &evidence.outside_member {
        return Ownership::Foreign(format!(
            "it has no ownership tag, and its member {member} is a server outside this cluster; \
             docs/explanation/ownership.md says when such a load balancer is adopted"
        ));
    }
    if !names::is_generated(&balancer.name) {
        Ownership::Used
    } else if evidence.recorded || (owner.is_first_user_of(balancer) && evidence.members_are_nodes) {
        Ownership::Owned
    } else {
        Ownership::Foreign("no tag, Service or member shows that this cluster made it".into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::balancer::names::Names;
    use crate::balancer::spec::{Setting, ShareGroup};
    use crate::balancer::testing::{load_balancer, owner};
    use crate::cloud::inventory::table::Table;

    #[test]
    fn the_index_finds_every_candidate_and_no_stranger() {
        let mut web = owner("web");
        web.spec.balancer_id = Some("recorded".into());
        web.spec.group = Setting::Is(Some(ShareGroup { namespace: "shop".into(), name: "all".into() }));
        let named = |id: &str, name: &str| LoadBalancer { name: name.into(), ..load_balancer(id, &[]) };
        for cluster_name in ["kubernetes".to_owned(), "k".repeat(250)] {
            web.names = Names::new(&cluster_name, "shop", "web", web.uid());
            let linked = [
                load_balancer("recorded", &[]),
                load_balancer("group", &["occm.owner=us", "occm.group=shop/all"]),
                load_balancer("replacement", &["occm.owner=us", "occm.replaces=recorded"]),
                load_balancer("tagged", &["occm.service=web"]),
                load_balancer("created", &["occm.created-for=web"]),
                LoadBalancer { description: "of shop/web occm.service=web".into(), ..load_balancer("described", &[]) },
                named("named", &web.names.service),
                named("legacy", &web.names.legacy),
                named("renamed", "kube_service_old_name_shop_web"),
            ];
            let table = Table::default();
            table.put(LoadBalancer {
                name: "kube_service_kubernetes_shop_db".into(),
                ..load_balancer("db", &["occm.owner=us"])
            });
            for balancer in &linked {
                table.put(balancer.clone());
            }
            let found = table.with_any_of(&keys_of_candidates(&web));
            assert_eq!(found.len(), linked.len());
            assert_eq!(candidates(&web, &found).len(), linked.len());
        }
    }
}
