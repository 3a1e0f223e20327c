//! Gathers what the planner needs, from the inventory where it can and from the cloud where it must. It only reads.

mod balancers;
mod endpoints;
mod servers;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::net::IpAddr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use futures::{StreamExt, TryStreamExt, stream};
use jiff::Timestamp;

use super::Fault;
use super::annotations::Setting;
use super::claim::Claim;
use super::observed::{Host, Observed};
use super::ownership::{self as tag, Cluster};
use super::plan::step::Facet;
use super::subject::{Intent, Scope, Subject};
use super::wanted::{FloatingSubnet, Selector, Wanted};
use crate::config::LoadBalancerConfig;
use crate::context::Context;
use crate::inventory::balancers::Balancers;
use crate::inventory::network::Networking;
use crate::kubernetes::node::NodeInfo;
use crate::kubernetes::service::{ServiceInfo, SliceInfo};
use crate::kubernetes::watch::Mirror;
use crate::openstack::barbican;
use crate::openstack::neutron::{Port, SecurityGroup};
use crate::openstack::octavia::Status;

/// How old the list of networks or subnets may be when something is about to be placed on one.
const NETWORKS_FRESH_FOR: Duration = Duration::from_secs(10);
const READS_AT_ONCE: usize = 8;

pub struct Observer {
    pub context: Arc<Context>,
    pub config: LoadBalancerConfig,
    pub scope: Scope,
    pub services: Mirror<ServiceInfo>,
    pub slices: Mirror<SliceInfo>,
    pub balancers: Balancers,
    pub network: Networking,
    pub started: Instant,
    evidence: Mutex<Evidence>,
    selections: Mutex<Selections>,
    /// The last list of all Services that was read past the watch, and when it began.
    listed_services: tokio::sync::Mutex<Option<(Instant, Vec<Arc<ServiceInfo>>)>>,
}

/// What has been learnt about load balancers under one login. Another project or region starts a new observer.
#[derive(Default)]
struct Evidence {
    /// Untagged load balancers whose members have shown them to be ours. A Node that leaves later must not undo that.
    adopted: HashSet<String>,
    /// Those that we created, or last saw serving a Node that reports to this cluster.
    serving_us: HashSet<String>,
    /// The load balancers that each Service has been seen on, by its UID.
    used_by: HashMap<String, HashSet<String>>,
}

/// The hosts of each selector, so that a pass does not walk all Nodes for each step.
#[derive(Default)]
struct Selections {
    /// The count of Node changes and the region that they hold for.
    basis: (u64, String),
    hosts: HashMap<Selector, Vec<Host>>,
    by_address: Option<Arc<HashMap<IpAddr, Arc<NodeInfo>>>>,
}

/// What one pass has read directly, so that planning again after each step does not read it again.
pub struct Pass {
    pub began: Instant,
    claims: HashMap<String, Claim>,
    missing: HashSet<String>,
    certificates: HashMap<String, Option<String>>,
    /// The load balancers whose members' ports have been read.
    ports_read: HashSet<String>,
    /// Published addresses that were asked after, as the list of floating IPs lacked them.
    addresses_read: HashSet<IpAddr>,
    /// Services as the API server has them, where the watch has not caught up.
    newer_services: Vec<Arc<ServiceInfo>>,
}

impl Default for Pass {
    fn default() -> Self {
        Self {
            began: Instant::now(),
            claims: HashMap::new(),
            missing: HashSet::new(),
            certificates: HashMap::new(),
            ports_read: HashSet::new(),
            addresses_read: HashSet::new(),
            newer_services: Vec::new(),
        }
    }
}

impl Observer {
    pub fn new(context: Arc<Context>, config: LoadBalancerConfig, scope: Scope) -> Self {
        Self {
            balancers: Balancers::new(context.cloud.clone()),
            network: Networking::new(context.cloud.clone()),
            context,
            config,
            scope,
            services: Mirror::default(),
            slices: Mirror::default(),
            started: Instant::now(),
            evidence: Mutex::default(),
            selections: Mutex::default(),
            listed_services: tokio::sync::Mutex::default(),
        }
    }

    pub async fn subject(&self, service: Arc<ServiceInfo>) -> Result<Subject, Fault> {
        let settings = &self.context.settings;
        let id = self.context.cluster_id().await?.to_owned();
        let cluster = Cluster { id, name: settings.cluster_name.clone(), id_is_given: settings.cluster_id.is_some() };
        Ok(Subject::new(service, cluster, self.scope))
    }

