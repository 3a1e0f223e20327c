//! Deletes the selected items, each only if a second look agrees.
//!
//! Every write is one of the planner's steps, made by [`apply`]. Unlike the daemon, a command can afford to wait for
//! Octavia's lock between two steps.

use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::{StreamExt, stream};

use super::classify::{ClassifyInput, OwnParts, classify};
use super::item::{Item, Outcome};
use super::removal_steps;
use super::resource::{Kind, Resource};
use super::routes::RouteSearch;
use super::search::{Extent, Search, SearchError};
use super::selection::Selection;
use super::snapshot::Snapshot;
use crate::balancer::apply::{Applied, apply};
use crate::balancer::observed_load_balancer::ObservedLoadBalancer;
use crate::balancer::plan::{Action, Stage, Step, Write, deletion};
use crate::balancer::reconcile::learn_from_refusal;
use crate::balancer::refusals::Refusals;
use crate::cloud::CloudScope;
use crate::commands::output::progress;
use crate::model::ids::{ListenerId, LoadBalancerId, PortId};
use crate::openstack;
use crate::openstack::Precondition;
use crate::openstack::octavia::{LoadBalancer, Status};

/// Octavia takes its time over each load balancer.
const DELETIONS_AT_ONCE: usize = 8;
const LOCK_DEADLINE: Duration = Duration::from_secs(600);
const LOCK_POLL_PERIOD: Duration = Duration::from_secs(1);

