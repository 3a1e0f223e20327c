//! What restricts comes before what exposes.

use serde_json::json;

use super::fixture::*;
use super::security_groups::add_own_group;
use crate::balancer::plan::Readiness;

const ALLOCATE: &str = "allocate a floating IP on network public";
const RELEASE: &str = "release floating IP 192.0.2.1";
const RANGE: &str = "198.51.100.0/24";

#[test]
fn a_service_that_is_turning_internal_opens_nothing_while_it_is_public() {
    let turning = || {
        let mut fixture = Fixture::new(json!({}), json!({"loadBalancerSourceRanges": [RANGE]})).built();
        fixture.annotate(INTERNAL, "true");
        fixture
    };
    check(
        turning,
        &[
            ("a new port", Fixture::add_port_22, &[RELEASE]),
            (
                "too many ports to read",
                |fixture| fixture.set_ports((1..=501).map(|port| json!({"port": port})).collect()),
                &[RELEASE],
            ),
            ("no more ranges", |fixture| fixture.restrict_to(&[]), &[RELEASE]),
            (
                "narrower ranges",
                |fixture| fixture.restrict_to(&["198.51.100.0/25"]),
                &[RELEASE, "update listener TCP/80"],
            ),
            (
                "a new port, and an unclear request to be internal",
                |fixture| {
                    fixture.add_port_22();
                    fixture.annotate(INTERNAL, "ture");
                },
                &[],
            ),
            (
                "a new port, once the address is off",
                |fixture| {
                    fixture.add_port_22();
                    fixture.observed.floating_ips.clear();
                },
                &[
                    "create a pool for TCP/22",
                    "update the members of TCP/22",
                    "create a monitor for TCP/22",
                    "create listener TCP/22",
                ],
            ),
        ],
    );
}

#[test]
fn an_address_is_attached_only_when_nothing_is_left_to_close() {
    let turning_public = || {
        let mut fixture = Fixture::new(json!({INTERNAL: "true"}), json!({})).built();
        fixture.annotate(INTERNAL, "false");
        fixture
    };
    check(
        turning_public,
        &[
            ("nothing else changes", |_| {}, &[ALLOCATE]),
            ("ranges", |fixture| fixture.restrict_to(&[RANGE]), &["update listener TCP/80"]),
            (
                "ranges that Octavia is still applying",
                |fixture| {
                    fixture.restrict_to(&[RANGE]);
                    fixture.lock();
                },
                &[],
            ),
            (
                "ranges that the provider cannot enforce",
                |fixture| {
                    fixture.restrict_to(&[RANGE]);
                    fixture.observed.octavia_version = (2, 11);
                },
                &[],
            ),
            ("the private port goes", Fixture::move_to_port_81, MOVE_TO_PORT_81),
            ("a sharer is internal", |fixture| fixture.share_with(internal_peer("shop")), &[]),
            ("cloud.conf has a near miss", |fixture| fixture.config.near_miss = Some("cloud.conf:7".into()), &[]),
        ],
    );
}

#[test]
fn a_near_miss_in_cloud_conf_holds_back_only_new_public_addresses() {
    let with_near_miss = |mut fixture: Fixture| {
        fixture.config.near_miss = Some("cloud.conf:7".into());
        fixture
    };
    let new = with_near_miss(Fixture::plain());
    assert_eq!(new.steps(), NOTHING);
    new.assert_says("cloud.conf:7");
    let internal = with_near_miss(Fixture::new(json!({INTERNAL: "true"}), json!({})));
    assert_eq!(internal.steps(), ["create load balancer N"]);
    let mut serving = with_near_miss(Fixture::plain().built());
    serving.floating_ip().port_id = None;
    assert_eq!(serving.steps(), ["attach floating IP 192.0.2.1"]);
    serving.observed.floating_ips.clear();
    assert_eq!(serving.steps(), NOTHING);
}

