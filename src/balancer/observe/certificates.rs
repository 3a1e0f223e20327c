//! Asks Barbican whether the certificates that an owner names can be read.

use std::collections::{BTreeMap, HashSet};

use super::sources::DirectReads;
use super::stored_certificates::LONGEST_WAIT_FOR_BARBICAN;
use crate::balancer::observed::Observed;
use crate::balancer::owner::Owner;
use crate::cloud::CloudScope;
use crate::openstack::barbican;
use crate::openstack::octavia::Status;

/// The references that the owner asks for, does not use yet, and cannot read, each with the reason.
pub async fn unreadable_new_ones(
    cloud: &CloudScope,
    owner: &Owner,
    observed: &Observed,
    reads: &mut DirectReads,
) -> BTreeMap<String, String> {
    unreadable(cloud, new_references(owner, observed), reads).await
}

/// Empty while a lock hides which are in use.
fn new_references(owner: &Owner, observed: &Observed) -> Vec<String> {
    let mut in_use = HashSet::new();
    for usable in &observed.usable {
        if usable.children.is_none() {
            return Vec::new();
        }
        for listener in usable.own_listeners(owner) {
            // A listener in `ERROR` may be about to be recreated, which needs its certificates.
            if listener.status != Status::Error {
                in_use.extend(listener.certificates());
            }
        }
        for pool in usable.own_pools(owner) {
            in_use.extend(&pool.settings.ca_tls_container_ref);
        }
    }
    owner.spec.certificate_references().filter(|reference| !in_use.contains(reference)).cloned().collect()
}

/// Those of `references` that Barbican will not show, each with the reason.
pub async fn unreadable(
    cloud: &CloudScope,
    references: Vec<String>,
    reads: &mut DirectReads,
) -> BTreeMap<String, String> {
    let mut unreadable = BTreeMap::new();
    if !cloud.load_balancer_config.certificates_in_barbican {
        return unreadable;
    }
    for reference in references {
        if !reads.certificates.contains_key(&reference) {
            let why = why_unreadable(cloud, &reference).await;
            reads.certificates.insert(reference.clone(), why);
        }
        if let Some(Some(why)) = reads.certificates.get(&reference) {
            unreadable.insert(reference, why.clone());
        }
    }
    unreadable
}

async fn why_unreadable(cloud: &CloudScope, reference: &str) -> Option<String> {
    let Some((collection, id)) = barbican::parse_reference(reference) else {
        return Some("it is not a Barbican reference".to_owned());
    };
    let read = cloud.client.read_certificate(collection, id);
    let Ok(answer) = tokio::time::timeout(LONGEST_WAIT_FOR_BARBICAN, read).await else {
        return Some("Barbican is slow to answer".to_owned());
    };
    let error = answer.err()?;
    match error.status() {
        // That lasts, and a request id in its text would rewrite the condition on each reconcile.
        Some(status @ (403 | 404)) => Some(format!("Barbican answers {status}")),
        _ => Some(error.to_string()),
    }
}
