//! What the credentials need from the Kubernetes cluster, in terms that name no Kubernetes type.

use futures::future::BoxFuture;

use super::error::ClusterError;
use super::node_sample::SampledNode;
use super::secret::SecretSink;
use crate::config::SecretReference;

/// It only reads.
pub trait ClusterReader: Send + Sync {
    /// At most `limit` of the Nodes, without those that record another cloud. There are none if no cluster is at hand.
    fn sample_nodes(&self, limit: u32) -> BoxFuture<'_, Result<Vec<SampledNode>, ClusterError>>;

    /// Reads the Secret into `sink`, at least once and then whenever it changes, until the future is dropped.
    fn follow_secret(&self, reference: SecretReference, sink: SecretSink) -> BoxFuture<'static, ()>;
}
