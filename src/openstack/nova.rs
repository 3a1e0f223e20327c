//! Nova on the wire, at microversion 2.1 unless a call says otherwise.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::sync::Arc;

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use super::call::Call;
use super::client::OpenStackClient;
use super::error::Error;
use super::service::Service;
use super::wire::{nullable, select};
use crate::model::ids::{FlavorId, ProjectId, ServerId};

/// A project can hold many thousands that are no Node's, so it is kept small.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(from = "WireServer")]
pub struct Server {
    pub id: ServerId,
    pub name: String,
    pub status: String,
    pub project_id: ProjectId,
    pub flavor_id: FlavorId,
    pub zone: Box<str>,
    /// A hash of the project and the compute host. Empty while the server is on none.
    pub host_id: Box<str>,
    /// The metadata key `hostname`.
    pub hostname: Option<Box<str>>,
    /// `accessIPv4`, then `accessIPv6`.
    pub access_ips: Box<[IpAddr]>,
    /// By network name, then in Nova's order.
    pub addresses: Box<[ServerAddress]>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ServerAddress {
    pub network: Arc<str>,
    pub ip: IpAddr,
    pub floating: bool,
}

impl Server {
    pub fn ips(&self) -> impl Iterator<Item = IpAddr> {
        self.addresses.iter().map(|address| address.ip).chain(self.access_ips.iter().copied())
    }

    /// An administrator's direct read also finds the servers of other projects.
    pub fn is_in(&self, project_id: &ProjectId) -> bool {
        self.project_id.is_empty() || self.project_id == *project_id
    }

    /// Its operating system has ended, so it has let go of its volumes. That of a paused or suspended server has
    /// not, and goes on where it was.
    pub fn is_stopped(&self) -> bool {
        matches!(self.status.as_str(), "SHUTOFF" | "SHELVED" | "SHELVED_OFFLOADED" | "SOFT_DELETED")
    }

    /// It answers nothing until it is resumed.
    pub fn is_paused(&self) -> bool {
        matches!(self.status.as_str(), "PAUSED" | "SUSPENDED")
    }

    /// It may be doing somebody's work. A server that is paused, migrating or in `ERROR` counts.
    pub fn is_running(&self) -> bool {
        !self.is_deleted() && !self.is_stopped()
    }

    /// An operator would want to know of it.
    pub fn is_out_of_order(&self) -> bool {
        !self.is_running() || self.is_paused() || self.status == "ERROR"
    }

    /// Such a server is in no plain list. A soft-deleted one can still be read, and restored.
    pub fn is_deleted(&self) -> bool {
        matches!(self.status.as_str(), "DELETED" | "SOFT_DELETED")
    }
}

/// Fields whose shape varies between clouds are read as plain JSON, so that one odd server fails no list.
#[derive(Default, Deserialize)]
#[serde(default)]
struct WireServer {
    id: ServerId,
    #[serde(deserialize_with = "nullable")]
    name: String,
    #[serde(deserialize_with = "nullable")]
    status: String,
    tenant_id: Value,
    flavor: Value,
    #[serde(rename = "OS-EXT-AZ:availability_zone")]
    zone: Value,
    #[serde(rename = "hostId")]
    host_id: Value,
    metadata: Value,
    #[serde(rename = "accessIPv4")]
    access_ipv4: Value,
    #[serde(rename = "accessIPv6")]
    access_ipv6: Value,
    addresses: Value,
}

impl From<WireServer> for Server {
    fn from(wire: WireServer) -> Self {
        let hostname = wire.metadata["hostname"].as_str().filter(|name| !name.is_empty());
        Self {
            id: wire.id,
            name: wire.name,
            status: wire.status,
            project_id: wire.tenant_id.as_str().unwrap_or_default().into(),
            flavor_id: wire.flavor["id"].as_str().unwrap_or_default().into(),
            zone: wire.zone.as_str().unwrap_or_default().into(),
            host_id: wire.host_id.as_str().unwrap_or_default().into(),
            hostname: hostname.map(Box::from),
            access_ips: [&wire.access_ipv4, &wire.access_ipv6].into_iter().filter_map(parse_ip).collect(),
            addresses: parse_addresses(&wire.addresses).into(),
        }
    }
}

fn parse_addresses(by_network: &Value) -> Vec<ServerAddress> {
    let networks: BTreeMap<&String, &Value> = by_network.as_object().into_iter().flatten().collect();
    let mut addresses = Vec::new();
    for (network, entries) in networks {
        let network = Arc::<str>::from(network.as_str());
        for entry in entries.as_array().into_iter().flatten() {
            let Some(ip) = parse_ip(&entry["addr"]) else { continue };
            let floating = entry["OS-EXT-IPS:type"] == "floating";
            addresses.push(ServerAddress { network: network.clone(), ip, floating });
        }
    }
    addresses
}

fn parse_ip(value: &Value) -> Option<IpAddr> {
    value.as_str()?.parse().ok()
}

fn list_servers() -> Call {
    Call::get(Service::Compute, "server_list", &["servers", "detail"])
}

fn get_server(id: &ServerId) -> Call {
    Call::get(Service::Compute, "server_get", &["servers", id.as_str()])
}

impl OpenStackClient {
    pub async fn servers(&self, filters: &[(&str, &str)]) -> Result<Vec<Server>, Error> {
        self.list(select(list_servers(), "", filters), "servers").await
    }

