//! Fills the tables of servers and ports from lists, whole or of what has changed.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use jiff::Timestamp;

use super::tables::{Compute, ServerPorts};
use crate::model::ids::{PortId, ServerId};
use crate::openstack::Error;
use crate::openstack::neutron::{OnExternalNetworks, Port, any_of};
use crate::openstack::nova::Server;

/// How far Nova's clocks may be behind ours. A change hidden by more than that waits for the next whole list.
const CLOCK_SKEW: Duration = Duration::from_secs(30);

impl Compute {
    /// A failure of one service does not keep the other's list from being read.
    pub async fn refresh(&self, since: Instant) -> Result<(), Error> {
        let refresh_servers = self.servers.refresh(since, self.list_servers());
        let (servers, ports) = tokio::join!(refresh_servers, self.refresh_ports(since));
        servers?;
        ports
    }

    pub async fn refresh_ports(&self, since: Instant) -> Result<(), Error> {
        self.ports.refresh(since, self.list_ports()).await
    }

    /// Lists only if that has never succeeded.
    pub async fn load_ports(&self) -> Result<(), Error> {
        self.ports.load(self.list_ports()).await
    }

    /// Makes `servers` at least as fresh as `since` by listing only what has changed, which is one short call
    /// however large the project. Concurrent callers share it.
    pub async fn catch_up(&self, since: Instant) -> Result<(), Error> {
        self.servers.load(self.list_servers()).await?;
        if self.servers_as_of().is_some_and(|as_of| as_of >= since) {
            return Ok(());
        }
        let no_rows = async {
            self.apply_server_changes().await?;
            Ok(Vec::new())
        };
        self.server_changes.refresh(since, no_rows).await
    }

    /// When the latest list of servers, whole or of changes, began.
    pub fn servers_as_of(&self) -> Option<Instant> {
        self.servers.listed().max(self.server_changes.listed())
    }

    /// Whether listing everything costs less than reading this many servers, or their ports, one by one.
    pub fn is_cheaper_to_list(&self, reads: usize) -> bool {
        let cost_of_a_list_in_reads = 4 + self.listed_servers.load(Ordering::Relaxed) / 100;
        reads > cost_of_a_list_in_reads
    }

    async fn list_servers(&self) -> Result<Vec<Server>, Error> {
        let servers = self.client.servers(&[]).await?;
        self.listed_servers.store(servers.len(), Ordering::Relaxed);
        self.deleted_servers.note_list(&servers);
        Ok(servers)
    }

    async fn apply_server_changes(&self) -> Result<(), Error> {
        let age = self.servers_as_of().map(|as_of| as_of.elapsed()).unwrap_or_default();
        let from = Timestamp::now().checked_sub(age + CLOCK_SKEW).unwrap_or_default();
        for server in self.client.servers_changed_since(from).await? {
            if server.is_deleted() {
                self.deleted_servers.note(&server.id);
                self.servers.remove(&server.id);
            } else {
                self.servers.put(server);
            }
        }
        Ok(())
    }

    /// Returns the servers' ports, and stores the others. One list fills both tables, and runs as a refresh of each,
    /// so that neither loses what was written while it was under way.
    async fn list_ports(&self) -> Result<Vec<ServerPorts>, Error> {
        let mut of_servers = Vec::new();
        let list_others = async {
            let mut ports = self.client.visible_ports(OnExternalNetworks::OwnPorts).await?;
            if self.client.sees_all_projects().await? {
                self.add_known_ports_of_other_projects(&mut ports).await?;
            }
            let grouped = group_by_server(ports);
            of_servers = grouped.of_servers;
            Ok(grouped.others)
        };
        self.other_ports.refresh(Instant::now(), list_others).await?;
        Ok(of_servers)
    }

    /// An administrator's direct reads find ports that the list leaves out, such as the interfaces of another project's
    /// router. Once they are known, they are kept up to date for as long as they exist.
    async fn add_known_ports_of_other_projects(&self, ports: &mut Vec<Port>) -> Result<(), Error> {
        let mut listed: HashSet<PortId> = ports.iter().map(|port| port.id.clone()).collect();
        let servers = self.ports.matching(|server| server.ports.iter().any(|port| !listed.contains(&port.id)));
        let others = self.other_ports.matching(|port| !listed.contains(&port.id));
        let server_ids: Vec<&str> = servers.iter().map(|server| server.server_id.as_str()).collect();
        let port_ids: Vec<&str> = others.iter().map(|port| port.id.as_str()).collect();

        for filters in [any_of("device_id", &server_ids), any_of("id", &port_ids)].concat() {
            for port in self.client.ports(&filters).await? {
                if listed.insert(port.id.clone()) {
                    ports.push(port);
                }
            }
        }
        Ok(())
    }
}

struct GroupedPorts {
    of_servers: Vec<ServerPorts>,
    others: Vec<Port>,
}

/// A server's row holds every port with its id, whatever its `device_owner`, as a direct read would.
fn group_by_server(ports: Vec<Port>) -> GroupedPorts {
    let mut by_server: HashMap<ServerId, Vec<Port>> = HashMap::new();
    for port in &ports {
        if port.is_of_a_server() && !port.device_id.is_empty() {
            by_server.insert(port.device_id.clone(), Vec::new());
        }
    }
    let mut others = Vec::new();
    for port in ports.into_iter().map(Port::shrunk) {
        match by_server.get_mut(&port.device_id) {
            Some(of_server) => {
                // Most servers have one port, and a plain push would leave room for four.
                of_server.reserve_exact(1);
                of_server.push(port);
            }
            None => others.push(port),
        }
    }
    let of_servers = by_server.into_iter().map(|(server_id, ports)| ServerPorts { server_id, ports }).collect();
    GroupedPorts { of_servers, others }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_servers_row_has_every_port_with_its_id() {
        let port = |id: &str, device_id: &str, device_owner: &str| Port {
            id: id.into(),
            device_id: device_id.into(),
            device_owner: device_owner.into(),
            ..Port::default()
        };
        let of_server = [port("subport", "s1", "trunk:subport"), port("first", "s1", "compute:nova")];
        let others = [port("gateway", "r1", "network:router_interface"), port("detached", "", "compute:nova")];
        let grouped = group_by_server([of_server.clone(), others.clone()].concat());
        assert_eq!(grouped.of_servers, [ServerPorts { server_id: "s1".into(), ports: of_server.to_vec() }]);
        assert_eq!(grouped.others, others);
    }
}
