//! The load balancer's own name and tags: joining, adoption, and a rename of the cluster.
//!
//! In a rename, what tells the old name is changed last, so that an interrupted rename resumes.

use super::asked_tags;
use super::difference::{cloud, describe_tags};
use super::input::PlanInput;
use super::octavia_write::Write;
use super::status::Plan;
use super::step::{Cause, Stage, Step, StepGroup};
use crate::balancer::capabilities::Feature;
use crate::balancer::names::{Qualified, renamed};
use crate::balancer::observed_load_balancer::ObservedLoadBalancer;
use crate::balancer::spec::Setting;

use crate::balancer::{reasons, tags};
use crate::model::change::{Change, Place};
use crate::model::problem::Problem;
use crate::openstack::octavia::{Listener, ListenerUpdate, MonitorUpdate, Pool, PoolUpdate};

/// From one name of the cluster to another.
#[derive(Clone, Copy)]
struct Rename<'a> {
    from: &'a str,
    to: &'a str,
}

pub(super) fn plan(input: PlanInput, target: &ObservedLoadBalancer, plan: &mut Plan) {
    let whole_rename = rename_of_the_whole(input, target);
    let mut needed_tags = with_needed_tags(input, target, whole_rename);
    let mut new_name = None;
    if let Some(rename) = whole_rename {
        rename.announce(plan);
        // Sharers' children too: once the load balancer has its new name, nothing tells them the old one.
        let listeners = Vec::from_iter(target.listeners());
        let pools = Vec::from_iter(target.pools());
        plan.steps.extend(rename.children(target, &listeners, &pools));
        new_name = rename.changed(&target.balancer.name);
    } else {
        rename_own_children(input, target, &mut needed_tags, plan);
    }
    match update_step(input, target, new_name, needed_tags) {
        Some(step) if step.cause == Cause::Adoption && is_adoption_put_off(input, target) => {
            plan.status.awaits_adoption = true;
        }
        step => plan.steps.extend(step),
    }
}

/// Once it has an ownership tag, its tags are kept up to date at any time.
fn is_adoption_put_off(input: PlanInput, target: &ObservedLoadBalancer) -> bool {
    let has_tag = |tag: tags::Tag| tag.first(&target.balancer.tags).is_some();
    input.observed.adoption_is_put_off && !has_tag(tags::OWNER) && !has_tag(tags::USER)
}

/// Set if the load balancer is this cluster's, and is named after another name of the cluster.
fn rename_of_the_whole<'a>(input: PlanInput<'a>, target: &'a ObservedLoadBalancer) -> Option<Rename<'a>> {
    let from = Qualified::parse(&target.balancer.name)?.cluster;
    let to = input.owner.cluster.name.as_str();
    (target.owned && from != to).then_some(Rename { from, to })
}

/// On a load balancer whose name does not say the cluster's, each Service renames what is its own.
fn rename_own_children(input: PlanInput, target: &ObservedLoadBalancer, tags: &mut Vec<String>, plan: &mut Plan) {
    let owner = input.owner;
    for (index, from) in target.former_cluster_names(owner).into_iter().enumerate() {
        let rename = Rename { from, to: &owner.cluster.name };
        if index == 0 {
            rename.announce(plan);
        }
        let own_listeners = target.own_listeners(owner);
        plan.steps.extend(rename.children(target, &own_listeners, &target.own_pools(owner)));

        // Another cluster of the old name may be using the same tag.
        let old_tag = owner.names_in(from).service;
        let mut other_listeners = target.listeners().iter().filter(|listener| !own_listeners.contains(listener));
        if !other_listeners.any(|listener| listener.settings.tags.contains(&old_tag)) {
            tags::remove(tags, &old_tag);
        }
    }
}

/// The load balancer's tags, with those that something depends on put right.
fn with_needed_tags(input: PlanInput, target: &ObservedLoadBalancer, rename: Option<Rename>) -> Vec<String> {
    if !input.capabilities.has(Feature::Tags) {
        return target.balancer.tags.clone();
    }
    let mut tags = Vec::new();
    for tag in &target.balancer.tags {
        match rename {
            Some(rename) => tags::add(&mut tags, &rename.apply(tag)),
            None => tags::add(&mut tags, tag),
        }
    }
    if !is_the_only_user_before_adoption(input, target) {
        tags::add(&mut tags, &input.owner.names.service);
    }
    let is_protected = input.spec.protected || target.sharers().any(|sharer| sharer.spec.protected);
    tags::toggle(&mut tags, tags::PROTECTED, is_protected);
    set_share_group(input, target, &mut tags);
    asked_tags::apply(input.owner, target, &mut tags);
    tags
}

