//! Reads what a classification rests on.
//!
//! The cloud is read before the cluster, so that whatever a controller creates meanwhile is for a Service that the
//! later list shows. Every read is direct: nothing here comes from a cache.

use std::collections::BTreeSet;

use super::addresses::Addresses;
use super::backend::Backend;
use super::classify::{ClassifyInput, OwnParts, classify};
use super::item::Item;
use super::resource::Resource;
use super::scope::{ClusterState, SearchScope};
use super::snapshot::Snapshot;
use super::topology::Topology;
use super::usage::ServiceUsage;
use crate::balancer::stored_certificate::StoredCertificate;
use crate::cloud::inventory::certificates::NAME_PREFIX;
use crate::kubernetes;
use crate::model::ids::LoadBalancerId;
use crate::openstack;
use crate::openstack::octavia::{Listener, LoadBalancer, Pool};

/// Each cause says itself what was tried.
#[derive(Debug, thiserror::Error)]
pub enum SearchError {
    #[error(transparent)]
    Cloud(#[from] openstack::Error),
    #[error(transparent)]
    Services(#[from] kubernetes::Error),
}

pub struct Search<'a> {
    pub scope: &'a SearchScope,
    pub topology: Topology,
    /// See [`ClassifyInput::clone_evidence`].
    pub clone_evidence: Option<String>,
}

pub struct Observed {
    pub snapshot: Snapshot,
    pub usage: ServiceUsage,
}

/// How much is read.
#[derive(Clone, Copy)]
pub enum Extent<'a> {
    Everything,
    /// Only what the class of this resource rests on.
    For(&'a Resource),
}

impl<'a> Extent<'a> {
    /// The one load balancer whose listeners and members matter. A floating IP or a security group may depend on any.
    fn only_balancer(self) -> Option<&'a LoadBalancerId> {
        match self {
            Self::Everything => None,
            Self::For(resource) => resource.balancer_id(),
        }
    }

    fn needs_backends_of(self, candidate: &Resource) -> bool {
        self.only_balancer().is_none_or(|id| candidate.balancer_id() == Some(id))
    }

    fn needs_security_groups(self) -> bool {
        matches!(self, Self::Everything | Self::For(Resource::SecurityGroup(_)))
    }

    fn needs_certificates(self) -> bool {
        matches!(self, Self::Everything | Self::For(Resource::Certificate(_)))
    }
}

