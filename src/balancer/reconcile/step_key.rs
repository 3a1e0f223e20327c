//! Which steps of successive plans are attempts at the same write, and so share a backoff.
//!
//! The key leaves out whatever changes between attempts without being the user's doing, such as a port's revision or
//! the start of a drain. Otherwise a write that is always refused would never be slowed down.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::mem::{Discriminant, discriminant};

use crate::balancer::plan::{Action, Cause, Step, Write};
use crate::openstack::octavia::fields_of;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StepKey {
    verb: Option<Discriminant<Action>>,
    /// Of the resources that it names, and of what it sends.
    digest: u64,
}

impl StepKey {
    pub fn of(step: &Step) -> Self {
        let mut hasher = DefaultHasher::new();
        if let Some(action) = &step.action {
            hash_action(step, action, &mut hasher);
        }
        Self { verb: step.action.as_ref().map(discriminant), digest: hasher.finish() }
    }
}

fn hash_action(step: &Step, action: &Action, hasher: &mut DefaultHasher) {
    match action {
        // No refusal of a create depends on its members.
        Action::CreateLoadBalancer(new) => {
            (&new.name, &new.description, &new.attributes).hash(hasher);
            for listener in &new.listeners {
                let pool = &listener.default_pool;
                (listener.protocol_port, &listener.attributes, &pool.attributes, &pool.healthmonitor).hash(hasher);
            }
        }
        Action::Octavia { balancer, write } => {
            (balancer, discriminant(write)).hash(hasher);
            hash_octavia_write(step, write, hasher);
        }
        Action::CreateFloatingIp { candidates, .. } => candidates.hash(hasher),
        Action::AttachFloatingIp { id, to } | Action::MoveFloatingIp { id, to, .. } => (id, to).hash(hasher),
        Action::ExchangeFloatingIp { old, new, .. } => (old, new).hash(hasher),
        Action::DetachFloatingIp { id }
        | Action::DescribeFloatingIp { id, .. }
        | Action::ReleaseFloatingIp { id, .. } => id.hash(hasher),
        Action::TagFloatingIp { id, tags } => (id, tags).hash(hasher),
        Action::TagSecurityGroup { id, tags } => (id, tags).hash(hasher),
        Action::CreateSecurityGroup { group, .. } => group.hash(hasher),
        // The change lists the rules or the ports. Their ids and revisions are new each time that somebody undoes it.
        Action::AddRules { .. }
        | Action::RemoveRules { .. }
        | Action::PutGroupOnPorts { .. }
        | Action::TakeGroupOffPorts { .. } => step.change.fields.hash(hasher),
        Action::DeleteSecurityGroup { id } => id.hash(hasher),
        Action::StoreCertificate { name, .. } => name.hash(hasher),
        Action::DeleteCertificate { id } => id.hash(hasher),
    }
}

fn hash_octavia_write(step: &Step, write: &Write, hasher: &mut DefaultHasher) {
    match write {
        Write::UpdateBalancer { name, tags } => (name, tags).hash(hasher),
        Write::DeleteBalancer { cascade } => cascade.hash(hasher),
        // The change lists only the members that differ, and not when their drains began.
        Write::AllMembers(..)
        | Write::NewMembers(..)
        | Write::SomeMembers(..)
        | Write::CreateMember(..)
        | Write::UpdateMember(..)
        | Write::DeleteMember(..) => (&step.group, &step.change).hash(hasher),
        // The group names the port. The body may name a pool that is new each time.
        Write::CreateListener(_) | Write::CreatePool { .. } => (&step.group, &step.change.fields).hash(hasher),
        // A monitor leaves its port's group once it has been refused, but the change names the port too.
        Write::CreateMonitor(_) => step.change.hash(hasher),
        Write::UpdateListener(id, update) => (id, fields_of(update)).hash(hasher),
        Write::UpdatePool(id, update) => (id, fields_of(update)).hash(hasher),
        Write::UpdateMonitor(id, update) => (id, fields_of(update)).hash(hasher),
        // A child that is made again and again to clear its `ERROR` has another id each time.
        Write::DeleteListener(_) | Write::DeletePool(_) | Write::DeleteMonitor(_)
            if matches!(step.cause, Cause::Repair(_)) =>
        {
            step.group.hash(hasher)
        }
        Write::DeleteListener(id) => id.hash(hasher),
        Write::DeletePool(id) => id.hash(hasher),
        Write::DeleteMonitor(id) => id.hash(hasher),
        Write::MakeWay { successor, .. } => successor.hash(hasher),
    }
}
