//! Tables of what is listed, and in which class.

use std::sync::Arc;

use serde_json::{Value, from_value, json};

use super::input::ClassifyInput;
use super::items::classify;
use super::own_parts::OwnParts;
use crate::balancer::stored_certificate::StoredCertificate;
use crate::balancer::tags::ClusterIdentity;
use crate::commands::orphans::addresses::AddressesOfService;
use crate::commands::orphans::backend::testing::backends;
use crate::commands::orphans::snapshot::Snapshot;
use crate::commands::orphans::usage::ServiceUsage;
use crate::config::LoadBalancerConfig;
use crate::kubernetes::service::ServiceInfo;
use crate::kubernetes::store::Trimmed;
use crate::openstack::barbican::Secret;
use crate::openstack::neutron::{FloatingIp, SecurityGroup};
use crate::openstack::octavia::{Listener, LoadBalancer};

const OURS: &str = "occm.owner=us";
const WEB: &str = "kube_service_kubernetes_default_web";
const ID: &str = "00000000-0000-4000-8000-000000000001";
const OTHER_ID: &str = "00000000-0000-4000-8000-000000000002";

fn cluster() -> ClusterIdentity {
    ClusterIdentity { id: "us".into(), name: "kubernetes".into(), id_is_given: false }
}

fn service(name: &str, uid: &str, annotations: Value) -> Value {
    let metadata = json!({"namespace": "default", "name": name, "uid": uid, "annotations": annotations});
    json!({"metadata": metadata, "spec": {"type": "LoadBalancer"}})
}

fn record_of(cloud: &str) -> Value {
    let time = "1970-01-01T00:00:00Z";
    json!({"type": "LoadBalancerCloud", "status": "True", "reason": "", "message": cloud, "lastTransitionTime": time})
}

fn balancer(name: &str, tags: &[&str]) -> LoadBalancer {
    from_value(json!({"id": ID, "name": name, "tags": tags, "vip_port_id": "vip"})).unwrap()
}

fn listener(name: &str, tags: &[&str]) -> Listener {
    from_value(json!({"id": name, "name": name, "tags": tags, "loadbalancers": [{"id": ID}]})).unwrap()
}

fn floating_ip(port: Option<&str>, tags: &[&str]) -> FloatingIp {
    let description = "Floating IP for Kubernetes external service default/web from cluster kubernetes";
    let ip = json!({"id": "ip", "floating_ip_address": "192.0.2.1", "port_id": port, "tags": tags, "description": description});
    from_value(ip).unwrap()
}

fn usage(services: &[Value]) -> ServiceUsage {
    let trim = |service: &Value| Arc::new(ServiceInfo::trim(from_value(service.clone()).unwrap()).unwrap());
    let ours = services.iter().filter(|service| service["spec"]["type"] == "LoadBalancer");
    let ours: Vec<_> = ours.map(trim).collect();
    let mut usage = ServiceUsage::of(&ours, &cluster(), &LoadBalancerConfig::default());
    usage.note_other_clouds(&ours, "One/p");
    for service in services {
        usage.addresses.add(&AddressesOfService::trim(from_value(service.clone()).unwrap()).unwrap());
    }
    usage
}

/// The members of its load balancer are gone.
fn snapshot() -> Snapshot {
    Snapshot { balancer_backends: [(ID.into(), backends("unused"))].into(), ..Snapshot::default() }
}

fn input<'a>(cluster: &'a ClusterIdentity, usage: &'a ServiceUsage, seen: &'a Snapshot) -> ClassifyInput<'a> {
    ClassifyInput { cluster, usage, snapshot: seen, teardown: false, taking_over: false, clone_evidence: None }
}

fn words(input: &ClassifyInput) -> String {
    classify(input)
        .iter()
        .map(|item| format!("{:?} {:?}", item.class, item.resource.kind()))
        .collect::<Vec<_>>()
        .join(", ")
}

/// `None` for the Services means a teardown.
fn classes(seen: &Snapshot, services: Option<&[Value]>) -> String {
    let usage = usage(services.unwrap_or_default());
    words(&ClassifyInput { teardown: services.is_none(), ..input(&cluster(), &usage, seen) })
}

