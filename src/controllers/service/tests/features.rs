//! Draining, dual stack, pods as members, security groups, protection and what is published.

use std::sync::Arc;
use std::time::Duration;

use jiff::SignedDuration;
use serde_json::{Value, json};

use super::fixture::*;
use crate::balancer::endpoints::{Endpoint, EndpointSlice, EndpointState, EndpointsUnknown};
use crate::balancer::node::one_for_each_server;
use crate::balancer::owner::Intent;
use crate::controllers::service::ClassFilter;

#[test]
fn a_drain_goes_to_weight_0_waits_its_period_and_can_be_undone() {
    let mut fixture = Fixture::plain().built();
    fixture.members()[0].weight = Some(5);
    fixture.node(0).is_excluded = true;
    assert_eq!(fixture.after_batch(), "node-1=0 node-2=1");
    fixture.observed.now += SignedDuration::from_secs(60);
    assert_eq!(fixture.steps(), NOTHING);
    assert_eq!(fixture.plan().status.again_after, Some(Duration::from_secs(1)));
    fixture.node(0).is_excluded = false;
    assert_eq!(fixture.after_batch(), "node-1=5 node-2=1");
    fixture.node(0).is_excluded = true;
    assert_eq!(fixture.after_batch(), "node-1=0 node-2=1");
    fixture.observed.now += SignedDuration::from_secs(61);
    assert_eq!(fixture.after_batch(), "node-2=1");
}

#[test]
fn a_drain_is_skipped_or_withheld_where_it_would_not_help() {
    let rows: [(Edit, &str); 6] = [
        (|fixture| fixture.observed.attempts.refusals.weights = true, "node-2=1"),
        (|fixture| fixture.observed.hosts[0].server_gone = true, "node-2=1"),
        (|fixture| fixture.balancer().provider = "ovn".into(), "node-2=1"),
        (|fixture| fixture.annotate("drain-period", "0"), "node-2=1"),
        (|fixture| fixture.node(1).is_excluded = true, "node-1=1 node-2=1"),
        (|fixture| fixture.members()[1].weight = Some(0), "node-1=1 node-2=0"),
    ];
    for (edit, expected) in rows {
        let mut fixture = Fixture::plain().built();
        fixture.node(0).is_excluded = true;
        edit(&mut fixture);
        assert_eq!(fixture.after_batch(), expected);
    }
}

#[test]
fn two_nodes_of_one_server_are_one_member() {
    let of_server = |number| {
        let mut node = Arc::unwrap_or_clone(host(number).node);
        node.server_id = Some("same".into());
        Arc::new(node)
    };
    assert_eq!(one_for_each_server(vec![of_server(1), of_server(2), host(3).node]).len(), 2);
}

fn ready(number: u8) -> Endpoint {
    let address = [10, 128, 0, number].into();
    Endpoint { is_pod: true, node: None, pod: format!("pod-{number}"), address, state: EndpointState::Ready }
}

fn on_an_unready_node(number: u8) -> Endpoint {
    Endpoint { state: EndpointState::OnUnreadyNode, ..ready(number) }
}

fn terminating(number: u8) -> Endpoint {
    Endpoint { state: EndpointState::Terminating, ..ready(number) }
}

#[test]
fn pods_follow_their_slices_and_terminating_ones_drain() {
    let slices = |endpoints: Vec<Endpoint>| {
        let ports = [("http".into(), 8080)].into();
        Some(Ok(vec![EndpointSlice { ports, endpoints, ..EndpointSlice::default() }]))
    };
    let mut fixture = Fixture::new(json!({"member-type": "pod"}), json!({"ports": [{"name": "http", "port": 80}]}));
    fixture.observed.slices = slices(vec![ready(1), ready(2)]);
    fixture = fixture.built();
    for (slices, expected) in [
        (slices(vec![terminating(1), ready(2), terminating(3)]), "pod-1=0 pod-2=1"),
        (Some(Err(EndpointsUnknown::Unreadable("forbidden".into()))), "pod-1=0 pod-2=1"),
        (slices(vec![terminating(1), on_an_unready_node(2)]), "pod-1=1 pod-2=1"),
        (slices(vec![terminating(2)]), "pod-2=1"),
        (slices(vec![]), ""),
    ] {
        fixture.observed.slices = slices;
        assert_eq!(fixture.after_batch(), expected);
    }
}

#[test]
fn a_second_family_needs_octavia_and_a_subnet() {
    let dual =
        |policy: &str| Fixture::new(json!({}), json!({"ipFamilies": ["IPv4", "IPv6"], "ipFamilyPolicy": policy}));
    assert_eq!(dual("RequireDualStack").create_body()["additional_vips"], json!([{"subnet_id": "v6"}]));
    let addresses = dual("RequireDualStack").built().plan().status.addresses.unwrap();
    assert_eq!(format!("{addresses:?}"), "[192.0.2.1, 2001:db8::99]");
    for (policy, steps) in [("PreferDualStack", 2), ("RequireDualStack", 0)] {
        let mut fixture = dual(policy);
        fixture.observed.octavia_version = (2, 25);
        assert_eq!(fixture.steps().len(), steps);
        fixture.assert_says("IPv6 is not served: it needs Octavia API 2.26");
    }
}

