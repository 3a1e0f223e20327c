//! A Node's `NetworkUnavailable` condition: the three forms that we write, and what an existing one tells us.
//!
//! The reasons are read back after a restart, so they cannot be renamed.

use crate::kubernetes::node::{Condition, NodeInfo};

const ROUTED: &str = "RouteCreated";
const NOT_ROUTED: &str = "NoRouteCreated";
/// It also records that the Node must report before it is routed.
pub const WITHHELD: &str = "RouteWithheld";

pub fn routed(caveat: Option<&str>) -> Condition {
    let message = match caveat {
        Some(caveat) => format!("RouteController created a route, but {caveat}"),
        None => "RouteController created a route".to_owned(),
    };
    Condition { status: "False".into(), reason: ROUTED.into(), message }
}

pub fn not_routed(why: &str) -> Condition {
    let message = format!("RouteController failed to create a route: {why}");
    Condition { status: "True".into(), reason: NOT_ROUTED.into(), message }
}

pub fn withheld(why: &str) -> Condition {
    let message = format!("RouteController did not create a route: {why}");
    Condition { status: "True".into(), reason: WITHHELD.into(), message }
}

/// Whether a route controller, ours or Go's, says that the Node has its routes.
pub fn says_routed(condition: &Condition) -> bool {
    condition.reason == ROUTED
}

pub fn is_up_by_a_plugin(node: &NodeInfo) -> bool {
    let Some(condition) = &node.network_unavailable else { return false };
    condition.status == "False" && !says_routed(condition)
}

/// Whoever routed such a Node may since have taken its routes away on purpose.
pub fn was_routed(node: &NodeInfo) -> bool {
    let Some(condition) = &node.network_unavailable else { return false };
    condition.status == "False" || condition.reason == WITHHELD
}

/// For a Node whose routes are managed. A network plugin may bring it up without them.
pub fn lacks_its_routes(node: &NodeInfo) -> bool {
    !node.pod_cidrs.is_empty() && node.network_unavailable.as_ref().is_none_or(|condition| condition.status != "False")
}

/// The reason, if its routes wait until its kubelet reports.
pub fn why_held_back(node: &NodeInfo) -> Option<&'static str> {
    node.network_unavailable.as_ref().filter(|condition| condition.reason == WITHHELD).map(|_| WITHHELD)
}
