//! Floating IPs: which are ours to release, where a new one comes from, and the steps that move them.

use std::net::IpAddr;

use jiff::SignedDuration;
use serde_json::json;

use super::Case;
use super::step::{Action, Cause, Lane, Stage, Step, cloud, describe_tags};
use crate::change::{Change, Place};
use crate::load_balancers::annotations::{self as keys, Setting};
use crate::load_balancers::names::{Qualified, described_service};
use crate::load_balancers::notice::{self, Notice};
use crate::load_balancers::observed::Found;
use crate::load_balancers::ownership::{self as tag, Holder};
use crate::load_balancers::wanted::FloatingSubnet;
use crate::openstack::neutron::{FloatingIp, Tagged};
use crate::openstack::octavia::LoadBalancer;

/// Neutron and Octavia each stamp times in whole seconds, from clocks of their own.
const CLOCK_SLACK: SignedDuration = SignedDuration::from_secs(1);

/// Whether a controller of this cluster allocated it for this load balancer. Otherwise the user brought it.
pub(super) fn is_ours(case: Case, found: Option<&Found>, ip: &FloatingIp) -> bool {
    let pinned = case.wanted.pinned_ip == Some(ip.address);
    match case.subject.holder(&ip.tags) {
        Holder::Another(_) => false,
        Holder::Us => !pinned || tag::SERVICE.has(&ip.tags, case.subject.uid()),
        Holder::Nobody => found.is_some_and(|found| found.owned && was_made_for(case, &found.balancer, ip, pinned)),
    }
}

/// The description alone would also fit an address that was kept from an earlier Service of the same name.
fn was_made_for(case: Case, balancer: &LoadBalancer, ip: &FloatingIp, pinned: bool) -> bool {
    let own = || case.subject.is_founder(balancer).then(|| case.subject.service.id.key());
    let founder = Qualified::parse(&balancer.name).map(|name| name.key()).or_else(own);
    let afterwards = match ip.created_at.zip(balancer.created_at) {
        Some((ip, balancer)) => ip.duration_since(balancer) >= if pinned { CLOCK_SLACK } else { -CLOCK_SLACK },
        None => !pinned,
    };
    afterwards && founder.is_some() && described_service(&ip.description) == founder.as_deref()
}

pub(super) fn is_kept(ip: &FloatingIp) -> bool {
    ip.tags.iter().any(|tag| tag == tag::KEPT)
}

pub(super) fn is_loose(ip: &FloatingIp) -> bool {
    ip.port_id.as_ref().is_none_or(String::is_empty)
}

/// The step that brings the tags of one of ours up to date, if they are not. `keep` is `None` to leave that mark.
pub(super) fn tag_step(case: Case, ip: &FloatingIp, keep: Option<bool>, stage: Stage) -> Option<Step> {
    let (subject, mut tags) = (case.subject, ip.tags.clone());
    if tag::SERVICE.first(&tags).is_none() || is_loose(ip) {
        subject.cluster.stamp(&mut tags, subject.uid());
    }
    tag::OWNER.set(&mut tags, Some(&subject.cluster.id));
    tag::toggle(&mut tags, tag::KEPT, keep.unwrap_or(is_kept(ip)));
    (case.seen.neutron_has_tags && tags != ip.tags).then(|| {
        let change = Change::new(Place::OwnershipTags, format!("tag floating IP {}", ip.address));
        let change = describe_tags(change, &ip.tags, &tags);
        Step::new(stage, change, Some(Action::Tag { kind: Tagged::FloatingIp, id: ip.id.clone(), tags }))
            .cause(Cause::Routine)
    })
}

/// Releases it if it is ours and not to be kept; else marks it as kept, if ours, and leaves it `detached` if asked.
pub(super) fn let_go(case: Case, found: Option<&Found>, ip: &FloatingIp, stage: Stage, detached: bool) -> Vec<Step> {
    let ours = is_ours(case, found, ip);
    let mut peers = found.into_iter().flat_map(|found| &found.peers).flat_map(|peer| &peer.service);
    let keep = case.wanted.keeps_address() || is_kept(ip) || peers.any(|peer| peer.keeps_address);
    let mut steps = Vec::new();
    if ours && !keep {
        let balancer = found.map(|found| found.balancer.id.clone());
        let action = Action::DeleteFloatingIp { id: ip.id.clone(), balancer };
        steps.push(Step::new(stage, cloud(format!("release floating IP {}", ip.address)).destructive(), Some(action)));
    } else {
        steps.extend(tag_step(case, ip, Some(true), stage).filter(|_| ours && !is_kept(ip)));
        steps.extend(detached.then(|| detach(ip, stage)));
    }
    steps.into_iter().map(|step| step.lane(lane())).collect()
}