#[test]
fn the_old_load_balancer_follows_before_the_new_one_is_created() {
    let mut fixture = Fixture::new(json!({"share-group": "edge"}), json!({})).built();
    fixture.share_with(public_peer("shop"));
    fixture.annotate("share-group", "other");
    fixture.restrict_to(&[RANGE]);
    fixture.observed.hosts.push(host(3));
    let expected =
        ["update listener TCP/80", "update the members of TCP/80", "create load balancer N", "give it a floating IP"];
    assert_eq!(fixture.steps(), expected);
}

/// The Service has asked for another group than the public one that it is in.
fn moving(old_provider: &str, new_provider: &str) -> Fixture {
    let mut fixture = Fixture::new(json!({"share-group": "edge"}), json!({"loadBalancerSourceRanges": [RANGE]}));
    fixture.config.provider = Some(old_provider.into());
    fixture.config.manage_security_groups = true;
    let mut fixture = fixture.built();
    fixture.config.provider = Some(new_provider.into());
    fixture.share_with(public_peer("shop"));
    fixture.annotate("share-group", "other");
    fixture
}

#[test]
fn the_old_load_balancer_is_restricted_in_the_way_of_its_own_provider() {
    let mut fixture = moving("amphora", "ovn");
    fixture.restrict_to(&["198.51.100.0/25"]);
    assert!(fixture.has_step("update listener TCP/80"), "{:?}", fixture.steps());
}

#[test]
fn a_service_whose_move_is_refused_is_restricted_in_the_way_of_its_own_provider() {
    let mut fixture = moving("amphora", "ovn");
    fixture.config.manage_security_groups = false;
    fixture.restrict_to(&["198.51.100.0/25"]);
    assert_eq!(fixture.steps(), ["update listener TCP/80"]);
}

#[test]
fn a_port_that_is_changed_during_a_move_is_built_on_the_old_load_balancer_too() {
    let mut fixture = moving("amphora", "amphora");
    fixture.set_ports(json!([{"port": 81, "nodePort": 30080}]));
    assert!(fixture.has_step("create a pool for TCP/81"), "{:?}", fixture.steps());
}

/// The Service has just joined the load balancer `group`, and its clients are still on its own.
fn joining_a_public_group() -> Fixture {
    let mut fixture = Fixture::plain().built();
    let own = fixture.target().clone();
    fixture.annotate("share-group", "edge");
    fixture.share_with(public_peer("shop"));
    *fixture.children() = Default::default();
    let group = fixture.balancer();
    group.id = "group".into();
    group.name = "theirs".into();
    group.vip_port_id = "their-port".into();
    group.tags.retain(|tag| !tag.starts_with("occm.created-for="));
    group.tags.push("occm.group=shop/edge".into());
    fixture.add_floating_ip("192.0.2.7", &[]).port_id = Some("their-port".into());
    fixture.observed.usable.push(own);
    assert_eq!(fixture.plan().status.balancer.unwrap().id.as_str(), "group");
    fixture
}

#[test]
fn a_mistyped_id_in_the_middle_of_a_move_leaves_the_clients_where_they_are() {
    let mut fixture = joining_a_public_group();
    fixture.annotate("share-group", "");
    fixture.annotate("load-balancer-id", "11111111-2222-4333-8444-555555555555");
    fixture.observed.vanished = Some(Default::default());
    fixture.assert_says("there is no such load balancer");
    assert_eq!(fixture.plan().status.balancer.unwrap().id.as_str(), ID);
}

#[test]
fn a_move_to_a_public_group_is_called_off_if_the_service_turns_internal_before_it_has_a_listener_there() {
    let mut fixture = joining_a_public_group();
    fixture.annotate(INTERNAL, "true");
    assert_eq!(fixture.plan().status.balancer.unwrap().id.as_str(), ID);
    fixture.assert_says("cannot join load balancer group: it is public");
    assert!(fixture.steps().last().unwrap().contains("load balancer group"), "{:?}", fixture.steps());

    for locked in [0, 1] {
        let children = fixture.observed.usable[locked].children.take();
        assert_eq!(fixture.plan().status.balancer.unwrap().id.as_str(), ID);
        fixture.observed.usable[locked].children = children;
    }
}

