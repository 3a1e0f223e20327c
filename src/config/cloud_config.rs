//! The whole configuration of one cloud, and which changes to it cannot take effect while running.

use super::access::Access;
use super::sections::{LoadBalancerConfig, NetworkingConfig, RouteConfig};
use crate::model::cloud_name::CloudName;

#[derive(Clone, Debug, PartialEq)]
pub struct CloudConfig {
    pub name: CloudName,
    pub access: Access,
    pub load_balancer: LoadBalancerConfig,
    pub networking: NetworkingConfig,
    pub route: RouteConfig,
}

impl CloudConfig {
    /// The keys that differ in `new` and that are read only at start.
    pub fn changes_needing_restart(&self, new: &Self) -> Vec<String> {
        let mut changes = global_changes(&self.access, &new.access);
        changes.extend(load_balancer_changes(&self.load_balancer, &new.load_balancer));
        if self.load_balancer.classes != new.load_balancer.classes {
            changes.push("[LoadBalancerClass] sections".to_owned());
        }
        changes.extend(networking_changes(&self.networking, &new.networking));
        if self.route.router_id != new.route.router_id {
            changes.push("[Route] router-id".to_owned());
        }
        if self.load_balancer.near_miss.is_some() && new.load_balancer.near_miss.is_none() {
            changes.push("the line that resembled a restriction".to_owned());
        }
        changes
    }
}

/// The other keys of `[Global]` take effect with the next login.
fn global_changes(old: &Access, new: &Access) -> Vec<String> {
    let keys = [("region", old.region != new.region), ("os-endpoint-type", old.interface != new.interface)];
    changed_keys("Global", &keys)
}

fn load_balancer_changes(old: &LoadBalancerConfig, new: &LoadBalancerConfig) -> Vec<String> {
    let keys = [
        ("enabled", old.enabled != new.enabled),
        ("lb-provider", old.provider != new.provider),
        ("lb-method", old.method != new.method),
        ("internal-lb", old.internal != new.internal),
        ("node-selector", old.node_selector != new.node_selector),
        ("create-monitor", old.create_monitor != new.create_monitor),
        ("monitor-delay", old.monitor_delay != new.monitor_delay),
        ("monitor-timeout", old.monitor_timeout != new.monitor_timeout),
        ("monitor-max-retries", old.monitor_max_retries != new.monitor_max_retries),
        ("monitor-max-retries-down", old.monitor_max_retries_down != new.monitor_max_retries_down),
        ("manage-security-groups", old.manage_security_groups != new.manage_security_groups),
        ("cascade-delete", old.cascade_delete != new.cascade_delete),
        ("flavor-id", old.flavor_id != new.flavor_id),
        ("availability-zone", old.availability_zone != new.availability_zone),
        ("enable-ingress-hostname", old.enable_ingress_hostname != new.enable_ingress_hostname),
        ("ingress-hostname-suffix", old.ingress_hostname_suffix != new.ingress_hostname_suffix),
        ("default-tls-container-ref", old.default_tls_container_ref != new.default_tls_container_ref),
        ("container-store", old.certificates_in_barbican != new.certificates_in_barbican),
        ("max-shared-lb", old.max_shared != new.max_shared),
        ("provider-requires-serial-api-calls", old.serial_api_calls != new.serial_api_calls),
        ("drain-period", old.drain_period != new.drain_period),
        ("drain-taint", old.drain_taints != new.drain_taints),
        ("subnet-id", old.placement.subnet_id != new.placement.subnet_id),
        ("network-id", old.placement.network_id != new.placement.network_id),
        ("member-subnet-id", old.placement.member_subnet_id != new.placement.member_subnet_id),
        ("floating-network-id", old.placement.floating_network_id != new.placement.floating_network_id),
        ("floating-subnet-id", old.placement.floating_subnet_id != new.placement.floating_subnet_id),
        ("floating-subnet", old.placement.floating_subnet != new.placement.floating_subnet),
        ("floating-subnet-tags", old.placement.floating_subnet_tags != new.placement.floating_subnet_tags),
    ];
    changed_keys("LoadBalancer", &keys)
}

fn networking_changes(old: &NetworkingConfig, new: &NetworkingConfig) -> Vec<String> {
    let keys = [
        ("ipv6-support-disabled", old.ipv6_disabled != new.ipv6_disabled),
        ("public-network-name", old.public_networks != new.public_networks),
        ("internal-network-name", old.internal_networks != new.internal_networks),
        ("address-sort-order", old.address_sort_order != new.address_sort_order),
    ];
    changed_keys("Networking", &keys)
}

fn changed_keys(section: &str, keys: &[(&str, bool)]) -> Vec<String> {
    keys.iter().filter(|(_key, has_changed)| *has_changed).map(|(key, _)| format!("[{section}] {key}")).collect()
}
