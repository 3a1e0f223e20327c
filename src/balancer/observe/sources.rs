//! Where observations come from, and what is kept of them so that they need not be made again.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;

use super::topology::{MemberAddress, Topology};
use crate::balancer::cluster::Cluster;
use crate::balancer::owner::Owner;
use crate::balancer::ownership::Ownership;
use crate::cloud::CloudScope;
use crate::model::ids::{LoadBalancerId, PoolId, SecurityGroupId, ServerId, SubnetId, Uid};
use crate::openstack;
use crate::openstack::neutron::Port;
use crate::openstack::octavia::Listener;

#[derive(Clone, Copy)]
pub struct Sources<'a> {
    pub cloud: &'a CloudScope,
    pub cluster: &'a dyn Cluster,
    pub learnt: &'a Mutex<Learnt>,
}

impl<'a> Sources<'a> {
    /// The Nodes and the inventory as they are now.
    pub(super) fn topology(&self) -> Topology<'a> {
        Topology {
            nodes: self.cluster.nodes(),
            pod_ranges: self.cluster.pod_ranges(),
            servers: &self.cloud.compute.servers,
            server_ports: &self.cloud.compute.ports,
            other_ports: &self.cloud.compute.other_ports,
            subnets: &self.cloud.network.subnets.known,
        }
    }

    /// Makes sure that the inventory has the subnets of these members, as far as they can be read.
    pub(super) async fn load_subnets_of(&self, members: &BTreeSet<MemberAddress>) -> Result<(), openstack::Error> {
        let subnets = &self.cloud.network.subnets;
        subnets.refresh_if_allowed(self.cloud.began).await?;
        let ids: BTreeSet<&SubnetId> = members.iter().map(|member| &member.subnet).collect();
        subnets.read_missing(ids.into_iter().collect(), self.cloud.began).await
    }

    /// A direct read.
    pub(super) async fn read_ports_at(&self, address: IpAddr) -> Result<Vec<Port>, openstack::Error> {
        let mut ports = self.cloud.client.ports(&[("fixed_ips", &format!("ip_address={address}"))]).await?;
        ports.retain(|port| port.subnet_of(address).is_some());
        Ok(ports)
    }
}

/// What has been learnt about load balancers in one scope. It lasts as long as the scope does.
#[derive(Default)]
pub struct Learnt {
    /// Untagged load balancers whose members have shown them to be ours. A Node that leaves later must not undo that.
    pub(super) owned: HashSet<LoadBalancerId>,
    /// The same for hand-made ones, which each owner is admitted to by itself.
    pub(super) usable_by: HashSet<(LoadBalancerId, Uid)>,
    /// Those that we created, or last saw serving a Node that reports to this cluster.
    pub(super) serving_this_cluster: HashSet<LoadBalancerId>,
    /// The owners of which something has been seen in this scope, each with the load balancers that it was seen on.
    pub(super) seen_here: HashMap<Uid, HashSet<LoadBalancerId>>,
    /// System UUIDs that Nova has said are no server's id, as on bare metal.
    pub(super) unknown_system_ids: HashSet<ServerId>,
    /// A reconcile has waited for the list of security groups, although they are not managed.
    pub(super) has_waited_for_unmanaged_groups: bool,
}

impl Learnt {
    pub fn note_created(&mut self, id: LoadBalancerId) {
        self.serving_this_cluster.insert(id);
    }

    /// For an owner that is long gone. What is known of a load balancer that others still use stays.
    pub fn forget(&mut self, owner: &Uid, exists: impl Fn(&LoadBalancerId) -> bool) {
        self.usable_by.retain(|(_, user)| user != owner);
        for id in self.seen_here.remove(owner).into_iter().flatten().filter(|id| !exists(id)) {
            self.owned.remove(&id);
            self.serving_this_cluster.remove(&id);
        }
    }
}

/// What one reconcile has read directly, so that planning again after each step does not read it again.
pub struct DirectReads {
    pub(super) began: Instant,
    pub(super) foreign: HashMap<LoadBalancerId, Ownership>,
    pub(super) missing: HashSet<LoadBalancerId>,
    /// By reference: why it cannot be read, or `None` if it can.
    pub(super) certificates: HashMap<String, Option<String>>,
    /// Those of the whole project, once a certificate is about to be deleted.
    pub all_listeners: Vec<Listener>,
    /// Why Barbican's secrets could not be listed.
    pub(super) barbican_failure: Option<String>,
    /// The load balancers whose members' ports have been read.
    pub(super) member_ports: HashSet<LoadBalancerId>,
    /// The pools whose members have been read for their operating status.
    pub(super) member_health: HashSet<PoolId>,
    /// Whether the security group of a namesake may be another cluster's.
    pub(super) groups_elsewhere: HashMap<SecurityGroupId, bool>,
    /// Published addresses that were asked after, as the list of floating IPs lacked them.
    pub(super) floating_ips: HashSet<IpAddr>,
    /// Owners as the API server has them, where the watch has not caught up.
    pub newer_owners: Vec<Arc<Owner>>,
}

impl DirectReads {
    pub fn begin() -> Self {
        Self {
            began: Instant::now(),
            foreign: HashMap::new(),
            missing: HashSet::new(),
            certificates: HashMap::new(),
            all_listeners: Vec::new(),
            barbican_failure: None,
            member_ports: HashSet::new(),
            member_health: HashSet::new(),
            groups_elsewhere: HashMap::new(),
            floating_ips: HashSet::new(),
            newer_owners: Vec::new(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_owner_is_forgotten_with_those_of_its_load_balancers_that_are_gone() {
        let ids: HashSet<LoadBalancerId> = ["gone".into(), "shared".into()].into();
        let mut learnt = Learnt { owned: ids.clone(), serving_this_cluster: ids.clone(), ..Learnt::default() };
        learnt.seen_here = [("web".into(), ids), ("db".into(), HashSet::new())].into();
        learnt.usable_by.insert(("shared".into(), "web".into()));

        learnt.forget(&"web".into(), |id| id.as_str() == "shared");

        assert_eq!(learnt.seen_here.keys().map(Uid::as_str).collect::<Vec<_>>(), ["db"]);
        assert_eq!([learnt.owned, learnt.serving_this_cluster], [["shared".into()].into(), ["shared".into()].into()]);
        assert!(learnt.usable_by.is_empty());
    }
}
