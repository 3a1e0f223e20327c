//! The steps that take a pool from its present members to the desired ones: additions first, removals last.

use std::net::SocketAddr;

use foldhash::{HashMap, HashSet};

use super::draining::is_draining;
use crate::balancer::capabilities::Feature;
use crate::balancer::observed::RepairTarget;
use crate::balancer::plan::difference::cloud;
use crate::balancer::plan::input::PlanInput;
use crate::balancer::plan::octavia_write::Write;
use crate::balancer::plan::step::{Cause, Stage, Step};
use crate::balancer::plan::{body_limit, ovn};
use crate::model::ids::{LoadBalancerId, PoolId};
use crate::openstack::octavia::{Member, MemberUpdate, Status, WeightAndTags};

/// Each takes one of Octavia's operations. For more, a quicker way is worth its own cost.
pub const MOST_SINGLE_DELETIONS: usize = 25;

/// A pool whose members are to be written.
pub struct Destination<'a> {
    pub balancer: &'a LoadBalancerId,
    /// `None` while it does not exist.
    pub pool: Option<&'a PoolId>,
    pub label: String,
    pub stage: Stage,
}

#[derive(Clone, Copy)]
enum Edit<'a> {
    Add(&'a Member),
    Update { old: &'a Member, new: &'a Member },
    Remove(&'a Member),
}

/// One batch where the cloud takes that. Otherwise several, or one step for each member.
pub fn steps(input: PlanInput, to: &Destination, current: &[Member], desired: &[Member]) -> Vec<Step> {
    if input.keeps_failing(&to.repair_target()) && desired.iter().any(is_broken) && !desired.iter().all(is_broken) {
        // Once out of the pool, they are added again like any missing member.
        let working: Vec<Member> = desired.iter().filter(|member| !is_broken(member)).cloned().collect();
        return steps(input, to, current, &working);
    }
    let edits = edits(current, desired);
    if edits.is_empty() {
        return Vec::new();
    }
    if input.writes_members_singly() {
        return single_steps(to, &edits);
    }
    if desired.is_empty() && !takes_an_empty_batch(input) {
        return deletions(input, to, current);
    }
    let to_add_alone = ovn::addresses_to_add_alone(input);
    let must_go_alone = |edit: &&Edit| matches!(edit, Edit::Add(member) if to_add_alone.contains(&member.address));
    if let Some(&edit) = edits.iter().find(must_go_alone) {
        // The others follow in the next plans.
        return vec![single_step(to, edit)];
    }

    let added = as_additive_batch(input, &edits);
    let sent = added.as_deref().unwrap_or(desired);
    if body_limit::count_fitting(sent, body_limit::room(input)) < sent.len() {
        return in_parts(input, to, &edits);
    }
    let write = to.pool.map(|pool| match added {
        Some(added) => Write::NewMembers(pool.clone(), added),
        None => Write::AllMembers(pool.clone(), desired.to_vec()),
    });
    vec![step(to, &edits, write)]
}

fn takes_an_empty_batch(input: PlanInput) -> bool {
    input.capabilities.has(Feature::EmptyBatch) && !input.observed.attempts.refusals.empty_batches
}

/// Empties a pool in a way that every provider takes: the last members go singly.
pub fn deletions(input: PlanInput, to: &Destination, current: &[Member]) -> Vec<Step> {
    let removals: Vec<Edit> = current.iter().map(Edit::Remove).collect();
    if removals.len() <= MOST_SINGLE_DELETIONS || input.writes_members_singly() {
        return single_steps(to, &removals);
    }
    let Some((&Edit::Remove(last), others)) = removals.split_last() else { return Vec::new() };
    let write = to.pool.map(|pool| Write::AllMembers(pool.clone(), vec![last.clone()]));
    vec![step(to, others, write), single_step(to, Edit::Remove(last))]
}

/// For a pool that fits into no request. Only a batch of all its members can remove one, so removals go singly.
fn in_parts(input: PlanInput, to: &Destination, edits: &[Edit]) -> Vec<Step> {
    if !input.capabilities.has(Feature::AdditiveBatch) {
        return single_steps(to, edits);
    }
    let room = body_limit::room(input);
    let mut steps = Vec::new();
    let mut remaining = edits;
    while let Some(&first) = remaining.first() {
        let fitting = body_limit::count_fitting(remaining.iter().map_while(|edit| edit.after()), room);
        let (part, rest) = remaining.split_at(fitting.max(1));
        if part.len() == 1 {
            steps.push(single_step(to, first));
        } else {
            let members = part.iter().filter_map(|edit| edit.after()).cloned().collect();
            steps.push(step(to, part, to.pool.map(|pool| Write::SomeMembers(pool.clone(), members))));
        }
        remaining = rest;
    }
    steps
}

fn is_broken(member: &Member) -> bool {
    member.status == Status::Error
}

fn edits<'a>(current: &'a [Member], desired: &'a [Member]) -> Vec<Edit<'a>> {
    let by_endpoint: HashMap<_, _> = current.iter().map(|member| (member.endpoint(), member)).collect();
    let mut additions = Vec::new();
    let mut updates = Vec::new();
    for new in desired {
        match by_endpoint.get(&new.endpoint()) {
            None => additions.push(Edit::Add(new)),
            Some(&old) if old != new || is_broken(new) => updates.push(Edit::Update { old, new }),
            Some(_) => {}
        }
    }
    let kept: HashSet<_> = desired.iter().map(Member::endpoint).collect();
    let removals = current.iter().filter(|old| !kept.contains(&old.endpoint())).map(Edit::Remove);
    additions.into_iter().chain(updates).chain(removals).collect()
}

/// The new members, if they can be sent without the others.
fn as_additive_batch(input: PlanInput, edits: &[Edit]) -> Option<Vec<Member>> {
    let only_adds = edits.iter().all(|edit| matches!(edit, Edit::Add(_)));
    let is_supported = edits.len() == 1 || input.capabilities.has(Feature::AdditiveBatch);
    if !only_adds || !is_supported {
        return None;
    }
    Some(edits.iter().filter_map(|edit| edit.after()).cloned().collect())
}

fn single_steps(to: &Destination, edits: &[Edit]) -> Vec<Step> {
    edits.iter().map(|&edit| single_step(to, edit)).collect()
}

fn single_step(to: &Destination, edit: Edit) -> Step {
    step(to, &[edit], to.pool.map(|pool| edit.write(pool.clone())))
}

fn step(to: &Destination, edits: &[Edit], write: Option<Write>) -> Step {
    let mut change = cloud(format!("update the members of {}", to.label));
    change.destructive = edits.iter().any(|edit| matches!(edit, Edit::Remove(_)));
    for edit in edits {
        change = change.field("member", edit.before().map(describe), edit.after().map(describe));
    }
    let only_repairs = edits.iter().all(|edit| edit.before().is_some_and(is_broken));
    let only_ends_drains = edits.iter().all(|edit| edit.ends_a_drain());
    let cause = if only_repairs {
        Cause::Repair(to.repair_target())
    } else if only_ends_drains {
        Cause::Routine
    } else {
        Cause::Difference
    };
    Step::octavia(to.stage, change, to.balancer, write).cause(cause)
}

fn describe(member: &Member) -> String {
    let mut text = format!("{} {}", member.name, SocketAddr::from(member.endpoint()));
    if let Some(port) = member.monitor_port {
        text.push_str(&format!(" probed on {port}"));
    }
    if let Some(weight) = member.weight
        && weight != 1
    {
        text.push_str(&format!(" weight {weight}"));
    }
    text
}

impl Destination<'_> {
    fn repair_target(&self) -> RepairTarget {
        RepairTarget::MembersOf(self.pool.cloned().unwrap_or_default())
    }
}

