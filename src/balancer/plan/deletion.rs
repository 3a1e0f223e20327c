//! The steps that delete each kind of resource, once something else has decided that it is to go.
//!
//! The planner and the `orphans` command both delete with these, so there is one order of deletion.

use super::action::Action;
use super::difference::{cloud, describe_tags};
use super::octavia_write::Write;
use super::step::{Stage, Step, StepGroup};
use crate::balancer::observed_load_balancer::ObservedLoadBalancer;
use crate::balancer::spec::PortKey;
use crate::balancer::stored_certificate::StoredCertificate;
use crate::model::ids::LoadBalancerId;
use crate::openstack::neutron::{FloatingIp, SecurityGroup};
use crate::openstack::octavia::{Listener, LoadBalancer, Pool, Status};

/// With all its children, whoever made them.
pub fn load_balancer(observed: &ObservedLoadBalancer, prefers_cascade: bool) -> Vec<Step> {
    let balancer = &observed.balancer;
    // The children of a load balancer in `ERROR` cannot be deleted singly.
    let is_known_to_be_empty =
        observed.children.is_some() && observed.listeners().is_empty() && observed.pools().is_empty();
    let cascade = prefers_cascade || (balancer.status == Status::Error && !is_known_to_be_empty);
    let mut steps = Vec::new();
    if !cascade {
        for child in observed.pools() {
            steps.extend(pool(observed, child, Stage::Leave, &StepGroup::Alone));
        }
        for child in observed.listeners() {
            steps.push(listener_alone(observed, child, Stage::Leave));
        }
    }
    let change = cloud(format!("delete load balancer {} ({})", balancer.name, balancer.id)).destructive();
    steps.push(Step::octavia(Stage::Leave, change, &balancer.id, Some(Write::DeleteBalancer { cascade })));
    steps
}

/// With its pool, unless another listener uses that. The listener goes last, because only it shows whose an unnamed
/// pool is.
pub fn listener(observed: &ObservedLoadBalancer, listener: &Listener, stage: Stage) -> Vec<Step> {
    let mut steps = Vec::new();
    if let Some(default_pool) = observed.pool_of(listener)
        && default_pool.listeners.len() <= 1
    {
        steps.extend(pool(observed, default_pool, stage, &StepGroup::Listener(listener.id.clone())));
    }
    steps.push(listener_alone(observed, listener, stage));
    steps
}

fn listener_alone(observed: &ObservedLoadBalancer, listener: &Listener, stage: Stage) -> Step {
    let change = cloud(format!("delete listener {}", PortKey::of(listener))).destructive();
    let write = Write::DeleteListener(listener.id.clone());
    Step::octavia(stage, change, &observed.balancer.id, Some(write)).group(StepGroup::Listener(listener.id.clone()))
}

/// With its monitor, which goes first.
pub fn pool(observed: &ObservedLoadBalancer, pool: &Pool, stage: Stage, group: &StepGroup) -> Vec<Step> {
    let name = &pool.settings.name;
    let step = |summary: String, write: Write| {
        Step::octavia(stage, cloud(summary).destructive(), &observed.balancer.id, Some(write)).group(group.clone())
    };
    let mut steps = Vec::new();
    if let Some(monitor) = observed.monitor_of(pool)
        && !observed.has_an_unmade_ovn_monitor(pool)
    {
        let write = Write::DeleteMonitor(monitor.id.clone());
        steps.push(step(format!("delete the monitor of pool {name}"), write));
    }
    steps.push(step(format!("delete pool {name}"), Write::DeletePool(pool.id.clone())));
    steps
}

/// Leaves only `remaining` on a load balancer that stays. `None` if it has just those.
pub fn tags(balancer: &LoadBalancer, remaining: Vec<String>) -> Option<Step> {
    if remaining == balancer.tags {
        return None;
    }
    let change = describe_tags(cloud(format!("leave load balancer {}", balancer.id)), &balancer.tags, &remaining);
    let write = Write::UpdateBalancer { name: None, tags: remaining };
    Some(Step::octavia(Stage::Leave, change, &balancer.id, Some(write)))
}

/// `balancer` is the one whose state justifies it, and is read afresh first.
pub fn floating_ip(ip: &FloatingIp, balancer: Option<LoadBalancerId>, stage: Stage) -> Step {
    let change = cloud(format!("release floating IP {}", ip.address)).destructive();
    Step::new(stage, change, Some(Action::ReleaseFloatingIp { id: ip.id.clone(), balancer }))
}

pub fn security_group(group: &SecurityGroup, stage: Stage) -> Step {
    let change = cloud(format!("take security group {} off its ports and delete it", group.name)).destructive();
    Step::new(stage, change, Some(Action::DeleteSecurityGroup { id: group.id.clone() }))
}

pub fn certificate(copy: &StoredCertificate) -> Step {
    let id = &copy.secret.id;
    let change = cloud(format!("delete the copy {id} of Secret {} from Barbican", copy.source)).destructive();
    Step::new(Stage::Certificates, change, Some(Action::DeleteCertificate { id: id.clone() }))
}
