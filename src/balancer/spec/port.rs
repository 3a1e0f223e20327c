//! What an owner asks for on one port.

use std::fmt;

use super::setting::Setting;
use crate::openstack::octavia::Listener;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Transport {
    Tcp,
    Udp,
    Sctp,
}

impl Transport {
    /// From a Service's or a listener's protocol. Everything that Octavia proxies runs on TCP.
    pub fn of(protocol: &str) -> Self {
        match protocol {
            "UDP" => Self::Udp,
            "SCTP" => Self::Sctp,
            _ => Self::Tcp,
        }
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Tcp => "TCP",
            Self::Udp => "UDP",
            Self::Sctp => "SCTP",
        }
    }
}

/// What only one listener of a load balancer can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PortKey {
    pub transport: Transport,
    pub number: u16,
}

impl PortKey {
    /// Reads what `Display` writes, such as `UDP/53`.
    pub fn parse(text: &str) -> Option<Self> {
        let (protocol, number) = text.split_once('/')?;
        Some(Self { transport: Transport::of(protocol), number: number.parse().ok()? })
    }

    pub fn of(listener: &Listener) -> Self {
        Self { transport: Transport::of(&listener.protocol), number: listener.protocol_port }
    }
}

impl fmt::Display for PortKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.transport.as_str(), self.number)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Proxy {
    V1,
    V2,
}

/// Apart from the certificate, `None` means that no annotation governs the value.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tls {
    /// With `secrets`, it is empty until the planner has put the first of them here, and the others into `sni`.
    pub certificate: String,
    /// The names of TLS Secrets in the owner's namespace.
    pub secrets: Vec<String>,
    pub sni: Option<Vec<String>>,
    pub versions: Option<Vec<String>>,
    pub ciphers: Option<String>,
    pub to_members: Option<bool>,
    pub members_ca: Option<String>,
}

impl Tls {
    pub fn references(&self) -> impl Iterator<Item = &String> {
        let default = Some(&self.certificate).filter(|reference| !reference.is_empty());
        default.into_iter().chain(self.sni.iter().flatten()).chain(&self.members_ca)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct MonitorSpec {
    /// `None` leaves it to the traffic policy and the path.
    pub enabled: Setting<Option<bool>>,
    pub delay: Setting<i64>,
    pub timeout: Setting<i64>,
    pub retries: Setting<i64>,
    pub retries_down: Setting<i64>,
    pub path: Setting<Option<String>>,
    pub codes: Setting<Option<String>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PortSpec {
    /// The position in `spec.ports`, which is part of names.
    pub index: usize,
    pub name: String,
    pub key: PortKey,
    pub node_port: Option<u16>,
    pub tls: Setting<Option<Tls>>,
    pub forwarded_for: Setting<bool>,
    pub proxy: Setting<Option<Proxy>>,
    /// `None` follows the provider.
    pub method: Setting<Option<String>>,
    pub connection_limit: Setting<i64>,
    pub listener_tags: Setting<Vec<String>>,
    pub pool_tags: Setting<Vec<String>>,

    pub timeouts: Timeouts,
    pub monitor: MonitorSpec,
}

impl PortSpec {
    pub fn is_tcp(&self) -> bool {
        self.key.transport == Transport::Tcp
    }
}

/// In milliseconds.
#[derive(Clone, Debug, PartialEq)]
pub struct Timeouts {
    pub client_data: Setting<i64>,
    pub member_connect: Setting<i64>,
    pub member_data: Setting<i64>,
    pub tcp_inspect: Setting<i64>,
}
