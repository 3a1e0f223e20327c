//! Says when a Service is reconciled: on its own changes, on those of Nodes, endpoints and Secrets, when Octavia unlocks its
//! load balancer, and once a period.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::sync::mpsc::UnboundedReceiver;

use super::remembered::Remembered;
use super::run_state::{Ending, ServiceReconcile};
use super::shared::{Clients, Settings, Shared};
use super::triggers::{self, Urgency};
use super::watches::Watches;
use super::which_cloud::{Request, must_be_recorded};
use super::{finalized, gauges, readiness_gate, servers_down, translate};
use crate::balancer::reasons;
use crate::controllers::context::Context;
use crate::controllers::{debounce, driver};
use crate::kubernetes::node::NodeInfo;
use crate::kubernetes::queue::{Queue, Requeue};
use crate::kubernetes::service::{ServiceInfo, SliceInfo};
use crate::kubernetes::store::Changed;
use crate::model::backoff::Backoff;
use crate::openstack;
use crate::telemetry::metrics::{self, Outcome};
use crate::telemetry::readiness;

/// Changes to endpoints and to gated pods are merged until there has been none for this long, up to `LONGEST_MERGE`.
const QUIET: Duration = Duration::from_secs(1);
/// The same for Nodes. It is shorter, as a Node usually changes alone and every pool waits for it.
const QUIET_FOR_NODES: Duration = Duration::from_millis(500);
const LONGEST_MERGE: Duration = Duration::from_secs(5);
/// How long the first reconciles wait for the list of servers, which spares them many single reads.
const LONGEST_WAIT_FOR_SERVERS: Duration = Duration::from_secs(5);
const METRICS_PERIOD: Duration = Duration::from_secs(2);
pub const READINESS_PART: &str = "load-balancers";

/// Never returns. Dropping the future stops all work.
pub async fn run(context: Context, watches: Arc<Watches>, clients: Clients, settings: Settings) {
    let controller = Controller {
        queue: Queue::new("service", context.cloud.label()),
        shared: Shared::new(context, watches, clients, settings.class_filter),
        pools_listed: Notify::new(),
        search_wanted: Notify::new(),
        remembered: Mutex::default(),
    };
    tokio::join!(
        controller.work(settings.workers),
        controller.shared.context.cloud.balancers.poll(|key| controller.queue.add(key)),
        controller.follow_services(),
        controller.follow_clouds(),
        controller.follow_slices(),
        controller.follow_gated_pods(),
        controller.follow_tls_secrets(),
        controller.publish_gauges(),
    );
}

struct Controller {
    shared: Shared,
    queue: Queue,
    pools_listed: Notify,
    /// A Service has appeared whose load balancer may be in this cloud.
    search_wanted: Notify,
    remembered: Mutex<Remembered>,
}

impl Controller {
    async fn work(&self, workers: usize) {
        let Context { cluster, cloud, .. } = &self.shared.context;
        let mut refreshes = cloud.refreshes();
        // Without the Nodes, every pool would look as if it should be empty.
        tokio::join!(cluster.nodes.complete(), self.shared.watches.services.complete());
        let _ = tokio::time::timeout(LONGEST_WAIT_FOR_SERVERS, refreshes.wait_for(|count| *count > 0)).await;
        let node_changes = cluster.nodes.subscribe();
        tokio::join!(
            self.queue.run(workers, |key| self.process(key)),
            self.follow_nodes(node_changes),
            servers_down::follow(&self.shared, || self.add_where(|_| true)),
            self.look_for_drift_for_ever(),
            self.read_back_members_for_ever(),
        );
    }

    async fn process(&self, key: String) -> Requeue {
        let (requeue, ending) = self.reconcile(&key).await;
        let creates = &self.shared.manager.creates;
        if ending != Some(Ending::WaitsToCreate) {
            creates.leave(&key);
        }
        for next in creates.next_in_line() {
            self.queue.add(&next);
        }
        requeue
    }

