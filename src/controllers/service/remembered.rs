//! What the controller remembers of each Service between reconciles, and of those that are gone.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::run_state::ServiceState;
use crate::balancer::reconcile::ReconcileState;
use crate::kubernetes::service::ServiceInfo;
use crate::model::ids::{LoadBalancerId, Uid};

/// Each map is by `namespace/name`.
#[derive(Default)]
pub struct Remembered {
    /// A Service's entry is taken out while it is being reconciled.
    records: HashMap<String, ServiceRecord>,
    /// The one that serves each Service.
    pub balancers: BTreeMap<String, LoadBalancerId>,
    /// Services that went without our having let them go.
    pub vanished: HashMap<String, Arc<ServiceInfo>>,
    /// The UID that was last let go, until the watch has seen it go.
    awaiting_deletion: HashMap<String, Uid>,
}

#[derive(Default)]
pub struct ServiceRecord {
    uid: Uid,
    pub service: ServiceState,
    pub balancer: ReconcileState,
}

impl Remembered {
    pub fn has(&self, key: &str) -> bool {
        self.records.contains_key(key) || self.vanished.contains_key(key) || self.awaiting_deletion.contains_key(key)
    }

    pub fn live_or_vanished(&mut self, key: &str, live: Option<Arc<ServiceInfo>>) -> Option<Arc<ServiceInfo>> {
        if live.is_none() {
            return self.vanished.get(key).cloned();
        }
        // A new Service of the same name takes over what the vanished one left.
        self.vanished.remove(key);
        live
    }

    pub fn take_record(&mut self, key: &str, uid: &Uid) -> ServiceRecord {
        match self.records.remove(key) {
            Some(record) if record.uid == *uid => record,
            _ => ServiceRecord { uid: uid.clone(), ..ServiceRecord::default() },
        }
    }

    pub fn put_record(&mut self, key: &str, record: ServiceRecord) {
        match &record.service.balancer_id {
            Some(id) => self.balancers.insert(key.to_owned(), id.clone()),
            None => self.balancers.remove(key),
        };
        self.records.insert(key.to_owned(), record);
    }

    pub fn forget(&mut self, key: &str) {
        self.records.remove(key);
        self.balancers.remove(key);
    }

    /// The watch may see the Service go before or after this call.
    pub fn note_finalized(&mut self, key: &str, service: &ServiceInfo) {
        self.forget(key);
        let has_been_seen_to_go = self.vanished.remove(key).is_some();
        if !has_been_seen_to_go && service.deleting {
            self.awaiting_deletion.insert(key.to_owned(), service.id.uid.clone());
        }
    }

    /// `was_ours` says that it still had our finalizer, and was served in this cloud.
    pub fn note_deletion(&mut self, key: &str, service: Arc<ServiceInfo>, was_ours: bool) {
        let was_let_go = self.awaiting_deletion.remove(key).is_some_and(|uid| uid == service.id.uid);
        if was_ours && !was_let_go {
            self.vanished.insert(key.to_owned(), service);
        }
    }
}