#[test]
fn no_member_makes_an_amphora_plug_the_subnet_of_its_second_vip() {
    for (provider, protocol, expected) in [
        ("amphora", "TCP", json!(["v4"])),
        ("amphora", "UDP", json!(["v4", null])),
        ("ovn", "TCP", json!(["v4", "v6"])),
    ] {
        let ports = json!([{"port": 53, "protocol": protocol, "nodePort": 30053}]);
        let mut fixture = Fixture::new(json!({}), json!({"ipFamilies": ["IPv4", "IPv6"], "ports": ports}));
        fixture.config.provider = Some(provider.into());
        fixture.observed.hosts = vec![host(1)];
        let body = fixture.create_body();
        let members = body["listeners"][0]["default_pool"]["members"].as_array().unwrap();
        assert_eq!(
            json!(members.iter().map(|member| &member["subnet_id"]).collect::<Vec<_>>()),
            expected,
            "{provider}"
        );
    }
}

#[test]
fn a_service_wide_setting_reaches_only_the_ports_that_can_carry_it() {
    let ports = json!([
        {"port": 80, "nodePort": 1},
        {"port": 443, "nodePort": 2},
        {"port": 443, "nodePort": 3, "protocol": "UDP"},
    ]);
    let annotations = json!({
        "default-tls-container-ref": CERTIFICATE,
        "port.80.default-tls-container-ref": "",
        "proxy-protocol": "v1",
    });
    let body = Fixture::new(annotations, json!({"ports": ports})).create_body();
    let protocol = |child: &Value| child["protocol"].as_str().unwrap().to_owned();
    let protocols = |listener: &Value| format!("{}>{}", protocol(listener), protocol(&listener["default_pool"]));
    let listeners: Vec<_> = body["listeners"].as_array().unwrap().iter().map(protocols).collect();
    assert_eq!(listeners, ["TCP>PROXY", "TERMINATED_HTTPS>PROXY", "UDP>UDP"]);
}

#[test]
fn a_pool_with_tls_is_created_by_a_call_of_its_own() {
    let fixture = Fixture::new(json!({"default-tls-container-ref": CERTIFICATE, "backend-tls": "true"}), json!({}));
    assert_eq!(fixture.create_body().get("listeners"), None);
}

#[test]
fn tls_options_set_by_hand_stay_and_those_that_we_set_are_reset() {
    let mut fixture = Fixture::new(json!({"default-tls-container-ref": CERTIFICATE}), json!({})).built();
    fixture.listener().settings.sni_container_refs = vec!["by hand".into()];
    assert_eq!(fixture.steps(), NOTHING);
    fixture.listener().settings.tags.push("occm.set=sni".into());
    assert_eq!(fixture.steps(), ["update listener TCP/80"]);
}

#[test]
fn on_ovn_a_node_that_groups_cannot_close_blocks_a_new_service_and_joins_no_closed_pool() {
    let mut fixture = Fixture::new(json!({}), json!({"loadBalancerSourceRanges": ["198.51.100.0/24"]}));
    fixture.config.provider = Some("ovn".into());
    fixture.config.manage_security_groups = true;
    let mut open = host(3);
    switch_off_port_security(&mut open);
    fixture.observed.hosts.push(open.clone());
    assert_eq!(fixture.steps(), NOTHING);

    fixture.observed.hosts.pop();
    fixture = fixture.built();
    fixture.observed.hosts.extend([open, host(4)]);
    assert_eq!(fixture.after_batch(), "node-1=1 node-2=1 node-4=1");
    fixture.assert_says("Node node-3: its port security is off");
}

#[test]
fn a_protected_service_that_changes_type_loses_its_members_and_nothing_else() {
    let mut fixture = Fixture::new(json!({"deletion-protection": "true"}), json!({})).built();
    fixture.service.spec.type_ = Some("ClusterIP".into());
    assert_eq!(fixture.service_plan().steps.len(), 1);
    assert_eq!(fixture.after_batch(), "");
}

#[test]
fn another_class_is_never_touched_even_if_it_holds_the_standard_finalizer() {
    use ClassFilter::{OurClassAndNoClass, OurClassOnly};
    for (class, filter, deleting, expected) in [
        (None, OurClassAndNoClass, false, Intent::Serve),
        (None, OurClassAndNoClass, true, Intent::Remove),
        (None, OurClassOnly, true, Intent::Ignore),
        (Some("openstack.org/octavia"), OurClassOnly, false, Intent::Serve),
        (Some("example.org/other"), OurClassAndNoClass, false, Intent::Ignore),
        (Some("example.org/other"), OurClassAndNoClass, true, Intent::Ignore),
    ] {
        let mut service = service(json!({}), json!({"loadBalancerClass": class}));
        service.deleting = deleting;
        assert_eq!(filter.intent(&service), expected, "{class:?} {filter:?} {deleting}");
    }
}

#[test]
fn the_status_has_a_hostname_or_an_address_with_its_mode_and_the_operating_status() {
    for (annotations, wildcard, expected) in [
        (json!({}), true, json!({"ip": "192.0.2.1", "ipMode": "VIP"})),
        (json!({"proxy-protocol": "true"}), false, json!({"ip": "192.0.2.1", "ipMode": "Proxy"})),
        (json!({"proxy-protocol": "true"}), true, json!({"hostname": "192.0.2.1.nip.io"})),
        (json!({"proxy-protocol": "true", "hostname": "web.example"}), true, json!({"hostname": "web.example"})),
    ] {
        let mut fixture = Fixture::new(annotations, json!({})).built();
        fixture.config.enable_ingress_hostname = wildcard;
        fixture.balancer().operating_status = "DEGRADED".into();
        let status = fixture.report().status.unwrap();
        assert_eq!(json!(status.ingress), json!([expected]));
        assert_eq!(status.conditions[2].reason, "Degraded");
    }
}
