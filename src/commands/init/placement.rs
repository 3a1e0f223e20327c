//! Finds the Nodes' subnet, its router, the external network and Octavia's provider.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use ipnet::IpNet;
use serde::Serialize;

use super::error::Error;
use super::question::{Choice, Question};
use crate::commands::check;
use crate::commands::flags::InitFlags;
use crate::kubernetes::node::NodeInfo;
use crate::model::ids::{RouterId, ServerId, SubnetId};
use crate::openstack::neutron::{Network, OnExternalNetworks, Port, Router, Subnet};
use crate::openstack::{OpenStackClient, Service};

/// Other names of `amphora`, which many clouds list beside it.
const AMPHORA_ALIASES: [&str; 2] = ["octavia", "amphorav2"];

#[derive(Clone, Debug, Serialize)]
pub struct Placement {
    pub subnet: Choice,
    pub router: Option<Choice>,
    /// `None` if the subnet leads to none, so that Services get private addresses.
    pub external_network: Option<Choice>,
    /// `None` leaves it to Octavia.
    pub provider: Option<String>,
    pub has_octavia: bool,
    /// The cluster at hand has Nodes that name their servers, and none of those is in this project.
    #[serde(skip)]
    pub nodes_are_elsewhere: bool,
}

/// `nodes` is empty if no cluster is at hand.
pub async fn find(client: &OpenStackClient, flags: &InitFlags, nodes: &[Arc<NodeInfo>]) -> Result<Placement, Error> {
    let (networks, subnets, ports) = tokio::try_join!(
        client.visible_networks(),
        client.visible_subnets(),
        client.visible_ports(OnExternalNetworks::OwnPorts),
    )?;
    let of_subnet =
        |subnet: &Subnet| Choice { detail: subnet.cidr.to_string(), ..Choice::new(&subnet.id, &subnet.name) };
    let all: Vec<Choice> = subnets.iter().map(of_subnet).collect();
    let likely: Vec<Choice> = likely_subnets(&networks, &subnets, &ports, nodes).into_iter().map(of_subnet).collect();
    let question = Question { noun: "subnet for the Nodes", flag: "--subnet", given: flags.subnet.as_deref() };
    let subnet = question.answer(&all, &likely)?.ok_or(Error::NoSubnet)?;
    // Its network's other subnets count too, as the Nodes may have an address in each family.
    let network = networks.iter().find(|network| network.subnets.contains(&subnet.id.as_str().into()));
    let of_nodes = subnets
        .iter()
        .filter(|it| it.id.as_str() == subnet.id || network.is_some_and(|network| network.subnets.contains(&it.id)));
    refuse_overlap(&flags.common.cluster.cluster_cidrs(), of_nodes)?;

    let router = find_router(client, &subnet.id.as_str().into(), flags.router.as_deref()).await?;
    let project = client.project_id().await?;
    let is_own = subnets.iter().any(|known| known.id.as_str() == subnet.id && known.project_id == project);
    let external: Vec<&Network> = networks.iter().filter(|it| it.external && !it.subnets.is_empty()).collect();
    let all: Vec<Choice> = external.iter().map(|network| Choice::new(&network.id, &network.name)).collect();
    let is_reached = |network: &&Choice| match &router {
        Some(router) => router.gateway_network().is_some_and(|gateway| gateway.as_str() == network.id),
        // Another project's subnet may have a router that we cannot see.
        None => !is_own && !external.iter().any(|it| it.subnets.contains(&subnet.id.as_str().into())),
    };
    let likely: Vec<Choice> = all.iter().filter(is_reached).cloned().collect();
    let given = flags.external_network.as_deref();
    let external_network =
        Question { noun: "external network", flag: "--external-network", given }.answer(&all, &likely)?;

    let has_octavia = match client.endpoint(Service::LoadBalancer).await {
        Err(error) if error.is_missing_endpoint() => false,
        found => found.map(|_url| true)?,
    };
    let provider = if has_octavia { find_provider(client, flags.provider.as_deref()).await? } else { None };
    let router = router.map(|router| Choice::new(&router.id, &router.name));
    let servers: BTreeSet<ServerId> = nodes.iter().flat_map(|node| possible_servers(node)).collect();
    let nodes_are_elsewhere = !servers.is_empty() && !ports.iter().any(|port| servers.contains(&port.device_id));
    Ok(Placement { subnet, router, external_network, provider, has_octavia, nodes_are_elsewhere })
}

