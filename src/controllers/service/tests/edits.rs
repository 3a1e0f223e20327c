//! Creating, editing and repairing one Service's load balancer.

use serde_json::json;

use super::fixture::*;
use crate::balancer::observed::RepairTarget;
use crate::balancer::plan::{Action, Write};
use crate::openstack::octavia::Status;

fn built() -> Fixture {
    Fixture::plain().built()
}

#[test]
fn one_call_creates_the_whole_load_balancer() {
    let member = |name: &str, address: &str| json!({"name": name, "address": address, "protocol_port": 30080, "subnet_id": "v4"});
    assert_eq!(
        Fixture::plain().create_body(),
        json!({
            "name": NAME,
            "description": "Kubernetes external service shop/web from cluster kubernetes",
            "provider": "amphora",
            "vip_subnet_id": "v4",
            "tags": [NAME, "occm.owner=us", "occm.service=uid", "occm.created-for=uid", "occm.monitors"],
            "listeners": [{
                "name": format!("listener_0_{NAME}"), "protocol": "TCP", "protocol_port": 80,
                "tags": ["occm.owner=us", "occm.service=uid", NAME],
                "allowed_cidrs": ["0.0.0.0/0"], "connection_limit": -1,
                "timeout_client_data": 50000, "timeout_member_connect": 5000,
                "timeout_member_data": 50000, "timeout_tcp_inspect": 0,
                "default_pool": {
                    "name": format!("pool_0_{NAME}"), "protocol": "TCP", "lb_algorithm": "ROUND_ROBIN",
                    "tags": ["occm.owner=us", "occm.service=uid"],
                    "members": [member("node-1", "10.0.0.1"), member("node-2", "10.0.0.2")],
                },
            }],
        })
    );
}

#[test]
fn what_was_just_built_needs_no_further_step() {
    let mixed = json!([
        {"port": 53, "nodePort": 1},
        {"port": 53, "nodePort": 2, "protocol": "UDP"},
        {"port": 9, "nodePort": 3, "protocol": "SCTP"},
    ]);
    for (annotations, spec) in [
        (json!({}), json!({"ports": mixed, "externalTrafficPolicy": "Local", "healthCheckNodePort": 32100})),
        (json!({INTERNAL: "true", "proxy-protocol": "v2"}), json!({"sessionAffinity": "ClientIP", "ports": mixed})),
        (json!({"default-tls-container-ref": CERTIFICATE, "tls-versions": "TLSv1.3"}), json!({})),
        (json!({"x-forwarded-for": "true", "health-monitor-path": "/up"}), json!({"ipFamilies": ["IPv6"]})),
        (json!({"share-group": "edge", "deletion-protection": "true"}), json!({"ipFamilies": ["IPv4", "IPv6"]})),
    ] {
        assert_eq!(Fixture::new(annotations.clone(), spec).built().steps(), NOTHING, "{annotations}");
    }
}

#[test]
fn a_new_service_is_refused_before_any_write() {
    check(
        Fixture::plain,
        &[
            ("no Nodes", |fixture| fixture.observed.hosts.clear(), &[]),
            ("no node port", |fixture| fixture.set_ports(json!([{"port": 80}])), &[]),
            ("unknown class", |fixture| fixture.annotate("class", "nope"), &[]),
            ("misspelt internal", |fixture| fixture.annotate("internal", "true"), &[]),
            ("floating subnet of another network", |fixture| fixture.annotate("floating-subnet-id", "v4"), &[]),
            ("a bad address", |fixture| fixture.ask_for("1.2.3"), &[]),
            (
                "PROXY with x-forwarded-for",
                |fixture| {
                    fixture.annotate("proxy-protocol", "true");
                    fixture.annotate("x-forwarded-for", "true");
                },
                &[],
            ),
            (
                "an unreadable certificate",
                |fixture| {
                    fixture.annotate("default-tls-container-ref", CERTIFICATE);
                    fixture.observed.unreadable_certificates.insert(CERTIFICATE.into(), "404".into());
                },
                &[],
            ),
            (
                "ranges on an old Octavia",
                |fixture| {
                    fixture.observed.octavia_version = (2, 11);
                    fixture.restrict_to(&["10.0.0.0/8"]);
                },
                &[],
            ),
            (
                "a harmless slip",
                |fixture| fixture.annotate("connection-limit", "lots"),
                &["create load balancer N", "give it a floating IP"],
            ),
        ],
    );
}

