//! The cloud of a Node, among `default` (region One, project p) and `west` (region Two, project q).

use std::time::Duration;

use super::rules::{Answer, CloudEvidence, Finding, NAME_PATIENCE, REPORT_PATIENCE, find};
use crate::controllers::node::observed_server::ObservedServer;
use crate::controllers::node::testing::{node, scope, server};
use crate::kubernetes::node::{NodeInfo, PROVIDED_IP, STORED_CLOUD, STORED_SCOPE, ServerScope};
use crate::model::cloud_name::CloudName;

const UUID: &str = "6f1c1d0e-0000-4000-8000-000000000001";
const UNDECIDED: &str = "undecided";

struct Cloud {
    name: CloudName,
    scope: Option<ServerScope>,
    servers: Vec<ObservedServer>,
    answer: Answer,
}

fn default(servers: &[&ObservedServer]) -> Cloud {
    let servers = servers.iter().copied().cloned().collect();
    Cloud { name: CloudName::default(), scope: Some(scope()), servers, answer: Answer::Given }
}

fn west(servers: &[&ObservedServer]) -> Cloud {
    let scope = ServerScope { region: "Two".into(), project: "q".into(), ..ServerScope::default() };
    Cloud { name: "west".into(), scope: Some(scope), ..default(servers) }
}

impl Cloud {
    /// Its last list is still there.
    fn failing(self) -> Self {
        Self { answer: Answer::Failed("is down".into()), ..self }
    }

    fn slow(self) -> Self {
        Self { answer: Answer::Awaited, ..self }
    }

    fn never_logged_in(self) -> Self {
        Self { scope: None, ..self.failing() }
    }

    fn evidence(&self) -> CloudEvidence<'_> {
        CloudEvidence {
            name: &self.name,
            scope: self.scope.as_ref(),
            servers: self.servers.clone(),
            answer: self.answer.clone(),
            has_a_list: self.scope.is_some(),
        }
    }
}

fn finding(node: &NodeInfo, clouds: &[Cloud], waited: Duration) -> Finding {
    find(node, &clouds.iter().map(Cloud::evidence).collect::<Vec<_>>(), waited)
}

/// The cloud's name, or the reason why there is none.
fn outcome(node: &NodeInfo, clouds: &[Cloud], waited: Duration) -> String {
    match finding(node, clouds, waited) {
        Finding::In(name) => name.to_string(),
        Finding::Undecided => UNDECIDED.to_owned(),
        Finding::NotFound(problem) => problem.reason.to_string(),
    }
}

fn with_id(provider_id: &str) -> NodeInfo {
    NodeInfo { provider_id: provider_id.into(), ..node("w") }
}

fn matched_in(cloud: &str, scope: &str) -> NodeInfo {
    with_id("openstack:///s1").annotated(STORED_CLOUD, cloud).annotated(STORED_SCOPE, scope)
}

fn with_uuid(node: NodeInfo) -> NodeInfo {
    NodeInfo { system_uuid: UUID.to_uppercase(), ..node }
}

fn labelled(cloud: &str, mut node: NodeInfo) -> NodeInfo {
    node.labels.insert("topology.openstack.org/cloud".into(), cloud.into());
    node
}

#[test]
fn an_id_or_a_record_settles_it_at_once_whatever_the_other_cloud_does() {
    let named = server("s1", "other-name", "10.0.0.5");
    let by_uuid = server(UUID, "other-name", "10.0.0.6");
    for (case, node, servers) in [
        ("a providerID", with_id("openstack:///s1"), vec![&named]),
        ("one with a region", with_id("openstack://Two/s1"), vec![&named]),
        ("in capitals", with_id("openstack:///S1"), vec![&named]),
        ("the systemUUID", with_uuid(node("w")), vec![&by_uuid]),
        ("a forged label", labelled("default", with_id("openstack:///s1")), vec![&named]),
        ("a forged record", matched_in("default", "One/p"), vec![&named]),
        ("its server is gone", matched_in("west", "Two/q"), vec![]),
        ("the cloud was renamed", matched_in("default", "Two/q"), vec![]),
    ] {
        let namesake = server("s2", "w", "10.0.0.5");
        for other in [default(&[&namesake]), default(&[]).slow(), default(&[]).never_logged_in()] {
            assert_eq!(outcome(&node, &[other, west(&servers)], Duration::ZERO), "west", "{case}");
        }
    }
}

