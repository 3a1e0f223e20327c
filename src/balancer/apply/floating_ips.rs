//! The writes to floating IPs.

use std::sync::Arc;

use super::missing_router;
use crate::cloud::CloudScope;
use crate::model::ids::FloatingIpId;
use crate::openstack::neutron::{NewFloatingIp, PortAddress};
use crate::openstack::{Error, Precondition};

pub async fn create(cloud: &CloudScope, candidates: &[NewFloatingIp], tags: &[String]) -> Result<(), Error> {
    let mut refusals = Vec::new();
    for candidate in candidates {
        match cloud.client.create_floating_ip(candidate).await {
            Ok(created) => {
                let created = cloud.network.floating_ips.put(created);
                return tag(cloud, &created.id, tags).await;
            }
            // Only a refusal proves that nothing was allocated.
            Err(error) if matches!(error.status(), Some(400..=499)) => refusals.push((error, candidate)),
            Err(error) => return Err(error),
        }
    }
    // A network that the router does not lead to is the cause only if every candidate's is such.
    let most_telling = refusals.into_iter().min_by_key(|(error, _)| missing_router::is_the_cause_of(error));
    let Some((error, candidate)) = most_telling else { return Ok(()) };
    // By default, Neutron lets only an administrator choose the address.
    if let Some(address) = candidate.floating_ip_address
        && error.fault() == "PolicyNotAuthorized"
    {
        return Err(error.with_advice(&format!(
            "the project has no floating IP {address}, and may not choose a new one's address; name one that it has \
             in spec.loadBalancerIP, or remove that field"
        )));
    }
    match &candidate.attach_to {
        Some(to) => Err(missing_router::explain(cloud, error, to).await),
        None => Err(error),
    }
}

pub async fn attach(cloud: &CloudScope, id: &FloatingIpId, to: &PortAddress) -> Result<(), Error> {
    match cloud.client.attach_floating_ip(id, to).await {
        Ok(attached) => cloud.network.floating_ips.put(attached),
        Err(error) => return Err(missing_router::explain(cloud, error, to).await),
    };
    Ok(())
}

pub async fn detach(cloud: &CloudScope, id: &FloatingIpId) -> Result<(), Error> {
    cloud.network.floating_ips.put(cloud.client.detach_floating_ip(id).await?);
    Ok(())
}

pub async fn describe(cloud: &CloudScope, id: &FloatingIpId, description: &str) -> Result<(), Error> {
    cloud.network.floating_ips.put(cloud.client.describe_floating_ip(id, description).await?);
    Ok(())
}

/// `tags` is empty where Neutron has none.
pub async fn tag(cloud: &CloudScope, id: &FloatingIpId, tags: &[String]) -> Result<(), Error> {
    if tags.is_empty() {
        return Ok(());
    }
    cloud.client.set_floating_ip_tags(id, tags).await?;
    if let Some(mut ip) = cloud.network.floating_ips.get(id).map(Arc::unwrap_or_clone) {
        ip.tags = tags.to_vec();
        cloud.network.floating_ips.put(ip);
    }
    Ok(())
}

/// This is the only place where an address is given back.
pub async fn release(cloud: &CloudScope, id: &FloatingIpId, only_if: &Precondition) -> Result<(), Error> {
    cloud.client.delete_floating_ip(id, only_if).await?;
    cloud.network.floating_ips.remove(id);
    Ok(())
}
