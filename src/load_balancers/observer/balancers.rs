//! Finds a Service's load balancers, and gathers the evidence of whose they are.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::net::IpAddr;
use std::sync::Arc;

use super::{Observer, Pass};
use crate::kubernetes::service::ServiceInfo;
use crate::load_balancers::claim::{self, Claim, Evidence};
use crate::load_balancers::names::{self, Qualified};
use crate::load_balancers::observed::{Found, Observed, Peer, PeerService, Vanished};
use crate::load_balancers::subject::{Intent, Subject};
use crate::load_balancers::wanted::Wanted;
use crate::load_balancers::{Fault, annotations as keys};
use crate::openstack::neutron::Port;
use crate::openstack::octavia::{LoadBalancer, Member, Status};

impl Observer {
    pub(super) async fn find_balancers(
        &self,
        subject: &Subject,
        wanted: &Wanted,
        pass: &mut Pass,
        seen: &mut Observed,
    ) -> Result<(), Fault> {
        let unlisted = wanted.balancer_id.as_ref().filter(|id| self.balancers.all.get(id).is_none());
        if let Some(id) = unlisted
            && (pass.missing.contains(id) || self.balancers.read_balancer(id).await?.is_none())
        {
            pass.missing.insert(id.clone());
            seen.vanished = Some(self.vanished(subject, wanted, id).await?);
        }
        for balancer in claim::shortlist(subject, wanted, &self.balancers.all.all()) {
            let by_tags = claim::by_tags(subject, &balancer);
            let is_lookalike = by_tags.is_none() && !subject.records(&balancer);
            // Once the Service has a load balancer, another of the same name is of no concern.
            if is_lookalike
                && seen.found.iter().any(|found| subject.records(&found.balancer) && found.is_joined(subject, wanted))
            {
                continue;
            }
            let claim = match by_tags {
                Some(claim) => claim,
                None => self.claim_by_evidence(subject, wanted, &balancer, pass).await?,
            };
            match claim {
                Claim::Foreign(why) => seen.foreign.push((balancer, why)),
                claim => seen.found.push(self.found(subject, wanted, balancer, claim == Claim::Owned).await?),
            }
        }
        if seen.found.iter().any(|found| found.owned) {
            let project = self.context.cloud.project_id().await?;
            self.proven().insert(project);
        }
        let in_doubt = seen.vanished.is_some() || seen.found.iter().any(|found| found.balancer.status == Status::Error);
        seen.right_project = !in_doubt || self.is_right_project(subject).await?;
        Ok(())
    }

    /// A load balancer with our tag settles it too: the Nodes may live in another project.
    async fn is_right_project(&self, subject: &Subject) -> Result<bool, Fault> {
        let is_ours = |balancer: &LoadBalancer| claim::by_tags(subject, balancer) == Some(Claim::Owned);
        let project = self.context.cloud.project_id().await?;
        if !self.balancers.all.matching(is_ours).is_empty() {
            self.proven().insert(project.clone());
        }
        Ok(self.proven().contains(&project) || self.context.is_right_project().await?)
    }

    async fn vanished(&self, subject: &Subject, wanted: &Wanted, id: &str) -> Result<Vanished, Fault> {
        let me = &subject.service;
        let is_elder = |other: &&Arc<ServiceInfo>| {
            other.annotations.get(keys::BALANCER_ID.key).is_some_and(|recorded| recorded == id)
                && self.scope.intent(other) == Intent::Serve
                && Wanted::parse(other, &self.config)
                    .group
                    .resolve(None)
                    .is_none_or(|it| it.namespace == other.id.namespace)
                && (other.created, other.id.key()) < (me.created, me.id.key())
        };
        let elder = self.services.all().iter().find(is_elder).map(|other| other.id.key());
        let private = |ip: &IpAddr| ip.is_ipv6() || wanted.internal.resolve(None);
        let mut free_vip =
            subject.published_addresses().next().filter(private).filter(|_| subject.intent() == Intent::Serve);
        if let Some(address) = free_vip.filter(|_| elder.is_none())
            && !self.ports_at(address).await?.is_empty()
        {
            free_vip = None;
        }
        Ok(Vanished { elder, free_vip })
    }

    async fn found(
        &self,
        subject: &Subject,
        wanted: &Wanted,
        balancer: Arc<LoadBalancer>,
        owned: bool,
    ) -> Result<Found, Fault> {
        let mut found = Found { balancer, owned, ..Found::default() };
        if !found.balancer.status.is_locked() {
            found.tree = Some(self.balancers.tree(&found.balancer.id).await?);
        }
        found.peers = self.peers(subject, &found);
        let reads: Vec<_> =
            found.own_pools(subject, wanted).into_iter().map(|pool| self.balancers.members_of(pool)).collect();
        let members = match futures::future::try_join_all(reads).await {
            Err(error) if error.is_not_found() => {
                self.balancers.trees.remove(&found.balancer.id);
                self.balancers.read_balancer(&found.balancer.id).await?;
                return Err(Fault::Superseded);
            }
            other => other?,
        };
        found.members = members.into_iter().map(|members| (members.pool_id.clone(), members)).collect();
        Ok(found)
    }

