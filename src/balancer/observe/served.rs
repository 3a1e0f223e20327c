//! Finds out whether the servers behind a load balancer run, and whether their kubelets report to this cluster.
//!
//! Pods, an empty pool or a load balancer that is gone show no server. So each owner also records a few servers of its
//! cluster. A copy of etcd has a copy of that record, and finds that those servers run and do not report to it.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::backends::{self, Backends, PodCidrs};
use super::children;
use super::sources::{DirectReads, Sources};
use super::topology::{MemberAddress, Topology};
use crate::balancer::error::Error;
use crate::balancer::node::Node;
use crate::balancer::observed_load_balancer::ObservedLoadBalancer;
use crate::balancer::owner::Owner;
use crate::balancer::served_cluster::{self, RunningServer, Serves, Signs};
use crate::balancer::tags;
use crate::model::ids::{ServerId, Uid};
use crate::model::kubelet::Reporting;
use crate::openstack::octavia::{LoadBalancer, Member};

/// How many kubelets a reconcile asks after itself, ahead of the routine look at all Nodes.
const KUBELETS_ASKED_AFTER: usize = 3;
/// So that the loss of one or two does not put the owner in doubt.
const MOST_RECORDED_SERVERS: usize = 3;

pub async fn by_load_balancer(
    sources: Sources<'_>,
    owner: &Owner,
    candidate: &ObservedLoadBalancer,
    predecessors: &[Uid],
    reads: &mut DirectReads,
) -> Result<Serves, Error> {
    let id = &candidate.balancer.id;
    let served_this_cluster = sources.learnt.lock().serving_this_cluster.contains(id);
    // Under a lock, which is mostly that of our own write, the members would have to be read at every step.
    if served_this_cluster && candidate.children.is_none() {
        return Ok(Serves::ThisCluster);
    }

    let found = if has_a_reporting_member(sources, candidate).await? {
        Serves::ThisCluster
    } else {
        let signs = gather_signs(sources, owner, candidate, reads).await?;
        served_cluster::conclude(owner, &candidate.balancer, signs, predecessors)
    };
    let serves = if served_this_cluster { served_cluster::after_serving_this_cluster(found) } else { found };

    let mut learnt = sources.learnt.lock();
    if serves == Serves::ThisCluster {
        learnt.serving_this_cluster.insert(id.clone());
    } else {
        learnt.serving_this_cluster.remove(id);
    }
    Ok(serves)
}

/// For an owner whose load balancer is gone or shows no running server. One that has never had one goes by the Nodes
/// that would become its members.
pub async fn by_owner(sources: Sources<'_>, owner: &Owner) -> Result<Serves, Error> {
    let by_record = by_server_ids(sources, owner.recorded.servers.iter().cloned().collect()).await?;
    if by_record != Serves::NoRunningServer {
        return Ok(by_record);
    }
    let mut nodes = sources.cluster.selected_nodes(&owner.spec.selector).to_vec();
    nodes.retain(|node| !node.is_leaving() && node.has_addresses);
    by_backends(sources, &Backends { nodes, ..Backends::default() }).await
}

/// The usual case, which needs no call and no walk over the project's ports.
async fn has_a_reporting_member(sources: Sources<'_>, candidate: &ObservedLoadBalancer) -> Result<bool, Error> {
    let topology = sources.topology();
    for member in candidate.own_members() {
        let Some(node) = topology.node_behind(&MemberAddress::of(member, &candidate.balancer)) else { continue };
        if sources.cluster.reporting(node) != Reporting::Yes {
            continue;
        }
        // In a restored etcd, new machines may carry on with Nodes that still name the original's servers.
        look_up_system_id(sources, node).await?;
        if topology.runs_on_the_server_it_names(node) {
            return Ok(true);
        }
    }
    Ok(false)
}

async fn gather_signs(
    sources: Sources<'_>,
    owner: &Owner,
    candidate: &ObservedLoadBalancer,
    reads: &mut DirectReads,
) -> Result<Signs, Error> {
    let balancer = &candidate.balancer;
    // A record says nothing about a load balancer that was made for an earlier owner of the same name.
    let mut users: Vec<&Owner> = candidate.sharers().chain([owner]).collect();
    users.retain(|user| tags::SERVICE.is_on(balancer, user.uid()));
    let recorded: BTreeSet<ServerId> = users.iter().flat_map(|user| &user.recorded.servers).cloned().collect();
    let by_record = by_server_ids(sources, recorded).await?;
    let pod_cidrs = weigh_pod_cidrs(&users, &by_record);

    sources.cloud.compute.load_ports().await?;
    let members = if candidate.owned {
        children::read_all_members(sources.cloud, balancer).await?
    } else {
        children::read_own_members(sources.cloud, owner, balancer).await?
    };
    let by_members = by_members(sources, balancer, &members, pod_cidrs, reads).await?;

    let topology = sources.topology();
    Ok(Signs {
        by_members,
        by_record,
        has_own_members: candidate.own_members().next().is_some(),
        has_visible_members: members.iter().any(|member| !topology.is_routed(&MemberAddress::of(member, balancer))),
        has_a_user_here: !users.is_empty(),
    })
}

