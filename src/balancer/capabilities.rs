//! What a load balancer can do, by Octavia's API version and its provider. What only a refusal shows is in
//! `refusals`.

use crate::openstack::octavia::OVN;

/// The providers whose ways are known. All but `ovn` take whatever their API version has.
const KNOWN_PROVIDERS: [&str; 5] = ["amphora", "amphorav2", "octavia", "f5", OVN];
/// Those of them that are Octavia's own driver.
const AMPHORA_PROVIDERS: [&str; 3] = ["amphora", "amphorav2", "octavia"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Capabilities {
    pub version: (u32, u32),
    pub amphora: bool,
    pub ovn: bool,
    /// It is a vendor's, or the cloud's default for a load balancer that does not exist yet.
    pub unknown_provider: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Feature {
    /// TLS, HTTP and the PROXY protocol.
    Proxying,
    Weights,
    Timeouts,
    Tags,
    Flavors,
    BackendTls,
    AdditiveBatch,
    AllowedCidrs,
    Zones,
    /// A batch that leaves a pool without members.
    EmptyBatch,
    TlsCiphers,
    HttpMonitorOnUdp,
    TlsVersions,
    ProxyV2,
    Sctp,
    AdditionalVips,
}

impl Feature {
    fn is_on_ovn(self) -> bool {
        matches!(self, Self::Tags | Self::AdditiveBatch | Self::EmptyBatch | Self::Sctp | Self::AdditionalVips)
    }

    /// Of API 2.
    fn first_minor_version(self, is_ovn: bool) -> u32 {
        match self {
            Self::Proxying | Self::Weights => 0,
            Self::Timeouts => 1,
            Self::Tags => 5,
            Self::Flavors => 6,
            Self::BackendTls => 8,
            Self::AdditiveBatch => 11,
            Self::AllowedCidrs => 12,
            Self::Zones | Self::EmptyBatch => 14,
            Self::TlsCiphers => 15,
            Self::HttpMonitorOnUdp => 16,
            Self::TlsVersions => 17,
            Self::ProxyV2 => 22,
            Self::Sctp => 23,
            // Before 2024.1, the provider takes them and gives them no address.
            Self::AdditionalVips if is_ovn => 28,
            Self::AdditionalVips => 26,
        }
    }
}

impl Capabilities {
    pub fn new(version: (u32, u32), provider: &str) -> Self {
        Self {
            version,
            amphora: AMPHORA_PROVIDERS.contains(&provider),
            ovn: provider == OVN,
            unknown_provider: !KNOWN_PROVIDERS.contains(&provider),
        }
    }

    /// From 2024.1 on.
    pub fn limits_bodies(self) -> bool {
        self.version >= (2, 28)
    }

    /// Some releases with this version take `allowed_cidrs` only in the family of the main VIP.
    pub fn may_refuse_cidrs_of_additional_vips(self) -> bool {
        self.version == (2, 26)
    }

    pub fn has(self, feature: Feature) -> bool {
        self.version >= (2, feature.first_minor_version(self.ovn)) && (feature.is_on_ovn() || !self.ovn)
    }

    /// Why `feature` is missing, to end a sentence with; `None` if it is there.
    pub fn lacks(self, feature: Feature) -> Option<String> {
        if self.has(feature) {
            return None;
        }
        if self.ovn && !feature.is_on_ovn() {
            return Some("the ovn provider does not support it".into());
        }
        let (major, minor) = self.version;
        let needed = feature.first_minor_version(self.ovn);
        Some(format!("it needs Octavia API 2.{needed}, and this cloud has {major}.{minor}"))
    }
}

/// Octavia has had three names for the amphora provider, and may store another than it was given.
pub fn is_same_provider(first: &str, second: &str) -> bool {
    let is_amphora = |name: &str| matches!(name, "amphora" | "amphorav2" | "octavia");
    first == second || (is_amphora(first) && is_amphora(second))
}
