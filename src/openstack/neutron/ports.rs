//! Neutron's ports. An update replaces whole lists, so it carries the revision that it was made from.

use std::net::IpAddr;

use ipnet::IpNet;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::model::ids::{NetworkId, PortId, SecurityGroupId, ServerId, SubnetId};
use crate::openstack::call::Call;
use crate::openstack::client::OpenStackClient;
use crate::openstack::error::Error;
use crate::openstack::service::Service;
use crate::openstack::wire::{nullable, select};

const FIELDS: &str = "id network_id device_id device_owner status fixed_ips allowed_address_pairs security_groups \
    port_security_enabled tags revision_number trunk_details";
const ROUTER_INTERFACE_OWNERS: [&str; 3] =
    ["network:router_interface", "network:router_interface_distributed", "network:ha_router_replicated_interface"];

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Port {
    pub id: PortId,
    pub network_id: NetworkId,
    /// Most often a server's id, but a router or a load balancer may hold a port too; see [`Port::is_of_a_server`].
    #[serde(deserialize_with = "nullable")]
    pub device_id: ServerId,
    #[serde(deserialize_with = "nullable")]
    pub device_owner: String,
    #[serde(deserialize_with = "nullable")]
    pub status: String,
    #[serde(deserialize_with = "nullable")]
    pub fixed_ips: Vec<FixedIp>,
    #[serde(deserialize_with = "nullable")]
    pub allowed_address_pairs: Vec<AddressPair>,
    #[serde(deserialize_with = "nullable")]
    pub security_groups: Vec<SecurityGroupId>,
    /// `None` without the `port-security` extension. Neutron's agents then filter the port, and its OVN driver does not.
    pub port_security_enabled: Option<bool>,
    #[serde(deserialize_with = "nullable")]
    pub tags: Vec<String>,
    pub revision_number: Option<u64>,
    /// The ports of the trunk whose parent this is.
    #[serde(rename = "trunk_details", deserialize_with = "subport_ids")]
    pub subports: Vec<PortId>,
}

fn subport_ids<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<PortId>, D::Error> {
    let trunk = Value::deserialize(input)?;
    let subports = trunk["sub_ports"].as_array().into_iter().flatten();
    Ok(subports.filter_map(|subport| subport["port_id"].as_str()).map(PortId::from).collect())
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct FixedIp {
    pub subnet_id: SubnetId,
    pub ip_address: IpAddr,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct AddressPair {
    /// An address or a CIDR.
    pub ip_address: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mac_address: Option<String>,
}

/// The body of an update. A list that is given replaces the port's; one that is `None` is left as it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct PortUpdate {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub allowed_address_pairs: Option<Vec<AddressPair>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub security_groups: Option<Vec<SecurityGroupId>>,
}

#[derive(Serialize)]
struct UpdatePortRequest<'a> {
    port: &'a PortUpdate,
}

impl AddressPair {
    /// A bare address is a range of one.
    pub fn cidr(&self) -> Option<IpNet> {
        if let Ok(cidr) = self.ip_address.parse() {
            return Some(cidr);
        }
        let address: IpAddr = self.ip_address.parse().ok()?;
        Some(address.into())
    }
}

impl Port {
    pub fn has_pair(&self, cidr: IpNet) -> bool {
        self.allowed_address_pairs.iter().any(|pair| pair.cidr() == Some(cidr))
    }

    /// Decoding leaves room for four of everything, which adds up over a project's ports.
    pub fn shrunk(mut self) -> Self {
        self.fixed_ips.shrink_to_fit();
        self.allowed_address_pairs.shrink_to_fit();
        self.security_groups.shrink_to_fit();
        self.tags.shrink_to_fit();
        self
    }

    pub fn is_of_a_server(&self) -> bool {
        self.device_owner.starts_with("compute:") || self.device_owner.starts_with("baremetal:")
    }

    pub fn is_a_subport(&self) -> bool {
        self.device_owner == "trunk:subport"
    }

    pub fn is_a_router_interface(&self) -> bool {
        ROUTER_INTERFACE_OWNERS.contains(&self.device_owner.as_str())
    }

    /// It takes security groups and address pairs, and may drop traffic without them.
    pub fn may_be_filtered(&self) -> bool {
        self.port_security_enabled != Some(false)
    }

    pub fn is_surely_filtered(&self) -> bool {
        self.port_security_enabled == Some(true)
    }

    pub fn is_on(&self, subnet_id: &SubnetId) -> bool {
        self.fixed_ips.iter().any(|fixed| fixed.subnet_id == *subnet_id)
    }

    pub fn subnet_of(&self, address: IpAddr) -> Option<&SubnetId> {
        self.fixed_ips.iter().find(|fixed| fixed.ip_address == address).map(|fixed| &fixed.subnet_id)
    }
}

impl OpenStackClient {
    pub async fn ports(&self, filters: &[(&str, &str)]) -> Result<Vec<Port>, Error> {
        self.list(select(Call::get(Service::Network, "port_list", &["ports"]), FIELDS, filters), "ports").await
    }

    /// It is urgent, as a new Node waits for it.
    pub async fn ports_of_server(&self, server_id: &ServerId) -> Result<Vec<Port>, Error> {
        let call = Call::get(Service::Network, "port_list", &["ports"]).urgent();
        self.list(select(call, FIELDS, &[("device_id", server_id.as_str())]), "ports").await
    }

    pub async fn ports_in_security_group(&self, group_id: &SecurityGroupId) -> Result<Vec<Port>, Error> {
        let mut ports = self.ports(&[("security_groups", group_id.as_str())]).await?;
        // A Neutron that does not know the filter ignores it.
        ports.retain(|port| port.security_groups.contains(group_id));
        Ok(ports)
    }

    pub async fn router_interfaces_on(&self, subnet_id: &SubnetId) -> Result<Vec<Port>, Error> {
        let on_the_subnet = format!("subnet_id={subnet_id}");
        let mut filters = vec![("fixed_ips", on_the_subnet.as_str())];
        filters.extend(ROUTER_INTERFACE_OWNERS.map(|owner| ("device_owner", owner)));
        let mut ports = self.ports(&filters).await?;
        ports.retain(|port| port.is_a_router_interface() && port.is_on(subnet_id));
        Ok(ports)
    }

    pub async fn port(&self, id: &PortId) -> Result<Option<Port>, Error> {
        self.find(Call::get(Service::Network, "port_get", &["ports", id.as_str()]), "port").await
    }

    /// Fails with 412 if the port has changed since it was read.
    pub async fn update_port(&self, read: &Port, update: &PortUpdate) -> Result<Port, Error> {
        let call = Call::put(Service::Network, "port_update", &["ports", read.id.as_str()])
            .json(UpdatePortRequest { port: update })
            .if_revision(read.revision_number)
            .for_nodes();
        self.read(call, "port").await
    }

    pub async fn add_port_tag(&self, id: &PortId, tag: &str) -> Result<(), Error> {
        let call = Call::put(Service::Network, "port_tag_add", &["ports", id.as_str(), "tags", tag]);
        self.send(call.for_nodes()).await
    }

    pub async fn remove_port_tag(&self, id: &PortId, tag: &str) -> Result<(), Error> {
        let call = Call::delete(Service::Network, "port_tag_delete", &["ports", id.as_str(), "tags", tag]);
        self.remove(call.for_nodes()).await
    }
}
