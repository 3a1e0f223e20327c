//! Tells the operator how the routes fare: in the Nodes' conditions, in Events, in the log and in metrics.
//!
//! Something that lasts is told once.

use std::collections::HashSet;
use std::sync::Arc;

use futures::{StreamExt, stream};
use ipnet::IpNet;
use k8s_openapi::api::core::v1::Node;
use kube::api::{Patch, PatchParams};
use kube::{Api, Client};

use super::error::Error;
use super::network_condition::says_routed;
use super::plan::conditions::{CREATE_FAILED, failure_event_message};
use super::plan::status::{LeftAlone, Status};
use super::plan::step::{SetCondition, Step};
use super::schedule::Outcome;
use super::state::ReconcileState;
use crate::controllers::context::Context;
use crate::kubernetes::error::{describe, status_code};
use crate::kubernetes::events::Events;
use crate::kubernetes::lenient::Lenient;
use crate::kubernetes::node::{NETWORK_UNAVAILABLE, NodeInfo, condition_patch};
use crate::kubernetes::object::ObjectId;
use crate::model::ids::RouterId;
use crate::telemetry::metrics;

const CONDITIONS_AT_ONCE: usize = 16;

pub struct Reporter {
    context: Context,
    api: Api<Lenient<Node>>,
    events: Events,
    logged: HashSet<LeftAlone>,
}

impl Reporter {
    pub fn new(context: &Context, client: Client) -> Self {
        Self {
            context: context.clone(),
            events: Events::new(client.clone(), "route_controller"),
            api: Api::all(client),
            logged: HashSet::new(),
        }
    }

    /// Counts the routes and pairs that are about to be added for Nodes that had them before.
    pub fn count_drift(&self, steps: &[Step]) {
        let cloud = self.context.cloud.label();
        for step in steps {
            match step {
                Step::AddRoute(step) if self.is_said_to_be_routed(&step.node) => {
                    metrics::drift_repaired(cloud, "route")
                }
                Step::AllowCidr(step) if self.is_said_to_be_routed(&step.node) => {
                    metrics::drift_repaired(cloud, "address_pair");
                }
                _ => {}
            }
        }
    }

    fn is_said_to_be_routed(&self, node: &NodeInfo) -> bool {
        let Some(current) = self.context.cluster.nodes.get(&node.id.name) else { return false };
        current.network_unavailable.as_ref().is_some_and(says_routed)
    }

    pub fn log_what_is_left_alone(&mut self, router_name: &str, status: &Status) {
        let all = worth_logging(status);
        for left_alone in all.iter().filter(|left_alone| !self.logged.contains(left_alone)) {
            tracing::warn!("{router_name}: {left_alone}");
        }
        self.logged = all.into_iter().collect();
    }

    pub fn count_what_is_left_alone(&self, router_id: &RouterId, status: &Status) {
        let kept = worth_logging(status).into_iter().filter(|left_alone| *left_alone != LeftAlone::Everything);
        metrics::routes_held_back(self.context.cloud.label(), router_id.as_str(), kept.count());
    }

    /// For the metrics. A network plugin may overwrite the condition that says the same.
    pub fn note_unrouted_nodes(&self, router_id: &RouterId, status: &Status) {
        let cloud = &self.context.cloud;
        if cloud.route_config.router_id.as_ref() == Some(router_id) {
            let unrouted = status.node_problems.iter().filter(|(_, problem)| !problem.is_advice());
            *cloud.unrouted_nodes.lock() = unrouted.map(|(name, _)| name.clone()).collect();
        }
    }

    /// A write that keeps failing is one Event, with a rising count.
    pub async fn warn_of_failed_writes(
        &self,
        state: &mut ReconcileState,
        nodes: &[Arc<NodeInfo>],
        departed: &[Arc<NodeInfo>],
    ) {
        for (route, addition) in &mut state.failed_additions {
            if addition.failures_counted < addition.failures {
                addition.failures_counted = addition.failures;
                let object = object_concerned_by(route.destination, nodes, departed);
                let message = failure_event_message(&addition.message, Some(&addition.answer));
                self.events.failure(&object, CREATE_FAILED, &message).await;
            }
        }
        for (cidr, removal) in &mut state.failed_removals {
            let Some(message) = removal.event_message.take() else { continue };
            let object = object_concerned_by(*cidr, nodes, departed);
            self.events.failure(&object, "FailedToDeleteRoute", &message).await;
        }
        if state.failed_additions.is_empty() && state.failed_removals.is_empty() {
            self.events.forget_all();
        }
    }

    pub async fn set_conditions(&self, steps: &[Step]) -> Outcome {
        let writes: Vec<_> = due_conditions(steps).into_iter().map(|step| self.set_condition(step)).collect();
        let outcomes: Vec<Outcome> = stream::iter(writes).buffer_unordered(CONDITIONS_AT_ONCE).collect().await;
        if outcomes.contains(&Outcome::MustRetry) { Outcome::MustRetry } else { Outcome::Done }
    }

