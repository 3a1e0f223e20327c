//! What rules out a replacement: it would change the Service's address, weaken a restriction, or lose something.

use crate::balancer::capabilities::Feature;
use crate::balancer::observed_load_balancer::ObservedLoadBalancer;
use crate::balancer::plan::desired_listener::is_switched_off_by_us;
use crate::balancer::plan::input::PlanInput;
use crate::balancer::plan::security_group::rule;
use crate::balancer::plan::security_group::wanted::target_ports;
use crate::balancer::plan::status::Plan;
use crate::balancer::plan::subnets::Subnets;
use crate::balancer::plan::{create, member_addresses};
use crate::balancer::spec::{PortKey, Setting};
use crate::balancer::{keys, reasons};
use crate::model::problem::Problem;
use crate::openstack::neutron::Port;

/// Each text ends a sentence about the replacement.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("the load balancer is not ours")]
    NotOurs,
    #[error("the load balancer was switched off by hand, and a new one would serve")]
    SwitchedOff,
    #[error("the load balancer is shared")]
    Shared,
    #[error("{} keeps the load balancer", keys::DELETION_PROTECTION)]
    Protected,
    /// With why the load balancer has none.
    #[error("it uses tags: {0}")]
    NoTags(String),
    #[error("the Service's address would change, as only a floating IP can move and {0}")]
    AddressWouldChange(&'static str),
    #[error("it would apply the settings that wait in the annotation {}", keys::INHERITED)]
    Inherited,
    #[error("{}", .0.message)]
    NewOneWouldDiffer(Problem),
    #[error("listener {0} {1}, which a new load balancer would lose")]
    MadeByHand(PortKey, &'static str),
    #[error("the ovn provider does not enforce connection-limit")]
    ConnectionLimit,
    #[error("a Local UDP or SCTP port on ovn needs the EndpointSlices, which the chart grants with rbac.podMembers")]
    NoEndpoints,
    #[error(
        "the ovn provider keeps the clients' addresses, and no security group of Node {0} opens the members' ports to \
         everyone; open them, or set manage-security-groups=true"
    )]
    ClosedNode(String),
}

/// `input` is that of the new load balancer. `served` is the plan for `old`, which is not locked.
pub fn check(input: PlanInput, old: &ObservedLoadBalancer, served: &Plan) -> Result<(), Refusal> {
    check_it_may_go(input, old)?;
    if served.status.deferred.as_ref().is_some_and(|deferred| !deferred.is_empty()) {
        return Err(Refusal::Inherited);
    }
    let subnets = Subnets::choose(input, None, &mut Plan::default());
    check_the_address_stays(input, old, &subnets)?;
    check_settings(input, &subnets)?;
    check_listeners(input, old)?;
    if input.capabilities.ovn && !old.balancer.is_ovn() {
        check_move_to_ovn(input, &subnets)?;
    }
    Ok(())
}

fn check_it_may_go(input: PlanInput, old: &ObservedLoadBalancer) -> Result<(), Refusal> {
    if !old.owned {
        return Err(Refusal::NotOurs);
    }
    if old.balancer.admin_state_up == Some(false) {
        return Err(Refusal::SwitchedOff);
    }
    if !old.other_users.is_empty() || input.spec.group != Setting::Is(None) {
        return Err(Refusal::Shared);
    }
    if input.spec.protected {
        return Err(Refusal::Protected);
    }
    input.capabilities.lacks(Feature::Tags).map_or(Ok(()), |why| Err(Refusal::NoTags(why)))
}

fn check_the_address_stays(input: PlanInput, old: &ObservedLoadBalancer, subnets: &Subnets) -> Result<(), Refusal> {
    let publishes_a_vip = old.balancer.vips().any(|(vip, _)| input.owner.publishes(vip));
    let why = if input.spec.networks.vip_port.is_some() {
        "port-id ties it to one port"
    } else if !input.asks_to_be_public() || publishes_a_vip {
        "this Service is reached at the load balancer's own address"
    } else if subnets.families().count() > 1 {
        "the new load balancer would have an IPv6 address too"
    } else if input.observed.floating_ips_on(&old.balancer).count() > 1 {
        "the load balancer has more than one"
    } else {
        return Ok(());
    };
    Err(Refusal::AddressWouldChange(why))
}

/// A malformed setting keeps its value on the old load balancer, and would get its default on the new one.
fn check_settings(input: PlanInput, subnets: &Subnets) -> Result<(), Refusal> {
    let mut as_if_new = Plan { problems: input.spec.problems.clone(), ..Plan::default() };
    create::check_new(input, subnets, &mut as_if_new);
    // These pass by themselves, and only make the new load balancer wait.
    as_if_new.problems.retain(|problem| ![reasons::NO_NODES, reasons::UNUSABLE_SECRET].contains(&problem.reason));
    let is_malformed =
        |problem: &Problem| [reasons::INVALID_ANNOTATION, reasons::UNKNOWN_METHOD].contains(&problem.reason);
    match as_if_new.problems.into_iter().find(|problem| problem.blocks() || is_malformed(problem)) {
        Some(problem) => Err(Refusal::NewOneWouldDiffer(problem)),
        None => Ok(()),
    }
}

fn check_listeners(input: PlanInput, old: &ObservedLoadBalancer) -> Result<(), Refusal> {
    let own = old.own_listeners(input.owner);
    for listener in old.listeners() {
        let what = if !own.contains(&listener) {
            "was added by hand"
        } else if listener.client_ca_tls_container_ref.is_some() {
            "checks the clients' certificates"
        } else if !listener.l7policies.is_empty() {
            "has L7 policies"
        } else if listener.settings.admin_state_up == Some(false) && !is_switched_off_by_us(listener) {
            "was switched off by hand"
        } else {
            continue;
        };
        return Err(Refusal::MadeByHand(PortKey::of(listener), what));
    }
    Ok(())
}

fn check_move_to_ovn(input: PlanInput, subnets: &Subnets) -> Result<(), Refusal> {
    if input.spec.ports.iter().any(|port| port.connection_limit.or_default() >= 0) {
        return Err(Refusal::ConnectionLimit);
    }
    if input.spec.may_need_slices() && matches!(input.observed.nodes_with_pods, Some(Err(_))) {
        return Err(Refusal::NoEndpoints);
    }
    if input.config.manage_security_groups {
        return Ok(());
    }
    // OVN's probes pass every security group, so the monitor would not show this.
    for host in input.observed.hosts.iter().filter(|host| !host.is_leaving()) {
        let chosen =
            subnets.by_family.first().and_then(|served| member_addresses::of_host(input, subnets, served, host));
        if chosen.and_then(|chosen| chosen.port).is_some_and(|port| !is_open_to_everyone(input, port)) {
            return Err(Refusal::ClosedNode(host.node.name.clone()));
        }
    }
    Ok(())
}

fn is_open_to_everyone(input: PlanInput, port: &Port) -> bool {
    let groups = input.observed.security_groups.iter().filter(|group| port.security_groups.contains(&group.id));
    let mut rules: Vec<_> = groups.flat_map(|group| rule::rules_of(Some(group))).collect();
    rules.retain(|rule| rule.remote_ip_prefix.as_deref() == Some(rule::everyone("IPv4")));

    let targets = target_ports(input).unwrap_or_default();
    !port.is_surely_filtered() || targets.iter().all(|target| rules.iter().any(|it| rule::opens(it, *target)))
}
