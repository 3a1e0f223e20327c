//! Older releases, vendors' providers, and Octavia's pace.

use std::time::Duration;

use jiff::SignedDuration;
use serde_json::{Value, json};

use super::fixture::*;
use crate::balancer::observed::LastLock;
use crate::balancer::plan::{Readiness, Step, Write};
use crate::balancer::reasons;
use crate::openstack::octavia::Status;

fn local(annotations: Value) -> Fixture {
    Fixture::new(annotations, json!({"externalTrafficPolicy": "Local", "healthCheckNodePort": 31000}))
}

fn dual_stack(policy: &str, ranges: &[&str]) -> Fixture {
    let spec = json!({"ipFamilies": ["IPv4", "IPv6"], "ipFamilyPolicy": policy, "loadBalancerSourceRanges": ranges});
    Fixture::new(json!({}), spec)
}

#[test]
fn once_a_monitor_is_refused_neither_the_listener_nor_the_address_waits_for_it() {
    for is_refused in [false, true] {
        let mut fixture = local(json!({})).built();
        fixture.observed.attempts.refusals.monitors = is_refused;
        fixture.service.ingress.clear();
        fixture.children().monitors.clear();
        assert_eq!(fixture.steps(), ["create a monitor for TCP/80"]);
        assert_eq!(fixture.plan().status.addresses.is_some(), is_refused);

        fixture.children().listeners.clear();
        fixture.children().pools[0].listeners.clear();
        let steps = fixture.plan().steps;
        assert_eq!(fixture.steps(), ["create a monitor for TCP/80", "create listener TCP/80"]);
        assert_eq!(steps[0].group != steps[1].group, is_refused);
    }
}

#[test]
fn the_address_does_not_wait_for_a_monitor_in_error() {
    let mut fixture = local(json!({})).built();
    fixture.service.ingress.clear();
    fixture.children().monitors[0].status = Status::Error;
    assert_eq!(fixture.steps(), ["update the monitor of TCP/80 to clear its ERROR"]);
    assert!(fixture.plan().status.addresses.is_some());
}

#[test]
fn the_default_monitor_is_for_providers_that_are_known_to_read_a_monitor_port() {
    for (provider, annotations, monitors) in [
        ("amphora", json!({}), 1),
        ("amphorav2", json!({}), 1),
        ("octavia", json!({}), 1),
        ("f5", json!({}), 1),
        ("a10", json!({}), 0),
        ("a10", json!({"enable-health-monitor": "true"}), 1),
        ("a10", json!({"health-monitor-path": "/up"}), 1),
    ] {
        let mut fixture = local(annotations);
        fixture.config.provider = Some(provider.into());
        let mut fixture = fixture.built();
        assert_eq!(fixture.children().monitors.len(), monitors, "{provider}");
        let is_advised = fixture.plan().problems.iter().any(|problem| problem.reason == reasons::NO_MONITOR);
        assert_eq!(is_advised, monitors == 0, "{provider}");
    }
}

#[test]
fn a_default_monitor_that_a_vendors_load_balancer_has_already_stays() {
    let mut fixture = local(json!({})).built();
    fixture.balancer().provider = "a10".into();
    assert_eq!(fixture.steps(), NOTHING);
    assert_eq!(fixture.plan().problems, []);
}

#[test]
fn a_tcp_monitor_on_a_vendors_provider_follows_an_edit_to_local_unless_that_was_refused() {
    for (tag, is_replaced) in [("theirs", true), ("occm.no-monitor-port", false)] {
        let mut fixture = local(json!({}));
        fixture.annotate("enable-health-monitor", "true");
        let health_port = fixture.service.spec.health_check_node_port.take();
        fixture.service.spec.external_traffic_policy = Some("Cluster".into());
        let mut fixture = fixture.built();
        fixture.balancer().provider = "a10".into();
        fixture.children().monitors[0].settings.tags.push(tag.into());
        fixture.service.spec.health_check_node_port = health_port;
        fixture.service.spec.external_traffic_policy = Some("Local".into());
        assert_eq!(!fixture.plan().steps.is_empty(), is_replaced, "{tag}");
    }
}

#[test]
fn a_second_family_on_ovn_needs_2024_1_and_an_address_in_the_reply() {
    let on_ovn = |policy| {
        let mut fixture = dual_stack(policy, &[]);
        fixture.config.provider = Some("ovn".into());
        fixture
    };
    for (policy, is_served) in [("PreferDualStack", true), ("RequireDualStack", false)] {
        let mut new = on_ovn(policy);
        new.observed.octavia_version = (2, 27);
        assert_eq!(new.has_step("create load balancer N"), is_served);
        new.assert_says("IPv6 is not served: it needs Octavia API 2.28");

        let mut fixture = on_ovn(policy).built();
        fixture.balancer().additional_vips[0].ip_address = None;
        fixture.members().retain(|member| member.address.is_ipv4());
        fixture.make_the_planned_monitors();
        fixture.assert_says("gave the load balancer no second address");
        assert!(fixture.plan().status.addresses.is_some(), "clients have it already");
        fixture.service.ingress.clear();
        assert_eq!(fixture.plan().status.addresses.is_some(), is_served);
    }
}

