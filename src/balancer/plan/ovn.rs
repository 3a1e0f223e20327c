//! Where the `ovn` provider accepts a request and then does not carry it out, or not in that way.

use std::collections::{BTreeSet, HashSet};
use std::net::IpAddr;
use std::time::Duration;

use super::input::PlanInput;
use super::status::{Plan, SLOW_AFTER};
use super::subnets::Subnets;
use crate::balancer::host::Host;
use crate::balancer::observed_load_balancer::ObservedLoadBalancer;
use crate::balancer::reasons;
use crate::balancer::spec::{Family, LoadBalancerSpec, PortSpec, Setting, Transport};
use crate::model::ids::PortId;
use crate::model::problem::Problem;
use crate::openstack::octavia::Member;

/// OVN's limit for the time-out of an affinity.
pub(super) const MOST_AFFINITY_SECONDS: u32 = 65_535;
/// That of 2023.2. Earlier versions of the provider ignore a session persistence.
const FIRST_API_WITH_PERSISTENCE: (u32, u32) = (2, 27);
/// The bounds of the pause between looks at a child that is still being made.
const SHORTEST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

/// Affinity rests on the algorithm. The provider ignores a persistence without a time-out, takes none for TCP, and
/// forgets those of a whole load balancer when one pool is deleted.
fn has_affinity(spec: &LoadBalancerSpec, transport: Transport) -> bool {
    spec.affinity && spec.ports.iter().any(|port| port.key.transport == transport)
}

/// OVN has one algorithm for all of a load balancer's ports of one protocol: that of the newest pool.
pub(super) fn a_sharer_has_affinity(target: &ObservedLoadBalancer, transport: Transport) -> bool {
    target.sharers().any(|sharer| has_affinity(&sharer.spec, transport))
}

/// Only a refusal shows that the provider is too old for the algorithm, or that it is the cloud's default.
pub(super) fn may_refuse_the_children(input: PlanInput) -> bool {
    let may_be_the_default =
        input.spec.provider.is_none() && input.observed.balancers.iter().any(|balancer| balancer.is_ovn());
    may_be_the_default || (input.capabilities.ovn && input.spec.affinity)
}

pub(super) fn report_affinity(input: PlanInput, plan: &mut Plan) {
    if !input.capabilities.ovn || !input.observed.attempts.source_ip_was_refused {
        return;
    }
    if has_affinity(input.spec, Transport::Tcp) {
        let message = "sessionAffinity has no effect on TCP ports: that needs version 11 of the ovn provider";
        plan.add_problem(Problem::warning(reasons::NOT_APPLIED, message));
    }
    let has_it_on_others = has_affinity(input.spec, Transport::Udp) || has_affinity(input.spec, Transport::Sctp);
    if has_it_on_others && input.capabilities.version < FIRST_API_WITH_PERSISTENCE {
        let message = "sessionAffinity has no effect on UDP and SCTP ports: that needs version 5 of the ovn provider";
        plan.add_problem(Problem::warning(reasons::NOT_APPLIED, message));
    }
}

/// The provider reports a load balancer as `ACTIVE` before it has made the children. Returns whether one is
/// unfinished, and then has the plan made again later.
pub(super) fn wait_for_unfinished_child(input: PlanInput, target: &ObservedLoadBalancer, plan: &mut Plan) -> bool {
    let Some(child) = target.unfinished_child(input.owner) else { return false };
    let since = target.balancer.changed_at().unwrap_or(input.observed.now);
    let age = input.observed.now.duration_since(since);
    // There is no amphora to wait for, so what is slow here is lost.
    if age >= SLOW_AFTER {
        let message = format!(
            "part {child} of load balancer {} has been PENDING_CREATE since {since:.0}; delete it, or for a monitor \
             its pool, and it is made again",
            target.balancer.id
        );
        plan.add_problem(Problem::warning(reasons::STUCK, message));
    }
    let pause = Duration::try_from(age / 4).unwrap_or_default().clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
    plan.look_again_within(pause);
    true
}

#[derive(Debug, thiserror::Error)]
#[error(
    "the ovn provider does not balance a floating IP on a port that was brought with port-id; remove port-id, or make \
     the Service internal"
)]
pub struct BroughtPortError;