#[test]
fn features_follow_the_version_and_the_provider() {
    const WORDS: &str =
        "timeout_tcp_inspect tags flavor_id allowed_cidrs availability_zone monitor_port UDP-CONNECT SOURCE_IP_PORT";
    let ports = json!([{"port": 53, "nodePort": 1, "protocol": "UDP"}]);
    let local = json!({"externalTrafficPolicy": "Local", "healthCheckNodePort": 32100, "ports": ports});
    for (minor, provider, expected) in [
        (0, "amphora", "UDP-CONNECT"),
        (5, "amphora", "timeout_tcp_inspect tags UDP-CONNECT"),
        (14, "amphora", "timeout_tcp_inspect tags flavor_id allowed_cidrs availability_zone UDP-CONNECT"),
        (16, "amphora", "timeout_tcp_inspect tags flavor_id allowed_cidrs availability_zone monitor_port"),
        (30, "ovn", "tags SOURCE_IP_PORT"),
        (30, "vendor", "timeout_tcp_inspect tags flavor_id allowed_cidrs availability_zone"),
    ] {
        let annotations = json!({"flavor-id": "f", "availability-zone": "z", "enable-health-monitor": "true"});
        let mut fixture = Fixture::new(annotations, local.clone());
        fixture.observed.octavia_version = (2, minor);
        fixture.config.provider = Some(provider.into());
        let body = fixture.create_body().to_string();
        let in_the_body: Vec<&str> = WORDS.split(' ').filter(|word| body.contains(word)).collect();
        assert_eq!(in_the_body.join(" "), expected);
    }
}

#[test]
fn the_vip_goes_where_it_is_asked_to() {
    let vip = |edit: fn(&mut Fixture)| {
        let mut fixture = Fixture::plain();
        fixture.config.placement.subnet_id = None;
        edit(&mut fixture);
        let mut body = fixture.create_body();
        body.as_object_mut().unwrap().retain(|key, _| key.starts_with("vip_"));
        body
    };
    assert_eq!(vip(|fixture| fixture.observed.hosts[0].ports = None), json!({"vip_subnet_id": "v4"}));
    assert_eq!(vip(|fixture| fixture.annotate("network-id", "net")), json!({"vip_network_id": "net"}));
    assert_eq!(vip(|fixture| fixture.annotate("port-id", "mine")), json!({"vip_port_id": "mine"}));
    let pinned = vip(|fixture| {
        fixture.config.internal = true;
        fixture.ask_for("10.0.0.7");
    });
    assert_eq!(pinned, json!({"vip_subnet_id": "v4", "vip_address": "10.0.0.7"}));
}

