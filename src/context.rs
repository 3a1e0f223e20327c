//! What the reconcilers of one term of leadership in one scope, or of one command, have in common.

mod evidence;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use ipnet::IpNet;
use jiff::Timestamp;
use kube::Client;
use tokio::sync::{OnceCell, watch};

use crate::inventory::compute::Compute;
use crate::kubernetes::heartbeats::Heartbeats;
use crate::kubernetes::node::{NodeInfo, Scope};
use crate::kubernetes::watch::{Mirror, Progress};
use crate::kubernetes::{identity, queue};
use crate::openstack::{Cloud, Error};
use crate::telemetry::{metrics, readiness};

#[derive(Clone, Debug)]
pub struct ContextSettings {
    pub cluster_name: String,
    /// `--cluster-id`.
    pub cluster_id: Option<String>,
    /// The valid ranges of `--cluster-cidr`.
    pub cluster_cidrs: Vec<IpNet>,
    /// `--take-over-until`.
    pub take_over_until: Option<Timestamp>,
    pub process_started: Timestamp,
    pub resync_period: Duration,
}

impl ContextSettings {
    /// The operator has said that the cluster whose identity this one bears is dead, although its servers run.
    pub fn is_taking_over(&self) -> bool {
        self.take_over_until.is_some_and(|until| Timestamp::now() < until)
    }
}

pub struct Context {
    pub cloud: Cloud,
    /// For lists and watches. Each reconciler writes with a client of its own.
    pub client: Client,
    pub settings: ContextSettings,
    pub nodes: Mirror<NodeInfo>,
    pub heartbeats: Heartbeats,
    pub compute: Compute,
    pub began: Instant,
    /// Counts the attempts to refresh `compute`.
    refreshes: watch::Sender<u64>,
    cluster_id: OnceCell<String>,
    network_extensions: OnceCell<BTreeSet<String>>,
}

impl Context {
    pub fn new(cloud: Cloud, client: Client, settings: ContextSettings) -> Arc<Self> {
        Arc::new(Self {
            compute: Compute::new(cloud.clone()),
            began: Instant::now(),
            heartbeats: Heartbeats::new(settings.process_started),
            cluster_id: OnceCell::new_with(settings.cluster_id.clone()),
            cloud,
            client,
            settings,
            nodes: Mirror::default(),
            refreshes: watch::Sender::new(0),
            network_extensions: OnceCell::new(),
        })
    }

    /// Keeps the Nodes and the servers current, for ever.
    pub async fn run(self: Arc<Self>) {
        let heartbeats = self.heartbeats.follow(&self.nodes, &self.client);
        tokio::join!(heartbeats, self.nodes.follow(&self.client), self.refresh_compute());
    }

    /// Reads the Nodes and the servers once, for a command.
    pub async fn load(&self) -> Result<(), String> {
        let listed = self.nodes.load(&self.client).await;
        listed.map_err(|error| format!("cannot list Nodes: {}", crate::kubernetes::object::describe(&error)))?;
        self.compute.refresh(Instant::now()).await.map_err(|error| error.to_string())
    }

    /// For a command that judges whose something is. Takes as long as the kubelets take to renew their Leases.
    pub async fn hear_from_kubelets(&self) {
        self.heartbeats.survey(&self.nodes.all(), &self.client).await;
    }

    /// Changes after each attempt to refresh the servers and ports, whether or not it succeeded.
    pub fn refreshes(&self) -> watch::Receiver<u64> {
        self.refreshes.subscribe()
    }

    pub async fn cluster_id(&self) -> Result<&str, String> {
        self.cluster_id.get_or_try_init(|| identity::cluster_id(&self.client)).await.map(String::as_str)
    }

    /// A failed read is an error, never "not supported".
    pub async fn has_network_extension(&self, alias: &str) -> Result<bool, Error> {
        Ok(self.network_extensions().await?.contains(alias))
    }

    pub async fn network_extensions(&self) -> Result<&BTreeSet<String>, Error> {
        self.network_extensions.get_or_try_init(|| self.cloud.network_extensions()).await
    }

    /// Where servers are looked for. It is an error once the credentials lead elsewhere.
    pub async fn scope(&self) -> Result<Scope, Error> {
        let scope = self.cloud.scope().await?;
        Ok(Scope {
            region: self.cloud.region(),
            compute_endpoint: scope.compute_endpoint(),
            project: scope.project_id,
            catalog_region: scope.region,
        })
    }

    /// False while the Nodes do not show that these are the cluster's project and region. Then "not found" may only
    /// mean "not here", and justifies nothing. True if no Node has a server yet. It makes no call once the servers
    /// have been listed.
    pub async fn is_right_project(&self) -> Result<bool, Error> {
        if *self.nodes.progress().borrow() != Progress::Complete {
            return Err(Error::unreadable("checking the project", "the Nodes have not been listed yet"));
        }
        self.compute.servers.load(self.cloud.servers(&[])).await?;
        let (scope, nodes) = (self.scope().await?, self.nodes.all());
        // An administrator's direct reads also find the servers of other projects.
        let is_here = |id: &str| self.compute.servers.get(id).is_some_and(|server| server.is_in(&scope.project));
        Ok(evidence::is_right_scope(nodes.iter().map(Arc::as_ref), &scope, is_here))
    }

    /// The only server for which the Node's heartbeats speak.
    pub fn server_of_kubelet(&self, node: &NodeInfo) -> Option<String> {
        let region = self.cloud.region();
        self.compute.successor_of(node, &region).or_else(|| node.server_id(&region).map(str::to_lowercase))
    }

    async fn refresh_compute(&self) {
        let mut failures = 0;
        loop {
            let began = Instant::now();
            let mut pause = self.settings.resync_period;
            match self.compute.refresh(began).await {
                Ok(()) => {
                    failures = 0;
                    metrics::inventory_refreshed();
                    readiness::ready("inventory");
                    pause = pause.saturating_sub(began.elapsed()).max(pause / 2);
                }
                Err(error) => {
                    failures += 1;
                    tracing::warn!("cannot read the servers and their ports, will retry: {error}");
                    readiness::waiting("inventory", error.to_string());
                    pause = pause.min(queue::backoff(failures));
                }
            }
            self.refreshes.send_modify(|count| *count += 1);
            tokio::time::sleep(pause).await;
        }
    }
}
