//! Which Kubernetes object something is, and how to patch exactly that one.

use std::fmt;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde_json::{Value, json};
use tracing::{Span, field, info_span};

use crate::model::ids::Uid;

#[derive(Clone, Debug, Default)]
pub struct ObjectId {
    pub kind: &'static str,
    /// Empty for a cluster-wide object.
    pub namespace: String,
    pub name: String,
    pub uid: Uid,
    pub resource_version: String,
}

impl ObjectId {
    pub fn new(kind: &'static str, meta: &ObjectMeta) -> Self {
        Self {
            kind,
            namespace: meta.namespace.clone().unwrap_or_default(),
            name: meta.name.clone().unwrap_or_default(),
            uid: meta.uid.as_deref().unwrap_or_default().into(),
            resource_version: meta.resource_version.clone().unwrap_or_default(),
        }
    }

    /// `name`, or `namespace/name`.
    pub fn key(&self) -> String {
        if self.namespace.is_empty() { self.name.clone() } else { format!("{}/{}", self.namespace, self.name) }
    }

    /// Gives the lines of the log that are about this object their field.
    pub fn span(&self) -> Span {
        match self.kind {
            "Node" => info_span!("node", node = %self.name),
            "Service" => info_span!("service", service = %self.key(), load_balancer = field::Empty),
            _ => Span::none(),
        }
    }

    /// Makes the API server refuse `patch` if the name now belongs to another object.
    pub fn pin(&self, mut patch: Value) -> Value {
        if let Some(fields) = patch.as_object_mut()
            && let Some(metadata) = fields.entry("metadata").or_insert(json!({})).as_object_mut()
        {
            metadata.insert("uid".into(), json!(self.uid));
        }
        patch
    }

    /// False for two different objects, and for versions that are not numbers.
    pub fn is_older_than(&self, other: &Self) -> bool {
        let Ok(version) = self.resource_version.parse::<u64>() else { return false };
        let Ok(other_version) = other.resource_version.parse::<u64>() else { return false };
        self.uid == other.uid && version < other_version
    }
}

/// The version is left out, so that an update to fields we do not keep, such as a heartbeat, is no change.
impl PartialEq for ObjectId {
    fn eq(&self, other: &Self) -> bool {
        self.uid == other.uid && self.namespace == other.namespace && self.name == other.name
    }
}

impl fmt::Display for ObjectId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind, self.key())
    }
}
