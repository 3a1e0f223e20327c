//! Finds the Nodes that an owner's selector chooses, and their ports.

use futures::{StreamExt, TryStreamExt, stream};
use jiff::Timestamp;

use super::pods;
use super::sources::Sources;
use super::topology::Topology;
use crate::balancer::error::Error;
use crate::balancer::host::Host;
use crate::balancer::observed::Observed;
use crate::balancer::owner::Owner;
use crate::balancer::spec::LoadBalancerSpec;
use crate::cloud::inventory::compute::Compute;
use crate::model::ids::{ProjectId, ServerId, SubnetId};
use crate::openstack::neutron::Port;

const READS_AT_ONCE: usize = 8;

/// Fills in `hosts` and `hosts_elsewhere`, without their ports.
pub fn find(sources: Sources<'_>, owner: &Owner, observed: &mut Observed) {
    let topology = sources.topology();
    let nodes = sources.cluster.selected_nodes(&owner.spec.selector);
    observed.hosts.reserve_exact(nodes.len());
    for node in nodes.iter() {
        let mut host = Host { node: node.clone(), ..Host::default() };
        host.silent_since_start = sources.cluster.has_been_silent_since_the_start(node);
        host.server_is_down = node.server_is_down(topology.servers, &sources.cloud.compute.deleted_servers);
        if !node.is_in_this_cloud() {
            observed.hosts_elsewhere.push(host);
            continue;
        }
        if has_a_former_servers_address(&topology, &host) {
            continue;
        }
        host.server_gone = host.is_leaving() && is_no_longer_listed(&topology, &host);
        observed.hosts.push(host);
    }
}

/// Gives the hosts their ports if the plan needs them, and fills in what follows from those. The subnets must be known.
pub async fn add_ports(sources: Sources<'_>, owner: &Owner, observed: &mut Observed) -> Result<(), Error> {
    let cloud = sources.cloud;
    let manages_groups = cloud.load_balancer_config.manage_security_groups;
    if !manages_groups && !pods::may_be_on_ovn(cloud, owner) && are_all_on_the_member_subnet(&owner.spec, observed) {
        return Ok(());
    }
    let topology = sources.topology();
    read_new_ports(sources, &topology, &observed.hosts).await?;
    for host in &mut observed.hosts {
        host.ports = topology.server_of_kubelet(&host.node).and_then(|id| topology.ports_of_server(&id));
    }
    if manages_groups {
        observed.ports_in_security_group = ports_in_own_group(&topology, owner, observed);
    }
    let project = cloud.client.project_id().await?;
    observed.subnet_without_router = subnet_without_router(&topology, &owner.spec, &project, observed);
    Ok(())
}

/// The usual case, in which each Node's first address is the member and Neutron need not be asked.
fn are_all_on_the_member_subnet(spec: &LoadBalancerSpec, observed: &Observed) -> bool {
    let Some(subnet) = spec.networks.member_subnet.as_ref().and_then(|id| observed.subnet(id)) else { return false };
    let mut addresses = observed.hosts.iter().filter_map(|host| host.address(spec.family));
    spec.second_family.is_none() && addresses.all(|address| subnet.cidr.contains(&address))
}

/// A Node without a port on the member subnet is reached only if both its own subnet and that one have a router. Only
/// on its own subnets does a project see the interfaces of other projects' routers.
fn subnet_without_router(
    topology: &Topology,
    spec: &LoadBalancerSpec,
    project: &ProjectId,
    observed: &Observed,
) -> Option<SubnetId> {
    let member_subnet = spec.networks.member_subnet.as_ref()?;
    let is_elsewhere = |host: &&Host| host.ports.is_some() && !host.known_ports().any(|port| port.is_on(member_subnet));
    let on_other_subnets: Vec<&Host> = observed.hosts.iter().filter(is_elsewhere).collect();
    if on_other_subnets.is_empty() || topology.other_ports.listed().is_none() {
        return None;
    }
    let interfaces = topology.other_ports.matching(|port| port.is_a_router_interface());
    let lacks_a_router = |id: &&SubnetId| {
        let is_own = observed.subnet(id).is_some_and(|subnet| subnet.project_id == *project);
        is_own && !interfaces.iter().any(|interface| interface.is_on(id))
    };
    let of_nodes = on_other_subnets.iter().filter_map(|host| host.first_address(spec.family)?.subnet);
    [member_subnet].into_iter().chain(of_nodes).find(lacks_a_router).cloned()
}

