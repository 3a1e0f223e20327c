//! Everything that a plan is made from, apart from the owner itself.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;

use super::capabilities::Capabilities;
use super::certificate::Certificate;
use super::endpoints::{Endpoint, EndpointSlice, EndpointState, EndpointsUnknown, RefusedEndpoint};
use super::host::Host;
use super::node::Node;
use super::observed_load_balancer::ObservedLoadBalancer;
use super::owner::Owner;
use super::refusals::Refusals;
use super::served_cluster::Doubt;
use super::stored_certificate::StoredCertificate;
use crate::cloud::inventory::index::Key;
use crate::cloud::inventory::network::key_of_port;
use crate::cloud::inventory::snapshot::Snapshot;
use crate::model::ids::{ListenerId, LoadBalancerId, MonitorId, PoolId, SecretId, ServerId, SubnetId, Uid};
use crate::openstack::neutron::{FloatingIp, Network, Port, SecurityGroup, Subnet};
use crate::openstack::octavia::LoadBalancer;

#[derive(Clone, Debug, Default)]
pub struct Observed {
    pub now: Timestamp,
    pub octavia_version: (u32, u32),
    pub neutron_has_tags: bool,
    /// No quota can refuse one. It is read only for an owner that has no load balancer.
    pub monitors_are_unlimited: bool,
    /// False while "not found" may only mean that the credentials are for another project.
    pub right_project: bool,
    /// Set while what the owner has, or would get, may be another cluster's. Then nothing is written to the cloud.
    pub doubt: Option<Doubt>,
    /// `--take-over-until` is in force.
    pub taking_over: bool,
    /// It is outside the window for adoption.
    pub adoption_is_put_off: bool,
    /// Servers of this cluster, to be recorded on the owner.
    pub servers_to_record: Vec<ServerId>,
    pub other_owners: Vec<Arc<Owner>>,
    /// The UIDs of owners of the same name that were let go a short while ago.
    pub predecessors: Vec<Uid>,

    /// All load balancers of the project.
    pub balancers: Snapshot<LoadBalancer>,
    /// The candidates that are ours to use, in the order of [`super::ownership::candidates`].
    pub usable: Vec<ObservedLoadBalancer>,
    /// The candidates that are not.
    pub foreign: Vec<ForeignLoadBalancer>,
    /// Set when the recorded id names nothing.
    pub vanished: Option<Vanished>,

    pub hosts: Vec<Host>,
    /// The Nodes that the selector chooses and that are not this cloud's. Their ports are not read.
    pub hosts_elsewhere: Vec<Host>,
    /// For pods as members: the owner's slices, without the endpoints that are no pods.
    pub slices: Option<Result<Vec<EndpointSlice>, EndpointsUnknown>>,
    /// The endpoints that were left out of `slices`.
    pub refused_endpoints: Vec<RefusedEndpoint>,
    /// The servers of the endpoints' Nodes, by the Nodes' names.
    pub servers_of_pods: HashMap<String, ServerId>,
    /// Those of the endpoints' Nodes that are not this cloud's, by name.
    pub nodes_of_pods_elsewhere: HashMap<String, Arc<Node>>,
    /// For `Local` on `ovn`: the names of the Nodes that have a pod.
    pub nodes_with_pods: Option<Result<BTreeSet<String>, EndpointsUnknown>>,

    pub subnets: Vec<Arc<Subnet>>,
    /// The credentials may not list subnets, so `subnets` has only those that are known by id.
    pub subnet_list_is_forbidden: bool,
    /// The member subnet, or that of a Node with no port there, if it is the project's own and has no router.
    pub subnet_without_router: Option<SubnetId>,
    /// Read only when a floating IP is needed and no network is named.
    pub external_networks: Vec<Network>,
    pub floating_ips: Snapshot<FloatingIp>,
    pub security_groups: Vec<Arc<SecurityGroup>>,
    /// They are managed, and the credentials may not list them.
    pub security_groups_are_forbidden: bool,
    /// `subnets` has only those that were read by id.
    pub subnets_are_forbidden: bool,
    /// The servers' ports that carry the owner's security group.
    pub ports_in_security_group: Vec<Port>,
    /// By reference, with the reason.
    pub unreadable_certificates: BTreeMap<String, String>,

    pub tls_secrets: TlsSecrets,
    pub stored_certificates: StoredCertificates,
    pub attempts: EarlierAttempts,
}

/// The Secrets that an owner names, by name. Each gives a certificate, or the reason why not.
pub type TlsSecrets = BTreeMap<String, Result<Arc<Certificate>, String>>;

