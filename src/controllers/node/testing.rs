//! Short ways to write Nodes and servers in tests.

use std::sync::Arc;

use k8s_openapi::api::core::v1::{NodeAddress, Taint};
use serde_json::{Value, json};

use super::matching::{Evidence, Identity};
use super::observed::ObservedNode;
use super::observed_server::ObservedServer;
use super::plan::CONFIRMATION_DELAY;
use super::settings::Settings;
use crate::cloud::inventory::compute::ServerPorts;
use crate::kubernetes::node::{NodeInfo, STORED_SCOPE, ServerScope};

pub fn scope() -> ServerScope {
    ServerScope { region: "One".into(), project: "p".into(), ..ServerScope::default() }
}

pub fn settings() -> Settings {
    Settings { regional: false, ..Settings::from_environment() }
}

pub fn node(name: &str) -> NodeInfo {
    let mut node = NodeInfo { ready: true, ..NodeInfo::default() };
    node.id.name = name.into();
    node
}

/// The Node of server `s1`, with nothing left to do.
pub fn settled() -> NodeInfo {
    NodeInfo { provider_id: "openstack:///s1".into(), ..node("w") }.at("I:10.0.0.5").annotated(STORED_SCOPE, "One/p")
}

pub fn silent(node: NodeInfo) -> NodeInfo {
    NodeInfo { ready: false, silent: true, ..node }
}

impl NodeInfo {
    pub(super) fn annotated(mut self, key: &str, value: &str) -> Self {
        self.annotate(key, value.into());
        self
    }

    pub(super) fn tainted(mut self, key: &str) -> Self {
        self.taints.push(Taint { key: key.into(), effect: "NoSchedule".into(), ..Taint::default() });
        self
    }

    /// From words such as `I:10.0.0.5 E:203.0.113.1 H:worker`.
    pub(super) fn at(self, words: &str) -> Self {
        Self { addresses: words.split_whitespace().map(address).collect(), ..self }
    }
}

fn address(word: &str) -> NodeAddress {
    let (letter, address) = word.split_once(':').unwrap();
    let kinds = [("I", "InternalIP"), ("E", "ExternalIP"), ("H", "Hostname"), ("D", "InternalDNS")];
    let (_, kind) = kinds.into_iter().find(|(known, _)| *known == letter).unwrap();
    NodeAddress { type_: kind.into(), address: address.into() }
}

/// `ports` are `(network, status, addresses)`, and Nova's map mirrors them. `fields` replace those of Nova's reply.
pub fn server_with(ports: &[(&str, &str, &str)], fields: Value) -> ObservedServer {
    let mut reply = json!({"id": "s1", "name": "worker", "status": "ACTIVE", "tenant_id": "p", "addresses": {}});
    let mut of_server = ServerPorts::default();
    for (network, status, ips) in ports {
        reply["addresses"][*network] = ips.split_whitespace().map(|ip| json!({"addr": ip})).collect();
        let fixed: Value = ips.split_whitespace().map(|ip| json!({"subnet_id": network, "ip_address": ip})).collect();
        of_server.ports.push(serde_json::from_value(json!({"status": status, "fixed_ips": fixed})).unwrap());
    }
    reply.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    let nova = Arc::new(serde_json::from_value(reply).unwrap());
    ObservedServer { nova, ports: Some(Arc::new(of_server)), ..ObservedServer::default() }
}

pub fn server(id: &str, name: &str, ips: &str) -> ObservedServer {
    server_with(&[("net", "ACTIVE", ips)], json!({"id": id, "name": name}))
}

/// Server `s1` in this status, matched by its name.
pub fn observed(status: &str) -> ObservedNode {
    let fields = json!({"status": status, "flavor": {"id": "2"}, "OS-EXT-AZ:availability_zone": "Zone A"});
    ObservedNode { server: Some(server_with(&[("net", "ACTIVE", "10.0.0.5")], fields)), ..missing() }
}

/// Two reads did not find server `s1`, but nothing shows that this is the right project.
pub fn missing() -> ObservedNode {
    ObservedNode {
        cloud_name: None,
        scope: scope(),
        identity: Identity::Server { id: "s1".into(), evidence: Evidence::ExactName },
        server: None,
        flavor_name: "m1.small".into(),
        nodes_of_server: Vec::new(),
        runs_on: None,
        right_project: false,
        active_port: None,
        silent_cloud: None,
        missing_for: CONFIRMATION_DELAY,
    }
}
