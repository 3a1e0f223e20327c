//! Classifies every resource of a snapshot.

use jiff::Timestamp;

use super::classification::Classification;
use super::input::ClassifyInput;
use super::{certificates, floating_ips, load_balancers, security_groups};
use crate::commands::orphans::item::Item;
use crate::commands::orphans::resource::Resource;

/// In the order of deletion, and within a kind by name.
pub fn classify(input: &ClassifyInput) -> Vec<Item> {
    let mut items = Vec::new();
    for balancer in &input.snapshot.balancers {
        if let Some(found) = load_balancers::classify(input, balancer) {
            items.push(item(Resource::LoadBalancer(balancer.id.clone()), &balancer.name, balancer.created_at, found));
        } else if let Some(found) = load_balancers::classify_own_parts(input, balancer) {
            items.push(item(Resource::Listeners(balancer.id.clone()), &balancer.name, balancer.created_at, found));
        }
    }
    for ip in &input.snapshot.floating_ips {
        if let Some(found) = floating_ips::classify(input, ip) {
            items.push(item(Resource::FloatingIp(ip.id.clone()), &ip.address.to_string(), ip.created_at, found));
        }
    }
    for group in &input.snapshot.security_groups {
        if let Some(found) = security_groups::classify(input, group) {
            items.push(item(Resource::SecurityGroup(group.id.clone()), &group.name, group.created_at, found));
        }
    }
    for copy in &input.snapshot.certificates {
        if let Some(found) = certificates::classify(input, copy) {
            items.push(item(Resource::Certificate(copy.secret.id.clone()), &copy.source, copy.secret.created, found));
        }
    }

    items.sort_by_cached_key(|item| (item.resource.kind(), item.name.clone(), item.resource.printed_id()));
    items
}

fn item(resource: Resource, name: &str, created: Option<Timestamp>, found: Classification) -> Item {
    Item {
        class: found.class,
        cloud: None,
        resource,
        name: name.to_owned(),
        created,
        evidence: found.evidence,
        outcome: None,
    }
}