/// An old Go controller left no `kube_service_` tag. Only sharers are counted by it, so it can come with the adoption.
pub(super) fn is_the_only_user_before_adoption(input: PlanInput, target: &ObservedLoadBalancer) -> bool {
    is_ours_but_not_adopted(target) && target.is_used_by(input.owner) && target.other_users.is_empty()
}

fn is_ours_but_not_adopted(target: &ObservedLoadBalancer) -> bool {
    target.owned && tags::OWNER.first(&target.balancer.tags).is_none()
}

/// The first user's too, which may still lack it: a sharer that does not count it would delete its load balancer.
fn add_user_tags(input: PlanInput, target: &ObservedLoadBalancer, tags: &mut Vec<String>) {
    tags::add(tags, &input.owner.names.service);
    let balancer = &target.balancer;
    for other in input.observed.other_owners.iter().filter(|_| is_ours_but_not_adopted(target)) {
        if other.is_first_user_of(balancer) && other.records(&balancer.id) && !other.is_giving_up_its_load_balancer() {
            tags::add(tags, &other.names.service);
        }
    }
}

fn set_share_group(input: PlanInput, target: &ObservedLoadBalancer, tags: &mut Vec<String>) {
    match &input.spec.group {
        Setting::Is(Some(group)) if group.namespace == input.owner.id.namespace => {
            let key = group.key();
            let exists = input.observed.usable.iter().any(|usable| tags::GROUP.has(&usable.balancer.tags, &key));
            let may_name_it = target.all_ask_for(&input.spec.group) || tags::GROUP.first(tags).is_none();
            if !exists && may_name_it {
                tags::GROUP.set(tags, Some(&key));
            }
        }
        Setting::Is(None) if target.other_users.is_empty() => tags::GROUP.set(tags, None),
        _ => {}
    }
}

/// For all sharers at once, so that adoption is one write.
fn add_ownership_tags(input: PlanInput, target: &ObservedLoadBalancer, tags: &mut Vec<String>) {
    let owner = input.owner;
    let mut users: Vec<&str> = target.sharers().map(|sharer| sharer.uid().as_str()).collect();
    users.push(owner.uid().as_str());
    asked_tags::adopt(owner, target, tags);
    asked_tags::drop_spent_records(owner, target, tags);
    if target.owned {
        for sharer in target.sharers() {
            asked_tags::adopt(sharer, target, tags);
        }
        tags::OWNER.set(tags, Some(owner.cluster.id.as_str()));
        tags.retain(|tag| tags::SERVICE.value(tag).is_none_or(|uid| users.contains(&uid)));
        for uid in users {
            tags::add(tags, &tags::SERVICE.with(uid));
        }
        return;
    }
    // With no other cluster's Service on it, another identity can only be one that this cluster was started with.
    if tags::SERVICE.values(tags).all(|uid| users.contains(&uid)) {
        tags::USER.set(tags, Some(owner.cluster.id.as_str()));
    }
    tags::add(tags, &tags::USER.with(&owner.cluster.id));
    tags::add(tags, &tags::SERVICE.with(owner.uid()));
}