impl Search<'_> {
    /// The load balancers, floating IPs, security groups and certificates to list.
    pub async fn items(&self) -> Result<Vec<Item>, SearchError> {
        let observed = self.observe(Extent::Everything).await?;
        Ok(classify(&self.input(&observed)))
    }

    pub async fn observe(&self, extent: Extent<'_>) -> Result<Observed, SearchError> {
        let certificates = if extent.needs_certificates() { self.read_certificates().await } else { Vec::new() };
        let snapshot = Snapshot { certificates, ..self.read_snapshot(extent).await? };
        let usage = self.read_usage().await?;
        let mut observed = Observed { snapshot, usage };
        // Members cost a call for each pool, so a first classification without them picks the candidates.
        for candidate in classify(&self.input(&observed)) {
            if extent.needs_backends_of(&candidate.resource) {
                self.add_backends(&mut observed, candidate.resource).await?;
            }
        }
        Ok(observed)
    }

    pub fn input<'a>(&'a self, observed: &'a Observed) -> ClassifyInput<'a> {
        ClassifyInput {
            cluster: &self.scope.identity,
            usage: &observed.usage,
            snapshot: &observed.snapshot,
            teardown: self.scope.is_teardown(),
            taking_over: self.scope.taking_over,
            clone_evidence: self.clone_evidence.as_deref(),
        }
    }

    /// Without backends and certificates.
    pub async fn read_snapshot(&self, extent: Extent<'_>) -> Result<Snapshot, openstack::Error> {
        let client = &self.scope.cloud.client;
        // An administrator's lists would hold every project's resources.
        let project = client.project_id().await?;
        let in_project = [("project_id", project.as_str())];

        let mut snapshot = Snapshot { balancers: self.read_balancers().await?, ..Snapshot::default() };
        if let Some(id) = extent.only_balancer() {
            if snapshot.balancer(id).is_some() {
                snapshot.listeners = client.listeners(&[("load_balancer_id", id.as_str())]).await?;
            }
        } else if !snapshot.balancers.is_empty() {
            snapshot.listeners = client.listeners(&in_project).await?;
        }
        snapshot.floating_ips = client.floating_ips(&in_project).await?;
        if extent.needs_security_groups() {
            snapshot.security_groups = client.security_groups(&in_project).await?;
        }
        Ok(snapshot)
    }

    /// Empty on a cloud without Octavia.
    pub async fn read_balancers(&self) -> Result<Vec<LoadBalancer>, openstack::Error> {
        let client = &self.scope.cloud.client;
        let project = client.project_id().await?;
        match client.load_balancers(&[("project_id", project.as_str())]).await {
            Err(error) if error.is_missing_endpoint() => Ok(Vec::new()),
            listed => listed,
        }
    }

    /// Many clouds have no Barbican, and many credentials no right to it. That hides no other kind of orphan.
    async fn read_certificates(&self) -> Vec<StoredCertificate> {
        match self.scope.cloud.client.secrets(NAME_PREFIX).await {
            Ok(secrets) => secrets.iter().filter_map(StoredCertificate::of).collect(),
            Err(error) => {
                if !error.is_missing_endpoint() && !error.is_forbidden() {
                    tracing::warn!("certificates in Barbican are not listed: {error}");
                }
                Vec::new()
            }
        }
    }

    async fn read_usage(&self) -> Result<ServiceUsage, kubernetes::Error> {
        let mut usage = ServiceUsage::default();
        match &self.scope.cluster {
            ClusterState::Running { kubernetes, .. } => {
                let services = kubernetes.list_services().await?;
                usage = ServiceUsage::of(&services, &self.scope.identity, &self.scope.cloud.load_balancer_config);
                usage.note_other_clouds(&services, &self.scope.cloud.location.to_string());
                usage.addresses = Addresses::read(&kubernetes.client).await?;
            }
            ClusterState::Gone { at_hand: Some(another) } => usage.addresses = Addresses::read(&another.client).await?,
            ClusterState::Gone { at_hand: None } => {}
        }
        Ok(usage)
    }

    async fn add_backends(&self, observed: &mut Observed, candidate: Resource) -> Result<(), openstack::Error> {
        match candidate {
            Resource::LoadBalancer(id) => {
                let backends = self.read_backends(&id).await?;
                observed.snapshot.balancer_backends.insert(id, backends);
            }
            Resource::Listeners(id) => {
                let input = self.input(observed);
                let parts = input.snapshot.balancer(&id).and_then(|balancer| OwnParts::of(&input, balancer));
                let listeners = parts.map(|parts| parts.listeners).unwrap_or_default();
                let backends = self.read_backends_behind(&id, &listeners).await?;
                observed.snapshot.balancer_backends.insert(id, backends);
            }
            Resource::SecurityGroup(id) => {
                let backends = self.topology.backends_of_group(&id);
                observed.snapshot.group_backends.insert(id, backends);
            }
            Resource::FloatingIp(_) | Resource::Certificate(_) | Resource::Routing(_) => {}
        }
        Ok(())
    }

    /// Of the whole load balancer.
    pub async fn read_backends(&self, id: &LoadBalancerId) -> Result<Vec<Backend>, openstack::Error> {
        let pools = self.read_pools(id).await?;
        self.read_backends_of_pools(&pools).await
    }

    /// Of some of its listeners.
    pub async fn read_backends_behind(
        &self,
        id: &LoadBalancerId,
        listeners: &[&Listener],
    ) -> Result<Vec<Backend>, openstack::Error> {
        let mut pools = self.read_pools(id).await?;
        pools.retain(|pool| listeners.iter().any(|listener| pool.listeners.contains(&listener.id)));
        self.read_backends_of_pools(&pools).await
    }

    async fn read_pools(&self, id: &LoadBalancerId) -> Result<Vec<Pool>, openstack::Error> {
        self.scope.cloud.client.pools(&[("loadbalancer_id", id.as_str())]).await
    }

    async fn read_backends_of_pools(&self, pools: &[Pool]) -> Result<Vec<Backend>, openstack::Error> {
        let mut addresses = BTreeSet::new();
        for pool in pools {
            match self.scope.cloud.client.members(&pool.id).await {
                Ok(members) => {
                    addresses.extend(members.iter().map(|member| (member.address, member.subnet_id.clone())))
                }
                Err(error) if error.is_not_found() => {}
                Err(error) => return Err(error),
            }
        }
        let mut backends = Vec::new();
        for (address, subnet_id) in addresses {
            backends.extend(self.topology.backends_of_member(address, subnet_id.as_ref()));
        }
        Ok(backends)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_look_reads_what_its_resource_depends_on() {
        let balancer = Resource::LoadBalancer("a".into());
        let listeners = Resource::Listeners("a".into());
        let another = Resource::LoadBalancer("b".into());
        let ip = Resource::FloatingIp("ip".into());
        let group = Resource::SecurityGroup("g".into());
        for (extent, reads_backends, reads_groups) in [
            (Extent::Everything, [true, true], true),
            (Extent::For(&balancer), [true, false], false),
            (Extent::For(&listeners), [true, false], false),
            (Extent::For(&ip), [true, true], false),
            (Extent::For(&group), [true, true], true),
        ] {
            assert_eq!([&balancer, &another].map(|candidate| extent.needs_backends_of(candidate)), reads_backends);
            assert_eq!(extent.needs_security_groups(), reads_groups);
        }
    }
}
