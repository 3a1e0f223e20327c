//! What `check`, `plan` and `orphans` share: clients that cannot write.

use std::sync::Arc;
use std::time::Duration;

use kube::Client;

use super::cloud_source::{CloudOptions, CloudSource, Opened};
use super::flags::ClusterFlags;
use crate::context::Context;
use crate::kubernetes::client::{self, Connection, RateLimit};
use crate::kubernetes::service::ServiceInfo;
use crate::kubernetes::watch::Mirror;
use crate::openstack::Cloud;
use crate::write_gate::WriteGate;

/// The Kubernetes cluster at hand. No command ever writes to it, so nothing can open its client's gate.
#[derive(Clone)]
pub struct Kubernetes {
    pub client: Client,
    pub server: String,
}

impl Kubernetes {
    pub async fn find(flags: &ClusterFlags) -> Result<Self, client::Error> {
        let connection = match &flags.kubeconfig {
            Some(path) => Connection::from_file("--kubeconfig", path).await?,
            None => Connection::as_kubectl().await?,
        };
        Ok(Self { client: connection.client(&WriteGate::default(), RateLimit::NONE)?, server: connection.server() })
    }

    /// An empty view, which nothing refreshes.
    pub fn context(&self, cloud: &Cloud, flags: &ClusterFlags) -> Arc<Context> {
        Context::new(cloud.clone(), self.client.clone(), flags.context_settings(Duration::ZERO))
    }

    /// Those that are load balancers or hold a finalizer.
    pub async fn services(&self) -> Result<Vec<Arc<ServiceInfo>>, String> {
        let services = Mirror::<ServiceInfo>::default();
        let listed = services.load(&self.client).await;
        listed.map_err(|error| format!("cannot list Services: {}", client::describe(&error)))?;
        Ok(services.all())
    }
}

/// The cloud is read-only until the caller opens `gate`.
pub fn cloud_options(flags: &ClusterFlags, kubernetes: Option<&Kubernetes>, gate: &WriteGate) -> CloudOptions {
    let kubernetes = kubernetes.map(|found| found.client.clone());
    CloudOptions { client: flags.client_options(), gate: gate.clone(), kubernetes, wait: false }
}

pub async fn open_cloud(
    flags: &ClusterFlags,
    kubernetes: Option<&Kubernetes>,
    gate: &WriteGate,
) -> Result<Opened, String> {
    let source = CloudSource::load(flags.cloud_config()?).map_err(|problems| problems.to_string())?;
    let opened = source.open(cloud_options(flags, kubernetes, gate)).await.map_err(|error| error.to_string())?;
    opened.cloud.identity().await.map_err(|error| error.to_string())?;
    Ok(opened)
}
