//! The rules that the Service's spec asks for, and whether its groups allow more than those.

use std::collections::BTreeSet;

use ipnet::IpNet;

use super::own::own_groups;
use super::rule::{self, TargetPort};
use crate::balancer::plan::cidrs;
use crate::balancer::plan::input::PlanInput;
use crate::balancer::plan::subnets::Subnets;
use crate::balancer::spec::{Family, Transport};
use crate::openstack::neutron::Rule;

/// What is missing to know the rules. Until it is there, they stay as they are.
pub enum Unknown {
    TargetPorts,
    MemberSubnet,
    SourceRanges,
}

pub fn wanted_rules(input: PlanInput, subnets: &Subnets) -> Result<BTreeSet<Rule>, Unknown> {
    let ports = target_ports(input).ok_or(Unknown::TargetPorts)?;
    let mut rules: BTreeSet<Rule> = input.rules_of_both.iter().cloned().collect();
    for family_subnets in &subnets.by_family {
        let subnet_id = family_subnets.source_subnet().ok_or(Unknown::MemberSubnet)?;
        let subnet = input.observed.subnet(subnet_id).ok_or(Unknown::MemberSubnet)?;
        let further = family_subnets.further_member_subnets.iter().filter_map(|id| input.observed.subnet(id));
        let member_cidrs: Vec<IpNet> = further.chain([subnet]).map(|subnet| subnet.cidr).collect();
        // OVN keeps the client's address, so there the rules are what enforces the ranges.
        let sources =
            if input.capabilities.ovn { client_ranges(input, family_subnets.family)? } else { member_cidrs.clone() };
        for source in sources {
            rules.extend(ports.iter().map(|port| rule::ingress(*port, source)));
        }
        if let Some(number) = input.spec.health_port {
            let health_port = TargetPort { transport: Transport::Tcp, number };
            rules.extend(member_cidrs.iter().map(|cidr| rule::ingress(health_port, *cidr)));
        }
    }
    Ok(rules)
}

fn client_ranges(input: PlanInput, family: Family) -> Result<Vec<IpNet>, Unknown> {
    let ranges = input.spec.ranges.known().ok_or(Unknown::SourceRanges)?;
    if ranges.is_empty() {
        return Ok(rule::everyone(family.as_str()).parse().into_iter().collect());
    }
    Ok(ranges.iter().copied().filter(|range| Family::of(range.addr()) == family).collect())
}

/// The ports on which the members listen; `None` while that is unknown.
pub fn target_ports(input: PlanInput) -> Option<Vec<TargetPort>> {
    let spec = input.spec;
    if spec.member_type.is_frozen() {
        return None;
    }
    let mut targets = Vec::new();
    if spec.wants_pods() {
        let Some(Ok(slices)) = &input.observed.slices else { return None };
        for port in &spec.ports {
            for number in slices.iter().filter_map(|slice| slice.ports.get(&port.name)) {
                targets.push(TargetPort { transport: port.key.transport, number: *number });
            }
        }
    } else {
        for port in &spec.ports {
            if let Some(number) = port.node_port {
                targets.push(TargetPort { transport: port.key.transport, number });
            }
        }
    }
    Some(targets)
}

/// Whether the rule would be a wanted one if it named one of the present target ports.
pub fn is_wanted_on_some_port(input: PlanInput, rule: &Rule, wanted: &BTreeSet<Rule>) -> bool {
    let is_for_one_port = rule.port_range_min.is_some() && rule.port_range_min == rule.port_range_max;
    if !is_for_one_port {
        return false;
    }
    let moved_to = |number| Rule { port_range_min: Some(number), port_range_max: Some(number), ..rule.clone() };
    target_ports(input).unwrap_or_default().iter().any(|port| wanted.contains(&moved_to(port.number)))
}

/// The Service has source ranges, and it is its security group that enforces them.
pub fn group_enforces_ranges(input: PlanInput) -> bool {
    input.capabilities.ovn && input.config.manage_security_groups && input.spec.restricts_sources()
}

/// Where the group enforces the source ranges: whether a rule may let in somebody whom they keep out.
pub fn allows_too_much(input: PlanInput, subnets: &Subnets) -> bool {
    if !group_enforces_ranges(input) {
        return false;
    }
    let Ok(wanted) = wanted_rules(input, subnets) else { return true };
    let is_harmless = |rule: &Rule| {
        rule.direction != "ingress"
            || wanted.contains(rule)
            || is_wanted_on_some_port(input, rule, &wanted)
            || rule::source_of(rule).is_some_and(cidrs::is_nobody)
    };
    let mut stored_rules = own_groups(input).into_iter().flat_map(|group| &group.rules);
    stored_rules.any(|stored| !is_harmless(&rule::normalized(&stored.rule)))
}
