//! The Kubernetes cluster as all controllers see it: its identity, its Nodes and their kubelets. It knows no cloud.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use ipnet::IpNet;
use jiff::Timestamp;
use tokio::sync::OnceCell;

use crate::kubernetes::heartbeats::Heartbeats;
use crate::kubernetes::identity::{self, IdentityError};
use crate::kubernetes::node::NodeInfo;
use crate::kubernetes::store::Store;
use crate::kubernetes::watch;
use crate::model::ids::ClusterId;

#[derive(Clone, Debug)]
pub struct ClusterSettings {
    /// `--cluster-name`.
    pub cluster_name: String,
    /// `--cluster-id`.
    pub cluster_id: Option<ClusterId>,
    /// The valid ranges of `--cluster-cidr`.
    pub cluster_cidrs: Vec<IpNet>,
    /// `--take-over-until`.
    pub take_over_until: Option<Timestamp>,
    /// From `--adopt-after` to `--adopt-until`.
    pub adoption_window: Range<Timestamp>,
    pub process_started: Timestamp,
    /// How often the cloud is listed. Zero for a command, which lists it once.
    pub resync_period: Duration,
}

impl ClusterSettings {
    /// The operator has said that the cluster whose identity this one bears is dead, although its servers run.
    pub fn is_taking_over(&self) -> bool {
        self.take_over_until.is_some_and(|until| Timestamp::now() < until)
    }
}

pub struct Cluster {
    /// For lists and watches. Each controller writes with a client of its own.
    pub client: kube::Client,
    pub settings: ClusterSettings,
    pub nodes: Store<NodeInfo>,
    pub heartbeats: Heartbeats,
    id: OnceCell<ClusterId>,
}

impl Cluster {
    /// Makes no call. The store of Nodes starts empty.
    pub fn new(client: kube::Client, settings: ClusterSettings) -> Arc<Self> {
        Arc::new(Self {
            nodes: Store::default(),
            heartbeats: Heartbeats::new(settings.process_started),
            id: OnceCell::new_with(settings.cluster_id.clone()),
            client,
            settings,
        })
    }

    /// Keeps the Nodes and their heartbeats current. Never returns.
    pub async fn watch_nodes_for_ever(self: Arc<Self>) {
        let heartbeats = self.heartbeats.follow(&self.nodes, &self.client);
        tokio::join!(heartbeats, watch::follow(&self.nodes, &self.client));
    }

    /// For a command that judges whose something is. Takes as long as the kubelets take to renew their Leases.
    pub async fn hear_from_kubelets(&self) {
        self.heartbeats.listen_until_known(&self.nodes.all(), &self.client).await;
    }

    /// The identity with which this cluster tags its cloud resources.
    pub async fn identity(&self) -> Result<&ClusterId, IdentityError> {
        self.id.get_or_try_init(|| identity::read(&self.client)).await
    }
}
