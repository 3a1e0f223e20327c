//! Is there room for what the present Services and Nodes still need?

use std::sync::Arc;

use ipnet::IpNet;

use super::cloud::LoggedInCloud;
use super::demand::Demand;
use super::findings::Finding;
use crate::kubernetes::node::NodeInfo;
use crate::model::ids::RouterId;
use crate::openstack::quotas::{Quota, ROUTES_OF_A_ROUTER};
use crate::openstack::{OpenStackClient, Service};

/// Before the limit became a quota it was a setting that clients cannot read, and this was its default.
const USUAL_ROUTE_LIMIT: usize = 30;

struct Need {
    quota: Quota,
    /// On top of what is used.
    needed: usize,
}

#[derive(Clone, Copy)]
struct RouteCount {
    on_router: usize,
    /// The Nodes' pod CIDRs that have none.
    missing: usize,
}

/// `router_id` is `None` if routes are not managed.
pub async fn check(
    cloud: &LoggedInCloud<'_>,
    demand: &Demand,
    router_id: Option<&RouterId>,
    nodes: &[Arc<NodeInfo>],
) -> Vec<Finding> {
    let mut findings = Vec::new();
    for service in &cloud.answering {
        let checked = match service {
            Service::Network => {
                let routes = count_routes(cloud.client, router_id, nodes).await;
                cloud.client.neutron_quotas().await.map(|quotas| of_neutron(&quotas, demand, routes))
            }
            Service::LoadBalancer => {
                cloud.client.octavia_quotas(|_| None).await.map(|quotas| of_octavia(&quotas, demand))
            }
            Service::Identity | Service::Compute | Service::KeyManager => continue,
        };
        match checked {
            Ok(of_service) => findings.extend(of_service),
            Err(error) => {
                findings.push(Finding::skipped(format!("{service} quota"), format!("cannot be read: {error}")))
            }
        }
    }
    findings
}

/// A router that cannot be read is reported under its key in cloud.conf.
async fn count_routes(
    client: &OpenStackClient,
    router_id: Option<&RouterId>,
    nodes: &[Arc<NodeInfo>],
) -> Option<RouteCount> {
    let router = client.router(router_id?).await.ok()?;
    let routed: Vec<IpNet> = router.routes().map(|route| route.destination).collect();
    let missing = nodes.iter().flat_map(|node| &node.pod_cidrs).filter(|cidr| !routed.contains(cidr)).count();
    Some(RouteCount { on_router: routed.len(), missing })
}

fn of_neutron(quotas: &[Quota], demand: &Demand, routes: Option<RouteCount>) -> Vec<Finding> {
    let mut needs = Vec::new();
    for &quota in quotas {
        needs.push(match (quota.resource, routes) {
            ("floatingip", _) => Need { quota, needed: demand.floating_ips },
            ("security_group", _) => Need { quota, needed: demand.security_groups },
            ("security_group_rule", _) => Need { quota, needed: demand.rules },
            (ROUTES_OF_A_ROUTER, Some(routes)) => {
                Need { quota: Quota { used: routes.on_router, ..quota }, needed: routes.missing }
            }
            _ => continue,
        });
    }
    let mut findings = of_needs(Service::Network, &needs);
    if !quotas.iter().any(|quota| quota.resource == ROUTES_OF_A_ROUTER) {
        findings.extend(routes.and_then(of_usual_route_limit));
    }
    findings
}

/// A router that already has more routes shows that the limit was raised.
fn of_usual_route_limit(routes: RouteCount) -> Option<Finding> {
    let total = routes.on_router + routes.missing;
    if routes.on_router > USUAL_ROUTE_LIMIT || total <= USUAL_ROUTE_LIMIT {
        return None;
    }
    let message = format!("the router needs {total} routes, and takes {USUAL_ROUTE_LIMIT} by default");
    Some(Finding::warning("Neutron quota", message).fix("ask that max_routes be raised"))
}

fn of_octavia(quotas: &[Quota], demand: &Demand) -> Vec<Finding> {
    let needed = |resource| match resource {
        "load_balancer" => demand.load_balancers,
        "listener" | "pool" => demand.listeners,
        "member" => demand.members,
        "health_monitor" => demand.monitors,
        _ => 0,
    };
    let needs: Vec<Need> = quotas.iter().map(|&quota| Need { quota, needed: needed(quota.resource) }).collect();
    of_needs(Service::LoadBalancer, &needs)
}

/// One finding for each quota that is short, and one for all the rest.
fn of_needs(service: Service, needs: &[Need]) -> Vec<Finding> {
    let subject = format!("{service} quota");
    let mut findings = Vec::new();
    let mut sufficient = Vec::new();
    for &Need { quota: Quota { resource: name, limit, used }, needed } in needs {
        let Some(limit) = limit else { continue };
        let total = used + needed;
        if needed > 0 && total > limit {
            let message = format!("{name}: {used} of {limit} in use, and {needed} more needed");
            findings.push(Finding::problem(&subject, message).fix(format!("have it raised to {total}, or free some")));
        } else if used >= limit {
            let message = format!("{name}: {used} of {limit} in use, so there is no room to grow");
            findings.push(Finding::warning(&subject, message).fix("have it raised, or free some"));
        } else {
            sufficient.push(format!("{name} {total} of {limit}"));
        }
    }
    if !sufficient.is_empty() {
        findings.push(Finding::ok(&subject, format!("needs {}", sufficient.join(", "))));
    } else if findings.is_empty() {
        findings.push(Finding::ok(&subject, "no limits"));
    }
    findings
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::commands::check::findings::Verdict;

    #[test]
    fn a_quota_is_a_problem_only_when_something_does_not_fit() {
        for (limit, used, needed, verdict, message) in [
            (None, 900, 5, Verdict::Ok, "no limits"),
            (Some(10), 7, 3, Verdict::Ok, "needs pool 10 of 10"),
            (Some(10), 7, 4, Verdict::Problem, "pool: 7 of 10 in use, and 4 more needed"),
            (Some(10), 12, 0, Verdict::Warning, "pool: 12 of 10 in use, so there is no room to grow"),
        ] {
            let findings =
                of_needs(Service::LoadBalancer, &[Need { quota: Quota { resource: "pool", limit, used }, needed }]);
            let seen: Vec<_> = findings.iter().map(|finding| (finding.verdict, finding.message.as_str())).collect();
            assert_eq!(seen, [(verdict, message)]);
        }
    }

    #[test]
    fn routes_are_held_against_their_quota_or_else_against_the_usual_limit() {
        for (limit, on_router, missing, expected) in [
            (Some(40), 29, 2, "needs router_route 31 of 40"),
            (None, 29, 1, "no limits"),
            (None, 29, 2, "no limits; the router needs 31 routes, and takes 30 by default"),
            (None, 31, 2, "no limits"),
        ] {
            let reported =
                Vec::from_iter(limit.map(|limit| Quota { resource: ROUTES_OF_A_ROUTER, limit: Some(limit), used: 0 }));
            let findings = of_neutron(&reported, &Demand::default(), Some(RouteCount { on_router, missing }));
            let messages: Vec<_> = findings.into_iter().map(|finding| finding.message).collect();
            assert_eq!(messages.join("; "), expected);
        }
    }
}