    /// There is no ending if the reconcile did not begin.
    async fn reconcile(&self, key: &str) -> (Requeue, Option<Ending>) {
        let shared = &self.shared;
        let live = shared.watches.services.get(key).filter(|service| shared.handles(service));
        let is_gone = live.is_none();
        let service = self.remembered.lock().live_or_vanished(key, live);
        let Some(service) = service else {
            self.remembered.lock().forget(key);
            return (Requeue::No, None);
        };
        let identity = match shared.identity().await {
            Ok(identity) => identity,
            Err(error) => {
                shared.events.failure(&service.id, reasons::SYNC_FAILED, &error.to_string()).await;
                return (Requeue::WithBackoff, None);
            }
        };
        let owner = if is_gone {
            let config = &shared.context.cloud.load_balancer_config;
            let mut owner = translate::to_owner(&service, &identity, shared.class_filter, config);
            owner.recorded.records_this_scope = shared.records_this_scope(&service);
            Arc::new(translate::as_gone(owner))
        } else {
            shared.owner_of(&service, &identity)
        };

        let mut record = self.remembered.lock().take_record(key, &service.id.uid);
        let mut run = ServiceReconcile::new(shared, service.clone(), owner, &mut record.service, &mut record.balancer);
        let requeue = driver::run(&mut run).await;
        let ending = run.ending.clone();
        drop(run);

        if ending == Ending::Finalized {
            self.note_finalized(key, &service);
        } else {
            self.remembered.lock().put_record(key, record);
        }
        (requeue, Some(ending))
    }

    fn note_finalized(&self, key: &str, service: &Arc<ServiceInfo>) {
        self.shared.events.forget(&service.id);
        self.shared.provider_events.forget(&service.id);
        self.shared.finalized.lock().add(service, Instant::now());
        self.remembered.lock().note_finalized(key, service);
    }

    fn note_deletion(&self, key: &str, service: Arc<ServiceInfo>) {
        let was_ours = service.is_load_balancer()
            && !self.shared.class_filter.held_finalizers(&service).is_empty()
            && self.shared.request_of(&service).is_some();
        self.remembered.lock().note_deletion(key, service, was_ours);
    }

    /// An edit can take a Service away from us with its finalizer, as `kubectl replace` with another type does.
    fn note_edit(&self, key: &str, old: Arc<ServiceInfo>, new: &ServiceInfo) {
        let filter = self.shared.class_filter;
        let was_ours = self.shared.handles(&old) && !filter.held_finalizers(&old).is_empty();
        if filter.handles(new) || self.shared.finalized.lock().has(&old.id.uid) {
            return;
        }
        let mut remembered = self.remembered.lock();
        let served = if was_ours { Some(old) } else { remembered.vanished.get(key).cloned() };
        if let Some(served) = served {
            remembered.vanished.insert(key.to_owned(), Arc::new(triggers::with_wishes_of(&served, new)));
        }
    }

    async fn follow_services(&self) {
        let services = &self.shared.watches.services;
        let mut changes = services.subscribe();
        for service in services.all() {
            self.on_change(Changed { old: None, new: Some(service) });
        }
        while let Some(change) = changes.recv().await {
            self.on_change(change);
        }
    }

    fn on_change(&self, Changed { old, new }: Changed<ServiceInfo>) {
        let Some(key) = new.as_ref().or(old.as_ref()).map(|service| service.id.key()) else { return };
        let has_listed = self.shared.context.cloud.balancers.all.listed().is_some();
        if !has_listed && new.as_ref().is_some_and(|new| self.shared.is_searched_for(new)) {
            self.search_wanted.notify_one();
        }
        if !old.iter().chain(&new).any(|service| self.concerns_this_cloud(service)) {
            return;
        }
        if let Some(old) = &old {
            let addresses = triggers::addresses_in_play(old, new.as_deref());
            if !addresses.is_empty() {
                self.add_where(|other| other.id.uid != old.id.uid && triggers::claims_one_of(other, &addresses));
            }
        }
        match triggers::urgency(old.as_deref(), new.as_deref()) {
            Urgency::NotDue => {}
            Urgency::Routine => self.queue.add_routine(&key),
            Urgency::Now => self.add_with_sharers(&key, old, new),
        }
    }

