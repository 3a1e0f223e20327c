//! Whether a Node is deleted. [`decide`] has every condition in order, and [`WhyKept`] names the first that fails.
//!
//! Kubernetes, Nova and Neutron must all agree, so that a fault in one of them deletes no Node.
//!
//! Three things outside the planner can still delay a deletion:
//!
//! - The second read of the server is made only once [`CONFIRMATION_DELAY`] has passed (`observe/fresh_enough.rs`).
//! - The request names the Node's UID and version, so it fails if the Node has changed meanwhile (`apply.rs`).
//! - A request that is refused is a `DeletingNodeFailed` Event, and is repeated with backoff (`requeue.rs`).

use std::time::Duration;

use crate::controllers::node::matching::Identity;
use crate::controllers::node::observed::ObservedNode;
use crate::controllers::node::settings::Settings;
use crate::controllers::right_project::{self, MatchedElsewhere};
use crate::kubernetes::node::NodeInfo;
use crate::model::cloud_name::CloudName;
use crate::model::ids::{PortId, ServerId};

/// The least time between the two direct reads that show a server to be gone.
pub const CONFIRMATION_DELAY: Duration = Duration::from_secs(5);

#[derive(Clone, Debug, PartialEq)]
pub enum Decision {
    /// This server, the Node's, is gone.
    Delete(ServerId),
    Keep(WhyKept),
}

/// Each variant says what the operator sees of it, if anything.
#[derive(Clone, Debug, PartialEq)]
pub enum WhyKept {
    /// A read failed, or there is no login or inventory. A proxy's 404 is a failed read. `SyncFailed`, or the log.
    CloudNotRead,
    /// Its providerID is another provider's or region's. One line in the log.
    Foreign,
    /// It never matched a server, or its providerID is malformed. `ServerNotIdentified`.
    NotMatched,
    /// Its systemUUID names another server, which exists. `ServerReplaced`, or `ServerNotFound` if uninitialised.
    RunsOnAnotherServer,
    /// Nova knows the server, in whatever status. Even a soft-deleted one can be restored.
    ServerExists,
    /// It records this project, which is not that of the credentials. `WrongProject`.
    MatchedInAnotherProject(String),
    /// It records this region, which is not the one in use. `WrongProject`.
    MatchedInAnotherRegion(String),
    /// The Nodes do not show that this is the cluster's project; see `controllers/right_project.rs`. `WrongProject`.
    ProjectNotConfirmed,
    /// Its systemUUID is not its server's id, and this other cloud cannot say whether it is one there. `CloudUnavailable`.
    MayRunInSilentCloud(CloudName),
    /// Neutron shows this port of the server as `ACTIVE`. `ServerNotFound`.
    ActivePort(PortId),
    /// `--controllers` leaves out `cloud-node-lifecycle`.
    LifecycleControllerOff,
    /// Its Ready condition is `True` or `False`. A kubelet that says "not Ready" is still running somewhere.
    KubeletStillReports,
    /// It has a deletion timestamp, so a finalizer is what keeps it.
    AlreadyBeingDeleted,
    /// It will be deleted if a second direct read agrees that its server is gone.
    AwaitsConfirmation,
}