#[test]
fn only_a_tag_makes_an_orphan_and_a_name_makes_a_lookalike() {
    for (name, tags, expected) in [
        (WEB, &[OURS][..], "Orphan LoadBalancer"),
        ("renamed by hand", &[OURS], "Orphan LoadBalancer"),
        (WEB, &[OURS, "occm.protected"], "Held LoadBalancer"),
        (WEB, &[WEB], "Lookalike LoadBalancer"),
        ("ad5c9486e8f3d446285a9bf765b674e0", &[], "Lookalike LoadBalancer"),
        (WEB, &["occm.owner=them"], ""),
        ("kube_service_staging_default_web", &[], ""),
        ("hand-made", &[], ""),
    ] {
        let seen = Snapshot { balancers: vec![balancer(name, tags)], ..snapshot() };
        assert_eq!(classes(&seen, Some(&[])), expected, "{name} {tags:?}");
    }
}

#[test]
fn a_load_balancer_that_cannot_be_read_is_no_orphan() {
    let mut unreadable = balancer(WEB, &[OURS]);
    unreadable.status = crate::openstack::octavia::Status::Unreadable;
    let seen = Snapshot { balancers: vec![unreadable], ..snapshot() };
    assert!(!classes(&seen, Some(&[])).contains("LoadBalancer"));
}

#[test]
fn a_namesake_is_not_needed_by_a_service_that_has_its_load_balancer_in_another_cloud() {
    let seen = Snapshot { balancers: vec![balancer(WEB, &[WEB])], ..snapshot() };
    for (cloud, id, expected) in [
        ("west (Two/q)", Some(OTHER_ID), "Lookalike LoadBalancer"),
        ("west (Two/q)", None, ""),
        ("default (One/p)", Some(OTHER_ID), ""),
        ("default (respelt/p)", Some(ID), ""),
    ] {
        let annotations = id.map_or(json!({}), |id| json!({"loadbalancer.openstack.org/load-balancer-id": id}));
        let mut service = service("web", "uid", annotations);
        service["status"] = json!({"conditions": [record_of(cloud)]});
        assert_eq!(classes(&seen, Some(&[service])), expected, "{cloud} {id:?}");
    }
}

#[test]
fn an_address_that_a_service_has_left_in_another_cloud_is_an_orphan() {
    let seen = Snapshot { floating_ips: vec![floating_ip(None, &[OURS, "occm.service=uid"])], ..snapshot() };
    for (cloud, address, expected) in [
        ("west (Two/q)", "198.51.100.1", "Orphan FloatingIp"),
        ("default (One/p)", "198.51.100.1", ""),
        ("default (respelt/p)", "192.0.2.1", ""),
    ] {
        let mut service = service("web", "uid", json!({}));
        service["status"] = json!({
            "conditions": [record_of(cloud)],
            "loadBalancer": {"ingress": [{"ip": address}]},
        });
        assert_eq!(classes(&seen, Some(&[service])), expected, "{cloud}");
    }
}

#[test]
fn a_load_balancer_is_in_use_by_uid_by_id_by_group_or_by_a_namesake_without_another() {
    let ours = balancer(WEB, &[OURS, "occm.service=old", "occm.group=default/g"]);
    let other = LoadBalancer { id: OTHER_ID.into(), ..balancer("hand-made", &[]) };
    let seen = Snapshot { balancers: vec![ours, other], ..snapshot() };
    let recording = |id| json!({"loadbalancer.openstack.org/load-balancer-id": id});
    for (service, expected) in [
        (service("any", "old", json!({})), ""),
        (service("any", "new", recording(ID)), ""),
        (service("any", "new", json!({"loadbalancer.openstack.org/share-group": "g"})), ""),
        (service("web", "new", json!({})), ""),
        (service("web", "new", recording(OTHER_ID)), "Orphan LoadBalancer"),
        (service("any", "new", json!({})), "Orphan LoadBalancer"),
    ] {
        assert_eq!(classes(&seen, Some(std::slice::from_ref(&service))), expected, "{service}");
    }
}

