//! What is stored on an owner between reconciles. This program has no state of its own, so this and the cloud
//! resources are all that a restart has to go on.

use std::fmt;
use std::net::IpAddr;

use jiff::Timestamp;

use super::deferred::DeferredSettings;
use super::reasons;
use crate::model::ids::{LoadBalancerId, ServerId};

#[derive(Clone, Debug, Default)]
pub struct Recorded {
    /// It has been served in this very project and region.
    pub records_this_scope: bool,
    /// Whoever wrote it. It need not be a valid id.
    pub balancer_id: Option<LoadBalancerId>,
    /// The id of an earlier load balancer, which the owner's manifest still holds.
    pub outdated_id: Option<LoadBalancerId>,
    /// The id that we wrote ourselves, until the owner has an address.
    pub provisioning_id: Option<LoadBalancerId>,
    /// An address was recorded at some time, even if it can no longer be read.
    pub has_had_an_address: bool,
    /// Whoever may edit the owner can write this, so it counts for less than `published`.
    pub last_address: Option<IpAddr>,
    pub published: Option<Published>,
    pub deferred: Option<DeferredSettings>,
    /// Format 1 wrote `deferred`. It looked for fewer differences, so some may be missing there.
    pub deferred_is_of_format_1: bool,
    pub replacements: Option<Replacements>,
    /// Barbican may hold copies of its TLS Secrets.
    pub has_stored_certificates: bool,
    /// Servers of the cluster that the owner belongs to.
    pub servers: Vec<ServerId>,
    /// The reason that was last reported for whether the settings are in effect.
    pub configured_reason: Option<String>,
    /// The reason that was last reported for not being ready, unless it has become ready since.
    pub not_ready_reason: Option<String>,
}

/// What the owner's status tells clients.
#[derive(Clone, Debug, Default)]
pub struct Published {
    pub addresses: Vec<IpAddr>,
    pub has_hostname: bool,
    /// An address has the `ipMode` `VIP`, by which pods that call it reach the members directly.
    pub has_vip_mode: bool,
}

impl Recorded {
    pub fn published_addresses(&self) -> impl Iterator<Item = IpAddr> {
        let direct = self.published.iter().flat_map(|published| published.addresses.iter().copied());
        let has_hostname = self.published.as_ref().is_some_and(|published| published.has_hostname);
        let behind_hostname = if has_hostname { self.last_address } else { None };
        direct.chain(behind_hostname)
    }

    pub fn has_in_its_status(&self, address: IpAddr) -> bool {
        self.published.as_ref().is_some_and(|published| published.addresses.contains(&address))
    }

    /// OpenStack has refused one of its steps.
    pub fn is_failing(&self) -> bool {
        matches!(self.configured_reason.as_deref(), Some(reasons::SYNC_FAILED | reasons::UPDATE_FAILED))
    }

    /// It waits for an address that another owner has, and for nothing else.
    pub fn waits_for_an_address(&self) -> bool {
        self.configured_reason.as_deref() == Some(reasons::ADDRESS_IN_USE)
    }
}

/// Something that a plan needs stored on the owner before its first step. `None` removes it.
#[derive(Clone, Debug, PartialEq)]
pub enum Record {
    BalancerId { id: LoadBalancerId, provisioning_id: Option<LoadBalancerId> },
    Deferred(Option<DeferredSettings>),
    Replacements(Option<Replacements>),
    HasStoredCertificates(bool),
}

/// How often a load balancer in `ERROR` was replaced, which one last, and when.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Replacements {
    pub count: u32,
    pub last_id: LoadBalancerId,
    pub last_time: Timestamp,
}

impl Replacements {
    /// Reads the stored form, `<count>,<id>,<time>`.
    pub fn parse(text: &str) -> Option<Self> {
        let mut fields = text.split(',');
        let count = fields.next()?.parse().ok()?;
        let last_id = fields.next()?.into();
        let last_time = fields.next()?.parse().ok()?;
        Some(Self { count, last_id, last_time })
    }
}

impl fmt::Display for Replacements {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{},{:.0}", self.count, self.last_id, self.last_time)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replacements_are_read_as_they_were_stored() {
        let stored = "2,00000000-0000-4000-8000-00000000001b,2026-03-01T12:00:00Z";
        let replacements = Replacements::parse(stored).unwrap();
        assert_eq!(replacements.count, 2);
        assert_eq!(replacements.to_string(), stored);

        for damaged in ["", "2", "two,id,2026-03-01T12:00:00Z", "2,id,yesterday"] {
            assert_eq!(Replacements::parse(damaged), None, "{damaged}");
        }
    }
}
