//! The cloud of a Service, among `default` at One/p and `west` at Two/q.

use serde_json::json;

use super::record::CloudRecord;
use super::rules::{CloudEvidence, Finding, Request, State, find};
use crate::controllers::service::tests::fixture::{Fixture, from, publishing, service};
use crate::kubernetes::service::ServiceInfo;

fn open(name: &str, location: &str) -> CloudEvidence {
    CloudEvidence { name: name.into(), state: State::Open { location: location.into(), serves: true } }
}

fn down(name: &str) -> CloudEvidence {
    CloudEvidence { name: name.into(), state: State::Unavailable { why: "is down".into() } }
}

fn default() -> CloudEvidence {
    open("default", "One/p")
}

fn west() -> CloudEvidence {
    open("west", "Two/q")
}

/// It has the finalizer. An empty name is no annotation.
fn asking_for(cloud: &str) -> ServiceInfo {
    service(if cloud.is_empty() { json!({}) } else { json!({"cloud": cloud}) }, json!({}))
}

fn new(cloud: &str) -> ServiceInfo {
    ServiceInfo { finalizers: Vec::new(), ..asking_for(cloud) }
}

fn serving(cloud: &str) -> ServiceInfo {
    publishing("192.0.2.1", asking_for(cloud))
}

fn recording(message: &str, mut service: ServiceInfo) -> ServiceInfo {
    service.conditions.push(from(json!({
        "type": "LoadBalancerCloud",
        "status": "True",
        "reason": "Recorded",
        "message": message,
        "lastTransitionTime": "1970-01-01T00:00:00Z",
    })));
    service
}

/// `holder` is the cloud that has the load balancer.
fn outcome(service: &ServiceInfo, clouds: &[CloudEvidence], holder: &str) -> String {
    match find(service, clouds, |name| Some(name.as_str() == holder)) {
        Finding::In(name, Request::Met) => name.to_string(),
        Finding::In(name, Request::Move) => format!("{name}, moving"),
        Finding::In(name, Request::NotApplied(problem)) => format!("{name}, {}", problem.reason),
        Finding::NotFound(problem) => problem.reason.to_string(),
    }
}

#[test]
fn a_new_service_goes_where_its_annotation_says() {
    let alias = CloudEvidence { name: "west".into(), state: State::SameAs("default".into()) };
    for (annotation, clouds, expected) in [
        ("", vec![default(), west()], "default"),
        (" ", vec![default(), west()], "default"),
        ("default", vec![default(), west()], "default"),
        ("west", vec![default(), west()], "west"),
        (" west\n", vec![default(), west()], "west"),
        ("west", vec![down("default"), west()], "west"),
        ("", vec![default(), down("west")], "default"),
        ("west", vec![default(), alias], "default"),
        ("west", vec![default(), down("west")], "CloudUnavailable"),
        ("West", vec![default(), west()], "CloudNotEnabled"),
        ("west", vec![default()], "CloudNotEnabled"),
        ("", vec![west()], "CloudNotEnabled"),
    ] {
        assert_eq!(outcome(&new(annotation), &clouds, ""), expected, "{annotation:?} in {clouds:?}");
    }
}

#[test]
fn an_edit_of_the_annotation_moves_only_a_service_that_has_nothing_to_lose() {
    let protected = service(json!({"cloud": "default", "deletion-protection": "true"}), json!({}));
    let had_an_address = service(json!({"cloud": "default", "load-balancer-address": "192.0.2.1"}), json!({}));
    for (case, service, expected) in [
        ("no edit", serving("west"), "west"),
        ("changed", serving("default"), "west, CloudNotApplied"),
        ("removed", serving(""), "west, CloudNotApplied"),
        ("mistyped", asking_for("wets"), "west, CloudNotApplied"),
        ("its status was lost", had_an_address, "west, CloudNotApplied"),
        ("protected", protected, "west, CloudNotApplied"),
        ("never had an address", asking_for("default"), "west, moving"),
    ] {
        let service = recording("west (Two/q)", service);
        assert_eq!(outcome(&service, &[default(), west()], "west"), expected, "{case}");
    }
}

#[test]
fn the_recorded_region_and_project_count_and_not_the_name() {
    let service = recording("west (Two/q)", serving("west"));
    for (case, clouds, holder, expected) in [
        ("the other cloud is down", vec![down("default"), west()], "", "west"),
        ("its cloud is down", vec![default(), down("west")], "", "CloudUnavailable"),
        ("it names a load balancer of the other", vec![default(), down("west")], "default", "CloudUnavailable"),
        ("its cloud has no flag", vec![default()], "", "CloudNotEnabled"),
        ("other credentials", vec![default(), open("west", "Two/r")], "", "WrongProject"),
        ("a respelt region", vec![default(), open("west", "two/q")], "west", "west"),
        ("swapped names", vec![open("default", "Two/q"), open("west", "One/p")], "", "default, CloudNotApplied"),
    ] {
        assert_eq!(outcome(&service, &clouds, holder), expected, "{case}");
    }

    let being_built = recording("west (Two/q)", asking_for("west"));
    assert_eq!(outcome(&being_built, &[default(), open("west", "Two/r")], ""), "WrongProject");
}

#[test]
fn a_service_without_a_record_stays_with_its_load_balancer() {
    for (case, service, west, holder, expected) in [
        ("in the default cloud", serving(""), down("west"), "default", "default"),
        ("as annotated", serving("west"), west(), "west", "west"),
        ("not annotated yet", serving(""), west(), "west", "west, CloudNotApplied"),
        ("wrongly annotated", serving("west"), west(), "default", "default, CloudNotApplied"),
        ("perhaps in the cloud that is down", serving("default"), down("west"), "", "CloudUnavailable"),
        ("perhaps in a cloud without a flag", serving(""), west(), "", "CloudUnknown"),
        ("gone, and asked for anew", serving("west"), west(), "", "west"),
        ("never made", asking_for(""), west(), "", "default"),
    ] {
        assert_eq!(outcome(&service, &[default(), west], holder), expected, "{case}");
    }

    let left_to_another = CloudEvidence { state: State::Open { location: "One/p".into(), serves: false }, ..default() };
    assert_eq!(outcome(&serving(""), &[left_to_another, west()], ""), "default");

    let before_any_list = find(&serving("west"), &[default(), west()], |_| None);
    assert!(matches!(before_any_list, Finding::NotFound(problem) if problem.reason == "CloudUnavailable"));
}

#[test]
fn without_a_record_a_service_gets_the_finalizer_only_if_something_is_made_for_it() {
    for (is_right_project, writes) in [(false, 0), (true, 1)] {
        let mut fixture = Fixture::plain();
        fixture.service.finalizers.clear();
        fixture.observed.right_project = is_right_project;
        let mut plan = fixture.service_plan();
        plan.leave_out_a_needless_finalizer();
        assert_eq!(plan.service_writes().count(), writes);
    }
}

#[test]
fn the_record_is_read_as_it_was_written() {
    for (message, name, location) in [
        ("west (Two/q)", "west", "Two/q"),
        ("default (p)", "default", "p"),
        ("eu.1 (Paris (north)/q)", "eu.1", "Paris (north)/q"),
    ] {
        let record = CloudRecord { name: name.into(), location: location.into() };
        assert_eq!(record.to_string(), message);
        assert_eq!(CloudRecord::on(&recording(message, new(""))), Some(record));
    }
    assert_eq!(CloudRecord::on(&recording("west", new(""))), None);
}
