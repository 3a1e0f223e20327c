//! Whose a route is: clones, restores, a wrong identity, a wrong range and addresses that are used again.

use std::time::{Duration, Instant};

use serde_json::json;

use super::fixtures::{node, pair, route};
use super::model::{Model, ROUTED};
use crate::controllers::route::kubelets::Kubelets;
use crate::controllers::route::plan::input::Power;
use crate::controllers::route::state::FailedRemoval;
use crate::controllers::route_tags::RouteTags;
use crate::model::kubelet::Reporting;

/// The route of [`Model::with_a_routed_node`].
const A: &str = "10.244.1.0/24 via 10.0.0.5";

fn cloud_work(model: &Model) -> usize {
    model.plan().status.cloud_work
}

#[test]
fn what_leads_to_a_running_server_goes_only_if_its_node_was_seen_to_leave() {
    type Change = fn(&mut Model);
    let cases: [(&str, Change, bool); 7] = [
        ("unseen", |_| {}, false),
        ("stopped by the inventory alone", |model| _ = model.power.insert("a", Power::SeemsOff), false),
        ("another server stopped", |model| _ = model.power.insert("b", Power::Off), false),
        ("stopped", |model| _ = model.power.insert("a", Power::Off), true),
        ("taken over", |model| model.kubelets.taking_over = true, true),
        ("added by this process", |model| _ = model.state.added_routes.insert(route(A)), true),
        ("a Node again", |model| model.nodes.push(node("a", "10.0.0.5", "")), true),
    ];
    for (name, change, goes) in cases {
        let mut model = Model::with_a_routed_node();
        model.state.served_routes.insert(route(A), Some("a".into()));
        model.nodes.clear();
        change(&mut model);
        let plan = model.plan();
        assert_eq!((plan.status.kept_routes.is_empty(), plan.status.kept_pairs.is_empty()), (goes, goes), "{name}");
        let left = (model.settle().len(), model.pairs("a").len(), model.port("a").tags.len());
        assert_eq!(left, if goes { (0, 0, 0) } else { (1, 1, 1) }, "{name}");
    }
}

#[test]
fn a_crash_after_the_first_write_of_a_cleanup_loses_nothing() {
    for writes in 1..6 {
        let mut model = Model::with_a_routed_node();
        model.leave("a");
        model.write(writes);
        model.kubelets.departed.clear();
        assert!(model.settle().is_empty(), "after {writes}");
        assert!(model.pairs("a").is_empty() && model.port("a").tags.is_empty(), "after {writes}");
    }
}

#[test]
fn a_node_that_returns_during_its_cleanup_is_no_longer_tagged_as_leaving() {
    let mut model = Model::with_a_routed_node();
    let (node, tags) = (model.node("a").clone(), model.port("a").tags.clone());
    model.leave("a");
    model.write(2);
    model.nodes.push(node);
    assert_eq!(model.settle(), [A]);
    assert_eq!((model.pairs("a").len(), &model.port("a").tags), (1, &tags));
}

#[test]
fn a_node_that_was_routed_gets_nothing_back_until_its_kubelet_reports() {
    for power in [Power::Running, Power::Off] {
        let mut model = Model::with_a_routed_node();
        model.power.insert("a", power);
        model.router.stored_routes.clear();
        model.port("a").allowed_address_pairs.clear();
        model.port("a").tags.clear();
        model.hear("a", Reporting::NotYetKnown);
        assert_eq!(model.write(usize::MAX), 0);

        model.hear("a", Reporting::No);
        assert!(model.settle().is_empty() && model.pairs("a").is_empty() && model.port("a").tags.is_empty());
        assert!(model.says("a").starts_with("True RouteWithheld"));

        model.hear("a", Reporting::Yes);
        assert_eq!((model.settle(), model.says("a").as_str()), (vec![A.to_owned()], ROUTED));
    }
}

#[test]
fn a_clone_under_any_identity_writes_nothing_to_the_cloud_and_says_so_once_it_knows() {
    for cluster_id in ["ours", "its own"] {
        let mut model = Model::with_a_routed_node();
        model.cluster_id = cluster_id;
        model.hear("a", Reporting::NotYetKnown);
        assert_eq!(model.write(usize::MAX), 0);
        model.hear("a", Reporting::No);
        assert_eq!(cloud_work(&model), 0);
        model.settle();
        assert!(model.says("a").starts_with(ROUTED) && model.says("a").contains("does not report"));
    }
}

#[test]
fn a_clone_does_not_route_a_node_that_had_only_just_joined_the_original() {
    let mut model = Model::with_a_routed_node();
    model.join("new", "10.0.0.6", "10.244.2.0/24");
    model.kubelets = Kubelets::of_nodes(&model.shared_nodes(), |_| Reporting::No, &model.state.added_routes);
    assert_eq!(model.settle(), [A]);
    model.hear("new", Reporting::Yes);
    assert_eq!(model.settle().len(), 2);
}