    /// Deleted servers too. It is urgent, as a new Node waits for it.
    pub async fn servers_changed_since(&self, since: Timestamp) -> Result<Vec<Server>, Error> {
        let since = since.strftime("%Y-%m-%dT%H:%M:%SZ").to_string();
        self.list(list_servers().urgent().query("changes-since", &since), "servers").await
    }

    /// `None` is Nova's own word that there is no such server.
    pub async fn server(&self, id: &ServerId) -> Result<Option<Server>, Error> {
        self.find_server(get_server(id), id).await
    }

    /// The same, ahead of the calls that are waiting.
    pub async fn server_urgently(&self, id: &ServerId) -> Result<Option<Server>, Error> {
        self.find_server(get_server(id).urgent(), id).await
    }

    async fn find_server(&self, call: Call, id: &ServerId) -> Result<Option<Server>, Error> {
        let Some(server) = self.find::<Server>(call.clone(), "server").await? else { return Ok(None) };
        if !server.id.eq_ignore_ascii_case(id) {
            return Err(Error::unreadable(call, format!("the reply is about server {:?}", server.id)));
        }
        Ok(Some(server))
    }

    pub async fn flavor_name(&self, id: &FlavorId) -> Result<String, Error> {
        let call = Call::get(Service::Compute, "flavor_get", &["flavors", id.as_str()]).urgent();
        let flavor: Value = self.read(call, "flavor").await?;
        Ok(flavor["name"].as_str().unwrap_or_default().to_owned())
    }

    /// From microversion 2.47 a server holds a copy of its flavor, even of one that is private or deleted.
    pub async fn original_flavor_name(&self, server_id: &ServerId) -> Result<String, Error> {
        let call = get_server(server_id).header("x-openstack-nova-api-version", "2.47");
        let server: Value = self.read(call.clone(), "server").await?;
        let name = server["flavor"]["original_name"].as_str().map(str::to_owned);
        name.ok_or_else(|| Error::unreadable(call, "the reply does not name the flavor"))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_server_with_odd_fields_is_read_without_them() {
        let server: Server = serde_json::from_value(json!({
            "id": "s1", "name": null, "flavor": "", "metadata": [], "accessIPv4": "", "accessIPv6": "2001:db8::9",
            "addresses": {"b": [{"addr": "10.0.0.5"}, {"addr": "none"}], "a": null, "B": [{"addr": "10.1.0.5"}]},
        }))
        .unwrap();
        assert_eq!(server.ips().map(|ip| ip.to_string()).collect::<Vec<_>>(), ["10.1.0.5", "10.0.0.5", "2001:db8::9"]);
        assert_eq!((server.flavor_id.as_str(), server.hostname), ("", None));
    }
}
