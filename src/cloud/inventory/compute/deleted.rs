//! The servers that Nova itself has said to be deleted. A list that merely lacks one may be incomplete.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::model::ids::ServerId;
use crate::openstack::nova::Server;

/// Bounds the memory. By then their Nodes have left their pools, and an unready Node does not join again.
const REMEMBERED_FOR: Duration = Duration::from_secs(3600);

#[derive(Default)]
pub struct DeletedServers(Mutex<HashMap<ServerId, Instant>>);

impl DeletedServers {
    pub fn contains(&self, id: &ServerId) -> bool {
        self.0.lock().contains_key(&id.to_lowercase())
    }

    pub fn note(&self, id: &ServerId) {
        self.0.lock().insert(id.to_lowercase(), Instant::now());
    }

    /// Forgets those that have been restored, and the old ones.
    pub(super) fn note_list(&self, listed: &[Server]) {
        let mut deleted = self.0.lock();
        deleted.retain(|_, noted| noted.elapsed() < REMEMBERED_FOR);
        for server in listed.iter().filter(|server| !server.is_deleted()) {
            deleted.remove(&server.id);
        }
    }
}