    async fn set_condition(&self, step: &SetCondition) -> Outcome {
        let id = &step.node.id;
        let patch = Patch::Strategic(id.pin(condition_patch(NETWORK_UNAVAILABLE, Some(&step.condition))));
        match self.api.patch_status(&id.name, &PatchParams::default(), &patch).await {
            Ok(reply) => {
                self.context.cluster.nodes.record(reply);
                id.span().in_scope(|| tracing::info!("{id}: {}", step.change()));
                if let Some(event) = &step.event {
                    self.events.failure(id, event.reason, &event.message).await;
                }
                Outcome::Done
            }
            Err(error) if status_code(&error) == Some(404) => Outcome::Done,
            Err(error) => {
                tracing::warn!("{id}: cannot set {NETWORK_UNAVAILABLE}, will retry: {}", describe(&error));
                Outcome::MustRetry
            }
        }
    }
}

pub fn log_failure(router_name: &str, error: &Error) {
    let hint = match error {
        Error::OpenStack(error) if error.is_not_found() => "; check [Route] router-id and the credentials' project",
        _ => "",
    };
    tracing::warn!("{router_name}: cannot bring the routes up to date, will retry: {error}{hint}");
}

/// What only waits for a kubelet to be heard after a start is not worth a line.
fn worth_logging(status: &Status) -> Vec<LeftAlone> {
    let mut all = Vec::new();
    for kept in &status.kept_routes {
        let awaits_a_kubelet = kept.server.as_ref().is_some_and(|server| server.may_report_soon);
        if !awaits_a_kubelet {
            all.push(kept.left_alone());
        }
    }
    for kept in &status.kept_pairs {
        if !kept.server.may_report_soon {
            all.push(kept.left_alone());
        }
    }
    if status.doubts_project {
        all.push(LeftAlone::Everything);
    }
    all
}

/// A Node whose route or pair is still to be added is not called routed yet.
fn due_conditions(steps: &[Step]) -> Vec<&SetCondition> {
    let mut waiting_nodes: HashSet<&str> = HashSet::new();
    let mut conditions = Vec::new();
    for step in steps {
        match step {
            Step::AllowCidr(step) => {
                waiting_nodes.insert(&step.node.id.name);
            }
            Step::AddRoute(step) => {
                waiting_nodes.insert(&step.node.id.name);
            }
            Step::SetCondition(step) => conditions.push(step),
            _ => {}
        }
    }
    conditions.retain(|step| !says_routed(&step.condition) || !waiting_nodes.contains(step.node.id.name.as_str()));
    conditions
}

/// The Node that has or had the pod CIDR, or else the Service that stands for the cluster.
fn object_concerned_by(cidr: IpNet, nodes: &[Arc<NodeInfo>], departed: &[Arc<NodeInfo>]) -> ObjectId {
    let has_the_cidr = |node: &&Arc<NodeInfo>| node.pod_cidrs.iter().any(|own| own.trunc() == cidr);
    match nodes.iter().chain(departed).find(has_the_cidr) {
        Some(node) => node.id.clone(),
        None => {
            ObjectId { kind: "Service", namespace: "default".into(), name: "kubernetes".into(), ..ObjectId::default() }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::controllers::route::plan::tests::model::Model;
    use crate::model::kubelet::Reporting;

    #[test]
    fn a_node_is_called_routed_only_once_it_has_its_route_and_pair() {
        // The writes are the router's tag, then the port's tag, the pair and the route.
        for (pod_cidrs, writes_made, is_due) in [
            ("10.244.1.0/24", 0, false),
            ("10.244.1.0/24", 3, false),
            ("10.244.1.0/24", 4, true),
            ("10.244.1.0/24 192.0.2.0/24", 0, true),
        ] {
            let mut model = Model::new(&[]);
            model.join("a", "10.0.0.5", pod_cidrs);
            model.write(writes_made);
            assert_eq!(!due_conditions(&model.plan().steps).is_empty(), is_due, "{pod_cidrs} after {writes_made}");
        }
    }

    #[test]
    fn what_is_left_alone_is_logged_unless_its_kubelet_may_report_soon() {
        for (reporting, is_right_project, lines) in
            [(Reporting::No, true, 2), (Reporting::NotYetKnown, true, 0), (Reporting::NotYetKnown, false, 1)]
        {
            let mut model = Model::with_a_routed_node();
            model.node("a").pod_cidrs.clear();
            model.hear("a", reporting);
            model.is_right_project = is_right_project;
            assert_eq!(worth_logging(&model.plan().status).len(), lines, "{reporting:?} {is_right_project}");
        }
    }
}
