//! What the request that creates a load balancer holds.

use std::net::IpAddr;

use super::desired_listener::{DesiredListener, Probe};
use super::input::PlanInput;
use super::status::Plan;
use super::subnets::Subnets;
use super::{fixed_settings, members, ovn, vanished};
use crate::balancer::capabilities::Feature;
use crate::balancer::spec::Family;
use crate::balancer::{reasons, tags, user_tags};
use crate::model::problem::Problem;
use crate::openstack::octavia::{BalancerAttributes, NestedListener, NestedPool, NewAdditionalVip, NewVips};

/// In bytes.
const LONGEST_DESCRIPTION: usize = 255;

/// Where the VIPs go. Of `addresses`, the first in each family is asked for.
pub(super) fn vips(input: PlanInput, subnets: &Subnets, addresses: &[IpAddr]) -> Result<NewVips, Problem> {
    let networks = &input.spec.networks;
    if let Some(port) = &networks.vip_port {
        return Ok(NewVips { vip_port_id: Some(port.clone()), ..NewVips::default() });
    }
    let octavia_chooses_the_subnet = networks.vip_network.is_some() && networks.vip_subnet.is_none();
    let mut vips = NewVips { vip_network_id: networks.vip_network.clone(), ..NewVips::default() };
    for (index, served) in subnets.by_family.iter().enumerate() {
        if served.vip_subnet.is_none() && !octavia_chooses_the_subnet {
            return Err(no_subnet(input, served.family));
        }
        let address = addresses.iter().copied().find(|address| Family::of(*address) == served.family);
        if index == 0 {
            vips.vip_subnet_id.clone_from(&served.vip_subnet);
            vips.vip_address = address;
        } else if let Some(subnet) = &served.vip_subnet {
            vips.additional_vips.push(NewAdditionalVip { subnet_id: subnet.clone(), ip_address: address });
        }
    }
    Ok(vips)
}

fn no_subnet(input: PlanInput, family: Family) -> Problem {
    let remedy = match &input.spec.networks.vip_subnet {
        Some(named) => format!("subnet-id {named} is on a network without one; name another, or change ipFamilies"),
        None if !input.observed.hosts.iter().any(|host| host.address(family).is_some()) => {
            "it is taken from the Nodes that can be members, and there is none with such an address".to_owned()
        }
        None => "set subnet-id in cloud.conf or as an annotation".to_owned(),
    };
    let message = format!("no {} subnet was found for the load balancer; {remedy}", family.as_str());
    Problem::blocker(reasons::INVALID_SERVICE, message)
}

pub(super) fn attributes(input: PlanInput, vips: NewVips) -> BalancerAttributes {
    BalancerAttributes {
        vips,
        provider: input.spec.provider.clone(),
        flavor_id: input.spec.flavor.clone(),
        availability_zone: input.spec.zone.clone(),
        tags: if input.capabilities.has(Feature::Tags) { all_tags(input) } else { Vec::new() },
    }
}

fn all_tags(input: PlanInput) -> Vec<String> {
    let mut all = vec![input.owner.names.service.clone()];
    all.extend(tags_of_a_new_one(input));
    let group = input.spec.group.resolve(None).map(|group| group.key());
    tags::GROUP.set(&mut all, group.as_deref());
    all.extend(vanished::replaced_ids(input).iter().map(|id| tags::REPLACES.with(id)));
    if let Some(old) = input.replaces {
        all.extend(input.owner.recorded.outdated_id.iter().chain([old]).map(|id| tags::REPLACES.with(id)));
        all.push(tags::BUILT_FOR.with(fixed_settings::digest(&input.owner.spec)));
    }
    tags::toggle(&mut all, tags::PROTECTED, input.spec.protected);
    user_tags::apply(&mut all, input.owner.uid(), &input.spec.tags, &[]);
    all
}

/// Whose it is, and which defaults it has.
fn tags_of_a_new_one(input: PlanInput) -> Vec<String> {
    let uid = input.owner.uid();
    let cluster = &input.owner.cluster.id;
    vec![tags::OWNER.with(cluster), tags::SERVICE.with(uid), tags::CREATED_FOR.with(uid), tags::MONITORS.to_owned()]
}

/// Where Octavia has no tags, it ends in those of ours that it needs.
pub(super) fn description(input: PlanInput) -> String {
    let mut text = input.owner.names.description();
    if !input.capabilities.has(Feature::Tags) {
        let ending = format!(" {}", tags_of_a_new_one(input).join(" "));
        let room = LONGEST_DESCRIPTION.saturating_sub(ending.len());
        text.truncate(text.floor_char_boundary(room));
        text.push_str(&ending);
    }
    text
}

/// With its pool, monitor and members.
pub(super) fn listener(
    input: PlanInput,
    subnets: &Subnets,
    desired: &DesiredListener,
    plan: &mut Plan,
) -> NestedListener {
    // The refusal of a nested child leaks the VIP's port, so whatever is in doubt is left to a later call.
    let probe = if input.capabilities.unknown_provider { Probe::None } else { desired.probe(None) };
    // A monitor that nobody asked for must not fail the create.
    let cannot_be_refused = input.capabilities.amphora && input.observed.monitors_are_unlimited;
    // Some versions of the ovn provider ignore a nested monitor.
    let nests_the_monitor = (desired.asks_for_a_monitor() || cannot_be_refused) && !input.capabilities.ovn;
    let healthmonitor = probe.monitor_type().filter(|_| nests_the_monitor).map(|kind| desired.new_monitor(kind));
    let all = members::desired(input, subnets, desired.port, &[], probe.monitor_port(), plan);
    let members = ovn::on_nodes_with_pods(input, desired.port, &all, &[], plan).unwrap_or(all);
    NestedListener {
        protocol_port: desired.port.key.number,
        attributes: desired.new_listener(),
        default_pool: NestedPool { attributes: desired.new_pool(), healthmonitor, members },
    }
}
