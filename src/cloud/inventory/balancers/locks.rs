//! The locks of Octavia's whose end we wait for, and the writes that are about to cause one.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use jiff::Timestamp;
use parking_lot::Mutex;
use tokio::sync::Notify;

use crate::model::ids::LoadBalancerId;

/// Nobody asks about a lock that ended longer ago.
const REMEMBERED_FOR: Duration = Duration::from_mins(5);

/// A load balancer's latest lock.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EndedLock {
    /// From when this process first saw it.
    pub lasted: Duration,
    pub ended: Instant,
    /// As the poller then saw it, if the lock was for our own write. Any later write changes it.
    pub updated_at: Option<Timestamp>,
}

/// What becomes of a load balancer's cached children when its lock ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AfterLock {
    /// They already show what the pending write will bring.
    KeepChildren,
    RereadChildren,
}

/// What a lock is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum LockCause {
    OurCreate,
    OurChange,
    Unknown,
}

pub(super) struct Lock {
    pub since: Instant,
    pub after: AfterLock,
    pub cause: LockCause,
    /// The keys of the owners to wake.
    pub waiters: BTreeSet<String>,
}

impl Lock {
    fn ending_now(&self) -> EndedLock {
        EndedLock { lasted: self.since.elapsed(), ended: Instant::now(), updated_at: None }
    }
}

#[derive(Default)]
pub(super) struct Locks {
    pub by_balancer: Mutex<HashMap<LoadBalancerId, Lock>>,
    ended: Mutex<HashMap<LoadBalancerId, EndedLock>>,
    /// Wakes the poller.
    pub changed: Notify,
    /// A write is under way for as long as its entry can be upgraded.
    writes: Mutex<Vec<Weak<LoadBalancerId>>>,
}

impl Locks {
    pub fn begin(&self, id: &LoadBalancerId, after: AfterLock, cause: LockCause) {
        self.edit(id, |lock| {
            lock.since = Instant::now();
            lock.after = after;
            lock.cause = cause;
        });
    }

    pub fn add_waiter(&self, id: &LoadBalancerId, waiter: &str) {
        self.edit(id, |lock| {
            lock.waiters.insert(waiter.to_owned());
        });
    }

    fn edit(&self, id: &LoadBalancerId, edit: impl FnOnce(&mut Lock)) {
        let new = || Lock {
            since: Instant::now(),
            after: AfterLock::RereadChildren,
            cause: LockCause::Unknown,
            waiters: BTreeSet::new(),
        };
        edit(self.by_balancer.lock().entry(id.clone()).or_insert_with(new));
        self.changed.notify_one();
    }

    pub fn note_end(&self, id: LoadBalancerId, lock: &Lock, updated_at: Option<Timestamp>) {
        let mut ended = self.ended.lock();
        ended.retain(|_, earlier| earlier.ended.elapsed() < REMEMBERED_FOR);
        let updated_at = updated_at.filter(|_| lock.cause != LockCause::Unknown);
        ended.insert(id, EndedLock { updated_at, ..lock.ending_now() });
    }

    /// For a load balancer that is seen unlocked, which a refresh can show before the poller has.
    pub fn last_of(&self, id: &LoadBalancerId) -> Option<EndedLock> {
        let just_ended = self.by_balancer.lock().get(id).map(Lock::ending_now);
        just_ended.or_else(|| self.ended.lock().get(id).copied())
    }

    /// The write counts as under way until the result is dropped.
    pub fn begin_write(&self, id: &LoadBalancerId) -> Arc<LoadBalancerId> {
        let write = Arc::new(id.clone());
        let mut writes = self.writes.lock();
        writes.retain(|other| other.strong_count() > 0);
        writes.push(Arc::downgrade(&write));
        write
    }

    pub fn is_being_written(&self, id: &LoadBalancerId) -> bool {
        self.writes.lock().iter().filter_map(Weak::upgrade).any(|written| *written == *id)
    }
}