    /// The lists from which drift is found. Unmanaged security groups are listed once, to find leftovers.
    pub async fn refresh(&self, since: Instant) -> Result<(), Fault> {
        let groups_since = if self.config.manage_security_groups { since } else { self.started };
        let (balancers, floating_ips, groups) = tokio::join!(
            self.balancers.refresh(since),
            self.network.refresh_floating_ips(since),
            self.refresh_groups(groups_since)
        );
        Ok(balancers.and(floating_ips).and(groups)?)
    }

    async fn refresh_groups(&self, since: Instant) -> Result<(), crate::openstack::Error> {
        if self.context.has_network_extension("security-group").await? {
            self.network.refresh_security_groups(since).await?;
        }
        Ok(())
    }

    /// Makes `facet` as fresh as `since`. False if the Service has changed, and the pass must start over.
    pub async fn confirm(
        &self,
        facet: &Facet,
        subject: &Subject,
        since: Instant,
        pass: &mut Pass,
    ) -> Result<bool, Fault> {
        match facet {
            Facet::Service => {
                let live = self.services.read_afresh(&self.context.client, &subject.service.id).await?;
                return Ok(if subject.gone {
                    live.is_none_or(|it| self.scope.intent(&it) == Intent::Ignore)
                } else {
                    live.as_ref() == Some(&subject.service)
                });
            }
            Facet::AllServices => pass.newer_services = self.services_ahead_of_the_watch(since).await?,
            Facet::Balancers => self.balancers.refresh_list(since).await?,
            Facet::Balancer(id) => drop(self.balancers.read_balancer(id).await?),
            Facet::Tree(id) => self.balancers.trees.remove(id),
            Facet::Members(pool) => self.balancers.members.remove(pool),
            Facet::FloatingIps => self.network.refresh_floating_ips(since).await?,
            Facet::SecurityGroups => self.refresh_groups(since).await?,
        }
        Ok(true)
    }

    /// Concurrent callers share one list.
    async fn services_ahead_of_the_watch(&self, since: Instant) -> Result<Vec<Arc<ServiceInfo>>, Fault> {
        let mut last = self.listed_services.lock().await;
        if last.as_ref().is_none_or(|(began, _)| *began < since) {
            let (began, listed) = (Instant::now(), Mirror::<ServiceInfo>::default());
            listed.load(&self.context.client).await?;
            let mut newer = listed.all();
            newer.retain(|service| {
                self.services
                    .get(&service.id.key())
                    .is_none_or(|known| known.id.uid != service.id.uid || known.id.is_older_than(&service.id))
            });
            *last = Some((began, newer));
        }
        Ok(last.iter().flat_map(|(_, newer)| newer).cloned().collect())
    }

    /// Call with the reply to a create.
    pub fn note_created(&self, balancer_id: &str) {
        self.evidence().serving_us.insert(balancer_id.to_owned());
    }

    pub async fn observe(&self, subject: &Subject, wanted: &Wanted, pass: &mut Pass) -> Result<Observed, Fault> {
        let octavia_version = self.balancers.version().await?;
        if self.balancers.trees.listed().is_none() {
            self.balancers.refresh(self.started).await?;
        }
        tokio::try_join!(self.network.refresh_floating_ips(self.started), self.refresh_groups(self.started))?;
        let mut seen = Observed {
            octavia_version,
            neutron_has_tags: self.context.has_network_extension("standard-attr-tag").await?,
            taking_over: self.context.settings.is_taking_over(),
            ..Observed::default()
        };
        self.find_balancers(subject, wanted, pass, &mut seen).await?;
        self.find_published_floating_ip(subject, pass).await?;
        seen.floating_ips = self.network.floating_ips.all();
        seen.security_groups = self.security_groups(subject);
        if subject.intent() == Intent::Serve || wanted.protected {
            self.find_hosts(subject, wanted, &mut seen).await?;
            let lifetime = NETWORKS_FRESH_FOR.min(self.context.settings.resync_period);
            let recently = pass.began.checked_sub(lifetime).unwrap_or(self.started);
            self.find_networks(wanted, recently, &mut seen).await?;
            if wanted.wants_pods() {
                self.find_pods(&subject.service, recently, &mut seen).await?;
            }
            seen.unreadable_certificates = self.new_certificates(subject, wanted, &seen, pass).await;
        }
        seen.services = self.services.all();
        seen.services.extend(pass.newer_services.iter().cloned());
        seen.services.retain(|service| service.id.uid != subject.uid());
        seen.now = Timestamp::now();
        Ok(seen)
    }

