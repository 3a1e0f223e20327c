//! What each Node's `NetworkUnavailable` condition should say once the plan's writes in the cloud are made.

use super::desired::{DesiredNode, DesiredRoute, Obstacle};
use super::input::{PlanInput, Power};
use super::status::Status;
use super::step::SetCondition;
use crate::controllers::route::network_condition::{self, WITHHELD, was_routed};
use crate::kubernetes::node::Condition;
use crate::model::kubelet::Reporting;
use crate::model::problem::Problem;

const NOT_REPORTING: &str = "the Node's kubelet does not report to this cluster, so its server may be another \
    cluster's, and its routes and address pairs are left as they are; see docs/explanation/ownership.md";

pub const CREATE_FAILED: &str = "FailedToCreateRoute";

/// How a Node fares, and how that is told.
struct Assessment {
    condition: Condition,
    problem: Option<Problem>,
    /// The problem as an Event words it.
    event: Option<Problem>,
}

/// Returns the conditions that must change. The Nodes' problems go into `status` either way.
pub fn find(nodes: &[DesiredNode], input: &PlanInput, status: &mut Status) -> Vec<SetCondition> {
    let mut steps = Vec::new();
    for desired in nodes {
        let Some(Assessment { condition, problem, event }) = assess(desired, input, status) else { continue };
        if let Some(problem) = problem {
            status.node_problems.insert(desired.node.id.name.clone(), problem);
        }
        if must_write(&condition, desired, input) {
            steps.push(SetCondition { node: desired.node.clone(), condition, event });
        }
    }
    steps
}

/// `None` for a Node that has no pod CIDR, or no address yet.
fn assess(desired: &DesiredNode, input: &PlanInput, status: &Status) -> Option<Assessment> {
    if is_withheld(desired, input) {
        return Some(withheld());
    }
    if let Some(obstacle) = desired.routes.iter().find_map(|route| route.obstacle.as_ref()) {
        return Some(failed(obstacle));
    }
    if desired.routes.is_empty() || desired.routes.iter().any(|route| route.next_hop.is_none()) {
        return None;
    }
    Some(routed(caveat(desired, input, status)))
}

fn must_write(condition: &Condition, desired: &DesiredNode, input: &PlanInput) -> bool {
    let node = desired.node;
    // A network plugin has said the same in its own words, and would put them back.
    if network_condition::says_routed(condition) && network_condition::is_up_by_a_plugin(node) {
        return false;
    }
    // After each start every kubelet is unheard for a moment, which is no news.
    if needs_its_kubelet(desired, input) && input.kubelets.of(node) == Reporting::NotYetKnown {
        return false;
    }
    node.network_unavailable.as_ref() != Some(condition)
}

/// A route or pair is missing, and is not added until the kubelet reports.
fn is_withheld(desired: &DesiredNode, input: &PlanInput) -> bool {
    desired.routes.iter().any(|route| route.is_held && !route.has_route_and_pair(input.features))
}

/// The first routes of a new Node need no kubelet, so neither does the condition that says it has them.
fn needs_its_kubelet(desired: &DesiredNode, input: &PlanInput) -> bool {
    is_withheld(desired, input) || (was_routed(desired.node) && desired.routes.iter().any(|route| route.is_held))
}

fn withheld() -> Assessment {
    Assessment {
        condition: network_condition::withheld(NOT_REPORTING),
        problem: Some(Problem::warning(WITHHELD, NOT_REPORTING)),
        event: Some(Problem::warning(WITHHELD, format!("Did not create a route: {NOT_REPORTING}"))),
    }
}

pub fn failure_event_message(why: &str, answer: Option<&str>) -> String {
    match answer {
        Some(answer) => format!("Could not create a route: {why} [{answer}]"),
        None => format!("Could not create a route: {why}"),
    }
}

fn failed(obstacle: &Obstacle) -> Assessment {
    let why = &obstacle.message;
    Assessment {
        condition: network_condition::not_routed(why),
        problem: Some(Problem::warning(CREATE_FAILED, why)),
        event: Some(Problem::warning(CREATE_FAILED, failure_event_message(why, obstacle.answer))),
    }
}

fn routed(caveat: Option<Problem>) -> Assessment {
    let condition = network_condition::routed(caveat.as_ref().map(|caveat| caveat.message.as_str()));
    Assessment { condition, problem: caveat.clone(), event: caveat }
}

/// What is amiss with a Node that has its routes.
fn caveat(desired: &DesiredNode, input: &PlanInput, status: &Status) -> Option<Problem> {
    let routes = &desired.routes;
    let is_in_doubt = needs_its_kubelet(desired, input) || input.kubelets.of(desired.node) == Reporting::No;
    if is_in_doubt && routes.iter().any(|route| route.is_held && leads_to_a_running_server(route, input)) {
        return Some(Problem::advice("RouteLeftAlone", NOT_REPORTING));
    }
    if let Some(route) = routes.iter().find(|route| !input.is_in_range(route.cidr)) {
        let out_of_range = input.out_of_range_message(route.cidr);
        let message = format!("{out_of_range}; its route is kept, and would not be restored");
        return Some(Problem::advice("PodCIDROutOfRange", message));
    }
    let is_in_a_pod_cidr = |destination| routes.iter().any(|route| route.cidr.contains(&destination));
    let overlap = status.kept_routes.iter().find(|kept| is_in_a_pod_cidr(kept.route.destination))?;
    Some(Problem::advice("RouteOverlap", overlap.left_alone().to_string()))
}

fn leads_to_a_running_server(route: &DesiredRoute, input: &PlanInput) -> bool {
    let Some(port) = route.port() else { return false };
    let Some(server_id) = input.topology.server_of(port) else { return false };
    input.power_of(server_id) == Power::Running
}
