//! A copy of a TLS Secret in Barbican.
//!
//! Barbican has no tags, and a create sets nothing else that a list shows. So the name says whose a copy is. It is a
//! stored format: `occm.certificate=<Service's UID>/<digest>/<Secret's name>/<cluster's identity>`.

use super::certificate::Certificate;
use super::names::cut;
use super::owner::Owner;
use crate::cloud::inventory::certificates::NAME_PREFIX;
use crate::model::ids::{ClusterId, Uid};
use crate::openstack::barbican;

/// In bytes. It leaves room for the rest of the name.
const LONGEST_SECRET_NAME: usize = 100;

#[derive(Clone, Debug, PartialEq)]
pub struct StoredCertificate {
    pub secret: barbican::Secret,
    pub service: Uid,
    digest: String,
    /// The name of the Kubernetes Secret, which may be cut.
    pub source: String,
    pub cluster: ClusterId,
}

impl StoredCertificate {
    pub fn name(owner: &Owner, source: &str, certificate: &Certificate) -> String {
        cut(format!("{NAME_PREFIX}{}/{}/{}/{}", owner.uid(), certificate.digest, shortened(source), owner.cluster.id))
    }

    /// `None` for a secret that has no such name.
    pub fn of(secret: &barbican::Secret) -> Option<Self> {
        let mut fields = secret.name.strip_prefix(NAME_PREFIX)?.splitn(4, '/');
        Some(Self {
            service: fields.next()?.into(),
            digest: fields.next()?.to_owned(),
            source: fields.next()?.to_owned(),
            cluster: fields.next()?.into(),
            secret: secret.clone(),
        })
    }

    /// Of any version of that Secret.
    pub fn is_copy_of(&self, source: &str) -> bool {
        self.source == shortened(source)
    }

    pub fn holds(&self, certificate: &Certificate) -> bool {
        self.digest == certificate.digest
    }
}

/// A long name ends in its digest, so that two stay apart.
fn shortened(source: &str) -> String {
    if source.len() <= LONGEST_SECRET_NAME {
        return source.to_owned();
    }
    let digest = super::digest::of(source.as_bytes());
    let start: String = source.chars().take(LONGEST_SECRET_NAME - digest.len()).collect();
    format!("{start}{digest}")
}
