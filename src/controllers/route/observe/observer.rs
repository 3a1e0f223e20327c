//! The reads of one reconcile, and what they have shown so far.

use std::collections::{BTreeSet, HashSet};
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Instant;

use ipnet::IpNet;

use super::rereads::{Purpose, Reread, Rereads};
use crate::cloud::inventory::compute::{Compute, ServerPorts};
use crate::controllers::context::{Context, successor_of};
use crate::controllers::route::kubelets::Kubelets;
use crate::controllers::route::managed_router::{ManagedRouter, RoutedCluster};
use crate::controllers::route::plan::input::{PlanInput, Power};
use crate::controllers::route::plan::status::RoutePlan;
use crate::controllers::route::plan::topology::Topology;
use crate::controllers::route::router_client::RouterClient;
use crate::controllers::route::shared_subnets;
use crate::kubernetes::node::NodeInfo;
use crate::kubernetes::provider_id;
use crate::model::ids::{ServerId, SubnetId};
use crate::openstack::Error;
use crate::openstack::neutron::Port;
use crate::openstack::neutron::Subnet;

pub struct Observer {
    /// As they were when the reconcile began.
    pub nodes: Vec<Arc<NodeInfo>>,
    other_nodes: Vec<Arc<NodeInfo>>,
    pub kubelets: Kubelets,
    /// When the reads that every reconcile needs were done.
    began: Option<Instant>,
    rereads: Rereads,
    /// The servers that a direct read found stopped or gone.
    stopped_servers: BTreeSet<ServerId>,
    /// True until it is checked, which only a plan with steps is worth.
    is_right_project: bool,
    route_quota: Option<usize>,
}

/// The part of the planner's input that is taken anew for each plan, mostly from the inventory.
pub struct Observed {
    nodes: Vec<Arc<NodeInfo>>,
    server_ports: Vec<Arc<ServerPorts>>,
    other_ports: Vec<Arc<Port>>,
    route_limit: Option<usize>,
    region: String,
    began: Instant,
}

/// Whether a plan may be carried out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Freshness {
    Confirmed,
    /// Something was read that the plan did not know.
    Outdated,
}

impl Observer {
    pub fn new() -> Self {
        Self {
            nodes: Vec::new(),
            other_nodes: Vec::new(),
            kubelets: Kubelets::default(),
            began: None,
            rereads: Rereads::default(),
            stopped_servers: BTreeSet::new(),
            is_right_project: true,
            route_quota: None,
        }
    }

    /// Only the first observation of a reconcile makes any call.
    pub async fn observe(&mut self, router: &mut ManagedRouter<'_>) -> Result<Observed, Error> {
        let began = match self.began {
            Some(began) => began,
            None => self.begin(router).await?,
        };
        let client = &router.client;
        let routes_held = client.router().stored_routes.len();
        let mut other_ports = client.compute.other_ports.all();
        if !router.router_of.is_their_own() {
            other_ports.extend(shared_subnets::router_interfaces(client.owner));
        }
        Ok(Observed {
            nodes: on_their_kubelets_servers(&self.nodes, client),
            server_ports: client.compute.ports.all(),
            other_ports,
            route_limit: self.route_quota.or(router.state.route_limit(routes_held, Instant::now())),
            region: client.openstack.region(),
            began,
        })
    }

    async fn begin(&mut self, router: &mut ManagedRouter<'_>) -> Result<Instant, Error> {
        match router.client.read_router().await {
            // The ports can outlive the router.
            Err(error) if error.is_not_found() && router.is_teardown() => router.client.note_router_is_gone(),
            result => result?,
        }
        router.client.compute.load_ports().await?;
        if let RoutedCluster::Running(context) = router.cluster {
            self.take_nodes(context, router);
        }

        let began = Instant::now();
        self.began = Some(began);
        self.kubelets = match router.cluster {
            RoutedCluster::Running(context) => self.kubelets_of(context, router),
            RoutedCluster::Gone { taking_over } => Kubelets { taking_over, ..Kubelets::default() },
        };
        Ok(began)
    }