/// A copy of this cluster has the same pod CIDRs, so they lead to our Nodes only if this is no copy.
fn weigh_pod_cidrs(users: &[&Owner], by_record: &Serves) -> PodCidrs {
    if users.is_empty() {
        return PodCidrs::ProveNothing;
    }
    // A record whose servers are all gone may be an old backup's.
    let has_a_record = users.iter().any(|user| !user.recorded.servers.is_empty());
    if has_a_record && *by_record != Serves::ThisCluster {
        return PodCidrs::ProveNothing;
    }
    PodCidrs::Apply
}

/// Asks the members' tags, then the inventory, then Neutron, until one of them shows a running server.
async fn by_members(
    sources: Sources<'_>,
    balancer: &LoadBalancer,
    members: &[Member],
    pod_cidrs: PodCidrs,
    reads: &mut DirectReads,
) -> Result<Serves, Error> {
    let addresses: BTreeSet<MemberAddress> = members.iter().map(|member| MemberAddress::of(member, balancer)).collect();
    sources.load_subnets_of(&addresses).await?;
    let nodes = sources.cluster.nodes();
    for member in &addresses {
        if let Some(node) = nodes.at(member.address) {
            look_up_system_id(sources, node).await?;
        }
    }

    let servers_of_pods = members.iter().filter_map(|member| tags::SERVER.first(member.tags.as_deref()?));
    let by_tags = by_server_ids(sources, servers_of_pods.map(ServerId::from).collect()).await?;
    if by_tags != Serves::NoRunningServer {
        return Ok(by_tags);
    }
    let by_inventory = by_addresses(sources, &addresses, pod_cidrs).await?;
    if by_inventory != Serves::NoRunningServer || addresses.is_empty() {
        return Ok(by_inventory);
    }
    // The inventory cannot show that nobody has an address.
    let is_first_read = reads.member_ports.insert(balancer.id.clone());
    if !is_first_read {
        return Ok(by_inventory);
    }
    sources.cloud.compute.read_ports_at(&addresses.iter().map(|member| member.address).collect()).await?;
    by_addresses(sources, &addresses, pod_cidrs).await
}

async fn by_addresses(
    sources: Sources<'_>,
    addresses: &BTreeSet<MemberAddress>,
    pod_cidrs: PodCidrs,
) -> Result<Serves, Error> {
    let backends = backends::of_members(&sources.topology(), &sources.cluster.departed_nodes(), addresses, pod_cidrs);
    by_backends(sources, &backends).await
}

async fn by_server_ids(sources: Sources<'_>, server_ids: BTreeSet<ServerId>) -> Result<Serves, Error> {
    if server_ids.is_empty() {
        return Ok(Serves::NoRunningServer);
    }
    let topology = sources.topology();
    for server_id in &server_ids {
        for node in topology.nodes.of_server(server_id) {
            look_up_system_id(sources, node).await?;
        }
    }
    let backends = backends::of_servers(&topology, &sources.cluster.departed_nodes(), &server_ids);
    by_backends(sources, &backends).await
}

async fn by_backends(sources: Sources<'_>, backends: &Backends) -> Result<Serves, Error> {
    let cluster = sources.cluster;
    if backends.has_departed_node || backends.nodes.iter().any(|node| cluster.reporting(node) == Reporting::Yes) {
        return Ok(Serves::ThisCluster);
    }
    let not_heard_yet = backends.nodes.iter().filter(|node| cluster.reporting(node) == Reporting::NotYetKnown);
    let not_heard_yet: Vec<Arc<Node>> = not_heard_yet.take(KUBELETS_ASKED_AFTER).cloned().collect();
    cluster.look_for_heartbeats(&not_heard_yet).await;

    // One running server of each kind is enough, and those that may yet be heard come first.
    let mut running = Vec::new();
    for node in not_heard_yet.iter().chain(&backends.nodes) {
        let reporting = cluster.reporting(node);
        if reporting == Reporting::Yes || (running.is_empty() && may_be_running(sources, node).await?) {
            running.push(RunningServer::Node { name: node.name.clone(), reporting });
        }
    }
    for server_id in &backends.other_servers {
        if running.is_empty()
            && let Some(name) = name_if_running(sources, server_id).await?
        {
            running.push(RunningServer::NotANode { name });
        }
    }
    Ok(served_cluster::by_running_servers(&running))
}

