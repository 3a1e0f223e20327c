//! The planner: from a Service and what was observed to the steps that are left. It does no I/O and reads no clock.

mod address;
mod choice;
mod create;
mod floating_ip;
mod inherited;
mod layout;
mod members;
mod ports;
mod removal;
mod replacement;
pub mod report;
mod security_group;
mod shape;
pub mod step;
mod tags;
#[cfg(test)]
pub(super) mod tests;

use std::net::IpAddr;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use serde_json::json;

use self::inherited::Inherited;
use self::layout::Layout;
use self::step::{Action, Cause, Lane, Stage, Step};
use super::annotations::{self as keys, Annotation};
use super::capabilities::Capabilities;
use super::notice::{self, Notice, note};
use super::observed::{Found, Observed};
use super::subject::{Intent, Subject};
use super::wanted::Wanted;
use crate::change::{Change, Place};
use crate::config::LoadBalancerConfig;
use crate::openstack::octavia::{LoadBalancer, Status};

/// Octavia has been at work for longer than any healthy operation takes.
const STUCK_AFTER: SignedDuration = SignedDuration::from_mins(5);

#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub steps: Vec<Step>,
    pub notices: Vec<Notice>,
    pub readiness: Readiness,
    /// Set once the addresses are settled and may be published.
    pub addresses: Option<Vec<IpAddr>>,
    /// A port speaks the PROXY protocol.
    pub proxied: bool,
    /// The load balancer that serves the Service.
    pub balancer: Option<std::sync::Arc<LoadBalancer>>,
    /// Locked load balancers. What cannot be seen through the lock is missing from `steps` and `notices`.
    pub waits_for: Vec<String>,
    pub again_after: Option<Duration>,
    /// The load balancer is being taken away, not kept in order.
    pub removing: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Readiness {
    /// An ordinary update is under way, which says nothing new.
    #[default]
    Unchanged,
    Ready,
    Not {
        reason: &'static str,
        message: String,
    },
}

/// The planner's inputs, with what is wanted already fitted to the load balancer's capabilities.
#[derive(Clone, Copy)]
struct Case<'a> {
    subject: &'a Subject,
    config: &'a LoadBalancerConfig,
    wanted: &'a Wanted,
    seen: &'a Observed,
    can: Capabilities,
}

pub fn plan(subject: &Subject, config: &LoadBalancerConfig, wanted: &Wanted, seen: &Observed) -> Plan {
    let choice = choice::choose(subject, config, wanted, seen);
    let provider = choice.target.map(|found| found.balancer.provider.as_str()).or(config.provider.as_deref());
    let can = seen.capabilities(provider.unwrap_or_default());
    let mut fitted = wanted.clone();
    fitted.freeze_unreadable(&seen.unreadable_certificates);
    fitted.fit(can, config.manage_security_groups);
    let case = Case { subject, config, wanted: &fitted, seen, can };
    let protected =
        choice.target.into_iter().chain(&seen.found).find(|it| wanted.protected && it.is_joined(subject, wanted));

    let mut plan = Plan::default();
    match (subject.intent(), protected) {
        (Intent::Ignore, _) => {}
        (Intent::Serve, _) => serve(case, &choice, &mut plan),
        (Intent::Remove, None) => removal::remove(case, &mut plan),
        // Its finalizer holds a deleted Service in place, node ports and all, so it goes on serving.
        (Intent::Remove, Some(_)) if subject.service.is_load_balancer() && !subject.gone => {
            plan.note(removal::protection_notice(case));
            serve(case, &choice, &mut plan);
        }
        (Intent::Remove, Some(found)) => removal::park(case, found, &mut plan),
    }
    plan.steps.sort_by_key(|step| step.stage);
    plan
}

fn serve(case: Case, choice: &choice::Choice, plan: &mut Plan) {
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
    if let Some(awaited) = choice.awaited {
        plan.waits_for.push(awaited.id.clone());
    }
    plan.again_after = choice.again_after;
    let Some(found) = choice.target else {
        match choice.awaited {
            Some(awaited) => plan.wait(case, awaited),
            None => create::create(case, plan),
        }
        return;
    };
    let layout = Layout::of(case, Some(found), plan);
    if !found.is_joined(subject, wanted) {
        create::check_new(case, &layout, plan);
        if plan.refuse_if_blocked() {
            return;
        }
    }
    plan.balancer = Some(found.balancer.clone());
    if choice.record_id && !subject.records(&found.balancer) {
        plan.annotate(subject, &keys::BALANCER_ID, Some(found.balancer.id.clone()));
    }
    maintain(case, found, &layout, plan);
    let arrived = plan.addresses.as_ref().is_some_and(|all| all.iter().all(|address| subject.publishes(*address)));
    if arrived && plan.is_quiet() {
        choice.others.iter().for_each(|other| removal::leave(case, other, plan));
    }
}

