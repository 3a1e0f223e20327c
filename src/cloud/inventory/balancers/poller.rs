//! Notes the locks that our writes cause, and polls Octavia until each has ended.

use std::sync::Arc;
use std::time::{Duration, Instant};

use jiff::Timestamp;

use super::locks::{AfterLock, EndedLock, Lock, LockCause};
use super::pace::Pace;
use super::tables::Balancers;
use crate::model::ids::LoadBalancerId;
use crate::openstack::octavia::{LoadBalancer, Status};
use crate::openstack::{Error, Service};

/// A round that fails counts as at least this slow, so that the next is put off.
const SLOWNESS_OF_A_FAILURE: Duration = Duration::from_secs(1);

impl Balancers {
    /// Puts off reading back its members while the result lives: a write under way is about to outdate them.
    #[must_use]
    pub fn writing(&self, id: &LoadBalancerId) -> Arc<LoadBalancerId> {
        self.locks.begin_write(id)
    }

    /// Notes that a write has locked the load balancer. `edit` makes the cached one show what else the write did.
    pub fn locked(&self, id: &LoadBalancerId, after: AfterLock, edit: impl FnOnce(&mut LoadBalancer)) {
        if let Some(cached) = self.all.get(id) {
            let mut balancer = Arc::unwrap_or_clone(cached);
            balancer.status = Status::PendingUpdate;
            balancer.updated_at = Some(Timestamp::now());
            edit(&mut balancer);
            self.all.put(balancer);
        }
        self.expect_lock(id, after);
    }

    /// The same, for a write whose reply is already in the inventory.
    pub fn expect_lock(&self, id: &LoadBalancerId, after: AfterLock) {
        if after == AfterLock::RereadChildren {
            self.children.remove(id);
        }
        let is_new = self.all.get(id).is_some_and(|balancer| balancer.status == Status::PendingCreate);
        self.locks.begin(id, after, if is_new { LockCause::OurCreate } else { LockCause::OurChange });
    }

    /// Has the poller wake `waiter` once the load balancer is unlocked or gone.
    pub fn wait_for(&self, id: &LoadBalancerId, waiter: &str) {
        self.locks.add_waiter(id, waiter);
    }

    /// Ask only about one that is unlocked.
    pub fn last_lock(&self, id: &LoadBalancerId) -> Option<EndedLock> {
        self.locks.last_of(id)
    }

    /// Never returns.
    pub async fn poll(&self, wake: impl Fn(&str)) {
        let mut pace = Pace::new(Instant::now());
        loop {
            let newest_lock = self.locks.by_balancer.lock().values().map(|lock| lock.since).max();
            let Some(newest_lock) = newest_lock else {
                self.locks.changed.notified().await;
                pace.resume(Instant::now());
                continue;
            };
            tokio::select! {
                () = tokio::time::sleep_until(pace.due(newest_lock).into()) => {}
                () = self.locks.changed.notified() => continue,
            }
            let result = self.read_locked(Instant::now()).await;
            let mut read_took = self.client.response_time(Service::LoadBalancer);
            if let Err(error) = result {
                tracing::warn!("cannot poll the pending load balancers, will retry: {error}");
                read_took = read_took.max(SLOWNESS_OF_A_FAILURE);
            }
            let ended = self.take_ended_locks();
            pace.polled(Instant::now(), read_took, ended.iter().max_by_key(|lock| lock.since));
            for waiter in ended.iter().flat_map(|lock| &lock.waiters) {
                wake(waiter);
            }
        }
    }

    /// One call, however many are locked.
    async fn read_locked(&self, since: Instant) -> Result<(), Error> {
        let ids: Vec<LoadBalancerId> = self.locks.by_balancer.lock().keys().cloned().collect();
        if let [only] = ids.as_slice() {
            self.read_balancer(only).await?;
            return Ok(());
        }
        self.refresh_list(since).await
    }

    fn take_ended_locks(&self) -> Vec<Lock> {
        let mut locks = self.locks.by_balancer.lock();
        let mut ended = Vec::new();
        for (id, lock) in locks.extract_if(|id, _| !self.is_locked(id)) {
            self.read_back_next_after_a_long_lock(&id, &lock);
            if lock.after == AfterLock::RereadChildren {
                self.children.remove(&id);
            }
            let updated_at = self.all.get(&id).and_then(|balancer| balancer.updated_at);
            self.locks.note_end(id, &lock, updated_at);
            ended.push(lock);
        }
        ended
    }
}
