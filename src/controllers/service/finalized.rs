//! Services that lost our finalizer a short while ago. A create whose answer was lost, or a list that lacked something,
//! can leave resources of theirs that show only afterwards.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::balancer::tags;
use crate::cloud::CloudScope;
use crate::kubernetes::service::ServiceInfo;
use crate::model::ids::{FloatingIpId, LoadBalancerId, SecurityGroupId, Uid};

/// Longer than Octavia works on a request.
const WATCHED_FOR: Duration = Duration::from_secs(15 * 60);

#[derive(Default)]
pub struct RecentlyFinalized(HashMap<Uid, Finalized>);

struct Finalized {
    service: Arc<ServiceInfo>,
    at: Instant,
    /// Each resource earns one more reconcile, as some are rightly left in place.
    looked_at: HashSet<Resource>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Resource {
    LoadBalancer(LoadBalancerId),
    FloatingIp(FloatingIpId),
    SecurityGroup(SecurityGroupId),
}

/// Each resource in the inventory that a Service could have left behind, with that Service's UID.
pub fn tagged_resources(cloud: &CloudScope) -> Vec<(Uid, Resource)> {
    let mut tagged = Vec::new();
    for balancer in cloud.balancers.all.all() {
        for uid in tags::SERVICE.values(&tags::of_load_balancer(&balancer)) {
            tagged.push((uid.into(), Resource::LoadBalancer(balancer.id.clone())));
        }
    }
    for ip in cloud.network.floating_ips.matching(|ip| !ip.is_attached() && !tags::is_kept(ip)) {
        if let Some(uid) = tags::SERVICE.first(&ip.tags) {
            tagged.push((uid.into(), Resource::FloatingIp(ip.id.clone())));
        }
    }
    for group in cloud.network.security_groups.all() {
        if let Some(uid) = tags::SERVICE.first(&group.tags) {
            tagged.push((uid.into(), Resource::SecurityGroup(group.id.clone())));
        }
    }
    tagged
}

impl RecentlyFinalized {
    /// A Service that is let go a second time is not watched for longer.
    pub fn add(&mut self, service: &Arc<ServiceInfo>, now: Instant) {
        let first_time = || Finalized { service: service.clone(), at: now, looked_at: HashSet::new() };
        let finalized = self.0.entry(service.id.uid.clone()).or_insert_with(first_time);
        finalized.service = service.clone();
    }

    pub fn has(&self, uid: &Uid) -> bool {
        self.0.contains_key(uid)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The UIDs of the earlier Services of this name.
    pub fn predecessors_of(&self, service: &ServiceInfo) -> Vec<Uid> {
        let id = &service.id;
        let finalized = self.0.values().map(|finalized| &finalized.service.id);
        let namesakes = finalized.filter(|earlier| earlier.name == id.name && earlier.namespace == id.namespace);
        namesakes.filter(|earlier| earlier.uid != id.uid).map(|earlier| earlier.uid.clone()).collect()
    }

    /// Ends the watch for those that were let go long ago, and returns them.
    pub fn take_expired(&mut self, now: Instant) -> Vec<Arc<ServiceInfo>> {
        let expired = self.0.extract_if(|_, finalized| now.saturating_duration_since(finalized.at) >= WATCHED_FOR);
        expired.map(|(_, finalized)| finalized.service).collect()
    }

    /// The Services of which a resource has turned up that no reconcile has been given yet.
    pub fn with_late_resources(&mut self, tagged: Vec<(Uid, Resource)>) -> Vec<Arc<ServiceInfo>> {
        let mut services = Vec::new();
        for (uid, resource) in tagged {
            let Some(finalized) = self.0.get_mut(&uid) else { continue };
            let is_new = finalized.looked_at.insert(resource);
            if is_new {
                services.push(finalized.service.clone());
            }
        }
        services
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_late_resource_earns_one_reconcile_until_the_watch_ends() {
        let (mut finalized, mut service, now) = (RecentlyFinalized::default(), ServiceInfo::default(), Instant::now());
        service.id.uid = "gone".into();
        finalized.add(&Arc::new(service), now);
        for (uid, id, at, expected) in
            [("alive", "a", now, 0), ("gone", "b", now, 1), ("gone", "b", now, 0), ("gone", "c", now + WATCHED_FOR, 0)]
        {
            let tagged = vec![(uid.into(), Resource::LoadBalancer(id.into()))];
            assert_eq!(finalized.take_expired(at).len(), usize::from(at > now));
            assert_eq!(finalized.with_late_resources(tagged).len(), expected, "{uid} {id}");
        }
        assert!(finalized.is_empty());
    }
}