    fn take_nodes(&mut self, context: &Context, router: &ManagedRouter) {
        // First, so that a Node that changes meanwhile is in one list or the other.
        self.other_nodes = context.cluster.nodes.all();
        self.nodes = if router.router_of.is_their_own() {
            context.nodes()
        } else {
            shared_subnets::nodes_reached_by(router.client.owner, context)
        };
        let own: HashSet<&str> = self.nodes.iter().map(|node| node.id.name.as_str()).collect();
        self.other_nodes.retain(|node| !own.contains(node.id.name.as_str()));
    }

    fn kubelets_of(&self, context: &Context, router: &mut ManagedRouter) -> Kubelets {
        let heartbeats = &context.cluster.heartbeats;
        let mut departed = heartbeats.departed();
        departed.retain(|node| context.has_node(node));
        let departed = router.state.not_cleaned_up(departed);
        Kubelets {
            departed: on_their_kubelets_servers(&departed, &router.client),
            taking_over: context.cluster.settings.is_taking_over(),
            ..Kubelets::of_nodes(&self.nodes, |node| heartbeats.reporting(node), &router.state.added_routes)
        }
    }

    pub fn plan_input<'a>(&'a self, observed: &'a Observed, router: &'a ManagedRouter) -> PlanInput<'a> {
        let client = &router.client;
        let server_ports = observed.server_ports.iter().flat_map(|server| &server.ports);
        let ports = server_ports.chain(observed.other_ports.iter().map(Arc::as_ref)).collect();
        PlanInput {
            nodes: &observed.nodes,
            other_nodes: &self.other_nodes,
            router_of: router.router_of,
            is_in_another_cloud: Box::new(|id| router.is_in_another_cloud(id)),
            kubelets: &self.kubelets,
            router: client.router(),
            topology: Topology::new(client.router(), ports, &observed.region),
            subnets: &router.state.subnets,
            power: Box::new(|id| power_of(id, &self.stopped_servers, client.compute)),
            features: client.features,
            route_limit: observed.route_limit,
            is_right_project: self.is_right_project,
            confirmed_next_hops: self.rereads.confirmed_next_hops(),
            state: &router.state,
            now: observed.began,
            tags: &router.tags,
            cluster_cidrs: &router.settings.cluster_cidrs,
            region: &observed.region,
        }
    }

    /// Reads afresh what the plan rests on, up to the first read that outdates it. If all is well, this makes no call.
    pub async fn confirm(&mut self, plan: &RoutePlan, router: &mut ManagedRouter<'_>) -> Result<Freshness, Error> {
        while let Some(reread) = self.next_reread(plan, router) {
            let freshness = match reread {
                Reread::Servers(ids) => self.read_servers(ids, router.client.compute).await,
                Reread::Network { addresses, subnets } => {
                    read_network(&addresses, subnets, router).await?;
                    router.state.addresses_looked_up.extend(&plan.status.addresses_without_port);
                    Freshness::Outdated
                }
                Reread::Project(purpose) => self.check_project(purpose, router).await?,
            };
            if freshness == Freshness::Outdated {
                return Ok(Freshness::Outdated);
            }
        }
        Ok(Freshness::Confirmed)
    }

    pub fn note_writes(&mut self) {
        self.rereads.note_writes();
    }

    fn next_reread(&mut self, plan: &RoutePlan, router: &mut ManagedRouter) -> Option<Reread> {
        let power = |id: &ServerId| power_of(id, &self.stopped_servers, router.client.compute);
        self.rereads.next(plan, &mut router.state.addresses_looked_up, power)
    }

    async fn read_servers(&mut self, server_ids: Vec<ServerId>, compute: &Compute) -> Freshness {
        for id in server_ids {
            match compute.read_server(&id).await {
                Ok(Some(server)) if server.is_running() => {}
                Ok(_) => {
                    self.stopped_servers.insert(id);
                }
                Err(error) => {
                    tracing::warn!("cannot read server {id}, so its routes stay for now: {error}");
                    // Each further read would wait as long in vain.
                    break;
                }
            }
        }
        if self.stopped_servers.is_empty() { Freshness::Confirmed } else { Freshness::Outdated }
    }

    async fn check_project(&mut self, purpose: Purpose, router: &ManagedRouter<'_>) -> Result<Freshness, Error> {
        if let RoutedCluster::Running(context) = router.cluster {
            self.is_right_project = match context.is_right_project().await {
                // A condition need not wait for Nova.
                Err(_) if purpose == Purpose::SetConditions => true,
                answer => answer?,
            };
        }
        if purpose == Purpose::AddRoutes {
            // The quota only spares Neutron a refusal, so one that cannot be read holds nothing up.
            let client = &router.client;
            self.route_quota = client.owner.client.route_quota(&client.router().project_id).await.unwrap_or_default();
        }
        let is_as_assumed = self.is_right_project && self.route_quota.is_none();
        Ok(if is_as_assumed { Freshness::Confirmed } else { Freshness::Outdated })
    }
}

