//! Finds annotation keys that were probably meant for us, but that nothing reads.

use std::collections::BTreeMap;

use strsim::osa_distance;

use super::{ALL, Annotation, CERTIFICATE, INTERNAL, PREFIX, SOURCE_RANGES, Scope, split_port_key};
use crate::load_balancers::notice::{self, Notice};

const SHARED_PREFIXES: [&str; 2] = ["service.beta.kubernetes.io/", "service.kubernetes.io/"];

/// What people write when they guess at a restriction's name.
static GUESSES: [(&str, &Annotation); 10] = [
    ("internal", &INTERNAL),
    ("internal-lb", &INTERNAL),
    ("internal-load-balancer", &INTERNAL),
    ("load-balancer-internal", &INTERNAL),
    ("openstack-load-balancer-internal", &INTERNAL),
    ("source-ranges", &SOURCE_RANGES),
    ("allowed-cidrs", &SOURCE_RANGES),
    ("openstack-load-balancer-source-ranges", &SOURCE_RANGES),
    ("tls-container-ref", &CERTIFICATE),
    ("default-tls-container", &CERTIFICATE),
];

pub struct Slip {
    pub notice: Notice,
    /// The restriction that may have been meant, and is therefore frozen.
    pub restriction: Option<&'static Annotation>,
}

/// `ports` holds the names and numbers of the Service's ports.
pub fn lint(annotations: &BTreeMap<String, String>, ports: &[String]) -> Vec<Slip> {
    let unknown = annotations.keys().filter(|key| ALL.iter().all(|known| known.key != *key));
    unknown.filter_map(|key| slip(key, annotations, ports)).collect()
}

fn slip(key: &str, annotations: &BTreeMap<String, String>, ports: &[String]) -> Option<Slip> {
    let (prefix, name) = key.split_once('/').map_or((String::new(), key), |(head, tail)| (format!("{head}/"), tail));
    let for_port = split_port_key(key);
    let (meant, close) = nearest(for_port.map_or(name, |(_, name)| name))?;
    let ours = osa_distance(&prefix, PREFIX) <= 3;
    let shared = SHARED_PREFIXES.iter().any(|known| osa_distance(&prefix, known) <= 3);
    // Other clouds' annotations live under the shared prefixes too, so only a close name counts there.
    if !(ours || (shared && close)) {
        return None;
    }
    let message = match for_port {
        Some((port, name)) if name == meant.name() && meant.scope == Scope::Port => {
            if ports.iter().any(|known| known == port) {
                return None;
            }
            format!("{key} has no effect: the Service has no port {port}, only {}", ports.join(", "))
        }
        Some(_) if meant.scope != Scope::Port => format!("{key} has no effect: {} cannot be set per port", meant.key),
        Some((port, _)) => format!("{key} is not known; the nearest is {PREFIX}port.{port}.{}", meant.name()),
        None => format!("{key} is not known; the nearest is {}", meant.key),
    };
    // With the right key beside it, the wrong one leaves no doubt.
    let overruled = for_port.is_none() && annotations.contains_key(meant.key);
    let restriction = (close && meant.is_restriction() && !overruled).then_some(meant);
    let notice = match restriction {
        Some(_) => Notice::blocker(notice::UNKNOWN_ANNOTATION, message),
        None => Notice::problem(notice::UNKNOWN_ANNOTATION, message),
    };
    Some(Slip { notice, restriction })
}

/// The annotation with the most similar name, and whether that is close enough to be a typo.
fn nearest(name: &str) -> Option<(&'static Annotation, bool)> {
    let fold = |text: &str| text.to_lowercase().replace(['-', '_', '.'], "");
    let name = fold(name);
    let declared = ALL.iter().map(|it| (it.name(), *it, if it.name().len() > 12 { 3 } else { 2 }));
    // Less slack for guesses: three letters away from one is AWS's annotation.
    let known = declared.chain(GUESSES.map(|(spelling, annotation)| (spelling, annotation, 1)));
    let measured = known.map(|(spelling, annotation, slack)| (osa_distance(&name, &fold(spelling)), annotation, slack));
    let (distance, annotation, slack) = measured.min_by_key(|(distance, ..)| *distance)?;
    Some((annotation, distance <= slack))
}
