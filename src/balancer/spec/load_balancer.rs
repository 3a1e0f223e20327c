//! What an owner asks of its load balancer as a whole.

use std::collections::BTreeSet;
use std::net::IpAddr;
use std::time::Duration;

use ipnet::IpNet;

use super::networks::Networks;
use super::port::{PortSpec, Tls};
use super::selector::Selector;
use super::setting::Setting;
use crate::model::ids::{FlavorId, LoadBalancerId};
use crate::model::problem::Problem;
use crate::openstack::octavia::OVN;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Family {
    #[default]
    V4,
    V6,
}

impl Family {
    pub fn of(address: IpAddr) -> Self {
        if address.is_ipv4() { Self::V4 } else { Self::V6 }
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::V4 => "IPv4",
            Self::V6 => "IPv6",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum MemberType {
    #[default]
    Node,
    Pod,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ShareGroup {
    pub namespace: String,
    pub name: String,
}

impl ShareGroup {
    pub fn key(&self) -> String {
        format!("{}/{}", self.namespace, self.name)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct LoadBalancerSpec {
    pub family: Family,
    pub second_family: Option<Family>,
    pub both_families_required: bool,
    pub internal: Setting<bool>,
    /// Empty means everyone.
    pub ranges: Setting<Vec<IpNet>>,
    /// `spec.loadBalancerIP`.
    pub pinned_ip: Option<IpAddr>,
    pub hostname: Setting<Option<String>>,
    pub networks: Networks,
    /// `None` leaves the choice to Octavia.
    pub provider: Option<String>,
    /// The provider comes from the annotation, and not from cloud.conf.
    pub chooses_provider: bool,
    pub flavor: Option<FlavorId>,
    pub zone: Option<String>,
    /// For the load balancer itself.
    pub tags: Setting<Vec<String>>,
    pub keep_floating_ip: bool,
    pub protected: bool,
    pub replace_on_error: bool,
    pub replace_on_change: bool,
    /// The id in the annotation, whoever wrote it.
    pub balancer_id: Option<LoadBalancerId>,
    pub group: Setting<Option<ShareGroup>>,
    pub share_with: Vec<String>,
    pub selector: Selector,
    pub member_type: Setting<MemberType>,
    pub drain_period: Duration,
    pub affinity: bool,
    pub affinity_seconds: u32,
    /// `healthCheckNodePort`, under `externalTrafficPolicy: Local`.
    pub health_port: Option<u16>,
    pub ports: Vec<PortSpec>,
    /// There were too many to parse, so `ports` is empty and says nothing about the listeners.
    pub too_many_ports: bool,
    pub problems: Vec<Problem>,
}

impl LoadBalancerSpec {
    pub fn keeps_address(&self) -> bool {
        self.keep_floating_ip || self.protected
    }

    pub fn asks_for_tags(&self) -> bool {
        let of_ports = self.ports.iter().flat_map(|port| [&port.listener_tags, &port.pool_tags]);
        of_ports.chain([&self.tags]).any(|tags| *tags != Setting::default())
    }

    pub fn asks_for_ovn(&self) -> bool {
        self.provider.as_deref() == Some(OVN)
    }

    /// The names of the Secrets of all ports.
    pub fn tls_secrets(&self) -> BTreeSet<String> {
        self.tls_settings().flat_map(|tls| &tls.secrets).cloned().collect()
    }

    pub fn certificate_references(&self) -> impl Iterator<Item = &String> {
        self.tls_settings().flat_map(Tls::references)
    }

    fn tls_settings(&self) -> impl Iterator<Item = &Tls> {
        self.ports.iter().filter_map(|port| port.tls.known()?.as_ref())
    }

    pub fn wants_pods(&self) -> bool {
        self.member_type == Setting::Is(MemberType::Pod)
    }

    /// `externalTrafficPolicy: Local`, with Nodes as members.
    pub fn is_local(&self) -> bool {
        self.health_port.is_some() && !self.wants_pods()
    }

    /// For pods as members or, on `ovn`, for a `Local` UDP or SCTP port. A TCP port there does without them if it must.
    pub fn may_need_slices(&self) -> bool {
        self.wants_pods() || (self.is_local() && self.ports.iter().any(|port| !port.is_tcp()))
    }

    /// Whether the ranges leave anybody out.
    pub fn restricts_sources(&self) -> bool {
        let Setting::Is(ranges) = &self.ranges else { return false };
        let is_open = |family| ranges.iter().any(|range| range.prefix_len() == 0 && Family::of(range.addr()) == family);
        let is_open_to_all = is_open(self.family) && self.second_family.is_none_or(is_open);
        !ranges.is_empty() && !is_open_to_all
    }

    /// The id does not count, as we record that ourselves.
    pub fn asks_the_same_as(&self, other: &Self) -> bool {
        if self.balancer_id == other.balancer_id {
            return self == other;
        }
        *other == Self { balancer_id: other.balancer_id.clone(), ..self.clone() }
    }
}
