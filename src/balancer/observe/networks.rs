//! Reads the subnets, the external networks and the published floating IP, each as fresh as its use needs.

use std::collections::BTreeSet;
use std::net::IpAddr;
use std::time::Instant;

use super::sources::{DirectReads, Sources};
use crate::balancer::error::Error;
use crate::balancer::observed::Observed;
use crate::balancer::owner::Owner;
use crate::balancer::spec::{Family, FloatingSubnet, LoadBalancerSpec, Setting};
use crate::cloud::inventory::index::Key;
use crate::cloud::inventory::table::Table;
use crate::config::LoadBalancerConfig;
use crate::model::ids::{NetworkId, SubnetId};
use crate::openstack::neutron::Subnet;

/// Fills in `subnets` and `external_networks`. Where something is about to be placed, they are as fresh as `recently`.
pub async fn find(
    sources: Sources<'_>,
    owner: &Owner,
    recently: Instant,
    observed: &mut Observed,
) -> Result<(), Error> {
    let cloud = sources.cloud;
    let subnets = &cloud.network.subnets;
    let needs_floating_ip = needs_floating_ip(&owner.spec, observed);
    let needs_fresh_subnets = observed.usable.is_empty()
        || needs_floating_ip
        || lacks_a_subnet(&owner.spec, &cloud.load_balancer_config, observed, &subnets.known);
    let since = if needs_fresh_subnets { recently } else { cloud.began };

    subnets.refresh_if_allowed(since).await?;
    if needs_floating_ip && owner.spec.networks.floating_network.is_none() {
        observed.external_networks = cloud.network.external_networks(recently).await?;
    }
    subnets.read_missing(named_subnets(&owner.spec, observed), since).await?;
    for network_id in networks_to_choose_subnets_on(&owner.spec, observed, &subnets.known) {
        subnets.read_network(&network_id, since).await?;
    }
    observed.subnets = subnets.known.all();
    observed.subnet_list_is_forbidden = subnets.is_list_forbidden();
    Ok(())
}

/// Adds the subnets of the hosts' ports, where the list has left them out.
pub async fn add_subnets_of_hosts(
    sources: Sources<'_>,
    recently: Instant,
    observed: &mut Observed,
) -> Result<(), Error> {
    let subnets = &sources.cloud.network.subnets;
    let ports = observed.hosts.iter().flat_map(|host| host.known_ports());
    let ids: BTreeSet<&SubnetId> = ports.flat_map(|port| &port.fixed_ips).map(|fixed| &fixed.subnet_id).collect();
    let missing: Vec<&SubnetId> = ids.into_iter().filter(|id| observed.subnet(id).is_none()).collect();
    if !missing.is_empty() {
        subnets.refresh_if_allowed(recently).await?;
        subnets.read_missing(missing, recently).await?;
        observed.subnets = subnets.known.all();
    }
    Ok(())
}

fn named_subnets<'a>(spec: &'a LoadBalancerSpec, observed: &'a Observed) -> Vec<&'a SubnetId> {
    let networks = &spec.networks;
    let mut ids: Vec<&SubnetId> = networks.vip_subnet.iter().chain(&networks.member_subnet).collect();
    if let Setting::Is(FloatingSubnet::Id(id)) = &networks.floating_subnet {
        ids.push(id);
    }
    for usable in &observed.usable {
        ids.extend(usable.balancer.vips().map(|(_, subnet_id)| subnet_id));
    }
    ids.retain(|id| uuid::Uuid::try_parse(id.as_str()).is_ok());
    ids
}

/// The networks on which the plan may look for a subnet that no setting names by its id.
fn networks_to_choose_subnets_on(
    spec: &LoadBalancerSpec,
    observed: &Observed,
    subnets: &Table<Subnet>,
) -> BTreeSet<NetworkId> {
    let networks = &spec.networks;
    let mut ids: BTreeSet<NetworkId> = networks.vip_network.iter().cloned().collect();
    for named in networks.vip_subnet.iter().chain(&networks.member_subnet).filter_map(|id| subnets.get(id)) {
        let needs_a_sibling = spec.second_family.is_some() || Family::of(named.cidr.addr()) != spec.family;
        if needs_a_sibling {
            ids.insert(named.network_id.clone());
        }
    }
    if let Setting::Is(FloatingSubnet::Matching(..)) = &networks.floating_subnet {
        ids.extend(networks.floating_network.clone());
        ids.extend(observed.external_networks.iter().map(|network| network.id.clone()));
    }
    ids
}

