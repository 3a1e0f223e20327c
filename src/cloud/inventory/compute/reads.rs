//! Direct reads of servers and ports. Each asks the cloud, and corrects the tables with the answer.

use std::collections::BTreeSet;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Instant;

use futures::future::try_join_all;

use super::tables::{Compute, ServerPorts};
use crate::model::ids::{PortId, RouterId, ServerId};
use crate::openstack::Error;
use crate::openstack::neutron::{Port, any_of};
use crate::openstack::nova::Server;

impl Compute {
    /// `None` is Nova's own word that there is no such server.
    pub async fn read_server(&self, id: &ServerId) -> Result<Option<Arc<Server>>, Error> {
        self.store_server_read(id, self.client.server(id)).await
    }

    /// The same, ahead of the calls that are waiting: a new Node can run nothing until it is initialised.
    pub async fn read_server_urgently(&self, id: &ServerId) -> Result<Option<Arc<Server>>, Error> {
        self.store_server_read(id, self.client.server_urgently(id)).await
    }

    /// Returns Nova's answer and not the table's row, which may have been set meanwhile by something that was no
    /// direct read.
    async fn store_server_read(
        &self,
        id: &ServerId,
        read: impl Future<Output = Result<Option<Server>, Error>>,
    ) -> Result<Option<Arc<Server>>, Error> {
        let mut answer = None;
        let read_and_keep = async {
            answer = read.await?;
            Ok(answer.clone())
        };
        self.servers.read(id, read_and_keep).await?;
        if answer.as_ref().is_none_or(Server::is_deleted) {
            self.deleted_servers.note(id);
        }
        Ok(answer.map(Arc::new))
    }

    pub async fn read_ports(&self, server_id: &ServerId) -> Result<Arc<ServerPorts>, Error> {
        let read = async {
            let ports = self.client.ports_of_server(server_id).await?;
            Ok(Some(ServerPorts { server_id: server_id.clone(), ports }))
        };
        Ok(self.ports.read(server_id, read).await?.unwrap_or_default())
    }

    /// `None` is Neutron's own word that there is no such port.
    pub async fn read_port(&self, id: &PortId) -> Result<Option<Port>, Error> {
        let Some(port) = self.client.port(id).await? else { return Ok(None) };
        self.store_port(&port);
        Ok(Some(port))
    }

    /// The same for a port that is known, and may have gone or moved to another device.
    pub async fn reread(&self, known: &Port) -> Result<Option<Port>, Error> {
        let Some(current) = self.client.port(&known.id).await? else {
            self.forget_port(known);
            return Ok(None);
        };
        if current.device_id != known.device_id {
            self.forget_port(known);
        }
        self.store_port(&current);
        Ok(Some(current))
    }

    /// The same for many, in few calls.
    pub async fn reread_all(&self, known: &[&Port]) -> Result<(), Error> {
        if let [only] = known {
            return self.reread(only).await.map(drop);
        }
        let ids: Vec<&str> = known.iter().map(|port| port.id.as_str()).collect();
        let mut listed = Vec::new();
        for filters in any_of("id", &ids) {
            listed.extend(self.client.ports(&filters).await?);
        }
        for port in known {
            match listed.iter().find(|current| current.id == port.id && current.device_id == port.device_id) {
                Some(current) => self.store_port(current),
                None => drop(self.reread(port).await?),
            }
        }
        Ok(())
    }

    /// Makes fresh all that is known of the ports that have, or had, one of these addresses.
    pub async fn read_ports_at(&self, addresses: &BTreeSet<IpAddr>) -> Result<(), Error> {
        if self.is_cheaper_to_list(addresses.len()) {
            return self.refresh_ports(Instant::now()).await;
        }
        let read = |ip| async move { self.client.ports(&[("fixed_ips", &format!("ip_address={ip}"))]).await };
        let fresh = try_join_all(addresses.iter().copied().map(read)).await?.concat();
        let has_an_address = |port: &Port| port.fixed_ips.iter().any(|fixed| addresses.contains(&fixed.ip_address));
        self.replace_matching_ports(fresh, has_an_address).await
    }

    /// The same for the ports of something that is no server, such as a router.
    pub async fn read_ports_of_device(&self, id: &RouterId) -> Result<(), Error> {
        let fresh = self.client.ports(&[("device_id", id.as_str())]).await?;
        self.replace_matching_ports(fresh, |port| port.device_id.as_str() == id.as_str()).await
    }

    /// `fresh` is all that `matches` now, so a port that is known to match and is not in it has changed or gone.
    async fn replace_matching_ports(&self, fresh: Vec<Port>, matches: impl Fn(&Port) -> bool) -> Result<(), Error> {
        let server_rows = self.ports.all();
        let other_ports = self.other_ports.all();
        let known = server_rows.iter().flat_map(|row| &row.ports).chain(other_ports.iter().map(Arc::as_ref));
        let is_current = |old: &Port| fresh.iter().any(|new| new.id == old.id && new.device_id == old.device_id);
        let outdated: Vec<&Port> = known.filter(|old| matches(old) && !is_current(old)).collect();
        for old in outdated {
            self.reread(old).await?;
        }
        for port in fresh {
            let is_of_a_new_server = port.is_of_a_server() && self.ports.get(&port.device_id).is_none();
            if is_of_a_new_server {
                self.read_ports(&port.device_id).await?;
            }
            self.store_port(&port);
        }
        Ok(())
    }
}
