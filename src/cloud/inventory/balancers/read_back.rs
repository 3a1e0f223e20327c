//! Reads back the members that we wrote. That takes a call for each pool, and a new Node is written to all of them.
//!
//! So pools that can wait are read a few at a time, and each once it has waited an hour and is not locked. A cause of
//! failure mostly hits many pools, and if one of the few shows a failure, all are read. No member is removed on the
//! strength of a list that was not read back, as each removal reads its pool first.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use futures::{StreamExt, stream};

use super::locks::{Lock, LockCause};
use super::members::{Members, Origin};
use super::tables::Balancers;
use crate::model::ids::LoadBalancerId;
use crate::openstack::octavia::{Pool, Status};

const POOLS_READ_AT_ONCE: usize = 2;
/// Of those that were written since the last refresh. One more is read of those that have waited.
const POOLS_IN_A_SAMPLE: usize = 3;
const LONGEST_WAIT: Duration = Duration::from_hours(1);
/// Octavia tries an amphora that it cannot reach for far longer, and then fails the member alone.
const LONG_LOCK: Duration = Duration::from_mins(1);

struct WrittenPool<'a> {
    balancer: &'a LoadBalancerId,
    pool: &'a Pool,
}

/// A pool that need not be read by this refresh.
struct Waiting<T> {
    pool: T,
    /// Since the first write that was not read back.
    waited: Duration,
    was_just_written: bool,
}

impl Balancers {
    /// Call after each refresh. Returns the load balancers whose pools it has read.
    pub async fn read_back_members(&self) -> HashSet<LoadBalancerId> {
        let mut as_listed = self.children.all();
        as_listed.retain(|children| !self.may_have_changed_since_the_list(&children.balancer_id));
        let mut due = Vec::new();
        let mut waiting = Vec::new();
        for children in &as_listed {
            let balancer = &children.balancer_id;
            for pool in &children.pools {
                let Some(members) = self.members.get(&pool.id) else { continue };
                let written = WrittenPool { balancer, pool };
                let waited = members.unread_since.as_ref().map_or(Duration::ZERO, Instant::elapsed);
                match members.origin {
                    Origin::Read => {}
                    Origin::Written if members.can_wait(pool) && self.was_last_written_by_us(balancer) => {
                        self.members.put(members.as_listed(pool));
                        waiting.push(Waiting { pool: written, waited, was_just_written: true });
                    }
                    // Also where the pool looks as it did before the write, which may have been undone.
                    Origin::Written => due.push(written),
                    Origin::WrittenAndListed => {
                        waiting.push(Waiting { pool: written, waited, was_just_written: false })
                    }
                }
            }
        }

        let (sample, others) = take_a_sample(waiting);
        due.extend(sample);
        if self.read_back_all(&due).await.contains(&ReadBack::HasFailedMembers) {
            // Also those that are locked now.
            self.members.all().iter().for_each(|members| self.read_back_next(members));
            self.read_back_all(&others).await;
            due.extend(others);
        }
        due.iter().map(|written| written.balancer.clone()).collect()
    }

    /// Its pools are left to the next refresh, which would have them read in any case.
    fn may_have_changed_since_the_list(&self, id: &LoadBalancerId) -> bool {
        self.is_locked(id) || self.last_lock(id).is_some_and(|lock| Some(lock.ended) > self.children.listed())
    }

    /// Somebody else's edit of a member would change no id.
    fn was_last_written_by_us(&self, id: &LoadBalancerId) -> bool {
        let after_our_write = self.last_lock(id).and_then(|lock| lock.updated_at);
        after_our_write.is_some() && after_our_write == self.all.get(id).and_then(|balancer| balancer.updated_at)
    }

