//! Answers the balancer's questions about the cluster, for the reconcile of one Service.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::FutureExt;
use futures::future::BoxFuture;
use ipnet::IpNet;
use jiff::Timestamp;

use super::shared::Shared;
use super::{endpoints, translate};
use crate::balancer::cluster::Cluster;
use crate::balancer::endpoints::{EndpointSlice, EndpointsUnknown};
use crate::balancer::error::Error;
use crate::balancer::node::{Node, NodeIndex};
use crate::balancer::observed::{Observed, TlsSecrets};
use crate::balancer::owner::Owner;
use crate::balancer::spec::Selector;
use crate::kubernetes;
use crate::kubernetes::node::NodeInfo;
use crate::kubernetes::service::ServiceInfo;
use crate::kubernetes::store::Progress;
use crate::model::kubelet::Reporting;

/// All that one plan is made from.
pub struct ObservedService {
    pub service: Arc<ServiceInfo>,
    pub owner: Arc<Owner>,
    pub cloud: Observed,
}

pub struct ClusterView<'a> {
    pub shared: &'a Shared,
    pub service: &'a ServiceInfo,
    pub owner: &'a Owner,
}

pub fn api_server_error(error: kubernetes::error::Error) -> Error {
    Error::Cluster(Box::new(error))
}

impl ClusterView<'_> {
    /// `None` if the Node has gone since it was translated.
    fn node_info(&self, node: &Node) -> Option<Arc<NodeInfo>> {
        self.shared.context.cluster.nodes.get(&node.name).filter(|info| info.id.uid == node.uid)
    }

    async fn read_and_compare_service(&self) -> Result<(), Error> {
        let client = &self.shared.context.cluster.client;
        let live =
            self.shared.watches.services.read_afresh(client, &self.service.id).await.map_err(api_server_error)?;
        let is_unchanged = if self.owner.is_gone() {
            // A new Service of the same name would take over what this one left.
            live.is_none_or(|namesake| !self.shared.handles(&namesake))
        } else {
            live.as_ref() == Some(self.service)
        };
        if is_unchanged { Ok(()) } else { Err(Error::Outdated) }
    }
}

impl Cluster for ClusterView<'_> {
    fn pod_ranges(&self) -> &[IpNet] {
        &self.shared.context.cluster.settings.cluster_cidrs
    }

    fn resync_period(&self) -> Duration {
        self.shared.context.cluster.settings.resync_period
    }

    fn is_taking_over(&self) -> bool {
        self.shared.context.cluster.settings.is_taking_over()
    }

    fn is_adoption_put_off(&self) -> bool {
        !self.shared.context.cluster.settings.adoption_window.contains(&Timestamp::now())
    }

    fn owners(&self) -> Arc<[Arc<Owner>]> {
        self.shared.all_owners(&self.owner.cluster)
    }

    fn read_newer_owners(&self, since: Instant) -> BoxFuture<'_, Result<Vec<Arc<Owner>>, Error>> {
        let read = async move {
            let client = &self.shared.context.cluster.client;
            let services = self.shared.watches.read_newer_services(client, since).await.map_err(api_server_error)?;
            Ok(services.iter().map(|service| Arc::new(self.shared.translate(service, &self.owner.cluster))).collect())
        };
        read.boxed()
    }

    fn confirm_owner(&self) -> BoxFuture<'_, Result<(), Error>> {
        self.read_and_compare_service().boxed()
    }

    fn endpoint_slices(&self) -> Result<Vec<EndpointSlice>, EndpointsUnknown> {
        let store = &self.shared.watches.slices;
        let progress = store.progress().borrow().clone();
        match progress {
            Progress::Starting => Err(EndpointsUnknown::NotReadYet),
            Progress::Failing(why) | Progress::Forbidden(why) => Err(EndpointsUnknown::Unreadable(why.to_string())),
            Progress::Complete | Progress::Stale(_) => {
                let mut slices = store.in_namespace(&self.service.id.namespace);
                slices.retain(|slice| slice.service == self.service.id.name);
                let (nodes, pods) = (&self.shared.context.cluster.nodes, &self.shared.watches.gates.pods);
                Ok(slices.iter().map(|slice| endpoints::to_slice(slice, self.service, nodes, pods)).collect())
            }
        }
    }

    fn tls_secrets(&self, names: BTreeSet<String>) -> BoxFuture<'_, TlsSecrets> {
        self.shared.tls_secrets.of_service(&self.shared.context.cluster.client, &self.service.id, names).boxed()
    }

    fn nodes(&self) -> Arc<NodeIndex> {
        self.shared.node_index()
    }

    fn selected_nodes(&self, selector: &Selector) -> Arc<[Arc<Node>]> {
        self.shared.selected_nodes(selector)
    }

    fn departed_nodes(&self) -> Vec<Arc<Node>> {
        let context = &self.shared.context;
        context.cluster.heartbeats.departed().iter().map(|node| translate::to_node_seen_from(context, node)).collect()
    }

    fn reporting(&self, node: &Node) -> Reporting {
        match self.node_info(node) {
            Some(info) => self.shared.context.cluster.heartbeats.reporting(&info),
            None if node.is_silent => Reporting::No,
            None => Reporting::NotYetKnown,
        }
    }

    fn has_been_silent_since_the_start(&self, node: &Node) -> bool {
        let heartbeats = &self.shared.context.cluster.heartbeats;
        node.is_silent && self.node_info(node).is_none_or(|info| heartbeats.has_been_silent_since_the_start(&info))
    }

    fn look_for_heartbeats<'a>(&'a self, nodes: &'a [Arc<Node>]) -> BoxFuture<'a, ()> {
        let cluster = &self.shared.context.cluster;
        let infos: Vec<Arc<NodeInfo>> = nodes.iter().filter_map(|node| self.node_info(node)).collect();
        async move { cluster.heartbeats.listen(&infos, &cluster.client, nodes.len().max(1)).await }.boxed()
    }

    fn is_right_project(&self) -> BoxFuture<'_, Result<bool, Error>> {
        async { Ok(self.shared.is_right_project().await?) }.boxed()
    }
}