#[derive(Clone, Debug, Default)]
pub struct StoredCertificates {
    /// Why Barbican's list is not known, if the owner needs it.
    pub unknown: Option<String>,
    /// Those that were stored for the owner, or for an earlier one of its name whose load balancer it has.
    pub own: Vec<StoredCertificate>,
    /// Of those, the ones that any listener has or that a Service names by its reference.
    pub in_use: HashSet<SecretId>,
}

#[derive(Clone, Debug)]
pub struct ForeignLoadBalancer {
    pub balancer: Arc<LoadBalancer>,
    /// Why it is left alone.
    pub why: String,
}

#[derive(Clone, Debug, Default)]
pub struct Vanished {
    /// This process has seen the owner on it.
    pub was_used: bool,
    /// The ports that now have an address which the owner publishes as its VIP.
    pub ports_at_vips: Vec<Port>,
}

/// What only this process knows, from its own writes for the owner.
#[derive(Clone, Debug, Default)]
pub struct EarlierAttempts {
    /// Octavia has refused to create the load balancer in one call. Each such refusal leaks a VIP port, so the
    /// next attempt builds it child by child.
    pub create_was_refused: bool,
    /// The `ovn` provider is too old for the algorithm `SOURCE_IP`.
    pub source_ip_was_refused: bool,
    pub refusals: Refusals,
    /// Of the unlocked load balancers that were locked a short while ago, whoever's write that was.
    pub last_locks: HashMap<LoadBalancerId, LastLock>,
    /// How often each child in `ERROR` has been updated in vain.
    pub repairs: HashMap<RepairTarget, u32>,
    /// For how long a create whose answer was lost may still bring a load balancer.
    pub create_may_land: Option<Duration>,
    /// This process sent the create, and the spec has not been edited since.
    pub created_as_specified: bool,
    /// The spec may have been edited since it was last seen to be in effect.
    pub may_be_edited: bool,
    /// Set for a while after the owner gave up its address for an exchange in vain.
    pub may_give_way_in: Option<Duration>,
}

#[derive(Clone, Copy, Debug)]
pub struct LastLock {
    pub lasted: Duration,
    pub ended_ago: Duration,
}

/// What is in `ERROR`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum RepairTarget {
    Listener(ListenerId),
    Pool(PoolId),
    Monitor(MonitorId),
    MembersOf(PoolId),
}

impl Observed {
    pub fn capabilities(&self, provider: &str) -> Capabilities {
        Capabilities::new(self.octavia_version, provider)
    }

    pub fn subnet(&self, id: &SubnetId) -> Option<&Subnet> {
        self.subnets.iter().map(Arc::as_ref).find(|subnet| subnet.id == *id)
    }

    /// The endpoints of the pods that wait to be members, each with its pod's UID.
    pub fn gated_endpoints(&self) -> impl Iterator<Item = (&Uid, &Endpoint)> {
        let endpoints = self.slices.iter().flatten().flatten().flat_map(|slice| &slice.endpoints);
        endpoints.filter_map(|endpoint| match &endpoint.state {
            EndpointState::Gated(uid) => Some((uid, endpoint)),
            _ => None,
        })
    }

    /// A port can have one from each external network.
    pub fn floating_ips_on<'a>(&'a self, balancer: &LoadBalancer) -> impl Iterator<Item = &'a FloatingIp> + use<'a> {
        let vip_port = balancer.vip_port_id.clone();
        let found = self.floating_ips.with(key_of_port(Some(&vip_port)));
        found.filter(move |ip| ip.is_attached() && ip.port_id.as_ref() == Some(&vip_port))
    }

    pub fn floating_ip_on(&self, balancer: &LoadBalancer) -> Option<&FloatingIp> {
        self.floating_ips_on(balancer).next()
    }

    pub fn floating_ip_at(&self, address: IpAddr) -> Option<&FloatingIp> {
        self.floating_ips.with(Key::address(address)).find(|ip| ip.address == address)
    }

    pub fn unattached_floating_ips(&self) -> impl Iterator<Item = &FloatingIp> {
        self.floating_ips.with(key_of_port(None)).filter(|ip| !ip.is_attached())
    }

    /// Whether the owner publishes a VIP of the load balancer, or a floating IP that is attached to it.
    pub fn is_published_by(&self, owner: &Owner, balancer: &LoadBalancer) -> bool {
        let vips = balancer.vips().map(|(vip, _)| vip);
        let floating_ips = self.floating_ips_on(balancer).map(|ip| ip.address);
        vips.chain(floating_ips).any(|address| owner.publishes(address))
    }
}