    fn concerns_this_cloud(&self, service: &ServiceInfo) -> bool {
        self.shared.request_of(service).is_some()
            || service.names_an_address()
            || self.remembered.lock().has(&service.id.key())
    }

    /// A Service can come to this cloud, or leave it, without a change of its own.
    async fn follow_clouds(&self) {
        let mut changes = self.shared.context.clouds.changes();
        let mut before = HashMap::new();
        loop {
            let services = self.shared.watches.services.all();
            let in_question = services.iter().filter(|service| must_be_recorded(service, &self.shared.context.clouds));
            let now: HashMap<String, Request> =
                in_question.filter_map(|service| Some((service.id.key(), self.shared.request_of(service)?))).collect();
            for key in before.keys().chain(now.keys()).filter(|key| before.get(*key) != now.get(*key)) {
                self.queue.add_routine(key);
            }
            before = now;
            if changes.changed().await.is_err() {
                return;
            }
        }
    }

    fn add_with_sharers(&self, key: &str, old: Option<Arc<ServiceInfo>>, new: Option<Arc<ServiceInfo>>) {
        match (old, &new) {
            (Some(old), Some(new)) if new.id.uid == old.id.uid => self.note_edit(key, old, new),
            (Some(old), _) => self.note_deletion(key, old),
            (None, _) => {}
        }
        self.queue.add(key);
        if let Some(new) = new {
            self.add_where(|other| triggers::may_share_with(&new, other));
        }
    }

    async fn follow_nodes(&self, mut changes: UnboundedReceiver<Changed<NodeInfo>>) {
        let drain_taints = &self.shared.context.cloud.load_balancer_config.drain_taints;
        let matters = |change: &Changed<NodeInfo>| {
            triggers::changes_members(change.old.as_deref(), change.new.as_deref(), drain_taints).then_some(())
        };
        loop {
            debounce::collect(&mut changes, QUIET_FOR_NODES, LONGEST_MERGE, matters).await;
            self.add_where(|_| true);
        }
    }

    async fn follow_slices(&self) {
        let watches = &self.shared.watches;
        let mut changes = watches.slices.subscribe();
        let on_change = async {
            loop {
                for key in debounce::collect(&mut changes, QUIET, LONGEST_MERGE, |change| self.service_of(change)).await
                {
                    self.queue.add(&key);
                }
            }
        };
        let on_permission = async {
            watches.slices.complete().await;
            self.add_where(triggers::may_depend_on_endpoints);
        };
        tokio::join!(on_change, on_permission);
    }

    async fn follow_tls_secrets(&self) {
        self.shared.tls_secrets.follow(&self.shared.context.cluster.client, |key| self.queue.add(key)).await;
    }

    /// A pod that waits behind the readiness gate is unready in its slice, whatever its containers do.
    async fn follow_gated_pods(&self) {
        let mut changes = self.shared.watches.gates.pods.subscribe();
        loop {
            let pods = debounce::collect(&mut changes, QUIET, LONGEST_MERGE, |change| change.new.clone()).await;
            self.add_where(|service| pods.iter().any(|pod| readiness_gate::has_as_a_member(service, pod)));
        }
    }

    /// The key of the slice's Service, if that may depend on it.
    fn service_of(&self, change: &Changed<SliceInfo>) -> Option<String> {
        let slice = change.new.as_ref().or(change.old.as_ref())?;
        let key = format!("{}/{}", slice.id.namespace, slice.service);
        let service = self.shared.watches.services.get(&key)?;
        if triggers::may_depend_on_endpoints(&service) && self.shared.request_of(&service).is_some() {
            Some(key)
        } else {
            None
        }
    }

