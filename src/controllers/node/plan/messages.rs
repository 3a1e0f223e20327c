//! The words for the problems with a Node's server.

use super::deletion::WhyKept;
use crate::controllers::node::observed::ObservedNode;
use crate::controllers::node::problems::{
    CLOUD_UNAVAILABLE, DUPLICATE_NODE, SERVER_NOT_FOUND, SERVER_REPLACED, WRONG_PROJECT,
};
use crate::kubernetes::node::{NodeInfo, ServerScope};
use crate::model::ids::ServerId;
use crate::model::problem::Problem;
use crate::model::words::short_list;

/// For a Node that is kept although its server is missing.
pub fn missing_server(
    node: &NodeInfo,
    server_id: &ServerId,
    scope: &ServerScope,
    why_kept: &WhyKept,
) -> Option<Problem> {
    match why_kept {
        WhyKept::MatchedInAnotherProject(stored) => {
            Some(wrong_project(server_id, scope, &format!("the Node was matched in {stored}")))
        }
        WhyKept::MatchedInAnotherRegion(region) => {
            Some(wrong_project(server_id, scope, &format!("the Node was matched in region {region}")))
        }
        WhyKept::ProjectNotConfirmed => {
            Some(wrong_project(server_id, scope, "neither are the other Nodes' servers, or only a few new ones"))
        }
        WhyKept::MayRunInSilentCloud(cloud) => {
            let message = format!(
                "server {server_id} is gone, but the Node's systemUUID may be that of a server in cloud {cloud}, so the \
                 Node stays until that cloud answers"
            );
            Some(Problem::warning(CLOUD_UNAVAILABLE, message))
        }
        WhyKept::ActivePort(port) => {
            let message = format!(
                "Nova does not know server {server_id}, but Neutron shows its port {port} as ACTIVE, so the Node will \
                 not be deleted; if the server is really gone, delete the Node by hand"
            );
            Some(Problem::warning(SERVER_NOT_FOUND, message))
        }
        _ if node.is_uninitialised() => {
            let message = format!("server {server_id} is not in project {scope}; check the kubelet's --provider-id");
            Some(Problem::warning(SERVER_NOT_FOUND, message))
        }
        _ => None,
    }
}

fn wrong_project(server_id: &ServerId, scope: &ServerScope, doubt: &str) -> Problem {
    let message = format!(
        "server {server_id} is not in project {scope}, but {doubt}, so the Node will not be deleted. Check the \
         credentials and the region in cloud.conf; if the server is really gone, delete the Node by hand"
    );
    Problem::warning(WRONG_PROJECT, message)
}

/// For a Node that records one server and runs on another.
pub fn replaced_server(node: &NodeInfo, recorded: &ServerId, actual: &ServerId, observed: &ObservedNode) -> Problem {
    if node.is_uninitialised() && observed.server.is_none() {
        let message = format!(
            "server {recorded} is not in project {}, and the Node runs on server {actual}; correct the kubelet's \
             --provider-id, and register the Node again",
            observed.scope
        );
        return Problem::warning(SERVER_NOT_FOUND, message);
    }
    let message = format!(
        "the Node is recorded as server {recorded}, but its systemUUID shows that it runs on server {actual}. A \
         providerID cannot be edited, so drain and delete the Node, and restart its kubelet to register it again"
    );
    Problem::warning(SERVER_REPLACED, message)
}

/// `None` if no other Node is this server.
pub fn duplicates(node: &NodeInfo, server_id: &ServerId, observed: &ObservedNode) -> Option<Problem> {
    let others: Vec<&String> = observed.duplicates_of(node).collect();
    if others.is_empty() {
        return None;
    }
    let oldest = observed.nodes_of_server.first()?;
    let message = format!(
        "server {server_id} is also Node {}, as happens when a kubelet changes its name. To keep the older Node, \
         start the kubelet with --hostname-override={oldest} and delete the newer; otherwise delete the older",
        short_list(others)
    );
    Some(Problem::warning(DUPLICATE_NODE, message))
}
