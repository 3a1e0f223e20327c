//! Reads the settings of a Service as a whole.

use std::net::IpAddr;
use std::time::Duration;

use ipnet::IpNet;
use k8s_openapi::api::core::v1::ServiceSpec;

use super::{limits, networks, port, precautions, tags};
use crate::balancer::capabilities::is_same_provider;
use crate::balancer::reasons;
use crate::balancer::spec::{Family, LoadBalancerSpec, MemberType, Selector, Setting, ShareGroup};
use crate::config::LoadBalancerConfig;
use crate::controllers::service::annotations::{self, Annotation, Reader, forms};
use crate::kubernetes::service::ServiceInfo;
use crate::model::ids::LoadBalancerId;
use crate::model::problem::Problem;
use crate::openstack::octavia::OVN;

/// Kubernetes' default.
const AFFINITY_SECONDS: u32 = 3 * 3600;
/// Long enough for a new amphora, and half of the time that a Deployment waits for progress.
const MEMBER_READY_SECONDS: i64 = 300;

/// Problems are reported in the order in which the settings are read here.
pub fn parse_spec(service: &ServiceInfo, config: &LoadBalancerConfig) -> LoadBalancerSpec {
    let manifest = &service.spec;
    let mut read = Reader::new(&service.annotations);
    let families = families(manifest);
    let internal = internal(config, &mut read);
    let drain_period = drain_period(config, &mut read);
    // Only for its problem, as the readiness gate reads it for itself.
    member_ready_timeout(&mut read);
    let chosen_provider = read.text(&annotations::PROVIDER).map(|name| name.trim().to_owned());
    // Flavors and zones belong to one provider.
    let has_the_usual_provider = match (&chosen_provider, &config.provider) {
        (Some(chosen), Some(usual)) => is_same_provider(chosen, usual),
        (Some(chosen), None) => chosen != OVN,
        (None, _) => true,
    };
    let too_many_ports = has_too_many_ports(service, &mut read);

    let mut spec = LoadBalancerSpec {
        family: families.first().copied().unwrap_or(Family::V4),
        second_family: families.get(1).copied(),
        both_families_required: manifest.ip_family_policy.as_deref() == Some("RequireDualStack"),
        networks: networks::parse(&mut read, config, &internal),
        internal,
        ranges: source_ranges(manifest, &mut read),
        pinned_ip: pinned_ip(manifest, &mut read),
        hostname: read.optional(&annotations::HOSTNAME, forms::dns_name),
        chooses_provider: chosen_provider.is_some(),
        provider: chosen_provider.or_else(|| config.provider.clone()),
        flavor: read.text_or(&annotations::FLAVOR_ID, &config.flavor_id.clone().filter(|_| has_the_usual_provider)),
        zone: read.text_or(&annotations::ZONE, &config.availability_zone.clone().filter(|_| has_the_usual_provider)),
        tags: tags::parse(&annotations::BALANCER_TAGS, &mut read),
        keep_floating_ip: asks_to_keep(&annotations::KEEP_FLOATING_IP, &mut read),
        protected: asks_to_keep(&annotations::DELETION_PROTECTION, &mut read),
        replace_on_error: read.value(&annotations::REPLACE_ON_ERROR, false, forms::boolean).or_default(),
        replace_on_change: read.value(&annotations::REPLACE_ON_CHANGE, false, forms::boolean).or_default(),
        balancer_id: balancer_id(&mut read),
        group: read.optional(&annotations::SHARE_GROUP, |text| share_group(text, &service.id.namespace)),
        share_with: read.value(&annotations::SHARE_WITH, Vec::new(), forms::list(namespace_or_all)).or_default(),
        selector: node_selector(config, &read),
        member_type: read.value(&annotations::MEMBER_TYPE, MemberType::Node, member_type),
        drain_period,
        affinity: manifest.session_affinity.as_deref() == Some("ClientIP"),
        affinity_seconds: affinity_seconds(manifest).unwrap_or(AFFINITY_SECONDS),
        health_port: health_port(manifest),
        ports: if too_many_ports { Vec::new() } else { port::parse_all(service, config, &mut read) },
        too_many_ports,
        problems: read.problems,
    };
    precautions::take_against_typos(service, &mut spec);
    check_ports(&mut spec);
    spec
}

fn families(manifest: &ServiceSpec) -> Vec<Family> {
    let names = manifest.ip_families.iter().flatten();
    names.map(|name| if name == "IPv6" { Family::V6 } else { Family::V4 }).collect()
}

fn internal(config: &LoadBalancerConfig, read: &mut Reader) -> Setting<bool> {
    if config.internal {
        return Setting::Is(true);
    }
    read.value(&annotations::INTERNAL, false, forms::boolean)
}

fn drain_period(config: &LoadBalancerConfig, read: &mut Reader) -> Duration {
    let configured = i64::try_from(config.drain_period.as_secs()).unwrap_or(i64::MAX);
    let seconds = read.value(&annotations::DRAIN_PERIOD, configured, forms::integer(0..=i64::MAX)).or_default();
    Duration::from_secs(seconds.unsigned_abs())
}

