//! What the `ovn` provider would accept and not carry out.

use serde_json::{Value, json};

use super::fixture::*;
use crate::balancer::endpoints::EndpointsUnknown;
use crate::openstack::octavia::Status;

const NEW_POOL: &[&str] = &[
    "create a pool for TCP/80",
    "update the members of TCP/80",
    "switch listener TCP/80 to the new TCP pool",
    "delete pool pool_0_N",
];

fn on_ovn(annotations: Value, spec: Value) -> Fixture {
    let mut fixture = Fixture::new(annotations, spec);
    fixture.config.provider = Some("ovn".into());
    fixture
}

fn built() -> Fixture {
    on_ovn(json!({}), json!({})).built()
}

fn udp() -> Value {
    json!([{"port": 53, "protocol": "UDP", "nodePort": 30053}])
}

fn ask_for_affinity(fixture: &mut Fixture) {
    fixture.service.spec.session_affinity = Some("ClientIP".into());
}

fn first_body(fixture: &Fixture) -> Value {
    fixture.plan().steps.iter().find_map(body_of).unwrap()
}

#[test]
fn what_an_update_would_not_apply_is_made_anew() {
    check(
        built,
        &[
            ("affinity", ask_for_affinity, NEW_POOL),
            ("another algorithm", |fixture| fixture.annotate("lb-method", "SOURCE_IP"), NEW_POOL),
            ("a pool in ERROR", |fixture| fixture.children().pools[0].status = Status::Error, NEW_POOL),
            (
                "a listener in ERROR",
                |fixture| fixture.listener().status = Status::Error,
                &["delete the TCP listener TCP/80 to make way for a new one", "create listener TCP/80"],
            ),
        ],
    );
}

#[test]
fn a_monitor_in_error_is_never_written_to_and_goes_with_its_pool() {
    let mut fixture = on_ovn(json!({"enable-health-monitor": "true"}), json!({})).built();
    fixture.children().monitors[0].status = Status::Error;
    assert_eq!(fixture.steps()[0], "create a pool for TCP/80");
    fixture.children().pools[0].listeners.clear();
    fixture.listener().settings.default_pool_id = None;
    assert_eq!(fixture.steps()[0], "delete pool pool_0_N");
}

#[test]
fn a_monitor_is_created_by_itself_once_its_pool_is_filled() {
    let new = on_ovn(json!({"enable-health-monitor": "true"}), json!({}));
    assert_eq!(new.create_body()["listeners"][0]["default_pool"].get("healthmonitor"), None);
    let mut fixture = new.built();
    fixture.children().monitors.clear();
    assert_eq!(first_body(&fixture)["type"], "TCP");
    fixture.members()[0].status = Status::PendingCreate;
    assert_eq!(fixture.plan().steps[0].action, None);
}

#[test]
fn a_monitor_that_the_provider_never_made_is_never_written_to() {
    let edits: [Edit; 4] = [
        |fixture| fixture.annotate("health-monitor-delay", "9"),
        |fixture| fixture.annotate("enable-health-monitor", "false"),
        Fixture::move_to_port_81,
        |fixture| {
            fixture.balancer().name = "kube_service_old_shop_web".into();
            fixture.children().monitors[0].settings.name = "monitor_0_kube_service_old_shop_web".into();
        },
    ];
    for edit in edits {
        let mut fixture = on_ovn(json!({"enable-health-monitor": "true"}), json!({})).built();
        edit(&mut fixture);
        let writes_to_it = |fixture: &Fixture| format!("{:?}", fixture.plan().steps).contains("\"monitor-0\"");
        assert!(writes_to_it(&fixture));
        fixture.children().monitors[0].status = Status::PendingCreate;
        assert!(!writes_to_it(&fixture), "{:?}", fixture.steps());
    }
}

#[test]
fn affinity_on_udp_is_reported_where_the_provider_ignores_it() {
    for (minor, is_reported) in [(26, true), (27, false)] {
        let mut fixture = on_ovn(json!({}), json!({"ports": udp()})).built();
        ask_for_affinity(&mut fixture);
        fixture.observed.octavia_version = (2, minor);
        fixture.observed.attempts.source_ip_was_refused = true;
        assert_eq!(!fixture.plan().problems.is_empty(), is_reported, "{minor}");
    }
}

