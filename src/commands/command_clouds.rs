//! The enabled clouds as the commands reach them: all at once, and each by itself.
//!
//! With one cloud, its failure ends the command. With several, it is reported and the others go on.

use std::sync::Arc;
use std::time::Instant;

use futures::future::join_all;
use tracing::Instrument;

use super::cluster_reader::KubernetesReader;
use super::flags::{ClusterFlags, NoCloudConfig};
use super::operator::Kubernetes;
use crate::cloud::credentials::{self, Caller, CloudOptions, CloudSource, CloudSources, Opened};
use crate::cloud::{CloudScope, Clouds, NodeRecords, Opening, failure};
use crate::config::Problems;
use crate::controllers::cluster::Cluster;
use crate::controllers::context::{Context, node_records};
use crate::controllers::node;
use crate::kubernetes::node::NodeInfo;
use crate::model::cloud_name::CloudName;
use crate::model::problem::Problem;
use crate::model::write_gate::WriteGate;
use crate::openstack;

#[derive(Debug, thiserror::Error)]
pub enum OpenCloudError {
    #[error(transparent)]
    NoCloudConfig(#[from] NoCloudConfig),
    #[error(transparent)]
    Files(#[from] Problems),
    #[error(transparent)]
    Credentials(#[from] credentials::Error),
    #[error(transparent)]
    OpenStack(openstack::Error),
    #[error("its catalog has several regions, and no Node records which is this cloud's; set region")]
    NoRegion,
    #[error("it has the credentials and the region of cloud {0}, but its Nodes are elsewhere")]
    WrongCredentials(CloudName),
    #[error("it has the credentials and the region in which the Nodes record cloud {0}, which cannot log in")]
    WaitsFor(CloudName),
    #[error("it has the credentials and the region of cloud {0}; correct them, or leave this cloud out")]
    Repeated(CloudName),
}

pub struct CommandClouds {
    pub clouds: Arc<Clouds>,
    /// Those that are not open, with the reason.
    pub failures: Vec<(CloudName, OpenCloudError)>,
    /// Those that lead to the project and region of an earlier one, each with that one's name.
    repeated: Vec<(Arc<CloudScope>, CloudName)>,
}

impl CommandClouds {
    /// Reads the configuration and logs in. The clouds are read-only until the caller opens `gate`.
    pub async fn open(
        flags: &ClusterFlags,
        kubernetes: Option<&Kubernetes>,
        gate: &WriteGate,
    ) -> Result<Self, OpenCloudError> {
        let sources = CloudSources::load(&flags.config_source()?, &flags.cloud_names())?.enabled;
        let mut enabled = Self::not_yet_open(sources.iter().map(|source| source.name.clone()));
        let open_and_log_in = |source: CloudSource| async move {
            let name = source.name.clone();
            let outcome = async { log_in(&open(source, flags, kubernetes, gate).await?).await };
            (name, outcome.await)
        };
        for (name, outcome) in join_all(sources.into_iter().map(open_and_log_in)).await {
            match outcome {
                Ok(scope) => drop(enabled.register(scope)),
                Err(error) => enabled.fail(name, error)?,
            }
        }
        Ok(enabled)
    }

    pub fn not_yet_open(names: impl IntoIterator<Item = CloudName>) -> Self {
        Self { clouds: Clouds::new(names), failures: Vec::new(), repeated: Vec::new() }
    }

    /// Call it in the order of the clouds. Returns the earlier one that leads to the same project and region.
    pub fn register(&mut self, scope: Arc<CloudScope>) -> Option<CloudName> {
        let Opening::SameAs(earlier) = self.clouds.open(&scope, |_| NodeRecords::default()) else { return None };
        self.repeated.push((scope, earlier.clone()));
        Some(earlier)
    }

    /// Only the Nodes can show that a cloud has another's credentials by mistake.
    fn compare_with_node_records(&mut self, cluster: &Cluster) {
        let records_of = |cloud: &CloudScope| node_records(cloud, cluster);
        for (scope, earlier) in std::mem::take(&mut self.repeated) {
            let later = scope.name.clone();
            match self.clouds.open(&scope, records_of) {
                Opening::SameAs(_) => {}
                Opening::WrongCredentials(_) => self.failures.push((later, OpenCloudError::WrongCredentials(earlier))),
                Opening::WaitsFor(other) => self.failures.push((later, OpenCloudError::WaitsFor(other))),
                Opening::Open => self.failures.push((earlier, OpenCloudError::WrongCredentials(later))),
            }
        }
        for scope in self.clouds.scopes() {
            if let Opening::WaitsFor(other) = self.clouds.open(&scope, records_of) {
                self.failures.push((scope.name.clone(), OpenCloudError::WaitsFor(other)));
            }
        }
    }

    /// For a command that has no Nodes to tell it which of two such clouds has the wrong credentials.
    pub fn fail_repeated_clouds(&mut self) {
        for (scope, earlier) in std::mem::take(&mut self.repeated) {
            self.failures.push((scope.name.clone(), OpenCloudError::Repeated(earlier)));
        }
    }

    /// Lists the servers, and finds the cloud of each Node. The Nodes must have been listed. Returns those that are in
    /// no cloud.
    pub async fn find_nodes(
        &mut self,
        cluster: &Arc<Cluster>,
    ) -> Result<Vec<(Arc<NodeInfo>, Problem)>, OpenCloudError> {
        self.compare_with_node_records(cluster);
        let began = Instant::now();
        let list = |cloud: Arc<CloudScope>| async move { (cloud.name.clone(), cloud.refresh_servers(began).await) };
        for (name, outcome) in join_all(self.clouds.scopes().map(list)).await {
            if let Err(error) = outcome {
                self.fail(name, OpenCloudError::OpenStack(error))?;
            }
        }
        Ok(node::find_clouds_once(cluster, &self.clouds, began))
    }

    /// One for each cloud that is open.
    pub fn contexts(&self, cluster: &Arc<Cluster>) -> Vec<Context> {
        self.clouds.scopes().map(|cloud| Context::new(cluster, &self.clouds, &cloud)).collect()
    }

    fn fail(&mut self, name: CloudName, error: OpenCloudError) -> Result<(), OpenCloudError> {
        if !self.clouds.are_named() {
            return Err(error);
        }
        let why = match &error {
            OpenCloudError::OpenStack(error) => failure::in_words(error),
            _ => failure::NOT_CONFIGURED.to_owned(),
        };
        self.clouds.set_unavailable(&name, why);
        self.failures.push((name, error));
        Ok(())
    }
}

pub async fn open(
    source: CloudSource,
    flags: &ClusterFlags,
    kubernetes: Option<&Kubernetes>,
    gate: &WriteGate,
) -> Result<Opened, credentials::Error> {
    let client = kubernetes.map(|kubernetes| kubernetes.client.clone());
    let options = CloudOptions {
        client_options: flags.client_options(),
        gate: gate.clone(),
        cluster: Arc::new(KubernetesReader { client, cloud: source.name.clone() }),
        caller: Caller::Command,
    };
    let span = source.label.span();
    source.open(options).instrument(span).await
}

pub async fn log_in(opened: &Opened) -> Result<Arc<CloudScope>, OpenCloudError> {
    let client = &opened.client;
    client.identity().await.map_err(OpenCloudError::OpenStack)?;
    // A client is left unbound if its region is unclear, or if an earlier login failed. One of several needs a scope.
    if client.label().is_one_of_several() && client.bound_scope().is_none() {
        if client.region().is_empty() {
            return Err(OpenCloudError::NoRegion);
        }
        let bound = client.bound_to(&client.region()).await.map_err(OpenCloudError::OpenStack)?;
        return Ok(CloudScope::new(bound, &opened.config));
    }
    Ok(CloudScope::new(client.clone(), &opened.config))
}
