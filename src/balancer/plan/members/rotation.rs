//! Which of a pool's members get new connections. One is taken out only if a better one takes its share.
//!
//! Under `Local`, a Node serves only while it has a pod, which only the monitor shows. So a new Node waits for its
//! first probes, and one that is about to go stays for as long as no other answers them.

use std::time::Duration;

use super::backends::BackendState;
use super::draining::{drained, is_draining, undrained, without_weight_for};
use crate::balancer::plan::input::PlanInput;
use crate::balancer::plan::status::Plan;
use crate::balancer::spec::PortSpec;
use crate::openstack::octavia::{Member, OperatingStatus};

/// How often the monitor is asked whether a pod has arrived on a Node that stays.
const LOOK_FOR_PODS: Duration = Duration::from_secs(2);
/// So that a slow monitor does not keep a new Node idle for long.
const LONGEST_WAIT_FOR_PROBES: Duration = Duration::from_secs(60);

/// A member that the pool has or may get.
pub(super) struct Candidate {
    pub member: Member,
    pub state: BackendState,
    pub is_new: bool,
}

impl Candidate {
    /// Whether it takes traffic, or would without our drain.
    fn can_take_traffic(&self) -> bool {
        if is_draining(&self.member) {
            undrained(self.member.clone()).takes_traffic()
        } else {
            self.member.takes_traffic()
        }
    }
}

/// Those that stay come first.
pub(super) fn members(
    input: PlanInput,
    port: &PortSpec,
    mut candidates: Vec<Candidate>,
    plan: &mut Plan,
) -> Vec<Member> {
    let best = candidates.iter().filter(|it| it.can_take_traffic()).map(|it| it.state).min();
    let others: Vec<Candidate> = candidates.extract_if(.., |it| !it.state.stays()).collect();
    let mut members = staying_members(input, port, candidates, plan);
    let one_answers = members.iter().any(|it| it.takes_traffic() && it.operating_status.answers_probes());

    for Candidate { member, state, .. } in others {
        if state == BackendState::Down {
            if !best.is_some_and(BackendState::stays) {
                members.push(undrained(member));
            }
            continue;
        }
        let may_have_the_last_pod = input.spec.is_local() && state == BackendState::AboutToGo && !one_answers;
        if may_have_the_last_pod && member.operating_status.answers_probes() {
            plan.look_again_within(LOOK_FOR_PODS);
            members.push(undrained(member));
        } else if best == Some(BackendState::Ready) {
            members.extend(drained(input, member, plan));
        } else {
            members.push(undrained(member));
        }
    }
    members
}

/// An amphora takes a new member for healthy until a probe fails, so under `Local` it begins without weight.
fn staying_members(input: PlanInput, port: &PortSpec, staying: Vec<Candidate>, plan: &mut Plan) -> Vec<Member> {
    let is_in_service = |it: &Candidate| {
        !it.is_new && it.member.takes_traffic() && it.member.operating_status != OperatingStatus::Error
    };
    let can_wait = staying.iter().any(is_in_service);

    let mut members = Vec::with_capacity(staying.len());
    for Candidate { member, is_new, .. } in staying {
        let awaits_probes = can_wait && member.monitor_port.is_some() && (is_new || is_draining(&member));
        let waiting = awaits_probes.then(|| without_weight_for(time_for_probes(port), input, member.clone(), plan));
        members.push(waiting.flatten().unwrap_or_else(|| undrained(member)));
    }
    members
}

/// One probe is enough for a new member, but Octavia has to load it first.
fn time_for_probes(port: &PortSpec) -> Duration {
    let (delay, timeout) = (port.monitor.delay.or_default(), port.monitor.timeout.or_default());
    Duration::from_secs((2 * delay + timeout).unsigned_abs()).min(LONGEST_WAIT_FOR_PROBES)
}
