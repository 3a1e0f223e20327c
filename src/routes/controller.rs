//! When a pass over the routes is made, and the Nodes' conditions after it.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::{StreamExt, stream};
use k8s_openapi::api::core::v1::Node;
use kube::api::{Patch, PatchParams};
use kube::{Api, Client};
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::{sleep, timeout};

use super::apply::apply;
use super::plan::{Plan, ROUTED, Verdict};
use super::site::{Site, UNSUPPORTED};
use super::{Settings, preview};
use crate::context::Context;
use crate::kubernetes::events::Events;
use crate::kubernetes::node::{NETWORK_UNAVAILABLE, NodeInfo, condition_patch};
use crate::kubernetes::object::{describe, status_code};
use crate::kubernetes::queue::backoff;
use crate::kubernetes::watch::Changed;
use crate::openstack::Error;
use crate::openstack::neutron::Route;
use crate::telemetry::metrics;

/// A pass waits until no Node has changed for this long, so that a burst of Nodes becomes one write.
const QUIET: Duration = Duration::from_millis(700);
const LONGEST_BURST: Duration = Duration::from_secs(5);
const LONGEST_RETRY: Duration = Duration::from_secs(60);
const CONDITIONS_AT_ONCE: usize = 8;

/// Never returns. Dropping the future stops all work.
pub async fn run(context: Arc<Context>, client: Client, settings: Settings) {
    let (mut changes, mut refreshes) = (context.nodes.subscribe(), context.refreshes());
    let Some(site) = open(&context, &settings).await else {
        tracing::warn!("{UNSUPPORTED}");
        drop(changes);
        return std::future::pending().await;
    };
    let events = Events::new(client.clone(), "route_controller");
    let mut controller =
        Controller { context: &context, site, api: Api::all(client), events, reported: HashSet::new() };
    context.nodes.complete().await;
    // A period that is no shorter than the refreshes' would only double the reads.
    let period = Some(settings.period).filter(|period| *period < context.settings.resync_period);
    let mut failures = 0;
    loop {
        let _ =
            timeout(LONGEST_BURST, async { while timeout(QUIET, next_change(&mut changes)).await.is_ok() {} }).await;
        refreshes.mark_unchanged();
        let outcome = controller.pass().await.unwrap_or_else(|error| {
            let hint = if error.is_not_found() { "; check [Route] router-id and the credentials' project" } else { "" };
            tracing::warn!(
                "{}: cannot bring the routes up to date, will retry: {error}{hint}",
                preview::router_name(&settings)
            );
            Next::Retry
        });
        metrics::route_sync();
        failures = if outcome == Next::Retry { failures + 1 } else { 0 };
        let due = match outcome {
            Next::Retry => Some(backoff(failures).min(LONGEST_RETRY)),
            Next::After(pause) => Some(pause),
            Next::Rest => None,
        };
        let pause = due.into_iter().chain(period).min();
        tokio::select! {
            () = next_change(&mut changes) => {}
            _ = refreshes.changed() => {}
            () = sleep(pause.unwrap_or_default()), if pause.is_some() => {}
        }
    }
}

/// A failed read of Neutron's extensions is tried again, and never taken to mean that it has none.
async fn open<'a>(context: &'a Context, settings: &'a Settings) -> Option<Site<'a>> {
    let mut failures = 0;
    loop {
        match Site::of(context, settings).await {
            Ok(site) => return site,
            Err(error) => tracing::warn!("cannot start on the pod routes, will retry: {error}"),
        }
        failures += 1;
        sleep(backoff(failures).min(LONGEST_RETRY)).await;
    }
}

/// Waits for a change that can matter to routes. Our own conditions do not: each refresh checks those.
async fn next_change(changes: &mut UnboundedReceiver<Changed<NodeInfo>>) {
    while let Some(Changed { old, new }) = changes.recv().await {
        let matters = match (&old, &new) {
            (Some(old), Some(new)) if old.id.uid == new.id.uid => {
                let same_place = (&old.addresses, &old.provider_id) == (&new.addresses, &new.provider_id);
                !same_place || old.pod_cidrs != new.pod_cidrs || old.is_uninitialised() != new.is_uninitialised()
            }
            _ => true,
        };
        if matters && old.iter().chain(&new).any(|node| !node.pod_cidrs.is_empty()) {
            return;
        }
    }
    std::future::pending().await
}

#[derive(Clone, Copy, PartialEq)]
enum Next {
    Rest,
    After(Duration),
    Retry,
}

