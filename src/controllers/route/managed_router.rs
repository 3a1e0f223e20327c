//! What lasts from one reconcile to the next: the way to the router, whose routes they are, and what has been learnt.

use super::error::Error;
use super::plan::input::RouterOf;
use super::router_client::{Features, RouterClient};
use super::settings::Settings;
use super::state::ReconcileState;
use crate::cloud::CloudScope;
use crate::controllers::context::Context;
use crate::controllers::route_tags::RouteTags;
use crate::model::ids::{ClusterId, ServerId};

/// What to tell the operator when there is no [`ManagedRouter`].
pub const UNSUPPORTED: &str = "pod routes are not managed, as Neutron has no extraroute extension";

pub struct ManagedRouter<'a> {
    pub settings: &'a Settings,
    pub cluster: RoutedCluster<'a>,
    pub router_of: RouterOf,
    pub tags: RouteTags,
    pub client: RouterClient<'a>,
    pub state: ReconcileState,
}

#[derive(Clone, Copy)]
pub enum RoutedCluster<'a> {
    Running(&'a Context),
    /// In a teardown. It has no Nodes, and the caller vouches for the project.
    Gone {
        taking_over: bool,
    },
}

impl<'a> ManagedRouter<'a> {
    /// The router of `owner`, for the Nodes of the context's cloud. `None` if Neutron has no extra routes.
    pub async fn of_cluster(
        context: &'a Context,
        owner: &'a CloudScope,
        settings: &'a Settings,
    ) -> Result<Option<Self>, Error> {
        let cloud = &context.cloud;
        let extensions = cloud.network_extensions().await?;
        let cluster_id = context.cluster.identity().await?;
        let Some(mut features) = Features::of(extensions) else { return Ok(None) };
        let router_of = router_of(cloud, owner);
        features.address_pairs &= router_of.covers_ports_and_conditions();
        Ok(Some(Self {
            settings,
            cluster: RoutedCluster::Running(context),
            router_of,
            tags: RouteTags::new(cluster_id),
            client: RouterClient::new(cloud, owner, &settings.router_id, features),
            state: ReconcileState::default(),
        }))
    }

    /// The same for a cluster that is gone.
    pub async fn of_teardown(
        cloud: &'a CloudScope,
        cluster_id: &ClusterId,
        settings: &'a Settings,
        taking_over: bool,
    ) -> Result<Option<Self>, Error> {
        let extensions = cloud.network_extensions().await?;
        let Some(features) = Features::of(extensions) else { return Ok(None) };
        Ok(Some(Self {
            settings,
            cluster: RoutedCluster::Gone { taking_over },
            router_of: RouterOf::TheirCloud,
            tags: RouteTags::new(cluster_id),
            client: RouterClient::new(cloud, cloud, &settings.router_id, features),
            state: ReconcileState::default(),
        }))
    }

    /// Whether the server is none of the Nodes' cloud, and may be another cloud's.
    pub fn is_in_another_cloud(&self, server_id: &ServerId) -> bool {
        let RoutedCluster::Running(context) = self.cluster else { return false };
        context.clouds.are_named()
            && context.cloud.own_server(server_id).is_none()
            && context.clouds.may_another_have(&context.cloud.name, server_id)
    }

    pub fn is_teardown(&self) -> bool {
        matches!(self.cluster, RoutedCluster::Gone { .. })
    }
}

fn router_of(cloud: &CloudScope, owner: &CloudScope) -> RouterOf {
    let own_router = &cloud.route_config.router_id;
    if cloud.name == owner.name {
        RouterOf::TheirCloud
    } else if own_router.is_none() || *own_router == owner.route_config.router_id {
        RouterOf::AnotherCloudOnly
    } else {
        RouterOf::AnotherCloudToo
    }
}