impl<'a> Edit<'a> {
    fn before(self) -> Option<&'a Member> {
        match self {
            Self::Update { old, .. } | Self::Remove(old) => Some(old),
            Self::Add(_) => None,
        }
    }

    fn after(self) -> Option<&'a Member> {
        match self {
            Self::Update { new, .. } | Self::Add(new) => Some(new),
            Self::Remove(_) => None,
        }
    }

    /// The member goes, or gets its weight.
    fn ends_a_drain(self) -> bool {
        self.before().is_some_and(is_draining) && !self.after().is_some_and(is_draining)
    }

    fn write(self, pool: PoolId) -> Write {
        match self {
            Self::Add(new) => Write::CreateMember(pool, new.clone()),
            Self::Update { old, new } => Write::UpdateMember(pool, old.id.clone(), member_update(old, new)),
            Self::Remove(old) => Write::DeleteMember(pool, old.id.clone()),
        }
    }
}

fn member_update(old: &Member, new: &Member) -> MemberUpdate {
    let mut update = MemberUpdate { name: new.name.clone(), monitor_port: new.monitor_port, weight_and_tags: None };
    if old.weight != new.weight || old.tags != new.tags {
        update.weight_and_tags = Some(WeightAndTags { weight: new.weight, tags: new.tags.clone() });
    }
    update
}