pub fn decide(node: &NodeInfo, observed: Option<&ObservedNode>, settings: &Settings) -> Decision {
    // Its server must be known, and missing.
    let Some(observed) = observed else { return Decision::Keep(WhyKept::CloudNotRead) };
    let server_id = match &observed.identity {
        Identity::Server { id, .. } => id,
        Identity::Foreign(_) => return Decision::Keep(WhyKept::Foreign),
        Identity::Unmatched(_) => return Decision::Keep(WhyKept::NotMatched),
    };
    if observed.replacement_of(server_id).is_some() {
        return Decision::Keep(WhyKept::RunsOnAnotherServer);
    }
    if observed.server.is_some() {
        return Decision::Keep(WhyKept::ServerExists);
    }

    // "Not found" must mean more than "not here".
    let scope = &observed.scope;
    if let Some(place) = right_project::matched_elsewhere(node, scope, &scope.to_string()) {
        return Decision::Keep(match place {
            MatchedElsewhere::ServerScope(stored) => WhyKept::MatchedInAnotherProject(stored.to_owned()),
            MatchedElsewhere::Region(region) => WhyKept::MatchedInAnotherRegion(region.to_owned()),
        });
    }
    if !observed.right_project {
        return Decision::Keep(WhyKept::ProjectNotConfirmed);
    }
    if let Some(cloud) = &observed.silent_cloud {
        return Decision::Keep(WhyKept::MayRunInSilentCloud(cloud.clone()));
    }

    // Neutron and Kubernetes must agree with Nova.
    if let Some(port_id) = &observed.active_port {
        return Decision::Keep(WhyKept::ActivePort(port_id.clone()));
    }
    if !settings.lifecycle {
        return Decision::Keep(WhyKept::LifecycleControllerOff);
    }
    if !node.silent {
        return Decision::Keep(WhyKept::KubeletStillReports);
    }
    if node.deleting {
        return Decision::Keep(WhyKept::AlreadyBeingDeleted);
    }

    // Nova must have said it twice.
    if observed.missing_for < CONFIRMATION_DELAY {
        return Decision::Keep(WhyKept::AwaitsConfirmation);
    }
    Decision::Delete(server_id.clone())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::controllers::node::testing::{missing, observed, settings, settled, silent};
    use crate::kubernetes::node::{STORED_REGION, STORED_SCOPE};

    fn gone() -> ObservedNode {
        ObservedNode { right_project: true, ..missing() }
    }

    #[test]
    fn any_doubt_in_the_cloud_keeps_the_node() {
        let node = silent(settled());
        assert_eq!(decide(&node, Some(&gone()), &settings()), Decision::Delete("s1".into()));
        assert_eq!(decide(&node, None, &settings()), Decision::Keep(WhyKept::CloudNotRead));
        for (observed, expected) in [
            (ObservedNode { identity: Identity::Foreign("why".into()), ..gone() }, WhyKept::Foreign),
            (ObservedNode { identity: Identity::Unmatched("why".into()), ..gone() }, WhyKept::NotMatched),
            (ObservedNode { runs_on: Some("s2".into()), ..gone() }, WhyKept::RunsOnAnotherServer),
            (ObservedNode { right_project: true, ..observed("SOFT_DELETED") }, WhyKept::ServerExists),
            (ObservedNode { right_project: false, ..gone() }, WhyKept::ProjectNotConfirmed),
            (ObservedNode { silent_cloud: Some("west".into()), ..gone() }, WhyKept::MayRunInSilentCloud("west".into())),
            (ObservedNode { active_port: Some("p1".into()), ..gone() }, WhyKept::ActivePort("p1".into())),
            (ObservedNode { missing_for: CONFIRMATION_DELAY / 2, ..gone() }, WhyKept::AwaitsConfirmation),
        ] {
            assert_eq!(decide(&node, Some(&observed), &settings()), Decision::Keep(expected));
        }
    }

    #[test]
    fn any_doubt_on_the_node_or_a_flag_keeps_the_node() {
        let node = || silent(settled());
        let other_project = WhyKept::MatchedInAnotherProject("One/q".into());
        let other_region = WhyKept::MatchedInAnotherRegion("Two".into());
        for (node, lifecycle, expected) in [
            (node().annotated(STORED_SCOPE, "One/q"), true, other_project),
            (node().annotated(STORED_REGION, "Two"), true, other_region),
            (node(), false, WhyKept::LifecycleControllerOff),
            (NodeInfo { silent: false, ..node() }, true, WhyKept::KubeletStillReports),
            (NodeInfo { deleting: true, ..node() }, true, WhyKept::AlreadyBeingDeleted),
        ] {
            let settings = Settings { lifecycle, ..settings() };
            assert_eq!(decide(&node, Some(&gone()), &settings), Decision::Keep(expected));
        }
    }
}
