//! Nodes and pods of other clouds as members.

use std::net::IpAddr;
use std::sync::Arc;

use serde_json::json;

use super::fixture::*;
use crate::balancer::endpoints::{Endpoint, EndpointSlice, EndpointState};
use crate::balancer::host::Host;
use crate::balancer::node::{Node, NodeCloud};

const UPDATE: &[&str] = &["update the members of TCP/80"];

fn in_cloud(number: u8, cloud: NodeCloud) -> Host {
    let node = Node { cloud, ..Node::clone(&host(number).node) };
    Host { node: Arc::new(node), ..Host::default() }
}

/// Its address is in the range of the load balancer's subnet, whichever subnet it is on.
fn on_subnet(number: u8, subnet: &str) -> Host {
    in_cloud(number, NodeCloud::Other(vec![(subnet.into(), IpAddr::from([10, 0, 0, number]))]))
}

fn member_names(fixture: Fixture) -> Vec<String> {
    fixture.built().members().iter().map(|member| member.name.clone()).collect()
}

fn replace_node_2(fixture: &mut Fixture, host: Host) {
    fixture.observed.hosts.pop();
    fixture.observed.hosts_elsewhere.push(host);
}

#[test]
fn a_node_of_another_cloud_is_a_member_only_on_the_same_subnet() {
    for (case, host, is_member) in [
        ("a shared subnet", on_subnet(3, "v4"), true),
        ("its own subnet with the same range", on_subnet(3, "west-v4"), false),
        ("its cloud is not known", in_cloud(3, NodeCloud::Unknown), false),
        ("its kubelet has not been heard", Host { silent_since_start: true, ..on_subnet(3, "v4") }, false),
    ] {
        let mut fixture = Fixture::plain();
        fixture.observed.hosts_elsewhere.push(host);
        assert_eq!(member_names(fixture).contains(&"node-3".to_owned()), is_member, "{case}");
    }
}

#[test]
fn a_member_stays_while_its_cloud_is_not_known() {
    check(
        || Fixture::plain().built(),
        &[
            ("not known", |fixture| replace_node_2(fixture, in_cloud(2, NodeCloud::Unknown)), NOTHING),
            ("on a shared subnet", |fixture| replace_node_2(fixture, on_subnet(2, "v4")), NOTHING),
            ("out of reach", |fixture| replace_node_2(fixture, on_subnet(2, "west-v4")), UPDATE),
        ],
    );
}

#[test]
fn a_pod_is_a_member_if_its_node_could_be_one() {
    for (host, expected) in [
        (on_subnet(3, "v4"), &["here", "there"][..]),
        (on_subnet(3, "west-v4"), &["here"]),
        (in_cloud(3, NodeCloud::Unknown), &["here"]),
    ] {
        let pod = |name: &str, node: u8| Endpoint {
            is_pod: true,
            node: Some(format!("node-{node}")),
            pod: name.into(),
            address: IpAddr::from([10, 244, node, 1]),
            state: EndpointState::Ready,
        };
        let ports = [("http".into(), 8080)].into();
        let slice = EndpointSlice { ports, endpoints: vec![pod("here", 1), pod("there", 3)], ..Default::default() };
        let mut fixture = Fixture::new(json!({"member-type": "pod"}), json!({}));
        fixture.observed.slices = Some(Ok(vec![slice]));
        fixture.observed.nodes_of_pods_elsewhere.insert("node-3".into(), host.node);
        let is_told = fixture.plan().problems.iter().any(|problem| problem.reason == "PodsInAnotherCloud");
        assert_eq!(is_told, expected.len() == 1);
        assert_eq!(member_names(fixture), expected);
    }
}
