//! One project in one region: a client that is bound to it, its settings, and all that has been read from it.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::{OnceCell, watch};

use super::failure;
use super::inventory::balancers::Balancers;
use super::inventory::certificates::Certificates;
use super::inventory::compute::Compute;
use super::inventory::forbidden_read::ForbiddenRead;
use super::inventory::network::Networking;
use crate::config::{CloudConfig, LoadBalancerConfig, NetworkingConfig, RouteConfig};
use crate::model::backoff::Backoff;
use crate::model::cloud_name::CloudName;
use crate::model::ids::{ProjectId, ServerId};
use crate::openstack::nova::Server;
use crate::openstack::{Error, OpenStackClient};
use crate::telemetry::{CloudLabel, metrics, readiness};

pub const INVENTORY_READINESS_PART: &str = "inventory";

pub struct CloudScope {
    pub name: CloudName,
    pub location: Location,
    pub client: OpenStackClient,
    pub networking_config: NetworkingConfig,
    pub route_config: RouteConfig,
    pub load_balancer_config: LoadBalancerConfig,
    /// The servers and their ports.
    pub compute: Compute,
    /// The load balancers with their listeners, pools, monitors and members.
    pub balancers: Balancers,
    /// The subnets, floating IPs and security groups.
    pub network: Networking,
    pub certificates: Certificates,
    /// The names of the Nodes that the last reconcile of this cloud's router could not give their routes.
    pub unrouted_nodes: Mutex<BTreeSet<String>>,
    /// Whatever has been read since this instant was read in this scope.
    pub began: Instant,
    /// Counts the attempts to refresh `compute`.
    refreshes: watch::Sender<u64>,
    /// Why the last of them failed.
    refresh_failure: Mutex<Option<String>>,
    network_extensions: OnceCell<BTreeSet<String>>,
    extensions_refusal: ForbiddenRead,
}

/// What tells one cloud from another, whatever it is called.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Location {
    /// The one in use, also if none is configured.
    pub region: String,
    pub project: ProjectId,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.region, self.project)
    }
}

impl CloudScope {
    /// Makes no call. The inventory starts empty.
    pub fn new(client: OpenStackClient, config: &CloudConfig) -> Arc<Self> {
        let location = client.bound_scope().map(|scope| Location { region: scope.region, project: scope.project_id });
        Arc::new(Self {
            name: config.name.clone(),
            location: location.unwrap_or_default(),
            networking_config: config.networking.clone(),
            route_config: config.route.clone(),
            load_balancer_config: config.load_balancer.clone(),
            unrouted_nodes: Mutex::default(),
            compute: Compute::new(client.clone()),
            balancers: Balancers::new(client.clone()),
            network: Networking::new(client.clone()),
            certificates: Certificates::new(client.clone()),
            began: Instant::now(),
            refreshes: watch::Sender::new(0),
            refresh_failure: Mutex::default(),
            network_extensions: OnceCell::new(),
            extensions_refusal: ForbiddenRead::default(),
            client,
        })
    }

    /// The region as configured, which may be empty.
    pub fn region(&self) -> String {
        self.client.region()
    }

    pub fn label(&self) -> &CloudLabel {
        self.client.label()
    }

    /// The inventory's server, if it is in this project. An administrator's direct reads also bring in other projects'.
    pub fn own_server(&self, id: &ServerId) -> Option<Arc<Server>> {
        self.compute.servers.get(id).filter(|server| server.is_in(&self.location.project))
    }

    /// `None` if the credentials may not ask. Any other failed read is an error, never "not supported".
    pub async fn has_network_extension(&self, alias: &str) -> Result<Option<bool>, Error> {
        match self.network_extensions().await {
            Ok(extensions) => Ok(Some(extensions.contains(alias))),
            Err(error) if error.is_forbidden() => Ok(None),
            Err(error) => Err(error),
        }
    }

    pub async fn network_extensions(&self) -> Result<&BTreeSet<String>, Error> {
        self.network_extensions
            .get_or_try_init(|| self.extensions_refusal.unless_recent(self.client.network_extensions()))
            .await
    }

    /// Changes after each attempt to refresh the servers and ports, whether or not it succeeded.
    pub fn refreshes(&self) -> watch::Receiver<u64> {
        self.refreshes.subscribe()
    }

    /// Lists the servers and their ports.
    pub async fn refresh_servers(&self, since: Instant) -> Result<(), Error> {
        let outcome = self.compute.refresh(since).await;
        *self.refresh_failure.lock() = outcome.as_ref().err().map(failure::in_words);
        outcome
    }

    /// Why the last refresh failed, in the words of [`failure`].
    pub fn refresh_failure(&self) -> Option<String> {
        self.refresh_failure.lock().clone()
    }

    /// Lists the servers and their ports once a `period`. Never returns.
    pub async fn refresh_servers_for_ever(self: Arc<Self>, period: Duration) {
        let part = self.label().readiness_part(INVENTORY_READINESS_PART);
        // One among several that hangs would otherwise be missing from `/readyz` until its call times out.
        if self.label().is_one_of_several() {
            readiness::waiting(&part, "listing the servers".to_owned());
        }
        let mut failures = 0;
        loop {
            let began = Instant::now();
            let pause = match self.refresh_servers(began).await {
                Ok(()) => {
                    failures = 0;
                    metrics::inventory_refreshed(self.label());
                    readiness::ready(&part);
                    period.saturating_sub(began.elapsed()).max(period / 2)
                }
                Err(error) => {
                    failures += 1;
                    tracing::warn!("cannot read the servers and their ports, will retry: {error}");
                    readiness::waiting(&part, error.to_string());
                    period.min(Backoff::RECONCILE.after(failures))
                }
            };
            self.refreshes.send_modify(|count| *count += 1);
            tokio::time::sleep(pause).await;
        }
    }
}
