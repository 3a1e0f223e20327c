//! The writes to Octavia. `assumptions` says what the inventory learns from one, and `races` what a refusal means.

use super::applied::Applied;
use super::assumptions::{self, Assumption, Cached};
use super::races::{Failure, Refusal, StatusAfter, are_all_present};
use crate::balancer::plan::{Cause, Write};
use crate::cloud::CloudScope;
use crate::cloud::inventory::balancers::{AfterLock, Children};
use crate::model::ids::{ListenerId, LoadBalancerId};
use crate::openstack::octavia::{BalancerUpdate, Created, MemberId, NewBalancer, NewListener, Status};
use crate::openstack::{Error, OpenStackClient, Precondition};

const CONFLICT: u16 = 409;

/// The children are taken from the reply, so that nothing is left to read when Octavia has finished.
pub async fn create(scope: &CloudScope, new: &NewBalancer) -> Result<Applied, Error> {
    let inventory = &scope.balancers;
    let Created { balancer, listeners, pools, monitors } = scope.client.create_load_balancer(new).await?;
    let balancer = inventory.all.put(balancer);
    let children = Children { balancer_id: balancer.id.clone(), listeners, pools, monitors };
    let after_lock = assumptions::after_create(new, &balancer, &children);
    if after_lock == AfterLock::KeepChildren {
        let children = inventory.children.put(children);
        for members in assumptions::members_after_create(new, &children) {
            inventory.store_members(members);
        }
    }
    inventory.expect_lock(&balancer.id, after_lock);
    Ok(Applied::Created(balancer.id.clone()))
}

pub async fn write(
    scope: &CloudScope,
    id: &LoadBalancerId,
    write: &Write,
    cause: &Cause,
    only_if: &Precondition,
) -> Result<Applied, Error> {
    let inventory = &scope.balancers;
    let _writing = inventory.writing(id);
    let status_before = inventory.all.get(id).map(|balancer| balancer.status);
    let new_member = match send(scope, id, write, only_if).await {
        Ok(new_member) => new_member,
        Err(error) if error.is_outdated() => return Err(error),
        Err(error) => return after_failure(scope, id, write, status_before, error).await,
    };

    let children = inventory.children.get(id);
    let members = write.pool_of_members().and_then(|pool| inventory.members.get(pool));
    let before = Cached { children: children.as_deref(), members: members.as_deref() };
    let assumption = assumptions::after_write(write, cause, before, new_member.as_ref());
    let after_lock = assumption.after_lock();
    match assumption {
        Assumption::MembersAre(members) => {
            inventory.store_members(members);
        }
        Assumption::MembersAreUnknown(pool) => inventory.members.remove(pool),
        Assumption::Nothing => {}
    }
    if matches!(write, Write::DeleteBalancer { .. }) {
        inventory.note_deletion(id);
    }
    inventory.locked(id, after_lock, |balancer| assumptions::edit_load_balancer(balancer, write));
    Ok(Applied::Written)
}

/// Returns the id of the new member, if the write creates one.
async fn send(
    scope: &CloudScope,
    balancer: &LoadBalancerId,
    write: &Write,
    only_if: &Precondition,
) -> Result<Option<MemberId>, Error> {
    let client = &scope.client;
    let sent = match write {
        Write::UpdateBalancer { name, tags } => {
            // An Octavia without tags refuses the field.
            let tags_differ = scope.balancers.all.get(balancer).is_none_or(|known| known.tags != *tags);
            let update = BalancerUpdate { name: name.as_deref(), tags: tags_differ.then_some(tags) };
            client.update_load_balancer(balancer, &update).await
        }
        Write::DeleteBalancer { cascade } => client.delete_load_balancer(balancer, *cascade, only_if).await,

        Write::CreateListener(new) => client.create_listener(new).await,
        Write::UpdateListener(id, update) => client.update_listener(id, update).await,
        Write::DeleteListener(id) => client.delete_listener(id, only_if).await,
        Write::MakeWay { listener, successor } => make_way(client, listener, successor, only_if).await,

        Write::CreatePool { new, .. } => client.create_pool(new).await,
        Write::UpdatePool(id, update) => client.update_pool(id, update).await,
        Write::DeletePool(id) => client.delete_pool(id, only_if).await,

        Write::CreateMonitor(new) => client.create_monitor(new).await,
        Write::UpdateMonitor(id, update) => client.update_monitor(id, update).await,
        Write::DeleteMonitor(id) => client.delete_monitor(id, only_if).await,

        Write::CreateMember(pool, member) => return client.create_member(pool, member).await.map(Some),
        Write::UpdateMember(pool, id, update) => client.update_member(pool, id, update).await,
        Write::DeleteMember(pool, id) => client.delete_member(pool, id).await,
        Write::SomeMembers(pool, members) => client.add_or_update_members(pool, members).await,
        // Even an additive batch has Octavia rework every member of the pool, and mark them all `ERROR` if that fails.
        // A lone member is spared that.
        Write::NewMembers(pool, added) => match added.as_slice() {
            [only] => return client.create_member(pool, only).await.map(Some),
            _ => client.add_or_update_members(pool, added).await,
        },
        Write::AllMembers(pool, all) => client.replace_members(pool, all).await,
    };
    sent.map(|()| None)
}

/// Octavia checks certificates and ciphers before it notices that the port is taken. So a conflict shows that nothing
/// else is wrong with the successor.
async fn make_way(
    client: &OpenStackClient,
    listener: &ListenerId,
    successor: &NewListener,
    only_if: &Precondition,
) -> Result<(), Error> {
    match client.create_listener(successor).await {
        Err(error) if error.status() == Some(CONFLICT) => client.delete_listener(listener, only_if).await,
        result => result,
    }
}

async fn after_failure(
    scope: &CloudScope,
    id: &LoadBalancerId,
    write: &Write,
    status_before: Option<Status>,
    error: Error,
) -> Result<Applied, Error> {
    // Whatever the answer was, the write may have happened, or the cache may have been wrong.
    let inventory = &scope.balancers;
    if let Some(pool) = write.pool_of_members() {
        inventory.members.remove(pool);
    }
    inventory.children.remove(id);
    // On any other provider, the status tells whether a deletion has arrived.
    let is_ovn = inventory.all.get(id).is_some_and(|balancer| balancer.is_ovn());
    if is_ovn && matches!(write, Write::DeleteBalancer { .. }) && error.is_a_lost_reply() {
        inventory.note_deletion(id);
    }
    let status_after = match inventory.read_balancer(id).await {
        Ok(Some(balancer)) => StatusAfter::Is(balancer.status),
        Ok(None) => StatusAfter::Gone,
        Err(_) => StatusAfter::Unreadable,
    };

    let refusal = Refusal { write, http_status: error.status(), status_before, status_after };
    let has_lost_a_race = match refusal.judge() {
        Failure::Real => false,
        Failure::LostRace => true,
        Failure::LostRaceIfPresent { pool, added } => {
            let present = scope.client.members(pool).await.unwrap_or_default();
            are_all_present(added, &present)
        }
    };
    if has_lost_a_race { Ok(Applied::Overtaken) } else { Err(error) }
}
