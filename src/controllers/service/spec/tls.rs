//! Reads the TLS settings of one port.
//!
//! A fault in any of its annotations freezes TLS as a whole, as half of it would be weaker than what was asked for.

use crate::balancer::reasons;
use crate::balancer::spec::{Setting, Tls};
use crate::config::LoadBalancerConfig;
use crate::controllers::service::annotations::{self, BACKEND_CA, BACKEND_TLS, CERTIFICATE, Reader, TLS_SECRET, forms};
use crate::model::problem::Problem;
use crate::openstack::barbican;

const TLS_VERSIONS: &[&str] = &["TLSv1", "TLSv1.1", "TLSv1.2", "TLSv1.3"];
/// Each costs a watch.
const MOST_SECRETS: usize = 50;

/// Where a port's certificate comes from.
enum Source {
    Reference(String),
    Secrets(Vec<String>),
}

pub fn parse(config: &LoadBalancerConfig, read: &mut Reader) -> Setting<Option<Tls>> {
    let reference = |text: &str| certificate_reference(text, config);
    let source = source(config, read);
    let sni = read.optional(&annotations::SNI_CERTIFICATES, forms::list(reference));
    let versions = read.optional(&annotations::TLS_VERSIONS, forms::list(forms::one_of(TLS_VERSIONS)));
    let ciphers = read.optional(&annotations::TLS_CIPHERS, forms::ciphers);
    let to_members = read.optional(&BACKEND_TLS, forms::boolean);
    let members_ca = read.optional(&BACKEND_CA, reference);
    if matches!(members_ca, Setting::Is(Some(_))) && to_members == Setting::Is(None) {
        let message = format!("{} has no effect without {}", BACKEND_CA.name(), BACKEND_TLS.name());
        read.add_problem(Problem::warning(reasons::INVALID_ANNOTATION, message));
    }

    let (certificate, secrets) = match source {
        Setting::Is(Some(Source::Reference(certificate))) => (certificate, Vec::new()),
        Setting::Is(Some(Source::Secrets(secrets))) => (String::new(), secrets),
        Setting::Is(None) => return Setting::Is(None),
        Setting::Frozen(_) => return Setting::Frozen(None),
    };
    let (
        Setting::Is(sni),
        Setting::Is(versions),
        Setting::Is(ciphers),
        Setting::Is(to_members),
        Setting::Is(members_ca),
    ) = (sni, versions, ciphers, to_members, members_ca)
    else {
        return Setting::Frozen(None);
    };
    let members_ca = if to_members == Some(true) { members_ca } else { None };
    Setting::Is(Some(Tls { certificate, secrets, sni, versions, ciphers, to_members, members_ca }))
}

/// Of the two annotations, the one that is more specific to the port counts.
fn source(config: &LoadBalancerConfig, read: &mut Reader) -> Setting<Option<Source>> {
    let Some(to_secrets) = read.distance(&TLS_SECRET).filter(|_| read.text(&TLS_SECRET).is_some()) else {
        return by_reference(config, read);
    };
    match read.distance(&CERTIFICATE) {
        Some(to_reference) if to_reference < to_secrets => by_reference(config, read),
        Some(to_reference) if to_reference == to_secrets && read.text(&CERTIFICATE).is_some() => {
            refuse(read, format!("{} and {} exclude each other; remove one", TLS_SECRET.name(), CERTIFICATE.name()))
        }
        _ if !config.certificates_in_barbican => {
            refuse(read, format!("{} needs container-store=barbican in cloud.conf", TLS_SECRET.name()))
        }
        _ => read.optional(&TLS_SECRET, |text| secret_names(text).map(Source::Secrets)),
    }
}

fn refuse(read: &mut Reader, message: String) -> Setting<Option<Source>> {
    read.add_problem(Problem::blocker(reasons::INVALID_ANNOTATION, message));
    Setting::Frozen(None)
}

fn by_reference(config: &LoadBalancerConfig, read: &mut Reader) -> Setting<Option<Source>> {
    let reference = |text: &str| certificate_reference(text, config).map(Source::Reference);
    // The annotation cancels cloud.conf's certificate even if it is empty.
    let (None, Some(configured)) = (read.raw(&CERTIFICATE), &config.default_tls_container_ref) else {
        return read.optional(&CERTIFICATE, reference);
    };
    let Some(source) = reference(configured) else {
        read.malformed(&CERTIFICATE, "default-tls-container-ref in cloud.conf", configured);
        return Setting::Frozen(None);
    };
    Setting::Is(Some(source))
}

/// In their order, as the first is the default.
fn secret_names(text: &str) -> Option<Vec<String>> {
    let mut names: Vec<String> = Vec::new();
    for word in forms::words(text) {
        if !forms::is_object_name(word) {
            return None;
        }
        if !names.iter().any(|name| name == word) {
            names.push(word.to_owned());
        }
        if names.len() > MOST_SECRETS {
            return None;
        }
    }
    if names.is_empty() { None } else { Some(names) }
}

/// Only Barbican's references have a form that we know.
fn certificate_reference(text: &str, config: &LoadBalancerConfig) -> Option<String> {
    if config.certificates_in_barbican && barbican::parse_reference(text).is_none() {
        return None;
    }
    Some(text.to_owned())
}
