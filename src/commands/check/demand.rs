//! How many resources the Services that have no address yet are going to need.

use std::sync::Arc;

use super::services::ServedService;
use crate::balancer::spec::{Family, LoadBalancerSpec};
use crate::config::LoadBalancerConfig;
use crate::kubernetes::node::NodeInfo;

#[derive(Debug, Default)]
pub struct Demand {
    pub load_balancers: usize,
    /// Each has a pool.
    pub listeners: usize,
    pub members: usize,
    pub monitors: usize,
    pub floating_ips: usize,
    pub security_groups: usize,
    pub rules: usize,
}

impl Demand {
    pub fn of(services: &[ServedService], nodes: &[Arc<NodeInfo>], config: &LoadBalancerConfig) -> Self {
        let mut demand = Self::default();
        let mut counted_groups = Vec::new();
        for ServedService { service, spec } in services {
            if !service.ingress.is_empty() {
                continue;
            }
            let group = spec.group.known().and_then(Option::as_ref);
            let joins_a_counted_group = group.is_some_and(|group| counted_groups.contains(&group));
            if spec.balancer_id.is_none() && !joins_a_counted_group {
                demand.add_load_balancer(spec);
                counted_groups.extend(group);
            }
            demand.add_ports(spec, nodes);
            if config.manage_security_groups {
                demand.add_security_group(spec);
            }
        }
        demand
    }

    fn add_load_balancer(&mut self, spec: &LoadBalancerSpec) {
        self.load_balancers += 1;
        let is_public = spec.family == Family::V4 && spec.internal.known() == Some(&false);
        if is_public && spec.pinned_ip.is_none() {
            self.floating_ips += 1;
        }
    }

    /// Pods as members are not counted.
    fn add_ports(&mut self, spec: &LoadBalancerSpec, nodes: &[Arc<NodeInfo>]) {
        self.listeners += spec.ports.len();
        if !spec.wants_pods() {
            let selected_nodes = nodes.iter().filter(|node| spec.selector.matches(&node.labels)).count();
            self.members += spec.ports.len() * selected_nodes;
        }
        for port in &spec.ports {
            let asked_for = port.monitor.enabled.known().copied().flatten();
            if asked_for.unwrap_or(spec.is_local() || port.is_tcp()) {
                self.monitors += 1;
            }
        }
    }

    fn add_security_group(&mut self, spec: &LoadBalancerSpec) {
        self.security_groups += 1;
        self.rules += spec.ports.len();
        if spec.health_port.is_some() {
            self.rules += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_services_need_two_load_balancers_unless_they_share_or_name_one() {
        let config = LoadBalancerConfig::default();
        let nodes = vec![Arc::default(); 3];
        // Load balancers, floating IPs, listeners and members.
        for (annotations, expected) in [
            (&[][..], [2, 2, 4, 12]),
            (&[("share-group", "g")], [1, 1, 4, 12]),
            (&[("load-balancer-id", "00000000-0000-4000-8000-000000000001")], [0, 0, 4, 12]),
            (&[("node-selector", "role=edge")], [2, 2, 4, 0]),
        ] {
            let services = [(); 2].map(|()| ServedService::with_annotations(annotations, &config));
            let demand = Demand::of(&services, &nodes, &config);
            let counts = [demand.load_balancers, demand.floating_ips, demand.listeners, demand.members];
            assert_eq!(counts, expected, "{annotations:?}");
        }
    }
}
