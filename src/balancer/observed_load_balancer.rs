//! A load balancer that an owner may use: who else uses it, and which of its children are the owner's.

use std::collections::HashMap;
use std::fmt::Display;
use std::sync::Arc;

use super::names::{self, ChildKind, Names, Qualified};
use super::owner::Owner;
use super::spec::{LoadBalancerSpec, PortKey, Setting, ShareGroup};
use super::tags::{self, OwnerTag};
use crate::cloud::inventory::balancers::{Children, Members};
use crate::model::ids::PoolId;
use crate::openstack::octavia::{Listener, LoadBalancer, Member, Monitor, Pool, Status};

#[derive(Clone, Debug, Default)]
pub struct ObservedLoadBalancer {
    pub balancer: Arc<LoadBalancer>,
    /// It is this cluster's to delete, and not just to use.
    pub owned: bool,
    /// `None` while Octavia has it locked.
    pub children: Option<Arc<Children>>,
    /// Of the owner's own pools.
    pub members: HashMap<PoolId, Arc<Members>>,
    pub other_users: Vec<OtherUser>,
}

/// Another user of the same load balancer.
#[derive(Clone, Debug, Default)]
pub struct OtherUser {
    /// Its `kube_service_…` tag.
    pub tag: String,
    /// `None` if it is not in this cluster.
    pub owner: Option<Arc<Owner>>,
}

impl ObservedLoadBalancer {
    /// The other users that are in this cluster.
    pub fn sharers(&self) -> impl Iterator<Item = &Owner> {
        self.other_users.iter().filter_map(|user| user.owner.as_deref())
    }

    /// Whether every other user names this share group.
    pub fn all_ask_for(&self, group: &Setting<Option<ShareGroup>>) -> bool {
        let asks_for_it = |user: &OtherUser| user.owner.as_ref().is_some_and(|sharer| sharer.spec.group == *group);
        self.other_users.iter().all(asks_for_it)
    }

    /// This controller made it, and not the Go controller or a person.
    pub fn created_by_us(&self) -> bool {
        tags::CREATED_FOR.first(&tags::of_load_balancer(&self.balancer)).is_some()
    }

    /// Everybody's listeners. There are none while it is locked.
    pub fn listeners(&self) -> &[Listener] {
        self.children.as_ref().map_or(&[], |children| &children.listeners)
    }

    /// Everybody's pools. There are none while it is locked.
    pub fn pools(&self) -> &[Pool] {
        self.children.as_ref().map_or(&[], |children| &children.pools)
    }

    pub fn pool_of(&self, listener: &Listener) -> Option<&Pool> {
        self.children.as_ref()?.pool_of(listener)
    }

    pub fn monitor_of(&self, pool: &Pool) -> Option<&Monitor> {
        self.children.as_ref()?.monitor_of(pool)
    }

    /// A write to a monitor that the ovn provider failed to make locks the load balancer for ever. It can only go with
    /// its pool.
    pub fn has_a_failed_ovn_monitor(&self, pool: &Pool) -> bool {
        self.balancer.is_ovn() && self.monitor_of(pool).is_some_and(|monitor| monitor.status == Status::Error)
    }

    /// The same holds for one that it has not made yet. Some versions never make one that came with its load balancer.
    pub fn has_an_unmade_ovn_monitor(&self, pool: &Pool) -> bool {
        let is_unmade = |monitor: &Monitor| matches!(monitor.status, Status::Error | Status::PendingCreate);
        self.balancer.is_ovn() && self.monitor_of(pool).is_some_and(is_unmade)
    }

    pub fn has_a_child_in_error(&self) -> bool {
        let mut statuses = self.children.iter().flat_map(|children| children.statuses());
        statuses.any(|status| status == Status::Error)
            || self.own_members().any(|member| member.status == Status::Error)
    }

    pub fn members_of(&self, pool: &Pool) -> &[Member] {
        self.members.get(&pool.id).map_or(&[], |members| &members.list)
    }

    /// The members of all the owner's pools.
    pub fn own_members(&self) -> impl Iterator<Item = &Member> {
        self.members.values().flat_map(|members| &members.list)
    }

    /// The owner's names, now and before a rename of the cluster that is not yet finished.
    pub fn names(&self, owner: &Owner) -> Vec<Names> {
        let mut names = vec![owner.names.clone()];
        if self.owned {
            names.extend(owner.former_names(&self.balancer));
        }
        for cluster_name in self.former_cluster_names(owner) {
            names.push(owner.names_in(cluster_name));
        }
        names
    }