    /// A list that wrongly lacks the published address would have it replaced, or left behind.
    async fn find_published_floating_ip(&self, subject: &Subject, pass: &mut Pass) -> Result<(), Fault> {
        let Some(address) = subject.published_addresses().find(IpAddr::is_ipv4) else { return Ok(()) };
        let is_listed = !self.network.floating_ips.matching(|ip| ip.address == address).is_empty();
        let is_a_vip = || !self.balancers.all.matching(|it| it.vips().any(|(vip, _)| vip == address)).is_empty();
        if is_listed {
            // The next list may lack it.
            pass.addresses_read.remove(&address);
        } else if !is_a_vip() && pass.addresses_read.insert(address) {
            self.network.read_floating_ip_at(address).await?;
        }
        Ok(())
    }

    /// Without those of a namesake in another cluster of this identity, which only its servers tell from a leftover.
    fn security_groups(&self, subject: &Subject) -> Vec<Arc<SecurityGroup>> {
        let mut groups = self.network.security_groups.all();
        let phrase = subject.names.security_group_phrase();
        groups.retain(|group| {
            let is_a_namesakes = group.description.starts_with(&phrase)
                && tag::SERVICE.first(&group.tags).is_some_and(|uid| uid != subject.uid());
            !is_a_namesakes || self.context.settings.is_taking_over() || !self.is_on_strangers_only(&group.id)
        });
        groups
    }

    fn is_on_strangers_only(&self, group: &String) -> bool {
        let (context, region) = (&self.context, self.context.cloud.region());
        let holders = context
            .compute
            .ports
            .matching(|server| server.ports.iter().any(|port| port.security_groups.contains(group)));
        let nodes = context.nodes.all();
        let ours: HashSet<&str> = nodes.iter().filter_map(|node| node.server_id(&region)).collect();
        let is_stopped = |id: &str| context.compute.servers.get(id).is_some_and(|server| !server.is_running());
        let mut ids = holders.iter().map(|server| server.server_id.as_str());
        context.compute.ports.listed().is_none()
            || (ids.clone().all(|id| !ours.contains(id)) && ids.any(|id| !is_stopped(id)))
    }

