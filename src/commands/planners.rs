//! Asks the controllers that the flags turn on what they would do in one cloud. The survey and the dry run both do.

use std::sync::Arc;

use futures::{Stream, StreamExt, stream};

use super::flags::{ClusterFlags, Controller};
use crate::controllers::context::Context;
use crate::controllers::node;
use crate::controllers::route::{self, ClusterCidrError};
use crate::controllers::service::{self, Inspector};
use crate::kubernetes::service::ServiceInfo;

const SERVICES_AT_ONCE: usize = 8;

pub async fn nodes(context: &Context, flags: &ClusterFlags) -> Vec<node::Inspection> {
    if flags.runs_a_node_controller() { node::inspect(context, &flags.node_settings()).await } else { Vec::new() }
}

/// One for each router that reaches the cloud's Nodes.
pub async fn routes(context: &Context, flags: &ClusterFlags) -> Result<Vec<route::Inspection>, ClusterCidrError> {
    let mut inspections = Vec::new();
    for owner in route::clouds_that_route(context) {
        if let Some(settings) = flags.route_settings(&owner.route_config)? {
            inspections.push(route::inspect(context, &owner, &settings).await);
        }
    }
    Ok(inspections)
}

pub fn has_load_balancers(context: &Context, flags: &ClusterFlags) -> bool {
    flags.runs(Controller::Service) && context.cloud.load_balancer_config.enabled
}

pub fn services(inspector: &Inspector, services: Vec<Arc<ServiceInfo>>) -> impl Stream<Item = service::Inspection> {
    stream::iter(services).map(|service| inspector.inspect(service)).buffered(SERVICES_AT_ONCE)
}
