//! A small model of Neutron and of a cluster, which plans and then takes the steps.

use std::collections::{BTreeSet, HashMap};
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Instant;

use serde_json::json;

use super::fixtures::{node, pair, port, router};
use crate::controllers::route::kubelets::Kubelets;
use crate::controllers::route::plan::input::{PlanInput, Power, RouterOf};
use crate::controllers::route::plan::planner::plan;
use crate::controllers::route::plan::status::RoutePlan;
use crate::controllers::route::plan::step::{RouterTag, Step, TagPort};
use crate::controllers::route::plan::topology::Topology;
use crate::controllers::route::router_client::Features;
use crate::controllers::route::settings::parse_cluster_cidr;
use crate::controllers::route::state::ReconcileState;
use crate::controllers::route_tags::RouteTags;
use crate::kubernetes::node::NodeInfo;
use crate::model::ids::ServerId;
use crate::model::kubelet::Reporting;
use crate::openstack::neutron::{Port, Router};

/// What [`Model::says`] of a Node that has its routes.
pub const ROUTED: &str = "False RouteCreated RouteController created a route";

/// The router is on 10.0.0.0/24, 10.0.1.0/24 and 2001:db8::/64. The pods are in 10.244.0.0/16 and fd00::/48.
pub struct Model {
    pub nodes: Vec<NodeInfo>,
    pub other_nodes: Vec<Arc<NodeInfo>>,
    pub servers_of_other_clouds: Vec<&'static str>,
    pub router_of: RouterOf,
    pub router: Router,
    pub ports: Vec<Port>,
    pub limit: Option<usize>,
    pub is_right_project: bool,
    pub confirmed_next_hops: Option<BTreeSet<IpAddr>>,
    pub cluster_id: &'static str,
    pub cluster_cidr: &'static str,
    pub kubelets: Kubelets,
    /// Of the servers that are not running.
    pub power: HashMap<&'static str, Power>,
    pub state: ReconcileState,
}

impl Model {
    pub fn new(routes: &[&str]) -> Self {
        Self {
            nodes: Vec::new(),
            other_nodes: Vec::new(),
            servers_of_other_clouds: Vec::new(),
            router_of: RouterOf::TheirCloud,
            router: router(routes),
            ports: vec![port("r", "network:router_interface", "10.0.0.1 10.0.1.1 2001:db8::1")],
            limit: None,
            is_right_project: true,
            confirmed_next_hops: None,
            cluster_id: "ours",
            cluster_cidr: "10.244.0.0/16,fd00::/48",
            kubelets: Kubelets::default(),
            power: HashMap::new(),
            state: ReconcileState::default(),
        }
    }

    /// Node `a` has its route, pair and tag.
    pub fn with_a_routed_node() -> Self {
        let mut model = Self::new(&[]);
        model.join("a", "10.0.0.5", "10.244.1.0/24");
        assert_eq!(model.settle(), ["10.244.1.0/24 via 10.0.0.5"]);
        model
    }

    pub fn server(&mut self, name: &str, ips: &str) -> &mut Port {
        self.ports.push(port(name, "compute:nova", ips));
        self.port(name)
    }

    pub fn join(&mut self, name: &str, ips: &str, pod_cidrs: &str) -> &mut NodeInfo {
        self.server(name, ips);
        self.nodes.push(node(name, ips, pod_cidrs));
        self.hear(name, Reporting::Yes);
        self.node(name)
    }

    pub fn hear(&mut self, name: &str, reporting: Reporting) {
        self.kubelets.reporting.insert(name.into(), reporting);
    }

    /// The Node is deleted while the controller watches.
    pub fn leave(&mut self, name: &str) {
        let node = Arc::new(self.node(name).clone());
        self.kubelets.departed.push(node);
        self.nodes.retain(|node| node.id.name != name);
    }

    pub fn port(&mut self, id: &str) -> &mut Port {
        self.ports.iter_mut().find(|port| port.id.as_str() == id).unwrap()
    }

    pub fn node(&mut self, name: &str) -> &mut NodeInfo {
        self.nodes.iter_mut().find(|node| node.id.name == name).unwrap()
    }

