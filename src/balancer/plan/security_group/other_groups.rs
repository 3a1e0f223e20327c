//! On `ovn`, security groups enforce the source ranges. Groups only allow, and a rule names a port but no pod. So
//! another group on a Node can undo a Service's ranges, and the Service's own group can undo another's.

use std::collections::BTreeMap;
use std::net::IpAddr;

use ipnet::IpNet;

use super::own::own_groups;
use super::rule::{self, TargetPort};
use super::wanted::{group_enforces_ranges, target_ports};
use crate::balancer::host::{Host, HostAddress};
use crate::balancer::node::Node;
use crate::balancer::owner::Owner;
use crate::balancer::plan::input::PlanInput;
use crate::balancer::plan::status::Plan;
use crate::balancer::plan::subnets::Subnets;
use crate::balancer::plan::{cidrs, member_addresses};
use crate::balancer::spec::{Family, LoadBalancerSpec};
use crate::balancer::{reasons, tags};
use crate::model::ids::SecurityGroupId;
use crate::model::problem::Problem;
use crate::openstack::neutron::{Rule, SecurityGroup};

/// A group that lets in clients whom the Service's ranges keep out.
struct OpenGroup<'a> {
    id: &'a SecurityGroupId,
    explanation: String,
}

/// The Nodes' addresses at which the ranges cannot be enforced, each with the reason.
pub fn open_addresses(input: PlanInput, subnets: &Subnets) -> BTreeMap<IpAddr, String> {
    let mut open = BTreeMap::new();
    if !group_enforces_ranges(input) {
        return open;
    }
    let ports = target_ports(input).unwrap_or_default();
    let own = own_groups(input);
    for served in &subnets.by_family {
        let mut open_groups = Vec::new();
        for group in &input.observed.security_groups {
            let is_own = own.iter().any(|own| own.id == group.id);
            if !is_own && let Some(explanation) = why_group_is_open(input, group, served.family, &ports) {
                open_groups.push(OpenGroup { id: &group.id, explanation });
            }
        }
        for host in input.observed.hosts.iter().filter(|host| may_get_traffic(input, host)) {
            if let Some(chosen) = member_addresses::of_host(input, subnets, served, host)
                && let Some(why) = why_node_is_open(input, chosen, &open_groups)
            {
                open.insert(chosen.address, format!("Node {}: {why}", host.node.name));
            }
        }
    }
    open
}

/// The Node's label does not count where only a security group, which it cannot have, enforces the source ranges.
pub fn is_declared_reachable(input: PlanInput, node: &Node) -> bool {
    node.is_declared_reachable && !group_enforces_ranges(input)
}

/// Whether a Node outside the cloud joins no pool.
pub fn is_kept_out(input: PlanInput, host: &Host) -> bool {
    let rests_on_its_label = host.node.is_declared_reachable && host.node.server_id.is_none();
    host.is_outside_the_cloud || (rests_on_its_label && !is_declared_reachable(input, &host.node))
}

fn may_get_traffic(input: PlanInput, host: &Host) -> bool {
    let mut members = input.observed.usable.iter().flat_map(|usable| usable.own_members());
    !host.is_leaving() && (!is_kept_out(input, host) || members.any(|member| host.has_address(member.address)))
}

pub fn report_open_nodes(input: PlanInput, subnets: &Subnets, plan: &mut Plan) {
    let open = open_addresses(input, subnets);
    if let Some(first) = open.values().next() {
        let message = format!("the source ranges are not enforced at {} of the Nodes' addresses; {first}", open.len());
        plan.add_problem(Problem::blocker(reasons::RANGES_IGNORED, message));
    }
}

fn why_node_is_open<'a>(input: PlanInput, chosen: HostAddress, open_groups: &'a [OpenGroup]) -> Option<&'a str> {
    let Some(port) = chosen.port else { return Some("its port is unknown") };
    if input.observed.security_groups_are_forbidden {
        return Some("the credentials may not list its security groups");
    }
    if !port.is_surely_filtered() {
        return Some("its port security is off");
    }
    let group = open_groups.iter().find(|group| port.security_groups.contains(group.id))?;
    Some(&group.explanation)
}

/// An operator's rule for some clients is a decision, such as that Nodes reach each other. One for everyone, or one of
/// another Service, is not about these members.
fn why_group_is_open(input: PlanInput, group: &SecurityGroup, family: Family, ports: &[TargetPort]) -> Option<String> {
    for stored in &group.rules {
        let rule = rule::normalized(&stored.rule);
        let concerns_the_members =
            rule.ethertype == family.as_str() && ports.iter().any(|port| rule::opens(&rule, *port));
        if !concerns_the_members {
            continue;
        }
        if rule.remote_ip_prefix.as_deref() == Some(rule::everyone(family.as_str())) {
            return Some(format!("security group {} opens the port to everyone", group.name));
        }
        if let Some(source) = rule::source_of(&rule)
            && !cidrs::is_nobody(source)
            && !lets_in(input.spec, source)
            && let Some(service) = service_of(input, group)
        {
            return Some(format!("{} has the same target port, and opens it to {source}", service.id));
        }
    }
    None
}

/// The other Service, if any, whose source ranges this rule of ours would undo.
pub fn service_exposed_by<'a>(input: PlanInput<'a>, rule: &Rule) -> Option<&'a Owner> {
    let source = rule::source_of(rule)?;
    let family = Family::of(source.addr());
    for group in input.observed.security_groups.iter().filter(|group| has_a_rule_for_the_same_port(group, rule)) {
        let Some(service) = service_of(input, group) else { continue };
        let spec = &service.spec;
        // A node port that it has given up may be ours by now.
        let uses_the_port = spec.wants_pods() || spec.ports.iter().any(|port| port.node_port == rule.port_range_min);
        let has_the_family = spec.family == family || spec.second_family == Some(family);
        if uses_the_port && has_the_family && is_on_ovn(input, service) && !lets_in(spec, source) {
            return Some(service);
        }
    }
    None
}

fn has_a_rule_for_the_same_port(group: &SecurityGroup, rule: &Rule) -> bool {
    let mut theirs = group.rules.iter().map(|stored| &stored.rule);
    theirs.any(|theirs| theirs.port_range_min == rule.port_range_min && theirs.protocol == rule.protocol)
}

fn is_on_ovn(input: PlanInput, service: &Owner) -> bool {
    input.observed.balancers.iter().any(|balancer| balancer.is_ovn() && tags::SERVICE.is_on(balancer, service.uid()))
}

/// Ranges that cannot be read let nobody new in.
fn lets_in(spec: &LoadBalancerSpec, source: IpNet) -> bool {
    let Some(ranges) = spec.ranges.known() else { return false };
    ranges.is_empty() || cidrs::is_inside(source, ranges)
}

/// The other Service whose group this is.
fn service_of<'a>(input: PlanInput<'a>, group: &SecurityGroup) -> Option<&'a Owner> {
    input.other_owners().find(|service| service.names.security_group == group.name)
}
