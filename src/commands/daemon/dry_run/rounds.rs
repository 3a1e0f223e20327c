//! Plans one cloud after each of its refreshes. Unlike a survey, it takes the Nodes as the watch shows them.

use std::sync::Arc;
use std::time::Instant;

use futures::StreamExt;

use super::log::{Entry, Log};
use crate::commands::flags::ClusterFlags;
use crate::commands::planners;
use crate::controllers::context::{Context, cloud_of_node};
use crate::controllers::node;
use crate::controllers::service::{self, Inspection, Inspector, Watches};
use crate::model::change::{Object, Preview};
use crate::model::problem::Problem;
use crate::telemetry::metrics;

/// Never returns.
pub async fn run(context: Context, watches: Arc<Watches>, flags: ClusterFlags) {
    let inspector = Inspector::new(context.clone(), watches.clone(), flags.class_filter());
    let serves = planners::has_load_balancers(&context, &flags);
    let plan_for_ever = async {
        let mut refreshes = context.cloud.refreshes();
        let mut log = Log::default();
        context.cluster.nodes.complete().await;
        if serves {
            watches.services.complete().await;
        }
        context.cluster.hear_from_kubelets().await;
        // The first refresh may have ended before this task began.
        let _ = refreshes.wait_for(|count| *count > 0).await;
        loop {
            let mut entries = plan_nodes_and_routes(&context, &flags).await;
            if serves {
                entries.extend(plan_services(&inspector).await);
            }
            // What is in no cloud is reported by the first cloud's task alone, so that it is logged once.
            if context.clouds.scopes().next().is_some_and(|first| first.name == context.cloud.name) {
                entries.extend(without_a_cloud(&context, &watches, &flags).into_iter().map(Entry::from));
            }
            let errors = entries.iter().filter(|entry| entry.preview.error.is_some()).count();
            metrics::dry_run_planned(context.cloud.label(), &log.record(&entries), errors);
            // The sender lives in the context, so the wait cannot fail.
            let _ = refreshes.changed().await;
        }
    };
    tokio::join!(plan_for_ever, inspector.follow_tls_secrets());
}

async fn plan_nodes_and_routes(context: &Context, flags: &ClusterFlags) -> Vec<Entry> {
    let of_nodes = planners::nodes(context, flags).await;
    // A bad `--cluster-cidr` has ended the process by now.
    let of_routers = planners::routes(context, flags).await.unwrap_or_default();
    let previews = of_nodes.into_iter().map(|it| it.preview).chain(of_routers.into_iter().flat_map(|it| it.previews));
    previews.map(Entry::from).collect()
}

fn without_a_cloud(context: &Context, watches: &Watches, flags: &ClusterFlags) -> Vec<Preview> {
    let services = service::inspect_without_cloud(watches, flags.class_filter());
    let mut previews: Vec<Preview> = services.into_iter().map(|inspection| inspection.preview).collect();
    for node in context.cluster.nodes.all() {
        if flags.runs_a_node_controller() && cloud_of_node(&node, &context.clouds).is_none() {
            let why = "it is in none of the clouds that answer, so it would be left as it is; `explain` says more";
            previews.push(Preview::of_problem(
                Object::Node { name: node.id.name.clone() },
                Problem::warning(node::CLOUD_UNKNOWN, why),
            ));
        }
    }
    previews
}

async fn plan_services(inspector: &Inspector) -> Vec<Entry> {
    if let Err(error) = inspector.refresh(Instant::now()).await {
        return vec![Preview::failed(Object::AllServices, error).into()];
    }
    planners::services(inspector, inspector.services()).map(entry_of).collect().await
}

fn entry_of(Inspection { preview, planned, .. }: Inspection) -> Entry {
    Entry { preview, load_balancer: planned.and_then(|planned| Some(planned.balancer()?.balancer.id.clone())) }
}
