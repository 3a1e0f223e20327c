//! Whether a port has a health monitor, of which type, and with which settings.

use super::port::{DesiredListener, PresentMonitor};
use crate::balancer::capabilities::Feature;
use crate::balancer::names::ChildKind;
use crate::balancer::plan::members::MonitorPort;
use crate::balancer::spec::{Family, Setting, Transport};
use crate::balancer::tags;
use crate::openstack::octavia::{MonitorAttributes, MonitorSettings, MonitorType, NonDefault, Pool};

/// That of Xena. Earlier versions of the `ovn` provider refuse a monitor.
const FIRST_API_WITH_OVN_MONITORS: (u32, u32) = (2, 24);

/// What probes a pool's members.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Probe {
    /// The settings are unclear, so whatever is there stays.
    Unchanged,
    None,
    Monitor {
        kind: MonitorType,
        port: MonitorPort,
    },
}

impl Probe {
    pub fn monitor_type(self) -> Option<MonitorType> {
        match self {
            Self::Monitor { kind, .. } => Some(kind),
            Self::Unchanged | Self::None => None,
        }
    }

    pub fn monitor_port(self) -> MonitorPort {
        match self {
            Self::Unchanged => MonitorPort::Unchanged,
            Self::None => MonitorPort::Traffic,
            Self::Monitor { port, .. } => port,
        }
    }
}

impl DesiredListener<'_> {
    /// Why the `ovn` provider can have no monitor on this port.
    pub fn why_no_monitor(&self) -> Option<&'static str> {
        if !self.input.capabilities.ovn {
            None
        } else if self.input.spec.wants_pods() {
            Some("the ovn provider sends nothing to pods that it is to monitor")
        } else if self.port.key.transport == Transport::Sctp {
            Some("the ovn provider cannot monitor SCTP")
        } else {
            None
        }
    }

    /// Whether a setting asks for one.
    pub fn asks_for_a_monitor(&self) -> bool {
        let asked = &self.port.monitor;
        asked.enabled.resolve(None).unwrap_or(asked.path.resolve(None).is_some())
    }

    fn leaves_it_to_the_default(&self) -> bool {
        self.port.monitor.enabled.resolve(None).is_none() && !self.asks_for_a_monitor()
    }

    fn has_the_default_monitor(&self) -> bool {
        if !self.leaves_it_to_the_default() {
            return false;
        }
        if self.input.spec.is_local() {
            return self.has_our_defaults && !self.forgoes_the_default_monitor();
        }
        // A probe of a UDP port takes the silence of a dead Node for health.
        self.has_monitors_by_default && self.port.is_tcp() && self.is_known_to_probe_well()
    }

    /// A monitor that finds every member down is worse than none.
    fn is_known_to_probe_well(&self) -> bool {
        let capabilities = self.input.capabilities;
        if capabilities.ovn {
            return capabilities.version >= FIRST_API_WITH_OVN_MONITORS && self.served_families == [Family::V4];
        }
        !capabilities.unknown_provider
    }

    /// Some vendors' providers ignore a member's monitor port, and would find every member down. A monitor that is
    /// there already stays.
    pub fn forgoes_the_default_monitor(&self) -> bool {
        self.leaves_it_to_the_default()
            && self.input.spec.is_local()
            && self.has_our_defaults
            && self.input.capabilities.unknown_provider
            && self.present_monitor != PresentMonitor::OnAMonitorPort
    }

    /// `pool` is `None` while it does not exist.
    pub fn probe(&self, pool: Option<&Pool>) -> Probe {
        let asked = &self.port.monitor;
        let spec = self.input.spec;
        let is_unclear = asked.enabled.is_frozen() || asked.path.is_frozen() || spec.member_type.is_frozen();
        if pool.is_some() && is_unclear {
            return Probe::Unchanged;
        }
        let has_path = asked.path.resolve(None).is_some();
        let health_port = if spec.wants_pods() { None } else { spec.health_port };
        let is_on = self.asks_for_a_monitor() || self.has_the_default_monitor();
        if !is_on || self.why_no_monitor().is_some() {
            return Probe::None;
        }
        if has_path {
            return Probe::Monitor { kind: MonitorType::Http, port: MonitorPort::Traffic };
        }
        if let Some(health_port) = health_port
            && self.can_probe_with_http()
        {
            return Probe::Monitor { kind: MonitorType::Http, port: MonitorPort::Other(health_port) };
        }
        let kind = match self.port.key.transport {
            Transport::Tcp => MonitorType::Tcp,
            Transport::Udp => MonitorType::UdpConnect,
            Transport::Sctp => MonitorType::Sctp,
        };
        Probe::Monitor { kind, port: MonitorPort::Traffic }
    }

    fn can_probe_with_http(&self) -> bool {
        let capabilities = self.input.capabilities;
        // After a restart, only the tag on the monitor tells of the refusal.
        let lacks_monitor_ports = capabilities.ovn
            || self.input.observed.attempts.refusals.monitor_ports
            || self.present_monitor == PresentMonitor::InPlaceOfAMonitorPort;
        !lacks_monitor_ports
            && (self.port.key.transport != Transport::Udp || capabilities.has(Feature::HttpMonitorOnUdp))
    }

    pub fn new_monitor(&self, kind: MonitorType) -> MonitorAttributes {
        MonitorAttributes { kind, settings: NonDefault(self.monitor(kind, None)) }
    }

    pub fn monitor(&self, kind: MonitorType, current: Option<&MonitorSettings>) -> MonitorSettings {
        let asked = &self.port.monitor;
        let mut new = match current {
            Some(current) => current.clone(),
            None => MonitorSettings { tags: self.ownership_tags(), ..MonitorSettings::default() },
        };
        if self.input.observed.attempts.refusals.monitor_ports && self.input.capabilities.has(Feature::Tags) {
            tags::add(&mut new.tags, tags::NO_MONITOR_PORT);
        }
        new.delay = Some(asked.delay.resolve(new.delay));
        new.timeout = Some(asked.timeout.resolve(new.timeout));
        new.max_retries = Some(asked.retries.resolve(new.max_retries));
        new.max_retries_down = Some(asked.retries_down.resolve(new.max_retries_down));

        // The Go controller compared neither path nor codes, so its monitors keep theirs until one is asked for.
        let is_http = kind == MonitorType::Http;
        let path = asked.path.resolve(None);
        let asks_for_path_or_codes = is_http && (path.is_some() || matches!(asked.codes, Setting::Is(Some(_))));
        if asks_for_path_or_codes {
            self.add_ownership_tags(&mut new.tags);
        }
        let is_ours = current.is_none() || asks_for_path_or_codes || tags::OWNER.first(&new.tags).is_some();
        if is_ours {
            new.name = self.name(ChildKind::Monitor);
        }
        if is_ours && is_http {
            let codes = asked.codes.resolve(current.map(|current| current.expected_codes.clone()));
            new.http_method = Some("GET".into());
            new.url_path = Some(path.unwrap_or_else(|| "/healthz".into()));
            new.expected_codes = Some(codes.unwrap_or_else(|| "200".into()));
        }
        new
    }
}
