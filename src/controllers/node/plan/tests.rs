//! Whole plans: what a Node looks like once its steps are carried out.

use serde_json::json;

use super::deletion::CONFIRMATION_DELAY;
use super::planner::{self, NodePlan};
use super::step::{Step, node_after};
use crate::config::NetworkingConfig;
use crate::controllers::node::matching::Identity;
use crate::controllers::node::observed::ObservedNode;
use crate::controllers::node::observed_server::ObservedServer;
use crate::controllers::node::problems;
use crate::controllers::node::settings::Settings;
use crate::controllers::node::testing::{missing, node, observed, server_with, settings, settled, silent};
use crate::kubernetes::node::{
    NodeInfo, PROVIDED_IP, SHUTDOWN, STORED_REGION, STORED_SCOPE, STORED_SERVER, UNINITIALIZED,
};

fn plan(node: &NodeInfo, observed: Option<&ObservedNode>, settings: &Settings) -> NodePlan {
    planner::plan(node, observed, settings, &NetworkingConfig::default())
}

/// The Node once the plan is carried out, after which there must be nothing left to do.
fn after(node: &NodeInfo, observed: Option<&ObservedNode>, settings: &Settings) -> Option<NodeInfo> {
    let steps = plan(node, observed, settings).steps;
    let node = node_after(node, &steps)?;
    assert_eq!(plan(&node, observed, settings).steps, [], "a second reconcile writes");
    Some(node)
}

fn reason(node: &NodeInfo) -> &str {
    node.problem.as_ref().map_or("", |condition| &condition.reason)
}

#[test]
fn a_new_node_gets_its_addresses_first_and_then_everything_else_in_one_write() {
    let new = node("w").tainted(UNINITIALIZED).tainted("other").tainted(UNINITIALIZED);
    let found = observed("ACTIVE");
    assert!(matches!(plan(&new, Some(&found), &settings()).steps[..], [Step::SetAddresses { .. }, Step::Edit(_)]));
    let done = after(&new, Some(&found), &settings()).unwrap();
    let labels: Vec<&str> = done.labels.values().map(String::as_str).collect();
    assert_eq!(labels, ["m1.small", "One", "Zone-A", "m1.small", "One", "Zone-A"]);
    assert_eq!(NodeInfo { labels: Default::default(), ..done }, settled().tainted("other"));

    let regional = Settings { regional: true, ..settings() };
    assert_eq!(after(&new, Some(&found), &regional).unwrap().provider_id.as_str(), "openstack://One/s1");
    let given = NodeInfo { provider_id: "/s1".into(), ..new };
    assert_eq!(after(&given, Some(&found), &regional).unwrap().provider_id.as_str(), "/s1");
}

#[test]
fn a_node_is_labelled_with_its_cloud_only_where_clouds_have_names() {
    const LABEL: &str = "topology.openstack.org/cloud";
    let forged = NodeInfo { labels: [(LABEL.into(), "east".into())].into(), ..settled() };
    let in_west = ObservedNode { cloud_name: Some("west".into()), ..observed("ACTIVE") };
    for node in [node("w").tainted(UNINITIALIZED), settled(), forged] {
        let done = after(&node, Some(&in_west), &settings()).unwrap();
        assert_eq!((done.labels[LABEL].as_str(), done.stored_cloud()), ("west", Some("west".into())));
    }
    assert_eq!(plan(&settled(), Some(&observed("ACTIVE")), &settings()).steps, []);
}

#[test]
fn a_node_stays_tainted_while_its_addresses_cannot_be_set() {
    let new = node("w").tainted(UNINITIALIZED);
    let with = |server| ObservedNode { server: Some(server), ..missing() };
    let cases = [
        (new.clone().annotated(PROVIDED_IP, "10.0.0.6"), observed("ACTIVE"), problems::INVALID_NODE_IP),
        (new.clone(), with(ObservedServer { ports: None, ..server_with(&[], json!({})) }), ""),
        (new.clone(), with(server_with(&[], json!({"status": "BUILD"}))), ""),
        (
            new.clone(),
            ObservedNode { identity: Identity::Unmatched("why".into()), ..missing() },
            problems::SERVER_NOT_IDENTIFIED,
        ),
        (new, ObservedNode { right_project: true, ..missing() }, problems::SERVER_NOT_FOUND),
    ];
    for (node, observed, expected) in cases {
        let node = after(&node, Some(&observed), &settings()).unwrap();
        assert_eq!((node.is_uninitialised(), node.provider_id.as_str(), reason(&node)), (true, "", expected));
    }
}

#[test]
fn an_untainted_node_gets_no_provider_id_or_labels_but_its_match_is_stored() {
    let done = after(&node("w"), Some(&observed("ACTIVE")), &settings()).unwrap();
    assert_eq!(done, node("w").at("I:10.0.0.5").annotated(STORED_SCOPE, "One/p").annotated(STORED_SERVER, "s1"));
}

#[test]
fn beta_labels_and_readiness_need_no_cloud_and_a_foreign_node_is_left_alone() {
    let mut old = settled().tainted(SHUTDOWN);
    let labels = [
        ("failure-domain.beta.kubernetes.io/zone", "a"),
        ("topology.kubernetes.io/zone", "b"),
        ("topology.kubernetes.io/region", "r"),
    ];
    old.labels = labels.map(|(key, value)| (key.into(), value.into())).into();
    let done = after(&old, None, &settings()).unwrap();
    assert_eq!((done.labels.len(), done.labels["topology.kubernetes.io/zone"].as_str()), (3, "a"));
    assert_eq!(done.taints, []);
    let foreign = ObservedNode { identity: Identity::Foreign("why".into()), ..missing() };
    let left_alone = plan(&old, Some(&foreign), &settings());
    assert!(left_alone.steps.is_empty() && left_alone.problems.is_empty() && !left_alone.status.awaits_confirmation());
}

