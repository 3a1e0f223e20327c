//! Which of the Nodes' Neutron ports carry the Service's security group.

use std::collections::HashSet;
use std::net::IpAddr;

use super::wanted::allows_too_much;
use crate::balancer::deferred::SettingKey;
use crate::balancer::observed_load_balancer::ObservedLoadBalancer;
use crate::balancer::plan::action::Action;
use crate::balancer::plan::deferring::Deferring;
use crate::balancer::plan::difference::cloud;
use crate::balancer::plan::input::{ListenerLimit, PlanInput};
use crate::balancer::plan::member_addresses;
use crate::balancer::plan::status::Plan;
use crate::balancer::plan::step::{Cause, Stage, Step};
use crate::balancer::plan::subnets::{FamilySubnets, Subnets};
use crate::openstack::neutron::{Port, SecurityGroup};

/// `target` and `group` are `None` while they are yet to be created.
pub fn plan(
    input: PlanInput,
    target: Option<&ObservedLoadBalancer>,
    subnets: &Subnets,
    group: Option<&SecurityGroup>,
    deferring: &mut Deferring,
    plan: &mut Plan,
) {
    let wanted = wanted_ports(input, subnets);
    let lacks_the_group = |port: &&Port| group.is_none_or(|group| !port.security_groups.contains(&group.id));
    let mut to_add: Vec<Port> = wanted.iter().copied().filter(lacks_the_group).cloned().collect();

    if to_add.iter().any(|port| is_left_out_by_go(port, subnets))
        && deferring.defers_also_after_format_1(SettingKey::SecurityGroupNodes, node_count(input), plan)
    {
        to_add.retain(|port| !is_left_out_by_go(port, subnets));
    }
    // On its first port, a group opens all that its rules allow. They may be from before an interrupted removal.
    let is_for_its_first_port = to_add.len() == wanted.len();
    let must_wait_for_its_rules = is_for_its_first_port && would_open_too_much(input, target, subnets);
    if !to_add.is_empty() && !must_wait_for_its_rules {
        plan.steps.push(put_on(group, to_add));
    }

    let Some(target) = target else { return };
    let members_are_known = target.children.is_some();
    if !members_are_known || wanted.is_empty() {
        return;
    }
    let to_remove = ports_of_former_members(input, target, subnets);
    if !to_remove.is_empty() && !deferring.defers(SettingKey::SecurityGroupNodes, node_count(input), plan) {
        let ends_a_drain = to_remove.iter().all(|port| is_of_a_leaving_node(input, port));
        plan.steps.push(take_off(group, to_remove).cause(if ends_a_drain {
            Cause::Routine
        } else {
            Cause::Difference
        }));
    }
}

fn is_of_a_leaving_node(input: PlanInput, port: &Port) -> bool {
    let mut leaving = input.observed.hosts.iter().filter(|host| host.is_leaving());
    leaving.any(|host| port.fixed_ips.iter().any(|fixed| host.has_address(fixed.ip_address)))
}

/// This value is stored, so its spelling must not change.
fn node_count(input: PlanInput) -> String {
    format!("{} Nodes", input.observed.hosts.len())
}

/// The ports that should carry the group, each once.
fn wanted_ports<'a>(input: PlanInput<'a>, subnets: &Subnets) -> Vec<&'a Port> {
    let mut ports = Vec::new();
    let mut seen = HashSet::new();
    for served in &subnets.by_family {
        for host in input.observed.hosts.iter().filter(|host| !host.is_leaving() && !host.silent_since_start) {
            let Some(chosen) = member_addresses::of_host(input, subnets, served, host) else { continue };
            let Some(port) = chosen.port else { continue };
            let is_known = member_addresses::is_known(subnets, served, host, chosen);
            if is_known && port.may_be_filtered() && seen.insert(&port.id) {
                ports.push(port);
            }
        }
    }
    ports
}

/// It knows no subports, no other subnet than the members', and no Neutron without the `port-security` extension.
fn is_left_out_by_go(port: &Port, subnets: &Subnets) -> bool {
    let mut member_subnets = subnets.by_family.iter().filter_map(FamilySubnets::source_subnet);
    port.is_a_subport() || !port.is_surely_filtered() || !member_subnets.any(|subnet| port.is_on(subnet))
}

fn would_open_too_much(input: PlanInput, target: Option<&ObservedLoadBalancer>, subnets: &Subnets) -> bool {
    if allows_too_much(input, subnets) {
        return true;
    }
    let Some(target) = target else { return false };
    input.capabilities.ovn && input.listener_limit != ListenerLimit::AsAsked && may_be_listening(input, target)
}

fn may_be_listening(input: PlanInput, target: &ObservedLoadBalancer) -> bool {
    let is_locked = target.children.is_none();
    let listeners = target.own_listeners(input.owner);
    is_locked || listeners.iter().any(|listener| listener.settings.admin_state_up != Some(false))
}

/// The ports that carry the group, although their Node is out of every pool.
fn ports_of_former_members(input: PlanInput, target: &ObservedLoadBalancer, subnets: &Subnets) -> Vec<Port> {
    let mut needed: HashSet<IpAddr> = target.own_members().map(|member| member.address).collect();
    for host in &input.observed.hosts {
        // Pods on a leaving Node can still be members. And OVN goes on sending to a member for a moment after Octavia
        // has reported its removal, so a Node that is about to go keeps the group until it has gone.
        if !host.is_leaving() || host.node.is_about_to_go || input.spec.wants_pods() {
            let chosen =
                subnets.by_family.iter().filter_map(|served| member_addresses::of_host(input, subnets, served, host));
            needed.extend(chosen.map(|chosen| chosen.address));
        }
    }
    let is_needed = |port: &Port| port.fixed_ips.iter().any(|fixed| needed.contains(&fixed.ip_address));
    input.observed.ports_in_security_group.iter().filter(|port| !is_needed(port)).cloned().collect()
}

fn put_on(group: Option<&SecurityGroup>, ports: Vec<Port>) -> Step {
    let mut change = cloud("put the security group on ports");
    for port in &ports {
        change = change.field("port", None, Some(port.id.to_string()));
    }
    let action = group.map(|group| Action::PutGroupOnPorts { group: group.id.clone(), ports });
    Step::new(Stage::SecurityGroup, change, action)
}

fn take_off(group: Option<&SecurityGroup>, ports: Vec<Port>) -> Step {
    let mut change = cloud("take the security group off ports").destructive();
    for port in &ports {
        change = change.field("port", Some(port.id.to_string()), None);
    }
    let action = group.map(|group| Action::TakeGroupOffPorts { group: group.id.clone(), ports });
    Step::new(Stage::Prune, change, action)
}
