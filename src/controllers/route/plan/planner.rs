//! Asks the planner's questions in order, and puts the answers together as one plan.

use std::collections::HashMap;

use super::additions::{self, Additions};
use super::desired::{self, RoutesByDestination};
use super::former_identities::{self, Retagging};
use super::input::PlanInput;
use super::ownership::Ownership;
use super::port_cleanups::{self, PortCleanup};
use super::status::{LeftAlone, RoutePlan, Status};
use super::step::{RemoveRoute, Step};
use super::{admission, conditions, stale_routes};
use crate::model::problem::Problem;
use crate::openstack::neutron::Router;

pub fn plan(input: &PlanInput) -> RoutePlan {
    let mut status = Status::default();
    let existing = routes_by_destination(input.router);
    let mut nodes = desired::of_all_nodes(&existing, input, &mut status);
    let ownership = Ownership::new(input);

    let mut route_removals = stale_routes::find(&nodes, &ownership, input, &mut status);
    admission::refuse_second_routes(&mut nodes, &existing, &route_removals);
    admission::refuse_over_the_limit(&mut nodes, &route_removals, input);
    let mut cleanups = Vec::new();
    let mut retagging = Retagging::default();
    let mut conditions = Vec::new();
    let covers_ports_and_conditions = input.router_of.covers_ports_and_conditions();
    if covers_ports_and_conditions {
        cleanups = port_cleanups::find(&nodes, &route_removals, &ownership, input, &mut status);
    }
    let additions = additions::find(&nodes, input, &mut status);
    if covers_ports_and_conditions {
        retagging = former_identities::find(&nodes, &additions, &ownership, input, &mut status);
        conditions = conditions::find(&nodes, input, &mut status);
    }
    let holds_a_node = desired::each_route(&nodes).any(|desired| desired.is_held);
    status.awaits_kubelets = holds_a_node || !status.unproven_servers.is_empty();

    if !input.is_right_project {
        return write_nothing(status);
    }
    if let Some(confirmed) = input.confirmed_next_hops {
        route_removals.retain(|removal| confirmed.contains(&removal.route.nexthop));
    }
    status.leaving.extend(route_removals.iter().map(|removal| removal.route.destination));
    status.leaving.extend(cleanups.iter().map(|cleanup| cleanup.cidr));
    status.cloud_work = cleanups.len() + route_removals.len() + additions.work() + retagging.work();

    let mut steps = removal_steps(&cleanups, route_removals);
    steps.extend(addition_steps(additions));
    steps.extend(retagging_steps(retagging));
    steps.extend(conditions.into_iter().map(Step::SetCondition));
    RoutePlan { steps, problems: router_problems(&status), status }
}

fn routes_by_destination(router: &Router) -> RoutesByDestination {
    let mut routes: RoutesByDestination = HashMap::new();
    for route in router.routes() {
        routes.entry(route.destination).or_default().push(route);
    }
    routes
}

/// The conditions stay too, as what another project shows says nothing about the Nodes.
fn write_nothing(mut status: Status) -> RoutePlan {
    status.doubts_project = true;
    status.former_identities.clear();
    status.node_problems.clear();
    RoutePlan { steps: Vec::new(), problems: router_problems(&status), status }
}

fn removal_steps(cleanups: &[PortCleanup], route_removals: Vec<RemoveRoute>) -> Vec<Step> {
    let mut steps = Vec::new();
    steps.extend(cleanups.iter().filter_map(|cleanup| cleanup.leaving_tag.clone()).map(Step::TagPortAsLeaving));
    steps.extend(cleanups.iter().filter_map(|cleanup| cleanup.revoke.clone()).map(Step::RevokeCidr));
    steps.extend(route_removals.into_iter().map(Step::RemoveRoute));
    steps.extend(cleanups.iter().flat_map(|cleanup| cleanup.old_tags.clone()).map(Step::UntagPort));
    steps
}

fn addition_steps(additions: Additions) -> Vec<Step> {
    let mut steps: Vec<Step> = additions.router_tags.into_iter().map(Step::TagRouter).collect();
    for port in additions.ports {
        steps.extend(port.tag.map(Step::TagPort));
        steps.extend(port.allow.map(Step::AllowCidr));
    }
    steps.extend(additions.routes.into_iter().map(Step::AddRoute));
    steps
}

fn retagging_steps(retagging: Retagging) -> Vec<Step> {
    let mut steps = Vec::new();
    for replacement in retagging.ports {
        steps.extend(replacement.new.map(Step::AddReplacementTag));
        steps.push(Step::RemoveReplacedTag(replacement.old));
    }
    steps.extend(retagging.old_router_tags.into_iter().map(Step::UntagRouter));
    steps
}

fn router_problems(status: &Status) -> Vec<Problem> {
    let mut problems = Vec::new();
    if status.doubts_project {
        problems.push(LeftAlone::Everything.problem());
    }
    problems.extend(status.kept_routes.iter().map(|kept| kept.left_alone().problem()));
    problems.extend(status.kept_pairs.iter().map(|kept| kept.left_alone().problem()));
    problems
}
