//! When the router is reconciled: after a burst of changes to Nodes, after each refresh of the inventory, and when a
//! failed write is due again.

use std::time::Duration;

use futures::future::join_all;
use kube::Client;
use tokio::time::sleep;

use super::managed_router::{ManagedRouter, UNSUPPORTED};
use super::reconcile::RouterReconcile;
use super::report::Reporter;
use super::schedule::{self, Schedule};
use super::settings::Settings;
use super::shared_subnets::nodes_reached_by;
use crate::cloud::{Cloud, CloudScope};
use crate::controllers::context::Context;
use crate::controllers::{debounce, driver};
use crate::kubernetes::node::NodeInfo;
use crate::kubernetes::store::Changed;
use crate::telemetry::metrics;

/// A reconcile waits until no Node has changed for this long, so that a burst of Nodes becomes one write.
const QUIET: Duration = Duration::from_millis(300);

/// Never returns. Dropping the future stops all work.
pub async fn run(context: Context, client: Client, settings: Settings) {
    run_on(&context, &context.cloud, client, &settings).await;
}

/// Gives this cloud's Nodes their routes on the routers of other clouds with which they share a subnet. Each router
/// has a loop of its own, so that a cloud that hangs holds up only what needs it. Never returns.
pub async fn run_on_other_routers(
    context: Context,
    client: Client,
    settings_of: impl Fn(&CloudScope) -> Option<Settings>,
) {
    let follow = |other| follow_router_of(other, &context, &client, &settings_of);
    join_all(context.clouds.all().iter().filter(|other| other.name != context.cloud.name).map(follow)).await;
    std::future::pending().await
}

async fn follow_router_of(
    other: &Cloud,
    context: &Context,
    client: &Client,
    settings_of: impl Fn(&CloudScope) -> Option<Settings>,
) {
    loop {
        let owner = other.wait_until_open().await;
        let Some(settings) = settings_of(&owner) else { return };
        let serve = async {
            wait_for_a_node_on_its_subnets(&owner, context).await;
            // Boxed, as most pairs of clouds never get here.
            Box::pin(run_on(context, &owner, client.clone(), &settings)).await;
        };
        tokio::select! {
            () = serve => {}
            () = other.wait_until_it_leaves(&owner) => {}
        }
    }
}

async fn wait_for_a_node_on_its_subnets(owner: &CloudScope, context: &Context) {
    let mut node_changes = context.cluster.nodes.subscribe();
    let (mut own_refreshes, mut owners_refreshes) = (context.cloud.refreshes(), owner.refreshes());
    while nodes_reached_by(owner, context).is_empty() {
        let longest = schedule::longest_burst(context.cluster.nodes.all().len());
        tokio::select! {
            _ = debounce::collect(&mut node_changes, QUIET, longest, |change| if_it_matters(context, change)) => {}
            _ = own_refreshes.changed() => {}
            _ = owners_refreshes.changed() => {}
        }
    }
}

/// Routes the Nodes of the context's cloud on the router of `owner`.
async fn run_on(context: &Context, owner: &CloudScope, client: Client, settings: &Settings) {
    let if_it_matters = |change: &Changed<NodeInfo>| if_it_matters(context, change);
    let mut node_changes = context.cluster.nodes.subscribe();
    let mut refreshes = context.cloud.refreshes();
    let mut kubelet_first_heard = context.cluster.heartbeats.first_heard();
    let Some(mut router) = open(context, owner, settings).await else {
        tracing::warn!("{UNSUPPORTED}");
        // Unread changes would pile up.
        drop(node_changes);
        return std::future::pending().await;
    };
    let mut reporter = Reporter::new(context, client);
    let mut schedule = Schedule::new(settings.period, context.cluster.settings.resync_period);
    context.cluster.nodes.complete().await;

    loop {
        // The reconcile takes the Nodes as they are, so it covers these changes.
        while node_changes.try_recv().is_ok() {}
        refreshes.mark_unchanged();
        kubelet_first_heard.mark_unchanged();
        let requeue = driver::run(&mut RouterReconcile::new(&mut router, Some(&mut reporter))).await;
        metrics::route_sync(context.cloud.label());

        let pause = schedule.pause_after(requeue);
        tokio::select! {
            () = debounce::next(&mut node_changes, if_it_matters) => {
                let longest = schedule::longest_burst(context.cluster.nodes.all().len());
                debounce::until_quiet(&mut node_changes, QUIET, longest, if_it_matters).await;
            }
            _ = refreshes.changed() => {}
            // After a start they are heard one after the other.
            _ = kubelet_first_heard.changed(), if router.state.awaits_kubelets => sleep(QUIET).await,
            () = sleep(pause.unwrap_or_default()), if pause.is_some() => {}
        }
    }
}

/// A failed read of Neutron's extensions is tried again, and never taken to mean that it has none.
async fn open<'a>(context: &'a Context, owner: &'a CloudScope, settings: &'a Settings) -> Option<ManagedRouter<'a>> {
    let mut failures = 0;
    loop {
        match ManagedRouter::of_cluster(context, owner, settings).await {
            Ok(router) => return router,
            Err(error) => tracing::warn!("cannot start on the pod routes, will retry: {error}"),
        }
        failures += 1;
        sleep(schedule::retry_pause(failures)).await;
    }
}

/// A reconcile covers all Nodes, so there is nothing to keep of a change.
fn if_it_matters(context: &Context, change: &Changed<NodeInfo>) -> Option<()> {
    let is_of_this_cloud = change.old.iter().chain(&change.new).any(|node| context.has_node(node));
    (is_of_this_cloud && schedule::matters_to_routes(change)).then_some(())
}
