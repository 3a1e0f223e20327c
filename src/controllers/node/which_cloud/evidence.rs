//! What the clouds' inventories say of a Node. It makes no call.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::time::Instant;

use super::rules::{Answer, CloudEvidence};
use crate::cloud::{Cloud, CloudState, Clouds};
use crate::controllers::cluster::Cluster;
use crate::controllers::context::{Context, server_scope};
use crate::controllers::node::observe::NameIndex;
use crate::controllers::node::observed_server::ObservedServer;
use crate::kubernetes::node::{NodeInfo, ServerScope};
use crate::model::cloud_name::CloudName;
use crate::model::ids::ServerId;

const MAY_BE_THE_WRONG_PROJECT: &str = "may have the wrong project's credentials";

/// By the cloud's name. An index notices by itself when its cloud has another inventory.
pub type NameIndexes = HashMap<CloudName, NameIndex>;

/// The clouds at one moment, for a look at many Nodes.
pub struct Inventories(Vec<Inventory>);

struct Inventory {
    name: CloudName,
    state: State,
}

enum State {
    Open(Open),
    NotOpen(Answer),
}

struct Open {
    context: Context,
    scope: ServerScope,
    /// The answer walks all Nodes, and only a match by name needs it.
    is_right_project: OnceCell<bool>,
}

impl Inventories {
    pub fn of(cluster: &Arc<Cluster>, clouds: &Arc<Clouds>) -> Self {
        let inventory = |cloud: &Cloud| {
            let state = match cloud.state() {
                CloudState::Open(scope) => State::Open(Open {
                    scope: server_scope(&scope, scope.client.bound_scope()?),
                    context: Context::new(cluster, clouds, &scope),
                    is_right_project: OnceCell::new(),
                }),
                CloudState::Starting => State::NotOpen(Answer::Awaited),
                CloudState::Unavailable { why } => State::NotOpen(Answer::Failed(why)),
                CloudState::SameAs(_) => return None,
            };
            Some(Inventory { name: cloud.name.clone(), state })
        };
        Self(clouds.all().iter().filter_map(inventory).collect())
    }

    /// A list that began before `asked` may lack the Node's server.
    pub fn evidence(&self, node: &NodeInfo, asked: Instant, names: &mut NameIndexes) -> Vec<CloudEvidence<'_>> {
        let mut all = Vec::new();
        for Inventory { name, state } in &self.0 {
            all.push(match state {
                State::Open(open) => open.evidence(name, node, asked, names),
                State::NotOpen(answer) => {
                    CloudEvidence { name, scope: None, servers: Vec::new(), answer: answer.clone(), has_a_list: false }
                }
            });
        }
        all
    }
}

impl Open {
    fn evidence<'a>(
        &'a self,
        name: &'a CloudName,
        node: &NodeInfo,
        asked: Instant,
        names: &mut NameIndexes,
    ) -> CloudEvidence<'a> {
        let cloud = &self.context.cloud;
        let mut evidence = CloudEvidence {
            name,
            scope: Some(&self.scope),
            servers: Vec::new(),
            answer: self.answer(asked),
            has_a_list: cloud.compute.servers.listed().is_some(),
        };
        let mut ids = ids_of(node, &self.scope.region);
        if is_known_by_name_only(node) && evidence.has_a_list {
            if *self.is_right_project.get_or_init(|| self.context.is_known_to_be_right_project(&self.scope)) {
                ids.extend(names.entry(name.clone()).or_default().candidates(&cloud.compute, &node.id.name));
            } else {
                // A staging project may well have servers of the same names and addresses.
                evidence.answer = Answer::Failed(MAY_BE_THE_WRONG_PROJECT.to_owned());
                evidence.has_a_list = false;
            }
        }
        for server in ids.iter().filter_map(|id| cloud.own_server(id)) {
            let ports = cloud.compute.ports.get(&server.id);
            evidence.servers.push(ObservedServer { nova: server, ports, ..ObservedServer::default() });
        }
        evidence
    }

    fn answer(&self, asked: Instant) -> Answer {
        let cloud = &self.context.cloud;
        if cloud.compute.servers_as_of().is_some_and(|as_of| as_of >= asked) {
            return Answer::Given;
        }
        cloud.refresh_failure().map_or(Answer::Awaited, Answer::Failed)
    }
}

/// Such Nodes are looked at last, as the others show whether names may be compared in a cloud.
pub fn is_known_by_name_only(node: &NodeInfo) -> bool {
    node.provider_id.is_empty() && node.stored_scope().is_none()
}

/// The servers that the Node could be by id, in a cloud of this region.
pub fn ids_of(node: &NodeInfo, region: &str) -> BTreeSet<ServerId> {
    node.server_id(region).map(ServerId::to_lowercase).into_iter().chain(node.system_server_id()).collect()
}
