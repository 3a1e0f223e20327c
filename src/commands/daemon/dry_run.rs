//! `--dry-run`: after each refresh of a cloud, plans everything in it, and logs and counts what would be done.
//!
//! No controller runs and the write gate stays closed. A change is logged when it appears and when it has gone, so a
//! run of days stays readable.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Instant;

use crate::commands::flags::{ClusterFlags, Controller};
use crate::controllers::context::{Context, cloud_of_node};
use crate::controllers::service::{self, Inspector, Watches};
use crate::controllers::{node, route};
use crate::model::change::{Change, Object, Place, Preview};
use crate::model::problem::{Problem, without_request_ids};
use crate::telemetry::metrics::{self, DryRunCount};

/// Never returns.
pub async fn run(context: Context, watches: Arc<Watches>, flags: ClusterFlags) {
    let inspector = Inspector::new(context.clone(), watches.clone(), flags.class_filter());
    let serves = flags.runs(Controller::Service) && context.cloud.load_balancer_config.enabled;
    let plan_for_ever = async {
        let mut refreshes = context.cloud.refreshes();
        let mut journal = Journal::default();
        context.cluster.nodes.complete().await;
        if serves {
            watches.services.complete().await;
        }
        context.cluster.hear_from_kubelets().await;
        // The first refresh may have ended before this task began.
        let _ = refreshes.wait_for(|count| *count > 0).await;
        loop {
            let mut previews = plan_nodes_and_routes(&context, &flags).await;
            if serves {
                previews.extend(plan_services(&inspector).await);
            }
            // One cloud's dry run speaks for them.
            if context.clouds.scopes().next().is_some_and(|first| first.name == context.cloud.name) {
                previews.extend(without_a_cloud(&context, &watches, &flags));
            }
            let errors = previews.iter().filter(|preview| preview.error.is_some()).count();
            metrics::dry_run_planned(context.cloud.label(), &journal.take_in(&previews), errors);
            // The sender lives in the context, so the wait cannot fail.
            let _ = refreshes.changed().await;
        }
    };
    tokio::join!(plan_for_ever, inspector.follow_tls_secrets());
}

async fn plan_nodes_and_routes(context: &Context, flags: &ClusterFlags) -> Vec<Preview> {
    let mut previews = Vec::new();
    if flags.runs_a_node_controller() {
        previews.extend(node::inspect(context, &flags.node_settings()).await.into_iter().map(|it| it.preview));
    }
    for owner in route::clouds_that_route(context) {
        // A bad `--cluster-cidr` has ended the process by now.
        if let Ok(Some(settings)) = flags.route_settings(&owner.route_config) {
            previews.extend(route::inspect(context, &owner, &settings).await.previews);
        }
    }
    previews
}

fn without_a_cloud(context: &Context, watches: &Watches, flags: &ClusterFlags) -> Vec<Preview> {
    let services = service::inspect_without_cloud(watches, flags.class_filter());
    let mut previews: Vec<Preview> = services.into_iter().map(|inspection| inspection.preview).collect();
    for node in context.cluster.nodes.all() {
        if flags.runs_a_node_controller() && cloud_of_node(&node, &context.clouds).is_none() {
            let why = "it is in none of the clouds that answer, so it would be left as it is; `explain` says more";
            previews.push(Preview::of_problem(
                Object::Node { name: node.id.name.clone() },
                Problem::warning("CloudUnknown", why),
            ));
        }
    }
    previews
}

async fn plan_services(inspector: &Inspector) -> Vec<Preview> {
    if let Err(error) = inspector.refresh(Instant::now()).await {
        return vec![Preview::failed(Object::AllServices, error)];
    }
    let mut previews = Vec::new();
    for service in inspector.services() {
        previews.push(inspector.inspect(service).await.preview);
    }
    previews
}

/// What has been logged, and still holds.
#[derive(Default)]
struct Journal {
    /// Each by its summary, as some fields hold the time.
    changes: HashSet<(Object, String)>,
    problems: HashSet<(Object, String)>,
}

impl Journal {
    fn take_in(&mut self, previews: &[Preview]) -> Vec<DryRunCount> {
        let earlier = std::mem::take(self);
        let mut pending = Vec::new();
        for preview in previews {
            let object = &preview.object;
            let _in_span = span_of(object).entered();
            for change in &preview.changes {
                let key = (object.clone(), change.summary.clone());
                let is_new = !earlier.changes.contains(&key);
                if is_new {
                    let (place, destructive) = (change.place.as_str(), change.destructive);
                    tracing::info!(place, destructive, "{object}: would {change}");
                }
                pending.push((change, is_new));
                self.changes.insert(key);
            }
            for message in preview.error.iter().chain(preview.warnings.iter().map(|problem| &problem.message)) {
                let key = (object.clone(), without_request_ids(message));
                if !earlier.problems.contains(&key) {
                    tracing::warn!("{object}: {message}");
                }
                self.problems.insert(key);
            }
        }
        let failed: Vec<&Object> = previews.iter().filter(|it| it.error.is_some()).map(|it| &it.object).collect();
        for key @ (object, summary) in &earlier.changes {
            if failed.iter().any(|failed| hides(failed, object)) {
                self.changes.insert(key.clone());
            } else if !self.changes.contains(key) {
                span_of(object).in_scope(|| tracing::info!("{object}: would no longer {summary}"));
            }
        }
        count(&pending)
    }
}

/// Whether the failure to plan `failed` may be why the object's changes are missing from the plan.
fn hides(failed: &Object, object: &Object) -> bool {
    match (failed, object) {
        (Object::AllServices, Object::Service { .. }) | (Object::Router { .. }, Object::Node { .. }) => true,
        _ => failed == object,
    }
}

/// Each change comes with whether it is new.
fn count(pending: &[(&Change, bool)]) -> Vec<DryRunCount> {
    let mut counts = Vec::new();
    for place in Place::ALL {
        for destructive in [false, true] {
            let of_kind = || pending.iter().filter(|(it, _)| it.place == place && it.destructive == destructive);
            let new = of_kind().filter(|(_, is_new)| *is_new).count();
            counts.push(DryRunCount { place: place.as_str(), destructive, pending: of_kind().count(), new });
        }
    }
    counts
}

fn span_of(object: &Object) -> tracing::Span {
    match object {
        Object::Node { name } => tracing::info_span!("dry_run", node = %name),
        Object::Service { namespace, name } => {
            tracing::info_span!("dry_run", service = %format!("{namespace}/{name}"))
        }
        Object::Router { id } => tracing::info_span!("dry_run", router = %id),
        Object::AllServices | Object::Cloud { .. } => tracing::info_span!("dry_run"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_is_counted_once_for_as_long_as_it_is_pending_and_an_outage_does_not_end_that() {
        let service = Object::Service { namespace: "shop".into(), name: "web".into() };
        let pending =
            Preview { changes: vec![Change::new(Place::Cloud, "add a member")], ..Preview::empty(service.clone()) };
        let outage = Preview::failed(Object::AllServices, "Octavia is down");
        let settled = Preview::empty(service);

        let mut journal = Journal::default();
        for (preview, expected) in
            [(&pending, 1), (&pending, 0), (&outage, 0), (&pending, 0), (&settled, 0), (&pending, 1)]
        {
            let counts = journal.take_in(std::slice::from_ref(preview));
            assert_eq!(counts.iter().map(|count| count.new).sum::<usize>(), expected);
            assert_eq!(counts.iter().map(|count| count.pending).sum::<usize>(), preview.changes.len());
        }
    }
}
