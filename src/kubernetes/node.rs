//! What the controllers keep of a Node.

use std::collections::BTreeMap;
use std::fmt;
use std::net::IpAddr;

use ipnet::IpNet;
use jiff::Timestamp;
use k8s_openapi::api::core::v1::{Node, NodeAddress, NodeCondition, Taint};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use serde_json::{Value, json};

use super::object::ObjectId;
use super::provider_id::{ProviderId, ProviderIdError};
use super::store::Trimmed;
use crate::model::cloud_name::CloudName;
use crate::model::ids::{ProjectId, ServerId};

pub const UNINITIALIZED: &str = "node.cloudprovider.kubernetes.io/uninitialized";
pub const SHUTDOWN: &str = "node.cloudprovider.kubernetes.io/shutdown";
pub const PROVIDED_IP: &str = "alpha.kubernetes.io/provided-node-ip";
pub const NETWORK_UNAVAILABLE: &str = "NetworkUnavailable";

/// Our own annotations and condition. They are on Nodes in the field, so they cannot be renamed.
pub const STORED_SERVER: &str = "node.openstack.org/server-id";
pub const STORED_SCOPE: &str = "node.openstack.org/project";
pub const STORED_REGION: &str = "node.openstack.org/region";
pub const STORED_ENDPOINT: &str = "node.openstack.org/compute-endpoint";
pub const STORED_CLOUD: &str = "node.openstack.org/cloud";
pub const PROBLEM: &str = "OpenStackProblem";

/// Where servers are looked for. Regions share project ids, so the project alone does not say.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ServerScope {
    /// As configured; may be empty.
    pub region: String,
    pub project: ProjectId,
    /// The region in use, also if none is configured.
    pub catalog_region: String,
    pub compute_endpoint: String,
}

impl fmt::Display for ServerScope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.region.is_empty() {
            write!(f, "{}/", self.region)?;
        }
        f.write_str(self.project.as_str())
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Condition {
    pub status: String,
    pub reason: String,
    pub message: String,
}

/// When the Ready condition was last renewed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Heartbeat(pub Option<Timestamp>);

/// All are equal, so that a renewal is no change to the Node.
impl PartialEq for Heartbeat {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct NodeInfo {
    pub id: ObjectId,
    pub created: Timestamp,
    pub deleting: bool,
    pub labels: BTreeMap<String, String>,
    /// Only those that a controller reads.
    pub annotations: BTreeMap<String, String>,
    pub provider_id: ProviderId,
    /// The annotation [`STORED_SERVER`], unless it is empty. [`NodeInfo::annotate`] keeps the two in step.
    pub stored_server: Option<ServerId>,
    pub system_uuid: String,
    pub taints: Vec<Taint>,
    /// `spec.unschedulable`.
    pub cordoned: bool,
    /// The condition `Terminating` is true, which Gardener sets before it drains a Node.
    pub terminating: bool,
    pub pod_cidrs: Vec<IpNet>,
    pub addresses: Vec<NodeAddress>,
    pub ready: bool,
    /// When the Ready condition last changed.
    pub ready_changed: Option<Timestamp>,
    /// The Ready condition is `Unknown` or missing. A kubelet that says `False` is not silent.
    pub silent: bool,
    pub heartbeat: Heartbeat,
    /// A kubelet registered the Node, and not a person or another program.
    pub has_kubelet: bool,
    pub network_unavailable: Option<Condition>,
    /// The [`PROBLEM`] condition.
    pub problem: Option<Condition>,
    /// The cloud in which this process has found it. It is kept in memory only; see `controllers/node/which_cloud/`.
    pub cloud: Option<CloudName>,
}

impl NodeInfo {
    pub fn has_address(&self, ip: IpAddr) -> bool {
        self.addresses.iter().any(|entry| entry.address.parse() == Ok(ip))
    }

    pub fn has_taint(&self, key: &str) -> bool {
        self.taints.iter().any(|taint| taint.key == key)
    }

    /// The addresses of one type, such as `InternalIP`, in their order.
    pub fn ips<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = IpAddr> + 'a {
        self.addresses.iter().filter(move |entry| entry.type_ == kind).filter_map(|entry| entry.address.parse().ok())
    }

    pub fn is_uninitialised(&self) -> bool {
        self.has_taint(UNINITIALIZED)
    }

    /// The id of the server that this Node is known to be, if it is one of `region`.
    pub fn server_id(&self, region: &str) -> Option<&ServerId> {
        if self.provider_id.is_empty() {
            return self.stored_server.as_ref();
        }
        self.provider_id.server_id(region).ok()
    }

    /// The `systemUUID` as Nova would spell it, if it could be a server's id.
    pub fn system_server_id(&self) -> Option<ServerId> {
        let uuid = uuid::Uuid::try_parse(self.system_uuid.trim()).ok()?;
        // Firmware without a UUID reports all zeros or all ones.
        if uuid.is_nil() || uuid.is_max() {
            return None;
        }
        Some(uuid.to_string().into())
    }