fn needs_floating_ip(spec: &LoadBalancerSpec, observed: &Observed) -> bool {
    if spec.internal != Setting::Is(false) {
        return false;
    }
    let Some(usable) = observed.usable.first() else { return true };
    if !usable.balancer.vips().any(|(vip, _)| vip.is_ipv4()) {
        return false;
    }
    match observed.floating_ip_on(&usable.balancer) {
        Some(attached) => spec.pinned_ip.is_some_and(|pinned| pinned != attached.address),
        None => true,
    }
}

/// Whether the plan will look for a subnet that the inventory does not have.
fn lacks_a_subnet(
    spec: &LoadBalancerSpec,
    config: &LoadBalancerConfig,
    observed: &Observed,
    subnets: &Table<Subnet>,
) -> bool {
    let mut needed = Vec::new();
    if config.manage_security_groups {
        needed.extend(&spec.networks.member_subnet);
        needed.extend(observed.usable.first().map(|usable| &usable.balancer.vip_subnet_id));
    }
    if let Setting::Is(FloatingSubnet::Id(id)) = &spec.networks.floating_subnet
        && spec.networks.chooses_floating_subnet
    {
        needed.push(id);
    }
    needed.into_iter().any(|id| subnets.get(id).is_none())
}

/// A list that wrongly lacks the published address would have it replaced, or left behind.
pub async fn confirm_published_floating_ip(
    sources: Sources<'_>,
    owner: &Owner,
    reads: &mut DirectReads,
) -> Result<(), Error> {
    let cloud = sources.cloud;
    let Some(address) = owner.published_addresses().find(IpAddr::is_ipv4) else { return Ok(()) };
    if cloud.network.has_floating_ip_at(address) {
        // The next list may lack it.
        reads.floating_ips.remove(&address);
        return Ok(());
    }
    let balancers = cloud.balancers.all.with_any_of(&[Key::address(address)]);
    let is_a_vip = balancers.iter().any(|balancer| balancer.vips().any(|(vip, _)| vip == address));
    if !is_a_vip && !reads.floating_ips.contains(&address) {
        reads.floating_ips.insert(address);
        cloud.network.read_floating_ip_at(address).await?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::balancer::observed_load_balancer::ObservedLoadBalancer;
    use crate::balancer::testing::{ip, load_balancer};

    #[test]
    fn a_floating_ip_is_needed_until_the_one_that_is_asked_for_is_attached() {
        type Row = (&'static str, fn(&mut LoadBalancerSpec, &mut Observed), bool);
        let rows: [Row; 6] = [
            ("settled", |_, _| {}, false),
            ("no load balancer", |_, observed| observed.usable.clear(), true),
            ("none attached", |_, observed| observed.floating_ips.clear(), true),
            ("another is asked for", |spec, _| spec.pinned_ip = Some(ip("192.0.2.2")), true),
            ("this one is asked for", |spec, _| spec.pinned_ip = Some(ip("192.0.2.1")), false),
            (
                "internal",
                |spec, observed| {
                    spec.internal = Setting::Is(true);
                    observed.floating_ips.clear();
                },
                false,
            ),
        ];
        for (case, edit, expected) in rows {
            let attached = serde_json::json!({"id": "ip", "floating_ip_address": "192.0.2.1", "port_id": "vip"});
            let balancer = Arc::new(load_balancer("a", &[]));
            let mut observed = Observed {
                usable: vec![ObservedLoadBalancer { balancer, ..ObservedLoadBalancer::default() }],
                floating_ips: vec![Arc::new(serde_json::from_value(attached).unwrap())].into(),
                ..Observed::default()
            };
            let mut spec = LoadBalancerSpec::default();
            edit(&mut spec, &mut observed);
            assert_eq!(needs_floating_ip(&spec, &observed), expected, "{case}");
        }
    }
}
