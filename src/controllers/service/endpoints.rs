//! Turns an EndpointSlice into the balancer's, with the endpoints that are members or may have to stay members.

use jiff::{SignedDuration, Timestamp};

use crate::balancer::endpoints::{Endpoint, EndpointSlice, EndpointState};
use crate::kubernetes::node::NodeInfo;
use crate::kubernetes::pod::GatedPod;
use crate::kubernetes::service::{self, ServiceInfo, SliceInfo};
use crate::kubernetes::store::Store;

/// A kubelet reports its Node as Ready again before it does its pods.
const TIME_TO_REPORT_PODS: SignedDuration = SignedDuration::from_secs(30);

pub fn to_slice(
    slice: &SliceInfo,
    service: &ServiceInfo,
    nodes: &Store<NodeInfo>,
    gated_pods: &Store<GatedPod>,
) -> EndpointSlice {
    let mut endpoints = Vec::new();
    for endpoint in &slice.endpoints {
        let node = endpoint.node.as_ref().and_then(|name| nodes.get(name));
        let pod = gated_pods.get(&format!("{}/{}", slice.id.namespace, endpoint.pod));
        let Some(state) = state_of(endpoint, node.as_deref(), pod.as_deref()) else { continue };
        let service::Endpoint { pod, is_pod, node, address, .. } = endpoint.clone();
        endpoints.push(Endpoint { pod, is_pod, node, address, state });
    }

    let has_selector = service.spec.selector.as_ref().is_some_and(|selector| !selector.is_empty());
    EndpointSlice {
        version: slice.id.resource_version.clone(),
        ports: slice.ports.clone(),
        endpoints,
        is_managed: slice.is_managed,
        follows_a_selector: slice.is_managed && has_selector,
    }
}

/// `pod` is the one of the endpoint's name, if that declares the readiness gate.
fn state_of(endpoint: &service::Endpoint, node: Option<&NodeInfo>, pod: Option<&GatedPod>) -> Option<EndpointState> {
    if endpoint.terminating {
        return Some(EndpointState::Terminating);
    }
    // The pod's own conditions are as its kubelet last reported them.
    if !endpoint.ready && node.is_some_and(|node| !node.ready) {
        return Some(EndpointState::OnUnreadyNode);
    }
    match pod.filter(|pod| pod.is_otherwise_ready && pod.addresses.contains(&endpoint.address)) {
        Some(pod) if !pod.has_passed => Some(EndpointState::Gated(pod.id.uid.clone())),
        // The slice may not show that yet.
        Some(_) => Some(EndpointState::Ready),
        None if endpoint.ready => Some(EndpointState::Ready),
        None => node.is_some_and(has_just_recovered).then_some(EndpointState::OnUnreadyNode),
    }
}

fn has_just_recovered(node: &NodeInfo) -> bool {
    node.ready_changed.is_some_and(|changed| Timestamp::now().duration_since(changed) < TIME_TO_REPORT_PODS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unready_endpoint_counts_only_behind_the_gate_or_on_an_unready_node() {
        let address = [10, 128, 0, 1].into();
        let waiting = GatedPod { addresses: vec![address], is_otherwise_ready: true, ..GatedPod::default() };
        let passed = GatedPod { has_passed: true, ..waiting.clone() };
        let starting = GatedPod { is_otherwise_ready: false, ..waiting.clone() };
        let namesake = GatedPod { addresses: Vec::new(), ..waiting.clone() };
        let gated = EndpointState::Gated(waiting.id.uid.clone());

        for (ready, node_is_ready, pod, expected) in [
            (true, true, None, Some(EndpointState::Ready)),
            (true, false, None, Some(EndpointState::Ready)),
            (false, true, None, None),
            (false, false, None, Some(EndpointState::OnUnreadyNode)),
            (false, false, Some(&passed), Some(EndpointState::OnUnreadyNode)),
            (false, true, Some(&waiting), Some(gated.clone())),
            (true, true, Some(&waiting), Some(gated)),
            (false, true, Some(&passed), Some(EndpointState::Ready)),
            (false, true, Some(&starting), None),
            (false, true, Some(&namesake), None),
        ] {
            let endpoint =
                service::Endpoint { pod: "web".into(), is_pod: true, node: None, address, ready, terminating: false };
            let node = NodeInfo { ready: node_is_ready, ..NodeInfo::default() };
            assert_eq!(state_of(&endpoint, Some(&node), pod), expected, "{ready} {node_is_ready} {pod:?}");
        }

        let unready = service::Endpoint {
            pod: "web".into(),
            is_pod: true,
            node: None,
            address,
            ready: false,
            terminating: false,
        };
        for (ready_for, expected) in [(1, Some(EndpointState::OnUnreadyNode)), (60, None)] {
            let ready_changed = Some(Timestamp::now() - SignedDuration::from_secs(ready_for));
            let node = NodeInfo { ready: true, ready_changed, ..NodeInfo::default() };
            assert_eq!(state_of(&unready, Some(&node), None), expected, "Ready for {ready_for} s");
        }
    }
}
