//! Reads the cluster and its clouds once, and asks each controller what it makes of them. Nothing opens a write gate.
//!
//! `plan`, `status` and `explain` each show a part of the result, so they agree with each other and with the daemon.

use std::collections::BTreeMap;
use std::sync::Arc;

use futures::StreamExt;
use serde::Serialize;

use super::command_clouds::{CommandClouds, OpenCloudError};
use super::flags::{ClusterFlags, Controller};
use super::operator::Kubernetes;
use super::output::{Counter, PrintError, progress};
use super::planners;
use crate::controllers::cluster::Cluster;
use crate::controllers::context::Context;
use crate::controllers::node::{Match, NodeMatch};
use crate::controllers::route::{self, ClusterCidrError};
use crate::controllers::service::{self, Inspection, Inspector, Membership, Planned, Watches};
use crate::kubernetes::node::NodeInfo;
use crate::kubernetes::service::ServiceInfo;
use crate::kubernetes::{self, client};
use crate::model::change::{Object, Preview};
use crate::model::cloud_name::CloudName;
use crate::model::ids::ServerId;
use crate::model::problem::Problem;
use crate::model::write_gate::WriteGate;
use crate::openstack::neutron::Route;

/// Why nothing could be shown. Each cause says itself what was tried.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    FindCluster(#[from] client::ConnectError),
    #[error(transparent)]
    OpenCloud(#[from] OpenCloudError),
    #[error(transparent)]
    ClusterCidr(#[from] ClusterCidrError),
    #[error(transparent)]
    ListNodes(kubernetes::Error),
    #[error(transparent)]
    Print(#[from] PrintError),
}

pub struct Survey {
    /// Its Nodes are as they are about to be, since routes and members follow the addresses that they get.
    pub cluster: Arc<Cluster>,
    pub enabled: CommandClouds,
    pub watches: Arc<Watches>,
    /// By name.
    pub nodes: BTreeMap<String, SurveyedNode>,
    pub services: Vec<Inspection>,
    /// Of the routers, of the clouds that cannot be read, and of the Services as a whole.
    pub others: Vec<Preview>,
    /// The only cloud cannot list its servers or their ports, on which every plan rests.
    lacks_servers: bool,
}

pub struct SurveyedNode {
    /// As it is now.
    pub node: Arc<NodeInfo>,
    pub cloud: Option<CloudName>,
    /// `None` if no Node controller runs, or the Node is in no cloud.
    pub matched: Option<NodeMatch>,
    /// `None` if its routes are not managed, or the router cannot be read.
    pub routes: Option<Vec<Route>>,
    pub preview: Preview,
}

#[derive(Serialize)]
pub struct ServerSummary {
    pub id: ServerId,
    pub name: String,
    pub status: String,
}

impl SurveyedNode {
    pub fn server(&self) -> Option<ServerSummary> {
        let Match::Server { server, .. } = &self.matched.as_ref()?.outcome else { return None };
        Some(ServerSummary { id: server.id.clone(), name: server.name.clone(), status: server.status.clone() })
    }
}

/// What a survey with these flags does not look at.
pub fn left_out(flags: &ClusterFlags) -> Option<&'static str> {
    let what = "all Nodes, routes and Services without a class, because of --load-balancer-class-only";
    flags.load_balancer_class_only.then_some(what)
}

/// Set if the operator has not asked for that. The main controller may be a static pod, which no search finds.
pub fn only_a_trial(flags: &ClusterFlags) -> Option<Problem> {
    let message = "only the trial with --load-balancer-class-only was found, so most of the cluster is left out; pass \
                   --workload=none with the main controller's flags and --cloud-config, or name the trial with --workload";
    flags.found.is_class_only_unasked.then(|| Problem::blocker("OnlyATrialFound", message))
}

impl Survey {
    /// Only the Services that are `wanted` are planned, as each costs calls.
    pub async fn take(
        flags: &ClusterFlags,
        kubernetes: &Kubernetes,
        wanted: impl Fn(&ServiceInfo) -> bool,
    ) -> Result<Self, Error> {
        let enabled = CommandClouds::open(flags, Some(kubernetes), &WriteGate::default()).await?;
        for cloud in enabled.clouds.scopes() {
            flags.route_settings(&cloud.route_config)?;
        }
        progress(&format!("Reading the cluster at {} and the cloud...", kubernetes.server));
        let mut survey = Self {
            cluster: kubernetes.cluster(flags),
            watches: Watches::new(&enabled.clouds),
            enabled,
            nodes: BTreeMap::new(),
            services: Vec::new(),
            others: Vec::new(),
            lacks_servers: false,
        };
        survey.find_nodes(flags).await?;
        let contexts = survey.enabled.contexts(&survey.cluster);
        if !survey.lacks_servers {
            if flags.runs_a_node_controller() {
                survey.inspect_nodes(&contexts, flags).await;
            }
            for context in &contexts {
                survey.inspect_routes(context, flags).await?;
            }
        }
        if flags.runs(Controller::Service) {
            survey.inspect_services(&contexts, flags, wanted).await;
        }
        Ok(survey)
    }

    async fn find_nodes(&mut self, flags: &ClusterFlags) -> Result<(), Error> {
        self.cluster.nodes.list_once(&self.cluster.client).await.map_err(Error::ListNodes)?;
        let without_cloud = self.enabled.find_nodes(&self.cluster).await.unwrap_or_else(|error| {
            self.others.push(Preview::failed(Object::Cloud { name: CloudName::default() }, error));
            self.lacks_servers = true;
            Vec::new()
        });
        self.cluster.hear_from_kubelets().await;
        for (name, error) in &self.enabled.failures {
            self.others.push(Preview::failed(Object::Cloud { name: name.clone() }, error));
        }

        let contexts = self.enabled.contexts(&self.cluster);
        for node in self.cluster.nodes.all() {
            let name = node.id.name.clone();
            let cloud = contexts.iter().find(|context| context.has_node(&node)).map(|it| it.cloud.name.clone());
            let preview = Preview::empty(Object::Node { name: name.clone() });
            self.nodes.insert(name, SurveyedNode { node, cloud, matched: None, routes: None, preview });
        }
        for (node, problem) in without_cloud.into_iter().filter(|_| flags.runs_a_node_controller()) {
            self.add(Preview::of_problem(Object::Node { name: node.id.name.clone() }, problem));
        }
        Ok(())
    }

    async fn inspect_nodes(&mut self, contexts: &[Context], flags: &ClusterFlags) {
        let without_cloud = self.nodes.values().filter(|surveyed| surveyed.cloud.is_none());
        let mut afterwards: Vec<Arc<NodeInfo>> = without_cloud.map(|surveyed| surveyed.node.clone()).collect();
        for context in contexts {
            for inspection in planners::nodes(context, flags).await {
                afterwards.extend(inspection.afterwards.map(Arc::new));
                if let Some(surveyed) = self.nodes.get_mut(&inspection.matched.node.id.name) {
                    surveyed.matched = Some(inspection.matched);
                    surveyed.preview.merge(inspection.preview);
                }
            }
        }
        self.cluster.nodes.assume(&afterwards);
    }

    async fn inspect_routes(&mut self, context: &Context, flags: &ClusterFlags) -> Result<(), ClusterCidrError> {
        for route::Inspection { previews, routes } in planners::routes(context, flags).await? {
            for preview in previews {
                self.add(preview);
            }
            let Some(routes) = routes else { continue };
            for surveyed in self.nodes.values_mut().filter(|it| it.cloud.as_ref() == Some(&context.cloud.name)) {
                let its_own = routes.iter().filter(|route| surveyed.node.pod_cidrs.contains(&route.destination));
                surveyed.routes.get_or_insert_default().extend(its_own);
            }
        }
        Ok(())
    }

    async fn inspect_services(
        &mut self,
        contexts: &[Context],
        flags: &ClusterFlags,
        wanted: impl Fn(&ServiceInfo) -> bool,
    ) {
        let enabled: Vec<&Context> = contexts.iter().filter(|it| planners::has_load_balancers(it, flags)).collect();
        if enabled.is_empty() && self.enabled.failures.is_empty() {
            return;
        }
        progress("Planning the load balancers...");
        if let Err(error) = self.watches.list_once(&self.cluster.client, &self.enabled.clouds).await {
            return self.others.push(Preview::failed(Object::AllServices, error));
        }
        self.services = service::inspect_without_cloud(&self.watches, flags.class_filter());
        self.services.retain(|inspection| wanted(&inspection.service));

        for context in enabled {
            let inspector = Inspector::new(context.clone(), self.watches.clone(), flags.class_filter());
            let services: Vec<_> = inspector.services().into_iter().filter(|service| wanted(service)).collect();
            if services.is_empty() || self.lacks_servers {
                self.services.extend(services.into_iter().map(|service| inspector.without_a_plan(service)));
                continue;
            }
            if let Err(error) = inspector.read_once().await {
                let object = match self.enabled.clouds.are_named() {
                    true => Object::Cloud { name: context.cloud.name.clone() },
                    false => Object::AllServices,
                };
                self.others.push(Preview::failed(object, error));
                self.services.extend(services.into_iter().map(|service| inspector.without_a_plan(service)));
                continue;
            }
            let mut counter = Counter::new(services.len(), "Service");
            let mut inspections = planners::services(&inspector, services);
            while let Some(inspection) = inspections.next().await {
                self.services.push(inspection);
                counter.advance();
            }
        }
    }

    /// Several controllers may have a plan for one object.
    fn add(&mut self, preview: Preview) {
        let earlier = match &preview.object {
            Object::Node { name } => self.nodes.get_mut(name).map(|surveyed| &mut surveyed.preview),
            object => self.others.iter_mut().find(|other| other.object == *object),
        };
        match earlier {
            Some(earlier) => earlier.merge(preview),
            None => self.others.push(preview),
        }
    }

    /// The failures that keep the Services of this cloud, or those of no cloud, from being planned.
    pub fn failures_of(&self, cloud: Option<&CloudName>) -> impl Iterator<Item = &Preview> {
        self.others.iter().filter(move |preview| match &preview.object {
            Object::Cloud { name } => cloud.is_none_or(|cloud| cloud == name),
            object => *object == Object::AllServices,
        })
    }

    /// Of the Node as it is about to be. `None` while the members cannot be seen.
    pub fn membership(&self, node: &NodeInfo, planned: &Planned) -> Option<Membership> {
        match self.cluster.nodes.get(&node.id.name) {
            Some(as_planned) => planned.membership_of(&as_planned, false),
            None => planned.membership_of(node, true),
        }
    }

    /// One for each object.
    pub fn into_previews(self) -> Vec<Preview> {
        let mut previews: Vec<Preview> = self.nodes.into_values().map(|surveyed| surveyed.preview).collect();
        previews.extend(self.others);
        previews.extend(self.services.into_iter().map(|inspection| inspection.preview));
        previews
    }
}
