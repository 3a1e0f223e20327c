//! Why a Node is or is not a member of a Service's pools, in words.

use std::net::IpAddr;

use serde::Serialize;

use crate::balancer::host::Host;
use crate::balancer::observed::Observed;
use crate::balancer::owner::Owner;
use crate::kubernetes::node::NodeInfo;
use crate::openstack::octavia::Member;

const NOT_READY: &str = "it is not Ready";

#[derive(Debug, Serialize)]
pub struct Membership {
    pub member: bool,
    pub why: String,
}

impl Membership {
    /// `has_steps` says that the plan has work left that traffic depends on. `is_deleted` says that the Node controller
    /// is about to delete the Node, so that the plan was made without it.
    pub fn of(node: &NodeInfo, is_deleted: bool, owner: &Owner, observed: &Observed, has_steps: bool) -> Self {
        let no_member = |why: &str| Self { member: false, why: why.to_owned() };
        if owner.spec.wants_pods() {
            return no_member("the Service has pods as its members");
        }
        if !owner.is_served() {
            return no_member("the Service is giving up its load balancer");
        }

        let host = observed.hosts.iter().chain(&observed.hosts_elsewhere).find(|host| host.node.name == node.id.name);
        let has_address = |ip: IpAddr| host.map_or_else(|| node.has_address(ip), |host| host.has_address(ip));
        // Another cloud may use the same addresses.
        let is_here = host.is_none_or(|host| host.node.is_in_this_cloud());
        let is_its_own =
            |member: &&Member| has_address(member.address) && (is_here || member.name.contains(&node.id.name));
        let member = observed.usable.iter().flat_map(|usable| usable.own_members()).find(is_its_own);

        let lacks_a_pod = observed.nodes_with_pods.iter().flatten().any(|nodes| !nodes.contains(&node.id.name));
        let deletion = is_deleted.then(|| "its server is gone, and the Node is about to be deleted".to_owned());
        let why = match (member, deletion.or_else(|| obstacle(node, host, owner))) {
            (None, Some(obstacle)) => obstacle,
            (None, None) if !is_here => "it is in another cloud, and has no port on the members' subnet".to_owned(),
            (None, None) if has_steps => {
                "it is eligible, and the controller is still at work on the Service".to_owned()
            }
            (None, None) if lacks_a_pod => {
                "it has no pod of the Service, which a Local UDP or SCTP port needs".to_owned()
            }
            (None, None) => "it is eligible, but a problem of the Service keeps it out".to_owned(),
            (Some(member), Some(obstacle)) if !member.takes_traffic() => format!("it is being drained, as {obstacle}"),
            (Some(_), Some(obstacle)) if obstacle == NOT_READY => {
                format!("{NOT_READY}, but stays on purpose, as it may still serve; only a monitor takes it out")
            }
            (Some(_), Some(obstacle)) => format!("it is still in the pool, although {obstacle}"),
            (Some(member), None) if !member.takes_traffic() => "it has no weight, or is switched off".to_owned(),
            (Some(_), None) => "it is Ready, and nothing excludes it".to_owned(),
        };
        Self { member: member.is_some(), why }
    }
}

/// The first reason for which the Node would not be added.
fn obstacle(node: &NodeInfo, host: Option<&Host>, owner: &Owner) -> Option<String> {
    if !owner.spec.selector.matches(&node.labels) {
        return Some(format!("it does not match the node selector {}", owner.spec.selector));
    }
    let Some(host) = host else {
        return Some("another Node is the same server, or its addresses are those of a former server".to_owned());
    };
    let family = owner.spec.family;
    let why = if host.node.is_excluded {
        "it has the label node.kubernetes.io/exclude-from-external-load-balancers"
    } else if host.server_is_down {
        "it is not Ready, and its server does not run"
    } else if host.node.is_about_to_go {
        "it is being deleted, or has a taint that says that it is about to go"
    } else if host.silent_since_start {
        "its kubelet does not report to this cluster"
    } else if host.node.is_unready {
        NOT_READY
    } else if host.is_outside_the_cloud {
        "it is no server of this cloud, and lacks the label loadbalancer.openstack.org/reachable=true"
    } else if host.address(family).is_none() {
        return Some(format!("it has no {} address", family.as_str()));
    } else {
        return None;
    };
    Some(why.to_owned())
}
