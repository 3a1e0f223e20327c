//! Tells the Nodes that are in no cloud why, with an Event and the condition. A Node's own cloud takes the condition
//! over once it is found.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use k8s_openapi::api::core::v1::Node;
use kube::api::{Patch, PatchParams};
use kube::{Api, Client};
use parking_lot::Mutex;

use crate::controllers::cluster::Cluster;
use crate::controllers::node::problems::{self, CLOUD_UNAVAILABLE, SERVER_NOT_IDENTIFIED};
use crate::kubernetes::error::describe;
use crate::kubernetes::events::Events;
use crate::kubernetes::lenient::Lenient;
use crate::kubernetes::node::{Condition, NodeInfo, PROBLEM, condition_patch};
use crate::kubernetes::queue::{Queue, Requeue};
use crate::model::problem::Problem;
use crate::telemetry::{CloudLabel, metrics};

const WORKERS: usize = 4;

pub struct Reporter {
    cluster: Arc<Cluster>,
    writer: Option<Writer>,
    queue: Queue,
    /// By the Node's name.
    reports: Mutex<HashMap<String, Report>>,
}

struct Writer {
    api: Api<Lenient<Node>>,
    events: Events,
}

#[derive(Clone)]
struct Report {
    problem: Problem,
    written: Option<Instant>,
}

impl Reporter {
    pub fn new(cluster: Arc<Cluster>, client: Option<Client>) -> Self {
        let writer = client.map(|client| Writer {
            api: Api::all(client.clone()),
            events: Events::new(client, "cloud-node-controller"),
        });
        Self { cluster, writer, queue: Queue::new("node_clouds", &CloudLabel::NONE), reports: Mutex::default() }
    }

    pub fn tell(&self, name: &str, problem: Problem) {
        let mut reports = self.reports.lock();
        if reports.get(name).is_none_or(|report| report.problem != problem) {
            let counts_as_unmatched = problem.reason == SERVER_NOT_IDENTIFIED;
            let old = reports.insert(name.to_owned(), Report { problem, written: None });
            if counts_as_unmatched || old.is_some_and(|old| old.problem.reason == SERVER_NOT_IDENTIFIED) {
                count_unmatched(&reports);
            }
        }
        self.queue.add(name);
    }

    pub fn forget(&self, name: &str) {
        let mut reports = self.reports.lock();
        if reports.remove(name).is_some_and(|old| old.problem.reason == SERVER_NOT_IDENTIFIED) {
            count_unmatched(&reports);
        }
    }

    /// Never returns.
    pub async fn run(&self) {
        self.queue.run(WORKERS, |name| self.reconcile(name)).await;
    }

    async fn reconcile(&self, name: String) -> Requeue {
        let report = self.reports.lock().get(&name).cloned();
        let (Some(writer), Some(node), Some(report)) = (&self.writer, self.cluster.nodes.get(&name), report) else {
            return Requeue::No;
        };
        let condition = condition_for(&node, &report.problem);
        if condition == node.problem {
            return Requeue::No;
        }
        // Another controller may look after the Node, and remove the condition each time.
        let period = self.cluster.settings.resync_period;
        if let Some(wait) = report.written.and_then(|written| period.checked_sub(written.elapsed())) {
            return Requeue::After(wait);
        }

        if condition.is_some() {
            writer.events.warn_once(&node.id, report.problem.reason, &report.problem.message).await;
        }
        let patch = Patch::Strategic(node.id.pin(condition_patch(PROBLEM, condition.as_ref())));
        match writer.api.patch_status(&name, &PatchParams::default(), &patch).await {
            Ok(updated) => self.cluster.nodes.record(updated),
            Err(error) => {
                tracing::warn!("{}: cannot set condition {PROBLEM}: {}", node.id, describe(&error));
                return Requeue::WithBackoff;
            }
        }
        // From here on, the condition is the record of the Event.
        writer.events.forget(&node.id);
        if let Some(report) = self.reports.lock().get_mut(&name) {
            report.written = Some(Instant::now());
        }
        Requeue::No
    }
}

/// A Node that works needs nothing from its cloud, so an outage does not cause a write to each.
pub(super) fn condition_for(node: &NodeInfo, problem: &Problem) -> Option<Condition> {
    if problem.reason == CLOUD_UNAVAILABLE && node.ready && !node.is_uninitialised() {
        return node.problem.clone().filter(|earlier| earlier.reason != CLOUD_UNAVAILABLE);
    }
    problems::condition(std::slice::from_ref(problem))
}

fn count_unmatched(reports: &HashMap<String, Report>) {
    let count = reports.values().filter(|report| report.problem.reason == SERVER_NOT_IDENTIFIED).count();
    metrics::unmatched_nodes(&CloudLabel::NONE, count as u64);
}
