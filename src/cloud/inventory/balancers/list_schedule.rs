//! Which refreshes list the listeners, pools and monitors. The list of pools names every member, so it costs most.
//!
//! Each write to one of them locks its load balancer, and so changes that one's `updated_at`. While no load balancer
//! changes, the lists would show nothing new.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::openstack::octavia::LoadBalancer;

/// For what a provider changes without a lock.
const MOST_REFRESHES_BETWEEN_LISTS: u32 = 6;

/// Stands for the state of all load balancers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Digest(u64);

impl Digest {
    /// `None` if a change could go unseen.
    pub fn of<'a>(balancers: impl IntoIterator<Item = &'a LoadBalancer>) -> Option<Self> {
        let mut hasher = DefaultHasher::new();
        for balancer in balancers {
            if balancer.status.is_locked() {
                return None;
            }
            (&balancer.id, balancer.updated_at?).hash(&mut hasher);
        }
        Some(Self(hasher.finish()))
    }
}

#[derive(Debug, Default)]
pub(super) struct ListSchedule {
    last: Option<Digest>,
    /// How many refreshes in a row have found `last`. The first of them listed the children.
    refreshes: u32,
}

impl ListSchedule {
    /// A change is followed by two lists, as `updated_at` counts whole seconds and may hide a second change.
    pub fn is_due(&self, now: Option<Digest>) -> bool {
        let has_changed = now.is_none() || now != self.last;
        let follows_the_first_list = self.refreshes == 1;
        let since_the_second = self.refreshes.saturating_sub(1);
        has_changed || follows_the_first_list || since_the_second.is_multiple_of(MOST_REFRESHES_BETWEEN_LISTS)
    }

    /// Not for one whose list has failed.
    pub fn note_refresh(&mut self, now: Option<Digest>) {
        self.refreshes = if now == self.last { self.refreshes.wrapping_add(1) } else { 1 };
        self.last = now;
    }
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;

    use super::*;
    use crate::openstack::octavia::Status;

    /// A digit is the second of the last update, `p` a pending load balancer, and `?` one without a time.
    fn digest(state: char) -> Option<Digest> {
        let updated_at = state.to_digit(36).map(|second| Timestamp::from_second(second.into()).unwrap());
        let status = if state == 'p' { Status::PendingUpdate } else { Status::Active };
        Digest::of([&LoadBalancer { updated_at, status, ..LoadBalancer::default() }])
    }

    #[test]
    fn the_lists_are_read_twice_after_a_change_and_then_every_sixth_time() {
        for (states, expected) in
            [("11111111111111", "LL.....L.....L"), ("111222", "LL.LL."), ("111ppp111", "LL.LLLLL."), ("????", "LLLL")]
        {
            let mut schedule = ListSchedule::default();
            let mut lists = String::new();
            for state in states.chars() {
                lists.push(if schedule.is_due(digest(state)) { 'L' } else { '.' });
                schedule.note_refresh(digest(state));
            }
            assert_eq!(lists, expected, "{states}");
        }
    }
}
