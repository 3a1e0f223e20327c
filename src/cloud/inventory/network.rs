//! The Neutron resources around load balancers.

use std::net::IpAddr;
use std::time::Instant;

use super::forbidden_read::ForbiddenRead;
use super::index::Key;
use super::row::{Row, rows};
use super::subnets::SubnetTable;
use super::table::Table;
use crate::model::ids::{FloatingIpId, NetworkId, PortId, SecurityGroupId};
use crate::openstack::neutron::{FloatingIp, Network, SecurityGroup};
use crate::openstack::{Error, OpenStackClient};

rows!(Network by id: NetworkId, SecurityGroup by id: SecurityGroupId);

/// Finds the floating IPs that are attached to this port, or with `None` those that are not attached.
pub fn key_of_port(port: Option<&PortId>) -> Key {
    Key::text(port.map_or("", PortId::as_str))
}

impl Row for FloatingIp {
    type Id = FloatingIpId;

    fn id(&self) -> &FloatingIpId {
        &self.id
    }

    fn keys(&self) -> Vec<Key> {
        vec![Key::address(self.address), key_of_port(self.port_id.as_ref().filter(|_| self.is_attached()))]
    }
}

pub struct Networking {
    client: OpenStackClient,
    pub subnets: SubnetTable,
    pub floating_ips: Table<FloatingIp>,
    pub security_groups: Table<SecurityGroup>,
    security_groups_refusal: ForbiddenRead,
    external: Table<ExternalNetworks>,
}

/// One row, because Neutron's order decides which network is tried first when none is configured.
#[derive(PartialEq)]
struct ExternalNetworks(Vec<Network>);

impl Row for ExternalNetworks {
    type Id = ();

    fn id(&self) -> &() {
        &()
    }
}

impl Networking {
    pub fn new(client: OpenStackClient) -> Self {
        Self {
            subnets: SubnetTable::new(client.clone()),
            client,
            floating_ips: Table::default(),
            security_groups: Table::default(),
            security_groups_refusal: ForbiddenRead::default(),
            external: Table::default(),
        }
    }

    pub async fn refresh_floating_ips(&self, since: Instant) -> Result<(), Error> {
        let list = async {
            let project = self.client.project_id().await?;
            self.client.floating_ips(&[("project_id", project.as_str())]).await
        };
        self.floating_ips.refresh(since, list).await
    }

    pub fn has_floating_ip_at(&self, address: IpAddr) -> bool {
        self.floating_ips.with_any_of(&[Key::address(address)]).iter().any(|ip| ip.address == address)
    }

    /// A direct read, for an address that the list lacks.
    pub async fn read_floating_ip_at(&self, address: IpAddr) -> Result<(), Error> {
        let project = self.client.project_id().await?;
        let filters = [("project_id", project.as_str()), ("floating_ip_address", &address.to_string())];
        let found = self.client.floating_ips(&filters).await?;
        if let Some(ip) = found.into_iter().find(|ip| ip.address == address) {
            self.floating_ips.put(ip);
        }
        Ok(())
    }

    /// Groups that other projects share count too, if they are `in_use`: they can open a Node's ports.
    pub async fn refresh_security_groups(&self, since: Instant, in_use: &[&str]) -> Result<(), Error> {
        let list = self.security_groups_refusal.unless_recent(self.client.visible_security_groups(in_use));
        self.security_groups.refresh(since, list).await
    }

    pub async fn external_networks(&self, since: Instant) -> Result<Vec<Network>, Error> {
        let list = async {
            let networks = self.client.networks(&[("router:external", "true")]).await?;
            Ok(vec![ExternalNetworks(networks)])
        };
        self.external.refresh(since, list).await?;
        let Some(listed) = self.external.get(&()) else { return Ok(Vec::new()) };
        Ok(listed.0.iter().filter(|network| network.external).cloned().collect())
    }
}
