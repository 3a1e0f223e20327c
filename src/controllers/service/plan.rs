//! The plan for a Service: the balancer's steps, with the writes to the Service that must come before and after them.

use std::collections::BTreeMap;

use super::annotations::{self, Annotation};
use super::class::ClassFilter;
use super::which_cloud::CloudRecord;
use super::{conditions, manifest};
use crate::balancer::observed::Observed;
use crate::balancer::owner::{Intent, Owner, Presence};
use crate::balancer::plan::{self as balancer, FinalizerRemoval, Status};
use crate::balancer::recorded::Record;
use crate::config::LoadBalancerConfig;
use crate::kubernetes::service::ServiceInfo;
use crate::kubernetes::substitutes;
use crate::model::change::{Change, Place};
use crate::model::plan;

pub type Plan = plan::Plan<Step, Status>;

/// Gives the text of an annotation that must stay as it is.
type HeldText = for<'a> fn(&'a ServiceInfo, &Annotation) -> Option<&'a str>;
/// `None` removes the annotation.
type Values = Vec<(&'static Annotation, Option<String>)>;

/// In the order in which they come.
#[derive(Clone, Debug)]
pub enum Step {
    /// Nothing else is done until this is stored.
    Record(ServiceWrite),
    Cloud(Box<balancer::Step>),
    /// Taken only once nothing is left in the cloud.
    Finalize(ServiceWrite),
}

#[derive(Clone, Debug)]
pub struct ServiceWrite {
    pub change: Change,
    pub edit: MetadataEdit,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum MetadataEdit {
    /// With the message of the condition.
    RecordCloud(String),
    AddFinalizer(&'static str),
    /// `None` removes the annotation.
    Annotate(BTreeMap<&'static str, Option<String>>),
    /// The same, together with a new message for the condition that holds the substitutes. `None` removes that.
    Substitute {
        annotations: BTreeMap<&'static str, Option<String>>,
        message: Option<String>,
    },
    /// The same write clears our conditions.
    RemoveFinalizers {
        finalizers: Vec<&'static str>,
        clears_the_address: bool,
    },
}

impl plan::Step for Step {
    fn changes(&self) -> Vec<Change> {
        match self {
            Self::Record(write) | Self::Finalize(write) => vec![write.change.clone()],
            Self::Cloud(step) => step.changes(),
        }
    }
}

impl Plan {
    /// Whatever is then made or deleted, a restart looks for it in this cloud.
    pub fn record_cloud_first(&mut self, service: &ServiceInfo, owner: &Owner, record: &CloudRecord) {
        let old = CloudRecord::on(service);
        if owner.is_gone() || owner.intent == Intent::Ignore || old.as_ref() == Some(record) {
            return;
        }
        let change = Change::new(Place::Bookkeeping, "record the cloud");
        let change = change.field(conditions::CLOUD, old.map(|old| old.to_string()), Some(record.to_string()));
        self.steps
            .insert(0, Step::Record(ServiceWrite { change, edit: MetadataEdit::RecordCloud(record.to_string()) }));
    }

    /// A finalizer without a recorded cloud says that any cloud may have something, so all would have to answer.
    pub fn leave_out_a_needless_finalizer(&mut self) {
        if self.cloud_steps().is_empty() && self.status.balancer.is_none() {
            self.steps
                .retain(|step| !matches!(step, Step::Record(ServiceWrite { edit: MetadataEdit::AddFinalizer(_), .. })));
        }
    }

    pub fn cloud_steps(&self) -> Vec<&balancer::Step> {
        let mut steps = Vec::new();
        for step in &self.steps {
            if let Step::Cloud(step) = step {
                steps.push(step.as_ref());
            }
        }
        steps
    }

    pub fn service_writes(&self) -> impl Iterator<Item = &ServiceWrite> {
        self.steps.iter().filter_map(|step| match step {
            Step::Record(write) | Step::Finalize(write) => Some(write),
            Step::Cloud(_) => None,
        })
    }

    /// Nothing is left to do that traffic depends on.
    pub fn is_settled(&self) -> bool {
        // The steps behind a replacement's lock are not known, and their backoff must not be forgotten.
        let waits = !self.status.waits_for.is_empty() || self.status.waits_for_replacement.is_some();
        !waits && self.cloud_steps().iter().all(|step| step.is_minor())
    }
}

pub fn plan(
    service: &ServiceInfo,
    owner: &Owner,
    class_filter: ClassFilter,
    config: &LoadBalancerConfig,
    observed: &Observed,
) -> Plan {
    let balancer::Plan { steps: cloud_steps, mut problems, status } = balancer::plan(owner, config, observed);
    if !owner.is_leaving() {
        problems.extend(manifest::advice(service));
    }
    let mut steps = Vec::new();
    if status.needs_finalizer {
        steps.extend(add_finalizer(service, class_filter).map(Step::Record));
    }
    if !owner.is_gone() {
        // On a Service that gets a first load balancer of its own, an earlier id is left over and no request.
        let has_its_own = status.balancer.as_ref().is_some_and(|balancer| owner.is_first_user_of(balancer));
        let held: HeldText =
            if has_its_own && !owner.is_published() { manifest::text_in_a_manifest } else { manifest::held_text };
        steps.extend(status.records.iter().filter_map(|record| store(service, record, held)).map(Step::Record));
    }
    steps.extend(cloud_steps.into_iter().map(|step| Step::Cloud(Box::new(step))));
    if let Some(removal) = &status.finalizer_removal {
        if owner.presence == Presence::Present {
            steps.extend(remove_annotations(service, removal).into_iter().map(Step::Finalize));
        }
        steps.push(Step::Finalize(remove_finalizers(service, class_filter)));
    }
    Plan { steps, problems, status }
}

fn add_finalizer(service: &ServiceInfo, class_filter: ClassFilter) -> Option<ServiceWrite> {
    let finalizer = class_filter.finalizer_for(service)?;
    if service.deleting || class_filter.held_finalizers(service).contains(&finalizer) {
        return None;
    }
    let change = Change::new(Place::Kubernetes, format!("add the finalizer {finalizer}"));
    Some(ServiceWrite { change, edit: MetadataEdit::AddFinalizer(finalizer) })
}

fn remove_finalizers(service: &ServiceInfo, class_filter: ClassFilter) -> ServiceWrite {
    let finalizers = class_filter.finalizers_to_remove(service);
    let summary = if finalizers.is_empty() {
        "clear the status".to_owned()
    } else {
        format!("remove the finalizer {}", finalizers.join(" and "))
    };
    let clears_the_address = !class_filter.has_passed_to_another_controller(service);
    let edit = MetadataEdit::RemoveFinalizers { finalizers, clears_the_address };
    ServiceWrite { change: Change::new(Place::Kubernetes, summary), edit }
}

fn store(service: &ServiceInfo, record: &Record, held_text: HeldText) -> Option<ServiceWrite> {
    let values = match record {
        Record::BalancerId { id, provisioning_id } => vec![
            (&annotations::BALANCER_ID, Some(id.to_string())),
            (&annotations::PROVISIONING, provisioning_id.as_ref().map(ToString::to_string)),
        ],
        Record::Deferred(settings) => vec![(&annotations::INHERITED, settings.as_ref().map(|all| all.to_json()))],
        Record::Replacements(count) => vec![(&annotations::REPLACEMENTS, count.as_ref().map(ToString::to_string))],
        Record::HasStoredCertificates(has) => vec![(&annotations::STORED_CERTIFICATES, has.then(|| "true".to_owned()))],
    };
    annotate_unless_held(service, values, held_text)
}

/// For a Service that stays, under another type or class.
fn remove_annotations(service: &ServiceInfo, removal: &FinalizerRemoval) -> Vec<ServiceWrite> {
    let mut written = vec![
        &annotations::ADDRESS,
        &annotations::INHERITED,
        &annotations::REPLACEMENTS,
        &annotations::PROVISIONING,
        &annotations::STORED_CERTIFICATES,
    ];
    if removal.forgets_balancer_id {
        written.push(&annotations::BALANCER_ID);
    }
    written.retain(|annotation| manifest::held_text(service, annotation).is_none());
    written.into_iter().filter_map(|annotation| annotate(service, vec![(annotation, None)])).collect()
}

/// One write for those of `values` that differ from what the Service has. It also drops the substitutes that have
/// ended.
pub fn annotate(service: &ServiceInfo, values: Values) -> Option<ServiceWrite> {
    annotate_unless_held(service, values, manifest::held_text)
}

fn annotate_unless_held(service: &ServiceInfo, values: Values, held_text: HeldText) -> Option<ServiceWrite> {
    let mut change = Change::new(Place::Bookkeeping, "annotate");
    let mut patch = BTreeMap::new();
    let mut substitutes = service.substitutes.clone();
    for (annotation, value) in values {
        let old = annotation.on(service).map(str::to_owned);
        if old == value {
            continue;
        }
        if let Some(held) = held_text(service, annotation) {
            change = change.field(format!("the substitute for {}", annotation.key), old, value.clone());
            if value.as_deref() == Some(held) {
                substitutes.remove(annotation.key);
            } else {
                substitutes.insert(annotation.key.to_owned(), manifest::substitute(service, annotation, held, value));
            }
            continue;
        }
        let go_controller_writes_it_too =
            *annotation == annotations::BALANCER_ID || *annotation == annotations::ADDRESS;
        if go_controller_writes_it_too {
            change.place = Place::Kubernetes;
        }
        change = change.field(annotation.key, old, value.clone());
        patch.insert(annotation.key, value);
    }
    let message = substitutes::to_message(&substitutes);
    if message.as_deref() != substitutes::stored_message(&service.conditions) {
        return Some(ServiceWrite { change, edit: MetadataEdit::Substitute { annotations: patch, message } });
    }
    if patch.is_empty() {
        return None;
    }
    Some(ServiceWrite { change, edit: MetadataEdit::Annotate(patch) })
}
