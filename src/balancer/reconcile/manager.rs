//! What all reconciles of one cloud's load balancers share.

use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;

use super::adoption::AdoptionLimiter;
use super::create_limiter::CreateLimiter;
use super::write_locks::WriteLocks;
use crate::balancer::cluster::Cluster;
use crate::balancer::observe::observer;
use crate::balancer::observe::sources::{Learnt, Sources};
use crate::balancer::owner::Owner;
use crate::cloud::CloudScope;
use crate::model::ids::Uid;
use crate::openstack;

pub struct Manager {
    pub(super) cloud: Arc<CloudScope>,
    pub(super) learnt: Mutex<Learnt>,
    pub(super) write_locks: WriteLocks,
    pub(super) adoptions: Mutex<AdoptionLimiter>,
    pub creates: CreateLimiter,
}

impl Manager {
    pub fn new(cloud: Arc<CloudScope>) -> Self {
        Self {
            cloud,
            learnt: Mutex::default(),
            write_locks: WriteLocks::default(),
            adoptions: Mutex::default(),
            creates: CreateLimiter::default(),
        }
    }

    /// Reads the lists from which drift is found. One service's failure does not keep the other's from being read.
    pub async fn refresh_inventory(&self, since: Instant) -> Result<(), openstack::Error> {
        let cloud = &self.cloud;
        // Unmanaged security groups are listed only once, to find leftovers.
        let groups_since = if cloud.load_balancer_config.manage_security_groups { since } else { cloud.began };
        let (balancers, floating_ips, groups, ()) = tokio::join!(
            cloud.balancers.refresh(since),
            cloud.network.refresh_floating_ips(since),
            observer::refresh_security_groups(cloud, groups_since),
            self.refresh_certificates(since),
        );
        // The Services that need the groups report that themselves.
        let groups = groups.or_else(|error| if error.is_forbidden() { Ok(()) } else { Err(error) });
        balancers.and(floating_ips).and(groups)
    }

    /// Only while there are any. Barbican's trouble must not hold up the search for other drift.
    async fn refresh_certificates(&self, since: Instant) {
        let certificates = &self.cloud.certificates;
        if certificates.stored.all().is_empty() {
            return;
        }
        match tokio::time::timeout(observer::LONGEST_WAIT_FOR_BARBICAN, certificates.refresh(since)).await {
            Ok(Ok(())) => {}
            Ok(Err(error)) => tracing::warn!("cannot list the stored certificates: {error}"),
            Err(_) => tracing::warn!("cannot list the stored certificates: Barbican is slow to answer"),
        }
    }

    /// Keeps memory from growing with each owner that has come and gone.
    pub fn forget(&self, owner: &Uid) {
        self.learnt.lock().forget(owner, |id| self.cloud.balancers.all.get(id).is_some());
    }

    /// Whether a reconcile of this owner will ask for its endpoints.
    pub fn needs_endpoints(&self, owner: &Owner) -> bool {
        observer::needs_endpoints(&self.cloud, owner)
    }

    pub(super) fn sources<'a>(&'a self, cluster: &'a dyn Cluster) -> Sources<'a> {
        Sources { cloud: &self.cloud, cluster, learnt: &self.learnt }
    }
}