/// The provider notices a floating IP only on a port that it has made itself.
pub(super) fn check_brought_port(input: PlanInput, subnets: &Subnets) -> Result<(), BroughtPortError> {
    let is_public = input.spec.internal == Setting::Is(false) && subnets.families().any(|family| family == Family::V4);
    if input.capabilities.ovn && is_public && input.spec.networks.vip_port.is_some() {
        return Err(BroughtPortError);
    }
    Ok(())
}

/// OVN takes silence for a healthy UDP member, and kube-proxy drops in silence where a `Local` Service has no pod.
/// So only some of `all` may be members. `None` if all are.
pub(super) fn on_nodes_with_pods(
    input: PlanInput,
    port: &PortSpec,
    all: &[Member],
    current: &[Member],
    plan: &mut Plan,
) -> Option<Vec<Member>> {
    if !input.capabilities.ovn || port.is_tcp() {
        return None;
    }
    let names = match input.observed.nodes_with_pods.as_ref()? {
        Ok(names) => names,
        Err(why) => {
            let message = format!(
                "Nodes without a pod get their share of port {} and drop it; avoiding that needs list and watch on \
                 endpointslices, which the chart grants with rbac.podMembers: {why}",
                port.key
            );
            plan.add_problem(Problem::warning(reasons::NOT_APPLIED, message));
            return None;
        }
    };
    let hosts = hosts_named(input, names);
    let has_a_pod = |member: &&Member| hosts.iter().any(|host| host.has_address(member.address));
    let mut kept: Vec<Member> = all.iter().filter(has_a_pod).cloned().collect();
    if kept.is_empty() {
        // The last pod still answers while it terminates, and members show whose the load balancer is.
        let is_a_member = |member: &&Member| current.iter().any(|present| present.address == member.address);
        kept = all.iter().filter(is_a_member).cloned().collect();
    }
    if kept.is_empty() || kept.len() == all.len() {
        return None;
    }
    Some(kept)
}

/// OVN sends traffic to a new member until its probes have failed. So under `Local`, a Node joins a pool that has
/// members only once it has a pod.
pub(super) fn leave_out_new_nodes_without_pods(input: PlanInput, members: &mut Vec<Member>, current: &[Member]) {
    let Some(Ok(names)) = &input.observed.nodes_with_pods else { return };
    if !input.capabilities.ovn || names.is_empty() {
        return;
    }
    let present: HashSet<IpAddr> = current.iter().map(|member| member.address).collect();
    if !members.iter().any(|member| present.contains(&member.address)) {
        return;
    }
    let hosts = hosts_named(input, names);
    members.retain(|it| present.contains(&it.address) || hosts.iter().any(|host| host.has_address(it.address)));
}

fn hosts_named<'a>(input: PlanInput<'a>, names: &BTreeSet<String>) -> Vec<&'a Host> {
    let all = input.observed.hosts.iter().chain(&input.observed.hosts_elsewhere);
    all.filter(|host| names.contains(&host.node.name)).collect()
}

/// OVN probes by address. Deleting a member makes it forget the address, and then it sends nothing to the member that
/// has the same one with another port. A monitor that is made afterwards learns all addresses anew.
pub(super) fn must_move_unmonitored(input: PlanInput, port: &PortSpec, members: &[Member]) -> bool {
    input.capabilities.ovn && members.iter().any(|member| Some(member.protocol_port) != port.node_port)
}

/// Where floating IPs are distributed, a member's own must be centralised. The provider does that for a member that
/// is added alone, and not in a batch.
pub(super) fn addresses_to_add_alone(input: PlanInput) -> HashSet<IpAddr> {
    if !input.capabilities.ovn {
        return HashSet::new();
    }
    let public_ports: HashSet<&PortId> = input.floating_ips().filter_map(|ip| ip.port_id.as_ref()).collect();
    let ports = input.observed.hosts.iter().flat_map(Host::known_ports).filter(|port| public_ports.contains(&port.id));
    ports.flat_map(|port| &port.fixed_ips).map(|fixed| fixed.ip_address).filter(IpAddr::is_ipv4).collect()
}