async fn may_be_running(sources: Sources<'_>, node: &Node) -> Result<bool, Error> {
    match &node.server_id {
        Some(server_id) if node.records_project => Ok(name_if_running(sources, server_id).await?.is_some()),
        // A Node that was never matched in this project may have its server in another.
        _ => Ok(true),
    }
}

/// Amphorae hold ports too, but are no servers of this project.
async fn name_if_running(sources: Sources<'_>, server_id: &ServerId) -> Result<Option<String>, Error> {
    let compute = &sources.cloud.compute;
    let server = match compute.servers.get(server_id) {
        Some(listed) if listed.is_running() => Some(listed),
        _ => compute.read_server(server_id).await?,
    };
    match server {
        Some(server) if server.is_running() => Ok(Some(format!("{:?} ({})", server.name, server.id))),
        _ => Ok(None),
    }
}

/// Puts the server that the Node's system UUID names into the inventory. It may be newer than the last list.
async fn look_up_system_id(sources: Sources<'_>, node: &Node) -> Result<(), Error> {
    let Some(id) = &node.other_system_id else { return Ok(()) };
    let compute = &sources.cloud.compute;
    let is_known = compute.servers.get(id).is_some() || sources.learnt.lock().unknown_system_ids.contains(id);
    if !is_known && compute.read_server(id).await?.is_none() {
        sources.learnt.lock().unknown_system_ids.insert(id.clone());
    }
    Ok(())
}

pub fn servers_to_record(sources: Sources<'_>, owner: &Owner) -> Vec<ServerId> {
    choose_servers(&sources.topology(), &owner.recorded.servers, |node| sources.cluster.reporting(node))
}

/// Those that are recorded and may still report, and then those of the oldest Nodes that do.
fn choose_servers(topology: &Topology, recorded: &[ServerId], reporting: impl Fn(&Node) -> Reporting) -> Vec<ServerId> {
    let may_report = |id: &&ServerId| topology.nodes_running_on(id).iter().any(|node| reporting(node) != Reporting::No);
    let mut chosen: Vec<ServerId> = recorded.iter().filter(may_report).cloned().collect();
    for node in topology.nodes.oldest_first() {
        if chosen.len() >= MOST_RECORDED_SERVERS {
            break;
        }
        if node.is_in_this_cloud()
            && reporting(node) == Reporting::Yes
            && let Some(server_id) = topology.server_of_kubelet(node)
            && !chosen.contains(&server_id)
            && !topology.nodes_running_on(&server_id).is_empty()
        {
            chosen.push(server_id);
        }
    }
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::balancer::observe::testing::World;
    use crate::balancer::testing::{node, owner};

    #[test]
    fn pod_cidrs_apply_only_for_users_whose_record_is_this_clusters_or_empty() {
        let without_record = owner("new");
        let mut with_record = owner("old");
        with_record.recorded.servers = vec!["a".into()];
        for (users, by_record, expected) in [
            (vec![], Serves::NoRunningServer, PodCidrs::ProveNothing),
            (vec![&without_record], Serves::NoRunningServer, PodCidrs::Apply),
            (vec![&with_record], Serves::ThisCluster, PodCidrs::Apply),
            (vec![&with_record], Serves::NoRunningServer, PodCidrs::ProveNothing),
            (vec![&without_record, &with_record], Serves::NoRunningServer, PodCidrs::ProveNothing),
        ] {
            assert_eq!(weigh_pod_cidrs(&users, &by_record), expected, "{} users, {by_record:?}", users.len());
        }
    }

    #[test]
    fn the_record_keeps_servers_that_may_report_and_is_filled_up_with_those_that_do() {
        let mut world = World::new();
        world.nodes = ["a", "b", "c", "d", "silent", "unheard"].map(|name| node(name, "10.0.0.1")).to_vec();
        let reporting = |node: &Node| match node.name.as_str() {
            "silent" => Reporting::No,
            "unheard" => Reporting::NotYetKnown,
            _ => Reporting::Yes,
        };
        for (recorded, expected) in
            [("", "a b c"), ("d c b", "d c b"), ("silent gone d", "d a b"), ("unheard", "unheard a b")]
        {
            let ids = |text: &str| text.split_whitespace().map(ServerId::from).collect::<Vec<_>>();
            assert_eq!(choose_servers(&world.topology(), &ids(recorded), reporting), ids(expected), "{recorded}");
        }
    }
}
