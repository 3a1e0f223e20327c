//! The router and the ports around it: reading them well enough to plan on, and writing to them.

use std::collections::{BTreeSet, HashMap};
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Instant;

use ipnet::IpNet;
use serde_json::json;

use super::Settings;
use super::history::History;
use super::marks::Marks;
use super::plan::{Features, Observed, Plan, plan};
use super::topology::Topology;
use crate::context::Context;
use crate::inventory::compute::Compute;
use crate::kubernetes::node::NodeInfo;
use crate::openstack::neutron::{AddressPair, Port, Route, Router};
use crate::openstack::{Cloud, Error};

const ROUTER_UPDATE_ATTEMPTS: u32 = 6;

pub const UNSUPPORTED: &str = "pod routes are not managed, as Neutron has no extraroute extension";

pub struct Site<'a> {
    pub cloud: &'a Cloud,
    pub compute: &'a Compute,
    pub settings: &'a Settings,
    pub marks: Marks,
    pub features: Features,
    pub router: Router,
    pub history: History,
    subnets: HashMap<String, Option<IpNet>>,
    /// Addresses of Nodes that were looked up in vain. From then on the inventory's refreshes will do.
    looked_for: BTreeSet<IpAddr>,
    route_quota: Option<usize>,
    may_remove: bool,
    began: Instant,
}

impl<'a> Site<'a> {
    /// `None` if the cloud has no extra routes.
    pub fn open(
        cloud: &'a Cloud,
        compute: &'a Compute,
        settings: &'a Settings,
        cluster_id: &str,
        extensions: &BTreeSet<String>,
    ) -> Option<Self> {
        let atomic = extensions.contains("extraroute-atomic");
        let (pairs, tags) = (extensions.contains("allowed-address-pairs"), extensions.contains("standard-attr-tag"));
        (atomic || extensions.contains("extraroute")).then(|| Self {
            cloud,
            compute,
            settings,
            marks: Marks::new(cluster_id),
            features: Features { atomic, pairs, tags },
            router: Router::default(),
            history: History::default(),
            subnets: HashMap::new(),
            looked_for: BTreeSet::new(),
            route_quota: None,
            may_remove: true,
            began: Instant::now(),
        })
    }

    pub async fn of(context: &'a Context, settings: &'a Settings) -> Result<Option<Self>, String> {
        let extensions = context.network_extensions().await.map_err(|error| error.to_string())?;
        Ok(Self::open(&context.cloud, &context.compute, settings, context.cluster_id().await?, extensions))
    }

    pub async fn read_router(&mut self) -> Result<(), Error> {
        self.router = self.cloud.router(&self.settings.router_id).await?;
        Ok(())
    }

    /// A plan that may be carried out. Call [`Self::read_router`] first; if all is well, this adds no call.
    /// Without a `cluster` to ask, the caller vouches for the project.
    pub async fn survey(&mut self, nodes: &[Arc<NodeInfo>], cluster: Option<&Context>) -> Result<Plan, Error> {
        self.compute.load_ports().await?;
        (self.began, self.may_remove, self.route_quota) = (Instant::now(), true, None);
        let mut plan = self.plan(nodes);

        // The inventory may not know a new port, and must not be believed that a next hop is gone.
        self.looked_for.retain(|ip| plan.unplaced.contains(ip));
        let mut confirmed = BTreeSet::new();
        loop {
            let hops = plan.stale.iter().map(|stale| stale.route.nexthop).filter(|hop| !confirmed.contains(hop));
            let doubts: BTreeSet<IpAddr> = hops.chain(plan.unplaced.difference(&self.looked_for).copied()).collect();
            if doubts.is_empty() && plan.unread_subnets.is_empty() {
                break;
            }
            if !doubts.is_empty() {
                self.compute.read_ports_of_device(&self.router.id).await?;
                self.compute.read_ports_at(&doubts).await?;
            }
            for id in &plan.unread_subnets {
                // On another project's subnet we see only our own ports, so an unseen next hop there may be alive.
                let filters = [("id", id.as_str()), ("project_id", &self.cloud.project_id().await?)];
                let found = self.cloud.subnets(&filters).await?.into_iter().find(|subnet| subnet.id == *id);
                self.subnets.insert(id.clone(), found.map(|subnet| subnet.cidr));
            }
            self.looked_for.extend(&plan.unplaced);
            confirmed.extend(doubts);
            plan = self.plan(nodes);
        }

        if let Some(context) = cluster.filter(|_| !plan.stale.is_empty() || !plan.releases.is_empty()) {
            self.may_remove = context.is_right_project().await?;
        }
        if !plan.additions.is_empty() {
            // The quota only spares Neutron a refusal, so one that cannot be read holds nothing up.
            self.route_quota = self.cloud.route_quota(&self.router.project_id).await.unwrap_or_default();
        }
        if !self.may_remove || self.route_quota.is_some() {
            plan = self.plan(nodes);
            plan.stale.retain(|stale| confirmed.contains(&stale.route.nexthop));
        }
        Ok(plan)
    }

