//! Names the setting in `[Networking]` that keeps an address of the server from being an `InternalIP`, and the remedy.

use std::collections::BTreeSet;
use std::net::IpAddr;

use k8s_openapi::api::core::v1::NodeAddress;

use super::entry::INTERNAL;
use crate::config::NetworkingConfig;
use crate::controllers::node::observed_server::ObservedServer;
use crate::model::words::short_list;
use crate::openstack::nova::ServerAddress;

/// `None` if `addresses` have one, or if no setting is the cause.
pub fn why_no_internal_ip(
    addresses: &[NodeAddress],
    server: &ObservedServer,
    config: &NetworkingConfig,
) -> Option<String> {
    if addresses.iter().any(|entry| entry.type_ == INTERNAL) {
        return None;
    }
    let causes = causes(&fixed_addresses(server).collect::<Vec<_>>(), config)?;
    Some(format!("the Node has no InternalIP: {causes}"))
}

/// `None` if the server lacks the address, or if no setting hides it.
pub fn why_hidden(ip: IpAddr, server: &ObservedServer, config: &NetworkingConfig) -> Option<String> {
    causes(&fixed_addresses(server).filter(|address| address.ip == ip).collect::<Vec<_>>(), config)
}

fn fixed_addresses(server: &ObservedServer) -> impl Iterator<Item = &ServerAddress> {
    server.nova.addresses.iter().chain(&server.subport_addresses).filter(|address| !address.floating)
}

fn causes(addresses: &[&ServerAddress], config: &NetworkingConfig) -> Option<String> {
    let mut public = BTreeSet::new();
    let mut unnamed = BTreeSet::new();
    let mut ipv6 = BTreeSet::new();
    for address in addresses {
        let network = address.network.as_ref();
        let is_among = |networks: &[String]| networks.iter().any(|name| name == network);
        if address.ip.is_ipv6() && config.ipv6_disabled {
            ipv6.insert(address.ip);
        } else if is_among(&config.public_networks) {
            public.insert(network);
        } else if !config.internal_networks.is_empty() && !is_among(&config.internal_networks) {
            unnamed.insert(network);
        }
    }

    let mut causes = Vec::new();
    if !unnamed.is_empty() {
        causes.push(format!(
            "internal-network-name in cloud.conf is {}, which leaves out the server's network {}; add that name, as the \
             key takes no id, or remove the key",
            quoted(config.internal_networks.iter().map(String::as_str)),
            quoted(unnamed)
        ));
    }
    if !public.is_empty() {
        causes.push(format!(
            "public-network-name in cloud.conf makes the addresses on network {} ExternalIPs; remove that name, or give \
             the server a port on another network",
            quoted(public)
        ));
    }
    if !ipv6.is_empty() {
        causes.push(format!(
            "ipv6-support-disabled in cloud.conf leaves out {}; remove the key to use IPv6",
            short_list(ipv6)
        ));
    }
    if causes.is_empty() { None } else { Some(causes.join(". Also, ")) }
}

/// Escaped, as a line break in a name would split the Node's condition.
fn quoted<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    short_list(names.into_iter().map(|name| format!("{name:?}")))
}
