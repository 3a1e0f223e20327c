//! Finds the Nodes that are outside the cloud: another provider's, or on premises.
//!
//! A Node that is matched to a server is inside. Any other is judged by its addresses, as its server may only be unknown.

use std::collections::HashSet;
use std::net::IpAddr;
use std::sync::Arc;

use super::sources::Sources;
use crate::balancer::error::Error;
use crate::balancer::node::Node;
use crate::balancer::observed::Observed;
use crate::model::ids::ProjectId;
use crate::openstack::neutron::Subnet;

/// Sets `is_outside_the_cloud` of the hosts. The subnets must be known.
pub async fn mark(sources: Sources<'_>, observed: &mut Observed) -> Result<(), Error> {
    if !observed.hosts.iter().any(|host| is_in_question(&host.node)) {
        return Ok(());
    }
    sources.cloud.compute.load_ports().await?;
    let project = sources.cloud.client.project_id().await?;

    let servers = sources.topology().ports_of_all_servers();
    let ports = servers.iter().flat_map(|server| &server.ports);
    let of_servers: HashSet<IpAddr> = ports.flat_map(|port| &port.fixed_ips).map(|fixed| fixed.ip_address).collect();
    for host in observed.hosts.iter_mut().filter(|host| is_in_question(&host.node)) {
        let may_be_a_servers = |ip| of_servers.contains(&ip) || may_have_a_hidden_port(ip, &observed.subnets, &project);
        host.is_outside_the_cloud = !host.node.ips().any(may_be_a_servers);
    }
    Ok(())
}

fn is_in_question(node: &Node) -> bool {
    node.server_id.is_none() && !node.is_declared_reachable && node.ips().next().is_some()
}

/// On a subnet that another project shares, that project's ports cannot be seen.
fn may_have_a_hidden_port(address: IpAddr, subnets: &[Arc<Subnet>], project: &ProjectId) -> bool {
    subnets.iter().any(|subnet| subnet.project_id != *project && subnet.cidr.contains(&address))
}
