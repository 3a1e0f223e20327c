//! Which Nodes get new connections as they come, stop and go, and what probes them.

use jiff::SignedDuration;
use serde_json::json;

use super::fixture::*;
use crate::openstack::octavia::OperatingStatus;

fn stop(fixture: &mut Fixture, index: usize) {
    fixture.node(index).is_unready = true;
    fixture.observed.hosts[index].server_is_down = true;
}

fn scale_down(fixture: &mut Fixture, index: usize) {
    fixture.node(index).is_about_to_go = true;
}

fn local() -> Fixture {
    Fixture::new(json!({}), json!({"externalTrafficPolicy": "Local", "healthCheckNodePort": 32100}))
}

#[test]
fn a_member_is_taken_out_only_if_a_better_one_takes_its_share() {
    let rows: [(&str, Edit, &str); 9] = [
        ("one is stopped", |it| stop(it, 0), "node-2=1"),
        ("one is only unready", |it| it.node(0).is_unready = true, "node-1=1 node-2=1"),
        ("all are stopped", |it| (0..2).for_each(|index| stop(it, index)), "node-1=1 node-2=1"),
        ("all are unready", |it| (0..2).for_each(|index| it.node(index).is_unready = true), "node-1=1 node-2=1"),
        (
            "one is stopped and the other goes",
            |it| {
                stop(it, 0);
                scale_down(it, 1);
            },
            "node-2=1",
        ),
        (
            "one goes and the other is unready",
            |it| {
                scale_down(it, 0);
                it.node(1).is_unready = true;
            },
            "node-1=1 node-2=1",
        ),
        (
            "a new one is not Ready yet",
            |it| {
                it.observed.hosts.push(host(3));
                it.node(2).is_unready = true;
            },
            "node-1=1 node-2=1",
        ),
        (
            "a new one is outside the cloud",
            |it| {
                it.observed.hosts.push(host(3));
                it.observed.hosts[2].is_outside_the_cloud = true;
            },
            "node-1=1 node-2=1",
        ),
        ("a member is outside the cloud", |it| it.observed.hosts[0].is_outside_the_cloud = true, "node-1=1 node-2=1"),
    ];
    for (case, edit, expected) in rows {
        let mut fixture = Fixture::plain().built();
        edit(&mut fixture);
        assert_eq!(fixture.after_batch(), expected, "{case}");
    }
}

#[test]
fn under_local_a_node_that_goes_stays_until_another_has_a_pod() {
    let mut fixture = local().built();
    fixture.members()[0].operating_status = OperatingStatus::Online;
    fixture.members()[1].operating_status = OperatingStatus::Error;
    scale_down(&mut fixture, 0);
    assert_eq!(fixture.after_batch(), "node-1=1 node-2=1");
    assert!(fixture.plan().status.again_after.is_some());

    fixture.members()[1].operating_status = OperatingStatus::Online;
    assert_eq!(fixture.after_batch(), "node-1=0 node-2=1");
}

#[test]
fn under_local_a_new_node_gets_its_weight_after_its_first_probes() {
    let mut fixture = local().built();
    fixture.observed.hosts.push(host(3));
    assert_eq!(fixture.after_batch(), "node-1=1 node-2=1 node-3=0");
    fixture.observed.now += SignedDuration::from_secs(12);
    assert_eq!(fixture.after_batch(), "node-1=1 node-2=1 node-3=0");
    fixture.observed.now += SignedDuration::from_secs(3);
    assert_eq!(fixture.after_batch(), "node-1=1 node-2=1 node-3=1");
}

#[test]
fn under_local_on_ovn_a_new_node_joins_once_it_has_a_pod() {
    let mut fixture = local();
    fixture.config.provider = Some("ovn".into());
    fixture = fixture.built();
    fixture.observed.hosts.push(host(3));
    for (with_pod, expected) in [("node-1", NOTHING), ("node-3", &["update the members of TCP/80"])] {
        fixture.observed.nodes_with_pods = Some(Ok([with_pod.to_owned()].into()));
        assert_eq!(fixture.steps(), expected, "{with_pod}");
    }
}

#[test]
fn a_new_load_balancer_has_a_monitor_where_one_is_known_to_work() {
    let rows: [(&str, Edit, usize); 7] = [
        ("amphora", |_| {}, 1),
        ("ovn", |it| it.config.provider = Some("ovn".into()), 1),
        (
            "ovn before Xena",
            |it| {
                it.config.provider = Some("ovn".into());
                it.observed.octavia_version = (2, 23);
            },
            0,
        ),
        ("a vendor's", |it| it.config.provider = Some("vendor".into()), 0),
        ("UDP", |it| it.set_ports(json!([{"port": 53, "nodePort": 30053, "protocol": "UDP"}])), 0),
        ("create-monitor=false", |it| it.config.create_monitor = Some(false), 0),
        ("the annotation says no", |it| it.annotate("enable-health-monitor", "false"), 0),
    ];
    for (case, edit, monitors) in rows {
        let mut fixture = Fixture::plain();
        edit(&mut fixture);
        assert_eq!(fixture.built().children().monitors.len(), monitors, "{case}");
    }
}

#[test]
fn a_load_balancer_of_format_1_gets_no_monitor_unasked() {
    let mut fixture = Fixture::plain().built();
    fixture.balancer().tags.retain(|tag| tag != "occm.monitors");
    fixture.children().monitors.clear();
    assert_eq!(fixture.steps(), NOTHING);
}

#[test]
fn a_node_that_was_drained_returns_when_the_last_member_stops_unless_it_is_excluded() {
    for (is_excluded, expected) in [(false, "node-1=1"), (true, "node-2=1")] {
        let mut fixture = Fixture::plain().built();
        scale_down(&mut fixture, 0);
        fixture.node(0).is_excluded = is_excluded;
        fixture.members().remove(0);
        stop(&mut fixture, 1);
        assert_eq!(fixture.after_batch(), expected);
        fixture.assert_says("the server of every Node that is not leaving is stopped");
    }
}
