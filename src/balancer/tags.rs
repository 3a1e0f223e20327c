//! The tags that say whose a cloud resource is. They are a stored format: see `docs/reference/stored-formats.md`.
//!
//! None starts with `kube_service_`, which the Go controller would count as a user, and the ones that go on Neutron
//! resources stay within the 60 characters that older releases allow.

use crate::model::ids::{ClusterId, Uid};
use crate::openstack::neutron::FloatingIp;
use crate::openstack::octavia::LoadBalancer;

/// All of ours start with this.
pub const PREFIX: &str = "occm.";

/// The cluster that may delete the resource.
pub const OWNER: Tag = Tag("occm.owner=");
/// A cluster that has listeners on a load balancer that it does not own.
pub const USER: Tag = Tag("occm.user=");
/// The UID of a Service that the resource serves.
pub const SERVICE: Tag = Tag("occm.service=");
/// The UID of the Service for which this controller created the load balancer. Adopted ones have none.
pub const CREATED_FOR: Tag = Tag("occm.created-for=");
/// `namespace/name` of the share group that the load balancer serves.
pub const GROUP: Tag = Tag("occm.group=");
/// The id of a load balancer that this one stands in for, so that whoever still names that one can follow.
pub const REPLACES: Tag = Tag("occm.replaces=");
/// A digest of the provider, flavor, zone and VIP subnet for which `replace-on-change` built the load balancer.
pub const BUILT_FOR: Tag = Tag("occm.built-for=");
/// An optional setting that an annotation set, and that is therefore reset when the annotation goes.
pub const SET: Tag = Tag("occm.set=");
/// `<Service's UID>/<tag>`: a tag that we added for an annotation, and therefore remove with it.
pub const ADDED: Tag = Tag("occm.added=");
/// The same, for a tag that the Go controller put on that Service's listeners. It is on the load balancer.
pub const ADDED_TO_LISTENERS: Tag = Tag("occm.added-to-listeners=");
/// The same, for that Service's pools.
pub const ADDED_TO_POOLS: Tag = Tag("occm.added-to-pools=");
/// `<Unix time>/<former weight>` on a member that is being drained.
pub const DRAIN: Tag = Tag("occm.drain=");
/// The id of the server on which a member's pod runs.
pub const SERVER: Tag = Tag("occm.server=");
/// A member that is reached through a router only because its Node had no port on the member subnet.
pub const ROUTED: &str = "occm.routed";
/// On a monitor that probes the node port, because the provider has refused the members' monitor port.
pub const NO_MONITOR_PORT: &str = "occm.no-monitor-port";
/// A floating IP that is not released.
pub const KEPT: &str = "occm.kept";
/// A floating IP whose exchange for another has begun, so that it is ours to release once it is off.
pub const EXCHANGED: &str = "occm.exchanged";
/// A load balancer with deletion protection.
pub const PROTECTED: &str = "occm.protected";
/// A load balancer whose TCP ports have a monitor unless a setting says otherwise. Older ones get none unasked.
pub const MONITORS: &str = "occm.monitors";

#[derive(Clone, Copy, Debug)]
pub struct Tag(&'static str);

impl Tag {
    pub fn with(self, value: impl AsRef<str>) -> String {
        format!("{}{}", self.0, value.as_ref())
    }

    pub fn value(self, tag: &str) -> Option<&str> {
        tag.strip_prefix(self.0)
    }

    pub fn values<S: AsRef<str>>(self, tags: &[S]) -> impl Iterator<Item = &str> {
        tags.iter().filter_map(move |tag| self.value(tag.as_ref()))
    }

    pub fn first<S: AsRef<str>>(self, tags: &[S]) -> Option<&str> {
        self.values(tags).next()
    }

    pub fn has<S: AsRef<str>>(self, tags: &[S], value: impl AsRef<str>) -> bool {
        tags.iter().any(|tag| self.value(tag.as_ref()) == Some(value.as_ref()))
    }

    /// Like [`Self::has`] on [`of_load_balancer`], but quick enough to ask of every load balancer at every step.
    pub fn is_on(self, balancer: &LoadBalancer, value: impl AsRef<str>) -> bool {
        let value = value.as_ref();
        self.has(&balancer.tags, value)
            || (balancer.description.contains(self.0) && self.has(&of_load_balancer(balancer), value))
    }

    /// Makes `value` the only one of this tag, or removes the tag.
    pub fn set(self, tags: &mut Vec<String>, value: Option<&str>) {
        tags.retain(|tag| self.value(tag).is_none_or(|old| Some(old) == value));
        if let Some(value) = value {
            add(tags, &self.with(value));
        }
    }
}

/// Unless it is there. The order of the others stays, here and in [`remove`].
pub fn add(tags: &mut Vec<String>, tag: &str) {
    if !tags.iter().any(|other| other == tag) {
        tags.push(tag.to_owned());
    }
}

pub fn remove(tags: &mut Vec<String>, tag: &str) {
    tags.retain(|other| other != tag);
}

/// For a tag that mirrors a condition.
pub fn toggle(tags: &mut Vec<String>, tag: &str, is_due: bool) {
    if is_due {
        add(tags, tag);
    } else {
        remove(tags, tag);
    }
}

pub fn is_kept(ip: &FloatingIp) -> bool {
    ip.tags.iter().any(|tag| tag == KEPT)
}

pub fn is_exchanged(ip: &FloatingIp) -> bool {
    ip.tags.iter().any(|tag| tag == EXCHANGED)
}

/// A load balancer's tags. Where Octavia has none, ours are words of the description.
pub fn of_load_balancer(balancer: &LoadBalancer) -> Vec<&str> {
    let in_description = balancer.description.split(' ').filter(|word| word.starts_with(PREFIX));
    balancer.tags.iter().map(String::as_str).chain(in_description).collect()
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ClusterIdentity {
    pub id: ClusterId,
    pub name: String,
    /// The id came from `--cluster-id`.
    pub id_is_given: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OwnerTag<'a> {
    ThisCluster,
    AnotherCluster(&'a str),
    Missing,
}

impl ClusterIdentity {
    /// Who owns a resource. The identity changes with `--cluster-id`, or if `default/kubernetes` is recreated; then
    /// the UID of the Service still shows that the resource was made here.
    pub fn owner_tag<'a, S: AsRef<str>>(&self, tags: &'a [S], service_uid: &Uid) -> OwnerTag<'a> {
        match OWNER.first(tags) {
            None => OwnerTag::Missing,
            Some(owner) if owner == self.id.as_str() => OwnerTag::ThisCluster,
            Some(_) if SERVICE.has(tags, service_uid) => OwnerTag::ThisCluster,
            Some(owner) => OwnerTag::AnotherCluster(owner),
        }
    }

    /// Marks a resource as this cluster's, made for one Service.
    pub fn stamp(&self, tags: &mut Vec<String>, service_uid: &Uid) {
        OWNER.set(tags, Some(self.id.as_str()));
        SERVICE.set(tags, Some(service_uid.as_str()));
    }
}
