//! The reasons of a Node's lasting problems, and the condition that holds them.

use crate::kubernetes::node::{Condition, NodeInfo};
use crate::model::cloud_name::CloudName;
use crate::model::ids::ServerId;
use crate::model::problem::Problem;

pub const SERVER_NOT_IDENTIFIED: &str = "ServerNotIdentified";
pub const SERVER_NOT_FOUND: &str = "ServerNotFound";
pub const SERVER_REPLACED: &str = "ServerReplaced";
pub const WRONG_PROJECT: &str = "WrongProject";
pub const DUPLICATE_NODE: &str = "DuplicateNode";
pub const INVALID_NODE_IP: &str = "InvalidNodeIP";
pub const NO_INTERNAL_IP: &str = "NoInternalIP";
pub const CLOUD_UNAVAILABLE: &str = "CloudUnavailable";
pub const CLOUD_NOT_ENABLED: &str = "CloudNotEnabled";
pub const CLOUD_UNKNOWN: &str = "CloudUnknown";

/// In the order in which their Events are sent.
pub const REASONS: [&str; 10] = [
    SERVER_NOT_IDENTIFIED,
    SERVER_NOT_FOUND,
    SERVER_REPLACED,
    WRONG_PROJECT,
    DUPLICATE_NODE,
    INVALID_NODE_IP,
    NO_INTERNAL_IP,
    CLOUD_UNAVAILABLE,
    CLOUD_NOT_ENABLED,
    CLOUD_UNKNOWN,
];

/// `why` is in the words of [`crate::cloud::failure`].
pub fn cloud_unavailable(cloud: &CloudName, why: &str) -> Problem {
    let message = format!(
        "the Node's cloud {cloud} {why}, so the Node stays as it is whether or not its server exists; the controller's \
         log has the details"
    );
    Problem::warning(CLOUD_UNAVAILABLE, message)
}

/// For the commands. The daemon says nothing of a Node that it only waits to delete.
pub fn server_not_found(server_id: &ServerId) -> Problem {
    Problem::warning(SERVER_NOT_FOUND, format!("its server {server_id} does not exist"))
}

/// It has the first problem's reason, and a line for each problem. Events expire and we may not read them, so it also
/// records what has been reported.
pub fn condition(problems: &[Problem]) -> Option<Condition> {
    let first = problems.first()?;
    let messages: Vec<&str> = problems.iter().map(|problem| problem.message.as_str()).collect();
    Some(Condition { status: "True".into(), reason: first.reason.into(), message: messages.join("\n") })
}

/// The reason, if the Node's server is missing and the Node is kept all the same.
pub fn why_held_back(node: &NodeInfo) -> Option<&str> {
    let reason = node.problem.as_ref()?.reason.as_str();
    [SERVER_NOT_FOUND, SERVER_REPLACED, WRONG_PROJECT].contains(&reason).then_some(reason)
}

/// The message of the problem whose reason the condition has.
pub fn first_message(condition: &Condition) -> &str {
    condition.message.lines().next().unwrap_or_default()
}
