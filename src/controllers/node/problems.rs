//! The reasons of a Node's lasting problems, and the condition that holds them.

use std::fmt::Display;

use crate::kubernetes::node::{Condition, NodeInfo};
use crate::model::cloud_name::CloudName;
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

/// A list short enough for an Event.
pub fn short_list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    const MOST_SHOWN: usize = 8;
    let mut items = items.into_iter();
    let shown: Vec<String> = items.by_ref().take(MOST_SHOWN).map(|item| item.to_string()).collect();
    match items.count() {
        0 => shown.join(", "),
        hidden => format!("{} and {hidden} more", shown.join(", ")),
    }
}
