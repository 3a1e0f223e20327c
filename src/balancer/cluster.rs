//! What the load balancer logic needs to know of the cluster. The owner's controller answers.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::future::BoxFuture;
use ipnet::IpNet;

use super::endpoints::{EndpointSlice, EndpointsUnknown};
use super::error::Error;
use super::node::{Node, NodeIndex};
use super::observed::TlsSecrets;
use super::owner::Owner;
use super::spec::Selector;
use crate::model::kubelet::Reporting;

/// The methods that are not async answer from memory.
pub trait Cluster: Sync {
    /// The valid ranges of `--cluster-cidr`.
    fn pod_ranges(&self) -> &[IpNet];

    fn resync_period(&self) -> Duration;

    /// `--take-over-until` is in force.
    fn is_taking_over(&self) -> bool;

    /// It is before `--adopt-after`, or past `--adopt-until`.
    fn is_adoption_put_off(&self) -> bool;

    /// Everything in the cluster that has a load balancer, asks for one, or names an address.
    fn owners(&self) -> Arc<[Arc<Owner>]>;

    /// The owners that the API server has in a newer form than [`Self::owners`], by a list begun after `since`.
    fn read_newer_owners(&self, since: Instant) -> BoxFuture<'_, Result<Vec<Arc<Owner>>, Error>>;

    /// Reads afresh the owner that is being reconciled, and fails with [`Error::Outdated`] if it has changed.
    fn confirm_owner(&self) -> BoxFuture<'_, Result<(), Error>>;

    /// Those of the owner that is being reconciled.
    fn endpoint_slices(&self) -> Result<Vec<EndpointSlice>, EndpointsUnknown>;

    /// Reads these Secrets of the owner's namespace, and has it reconciled when one changes. It stops following any
    /// other for the owner.
    fn tls_secrets(&self, names: BTreeSet<String>) -> BoxFuture<'_, TlsSecrets>;

    fn nodes(&self) -> Arc<NodeIndex>;

    /// The Nodes that match, as [`super::node::one_for_each_server`] leaves them.
    fn selected_nodes(&self, selector: &Selector) -> Arc<[Arc<Node>]>;

    /// The Nodes that had reported to this process and were deleted within the last hour.
    fn departed_nodes(&self) -> Vec<Arc<Node>>;

    /// Whether the Node's kubelet reports to this cluster.
    fn reporting(&self, node: &Node) -> Reporting;

    /// In a cluster that was restored from a backup, this holds for every Node of the original.
    fn has_been_silent_since_the_start(&self, node: &Node) -> bool;

    /// Looks for a heartbeat of each of these Nodes now, ahead of the routine look at all of them.
    fn look_for_heartbeats<'a>(&'a self, nodes: &'a [Arc<Node>]) -> BoxFuture<'a, ()>;

    /// False while the Nodes do not show that the cloud's scope is the one in which the cluster lives.
    fn is_right_project(&self) -> BoxFuture<'_, Result<bool, Error>>;
}
