//! What the routes of a cluster have left in the cloud, for the `orphans` command.
//!
//! The list is the planner's removal steps, and what the planner keeps for want of proof. Each is planned again just
//! before it is removed.

use std::fmt;

use ipnet::IpNet;

use super::apply::applier::apply_removal;
use super::error::Error;
use super::managed_router::{ManagedRouter, RoutedCluster};
use super::plan::evidence::Evidence;
use super::plan::status::{KeptPair, KeptRoute, RoutePlan};
use super::plan::step::{RemoveRoute, RouterTag, Step};
use super::reconcile::confirmed_plan;
use super::router_client::Written;
use super::settings::Settings;
use crate::cloud::CloudScope;
use crate::controllers::context::Context;
use crate::model::ids::{ClusterId, PortId, RouterId};
use crate::openstack::neutron::Route;

const NAMES_THIS_CLUSTER: &str = "it names this cluster";

#[derive(Clone, Debug, PartialEq)]
pub struct Leftover {
    pub resource: Resource,
    pub certainty: Certainty,
    pub evidence: String,
}

/// How sure it is that a leftover may go, in ascending order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// It leads to a running server that does not report to the cluster, and is never removed.
    InUse,
    /// It only looks like the cluster's, and is not removed unless the operator names it.
    Doubtful,
    Certain,
}

/// None of these has an id or an age of its own. They sort in the order in which they must be removed, as each is
/// evidence for those before it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Resource {
    AddressPair { port_id: PortId, cidr: IpNet },
    Route { router_id: RouterId, route: Route },
    PortTag { port_id: PortId, tag: String },
    RouterTag { router_id: RouterId, tag: String },
}

impl Resource {
    /// One word by which an operator can name it.
    pub fn id(&self) -> String {
        match self {
            Self::AddressPair { port_id, cidr } => format!("{cidr}@{port_id}"),
            Self::Route { route, .. } => format!("{}@{}", route.destination, route.nexthop),
            Self::PortTag { port_id, tag } => format!("{tag}@{port_id}"),
            Self::RouterTag { router_id, tag } => format!("{tag}@{router_id}"),
        }
    }
}

pub struct LeftoverFinder<'a> {
    /// `None` if the cloud has no extra routes, and so no leftovers of them.
    router: Option<ManagedRouter<'a>>,
}

impl<'a> LeftoverFinder<'a> {
    /// For what no Node of a living cluster needs. The router is that of `owner`. The kubelets must have been heard.
    pub async fn of_cluster(
        context: &'a Context,
        owner: &'a CloudScope,
        settings: &'a Settings,
    ) -> Result<Self, Error> {
        Ok(Self { router: ManagedRouter::of_cluster(context, owner, settings).await? })
    }

    /// For all that a cluster which is gone ever added. The inventory may be empty. Without `settings.cluster_cidrs`,
    /// the routes to servers that are gone too cannot be recognised.
    pub async fn of_teardown(
        cloud: &'a CloudScope,
        cluster_id: &ClusterId,
        settings: &'a Settings,
        taking_over: bool,
    ) -> Result<Self, Error> {
        Ok(Self { router: ManagedRouter::of_teardown(cloud, cluster_id, settings, taking_over).await? })
    }

    /// In the order in which they must be removed.
    pub async fn list(&mut self) -> Result<Vec<Leftover>, Error> {
        let Some(router) = &mut self.router else { return Ok(Vec::new()) };
        Ok(find(router).await?.into_iter().map(|found| found.leftover).collect())
    }

    /// Looks again first, and removes nothing if it is gone, needed again, or less certain than it was.
    pub async fn remove(&mut self, leftover: &Leftover) -> Result<Written, Error> {
        let Some(router) = &mut self.router else { return Ok(Written::NotNeeded) };
        if let RoutedCluster::Running(context) = router.cluster {
            context.cluster.nodes.list_without_gaps(&context.cluster.client).await?;
        }
        if let Resource::AddressPair { port_id, .. } | Resource::PortTag { port_id, .. } = &leftover.resource {
            router.client.compute.read_port(port_id).await?;
        }
        let found_now = find(router).await?;
        let Some(step) = step_that_removes(leftover, &found_now) else { return Ok(Written::NotNeeded) };
        Ok(apply_removal(&mut router.client, step).await?)
    }
}

struct Found {
    leftover: Leftover,
    /// `None` for what is in use.
    removal: Option<Step>,
}

async fn find(router: &mut ManagedRouter<'_>) -> Result<Vec<Found>, Error> {
    let mut plan = confirmed_plan(router).await?;
    // Only a teardown takes the router's tags for the cluster's subnets.
    let mut own_router_tags = Vec::new();
    if router.is_teardown() {
        for subnet in router.tags.subnets(&router.client.router().tags) {
            own_router_tags.push(RouterTag(router.tags.router_tag(subnet)));
        }
    }
    // The planner's own are those of a former identity, which the daemon replaces and does not merely remove.
    plan.steps.retain(|step| !matches!(step, Step::UntagRouter(_)));
    plan.steps.extend(own_router_tags.into_iter().map(Step::UntagRouter));
    Ok(leftovers_of(plan, &router.client.router().id))
}