    /// The earlier cluster names in the owner's own tags. The name of a hand-made load balancer does not tell them.
    pub fn former_cluster_names(&self, owner: &Owner) -> Vec<&str> {
        let mut tag_lists: Vec<&Vec<String>> =
            self.listeners().iter().map(|listener| &listener.settings.tags).collect();
        if !self.balancer.tags.contains(&owner.names.service) {
            tag_lists.push(&self.balancer.tags);
        }
        tag_lists.retain(|list| tags::SERVICE.has(list, owner.uid()));

        let mut cluster_names = Vec::new();
        for name in tag_lists.into_iter().flatten().filter_map(|tag| Qualified::parse(tag)) {
            let is_former = owner.id.is_named_in(&name) && name.cluster != owner.cluster.name;
            if is_former && !cluster_names.contains(&name.cluster) {
                cluster_names.push(name.cluster);
            }
        }
        cluster_names
    }

    /// The owner already has a place on it.
    pub fn is_used_by(&self, owner: &Owner) -> bool {
        tags::SERVICE.is_on(&self.balancer, owner.uid())
            || self.names(owner).iter().any(|names| self.balancer.tags.contains(&names.service))
            || (self.was_made_for(owner) && self.other_users.is_empty())
            || !self.own_listeners(owner).is_empty()
    }

    fn was_made_for(&self, owner: &Owner) -> bool {
        self.owned && owner.is_first_user_of(&self.balancer)
    }

    pub fn own_listeners(&self, owner: &Owner) -> Vec<&Listener> {
        let names = self.names(owner);
        self.listeners().iter().filter(|listener| self.is_own_listener(listener, owner, &names)).collect()
    }

    fn is_own_listener(&self, listener: &Listener, owner: &Owner, own_names: &[Names]) -> bool {
        let name = &listener.settings.name;
        let its_tags = &listener.settings.tags;
        if matches!(owner.owner_tag(its_tags), OwnerTag::AnotherCluster(_)) {
            return false;
        }
        if tags::SERVICE.has(its_tags, owner.uid()) || own_names.iter().any(|names| its_tags.contains(&names.service)) {
            return true;
        }
        let is_another_users = its_tags.iter().any(|tag| tag.starts_with(names::PREFIX));
        if is_another_users {
            return false;
        }
        if own_names.iter().any(|names| names.is_child(ChildKind::Listener, name)) {
            return true;
        }
        // Older Go controllers left listeners untagged, and some unnamed. One that a person named is theirs.
        let is_unnamed = name.is_empty() && !self.created_by_us();
        let has_a_wanted_port = owner.spec.ports.iter().any(|port| port.key == PortKey::of(listener));
        let looks_generated = its_tags.is_empty() && (name.starts_with("listener_") || has_a_wanted_port);
        self.was_made_for(owner) && (is_unnamed || looks_generated)
    }

    /// The owner's pools that no listener uses: being built, or left over.
    pub fn spare_pools(&self, owner: &Owner) -> Vec<&Pool> {
        let own_names = self.names(owner);
        let is_spare = |pool: &&Pool| {
            pool.listeners.is_empty()
                && !matches!(owner.owner_tag(&pool.settings.tags), OwnerTag::AnotherCluster(_))
                && own_names.iter().any(|names| names.is_child(ChildKind::Pool, &pool.settings.name))
        };
        self.pools().iter().filter(is_spare).collect()
    }

    pub fn own_pools(&self, owner: &Owner) -> Vec<&Pool> {
        let serving = self.own_listeners(owner).into_iter().filter_map(|listener| self.pool_of(listener));
        serving.chain(self.spare_pools(owner)).collect()
    }

    /// The id of a child of the owner's that is still being made. Only `ovn` has those under an unlocked load
    /// balancer.
    pub fn unfinished_child(&self, owner: &Owner) -> Option<String> {
        if !self.balancer.is_ovn() {
            return None;
        }
        let children = self.children.as_ref()?;
        let mut statuses: Vec<(&dyn Display, Status)> = Vec::new();
        for listener in self.own_listeners(owner) {
            statuses.push((&listener.id, listener.status));
        }
        for pool in self.own_pools(owner) {
            statuses.push((&pool.id, pool.status));
            if let Some(monitor) = children.monitor_of(pool) {
                statuses.push((&monitor.id, monitor.status));
            }
            for member in self.members_of(pool) {
                statuses.push((&member.id, member.status));
            }
        }
        let (id, _) = statuses.into_iter().find(|(_, status)| *status == Status::PendingCreate)?;
        Some(id.to_string())
    }

    /// Its VIP is on the port that the spec names.
    pub fn is_on_brought_port(&self, spec: &LoadBalancerSpec) -> bool {
        spec.networks.is_vip_port(&self.balancer.vip_port_id)
    }
}