#[test]
fn edits_take_the_fewest_steps_and_interrupt_traffic_last() {
    const MEMBERS: &str = "update the members of TCP/80";
    check(
        built,
        &[
            ("a Node joins", |fixture| fixture.observed.hosts.push(host(3)), &[MEMBERS]),
            ("a timeout", |fixture| fixture.annotate("timeout-member-data", "1"), &["update listener TCP/80"]),
            (
                "affinity",
                |fixture| fixture.service.spec.session_affinity = Some("ClientIP".into()),
                &["update the pool of TCP/80"],
            ),
            (
                "PROXY",
                |fixture| fixture.annotate("proxy-protocol", "true"),
                &[
                    "create a pool for TCP/80",
                    MEMBERS,
                    "create a monitor for TCP/80",
                    "switch listener TCP/80 to the new PROXY pool",
                    "delete pool pool_0_N",
                ],
            ),
            (
                "TLS",
                |fixture| fixture.annotate("default-tls-container-ref", CERTIFICATE),
                &[
                    "create a pool for TCP/80",
                    MEMBERS,
                    "create a monitor for TCP/80",
                    "delete the TCP listener TCP/80 to make way for a new one",
                    "create listener TCP/80",
                ],
            ),
            ("another port", Fixture::move_to_port_81, MOVE_TO_PORT_81),
            ("internal", |fixture| fixture.annotate(INTERNAL, "true"), &["release floating IP 192.0.2.1"]),
            ("a flavor", |fixture| fixture.annotate("flavor-id", "big"), &[]),
            ("no Nodes", |fixture| fixture.observed.hosts.clear(), &[]),
            (
                "PROXY with no Nodes",
                |fixture| {
                    fixture.observed.hosts.clear();
                    fixture.annotate("proxy-protocol", "true");
                },
                &[],
            ),
            (
                "other people's tags",
                |fixture| {
                    fixture.listener().settings.tags.push("team=a".into());
                    fixture.listener().settings.insert_headers.insert("X-Forwarded-Port".into(), "true".into());
                    fixture.members()[0].weight = Some(9);
                },
                &[],
            ),
            (
                "a listener that somebody added",
                |fixture| {
                    fixture.children().listeners.push(from(json!({"id": "x", "name": "ssh", "protocol_port": 22})))
                },
                &[],
            ),
        ],
    );
}

#[test]
fn an_http_monitor_goes_before_the_members_stop_naming_its_port() {
    let mut local =
        Fixture::new(json!({}), json!({"externalTrafficPolicy": "Local", "healthCheckNodePort": 32100})).built();
    local.service.spec.external_traffic_policy = Some("Cluster".into());
    assert_eq!(
        local.steps(),
        ["delete the HTTP monitor of TCP/80", "update the members of TCP/80", "create a monitor for TCP/80"]
    );
}

#[test]
fn no_floating_ip_is_attached_before_the_listeners_are_closed() {
    let mut fixture = Fixture::new(json!({INTERNAL: "true"}), json!({})).built();
    fixture.annotate(INTERNAL, "false");
    assert_eq!(fixture.steps(), ["allocate a floating IP on network public"]);
    fixture.restrict_to(&["198.51.100.0/24"]);
    assert_eq!(fixture.steps(), ["update listener TCP/80"]);
    fixture.restrict_to(&["nonsense"]);
    assert_eq!(fixture.steps(), NOTHING);
}

#[test]
fn an_unclear_restriction_opens_no_new_port_but_members_still_follow() {
    let mut fixture = built();
    fixture.annotate("default-tls-container-ref", "nonsense");
    fixture.set_ports(json!([{"port": 80, "nodePort": 30080}, {"port": 443, "nodePort": 30443}]));
    fixture.observed.hosts.push(host(3));
    assert_eq!(fixture.steps(), ["update the members of TCP/80"]);
}

#[test]
fn ranges_of_the_other_family_close_the_listener() {
    let body = Fixture::new(json!({}), json!({"loadBalancerSourceRanges": ["2001:db8::/32"]})).create_body();
    assert_eq!(body["listeners"][0]["allowed_cidrs"], json!(["0.0.0.0/32"]));
}

#[test]
fn a_child_in_error_is_updated_in_place_and_recreated_only_if_that_keeps_failing() {
    let mut fixture = built();
    fixture.listener().status = Status::Error;
    assert_eq!(fixture.steps(), ["update listener TCP/80 to clear its ERROR"]);
    fixture.observed.attempts.repairs.insert(RepairTarget::Listener("listener-0".into()), 3);
    assert_eq!(fixture.steps(), ["update listener TCP/80 to clear its ERROR"], "it may be serving");
    fixture.assert_says("can try a failover");
    fixture.service.ingress.clear();
    assert_eq!(fixture.steps(), ["delete the TCP listener TCP/80 to make way for a new one", "create listener TCP/80"]);

    let mut fixture = built();
    fixture.members()[0].status = Status::Error;
    let batch_size = |fixture: &Fixture| match fixture.plan().steps.remove(0).action {
        Some(Action::Octavia { write: Write::AllMembers(_, all), .. }) => all.len(),
        other => panic!("{other:?}"),
    };
    assert_eq!(batch_size(&fixture), 2);
    fixture.observed.attempts.repairs.insert(RepairTarget::MembersOf("pool-0".into()), 3);
    assert_eq!(batch_size(&fixture), 1);
    fixture.members()[1].status = Status::Error;
    assert_eq!(batch_size(&fixture), 2, "the pool is never emptied");
}

