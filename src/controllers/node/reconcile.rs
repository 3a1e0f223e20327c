//! One reconcile of one Node.
//!
//! The cloud is read once. After each write, the plan is made again on that same read and on the Node as it then is.

use std::sync::Arc;

use super::apply::{self, WriteOutcome};
use super::error::ReconcileError;
use super::matching::has_same_ids;
use super::observe::{self, Freshness};
use super::observed::{CloudView, Observation};
use super::plan::{self, NodePlan, Status, Step};
use super::shared::Shared;
use super::triggers::{self, QueueKind};
use super::{problems, report};
use crate::controllers::driver::{Applied, Reconcile};
use crate::kubernetes::node::NodeInfo;
use crate::kubernetes::queue::Requeue;

/// A plan has three writes at most; the rest is room for conflicts.
const MOST_WRITES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Daemon,
    /// For a command. Nothing is written, so the inventory is fresh enough.
    DryRun,
}

pub struct NodeReconcile<'a> {
    shared: &'a Shared,
    mode: Mode,
    /// The Node's queue when the reconcile began.
    queue: QueueKind,
    pub node: Arc<NodeInfo>,
    /// `None` until the first `observe`.
    pub cloud: Option<CloudView>,
    writes: usize,
}

impl<'a> NodeReconcile<'a> {
    pub fn new(shared: &'a Shared, node: Arc<NodeInfo>, mode: Mode) -> Self {
        let queue = triggers::queue_for(&node, &shared.settings);
        Self { shared, mode, queue, node, cloud: None, writes: 0 }
    }

    async fn read_cloud(&self) -> CloudView {
        let Shared { context, observer, states, settings, cloud_failures, .. } = self.shared;
        if self.mode == Mode::DryRun {
            return observer.observe(&self.node, Freshness::Cached).await.into();
        }
        // A poll may end after the Node has turned Ready, and none follows it.
        if !self.node.ready
            && let Some(why) = cloud_failures.get(&self.node.id.name)
        {
            return CloudView::Failing(problems::cloud_unavailable(&context.cloud.name, &why));
        }
        if self.queue == QueueKind::Update && !observer.is_cloud_available(&self.node).await {
            return CloudView::Unavailable;
        }
        let result = observe::fresh_enough_to_write(observer, states, settings, &self.node).await;
        if let Ok(observed) = &result {
            report::match_result(self.shared, &self.node, &observed.identity);
        }
        result.into()
    }
}

impl Reconcile for NodeReconcile<'_> {
    type Observed = Observation;
    type Step = Step;
    type Status = Status;
    type Error = ReconcileError;

    fn span(&self) -> tracing::Span {
        self.node.id.span()
    }

    /// A failed read is no error yet, as a part of the plan needs no cloud.
    async fn observe(&mut self) -> Result<Observation, ReconcileError> {
        let cloud = match self.cloud.take() {
            Some(cloud) => cloud,
            None => self.read_cloud().await,
        };
        self.cloud = Some(cloud.clone());
        Ok(Observation { node: self.node.clone(), cloud })
    }

    fn plan(&self, observation: &Observation) -> NodePlan {
        if let CloudView::Failing(problem) = &observation.cloud {
            return plan::while_the_cloud_fails(&observation.node, problem);
        }
        let networking = &self.shared.context.cloud.networking_config;
        plan::plan(&observation.node, observation.cloud.observed(), &self.shared.settings, networking)
    }

    async fn apply(&mut self, observation: &Observation, plan: &NodePlan) -> Result<Applied, ReconcileError> {
        let node = &observation.node;
        if apply::write_next_step(self.shared, node, plan).await? == WriteOutcome::NothingLeft {
            return Ok(Applied::Finished);
        }
        // Any change to the Node has queued another reconcile.
        match self.shared.context.node(&node.id.name) {
            Some(current) if read_still_holds(node, &current) => self.node = current,
            _ => return Ok(Applied::Finished),
        }
        self.writes += 1;
        if self.writes >= MOST_WRITES {
            return Err(ReconcileError::KeepsChanging);
        }
        Ok(Applied::PlanAgain)
    }

    async fn report(&mut self, observation: &Observation, plan: &NodePlan) -> Result<Requeue, ReconcileError> {
        match &observation.cloud {
            CloudView::Read(_) => Ok(report::success(self.shared, &self.node, self.queue, &plan.status)),
            CloudView::Failed(error) => Err(ReconcileError::ReadServer(error.clone())),
            CloudView::Unavailable | CloudView::Failing(_) => Ok(Requeue::No),
        }
    }

    async fn report_failure(&mut self, error: ReconcileError) -> Requeue {
        report::failure(self.shared, &self.node, self.cloud.as_ref(), &error).await
    }
}

/// Whether what was read from the cloud for a Node may be acted on now that the Node has changed. Neutron is asked
/// about a missing server only for a silent Node, so one that has just fallen silent must not be deleted on that read.
fn read_still_holds(read_for: &NodeInfo, current: &NodeInfo) -> bool {
    has_same_ids(current, read_for) && current.silent == read_for.silent
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_read_holds_until_the_node_names_another_server_or_falls_silent() {
        let node = NodeInfo::default();
        for (case, current, expected) in [
            ("Ready", NodeInfo { ready: true, ..node.clone() }, true),
            ("a providerID", NodeInfo { provider_id: "openstack:///other".into(), ..node.clone() }, false),
            ("silent", NodeInfo { silent: true, ..node.clone() }, false),
        ] {
            assert_eq!(read_still_holds(&node, &current), expected, "{case}");
        }
    }
}
