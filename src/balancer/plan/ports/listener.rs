//! The steps that create, update and replace a port's listener.

use super::context::Context;
use crate::balancer::observed::RepairTarget;
use crate::balancer::plan::desired_listener::{DesiredListener, is_switched_off_by_us, switch_on};
use crate::balancer::plan::difference::{cloud, describe_create, describe_update};
use crate::balancer::plan::naming;
use crate::balancer::plan::octavia_write::Write;
use crate::balancer::plan::security_group::other_groups;
use crate::balancer::plan::step::{Cause, Stage, Step};
use crate::balancer::spec::{PortKey, Setting};
use crate::balancer::tags;
use crate::openstack::octavia::{Changed, Listener, ListenerSettings, ListenerUpdate, NewListener, Pool, Status};

/// `pool` is `None` while the listener cannot be created yet.
pub(super) fn create(context: &mut Context, desired: &DesiredListener, pool: Option<&Pool>) {
    let port = desired.port.key;
    let new = new_listener(context, desired);
    let change = describe_create(cloud(format!("create listener {port}")), &new.attributes);
    let write = pool.map(|pool| Write::CreateListener(new.with_default_pool(&pool.id)));
    context.push(context.build_step(port, change, write));
}

/// Only one listener can hold a port, so the old one goes first.
pub(super) fn replace(context: &mut Context, desired: &DesiredListener, old: &Listener) {
    let port = desired.port.key;
    let change = cloud(format!("delete the {} listener {port} to make way for a new one", old.protocol)).destructive();
    let write = match desired.port.tls {
        Setting::Is(Some(_)) => Write::MakeWay { listener: old.id.clone(), successor: new_listener(context, desired) },
        _ => Write::DeleteListener(old.id.clone()),
    };
    let mut step = context.build_step(port, change, Some(write));
    if old.status == Status::Error && old.protocol == desired.listener_protocol {
        step.cause = Cause::Repair(RepairTarget::Listener(old.id.clone()));
    }
    context.push(step);
    create(context, desired, None);
}

fn new_listener(context: &Context, desired: &DesiredListener) -> NewListener {
    NewListener {
        loadbalancer_id: context.load_balancer.balancer.id.clone(),
        protocol_port: desired.port.key.number,
        attributes: desired.new_listener(),
    }
}

pub(super) fn update(context: &mut Context, desired: &DesiredListener, listener: &Listener) {
    let old = &listener.settings;
    let mut new = desired.listener(Some(old));
    if is_switched_off_by_us(listener) && may_switch_on(context, desired, listener) {
        switch_on(&mut new);
    }
    if only_adds_a_tag_that_can_wait(context, old, &new) {
        new.clone_from(old);
    }
    if let Some(changed) = Changed::between(old, new) {
        let changes_who_may_connect =
            changed.new.allowed_cidrs != old.allowed_cidrs || changed.new.admin_state_up != old.admin_state_up;
        let mut step = settings_step(context, listener, changed);
        if changes_who_may_connect {
            step.stage = Stage::Guard;
        }
        context.push(step);
    } else if context.needs_repair(listener.status) {
        let label = format!("listener {}", desired.port.key);
        let write = Write::UpdateListener(listener.id.clone(), ListenerUpdate::Name { name: old.name.clone() });
        context.push(context.repair_step(&label, RepairTarget::Listener(listener.id.clone()), write));
    }
}

/// An old Go controller left its listeners untagged. The write would reload the amphora, so it follows the adoption.
fn only_adds_a_tag_that_can_wait(context: &Context, old: &ListenerSettings, new: &ListenerSettings) -> bool {
    if !naming::is_the_only_user_before_adoption(context.input, context.load_balancer) {
        return false;
    }
    let mut tagged = old.clone();
    tags::add(&mut tagged.tags, &context.input.owner.names.service);
    tagged == *new
}

/// Switching on opens as much as creating does, and the pool was filled under the old settings.
fn may_switch_on(context: &Context, desired: &DesiredListener, listener: &Listener) -> bool {
    if context.is_restriction_unclear(desired.port) {
        return false;
    }
    let Some(pool) = context.load_balancer.pool_of(listener) else { return true };
    let open = other_groups::open_addresses(context.input, context.subnets);
    let has_an_open_member =
        context.load_balancer.members_of(pool).iter().any(|member| open.contains_key(&member.address));
    let lacks_backend_tls = desired.pool(Some(&pool.settings)).tls_enabled && !pool.settings.tls_enabled;
    !has_an_open_member && !lacks_backend_tls
}

/// Source ranges reach a listener even while the rest of its port has to wait.
pub(super) fn restrict(context: &mut Context, desired: &DesiredListener, listener: &Listener) {
    let old = &listener.settings;
    let mut new = old.clone();
    desired.restrict(&mut new, Some(old));
    if let Some(changed) = Changed::between(old, new) {
        context.push(Step { stage: Stage::Guard, ..settings_step(context, listener, changed) });
    }
}

fn settings_step(context: &Context, listener: &Listener, changed: Changed<ListenerSettings>) -> Step {
    let summary = format!("update listener {}", PortKey::of(listener));
    let change = describe_update(cloud(summary), &listener.settings, &changed);
    let write = Write::UpdateListener(listener.id.clone(), ListenerUpdate::Settings(Box::new(changed)));
    context.update_step(listener.status, change, write)
}

/// `new_pool` is `None` while it does not exist.
pub(super) fn switch_pool(
    context: &mut Context,
    desired: &DesiredListener,
    listener: &Listener,
    new_pool: Option<&Pool>,
) {
    let port = desired.port.key;
    let change = cloud(format!("switch listener {port} to the new {} pool", desired.pool_protocol));
    let update = new_pool.map(|pool| ListenerUpdate::DefaultPool { default_pool_id: pool.id.clone() });
    let write = update.map(|update| Write::UpdateListener(listener.id.clone(), update));
    context.push(context.build_step(port, change, write));

    // This only announces it. The plan after the switch finds the old pool unused, and deletes it.
    if let Some(old_pool) = context.load_balancer.pool_of(listener) {
        let change = cloud(format!("delete pool {}", old_pool.settings.name)).destructive();
        context.push(context.build_step(port, change, None));
    }
}
