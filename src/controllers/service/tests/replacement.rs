//! `replace-on-change`: its steps, and what rules it out.

use std::sync::Arc;

use jiff::SignedDuration;
use serde_json::json;

use super::fixture::*;
use crate::balancer::endpoints::EndpointsUnknown;
use crate::balancer::plan::Action;
use crate::openstack::octavia::{LoadBalancer, OperatingStatus, Status};

const CREATE: &str = "create load balancer N to replace ID";
const MOVE: &str = "move floating IP 192.0.2.1 to the new load balancer";
const MOVE_LATER: &str = "move floating IP 192.0.2.1 to the new load balancer once that serves";
const DELETE_THE_OLD: &str = "delete load balancer N (ID)";

fn asking() -> Fixture {
    let mut fixture = Fixture::new(json!({"replace-on-change": "true"}), json!({})).built();
    fixture.annotate("flavor-id", "big");
    fixture
}

/// The new load balancer is finished, and its members answer.
fn with_both() -> Fixture {
    let mut fixture = asking();
    let mut new = made_from(fixture.create_body(), "10.0.0.98");
    new.children.clone_from(&fixture.target().children);
    fixture.observed.usable.push(new);
    let new = replacement(&mut fixture);
    (new.id, new.vip_port_id) = ("new".into(), "new-vip".into());
    set_health(&mut fixture, OperatingStatus::Online);
    fixture
}

fn replacement(fixture: &mut Fixture) -> &mut LoadBalancer {
    Arc::make_mut(&mut fixture.observed.usable[1].balancer)
}

fn set_health(fixture: &mut Fixture, health: OperatingStatus) {
    for members in fixture.observed.usable[1].members.values_mut() {
        Arc::make_mut(members).list.iter_mut().for_each(|member| member.operating_status = health);
    }
}

fn monitor_made_ago(fixture: &mut Fixture, seconds: i64) {
    let made = fixture.observed.now - SignedDuration::from_secs(seconds);
    Arc::make_mut(fixture.observed.usable[1].children.as_mut().unwrap()).monitors[0].created_at = Some(made);
}

fn add_members_just_now(fixture: &mut Fixture, count: usize) {
    let now = Some(fixture.observed.now);
    replacement(fixture).updated_at = now;
    for members in fixture.observed.usable[1].members.values_mut() {
        Arc::make_mut(members)
            .list
            .iter_mut()
            .take(count)
            .for_each(|member| member.created_at = now.and_then(|time| (time.as_second() as u32).try_into().ok()));
    }
}

/// The steps that would be taken now, without those that are only announced.
fn writes(fixture: &Fixture) -> Vec<String> {
    let steps = fixture.plan().steps.into_iter().zip(fixture.steps());
    steps.filter(|(step, _)| step.action.is_some()).map(|(_, summary)| summary).collect()
}

#[test]
fn each_fixed_setting_is_only_reported_until_a_replacement_is_asked_for() {
    for (key, value) in [("flavor-id", "big"), ("availability-zone", "b"), ("provider", "ovn"), ("subnet-id", "other")]
    {
        let mut fixture = Fixture::plain().built();
        fixture.config.manage_security_groups = key == "provider";
        let other = json!({"id": "other", "network_id": "net", "cidr": "10.1.0.0/24"});
        fixture.observed.subnets.push(Arc::new(from(other)));
        fixture.annotate(key, value);
        fixture.assert_says(&format!("{key} {value} is not applied"));
        assert!(!fixture.has_step(CREATE), "{key}");

        fixture.annotate("replace-on-change", "true");
        assert!(fixture.steps().ends_with(&[CREATE, MOVE_LATER, DELETE_THE_OLD].map(String::from)), "{key}");
    }
}

