//! The deletions of load balancers that Octavia has accepted a short while ago.
//!
//! The `ovn` provider reports `ACTIVE` with each change of a member's health, also in the middle of a deletion. A second
//! deletion can then fail after the first has ended, which brings the load balancer back in `ERROR`.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::model::ids::LoadBalancerId;
use crate::openstack::octavia::{LoadBalancer, Status};

/// After this long, `ACTIVE` is believed, and the deletion is tried again.
const LONGEST_DELETION: Duration = Duration::from_secs(60);

#[derive(Default)]
pub(super) struct Deletions {
    accepted_at: Mutex<HashMap<LoadBalancerId, Instant>>,
}

impl Deletions {
    pub fn note(&self, id: &LoadBalancerId, now: Instant) {
        let mut accepted_at = self.accepted_at.lock();
        accepted_at.retain(|_, accepted| may_be_under_way(*accepted, now));
        accepted_at.insert(id.clone(), now);
    }

    /// Makes a load balancer that has just been read `PENDING_DELETE`, if its `ACTIVE` is not to be believed.
    pub fn correct(&self, balancer: &mut LoadBalancer, now: Instant) {
        let accepted = self.accepted_at.lock().get(&balancer.id).copied();
        if balancer.status == Status::Active && accepted.is_some_and(|accepted| may_be_under_way(accepted, now)) {
            balancer.status = Status::PendingDelete;
        }
    }
}

fn may_be_under_way(accepted: Instant, now: Instant) -> bool {
    now.saturating_duration_since(accepted) < LONGEST_DELETION
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_active_status_soon_after_the_deletion_is_doubted() {
        let (deletions, accepted) = (Deletions::default(), Instant::now());
        deletions.note(&"deleted".into(), accepted);
        for (id, read, seconds_later, expected) in [
            ("deleted", Status::Active, 59, Status::PendingDelete),
            ("deleted", Status::Active, 60, Status::Active),
            ("deleted", Status::Error, 1, Status::Error),
            ("another", Status::Active, 1, Status::Active),
        ] {
            let mut balancer = LoadBalancer { id: id.into(), status: read, ..LoadBalancer::default() };
            deletions.correct(&mut balancer, accepted + Duration::from_secs(seconds_later));
            assert_eq!(balancer.status, expected, "{id}, {read:?}, after {seconds_later} s");
        }
    }
}
