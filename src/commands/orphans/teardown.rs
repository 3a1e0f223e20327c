//! Whether a cluster is really gone. Neither the operator's word nor a kubeconfig proves it; only the cloud does.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::backend;
use super::scope::ClusterState;
use super::search::Search;
use super::tagged::{self, Tagged};
use super::usage::ServiceUsage;
use crate::balancer::tags;
use crate::cloud::CloudScope;
use crate::commands::operator::Kubernetes;
use crate::kubernetes::error::describe;
use crate::kubernetes::identity::{self, IdentityError};
use crate::kubernetes::{self, client};
use crate::model::ids::ClusterId;
use crate::model::words::short_list;
use crate::openstack;
use crate::openstack::octavia::LoadBalancer;

const CANNOT_TELL: &str = "cannot tell whether the cluster is gone, so nothing was deleted";

/// Why a teardown does not begin.
#[derive(Debug, thiserror::Error)]
pub enum TeardownError {
    #[error(
        "--teardown needs the identity of the cluster that is gone; see docs/guides/removing-a-cluster.md. \
         The owners of this project's load balancers, which may well be alive: {}",
        some_or_none(owners)
    )]
    NoIdentity { owners: BTreeSet<ClusterId> },
    #[error("cluster {cluster_id} is not gone: it answers at {server}")]
    ClusterAnswers { cluster_id: ClusterId, server: String },
    #[error(
        "cluster {cluster_id} is not gone, as its servers exist, so nothing was deleted: {evidence}; see \
         docs/explanation/ownership.md"
    )]
    ServersExist { cluster_id: ClusterId, evidence: String },
    #[error("{CANNOT_TELL}: {evidence}; see docs/explanation/ownership.md")]
    UnknownAddresses { evidence: String },
    #[error("{CANNOT_TELL}: {0}")]
    Kubeconfig(#[source] client::ConnectError),
    #[error("{CANNOT_TELL}: {}", describe(.0))]
    ApiServer(#[source] Box<kube::Error>),
    #[error("{CANNOT_TELL}: {0}")]
    ReadIdentity(#[source] IdentityError),
    #[error("{CANNOT_TELL}: {0}")]
    ListServices(#[source] kubernetes::Error),
    #[error("{CANNOT_TELL}: {0}")]
    ReadCloud(#[source] openstack::Error),
}

fn some_or_none(owners: &BTreeSet<ClusterId>) -> String {
    if owners.is_empty() { "none".to_owned() } else { short_list(owners.iter().map(ClusterId::to_string)) }
}

/// The error for a teardown without `--cluster-id`, with the identities that the operator may mean.
pub async fn ask_for_identity(clouds: &[Arc<CloudScope>]) -> TeardownError {
    let mut owners = BTreeSet::new();
    for cloud in clouds {
        for balancer in cloud.client.load_balancers(&[]).await.unwrap_or_default() {
            owners.extend(tags::OWNER.first(&tags::of_load_balancer(&balancer)).map(ClusterId::from));
        }
    }
    TeardownError::NoIdentity { owners }
}

pub async fn refuse_if_alive(search: &Search<'_>) -> Result<(), TeardownError> {
    if let ClusterState::Gone { at_hand: Some(kubernetes) } = &search.scope.cluster {
        refuse_if_it_is_at_hand(search, kubernetes).await?;
    }
    if search.scope.taking_over {
        return Ok(());
    }
    let all_tagged = tagged::read_all(search).await.map_err(TeardownError::ReadCloud)?;
    refuse_if_servers_may_exist(&search.scope.identity.id, &all_tagged)
}

async fn refuse_if_it_is_at_hand(search: &Search<'_>, kubernetes: &Kubernetes) -> Result<(), TeardownError> {
    let cluster = &search.scope.identity;
    let id_at_hand = identity::read(&kubernetes.client).await.map_err(TeardownError::ReadIdentity)?;
    let services = kubernetes.list_services().await.map_err(TeardownError::ListServices)?;
    let usage = ServiceUsage::of(&services, cluster, &search.scope.cloud.load_balancer_config);
    let balancers = search.read_balancers().await.map_err(TeardownError::ReadCloud)?;

    // A cluster that runs with --cluster-id is known by its Services.
    let has_our_services = balancers.iter().any(|balancer| is_owned_and_used(balancer, &cluster.id, &usage));
    if id_at_hand == cluster.id || has_our_services {
        return Err(TeardownError::ClusterAnswers {
            cluster_id: cluster.id.clone(),
            server: kubernetes.server.clone(),
        });
    }
    Ok(())
}

fn is_owned_and_used(balancer: &LoadBalancer, cluster_id: &ClusterId, usage: &ServiceUsage) -> bool {
    let balancer_tags = tags::of_load_balancer(balancer);
    tags::OWNER.has(&balancer_tags, cluster_id) && usage.has_a_service_in(&balancer_tags)
}

/// A stopped server counts too, as it can be started again.
fn refuse_if_servers_may_exist(cluster_id: &ClusterId, all_tagged: &[Tagged]) -> Result<(), TeardownError> {
    let mut servers = BTreeSet::new();
    let mut unknown_addresses = BTreeSet::new();
    for Tagged { resource, backends } in all_tagged {
        if let Some(server) = backend::servers(backends).next() {
            servers.insert(format!("{resource} leads to server {}", server.id));
        }
        if let Some(address) = backend::first_unknown_address(backends) {
            unknown_addresses
                .insert(format!("these credentials cannot see who has {address}, to which {resource} leads"));
        }
    }
    if !servers.is_empty() {
        return Err(TeardownError::ServersExist { cluster_id: cluster_id.clone(), evidence: short_list(servers) });
    }
    if !unknown_addresses.is_empty() {
        return Err(TeardownError::UnknownAddresses { evidence: short_list(unknown_addresses) });
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cluster_is_gone_only_if_all_that_it_tagged_leads_to_unused_addresses() {
        for (members, expected) in [
            ("", None),
            ("unused", None),
            (
                "unseen stopped",
                Some(
                    "cluster us is not gone, as its servers exist, so nothing was deleted: load balancer a leads to \
                     server stopped; see docs/explanation/ownership.md",
                ),
            ),
            (
                "unused unseen",
                Some(
                    "cannot tell whether the cluster is gone, so nothing was deleted: these credentials cannot see \
                     who has 192.168.0.5, to which load balancer a leads; see docs/explanation/ownership.md",
                ),
            ),
        ] {
            let refusal = refuse_if_servers_may_exist(&"us".into(), &[Tagged::load_balancer(members)]).err();
            assert_eq!(refusal.map(|error| error.to_string()).as_deref(), expected, "{members}");
        }
    }
}
