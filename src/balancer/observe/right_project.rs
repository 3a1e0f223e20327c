//! Whether this scope is the one in which an owner's load balancer would be. In any other, "not found" only means
//! "not here", and justifies neither a create nor letting the owner go.
//!
//! The cluster answers that from its Nodes. This adds what the owner's own resources show.

use std::net::IpAddr;

use super::sources::Sources;
use crate::balancer::error::Error;
use crate::balancer::node::{NodeCloud, NodeIndex};
use crate::balancer::observed::Observed;
use crate::balancer::owner::Owner;
use crate::balancer::tags;
use crate::openstack::neutron::Port;

pub async fn check(sources: Sources<'_>, owner: &Owner, observed: &Observed) -> Result<bool, Error> {
    if has_been_seen_here(sources, owner, observed) {
        return Ok(true);
    }
    let nodes = sources.cluster.nodes();
    let may_ask_the_cluster = match what_nodes_can_show(owner, &nodes) {
        NodesCanShow::TheProject => true,
        NodesCanShow::Nothing => false,
        NodesCanShow::TheProjectIfItHasOneOf(addresses) => has_a_server_at(sources, &addresses).await?,
    };
    if may_ask_the_cluster && sources.cluster.is_right_project().await? {
        return Ok(true);
    }
    Ok(is_shown_by_load_balancers(owner, &nodes, observed))
}

/// A load balancer vouches for the owner that is on it, and so does its security group. Both are remembered, as they
/// must still count once they have been deleted.
fn has_been_seen_here(sources: Sources, owner: &Owner, observed: &Observed) -> bool {
    let own_groups = sources.cloud.network.security_groups.matching(|group| group.name == owner.names.security_group);
    let mut learnt = sources.learnt.lock();
    for usable in observed.usable.iter().filter(|usable| usable.is_used_by(owner)) {
        learnt.seen_here.entry(owner.uid().clone()).or_default().insert(usable.balancer.id.clone());
    }
    if !own_groups.is_empty() {
        learnt.seen_here.entry(owner.uid().clone()).or_default();
    }
    learnt.seen_here.contains_key(owner.uid())
}

#[derive(Debug, PartialEq)]
enum NodesCanShow {
    TheProject,
    /// Nodes that still wait for their servers may be waiting because this is the wrong project.
    TheProjectIfItHasOneOf(Vec<IpAddr>),
    Nothing,
}

fn what_nodes_can_show(owner: &Owner, nodes: &NodeIndex) -> NodesCanShow {
    // With a record of the scope, it is enough that no Node contradicts it.
    let has_a_server = nodes.all().iter().any(|node| node.is_in_this_cloud() && node.server_id.is_some());
    if has_a_server || owner.recorded.records_this_scope {
        return NodesCanShow::TheProject;
    }
    // Nodes without servers say nothing about a load balancer that existed and is missing.
    if owner.is_published() {
        return NodesCanShow::Nothing;
    }
    let waiting = nodes.all().iter().filter(|node| node.is_uninitialised && !matches!(node.cloud, NodeCloud::Other(_)));
    let addresses: Vec<IpAddr> = waiting.flat_map(|node| node.internal_ips.iter().copied()).collect();
    if addresses.is_empty() { NodesCanShow::TheProject } else { NodesCanShow::TheProjectIfItHasOneOf(addresses) }
}

async fn has_a_server_at(sources: Sources<'_>, addresses: &[IpAddr]) -> Result<bool, Error> {
    sources.cloud.compute.load_ports().await?;
    let has_one = |port: &Port| addresses.iter().any(|address| port.subnet_of(*address).is_some());
    Ok(sources.topology().ports_of_all_servers().iter().any(|server| server.ports.iter().any(has_one)))
}

/// Nodes that were never matched anywhere may live in another project than their load balancers. Nothing is created
/// without evidence, so these are older than any doubtful login.
fn is_shown_by_load_balancers(owner: &Owner, nodes: &NodeIndex, observed: &Observed) -> bool {
    if nodes.all().iter().any(|node| node.records_project) {
        return false;
    }
    observed.usable.iter().any(|usable| owner.records(&usable.balancer.id))
        || observed.balancers.iter().any(|balancer| tags::OWNER.is_on(balancer, &owner.cluster.id))
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::balancer::node::Node;
    use crate::balancer::testing::{ip, load_balancer, owner, publish};

    fn only(node: Node) -> NodeIndex {
        NodeIndex::new(vec![Arc::new(node)])
    }

    #[test]
    fn nodes_without_servers_vouch_only_for_a_new_owner() {
        let new = owner("web");
        let mut published = owner("web");
        publish(&mut published, "192.0.2.1");
        let mut recorded = published.clone();
        recorded.recorded.records_this_scope = true;
        let matched = || only(Node { server_id: Some("worker".into()), ..Node::default() });
        let waiting = only(Node { is_uninitialised: true, internal_ips: vec![ip("10.0.0.1")], ..Node::default() });
        for (owner, nodes, expected) in [
            (&published, matched(), NodesCanShow::TheProject),
            (&published, NodeIndex::default(), NodesCanShow::Nothing),
            (&recorded, NodeIndex::default(), NodesCanShow::TheProject),
            (&new, NodeIndex::default(), NodesCanShow::TheProject),
            (&new, waiting, NodesCanShow::TheProjectIfItHasOneOf(vec![ip("10.0.0.1")])),
        ] {
            assert_eq!(what_nodes_can_show(owner, &nodes), expected);
        }
    }

    #[test]
    fn our_load_balancers_vouch_for_the_project_unless_a_node_records_one() {
        for (tag, records_project, expected) in
            [("occm.owner=us", false, true), ("occm.owner=us", true, false), ("occm.owner=them", false, false)]
        {
            let observed =
                Observed { balancers: vec![Arc::new(load_balancer("a", &[tag]))].into(), ..Observed::default() };
            let nodes = only(Node { records_project, ..Node::default() });
            assert_eq!(is_shown_by_load_balancers(&owner("web"), &nodes, &observed), expected, "{tag}");
        }
    }
}