#[test]
fn a_node_whose_server_is_in_no_cloud_is_given_to_none_and_is_told_why() {
    let namesake = server("s2", "w", "10.0.0.5");
    let same_id = server("s1", "w", "10.0.0.5");
    let unrecorded = with_id("openstack:///s1");
    for (case, node, west, expected) in [
        ("no record", unrecorded.clone(), west(&[&namesake]), "CloudUnknown"),
        ("a label is no record", labelled("west", unrecorded.clone()), west(&[]), "CloudUnknown"),
        ("a third region", with_id("openstack://Three/s1"), west(&[&same_id]), "CloudUnknown"),
        ("a cloud of another region is down", with_id("openstack://One/s1"), west(&[]).failing(), "CloudUnknown"),
        ("a cloud that may have it is down", unrecorded, west(&[]).failing(), "CloudUnavailable"),
        ("its cloud is down", matched_in("west", "Two/q"), west(&[]).never_logged_in(), "CloudUnavailable"),
        ("its cloud has no flag", matched_in("east", "Three/r"), west(&[]), "CloudNotEnabled"),
        ("its cloud has other credentials", matched_in("west", "Two/r"), west(&[&namesake]), "WrongProject"),
    ] {
        assert_eq!(outcome(&node, &[default(&[]), west], REPORT_PATIENCE), expected, "{case}");
    }
}

#[test]
fn names_compete_across_clouds() {
    let here = server("s1", "w", "10.0.0.5");
    let there = server("s2", "w", "10.1.0.5");
    let same_address = server("s3", "w", "10.0.0.5");
    let with_suffix = server("s4", "w.novalocal", "10.1.0.5");
    let at = |ip| node("w").annotated(PROVIDED_IP, ip);
    for (case, node, clouds, expected) in [
        ("one has the name", node("w"), [default(&[]), west(&[&there])], "west"),
        ("apart from a suffix", node("w"), [default(&[]), west(&[&with_suffix])], "west"),
        ("the exact name wins", node("w"), [default(&[&here]), west(&[&with_suffix])], "default"),
        ("the address breaks a tie", at("10.1.0.5"), [default(&[&here]), west(&[&there])], "west"),
        ("a tie", node("w"), [default(&[&here]), west(&[&there])], "ServerNotIdentified"),
        (
            "no label breaks it",
            labelled("west", node("w")),
            [default(&[&here]), west(&[&there])],
            "ServerNotIdentified",
        ),
        ("both have the address", at("10.0.0.5"), [default(&[&here]), west(&[&same_address])], "ServerNotIdentified"),
        ("none has the name", node("w"), [default(&[]), west(&[])], "ServerNotIdentified"),
    ] {
        assert_eq!(outcome(&node, &clouds, Duration::ZERO), expected, "{case}");
    }

    let tie = finding(&node("w"), &[default(&[&here]), west(&[&there])], Duration::ZERO);
    let text = format!("{tie:?}");
    assert!(["the clouds default, west", "s1", "s2"].iter().all(|part| text.contains(part)), "{text}");
}

#[test]
fn a_name_is_taken_without_a_silent_cloud_only_with_further_evidence() {
    let here = server("s1", "w", "10.0.0.5");
    let there = server("s2", "w", "10.1.0.5");
    let at = |ip| node("w").annotated(PROVIDED_IP, ip);
    for (case, node, west, expected) in [
        ("the address fits", at("10.0.0.5"), west(&[]).never_logged_in(), "default"),
        ("the last list has no such name", node("w"), west(&[]).failing(), "default"),
        ("there is no last list", node("w"), west(&[]).never_logged_in(), "CloudUnavailable"),
        ("its systemUUID may be a new server there", with_uuid(node("w")), west(&[]).failing(), "CloudUnavailable"),
        ("the last list has the name too", node("w"), west(&[&there]).failing(), "ServerNotIdentified"),
        ("the last list has its address", at("10.1.0.5"), west(&[&there]).failing(), "CloudUnavailable"),
    ] {
        assert_eq!(outcome(&node, &[default(&[&here]), west], Duration::ZERO), expected, "{case}");
    }
}

#[test]
fn a_slow_cloud_is_waited_for_less_than_a_second_and_reported_after_ten() {
    let here = server("s1", "w", "10.0.0.5");
    let unknown = with_id("openstack:///s9");
    for (node, waited, expected) in [
        (node("w"), Duration::ZERO, UNDECIDED),
        (node("w"), NAME_PATIENCE, "default"),
        (node("w"), Duration::from_secs(1), "default"),
        (unknown.clone(), NAME_PATIENCE, UNDECIDED),
        (unknown, REPORT_PATIENCE, "CloudUnavailable"),
    ] {
        assert_eq!(outcome(&node, &[default(&[&here]), west(&[]).slow()], waited), expected, "{waited:?}");
    }
}

#[test]
fn another_providers_node_is_left_to_the_default_cloud() {
    let node = with_id("aws:///a/b");
    assert_eq!(outcome(&node, &[default(&[]), west(&[])], Duration::ZERO), "default");
    assert_eq!(outcome(&node, &[west(&[])], REPORT_PATIENCE), UNDECIDED);
    assert_eq!(outcome(&with_id("openstack://a/b/c"), &[west(&[])], Duration::ZERO), "ServerNotIdentified");
}
