//! Floating IPs.

use std::collections::BTreeMap;
use std::net::IpAddr;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::model::ids::{FloatingIpId, NetworkId, PortId, RouterId, SubnetId};
use crate::openstack::wire::{nullable, select, time};
use crate::openstack::{Call, Error, OpenStackClient, Precondition, Service};

const FIELDS: &str = "id floating_ip_address floating_network_id port_id router_id description tags created_at";

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct FloatingIp {
    pub id: FloatingIpId,
    #[serde(rename = "floating_ip_address")]
    pub address: IpAddr,
    #[serde(default)]
    pub floating_network_id: NetworkId,
    #[serde(default)]
    pub port_id: Option<PortId>,
    /// Without a port, it shows that the address has port forwardings.
    #[serde(default)]
    pub router_id: Option<RouterId>,
    #[serde(default, deserialize_with = "nullable")]
    pub description: String,
    #[serde(default, deserialize_with = "nullable")]
    pub tags: Vec<String>,
    #[serde(default, deserialize_with = "time")]
    pub created_at: Option<Timestamp>,
}

impl FloatingIp {
    pub fn is_attached(&self) -> bool {
        self.port_id.as_ref().is_some_and(|port| !port.is_empty())
    }
}

/// One address of a port, such as a load balancer's VIP.
#[derive(Clone, Debug, PartialEq, Hash, Serialize)]
pub struct PortAddress {
    pub port_id: PortId,
    #[serde(rename = "fixed_ip_address")]
    pub address: IpAddr,
}

/// The body of a create.
#[derive(Clone, Debug, PartialEq, Hash, Serialize)]
pub struct NewFloatingIp {
    pub floating_network_id: NetworkId,
    pub description: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subnet_id: Option<SubnetId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub floating_ip_address: Option<IpAddr>,
    /// `None` only allocates it.
    #[serde(flatten)]
    pub attach_to: Option<PortAddress>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum FloatingIpUpdate<'a> {
    Attach(&'a PortAddress),
    /// The unit is sent as `null`.
    Detach {
        port_id: (),
    },
    Describe {
        description: &'a str,
    },
}

impl OpenStackClient {
    pub async fn floating_ips(&self, filters: &[(&str, &str)]) -> Result<Vec<FloatingIp>, Error> {
        let call = Call::get(Service::Network, "floating_ip_list", &["floatingips"]);
        self.list(select(call, FIELDS, filters), "floatingips").await
    }

    pub async fn create_floating_ip(&self, new: &NewFloatingIp) -> Result<FloatingIp, Error> {
        let call = Call::post(Service::Network, "floating_ip_create", &["floatingips"]);
        self.read(call.json(BTreeMap::from([("floatingip", new)])), "floatingip").await
    }

    pub async fn attach_floating_ip(&self, id: &FloatingIpId, to: &PortAddress) -> Result<FloatingIp, Error> {
        self.update_floating_ip(id, FloatingIpUpdate::Attach(to)).await
    }

    pub async fn detach_floating_ip(&self, id: &FloatingIpId) -> Result<FloatingIp, Error> {
        self.update_floating_ip(id, FloatingIpUpdate::Detach { port_id: () }).await
    }

    pub async fn describe_floating_ip(&self, id: &FloatingIpId, description: &str) -> Result<FloatingIp, Error> {
        self.update_floating_ip(id, FloatingIpUpdate::Describe { description }).await
    }

    async fn update_floating_ip(&self, id: &FloatingIpId, update: FloatingIpUpdate<'_>) -> Result<FloatingIp, Error> {
        let call = Call::put(Service::Network, "floating_ip_update", &["floatingips", id.as_str()]);
        self.read(call.json(BTreeMap::from([("floatingip", update)])), "floatingip").await
    }

    /// Replaces all tags, so `tags` must come from a fresh read.
    pub async fn set_floating_ip_tags(&self, id: &FloatingIpId, tags: &[String]) -> Result<(), Error> {
        let call = Call::put(Service::Network, "floating_ip_tag_update", &["floatingips", id.as_str(), "tags"]);
        self.send(call.json(BTreeMap::from([("tags", tags)]))).await
    }

    pub async fn delete_floating_ip(&self, id: &FloatingIpId, only_if: &Precondition) -> Result<(), Error> {
        let call = Call::delete(Service::Network, "floating_ip_delete", &["floatingips", id.as_str()]);
        self.remove(call.only_if(only_if)).await
    }
}