/// Brings a load balancer that exists in line with the Service.
fn maintain(case: Case, found: &Found, layout: &Layout, plan: &mut Plan) {
    let (subject, balancer) = (case.subject, found.balancer.as_ref());
    let mut inherited = Inherited::read(case, found);
    let active = balancer.status == Status::Active && found.tree.is_some();
    let mut closed_as_asked = balancer.status == Status::PendingCreate && found.created_by_us();
    if active {
        closed_as_asked = ports::plan(case, found, layout, &mut inherited, plan);
        tags::plan(case, found, plan);
        layout::report_fixed_settings(case, found, plan);
    }
    let joined = found.is_joined(subject, case.wanted);
    if joined {
        security_group::plan(case, Some(found), layout, &mut inherited, plan);
    }
    let addresses = address::plan(case, found, layout, closed_as_asked, &mut inherited, plan);
    if active && joined {
        inherited.record(subject, plan);
    }
    match balancer.status {
        _ if active => {
            plan.addresses = addresses.filter(|_| subject.is_published() || plan.is_quiet());
            plan.judge_readiness(subject);
        }
        Status::Error => replacement::plan(case, found, layout, plan),
        _ => plan.wait(case, balancer),
    }
}

impl Plan {
    fn note(&mut self, notice: Notice) {
        note(&mut self.notices, notice);
    }

    fn not_ready(&mut self, reason: &'static str, message: impl Into<String>) {
        self.readiness = Readiness::Not { reason, message: message.into() };
    }

    fn refuse_if_blocked(&mut self) -> bool {
        let Some(blocker) = self.notices.iter().find(|notice| notice.blocks()).cloned() else { return false };
        self.not_ready(blocker.reason, blocker.message);
        true
    }

    /// Nothing is left to do that traffic depends on.
    pub fn is_quiet(&self) -> bool {
        let minor = |step: &Step| step.cause == Cause::Adoption || step.change.place != Place::Cloud;
        self.waits_for.is_empty() && self.steps.iter().all(minor)
    }

    fn judge_readiness(&mut self, subject: &Subject) {
        let unavailable = self.notices.iter().find(|notice| notice.reason == notice::NO_FLOATING_IP).cloned();
        match (&self.addresses, unavailable) {
            (Some(_), _) => {
                self.readiness = Readiness::Ready;
                self.annotate(subject, &keys::REPLACEMENTS, None);
            }
            (None, Some(notice)) => self.not_ready(notice.reason, notice.message),
            (None, None) if subject.is_published() => {}
            (None, None) => self.provisioning(),
        }
    }

    fn provisioning(&mut self) {
        self.not_ready(report::PROVISIONING, "the load balancer is being set up");
    }

    fn wait(&mut self, case: Case, balancer: &LoadBalancer) {
        self.waits_for.push(balancer.id.clone());
        let since = balancer.changed_at().unwrap_or(case.seen.now);
        if case.seen.now.duration_since(since) >= STUCK_AFTER {
            let message = format!(
                "load balancer {} has been {} since {since:.0}; only Octavia or its operator can end that",
                balancer.id,
                balancer.status.as_str()
            );
            self.not_ready(notice::STUCK, message);
        } else if !case.subject.is_published() && !self.removing {
            self.provisioning();
        }
    }

    fn look_again_at(&mut self, now: Timestamp, then: Timestamp) {
        let delay = Duration::try_from(then.duration_since(now)).unwrap_or_default();
        self.again_after = Some(self.again_after.map_or(delay, |sooner| sooner.min(delay)));
    }

    /// Plans the write only if the annotation differs.
    fn annotate(&mut self, subject: &Subject, annotation: &'static Annotation, value: Option<String>) {
        self.steps.extend(annotation_step(subject, annotation, value));
    }
}

fn annotation_step(subject: &Subject, annotation: &'static Annotation, value: Option<String>) -> Option<Step> {
    let old = subject.annotation(annotation).map(str::to_owned);
    let known_to_go = [&keys::BALANCER_ID, &keys::ADDRESS].contains(&annotation);
    let place = if known_to_go { Place::Kubernetes } else { Place::Bookkeeping };
    (old != value && !subject.gone).then(|| {
        let change = Change::new(place, "annotate").field(annotation.key, old, value.clone());
        Step::new(Stage::Record, change, Some(Action::Annotate([(annotation.key, value)].into())))
            .lane(Lane::Everything)
    })
}
