//! Which Services a change to a Service, a Node or an EndpointSlice makes due. No I/O.

use std::net::IpAddr;

use super::which_cloud::CloudRecord;
use super::{annotations, node_signs, translate};
use crate::config::DrainTaint;
use crate::kubernetes::field_owners::FieldOwners;
use crate::kubernetes::node::NodeInfo;
use crate::kubernetes::service::{KEEPING_ANNOTATIONS, ServiceInfo};

#[derive(Debug, PartialEq)]
pub enum Urgency {
    NotDue,
    /// It will likely need nothing, so changes go first.
    Routine,
    Now,
}

/// For the Service that has changed.
pub fn urgency(old: Option<&ServiceInfo>, new: Option<&ServiceInfo>) -> Urgency {
    let without_conditions = |service: &ServiceInfo| ServiceInfo {
        conditions: Vec::new(),
        field_owners: FieldOwners::default(),
        ..service.clone()
    };
    match (old, new) {
        // With its record, a Service may pass to another cloud.
        (Some(old), Some(new)) if CloudRecord::on(old).is_some() && CloudRecord::on(new).is_none() => Urgency::Now,
        // Each failure changes a condition, and answering that with another reconcile would defeat the backoff.
        (Some(old), Some(new)) if without_conditions(old) == without_conditions(new) => Urgency::NotDue,
        // A start finds most Services served, and a new one must not wait until all their pools are read.
        (None, Some(new)) if !new.ingress.is_empty() && !new.deleting => Urgency::Routine,
        _ => Urgency::Now,
    }
}

/// What a sharer may do depends on the others' annotations: their consent, and whether they are internal.
pub fn may_share_with(changed: &ServiceInfo, other: &ServiceInfo) -> bool {
    let id = annotations::BALANCER_ID.on(changed);
    let names_the_same_id = id.is_some() && id == annotations::BALANCER_ID.on(other);
    let both_name_a_group =
        annotations::SHARE_GROUP.on(changed).is_some() && annotations::SHARE_GROUP.on(other).is_some();
    names_the_same_id || (both_name_a_group && other.ingress.is_empty())
}

/// Where a Service stands on addresses, as other Services see it.
#[derive(PartialEq)]
struct AddressClaims {
    published: Vec<IpAddr>,
    requested: Option<IpAddr>,
    is_waiting: bool,
}

impl AddressClaims {
    fn of(service: &ServiceInfo) -> Self {
        let recorded = translate::recorded(service);
        Self {
            published: recorded.published_addresses().collect(),
            requested: translate::requested_address(service),
            is_waiting: recorded.waits_for_an_address(),
        }
    }
}

/// The addresses that another Service may be waiting for, and that this change may have freed.
pub fn addresses_in_play(old: &ServiceInfo, new: Option<&ServiceInfo>) -> Vec<IpAddr> {
    let before = AddressClaims::of(old);
    let had_a_claim = !old.ingress.is_empty() || before.requested.is_some();
    if !had_a_claim || new.is_some_and(|new| AddressClaims::of(new) == before) {
        return Vec::new();
    }
    let mut addresses = before.published;
    addresses.extend(before.requested);
    addresses.extend(translate::external_addresses(old));
    addresses
}

pub fn claims_one_of(service: &ServiceInfo, addresses: &[IpAddr]) -> bool {
    let claims = AddressClaims::of(service);
    claims.requested.iter().chain(&claims.published).any(|address| addresses.contains(address))
}

/// Whether a change to a Node can change any pool. One without addresses is in none.
pub fn changes_members(old: Option<&NodeInfo>, new: Option<&NodeInfo>, drain_taints: &[DrainTaint]) -> bool {
    let has_addresses = |node: &&NodeInfo| !node.addresses.is_empty();
    match (old.filter(has_addresses), new.filter(has_addresses)) {
        (None, None) => false,
        (Some(old), Some(new)) => {
            old.labels != new.labels
                || old.addresses != new.addresses
                || old.provider_id != new.provider_id
                || old.cloud != new.cloud
                || old.silent != new.silent
                || old.ready != new.ready
                || node_signs::is_unready(old) != node_signs::is_unready(new)
                || node_signs::is_about_to_go(old, drain_taints) != node_signs::is_about_to_go(new, drain_taints)
        }
        _ => true,
    }
}

/// A quick guess that errs towards yes, as slices change far more often than Services.
pub fn may_depend_on_endpoints(service: &ServiceInfo) -> bool {
    let is_local = service.spec.health_check_node_port.is_some();
    annotations::MEMBER_TYPE.on(service).is_some() || is_local
}

