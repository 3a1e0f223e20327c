//! Classifies the copy of a TLS Secret in Barbican.

use super::classification::Classification;
use super::input::ClassifyInput;
use super::own_parts::OwnParts;
use super::{doubt, load_balancers};
use crate::balancer::stored_certificate::StoredCertificate;
use crate::commands::orphans::item::Class;
use crate::openstack::octavia::Listener;

/// `None` if it is not listed.
pub fn classify(input: &ClassifyInput, copy: &StoredCertificate) -> Option<Classification> {
    if copy.cluster != input.cluster.id || input.usage.uses_certificate(copy) {
        return None;
    }
    for listener in input.snapshot.listeners_with(copy) {
        let class = class_of(input, listener)?;
        if class != Class::Orphan {
            return Some(Classification::new(class, format!("listener {} has it", listener.id)));
        }
    }
    let orphan = Classification::new(Class::Orphan, format!("stored by this cluster; {}", input.why_unneeded(None)));
    Some(doubt::about_backends(input, &[]).unwrap_or(orphan))
}

/// That of the item with which the listener would be deleted.
fn class_of(input: &ClassifyInput, listener: &Listener) -> Option<Class> {
    let balancer = input.snapshot.balancer(listener.loadbalancers.first()?)?;
    if let Some(found) = load_balancers::classify(input, balancer) {
        return Some(found.class);
    }
    OwnParts::of(input, balancer).filter(|parts| parts.listeners.contains(&listener))?;
    Some(load_balancers::classify_own_parts(input, balancer)?.class)
}
