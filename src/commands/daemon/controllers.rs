//! Starts the controllers that the flags and cloud.conf ask for, on an empty view of the cluster and the clouds.
//!
//! The watches are started once for a term of leadership. Each cloud then has an inventory and three controllers of
//! its own, so that one that fails or hangs holds up no other.

use std::sync::Arc;
use std::time::Duration;

use tokio::task::JoinSet;
use tracing::Instrument;

use super::clients::KubernetesClients;
use super::dry_run;
use super::error::Error;
use super::gauges::Gauges;
use crate::cloud::{CloudScope, Clouds, Opening, quotas};
use crate::commands::flags::{Controller, DaemonFlags};
use crate::config::{CloudConfig, RouteConfig};
use crate::controllers::cluster::Cluster;
use crate::controllers::context::{Context, node_records};
use crate::controllers::{node, route, service};
use crate::kubernetes::watch::{Permission, report_readiness};
use crate::telemetry::metrics;

const READINESS_PART: &str = "kubernetes";

/// What the controllers of all clouds share in one term of leadership.
pub struct Controllers<'a> {
    flags: &'a DaemonFlags,
    pub clouds: Arc<Clouds>,
    cluster: Arc<Cluster>,
    watches: Arc<service::Watches>,
    /// One client for each kind of controller, so that `--kube-api-qps` holds however many clouds there are.
    node_client: kube::Client,
    route_client: kube::Client,
    service_clients: service::Clients,
}

impl<'a> Controllers<'a> {
    /// Starts what needs no cloud. It stops when `tasks` is dropped.
    pub fn start(
        flags: &'a DaemonFlags,
        clients: &KubernetesClients,
        clouds: Arc<Clouds>,
        tasks: &mut JoinSet<()>,
    ) -> Result<Self, Error> {
        let controllers = Self {
            flags,
            cluster: Cluster::new(clients.own.clone(), flags.cluster.cluster_settings(refresh_period(flags))),
            watches: service::Watches::new(&clouds),
            clouds,
            node_client: clients.for_account(Controller::Node.account())?,
            route_client: clients.for_account(Controller::Route.account())?,
            service_clients: service::Clients {
                status: clients.for_account(Controller::Service.account())?,
                annotations: clients.for_account(Controller::PROVIDER_ACCOUNT)?,
            },
        };
        let Self { cluster, clouds, watches, .. } = &controllers;

        tasks.spawn(cluster.clone().watch_nodes_for_ever());
        tasks.spawn(report_readiness(READINESS_PART, "Nodes", Permission::Needed, cluster.nodes.progress()));
        let writes_to_nodes = flags.cluster.runs_a_node_controller() && !flags.dry_run;
        let node_client = writes_to_nodes.then(|| controllers.node_client.clone());
        tasks.spawn(node::find_clouds_for_ever(cluster.clone(), clouds.clone(), node_client));
        let events_client = (!flags.dry_run).then(|| controllers.service_clients.status.clone());
        tasks.spawn(watches.clone().follow(cluster.client.clone(), flags.cluster.class_filter(), events_client));
        if flags.dry_run {
            return Ok(controllers);
        }

        if flags.serving.settings().is_some() {
            let (cluster, clouds, watches) = (cluster.clone(), clouds.clone(), watches.clone());
            tasks.spawn(Gauges { cluster, clouds, watches, flags: flags.cluster.clone() }.publish_for_ever());
        }
        for controller in Controller::ALL.into_iter().filter(|controller| flags.cluster.runs(*controller)) {
            metrics::controller_started(controller.alias());
        }
        Ok(controllers)
    }

    /// Call as soon as a cloud's configuration is known, so that its Services are told why it cannot be reached.
    pub fn watch_services_for(&self, config: &CloudConfig) {
        if self.flags.cluster.runs(Controller::Service) && config.load_balancer.enabled {
            self.watches.want_services();
        }
    }

    pub async fn open(&self, scope: &Arc<CloudScope>) -> Opening {
        if self.clouds.are_named() {
            self.cluster.nodes.complete().await;
        }
        self.clouds.open(scope, |cloud| node_records(cloud, &self.cluster))
    }

    /// The cloud's controllers stop when the set is dropped.
    pub fn start_cloud(&self, cloud: &Arc<CloudScope>) -> Result<JoinSet<()>, Error> {
        let flags = self.flags;
        let context = Context::new(&self.cluster, &self.clouds, cloud);
        let span = cloud.label().span();
        let mut tasks = JoinSet::new();

        tasks.spawn(cloud.clone().refresh_servers_for_ever(refresh_period(flags)).instrument(span.clone()));
        tasks.spawn(self.clouds.clone().note_refreshes_of(cloud.clone()));
        if flags.dry_run {
            tasks.spawn(dry_run::run(context, self.watches.clone(), flags.cluster.clone()).instrument(span));
            return Ok(tasks);
        }

        if flags.serving.settings().is_some() {
            tasks.spawn(quotas::publish_for_ever(cloud.clone(), refresh_period(flags)).instrument(span.clone()));
        }
        if flags.cluster.runs_a_node_controller() {
            let run = node::run(context.clone(), self.node_client.clone(), node_settings(flags));
            tasks.spawn(run.instrument(span.clone()));
        }
        if let Some(settings) = route_settings(flags, &cloud.route_config)? {
            tasks.spawn(route::run(context.clone(), self.route_client.clone(), settings).instrument(span.clone()));
        }
        if self.clouds.are_named() {
            let flags = flags.clone();
            // A bad `--cluster-cidr` has ended the process by the time that the router's cloud is open.
            let settings_of = move |owner: &CloudScope| route_settings(&flags, &owner.route_config).ok().flatten();
            let run = route::run_on_other_routers(context.clone(), self.route_client.clone(), settings_of);
            tasks.spawn(run.instrument(span.clone()));
        }
        if flags.cluster.runs(Controller::Service) && cloud.load_balancer_config.enabled {
            let settings = service::Settings {
                class_filter: flags.cluster.class_filter(),
                workers: flags.controllers.concurrent_service_syncs,
            };
            let run = service::run(context, self.watches.clone(), self.service_clients.clone(), settings);
            tasks.spawn(run.instrument(span));
        }
        Ok(tasks)
    }
}

/// Checks `--cluster-cidr`, so that a bad one ends the process at once and not only when it comes to lead.
pub fn check_routes(flags: &DaemonFlags, config: &CloudConfig) -> Result<(), Error> {
    if flags.cluster.runs(Controller::Route) && route_settings(flags, &config.route)?.is_none() {
        tracing::info!("pod routes are not managed, as cloud.conf has no {} router-id", config.name.header("Route"));
    }
    Ok(())
}

/// Addresses are brought up to date by each refresh.
fn refresh_period(flags: &DaemonFlags) -> Duration {
    flags.controllers.cloud_resync_period.min(flags.controllers.node_status_update_frequency)
}

fn node_settings(flags: &DaemonFlags) -> node::Settings {
    node::Settings {
        monitor_period: flags.controllers.node_monitor_period,
        initialisation_workers: flags.controllers.concurrent_node_syncs,
        update_workers: flags.controllers.node_update_workers(),
        ..flags.cluster.node_settings()
    }
}

/// `None` if routes are off, or the cloud has no router to manage.
fn route_settings(flags: &DaemonFlags, config: &RouteConfig) -> Result<Option<route::Settings>, Error> {
    let settings = flags.cluster.route_settings(config)?;
    Ok(settings.map(|settings| route::Settings { period: flags.controllers.route_reconciliation_period, ..settings }))
}