    pub fn shared_nodes(&self) -> Vec<Arc<NodeInfo>> {
        self.nodes.iter().cloned().map(Arc::new).collect()
    }

    pub fn power_of(&self, server_id: &ServerId) -> Power {
        self.power.get(server_id.as_str()).copied().unwrap_or(Power::Running)
    }

    pub fn plan(&self) -> RoutePlan {
        let subnets = [("10.0.0", "10.0.0.0/24"), ("10.0.1", "10.0.1.0/24"), ("2001:db8:", "2001:db8::/64")];
        let input = PlanInput {
            nodes: &self.shared_nodes(),
            other_nodes: &self.other_nodes,
            router_of: self.router_of,
            is_in_another_cloud: Box::new(|id| self.servers_of_other_clouds.contains(&id.as_str())),
            kubelets: &self.kubelets,
            router: &self.router,
            topology: Topology::new(&self.router, self.ports.iter().collect(), "One"),
            subnets: &HashMap::from(subnets.map(|(id, cidr)| (id.into(), cidr.parse().ok()))),
            power: Box::new(|id| self.power_of(id)),
            features: Features { atomic_routes: true, address_pairs: true, tags: true },
            route_limit: self.limit,
            is_right_project: self.is_right_project,
            confirmed_next_hops: self.confirmed_next_hops.as_ref(),
            state: &self.state,
            now: Instant::now(),
            tags: &RouteTags::new(&self.cluster_id.into()),
            cluster_cidrs: &parse_cluster_cidr(self.cluster_cidr).unwrap(),
            region: "One",
        };
        plan(&input)
    }

    /// Takes the first `budget` steps of a plan. Returns how many it took.
    pub fn write(&mut self, budget: usize) -> usize {
        let mut steps = self.plan().steps;
        steps.truncate(budget);
        let taken = steps.len();
        for step in steps {
            self.take(step);
        }
        taken
    }

    fn take(&mut self, step: Step) {
        match step {
            Step::TagPortAsLeaving(new) | Step::TagPort(TagPort { tag: new, .. }) | Step::AddReplacementTag(new) => {
                self.port(new.port.id.as_str()).tags.push(new.tag);
            }
            Step::UntagPort(old) | Step::RemoveReplacedTag(old) => {
                self.port(old.port.id.as_str()).tags.retain(|tag| *tag != old.tag);
            }
            Step::AllowCidr(step) => {
                self.port(step.port.id.as_str()).allowed_address_pairs.push(pair(&step.route.destination.to_string()));
            }
            Step::RevokeCidr(step) => {
                self.port(step.port.id.as_str()).allowed_address_pairs.retain(|pair| pair.cidr() != Some(step.cidr));
            }
            Step::AddRoute(step) => self.router.stored_routes.push(json!(step.route)),
            Step::RemoveRoute(step) => self.router.stored_routes.retain(|stored| *stored != json!(step.route)),
            Step::TagRouter(RouterTag(new)) => self.router.tags.push(new),
            Step::UntagRouter(RouterTag(old)) => self.router.tags.retain(|tag| *tag != old),
            Step::SetCondition(step) => self.node(&step.node.id.name).network_unavailable = Some(step.condition),
        }
    }

    /// One plan must be enough. Returns the routes.
    pub fn settle(&mut self) -> Vec<String> {
        self.write(usize::MAX);
        assert_eq!(self.write(usize::MAX), 0, "a second plan has steps");
        let mut routes: Vec<String> = self.router.routes().map(|route| route.to_string()).collect();
        routes.sort();
        routes
    }

    pub fn pairs(&mut self, id: &str) -> Vec<String> {
        self.port(id).allowed_address_pairs.iter().map(|pair| pair.ip_address.clone()).collect()
    }

    /// The status, reason and message of the Node's condition.
    pub fn says(&mut self, name: &str) -> String {
        let Some(condition) = &self.node(name).network_unavailable else { return String::new() };
        format!("{} {} {}", condition.status, condition.reason, condition.message)
    }
}
