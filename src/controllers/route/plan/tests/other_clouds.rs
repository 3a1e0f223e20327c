//! A router that other clouds' Nodes are on too, and a cloud's Nodes on another cloud's router.

use std::sync::Arc;

use super::fixtures::{node, pair};
use super::model::{Model, ROUTED};
use crate::controllers::route::plan::input::RouterOf;
use crate::kubernetes::node::NodeInfo;

const TO_GUEST: &str = "10.244.2.0/24 via 10.0.0.6";

fn in_west(node: NodeInfo) -> Arc<NodeInfo> {
    Arc::new(NodeInfo { cloud: Some("west".into()), ..node })
}

#[test]
fn the_routers_own_cloud_leaves_the_route_and_the_port_of_another_clouds_server() {
    let guest = node("guest", "10.0.0.6", "10.244.2.0/24");
    for (case, other_nodes) in [
        ("its Node is known", vec![in_west(guest.clone())]),
        ("its cloud is down", vec![Arc::new(guest)]),
        ("its Node is gone", vec![]),
    ] {
        let mut model = Model::new(&[TO_GUEST]);
        model.join("a", "10.0.0.5", "10.244.1.0/24");
        model.server("guest", "10.0.0.6").allowed_address_pairs.push(pair("10.244.2.0/24"));
        model.servers_of_other_clouds.push("guest");
        model.other_nodes = other_nodes;
        assert_eq!(model.settle(), ["10.244.1.0/24 via 10.0.0.5", TO_GUEST], "{case}");
        assert_eq!(model.pairs("guest"), ["10.244.2.0/24"], "{case}");
    }
}

#[test]
fn a_dead_route_goes_once_its_pod_cidr_is_known_to_have_passed_to_another_cloud() {
    let successor = node("far", "192.168.0.6", "10.244.2.0/24");
    for (other, stays) in [(in_west(successor.clone()), false), (Arc::new(successor), true)] {
        let mut model = Model::new(&[TO_GUEST]);
        model.join("a", "10.0.0.5", "10.244.1.0/24");
        model.other_nodes.push(other);
        assert_eq!(model.settle().contains(&TO_GUEST.to_owned()), stays);
    }
}

#[test]
fn on_another_clouds_router_a_cloud_writes_its_routes_and_no_tag() {
    for (router_of, condition) in [(RouterOf::AnotherCloudOnly, ROUTED), (RouterOf::AnotherCloudToo, "")] {
        let of_owner = "10.244.1.0/24 via 10.0.0.5";
        let mut model = Model { router_of, ..Model::new(&[of_owner]) };
        model.other_nodes.push(in_west(node("owner", "10.0.0.5", "10.244.1.0/24")));
        model.join("guest", "10.0.0.6", "10.244.2.0/24");
        assert_eq!(model.settle(), [of_owner, TO_GUEST], "{router_of:?}");
        assert_eq!(model.pairs("guest"), ["10.244.2.0/24"]);
        assert_eq!(model.says("guest"), condition);
        assert!(model.router.tags.is_empty());

        model.join("second", "10.0.0.7", "");
        model.leave("guest");
        model.ports.retain(|port| port.id.as_str() != "guest");
        assert_eq!(model.settle(), [of_owner], "{router_of:?}");
    }
}