    async fn look_for_drift_for_ever(&self) {
        let period = self.shared.context.cluster.settings.resync_period;
        let label = self.shared.context.cloud.label();
        let part = label.readiness_part(READINESS_PART);
        let mut since = self.shared.context.cloud.began;
        let mut failures = 0;
        let mut last_failure = String::new();
        loop {
            let has_services = !self.shared.handled_services().is_empty();
            let looked = self.look_for_drift(since).await;
            metrics::load_balancers_listed(label, if has_services { Outcome::of(&looked) } else { Outcome::Succeeded });
            let pause = match looked {
                Ok(()) => {
                    failures = 0;
                    last_failure.clear();
                    readiness::ready(&part);
                    period.saturating_sub(since.elapsed()).max(period / 2)
                }
                Err(error) => {
                    failures += 1;
                    if error.to_string() != last_failure {
                        tracing::warn!("cannot read the load balancers, will retry: {error}");
                        last_failure = error.to_string();
                    }
                    // A cloud without Octavia is fine for as long as no Service needs it.
                    if has_services {
                        readiness::waiting(&part, error.to_string());
                    } else {
                        readiness::ready(&part);
                    }
                    Backoff::RECONCILE.after(failures).min(period)
                }
            };
            tokio::select! {
                () = tokio::time::sleep(pause) => {}
                () = self.search_wanted.notified(), if failures == 0 => {}
            }
            since = Instant::now();
        }
    }

    async fn look_for_drift(&self, since: Instant) -> Result<(), openstack::Error> {
        let inventory = &self.shared.context.cloud.balancers;
        let is_needed = self.shared.needs_the_lists() || !self.shared.finalized.lock().is_empty();
        inventory.version().await?;
        if !is_needed {
            return Ok(());
        }
        let refreshed = self.shared.manager.refresh_inventory(since).await;
        self.shared.context.clouds.note_change();
        // Neutron's failure does not hide the drift that Octavia shows.
        if inventory.children.listed().is_some_and(|began| began >= since) {
            self.add_all_as_routine();
            self.forget_those_let_go_long_ago();
            self.add_those_with_late_resources();
            self.pools_listed.notify_one();
        }
        refreshed
    }

    fn forget_those_let_go_long_ago(&self) {
        let expired = self.shared.finalized.lock().take_expired(Instant::now());
        for service in expired {
            // It may have become a LoadBalancer again.
            let live = self.shared.watches.services.get(&service.id.key());
            if !live.is_some_and(|live| live.id.uid == service.id.uid && self.shared.handles(&live)) {
                self.shared.manager.forget(&service.id.uid);
            }
        }
    }

    /// Takes up again each Service that was let go, and of which the lists have since shown something.
    fn add_those_with_late_resources(&self) {
        let tagged = finalized::tagged_resources(&self.shared.context.cloud);
        let services = self.shared.finalized.lock().with_late_resources(tagged);
        for service in services {
            let key = service.id.key();
            self.remembered.lock().vanished.entry(key.clone()).or_insert(service);
            self.queue.add(&key);
        }
    }

    /// Apart from the refreshes, because thousands of pools take longer than a period.
    async fn read_back_members_for_ever(&self) {
        loop {
            self.pools_listed.notified().await;
            let read = self.shared.context.cloud.balancers.read_back_members().await;
            let in_use = self.remembered.lock().balancers.clone();
            for (key, _) in in_use.iter().filter(|(_, id)| read.contains(*id)) {
                self.queue.add_routine(key);
            }
        }
    }

    async fn publish_gauges(&self) {
        loop {
            let in_use = self.remembered.lock().balancers.clone();
            gauges::publish(&self.shared.context.cloud, &in_use);
            metrics::certificate_expiries(self.shared.context.cloud.label(), &self.shared.tls_secrets.expiries());
            tokio::time::sleep(METRICS_PERIOD).await;
        }
    }

    fn add_where(&self, is_due: impl Fn(&ServiceInfo) -> bool) {
        for service in self.shared.watches.services.all() {
            if is_due(&service) && self.shared.handles(&service) {
                self.queue.add(&service.id.key());
            }
        }
    }

    fn add_all_as_routine(&self) {
        for service in self.shared.handled_services() {
            self.queue.add_routine(&service.id.key());
        }
    }
}