/// Lets go of those that were allocated for the Service and are attached to nothing.
pub(super) fn release_detached(case: Case, stage: Stage) -> Vec<Step> {
    let detached =
        case.seen.floating_ips.iter().filter(|ip| is_loose(ip) && tag::SERVICE.has(&ip.tags, case.subject.uid()));
    detached.flat_map(|ip| let_go(case, None, ip, stage, false)).collect()
}

pub(super) fn detach(ip: &FloatingIp, stage: Stage) -> Step {
    let action = Action::MoveFloatingIp { id: ip.id.clone(), to: None };
    Step::new(stage, cloud(format!("detach floating IP {}", ip.address)).destructive(), Some(action)).lane(lane())
}

pub(super) fn attach(ip: &FloatingIp, port: &str, vip: IpAddr) -> Step {
    let action = Action::MoveFloatingIp { id: ip.id.clone(), to: Some((port.to_owned(), vip)) };
    Step::new(Stage::Address, cloud(format!("attach floating IP {}", ip.address)), Some(action)).lane(lane())
}

pub(super) fn lane() -> Lane {
    Lane::Named("floating IP".into())
}

/// The faults that can be seen before a load balancer exists.
pub(super) fn check_source(case: Case) -> Result<(), Notice> {
    let networks = &case.wanted.networks;
    let Setting::Is(choice) = &networks.floating_subnet else {
        let message = format!("no floating IP is allocated until {} is valid", keys::FLOATING_SUBNET.name());
        return Err(Notice::blocker(notice::NO_FLOATING_IP, message));
    };
    if let (FloatingSubnet::Id(id), Some(network)) = (choice, &networks.floating_network)
        && case.seen.subnet(id).is_some_and(|subnet| subnet.network_id != *network)
    {
        let message = format!("floating-subnet-id {id} is not a subnet of floating-network-id {network}");
        return Err(Notice::blocker(notice::NO_FLOATING_IP, message));
    }
    Ok(())
}

/// The configured network, else that of the named subnet, else the first external one that may have IPv4.
pub(super) fn network(case: Case<'_>) -> Option<&str> {
    let (networks, seen) = (&case.wanted.networks, case.seen);
    let of_subnet = || match networks.floating_subnet.known()? {
        FloatingSubnet::Id(id) => Some(seen.subnet(id)?.network_id.as_str()),
        _ => None,
    };
    let may_be_ipv4 = |id: &String| seen.subnet(id).is_none_or(|subnet| subnet.cidr.addr().is_ipv4());
    let searched =
        || seen.external_networks.iter().find(|it| it.subnets.iter().any(may_be_ipv4)).map(|it| it.id.as_str());
    networks.floating_network.as_deref().or_else(of_subnet).or_else(searched)
}

/// `to` is the VIP's port and address; without it, the address is only allocated.
pub(super) fn create(
    case: Case,
    network: &str,
    to: Option<(&str, IpAddr)>,
    address: Option<IpAddr>,
) -> Result<Step, Notice> {
    check_source(case)?;
    let subnets: Vec<Option<&str>> = match case.wanted.networks.floating_subnet.known() {
        Some(FloatingSubnet::Id(id)) => vec![Some(id)],
        Some(filter @ FloatingSubnet::Matching(..)) if address.is_none() => {
            let on_network = case.seen.subnets.iter().filter(|it| it.network_id == network && it.cidr.addr().is_ipv4());
            on_network.filter(|subnet| filter.accepts(subnet)).map(|subnet| Some(subnet.id.as_str())).collect()
        }
        _ => vec![None],
    };
    if subnets.is_empty() {
        let message = format!("no subnet of network {network} matches floating-subnet and floating-subnet-tags");
        return Err(Notice::problem(notice::NO_FLOATING_IP, message));
    }
    let candidate = |subnet: Option<&str>| {
        let fields = [
            ("floating_network_id", Some(network.to_owned())),
            ("description", Some(case.subject.names.floating_ip_description())),
            ("subnet_id", subnet.map(str::to_owned)),
            ("port_id", to.map(|(port, _)| port.to_owned())),
            ("fixed_ip_address", to.map(|(_, vip)| vip.to_string())),
            ("floating_ip_address", address.map(|address| address.to_string())),
        ];
        fields.into_iter().filter_map(|(name, value)| Some((name, json!(value?)))).collect()
    };
    let mut tags = Vec::new();
    if case.seen.neutron_has_tags {
        case.subject.cluster.stamp(&mut tags, case.subject.uid());
        tag::toggle(&mut tags, tag::KEPT, case.wanted.keep_floating_ip);
    }
    let which = address.map_or_else(|| "a floating IP".to_owned(), |address| format!("floating IP {address}"));
    let action = Action::CreateFloatingIp { candidates: subnets.into_iter().map(candidate).collect(), tags };
    Ok(Step::new(Stage::Address, cloud(format!("allocate {which} on network {network}")), Some(action)).lane(lane()))
}
