//! What the reconcilers keep of a Node.

use std::collections::BTreeMap;
use std::net::IpAddr;

use ipnet::IpNet;
use jiff::Timestamp;
use k8s_openapi::api::core::v1::{Node, NodeAddress, Taint};

use super::object::ObjectId;
use super::watch::Mirrored;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct NodeInfo {
    pub id: ObjectId,
    pub created: Timestamp,
    pub deleting: bool,
    pub labels: BTreeMap<String, String>,
    /// Only those that a reconciler reads.
    pub annotations: BTreeMap<String, String>,
    pub provider_id: String,
    pub system_uuid: String,
    pub taints: Vec<Taint>,
    pub pod_cidrs: Vec<IpNet>,
    pub addresses: Vec<NodeAddress>,
    pub ready: bool,
    /// Status and reason of the `NetworkUnavailable` condition.
    pub network_unavailable: Option<(String, String)>,
}

impl NodeInfo {
    pub fn has_taint(&self, key: &str) -> bool {
        self.taints.iter().any(|taint| taint.key == key)
    }

    /// The addresses of one type, such as `InternalIP`, in their order.
    pub fn ips<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = IpAddr> + 'a {
        self.addresses.iter().filter(move |entry| entry.type_ == kind).filter_map(|entry| entry.address.parse().ok())
    }

    /// The id of the server that this Node is known to be, if it is one of `region`.
    pub fn server_id(&self, region: &str) -> Option<&str> {
        let path = self.provider_id.strip_prefix("openstack://").unwrap_or(&self.provider_id);
        let (its_region, id) = path.split_once('/')?;
        (!id.is_empty() && !id.contains('/') && (its_region.is_empty() || its_region == region)).then_some(id)
    }
}

impl Mirrored for NodeInfo {
    type Source = Node;

    fn trim(node: Node) -> Option<Self> {
        let (spec, status) = (node.spec.unwrap_or_default(), node.status.unwrap_or_default());
        let conditions = status.conditions.unwrap_or_default();
        let condition = |kind: &str| conditions.iter().find(|condition| condition.type_ == kind);
        let id = ObjectId::new("Node", &node.metadata);
        let mut annotations = node.metadata.annotations.unwrap_or_default();
        annotations.retain(|key, _| key == "alpha.kubernetes.io/provided-node-ip" || key.contains(".openstack.org/"));
        Some(Self {
            id,
            created: node.metadata.creation_timestamp.map(|time| time.0).unwrap_or_default(),
            deleting: node.metadata.deletion_timestamp.is_some(),
            labels: node.metadata.labels.unwrap_or_default(),
            annotations,
            provider_id: spec.provider_id.unwrap_or_default(),
            system_uuid: status.node_info.map(|info| info.system_uuid).unwrap_or_default(),
            taints: spec.taints.unwrap_or_default(),
            pod_cidrs: spec.pod_cidrs.iter().flatten().filter_map(|cidr| cidr.parse().ok()).collect(),
            addresses: status.addresses.unwrap_or_default(),
            ready: condition("Ready").is_some_and(|ready| ready.status == "True"),
            network_unavailable: condition("NetworkUnavailable")
                .map(|found| (found.status.clone(), found.reason.clone().unwrap_or_default())),
        })
    }

    fn id(&self) -> &ObjectId {
        &self.id
    }
}
