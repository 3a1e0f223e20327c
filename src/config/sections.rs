//! The sections of cloud.conf that steer the controllers. A key that is unset or empty is `None`.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use ipnet::IpNet;

use super::drain_taint::DrainTaint;
use crate::model::ids::{FlavorId, NetworkId, RouterId, SubnetId};

/// `[LoadBalancer]` and every `[LoadBalancerClass "name"]`.
#[derive(Clone, Debug, PartialEq)]
pub struct LoadBalancerConfig {
    pub enabled: bool,
    /// `None` leaves the choice to Octavia.
    pub provider: Option<String>,
    /// `None` follows the provider.
    pub method: Option<String>,
    pub placement: Placement,
    pub classes: BTreeMap<String, Placement>,
    pub internal: bool,
    pub node_selector: Option<String>,
    /// `None` leaves it to the load balancer: one that this controller made has monitors.
    pub create_monitor: Option<bool>,
    pub monitor_delay: Duration,
    pub monitor_timeout: Duration,
    pub monitor_max_retries: u32,
    pub monitor_max_retries_down: u32,
    pub manage_security_groups: bool,
    pub cascade_delete: bool,
    pub flavor_id: Option<FlavorId>,
    pub availability_zone: Option<String>,
    pub enable_ingress_hostname: bool,
    pub ingress_hostname_suffix: String,
    pub default_tls_container_ref: Option<String>,
    /// `container-store=barbican`: certificate references are read before they are used.
    pub certificates_in_barbican: bool,
    pub max_shared: u32,
    pub serial_api_calls: bool,
    /// `drain-period`: how long a leaving member keeps its connections at weight 0.
    pub drain_period: Duration,
    /// `drain-taint`: further signs that a Node is about to go.
    pub drain_taints: Vec<DrainTaint>,
    /// An ignored line that was probably meant as a restriction: its file, its line and what is wrong with it.
    pub near_miss: Option<String>,
    /// The keys that the file sets, even if to their defaults.
    pub keys_in_the_file: BTreeSet<&'static str>,
}

impl Default for LoadBalancerConfig {
    fn default() -> Self {
        Self {
            enabled: true,
            provider: Some("amphora".into()),
            method: None,
            placement: Placement::default(),
            classes: BTreeMap::new(),
            internal: false,
            node_selector: None,
            create_monitor: None,
            monitor_delay: Duration::from_secs(5),
            monitor_timeout: Duration::from_secs(3),
            monitor_max_retries: 1,
            monitor_max_retries_down: 3,
            manage_security_groups: false,
            cascade_delete: true,
            flavor_id: None,
            availability_zone: None,
            enable_ingress_hostname: false,
            ingress_hostname_suffix: "nip.io".into(),
            default_tls_container_ref: None,
            certificates_in_barbican: true,
            max_shared: 2,
            serial_api_calls: false,
            drain_period: Duration::from_secs(60),
            drain_taints: Vec::new(),
            near_miss: None,
            keys_in_the_file: BTreeSet::new(),
        }
    }
}

/// The keys that say on which networks a load balancer lives.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Placement {
    pub subnet_id: Option<SubnetId>,
    pub network_id: Option<NetworkId>,
    pub member_subnet_id: Option<SubnetId>,
    pub floating_network_id: Option<NetworkId>,
    pub floating_subnet_id: Option<SubnetId>,
    pub floating_subnet: Option<String>,
    pub floating_subnet_tags: Option<String>,
}

/// `[Networking]`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NetworkingConfig {
    pub ipv6_disabled: bool,
    pub public_networks: Vec<String>,
    pub internal_networks: Vec<String>,
    pub address_sort_order: Vec<IpNet>,
}

/// `[Route]`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RouteConfig {
    pub router_id: Option<RouterId>,
}