#[test]
fn members_move_to_another_port_without_the_monitor() {
    let mut fixture = on_ovn(json!({"enable-health-monitor": "true"}), json!({})).built();
    fixture.set_ports(json!([{"port": 80, "nodePort": 30081}]));
    assert_eq!(fixture.steps(), ["delete the TCP monitor of TCP/80", "update the members of TCP/80"]);
    fixture.children().monitors.clear();
    assert_eq!(fixture.steps(), ["update the members of TCP/80"]);
    for member in fixture.members() {
        member.protocol_port = 30081;
    }
    assert_eq!(fixture.steps(), ["create a monitor for TCP/80"]);
}

#[test]
fn a_new_pool_gets_no_monitor_before_its_listener() {
    let mut fixture = on_ovn(json!({"enable-health-monitor": "true"}), json!({})).built();
    ask_for_affinity(&mut fixture);
    assert_eq!(fixture.steps(), NEW_POOL);
}

#[test]
fn affinity_on_tcp_is_the_algorithm_for_all_sharers_unless_the_provider_has_refused_that() {
    let mut fixture = built();
    ask_for_affinity(&mut fixture);
    assert_eq!(first_body(&fixture)["lb_algorithm"], "SOURCE_IP");

    fixture.observed.attempts.source_ip_was_refused = true;
    assert_eq!(first_body(&fixture), json!({"session_persistence": {"type": "SOURCE_IP"}, "admin_state_up": true}));
    fixture.assert_says("needs version 11 of the ovn provider");

    let mut sharer = built();
    sharer.share_with(peer_of(another("shop", "peer", json!({}), json!({"sessionAffinity": "ClientIP"}))));
    assert_eq!(sharer.steps(), NOTHING);
    sharer.add_port_22();
    assert_eq!(first_body(&sharer)["lb_algorithm"], "SOURCE_IP");
}

#[test]
fn affinity_on_udp_is_the_algorithm_too_and_has_the_services_time_out_within_ovns_limit() {
    for (asked, sent) in [(json!(null), 10_800), (json!(60), 60), (json!(86_400), 65_535)] {
        let config = json!({"clientIP": {"timeoutSeconds": asked}});
        let mut fixture = on_ovn(json!({}), json!({"ports": udp(), "sessionAffinityConfig": config})).built();
        ask_for_affinity(&mut fixture);
        let pool = first_body(&fixture);
        assert_eq!(pool["session_persistence"], json!({"type": "SOURCE_IP", "persistence_timeout": sent}));
        assert_eq!(pool["lb_algorithm"], "SOURCE_IP");
    }
}

#[test]
fn an_affinity_that_had_no_effect_under_the_go_controller_waits_for_an_edit() {
    let mut fixture = on_ovn(json!({}), json!({})).built_by_go();
    ask_for_affinity(&mut fixture);
    fixture.children().pools[0].settings.session_persistence = Some(from(json!({"type": "SOURCE_IP"})));
    assert!(!fixture.steps().iter().any(|step| step.contains("pool")), "{:?}", fixture.steps());
    fixture.assert_says("sessionAffinity differs");

    let mut fixture = on_ovn(json!({}), json!({})).built_by_go();
    fixture.annotate("lb-method", "SOURCE_IP");
    fixture.assert_says("lb-method differs");
}

#[test]
fn pods_and_sctp_get_no_monitor() {
    let monitored = json!({"enable-health-monitor": "true"});
    let sctp = on_ovn(monitored, json!({"ports": [{"port": 9, "protocol": "SCTP", "nodePort": 30009}]}));
    let mut pods = on_ovn(json!({"enable-health-monitor": "true", "member-type": "pod"}), json!({}));
    pods.observed.slices = Some(Ok(Vec::new()));
    for fixture in [sctp, pods] {
        fixture.assert_says("has no monitor");
        assert_eq!(fixture.built().children().monitors, []);
    }
}