/// What to clean up after, for a Service that an edit has taken from us: all that we knew of it as it was `served`,
/// with what it `now` says of its address.
pub fn with_wishes_of(served: &ServiceInfo, now: &ServiceInfo) -> ServiceInfo {
    let mut service = served.clone();
    for key in KEEPING_ANNOTATIONS {
        if let Some(value) = now.annotations.get(key) {
            service.annotations.insert(key.to_owned(), value.clone());
        }
    }
    if now.spec.external_ips.is_some() {
        service.spec.external_ips.clone_from(&now.spec.external_ips);
    }
    if now.spec.load_balancer_ip.is_some() {
        service.spec.load_balancer_ip.clone_from(&now.spec.load_balancer_ip);
    }
    service
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::controllers::service::tests::fixture::{from, publishing, service};
    use crate::kubernetes::store::Trimmed;

    fn plain() -> ServiceInfo {
        service(json!({}), json!({}))
    }

    #[test]
    fn the_edit_that_takes_a_service_from_us_may_still_keep_its_address() {
        let keeping: Vec<_> = annotations::ALL.iter().filter(|annotation| annotation.keeps_address()).collect();
        assert_eq!(keeping.len(), KEEPING_ANNOTATIONS.len());
        for annotation in keeping {
            let mut now = ServiceInfo::default();
            now.annotations.insert(annotation.key.to_owned(), "true".to_owned());
            now.spec.external_ips = Some(vec!["192.0.2.1".to_owned()]);
            let service = with_wishes_of(&plain(), &now);
            assert_eq!(annotation.on(&service), Some("true"));
            assert!(service.is_load_balancer() && service.spec.external_ips == now.spec.external_ips);
        }
    }

    #[test]
    fn a_service_is_due_at_once_unless_only_its_conditions_changed_or_a_start_finds_it_served() {
        let served = publishing("192.0.2.1", plain());
        let condition = json!({"type": "A", "status": "False", "reason": "B", "message": "", "lastTransitionTime": "2026-01-01T00:00:00Z"});
        let failing = ServiceInfo { conditions: vec![from(condition)], ..served.clone() };
        let deleting = ServiceInfo { deleting: true, ..served.clone() };
        for (case, old, new, expected) in [
            ("new", None, Some(&plain()), Urgency::Now),
            ("served at a start", None, Some(&served), Urgency::Routine),
            ("being deleted at a start", None, Some(&deleting), Urgency::Now),
            ("a condition", Some(&served), Some(&failing), Urgency::NotDue),
            ("an edit", Some(&served), Some(&deleting), Urgency::Now),
            ("gone", Some(&served), None, Urgency::Now),
        ] {
            assert_eq!(urgency(old, new), expected, "{case}");
        }
    }

    #[test]
    fn sharers_are_due_by_the_id_or_while_they_wait_for_a_group() {
        let with = |annotations| service(annotations, json!({}));
        let (by_id, by_group) = (json!({"load-balancer-id": "a"}), json!({"share-group": "edge"}));
        for (changed, other, expected) in [
            (plain(), plain(), false),
            (with(by_id.clone()), with(by_id.clone()), true),
            (with(by_id), with(json!({"load-balancer-id": "b"})), false),
            (with(by_group.clone()), with(by_group.clone()), true),
            (with(by_group.clone()), publishing("192.0.2.1", with(by_group)), false),
        ] {
            assert_eq!(may_share_with(&changed, &other), expected, "{:?}", other.annotations);
        }
    }

    #[test]
    fn a_service_that_asks_for_an_address_is_due_when_its_publisher_moves_or_goes() {
        let publisher = publishing("192.0.2.1", plain());
        let asking = service(json!({}), json!({"loadBalancerIP": "192.0.2.1"}));
        for (case, new, expected) in [
            ("unchanged", Some(&publisher), false),
            ("moved", Some(&publishing("192.0.2.2", plain())), true),
            ("gone", None, true),
        ] {
            let addresses = addresses_in_play(&publisher, new);
            assert_eq!(claims_one_of(&asking, &addresses), expected, "{case}");
            assert!(!claims_one_of(&plain(), &addresses));
        }
    }

    #[test]
    fn a_node_changes_the_members_only_while_it_has_addresses() {
        let addresses = json!([{"type": "InternalIP", "address": "10.0.0.1"}]);
        let node =
            NodeInfo::trim(from(json!({"metadata": {"name": "a"}, "status": {"addresses": addresses}}))).unwrap();
        let new = NodeInfo { addresses: Vec::new(), ..node.clone() };
        for (case, old, new, expected) in [
            ("registered", None, Some(&new), false),
            ("initialised", Some(&new), Some(&node), true),
            ("Ready", Some(&node), Some(&NodeInfo { ready: true, ..node.clone() }), true),
            ("being deleted", Some(&node), Some(&NodeInfo { deleting: true, ..node.clone() }), true),
            ("gone", Some(&node), None, true),
        ] {
            assert_eq!(changes_members(old, new, &[]), expected, "{case}");
        }
    }
}
