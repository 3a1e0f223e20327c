//! The rules of a Service's group, as its members move and beside the groups of other Services.

use std::sync::Arc;

use serde_json::{Value, json};

use super::fixture::*;
use crate::balancer::endpoints::{Endpoint, EndpointSlice, EndpointState};
use crate::balancer::host::Host;
use crate::openstack::octavia::Status;

const FRIEND: &str = "198.51.100.0/24";
const PARTNER: &str = "203.0.113.0/24";
const EVERYONE: &str = "0.0.0.0/0";

fn add_group(fixture: &mut Fixture, name: &str, port: u16, sources: &[&str]) {
    let rule = |source: &&str| {
        json!({
            "id": source, "direction": "ingress", "ethertype": "IPv4", "protocol": "tcp",
            "port_range_min": port, "port_range_max": port, "remote_ip_prefix": source,
        })
    };
    let rules: Vec<Value> = sources.iter().map(rule).collect();
    let group = json!({"id": name, "name": name, "description": "", "tags": [], "security_group_rules": rules});
    fixture.observed.security_groups.push(Arc::new(from(group)));
    for host in &mut fixture.observed.hosts {
        port_of(host).security_groups.push(name.into());
    }
}

pub(super) fn add_own_group(fixture: &mut Fixture, port: u16, sources: &[&str]) {
    let name = fixture.owner().names.security_group;
    add_group(fixture, &name, port, sources);
}

/// A Service on `ovn` whose pods would listen on 8080.
fn service_for(member_type: &str, ranges: &[&str]) -> Fixture {
    let mut fixture = Fixture::new(json!({"member-type": member_type}), json!({"loadBalancerSourceRanges": ranges}));
    fixture.config.provider = Some("ovn".into());
    fixture.config.manage_security_groups = true;
    let address = "10.128.0.5".parse().unwrap();
    let endpoints =
        vec![Endpoint { pod: "pod".into(), is_pod: true, node: None, address, state: EndpointState::Ready }];
    let slice = EndpointSlice { ports: [("http".to_owned(), 8080)].into(), endpoints, ..EndpointSlice::default() };
    fixture.observed.slices = Some(Ok(vec![slice]));
    fixture
}

/// Another Service with pods on 8080, which asks for `ranges` and whose group allows `sources`.
fn add_neighbour(fixture: &mut Fixture, provider: &str, ranges: &[&str], sources: &[&str]) {
    let other = another("shop", "other", json!({"member-type": "pod"}), json!({"loadBalancerSourceRanges": ranges}));
    let name = owner_of(&other, &fixture.config).names.security_group;
    add_group(fixture, &name, 8080, sources);
    fixture.observed.balancers.push(Arc::new(from(json!({"provider": provider, "tags": ["occm.service=other"]}))));
    fixture.add_service(other);
}

#[test]
fn a_new_service_is_refused_if_it_and_another_on_its_target_port_let_in_different_clients() {
    let exposes = Some("would undo the source ranges of Service shop/other");
    let is_exposed = Some("are not enforced");
    for (own, other, provider, refusal) in [
        (&[FRIEND][..], FRIEND, "ovn", None),
        (&[], EVERYONE, "ovn", None),
        (&[], FRIEND, "amphora", None),
        (&[], FRIEND, "ovn", exposes),
        (&[FRIEND, PARTNER], FRIEND, "ovn", exposes),
        (&["198.51.100.0/25"], FRIEND, "ovn", is_exposed),
        (&[FRIEND], EVERYONE, "ovn", is_exposed),
    ] {
        let mut fixture = service_for("pod", own);
        add_neighbour(&mut fixture, provider, &[other], &[other]);
        assert_eq!(fixture.has_step("create load balancer N"), refusal.is_none(), "{own:?} beside {other}");
        fixture.assert_says(refusal.unwrap_or_default());
    }
}

#[test]
fn ranges_are_widened_only_with_those_of_the_other_service_on_the_target_port() {
    for (neighbours_ranges, is_widened) in [(&[FRIEND][..], false), (&[], true)] {
        let mut fixture = service_for("pod", &[FRIEND]).built();
        add_own_group(&mut fixture, 8080, &[FRIEND]);
        add_neighbour(&mut fixture, "ovn", neighbours_ranges, &[FRIEND]);
        fixture.restrict_to(&[]);
        assert_eq!(fixture.has_step("add security group rules"), is_widened);
        assert_eq!(fixture.has_step("remove security group rules"), is_widened);
    }
}