    /// By the load balancer's tags, and by listeners': the Go controller could leave a sharer live but uncounted.
    fn peers(&self, subject: &Subject, found: &Found) -> Vec<Peer> {
        let (own, balancer) = (found.names(subject), &found.balancer);
        let is_other = |tag: &&String| tag.starts_with(names::PREFIX) && own.iter().all(|names| names.service != **tag);
        let on_listeners = found.tree.iter().flat_map(|tree| &tree.listeners).flat_map(|it| &it.settings.tags);
        let tags: BTreeSet<&String> = balancer.tags.iter().chain(on_listeners).filter(is_other).collect();
        let former_cluster = Qualified::parse(&balancer.name).map(|name| name.cluster).filter(|_| found.owned);
        let peer = |tag: &String| {
            let name = Qualified::parse(tag)
                .filter(|it| it.cluster == subject.cluster.name || Some(it.cluster) == former_cluster);
            let service = name.and_then(|name| self.services.get(&name.key())).map(|service| {
                let wanted = Wanted::parse(&service, &self.config);
                PeerService {
                    uid: service.id.uid.clone(),
                    namespace: service.id.namespace.clone(),
                    // One whose setting is unclear may be either, so nothing is opened or closed on its behalf.
                    internal: wanted.internal.resolve(Some(true)),
                    external: !wanted.internal.resolve(Some(false)),
                    protected: wanted.protected,
                    keeps_address: wanted.keeps_address(),
                    published: !service.ingress.is_empty(),
                    leaving: self.scope.intent(&service) == Intent::Remove && !wanted.protected,
                    share_with: wanted.share_with,
                }
            });
            Peer { tag: tag.clone(), service }
        };
        tags.into_iter().map(peer).filter(|peer| peer.service.is_some() || balancer.tags.contains(&peer.tag)).collect()
    }

    async fn claim_by_evidence(
        &self,
        subject: &Subject,
        wanted: &Wanted,
        balancer: &Arc<LoadBalancer>,
        pass: &mut Pass,
    ) -> Result<Claim, Fault> {
        let generated = names::is_generated(&balancer.name);
        let proof = if generated { balancer.id.clone() } else { format!("{}/{}", balancer.id, subject.uid()) };
        if self.proven().contains(&proof) {
            return Ok(if generated { Claim::Owned } else { Claim::Used });
        }
        if let Some(claim) = pass.claims.get(&balancer.id) {
            return Ok(claim.clone());
        }
        let vouches = |service: Arc<ServiceInfo>| {
            let other = Subject::new(service, subject.cluster.clone(), self.scope);
            other.records(balancer) && other.is_named_on(balancer)
        };
        let recorded = vouches(subject.service.clone()) || self.services.all().into_iter().any(vouches);
        let members = self.telling_members(subject, wanted, balancer, generated).await?;
        let claim = claim::by_evidence(subject, balancer, &self.weigh(balancer, &members, recorded).await?);
        match claim {
            Claim::Foreign(_) => drop(pass.claims.insert(balancer.id.clone(), claim.clone())),
            Claim::Owned | Claim::Used => drop(self.proven().insert(proof)),
        }
        Ok(claim)
    }

    /// All members of a generated load balancer; of a hand-made one, those that the Service would call its own.
    async fn telling_members(
        &self,
        subject: &Subject,
        wanted: &Wanted,
        balancer: &Arc<LoadBalancer>,
        generated: bool,
    ) -> Result<Vec<Member>, Fault> {
        let tree = self.balancers.tree(&balancer.id).await?;
        if balancer.status.is_locked() {
            self.balancers.trees.remove(&balancer.id);
        }
        let found = Found { balancer: balancer.clone(), tree: Some(tree.clone()), ..Found::default() };
        let pools = if generated { tree.pools.iter().collect() } else { found.own_pools(subject, wanted) };
        let mut members = Vec::new();
        for pool in pools {
            members.extend(self.balancers.members_of(pool).await?.list.iter().cloned());
        }
        Ok(members)
    }

    async fn weigh(&self, balancer: &LoadBalancer, members: &[Member], recorded: bool) -> Result<Evidence, Fault> {
        let (compute, region, nodes) = (&self.context.compute, self.context.cloud.region(), self.context.nodes.all());
        let our_servers: HashSet<&str> = nodes.iter().filter_map(|node| node.server_id(&region)).collect();
        let addresses = nodes
            .iter()
            .flat_map(|node| node.ips("InternalIP").chain(node.ips("ExternalIP")).map(move |ip| (ip, node)));
        let node_at: HashMap<_, _> = addresses.collect();
        self.network.refresh_subnets(self.started).await?;
        let places = members.iter().map(|it| (it.address, it.subnet_id.as_deref().unwrap_or(&balancer.vip_subnet_id)));
        let mut evidence = Evidence { recorded, members_are_nodes: !members.is_empty(), outsider: None };
        for (address, subnet) in places.collect::<BTreeSet<_>>() {
            let server = node_at.get(&address).map(|node| node.server_id(&region));
            let cached = server.flatten().and_then(|server| compute.ports.get(server));
            if cached.is_some_and(|it| it.ports.iter().any(|port| port.subnet_of(address) == Some(subnet))) {
                continue;
            }
            // A member can be given a subnet from which its own is only reached by routing.
            let routed = self.network.subnets.get(subnet).is_none_or(|it| !it.cidr.contains(&address));
            let mut ports = self.ports_at(address).await?;
            ports.retain(|port| port.is_of_a_server() && (routed || port.subnet_of(address) == Some(subnet)));
            let is_ours = |port: &Port| our_servers.contains(port.device_id.as_str()) || server == Some(None);
            if ports.iter().any(is_ours) {
                continue;
            }
            evidence.members_are_nodes = false;
            for port in ports {
                // Amphorae hold such ports too, but are no servers of this project.
                if let Some(server) = self.context.cloud.server(&port.device_id).await? {
                    evidence.outsider = Some(format!("{address} ({})", server.name));
                    return Ok(evidence);
                }
            }
        }
        Ok(evidence)
    }

    async fn ports_at(&self, address: IpAddr) -> Result<Vec<Port>, Fault> {
        let mut ports = self.context.cloud.ports(&[("fixed_ips", &format!("ip_address={address}"))]).await?;
        ports.retain(|port| port.subnet_of(address).is_some());
        Ok(ports)
    }
}
