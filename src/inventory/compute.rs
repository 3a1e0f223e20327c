//! The project's servers and their ports.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use serde_json::Value;

use super::table::{Row, Table};
use crate::openstack::neutron::Port;
use crate::openstack::nova::Server;
use crate::openstack::{Cloud, Error};

const PORT_UPDATE_ATTEMPTS: u32 = 6;

/// All ports of one server, in Neutron's order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ServerPorts {
    pub server_id: String,
    pub ports: Vec<Port>,
}

impl Row for Server {
    fn id(&self) -> &str {
        &self.id
    }
}

impl Row for ServerPorts {
    fn id(&self) -> &str {
        &self.server_id
    }
}

pub struct Compute {
    cloud: Cloud,
    pub servers: Table<Server>,
    pub ports: Table<ServerPorts>,
    /// Our own updates of one port take turns, as they would only fail each other's revision checks.
    port_turns: Mutex<HashMap<String, Arc<tokio::sync::Mutex<()>>>>,
}

impl Compute {
    pub fn new(cloud: Cloud) -> Self {
        Self { cloud, servers: Table::default(), ports: Table::default(), port_turns: Mutex::default() }
    }

    /// A failure of one service does not keep the other's list from being read.
    pub async fn refresh(&self, since: Instant) -> Result<(), Error> {
        let ports = async { Ok(by_server(self.cloud.ports(&[]).await?)) };
        let (servers, ports) =
            tokio::join!(self.servers.refresh(since, self.cloud.servers(&[])), self.ports.refresh(since, ports));
        servers.and(ports)
    }

    /// A direct read. `None` is Nova's own word that there is no such server.
    pub async fn read_server(&self, id: &str) -> Result<Option<Arc<Server>>, Error> {
        self.servers.read(id, self.cloud.server(id)).await
    }

    /// A direct read.
    pub async fn read_ports(&self, server_id: &str) -> Result<Arc<ServerPorts>, Error> {
        let read = async {
            let ports = self.cloud.ports(&[("device_id", server_id)]).await?;
            Ok(Some(ServerPorts { server_id: server_id.to_owned(), ports }))
        };
        Ok(self.ports.read(server_id, read).await?.unwrap_or_default())
    }

    /// Writes the fields that `edit` returns, with a revision check. After a conflict it reads the port and asks
    /// `edit` again. Returns whether anything was written; a port that is gone needs nothing.
    pub async fn edit_port(&self, port: &Port, edit: impl Fn(&Port) -> Option<Value>) -> Result<bool, Error> {
        let turn = self.port_turn(&port.id);
        let _turn = turn.lock().await;
        let cached = self.ports.get(&port.device_id);
        let cached = cached.iter().flat_map(|server| &server.ports).find(|known| known.id == port.id);
        let newest = cached.filter(|known| known.revision_number > port.revision_number).unwrap_or(port);
        // Without revisions, only a read just before the write keeps other people's edits.
        let mut known = newest.revision_number.map(|_| newest.clone());
        let mut attempts = 0;
        loop {
            let current = match known.take() {
                Some(current) => current,
                None => match self.cloud.port(&port.id).await? {
                    Some(current) => self.remember(current),
                    None => return Ok(self.forget(port)),
                },
            };
            let Some(fields) = edit(&current) else { return Ok(false) };
            attempts += 1;
            match self.cloud.update_port(&current, fields).await {
                Ok(updated) => {
                    self.remember(updated);
                    return Ok(true);
                }
                Err(error) if error.status() == Some(412) && attempts < PORT_UPDATE_ATTEMPTS => {}
                // A 404 can also mean a missing security group, so the read decides.
                Err(error) if error.is_not_found() && attempts == 1 => {}
                Err(error) => return Err(error),
            }
        }
    }

    fn port_turn(&self, id: &str) -> Arc<tokio::sync::Mutex<()>> {
        let mut turns = self.port_turns.lock().unwrap_or_else(PoisonError::into_inner);
        turns.retain(|_, turn| Arc::strong_count(turn) > 1);
        turns.entry(id.to_owned()).or_default().clone()
    }

    fn remember(&self, port: Port) -> Port {
        if let Some(mut server) = self.ports.get(&port.device_id).map(Arc::unwrap_or_clone) {
            server.ports.iter_mut().filter(|known| known.id == port.id).for_each(|known| known.clone_from(&port));
            self.ports.put(server);
        }
        port
    }

    fn forget(&self, port: &Port) -> bool {
        if let Some(mut server) = self.ports.get(&port.device_id).map(Arc::unwrap_or_clone) {
            server.ports.retain(|known| known.id != port.id);
            self.ports.put(server);
        }
        false
    }
}

fn by_server(ports: Vec<Port>) -> Vec<ServerPorts> {
    let mut grouped: HashMap<String, Vec<Port>> = HashMap::new();
    for port in ports.into_iter().filter(Port::is_of_a_server) {
        grouped.entry(port.device_id.clone()).or_default().push(port);
    }
    grouped.into_iter().map(|(server_id, ports)| ServerPorts { server_id, ports }).collect()
}
