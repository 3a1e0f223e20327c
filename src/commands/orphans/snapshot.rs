//! The project's load balancers, floating IPs, security groups and stored certificates, as one search has read them.

use std::collections::HashMap;

use super::backend::Backend;
use crate::balancer::stored_certificate::StoredCertificate;
use crate::model::ids::{LoadBalancerId, SecurityGroupId};
use crate::openstack::neutron::{FloatingIp, SecurityGroup};
use crate::openstack::octavia::{Listener, LoadBalancer};

#[derive(Default)]
pub struct Snapshot {
    pub balancers: Vec<LoadBalancer>,
    pub listeners: Vec<Listener>,
    pub floating_ips: Vec<FloatingIp>,
    pub security_groups: Vec<SecurityGroup>,
    pub certificates: Vec<StoredCertificate>,
    /// Read only for what may be listed. For a load balancer that stays, only those behind our listeners.
    pub balancer_backends: HashMap<LoadBalancerId, Vec<Backend>>,
    /// Likewise only for what may be listed.
    pub group_backends: HashMap<SecurityGroupId, Vec<Backend>>,
}

impl Snapshot {
    pub fn balancer(&self, id: &LoadBalancerId) -> Option<&LoadBalancer> {
        self.balancers.iter().find(|balancer| balancer.id == *id)
    }

    pub fn listeners_of(&self, id: &LoadBalancerId) -> Vec<&Listener> {
        self.listeners.iter().filter(|listener| listener.loadbalancers.contains(id)).collect()
    }

    pub fn listeners_with(&self, copy: &StoredCertificate) -> Vec<&Listener> {
        let has_it = |listener: &&Listener| listener.certificates().any(|reference| copy.secret.is_meant_by(reference));
        self.listeners.iter().filter(has_it).collect()
    }

    pub fn backends_of_balancer(&self, id: &LoadBalancerId) -> &[Backend] {
        self.balancer_backends.get(id).map_or(&[], Vec::as_slice)
    }

    pub fn backends_of_group(&self, id: &SecurityGroupId) -> &[Backend] {
        self.group_backends.get(id).map_or(&[], Vec::as_slice)
    }
}
