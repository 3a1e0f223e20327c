//! For each annotation, the value that a parsed spec has for it, as text. A test holds this to the table of annotations.

use std::fmt::Display;

use super::annotations::{self as key, Annotation};
use crate::balancer::spec::{FloatingSubnet, LoadBalancerSpec, MemberType, PortSpec, Proxy, Setting, TagFilter, Tls};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Value {
    /// `None` if nothing sets it.
    pub text: Option<String>,
    pub is_frozen: bool,
}

pub struct Row<Spec> {
    pub annotation: &'static Annotation,
    /// Its key in `[LoadBalancer]`, if it has one.
    pub key: &'static str,
    pub value: fn(&Spec) -> Value,
}

const fn row<Spec>(annotation: &'static Annotation, key: &'static str, value: fn(&Spec) -> Value) -> Row<Spec> {
    Row { annotation, key, value }
}

/// No spec holds these, so their text is shown as it is written.
pub static AS_WRITTEN: [&Annotation; 3] = [&key::CLOUD, &key::CLASS, &key::MEMBER_READY_TIMEOUT];

pub static OF_THE_SERVICE: &[Row<LoadBalancerSpec>] = &[
    row(&key::INTERNAL, "internal-lb", |spec| setting(&spec.internal, always)),
    row(&key::SOURCE_RANGES, "", |spec| setting(&spec.ranges, |ranges| list(ranges))),
    row(&key::BALANCER_ID, "", |spec| optional(&spec.balancer_id)),
    row(&key::SHARE_GROUP, "", |spec| setting(&spec.group, |group| Some(group.as_ref()?.key()))),
    row(&key::SHARE_WITH, "", |spec| optional(&list(&spec.share_with))),
    row(&key::HOSTNAME, "", |spec| setting(&spec.hostname, Option::clone)),
    row(&key::PORT_ID, "", |spec| optional(&spec.networks.vip_port)),
    row(&key::SUBNET_ID, "subnet-id", |spec| optional(&spec.networks.vip_subnet)),
    row(&key::NETWORK_ID, "network-id", |spec| optional(&spec.networks.vip_network)),
    row(&key::MEMBER_SUBNET_ID, "member-subnet-id", |spec| optional(&spec.networks.member_subnet)),
    row(&key::FLOATING_NETWORK_ID, "floating-network-id", |spec| optional(&spec.networks.floating_network)),
    row(&key::FLOATING_SUBNET_ID, "floating-subnet-id", |spec| setting(&spec.networks.floating_subnet, subnet_id)),
    row(&key::FLOATING_SUBNET, "floating-subnet", |spec| setting(&spec.networks.floating_subnet, subnet_name)),
    row(&key::FLOATING_SUBNET_TAGS, "floating-subnet-tags", |spec| {
        setting(&spec.networks.floating_subnet, subnet_tags)
    }),
    row(&key::KEEP_FLOATING_IP, "", |spec| given(spec.keep_floating_ip)),
    row(&key::DELETION_PROTECTION, "", |spec| given(spec.protected)),
    row(&key::REPLACE_ON_ERROR, "", |spec| given(spec.replace_on_error)),
    row(&key::REPLACE_ON_CHANGE, "", |spec| given(spec.replace_on_change)),
    row(&key::PROVIDER, "lb-provider", |spec| optional(&spec.provider)),
    row(&key::FLAVOR_ID, "flavor-id", |spec| optional(&spec.flavor)),
    row(&key::ZONE, "availability-zone", |spec| optional(&spec.zone)),
    row(&key::BALANCER_TAGS, "", |spec| setting(&spec.tags, |tags| list(tags))),
    row(&key::NODE_SELECTOR, "node-selector", |spec| given(&spec.selector)),
    row(&key::MEMBER_TYPE, "", |spec| setting(&spec.member_type, member_type)),
    row(&key::DRAIN_PERIOD, "drain-period", |spec| given(spec.drain_period.as_secs())),
];