    /// On what is known now, with no call.
    pub fn plan(&self, nodes: &[Arc<NodeInfo>]) -> Plan {
        let (of_servers, others, region) =
            (self.compute.ports.all(), self.compute.other_ports.all(), self.cloud.region());
        let ports = of_servers.iter().flat_map(|server| &server.ports).chain(others.iter().map(Arc::as_ref));
        let observed = Observed {
            router: &self.router,
            topology: &Topology::new(&self.router, ports.collect(), &region),
            subnets: &self.subnets,
            features: self.features,
            route_limit: self.route_quota.or(self.history.named_limit(self.router.stored_routes.len())),
            may_remove: self.may_remove,
            history: &self.history,
            now: self.began,
            marks: &self.marks,
            cluster_cidrs: &self.settings.cluster_cidrs,
            region: &region,
        };
        plan(nodes, &observed)
    }

    pub async fn add_routes(&mut self, routes: &[Route]) -> Result<(), Error> {
        if !self.features.atomic {
            return self.replace_routes(routes, &[]).await;
        }
        self.router = self.cloud.add_routes(&self.settings.router_id, routes).await?;
        Ok(())
    }

    pub async fn remove_routes(&mut self, routes: &[Route]) -> Result<(), Error> {
        if !self.features.atomic {
            return self.replace_routes(&[], routes).await;
        }
        self.router = self.cloud.remove_routes(&self.settings.router_id, routes).await?;
        Ok(())
    }

    async fn replace_routes(&mut self, add: &[Route], remove: &[Route]) -> Result<(), Error> {
        let mut attempts = 0;
        loop {
            // Where there are no revisions, only a read just before the write keeps other people's routes.
            self.read_router().await?;
            attempts += 1;
            match self.cloud.replace_routes(&self.router, add, remove).await {
                Err(error) if error.status() == Some(412) && attempts < ROUTER_UPDATE_ATTEMPTS => {}
                other => return other.map(|router| self.router = router),
            }
        }
    }

    /// Returns whether it had to be added.
    pub async fn add_pair(&self, port: &Port, cidr: IpNet) -> Result<bool, Error> {
        let edit = |current: &Port| {
            let new = AddressPair { ip_address: cidr.to_string(), mac_address: None };
            let pairs: Vec<_> = current.allowed_address_pairs.iter().chain([&new]).collect();
            let is_due =
                current.device_id == port.device_id && current.port_security_enabled && !current.has_pair(cidr);
            is_due.then(|| json!({"allowed_address_pairs": pairs}))
        };
        self.compute.edit_port(port, edit).await
    }

    pub async fn remove_pair(&self, port: &Port, cidr: IpNet) -> Result<bool, Error> {
        let edit = |current: &Port| {
            let pairs: Vec<_> = current.allowed_address_pairs.iter().filter(|pair| pair.cidr() != Some(cidr)).collect();
            current.has_pair(cidr).then(|| json!({"allowed_address_pairs": pairs}))
        };
        self.compute.edit_port(port, edit).await
    }

    pub async fn tag_port(&self, port: &Port, tag: &str) -> Result<(), Error> {
        self.cloud.add_port_tag(&port.id, tag).await?;
        self.compute.note_tag(port, tag, true);
        Ok(())
    }

    pub async fn untag_port(&self, port: &Port, tag: &str) -> Result<(), Error> {
        self.cloud.remove_port_tag(&port.id, tag).await?;
        self.compute.note_tag(port, tag, false);
        Ok(())
    }
}