async fn read_network(
    addresses: &BTreeSet<IpAddr>,
    subnet_ids: BTreeSet<SubnetId>,
    router: &mut ManagedRouter<'_>,
) -> Result<(), Error> {
    let client = &router.client;
    if !addresses.is_empty() {
        client.compute.read_ports_of_device(&client.router().id).await?;
        client.compute.read_ports_at(addresses).await?;
    }
    // One list, which the load balancers need too.
    if !subnet_ids.is_empty()
        && let Err(error) = client.subnets.refresh_if_allowed(Instant::now()).await
    {
        tracing::warn!("cannot list the subnets, so those of the routes are read by id: {error}");
    }
    for id in subnet_ids {
        let cidr = read_cidr_of_own_subnet(&id, client).await?;
        router.state.subnets.insert(id, cidr);
    }
    Ok(())
}

/// `None` unless it is known to be the project's. On another's we see only our own ports, so an unseen next hop may be
/// alive.
async fn read_cidr_of_own_subnet(id: &SubnetId, client: &RouterClient<'_>) -> Result<Option<IpNet>, Error> {
    let project = client.openstack.project_id().await?;
    let cidr_if_own = |subnet: &Subnet| (subnet.project_id == project).then_some(subnet.cidr);
    if let Some(listed) = client.subnets.known.get(id) {
        return Ok(cidr_if_own(&listed));
    }
    // The list may have failed or been cut short. The answer stays out of the table, by which Services are planned.
    match client.openstack.subnet(id).await {
        Ok(subnet) => Ok(subnet.as_ref().and_then(cidr_if_own)),
        Err(error) if error.is_forbidden() => Ok(None),
        Err(error) => Err(error),
    }
}

fn power_of(server_id: &ServerId, stopped_servers: &BTreeSet<ServerId>, compute: &Compute) -> Power {
    if stopped_servers.contains(server_id) {
        return Power::Off;
    }
    let may_be_running = match compute.servers.get(server_id) {
        Some(server) => server.is_running(),
        // Without a list, its absence says nothing.
        None => compute.servers.listed().is_none(),
    };
    if may_be_running { Power::Running } else { Power::SeemsOff }
}

/// The same Nodes, each naming the server that its kubelet runs on. That may be the successor of its providerID's.
fn on_their_kubelets_servers(nodes: &[Arc<NodeInfo>], client: &RouterClient) -> Vec<Arc<NodeInfo>> {
    let region = client.openstack.region();
    let on_its_kubelets_server = |node: &Arc<NodeInfo>| match successor_of(client.compute, node, &region) {
        Some(id) => Arc::new(NodeInfo { provider_id: provider_id::format(&id, "").into(), ..NodeInfo::clone(node) }),
        None => node.clone(),
    };
    nodes.iter().map(on_its_kubelets_server).collect()
}
