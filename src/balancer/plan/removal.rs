//! Taking a Service off its load balancer. What we own goes with its last user; from the rest, only what we added.

use super::floating_ip::tagging::{self, Retention};
use super::floating_ip::{self, ownership, release, users};
use super::input::PlanInput;
use super::status::{FinalizerRemoval, Plan, Readiness};
use super::step::{Stage, Step, StepGroup};
use super::{asked_tags, certificates, create, deletion, security_group};
use crate::balancer::observed::ForeignLoadBalancer;
use crate::balancer::observed_load_balancer::{ObservedLoadBalancer, OtherUser};
use crate::balancer::owner::Owner;
use crate::balancer::{reasons, tags};
use crate::model::problem::Problem;
use crate::openstack::neutron::FloatingIp;
use crate::openstack::octavia::Status;

/// Removes all that the Service has in the cloud, and says when its finalizer may go.
pub(super) fn remove(input: PlanInput, plan: &mut Plan) {
    let PlanInput { owner, observed, .. } = input;
    plan.status.removing = true;
    if !observed.right_project {
        plan.add_problem(create::wrong_project("assumed to be deleted"));
        plan.refuse_if_blocked();
        return;
    }

    for usable in &observed.usable {
        if usable.is_used_by(owner) {
            leave(input, usable, plan);
        } else if usable.children.is_none() && tags::OWNER.first(&usable.balancer.tags).is_none() {
            // Listeners of ours may be behind the lock.
            plan.wait_for_lock(input, &usable.balancer);
        }
    }
    give_up_addresses_on_no_load_balancer(input, plan);
    plan.steps.extend(security_group::delete_all(input, Stage::Leave));
    certificates::delete_all(input, plan);

    for ForeignLoadBalancer { balancer, why } in &observed.foreign {
        if owner.records(&balancer.id) {
            let message = format!("load balancer {} is left alone: {why}", balancer.id);
            plan.add_problem(Problem::warning(reasons::NOT_OURS, message));
        }
    }

    // The finalizer is all that would lead to a load balancer that Octavia is still about to make.
    if let Some(delay) = observed.attempts.create_may_land {
        plan.look_again_after(delay);
    }
    let is_due = plan.steps.is_empty()
        && plan.status.waits_for.is_empty()
        && plan.status.readiness == Readiness::Unchanged
        && observed.attempts.create_may_land.is_none();
    plan.status.finalizer_removal = Some(FinalizerRemoval { is_due, forgets_balancer_id: observed.vanished.is_some() });
}

fn give_up_addresses_on_no_load_balancer(input: PlanInput, plan: &mut Plan) {
    let present = input.load_balancers_in_use().next();
    plan.steps.extend(release::release_or_keep_detached(input, present));
    for ip in users::on_brought_port(input) {
        if tags::SERVICE.has(&ip.tags, input.owner.uid()) {
            plan.steps.extend(release::release_or_keep(input, None, ip, Stage::Leave));
        }
    }
}

/// Takes the Service off one load balancer, because the Service goes or has moved.
pub(super) fn leave(input: PlanInput, old: &ObservedLoadBalancer, plan: &mut Plan) {
    let id = &old.balancer.id;
    if old.children.is_none() {
        plan.wait_for_lock(input, &old.balancer);
        return;
    }
    let steps = if may_be_deleted(old) {
        delete(input, old)
    } else if old.balancer.status == Status::Error {
        let message = format!("load balancer {id} has other users and is in ERROR, so its listeners cannot be removed");
        plan.not_ready(reasons::IN_ERROR, message);
        return;
    } else {
        withdraw(input, old)
    };
    for step in steps {
        plan.steps.push(step.group(StepGroup::LoadBalancer(id.clone())));
    }
}

fn may_be_deleted(old: &ObservedLoadBalancer) -> bool {
    if !old.owned {
        return false;
    }
    if old.other_users.is_empty() {
        return true;
    }
    // Nobody can withdraw from one in `ERROR`, so its sharers would wait for each other for ever.
    let is_leaving = |user: &OtherUser| user.owner.as_deref().is_some_and(Owner::is_giving_up_its_load_balancer);
    old.balancer.status == Status::Error && old.other_users.iter().all(is_leaving)
}

