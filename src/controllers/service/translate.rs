//! Turns Kubernetes objects into what the balancer takes: a Service into an owner, and Nodes into its own plain type.

use std::net::IpAddr;
use std::sync::Arc;

use super::annotations::{self, Annotation};
use super::class::ClassFilter;
use super::spec::parse_spec;
use super::which_cloud::Request;
use super::{conditions, manifest, node_signs};
use crate::balancer::deferred::DeferredSettings;
use crate::balancer::names::Names;
use crate::balancer::node::{Node, NodeCloud};
use crate::balancer::owner::{Intent, Owner, OwnerId, Presence};
use crate::balancer::recorded::{Published, Recorded, Replacements};
use crate::balancer::tags::ClusterIdentity;
use crate::cloud::CloudScope;
use crate::config::{DrainTaint, LoadBalancerConfig};
use crate::controllers::context::Context;
use crate::kubernetes::node::{NodeInfo, SHUTDOWN};
use crate::kubernetes::service::ServiceInfo;
use crate::model::ids::LoadBalancerId;

pub fn to_owner(
    service: &ServiceInfo,
    cluster: &ClusterIdentity,
    filter: ClassFilter,
    config: &LoadBalancerConfig,
) -> Owner {
    let id = &service.id;
    Owner {
        id: OwnerId { kind: id.kind, namespace: id.namespace.clone(), name: id.name.clone(), uid: id.uid.clone() },
        created: service.created,
        cluster: cluster.clone(),
        names: Names::new(&cluster.name, &id.namespace, &id.name, &id.uid),
        intent: filter.intent(service),
        presence: if service.deleting { Presence::Deleting } else { Presence::Present },
        is_load_balancer: service.is_load_balancer() && !filter.has_passed_to_another_controller(service),
        spec: parse_spec(service, config),
        requested_address: requested_address(service),
        external_addresses: external_addresses(service),
        recorded: recorded(service),
    }
}

/// For a Service that went without waiting for our finalizer.
pub fn as_gone(owner: Owner) -> Owner {
    Owner { intent: Intent::Remove, presence: Presence::Gone, ..owner }
}

/// For a Service of this cloud, which may ask for another.
pub fn with_request(mut owner: Owner, request: Request) -> Owner {
    match request {
        Request::NotApplied(problem) if owner.intent == Intent::Serve => owner.spec.problems.push(problem),
        Request::Move if owner.intent == Intent::Serve => {
            owner.intent = Intent::Remove;
            owner.is_load_balancer = false;
        }
        _ => {}
    }
    owner
}

/// Clouds may have the same private addresses, so what it publishes there takes nothing away here.
pub fn as_another_clouds(owner: Owner) -> Owner {
    Owner { intent: Intent::Ignore, recorded: Recorded::default(), ..owner }
}

/// `spec.loadBalancerIP`. Stray spaces make it invalid, but not less wanted.
pub fn requested_address(service: &ServiceInfo) -> Option<IpAddr> {
    service.spec.load_balancer_ip.as_deref()?.trim().parse().ok()
}

pub fn external_addresses(service: &ServiceInfo) -> Vec<IpAddr> {
    service.spec.external_ips.iter().flatten().filter_map(|text| text.parse().ok()).collect()
}

pub fn recorded(service: &ServiceInfo) -> Recorded {
    let address = annotations::ADDRESS.on(service);
    let not_ready = conditions::find(service, conditions::READY).filter(|ready| ready.status == "False");
    Recorded {
        records_this_scope: false,
        balancer_id: recorded_id(service, &annotations::BALANCER_ID),
        outdated_id: manifest::outdated_id(service),
        provisioning_id: recorded_id(service, &annotations::PROVISIONING),
        has_had_an_address: address.is_some(),
        last_address: address.and_then(|text| text.parse().ok()),
        published: published(service),
        deferred: deferred_settings(service),
        deferred_is_of_format_1: has_deferred_settings_of_format_1(service),
        replacements: annotations::REPLACEMENTS.on(service).and_then(Replacements::parse),
        has_stored_certificates: annotations::STORED_CERTIFICATES.on(service).is_some(),
        servers: conditions::recorded_servers(service),
        configured_reason: conditions::find(service, conditions::CONFIGURED)
            .map(|configured| configured.reason.clone()),
        not_ready_reason: not_ready.map(|ready| ready.reason.clone()),
    }
}

fn recorded_id(service: &ServiceInfo, annotation: &Annotation) -> Option<LoadBalancerId> {
    let text = annotation.on(service).filter(|text| !text.is_empty())?;
    Some(text.trim().into())
}

fn published(service: &ServiceInfo) -> Option<Published> {
    let ingress = &service.ingress;
    if ingress.is_empty() {
        return None;
    }
    Some(Published {
        addresses: ingress.iter().filter_map(|entry| entry.ip.as_ref()?.parse().ok()).collect(),
        has_hostname: ingress.iter().any(|entry| entry.hostname.is_some()),
        has_vip_mode: ingress.iter().any(|entry| entry.ip_mode.as_deref() == Some("VIP")),
    })
}