#[test]
fn the_address_moves_only_to_one_that_serves_and_the_old_one_goes_last() {
    const GIVE_UP: &[&str] = &["delete load balancer N (new)"];
    let rows: [(&str, Edit, &[&str]); 13] = [
        ("it serves", |_| {}, &[MOVE]),
        ("its members fail", |it| set_health(it, OperatingStatus::Error), &[]),
        ("its monitor cannot have failed them yet", |it| monitor_made_ago(it, 33), &[]),
        ("now it could have", |it| monitor_made_ago(it, 34), &[MOVE]),
        ("one member is new", |it| add_members_just_now(it, 1), &[MOVE]),
        ("all members are new", |it| add_members_just_now(it, 2), &[]),
        ("all Nodes are unready for a moment", |it| (0..2).for_each(|index| it.node(index).is_unready = true), &[MOVE]),
        ("it is locked", |it| it.observed.usable[1].children = None, &[]),
        (
            "it has just failed",
            |it| {
                replacement(it).status = Status::Error;
                replacement(it).created_at = Some(it.observed.now - SignedDuration::from_mins(9));
            },
            &[],
        ),
        ("it failed long ago", |it| replacement(it).status = Status::Error, GIVE_UP),
        ("the edit is taken back", |it| it.annotate("flavor-id", ""), GIVE_UP),
        ("another flavor is asked for", |it| it.annotate("flavor-id", "bigger"), GIVE_UP),
        (
            "the address has moved",
            |it| {
                it.floating_ip().port_id = Some("new-vip".into());
                it.annotate("load-balancer-id", "00000000-0000-4000-8000-00000000002b");
                replacement(it).id = "00000000-0000-4000-8000-00000000002b".into();
            },
            &[DELETE_THE_OLD],
        ),
    ];
    for (case, edit, expected) in rows {
        let mut fixture = with_both();
        edit(&mut fixture);
        assert_eq!(writes(&fixture), expected, "{case}");
    }
}

#[test]
fn a_replacement_that_would_lose_an_address_or_a_restriction_is_refused() {
    let rows: [(Edit, &str); 12] = [
        (|it| Arc::make_mut(&mut it.observed.usable[0].balancer).admin_state_up = Some(false), "switched off"),
        (|it| it.annotate(INTERNAL, "true"), "address would change"),
        (|it| it.annotate("deletion-protection", "true"), "deletion-protection keeps"),
        (|it| it.share_with(public_peer("shop")), "is shared"),
        (|it| it.annotate("connection-limit", "many"), "connection-limit"),
        (|it| it.listener().client_ca_tls_container_ref = Some(CERTIFICATE.into()), "checks the clients' certificates"),
        (|it| it.children().listeners.push(from(json!({"id": "x", "protocol_port": 22}))), "was added by hand"),
        (|it| onto_ovn(it).restrict_to(&["198.51.100.0/24"]), "manage-security-groups"),
        (|it| onto_ovn(it).annotate("connection-limit", "100"), "does not enforce connection-limit"),
        (|it| onto_ovn(it).annotate("default-tls-container-ref", CERTIFICATE), "default-tls-container-ref"),
        (
            |it| {
                onto_ovn(it).set_ports(json!([{"port": 53, "nodePort": 30053, "protocol": "UDP"}]));
                it.service.spec.external_traffic_policy = Some("Local".into());
                it.service.spec.health_check_node_port = Some(32100);
                it.observed.nodes_with_pods = Some(Err(EndpointsUnknown::Unreadable("forbidden".into())));
            },
            "needs the EndpointSlices",
        ),
        (|it| onto_ovn(it).config.manage_security_groups = false, "no security group of Node node-1"),
    ];
    for (edit, reason) in rows {
        let mut fixture = asking();
        edit(&mut fixture);
        let plan = fixture.plan();
        let refusal = plan.problems.iter().find(|problem| problem.reason == "ReplacementRefused");
        assert!(refusal.is_some_and(|refusal| refusal.message.contains(reason)), "{reason}: {refusal:?}");
        assert!(!plan.steps.iter().any(|step| matches!(step.action, Some(Action::CreateLoadBalancer(_)))), "{reason}");
    }
}

#[test]
fn a_further_edit_is_not_reported_as_applied_while_the_outdated_replacement_is_locked() {
    let mut fixture = with_both();
    fixture.observed.usable[1].children = None;
    fixture.annotate("flavor-id", "bigger");
    assert_eq!(fixture.steps(), ["delete load balancer N (new)"]);
    assert_eq!(writes(&fixture), NOTHING);
}

#[test]
fn a_replacement_that_waits_for_a_secret_says_so() {
    for mut fixture in [asking(), with_both()] {
        fixture.annotate("tls-secret", "later");
        fixture.assert_says("flavor-id big is not applied until the new load balancer has its certificates");
        assert_eq!(writes(&fixture), NOTHING);
    }
}

fn onto_ovn(fixture: &mut Fixture) -> &mut Fixture {
    fixture.annotate("flavor-id", "");
    fixture.annotate("provider", "ovn");
    fixture
}
