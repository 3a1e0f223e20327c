//! Neutron's routers and their extra routes. No write touches a route that it was not asked about.

use std::fmt;
use std::net::IpAddr;

use ipnet::IpNet;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::model::ids::{NetworkId, ProjectId, RouterId, SubnetId};
use crate::openstack::call::Call;
use crate::openstack::client::OpenStackClient;
use crate::openstack::error::Error;
use crate::openstack::quotas::ROUTES_OF_A_ROUTER;
use crate::openstack::service::Service;
use crate::openstack::wire::nullable;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Router {
    pub id: RouterId,
    #[serde(deserialize_with = "nullable")]
    pub name: String,
    #[serde(rename = "tenant_id", deserialize_with = "nullable")]
    pub project_id: ProjectId,
    /// As Neutron spells them, so that a write of the whole list keeps even those that we cannot read.
    #[serde(rename = "routes", deserialize_with = "nullable")]
    pub stored_routes: Vec<Value>,
    pub external_gateway_info: Value,
    #[serde(deserialize_with = "nullable")]
    pub tags: Vec<String>,
    pub revision_number: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize)]
pub struct Route {
    pub destination: IpNet,
    pub nexthop: IpAddr,
}

#[derive(Serialize)]
struct UpdateRouterRequest<'a> {
    router: RouterUpdate<'a>,
}

#[derive(Serialize)]
struct RouterUpdate<'a> {
    routes: Vec<RouteEntry<'a>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum RouteEntry<'a> {
    Parsed(&'a Route),
    /// One of [`Router::stored_routes`], sent back as it came.
    Stored(&'a Value),
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} via {}", self.destination, self.nexthop)
    }
}

impl Router {
    pub fn routes(&self) -> impl Iterator<Item = Route> {
        self.stored_routes.iter().filter_map(|stored| Route::deserialize(stored).ok())
    }

    pub fn gateway_network(&self) -> Option<NetworkId> {
        self.external_gateway_info["network_id"].as_str().map(NetworkId::from)
    }

    /// The gateway's port is hidden from a project, so its subnets are known from here only.
    pub fn gateway_subnets(&self) -> impl Iterator<Item = SubnetId> {
        let fixed_ips = self.external_gateway_info["external_fixed_ips"].as_array();
        fixed_ips.into_iter().flatten().filter_map(|fixed| fixed["subnet_id"].as_str()).map(SubnetId::from)
    }
}

impl OpenStackClient {
    pub async fn router(&self, id: &RouterId) -> Result<Router, Error> {
        self.read(Call::get(Service::Network, "router_get", &["routers", id.as_str()]), "router").await
    }

    /// Needs the `extraroute-atomic` extension. All are added, or none.
    pub async fn add_routes(&self, router_id: &RouterId, routes: &[Route]) -> Result<Router, Error> {
        let entries = routes.iter().map(RouteEntry::Parsed).collect();
        self.read(put_routes(&["routers", router_id.as_str(), "add_extraroutes"], entries), "router").await
    }

    /// Needs the same extension.
    pub async fn remove_routes(&self, router_id: &RouterId, routes: &[Route]) -> Result<Router, Error> {
        let entries = routes.iter().map(RouteEntry::Parsed).collect();
        self.read(put_routes(&["routers", router_id.as_str(), "remove_extraroutes"], entries), "router").await
    }

    /// Writes the whole list, and fails with 412 if the router has changed since it was read.
    pub async fn replace_routes(&self, read: &Router, add: &[Route], remove: &[Route]) -> Result<Router, Error> {
        let entries = edited_routes(&read.stored_routes, add, remove);
        let call = put_routes(&["routers", read.id.as_str()], entries).if_revision(read.revision_number);
        self.read(call, "router").await
    }

    pub async fn add_router_tag(&self, id: &RouterId, tag: &str) -> Result<(), Error> {
        let call = Call::put(Service::Network, "router_tag_add", &["routers", id.as_str(), "tags", tag]);
        self.send(call.for_nodes()).await
    }

    pub async fn remove_router_tag(&self, id: &RouterId, tag: &str) -> Result<(), Error> {
        let call = Call::delete(Service::Network, "router_tag_delete", &["routers", id.as_str(), "tags", tag]);
        self.remove(call.for_nodes()).await
    }

    /// How many routes one router of the project may hold. `None` if there is no limit, or if it is no quota yet
    /// but the server's `max_routes` setting.
    pub async fn route_quota(&self, project_id: &ProjectId) -> Result<Option<usize>, Error> {
        let call = Call::get(Service::Network, "quota_get", &["quotas", project_id.as_str()]);
        let quota: Value = self.read(call, "quota").await?;
        Ok(quota[ROUTES_OF_A_ROUTER].as_u64().and_then(|limit| limit.try_into().ok()))
    }
}

fn put_routes(path: &[&str], routes: Vec<RouteEntry<'_>>) -> Call {
    let body = UpdateRouterRequest { router: RouterUpdate { routes } };
    Call::put(Service::Network, "router_update", path).json(body).for_nodes()
}

/// The stored routes that the edit does not name, and then those to add.
fn edited_routes<'a>(stored_routes: &'a [Value], add: &'a [Route], remove: &[Route]) -> Vec<RouteEntry<'a>> {
    let mut entries = Vec::new();
    for stored in stored_routes {
        let is_named = Route::deserialize(stored).is_ok_and(|route| add.contains(&route) || remove.contains(&route));
        if !is_named {
            entries.push(RouteEntry::Stored(stored));
        }
    }
    entries.extend(add.iter().map(RouteEntry::Parsed));
    entries
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_write_of_the_whole_list_keeps_the_routes_that_it_does_not_name() {
        let stored = |destination: &str| json!({"destination": destination, "nexthop": "10.0.0.5"});
        let route = |destination: &str| Route::deserialize(stored(destination)).unwrap();
        let before = [stored("10.1.0.0/24"), stored("odd"), stored("10.2.0.0/24"), stored("10.3.0.0/24")];
        let add = [route("10.1.0.0/24"), route("10.4.0.0/24")];
        let after = edited_routes(&before, &add, &[route("10.2.0.0/24")]);
        let expected = [stored("odd"), stored("10.3.0.0/24"), stored("10.1.0.0/24"), stored("10.4.0.0/24")];
        assert_eq!(json!(after), json!(expected));
    }
}
