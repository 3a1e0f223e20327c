//! Publishes which Services and Nodes are in trouble. It makes no call, so it holds while a cloud is down.

use std::sync::Arc;
use std::time::Duration;

use crate::balancer::owner::Intent;
use crate::cloud::Clouds;
use crate::commands::flags::{ClusterFlags, Controller};
use crate::controllers::cluster::Cluster;
use crate::controllers::context::cloud_of_node;
use crate::controllers::service::{self, ServiceCloud, Watches};
use crate::controllers::{node, route};
use crate::kubernetes::node::NodeInfo;
use crate::model::cloud_name::CloudName;
use crate::telemetry::CloudLabel;
use crate::telemetry::metrics::{self, NodeTrouble};

const PERIOD: Duration = Duration::from_secs(2);

pub struct Gauges {
    pub cluster: Arc<Cluster>,
    pub clouds: Arc<Clouds>,
    pub watches: Arc<Watches>,
    pub flags: ClusterFlags,
}

impl Gauges {
    /// Never returns.
    pub async fn publish_for_ever(self) {
        let mut published = None;
        loop {
            let changes = (self.cluster.nodes.changes(), self.watches.services.changes(), self.clouds.count_changes());
            if published.replace(changes) != Some(changes) {
                self.publish_services();
                self.publish_nodes();
            }
            tokio::time::sleep(PERIOD).await;
        }
    }

    fn publish_services(&self) {
        let services = self.watches.services.all();
        let mut troubles = Vec::new();
        for service in &services {
            let intent = self.flags.class_filter().intent(service);
            let cloud = match self.watches.which_cloud.cloud_of(service) {
                ServiceCloud::In(name, _) => Some(name),
                ServiceCloud::NotFound(_) => None,
            };
            let scope = cloud.as_ref().and_then(|name| self.clouds.get(name)?.scope());
            if intent != Intent::Ignore && scope.is_none_or(|scope| scope.load_balancer_config.enabled) {
                let (namespace, name) = (service.id.namespace.as_str(), service.id.name.as_str());
                troubles.push((self.label(cloud.as_ref()), namespace, name, service::trouble_of(service, intent)));
            }
        }
        metrics::service_troubles(troubles.into_iter());
    }

    fn publish_nodes(&self) {
        let nodes = self.cluster.nodes.all();
        metrics::node_troubles(nodes.iter().map(|node| {
            let cloud = cloud_of_node(node, &self.clouds);
            (self.label(cloud.as_ref()), node.id.name.as_str(), self.trouble_of(node, cloud.as_ref()))
        }));
    }

    fn trouble_of(&self, node: &NodeInfo, cloud: Option<&CloudName>) -> NodeTrouble {
        let scope = cloud.and_then(|name| self.clouds.get(name)?.scope());
        if scope.as_ref().is_some_and(|scope| node.is_foreign(&scope.region())) {
            return NodeTrouble::default();
        }
        let is_unrouted = scope.as_ref().is_some_and(|it| it.unrouted_nodes.lock().contains(&node.id.name));
        let has_routes =
            self.flags.runs(Controller::Route) && scope.is_some_and(|it| it.route_config.router_id.is_some());
        let of_lifecycle = node::why_held_back(node).filter(|_| self.flags.runs_a_node_controller());
        let held_back = of_lifecycle.or(route::why_held_back(node).filter(|_| has_routes));
        NodeTrouble {
            is_uninitialised: self.flags.runs(Controller::Node) && node.is_uninitialised(),
            is_not_routed: has_routes
                && !node.is_uninitialised()
                && held_back.is_none()
                && (is_unrouted || route::lacks_its_routes(node)),
            held_back: held_back.map(str::to_owned),
        }
    }

    fn label(&self, cloud: Option<&CloudName>) -> CloudLabel {
        cloud.filter(|_| self.clouds.are_named()).map_or(CloudLabel::NONE, |name| CloudLabel::named(name.as_str()))
    }
}
