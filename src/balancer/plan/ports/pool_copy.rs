//! Replaces a large pool by a copy that lacks the members which are to go.
//!
//! A pool that fits into no request loses one member with each of Octavia's operations, which for thousands takes
//! hours. A copy is filled in a few batches. The old pool serves and gets new members until the listener is switched,
//! and the single deletions go on whenever the copy is refused, as by a quota.

use std::collections::HashSet;

use super::context::Context;
use super::decision::TargetPool;
use super::{listener, pool, pool_members};
use crate::balancer::names::ChildKind;
use crate::balancer::plan::desired_listener::DesiredListener;
use crate::balancer::plan::difference::{cloud, describe_create};
use crate::balancer::plan::members::MOST_SINGLE_DELETIONS;
use crate::balancer::plan::octavia_write::Write;
use crate::balancer::plan::ovn;
use crate::balancer::plan::step::{Cause, Stage, Step};
use crate::openstack::octavia::{
    Listener, Member, MonitorAttributes, NewMonitor, NewPool, NonDefault, Pool, PoolAttributes, PoolSettings, Status,
};

/// Call once the steps that give `old` the `wanted` members are planned.
pub(super) fn plan_if_quicker<'a>(
    context: &mut Context<'a>,
    desired: &DesiredListener,
    listener: &Listener,
    old: &'a Pool,
    wanted: &[Member],
) {
    let deletions = context.plan.steps.iter().filter(|step| deletes_a_member_of(step, old)).count();
    if wanted.is_empty() || !is_quicker(context, deletions) || !can_be_copied(context, old) {
        return;
    }
    let mut only_ends_drains = true;
    for step in context.plan.steps.iter_mut().filter(|step| deletes_a_member_of(step, old)) {
        step.stage = Stage::Prune;
        only_ends_drains &= step.cause == Cause::Routine;
    }

    let first_step = context.plan.steps.len();
    let copy = unfinished_copy(context, desired, old, wanted, deletions);
    match copy {
        Some(copy) => {
            context.in_use.pools.insert(&copy.id);
            pool::update(context, desired, copy);
        }
        None => create_pool(context, desired, old),
    }
    add_members(context, desired, copy, wanted);
    create_monitor(context, desired, old, copy);
    pool::keep_recognisable(context, desired, old);
    listener::switch_pool(context, desired, listener, copy);
    if only_ends_drains {
        for step in context.plan.steps.iter_mut().skip(first_step).filter(|step| step.cause == Cause::Difference) {
            step.cause = Cause::Routine;
        }
    }
}

fn deletes_a_member_of(step: &Step, pool: &Pool) -> bool {
    matches!(step.octavia_write(), Some(Write::DeleteMember(id, _)) if *id == pool.id)
}

fn is_quicker(context: &Context, deletions: usize) -> bool {
    deletions > MOST_SINGLE_DELETIONS
        && !context.input.writes_members_singly()
        && deletions > ovn::addresses_to_add_alone(context.input).len()
}

fn can_be_copied(context: &Context, old: &Pool) -> bool {
    let has_a_strange_monitor = context.load_balancer.monitor_of(old).is_some_and(|it| it.known_type().is_none());
    old.status == Status::Active && old.listeners.len() <= 1 && !has_a_strange_monitor
}

/// It must have fewer members to lose than `old`. Otherwise it is a pool that was replaced before, and the listener
/// would go back and forth.
fn unfinished_copy<'a>(
    context: &Context<'a>,
    desired: &DesiredListener,
    old: &Pool,
    wanted: &[Member],
    deletions: usize,
) -> Option<&'a Pool> {
    let load_balancer = context.load_balancer;
    let endpoints: HashSet<_> = wanted.iter().map(Member::endpoint).collect();
    let monitor_type = |pool| load_balancer.monitor_of(pool).map(|monitor| &monitor.kind);
    load_balancer.spare_pools(context.input.owner).into_iter().find(|&spare| {
        let unwanted = load_balancer.members_of(spare).iter().filter(|member| !endpoints.contains(&member.endpoint()));
        spare.settings.name == desired.name(ChildKind::Pool)
            && spare.protocol == old.protocol
            && spare.status == Status::Active
            && !context.in_use.pools.contains(&spare.id)
            && (monitor_type(spare).is_none() || monitor_type(spare) == monitor_type(old))
            && unwanted.count() < deletions
    })
}

/// With the settings that `old` has, so that frozen and deferred ones stay as they are.
fn create_pool(context: &mut Context, desired: &DesiredListener, old: &Pool) {
    let port = desired.port.key;
    let settings = PoolSettings { name: desired.name(ChildKind::Pool), ..old.settings.clone() };
    let attributes = PoolAttributes { protocol: desired.pool_protocol, settings: NonDefault(settings) };
    let change = describe_create(cloud(format!("create a copy of the pool of {port}")), &attributes);
    let new = NewPool { loadbalancer_id: context.load_balancer.balancer.id.clone(), attributes };
    let write = Write::CreatePool { new, copy_of: Some(old.id.clone()) };
    context.push(context.build_step(port, change, Some(write)));
}

/// Whatever else has changed since the copy was begun is put right once it serves.
fn add_members(context: &mut Context, desired: &DesiredListener, copy: Option<&Pool>, wanted: &[Member]) {
    let mut members = copy.map(|copy| context.load_balancer.members_of(copy).to_vec()).unwrap_or_default();
    let present: HashSet<_> = members.iter().map(Member::endpoint).collect();
    for missing in wanted.iter().filter(|member| !present.contains(&member.endpoint())) {
        members.push(Member { status: Status::Active, ..missing.clone() });
    }
    pool_members::write(context, desired.port, copy.map_or(TargetPool::Missing, TargetPool::Spare), &members);
}

fn create_monitor(context: &mut Context, desired: &DesiredListener, old: &Pool, copy: Option<&Pool>) {
    let load_balancer = context.load_balancer;
    let Some(monitor) = load_balancer.monitor_of(old) else { return };
    let Some(kind) = monitor.known_type() else { return };
    // The ovn provider never starts a monitor whose pool a listener is switched to later.
    if context.input.capabilities.ovn || copy.is_some_and(|copy| load_balancer.monitor_of(copy).is_some()) {
        return;
    }
    let port = desired.port.key;
    let attributes = MonitorAttributes { kind, settings: NonDefault(monitor.settings.clone()) };
    let change = describe_create(cloud(format!("create a copy of the monitor of {port}")), &attributes);
    let write = copy.map(|copy| Write::CreateMonitor(NewMonitor { pool_id: copy.id.clone(), attributes }));
    context.push(context.build_step(port, change, write));
}