fn refuse_overlap<'a>(cluster_cidrs: &[IpNet], subnets: impl Iterator<Item = &'a Subnet>) -> Result<(), Error> {
    for subnet in subnets {
        if let Some(pods) = cluster_cidrs.iter().find(|pods| pods.contains(&subnet.cidr) || subnet.cidr.contains(*pods))
        {
            return Err(Error::Overlap { pods: *pods, subnet: subnet.cidr });
        }
    }
    Ok(())
}

fn possible_servers(node: &NodeInfo) -> impl Iterator<Item = ServerId> {
    let ids = [node.provider_id.likely_server_id(), node.stored_server.clone(), node.system_server_id()];
    ids.into_iter().flatten().map(|id| id.to_lowercase())
}

/// The first that is not empty of: the subnets of the Nodes' internal addresses, those of their servers, those of any
/// server, and all private ones. IPv6 subnets count only where there is no other.
fn likely_subnets<'a>(
    networks: &[Network],
    subnets: &'a [Subnet],
    ports: &[Port],
    nodes: &[Arc<NodeInfo>],
) -> Vec<&'a Subnet> {
    let mut by_server = HashMap::new();
    for node in nodes {
        by_server.extend(possible_servers(node).map(|id| (id, node)));
    }
    let mut of_node_addresses = BTreeSet::new();
    let mut of_nodes = BTreeSet::new();
    let mut of_servers = BTreeSet::new();
    for port in ports.iter().filter(|port| port.is_of_a_server()) {
        let node = by_server.get(&port.device_id);
        for fixed in &port.fixed_ips {
            of_servers.insert(&fixed.subnet_id);
            of_nodes.extend(node.map(|_| &fixed.subnet_id));
            if node.is_some_and(|node| node.ips("InternalIP").any(|ip| ip == fixed.ip_address)) {
                of_node_addresses.insert(&fixed.subnet_id);
            }
        }
    }
    let private = networks.iter().filter(|network| !network.external).flat_map(|network| &network.subnets).collect();

    let visible =
        |ids: BTreeSet<&SubnetId>| subnets.iter().filter(|subnet| ids.contains(&subnet.id)).collect::<Vec<_>>();
    let mut groups = [of_node_addresses, of_nodes, of_servers, private].into_iter().map(visible);
    let mut likely = groups.find(|group| !group.is_empty()).unwrap_or_default();
    if likely.iter().any(|subnet| subnet.cidr.addr().is_ipv4()) {
        likely.retain(|subnet| subnet.cidr.addr().is_ipv4());
    }
    likely
}

async fn find_router(
    client: &OpenStackClient,
    subnet: &SubnetId,
    given: Option<&str>,
) -> Result<Option<Router>, Error> {
    let interfaces = client.router_interfaces_on(subnet).await?;
    let ids: BTreeSet<RouterId> = interfaces.iter().map(|port| port.device_id.as_str().into()).collect();
    let mut routers = Vec::new();
    for id in &ids {
        match client.router(id).await {
            Ok(router) => routers.push(router),
            // It is another project's.
            Err(error) if error.is_not_found() || error.is_forbidden() => {}
            Err(error) => return Err(error.into()),
        }
    }
    let all: Vec<Choice> = routers.iter().map(|router| Choice::new(&router.id, &router.name)).collect();
    let chosen = Question { noun: "router on that subnet", flag: "--router", given }.answer(&all, &all)?;
    Ok(chosen.and_then(|chosen| routers.into_iter().find(|router| router.id.as_str() == chosen.id)))
}