#[test]
fn a_restore_beside_the_original_does_not_take_its_pod_cidr() {
    let mut model = Model::with_a_routed_node();
    model.nodes.clear();
    model.join("new", "10.0.0.6", "10.244.1.0/24");
    assert_eq!(model.settle(), [A]);
    assert!(model.says("new").ends_with("may be another cluster's; see docs/explanation/ownership.md"));
    model.kubelets.taking_over = true;
    assert_eq!(model.settle(), ["10.244.1.0/24 via 10.0.0.6"]);
}

#[test]
fn a_silent_node_that_was_never_routed_is_routed_unless_another_cluster_has_its_port() {
    for reporting in [Reporting::No, Reporting::NotYetKnown] {
        let mut model = Model::new(&[]);
        for (name, address, cidr) in [("a", "10.0.0.5", "10.244.1.0/24"), ("theirs", "10.0.0.6", "10.244.2.0/24")] {
            model.join(name, address, cidr);
            model.hear(name, reporting);
        }
        model.port("theirs").tags.push(RouteTags::new(&"theirs".into()).port_tag("10.244.7.0/24".parse().unwrap()));
        model.write(usize::MAX);
        assert_eq!((model.settle(), model.pairs("a").len()), (vec![A.to_owned()], 1));
        assert!(model.says("a").starts_with(ROUTED), "{}", model.says("a"));
    }
}

#[test]
fn nothing_is_created_with_credentials_that_may_be_another_projects() {
    let mut model = Model::new(&[]);
    model.join("a", "10.0.0.5", "10.244.1.0/24");
    model.is_right_project = false;
    assert_eq!(model.write(usize::MAX), 0);
}

#[test]
fn a_start_under_the_wrong_identity_is_undone_by_the_right_one() {
    let mut model = Model::with_a_routed_node();
    let right = (model.port("a").tags.clone(), model.router.tags.clone());
    model.cluster_id = "wrong";
    model.join("left", "10.0.0.6", "10.244.2.0/24");
    model.settle();
    // The wrong identity had begun to route a pod CIDR that no Node has any more.
    model.port("a").tags.push(RouteTags::new(&"wrong".into()).port_tag("10.244.9.0/24".parse().unwrap()));
    model.router.stored_routes.push(json!(route("10.244.9.0/24 via 10.0.0.5")));
    model.nodes.truncate(1);
    model.hear("left", Reporting::No);
    model.power.insert("left", Power::Off);
    model.cluster_id = "ours";
    model.write(usize::MAX);
    assert_eq!(model.settle(), [A]);
    assert_eq!((model.port("a").tags.clone(), model.router.tags.clone()), right);
    assert!(model.port("left").tags.is_empty() && model.pairs("left").is_empty());
}

#[test]
fn a_pod_cidr_outside_the_range_is_reported_and_not_routed() {
    for cidr in ["0.0.0.0/0", "10.244.0.0/15", "192.0.2.0/24"] {
        let mut model = Model::new(&[]);
        model.join("a", "10.0.0.5", cidr);
        assert!(model.settle().is_empty() && model.pairs("a").is_empty() && model.port("a").tags.is_empty());
        assert!(
            model.says("a").starts_with("True NoRouteCreated") && model.says("a").contains("outside --cluster-cidr")
        );
    }
}

#[test]
fn a_mistyped_range_takes_nothing_from_a_routed_node() {
    let mut model = Model::with_a_routed_node();
    model.cluster_cidr = "10.245.0.0/16";
    assert_eq!(cloud_work(&model), 0);
    model.settle();
    assert!(model.says("a").starts_with(ROUTED) && model.says("a").contains("outside --cluster-cidr"));
}

#[test]
fn a_route_does_not_stay_with_another_server_that_took_the_nodes_address() {
    // Whether the Node reports, whether the other server has the pair, and whether the route goes.
    for (reporting, has_pair, goes) in
        [(Reporting::Yes, false, true), (Reporting::Yes, true, false), (Reporting::No, false, false)]
    {
        let mut model = Model::with_a_routed_node();
        model.hear("a", reporting);
        model.ports.truncate(1);
        let port = model.server("other", "10.0.0.5");
        if has_pair {
            port.allowed_address_pairs.push(pair("10.244.1.0/24"));
        }
        assert_eq!(model.settle().is_empty(), goes, "{reporting:?} {has_pair}");
        assert!(model.says("a").starts_with("True") && model.port("other").tags.is_empty());
    }
}

#[test]
fn a_removal_that_failed_waits_until_it_is_due() {
    let mut model = Model::with_a_routed_node();
    model.leave("a");
    let retry_at = Instant::now() + Duration::from_secs(3600);
    let failed = FailedRemoval { retry_at, failures: 1, event_message: None };
    model.state.failed_removals.insert("10.244.1.0/24".parse().unwrap(), failed);
    assert_eq!((cloud_work(&model), model.plan().status.leaving.len()), (0, 1));
    model.state.failed_removals.clear();
    assert!(model.settle().is_empty());
}