fn deferred_settings(service: &ServiceInfo) -> Option<DeferredSettings> {
    let copy = conditions::find(service, conditions::INHERITED).and_then(|copy| DeferredSettings::parse(&copy.message));
    // `kubectl replace` drops the annotation. Without the copy, its edit would be taken for one of the Go controller's
    // time.
    let Some(mut settings) = annotations::INHERITED.on(service).and_then(DeferredSettings::parse) else { return copy };
    // After a rollback, format 1 drops the settings that it does not know. Only a user's removal asks to apply one.
    if let Some(copy) = copy
        && service.field_owners.our_annotations.contains(annotations::INHERITED.key)
    {
        settings.add_missing(copy);
    }
    Some(settings)
}

/// Format 1 wrote the annotation, but not its copy.
fn has_deferred_settings_of_format_1(service: &ServiceInfo) -> bool {
    annotations::INHERITED.on(service).is_some() && conditions::find(service, conditions::INHERITED).is_none()
}

/// As the context's cloud sees it.
pub fn to_node_seen_from(context: &Context, node: &NodeInfo) -> Arc<Node> {
    let region = context.cloud.region();
    let drain_taints = &context.cloud.load_balancer_config.drain_taints;
    if context.has_node(node) {
        return Arc::new(to_node(node, &region, drain_taints));
    }
    let own_cloud = node.cloud.as_ref().and_then(|name| context.clouds.get(name)?.scope());
    let own_region = own_cloud.as_ref().map_or(region, |cloud| cloud.region());
    let mut translated = to_node(node, &own_region, drain_taints);
    translated.cloud = own_cloud.map_or(NodeCloud::Unknown, |cloud| in_another_cloud(&translated, &cloud));
    // This cloud's Nova can say nothing of either.
    translated.other_system_id = None;
    translated.records_project = false;
    Arc::new(translated)
}

fn in_another_cloud(node: &Node, cloud: &CloudScope) -> NodeCloud {
    let Some(server) = node.server_id.as_ref().and_then(|id| cloud.compute.ports.get(&id.to_lowercase())) else {
        let is_known_to_have_no_port = cloud.compute.ports.listed().is_some();
        return if is_known_to_have_no_port { NodeCloud::Other(Vec::new()) } else { NodeCloud::Unknown };
    };
    let addresses = server.ports.iter().flat_map(|port| &port.fixed_ips);
    NodeCloud::Other(addresses.map(|fixed| (fixed.subnet_id.clone(), fixed.ip_address)).collect())
}

pub fn to_node(node: &NodeInfo, region: &str, drain_taints: &[DrainTaint]) -> Node {
    Node {
        cloud: NodeCloud::This,
        name: node.id.name.clone(),
        uid: node.id.uid.clone(),
        created: node.created,
        internal_ips: node.ips("InternalIP").collect(),
        external_ips: node.ips("ExternalIP").collect(),
        has_addresses: !node.addresses.is_empty(),
        pod_cidrs: node.pod_cidrs.clone(),
        server_id: node.server_id(region).cloned(),
        other_system_id: node.other_system_id(region),
        is_about_to_go: node_signs::is_about_to_go(node, drain_taints),
        is_excluded: node_signs::is_excluded(node),
        is_unready: node_signs::is_unready(node),
        is_shut_down: node.has_taint(SHUTDOWN),
        is_declared_reachable: node_signs::is_declared_reachable(node),
        is_silent: node.silent,
        is_uninitialised: node.is_uninitialised(),
        records_project: node.stored_scope().is_some(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::controllers::service::tests::fixture::from;

    #[test]
    fn the_copy_brings_back_a_deferred_setting_unless_a_user_has_removed_it() {
        let (copy, newer) = (r#"{"lb-method":"SOURCE_IP"}"#, r#"{"lb-method":"ROUND_ROBIN"}"#);
        let condition = json!({
            "type": conditions::INHERITED, "status": "True", "reason": "HeldBack", "message": copy,
            "lastTransitionTime": "2026-01-01T00:00:00Z",
        });
        let key = annotations::INHERITED.key.to_owned();
        for (annotation, is_a_users, expected) in
            [(None, false, copy), (Some("{}"), false, copy), (Some("{}"), true, "{}"), (Some(newer), false, newer)]
        {
            let mut service = ServiceInfo { conditions: vec![from(condition.clone())], ..ServiceInfo::default() };
            service.annotations.extend(annotation.map(|text| (key.clone(), text.to_owned())));
            service.field_owners.our_annotations.extend((!is_a_users).then(|| key.clone()));
            assert_eq!(deferred_settings(&service).unwrap().to_json(), expected, "{annotation:?} {is_a_users}");
        }
    }
}