/// Writes the name, the needed tags and the ownership tags together.
fn update_step(
    input: PlanInput,
    target: &ObservedLoadBalancer,
    new_name: Option<String>,
    mut tags: Vec<String>,
) -> Option<Step> {
    let balancer = &target.balancer;
    let is_renamed = new_name.is_some();
    let is_needed = is_renamed || tags != balancer.tags;
    if input.capabilities.has(Feature::Tags) {
        add_user_tags(input, target, &mut tags);
        add_ownership_tags(input, target, &mut tags);
    }
    // Even a write of tags reloads an amphora, which is not done for bookkeeping while anything is amiss.
    if !is_needed && (tags == balancer.tags || target.has_a_child_in_error()) {
        return None;
    }

    let place = if is_needed { Place::Cloud } else { Place::OwnershipTags };
    let mut change = Change::new(place, format!("tag load balancer {}", balancer.id));
    change = describe_tags(change, &balancer.tags, &tags);
    if is_renamed {
        change = change.field("name", Some(balancer.name.clone()), new_name.clone());
    }
    let step = Step::octavia(Stage::Tags, change, &balancer.id, Some(Write::UpdateBalancer { name: new_name, tags }));

    // A sharer is counted before it has a listener, so that nobody deletes the load balancer from under it.
    let is_joining = !target.is_used_by(input.owner);
    if is_joining || (!is_renamed && has_the_old_and_the_new_tag(input, target)) {
        Some(Step { stage: Stage::Join, ..step }.group(StepGroup::AllLaterSteps))
    } else if is_renamed {
        Some(Step { stage: Stage::Rename, ..step }.group(StepGroup::AllLaterSteps))
    } else if is_needed {
        Some(step)
    } else {
        Some(step.cause(Cause::Adoption))
    }
}

/// Then only the listeners still show that the old tag was this Service's, so it has to go before they are renamed.
fn has_the_old_and_the_new_tag(input: PlanInput, target: &ObservedLoadBalancer) -> bool {
    target.balancer.tags.contains(&input.owner.names.service) && !target.former_cluster_names(input.owner).is_empty()
}

impl Rename<'_> {
    fn apply(self, text: &str) -> String {
        renamed(text, self.from, self.to)
    }

    /// `None` if the name stays.
    fn changed(self, name: &str) -> Option<String> {
        let new_name = self.apply(name);
        (new_name != name).then_some(new_name)
    }

    fn announce(self, plan: &mut Plan) {
        let message = format!("renaming the load balancer from cluster {} to {}", self.from, self.to);
        plan.add_problem(Problem::advice(reasons::RENAME, message));
    }

    /// The listeners come last, as their tags tell the old name.
    fn children(self, target: &ObservedLoadBalancer, listeners: &[&Listener], pools: &[&Pool]) -> Vec<Step> {
        let mut steps = Vec::new();
        let with_a_writable_monitor = pools.iter().filter(|pool| !target.has_an_unmade_ovn_monitor(pool));
        for monitor in with_a_writable_monitor.filter_map(|pool| target.monitor_of(pool)) {
            if let Some(name) = self.changed(&monitor.settings.name) {
                let change = describe_rename(&monitor.settings.name, &name);
                let write = Write::UpdateMonitor(monitor.id.clone(), MonitorUpdate::name(monitor, name));
                steps.push(rename_step(target, change, write));
            }
        }
        for pool in pools {
            if let Some(name) = self.changed(&pool.settings.name) {
                let change = describe_rename(&pool.settings.name, &name);
                let write = Write::UpdatePool(pool.id.clone(), PoolUpdate::Name { name });
                steps.push(rename_step(target, change, write));
            }
        }
        steps.extend(listeners.iter().filter_map(|listener| self.listener(target, listener)));
        steps
    }

    fn listener(self, target: &ObservedLoadBalancer, listener: &Listener) -> Option<Step> {
        let old = &listener.settings;
        let name = self.apply(&old.name);
        let tags: Vec<String> = old.tags.iter().map(|tag| self.apply(tag)).collect();
        if name == old.name && tags == old.tags {
            return None;
        }
        let change = describe_tags(describe_rename(&old.name, &name), &old.tags, &tags);
        let update = if tags == old.tags {
            ListenerUpdate::Name { name }
        } else {
            ListenerUpdate::NameAndTags { name, tags: tags.into_iter().collect() }
        };
        Some(rename_step(target, change, Write::UpdateListener(listener.id.clone(), update)))
    }
}

fn describe_rename(old_name: &str, new_name: &str) -> Change {
    cloud(format!("rename {old_name} to {new_name}"))
}

fn rename_step(target: &ObservedLoadBalancer, change: Change, write: Write) -> Step {
    Step::octavia(Stage::Rename, change, &target.balancer.id, Some(write)).group(StepGroup::AllLaterSteps)
}
