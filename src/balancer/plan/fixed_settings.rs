//! The settings that Octavia cannot change in place, and how they differ from a load balancer.

use std::fmt::{self, Display};
use std::net::IpAddr;

use super::input::PlanInput;
use super::status::Plan;
use super::subnets;
use crate::balancer::capabilities::is_same_provider;
use crate::balancer::observed_load_balancer::ObservedLoadBalancer;
use crate::balancer::spec::LoadBalancerSpec;
use crate::balancer::{digest, reasons, tags};
use crate::model::problem::Problem;
use crate::openstack::octavia::LoadBalancer;

pub(super) struct Difference {
    name: &'static str,
    asked: String,
    actual: String,
}

impl Difference {
    fn between<T: PartialEq + Display>(name: &'static str, asked: &T, actual: Option<&T>) -> Option<Self> {
        if actual == Some(asked) {
            return None;
        }
        Some(Self { name, asked: asked.to_string(), actual: actual.map_or_else(|| "none".to_owned(), T::to_string) })
    }
}

/// Such as "provider ovn".
impl Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.name, self.asked)
    }
}

/// Reports those for which no replacement is asked.
pub(super) fn report(input: PlanInput, target: &ObservedLoadBalancer, plan: &mut Plan) {
    let balancer = target.balancer.as_ref();
    let mut differences = if is_to_be_replaced(input, balancer) { Vec::new() } else { of_settings(input, balancer) };
    differences.extend(of_the_address(input, balancer));
    for Difference { name, asked, actual } in differences {
        let message = format!(
            "{name} {asked} is not applied: the load balancer has {actual}, and Octavia cannot change that in place"
        );
        plan.add_problem(Problem::warning(reasons::NOT_APPLIED, message));
    }
}

/// The differences for which `replace-on-change` asks for a new load balancer.
pub(super) fn to_be_replaced(input: PlanInput, balancer: &LoadBalancer) -> Vec<Difference> {
    if is_to_be_replaced(input, balancer) { of_settings(input, balancer) } else { Vec::new() }
}

/// One that was built for these very settings and still differs would be replaced for ever.
fn is_to_be_replaced(input: PlanInput, balancer: &LoadBalancer) -> bool {
    input.spec.replace_on_change && !was_built_for(&input.owner.spec, balancer)
}

pub(super) fn was_built_for(spec: &LoadBalancerSpec, balancer: &LoadBalancer) -> bool {
    tags::BUILT_FOR.first(&balancer.tags).is_some_and(|built_for| built_for == digest(spec))
}

/// For [`tags::BUILT_FOR`], so what goes into it never changes.
pub(super) fn digest(spec: &LoadBalancerSpec) -> String {
    let settings = [
        spec.provider.as_deref(),
        spec.flavor.as_ref().map(AsRef::as_ref),
        spec.zone.as_deref(),
        spec.networks.vip_subnet.as_ref().map(AsRef::as_ref),
        spec.networks.vip_network.as_ref().map(AsRef::as_ref),
    ];
    digest::of(settings.map(Option::unwrap_or_default).join("\n").as_bytes())
}

/// Those that a new load balancer could have at the same floating IP.
fn of_settings(input: PlanInput, balancer: &LoadBalancer) -> Vec<Difference> {
    let PlanInput { spec, config, .. } = input;
    let networks = &spec.networks;
    let mut all = Vec::new();
    if networks.unknown_class {
        return all;
    }

    // Alone, the provider in cloud.conf is meant for new load balancers only.
    if let Some(provider) = spec.provider.as_ref().filter(|_| spec.chooses_provider || spec.replace_on_change)
        && !is_same_provider(provider, &balancer.provider)
    {
        all.extend(Difference::between("provider", provider, Some(&balancer.provider)));
    }
    if let Some(flavor) = asked_for(input, balancer, &spec.flavor, &config.flavor_id) {
        all.extend(Difference::between("flavor-id", flavor, balancer.flavor_id.as_ref()));
    }
    if let Some(zone) = asked_for(input, balancer, &spec.zone, &config.availability_zone) {
        all.extend(Difference::between("availability-zone", zone, balancer.availability_zone.as_ref()));
    }
    if networks.vip_port.is_some() {
        return all;
    }
    if let Some(named) = asked_for(input, balancer, &networks.vip_subnet, &config.placement.subnet_id)
        && let Some(subnet) = subnets::for_the_first_family(input, named, spec.family)
    {
        all.extend(Difference::between("subnet-id", &subnet, Some(&balancer.vip_subnet_id)));
    }
    if let Some(network) = asked_for(input, balancer, &networks.vip_network, &config.placement.network_id) {
        all.extend(Difference::between("network-id", network, Some(&balancer.vip_network_id)));
    }
    all
}

fn of_the_address(input: PlanInput, balancer: &LoadBalancer) -> Vec<Difference> {
    let networks = &input.spec.networks;
    let mut all = Vec::new();
    if networks.unknown_class {
        return all;
    }
    if let Some(port) = networks.vip_port_as_neutron_spells_it() {
        all.extend(Difference::between("port-id", &port, Some(&balancer.vip_port_id)));
    }
    if let Some(requested) = requested_vip(input)
        && !balancer.vips().any(|(vip, _)| vip == requested)
    {
        all.extend(Difference::between("spec.loadBalancerIP", &requested, balancer.vip_address.as_ref()));
    }
    all
}

/// A sharer has no say in these settings. So it hears only of what it asked for itself, and not of the `default` that
/// it has from cloud.conf.
fn asked_for<'a, T: PartialEq>(
    input: PlanInput,
    balancer: &LoadBalancer,
    value: &'a Option<T>,
    default: &Option<T>,
) -> Option<&'a T> {
    if value != default || input.owner.is_first_user_of(balancer) { value.as_ref() } else { None }
}

/// For an internal or IPv6 Service, `spec.loadBalancerIP` names the VIP.
fn requested_vip(input: PlanInput) -> Option<IpAddr> {
    let is_internal = input.spec.internal.resolve(None);
    input.spec.pinned_ip.filter(|address| address.is_ipv6() || is_internal)
}
