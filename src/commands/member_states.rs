//! How a load balancer's members fare, one by one and in sum.

use std::collections::BTreeMap;
use std::net::IpAddr;

use serde::Serialize;

use crate::controllers::service::Planned;
use crate::model::problem::Problem;
use crate::model::words::count;
use crate::openstack::octavia::{Member, OperatingStatus, Status};

/// From the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum MemberState {
    Up,
    /// No monitor has said whether it answers.
    Unprobed,
    /// It gets no new connections.
    Drained,
    Down,
}

impl MemberState {
    pub fn of(member: &Member) -> Self {
        if !member.takes_traffic() {
            Self::Drained
        } else if member.status == Status::Error || member.operating_status == OperatingStatus::Error {
            Self::Down
        } else if member.operating_status.answers_probes() {
            Self::Up
        } else {
            Self::Unprobed
        }
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Up => "up",
            Self::Unprobed => "unprobed",
            Self::Drained => "drained",
            Self::Down => "down",
        }
    }
}

/// An address counts once, with its worst state on any port.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct MemberCount {
    pub up: usize,
    pub down: usize,
    pub unprobed: usize,
    pub drained: usize,
}

impl MemberCount {
    pub fn of(planned: &Planned) -> Self {
        Self::of_members(planned.balancer().into_iter().flat_map(|balancer| balancer.own_members()))
    }

    fn of_members<'a>(members: impl Iterator<Item = &'a Member>) -> Self {
        let mut by_address: BTreeMap<IpAddr, MemberState> = BTreeMap::new();
        for member in members {
            let worst = by_address.entry(member.address).or_insert(MemberState::Up);
            *worst = MemberState::of(member).max(*worst);
        }
        let in_state = |state| by_address.values().filter(|worst| **worst == state).count();
        Self {
            up: in_state(MemberState::Up),
            down: in_state(MemberState::Down),
            unprobed: in_state(MemberState::Unprobed),
            drained: in_state(MemberState::Drained),
        }
    }

    /// Under `externalTrafficPolicy: Local`, a Node without a pod is meant to be down.
    pub fn problem(self, is_local: bool) -> Option<Problem> {
        let working = self.up + self.unprobed;
        if self.down + working == 0 {
            return Some(Problem::warning("NoMembers", "it has no member that gets connections"));
        }
        if self.down == 0 || (is_local && working > 0) {
            return None;
        }
        let members = count(self.down + working, "member");
        Some(Problem::warning("MembersDown", format!("Octavia says that {} of its {members} failed", self.down)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn members_that_are_down_are_a_problem_unless_they_are_meant_to_be() {
        use OperatingStatus::{Error, Online, Unknown};
        let member = |host: u8, operating_status, weight| {
            let mut member = Member { operating_status, ..Member::new(String::new(), [10, 0, 0, host].into(), 30080) };
            member.weight = Some(weight);
            member
        };
        // The members, then up, down, unprobed and drained, then whether it is a problem for Cluster and for Local.
        let cases = [
            (vec![member(1, Online, 1), member(2, Online, 1)], [2, 0, 0, 0], [false, false]),
            (vec![], [0, 0, 0, 0], [true, true]),
            (vec![member(1, Unknown, 1)], [0, 0, 1, 0], [false, false]),
            (vec![member(1, Online, 1), member(2, Error, 1)], [1, 1, 0, 0], [true, false]),
            (vec![member(1, Online, 1), member(2, Error, 0)], [1, 0, 0, 1], [false, false]),
            (vec![member(1, Online, 1), member(1, Error, 1)], [0, 1, 0, 0], [true, true]),
        ];
        for (members, counts, is_a_problem) in cases {
            let counted = MemberCount::of_members(members.iter());
            assert_eq!([counted.up, counted.down, counted.unprobed, counted.drained], counts);
            assert_eq!([false, true].map(|is_local| counted.problem(is_local).is_some()), is_a_problem, "{counts:?}");
        }
    }
}
