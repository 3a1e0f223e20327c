//! What a plan says on the Service: its addresses, its conditions, and the Events for what is new in them. No I/O.
//!
//! Events expire and we may not read them, so the conditions are also the record of what has been reported. A restart
//! therefore repeats no Event.

use std::cmp::Reverse;
use std::net::IpAddr;

use jiff::Timestamp;
use k8s_openapi::api::core::v1::LoadBalancerIngress;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{Condition, Time};

use super::annotations;
use super::conditions::{self, CONFIGURED, HEALTHY, INHERITED, OWNED, READY};
use super::plan::{self, Plan, ServiceWrite};
use crate::balancer::owner::Owner;
use crate::balancer::plan::Readiness;
use crate::balancer::reasons;
use crate::balancer::spec::Setting;
use crate::config::LoadBalancerConfig;
use crate::kubernetes::service::ServiceInfo;
use crate::model::change::{Change, Place};
use crate::model::problem::{self, Problem, Severity};

const APPLIED: &str = "Applied";
/// Together they stay within the API server's limit of 32 KiB for a condition, as whatever is reported must fit in.
const MOST_PROBLEMS: usize = 15;
const LONGEST_PROBLEM: usize = 2000;

pub struct StatusInput<'a> {
    pub service: &'a ServiceInfo,
    pub owner: &'a Owner,
    pub config: &'a LoadBalancerConfig,
    pub plan: &'a Plan,
    /// The steps of the plan that were refused, or why no plan could be made.
    pub failures: &'a [Problem],
    pub now: Timestamp,
}

#[derive(Debug, Default)]
pub struct Report {
    /// What the conditions did not say before.
    pub new_problems: Vec<Problem>,
    pub address_annotation: Option<ServiceWrite>,
    pub status: Option<StatusWrite>,
}

/// It holds only what differs from the Service.
#[derive(Debug)]
pub struct StatusWrite {
    pub change: Change,
    pub ingress: Option<Vec<LoadBalancerIngress>>,
    pub conditions: Vec<Condition>,
}

impl Report {
    pub fn changes(&self) -> impl Iterator<Item = &Change> {
        let annotation = self.address_annotation.iter().map(|write| &write.change);
        annotation.chain(self.status.iter().map(|write| &write.change))
    }
}

/// The problems that fit into a condition, the worst first.
struct Listed {
    problems: Vec<Problem>,
    left_out: usize,
}

