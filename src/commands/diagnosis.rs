//! What counts as wrong with an object, for `status` and `explain`. The gravest problem comes first.
//!
//! Advice is left out, and so are changes that only keep our own books.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::process::ExitCode;

use serde::Serialize;

use super::exit::exit_code_of_a_search;
use super::output::count;
use super::survey::SurveyedNode;
use crate::controllers::node::Match;
use crate::controllers::service::{Inspection, Planned};
use crate::kubernetes::service::ServiceInfo;
use crate::model::change::Preview;
use crate::model::problem::Problem;
use crate::openstack::octavia::{Member, OperatingStatus, Status};

/// The reason for a call that failed, after which the report is incomplete.
pub const UNREADABLE: &str = "Unreadable";

pub fn exit_code<'a>(problems: impl Iterator<Item = &'a Problem>) -> ExitCode {
    let (errors, others): (Vec<_>, Vec<_>) = problems.partition(|problem| problem.reason == UNREADABLE);
    exit_code_of_a_search(errors.len(), others.len())
}

pub fn of_preview(preview: &Preview) -> Vec<Problem> {
    or_pending_change(reported_in(preview), preview)
}

pub fn of_node(surveyed: &SurveyedNode) -> Vec<Problem> {
    let SurveyedNode { node, matched, routes, preview, .. } = surveyed;
    let mut problems = reported_in(preview);
    match matched.as_ref().map(|matched| &matched.outcome) {
        Some(Match::Foreign { .. }) => return problems,
        Some(Match::Server { server, .. }) if server.is_out_of_order() => {
            problems.push(Problem::warning("ServerNotRunning", format!("its server is {}", server.status)));
        }
        Some(Match::Missing { server_id, .. }) if problems.is_empty() => {
            problems.push(Problem::warning("ServerNotFound", format!("its server {server_id} does not exist")));
        }
        _ => {}
    }
    if node.is_uninitialised() {
        problems.push(Problem::warning("NotInitialised", "it is not initialised, so pods do not start on it"));
    } else if routes.as_ref().is_some_and(Vec::is_empty) && !node.pod_cidrs.is_empty() {
        problems.push(Problem::warning("NotRouted", "the router has no route to its pods"));
    }
    or_pending_change(problems, preview)
}

pub fn of_service(inspection: &Inspection) -> Vec<Problem> {
    let service = &inspection.service;
    let mut problems = Vec::from_iter(inspection.recorded_failure());
    problems.extend(reported_in(&inspection.preview));
    if service.is_load_balancer() && !service.deleting && service.ingress.is_empty() {
        problems.push(Problem::warning("NoAddress", "it has no address"));
    }
    problems.extend(inspection.planned.as_ref().and_then(of_health));
    or_pending_change(problems, &inspection.preview)
}

/// `OFFLINE` does not count, as load balancers that serve have it wherever Octavia gets no heartbeats.
fn of_health(planned: &Planned) -> Option<Problem> {
    let usable = planned.balancer().filter(|_| planned.owner.is_served() && planned.shows_members())?;
    let of_members = MemberCount::of(planned).problem(planned.owner.spec.is_local());
    let has_failed = usable.balancer.operating_status == "ERROR";
    of_members.or_else(|| has_failed.then(|| Problem::warning("Unhealthy", "its operating status in Octavia is ERROR")))
}

/// The addresses and hostnames that the Service publishes.
pub fn addresses_of(service: &ServiceInfo) -> Vec<String> {
    service.ingress.iter().filter_map(|ingress| ingress.ip.clone().or_else(|| ingress.hostname.clone())).collect()
}

fn reported_in(preview: &Preview) -> Vec<Problem> {
    let mut problems = Vec::from_iter(preview.error.iter().map(|error| Problem::blocker(UNREADABLE, error)));
    problems.extend(preview.warnings.iter().filter(|problem| !problem.is_advice()).cloned());
    problems.sort_by_key(|problem| !problem.blocks());
    problems
}

/// Work that is left is worth a word only if nothing else says that the object is not as it should be.
fn or_pending_change(mut problems: Vec<Problem>, preview: &Preview) -> Vec<Problem> {
    if problems.is_empty()
        && let Some(change) = preview.changes.iter().find(|change| change.place.can_be_noticed_by_users())
    {
        problems.push(Problem::warning("ChangePending", format!("the controller has yet to {}", change.summary)));
    }
    problems
}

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
    fn problem(self, is_local: bool) -> Option<Problem> {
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
        let member = |host: u8, operating_status, weight| Member {
            operating_status,
            weight: Some(weight),
            ..Member::new("".into(), [10, 0, 0, host].into(), 30080)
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