pub fn member_ready_timeout(read: &mut Reader) -> Duration {
    let seconds = read.value(&annotations::MEMBER_READY_TIMEOUT, MEMBER_READY_SECONDS, forms::integer(0..=i64::MAX));
    Duration::from_secs(seconds.or_default().unsigned_abs())
}

fn has_too_many_ports(service: &ServiceInfo, read: &mut Reader) -> bool {
    let Err(problem) = limits::check_ports(service) else { return false };
    read.add_problem(problem);
    true
}

/// Whoever mistyped the value meant to keep something.
fn asks_to_keep(annotation: &Annotation, read: &mut Reader) -> bool {
    read.value(annotation, false, forms::boolean) != Setting::Is(false)
}

/// `spec.loadBalancerSourceRanges` wins over the annotation.
fn source_ranges(manifest: &ServiceSpec, read: &mut Reader) -> Setting<Vec<IpNet>> {
    let in_manifest = manifest.load_balancer_source_ranges.as_deref().unwrap_or_default();
    let count = if in_manifest.is_empty() {
        forms::words(read.raw(&annotations::SOURCE_RANGES).unwrap_or_default()).count()
    } else {
        in_manifest.len()
    };
    if let Err(problem) = limits::check_ranges(count) {
        read.add_problem(problem);
        return Setting::Frozen(Vec::new());
    }
    if in_manifest.is_empty() {
        return read.value(&annotations::SOURCE_RANGES, Vec::new(), forms::ranges);
    }
    let text = in_manifest.join(",");
    match forms::ranges(&text) {
        Some(ranges) if !ranges.is_empty() => Setting::Is(ranges),
        _ => {
            read.malformed(&annotations::SOURCE_RANGES, "spec.loadBalancerSourceRanges", &text);
            Setting::Frozen(Vec::new())
        }
    }
}

fn pinned_ip(manifest: &ServiceSpec, read: &mut Reader) -> Option<IpAddr> {
    let text = manifest.load_balancer_ip.as_deref().filter(|text| !text.is_empty())?;
    let address = text.parse().ok();
    if address.is_none() {
        let message = format!("spec.loadBalancerIP is {text:?}, but takes one IP address");
        read.add_problem(Problem::blocker(reasons::INVALID_SERVICE, message));
    }
    address
}

fn balancer_id(read: &mut Reader) -> Option<LoadBalancerId> {
    let text = read.text(&annotations::BALANCER_ID)?;
    let id = text.trim().to_lowercase();
    if uuid::Uuid::try_parse(&id).is_err() {
        let message = format!("{} is {text:?}, but takes the id of a load balancer", annotations::BALANCER_ID.key);
        read.add_problem(Problem::blocker(reasons::INVALID_ANNOTATION, message));
        return None;
    }
    Some(id.into())
}

fn share_group(text: &str, own_namespace: &str) -> Option<ShareGroup> {
    let (namespace, name) = text.split_once('/').unwrap_or((own_namespace, text));
    if !forms::is_dns_label(namespace) || !forms::is_dns_label(name) {
        return None;
    }
    Some(ShareGroup { namespace: namespace.to_owned(), name: name.to_owned() })
}

fn namespace_or_all(word: &str) -> Option<String> {
    if word == "*" || forms::is_dns_label(word) { Some(word.to_owned()) } else { None }
}

fn node_selector(config: &LoadBalancerConfig, read: &Reader) -> Selector {
    let text = read.text_or(&annotations::NODE_SELECTOR, &config.node_selector);
    Selector::parse(&text.unwrap_or_default())
}

fn member_type(text: &str) -> Option<MemberType> {
    match text {
        "node" => Some(MemberType::Node),
        "pod" => Some(MemberType::Pod),
        _ => None,
    }
}

fn affinity_seconds(manifest: &ServiceSpec) -> Option<u32> {
    let seconds = manifest.session_affinity_config.as_ref()?.client_ip.as_ref()?.timeout_seconds?;
    seconds.try_into().ok()
}

fn health_port(manifest: &ServiceSpec) -> Option<u16> {
    if manifest.external_traffic_policy.as_deref() != Some("Local") {
        return None;
    }
    port::port_number(manifest.health_check_node_port?)
}

fn check_ports(spec: &mut LoadBalancerSpec) {
    if spec.ports.is_empty() && !spec.too_many_ports {
        spec.problems.push(Problem::blocker(reasons::INVALID_SERVICE, "spec.ports is empty"));
    }
    let without_node_port = spec.ports.iter().filter(|port| port.node_port.is_none());
    let without_node_port: Vec<String> = without_node_port.map(|port| port.key.to_string()).collect();
    if !without_node_port.is_empty() && !spec.wants_pods() {
        let message = format!(
            "no node port for {}, so there is nothing to forward to; set spec.allocateLoadBalancerNodePorts to \
             true, or annotate {}=pod",
            without_node_port.join(", "),
            annotations::MEMBER_TYPE.key
        );
        spec.problems.push(Problem::blocker(reasons::INVALID_SERVICE, message));
    }
}
