//! Holds a spec against what the cloud can do. What it cannot do is frozen and reported, before any write.

use std::collections::BTreeMap;

use super::load_balancer::LoadBalancerSpec;
use super::port::{PortSpec, Proxy, Tls, Transport};
use super::setting::Setting;
use crate::balancer::capabilities::{Capabilities, Feature};
use crate::balancer::reasons;
use crate::config::LoadBalancerConfig;
use crate::model::problem::{Problem, add_once};
use crate::openstack::octavia::OVN;

impl LoadBalancerSpec {
    pub fn fit(&mut self, capabilities: Capabilities, config: &LoadBalancerConfig) {
        // The method in cloud.conf is for the provider in cloud.conf.
        let is_another_kind = self.chooses_provider && capabilities.ovn != (config.provider.as_deref() == Some(OVN));
        for port in &mut self.ports {
            if is_another_kind && port.method == Setting::Is(config.method.clone()) {
                port.method = Setting::Is(None);
            }
            fit_port(port, &mut Check { capabilities, problems: &mut self.problems });
        }
        self.fit_source_ranges(capabilities, config);

        if self.zone.is_some()
            && let Some(why) = capabilities.lacks(Feature::Zones)
        {
            self.problems.push(Problem::warning(reasons::ZONE_IGNORED, format!("availability-zone is ignored: {why}")));
            self.zone = None;
        }
        if let Some(why) = capabilities.lacks(Feature::Flavors) {
            let is_its_own_choice = self.flavor.is_some() && self.flavor != config.flavor_id;
            if is_its_own_choice {
                self.problems.push(Problem::warning(reasons::NOT_APPLIED, format!("flavor-id is ignored: {why}")));
            }
            self.flavor = None;
        }
        if self.asks_for_tags()
            && let Some(why) = capabilities.lacks(Feature::Tags)
        {
            let message = format!("load-balancer-tags, listener-tags and pool-tags are ignored: {why}");
            self.problems.push(Problem::warning(reasons::NOT_APPLIED, message));
        }
        if self.group != Setting::Is(None)
            && let Some(why) = capabilities.lacks(Feature::Tags)
        {
            self.problems.push(Problem::blocker(reasons::UNSUPPORTED, format!("share-group cannot be used: {why}")));
            self.group.freeze(None);
        }
    }

    fn fit_source_ranges(&mut self, capabilities: Capabilities, config: &LoadBalancerConfig) {
        let security_groups_enforce_them = capabilities.ovn && config.manage_security_groups;
        if !self.restricts_sources() || security_groups_enforce_them {
            return;
        }
        let Some(why) = capabilities.lacks(Feature::AllowedCidrs) else { return };
        let remedy = if capabilities.ovn { "; set manage-security-groups=true under [LoadBalancer]" } else { "" };
        let message = format!("the source ranges are not enforced: {why}{remedy}");
        self.problems.push(Problem::blocker(reasons::RANGES_IGNORED, message));
        self.ranges.freeze(Vec::new());
    }

    /// Octavia would refuse these only after a listener had been taken down for them.
    pub fn freeze_unreadable(&mut self, unreadable: &BTreeMap<String, String>) {
        for port in &mut self.ports {
            let Setting::Is(Some(tls)) = &port.tls else { continue };
            let first = tls.references().find_map(|reference| unreadable.get_key_value(reference));
            if let Some((reference, why)) = first {
                let message = format!("the certificate {reference} cannot be read: {why}");
                add_once(&mut self.problems, Problem::blocker(reasons::UNREADABLE_CERTIFICATE, message));
                port.tls.freeze(None);
            }
        }
    }
}

struct Check<'a> {
    capabilities: Capabilities,
    problems: &'a mut Vec<Problem>,
}

impl Check<'_> {
    /// If the feature is missing, it also reports that `setting` cannot be used.
    fn refuses(&mut self, setting: &str, feature: Feature) -> bool {
        let Some(why) = self.capabilities.lacks(feature) else { return false };
        add_once(self.problems, Problem::blocker(reasons::UNSUPPORTED, format!("{setting} cannot be used: {why}")));
        true
    }

    /// Only the first reason is reported.
    fn refuses_tls(&mut self, tls: &Tls) -> bool {
        let setting = if tls.secrets.is_empty() { "default-tls-container-ref" } else { "tls-secret" };
        self.refuses(setting, Feature::Proxying)
            || (tls.versions.is_some() && self.refuses("tls-versions", Feature::TlsVersions))
            || (tls.ciphers.is_some() && self.refuses("tls-ciphers", Feature::TlsCiphers))
            || (tls.to_members == Some(true) && self.refuses("backend-tls", Feature::BackendTls))
    }

    fn refuses_proxy(&mut self, proxy: Proxy) -> bool {
        match proxy {
            Proxy::V1 => self.refuses("proxy-protocol", Feature::Proxying),
            Proxy::V2 => self.refuses("proxy-protocol v2", Feature::ProxyV2),
        }
    }
}

fn fit_port(port: &mut PortSpec, check: &mut Check) {
    if let Setting::Is(Some(tls)) = &port.tls
        && check.refuses_tls(tls)
    {
        port.tls.freeze(None);
    }
    if port.forwarded_for == Setting::Is(true) && check.refuses("x-forwarded-for", Feature::Proxying) {
        port.forwarded_for.freeze(false);
    }
    if let Setting::Is(Some(proxy)) = port.proxy
        && check.refuses_proxy(proxy)
    {
        port.proxy.freeze(None);
    }
    if matches!(port.monitor.path, Setting::Is(Some(_))) && check.refuses("health-monitor-path", Feature::Proxying) {
        port.monitor.path.freeze(None);
    }
    if port.key.transport == Transport::Sctp {
        // A port cannot be frozen, so it is only reported.
        check.refuses("an SCTP port", Feature::Sctp);
    }
    if let Setting::Is(Some(method)) = &port.method
        && check.capabilities.ovn
        && matches!(method.as_str(), "ROUND_ROBIN" | "LEAST_CONNECTIONS")
    {
        let message = format!("lb-method {method} cannot be used: the ovn provider takes SOURCE_IP_PORT");
        add_once(check.problems, Problem::blocker(reasons::UNKNOWN_METHOD, message));
        port.method.freeze(None);
    }
}
