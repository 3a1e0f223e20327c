//! How much of its quotas a project uses, for the metrics and for `status`.

use std::sync::Arc;
use std::time::Duration;

use super::scope::CloudScope;
use crate::openstack::Service;
use crate::openstack::quotas::ROUTES_OF_A_ROUTER;
use crate::telemetry::metrics::{self, QuotaUse};

/// The limited ones. A service whose quotas cannot be read has none here, as many clouds do not show them.
pub async fn read(cloud: &CloudScope) -> Vec<QuotaUse> {
    let client = &cloud.client;
    let mut of_services = vec![(Service::Network, client.neutron_quotas().await)];
    if cloud.load_balancer_config.enabled {
        of_services.push((Service::LoadBalancer, client.octavia_quotas().await));
    }

    let mut uses = Vec::new();
    for (service, quotas) in of_services {
        let quotas = quotas.inspect_err(|error| tracing::debug!("cannot read the quotas: {error}"));
        for quota in quotas.unwrap_or_default() {
            let Some(limit) = quota.limit else { continue };
            let used = if quota.resource == ROUTES_OF_A_ROUTER { count_routes(cloud).await } else { Some(quota.used) };
            uses.extend(used.map(|used| QuotaUse { api: service.label(), resource: quota.resource, used, limit }));
        }
    }
    uses
}

async fn count_routes(cloud: &CloudScope) -> Option<usize> {
    let router = cloud.client.router(cloud.route_config.router_id.as_ref()?).await.ok()?;
    Some(router.stored_routes.len())
}

/// Never returns. The first read waits for one refresh period, as a start has more urgent calls to make.
pub async fn publish_for_ever(cloud: Arc<CloudScope>, refresh_period: Duration) {
    const REFRESHES_BETWEEN_READS: u32 = 12;
    tokio::time::sleep(refresh_period).await;
    loop {
        metrics::quotas(cloud.label(), &read(&cloud).await);
        tokio::time::sleep(refresh_period.saturating_mul(REFRESHES_BETWEEN_READS)).await;
    }
}