#[test]
fn the_security_group_does_not_widen_while_the_old_load_balancer_is_public() {
    let mut fixture = moving("ovn", "ovn");
    fixture.restrict_to(&[]);
    let opens = |fixture: &Fixture| fixture.has_step("add security group rules");
    assert!(opens(&fixture));
    fixture.annotate(INTERNAL, "true");
    assert!(!opens(&fixture), "{:?}", fixture.steps());
}

#[test]
fn an_old_range_stays_for_one_update_if_a_new_one_takes_over_some_of_its_clients() {
    let half = "198.51.100.0/25";
    let other = "203.0.113.0/24";
    for (old, new, first_update) in [
        (&["0.0.0.0/0"][..], &[RANGE][..], &[RANGE, "0.0.0.0/0"][..]),
        (&[half, other], &[RANGE], &[RANGE, half]),
        (&[RANGE, "0.0.0.0/0"], &[RANGE], &[RANGE]),
        (&[RANGE], &[other], &[other]),
        (&["0.0.0.0/0"], &["2001:db8::/32"], &["0.0.0.0/32"]),
    ] {
        let mut fixture = Fixture::plain().built();
        fixture.listener().settings.allowed_cidrs = old.iter().map(ToString::to_string).collect();
        fixture.restrict_to(new);
        let body = body_of(&fixture.plan().steps[0]).unwrap();
        assert_eq!(body["allowed_cidrs"], json!(first_update), "{old:?} to {new:?}");
    }
}

#[test]
fn a_listener_that_is_switched_on_keeps_none_of_its_old_ranges() {
    let mut fixture = Fixture::plain().built();
    fixture.listener().settings.allowed_cidrs = vec!["0.0.0.0/0".into()];
    fixture.switch_off_the_listener();
    fixture.restrict_to(&[RANGE]);
    let body = body_of(&fixture.plan().steps[0]).unwrap();
    assert_eq!(body["allowed_cidrs"], json!([RANGE]));
    assert_eq!(body["admin_state_up"], true);
}

fn ask_a_tls_port_for_backend_tls(fixture: &mut Fixture) {
    fixture.annotate("default-tls-container-ref", CERTIFICATE);
    fixture.annotate("backend-tls", "true");
    fixture.listener().protocol = "TERMINATED_HTTPS".into();
    fixture.children().pools[0].protocol = "HTTP".into();
}

fn restrict_with_an_open_node(fixture: &mut Fixture) {
    fixture.restrict_to(&[RANGE]);
    fixture.observed.security_groups.clear();
    add_own_group(fixture, 30080, &[RANGE]);
    switch_off_port_security(&mut fixture.observed.hosts[0]);
}

#[test]
fn a_listener_is_switched_on_only_once_its_restrictions_are_in_force() {
    let rows: [(&str, &str, Edit, bool); 7] = [
        ("nothing to wait for", "amphora", |_| {}, true),
        ("nothing to wait for on ovn", "ovn", |_| {}, true),
        ("a security group that is still wide", "ovn", |fixture| fixture.restrict_to(&[RANGE]), false),
        ("a member that no group can close", "ovn", restrict_with_an_open_node, false),
        ("TLS that the pool lacks", "amphora", ask_a_tls_port_for_backend_tls, false),
        ("ranges that cannot be read", "amphora", |fixture| fixture.restrict_to(&["office"]), false),
        (
            "TLS that the listener lacks",
            "amphora",
            |fixture| fixture.annotate("default-tls-container-ref", CERTIFICATE),
            false,
        ),
    ];
    for (name, provider, edit, expected) in rows {
        let mut fixture = Fixture::plain();
        fixture.config.provider = Some(provider.into());
        fixture.config.manage_security_groups = true;
        let mut fixture = fixture.built();
        add_own_group(&mut fixture, 30080, &["0.0.0.0/0"]);
        fixture.switch_off_the_listener();
        edit(&mut fixture);
        let plan = fixture.plan();
        let switches_on = plan.steps.iter().filter_map(body_of).any(|body| body["admin_state_up"] == true);
        assert_eq!(switches_on, expected, "{name}");
        assert!(matches!(plan.status.readiness, Readiness::Not { .. }), "{name}");
    }
}
