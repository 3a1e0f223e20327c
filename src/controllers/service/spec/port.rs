//! Reads the settings of each port of a Service.

use std::time::Duration;

use k8s_openapi::api::core::v1::ServicePort;

use super::{tags, tls};
use crate::balancer::reasons;
use crate::balancer::spec::{MonitorSpec, PortKey, PortSpec, Proxy, Setting, Timeouts, Transport};
use crate::config::LoadBalancerConfig;
use crate::controllers::service::annotations::{self, Reader, forms};
use crate::kubernetes::service::ServiceInfo;
use crate::model::problem::Problem;

const METHODS: &[&str] = &["ROUND_ROBIN", "LEAST_CONNECTIONS", "SOURCE_IP", "SOURCE_IP_PORT"];
/// Octavia stores its numbers in 32 bits.
const LARGEST: i64 = i32::MAX as i64;
const NO_CONNECTION_LIMIT: i64 = -1;

pub fn parse_all(service: &ServiceInfo, config: &LoadBalancerConfig, read: &mut Reader) -> Vec<PortSpec> {
    let mut ports = Vec::new();
    for (index, port) in service.spec.ports.iter().flatten().enumerate() {
        ports.extend(parse(index, port, config, read));
    }
    read.leave_port();
    report_unused_tls_annotations(service, &ports, read);
    ports
}

pub fn port_number(number: i32) -> Option<u16> {
    u16::try_from(number).ok().filter(|number| *number != 0)
}

/// What a port can be called in an annotation, the more specific first.
pub fn names(name: &str, number: u16) -> Vec<String> {
    if name.is_empty() { vec![number.to_string()] } else { vec![name.to_owned(), number.to_string()] }
}

fn parse(index: usize, port: &ServicePort, config: &LoadBalancerConfig, read: &mut Reader) -> Option<PortSpec> {
    let name = port.name.clone().unwrap_or_default();
    let key = PortKey {
        transport: Transport::of(port.protocol.as_deref().unwrap_or_default()),
        number: port_number(port.port)?,
    };
    read.enter_port(names(&name, key.number));

    let mut spec = PortSpec {
        index,
        name,
        key,
        node_port: port.node_port.and_then(port_number),
        timeouts: timeouts(read),
        method: read.value(&annotations::METHOD, config.method.clone(), |text| forms::one_of(METHODS)(text).map(Some)),
        connection_limit: read.value(&annotations::CONNECTION_LIMIT, NO_CONNECTION_LIMIT, forms::integer(-1..=LARGEST)),
        listener_tags: tags::parse(&annotations::LISTENER_TAGS, read),
        pool_tags: tags::parse(&annotations::POOL_TAGS, read),
        monitor: monitor(config, key.transport, read),
        tls: Setting::Is(None),
        forwarded_for: Setting::Is(false),
        proxy: Setting::Is(None),
    };
    if spec.is_tcp() {
        spec.tls = tls::parse(config, read);
        spec.forwarded_for = read.value(&annotations::FORWARDED_FOR, false, forms::boolean);
        spec.proxy = read.value(&annotations::PROXY_PROTOCOL, None, proxy);
    }
    if spec.forwarded_for == Setting::Is(true) && matches!(spec.proxy, Setting::Is(Some(_))) {
        let message = format!("port {key}: proxy-protocol and x-forwarded-for exclude each other; remove one");
        read.add_problem(Problem::blocker(reasons::INVALID_ANNOTATION, message));
        spec.forwarded_for.freeze(false);
        spec.proxy.freeze(None);
    }
    Some(spec)
}

fn timeouts(read: &mut Reader) -> Timeouts {
    let milliseconds = forms::integer(0..=LARGEST);
    Timeouts {
        client_data: read.value(&annotations::TIMEOUT_CLIENT_DATA, 50_000, &milliseconds),
        member_connect: read.value(&annotations::TIMEOUT_MEMBER_CONNECT, 5_000, &milliseconds),
        member_data: read.value(&annotations::TIMEOUT_MEMBER_DATA, 50_000, &milliseconds),
        tcp_inspect: read.value(&annotations::TIMEOUT_TCP_INSPECT, 0, &milliseconds),
    }
}

/// The outer `None` is for a malformed value.
fn proxy(text: &str) -> Option<Option<Proxy>> {
    match text {
        "true" | "v1" => Some(Some(Proxy::V1)),
        "v2" => Some(Some(Proxy::V2)),
        "false" => Some(None),
        _ => None,
    }
}

fn monitor(config: &LoadBalancerConfig, transport: Transport, read: &mut Reader) -> MonitorSpec {
    let in_seconds = |duration: Duration| i64::try_from(duration.as_secs()).unwrap_or(LARGEST);
    let seconds = forms::integer(0..=LARGEST);
    let retries = forms::integer(1..=10);
    MonitorSpec {
        enabled: read.value(&annotations::MONITOR, config.create_monitor, |text| forms::boolean(text).map(Some)),
        delay: read.value(&annotations::MONITOR_DELAY, in_seconds(config.monitor_delay), &seconds),
        timeout: read.value(&annotations::MONITOR_TIMEOUT, in_seconds(config.monitor_timeout), &seconds),
        retries: read.value(&annotations::MONITOR_RETRIES, config.monitor_max_retries.into(), &retries),
        retries_down: read.value(&annotations::MONITOR_RETRIES_DOWN, config.monitor_max_retries_down.into(), &retries),
        path: match transport {
            Transport::Tcp => read.optional(&annotations::MONITOR_PATH, forms::url_path),
            Transport::Udp | Transport::Sctp => Setting::Is(None),
        },
        codes: read.optional(&annotations::MONITOR_CODES, forms::status_codes),
    }
}

/// A TLS annotation that reaches no port with TLS leaves in the clear something that was meant to be encrypted.
fn report_unused_tls_annotations(service: &ServiceInfo, ports: &[PortSpec], read: &mut Reader) {
    let names_of = |port: &PortSpec| names(&port.name, port.key.number);
    let all_names: Vec<String> = ports.iter().flat_map(names_of).collect();
    let names_with_tls: Vec<String> =
        ports.iter().filter(|port| port.tls != Setting::Is(None)).flat_map(names_of).collect();
    let is_set = |key: &str| service.annotations.get(key).is_some_and(|value| !matches!(value.as_str(), "" | "false"));

    let mut unused_keys = Vec::new();
    for annotation in annotations::ALL.iter().filter(|annotation| annotation.is_tls()) {
        // A certificate for the whole Service is rightly unused on UDP ports, and on ports that turn it off.
        if is_set(annotation.key) && names_with_tls.is_empty() && **annotation != annotations::CERTIFICATE {
            unused_keys.push(annotation.key.to_owned());
        }
        for port_name in &all_names {
            let key = annotation.key_for_port(port_name);
            if is_set(&key) && !names_with_tls.contains(port_name) {
                unused_keys.push(key);
            }
        }
    }
    for key in unused_keys {
        let message = format!(
            "{key} has no effect: it needs a TCP port with {} or {}",
            annotations::CERTIFICATE.name(),
            annotations::TLS_SECRET.name()
        );
        read.add_problem(Problem::blocker(reasons::INVALID_ANNOTATION, message));
    }
}
