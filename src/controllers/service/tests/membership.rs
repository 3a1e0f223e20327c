//! What `explain` says of why a Node is or is not a member.

use super::fixture::*;
use crate::controllers::service::Membership;
use crate::kubernetes::node::NodeInfo;

#[test]
fn each_node_is_told_why_it_is_or_is_not_a_member() {
    // The first two Nodes are in the pool, and the third is new.
    let rows: [(usize, Edit, bool, &str); 9] = [
        (1, |_| {}, true, "it is Ready"),
        (1, |it| it.node(0).is_about_to_go = true, true, "still in the pool, although it is being deleted"),
        (1, |it| it.node(0).is_unready = true, true, "it is not Ready, but stays on purpose"),
        (1, |it| it.members()[0].weight = Some(0), true, "it has no weight"),
        (3, |_| {}, false, "it is eligible, and the controller is still at work"),
        (3, |it| it.node(2).is_unready = true, false, "it is not Ready"),
        (3, |it| it.node(2).is_excluded = true, false, "exclude-from-external-load-balancers"),
        (3, |it| it.observed.hosts[2].is_outside_the_cloud = true, false, "no server of this cloud"),
        (3, |it| it.annotate("node-selector", "pool=edge"), false, "does not match the node selector pool=edge"),
    ];
    for (number, edit, member, why) in rows {
        let mut fixture = Fixture::plain().built();
        fixture.observed.hosts.push(host(3));
        edit(&mut fixture);
        let mut node = NodeInfo::default();
        node.id.name = format!("node-{number}");

        let found = Membership::of(&node, false, &fixture.owner(), &fixture.observed, true);
        assert!(found.member == member && found.why.contains(why), "{why}: {found:?}");
    }
}

#[test]
fn a_node_that_is_about_to_be_deleted_is_not_taken_for_a_duplicate() {
    let fixture = Fixture::plain().built();
    let found = Membership::of(&NodeInfo::default(), true, &fixture.owner(), &fixture.observed, true);
    assert!(found.why.starts_with("its server is gone"), "{found:?}");
}
