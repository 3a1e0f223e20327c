//! Reads from Kubernetes what the cloud's credentials need: a sample of the Nodes, and the Secret.

use futures::FutureExt;
use futures::future::BoxFuture;
use k8s_openapi::api::core::v1::{Node, Secret};
use kube::api::ListParams;
use kube::{Api, Client};

use crate::cloud::credentials::{ClusterError, ClusterReader, SampledNode, SecretRead, SecretSink};
use crate::config::SecretReference;
use crate::kubernetes;
use crate::kubernetes::client::{Connection, RateLimit};
use crate::kubernetes::lenient::Lenient;
use crate::kubernetes::node::NodeInfo;
use crate::kubernetes::secret;
use crate::kubernetes::store::Trimmed;
use crate::model::cloud_name::CloudName;
use crate::model::write_gate::WriteGate;

pub struct KubernetesReader {
    /// `None` if no cluster is at hand.
    pub client: Option<Client>,
    pub cloud: CloudName,
}

impl ClusterReader for KubernetesReader {
    fn sample_nodes(&self, limit: u32) -> BoxFuture<'_, Result<Vec<SampledNode>, ClusterError>> {
        sample_nodes(self.client.as_ref(), &self.cloud, limit).boxed()
    }

    fn follow_secret(&self, reference: SecretReference, sink: SecretSink) -> BoxFuture<'static, ()> {
        follow_secret(self.client.clone(), reference, sink).boxed()
    }
}

async fn sample_nodes(
    client: Option<&Client>,
    cloud: &CloudName,
    limit: u32,
) -> Result<Vec<SampledNode>, ClusterError> {
    let Some(client) = client else { return Ok(Vec::new()) };
    let api = Api::<Lenient<Node>>::all(client.clone());
    let mut page = ListParams::default().limit(limit);
    let mut sample = Vec::new();
    loop {
        let listed = api.list(&page).await;
        let list = listed.map_err(|source| ClusterError::new(kubernetes::Error::new("list Nodes", source)))?;
        let mut nodes: Vec<NodeInfo> =
            list.items.into_iter().filter_map(Lenient::readable).filter_map(NodeInfo::trim).collect();
        nodes.retain(|node| node.recorded_cloud().is_none_or(|recorded| recorded == *cloud));
        sample.extend(nodes.into_iter().map(sampled));

        let continue_token = list.metadata.continue_.unwrap_or_default();
        if continue_token.is_empty() || sample.len() >= limit as usize {
            sample.truncate(limit as usize);
            return Ok(sample);
        }
        page = page.continue_token(&continue_token);
    }
}

fn sampled(node: NodeInfo) -> SampledNode {
    SampledNode {
        server_id: node.provider_id.likely_server_id().or_else(|| node.stored_server.clone()),
        is_initialised: !node.is_uninitialised(),
        recorded_region: node.stored_region().map(String::from),
        name: node.id.name,
        created: node.created,
        system_uuid: node.system_uuid,
    }
}

async fn follow_secret(own_client: Option<Client>, reference: SecretReference, sink: SecretSink) {
    let Some(client) = client_from_kubeconfig_path(&reference).or(own_client) else {
        sink.publish(SecretRead::NoCluster);
        return;
    };
    secret::follow(client, &reference.namespace, &reference.name, |outcome| sink.publish(secret_read(outcome))).await;
}

/// `None` if cloud.conf sets no `kubeconfig-path`, or one that cannot be used.
fn client_from_kubeconfig_path(reference: &SecretReference) -> Option<Client> {
    let path = reference.kubeconfig.as_ref()?;
    let connection = Connection::from_file("kubeconfig-path", path);
    match connection.and_then(|connection| connection.client(&WriteGate::default(), RateLimit::NONE)) {
        Ok(client) => Some(client),
        // In-tree files name a path on the host, which a pod does not have.
        Err(error) => {
            tracing::warn!("{error}; reading Secret {reference} with our own credentials");
            None
        }
    }
}

fn secret_read(outcome: Result<Option<Secret>, kubernetes::Error>) -> SecretRead {
    match outcome {
        Ok(Some(found)) => SecretRead::Found(secret::keys_of(found)),
        Ok(None) => SecretRead::NotFound,
        Err(error) if error.status_code() == Some(403) => SecretRead::Forbidden { why: error.reason() },
        Err(error) => SecretRead::Failed { why: error.reason() },
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::kubernetes::node::{STORED_REGION, STORED_SERVER};

    #[test]
    fn a_node_names_its_server_by_its_provider_id_in_any_region_or_else_by_its_annotation() {
        for (provider_id, stored_server, stored_region, server_id, region) in [
            ("openstack://one/id-2", "other", "one", Some("id-2"), Some("one")),
            ("k3s://worker", "id-3", "", Some("id-3"), None),
            ("", "", "", None, None),
        ] {
            let annotations = json!({STORED_SERVER: stored_server, STORED_REGION: stored_region});
            let node = json!({"metadata": {"annotations": annotations}, "spec": {"providerID": provider_id}});
            let node = sampled(NodeInfo::trim(serde_json::from_value(node).unwrap()).unwrap());
            assert_eq!(node.server_id, server_id.map(Into::into), "{provider_id}");
            assert_eq!(node.recorded_region.as_deref(), region, "{provider_id}");
        }
    }
}
