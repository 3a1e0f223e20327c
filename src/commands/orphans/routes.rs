//! Routes, address pairs and their tags. The route planner says which are left over, and removes them.

use std::time::Duration;

use super::item::{Class, Item, Outcome};
use super::resource::Resource;
use super::scope::{ClusterState, SearchScope};
use crate::cloud::CloudScope;
use crate::commands::flags::OrphansFlags;
use crate::commands::output::progress;
use crate::config::RouteConfig;
use crate::controllers::route::{self, Certainty, ClusterCidrError, Leftover, LeftoverFinder, Written};

/// A teardown can do without `--cluster-cidr`, and then goes by the tags alone.
pub fn settings(flags: &OrphansFlags, config: &RouteConfig) -> Result<Option<route::Settings>, ClusterCidrError> {
    let cluster_flags = &flags.common.cluster;
    if let Some(router_id) = &config.router_id
        && flags.teardown
        && cluster_flags.cluster_cidr.is_none()
    {
        progress("Without --cluster-cidr, routes to servers that are gone cannot be recognised.");
        let router_id = router_id.clone();
        return Ok(Some(route::Settings { router_id, cluster_cidrs: Vec::new(), period: Duration::MAX }));
    }
    cluster_flags.route_settings(config)
}

pub struct RouteSearch<'a> {
    finder: LeftoverFinder<'a>,
    leftovers: Vec<Leftover>,
}

impl<'a> RouteSearch<'a> {
    /// On the router of `owner`.
    pub async fn run(
        scope: &'a SearchScope,
        owner: &'a CloudScope,
        settings: &'a route::Settings,
    ) -> Result<Self, route::Error> {
        let mut finder = match &scope.cluster {
            ClusterState::Running { context, .. } => LeftoverFinder::of_cluster(context, owner, settings).await?,
            ClusterState::Gone { .. } => {
                let cloud = &scope.cloud;
                // Without the list every server counts as running, which is the safe side.
                let _ = cloud.compute.servers.load(cloud.client.servers(&[])).await;
                LeftoverFinder::of_teardown(cloud, &scope.identity.id, settings, scope.taking_over).await?
            }
        };
        let leftovers = finder.list().await?;
        Ok(Self { finder, leftovers })
    }

    /// In the order in which they must be removed.
    pub fn items(&self) -> impl Iterator<Item = Item> {
        self.leftovers.iter().map(item)
    }

    pub fn has_listed(&self, leftover: &Leftover) -> bool {
        self.leftovers.contains(leftover)
    }

    /// The planner takes its own second look.
    pub async fn remove(&mut self, leftover: &Leftover) -> Outcome {
        match self.finder.remove(leftover).await {
            Ok(Written::Yes) => Outcome::Deleted,
            Ok(Written::NotNeeded) => Outcome::Spared,
            Err(error) => Outcome::Failed(error.to_string()),
        }
    }
}

fn item(leftover: &Leftover) -> Item {
    let name = match &leftover.resource {
        route::Resource::AddressPair { cidr, .. } => cidr.to_string(),
        route::Resource::Route { route, .. } => route.destination.to_string(),
        route::Resource::PortTag { .. } => "on a port".to_owned(),
        route::Resource::RouterTag { .. } => "on the router".to_owned(),
    };
    let class = match leftover.certainty {
        Certainty::Certain => Class::Orphan,
        Certainty::Doubtful => Class::Lookalike,
        Certainty::InUse => Class::InUse,
    };
    let resource = Resource::Routing(leftover.clone());
    Item { class, cloud: None, resource, name, created: None, evidence: leftover.evidence.clone(), outcome: None }
}
