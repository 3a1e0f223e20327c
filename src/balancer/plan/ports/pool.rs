//! The steps that create, update and rename a port's pool.

use super::context::Context;
use crate::balancer::deferred::SettingKey;
use crate::balancer::names::ChildKind;
use crate::balancer::observed::RepairTarget;
use crate::balancer::plan::desired_listener::DesiredListener;
use crate::balancer::plan::difference::{cloud, describe_create, describe_update};
use crate::balancer::plan::octavia_write::Write;
use crate::balancer::plan::step::Cause;
use crate::openstack::octavia::{Changed, NewPool, Pool, PoolSettings, PoolUpdate, Status};

/// `replaced` is the pool that serves until then.
pub(super) fn create(context: &mut Context, desired: &DesiredListener, replaced: Option<&Pool>) {
    let port = desired.port.key;
    let attributes = desired.new_pool();
    let change = describe_create(cloud(format!("create a pool for {port}")), &attributes);
    let new = NewPool { loadbalancer_id: context.load_balancer.balancer.id.clone(), attributes };
    let write = Write::CreatePool { new, copy_of: None };
    let mut step = context.build_step(port, change, Some(write));
    if let Some(replaced) = replaced
        && replaced.status == Status::Error
    {
        step.cause = Cause::Repair(RepairTarget::Pool(replaced.id.clone()));
    }
    context.push(step);
}

pub(super) fn update(context: &mut Context, desired: &DesiredListener, pool: &Pool) {
    let label = format!("the pool of {}", desired.port.key);
    let old = &pool.settings;
    let new = settings_in_place(context, desired, old);
    if let Some(changed) = Changed::between(old, new) {
        // Without it, the ovn provider fails after a change of persistence, and leaves the pool in `ERROR`.
        let admin_state_up =
            if context.input.capabilities.ovn { Some(pool.admin_state_up.unwrap_or(true)) } else { None };
        let update = PoolUpdate::Settings { changed: Box::new(changed), admin_state_up };
        let change = describe_update(cloud(format!("update {label}")), old, &update);
        context.push(context.update_step(pool.status, change, Write::UpdatePool(pool.id.clone(), update)));
    } else if context.needs_repair(pool.status) {
        let write = Write::UpdatePool(pool.id.clone(), PoolUpdate::Name { name: old.name.clone() });
        context.push(context.repair_step(&label, RepairTarget::Pool(pool.id.clone()), write));
    }
}

/// The desired settings, less what is deferred and what an update would not apply.
fn settings_in_place(context: &mut Context, desired: &DesiredListener, old: &PoolSettings) -> PoolSettings {
    let mut new = desired.pool(Some(old));
    if new.session_persistence != old.session_persistence
        && context.defers(SettingKey::SessionAffinity, context.input.spec.affinity.to_string())
    {
        new.session_persistence.clone_from(&old.session_persistence);
    }
    if context.input.capabilities.ovn {
        new.lb_algorithm.clone_from(&old.lb_algorithm);
    }
    new
}

/// Once a pool has left its listener, only its name says that it is ours.
pub(super) fn keep_recognisable(context: &mut Context, desired: &DesiredListener, pool: &Pool) {
    if context.input.owner.names.is_child(ChildKind::Pool, &pool.settings.name) {
        return;
    }
    let port = desired.port.key;
    let name = desired.name(ChildKind::Pool);
    let change = cloud(format!("rename the pool of {port}"));
    let change = change.field("name", Some(pool.settings.name.clone()), Some(name.clone()));
    let write = Write::UpdatePool(pool.id.clone(), PoolUpdate::Name { name });
    context.push(context.build_step(port, change, Some(write)));
}