#[test]
fn no_address_is_attached_or_published_while_a_child_is_still_being_made() {
    let mut fixture = built();
    fixture.service.ingress.clear();
    assert!(fixture.plan().status.addresses.is_some());
    fixture.members()[1].status = Status::PendingCreate;
    assert!(fixture.plan().status.addresses.is_none());
    assert!(fixture.plan().status.again_after.is_some());
    fixture.assert_says("has been PENDING_CREATE since");

    fixture.observed.floating_ips.clear();
    assert_eq!(fixture.steps(), NOTHING);
    fixture.balancer().status = Status::PendingCreate;
    fixture.target().children = None;
    fixture.observed.attempts.created_as_specified = true;
    assert_eq!(fixture.steps(), NOTHING);
}

#[test]
fn a_local_udp_port_has_the_nodes_with_a_pod_as_members_or_says_that_traffic_is_lost() {
    let local = json!({"ports": udp(), "externalTrafficPolicy": "Local", "healthCheckNodePort": 31000});
    let mut fixture = on_ovn(json!({}), local);
    for (nodes_with_pods, member_count) in [
        (Ok(["node-2".to_owned()].into()), 1),
        (Ok([].into()), 2),
        (Err(EndpointsUnknown::Unreadable("forbidden".into())), 2),
    ] {
        fixture.observed.nodes_with_pods = Some(nodes_with_pods);
        let members = &fixture.create_body()["listeners"][0]["default_pool"]["members"];
        assert_eq!(members.as_array().unwrap().len(), member_count, "{:?}", fixture.observed.nodes_with_pods);
    }
    fixture.assert_says("get their share of port UDP/53 and drop it");
}

#[test]
fn a_local_udp_port_keeps_its_members_while_no_pod_is_ready() {
    let local = json!({"ports": udp(), "externalTrafficPolicy": "Local", "healthCheckNodePort": 31000});
    let mut fixture = on_ovn(json!({}), local);
    fixture.observed.nodes_with_pods = Some(Ok(["node-2".to_owned()].into()));
    let mut fixture = fixture.built();
    fixture.observed.nodes_with_pods = Some(Ok([].into()));
    assert_eq!(fixture.members().len(), 1);
    assert_eq!(fixture.steps(), NOTHING);
}

#[test]
fn a_node_on_another_subnet_is_a_member_there_and_gets_the_security_group() {
    let mut fixture = on_ovn(json!({}), json!({}));
    fixture.config.manage_security_groups = true;
    port_of(&mut fixture.observed.hosts[1]).fixed_ips[0].subnet_id = "other".into();
    let members = &fixture.create_body()["listeners"][0]["default_pool"]["members"];
    assert_eq!([&members[0]["subnet_id"], &members[1]["subnet_id"]], ["v4", "other"]);
    assert!(format!("{:?}", fixture.plan().steps).contains("port-2"));
}

#[test]
fn a_node_with_a_floating_ip_is_added_alone() {
    let mut fixture = built();
    fixture.observed.hosts.extend([host(3), host(4)]);
    fixture.add_floating_ip("192.0.2.4", &[]).port_id = Some("port-4".into());
    assert_eq!(first_body(&fixture)["address"], "10.0.0.4");
}

#[test]
fn a_port_that_is_brought_serves_only_an_internal_service() {
    let public = on_ovn(json!({"port-id": "mine"}), json!({}));
    assert_eq!(public.steps(), NOTHING);
    public.assert_says("does not balance a floating IP");

    let mut fixture = on_ovn(json!({"port-id": "vip", INTERNAL: "true"}), json!({})).built();
    fixture.annotate(INTERNAL, "false");
    assert_eq!(fixture.steps(), NOTHING);
    fixture.assert_says("does not balance a floating IP");
}

#[test]
fn the_monitor_goes_before_a_listener_comes_back() {
    const MONITOR: &str = "delete the TCP monitor of TCP/80";
    check(
        built,
        &[
            (
                "it was deleted",
                |fixture| {
                    fixture.children().listeners.clear();
                    fixture.children().pools[0].listeners.clear();
                },
                &[MONITOR, "create listener TCP/80"],
            ),
            ("it was switched off", Fixture::switch_off_the_listener, &[MONITOR, "update listener TCP/80"]),
        ],
    );
}