#[test]
fn members_and_their_rule_stay_if_the_new_target_port_has_other_clients() {
    for (own, other, moves) in [(FRIEND, FRIEND, true), (FRIEND, EVERYONE, false), (EVERYONE, FRIEND, false)] {
        let mut fixture = service_for("node", &[own]).built();
        add_own_group(&mut fixture, 30080, &[own]);
        add_neighbour(&mut fixture, "ovn", &[other], &[other]);
        fixture.annotate("member-type", "pod");
        assert_eq!(fixture.has_step("update the members of TCP/80"), moves, "{own} beside {other}");
        assert!(!fixture.has_step("remove security group rules"));
    }
}

#[test]
fn a_port_whose_ranges_are_all_withheld_keeps_a_rule_that_protects_it_from_the_other_service() {
    let mut fixture = service_for("pod", &[FRIEND]).built();
    add_own_group(&mut fixture, 8080, &[FRIEND]);
    add_neighbour(&mut fixture, "ovn", &[FRIEND], &[FRIEND]);
    fixture.restrict_to(&[PARTNER]);
    assert!(format!("{:?}", fixture.plan().steps).contains("tcp/8080 0.0.0.0/32"));

    let mut other = service_for("pod", &[]);
    add_neighbour(&mut other, "ovn", &[PARTNER], &["0.0.0.0/32"]);
    other.assert_says("would undo the source ranges");
}

#[test]
fn the_rule_for_the_old_port_does_not_hold_up_a_repair() {
    let mut fixture = service_for("node", &[FRIEND]).built();
    add_own_group(&mut fixture, 30080, &[FRIEND]);
    fixture.set_ports(json!([{"port": 80, "nodePort": 30081}]));
    fixture.children().pools[0].status = Status::Error;
    assert!(fixture.has_step("create a pool for TCP/80"), "{:?}", fixture.steps());
}

#[test]
fn the_old_port_stays_open_until_the_members_have_left_it_but_not_to_clients_that_are_dropped() {
    let rows: [(&str, Edit, bool); 5] = [
        ("the members are still on it", |_| {}, false),
        ("the members have moved", |fixture| fixture.members().clear(), true),
        ("the ranges have changed too", |fixture| fixture.restrict_to(&[PARTNER]), true),
        ("Octavia is moving them", |fixture| lock_since(fixture, 1), false),
        ("Octavia is stuck", |fixture| lock_since(fixture, 600), true),
    ];
    for (name, edit, is_closed) in rows {
        let mut fixture = service_for("node", &[FRIEND]).built();
        add_own_group(&mut fixture, 30080, &[FRIEND]);
        fixture.annotate("member-type", "pod");
        edit(&mut fixture);
        assert_eq!(fixture.has_step("remove security group rules"), is_closed, "{name}");
    }
}

#[test]
fn a_group_goes_back_on_its_first_port_only_once_the_restrictions_are_in_force() {
    let rows: [(&str, Edit, bool); 4] = [
        ("nothing has changed", |_| {}, true),
        ("it has ranges now", |fixture| fixture.restrict_to(&[FRIEND]), false),
        ("it is internal now", |fixture| fixture.annotate(INTERNAL, "true"), false),
        (
            "it is internal, and switched off",
            |fixture| {
                fixture.annotate(INTERNAL, "true");
                fixture.listener().settings.admin_state_up = Some(false);
            },
            true,
        ),
    ];
    for (name, edit, is_put_on) in rows {
        let mut fixture = service_for("node", &[]).built();
        add_own_group(&mut fixture, 30080, &[EVERYONE]);
        fixture.observed.hosts = vec![host(1), host(2)];
        edit(&mut fixture);
        assert_eq!(fixture.has_step("put the security group on ports"), is_put_on, "{name}");
    }
}

fn lock_since(fixture: &mut Fixture, seconds: i64) {
    fixture.balancer().updated_at = Some(fixture.observed.now - jiff::SignedDuration::from_secs(seconds));
    fixture.lock();
}

#[test]
fn a_labelled_node_outside_the_cloud_stays_out_of_a_restricted_pool_and_blocks_nothing() {
    for (ranges, members) in [(&[FRIEND][..], 2), (&[], 3)] {
        let mut fixture = service_for("node", ranges);
        fixture.observed.hosts.push(Host { ports: None, ..host(3) });
        fixture.node(2).is_declared_reachable = true;
        assert_eq!(fixture.built().members().len(), members, "{ranges:?}");
    }
}

#[test]
fn a_drained_node_keeps_the_group_only_if_it_is_about_to_go() {
    for is_about_to_go in [true, false] {
        let mut fixture = service_for("node", &[]).built();
        add_own_group(&mut fixture, 30080, &[EVERYONE]);
        fixture.observed.ports_in_security_group = vec![port_of(&mut fixture.observed.hosts[0]).clone()];
        fixture.node(0).is_excluded = true;
        fixture.node(0).is_about_to_go = is_about_to_go;
        fixture.members().remove(0);
        assert_eq!(fixture.has_step("take the security group off ports"), !is_about_to_go);
    }
}
