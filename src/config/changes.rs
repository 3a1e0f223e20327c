//! Which changes to a running configuration cannot take effect.

use super::CloudConfig;

impl CloudConfig {
    /// The keys that differ in `new` and that are read only at start.
    pub fn changes_needing_restart(&self, new: &Self) -> Vec<String> {
        macro_rules! changed {
            ($section:literal, $($key:literal => $($field:ident).+),+ $(,)?) => {
                [$(($key, self.$($field).+ != new.$($field).+)),+]
                    .into_iter()
                    .filter_map(|(key, differs)| differs.then(|| format!("[{}] {key}", $section)))
            };
        }
        let global = changed!("Global", "region" => access.region, "os-endpoint-type" => access.interface);
        let load_balancer = changed!("LoadBalancer",
            "enabled" => load_balancer.enabled,
            "lb-provider" => load_balancer.provider,
            "lb-method" => load_balancer.method,
            "internal-lb" => load_balancer.internal,
            "node-selector" => load_balancer.node_selector,
            "create-monitor" => load_balancer.create_monitor,
            "monitor-delay" => load_balancer.monitor_delay,
            "monitor-timeout" => load_balancer.monitor_timeout,
            "monitor-max-retries" => load_balancer.monitor_max_retries,
            "monitor-max-retries-down" => load_balancer.monitor_max_retries_down,
            "manage-security-groups" => load_balancer.manage_security_groups,
            "cascade-delete" => load_balancer.cascade_delete,
            "flavor-id" => load_balancer.flavor_id,
            "availability-zone" => load_balancer.availability_zone,
            "enable-ingress-hostname" => load_balancer.enable_ingress_hostname,
            "ingress-hostname-suffix" => load_balancer.ingress_hostname_suffix,
            "default-tls-container-ref" => load_balancer.default_tls_container_ref,
            "container-store" => load_balancer.certificates_in_barbican,
            "max-shared-lb" => load_balancer.max_shared,
            "provider-requires-serial-api-calls" => load_balancer.serial_api_calls,
            "drain-period" => load_balancer.drain_period,
            "subnet-id" => load_balancer.placement.subnet_id,
            "network-id" => load_balancer.placement.network_id,
            "member-subnet-id" => load_balancer.placement.member_subnet_id,
            "floating-network-id" => load_balancer.placement.floating_network_id,
            "floating-subnet-id" => load_balancer.placement.floating_subnet_id,
            "floating-subnet" => load_balancer.placement.floating_subnet,
            "floating-subnet-tags" => load_balancer.placement.floating_subnet_tags,
        );
        let classes = changed!("LoadBalancerClass", "sections" => load_balancer.classes);
        let networking = changed!("Networking",
            "ipv6-support-disabled" => networking.ipv6_disabled,
            "public-network-name" => networking.public_networks,
            "internal-network-name" => networking.internal_networks,
            "address-sort-order" => networking.address_sort_order,
        );
        let route = changed!("Route", "router-id" => route.router_id);
        let mut changes: Vec<_> = global.chain(load_balancer).chain(classes).chain(networking).chain(route).collect();
        if self.load_balancer.near_miss.is_some() && new.load_balancer.near_miss.is_none() {
            changes.push("the line that resembled a restriction".to_owned());
        }
        changes
    }
}
