//! Reads back the members that we wrote. That takes a call for each pool, and a new Node is written to all of them.
//!
//! So pools that can wait are read a few at a time. A cause of failure mostly hits many pools, and if one of the few
//! shows a failure, all are read. No member is removed on the strength of a list that was not read back, as each
//! removal reads its pool first.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use futures::{StreamExt, stream};

use super::members::{Members, Origin};
use super::tables::Balancers;
use crate::model::ids::LoadBalancerId;
use crate::openstack::octavia::{Pool, Status};

const POOLS_READ_AT_ONCE: usize = 2;
/// Of those that were written since the last refresh. One more is read of those that have waited.
const POOLS_IN_A_SAMPLE: usize = 3;
/// Octavia tries an amphora that it cannot reach for far longer, and then fails the member alone.
const LONGEST_HARMLESS_LOCK: Duration = Duration::from_mins(1);

struct WrittenPool<'a> {
    balancer: &'a LoadBalancerId,
    pool: &'a Pool,
}

impl Balancers {
    /// Call after each refresh. Returns the load balancers whose pools it has read.
    pub async fn read_back_members(&self) -> HashSet<LoadBalancerId> {
        let mut as_listed = self.children.all();
        as_listed.retain(|children| !self.may_have_changed_since_the_list(&children.balancer_id));
        let now = Instant::now();
        let mut due = Vec::new();
        let mut newly_waiting = Vec::new();
        let mut waiting = Vec::new();
        for children in &as_listed {
            for pool in &children.pools {
                let Some(members) = self.members.get(&pool.id) else { continue };
                let written = WrittenPool { balancer: &children.balancer_id, pool };
                match members.origin {
                    Origin::Read => {}
                    Origin::Written if members.can_wait(pool) => {
                        self.members.put(members.as_listed(pool, now));
                        newly_waiting.push(written);
                    }
                    // Also where the pool looks as it did before the write, which may have been undone.
                    Origin::Written => due.push(written),
                    Origin::WrittenAndListed(since) => waiting.push((since, written)),
                }
            }
        }

        let (sample, others) = take_a_sample(newly_waiting, waiting);
        due.extend(sample);
        let is_all_well = self.read_back_all(&due).await;
        if !is_all_well {
            self.read_back_all(&others).await;
            due.extend(others);
        }
        due.iter().map(|written| written.balancer.clone()).collect()
    }

    /// Its pools are left to the next refresh, which would have them read in any case.
    fn may_have_changed_since_the_list(&self, id: &LoadBalancerId) -> bool {
        self.is_locked(id) || self.last_lock(id).is_some_and(|lock| Some(lock.ended) > self.children.listed())
    }

    /// Returns whether all was well. A few pools are read at a time, so that writes are not held up.
    async fn read_back_all(&self, pools: &[WrittenPool<'_>]) -> bool {
        let reads: Vec<_> = pools.iter().map(|written| self.read_back(written)).collect();
        let are_well: Vec<bool> = stream::iter(reads).buffer_unordered(POOLS_READ_AT_ONCE).collect().await;
        !are_well.contains(&false)
    }

    /// Members that cannot be read are forgotten. Their owner's next reconcile reads them, and reports what fails.
    async fn read_back(&self, WrittenPool { balancer, pool }: &WrittenPool<'_>) -> bool {
        if self.locks.is_being_written(balancer) || self.is_locked(balancer) {
            return true;
        }
        let read_or_forget = async { Ok(self.read_members(pool).await.ok()) };
        match self.members.read(&pool.id, read_or_forget).await {
            Ok(Some(members)) => !has_a_failure(&members),
            Ok(None) | Err(_) => true,
        }
    }

    pub(super) fn doubt_members_after_a_long_lock(&self, id: &LoadBalancerId, lasted: Duration) {
        let Some(children) = self.children.get(id).filter(|_| lasted > LONGEST_HARMLESS_LOCK) else { return };
        for members in children.pools.iter().filter_map(|pool| self.members.get(&pool.id)) {
            if members.origin != Origin::Read {
                self.members.put(members.in_doubt());
            }
        }
    }
}

/// Returns the sample and the others. `waiting` are from earlier refreshes, each with the time of its refresh.
fn take_a_sample<T>(mut newly_waiting: Vec<T>, mut waiting: Vec<(Instant, T)>) -> (Vec<T>, Vec<T>) {
    // At random, so that each pool has its turn although Nodes keep joining.
    fastrand::shuffle(&mut newly_waiting);
    let mut others = newly_waiting.split_off(POOLS_IN_A_SAMPLE.min(newly_waiting.len()));
    let mut sample = newly_waiting;

    waiting.sort_by_key(|(since, _)| *since);
    let mut longest_waiting_first = waiting.into_iter().map(|(_, pool)| pool);
    sample.extend(longest_waiting_first.next());
    others.extend(longest_waiting_first);
    (sample, others)
}

fn has_a_failure(members: &Members) -> bool {
    members.list.iter().any(|member| member.status == Status::Error)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sample_has_up_to_three_new_pools_and_the_one_that_has_waited_longest() {
        let now = Instant::now();
        let waiting = || vec![(now + Duration::from_secs(50), 'y'), (now, 'x')];
        for (new, waiting, expected) in
            [("", Vec::new(), "/"), ("nn", Vec::new(), "nn/"), ("", waiting(), "x/y"), ("nnnnn", waiting(), "nnnx/nny")]
        {
            let (sample, others) = take_a_sample(new.chars().collect(), waiting);
            assert_eq!(format!("{}/{}", String::from_iter(sample), String::from_iter(others)), expected);
        }
    }
}
