//! Whether a write to Octavia really failed, or only lost a race with somebody else's.
//!
//! A lost race is planned again in silence, and a real failure is reported.

use crate::balancer::plan::Write;
use crate::model::ids::PoolId;
use crate::openstack::octavia::{Member, Status};

pub(super) struct Refusal<'a> {
    pub write: &'a Write,
    /// `None` if no answer came.
    pub http_status: Option<u16>,
    /// The load balancer's, when the write was sent. `None` if it was not in the inventory.
    pub status_before: Option<Status>,
    pub status_after: StatusAfter,
}

/// What a read of the load balancer showed after the refusal.
#[derive(Clone, Copy, Debug)]
pub(super) enum StatusAfter {
    Is(Status),
    Gone,
    Unreadable,
}

#[derive(Debug, PartialEq)]
pub(super) enum Failure<'a> {
    Real,
    LostRace,
    /// Members are added without a look first, and Octavia refuses one that is there already.
    LostRaceIfPresent {
        pool: &'a PoolId,
        added: &'a [Member],
    },
}

impl<'a> Refusal<'a> {
    pub fn judge(&self) -> Failure<'a> {
        let is_not_found_or_a_conflict = matches!(self.http_status, Some(404 | 409));
        if !is_not_found_or_a_conflict {
            return Failure::Real;
        }
        let has_changed_meanwhile = match self.status_after {
            StatusAfter::Is(status) => self.status_before != Some(status),
            StatusAfter::Gone => self.status_before.is_some(),
            StatusAfter::Unreadable => false,
        };
        if has_changed_meanwhile {
            return Failure::LostRace;
        }
        match self.write {
            Write::NewMembers(pool, added) => Failure::LostRaceIfPresent { pool, added },
            _ => Failure::Real,
        }
    }
}

pub(super) fn are_all_present(added: &[Member], present: &[Member]) -> bool {
    added.iter().all(|new| present.iter().any(|member| member.endpoint() == new.endpoint()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn member(last_byte: u8, port: u16) -> Member {
        Member::new("node".into(), [10, 0, 0, last_byte].into(), port)
    }

    #[test]
    fn a_refusal_is_a_lost_race_only_if_somebody_else_has_been_at_the_load_balancer() {
        use Failure::{LostRace, Real};
        use StatusAfter::{Gone, Is, Unreadable};
        let pool = PoolId::from("pool");
        let added = vec![member(1, 80)];
        let delete = Write::DeletePool(pool.clone());
        let replace = Write::AllMembers(pool.clone(), added.clone());
        let add = Write::NewMembers(pool.clone(), added.clone());
        let if_present = || Failure::LostRaceIfPresent { pool: &pool, added: &added };
        for (write, http_status, status_after, expected) in [
            (&delete, Some(409), Is(Status::PendingUpdate), LostRace),
            (&delete, Some(404), Gone, LostRace),
            (&delete, Some(409), Is(Status::Active), Real),
            (&delete, Some(409), Unreadable, Real),
            (&delete, Some(400), Is(Status::PendingUpdate), Real),
            (&delete, None, Is(Status::PendingUpdate), Real),
            (&replace, Some(409), Is(Status::Active), Real),
            (&add, Some(409), Is(Status::Active), if_present()),
            (&add, Some(409), Unreadable, if_present()),
            (&add, Some(409), Is(Status::PendingUpdate), LostRace),
            (&add, Some(500), Is(Status::Active), Real),
        ] {
            let refusal = Refusal { write, http_status, status_before: Some(Status::Active), status_after };
            assert_eq!(refusal.judge(), expected, "{write:?}, {http_status:?}, {status_after:?}");
        }
    }

    #[test]
    fn an_addition_is_done_only_if_every_address_is_there_with_its_port() {
        let added = [member(1, 80), member(2, 80)];
        for (present, expected) in [
            (vec![member(3, 80), member(2, 80), member(1, 80)], true),
            (vec![member(1, 80), member(2, 81)], false),
            (vec![], false),
        ] {
            assert_eq!(are_all_present(&added, &present), expected, "{present:?}");
        }
    }
}