#[test]
fn only_a_stopped_server_of_a_node_that_is_not_ready_brings_the_shutdown_taint() {
    let tainted =
        |node: &NodeInfo, status| after(node, Some(&observed(status)), &settings()).unwrap().has_taint(SHUTDOWN);
    for status in ["SHUTOFF", "SHELVED", "SHELVED_OFFLOADED", "SOFT_DELETED"] {
        assert!(tainted(&silent(settled()), status), "{status}");
        assert!(!tainted(&settled(), status), "{status}");
    }
    for status in ["ACTIVE", "ERROR", "PAUSED", "SUSPENDED", "UNKNOWN"] {
        assert!(!tainted(&silent(settled()), status), "{status}");
        assert!(tainted(&silent(settled()).tainted(SHUTDOWN), status), "{status}");
    }
}

#[test]
fn a_node_is_deleted_only_when_every_condition_holds() {
    let down = silent(settled());
    let gone = missing();
    let unrecorded = NodeInfo { annotations: Default::default(), ..down.clone() };
    let trusted = ObservedNode { right_project: true, ..gone.clone() };
    assert_eq!(after(&down, Some(&trusted), &settings()), None);
    assert_eq!(after(&unrecorded, Some(&trusted), &settings()), None);

    let once = ObservedNode { missing_for: CONFIRMATION_DELAY / 2, ..trusted.clone() };
    assert!(plan(&down, Some(&once), &settings()).status.awaits_confirmation());
    let unmatched = ObservedNode { identity: Identity::Unmatched("why".into()), ..trusted.clone() };
    let still_plugged = ObservedNode { active_port: Some("p1".into()), ..trusted.clone() };
    let succeeded = ObservedNode { runs_on: Some("s2".into()), ..trusted.clone() };
    let kept = [
        (NodeInfo { silent: false, ..down.clone() }, Some(&trusted), ""),
        (down.clone(), Some(&still_plugged), problems::SERVER_NOT_FOUND),
        (down.clone(), Some(&succeeded), problems::SERVER_REPLACED),
        (settled(), Some(&trusted), ""),
        (down.clone(), Some(&once), ""),
        (down.clone(), None, ""),
        (NodeInfo { deleting: true, ..down.clone() }, Some(&trusted), ""),
        (unrecorded.clone(), Some(&unmatched), problems::SERVER_NOT_IDENTIFIED),
        (unrecorded, Some(&gone), problems::WRONG_PROJECT),
        (down.clone(), Some(&gone), problems::WRONG_PROJECT),
        (down.clone().annotated(STORED_REGION, "Two"), Some(&trusted), problems::WRONG_PROJECT),
        (down.clone().annotated(STORED_SCOPE, "One/other"), Some(&trusted), problems::WRONG_PROJECT),
        (down.clone().annotated(STORED_SCOPE, "Two/p"), Some(&trusted), problems::WRONG_PROJECT),
    ];
    for (index, (node, observed, expected)) in kept.into_iter().enumerate() {
        assert_eq!(after(&node, observed, &settings()).as_ref().map(reason), Some(expected), "case {index}");
    }
}

#[test]
fn a_node_that_runs_on_another_server_is_reported_and_follows_the_old_one_in_nothing() {
    let moved = settled().at("I:10.0.0.77");
    for status in [Some("ACTIVE"), Some("SHUTOFF"), None] {
        for node in [moved.clone(), silent(moved.clone())] {
            let found = ObservedNode { runs_on: Some("s2".into()), ..status.map_or_else(missing, observed) };
            let told = after(&node, Some(&found), &settings()).unwrap();
            assert_eq!(reason(&told), problems::SERVER_REPLACED, "{status:?}");
            assert_eq!(NodeInfo { problem: None, ..told }, node, "{status:?}");
        }
    }
    let same = ObservedNode { runs_on: Some("s1".into()), ..observed("ACTIVE") };
    assert_eq!(after(&settled(), Some(&same), &settings()), Some(settled()));
}

#[test]
fn each_controller_can_be_switched_off_alone() {
    let no_lifecycle = Settings { lifecycle: false, ..settings() };
    let no_initialisation = Settings { initialise: false, ..settings() };
    let down = silent(settled());
    let stopped = observed("SHUTOFF");
    let gone = ObservedNode { right_project: true, ..missing() };
    assert_eq!(after(&down, Some(&gone), &no_lifecycle).as_ref(), Some(&down));
    assert_eq!(after(&down, Some(&stopped), &no_lifecycle).as_ref(), Some(&down));
    let new = after(&silent(node("w")).tainted(UNINITIALIZED), Some(&stopped), &no_initialisation).unwrap();
    assert!(new.is_uninitialised() && new.has_taint(SHUTDOWN) && new.addresses.is_empty());
}

#[test]
fn duplicates_are_warned_until_one_is_gone() {
    let duplicates = ObservedNode { nodes_of_server: vec!["w".into(), "w.novalocal".into()], ..observed("ACTIVE") };
    let warned = after(&silent(settled()), Some(&duplicates), &settings()).unwrap();
    let message = &warned.problem.as_ref().unwrap().message;
    assert!(message.contains("also Node w.novalocal,") && message.contains("--hostname-override=w "), "{message}");
    let alone = ObservedNode { nodes_of_server: vec!["w".into()], ..duplicates };
    assert_eq!(after(&warned, Some(&alone), &settings()), Some(silent(settled())));
}
