//! What the cluster's Services still use. In doubt, a resource counts as used.

use std::collections::HashSet;
use std::sync::Arc;

use super::addresses::Addresses;
use crate::balancer::names::{self, Qualified};
use crate::balancer::owner::Owner;
use crate::balancer::ownership;
use crate::balancer::stored_certificate::StoredCertificate;
use crate::balancer::tags::{self, ClusterIdentity};
use crate::config::LoadBalancerConfig;
use crate::controllers::service::{ClassFilter, CloudRecord, to_owner};
use crate::kubernetes::service::ServiceInfo;
use crate::model::ids::Uid;
use crate::openstack::neutron::{FloatingIp, SecurityGroup};
use crate::openstack::octavia::{Listener, LoadBalancer};

/// For a cluster that is gone, it holds only the addresses that another cluster's Services name.
#[derive(Default)]
pub struct ServiceUsage {
    owners: Vec<Owner>,
    uids: HashSet<Uid>,
    /// `namespace/name`.
    keys: HashSet<String>,
    /// The Services that are recorded in another region or project than the one that is searched.
    served_elsewhere: HashSet<Uid>,
    pub addresses: Addresses,
}

impl ServiceUsage {
    pub fn of(services: &[Arc<ServiceInfo>], cluster: &ClusterIdentity, config: &LoadBalancerConfig) -> Self {
        let class_filter = ClassFilter::default();
        let mut usage = Self::default();
        for service in services {
            // What a Service with our finalizer has is the controller's to remove.
            if service.is_load_balancer() || !class_filter.held_finalizers(service).is_empty() {
                usage.uids.insert(service.id.uid.clone());
                usage.keys.insert(service.id.key());
                usage.owners.push(to_owner(service, cluster, class_filter, config));
            }
        }
        usage
    }

    /// `location` is the searched cloud's.
    pub fn note_other_clouds(&mut self, services: &[Arc<ServiceInfo>], location: &str) {
        for service in services {
            if CloudRecord::on(service).is_some_and(|record| record.location != location) {
                self.served_elsewhere.insert(service.id.uid.clone());
            }
        }
    }

    /// One of the tags has the UID of a Service that exists.
    pub fn has_a_service_in<S: AsRef<str>>(&self, resource_tags: &[S]) -> bool {
        tags::SERVICE.values(resource_tags).any(|uid| self.uids.contains(&uid.into()))
    }

    pub fn uses_load_balancer(&self, balancer: &LoadBalancer, all: &[LoadBalancer]) -> bool {
        self.has_a_service_in(&tags::of_load_balancer(balancer))
            || self.owners.iter().any(|owner| self.would_use_load_balancer(owner, balancer, all))
    }

    fn would_use_load_balancer(&self, owner: &Owner, balancer: &LoadBalancer, all: &[LoadBalancer]) -> bool {
        if ownership::is_asked_for_by_id(owner, balancer) || ownership::is_of_share_group(owner, balancer) {
            return true;
        }
        // A Service takes over what an earlier one of its name left, unless it has a load balancer already.
        let has_one_here = all.iter().any(|other| owner.records(&other.id));
        let has_one_elsewhere = owner.recorded.balancer_id.is_some() && self.served_elsewhere.contains(&owner.id.uid);
        owner.is_named_on(balancer) && !has_one_here && !has_one_elsewhere
    }

    pub fn uses_listener(&self, listener: &Listener) -> bool {
        let listener_tags = &listener.settings.tags;
        let mut service_names = listener_tags.iter().filter_map(|tag| Qualified::parse(tag));
        self.has_a_service_in(listener_tags) || service_names.any(|name| self.keys.contains(&name.key()))
    }

    pub fn uses_floating_ip(&self, ip: &FloatingIp) -> bool {
        let is_served_here = |uid: Uid| self.uids.contains(&uid) && !self.served_elsewhere.contains(&uid);
        if tags::SERVICE.values(&ip.tags).map(Uid::from).any(is_served_here) || self.addresses.include(ip) {
            return true;
        }
        // Between the two calls that create and tag it, only its description says whose it is.
        let Some(key) = names::described_service(&ip.description) else { return false };
        self.owners.iter().any(|owner| owner.id.key() == key && !owner.is_published())
    }

    pub fn uses_certificate(&self, copy: &StoredCertificate) -> bool {
        let mut references = self.owners.iter().flat_map(|owner| owner.spec.certificate_references());
        self.uids.contains(&copy.service) || references.any(|reference| copy.secret.is_meant_by(reference))
    }

    pub fn uses_security_group(&self, group: &SecurityGroup, all: &[SecurityGroup]) -> bool {
        self.has_a_service_in(&group.tags)
            || self.owners.iter().any(|owner| would_use_security_group(owner, group, all))
    }
}

fn would_use_security_group(owner: &Owner, group: &SecurityGroup, all: &[SecurityGroup]) -> bool {
    let own_name = &owner.names.security_group;
    if group.name == *own_name {
        return true;
    }
    // The group of an earlier Service of its name serves until it has one of its own.
    group.description.starts_with(&owner.names.security_group_phrase())
        && all.iter().all(|other| other.name != *own_name)
}
