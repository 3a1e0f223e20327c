//! The Kubernetes cluster as the commands reach it: with a client that cannot write.

use std::sync::Arc;
use std::time::Duration;

use kube::Client;

use super::flags::ClusterFlags;
use crate::controllers::cluster::Cluster;
use crate::kubernetes;
use crate::kubernetes::client::{self, Connection, RateLimit};
use crate::kubernetes::service::ServiceInfo;
use crate::kubernetes::store::Store;
use crate::model::write_gate::WriteGate;

/// The Kubernetes cluster at hand. No command ever writes to it, so nothing can open its client's gate.
#[derive(Clone)]
pub struct Kubernetes {
    pub client: Client,
    /// The API server's host and port.
    pub server: String,
}

impl Kubernetes {
    /// Makes no call.
    pub fn find(flags: &ClusterFlags) -> Result<Self, client::ConnectError> {
        let connection = match &flags.kubeconfig {
            Some(path) => Connection::from_file("--kubeconfig", path)?,
            None => Connection::as_kubectl()?,
        };
        let client = connection.client(&WriteGate::default(), RateLimit::NONE)?;
        Ok(Self { client, server: connection.server() })
    }

    /// An empty view, which nothing refreshes.
    pub fn cluster(&self, flags: &ClusterFlags) -> Arc<Cluster> {
        Cluster::new(self.client.clone(), flags.cluster_settings(Duration::ZERO))
    }

    /// Those that are load balancers, hold a finalizer or name an address.
    pub async fn list_services(&self) -> Result<Vec<Arc<ServiceInfo>>, kubernetes::Error> {
        let services = Store::<ServiceInfo>::default();
        services.list_once(&self.client).await?;
        Ok(services.all())
    }
}
