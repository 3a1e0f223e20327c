//! What a load balancer is for: a Service, as its controller describes it.

use std::fmt;
use std::net::IpAddr;

use jiff::Timestamp;

use super::names::{Names, Qualified};
use super::recorded::Recorded;
use super::spec::{LoadBalancerSpec, Setting};
use super::tags::{self, ClusterIdentity, OwnerTag};
use crate::model::ids::{LoadBalancerId, Uid};
use crate::openstack::octavia::LoadBalancer;

#[derive(Clone, Debug, PartialEq)]
pub struct OwnerId {
    /// Such as "Service".
    pub kind: &'static str,
    pub namespace: String,
    pub name: String,
    pub uid: Uid,
}

impl OwnerId {
    /// `namespace/name`.
    pub fn key(&self) -> String {
        format!("{}/{}", self.namespace, self.name)
    }

    pub fn is_named_in(&self, name: &Qualified) -> bool {
        name.namespace == self.namespace && name.name == self.name
    }
}

impl fmt::Display for OwnerId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}/{}", self.kind, self.namespace, self.name)
    }
}

/// What this process is to do for an owner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Intent {
    /// Nothing. It may still publish an address, or ask for one.
    Ignore,
    Serve,
    /// Take it off its load balancer, unless that is protected.
    Remove,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Presence {
    Present,
    /// A finalizer holds it in place.
    Deleting,
    /// It went without waiting for our finalizer. The owner is the last that was seen of it.
    Gone,
}

#[derive(Clone, Debug)]
pub struct Owner {
    pub id: OwnerId,
    pub created: Timestamp,
    pub cluster: ClusterIdentity,
    pub names: Names,
    pub intent: Intent,
    pub presence: Presence,
    /// False for a Service of another type, which has no node ports of its own any more, and for one that has passed
    /// from us to another controller.
    pub is_load_balancer: bool,
    /// What it asks for.
    pub spec: LoadBalancerSpec,
    /// The address that it asks to have, even if stray spaces make the request invalid.
    pub requested_address: Option<IpAddr>,
    /// Further addresses that its manifest names.
    pub external_addresses: Vec<IpAddr>,
    /// What earlier reconciles have stored on it.
    pub recorded: Recorded,
}

impl Owner {
    pub fn uid(&self) -> &Uid {
        &self.id.uid
    }

    pub fn is_gone(&self) -> bool {
        self.presence == Presence::Gone
    }

    /// It is being deleted, or has changed its type.
    pub fn is_leaving(&self) -> bool {
        self.presence != Presence::Present || !self.is_load_balancer
    }

    /// It is to be served, or deletion protection keeps it serving.
    pub fn is_served(&self) -> bool {
        let goes_on = self.intent == Intent::Remove && self.spec.protected && self.is_load_balancer && !self.is_gone();
        self.intent == Intent::Serve || goes_on
    }

    /// It is to be removed, and nothing protects its load balancer.
    pub fn is_giving_up_its_load_balancer(&self) -> bool {
        self.intent == Intent::Remove && !self.spec.protected
    }

    /// One whose setting is unclear may be either, so nothing is opened or closed on its behalf.
    pub fn may_be_internal(&self) -> bool {
        self.spec.internal != Setting::Is(false)
    }

    pub fn may_be_external(&self) -> bool {
        self.spec.internal != Setting::Is(true)
    }

    /// Which cluster these tags say that a resource belongs to.
    pub fn owner_tag<'a, S: AsRef<str>>(&self, tags: &'a [S]) -> OwnerTag<'a> {
        self.cluster.owner_tag(tags, self.uid())
    }

    /// Whether it has the load balancer's id on record, however that is spelt.
    pub fn records(&self, id: &LoadBalancerId) -> bool {
        self.recorded.balancer_id.as_ref().is_some_and(|recorded| recorded.eq_ignore_ascii_case(id))
    }

    /// The load balancer is named after this owner, under any cluster name, or was created for it.
    pub fn is_first_user_of(&self, balancer: &LoadBalancer) -> bool {
        balancer.name == self.names.service
            || balancer.name == self.names.legacy
            || Qualified::parse(&balancer.name).is_some_and(|name| self.id.is_named_in(&name))
            || tags::CREATED_FOR.is_on(balancer, self.uid())
    }

    /// Its names under another name of the cluster.
    pub fn names_in(&self, cluster_name: &str) -> Names {
        Names::new(cluster_name, &self.id.namespace, &self.id.name, self.uid())
    }

    /// Its names under the cluster name that the load balancer still bears, if that is another.
    pub fn former_names(&self, balancer: &LoadBalancer) -> Option<Names> {
        let old = Qualified::parse(&balancer.name)?;
        if old.cluster == self.cluster.name {
            return None;
        }
        Some(self.names_in(old.cluster))
    }

    /// The load balancer has this owner's name, as its own or as a tag. That alone proves nothing.
    pub fn is_named_on(&self, balancer: &LoadBalancer) -> bool {
        let is_a_tag = |names: &Names| balancer.tags.contains(&names.service);
        self.is_first_user_of(balancer)
            || is_a_tag(&self.names)
            || self.former_names(balancer).as_ref().is_some_and(is_a_tag)
    }

    /// Clients have been told an address or a hostname.
    pub fn is_published(&self) -> bool {
        self.recorded.published.is_some()
    }

    /// The addresses that clients have been told to use, directly or behind a hostname.
    pub fn published_addresses(&self) -> impl Iterator<Item = IpAddr> {
        self.recorded.published_addresses()
    }

    pub fn publishes(&self, address: IpAddr) -> bool {
        self.published_addresses().any(|published| published == address)
    }

    pub fn has_an_address_in_common_with(&self, other: &Self) -> bool {
        self.published_addresses().any(|address| other.publishes(address))
    }

    /// Whether its manifest names the address.
    pub fn asks_for(&self, address: IpAddr) -> bool {
        self.requested_address == Some(address) || self.external_addresses.contains(&address)
    }
}
