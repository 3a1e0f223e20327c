//! What a mistyped annotation key does to the spec: it freezes the restriction that may have been meant, and grants
//! a request to keep the address.

use super::{limits, port};
use crate::balancer::spec::{LoadBalancerSpec, PortSpec, Setting};
use crate::controllers::service::annotations::{
    self, Annotation, CERTIFICATE, DELETION_PROTECTION, INTERNAL, KEEP_FLOATING_IP, SOURCE_RANGES, TLS_SECRET,
};
use crate::kubernetes::service::ServiceInfo;

const TLS_IS_FROZEN: &str =
    "; until it is corrected, no TCP port that it may be meant for is opened or gets a renewed certificate";

pub fn take_against_typos(service: &ServiceInfo, spec: &mut LoadBalancerSpec) {
    let port_names: Vec<String> = spec.ports.iter().flat_map(|port| port::names(&port.name, port.key.number)).collect();
    let search =
        limits::check_annotations(service).and_then(|()| annotations::find_typos(&service.annotations, &port_names));
    match search {
        Ok(typos) => {
            for mut typo in typos {
                match typo.meant {
                    Some(meant) if meant.is_tls() => {
                        let has_frozen = freeze_tls(spec, |port| !has_its_own(meant, service, port));
                        if has_frozen {
                            typo.problem.message.push_str(TLS_IS_FROZEN);
                        }
                    }
                    Some(meant) => assume_it_was_meant(meant, spec),
                    None => {}
                }
                spec.problems.push(typo.problem);
            }
        }
        // Among annotations that were not searched there may be any typo.
        Err(over_limit) => {
            for meant in [&INTERNAL, &SOURCE_RANGES, &KEEP_FLOATING_IP] {
                assume_it_was_meant(meant, spec);
            }
            freeze_tls(spec, |_| true);
            spec.problems.insert(0, over_limit);
        }
    }
}

fn assume_it_was_meant(meant: &Annotation, spec: &mut LoadBalancerSpec) {
    if *meant == KEEP_FLOATING_IP {
        spec.keep_floating_ip = true;
    }
    if *meant == DELETION_PROTECTION {
        spec.protected = true;
    }
    if *meant == INTERNAL && spec.internal != Setting::Is(true) {
        spec.internal.freeze(false);
    }
    // Ranges that were read all the same would have won anyway.
    if *meant == SOURCE_RANGES && spec.ranges == Setting::Is(Vec::new()) {
        spec.ranges.freeze(Vec::new());
    }
}

/// Returns whether any port is in doubt.
fn freeze_tls(spec: &mut LoadBalancerSpec, is_in_doubt: impl Fn(&PortSpec) -> bool) -> bool {
    let mut has_frozen = false;
    for port in spec.ports.iter_mut().filter(|port| port.is_tcp() && is_in_doubt(port)) {
        port.tls.freeze(None);
        has_frozen = true;
    }
    has_frozen
}

/// Whether an annotation for this very port settles what the mistyped one may have meant, so that its renewals go on.
fn has_its_own(meant: &Annotation, service: &ServiceInfo, port: &PortSpec) -> bool {
    let is_set = |annotation: &Annotation| {
        let names = port::names(&port.name, port.key.number);
        names.iter().any(|name| service.annotations.contains_key(&annotation.key_for_port(name)))
    };
    let sources = [&CERTIFICATE, &TLS_SECRET];
    if sources.contains(&meant) { sources.into_iter().any(is_set) } else { is_set(meant) }
}