#[test]
fn the_members_decide_whether_a_load_balancer_its_address_and_its_group_are_orphans() {
    let cluster = cluster();
    let usage = ServiceUsage::default();
    let tags = [OURS, "occm.service=u"];
    let all = |class| format!("{class} LoadBalancer, {class} FloatingIp, {class} SecurityGroup");
    for (members, expected) in [
        ("reporting", "Orphan"),
        ("reporting silent unseen", "Orphan"),
        ("stopped unused", "Orphan"),
        ("silent", "InUse"),
        ("foreign stopped unused", "InUse"),
        ("reporting foreign", "Lookalike"),
        ("stopped-foreign", "Lookalike"),
        ("unused unseen", "Lookalike"),
        ("", "Lookalike"),
    ] {
        let seen = Snapshot {
            balancers: vec![balancer(WEB, &tags)],
            floating_ips: vec![floating_ip(Some("vip"), &tags)],
            security_groups: vec![from_value(json!({"id": "g", "tags": tags})).unwrap()],
            balancer_backends: [(ID.into(), backends(members))].into(),
            ..Snapshot::default()
        };
        assert_eq!(words(&input(&cluster, &usage, &seen)), all(expected), "{members}");
        assert_eq!(
            words(&ClassifyInput { taking_over: true, ..input(&cluster, &usage, &seen) }),
            all("Orphan"),
            "{members}"
        );
    }
}

#[test]
fn what_serves_others_is_never_an_orphan() {
    let serving = |tags, members| Snapshot {
        balancers: vec![balancer(WEB, tags)],
        floating_ips: vec![floating_ip(Some("vip"), tags)],
        balancer_backends: [(ID.into(), backends(members))].into(),
        ..Snapshot::default()
    };
    assert_eq!(classes(&serving(&[], "foreign"), Some(&[])), "");
    assert_eq!(classes(&serving(&[], "silent"), Some(&[])), "");
    let protected = serving(&[OURS, "occm.protected", "occm.kept"], "silent");
    assert_eq!(classes(&protected, Some(&[])), "InUse LoadBalancer, InUse FloatingIp");

    let extended = Snapshot { listeners: vec![listener("by hand", &[])], ..serving(&[OURS], "unused") };
    assert_eq!(classes(&extended, None), "Lookalike LoadBalancer, Lookalike FloatingIp");

    let borrowed = Snapshot {
        balancers: vec![balancer("hand-made", &["occm.user=us"])],
        listeners: vec![listener("ours", &[OURS])],
        ..serving(&[], "silent")
    };
    assert_eq!(classes(&borrowed, Some(&[])), "InUse Listeners");
}

#[test]
fn beside_a_clone_only_what_serves_our_own_nodes_is_an_orphan() {
    let cluster = cluster();
    let usage = ServiceUsage::default();
    for (members, expected) in [("unused", "Lookalike"), ("reporting", "Orphan")] {
        let seen = Snapshot {
            balancers: vec![balancer(WEB, &[OURS])],
            floating_ips: vec![floating_ip(None, &[OURS])],
            balancer_backends: [(ID.into(), backends(members))].into(),
            ..Snapshot::default()
        };
        let found = words(&ClassifyInput { clone_evidence: Some("a sign"), ..input(&cluster, &usage, &seen) });
        assert_eq!(found, format!("{expected} LoadBalancer, Lookalike FloatingIp"));
    }
}

#[test]
fn an_address_that_any_service_names_is_not_listed() {
    let ours = LoadBalancer { vip_address: "10.0.0.9".parse().ok(), ..balancer(WEB, &[OURS]) };
    let seen = Snapshot { balancers: vec![ours], floating_ips: vec![floating_ip(Some("vip"), &[OURS])], ..snapshot() };
    let noting = |key: &str, value| service("any", "new", json!({format!("loadbalancer.openstack.org/{key}"): value}));
    for (service, expected) in [
        (json!({"spec": {"loadBalancerIP": "192.0.2.2"}}), "Orphan LoadBalancer, Orphan FloatingIp"),
        (json!({"spec": {"loadBalancerIP": "192.0.2.1 "}}), "Orphan LoadBalancer"),
        (noting("load-balancer-address", "192.0.2.1"), "Orphan LoadBalancer"),
        (json!({"spec": {"loadBalancerIP": "10.0.0.9"}}), ""),
        (json!({"spec": {"externalIPs": ["192.0.2.1"]}}), ""),
        (json!({"status": {"loadBalancer": {"ingress": [{"ip": "192.0.2.1"}]}}}), ""),
        (noting("port-id", "vip"), ""),
    ] {
        assert_eq!(classes(&seen, Some(std::slice::from_ref(&service))), expected, "{service}");
    }
}

