//! Choosing between an application credential and a password by which one sees this cluster's servers.
//!
//! Given both, the Go controller used the password and so the user's default project. The application credential is
//! preferred here, but not at the price of moving a live cluster to a project that holds none of it.

use std::collections::BTreeSet;

use k8s_openapi::api::core::v1::Node;
use kube::api::ListParams;
use kube::{Api, Client};

use crate::config::{Access, Login};
use crate::kubernetes::client::describe;
use crate::openstack::{Call, Cloud, Error, Named, Service};

/// A sample tells projects apart as well as all Nodes would.
const SAMPLED_NODES: u32 = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Evidence {
    None,
    /// All that a Node offers before it is initialised, if its system UUID is not the server's id.
    ByName,
    ById,
}

/// What the Nodes say about their servers.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Traces {
    ids: BTreeSet<String>,
    names: BTreeSet<String>,
}

impl Traces {
    pub async fn read(kubernetes: Option<&Client>) -> Result<Self, String> {
        let Some(client) = kubernetes else { return Ok(Self::default()) };
        let nodes = Api::<Node>::all(client.clone()).list(&ListParams::default().limit(SAMPLED_NODES)).await;
        Ok(Self::of(nodes.map_err(|error| format!("cannot list Nodes: {}", describe(&error)))?.items))
    }

    fn of(nodes: Vec<Node>) -> Self {
        let mut traces = Self::default();
        for node in nodes {
            let provider_id = node.spec.and_then(|spec| spec.provider_id).unwrap_or_default();
            let system_uuid = node.status.and_then(|status| status.node_info).map(|info| info.system_uuid);
            let ids = provider_id.rsplit('/').next().into_iter().chain(system_uuid.as_deref());
            traces.ids.extend(ids.filter(|id| !id.is_empty()).map(str::to_lowercase));
            traces.names.extend(node.metadata.name.as_deref().map(host_name));
        }
        traces
    }

    fn evidence_in(&self, servers: &[Named]) -> Evidence {
        if servers.iter().any(|server| self.ids.contains(&server.id.to_lowercase())) {
            Evidence::ById
        } else if servers.iter().any(|server| self.names.contains(&host_name(&server.name))) {
            Evidence::ByName
        } else {
            Evidence::None
        }
    }

    async fn evidence(&self, cloud: &Cloud) -> Result<Evidence, Error> {
        match cloud.list(Call::get(Service::Compute, "server_list", &["servers"]), "servers").await {
            Ok(servers) => Ok(self.evidence_in(&servers)),
            Err(error) if error.is_missing_endpoint() || error.status() == Some(403) => Ok(Evidence::None),
            Err(error) => Err(error),
        }
    }
}

fn host_name(name: &str) -> String {
    name.split('.').next().unwrap_or(name).to_lowercase()
}

pub(super) async fn choose_once(
    cloud: &Cloud,
    access: &Access,
    kubernetes: Option<&Client>,
) -> Result<Evidence, String> {
    choose(cloud, access, &Traces::read(kubernetes).await?).await.map_err(|error| error.to_string())
}

/// Moves `cloud` to a later login of `access`, if there is better evidence of this cluster in that one's project.
pub(super) async fn choose(cloud: &Cloud, access: &Access, traces: &Traces) -> Result<Evidence, Error> {
    let preferred = cloud.identity().await?;
    if traces.names.is_empty() {
        return Ok(Evidence::None);
    }
    let (mut best, mut better) = (traces.evidence(cloud).await?, None);
    let is_earlier = |login: &&Login| **login != preferred.login;
    for login in access.logins.iter().skip_while(is_earlier).skip(1) {
        if best == Evidence::ById {
            break;
        }
        let other = cloud.candidate(Access { logins: vec![login.clone()], ..access.clone() })?;
        let identity = match other.identity().await {
            Ok(identity) if identity.project.id == preferred.project.id => continue,
            Err(error) if error.is_refused_login() => continue,
            outcome => outcome?,
        };
        let evidence = traces.evidence(&other).await?;
        if evidence > best {
            (best, better) = (evidence, Some((other, identity)));
        }
    }
    if let Some((other, identity)) = better {
        tracing::warn!(
            "this cluster's servers are in project {}, not in {}; using {} in place of {}",
            identity.project,
            preferred.project,
            identity.login,
            preferred.login
        );
        cloud.adopt(&other);
    }
    Ok(best)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_id_is_better_evidence_than_a_name_and_a_prefix_is_none() {
        let nodes = json!([
            {"metadata": {"name": "worker-1.novalocal"}},
            {"metadata": {"name": "worker-2"}, "spec": {"providerID": "openstack://one/id-2"}},
            {"metadata": {"name": "worker-3"}, "status": {"nodeInfo": {"systemUUID": "ID-3"}}},
        ]);
        let traces = Traces::of(serde_json::from_value(nodes).unwrap());
        for (id, name, expected) in [
            ("id-2", "renamed", Evidence::ById),
            ("id-3", "renamed", Evidence::ById),
            ("other", "Worker-1.example.org", Evidence::ByName),
            ("other", "worker-10", Evidence::None),
            ("", "", Evidence::None),
        ] {
            assert_eq!(traces.evidence_in(&[Named { id: id.into(), name: name.into() }]), expected, "{id} {name}");
        }
    }
}
