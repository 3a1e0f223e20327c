//! The tables of servers and ports, and how one port is filed in them.
//!
//! A server's row holds all of its ports or does not exist, so a single port never starts one.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use parking_lot::Mutex;

use super::deleted::DeletedServers;
use crate::cloud::inventory::row::rows;
use crate::cloud::inventory::table::Table;
use crate::model::ids::{PortId, ServerId};
use crate::openstack::OpenStackClient;
use crate::openstack::neutron::Port;
use crate::openstack::nova::Server;

/// All ports of one server, in Neutron's order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ServerPorts {
    pub server_id: ServerId,
    pub ports: Vec<Port>,
}

rows!(Server by id: ServerId, Port by id: PortId, ServerPorts by server_id: ServerId);

pub struct Compute {
    pub(super) client: OpenStackClient,
    pub servers: Table<Server>,
    pub deleted_servers: DeletedServers,
    pub ports: Table<ServerPorts>,
    /// The ports of no server: routers', trunks' subports, detached ones.
    pub other_ports: Table<Port>,
    /// Holds no rows. It lets callers share one list of changes, and knows when the last began.
    pub(super) server_changes: Table<Server>,
    /// How many servers the last whole list had.
    pub(super) listed_servers: AtomicUsize,
    /// Our own edits of one port go one at a time, as they would only fail each other's revision checks.
    pub(super) port_edit_locks: Mutex<HashMap<PortId, Arc<tokio::sync::Mutex<()>>>>,
    /// Held while a server's row is copied, changed and put back.
    row_update: Mutex<()>,
}

impl Compute {
    pub fn new(client: OpenStackClient) -> Self {
        Self {
            client,
            servers: Table::default(),
            deleted_servers: DeletedServers::default(),
            ports: Table::default(),
            other_ports: Table::default(),
            server_changes: Table::default(),
            listed_servers: AtomicUsize::new(0),
            port_edit_locks: Mutex::default(),
            row_update: Mutex::default(),
        }
    }

    /// The tables' copy of the port, which may be newer than the caller's.
    pub(super) fn cached_port(&self, port: &Port) -> Option<Port> {
        match self.ports.get(&port.device_id) {
            Some(row) => row.ports.iter().find(|cached| cached.id == port.id).cloned(),
            None => self.other_ports.get(&port.id).map(Arc::unwrap_or_clone),
        }
    }

    pub(super) fn store_port(&self, port: &Port) {
        let _one_at_a_time = self.row_update.lock();
        if let Some(mut row) = self.ports.get(&port.device_id).map(Arc::unwrap_or_clone) {
            match row.ports.iter_mut().find(|cached| cached.id == port.id) {
                Some(cached) if cached.revision_number > port.revision_number => {}
                Some(cached) => cached.clone_from(port),
                None => row.ports.push(port.clone()),
            }
            self.ports.put(row);
        } else if !port.is_of_a_server() {
            self.other_ports.put(port.clone());
        }
    }

    pub(super) fn forget_port(&self, port: &Port) {
        let _one_at_a_time = self.row_update.lock();
        self.other_ports.remove(&port.id);
        if let Some(mut row) = self.ports.get(&port.device_id).map(Arc::unwrap_or_clone) {
            row.ports.retain(|cached| cached.id != port.id);
            self.ports.put(row);
        }
    }
}