fn leftovers_of(plan: RoutePlan, router_id: &RouterId) -> Vec<Found> {
    let mut found: Vec<Found> = plan.steps.into_iter().filter_map(|step| of_step(step, router_id)).collect();
    found.extend(plan.status.kept_pairs.iter().map(of_kept_pair));
    found.extend(plan.status.kept_routes.iter().map(|kept| of_kept_route(kept, router_id)));
    found.sort_by(|left, right| left.leftover.resource.cmp(&right.leftover.resource));
    found
}

/// `None` for a step that removes no leftover.
fn of_step(step: Step, router_id: &RouterId) -> Option<Found> {
    let certain = |resource, evidence: &dyn fmt::Display| Leftover {
        resource,
        certainty: Certainty::Certain,
        evidence: evidence.to_string(),
    };
    let leftover = match &step {
        Step::RevokeCidr(step) => {
            certain(Resource::AddressPair { port_id: step.port.id.clone(), cidr: step.cidr }, &step.evidence)
        }
        Step::RemoveRoute(step) => {
            certain(Resource::Route { router_id: router_id.clone(), route: step.route }, &step.evidence)
        }
        Step::UntagPort(tag) => {
            certain(Resource::PortTag { port_id: tag.port.id.clone(), tag: tag.tag.clone() }, &NAMES_THIS_CLUSTER)
        }
        Step::UntagRouter(RouterTag(tag)) => {
            certain(Resource::RouterTag { router_id: router_id.clone(), tag: tag.clone() }, &NAMES_THIS_CLUSTER)
        }
        _ => return None,
    };
    Some(Found { leftover, removal: Some(step) })
}

fn of_kept_pair(kept: &KeptPair) -> Found {
    let resource = Resource::AddressPair { port_id: kept.port_id.clone(), cidr: kept.cidr };
    let evidence = kept.server.doubt().to_string();
    Found { leftover: Leftover { resource, certainty: Certainty::InUse, evidence }, removal: None }
}

fn of_kept_route(kept: &KeptRoute, router_id: &RouterId) -> Found {
    let resource = Resource::Route { router_id: router_id.clone(), route: kept.route };
    if let Some(server) = &kept.server {
        let evidence = server.doubt().to_string();
        return Found { leftover: Leftover { resource, certainty: Certainty::InUse, evidence }, removal: None };
    }
    let evidence = format!("it is within --cluster-cidr, but {}", kept.doubt);
    let removal = Step::RemoveRoute(RemoveRoute { route: kept.route, evidence: Evidence::NamedByOperator });
    Found { leftover: Leftover { resource, certainty: Certainty::Doubtful, evidence }, removal: Some(removal) }
}

/// The second look: what was `listed` must still be a leftover, and no less certain.
fn step_that_removes<'a>(listed: &Leftover, found_now: &'a [Found]) -> Option<&'a Step> {
    let found = found_now.iter().find(|found| found.leftover.resource == listed.resource)?;
    if found.leftover.certainty < listed.certainty {
        return None;
    }
    found.removal.as_ref()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::controllers::route::plan::input::Power;
    use crate::controllers::route::plan::tests::fixtures::route;
    use crate::controllers::route::plan::tests::model::Model;

    /// Node `a` is gone, and what it had is as certain a leftover as is asked for.
    fn found_after_the_node_left(certainty: Certainty) -> Vec<Found> {
        let mut model = Model::with_a_routed_node();
        model.nodes.clear();
        if certainty != Certainty::InUse {
            model.power.insert("a", Power::Off);
        }
        if certainty == Certainty::Doubtful {
            model.port("a").tags.clear();
        }
        leftovers_of(model.plan(), &"r".into())
    }

    #[test]
    fn leftovers_are_listed_in_the_order_of_their_removal() {
        let cases: [(Certainty, &[&str]); 3] = [
            (Certainty::Certain, &["10.244.1.0/24@a", "10.244.1.0/24@10.0.0.5", ":10.244.1.0_24@a"]),
            (Certainty::Doubtful, &["10.244.1.0/24@10.0.0.5"]),
            (Certainty::InUse, &["10.244.1.0/24@a", "10.244.1.0/24@10.0.0.5"]),
        ];
        for (certainty, ids) in cases {
            let found = found_after_the_node_left(certainty);
            assert_eq!(found.len(), ids.len(), "{certainty:?}");
            for (Found { leftover, .. }, id) in found.iter().zip(ids) {
                assert!(leftover.resource.id().ends_with(id) && leftover.certainty == certainty, "{leftover:?}");
            }
        }
    }

    #[test]
    fn a_leftover_is_removed_only_if_it_is_still_as_certain_and_not_in_use() {
        use Certainty::{Certain, Doubtful, InUse};
        let resource = Resource::Route { router_id: "r".into(), route: route("10.244.1.0/24 via 10.0.0.5") };
        for (listed, now, is_removed) in [
            (Certain, Some(Certain), true),
            (Certain, Some(Doubtful), false),
            (Certain, None, false),
            (Doubtful, Some(Certain), true),
            (Doubtful, Some(Doubtful), true),
            (Doubtful, Some(InUse), false),
            (InUse, Some(InUse), false),
        ] {
            let leftover = Leftover { resource: resource.clone(), certainty: listed, evidence: String::new() };
            let found_now = now.map(found_after_the_node_left).unwrap_or_default();
            assert_eq!(step_that_removes(&leftover, &found_now).is_some(), is_removed, "{listed:?}, now {now:?}");
        }
    }
}
