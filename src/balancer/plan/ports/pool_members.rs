//! The steps that bring the members of a port's pool up to date, less the edits that are deferred.

use super::context::Context;
use super::decision::TargetPool;
use crate::balancer::deferred::SettingKey;
use crate::balancer::plan::members::{self, Destination, MonitorPort};
use crate::balancer::plan::ovn;
use crate::balancer::plan::step::{Cause, Stage, StepGroup};
use crate::balancer::spec::PortSpec;
use crate::openstack::octavia::{Member, Pool, Status};

/// Returns the members that the pool is to have.
pub(super) fn plan(
    context: &mut Context,
    port: &PortSpec,
    target: TargetPool,
    monitor_port: MonitorPort,
) -> Vec<Member> {
    let current = current_members(context, target);
    let desired = desired_members(context, port, current, monitor_port);
    write(context, port, target, &desired);
    desired
}

pub(super) fn write(context: &mut Context, port: &PortSpec, target: TargetPool, desired: &[Member]) {
    let load_balancer = context.load_balancer;
    let is_unfinished = |pool: &Pool| context.input.capabilities.ovn && pool.status == Status::PendingCreate;
    let destination = Destination {
        balancer: &load_balancer.balancer.id,
        pool: target.existing().filter(|pool| !is_unfinished(pool)).map(|pool| &pool.id),
        label: port.key.to_string(),
        stage: if target.is_serving() { Stage::Members } else { Stage::Build },
    };
    // Where there are several steps, a refused addition must not be followed by the removals.
    let group = if target.is_serving() { StepGroup::MembersOf(port.key) } else { StepGroup::Port(port.key) };
    for step in members::steps(context.input, &destination, current_members(context, target), desired) {
        // A repair can pause for minutes.
        let holds_up_nothing = target.is_serving() && matches!(step.cause, Cause::Repair(_));
        context.push(step.group(if holds_up_nothing { StepGroup::Alone } else { group.clone() }));
    }
}

fn current_members<'a>(context: &Context<'a>, target: TargetPool) -> &'a [Member] {
    match target.existing() {
        Some(pool) => context.load_balancer.members_of(pool),
        None => &[],
    }
}

fn desired_members(
    context: &mut Context,
    port: &PortSpec,
    current: &[Member],
    mut monitor_port: MonitorPort,
) -> Vec<Member> {
    let input = context.input;
    // In serial mode the Go controller never set a monitor port.
    if let MonitorPort::Other(health_port) = monitor_port
        && input.config.serial_api_calls
        && current.iter().any(|member| member.monitor_port.is_none())
        && context.defers(SettingKey::HealthCheckNodePort, health_port.to_string())
    {
        monitor_port = MonitorPort::Unchanged;
    }
    let mut all = members::desired(input, context.subnets, port, current, monitor_port, context.plan);
    if port.is_tcp() {
        ovn::leave_out_new_nodes_without_pods(input, &mut all, current);
    }
    if let Some(with_pods) = ovn::on_nodes_with_pods(input, port, &all, current, context.plan)
        && !context.defers_also_after_format_1(SettingKey::ExternalTrafficPolicy, "Local".into())
    {
        return with_pods;
    }
    all
}
