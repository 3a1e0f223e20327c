//! Gathers what the planner needs, from the inventory where it can and from the cloud where it must. It only reads.

mod balancers;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use futures::{StreamExt, TryStreamExt, stream};
use jiff::Timestamp;

use super::Fault;
use super::annotations::Setting;
use super::claim::Claim;
use super::observed::{Host, Observed};
use super::ownership::Cluster;
use super::plan::step::Facet;
use super::subject::{Intent, Scope, Subject};
use super::wanted::{Selector, Wanted};
use crate::config::LoadBalancerConfig;
use crate::context::Context;
use crate::inventory::balancers::Balancers;
use crate::inventory::network::Networking;
use crate::kubernetes::service::{ServiceInfo, SliceInfo};
use crate::kubernetes::watch::{Mirror, Progress};
use crate::openstack::barbican;
use crate::openstack::neutron::Port;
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
    /// Untagged load balancers whose members have shown them to be ours. A Node that leaves later must not undo that.
    proven: Mutex<HashSet<String>>,
    selections: Mutex<Selections>,
}

/// The hosts of each selector, so that a pass does not walk all Nodes for each step.
#[derive(Default)]
struct Selections {
    /// The count of Node changes and the region that they hold for.
    basis: (u64, String),
    hosts: HashMap<Selector, Vec<Host>>,
}

/// What one pass has read directly, so that planning again after each step does not read it again.
pub struct Pass {
    pub began: Instant,
    claims: HashMap<String, Claim>,
    missing: HashSet<String>,
    certificates: HashMap<String, Option<String>>,
}

impl Default for Pass {
    fn default() -> Self {
        Self { began: Instant::now(), claims: HashMap::new(), missing: HashSet::new(), certificates: HashMap::new() }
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
            proven: Mutex::default(),
            selections: Mutex::default(),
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
    pub async fn confirm(&self, facet: &Facet, subject: &Subject, since: Instant) -> Result<bool, Fault> {
        match facet {
            Facet::Service => {
                let live = self.services.read_afresh(&self.context.client, &subject.service.id).await?;
                return Ok(if subject.gone {
                    live.is_none_or(|it| self.scope.intent(&it) == Intent::Ignore)
                } else {
                    live.as_ref() == Some(&subject.service)
                });
            }
            Facet::Balancers => self.balancers.refresh_list(since).await?,
            Facet::Balancer(id) => drop(self.balancers.read_balancer(id).await?),
            Facet::Tree(id) => self.balancers.trees.remove(id),
            Facet::Members(pool) => self.balancers.members.remove(pool),
            Facet::FloatingIps => self.network.refresh_floating_ips(since).await?,
            Facet::SecurityGroups => self.refresh_groups(since).await?,
        }
        Ok(true)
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
            ..Observed::default()
        };
        self.find_balancers(subject, wanted, pass, &mut seen).await?;
        seen.floating_ips = self.network.floating_ips.all();
        seen.security_groups = self.network.security_groups.all();
        if subject.intent() == Intent::Serve || wanted.protected {
            self.find_hosts(subject, wanted, &mut seen).await?;
            self.find_networks(wanted, pass, &mut seen).await?;
            seen.slices = wanted.wants_pods().then(|| self.slices_of(&subject.service));
            seen.unreadable_certificates = self.new_certificates(subject, wanted, &seen, pass).await;
        }
        seen.now = Timestamp::now();
        Ok(seen)
    }

    fn select(&self, selector: &Selector, region: &str) -> Vec<Host> {
        let (nodes, mut known) = (&self.context.nodes, self.selections.lock().unwrap_or_else(PoisonError::into_inner));
        let basis = (nodes.changes(), region.to_owned());
        if known.basis != basis {
            *known = Selections { basis, hosts: HashMap::new() };
        }
        known.hosts.entry(selector.clone()).or_insert_with(|| Host::select(&nodes.all(), selector, region)).clone()
    }

    async fn find_hosts(&self, subject: &Subject, wanted: &Wanted, seen: &mut Observed) -> Result<(), Fault> {
        let (compute, region) = (&self.context.compute, self.context.cloud.region());
        seen.hosts = self.select(&wanted.selector, &region);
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

    async fn find_networks(&self, wanted: &Wanted, pass: &Pass, seen: &mut Observed) -> Result<(), Fault> {
        let lifetime = NETWORKS_FRESH_FOR.min(self.context.settings.resync_period);
        let recently = pass.began.checked_sub(lifetime).unwrap_or(self.started);
        let balancer = seen.found.first().map(|found| found.balancer.as_ref());
        let attached = balancer.and_then(|balancer| seen.floating_ip_on(balancer));
        let wants_address = wanted.internal == Setting::Is(false)
            && balancer.is_none_or(|balancer| balancer.vips().any(|(vip, _)| vip.is_ipv4()))
            && attached.is_none_or(|ip| wanted.pinned_ip.is_some_and(|pinned| pinned != ip.address));
        let mut needed = wanted.networks.member_subnet.iter().chain(balancer.map(|balancer| &balancer.vip_subnet_id));
        let lacks_subnet =
            self.config.manage_security_groups && needed.any(|id| self.network.subnets.get(id).is_none());
        let placing = balancer.is_none() || wants_address || lacks_subnet;
        self.network.refresh_subnets(if placing { recently } else { self.started }).await?;
        seen.subnets = self.network.subnets.all();
        if wants_address && wanted.networks.floating_network.is_none() {
            seen.external_networks = self.network.external_networks(recently).await?;
        }
        Ok(())
    }

    fn slices_of(&self, service: &ServiceInfo) -> Result<Vec<Arc<SliceInfo>>, String> {
        let progress = self.slices.progress().borrow().clone();
        match progress {
            Progress::Starting => Err("they have not been read yet".into()),
            Progress::Failing(why) => Err(why),
            Progress::Complete => {
                let mut slices = self.slices.in_namespace(&service.id.namespace);
                slices.retain(|slice| slice.service == service.id.name);
                Ok(slices)
            }
        }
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

    fn proven(&self) -> std::sync::MutexGuard<'_, HashSet<String>> {
        self.proven.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A missing certificate is a lasting state, and a request id in its text would rewrite the condition on each pass.
fn steady(error: crate::openstack::Error) -> String {
    match error.status() {
        Some(status @ (403 | 404)) => format!("Barbican answers {status}"),
        _ => error.to_string(),
    }
}
