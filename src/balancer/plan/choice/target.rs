//! Chooses the load balancer that is to serve the Service, and lists those that it has to leave.

use std::time::Duration;

use super::admission::{self, Admission};
use super::request;
use crate::balancer::observed::{ForeignLoadBalancer, Observed};
use crate::balancer::observed_load_balancer::ObservedLoadBalancer;
use crate::balancer::owner::Owner;
use crate::balancer::plan::replace_on_change::Pair;
use crate::balancer::spec::Setting;
use crate::balancer::{keys, ownership, reasons, tags};
use crate::config::LoadBalancerConfig;
use crate::model::problem::Problem;
use crate::openstack::octavia::LoadBalancer;

#[derive(Default)]
pub struct Choice<'a> {
    /// `None` if a new one is needed, or if none may be used.
    pub target: Option<&'a ObservedLoadBalancer>,
    /// The one that is being built to replace the target.
    pub replacement: Option<&'a ObservedLoadBalancer>,
    /// Others that are tagged for the Service, which it leaves once the target serves.
    pub others: Vec<&'a ObservedLoadBalancer>,
    /// The one that it had begun to move to, and has to leave again.
    pub cancelled_move_to: Option<&'a ObservedLoadBalancer>,
    /// The one that it asks to join, while a lock hides whether it may.
    pub awaited: Option<&'a LoadBalancer>,
    /// It asks for another load balancer than the target. Recording the target's id would overwrite that request.
    pub has_unmet_request: bool,
    pub problems: Vec<Problem>,
    pub again_after: Option<Duration>,
}

pub fn choose<'a>(owner: &Owner, config: &LoadBalancerConfig, observed: &'a Observed) -> Choice<'a> {
    let mut choice = Choice::default();
    let mut refusal = follow_request(owner, config, observed, &mut choice);

    if choice.target.is_none() {
        let id_is_malformed = owner.spec.balancer_id.is_none() && owner.recorded.balancer_id.is_some();
        choice.has_unmet_request = refusal.is_some() || choice.awaited.is_some() || id_is_malformed;
        match present_load_balancer(owner, observed, &choice) {
            Ok(present) => choice.target = present,
            Err(ambiguous) => refusal = Some(ambiguous),
        }
    }

    if let Some(refusal) = refusal {
        choice.problems.push(refusal);
    } else {
        if choice.target.is_some_and(|target| must_leave_for_its_new_group(owner, observed, target)) {
            choice.target = None;
        }
        if choice.target.is_none() {
            choice.problems = advice_on_namesakes(owner, observed);
        }
    }
    choose_within_a_pair(owner, observed, &mut choice);
    choice.others = others_tagged_for(owner, observed, &choice);
    choice
}

/// A load balancer and its replacement both answer to the old one's id. The one that has the clients is the target.
fn choose_within_a_pair<'a>(owner: &Owner, observed: &'a Observed, choice: &mut Choice<'a>) {
    let (Some(target), Some(pair)) = (choice.target, Pair::find(owner, observed)) else { return };
    if target.balancer.id != pair.old.balancer.id && target.balancer.id != pair.new.balancer.id {
        return;
    }
    if pair.has_switched(owner, observed) {
        choice.target = Some(pair.new);
    } else {
        choice.target = Some(pair.old);
        choice.replacement = Some(pair.new);
    }
}

/// Makes the requested load balancer the target if the Service may be on it. Returns what speaks against the request.
fn follow_request<'a>(
    owner: &Owner,
    config: &LoadBalancerConfig,
    observed: &'a Observed,
    choice: &mut Choice<'a>,
) -> Option<Problem> {
    let requested = request::requested_load_balancer(owner, observed);
    let mut refusal = None;
    if let Err(unmet) = request::check(owner, observed, requested) {
        choice.again_after = unmet.again_after;
        refusal = Some(unmet.problem);
    }
    let Some(requested) = requested else { return refusal };
    match admission::decide(owner, config, observed, requested) {
        Admission::Granted => choice.target = Some(requested),
        Admission::HiddenByALock => choice.awaited = Some(&requested.balancer),
        Admission::Refused(problem) => refusal = Some(problem),
        Admission::Revoked(problem) => {
            choice.cancelled_move_to = Some(requested);
            refusal = Some(problem);
        }
    }
    refusal
}

