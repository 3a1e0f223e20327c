//! The daemon's own reconciles without their writes, for the operator's commands. They cover one cloud's Nodes.

use std::sync::Arc;

use futures::{StreamExt, stream};

use super::matching::{Evidence, Identity};
use super::observe::NodeIndex;
use super::observed::{CloudView, ObservedNode};
use super::plan::{CONFIRMATION_DELAY, NodePlan, WhyKept, node_after};
use super::problems::server_not_found;
use super::reconcile::{Mode, NodeReconcile};
use super::settings::Settings;
use super::shared::Shared;
use crate::controllers::context::Context;
use crate::controllers::driver;
use crate::kubernetes::node::NodeInfo;
use crate::model::change::{Object, Preview};
use crate::model::ids::ServerId;
use crate::openstack::nova::Server;

const CONCURRENT_READS: usize = 16;

#[derive(Clone, Debug)]
pub struct NodeMatch {
    pub node: Arc<NodeInfo>,
    pub outcome: Match,
}

#[derive(Clone, Debug)]
pub enum Match {
    Server {
        server: Arc<Server>,
        evidence: Evidence,
        /// The other Nodes that are this server, oldest first.
        duplicates: Vec<String>,
    },
    /// Nova does not know the server that the Node names.
    Missing {
        server_id: ServerId,
        evidence: Evidence,
        /// `None` if the controller deletes the Node.
        why_kept: Option<WhyKept>,
    },
    /// Another provider's or region's.
    Foreign {
        why: String,
    },
    Unmatched {
        why: String,
    },
    Unreadable {
        why: String,
    },
}

/// All that the controller knows of one Node, and what it would do.
pub struct Inspection {
    pub matched: NodeMatch,
    pub preview: Preview,
    /// The Node as it will be once this controller is done with it. `None` if it is deleted.
    pub afterwards: Option<NodeInfo>,
}

/// One for each Node, in the order of their names.
pub async fn inspect(context: &Context, settings: &Settings) -> Vec<Inspection> {
    let mut inspections = Vec::new();
    for DryRun { node, observed, error, plan } in dry_run_all(context, settings).await {
        let outcome = match &observed {
            Some(observed) => match_of(&node, observed, plan.status.why_kept.clone()),
            None => Match::Unreadable { why: error.clone().unwrap_or_default() },
        };
        let mut preview = Preview { error, ..plan.preview(Object::Node { name: node.id.name.clone() }) };
        if let Match::Missing { server_id, why_kept: Some(_), .. } = &outcome
            && preview.warnings.is_empty()
        {
            preview.warnings.push(server_not_found(server_id));
        }
        inspections.push(Inspection {
            preview,
            afterwards: node_after(&node, &plan.steps),
            matched: NodeMatch { node, outcome },
        });
    }
    inspections
}

fn match_of(node: &NodeInfo, observed: &ObservedNode, why_kept: Option<WhyKept>) -> Match {
    match (observed.identity.clone(), &observed.server) {
        (Identity::Server { evidence, .. }, Some(server)) => {
            let duplicates = observed.duplicates_of(node).cloned().collect();
            Match::Server { server: server.nova.clone(), evidence, duplicates }
        }
        (Identity::Server { id, evidence }, None) => Match::Missing { server_id: id, evidence, why_kept },
        (Identity::Foreign(why), _) => Match::Foreign { why },
        (Identity::Unmatched(why), _) => Match::Unmatched { why },
    }
}

struct DryRun {
    node: Arc<NodeInfo>,
    observed: Option<Arc<ObservedNode>>,
    /// Why nothing was observed.
    error: Option<String>,
    plan: NodePlan,
}

/// Each Node is run twice. The first run reads the cloud. The second makes no call, and plans with what the daemon
/// would learn only over time.
async fn dry_run_all(context: &Context, settings: &Settings) -> Vec<DryRun> {
    let shared = Shared::new(context.clone(), context.cluster.client.clone(), settings.clone());
    let mut reconciles = Vec::new();
    for node in context.nodes() {
        shared.observer.node_index.lock().add(&node, None);
        reconciles.push(NodeReconcile::new(&shared, node, Mode::DryRun));
    }

    let mut matched = NodeIndex::default();
    let first_runs: Vec<DryRun> = stream::iter(&mut reconciles).map(dry_run).buffered(CONCURRENT_READS).collect().await;
    for run in first_runs {
        let server = run.observed.as_ref().and_then(|observed| observed.server.as_ref());
        matched.add(&run.node, server.map(|server| &server.nova.id));
    }

    let mut runs = Vec::new();
    for mut reconcile in reconciles {
        if let Some(CloudView::Read(observed)) = &mut reconcile.cloud {
            assume_later_reads(Arc::make_mut(observed), &matched);
        }
        runs.push(dry_run(&mut reconcile).await);
    }
    runs
}

fn assume_later_reads(observed: &mut ObservedNode, matched: &NodeIndex) {
    // The daemon deletes only after a second read; this shows what it does if that read agrees.
    observed.missing_for = CONFIRMATION_DELAY;
    // The daemon finds duplicates once both are matched; here the matches are not written down yet.
    if let Some(server) = &observed.server {
        observed.nodes_of_server = matched.nodes_of(&server.nova.id);
    }
}

async fn dry_run(reconcile: &mut NodeReconcile<'_>) -> DryRun {
    let mut run = DryRun { node: reconcile.node.clone(), observed: None, error: None, plan: NodePlan::default() };
    match driver::dry_run(reconcile).await {
        Ok((observation, plan)) => {
            run.plan = plan;
            match observation.cloud {
                CloudView::Read(observed) => run.observed = Some(observed),
                CloudView::Failed(error) => run.error = Some(error.to_string()),
                CloudView::Unavailable | CloudView::Failing(_) => {}
            }
        }
        Err(error) => run.error = Some(error.to_string()),
    }
    run
}
