//! Pools whose members do not fit into one request, and clouds that take no batch or no empty one.

use std::net::Ipv4Addr;
use std::sync::Arc;

use serde_json::{Value, json};

use super::fixture::*;
use crate::balancer::endpoints::{Endpoint, EndpointSlice, EndpointState};
use crate::balancer::plan::{Cause, Write};
use crate::cloud::inventory::balancers::Members;
use crate::openstack::octavia::{BODY_LIMIT, Member, Pool, size_of_body};

const COPY: &str = "create a copy of the pool of TCP/80";

fn set_pods(fixture: &mut Fixture, count: u32) {
    let pod = |number| Endpoint {
        is_pod: true,
        node: None,
        pod: format!("pod-{number}"),
        address: Ipv4Addr::from(0x0a80_0000 + number).into(),
        state: EndpointState::Ready,
    };
    let (ports, endpoints) = ([("http".into(), 8080)].into(), (0..count).map(pod).collect());
    fixture.observed.slices = Some(Ok(vec![EndpointSlice { ports, endpoints, ..EndpointSlice::default() }]));
}

fn endpoints(fixture: &mut Fixture) -> &mut Vec<Endpoint> {
    &mut fixture.observed.slices.as_mut().unwrap().as_mut().unwrap()[0].endpoints
}

fn new_with(count: u32) -> Fixture {
    let mut fixture = Fixture::new(json!({"member-type": "pod", "enable-health-monitor": "true"}), json!({}));
    set_pods(&mut fixture, count);
    fixture
}

/// On a release without the limit, which then gains it.
fn built_with(count: u32) -> Fixture {
    let mut fixture = new_with(count);
    fixture.observed.octavia_version = (2, 27);
    let mut built = fixture.built();
    built.observed.octavia_version = (2, 28);
    built
}

/// The kinds of the writes to members, with their numbers. Each must be within the limit.
fn member_writes(fixture: &Fixture) -> String {
    let mut kinds = Vec::new();
    for step in fixture.plan().steps {
        let Some(write) = step.octavia_write() else { continue };
        if fixture.observed.octavia_version >= (2, 28) {
            assert!(size_of_body(&json!({"members": write.batch()})) <= BODY_LIMIT);
        }
        kinds.push(match write {
            Write::AllMembers(..) => "whole",
            Write::NewMembers(..) | Write::SomeMembers(..) => "part",
            Write::CreateMember(..) | Write::UpdateMember(..) => "single",
            Write::DeleteMember(..) => "deletion",
            _ => continue,
        });
    }
    let runs: Vec<String> = kinds.chunk_by(|a, b| a == b).map(|run| format!("{} {}", run.len(), run[0])).collect();
    runs.join(", ")
}

#[test]
fn a_create_holds_what_fits() {
    let ports = |count: u16| (1..=count).map(|port| json!({"port": port, "nodePort": port})).collect::<Value>();
    for (port_count, has_listeners) in [(1, true), (7, true), (500, false)] {
        let mut fixture = Fixture::new(json!({}), json!({"ports": ports(port_count)}));
        fixture.observed.hosts = (1..=if has_listeners { 250 } else { 1 }).map(host).collect();
        let body = json!({"loadbalancer": fixture.create_body()});
        assert!(size_of_body(&body) <= BODY_LIMIT);
        assert_eq!(body["loadbalancer"].get("listeners").is_some(), has_listeners);
    }
    let size = size_of_body(&new_with(5000).create_body());
    assert!((BODY_LIMIT - 200..BODY_LIMIT).contains(&size), "{size}");
}

#[test]
fn members_are_written_in_as_few_requests_as_the_cloud_takes() {
    let rows: [(&str, Edit, &str); 11] = [
        ("a few join", |fixture| set_pods(fixture, 2010), "1 part"),
        ("many join", |fixture| set_pods(fixture, 5000), "3 part"),
        ("one drains", |fixture| endpoints(fixture)[0].state = EndpointState::Terminating, "1 single"),
        (
            "many drain",
            |fixture| endpoints(fixture).iter_mut().skip(1).for_each(|it| it.state = EndpointState::Terminating),
            "3 part",
        ),
        ("a few go", |fixture| set_pods(fixture, 1997), "3 deletion"),
        ("the rest fits", |fixture| set_pods(fixture, 100), "1 whole"),
        ("all go", |fixture| set_pods(fixture, 0), "1 whole"),
        (
            "all go on Train",
            |fixture| {
                fixture.observed.octavia_version = (2, 13);
                set_pods(fixture, 0);
            },
            "1 whole, 1 deletion",
        ),
        (
            "there is no limit",
            |fixture| {
                fixture.observed.octavia_version = (2, 27);
                set_pods(fixture, 1997);
            },
            "1 whole",
        ),
        (
            "a smaller body was refused",
            |fixture| {
                fixture.observed.attempts.refusals.body_size = Some(10_000);
                set_pods(fixture, 2100);
            },
            "2 part",
        ),
        (
            "a batch was refused",
            |fixture| {
                fixture.observed.attempts.refusals.member_batches = true;
                set_pods(fixture, 2003);
            },
            "3 single",
        ),
    ];
    for (name, edit, expected) in rows {
        let mut fixture = built_with(2000);
        edit(&mut fixture);
        assert_eq!(member_writes(&fixture), expected, "{name}");
    }
}

fn add_spare_pool(fixture: &mut Fixture, members: Vec<Member>) {
    let old = fixture.children().pools[0].clone();
    let spare = Pool { id: "spare".into(), listeners: Vec::new(), healthmonitor_id: None, ..old };
    fixture.target().members.insert(spare.id.clone(), Arc::new(Members::of(&spare, members)));
    fixture.children().pools.push(spare);
}

#[test]
fn a_pool_that_is_to_lose_many_members_is_copied_and_the_deletions_come_last() {
    let mut fixture = built_with(2000);
    fixture.members()[7].weight = Some(9);
    set_pods(&mut fixture, 1975);
    assert!(!fixture.has_step(COPY));
    set_pods(&mut fixture, 1900);
    assert_eq!(fixture.steps()[0], COPY);
    let original = fixture.children().pools[0].id.clone();
    let plan = fixture.plan();
    let write = plan.steps[0].octavia_write().unwrap();
    assert!(matches!(write, Write::CreatePool { copy_of: Some(id), .. } if *id == original), "{write:?}");

    add_spare_pool(&mut fixture, Vec::new());
    assert_eq!(member_writes(&fixture), "2 part, 100 deletion");
    assert_eq!(fixture.plan().steps[0].octavia_write().unwrap().batch().unwrap()[7].weight, Some(9));

    fixture.children().pools.pop();
    let nearly_right = fixture.members()[..1950].to_vec();
    add_spare_pool(&mut fixture, nearly_right);
    assert_eq!(
        fixture.steps()[..2],
        ["create a copy of the monitor of TCP/80", "switch listener TCP/80 to the new TCP pool"]
    );
}

#[test]
fn a_listener_never_goes_back_to_the_pool_that_was_copied() {
    let mut fixture = built_with(2000);
    let all = fixture.members().clone();
    add_spare_pool(&mut fixture, all);
    fixture.members().truncate(1950);
    set_pods(&mut fixture, 1900);
    assert_eq!(fixture.steps()[0], COPY);

    set_pods(&mut fixture, 1950);
    assert_eq!(fixture.steps(), ["delete pool pool_0_N"]);
    assert_eq!(fixture.plan().steps[0].cause, Cause::Routine);
}
