//! Which of the missing routes must not be added, given the routes that stay on the router.

use std::collections::{HashMap, HashSet};
use std::net::IpAddr;

use ipnet::IpNet;

use super::desired::{DesiredNode, Obstacle, RoutesByDestination};
use super::input::PlanInput;
use super::step::RemoveRoute;
use crate::openstack::neutron::Route;

/// Neutron accepts two next hops for one destination, and then each gets a share of the other's traffic.
pub fn refuse_second_routes(nodes: &mut [DesiredNode], existing: &RoutesByDestination, removals: &[RemoveRoute]) {
    let leaving: HashSet<Route> = removals.iter().map(|removal| removal.route).collect();
    let mut next_hops: HashMap<IpNet, IpAddr> = HashMap::new();
    for routes in existing.values() {
        if let Some(staying) = routes.iter().filter(|route| !leaving.contains(route)).min() {
            next_hops.insert(staying.destination, staying.nexthop);
        }
    }

    for desired in nodes.iter_mut().flat_map(|node| &mut node.routes) {
        if !desired.needs_route() {
            continue;
        }
        let Some(route) = desired.route() else { continue };
        let first_next_hop = *next_hops.entry(route.destination).or_insert(route.nexthop);
        if first_next_hop != route.nexthop {
            desired.obstacle = Some(Obstacle::new(format!(
                "pod CIDR {} is already routed to {first_next_hop}, which is not this Node and may be another \
                 cluster's; see docs/explanation/ownership.md",
                desired.cidr
            )));
        }
    }
}

/// Admits as many Nodes as fit under Neutron's limit, each with all its routes or none.
pub fn refuse_over_the_limit(nodes: &mut [DesiredNode], removals: &[RemoveRoute], input: &PlanInput) {
    let Some(limit) = input.route_limit else { return };
    let staying = input.router.stored_routes.len().saturating_sub(removals.len());
    let mut room = limit.saturating_sub(staying);
    for node in nodes {
        let needed = node.routes.iter().filter(|desired| desired.needs_route()).count();
        if needed <= room {
            room -= needed;
            continue;
        }
        for desired in node.routes.iter_mut().filter(|desired| desired.needs_route()) {
            desired.obstacle = Some(Obstacle::new(format!(
                "router {} is at Neutron's limit of {limit} routes; ask the cloud's administrator to raise the quota \
                 router_route (max_routes in older releases)",
                input.router.id
            )));
        }
    }
}
