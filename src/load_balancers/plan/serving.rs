//! The plan for a Service that is to be served: on a new load balancer, on the one that it has, or between two.

use serde_json::json;

use super::choice::Choice;
use super::exposure::{self, Reach};
use super::inherited::Inherited;
use super::layout::{self, Layout};
use super::step::{Action, Lane, Stage, Step};
use super::{Case, Plan, address, annotation_step, create, ports, removal, replacement, security_group, shape, tags};
use crate::change::{Change, Place};
use crate::load_balancers::annotations::{self as keys, Setting};
use crate::load_balancers::notice;
use crate::load_balancers::observed::Found;
use crate::openstack::octavia::Status;

pub(super) fn serve(case: Case, choice: &Choice, plan: &mut Plan) {
    let Case { subject, wanted, .. } = case;
    wanted.notices.iter().chain(&choice.notices).for_each(|notice| plan.note(notice.clone()));
    let finalizer = subject.scope.finalizer_for(&subject.service);
    if let Some(finalizer) = finalizer.filter(|name| !subject.scope.held(&subject.service).contains(name))
        && !subject.service.deleting
    {
        let change = Change::new(Place::Kubernetes, format!("add the finalizer {finalizer}"));
        let patch = Action::PatchStatus(json!({"metadata": {"finalizers": [finalizer]}}));
        plan.steps.push(Step::new(Stage::Record, change, Some(patch)).lane(Lane::Everything));
    }
    if wanted.too_many_ports {
        plan.refuse_if_blocked();
        return close_if_internal(case, choice, plan);
    }
    if let Some(awaited) = choice.awaited {
        plan.waits_for.push(awaited.id.clone());
    }
    plan.again_after = choice.again_after;
    let Some(found) = choice.target else {
        match choice.awaited {
            Some(awaited) => plan.wait(case, awaited),
            None => create::create(case, plan),
        }
        let creates = plan.steps.iter().any(|step| matches!(step.action, Some(Action::CreateBalancer(_))));
        return if creates { keep_up_until_moved(case, choice, plan) } else { stay(case, choice, plan) };
    };
    let layout = Layout::of(case, Some(found), plan);
    if !found.is_joined(subject, wanted) {
        create::check_new(case, &layout, plan);
        if plan.refuse_if_blocked() {
            return stay(case, choice, plan);
        }
    } else if choice.record_id && !subject.records(&found.balancer) {
        // Not before it has joined: the old id is what shows that a sharer was on the load balancer that is gone.
        let id = Some(found.balancer.id.clone());
        let provisioning = id.clone().filter(|_| !subject.is_published());
        plan.steps.extend(annotation_step(subject, [(&keys::BALANCER_ID, id), (&keys::PROVISIONING, provisioning)]));
    }
    maintain(case, found, &layout, plan);
    let arrived = plan.addresses.as_ref().is_some_and(|all| all.iter().all(|address| subject.publishes(*address)));
    if arrived && plan.is_quiet() {
        choice.others.iter().for_each(|other| removal::leave(case, other, plan));
    } else {
        keep_up_until_moved(case, choice, plan);
    }
}

/// Clients use the old load balancer until the new one serves, so its restrictions and members go on following.
fn keep_up_until_moved(case: Case, choice: &Choice, plan: &mut Plan) {
    let has_joined_the_new = choice.target.is_some_and(|new| new.is_joined(case.subject, case.wanted));
    for old in &choice.others {
        if old.balancer.status != Status::Active || old.tree.is_none() || !old.is_joined(case.subject, case.wanted) {
            continue;
        }
        let (mut in_full, mut inherited) = (Plan::default(), Inherited::read(case, old));
        let layout = Layout::of(case, Some(old), &mut in_full);
        let case = with_reach(case, old, &layout, &mut inherited, &mut in_full);
        ports::plan(case, old, &layout, &mut inherited, &mut in_full);
        if !has_joined_the_new {
            security_group::plan(case, Some(old), &layout, &mut inherited, &mut in_full);
        }
        if case.wanted.internal == Setting::Is(true) {
            address::plan(case, old, &layout, &mut inherited, &mut in_full);
        }
        let needed = [Stage::Close, Stage::SecurityGroup, Stage::Guard, Stage::Members];
        in_full.steps.retain(|step| needed.contains(&step.stage) && step.action.is_some());
        in_full.steps.sort_by_key(|step| step.stage);
        plan.steps.extend(in_full.steps.into_iter().map(|step| as_upkeep(step, old)));
    }
}