#[test]
fn a_floating_ip_that_is_kept_pinned_or_attached_is_no_orphan() {
    let pinning = json!({"metadata": {"name": "x"}, "spec": {"type": "LoadBalancer", "loadBalancerIP": "192.0.2.1"}});
    for (port, tags, services, expected) in [
        (None, &[OURS][..], Some(&[][..]), "Orphan FloatingIp"),
        (None, &[], Some(&[]), "Lookalike FloatingIp"),
        (None, &[], Some(&[service("web", "waiting", json!({}))]), ""),
        (None, &[OURS], Some(&[pinning]), ""),
        (None, &[OURS, "occm.kept"], Some(&[]), ""),
        (None, &[OURS, "occm.kept"], None, "Held FloatingIp"),
        (Some("a server's"), &[OURS], Some(&[]), ""),
        (Some("a server's"), &[OURS], None, "Lookalike FloatingIp"),
        (None, &["occm.owner=them"], None, ""),
    ] {
        let seen = Snapshot { floating_ips: vec![floating_ip(port, tags)], ..Snapshot::default() };
        assert_eq!(classes(&seen, services), expected, "{port:?} {tags:?}");
    }
}

#[test]
fn a_security_group_shares_the_fate_of_its_load_balancer() {
    let tags = [OURS, "occm.service=u"];
    let group: SecurityGroup = from_value(json!({"id": "g", "name": "lb-sg-u-default-web", "tags": tags})).unwrap();
    let mut seen = Snapshot { security_groups: vec![group], ..Snapshot::default() };
    assert_eq!(classes(&seen, Some(&[])), "Orphan SecurityGroup");
    assert_eq!(classes(&seen, Some(&[service("web", "u", json!({}))])), "");
    seen.balancers.push(balancer(WEB, &[OURS, "occm.service=u", "occm.protected"]));
    assert_eq!(classes(&seen, None), "Held LoadBalancer, Held SecurityGroup");
}

#[test]
fn from_a_load_balancer_that_we_only_used_only_our_listeners_and_tags_go() {
    let remains = |tags: &[&str], listeners: &[Listener]| {
        let seen = Snapshot {
            balancers: vec![balancer("hand-made", tags)],
            listeners: listeners.to_vec(),
            ..Snapshot::default()
        };
        let cluster = cluster();
        let usage = ServiceUsage::default();
        let parts = OwnParts::of(&input(&cluster, &usage, &seen), &seen.balancers[0]).unwrap();
        let removed: Vec<_> = parts.listeners.iter().map(|listener| listener.id.as_str()).collect();
        format!("remove {}; keep {}", removed.join(" "), parts.remaining_tags.join(" "))
    };
    let used = ["team=a", WEB, "occm.user=us", "occm.service=u"];
    let by_hand = listener("by-hand", &[]);
    let ours = listener("ours", &[WEB, OURS, "occm.service=u"]);
    let gos = listener("gos", &[WEB]);
    assert_eq!(remains(&used, &[by_hand.clone(), ours.clone()]), "remove ours; keep team=a");
    assert_eq!(remains(&used, &[by_hand, gos.clone()]), "remove gos; keep team=a");

    let shared = [&used[..], &["occm.user=them", "occm.service=v"]].concat();
    assert_eq!(remains(&shared, &[ours, gos]), format!("remove ours; keep team=a {WEB} occm.user=them occm.service=v"));
}

#[test]
fn a_certificate_is_an_orphan_once_its_service_is_gone_and_no_listener_that_stays_has_it() {
    let reference = "https://barbican.example/v1/secrets/abc";
    let mut by_hand = listener("by-hand", &[]);
    by_hand.settings.default_tls_container_ref = Some(reference.into());
    for (name, listeners, expected) in [
        ("occm.certificate=gone/digest/shop/us", vec![], "Orphan Certificate"),
        ("occm.certificate=gone/digest/shop/us", vec![by_hand], ""),
        ("occm.certificate=uid/digest/shop/us", vec![], ""),
        ("occm.certificate=gone/digest/shop/them", vec![], ""),
    ] {
        let certificates = Vec::from_iter(StoredCertificate::of(&Secret::new(reference.into(), name.into(), None)));
        let seen = Snapshot { certificates, listeners, balancers: vec![balancer("hand-made", &[])], ..snapshot() };
        assert_eq!(classes(&seen, Some(&[service("web", "uid", json!({}))])), expected, "{name}");
    }
}
