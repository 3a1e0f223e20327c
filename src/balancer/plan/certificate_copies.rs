//! Which copy in Barbican stands for each of a Service's TLS Secrets.
//!
//! - A listener gets only a copy that exists. Until the first one does, the port's TLS is frozen, so it is not opened.
//! - A Secret that cannot be used leaves its last copy in use.

use std::collections::BTreeMap;

use jiff::SignedDuration;

use crate::balancer::certificate::Certificate;
use crate::balancer::observed::Observed;
use crate::balancer::reasons;
use crate::balancer::spec::{LoadBalancerSpec, PortKey, Setting, Tls};
use crate::balancer::stored_certificate::StoredCertificate;
use crate::model::problem::{Problem, add_once};

/// An issuer's clock may be ahead of ours.
const CLOCK_SKEW: SignedDuration = SignedDuration::from_mins(1);

/// What is known of one Secret that a Service names.
pub struct Copies<'a> {
    /// What the Secret holds now, or why that cannot be used.
    pub certificate: Result<&'a Certificate, String>,
    /// The copy of that certificate, or else of an earlier one.
    pub best: Option<&'a StoredCertificate>,
}

impl<'a> Copies<'a> {
    pub fn of(name: &str, observed: &'a Observed) -> Self {
        let certificate = usable_certificate(name, observed);
        let stored = &observed.stored_certificates;
        let best = stored.own.iter().filter(|copy| copy.is_copy_of(name)).max_by_key(|copy| {
            let is_current = certificate.as_ref().is_ok_and(|certificate| copy.holds(certificate));
            (is_current, stored.in_use.contains(&copy.secret.id), copy.secret.created)
        });
        Self { certificate, best }
    }

    /// The Secret's certificate, if it is usable and has no copy yet.
    pub fn to_store(&self) -> Option<&'a Certificate> {
        let certificate = *self.certificate.as_ref().ok()?;
        (!self.best.is_some_and(|copy| copy.holds(certificate))).then_some(certificate)
    }
}

fn usable_certificate<'a>(name: &str, observed: &'a Observed) -> Result<&'a Certificate, String> {
    let certificate = match observed.tls_secrets.get(name) {
        Some(read) => read.as_deref().map_err(String::clone)?,
        None => return Err("it has not been read".to_owned()),
    };
    if observed.now > certificate.not_after {
        return Err(format!("its certificate expired at {}", certificate.not_after));
    }
    if certificate.not_before.duration_since(observed.now) > CLOCK_SKEW {
        return Err(format!("its certificate is not valid before {}", certificate.not_before));
    }
    Ok(certificate)
}

/// Gives each port the references of its Secrets' copies. TLS is frozen on a port that lacks its default,
/// and on a new one that lacks any.
pub fn put_into_spec(spec: &mut LoadBalancerSpec, observed: &Observed) {
    let mut references = BTreeMap::new();
    for name in spec.tls_secrets() {
        let copies = Copies::of(&name, observed);
        if let Some(problem) = problem(&name, &copies, observed) {
            add_once(&mut spec.problems, problem);
        }
        if let Some(copy) = copies.best {
            references.insert(name, reference_to(copy, observed));
        }
    }

    for port in &mut spec.ports {
        let Setting::Is(Some(tls)) = &mut port.tls else { continue };
        let Some((default, by_sni)) = tls.secrets.split_first() else { continue };
        let mut sni: Vec<String> = by_sni.iter().filter_map(|name| references.get(name).cloned()).collect();
        let kept = if sni.len() == by_sni.len() { Some(Vec::new()) } else { other_sni_in_use(port.key, tls, observed) };
        let (Some(default), Some(kept)) = (references.get(default), kept) else {
            port.tls.freeze(None);
            continue;
        };

        tls.certificate.clone_from(default);
        if !by_sni.is_empty() {
            sni.extend(kept);
            tls.sni.get_or_insert_default().extend(sni);
        }
    }
}

/// The listener's SNI certificates that the spec does not account for. They stay while a Secret lacks its copy, so that
/// one bad name neither takes a certificate away nor stops the others' renewals. `None` if the port has no TLS yet.
fn other_sni_in_use(port: PortKey, tls: &Tls, observed: &Observed) -> Option<Vec<String>> {
    let mut listeners = observed.usable.iter().flat_map(|usable| usable.listeners());
    let listener = listeners.find(|it| PortKey::of(it) == port && it.settings.default_tls_container_ref.is_some())?;

    let mut named = observed.stored_certificates.own.iter().collect::<Vec<_>>();
    named.retain(|copy| tls.secrets.iter().any(|name| copy.is_copy_of(name)));
    let mut others = listener.settings.sni_container_refs.clone();
    others.retain(|reference| !named.iter().any(|copy| copy.secret.is_meant_by(reference)));
    others.retain(|reference| !tls.references().any(|asked| asked == reference));
    Some(others)
}

fn problem(name: &str, copies: &Copies, observed: &Observed) -> Option<Problem> {
    if let Some(why) = &observed.stored_certificates.unknown {
        let message = format!("the certificates of tls-secret cannot be stored in Barbican: {why}");
        return Some(Problem::blocker(reasons::UNUSABLE_SECRET, message));
    }
    let why = copies.certificate.as_ref().err()?;
    let message = format!("Secret {name} cannot be used for TLS: {why}");
    Some(match copies.best {
        Some(_) => Problem::warning(reasons::UNUSABLE_SECRET, format!("{message}; its last certificate stays in use")),
        None => Problem::blocker(reasons::UNUSABLE_SECRET, message),
    })
}

/// As a listener spells it, if one has it. Barbican's own spelling follows the host that it was called by.
fn reference_to(copy: &StoredCertificate, observed: &Observed) -> String {
    let listeners = observed.usable.iter().flat_map(|usable| usable.listeners());
    let mut in_use = listeners.flat_map(|listener| listener.certificates());
    in_use.find(|reference| copy.secret.is_meant_by(reference)).unwrap_or(&copy.secret.reference).clone()
}