    /// The same, if the Node names a server and that has another id.
    pub fn other_system_id(&self, region: &str) -> Option<ServerId> {
        let named = self.server_id(region)?;
        // The usual case, which needs no parsing.
        if named.as_str().eq_ignore_ascii_case(&self.system_uuid) {
            return None;
        }
        self.system_server_id().filter(|system_id| !system_id.eq_ignore_ascii_case(named))
    }

    /// Another provider's or region's Node.
    pub fn is_foreign(&self, region: &str) -> bool {
        matches!(self.provider_id.server_id(region), Err(ProviderIdError::OtherProvider | ProviderIdError::OtherRegion))
    }

    pub fn annotate(&mut self, key: &str, value: String) {
        self.annotations.insert(key.to_owned(), value);
        self.stored_server = stored_server(&self.annotations);
    }

    /// The [`ServerScope`], as text, in which the Node's server was last seen.
    pub fn stored_scope(&self) -> Option<&str> {
        non_empty(&self.annotations, STORED_SCOPE)
    }

    pub fn stored_region(&self) -> Option<&str> {
        non_empty(&self.annotations, STORED_REGION)
    }

    /// The name that the cloud had in which its server was last seen. Only a process with named clouds stores it.
    pub fn stored_cloud(&self) -> Option<CloudName> {
        non_empty(&self.annotations, STORED_CLOUD).map(CloudName::from)
    }

    /// The same, or the default cloud for a Node that was matched while that was the only one.
    pub fn recorded_cloud(&self) -> Option<CloudName> {
        self.stored_cloud().or_else(|| self.stored_scope().map(|_| CloudName::default()))
    }

    pub fn stored_endpoint(&self) -> Option<&str> {
        non_empty(&self.annotations, STORED_ENDPOINT)
    }
}

fn stored_server(annotations: &BTreeMap<String, String>) -> Option<ServerId> {
    non_empty(annotations, STORED_SERVER).map(ServerId::from)
}

fn non_empty<'a>(annotations: &'a BTreeMap<String, String>, key: &str) -> Option<&'a str> {
    annotations.get(key).map(String::as_str).filter(|value| !value.is_empty())
}

/// A strategic merge patch that sets or removes one condition and leaves the others alone.
pub fn condition_patch(kind: &str, condition: Option<&Condition>) -> Value {
    let now = Time(Timestamp::now());
    let entry = match condition {
        Some(Condition { status, reason, message }) => json!({
            "type": kind, "status": status, "reason": reason, "message": message,
            "lastHeartbeatTime": now, "lastTransitionTime": now,
        }),
        None => json!({"type": kind, "$patch": "delete"}),
    };
    json!({"status": {"conditions": [entry]}})
}

impl Trimmed for NodeInfo {
    type Source = Node;

    fn trim(node: Node) -> Option<Self> {
        let spec = node.spec.unwrap_or_default();
        let status = node.status.unwrap_or_default();
        let system = status.node_info.unwrap_or_default();
        let conditions = status.conditions.unwrap_or_default();
        let find_condition = |kind: &str| conditions.iter().find(|condition| condition.type_ == kind);
        let ready = find_condition("Ready");
        let last_heartbeat = ready.and_then(|ready| ready.last_heartbeat_time.as_ref());
        let id = ObjectId::new("Node", &node.metadata);
        let mut annotations = node.metadata.annotations.unwrap_or_default();
        annotations.retain(|key, _| key == PROVIDED_IP || key.contains(".openstack.org/"));
        Some(Self {
            id,
            created: node.metadata.creation_timestamp.map(|time| time.0).unwrap_or_default(),
            deleting: node.metadata.deletion_timestamp.is_some(),
            labels: node.metadata.labels.unwrap_or_default(),
            stored_server: stored_server(&annotations),
            annotations,
            provider_id: spec.provider_id.unwrap_or_default().into(),
            system_uuid: system.system_uuid,
            taints: spec.taints.unwrap_or_default(),
            cordoned: spec.unschedulable == Some(true),
            terminating: find_condition("Terminating").is_some_and(|condition| condition.status == "True"),
            pod_cidrs: spec.pod_cidrs.iter().flatten().filter_map(|cidr| cidr.parse().ok()).collect(),
            addresses: status.addresses.unwrap_or_default(),
            ready: ready.is_some_and(|ready| ready.status == "True"),
            ready_changed: ready.and_then(|ready| Some(ready.last_transition_time.as_ref()?.0)),
            silent: ready.is_none_or(|ready| ready.status == "Unknown"),
            heartbeat: Heartbeat(last_heartbeat.map(|time| time.0)),
            has_kubelet: !system.kubelet_version.is_empty(),
            network_unavailable: find_condition(NETWORK_UNAVAILABLE).map(trim_condition),
            problem: find_condition(PROBLEM).map(trim_condition),
            cloud: None,
        })
    }

    fn keep_from(&mut self, previous: &Self) {
        self.cloud.clone_from(&previous.cloud);
    }

    fn id(&self) -> &ObjectId {
        &self.id
    }
}

fn trim_condition(condition: &NodeCondition) -> Condition {
    Condition {
        status: condition.status.clone(),
        reason: condition.reason.clone().unwrap_or_default(),
        message: condition.message.clone().unwrap_or_default(),
    }
}
