use std::sync::Arc;

use serde_json::{Value, from_value, json};

use super::*;
use crate::config::LoadBalancerConfig;
use crate::kubernetes::service::ServiceInfo;
use crate::kubernetes::watch::Mirrored;

const OURS: &str = "occm.owner=us";
const WEB: &str = "kube_service_kubernetes_default_web";
const ID: &str = "00000000-0000-4000-8000-000000000001";
const OTHER_ID: &str = "00000000-0000-4000-8000-000000000002";

fn cluster() -> Cluster {
    Cluster { id: "us".into(), name: "kubernetes".into(), id_is_given: false }
}

fn service(name: &str, uid: &str, annotations: Value) -> Value {
    let metadata = json!({"namespace": "default", "name": name, "uid": uid, "annotations": annotations});
    json!({"metadata": metadata, "spec": {"type": "LoadBalancer"}})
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

fn needs(services: &[Value]) -> Needs {
    let trim = |service: &Value| Arc::new(ServiceInfo::trim(from_value(service.clone()).unwrap()).unwrap());
    Needs::of(&services.iter().map(trim).collect::<Vec<_>>(), &cluster(), &LoadBalancerConfig::default())
}

/// `None` for the Services means a teardown.
fn classes(seen: &Snapshot, services: Option<&[Value]>) -> String {
    let needs = needs(services.unwrap_or_default());
    let items = Judge { cluster: &cluster(), needs: &needs, seen, teardown: services.is_none() }.items();
    items.iter().map(|item| format!("{:?} {:?}", item.class, item.kind)).collect::<Vec<_>>().join(", ")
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
        let seen = Snapshot { balancers: vec![balancer(name, tags)], ..Snapshot::default() };
        assert_eq!(classes(&seen, Some(&[])), expected, "{name} {tags:?}");
    }
}

#[test]
fn a_load_balancer_is_in_use_by_uid_by_id_by_group_or_by_a_namesake_without_another() {
    let ours = balancer(WEB, &[OURS, "occm.service=old", "occm.group=default/g"]);
    let other = LoadBalancer { id: OTHER_ID.into(), ..balancer("hand-made", &[]) };
    let seen = Snapshot { balancers: vec![ours, other], ..Snapshot::default() };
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
fn what_serves_others_is_never_an_orphan() {
    let serving = |tags| Snapshot {
        balancers: vec![balancer(WEB, tags)],
        floating_ips: vec![floating_ip(Some("vip"), tags)],
        outsiders: [(ID.to_owned(), "server x".to_owned())].into(),
        ..Snapshot::default()
    };
    assert_eq!(classes(&serving(&[]), Some(&[])), "");
    assert_eq!(classes(&serving(&[OURS]), Some(&[])), "Lookalike LoadBalancer, Lookalike FloatingIp");

    let extended =
        Snapshot { listeners: vec![listener("by hand", &[])], outsiders: HashMap::new(), ..serving(&[OURS]) };
    assert_eq!(classes(&extended, None), "Lookalike LoadBalancer, Lookalike FloatingIp");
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
        let (cluster, needs) = (cluster(), Needs::default());
        let withdrawal = Judge { cluster: &cluster, needs: &needs, seen: &seen, teardown: true }
            .withdrawal(&seen.balancers[0])
            .unwrap();
        let removed: Vec<_> = withdrawal.listeners.iter().map(|listener| listener.id.as_str()).collect();
        format!("remove {}; keep {}", removed.join(" "), withdrawal.tags.join(" "))
    };
    let used = ["team=a", WEB, "occm.user=us", "occm.service=u"];
    let (by_hand, ours, gos) =
        (listener("by-hand", &[]), listener("ours", &[WEB, OURS, "occm.service=u"]), listener("gos", &[WEB]));
    assert_eq!(remains(&used, &[by_hand.clone(), ours.clone()]), "remove ours; keep team=a");
    assert_eq!(remains(&used, &[by_hand, gos.clone()]), "remove gos; keep team=a");

    let shared = [&used[..], &["occm.user=them", "occm.service=v"]].concat();
    assert_eq!(remains(&shared, &[ours, gos]), format!("remove ours; keep team=a {WEB} occm.user=them occm.service=v"));
}