fn delete(input: PlanInput, old: &ObservedLoadBalancer) -> Vec<Step> {
    let mut steps = Vec::new();
    // First, because once the load balancer is gone, nothing shows whose an untagged address was.
    for ip in input.observed.floating_ips_on(&old.balancer) {
        steps.extend(release::release_or_keep(input, Some(old), ip, Stage::Leave));
        // A port that was brought with `port-id` outlives the load balancer, and the address would stay on it.
        let is_awaited = users::is_asked_for_by_another(input, ip.address)
            && users::outside_publisher(input, old, ip.address).is_none();
        if is_awaited && input.spec.networks.vip_port.is_some() {
            steps.push(floating_ip::steps::detach(ip, Stage::Leave));
        }
    }
    let prefers_cascade = input.config.cascade_delete && !input.observed.attempts.refusals.cascade;
    steps.extend(deletion::load_balancer(old, prefers_cascade));
    steps
}

/// Removes what is the Service's from a load balancer that stays.
fn withdraw(input: PlanInput, old: &ObservedLoadBalancer) -> Vec<Step> {
    let mut steps = Vec::new();
    for listener in old.own_listeners(input.owner) {
        steps.extend(deletion::listener(old, listener, Stage::Leave));
    }
    for pool in old.spare_pools(input.owner) {
        steps.extend(deletion::pool(old, pool, Stage::Leave, &StepGroup::Alone));
    }
    if let Some(ip) = input.observed.floating_ip_on(&old.balancer) {
        steps.extend(tag_address_that_stays(input, old, ip));
    }
    steps.extend(deletion::tags(&old.balancer, tags_without(input.owner, old)));
    steps
}

/// The address stays with the load balancer, so its tags must say that it is kept, or lead to a Service that stays.
fn tag_address_that_stays(input: PlanInput, old: &ObservedLoadBalancer, ip: &FloatingIp) -> Option<Step> {
    let owner = input.owner;
    if input.spec.keep_floating_ip || owner.asks_for(ip.address) {
        if !ownership::is_ours(input, Some(old), ip) {
            return None;
        }
        // Under its own UID, so that a sharer without the annotation does not end the keeping.
        return tagging::tag(input, ip, owner.uid(), Retention::Kept, Stage::Leave);
    }
    if !tags::SERVICE.has(&ip.tags, owner.uid()) || tags::is_kept(ip) {
        return None;
    }
    let staying = old.sharers().find(|sharer| !sharer.is_giving_up_its_load_balancer());
    let next_owner = staying.or(old.sharers().next())?;
    tagging::tag(input, ip, next_owner.uid(), Retention::Releasable, Stage::Leave)
}

/// The load balancer's tags once the owner has left it.
fn tags_without(owner: &Owner, old: &ObservedLoadBalancer) -> Vec<String> {
    let mut remaining = old.balancer.tags.clone();
    let own_listeners = old.own_listeners(owner);
    for names in old.names(owner) {
        // On a hand-made load balancer, a cluster of the same name may be using the same tag.
        let mut other_listeners = old.listeners().iter().filter(|listener| !own_listeners.contains(listener));
        if !other_listeners.any(|listener| listener.settings.tags.contains(&names.service)) {
            remove_tag(&mut remaining, &names.service);
        }
    }
    remove_tag(&mut remaining, &tags::SERVICE.with(owner.uid()));
    asked_tags::withdraw(owner, old, &mut remaining);
    if !old.sharers().any(|sharer| sharer.spec.protected) {
        remove_tag(&mut remaining, tags::PROTECTED);
    }

    let is_last_of_this_cluster = old.sharers().next().is_none();
    if !old.owned && is_last_of_this_cluster {
        remove_tag(&mut remaining, &tags::USER.with(&owner.cluster.id));
        let no_service_is_left = tags::SERVICE.first(&remaining).is_none();
        if no_service_is_left {
            tags::USER.set(&mut remaining, None);
        }
        tags::GROUP.set(&mut remaining, None);
    }
    remaining
}

fn remove_tag(tags: &mut Vec<String>, unwanted: &str) {
    tags.retain(|tag| tag != unwanted);
}