struct Controller<'a> {
    context: &'a Context,
    site: Site<'a>,
    api: Api<Node>,
    events: Events,
    /// The doubtful routes that the log has named.
    reported: HashSet<Route>,
}

impl Controller<'_> {
    async fn pass(&mut self) -> Result<Next, Error> {
        self.site.read_router().await?;
        let nodes = self.context.nodes.all();
        let mut plan = self.site.survey(&nodes, Some(self.context)).await?;
        let (mut failed, work) = (false, work_in(&plan));
        if work > 0 {
            self.count_drift(&plan);
            failed = apply(&mut self.site, &plan).await;
            plan = self.site.plan(&nodes);
        }
        self.remember(&plan);
        failed |= self.set_conditions(&plan).await;

        let now = Instant::now();
        let next_attempt = self.site.history.refusals.values().filter_map(|one| one.until.checked_duration_since(now));
        Ok(match next_attempt.min() {
            _ if failed => Next::Retry,
            // A refusal leaves something to undo. Work that will not shrink waits ever longer.
            _ if work_in(&plan) >= work.max(1) => Next::Retry,
            _ if work_in(&plan) > 0 => Next::After(Duration::ZERO),
            Some(pause) => Next::After(pause),
            None => Next::Rest,
        })
    }

    fn count_drift(&self, plan: &Plan) {
        let was_routed = |name: &str| {
            let node = self.context.nodes.get(name);
            node.is_some_and(|node| node.network_unavailable.as_ref().is_some_and(|old| old.reason == ROUTED))
        };
        plan.additions.iter().filter(|(node, _)| was_routed(&node.name)).for_each(|_| metrics::drift_repaired("route"));
        let pairs = plan.grants.iter().filter(|grant| grant.pair && was_routed(&grant.node.name));
        pairs.for_each(|_| metrics::drift_repaired("address_pair"));
    }

    fn remember(&mut self, plan: &Plan) {
        let held: HashSet<Route> = self.site.router.routes().collect();
        let releasing: HashSet<_> = plan.releases.iter().map(|release| release.cidr).collect();
        let (history, now) = (&mut self.site.history, Instant::now());
        history.served.retain(|route, _| held.contains(route) || releasing.contains(&route.destination));
        history.served.extend(plan.served.iter().cloned());
        history.refusals.retain(|_, refusal| now.saturating_duration_since(refusal.until) < LONGEST_RETRY * 5);
        history.untaggable.retain(|_, until| *until > now);

        for doubtful in plan.doubtful.iter().filter(|doubtful| !self.reported.contains(&doubtful.route)) {
            tracing::warn!("{}: {doubtful}", preview::router_name(self.site.settings));
        }
        self.reported = plan.doubtful.iter().map(|doubtful| doubtful.route).collect();
    }

    /// Returns whether any write failed. A Node with work outstanding is not called routed yet.
    async fn set_conditions(&self, plan: &Plan) -> bool {
        let unpaired = plan.grants.iter().filter(|grant| grant.pair).map(|grant| &grant.node);
        let waiting: HashSet<&str> =
            plan.additions.iter().map(|(node, _)| node).chain(unpaired).map(|node| node.name.as_str()).collect();
        let is_due = |one: &&Verdict| one.condition.reason != ROUTED || !waiting.contains(one.node.id.name.as_str());
        let writes: Vec<_> = plan.verdicts.iter().filter(is_due).map(|verdict| self.set_condition(verdict)).collect();
        let written: Vec<bool> = stream::iter(writes).buffer_unordered(CONDITIONS_AT_ONCE).collect().await;
        written.contains(&false)
    }

    async fn set_condition(&self, verdict: &Verdict) -> bool {
        let id = &verdict.node.id;
        let patch = Patch::Strategic(id.pin(condition_patch(NETWORK_UNAVAILABLE, Some(&verdict.condition))));
        match self.api.patch_status(&id.name, &PatchParams::default(), &patch).await {
            Ok(reply) => {
                self.context.nodes.record(reply);
                tracing::info!("{id}: {}", preview::set_condition(verdict));
                if let Some((reason, message)) = &verdict.warning {
                    self.events.warning(id, reason, message).await;
                }
                true
            }
            Err(error) if status_code(&error) == Some(404) => true,
            Err(error) => {
                tracing::warn!("{id}: cannot set {NETWORK_UNAVAILABLE}, will retry: {}", describe(&error));
                false
            }
        }
    }
}

fn work_in(plan: &Plan) -> usize {
    plan.releases.len() + plan.stale.len() + plan.router_tags.len() + plan.grants.len() + plan.additions.len()
}
