//! The load balancer's own name and tags: joining, adoption, and a rename of the cluster.

use serde_json::json;

use super::step::{Cause, Lane, Stage, Step, Write, cloud, describe_tags};
use super::{Case, Plan};
use crate::change::{Change, Place};
use crate::load_balancers::annotations::Setting;
use crate::load_balancers::capabilities::Feature;
use crate::load_balancers::names::{Qualified, renamed};
use crate::load_balancers::notice::{self, Notice};
use crate::load_balancers::observed::Found;
use crate::load_balancers::ownership::{self as tag, toggle};
use crate::openstack::octavia::{Part, Status};

pub(super) fn plan(case: Case, found: &Found, plan: &mut Plan) {
    let (subject, balancer) = (case.subject, found.balancer.as_ref());
    let old_cluster = Qualified::parse(&balancer.name).map(|name| name.cluster);
    let old_cluster = old_cluster.filter(|old| found.owned && *old != subject.cluster.name);
    let rename =
        |text: &String| old_cluster.map_or_else(|| text.clone(), |old| renamed(text, old, &subject.cluster.name));
    let name = Some(rename(&balancer.name)).filter(|name| *name != balancer.name);
    if let Some(old) = old_cluster {
        let message = format!("renaming the load balancer from cluster {old} to {}", subject.cluster.name);
        plan.note(Notice::advice(notice::RENAME, message));
        plan.steps.extend(rename_parts(found, &rename));
    }

    let mut needed = balancer.tags.clone();
    if case.can.has(Feature::Tags) {
        needed = balancer.tags.iter().map(rename).fold(Vec::new(), |mut tags, tag| {
            toggle(&mut tags, &tag, true);
            tags
        });
        add_wishes(case, found, &mut needed);
    }
    let mut tags = needed.clone();
    if case.can.has(Feature::Tags) {
        add_ownership(case, found, &mut tags);
    }
    let urgent = needed != balancer.tags || name.is_some();
    // Even a write of tags reloads an amphora, which is not done for bookkeeping while anything is amiss.
    let members = found.members.values().flat_map(|members| &members.list).map(|member| member.status);
    let sound = found.tree.iter().flat_map(|tree| tree.statuses()).chain(members).all(|it| it != Status::Error);
    if !urgent && (tags == balancer.tags || !sound) {
        return;
    }
    let place = if urgent { Place::Cloud } else { Place::OwnershipTags };
    let mut change =
        describe_tags(Change::new(place, format!("tag load balancer {}", balancer.id)), &balancer.tags, &tags);
    if name.is_some() {
        change = change.field("name", Some(balancer.name.clone()), name.clone());
    }
    let renaming = name.is_some();
    let step = Step::octavia(Stage::Tags, change, &balancer.id, Some(Write::UpdateBalancer { name, tags }));
    plan.steps.push(match () {
        // A sharer is counted before it has a listener, so that nobody deletes the load balancer from under it.
        () if !found.is_joined(subject, case.wanted) => Step { stage: Stage::Join, ..step }.lane(Lane::Everything),
        // Last of the rename, so that an interrupted one resumes.
        () if renaming => Step { stage: Stage::Rename, ..step }.lane(Lane::Everything),
        () if urgent => step,
        () => step.cause(Cause::Adoption),
    });
}

/// The tags that something depends on.
fn add_wishes(case: Case, found: &Found, tags: &mut Vec<String>) {
    let mut peers = found.peers.iter().flat_map(|peer| &peer.service);
    toggle(tags, &case.subject.names.service, true);
    toggle(tags, tag::PROTECTED, case.wanted.protected || peers.any(|peer| peer.protected));
    match &case.wanted.group {
        Setting::Is(Some(group)) if group.namespace == case.subject.service.id.namespace => {
            let exists_elsewhere =
                case.seen.found.iter().any(|other| tag::GROUP.has(&other.balancer.tags, &group.key()));
            if !exists_elsewhere && (found.peers.is_empty() || tag::GROUP.first(tags).is_none()) {
                tag::GROUP.set(tags, Some(&group.key()));
            }
        }
        Setting::Is(None) if found.peers.is_empty() => tag::GROUP.set(tags, None),
        _ => {}
    }
}

/// For all sharers at once, so that adoption is one write.
fn add_ownership(case: Case, found: &Found, tags: &mut Vec<String>) {
    let subject = case.subject;
    let peers = found.peers.iter().filter(|_| found.owned).flat_map(|peer| &peer.service);
    let users: Vec<&str> = peers.map(|peer| peer.uid.as_str()).chain([subject.uid()]).collect();
    if found.owned {
        tag::OWNER.set(tags, Some(&subject.cluster.id));
        tags.retain(|tag| tag::SERVICE.value(tag).is_none_or(|uid| users.contains(&uid)));
    } else {
        toggle(tags, &tag::USER.with(&subject.cluster.id), true);
    }
    users.into_iter().for_each(|uid| toggle(tags, &tag::SERVICE.with(uid), true));
}

/// Sharers' parts too: once the load balancer has its new name, nothing tells them the old one.
fn rename_parts(found: &Found, rename: &impl Fn(&String) -> String) -> Vec<Step> {
    let Some(tree) = &found.tree else { return Vec::new() };
    let no_tags = Vec::new();
    let monitors = tree.monitors.iter().map(|it| (Part::Monitor, &it.id, &it.settings.name, &no_tags));
    let pools = tree.pools.iter().map(|it| (Part::Pool, &it.id, &it.settings.name, &no_tags));
    let listeners = tree.listeners.iter().map(|it| (Part::Listener, &it.id, &it.settings.name, &it.settings.tags));
    let step = |(part, id, name, tags): (Part, &String, &String, &Vec<String>)| {
        let (new_name, new_tags) = (rename(name), tags.iter().map(rename).collect::<Vec<_>>());
        let fields = match () {
            () if new_tags != *tags => {
                json!({"name": new_name, "tags": new_tags.iter().collect::<std::collections::BTreeSet<_>>()})
            }
            () if new_name != *name => json!({"name": new_name}),
            () => return None,
        };
        let change = describe_tags(cloud(format!("rename {name} to {new_name}")), tags, &new_tags);
        let write = Write::Update(part, id.clone(), fields);
        Some(Step::octavia(Stage::Rename, change, &found.balancer.id, Some(write)).lane(Lane::Everything))
    };
    monitors.chain(pools).chain(listeners).filter_map(step).collect()
}