async fn find_provider(client: &OpenStackClient, given: Option<&str>) -> Result<Option<String>, Error> {
    let providers = match check::providers().names(client).await {
        Err(error) if error.is_forbidden() || error.is_not_found() => return Ok(given.map(str::to_owned)),
        listed => listed?,
    };
    let all: Vec<Choice> = providers.iter().map(|name| Choice::new(name, name)).collect();
    let mut likely = all.clone();
    if all.iter().any(|provider| provider.id == "amphora") {
        likely.retain(|provider| !AMPHORA_ALIASES.contains(&provider.id.as_str()));
    }
    let chosen = Question { noun: "provider of load balancers", flag: "--provider", given }.answer(&all, &likely)?;
    Ok(chosen.map(|provider| provider.id))
}

#[cfg(test)]
mod tests {
    use k8s_openapi::api::core::v1::NodeAddress;

    use super::*;
    use crate::openstack::neutron::FixedIp;

    #[test]
    fn the_pods_range_may_not_overlap_a_subnet_of_the_nodes() {
        let subnets =
            ["10.0.0.0/19", "fd00::/64"].map(|cidr| Subnet { cidr: cidr.parse().unwrap(), ..Subnet::default() });
        for (pods, is_refused) in [
            ("10.0.0.0/8", true),
            ("10.0.4.0/24", true),
            ("fd00::/48", true),
            ("10.0.32.0/19", false),
            ("fd01::/48", false),
        ] {
            assert_eq!(refuse_overlap(&[pods.parse().unwrap()], subnets.iter()).is_err(), is_refused, "{pods}");
        }
    }

    #[test]
    fn the_nodes_own_subnet_is_preferred_to_those_of_other_servers() {
        let subnet = |id: &str, cidr: &str| Subnet { id: id.into(), cidr: cidr.parse().unwrap(), ..Subnet::default() };
        let subnets = [
            subnet("nodes", "10.0.0.0/24"),
            subnet("nodes-v6", "fd00::/64"),
            subnet("storage", "10.0.1.0/24"),
            subnet("office", "10.0.2.0/24"),
            subnet("empty", "10.0.3.0/24"),
            subnet("public", "192.0.2.0/24"),
        ];
        let network = |external, subnets: &[Subnet]| Network {
            external,
            subnets: subnets.iter().map(|subnet| subnet.id.clone()).collect(),
            ..Network::default()
        };
        let networks = [network(false, &subnets[..5]), network(true, &subnets[5..])];
        let port = |server: &str, subnet: &str, ip: &str| Port {
            device_id: server.into(),
            device_owner: "compute:nova".into(),
            fixed_ips: vec![FixedIp { subnet_id: subnet.into(), ip_address: ip.parse().unwrap() }],
            ..Port::default()
        };
        let ports = [
            port("worker", "nodes", "10.0.0.5"),
            port("worker", "nodes-v6", "fd00::5"),
            port("worker", "storage", "10.0.1.5"),
            port("desktop", "office", "10.0.2.5"),
        ];
        let node = |ips: &[&str]| {
            let addresses = ips.iter().map(|ip| NodeAddress { type_: "InternalIP".into(), address: (*ip).into() });
            let stored_server = Some("worker".into());
            vec![Arc::new(NodeInfo { stored_server, addresses: addresses.collect(), ..NodeInfo::default() })]
        };
        let cases = [
            (&ports[..], node(&["10.0.0.5", "fd00::5"]), vec!["nodes"]),
            (&ports[..], node(&["fd00::5"]), vec!["nodes-v6"]),
            (&ports[..], node(&[]), vec!["nodes", "storage"]),
            (&ports[..], vec![], vec!["nodes", "storage", "office"]),
            (&[], vec![], vec!["nodes", "storage", "office", "empty"]),
        ];
        for (ports, nodes, expected) in cases {
            let likely = likely_subnets(&networks, &subnets, ports, &nodes);
            assert_eq!(likely.iter().map(|subnet| subnet.id.as_str()).collect::<Vec<_>>(), expected);
        }
    }
}