/// The usable load balancers, without the one that the Service has to leave again.
fn candidates<'a>(observed: &'a Observed, choice: &Choice<'a>) -> impl Iterator<Item = &'a ObservedLoadBalancer> {
    let cancelled_id = choice.cancelled_move_to.map(|cancelled| &cancelled.balancer.id);
    observed.usable.iter().filter(move |candidate| Some(&candidate.balancer.id) != cancelled_id)
}

/// The one that the Service is on and may stay on. It is a problem if nothing shows which of two that is.
fn present_load_balancer<'a>(
    owner: &Owner,
    observed: &'a Observed,
    choice: &Choice<'a>,
) -> Result<Option<&'a ObservedLoadBalancer>, Problem> {
    let may_stay_on_any = choice.has_unmet_request || owner.spec.protected || owner.spec.group != Setting::Is(None);
    let mut present = Vec::new();
    for candidate in candidates(observed, choice) {
        let was_made_for_it = candidate.owned && owner.is_first_user_of(&candidate.balancer);
        if candidate.is_used_by(owner) && (was_made_for_it || may_stay_on_any) {
            present.push(candidate);
        }
    }

    if let [first, second, ..] = present.as_slice()
        && tags::OWNER.first(&tags::of_load_balancer(&first.balancer)).is_none()
    {
        let message = format!(
            "load balancers {} and {} both bear this Service's name; name one in {}",
            first.balancer.id,
            second.balancer.id,
            keys::BALANCER_ID
        );
        return Err(Problem::blocker(reasons::NOT_OURS, message));
    }
    // In the middle of a move it is on two. While its request is unmet, it stays where its clients are.
    if choice.has_unmet_request
        && let Some(with_clients) = present.iter().find(|present| observed.is_published_by(owner, &present.balancer))
    {
        return Ok(Some(with_clients));
    }
    Ok(present.first().copied())
}

/// The Service names a new group, and the load balancer must stay with the Services of the old one.
fn must_leave_for_its_new_group(owner: &Owner, observed: &Observed, present: &ObservedLoadBalancer) -> bool {
    let names_a_group = matches!(owner.spec.group, Setting::Is(Some(_)));
    if !names_a_group || owner.spec.protected || present.other_users.is_empty() {
        return false;
    }
    let serves_another_group =
        tags::GROUP.first(&present.balancer.tags).is_some() && !ownership::is_of_share_group(owner, &present.balancer);
    let new_group_exists = observed.usable.iter().any(|other| ownership::is_of_share_group(owner, &other.balancer));
    let group_is_only_renamed = present.all_ask_for(&owner.spec.group) && !new_group_exists;
    serves_another_group && !group_is_only_renamed
}

fn advice_on_namesakes(owner: &Owner, observed: &Observed) -> Vec<Problem> {
    let mut advice = Vec::new();
    for ForeignLoadBalancer { balancer, why } in &observed.foreign {
        if balancer.name == owner.names.service {
            let message = format!("load balancer {} has this Service's name, but is left alone: {why}", balancer.id);
            advice.push(Problem::advice(reasons::NOT_OURS, message));
        }
    }
    advice
}

fn others_tagged_for<'a>(owner: &Owner, observed: &'a Observed, choice: &Choice<'a>) -> Vec<&'a ObservedLoadBalancer> {
    let chosen: Vec<_> = choice.target.iter().chain(&choice.replacement).map(|chosen| &chosen.balancer.id).collect();
    let mut others = Vec::new();
    for candidate in candidates(observed, choice).filter(|candidate| !chosen.contains(&&candidate.balancer.id)) {
        // A predecessor's create may have landed after the Service had made its own.
        let mut uids = observed.predecessors.iter().chain([owner.uid()]);
        if uids.any(|uid| tags::SERVICE.is_on(&candidate.balancer, uid)) {
            others.push(candidate);
        }
    }
    others
}
