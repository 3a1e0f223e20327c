//! A port's protocols, and what else its listener, pool and monitor all depend on.

use crate::balancer::capabilities::Feature;
use crate::balancer::names::ChildKind;
use crate::balancer::observed_load_balancer::ObservedLoadBalancer;
use crate::balancer::plan::asked_tags;
use crate::balancer::plan::input::PlanInput;
use crate::balancer::plan::ovn;
use crate::balancer::plan::subnets::Subnets;
use crate::balancer::spec::{Family, PortSpec, Proxy, Setting, Transport};
use crate::balancer::tags;
use crate::balancer::tags::Tag;
use crate::balancer::user_tags::AskedTags;
use crate::openstack::octavia::{Listener, ListenerProtocol, Pool, PoolProtocol};

pub(super) const FORWARDED_FOR: &str = "X-Forwarded-For";

pub struct DesiredListener<'a> {
    pub(super) input: PlanInput<'a>,
    pub port: &'a PortSpec,
    pub listener_protocol: ListenerProtocol,
    pub pool_protocol: PoolProtocol,
    /// The families of the load balancer's addresses.
    pub(super) vip_families: Vec<Family>,
    /// Those in which this Service is served.
    pub(super) served_families: Vec<Family>,
    /// Defaults that differ from the Go controller's apply only to what we create.
    pub(super) has_our_defaults: bool,
    /// See [`tags::MONITORS`].
    pub(super) has_monitors_by_default: bool,
    pub(super) a_sharer_has_affinity: bool,
    pub(super) present_monitor: PresentMonitor,
    balancer_tags: Vec<String>,
}

/// How the port's members are probed now.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum PresentMonitor {
    OnAMonitorPort,
    /// Its tag says that the provider has refused monitor ports.
    InPlaceOfAMonitorPort,
    OtherOrNone,
}

impl PresentMonitor {
    fn of(target: &ObservedLoadBalancer, pool: &Pool) -> Self {
        let Some(monitor) = target.monitor_of(pool) else { return Self::OtherOrNone };
        let members = target.members_of(pool);
        if monitor.settings.tags.iter().any(|tag| tag == tags::NO_MONITOR_PORT) {
            Self::InPlaceOfAMonitorPort
        } else if members.is_empty() || members.iter().any(|member| member.monitor_port.is_some()) {
            Self::OnAMonitorPort
        } else {
            Self::OtherOrNone
        }
    }
}

impl<'a> DesiredListener<'a> {
    pub fn on_a_new_load_balancer(input: PlanInput<'a>, port: &'a PortSpec, subnets: &Subnets) -> Self {
        let listener_protocol = listener_protocol(port, None);
        Self {
            input,
            port,
            listener_protocol,
            pool_protocol: pool_protocol(port, listener_protocol, None),
            vip_families: subnets.families().collect(),
            served_families: subnets.families().collect(),
            has_our_defaults: true,
            has_monitors_by_default: true,
            a_sharer_has_affinity: false,
            present_monitor: PresentMonitor::OtherOrNone,
            balancer_tags: Vec::new(),
        }
    }

    /// `listener` is the one that the port has on this load balancer.
    pub fn on(
        target: &ObservedLoadBalancer,
        listener: Option<&Listener>,
        input: PlanInput<'a>,
        port: &'a PortSpec,
        subnets: &Subnets,
    ) -> Self {
        let pool = listener.and_then(|listener| target.pool_of(listener));
        let listener_protocol = listener_protocol(port, listener);
        Self {
            input,
            port,
            listener_protocol,
            pool_protocol: pool_protocol(port, listener_protocol, pool),
            vip_families: target.balancer.vips().map(|(vip, _)| Family::of(vip)).collect(),
            served_families: subnets.families().collect(),
            has_our_defaults: target.created_by_us(),
            has_monitors_by_default: tags::of_load_balancer(&target.balancer).contains(&tags::MONITORS),
            a_sharer_has_affinity: ovn::a_sharer_has_affinity(target, port.key.transport),
            present_monitor: pool.map_or(PresentMonitor::OtherOrNone, |pool| PresentMonitor::of(target, pool)),
            balancer_tags: target.balancer.tags.clone(),
        }
    }

    pub fn is_proxied(&self) -> bool {
        matches!(self.pool_protocol, PoolProtocol::Proxy | PoolProtocol::ProxyV2)
    }

    pub fn terminates_tls(&self) -> bool {
        self.listener_protocol == ListenerProtocol::TerminatedHttps
    }

    pub fn name(&self, kind: ChildKind) -> String {
        self.input.owner.names.child(kind, self.port.index)
    }

    /// `adopted` is the kind of record that the adoption made of this kind of child's tags.
    pub(super) fn apply_asked_tags(&self, asked: &AskedTags, adopted: Tag, tags: &mut Vec<String>) {
        if self.input.capabilities.has(Feature::Tags) {
            asked_tags::apply_to_child(self.input.owner, asked, adopted, &self.balancer_tags, tags);
        }
    }

    /// Those of a new child.
    pub(super) fn ownership_tags(&self) -> Vec<String> {
        let mut tags = Vec::new();
        self.add_ownership_tags(&mut tags);
        tags
    }

    pub(super) fn add_ownership_tags(&self, tags: &mut Vec<String>) {
        if self.input.capabilities.has(Feature::Tags) {
            self.input.owner.cluster.stamp(tags, self.input.owner.uid());
        }
    }
}

fn listener_protocol(port: &PortSpec, current: Option<&Listener>) -> ListenerProtocol {
    let terminates_tls = match &port.tls {
        Setting::Is(tls) => tls.is_some(),
        Setting::Frozen(_) => current.is_some_and(|listener| listener.protocol == ListenerProtocol::TerminatedHttps),
    };
    if terminates_tls {
        return ListenerProtocol::TerminatedHttps;
    }
    let has_the_header = current.map(|listener| listener.settings.insert_headers.contains_key(FORWARDED_FOR));
    if port.forwarded_for.resolve(has_the_header) {
        return ListenerProtocol::Http;
    }
    match port.key.transport {
        Transport::Tcp => ListenerProtocol::Tcp,
        Transport::Udp => ListenerProtocol::Udp,
        Transport::Sctp => ListenerProtocol::Sctp,
    }
}

fn pool_protocol(port: &PortSpec, listener_protocol: ListenerProtocol, current: Option<&Pool>) -> PoolProtocol {
    match port.proxy.resolve(current.map(proxy_of)) {
        Some(Proxy::V1) => PoolProtocol::Proxy,
        Some(Proxy::V2) => PoolProtocol::ProxyV2,
        None => match listener_protocol {
            ListenerProtocol::Http | ListenerProtocol::TerminatedHttps => PoolProtocol::Http,
            ListenerProtocol::Tcp => PoolProtocol::Tcp,
            ListenerProtocol::Udp => PoolProtocol::Udp,
            ListenerProtocol::Sctp => PoolProtocol::Sctp,
        },
    }
}

fn proxy_of(pool: &Pool) -> Option<Proxy> {
    if pool.protocol == PoolProtocol::Proxy {
        Some(Proxy::V1)
    } else if pool.protocol == PoolProtocol::ProxyV2 {
        Some(Proxy::V2)
    } else {
        None
    }
}
