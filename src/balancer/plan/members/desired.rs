//! From a port's backends and the pool's present members to the members that it should have.

use std::net::IpAddr;

use foldhash::{HashMap, HashSet, HashSetExt};

use super::advice;
use super::backends::{self, Backend, BackendState, Backends};
use super::draining::undrained;
use super::rotation::{self, Candidate};
use crate::balancer::capabilities::Feature;
use crate::balancer::names::cut;
use crate::balancer::plan::input::PlanInput;
use crate::balancer::plan::member_addresses;
use crate::balancer::plan::status::Plan;
use crate::balancer::plan::subnets::Subnets;
use crate::balancer::spec::PortSpec;
use crate::balancer::tags;
use crate::openstack::octavia::Member;

/// The port on which the members are probed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MonitorPort {
    /// Each member keeps its own, and a new one gets that of the pool's first.
    Unchanged,
    /// The one that gets the traffic.
    Traffic,
    Other(u16),
}

pub fn desired(
    input: PlanInput,
    subnets: &Subnets,
    port: &PortSpec,
    current: &[Member],
    monitor_port: MonitorPort,
    plan: &mut Plan,
) -> Vec<Member> {
    let backends = match backends::choose(input, subnets, port, current, plan) {
        Backends::These(backends) => backends,
        Backends::Unchanged => return current.to_vec(),
        Backends::NoNodePort => return Vec::new(),
    };
    if !input.spec.wants_pods() && !backends.iter().any(|backend| backend.state.stays()) {
        plan.add_problem(advice::no_members(input, subnets, current));
        return kept_for_lack_of_nodes(input, port, &backends, current);
    }

    let by_endpoint: HashMap<_, _> = current.iter().map(|member| (member.endpoint(), member)).collect();
    let mut seen = HashSet::with_capacity(backends.len());
    let mut candidates = Vec::with_capacity(backends.len());
    let mut one_is_taken_out = false;
    for backend in &backends {
        let endpoint = (backend.address, backend.port);
        if !seen.insert(endpoint) {
            continue;
        }
        let existing = by_endpoint.get(&endpoint).copied();
        if existing.is_none() && !backend.state.stays() {
            continue;
        }
        // Octavia cannot change a member's subnet, so it goes and the next plan adds it. The others serve meanwhile.
        if !one_is_taken_out && existing.is_some_and(|member| names_a_former_subnet(input, backend, member)) {
            one_is_taken_out = true;
            continue;
        }

        let mut member = member_for(input, backend, existing);
        let probed_on = match monitor_port {
            MonitorPort::Unchanged => existing.or(current.first()).and_then(|model| model.monitor_port),
            MonitorPort::Traffic => None,
            MonitorPort::Other(number) => Some(number),
        };
        // A write would copy the settings, which most members share.
        if member.monitor_port != probed_on {
            member.monitor_port = probed_on;
        }
        candidates.push(Candidate { member, state: backend.state, is_new: existing.is_none() });
    }
    rotation::members(input, port, candidates, plan)
}

/// Only a member that we made can show that the member subnet has been edited since.
fn names_a_former_subnet(input: PlanInput, backend: &Backend, member: &Member) -> bool {
    let differs = backend.subnet.is_some() && backend.subnet != member.subnet_id.as_ref();
    differs
        && backend.may_be_added
        && member_addresses::is_tagged_as_routed(member)
        && !input.spec.networks.unknown_class
}

/// They still follow the node port, and none is drained. Those that are down go if a leaving Node can take their share,
/// even one that has left the pool already.
fn kept_for_lack_of_nodes(input: PlanInput, port: &PortSpec, backends: &[Backend], current: &[Member]) -> Vec<Member> {
    let states: HashMap<IpAddr, BackendState> = backends.iter().map(|it| (it.address, it.state)).collect();
    let is_down = |member: &Member| states.get(&member.address) == Some(&BackendState::Down);
    let runs = |member: &Member| states.contains_key(&member.address) && !is_down(member);

    let mut members = current.to_vec();
    if let Some(model) = current.first()
        && !current.iter().any(runs)
    {
        for backend in backends.iter().filter(|backend| backend.is_last_resort) {
            let mut member = new_member(input, backend);
            member.monitor_port = model.monitor_port;
            members.push(member);
        }
    }
    if members.iter().any(runs) {
        members.retain(|member| !is_down(member));
    }

    let mut seen = HashSet::new();
    let mut kept = Vec::new();
    for member in members {
        let mut member = undrained(member);
        if let Some(node_port) = port.node_port {
            member.protocol_port = node_port;
        }
        if seen.insert(member.endpoint()) {
            kept.push(member);
        }
    }
    kept
}

fn member_for(input: PlanInput, backend: &Backend, existing: Option<&Member>) -> Member {
    let mut member = match existing {
        Some(existing) => existing.clone(),
        None => new_member(input, backend),
    };
    if !input.config.serial_api_calls && member.name != backend.name {
        member.name = backend.name.into();
    }
    // The tag tells a clone of this cluster that the pod is not its own. An old member is not rewritten to get it.
    if let Some(server) = backend.server
        && input.capabilities.has(Feature::Tags)
        && existing.is_none_or(has_a_server_tag)
    {
        tags::SERVER.set(member.tags.get_or_insert_default(), Some(server.as_str()));
    }
    member
}

fn has_a_server_tag(member: &Member) -> bool {
    tags::SERVER.first(member.tags.as_deref().unwrap_or_default()).is_some()
}

fn new_member(input: PlanInput, backend: &Backend) -> Member {
    let name = if input.config.serial_api_calls {
        cut(format!("member_{}_{}_{}", backend.name, backend.address, backend.port))
    } else {
        backend.name.to_owned()
    };
    let mut member = Member::new(name, backend.address, backend.port);
    member.subnet_id = backend.subnet.cloned();
    if backend.is_routed && input.capabilities.has(Feature::Tags) {
        member.tags = Some(vec![tags::ROUTED.to_owned()]);
    }
    member
}
