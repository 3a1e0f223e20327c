//! Whether a finished replacement serves as well as the load balancer that has the clients.

use std::collections::BTreeSet;

use jiff::{SignedDuration, Timestamp};

use super::pair::Pair;
use crate::balancer::plan::input::PlanInput;
use crate::balancer::spec::{PortKey, PortSpec};
use crate::openstack::octavia::{Listener, Member, OperatingStatus, Pool};

/// By then a new monitor has found the Nodes that have no pod.
const TIME_FOR_PROBES: SignedDuration = SignedDuration::from_mins(1);
/// An amphora reports its members' health this often, unless the cloud's operator has changed it.
const HEARTBEAT: SignedDuration = SignedDuration::from_secs(10);

/// Each text ends a sentence about the replacement.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum NotServing {
    #[error("it has no listener for port {0}")]
    NoListener(PortKey),
    #[error("the members of port {0} do not answer its probes")]
    Probes(PortKey),
    #[error("the monitor of port {0} has not had the time to find a member that fails")]
    NotProbedYet(PortKey),
    #[error("listener {0} has a setting that was made by hand; put it into the annotation {1}")]
    LacksSetting(PortKey, &'static str),
}

/// Neither load balancer of the pair may be locked.
pub fn check(input: PlanInput, pair: Pair) -> Result<(), NotServing> {
    let old_listeners = pair.old.own_listeners(input.owner);
    let new_listeners = pair.new.own_listeners(input.owner);
    let mut not_probed_yet = None;
    for spec in &input.spec.ports {
        let port = spec.key;
        let new = new_listeners.iter().find(|listener| PortKey::of(listener) == port);
        let Some((new, new_pool)) = new.and_then(|new| Some((new, pair.new.pool_of(new)?))) else {
            return Err(NotServing::NoListener(port));
        };
        let old = old_listeners.iter().find(|listener| PortKey::of(listener) == port);
        let old_pool = old.and_then(|old| pair.old.pool_of(old));

        let lost_by_listener = old.and_then(|old| setting_lost_by_listener(old, new));
        if let Some(annotation) = lost_by_listener.or_else(|| setting_lost_by_pool(old_pool?, new_pool)) {
            return Err(NotServing::LacksSetting(port, annotation));
        }
        let old_members = old_pool.map_or(&[][..], |pool| pair.old.members_of(pool));
        if !members_answer(input, pair, old_members, new_pool) {
            return Err(NotServing::Probes(port));
        }
        if !has_been_probed(input, pair, spec, new_pool) {
            not_probed_yet = Some(NotServing::NotProbedYet(port));
        }
    }
    not_probed_yet.map_or(Ok(()), Err)
}

/// A new monitor takes every member for healthy at first, and any monitor a new member. So one member must have
/// answered for so long that it could have failed. True without a monitor.
fn has_been_probed(input: PlanInput, pair: Pair, port: &PortSpec, new_pool: &Pool) -> bool {
    let Some(monitor) = pair.new.monitor_of(new_pool) else { return true };
    let one_probe = port.monitor.delay.or_default().saturating_add(port.monitor.timeout.or_default());
    let to_fail = SignedDuration::from_secs(one_probe.saturating_mul(port.monitor.retries_down.or_default()));
    let is_long_ago = |time: Option<Timestamp>| {
        time.is_none_or(|time| input.observed.now.duration_since(time) >= to_fail.saturating_add(HEARTBEAT))
    };
    let mut answering = pair.new.members_of(new_pool).iter().filter(|member| member.operating_status.answers_probes());
    is_long_ago(monitor.updated_at.or(monitor.created_at)) && answering.any(|member| is_long_ago(member.created()))
}

/// Only the new listener shows which values are Octavia's defaults.
fn setting_lost_by_listener(old: &Listener, new: &Listener) -> Option<&'static str> {
    // Different protocols mean that the Service has been edited, and the old listener is about to follow.
    if old.protocol != new.protocol {
        return None;
    }
    let (old, new) = (&old.settings, &new.settings);
    let as_set = |list: &[String]| list.iter().cloned().collect::<BTreeSet<String>>();
    if old.sni_container_refs.len() > new.sni_container_refs.len() {
        Some("sni-container-refs")
    } else if old.tls_versions.as_deref().map(as_set) != new.tls_versions.as_deref().map(as_set) {
        Some("tls-versions")
    } else if old.tls_ciphers != new.tls_ciphers {
        Some("tls-ciphers")
    } else {
        None
    }
}

fn setting_lost_by_pool(old: &Pool, new: &Pool) -> Option<&'static str> {
    if old.settings.tls_enabled && !new.settings.tls_enabled {
        Some("backend-tls")
    } else if old.settings.ca_tls_container_ref.is_some() && new.settings.ca_tls_container_ref.is_none() {
        Some("backend-ca-container-ref")
    } else {
        None
    }
}

/// Without a monitor, it is only known that there are members.
fn members_answer(input: PlanInput, pair: Pair, old_members: &[Member], new_pool: &Pool) -> bool {
    let members: Vec<&Member> = pair.new.members_of(new_pool).iter().filter(|member| member.takes_traffic()).collect();
    if pair.new.monitor_of(new_pool).is_none() {
        return !members.is_empty();
    }

    let changed_at = pair.new.balancer.changed_at().unwrap_or(input.observed.now);
    let has_had_its_time = input.observed.now.duration_since(changed_at) >= TIME_FOR_PROBES;
    let agrees = |member: &&Member| {
        let answers = member.operating_status.answers_probes();
        match old_members.iter().find(|old| old.address == member.address).map(|old| old.operating_status) {
            Some(OperatingStatus::Online | OperatingStatus::Draining) => answers,
            // It is expected to fail here too, unless it has recovered.
            Some(OperatingStatus::Error) => !answers || has_had_its_time,
            Some(OperatingStatus::Unknown) | None => answers || input.spec.is_local() || has_had_its_time,
        }
    };
    members.iter().any(|member| member.operating_status.answers_probes()) && members.iter().all(agrees)
}