#[test]
fn a_deferred_edit_of_the_protocol_is_applied_once_we_have_switched_the_listener_off() {
    const MAKE_WAY: &str = "delete the TCP listener TCP/80 to make way for a new one";
    let rows: [(&str, Edit, bool); 3] = [
        ("it is on", |_| {}, true),
        ("somebody else switched it off", |fixture| fixture.listener().settings.admin_state_up = Some(false), true),
        ("we switched it off", Fixture::switch_off_the_listener, false),
    ];
    for (name, edit, is_deferred) in rows {
        let mut fixture = Fixture::plain().built_by_go();
        fixture.annotate("x-forwarded-for", "true");
        fixture.annotate("inherited", r#"{"the protocol of port TCP/80":"HTTP"}"#);
        edit(&mut fixture);
        let still_deferred = fixture.plan().status.deferred.unwrap().to_json();
        assert_eq!(still_deferred.contains("the protocol of port TCP/80"), is_deferred, "{name}");
        assert_eq!(fixture.has_step(MAKE_WAY), !is_deferred, "{name}");
    }
}

#[test]
fn a_load_balancer_in_error_is_replaced_only_if_unused_or_on_request() {
    const REPLACE: &[&str] = &["delete load balancer ID, which is in ERROR, to replace it"];
    let failed = || {
        let mut fixture = built();
        fixture.balancer().status = Status::Error;
        fixture
    };
    check(
        failed,
        &[
            ("published", |_| {}, &[]),
            ("never published", |fixture| fixture.service.ingress.clear(), REPLACE),
            (
                "adopted",
                |fixture| {
                    fixture.service.ingress.clear();
                    fixture.balancer().tags.retain(|tag| !tag.contains("created-for"));
                },
                &[],
            ),
            (
                "too soon",
                |fixture| {
                    fixture.service.ingress.clear();
                    fixture.annotate("replacements", &format!("1,earlier,{}", fixture.observed.now));
                },
                &[],
            ),
            ("opted in", |fixture| fixture.annotate("replace-on-error", "true"), REPLACE),
            (
                "opted in, wrong project",
                |fixture| {
                    fixture.annotate("replace-on-error", "true");
                    fixture.observed.right_project = false;
                },
                &[],
            ),
            (
                "opted in, but the next could not be made",
                |fixture| {
                    fixture.annotate("replace-on-error", "true");
                    fixture.observed.hosts.clear();
                },
                &[],
            ),
        ],
    );
}

#[test]
fn a_long_lock_is_reported_with_its_age_and_nothing_is_sent_meanwhile() {
    let mut fixture = built();
    fixture.lock();
    fixture.observed.hosts.push(host(3));
    assert_eq!(fixture.steps(), NOTHING);
    assert_eq!(fixture.plan().status.waits_for, [ID.into()]);
    fixture.assert_says("has been PENDING_UPDATE since 1970-01-02T00:00:00Z");
}

#[test]
fn a_port_id_is_in_effect_however_it_is_spelt() {
    for (port_id, is_reported) in [("vip", false), (" VIP ", false), ("another", true)] {
        let mut fixture = Fixture::plain().built();
        fixture.annotate("port-id", port_id);
        let reported = fixture.plan().problems.iter().any(|problem| problem.message.contains("is not applied"));
        assert_eq!(reported, is_reported, "{port_id:?}");
    }
}
