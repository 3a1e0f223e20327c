//! Reads the cloud and the cluster for the search. The cloud comes first, so that whatever a controller creates
//! meanwhile is for a Service that the later list shows.

use std::collections::HashSet;
use std::net::IpAddr;
use std::sync::Arc;

use super::classify::{Judge, Snapshot};
use super::item::{Item, Kind};
use super::needs::Needs;
use crate::commands::operator::Kubernetes;
use crate::config::LoadBalancerConfig;
use crate::load_balancers::ownership::Cluster;
use crate::openstack::neutron::Port;
use crate::openstack::{Cloud, Error};

pub struct Search<'a> {
    pub cloud: &'a Cloud,
    pub config: &'a LoadBalancerConfig,
    pub cluster: Cluster,
    /// `None` for a teardown.
    pub living: Option<Living<'a>>,
}

pub struct Living<'a> {
    pub kubernetes: &'a Kubernetes,
    /// The ports of the project's servers that are not this cluster's Nodes.
    pub outside_ports: Vec<Port>,
}

pub struct Survey {
    pub seen: Snapshot,
    pub needs: Needs,
}

impl Search<'_> {
    /// Everything, or only what the verdict on one item rests on.
    pub async fn survey(&self, only: Option<&Item>) -> Result<Survey, String> {
        let mut seen = self.read_cloud(only).await.map_err(|error| error.to_string())?;
        let Some(living) = &self.living else { return Ok(Survey { seen, needs: Needs::default() }) };
        let needs = Needs::of(&living.kubernetes.services().await?, &self.cluster, self.config);

        let suspects = Judge { cluster: &self.cluster, needs: &needs, seen: &seen, teardown: false }.items();
        for suspect in suspects.into_iter().filter(|suspect| only.is_none_or(|only| only.id == suspect.id)) {
            let outsider = self.outsider(&suspect, &living.outside_ports).await.map_err(|error| error.to_string())?;
            seen.outsiders.extend(outsider.map(|server| (suspect.id, format!("server {server}"))));
        }
        Ok(Survey { seen, needs })
    }

    pub fn judge<'a>(&'a self, survey: &'a Survey) -> Judge<'a> {
        Judge { cluster: &self.cluster, needs: &survey.needs, seen: &survey.seen, teardown: self.living.is_none() }
    }

    async fn read_cloud(&self, only: Option<&Item>) -> Result<Snapshot, Error> {
        // An administrator's lists would hold every project's resources.
        let project = self.cloud.project_id().await?;
        let in_project = [("project_id", project.as_str())];
        let wants = |kind| only.is_none_or(|item| item.kind == kind);
        let mut seen = Snapshot::default();
        match self.cloud.load_balancers(&in_project).await {
            Err(error) if error.is_missing_endpoint() => {}
            balancers => {
                seen.balancers = balancers?;
                seen.listeners = match only.filter(|item| item.kind <= Kind::LoadBalancer) {
                    Some(item) if seen.balancers.iter().all(|balancer| balancer.id != item.id) => Vec::new(),
                    Some(item) => self.cloud.listeners(&[("load_balancer_id", &item.id)]).await?,
                    None => self.cloud.listeners(&in_project).await?,
                };
            }
        }
        if wants(Kind::FloatingIp) {
            seen.floating_ips = self.cloud.floating_ips(&in_project).await?;
        }
        if wants(Kind::SecurityGroup) {
            seen.security_groups = self.cloud.security_groups(&in_project).await?;
        }
        Ok(seen)
    }

    /// The id of a server outside this cluster that the suspect serves.
    async fn outsider(&self, suspect: &Item, outside: &[Port]) -> Result<Option<String>, Error> {
        let port = match suspect.kind {
            _ if outside.is_empty() => None,
            Kind::SecurityGroup => outside.iter().find(|port| port.security_groups.contains(&suspect.id)),
            Kind::LoadBalancer => {
                let members = self.members(&suspect.id).await?;
                outside.iter().find(|port| {
                    let is_member = |address, subnet: &String| {
                        members.contains(&(address, Some(subnet.as_str().into()))) || members.contains(&(address, None))
                    };
                    port.fixed_ips.iter().any(|fixed| is_member(fixed.ip_address, &fixed.subnet_id))
                })
            }
            _ => None,
        };
        Ok(port.map(|port| port.device_id.clone()))
    }

    async fn members(&self, balancer: &str) -> Result<HashSet<(IpAddr, Option<Arc<str>>)>, Error> {
        let mut all = HashSet::new();
        for pool in self.cloud.pools(&[("loadbalancer_id", balancer)]).await? {
            match self.cloud.members(&pool.id).await {
                Err(error) if error.is_not_found() => {}
                members => all.extend(members?.into_iter().map(|member| (member.address, member.subnet_id))),
            }
        }
        Ok(all)
    }
}
