//! When a Node is reconciled: after a change to it, after each refresh of the inventory, and after each poll of the
//! monitor.

use std::time::Instant;

use kube::Client;

use super::reconcile::{Mode, NodeReconcile};
use super::settings::Settings;
use super::shared::Shared;
use super::triggers::{self, FreshRead, QueueKind};
use super::{monitor, report, requeue};
use crate::controllers::context::Context;
use crate::controllers::driver;
use crate::kubernetes::node::NodeInfo;
use crate::kubernetes::queue::{Queue, Requeue};
use crate::kubernetes::store::Changed;

/// Never returns. Dropping the future stops all work.
pub async fn run(context: Context, client: Client, settings: Settings) {
    let controller = Controller {
        initialisation_queue: Queue::new("Nodes", context.cloud.label()),
        update_queue: Queue::new("node_updates", context.cloud.label()),
        shared: Shared::new(context, client, settings),
    };
    let settings = &controller.shared.settings;
    tokio::join!(
        controller.watch(),
        controller.monitor(),
        controller.run_queue(QueueKind::Initialisation, settings.initialisation_workers),
        controller.run_queue(QueueKind::Update, settings.update_workers),
    );
}

struct Controller {
    shared: Shared,
    initialisation_queue: Queue,
    update_queue: Queue,
}

impl Controller {
    async fn watch(&self) {
        let context = &self.shared.context;
        let nodes = &context.cluster.nodes;
        let mut refreshes = context.cloud.refreshes();
        nodes.complete().await;
        let mut changes = nodes.subscribe();
        for node in context.nodes() {
            self.on_change(Changed { old: None, new: Some(node) }, context.cloud.began);
        }
        loop {
            tokio::select! {
                Some(change) = changes.recv() => self.on_change(change, Instant::now()),
                Ok(()) = refreshes.changed() => self.on_refresh(),
                else => return,
            }
        }
    }

    async fn monitor(&self) {
        let shared = &self.shared;
        if !shared.settings.lifecycle {
            return;
        }
        let on_polled = |node: &NodeInfo, failure: Option<String>| {
            // With one cloud, every Node would say the same as the log and `/readyz`.
            if failure.is_some() && !shared.context.clouds.are_named() {
                return;
            }
            shared.cloud_failures.record(&node.id.name, failure);
            if !shared.states.get(&node.id.name).write_failed {
                self.enqueue(node);
            }
        };
        monitor::run(&shared.context, &shared.observer, shared.settings.monitor_period, on_polled).await;
    }

    fn on_refresh(&self) {
        self.shared.observer.clear_caches();
        self.shared.states.allow_address_writes();
        for node in self.shared.context.nodes() {
            self.enqueue(&node);
        }
    }

    fn on_change(&self, change: Changed<NodeInfo>, changed_at: Instant) {
        let shared = &self.shared;
        let region = shared.context.cloud.region();
        // To this controller, a Node comes and goes with being found in its cloud.
        let old = change.old.as_deref().filter(|node| shared.context.has_node(node));
        let new = change.new.as_deref().filter(|node| shared.context.has_node(node));

        if let Some(removed) = triggers::removed_node(old, new) {
            self.forget(removed);
        }
        if let Some(new) = new {
            shared.observer.node_index.lock().add(new, new.server_id(&region));
            if triggers::has_become_foreign(old, new, &region) {
                tracing::info!("{}: left alone, as {:?} is another provider's or region's", new.id, new.provider_id);
            }
            if new.ready {
                shared.cloud_failures.record(&new.id.name, None);
            }
            match triggers::fresh_read(old, new, &shared.settings) {
                FreshRead::Request => self.set_needs_read_since(new, Some(changed_at)),
                FreshRead::Cancel => self.set_needs_read_since(new, None),
                FreshRead::NoChange => {}
            }
            self.enqueue(new);
        }

        let names = triggers::nodes_of_the_same_servers(old, new, &region, &shared.observer.node_index.lock());
        for name in names {
            if let Some(node) = shared.context.node(&name) {
                self.enqueue(&node);
            }
        }
    }

    fn set_needs_read_since(&self, node: &NodeInfo, since: Option<Instant>) {
        self.shared.states.update(&node.id.name, |state| state.needs_read_since = since);
    }

    fn forget(&self, node: &NodeInfo) {
        let shared = &self.shared;
        let name = &node.id.name;
        shared.observer.node_index.lock().remove(name);
        shared.observer.absences.forget(name);
        shared.events.forget(&node.id);
        shared.lifecycle_events.forget(&node.id);
        shared.states.forget(name);
        shared.cloud_failures.record(name, None);
        report::unmatched_nodes(shared);
    }

    fn enqueue(&self, node: &NodeInfo) {
        let kind = triggers::queue_for(node, &self.shared.settings);
        self.queue(kind).add(&node.id.name);
    }

    fn queue(&self, kind: QueueKind) -> &Queue {
        match kind {
            QueueKind::Initialisation => &self.initialisation_queue,
            QueueKind::Update => &self.update_queue,
        }
    }

    async fn run_queue(&self, kind: QueueKind, workers: usize) {
        self.queue(kind).run(workers, |name| self.reconcile(name, kind)).await;
    }

    async fn reconcile(&self, name: String, taken_from: QueueKind) -> Requeue {
        let shared = &self.shared;
        let Some(node) = shared.context.node(&name) else { return Requeue::No };
        if triggers::queue_for(&node, &shared.settings) != taken_from {
            self.enqueue(&node);
            return Requeue::No;
        }
        if node.is_foreign(&shared.context.cloud.region()) {
            self.set_needs_read_since(&node, None);
            return Requeue::No;
        }
        if let Some(wait) = requeue::wait_for_deletion_retry(&node, &shared.states.get(&name), Instant::now()) {
            return Requeue::After(wait);
        }
        driver::run(&mut NodeReconcile::new(shared, node, Mode::Daemon)).await
    }
}