#[test]
fn where_ranges_of_the_second_family_are_refused_it_is_never_more_open_than_asked() {
    let rows: [(&[&str], &[&str], bool); 6] = [
        (&[], &[], false),
        (&["0.0.0.0/0", "::/0"], &[], false),
        (&["0.0.0.0/0"], &["0.0.0.0/0"], false),
        (&["10.0.0.0/8"], &["10.0.0.0/8"], false),
        (&["10.0.0.0/8", "::/0"], &["10.0.0.0/8"], true),
        (&["2001:db8::/32"], &["0.0.0.0/32"], true),
    ];
    for (asked, expected, is_reported) in rows {
        let mut fixture = dual_stack("RequireDualStack", &["192.0.2.0/32"]).built();
        fixture.listener().settings.allowed_cidrs = vec!["203.0.113.0/24".into()];
        fixture.listener().settings.admin_state_up = Some(false);
        fixture.observed.attempts.refusals.cidrs_of_additional_vips = true;
        fixture.restrict_to(asked);
        let plan = fixture.plan();
        assert_eq!(body_of(&plan.steps[0]).unwrap()["allowed_cidrs"], json!(expected), "{asked:?}");
        assert_eq!(format!("{:?}", plan.problems).contains("closed to IPv6 clients"), is_reported, "{asked:?}");
    }
}

#[test]
fn api_2_26_is_sent_no_range_that_could_fail_a_create_and_keeps_those_that_it_has() {
    let on_2_26 = |mut fixture: Fixture| {
        fixture.observed.octavia_version = (2, 26);
        fixture
    };
    let open = || dual_stack("RequireDualStack", &[]);
    assert_eq!(on_2_26(open()).create_body()["listeners"][0].get("allowed_cidrs"), None);
    assert_eq!(on_2_26(dual_stack("RequireDualStack", &["2001:db8::/32"])).create_body().get("listeners"), None);
    assert_eq!(on_2_26(open().built()).steps(), NOTHING);
}

#[test]
fn a_deletion_goes_round_what_the_provider_has_refused() {
    const MONITOR: &str = "delete the monitor of pool pool_0_N";
    const MEMBER: &str = "update the members of pool pool_0_N";
    const POOL: &str = "delete pool pool_0_N";
    const LISTENER: &str = "delete listener TCP/80";
    const WHOLE: &str = "delete load balancer N (ID)";
    let deleted = || {
        let mut fixture = Fixture::new(json!({INTERNAL: "true"}), json!({})).built();
        fixture.service.deleting = true;
        fixture.observed.attempts.refusals.cascade = true;
        fixture
    };
    check(
        deleted,
        &[
            ("nothing", |fixture| fixture.observed.attempts.refusals.cascade = false, &[WHOLE]),
            ("a cascade", |_| {}, &[MONITOR, POOL, LISTENER, WHOLE]),
            (
                "a pool with members",
                |fixture| fixture.observed.attempts.refusals.pools_with_members = true,
                &[MONITOR, MEMBER, MEMBER, POOL, LISTENER, WHOLE],
            ),
            (
                "the same, but the pool takes no write to its members",
                |fixture| {
                    fixture.observed.attempts.refusals.pools_with_members = true;
                    fixture.children().pools[0].status = Status::Error;
                },
                &[MONITOR, POOL, LISTENER, WHOLE],
            ),
        ],
    );
}

#[test]
fn after_a_long_lock_that_left_an_error_only_a_restriction_is_sent_at_once() {
    for (status, lasted, ended_ago, are_members_written) in [
        (Status::Error, 600, 0, false),
        (Status::Error, 600, 119, false),
        (Status::Error, 600, 121, true),
        (Status::Error, 3, 0, true),
        (Status::Active, 600, 0, true),
    ] {
        let mut fixture = Fixture::plain().built();
        fixture.listener().status = status;
        fixture.observed.hosts.push(host(3));
        let lock = LastLock { lasted: Duration::from_secs(lasted), ended_ago: Duration::from_secs(ended_ago) };
        fixture.observed.attempts.last_locks.insert(ID.into(), lock);
        let plan = fixture.plan();
        assert!(plan.steps.iter().all(|step| step.action.is_some() == are_members_written), "{status:?} {lock:?}");
        assert_eq!(plan.status.again_after.is_none(), are_members_written);

        fixture.restrict_to(&["10.0.0.0/8"]);
        assert!(matches!(fixture.plan().steps[0].octavia_write(), Some(Write::UpdateListener(..))));

        fixture.annotate("deletion-protection", "true");
        fixture.service.finalizers = vec!["service.kubernetes.io/load-balancer-cleanup".into()];
        fixture.service.deleting = true;
        let adds_the_member = |step: &Step| matches!(step.octavia_write(), Some(Write::NewMembers(..)));
        assert!(fixture.plan().steps.iter().any(adds_the_member), "{status:?} {lock:?}");
    }
}

#[test]
fn a_lock_is_slow_after_five_minutes_and_stuck_after_forty() {
    for (minutes, is_published, expected) in [
        (4, true, "unchanged"),
        (5, true, "slow"),
        (39, true, "slow"),
        (40, true, reasons::STUCK),
        (4, false, reasons::PROVISIONING),
        (5, false, reasons::SLOW),
    ] {
        let mut fixture = Fixture::plain().built();
        fixture.lock();
        fixture.balancer().updated_at = Some(fixture.observed.now - SignedDuration::from_mins(minutes));
        if !is_published {
            fixture.service.ingress.clear();
        }
        let said = match fixture.plan().status.readiness {
            Readiness::Not { reason, .. } => reason,
            Readiness::Slow { .. } => "slow",
            Readiness::Unchanged => "unchanged",
            Readiness::Ready => "ready",
        };
        assert_eq!(said, expected, "{minutes}");
    }
}

#[test]
fn the_default_monitor_comes_with_the_create_only_where_nothing_can_refuse_it() {
    for (provider, are_unlimited, expected) in [("amphora", true, true), ("amphora", false, false), ("f5", true, false)]
    {
        let mut fixture = Fixture::plain();
        fixture.config.create_monitor = None;
        fixture.annotate("provider", provider);
        fixture.observed.monitors_are_unlimited = are_unlimited;
        assert_eq!(fixture.create_body().to_string().contains("healthmonitor"), expected, "{provider} {are_unlimited}");
    }
}