/// Neither load balancer's refusals hold up the other's steps.
fn as_upkeep(step: Step, old: &Found) -> Step {
    let lane = match &step.lane {
        Lane::Named(name) => Lane::Named(format!("{name} of {}", old.balancer.id)),
        Lane::Nothing | Lane::Everything => Lane::Nothing,
    };
    Step { stage: Stage::Upkeep, lane, ..step }
}

fn with_reach<'a>(
    case: Case<'a>,
    found: &Found,
    layout: &Layout,
    inherited: &mut Inherited,
    plan: &mut Plan,
) -> Case<'a> {
    let reach = match exposure::reach(case, found, layout) {
        Reach::Closed if inherited.holds(keys::INTERNAL.name(), "true".into(), plan) => Reach::NoWider,
        reach => reach,
    };
    Case { reach, ..case }
}

/// The one edit that is applied to a Service whose ports are not read.
fn close_if_internal(case: Case, choice: &Choice, plan: &mut Plan) {
    let present = choice.target.filter(|found| found.is_joined(case.subject, case.wanted));
    if let Some(found) = present.filter(|_| case.wanted.internal == Setting::Is(true)) {
        let layout = Layout::of(case, Some(found), plan);
        address::plan(case, found, &layout, &mut Inherited::default(), plan);
    }
}

/// A Service whose move is refused goes on where it is.
fn stay(case: Case, choice: &Choice, plan: &mut Plan) {
    if let Some(present) = choice.others.iter().find(|found| found.is_joined(case.subject, case.wanted)) {
        let layout = Layout::of(case, Some(present), plan);
        maintain(case, present, &layout, plan);
    }
}

/// Brings a load balancer that exists in line with the Service.
fn maintain(case: Case, found: &Found, layout: &Layout, plan: &mut Plan) {
    let (subject, balancer) = (case.subject, found.balancer.as_ref());
    plan.balancer = Some(found.balancer.clone());
    if case.seen.doubt.is_none() {
        plan.servers_to_record.clone_from(&case.seen.servers_to_record);
    }
    let mut inherited = Inherited::read(case, found);
    let case = with_reach(case, found, layout, &mut inherited, plan);
    let active = balancer.status == Status::Active && found.tree.is_some();
    if active {
        ports::plan(case, found, layout, &mut inherited, plan);
        tags::plan(case, found, plan);
    }
    if found.tree.is_some() {
        layout::report_fixed_settings(case, found, plan);
    }
    let joined = found.is_joined(subject, case.wanted);
    let mut addresses = None;
    if joined {
        security_group::plan(case, Some(found), layout, &mut inherited, plan);
        addresses = address::plan(case, found, layout, &mut inherited, plan);
    }
    match balancer.status {
        _ if active => {
            if joined {
                inherited.record(subject, plan);
            }
            plan.addresses = addresses.filter(|_| subject.is_published() || plan.is_quiet());
            plan.judge_readiness(case);
            if case.reach == Reach::NoWider && shape::has_switched_off_a_listener(case, found) {
                plan.not_ready(notice::STILL_PUBLIC, "its ports stay switched off until it is clear that it is public");
            }
        }
        Status::Error => replacement::plan(case, found, layout, &mut inherited, plan),
        _ => plan.wait(case, balancer),
    }
}
