//! An owner's endpoints, and which of them are pods.
//!
//! Anybody who may edit a namespace can write an EndpointSlice with any address in it, and the load balancer would
//! then publish whatever has that address. So an endpoint is checked against what OpenStack has there.

use std::collections::BTreeMap;
use std::net::IpAddr;

use crate::model::ids::Uid;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct EndpointSlice {
    /// Changes with each edit of the slice.
    pub version: String,
    /// Target ports, by the name of the owner's port.
    pub ports: BTreeMap<String, u16>,
    pub endpoints: Vec<Endpoint>,
    /// It is labelled as the work of Kubernetes' own controller.
    pub is_managed: bool,
    /// That controller also keeps it in line with a selector, and undoes any other entry.
    pub follows_a_selector: bool,
}

/// An endpoint that is a member, or may have to stay one.
#[derive(Clone, Debug, PartialEq)]
pub struct Endpoint {
    pub pod: String,
    /// The slice says that it is a pod, which is no proof.
    pub is_pod: bool,
    pub node: Option<String>,
    pub address: IpAddr,
    pub state: EndpointState,
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub enum EndpointState {
    Ready,
    /// The pod with this UID turns Ready once it is a working member.
    Gated(Uid),
    /// It may still hold connections.
    Terminating,
    /// Kubernetes takes it for unready because its Node is or has just been, which may be the control plane's fault.
    OnUnreadyNode,
}

/// Why an owner's endpoints are not known.
#[derive(Clone, Debug, PartialEq, Hash, thiserror::Error)]
pub enum EndpointsUnknown {
    #[error("they have not been read yet")]
    NotReadYet,
    /// With the API server's answer.
    #[error("{0}")]
    Unreadable(String),
}

/// What OpenStack has at an endpoint's address.
#[derive(Clone, Debug, PartialEq)]
pub enum AddressUse {
    /// It is on none of Neutron's subnets, or is unused and within the pods' range.
    None,
    /// It is one of this Node's own addresses.
    Node(String),
    /// A further address or subport of a Node's server, as network plugins give to pods.
    BehindNode,
    /// Any other address of a subnet, or a floating IP.
    Cloud,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RefusedEndpoint {
    pub address: IpAddr,
    pub why: &'static str,
}

pub fn check(endpoint: &Endpoint, slice: &EndpointSlice, address_use: &AddressUse) -> Result<(), RefusedEndpoint> {
    let why = match address_use {
        _ if !endpoint.is_pod => "it names no pod",
        AddressUse::None => return Ok(()),
        AddressUse::BehindNode if slice.follows_a_selector => return Ok(()),
        AddressUse::Node(name) if slice.follows_a_selector && endpoint.node.as_ref() == Some(name) => return Ok(()),
        AddressUse::Node(_) | AddressUse::BehindNode => {
            "it is a Node's address, and the Service's selector did not choose a pod there"
        }
        AddressUse::Cloud => "it is an address in OpenStack that no Node has",
    };
    Err(RefusedEndpoint { address: endpoint.address, why })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_pod_is_a_member_and_on_a_nodes_address_only_one_that_kubernetes_chose() {
        let node = |name: &str| AddressUse::Node(name.into());
        for (is_pod, follows_a_selector, address_use, accepted) in [
            (true, false, AddressUse::None, true),
            (false, true, AddressUse::None, false),
            (true, true, AddressUse::BehindNode, true),
            (true, false, AddressUse::BehindNode, false),
            (true, true, AddressUse::Cloud, false),
            (true, true, node("worker"), true),
            (true, false, node("worker"), false),
            (true, true, node("control-plane"), false),
        ] {
            let endpoint = Endpoint {
                pod: "web".into(),
                is_pod,
                node: Some("worker".into()),
                address: [10, 0, 0, 5].into(),
                state: EndpointState::Ready,
            };
            let slice = EndpointSlice { follows_a_selector, ..EndpointSlice::default() };
            assert_eq!(check(&endpoint, &slice, &address_use).is_ok(), accepted, "{address_use:?}");
        }
    }
}
