//! What changes in a Node's metadata and spec. It is one write, so the taint never goes before the labels come.

use std::collections::BTreeMap;

use k8s_openapi::api::core::v1::Taint;
use serde_json::{Value, json};

use super::labels::{CLOUD, HOST_ID, Labels};
use crate::controllers::node::matching::Evidence;
use crate::kubernetes::node::NodeInfo;
use crate::model::change::{Change, Place};
use crate::model::ids::ServerId;

/// What the Node should have. Labels and annotations that are not named here stay as they are.
#[derive(Default)]
pub struct Desired {
    pub initialisation: Option<Initialisation>,
    pub provider_id: Option<String>,
    pub labels: Labels,
    pub annotations: BTreeMap<&'static str, String>,
    pub taints: Vec<Taint>,
}

impl Desired {
    pub fn unchanged(node: &NodeInfo) -> Self {
        Self { taints: node.taints.clone(), ..Self::default() }
    }
}

/// The server that a Node is initialised as.
#[derive(Clone, Debug, PartialEq)]
pub struct Initialisation {
    pub server_id: ServerId,
    pub evidence: Evidence,
}

/// The part of [`Desired`] that the Node lacks.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Edit {
    pub initialisation: Option<Initialisation>,
    provider_id: Option<String>,
    labels: Vec<ValueChange>,
    annotations: Vec<ValueChange>,
    pub taints: Option<TaintChange>,
}

#[derive(Clone, Debug, PartialEq)]
struct ValueChange {
    key: &'static str,
    old: Option<String>,
    new: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TaintChange {
    old: Vec<Taint>,
    new: Vec<Taint>,
}

impl Edit {
    /// `None` if the Node is as desired.
    pub fn between(node: &NodeInfo, desired: Desired) -> Option<Self> {
        let mut edit = Self {
            initialisation: desired.initialisation,
            provider_id: desired.provider_id,
            labels: changed_values(&node.labels, desired.labels),
            annotations: changed_values(&node.annotations, desired.annotations),
            taints: None,
        };
        if desired.taints != node.taints {
            edit.taints = Some(TaintChange { old: node.taints.clone(), new: desired.taints });
        }
        if edit == Self::default() { None } else { Some(edit) }
    }

    /// A merge patch that holds only for the version that it was planned on, since it replaces all the taints.
    pub fn patch(&self, resource_version: &str) -> Value {
        let mut spec = serde_json::Map::new();
        if let Some(provider_id) = &self.provider_id {
            spec.insert("providerID".to_owned(), json!(provider_id));
        }
        if let Some(taints) = &self.taints {
            spec.insert("taints".to_owned(), json!(taints.new));
        }
        json!({
            "metadata": {
                "resourceVersion": resource_version,
                "labels": new_values(&self.labels),
                "annotations": new_values(&self.annotations),
            },
            "spec": spec,
        })
    }

    pub fn apply_to(&self, node: &mut NodeInfo) {
        if let Some(provider_id) = &self.provider_id {
            node.provider_id = provider_id.as_str().into();
        }
        if let Some(taints) = &self.taints {
            node.taints.clone_from(&taints.new);
        }
        for label in &self.labels {
            node.labels.insert(label.key.to_owned(), label.new.clone());
        }
        for annotation in &self.annotations {
            node.annotate(annotation.key, annotation.new.clone());
        }
    }

    /// Our own annotations are told apart from what others act on.
    pub fn changes(&self) -> Vec<Change> {
        let mut visible = Change::new(Place::Kubernetes, self.summary());
        if let Some(provider_id) = &self.provider_id {
            visible = visible.field("providerID", None, Some(provider_id.clone()));
        }
        if let Some(TaintChange { old, new }) = &self.taints {
            for removed in old.iter().filter(|taint| !new.contains(taint)) {
                visible = visible.field("taint", Some(removed.key.clone()), None);
            }
            for added in new.iter().filter(|taint| !old.contains(taint)) {
                visible = visible.field("taint", None, Some(added.key.clone()));
            }
        }
        for label in &self.labels {
            visible = visible.field(label.key, label.old.clone(), Some(label.new.clone()));
        }

        let mut bookkeeping = Change::new(Place::Bookkeeping, "record the match");
        for annotation in &self.annotations {
            bookkeeping = bookkeeping.field(annotation.key, annotation.old.clone(), Some(annotation.new.clone()));
        }
        [visible, bookkeeping].into_iter().filter(|change| !change.fields.is_empty()).collect()
    }

    fn summary(&self) -> String {
        if let Some(Initialisation { server_id, evidence }) = &self.initialisation {
            format!("initialise as server {server_id}, known by {evidence}")
        } else if self.taints.is_some() {
            "follow the server's power state".to_owned()
        } else if self.labels.iter().any(|label| label.key == HOST_ID) {
            "follow the server to its host".to_owned()
        } else if self.labels.iter().any(|label| label.key == CLOUD) {
            "label the Node with its cloud".to_owned()
        } else {
            "copy beta labels".to_owned()
        }
    }
}

fn changed_values(present: &BTreeMap<String, String>, desired: BTreeMap<&'static str, String>) -> Vec<ValueChange> {
    let mut changes = Vec::new();
    for (key, new) in desired {
        let old = present.get(key);
        if old != Some(&new) {
            changes.push(ValueChange { key, old: old.cloned(), new });
        }
    }
    changes
}

fn new_values(changes: &[ValueChange]) -> BTreeMap<&str, &str> {
    changes.iter().map(|change| (change.key, change.new.as_str())).collect()
}
