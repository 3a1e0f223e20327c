//! Finds the copies of an owner's TLS Secrets in Barbican, and which of them anything uses.

use std::time::{Duration, Instant};

use super::sources::{DirectReads, Sources};
use crate::balancer::observed::{Observed, StoredCertificates};
use crate::balancer::owner::Owner;
use crate::balancer::stored_certificate::StoredCertificate;
use crate::balancer::tags;
use crate::cloud::CloudScope;
use crate::model::problem::without_request_ids;
use crate::openstack::barbican::Secret;

/// Members must not wait for a Barbican that hangs.
pub const LONGEST_WAIT_FOR_BARBICAN: Duration = Duration::from_secs(5);

/// The load balancers and the other owners must be known.
pub async fn find(
    sources: Sources<'_>,
    owner: &Owner,
    observed: &Observed,
    reads: &mut DirectReads,
) -> StoredCertificates {
    let mut found = StoredCertificates { unknown: load(sources.cloud, owner, reads).await, ..Default::default() };
    for secret in sources.cloud.certificates.stored.all() {
        let Some(copy) = StoredCertificate::of(&secret).filter(|copy| is_own(copy, owner, observed)) else { continue };
        let mut just_read = reads.all_listeners.iter().flat_map(|listener| listener.certificates());
        if is_in_use(sources.cloud, &secret, owner, observed) || just_read.any(|it| secret.is_meant_by(it)) {
            found.in_use.insert(secret.id.clone());
        }
        found.own.push(copy);
    }
    found
}

/// Returns why the list is not known.
async fn load(cloud: &CloudScope, owner: &Owner, reads: &mut DirectReads) -> Option<String> {
    let names_a_secret = owner.is_served() && !owner.spec.tls_secrets().is_empty();
    if names_a_secret || owner.recorded.has_stored_certificates {
        refresh(cloud, cloud.began, names_a_secret, reads).await;
    }
    reads.barbican_failure.clone()
}

/// A failure is noted in `reads` and not returned, so that the reconcile goes on with all that needs no Barbican.
pub async fn refresh(cloud: &CloudScope, since: Instant, needs_barbican: bool, reads: &mut DirectReads) {
    if reads.barbican_failure.is_some() {
        return;
    }
    let list = cloud.certificates.refresh(since);
    reads.barbican_failure = match tokio::time::timeout(LONGEST_WAIT_FOR_BARBICAN, list).await {
        Ok(Ok(())) => None,
        // A cloud without Barbican holds no copy to delete.
        Ok(Err(error)) if error.is_missing_endpoint() && !needs_barbican => None,
        // A request id in the text would rewrite the condition on each reconcile.
        Ok(Err(error)) => Some(without_request_ids(&error.to_string())),
        Err(_) => Some("Barbican is slow to list its secrets".to_owned()),
    };
}

fn is_own(copy: &StoredCertificate, owner: &Owner, observed: &Observed) -> bool {
    if copy.service == *owner.uid() {
        return true;
    }
    let mut in_use = observed.usable.iter().filter(|usable| usable.is_used_by(owner));
    let is_on_its_load_balancer = in_use.any(|usable| {
        let mut references = usable.own_listeners(owner).into_iter().flat_map(|listener| listener.certificates());
        tags::CREATED_FOR.is_on(&usable.balancer, &copy.service)
            || references.any(|reference| copy.secret.is_meant_by(reference))
    });
    copy.cluster == owner.cluster.id
        && (is_on_its_load_balancer || observed.predecessors.contains(&copy.service))
        && !observed.other_owners.iter().any(|other| *other.uid() == copy.service)
}

fn is_in_use(cloud: &CloudScope, secret: &Secret, owner: &Owner, observed: &Observed) -> bool {
    let is_it = |reference: &String| secret.is_meant_by(reference);
    let all_children = cloud.balancers.children.all();
    let of_the_project =
        all_children.iter().filter(|children| cloud.balancers.all.get(&children.balancer_id).is_some());
    let of_the_owner = observed.usable.iter().flat_map(|usable| usable.listeners());
    let mut listeners = of_the_project.flat_map(|children| &children.listeners).chain(of_the_owner);

    let mut services = observed.other_owners.iter().map(AsRef::as_ref).chain([owner]);
    listeners.any(|listener| listener.certificates().any(is_it))
        || services.any(|it| !it.is_giving_up_its_load_balancer() && it.spec.certificate_references().any(is_it))
}