impl StatusInput<'_> {
    pub fn report(&self) -> Report {
        let listed = self.list_problems();
        let mut report = Report { new_problems: self.new_problems(&listed), ..Report::default() };
        if self.owner.is_gone() {
            return report;
        }
        if let Some(first) = self.plan.status.addresses.iter().flatten().next() {
            let values = vec![(&annotations::ADDRESS, Some(first.to_string())), (&annotations::PROVISIONING, None)];
            report.address_annotation = plan::annotate(self.service, values);
        }
        report.status = self.status_write(self.ingress(), self.conditions(&listed));
        report
    }

    fn list_problems(&self) -> Listed {
        let mut problems: Vec<Problem> = self.failures.iter().chain(&self.plan.problems).cloned().collect();
        problems.sort_by_key(|problem| Reverse(problem.severity));
        let left_out = problems.len().saturating_sub(MOST_PROBLEMS);
        problems.truncate(MOST_PROBLEMS);
        for problem in &mut problems {
            problem.message = shortened(&problem.message);
        }
        Listed { problems, left_out }
    }

    /// Behind a lock, problems are missing from the plan that have not ended.
    fn is_plan_complete(&self) -> bool {
        let status = &self.plan.status;
        status.waits_for.is_empty() && !status.removing && status.unverified.is_none()
    }

    fn records_the_problems(&self, listed: &Listed) -> bool {
        let has_no_record_yet = conditions::find(self.service, CONFIGURED).is_none();
        self.is_plan_complete() || !self.failures.is_empty() || (has_no_record_yet && !listed.problems.is_empty())
    }

    fn new_problems(&self, listed: &Listed) -> Vec<Problem> {
        let status = &self.plan.status;
        let is_ready_to_remove = status.removing && status.waits_for.is_empty();
        let mut candidates = Vec::new();
        if self.records_the_problems(listed) || is_ready_to_remove {
            candidates.clone_from(&listed.problems);
        }
        if let Readiness::Not { reason, message } = &status.readiness {
            let message = shortened(message);
            let is_listed = candidates.iter().any(|problem| problem.message == message);
            if *reason != reasons::PROVISIONING && self.failures.is_empty() && !is_listed {
                candidates.push(Problem::warning(reason, message));
            }
        }
        if let Readiness::Slow { message } = &status.readiness
            && self.failures.is_empty()
        {
            candidates.push(Problem::warning(reasons::SLOW, message));
        }

        let mut new_problems = Vec::new();
        for candidate in candidates {
            let is_on_record = self.service.conditions.iter().any(|old| old.message.contains(&candidate.message));
            if !is_on_record {
                problem::add_once(&mut new_problems, candidate);
            }
        }
        new_problems
    }

    fn conditions(&self, listed: &Listed) -> Vec<Condition> {
        let status = &self.plan.status;
        let mut all = Vec::new();
        all.extend(self.ready());
        if self.records_the_problems(listed) {
            all.push(self.configured(listed));
        } else {
            all.extend(self.configured_while_unverified());
        }
        if self.is_plan_complete() {
            all.extend(self.healthy());
        }
        match &status.deferred {
            Some(none) if none.is_empty() => {
                all.push(self.condition(INHERITED, "False", "NothingHeldBack", &none.to_json()))
            }
            Some(some) => all.push(self.condition(INHERITED, "True", "HeldBack", &some.to_json())),
            None => {}
        }
        if self.is_plan_complete() && !status.servers_to_record.is_empty() {
            let message = conditions::owned_message(&status.servers_to_record);
            all.push(self.condition(OWNED, "True", "KubeletsReport", &message));
        }
        all
    }

    /// It keeps its time of transition for as long as its status stays.
    fn condition(&self, kind: &str, status: &str, reason: &str, message: &str) -> Condition {
        let unchanged = conditions::find(self.service, kind).filter(|old| old.status == status);
        Condition {
            type_: kind.into(),
            status: status.into(),
            reason: reason.into(),
            message: message.into(),
            last_transition_time: unchanged.map_or(Time(self.now), |old| old.last_transition_time.clone()),
            observed_generation: None,
        }
    }

    fn ready(&self) -> Option<Condition> {
        let status = &self.plan.status;
        let not_ready = |reason: &str, message: &str| Some(self.condition(READY, "False", reason, &shortened(message)));
        // Failing to reach the cloud's API says nothing about the traffic.
        let may_be_serving = self.owner.is_published() && status.balancer.is_none() && !status.removing;
        match (&status.readiness, self.failures.first()) {
            (Readiness::Ready, _) => Some(self.condition(READY, "True", "Ready", "the load balancer is active")),
            (Readiness::Not { reason, message }, None) => not_ready(reason, message),
            (Readiness::Slow { message }, None) => {
                let as_before = conditions::find(self.service, READY).map_or("Unknown", |old| old.status.as_str());
                Some(self.condition(READY, as_before, reasons::SLOW, message))
            }
            (Readiness::Unchanged, None) => None,
            (Readiness::Unchanged, Some(_)) if may_be_serving => None,
            (_, Some(failure)) => not_ready(failure.reason, &failure.message),
        }
    }

    fn configured(&self, listed: &Listed) -> Condition {
        let mut lines: Vec<String> = listed.problems.iter().map(|problem| problem.message.clone()).collect();
        if listed.left_out > 0 {
            lines.push(format!("and {} more", listed.left_out));
        }
        let worst = listed.problems.first();
        if let Some(worst) = worst.filter(|worst| worst.severity != Severity::Advice) {
            return self.condition(CONFIGURED, "False", worst.reason, &lines.join("\n"));
        }
        if let Some(step) = self.plan.cloud_steps().iter().find(|step| step.change.place == Place::Cloud) {
            return self.pending(format!("waiting to {}", step.change.summary), lines);
        }
        match worst {
            Some(advice) => self.condition(CONFIGURED, "True", advice.reason, &lines.join("\n")),
            None => self.condition(CONFIGURED, "True", APPLIED, "every setting is in effect"),
        }
    }

    /// A problem that is on record stays, so that it is not reported anew afterwards.
    fn configured_while_unverified(&self) -> Option<Condition> {
        let why = self.plan.status.unverified.clone()?;
        match conditions::find(self.service, CONFIGURED) {
            Some(old) if old.status != "True" => None,
            Some(old) if old.reason == APPLIED => Some(self.pending(why, Vec::new())),
            Some(advice) => Some(self.pending(why, vec![advice.message.clone()])),
            None if self.plan.status.waits_for.is_empty() => Some(self.pending(why, Vec::new())),
            None => None,
        }
    }

    /// Advice stays in the message, so that it is not reported anew afterwards.
    fn pending(&self, why: String, mut advice: Vec<String>) -> Condition {
        advice.insert(0, why);
        self.condition(CONFIGURED, "Unknown", "Pending", &advice.join("\n"))
    }

    fn healthy(&self) -> Option<Condition> {
        let operating_status = self.plan.status.balancer.as_ref()?.operating_status.as_str();
        let (status, reason) = conditions::health(operating_status, self.owner.spec.is_local());
        Some(self.condition(HEALTHY, status, reason, &format!("Octavia's operating status is {operating_status}")))
    }

    /// `None` leaves it as it is.
    fn ingress(&self) -> Option<Vec<LoadBalancerIngress>> {
        let Some(addresses) = &self.plan.status.addresses else {
            let withdrawn = self.plan.status.withdrawn?;
            let mut ingress = self.service.ingress.clone();
            ingress.retain(|entry| entry.ip.as_ref().is_some_and(|ip| ip.parse() != Ok(withdrawn)));
            return Some(ingress);
        };
        if let Some(hostname) = self.hostname(addresses) {
            return Some(vec![LoadBalancerIngress { hostname: Some(hostname), ..LoadBalancerIngress::default() }]);
        }
        Some(addresses.iter().map(|address| self.ingress_entry(*address)).collect())
    }

    fn hostname(&self, addresses: &[IpAddr]) -> Option<String> {
        let asked_for = match &self.owner.spec.hostname {
            Setting::Is(hostname) => hostname.clone(),
            Setting::Frozen(_) => self.service.ingress.first().and_then(|entry| entry.hostname.clone()),
        };
        if asked_for.is_some() {
            return asked_for;
        }
        if !(self.plan.status.proxied && self.config.enable_ingress_hostname) {
            return None;
        }
        let address = addresses.iter().find(|address| address.is_ipv4())?;
        Some(format!("{address}.{}", self.config.ingress_hostname_suffix))
    }

    fn ingress_entry(&self, address: IpAddr) -> LoadBalancerIngress {
        let ip = Some(address.to_string());
        // An API server that is too old for `ipMode` drops it, and writing it again would never end.
        let was_written_by_us = conditions::find(self.service, READY).is_some_and(|ready| ready.status == "True");
        let lacks_a_mode = self.service.ingress.iter().any(|entry| entry.ip == ip && entry.ip_mode.is_none());
        let ip_mode = if was_written_by_us && lacks_a_mode {
            None
        } else if self.plan.status.proxied || self.plan.status.terminates_tls {
            Some("Proxy".to_owned())
        } else {
            Some("VIP".to_owned())
        };
        LoadBalancerIngress { ip, ip_mode, ..LoadBalancerIngress::default() }
    }

    fn status_write(&self, ingress: Option<Vec<LoadBalancerIngress>>, mut all: Vec<Condition>) -> Option<StatusWrite> {
        let ingress = ingress.filter(|ingress| *ingress != self.service.ingress);
        all.retain(|new| conditions::find(self.service, &new.type_) != Some(new));
        if ingress.is_none() && all.is_empty() {
            return None;
        }

        let mut change = Change::new(Place::Bookkeeping, "set the status");
        if let Some(ingress) = &ingress {
            change.place = Place::Kubernetes;
            change = change.field("address", ingress_in_words(&self.service.ingress), ingress_in_words(ingress));
        }
        let in_words = |condition: &Condition| format!("{} ({})", condition.status, condition.reason);
        for new in &all {
            let old = conditions::find(self.service, &new.type_);
            change = change.field(&new.type_, old.map(in_words), Some(in_words(new)));
        }
        Some(StatusWrite { change, ingress, conditions: all })
    }
}

/// A refusal that repeats keeps its first request id, or each attempt would change the status.
pub fn as_on_record(service: &ServiceInfo, failure: String) -> String {
    let wording = problem::without_request_ids(&failure);
    let mut lines = service.conditions.iter().flat_map(|condition| condition.message.lines());
    lines.find(|line| problem::without_request_ids(line) == wording).map_or(failure, str::to_owned)
}

fn shortened(message: &str) -> String {
    let mut message = message.to_owned();
    message.truncate(message.floor_char_boundary(LONGEST_PROBLEM));
    message
}

fn ingress_in_words(ingress: &[LoadBalancerIngress]) -> Option<String> {
    let mut entries = Vec::new();
    for entry in ingress {
        let words: Vec<&str> =
            [&entry.ip, &entry.hostname, &entry.ip_mode].into_iter().flatten().map(String::as_str).collect();
        entries.push(words.join(" "));
    }
    Some(entries.join(", ")).filter(|text| !text.is_empty())
}