#[derive(Debug, thiserror::Error)]
enum RemovalError {
    #[error(transparent)]
    SecondLook(#[from] SearchError),
    #[error(transparent)]
    Cloud(#[from] openstack::Error),
    #[error(transparent)]
    NoCascade(openstack::Error),
    #[error("it is still {} after {LOCK_DEADLINE:?}", .0.as_str())]
    StillLocked(Status),
    #[error("Octavia left it {}", .0.as_str())]
    NotDeleted(Status),
    #[error("its load balancer, with port {0}, is still there")]
    StillAttached(PortId),
    #[error("listener {0} still has it")]
    StillOnListener(ListenerId),
    #[error("cannot {step}: somebody else changed the load balancer at the same time; run the command again")]
    Overtaken { step: String },
}

/// Load balancers with what goes with them, one kind after the other. Records the outcome in each selected item.
pub async fn remove_balancer_items(search: &Search<'_>, selection: Selection<'_>, items: &mut [Item]) {
    for kind in [Kind::Listeners, Kind::LoadBalancer, Kind::FloatingIp, Kind::SecurityGroup, Kind::Certificate] {
        // Groups share the Nodes' ports, so their removals would only fail each other's revision checks.
        let at_once = if kind == Kind::SecurityGroup { 1 } else { DELETIONS_AT_ONCE };
        let selected = items.iter_mut().filter(|item| item.resource.kind() == kind && selection.selects(item));
        let removals = selected.map(|item| remove_and_record(search, selection, item));
        stream::iter(removals).buffer_unordered(at_once).collect::<()>().await;
    }
}

/// Address pairs, routes and tags, in the order of the list. Records the outcome in each selected item.
pub async fn remove_route_items(routes: &mut RouteSearch<'_>, selection: Selection<'_>, items: &mut [Item]) {
    for item in items {
        if let Resource::Routing(leftover) = &item.resource
            && routes.has_listed(leftover)
            && item.outcome.is_none()
            && selection.selects(item)
        {
            progress(&format!("Deleting {}...", item.resource));
            item.outcome = Some(routes.remove(leftover).await);
        }
    }
}

async fn remove_and_record(search: &Search<'_>, selection: Selection<'_>, item: &mut Item) {
    progress(&format!("Deleting {}...", item.resource));
    item.outcome = Some(match remove(search, selection, &item.resource).await {
        Ok(outcome) => outcome,
        Err(error) => Outcome::Failed(error.to_string()),
    });
}

async fn remove(search: &Search<'_>, selection: Selection<'_>, resource: &Resource) -> Result<Outcome, RemovalError> {
    let cloud = &search.scope.cloud;
    if let Some(id) = resource.balancer_id() {
        // Before the second look, so that no wait comes between that and the deletion.
        wait_until_unlocked(cloud, id).await?;
    }
    let observed = search.observe(Extent::For(resource)).await?;
    let input = search.input(&observed);
    if !selection.still_selects(resource, &classify(&input)) {
        return Ok(Outcome::Spared);
    }

    let snapshot = &observed.snapshot;
    match resource {
        Resource::Listeners(id) => remove_own_parts(cloud, &input, id).await,
        Resource::LoadBalancer(id) => remove_load_balancer(cloud, snapshot, id).await,
        Resource::FloatingIp(id) => {
            let Some(ip) = snapshot.floating_ips.iter().find(|ip| ip.id == *id) else { return Ok(Outcome::Spared) };
            if let Some(port) = &ip.port_id
                && !port.is_empty()
                && !selection.names(resource)
            {
                return Err(RemovalError::StillAttached(port.clone()));
            }
            apply_step(cloud, &deletion::floating_ip(ip, None, Stage::Leave)).await?;
            Ok(Outcome::Deleted)
        }
        Resource::SecurityGroup(id) => {
            let group = snapshot.security_groups.iter().find(|group| group.id == *id);
            let Some(group) = group else { return Ok(Outcome::Spared) };
            apply_step(cloud, &deletion::security_group(group, Stage::Leave)).await?;
            Ok(Outcome::Deleted)
        }
        Resource::Certificate(id) => {
            let copy = snapshot.certificates.iter().find(|copy| copy.secret.id == *id);
            let Some(copy) = copy else { return Ok(Outcome::Spared) };
            if let Some(listener) = snapshot.listeners_with(copy).first() {
                return Err(RemovalError::StillOnListener(listener.id.clone()));
            }
            apply_step(cloud, &deletion::certificate(copy)).await?;
            Ok(Outcome::Deleted)
        }
        Resource::Routing(_) => Ok(Outcome::Spared),
    }
}

async fn remove_load_balancer(
    cloud: &CloudScope,
    snapshot: &Snapshot,
    id: &LoadBalancerId,
) -> Result<Outcome, RemovalError> {
    let Some(balancer) = snapshot.balancer(id) else { return Ok(Outcome::Spared) };
    let prefers_cascade = cloud.load_balancer_config.cascade_delete;
    match delete_load_balancer(cloud, snapshot, balancer, prefers_cascade).await {
        Err(RemovalError::NoCascade(_)) if prefers_cascade => {
            delete_load_balancer(cloud, snapshot, balancer, false).await
        }
        result => result,
    }
}

async fn delete_load_balancer(
    cloud: &CloudScope,
    snapshot: &Snapshot,
    balancer: &LoadBalancer,
    prefers_cascade: bool,
) -> Result<Outcome, RemovalError> {
    let id = &balancer.id;
    let mut observed = put_in_inventory(cloud, balancer);
    if !prefers_cascade {
        observed.children = Some(cloud.balancers.read_children(id).await?);
    }

    let mut left = None;
    for step in removal_steps::load_balancer(observed, &snapshot.listeners, prefers_cascade) {
        apply_step(cloud, &step).await?;
        left = wait_until_unlocked(cloud, id).await?;
    }
    match left {
        Some(balancer) => Err(RemovalError::NotDeleted(balancer.status)),
        None => Ok(Outcome::Deleted),
    }
}

async fn remove_own_parts(
    cloud: &CloudScope,
    input: &ClassifyInput<'_>,
    id: &LoadBalancerId,
) -> Result<Outcome, RemovalError> {
    let Some(balancer) = input.snapshot.balancer(id) else { return Ok(Outcome::Spared) };
    let Some(parts) = OwnParts::of(input, balancer) else { return Ok(Outcome::Spared) };
    let mut observed = put_in_inventory(cloud, balancer);
    observed.children = Some(cloud.balancers.read_children(id).await?);

    for step in removal_steps::own_children(input, &observed, &parts) {
        apply_step(cloud, &step).await?;
        wait_until_unlocked(cloud, id).await?;
    }
    if let Some(current) = wait_until_unlocked(cloud, id).await?
        && let Some(step) = removal_steps::own_tags(balancer, &parts, &current)
    {
        apply_step(cloud, &step).await?;
        wait_until_unlocked(cloud, id).await?;
    }
    Ok(Outcome::Deleted)
}

/// [`apply`] tells a lost race from a refusal by the state that the inventory has. The children are left unread.
fn put_in_inventory(cloud: &CloudScope, balancer: &LoadBalancer) -> ObservedLoadBalancer {
    ObservedLoadBalancer { balancer: cloud.balancers.all.put(balancer.clone()), ..ObservedLoadBalancer::default() }
}

/// A lost race is a failure here: nothing was deleted, and the second look no longer holds.
async fn apply_step(cloud: &CloudScope, step: &Step) -> Result<(), RemovalError> {
    let Some(action) = &step.action else { return Ok(()) };
    let applied = match apply(cloud, action, &step.cause, &Precondition::default()).await {
        Ok(applied) => applied,
        Err(error) => after_refusal(cloud, step, action, error).await?,
    };
    match applied {
        Applied::Written | Applied::Created(_) => Ok(()),
        Applied::Overtaken => Err(RemovalError::Overtaken { step: step.change.summary.clone() }),
    }
}

/// Goes round what some providers refuse, as the daemon does.
async fn after_refusal(
    cloud: &CloudScope,
    step: &Step,
    action: &Action,
    error: openstack::Error,
) -> Result<Applied, RemovalError> {
    let mut refusals = Refusals::default();
    if let Some(status) = error.status() {
        learn_from_refusal(&mut refusals, action, status, error.detail());
    }
    match action {
        Action::Octavia { balancer, write: Write::DeletePool(pool) } if refusals.pools_with_members => {
            for member in cloud.client.members(pool).await? {
                cloud.client.delete_member(pool, &member.id).await?;
                wait_until_unlocked(cloud, balancer).await?;
            }
            Ok(apply(cloud, action, &step.cause, &Precondition::default()).await?)
        }
        _ if refusals.cascade => Err(RemovalError::NoCascade(error)),
        _ => Err(error.into()),
    }
}

/// `None` if it is gone.
async fn wait_until_unlocked(
    cloud: &CloudScope,
    id: &LoadBalancerId,
) -> Result<Option<Arc<LoadBalancer>>, RemovalError> {
    let began = Instant::now();
    loop {
        let Some(balancer) = cloud.balancers.read_balancer(id).await? else { return Ok(None) };
        if !balancer.status.is_locked() {
            return Ok(Some(balancer));
        }
        if began.elapsed() > LOCK_DEADLINE {
            return Err(RemovalError::StillLocked(balancer.status));
        }
        tokio::time::sleep(LOCK_POLL_PERIOD).await;
    }
}
