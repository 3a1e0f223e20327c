//! The members of one pool, and whether they need reading again.
//!
//! Members that we wrote are taken as done, and read back later: only that shows one that has ended in `ERROR`.

use std::sync::Arc;
use std::time::Instant;

use foldhash::HashSet;
use jiff::Timestamp;

use super::children::Children;
use crate::model::ids::{LoadBalancerId, PoolId};
use crate::openstack::octavia::{LoadBalancer, Member, MemberIds, MemberSettings, Pool};

/// In a smaller pool, one member that has failed is too large a share of it to wait.
const FEWEST_MEMBERS_THAT_CAN_WAIT: usize = 10;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Members {
    pub pool_id: PoolId,
    pub(super) balancer_id: LoadBalancerId,
    /// How the pool looked when these were read. While it looks the same, they are not read again.
    pool_version: PoolVersion,
    /// Unknown after a batch, whose reply is empty.
    ids: Option<MemberIds>,
    pub(super) origin: Origin,
    /// When the inventory took in the first write that has not been read back.
    pub(super) unread_since: Option<Instant>,
    pub list: Vec<Member>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Origin {
    #[default]
    Read,
    /// By us, since the pools were last listed.
    Written,
    /// By us, and the list of pools has shown exactly their ids.
    WrittenAndListed,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct PoolVersion {
    member_ids: MemberIds,
    updated_at: Option<Timestamp>,
}

impl PoolVersion {
    fn of(pool: &Pool) -> Self {
        Self { member_ids: pool.member_ids, updated_at: pool.updated_at }
    }
}

impl Members {
    /// As they were read.
    pub fn of(pool: &Pool, list: Vec<Member>) -> Self {
        Self { origin: Origin::Read, ..Self::written(pool, list, Some(pool.member_ids)) }
    }

    /// `ids` are those that the pool will list, if Octavia's replies have told them.
    pub fn written(pool: &Pool, mut list: Vec<Member>, ids: Option<MemberIds>) -> Self {
        list.shrink_to_fit();
        Self {
            pool_id: pool.id.clone(),
            balancer_id: pool.loadbalancers.first().cloned().unwrap_or_default(),
            pool_version: PoolVersion::of(pool),
            ids: ids.filter(|ids| ids.count == list.len()),
            origin: Origin::Written,
            unread_since: None,
            list,
        }
    }

    pub fn ids(&self) -> Option<MemberIds> {
        self.ids
    }

    /// A pool of another size than we made it has drifted, and must not wait to be read back in the background.
    pub(super) fn are_valid_for(&self, pool: &Pool) -> bool {
        let is_unchanged = self.pool_version == PoolVersion::of(pool);
        let has_the_size_that_we_gave_it = self.origin == Origin::Written && self.list.len() == pool.member_ids.count;
        is_unchanged || has_the_size_that_we_gave_it
    }

    /// `balancer` is the pool's own, or `None` if that is gone. While it is locked, its pools are not known for certain.
    pub(super) fn is_pool_gone(&self, balancer: Option<&LoadBalancer>, children: Option<&Children>) -> bool {
        let Some(balancer) = balancer else { return true };
        let lacks_the_pool = |children: &Children| children.pools.iter().all(|pool| pool.id != self.pool_id);
        !balancer.status.is_locked() && children.is_some_and(lacks_the_pool)
    }

    /// Whether written members can wait for their turn to be read back. With a monitor port the Service is `Local`,
    /// and a member that has failed may be the only one with a pod.
    pub(super) fn can_wait(&self, listed: &Pool) -> bool {
        self.ids == Some(listed.member_ids)
            && self.list.len() >= FEWEST_MEMBERS_THAT_CAN_WAIT
            && self.list.iter().all(|member| member.monitor_port.is_none())
    }

    /// From now on, any change to the pool has them read.
    pub(super) fn as_listed(&self, pool: &Pool) -> Self {
        Self { pool_version: PoolVersion::of(pool), origin: Origin::WrittenAndListed, ..self.clone() }
    }

    /// The next refresh reads them back.
    pub(super) fn to_be_read_next(&self) -> Self {
        Self { ids: None, origin: Origin::Written, ..self.clone() }
    }
}

/// The settings of all members, so that a Node's take memory once, however many pools it is in.
#[derive(Default)]
pub(super) struct SharedSettings(HashSet<Arc<MemberSettings>>);

impl SharedSettings {
    pub fn share_with(&mut self, members: &mut Members) {
        for member in &mut members.list {
            match self.0.get(&member.settings) {
                Some(known) => member.settings = known.clone(),
                None => drop(self.0.insert(member.settings.clone())),
            }
        }
    }

    pub fn forget_unused(&mut self) {
        self.0.retain(|settings| Arc::strong_count(settings) > 1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::openstack::octavia::Status;

    fn ids(count: usize, digest: u64) -> MemberIds {
        MemberIds { count, digest }
    }

    fn pool(count: usize, digest: u64) -> Pool {
        Pool { member_ids: ids(count, digest), ..Pool::default() }
    }

    fn members(count: usize) -> Vec<Member> {
        vec![Member::new("node".into(), [10, 0, 0, 1].into(), 80); count]
    }

    #[test]
    fn members_that_we_wrote_stand_for_a_changed_pool_only_while_its_size_agrees_and_until_it_is_listed() {
        let written = Members::written(&pool(0, 0), members(1), None);
        assert!(written.are_valid_for(&pool(1, 1)));
        assert!(!written.are_valid_for(&pool(2, 1)));
        for known in [Members::of(&pool(1, 1), members(1)), written.as_listed(&pool(1, 1))] {
            assert!(known.are_valid_for(&pool(1, 1)));
            assert!(!known.are_valid_for(&pool(1, 2)));
        }
    }

    #[test]
    fn a_pool_is_gone_with_its_load_balancer_or_once_that_is_seen_without_it() {
        let pool = Pool { id: "pool".into(), ..Pool::default() };
        let members = Members::of(&pool, Vec::new());
        let with_it = Children { pools: vec![pool], ..Children::default() };
        let without_it = Children::default();
        for (case, status, children, expected) in [
            ("the load balancer is gone", None, None, true),
            ("it has the pool", Some(Status::Active), Some(&with_it), false),
            ("it lacks the pool", Some(Status::Active), Some(&without_it), true),
            ("its children are unread", Some(Status::Active), None, false),
            ("it is locked", Some(Status::PendingUpdate), Some(&without_it), false),
        ] {
            let balancer = status.map(|status| LoadBalancer { status, ..LoadBalancer::default() });
            assert_eq!(members.is_pool_gone(balancer.as_ref(), children), expected, "{case}");
        }
    }

    #[test]
    fn settings_are_shared_between_pools_until_one_is_edited_and_are_forgotten_with_the_last() {
        let mut shared = SharedSettings::default();
        let [mut first, mut second] = [(); 2].map(|()| Members::of(&pool(1, 1), members(1)));
        shared.share_with(&mut first);
        shared.share_with(&mut second);
        assert!(Arc::ptr_eq(&first.list[0].settings, &second.list[0].settings));
        first.list[0].weight = Some(0);
        assert_eq!(second.list[0].weight, None);
        shared.forget_unused();
        assert_eq!(shared.0.len(), 1);
        drop(second);
        shared.forget_unused();
        assert!(shared.0.is_empty());
    }

    #[test]
    fn only_many_members_whose_ids_the_pool_lists_can_wait_to_be_read_back() {
        let written = |list, ids| Members::written(&pool(0, 0), list, ids);
        let mut local = members(10);
        local[0].monitor_port = Some(30000);
        for (case, members, listed, expected) in [
            ("as written", written(members(10), Some(ids(10, 7))), pool(10, 7), true),
            ("one was exchanged", written(members(10), Some(ids(10, 7))), pool(10, 8), false),
            ("a batch", written(members(10), None), pool(10, 7), false),
            ("one more than we know", written(members(10), Some(ids(11, 7))), pool(11, 7), false),
            ("a small pool", written(members(9), Some(ids(9, 7))), pool(9, 7), false),
            ("Local", written(local, Some(ids(10, 7))), pool(10, 7), false),
            ("after a long lock", written(members(10), Some(ids(10, 7))).to_be_read_next(), pool(10, 7), false),
        ] {
            assert_eq!(members.can_wait(&listed), expected, "{case}");
        }
    }
}