    /// A few at a time, so that writes are not held up.
    async fn read_back_all(&self, pools: &[WrittenPool<'_>]) -> Vec<ReadBack> {
        let reads: Vec<_> = pools.iter().map(|written| self.read_back(written)).collect();
        stream::iter(reads).buffer_unordered(POOLS_READ_AT_ONCE).collect().await
    }

    /// Members that cannot be read are forgotten. Their owner's next reconcile reads them, and reports what fails.
    async fn read_back(&self, WrittenPool { balancer, pool }: &WrittenPool<'_>) -> ReadBack {
        if self.locks.is_being_written(balancer) || self.is_locked(balancer) {
            return ReadBack::NotRead;
        }
        let read_or_forget = async { Ok(self.read_members(pool).await.ok()) };
        let Ok(Some(members)) = self.members.read(&pool.id, read_or_forget).await else { return ReadBack::NotRead };
        if members.list.iter().any(|member| member.status == Status::Error) {
            ReadBack::HasFailedMembers
        } else {
            ReadBack::AllIsWell
        }
    }

    pub(super) fn read_back_next_after_a_long_lock(&self, id: &LoadBalancerId, lock: &Lock) {
        if !may_hide_a_failed_member(lock.cause, lock.since.elapsed()) {
            return;
        }
        let Some(children) = self.children.get(id) else { return };
        for members in children.pools.iter().filter_map(|pool| self.members.get(&pool.id)) {
            self.read_back_next(&members);
        }
    }

    fn read_back_next(&self, members: &Members) {
        if members.origin != Origin::Read {
            self.members.put(members.to_be_read_next());
        }
    }
}

/// A create is slow by nature, as it boots an amphora. If that cannot be reached, the whole load balancer fails.
fn may_hide_a_failed_member(cause: LockCause, lasted: Duration) -> bool {
    lasted > LONG_LOCK && cause != LockCause::OurCreate
}

#[derive(PartialEq)]
enum ReadBack {
    AllIsWell,
    HasFailedMembers,
    NotRead,
}

/// Returns the sample and the others. Those that have waited longest go first.
fn take_a_sample<T>(mut waiting: Vec<Waiting<T>>) -> (Vec<T>, Vec<T>) {
    waiting.sort_by_key(|it| std::cmp::Reverse(it.waited));
    let (mut room_for_new, mut room_for_old) = (POOLS_IN_A_SAMPLE, 1_usize);
    let (mut sample, mut others) = (Vec::new(), Vec::new());
    for Waiting { pool, waited, was_just_written } in waiting {
        let room = if was_just_written { &mut room_for_new } else { &mut room_for_old };
        if *room > 0 || waited >= LONGEST_WAIT {
            *room = room.saturating_sub(1);
            sample.push(pool);
        } else {
            others.push(pool);
        }
    }
    (sample, others)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_lock_has_the_members_read_unless_it_was_for_the_create() {
        for (cause, seconds, expected) in [
            (LockCause::OurChange, 59, false),
            (LockCause::OurChange, 61, true),
            (LockCause::Unknown, 61, true),
            (LockCause::OurCreate, 300, false),
        ] {
            assert_eq!(
                may_hide_a_failed_member(cause, Duration::from_secs(seconds)),
                expected,
                "{cause:?}, {seconds} s"
            );
        }
    }

    #[test]
    fn a_sample_has_three_pools_that_were_just_written_one_other_and_all_that_have_waited_an_hour() {
        // Each pool is named after the minutes that it has waited.
        for (just_written, earlier, expected) in [
            (vec![], vec![], vec![]),
            (vec![1, 2], vec![], vec![2, 1]),
            (vec![], vec![5, 9, 7], vec![9]),
            (vec![1, 30, 2, 3], vec![5, 9], vec![30, 9, 3, 2]),
            (vec![63, 62, 61, 60, 1], vec![70, 64, 59], vec![70, 64, 63, 62, 61, 60]),
        ] {
            let count = just_written.len() + earlier.len();
            let pools = just_written.into_iter().map(|it| (it, true)).chain(earlier.into_iter().map(|it| (it, false)));
            let waiting =
                |(pool, was_just_written)| Waiting { pool, waited: Duration::from_mins(pool), was_just_written };
            let (sample, others) = take_a_sample(pools.map(waiting).collect());
            assert_eq!((others.len(), sample), (count - expected.len(), expected));
        }
    }
}