pub static OF_A_PORT: &[Row<PortSpec>] = &[
    row(&key::METHOD, "lb-method", |port| setting(&port.method, Option::clone)),
    row(&key::PROXY_PROTOCOL, "", |port| setting(&port.proxy, proxy)),
    row(&key::FORWARDED_FOR, "", |port| setting(&port.forwarded_for, always)),
    row(&key::CERTIFICATE, "default-tls-container-ref", |port| tls(port, |tls| always(&tls.certificate))),
    row(&key::TLS_SECRET, "", |port| tls(port, |tls| list(&tls.secrets))),
    row(&key::SNI_CERTIFICATES, "", |port| tls(port, |tls| list(tls.sni.as_ref()?))),
    row(&key::TLS_VERSIONS, "", |port| tls(port, |tls| list(tls.versions.as_ref()?))),
    row(&key::TLS_CIPHERS, "", |port| tls(port, |tls| tls.ciphers.clone())),
    row(&key::BACKEND_TLS, "", |port| tls(port, |tls| always(&tls.to_members?))),
    row(&key::BACKEND_CA, "", |port| tls(port, |tls| tls.members_ca.clone())),
    row(&key::CONNECTION_LIMIT, "", |port| setting(&port.connection_limit, always)),
    row(&key::LISTENER_TAGS, "", |port| setting(&port.listener_tags, |tags| list(tags))),
    row(&key::POOL_TAGS, "", |port| setting(&port.pool_tags, |tags| list(tags))),
    row(&key::TIMEOUT_CLIENT_DATA, "", |port| setting(&port.timeouts.client_data, always)),
    row(&key::TIMEOUT_MEMBER_CONNECT, "", |port| setting(&port.timeouts.member_connect, always)),
    row(&key::TIMEOUT_MEMBER_DATA, "", |port| setting(&port.timeouts.member_data, always)),
    row(&key::TIMEOUT_TCP_INSPECT, "", |port| setting(&port.timeouts.tcp_inspect, always)),
    row(&key::MONITOR, "create-monitor", |port| setting(&port.monitor.enabled, |enabled| always(&(*enabled)?))),
    row(&key::MONITOR_DELAY, "monitor-delay", |port| setting(&port.monitor.delay, always)),
    row(&key::MONITOR_TIMEOUT, "monitor-timeout", |port| setting(&port.monitor.timeout, always)),
    row(&key::MONITOR_RETRIES, "monitor-max-retries", |port| setting(&port.monitor.retries, always)),
    row(&key::MONITOR_RETRIES_DOWN, "monitor-max-retries-down", |port| setting(&port.monitor.retries_down, always)),
    row(&key::MONITOR_PATH, "", |port| setting(&port.monitor.path, Option::clone)),
    row(&key::MONITOR_CODES, "", |port| setting(&port.monitor.codes, Option::clone)),
];

fn setting<T: Clone>(setting: &Setting<T>, text: impl Fn(&T) -> Option<String>) -> Value {
    Value { text: setting.known().and_then(text), is_frozen: setting.is_frozen() }
}

fn given(value: impl Display) -> Value {
    Value { text: always(&value), is_frozen: false }
}

fn optional(value: &Option<impl Display>) -> Value {
    value.as_ref().map(given).unwrap_or_default()
}

fn tls(port: &PortSpec, text: impl Fn(&Tls) -> Option<String>) -> Value {
    setting(&port.tls, |tls| text(tls.as_ref()?))
}

/// Unless it is empty.
fn always(value: &impl Display) -> Option<String> {
    Some(value.to_string()).filter(|text| !text.is_empty())
}

fn list(items: &[impl Display]) -> Option<String> {
    always(&items.iter().map(ToString::to_string).collect::<Vec<_>>().join(","))
}

fn member_type(kind: &MemberType) -> Option<String> {
    always(&if *kind == MemberType::Pod { "pod" } else { "node" })
}

fn proxy(version: &Option<Proxy>) -> Option<String> {
    always(&match version {
        None => "false",
        Some(Proxy::V1) => "v1",
        Some(Proxy::V2) => "v2",
    })
}

fn subnet_id(choice: &FloatingSubnet) -> Option<String> {
    let FloatingSubnet::Id(id) = choice else { return None };
    always(id)
}

fn subnet_name(choice: &FloatingSubnet) -> Option<String> {
    let FloatingSubnet::Matching(Some(pattern), _) = choice else { return None };
    Some(pattern.text.clone())
}

fn subnet_tags(choice: &FloatingSubnet) -> Option<String> {
    let FloatingSubnet::Matching(_, Some(TagFilter { is_negated, needs_all, tags })) = choice else { return None };
    Some(format!("{}{}{}", if *is_negated { "!" } else { "" }, if *needs_all { "&" } else { "" }, tags.join(",")))
}

#[cfg(test)]
mod tests {
    use super::super::annotations::Level;
    use super::*;

    #[test]
    fn every_annotation_that_a_user_sets_has_a_row() {
        let of_service = OF_THE_SERVICE.iter().map(|row| row.annotation).chain(AS_WRITTEN);
        let of_ports = OF_A_PORT.iter().map(|row| row.annotation);
        for (level, rows) in [(Level::Service, of_service.collect::<Vec<_>>()), (Level::Port, of_ports.collect())] {
            let declared = key::ALL.iter().filter(|annotation| annotation.level == level);
            let missing: Vec<_> = declared.filter(|annotation| !rows.contains(annotation)).map(|it| it.key).collect();
            assert_eq!(missing, Vec::<&str>::new());
        }
    }
}