    fn selections(&self, region: &str) -> MutexGuard<'_, Selections> {
        let mut known = self.selections.lock().unwrap_or_else(PoisonError::into_inner);
        let basis = (self.context.nodes.changes(), region.to_owned());
        if known.basis != basis {
            *known = Selections { basis, ..Selections::default() };
        }
        known
    }

    fn select(&self, selector: &Selector, region: &str) -> Vec<Host> {
        let select = || Host::select(&self.context.nodes.all(), selector, region);
        self.selections(region).hosts.entry(selector.clone()).or_insert_with(select).clone()
    }

    fn nodes_by_address(&self) -> Arc<HashMap<IpAddr, Arc<NodeInfo>>> {
        let index = || {
            let mut nodes = self.context.nodes.all();
            // Of two Nodes of one server, the one that has a kubelet is inserted last.
            nodes.sort_by_key(|node| !node.silent);
            let mut by_address = HashMap::new();
            for node in &nodes {
                by_address.extend(node.ips("InternalIP").chain(node.ips("ExternalIP")).map(|ip| (ip, node.clone())));
            }
            Arc::new(by_address)
        };
        self.selections(&self.context.cloud.region()).by_address.get_or_insert_with(index).clone()
    }

    /// When a new server carries on with a Node, the old server's address may pass to a stranger.
    fn has_a_former_servers_address(&self, host: &Host, region: &str) -> bool {
        let (compute, node) = (&self.context.compute, &host.node);
        if node.server_id(region).is_none_or(|named| named.eq_ignore_ascii_case(&node.system_uuid)) {
            return false;
        }
        let Some(successor) = node.system_server_id().and_then(|id| compute.ports.get(&id)) else { return false };
        let has = |address| successor.ports.iter().any(|port| port.subnet_of(address).is_some());
        !host.addresses().into_iter().flatten().any(has)
    }

    async fn find_hosts(&self, subject: &Subject, wanted: &Wanted, seen: &mut Observed) -> Result<(), Fault> {
        let (compute, region) = (&self.context.compute, self.context.cloud.region());
        seen.hosts = self.select(&wanted.selector, &region);
        seen.hosts.retain(|host| !self.has_a_former_servers_address(host, &region));
        let networks = &wanted.networks;
        let needs_ports =
            self.config.manage_security_groups || (networks.member_subnet.is_none() && networks.vip_network.is_none());
        let recently = Timestamp::now().checked_sub(self.context.settings.resync_period * 2).unwrap_or_default();
        let mut unread = Vec::new();
        for host in &mut seen.hosts {
            let Some(server) = host.node.server_id(&region) else { continue };
            host.server_gone =
                host.leaving && compute.servers.listed().is_some() && compute.servers.get(server).is_none();
            // An older Node whose ports were not in the last list has none, and asking again would find nothing.
            let is_new = host.node.created > recently || compute.ports.listed().is_none();
            if needs_ports && is_new && compute.ports.get(server).is_none() {
                unread.push(server.to_owned());
            }
        }
        if !needs_ports {
            return Ok(());
        }
        let reads = stream::iter(unread).map(|server| async move { compute.read_ports(&server).await.map(drop) });
        reads.buffer_unordered(READS_AT_ONCE).try_collect::<()>().await?;
        for host in &mut seen.hosts {
            host.ports = host.node.server_id(&region).and_then(|server| compute.ports.get(server));
        }
        let own = seen.security_groups.iter().find(|group| group.name == subject.names.security_group);
        if let Some(group) = own.filter(|_| self.config.manage_security_groups) {
            let holds = |port: &&Port| port.security_groups.contains(&group.id);
            seen.group_holders = compute.ports.all().iter().flat_map(|it| &it.ports).filter(holds).cloned().collect();
        }
        Ok(())
    }

    async fn find_networks(&self, wanted: &Wanted, recently: Instant, seen: &mut Observed) -> Result<(), Fault> {
        let balancer = seen.found.first().map(|found| found.balancer.as_ref());
        let attached = balancer.and_then(|balancer| seen.floating_ip_on(balancer));
        let wants_address = wanted.internal == Setting::Is(false)
            && balancer.is_none_or(|balancer| balancer.vips().any(|(vip, _)| vip.is_ipv4()))
            && attached.is_none_or(|ip| wanted.pinned_ip.is_some_and(|pinned| pinned != ip.address));
        let mut needed = wanted.networks.member_subnet.iter().chain(balancer.map(|balancer| &balancer.vip_subnet_id));
        let lacks_subnet =
            self.config.manage_security_groups && needed.any(|id| self.network.subnets.get(id).is_none());
        let lacks_floating_subnet = wanted.networks.chooses_floating_subnet
            && matches!(&wanted.networks.floating_subnet, Setting::Is(FloatingSubnet::Id(id)) if self.network.subnets.get(id).is_none());
        let placing = balancer.is_none() || wants_address || lacks_subnet || lacks_floating_subnet;
        self.network.refresh_subnets(if placing { recently } else { self.started }).await?;
        seen.subnets = self.network.subnets.all();
        if wants_address && wanted.networks.floating_network.is_none() {
            seen.external_networks = self.network.external_networks(recently).await?;
        }
        Ok(())
    }

    /// The references that the Service asks for, does not use yet, and cannot read.
    async fn new_certificates(
        &self,
        subject: &Subject,
        wanted: &Wanted,
        seen: &Observed,
        pass: &mut Pass,
    ) -> BTreeMap<String, String> {
        let mut in_use = HashSet::new();
        for found in &seen.found {
            if found.tree.is_none() {
                return BTreeMap::new();
            }
            // A listener in `ERROR` may be about to be recreated, which needs its certificates.
            let sound = found.own_listeners(subject, wanted).into_iter().filter(|it| it.status != Status::Error);
            in_use.extend(sound.flat_map(|it| it.certificates()));
            in_use
                .extend(found.own_pools(subject, wanted).into_iter().flat_map(|it| &it.settings.ca_tls_container_ref));
        }
        let asked = wanted.ports.iter().filter_map(|port| port.tls.known()?.as_ref()).flat_map(|tls| tls.references());
        let new: Vec<String> = asked.filter(|reference| !in_use.contains(reference)).cloned().collect();
        self.unreadable(new, pass).await
    }

    /// Those of `references` that Barbican will not show, each with the reason.
    pub async fn unreadable(&self, references: Vec<String>, pass: &mut Pass) -> BTreeMap<String, String> {
        let mut unreadable = BTreeMap::new();
        for reference in references.into_iter().filter(|_| self.config.certificates_in_barbican) {
            if !pass.certificates.contains_key(&reference) {
                let failure = match barbican::parse_reference(&reference) {
                    Some((collection, id)) => {
                        self.context.cloud.read_certificate(collection, id).await.err().map(steady)
                    }
                    None => Some("it is not a Barbican reference".into()),
                };
                pass.certificates.insert(reference.clone(), failure);
            }
            unreadable.extend(pass.certificates.get(&reference).cloned().flatten().map(|why| (reference, why)));
        }
        unreadable
    }

    fn evidence(&self) -> MutexGuard<'_, Evidence> {
        self.evidence.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A missing certificate is a lasting state, and a request id in its text would rewrite the condition on each pass.
fn steady(error: crate::openstack::Error) -> String {
    match error.status() {
        Some(status @ (403 | 404)) => format!("Barbican answers {status}"),
        _ => error.to_string(),
    }
}