/// When a new server carries on with a Node, the old server's address may pass to somebody else.
fn has_a_former_servers_address(topology: &Topology, host: &Host) -> bool {
    let Some(replacement) = topology.replacement_server(&host.node) else { return false };
    let server = topology.ports_of_server(replacement).unwrap_or_default();
    let is_on_the_server = |address| server.ports.iter().any(|port| port.subnet_of(address).is_some());
    !host.addresses().into_iter().flatten().any(is_on_the_server)
}

fn is_no_longer_listed(topology: &Topology, host: &Host) -> bool {
    let Some(server_id) = &host.node.server_id else { return false };
    topology.servers.listed().is_some() && topology.servers.get(server_id).is_none()
}

async fn read_new_ports(sources: Sources<'_>, topology: &Topology<'_>, hosts: &[Host]) -> Result<(), Error> {
    let compute = &sources.cloud.compute;
    let recently = Timestamp::now().checked_sub(sources.cluster.resync_period() * 2).unwrap_or_default();
    // An administrator's list leaves out the ports of a Node that is in another project.
    let is_list_whole = topology.server_ports.listed().is_some() && !sources.cloud.client.sees_all_projects().await?;
    let mut server_ids = servers_with_unread_ports(topology, hosts, is_list_whole.then_some(recently));
    if topology.server_ports.listed().is_none() && compute.is_cheaper_to_list(server_ids.len()) {
        compute.load_ports().await?;
        server_ids.retain(|id| topology.server_ports.get(id).is_none());
    }
    let reads = stream::iter(server_ids).map(|server_id| async move { read_with_subports(compute, &server_id).await });
    reads.buffer_unordered(READS_AT_ONCE).try_collect::<()>().await?;
    Ok(())
}

async fn read_with_subports(compute: &Compute, server_id: &ServerId) -> Result<(), Error> {
    let server = compute.read_ports(server_id).await?;
    for subport_id in server.ports.iter().flat_map(|port| &port.subports) {
        compute.read_port(subport_id).await?;
    }
    Ok(())
}

/// A Node from before `listed_until` whose ports were not in the last list has none, and asking again would find
/// nothing.
fn servers_with_unread_ports(topology: &Topology, hosts: &[Host], listed_until: Option<Timestamp>) -> Vec<ServerId> {
    let mut server_ids = Vec::new();
    for host in hosts {
        let Some(server_id) = topology.server_of_kubelet(&host.node) else { continue };
        let may_be_missing = listed_until.is_none_or(|until| host.node.created > until);
        if may_be_missing && topology.server_ports.get(&server_id).is_none() {
            server_ids.push(server_id);
        }
    }
    server_ids
}

fn ports_in_own_group(topology: &Topology, owner: &Owner, observed: &Observed) -> Vec<Port> {
    let Some(group) = observed.security_groups.iter().find(|group| group.name == owner.names.security_group) else {
        return Vec::new();
    };
    let servers = topology.ports_of_all_servers();
    let ports = servers.iter().flat_map(|server| &server.ports);
    ports.filter(|port| port.security_groups.contains(&group.id)).cloned().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::balancer::observe::testing::World;
    use crate::balancer::testing::ip;

    #[test]
    fn a_node_on_a_new_server_is_no_host_while_it_has_the_old_servers_address() {
        for (system_id, address, expected) in [
            (None, "10.0.0.1", false),
            (Some("bare-metal"), "10.0.0.1", false),
            (Some("other"), "10.0.0.1", true),
            (Some("other"), "10.0.0.2", false),
        ] {
            let mut world = World::new();
            world.worker().other_system_id = system_id.map(ServerId::from);
            world.worker().internal_ips = vec![ip(address)];
            let host = Host { node: world.nodes[0].clone(), ..Host::default() };
            assert_eq!(has_a_former_servers_address(&world.topology(), &host), expected, "{system_id:?} {address}");
        }
    }
}
