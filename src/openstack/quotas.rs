//! The project's quotas in Neutron and Octavia, for the resources that load balancers and routes use up.

use std::collections::HashMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::call::Call;
use super::client::OpenStackClient;
use super::error::Error;
use super::service::Service;
use super::wire::select;

/// It limits each router by itself, so Neutron does not say how much of it is used.
pub const ROUTES_OF_A_ROUTER: &str = "router_route";
const OF_NEUTRON: [&str; 5] = ["floatingip", "port", "security_group", "security_group_rule", ROUTES_OF_A_ROUTER];
/// Each with the collection that shows its use.
const OF_OCTAVIA: [(&str, &str); 5] = [
    ("load_balancer", "loadbalancers"),
    ("listener", "listeners"),
    ("pool", "pools"),
    ("member", "pools"),
    ("health_monitor", "healthmonitors"),
];

#[derive(Clone, Copy, Debug)]
pub struct Quota {
    /// As the service names it.
    pub resource: &'static str,
    /// `None` is no limit.
    pub limit: Option<usize>,
    pub used: usize,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct NeutronQuota {
    limit: i64,
    used: usize,
}

/// Any of Octavia's resources. Only a pool has members.
#[derive(Deserialize)]
struct Counted {
    #[serde(default)]
    members: Vec<IgnoredAny>,
}

impl OpenStackClient {
    /// Those that this Neutron knows.
    pub async fn neutron_quotas(&self) -> Result<Vec<Quota>, Error> {
        let project = self.project_id().await?;
        let call = Call::get(Service::Network, "quota_get", &["quotas", project.as_str(), "details"]);
        let reported: HashMap<String, NeutronQuota> = self.read(call, "quota").await?;
        let of_resource = |resource: &'static str| {
            let quota = reported.get(resource)?;
            Some(Quota { resource, limit: quota.limit.try_into().ok(), used: quota.used })
        };
        Ok(OF_NEUTRON.into_iter().filter_map(of_resource).collect())
    }

    /// Only those with a limit. Octavia reports no use, so what `known_use` cannot tell is counted from lists.
    pub async fn octavia_quotas(&self, known_use: impl Fn(&str) -> Option<usize>) -> Result<Vec<Quota>, Error> {
        let project = self.project_id().await?;
        let limits = self.octavia_limits().await?;

        let mut quotas = Vec::new();
        for (resource, collection) in OF_OCTAVIA {
            let Some(limit) = octavia_limit(&limits, resource) else { continue };
            if let Some(used) = known_use(resource) {
                quotas.push(Quota { resource, limit: Some(limit), used });
                continue;
            }
            let counts_members = resource == "member";
            let call = Call::get(Service::LoadBalancer, "quota_usage_list", &[collection]);
            let fields = if counts_members { "id members" } else { "id" };
            let listed: Vec<Counted> =
                self.list(select(call, fields, &[("project_id", project.as_str())]), collection).await?;
            let used = if counts_members { listed.iter().map(|pool| pool.members.len()).sum() } else { listed.len() };
            quotas.push(Quota { resource, limit: Some(limit), used });
        }
        Ok(quotas)
    }

    pub async fn are_monitors_unlimited(&self) -> Result<bool, Error> {
        Ok(octavia_limit(&self.octavia_limits().await?, "health_monitor").is_none())
    }

    async fn octavia_limits(&self) -> Result<Value, Error> {
        let project = self.project_id().await?;
        self.read(Call::get(Service::LoadBalancer, "quota_get", &["quotas", project.as_str()]), "quota").await
    }
}

/// Two of the names have a newer spelling, without the underscore. A negative limit is none.
fn octavia_limit(limits: &Value, resource: &str) -> Option<usize> {
    let limit = limits[resource.replace('_', "")].as_i64().or_else(|| limits[resource].as_i64())?;
    limit.try_into().ok()
}
