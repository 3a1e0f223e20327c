//! The steps that create, update and delete a port's health monitor.

use super::context::Context;
use super::decision::TargetPool;
use crate::balancer::observed::RepairTarget;
use crate::balancer::plan::desired_listener::{DesiredListener, Probe, is_switched_off_by_us};
use crate::balancer::plan::difference::{cloud, describe_create, describe_update};
use crate::balancer::plan::input::PlanInput;
use crate::balancer::plan::octavia_write::Write;
use crate::balancer::plan::ovn;
use crate::balancer::plan::status::Plan;
use crate::balancer::plan::step::{Cause, Stage, Step, StepGroup};
use crate::balancer::spec::Setting;
use crate::balancer::{keys, reasons};
use crate::model::problem::Problem;
use crate::openstack::octavia::{Changed, Monitor, MonitorType, MonitorUpdate, NewMonitor, Pool, Status};

/// What the user should know about a port's monitor.
pub fn advise_on_monitor(input: PlanInput, desired: &DesiredListener, plan: &mut Plan) {
    if desired.forgoes_the_default_monitor() {
        let message = format!(
            "externalTrafficPolicy is Local but there is no health monitor, so Nodes without a pod get traffic and \
             drop it; if this provider probes a member's monitor_port, set {}=true",
            keys::MONITOR
        );
        plan.add_problem(Problem::advice(reasons::NO_MONITOR, message));
    }
    let Setting::Is(Some(is_enabled)) = desired.port.monitor.enabled else { return };
    if is_enabled && let Some(why) = desired.why_no_monitor() {
        let message = format!("port {} has no monitor: {why}", desired.port.key);
        plan.add_problem(Problem::advice(reasons::NO_MONITOR, message));
    }
    if !is_enabled && input.spec.is_local() {
        let message = format!(
            "externalTrafficPolicy is Local but the health monitor is off, so Nodes without a pod get traffic and \
             drop it; set {}=true",
            keys::MONITOR
        );
        plan.add_problem(Problem::advice(reasons::NO_MONITOR, message));
    }
}

/// What is to probe the pool's members for now.
pub(super) fn probe(context: &Context, desired: &DesiredListener, pool: Option<&Pool>) -> Probe {
    if pool.is_some_and(|pool| context.load_balancer.has_an_unmade_ovn_monitor(pool)) {
        return Probe::Unchanged;
    }
    let probe = desired.probe(pool);
    if let Some(pool) = pool
        && probe != Probe::Unchanged
        && (ovn::must_move_unmonitored(context.input, desired.port, context.load_balancer.members_of(pool))
            || (context.input.capabilities.ovn && !has_an_open_listener(context, pool)))
    {
        return Probe::None;
    }
    probe
}

/// Without one, the `ovn` provider marks a monitored pool's members as offline, and sends them nothing even after the
/// listener is back. Only the deletion of the monitor clears that.
fn has_an_open_listener(context: &Context, pool: &Pool) -> bool {
    let mut open = context.load_balancer.listeners().iter().filter(|listener| !is_switched_off_by_us(listener));
    open.any(|listener| listener.settings.default_pool_id.as_ref() == Some(&pool.id))
}

/// `None` if the monitor stays. Its type cannot be changed in place.
pub(super) fn deletion(context: &Context, desired: &DesiredListener, monitor: &Monitor, probe: Probe) -> Option<Step> {
    let has_the_right_type = match probe {
        Probe::Unchanged => return None,
        Probe::None => false,
        Probe::Monitor { kind, .. } => monitor.kind == kind,
    };
    let target = RepairTarget::Monitor(monitor.id.clone());
    let is_beyond_repair = monitor.status == Status::Error && context.input.keeps_failing(&target);
    if has_the_right_type && !is_beyond_repair {
        return None;
    }
    let port = desired.port.key;
    let change = cloud(format!("delete the {} monitor of {port}", monitor.kind)).destructive();
    let step = context.build_step(port, change, Some(Write::DeleteMonitor(monitor.id.clone())));
    let cause = if is_beyond_repair { Cause::Repair(target) } else { Cause::Difference };
    Some(Step { stage: Stage::Guard, cause, ..step })
}

pub(super) fn create(context: &mut Context, desired: &DesiredListener, kind: MonitorType, target: TargetPool) {
    // The ovn provider never starts a monitor whose pool a listener is switched to later.
    if context.input.capabilities.ovn && !target.is_serving() {
        return;
    }
    let port = desired.port.key;
    let attributes = desired.new_monitor(kind);
    let change = describe_create(cloud(format!("create a monitor for {port}")), &attributes);
    let pool = target.existing().filter(|pool| !context.is_being_made(pool));
    let write = pool.map(|pool| Write::CreateMonitor(NewMonitor { pool_id: pool.id.clone(), attributes }));
    let mut step = context.build_step(port, change, write);
    if target.is_serving() {
        step.group = StepGroup::Alone;
    }
    // Neither the listener nor the address waits for it any longer.
    if context.input.observed.attempts.refusals.monitors {
        step = step.group(StepGroup::Alone).cause(Cause::Optional);
    }
    context.push(step);
}

pub(super) fn update(context: &mut Context, desired: &DesiredListener, kind: MonitorType, monitor: &Monitor) {
    let label = format!("the monitor of {}", desired.port.key);
    let old = &monitor.settings;
    if let Some(changed) = Changed::between(old, desired.monitor(kind, Some(old))) {
        let change = describe_update(cloud(format!("update {label}")), old, &changed);
        let write = Write::UpdateMonitor(monitor.id.clone(), MonitorUpdate::settings(changed));
        context.push(context.update_step(monitor.status, change, write));
    } else if context.needs_repair(monitor.status) {
        let write = Write::UpdateMonitor(monitor.id.clone(), MonitorUpdate::name(monitor, old.name.clone()));
        context.push(context.repair_step(&label, RepairTarget::Monitor(monitor.id.clone()), write));
    }
}
