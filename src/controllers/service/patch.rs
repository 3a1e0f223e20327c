//! The writes to a Service, on the wire. Each is a strategic merge patch that holds only for this Service's UID.

use jiff::Timestamp;
use k8s_openapi::api::core::v1::Service;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use kube::Api;
use kube::api::{Patch, PatchParams};
use serde_json::{Value, json};

use super::conditions;
use super::plan::MetadataEdit;
use super::shared::Shared;
use super::status::StatusWrite;
use crate::balancer::error::Error;
use crate::kubernetes::error::{describe, status_code};
use crate::kubernetes::lenient::Lenient;
use crate::kubernetes::service::ServiceInfo;
use crate::kubernetes::substitutes;

/// It gives only the reason, as the caller says which write it was.
#[derive(Debug, thiserror::Error)]
#[error("{}", describe(.0))]
struct NotWritten(#[source] kube::Error);

#[derive(Debug, thiserror::Error)]
#[error("cannot set the status: {0}")]
struct StatusNotSet(#[source] Box<dyn std::error::Error + Send + Sync>);

pub async fn edit_metadata(shared: &Shared, service: &ServiceInfo, edit: &MetadataEdit) -> Result<(), Error> {
    match edit {
        MetadataEdit::Annotate(annotations) => {
            let api = Api::<Lenient<Service>>::namespaced(shared.clients.annotations.clone(), &service.id.namespace);
            let patch = Patch::Strategic(service.id.pin(json!({"metadata": {"annotations": annotations}})));
            take_reply(shared, api.patch(&service.id.name, &PatchParams::default(), &patch).await)
        }
        MetadataEdit::Substitute { annotations, message } => {
            let condition = substitutes_condition(message.as_deref());
            let patch = json!({"metadata": {"annotations": annotations}, "status": {"conditions": [condition]}});
            patch_status(shared, service, patch).await
        }
        MetadataEdit::RecordCloud(message) => record_cloud(shared, service, message).await,
        // Finalizers go through `services/status`, which is all that the Go controller's account may patch.
        MetadataEdit::AddFinalizer(finalizer) => {
            patch_status(shared, service, json!({"metadata": {"finalizers": [finalizer]}})).await
        }
        MetadataEdit::RemoveFinalizers { finalizers, clears_the_address } => {
            let mut patch = json!({"metadata": {}, "status": {}});
            if !finalizers.is_empty() {
                patch["metadata"]["$deleteFromPrimitiveList/finalizers"] = json!(finalizers);
            }
            if *clears_the_address {
                patch["status"]["loadBalancer"] = json!({"ingress": null});
            }
            if !service.conditions.is_empty() {
                patch["status"]["conditions"] =
                    json!(conditions::ALL.map(|kind| json!({"type": kind, "$patch": "delete"})));
            }
            patch_status(shared, service, patch).await
        }
    }
}

/// It holds only for the version that was planned on. After an edit, another cloud may be about to write its own.
async fn record_cloud(shared: &Shared, service: &ServiceInfo, message: &str) -> Result<(), Error> {
    let api = Api::<Lenient<Service>>::namespaced(shared.clients.status.clone(), &service.id.namespace);
    let patch = json!({
        "metadata": {"resourceVersion": service.id.resource_version},
        "status": {"conditions": [true_condition(conditions::CLOUD, "Recorded", message)]},
    });
    match api.patch_status(&service.id.name, &PatchParams::default(), &Patch::Strategic(service.id.pin(patch))).await {
        Err(error) if status_code(&error) == Some(409) => Err(Error::Outdated),
        reply => take_reply(shared, reply),
    }
}

fn substitutes_condition(message: Option<&str>) -> Value {
    let Some(message) = message else { return json!({"type": substitutes::CONDITION, "$patch": "delete"}) };
    true_condition(substitutes::CONDITION, "HeldByManifest", message)
}

fn true_condition(kind: &str, reason: &str, message: &str) -> Value {
    json!({
        "type": kind,
        "status": "True",
        "reason": reason,
        "message": message,
        "lastTransitionTime": Time(Timestamp::now()),
    })
}

pub async fn set_status(shared: &Shared, service: &ServiceInfo, write: &StatusWrite) -> Result<(), Error> {
    let mut status = json!({});
    if let Some(ingress) = &write.ingress {
        status["loadBalancer"] = json!({"ingress": ingress});
    }
    if !write.conditions.is_empty() {
        status["conditions"] = json!(write.conditions);
    }
    match patch_status(shared, service, json!({"status": status})).await {
        Err(Error::Cluster(reason)) => Err(Error::Cluster(Box::new(StatusNotSet(reason)))),
        outcome => outcome,
    }
}

async fn patch_status(shared: &Shared, service: &ServiceInfo, patch: Value) -> Result<(), Error> {
    let api = Api::<Lenient<Service>>::namespaced(shared.clients.status.clone(), &service.id.namespace);
    let patch = Patch::Strategic(service.id.pin(patch));
    take_reply(shared, api.patch_status(&service.id.name, &PatchParams::default(), &patch).await)
}

fn take_reply(shared: &Shared, reply: Result<Lenient<Service>, kube::Error>) -> Result<(), Error> {
    match reply {
        Ok(service) => {
            shared.watches.services.record(service);
            Ok(())
        }
        // The watch is about to say so too.
        Err(error) if status_code(&error) == Some(404) => Err(Error::Outdated),
        Err(error) => Err(Error::Cluster(Box::new(NotWritten(error)))),
    }
}
