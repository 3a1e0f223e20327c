//! How much of its quotas a project uses, for the metrics and for `status`.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::failure::unless_hidden;
use super::inventory::balancers::{Balancers, Children};
use super::scope::CloudScope;
use crate::openstack::quotas::{Quota, ROUTES_OF_A_ROUTER};
use crate::openstack::{Error, Service};
use crate::telemetry::metrics::{self, QuotaUse};

/// The limited ones of each service. The inventory stands in for a list if it was listed after `fresh_since`.
pub async fn read(cloud: &CloudScope, fresh_since: Instant) -> Vec<(Service, Result<Vec<QuotaUse>, Error>)> {
    let mut of_services = vec![(Service::Network, read_neutron(cloud).await)];
    if cloud.load_balancer_config.enabled {
        let known_use = |resource: &str| count_in_inventory(&cloud.balancers, resource, fresh_since);
        of_services.push((Service::LoadBalancer, cloud.client.octavia_quotas(known_use).await));
    }
    let limited = |service: Service, quotas: Vec<Quota>| {
        let as_use =
            |Quota { resource, limit, used }| Some(QuotaUse { api: service.label(), resource, used, limit: limit? });
        quotas.into_iter().filter_map(as_use).collect()
    };
    of_services
        .into_iter()
        .map(|(service, read)| (service, unless_hidden(read).map(|it| limited(service, it))))
        .collect()
}

async fn read_neutron(cloud: &CloudScope) -> Result<Vec<Quota>, Error> {
    let mut quotas = Vec::new();
    for quota in cloud.client.neutron_quotas().await? {
        if quota.resource != ROUTES_OF_A_ROUTER {
            quotas.push(quota);
        } else if let (Some(router_id), Some(_)) = (&cloud.route_config.router_id, quota.limit) {
            let router = unless_hidden(cloud.client.router(router_id).await.map(Some))?;
            quotas.extend(router.map(|router| Quota { used: router.stored_routes.len(), ..quota }));
        }
    }
    Ok(quotas)
}

/// `None` if the inventory cannot tell. It is not refreshed without Services, and lacks a locked load balancer's children.
fn count_in_inventory(balancers: &Balancers, resource: &str, fresh_since: Instant) -> Option<usize> {
    balancers.all.listed().filter(|listed| *listed >= fresh_since)?;
    let count: fn(&Children) -> usize = match resource {
        "load_balancer" => return Some(balancers.all.all().len()),
        "listener" => |children| children.listeners.len(),
        "pool" => |children| children.pools.len(),
        "member" => |children| children.pools.iter().map(|pool| pool.member_ids.count).sum(),
        "health_monitor" => |children| children.monitors.len(),
        _ => return None,
    };
    balancers.children.listed().filter(|listed| *listed >= fresh_since)?;
    balancers.all.all().iter().map(|balancer| balancers.children.get(&balancer.id).map(|it| count(&it))).sum()
}

/// Never returns. The first read waits for one refresh period, as a start has more urgent calls to make.
pub async fn publish_for_ever(cloud: Arc<CloudScope>, refresh_period: Duration) {
    const REFRESHES_BETWEEN_READS: u32 = 12;
    let mut latest = BTreeMap::new();
    tokio::time::sleep(refresh_period).await;
    loop {
        let fresh_since = Instant::now().checked_sub(refresh_period.saturating_mul(2)).unwrap_or(cloud.began);
        for (service, read) in read(&cloud, fresh_since).await {
            match read {
                Ok(uses) => drop(latest.insert(service.label(), uses)),
                // The last figures stay, as a gap in the series would end the alert.
                Err(error) => tracing::debug!("cannot read the quotas: {error}"),
            }
        }
        metrics::quotas(cloud.label(), &Vec::from_iter(latest.values().flatten().cloned()));
        tokio::time::sleep(refresh_period.saturating_mul(REFRESHES_BETWEEN_READS)).await;
    }
}
