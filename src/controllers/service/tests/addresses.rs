//! Which floating IPs are released, kept, taken and exchanged.

use std::sync::Arc;

use serde_json::json;

use super::fixture::*;
use crate::balancer::plan::Action;
use crate::kubernetes::service::ServiceInfo;

const OWN: &str = "192.0.2.1";
const OTHER: &str = "192.0.2.77";
const RELEASE: &str = "release floating IP 192.0.2.1";
const TAG: &str = "tag floating IP 192.0.2.1";
const DETACH: &str = "detach floating IP 192.0.2.1";
const DELETE: &str = "delete load balancer N (ID)";
const EXCHANGE: &str = "exchange floating IP 192.0.2.1 for 192.0.2.77";
const OF_THE_OTHER: &[&str] = &["occm.owner=us", "occm.service=other"];

fn other(spec: serde_json::Value) -> ServiceInfo {
    another("bank", "other", json!({}), spec)
}

/// It publishes `OTHER`, and has said that it waits for `address`.
fn waiting_for(address: &str) -> ServiceInfo {
    let mut waiting = publishing(OTHER, other(json!({"loadBalancerIP": address})));
    let condition = json!({
        "type": "LoadBalancerConfigured", "status": "False", "reason": "AddressInUse", "message": "",
        "lastTransitionTime": "1970-01-01T00:00:00Z",
    });
    waiting.conditions = vec![from(condition)];
    waiting
}

#[test]
fn an_address_that_anybody_wants_is_not_released() {
    let reasons_to_keep: [(&str, Edit); 7] = [
        ("another Service asks for it", |fixture| fixture.add_service(other(json!({"loadBalancerIP": OWN})))),
        ("another Service has it as an external IP", |fixture| {
            fixture.add_service(other(json!({"externalIPs": [OWN]})))
        }),
        ("another Service publishes it", |fixture| fixture.add_service(publishing(OWN, other(json!({}))))),
        ("the Service names it itself", |fixture| fixture.ask_for(OWN)),
        ("keep-floatingip has a hyphen too many", |fixture| fixture.annotate("keep-floating-ip", "true")),
        ("keep-floatingip has another prefix", |fixture| fixture.annotate("openstack.org/keep-floatingip", "true")),
        ("deletion-protection is misspelt", |fixture| fixture.annotate("deletion-protecton", "true")),
    ];
    let ends: [Edit; 3] = [
        |fixture| fixture.service.deleting = true,
        |fixture| fixture.service.spec.type_ = Some("ClusterIP".into()),
        |fixture| fixture.annotate(INTERNAL, "true"),
    ];
    for (index, end) in ends.into_iter().enumerate() {
        let ending = || {
            let mut fixture = Fixture::plain().built();
            end(&mut fixture);
            fixture
        };
        assert!(ending().has_step(RELEASE), "{index}");
        for (name, add_reason) in reasons_to_keep {
            let mut fixture = ending();
            add_reason(&mut fixture);
            assert!(!fixture.has_step(RELEASE), "{index}, {name}");
        }
    }
}

#[test]
fn a_detached_address_goes_with_its_last_publisher() {
    let deleting = || {
        let mut fixture = Fixture::plain().built();
        fixture.service.deleting = true;
        fixture.floating_ip().port_id = None;
        fixture
    };
    check(
        deleting,
        &[
            ("nobody else publishes it", |_| {}, &[DELETE, RELEASE]),
            ("another does", |fixture| fixture.add_service(publishing(OWN, other(json!({})))), &[DELETE, TAG]),
            (
                "another does, but is being deleted too",
                |fixture| fixture.add_service(ServiceInfo { deleting: true, ..publishing(OWN, other(json!({}))) }),
                &[DELETE, RELEASE],
            ),
        ],
    );
}

#[test]
fn a_service_takes_only_an_address_that_is_nobody_elses() {
    let asking = || {
        let mut fixture = Fixture::plain().built();
        fixture.ask_for(OTHER);
        fixture
    };
    check(
        asking,
        &[
            (
                "free",
                |fixture| {
                    fixture.add_floating_ip(OTHER, &[]);
                },
                &[TAG, EXCHANGE],
            ),
            ("attached", |fixture| fixture.add_floating_ip(OTHER, &[]).port_id = Some("theirs".into()), &[]),
            (
                "with port forwardings",
                |fixture| fixture.add_floating_ip(OTHER, &[]).router_id = Some("router".into()),
                &[],
            ),
            (
                "another cluster's",
                |fixture| {
                    fixture.add_floating_ip(OTHER, &["occm.owner=them"]);
                },
                &[],
            ),
            (
                "kept by another cluster",
                |fixture| {
                    fixture.add_floating_ip(OTHER, &["occm.owner=them", "occm.kept"]);
                },
                &[TAG, EXCHANGE],
            ),
            (
                "kept by another cluster, whose load balancer is without an address",
                |fixture| {
                    fixture.add_floating_ip(OTHER, &["occm.owner=them", "occm.service=theirs", "occm.kept"]);
                    *fixture.observed.balancers =
                        vec![Arc::new(from(json!({"id": "new", "tags": ["occm.service=theirs"]})))];
                },
                &[],
            ),
            (
                "published by a Service whose load balancer is being replaced",
                |fixture| {
                    fixture.add_floating_ip(OTHER, &[]);
                    fixture.add_service(publishing(OTHER, other(json!({}))));
                },
                &[],
            ),
            (
                "allocated for a Service that has not published it yet",
                |fixture| {
                    fixture.add_floating_ip(OTHER, OF_THE_OTHER);
                    fixture.add_service(other(json!({})));
                },
                &[],
            ),
            (
                "kept by another namespace's Service that is internal for now",
                |fixture| {
                    fixture.add_floating_ip(OTHER, OF_THE_OTHER).tags.push("occm.kept".into());
                    let annotations = json!({INTERNAL: "true", "keep-floatingip": "true"});
                    fixture.add_service(another("bank", "other", annotations, json!({})));
                },
                &[],
            ),
            (
                "of another network, so that the old one can stay on meanwhile",
                |fixture| fixture.add_floating_ip(OTHER, &[]).floating_network_id = "elsewhere".into(),
                &["attach floating IP 192.0.2.77"],
            ),
        ],
    );
}

#[test]
fn one_of_two_services_that_wait_for_each_others_address_gives_way() {
    let asking = || {
        let mut fixture = Fixture::plain().built();
        fixture.ask_for(OTHER);
        fixture.add_floating_ip(OTHER, OF_THE_OTHER).port_id = Some("theirs".into());
        fixture
    };
    check(
        asking,
        &[
            ("it waits for ours", |fixture| fixture.add_service(waiting_for(OWN)), &[TAG, DETACH]),
            ("it waits for a third", |fixture| fixture.add_service(waiting_for("192.0.2.99")), &[]),
            (
                "it asks for ours, but something else may hold it up",
                |fixture| fixture.add_service(ServiceInfo { conditions: Vec::new(), ..waiting_for(OWN) }),
                &[],
            ),
        ],
    );
}

#[test]
fn a_kept_address_returns_when_its_service_is_public_again() {
    let mut fixture = Fixture::new(json!({INTERNAL: "true"}), json!({})).built();
    fixture.add_floating_ip(OWN, &["occm.owner=us", "occm.service=uid", "occm.kept"]);
    assert_eq!(fixture.steps(), NOTHING);
    fixture.annotate(INTERNAL, "false");
    assert_eq!(fixture.steps(), ["attach floating IP 192.0.2.1"]);
}

#[test]
fn an_address_on_a_brought_port_is_not_published_a_second_time() {
    let mut fixture = Fixture::plain().built();
    fixture.service.ingress.clear();
    assert!(fixture.plan().status.addresses.is_some());
    fixture.add_service(publishing(OWN, other(json!({}))));
    assert_eq!(fixture.plan().status.addresses, None);
    fixture.assert_says("but Service bank/other publishes it");
}

#[test]
fn an_annotation_does_not_make_another_services_address_ones_own() {
    let mut fixture = Fixture::new(json!({"hostname": "web.example.org"}), json!({})).built();
    fixture.service.ingress = from(json!([{"hostname": "web.example.org"}]));
    fixture.annotate("load-balancer-address", OTHER);
    fixture.ask_for(OTHER);
    fixture.add_floating_ip(OTHER, OF_THE_OTHER);
    fixture.add_service(publishing(OTHER, other(json!({}))));
    assert_eq!(fixture.steps(), NOTHING);
    fixture.assert_says("is in use by Service bank/other");
}

#[test]
fn an_exchange_is_finished_after_a_further_edit_but_an_address_that_a_person_took_off_stays() {
    let mut fixture = Fixture::plain().built();
    fixture.add_floating_ip(OTHER, &["occm.owner=us", "occm.service=uid"]);
    assert_eq!(fixture.steps(), NOTHING);

    let mut fixture = Fixture::plain().built();
    fixture.add_floating_ip(OTHER, &["occm.owner=us", "occm.service=uid", "occm.exchanged"]);
    assert_eq!(fixture.steps(), ["release floating IP 192.0.2.77"]);
}

#[test]
fn an_address_is_tagged_as_exchanged_only_while_another_is_asked_for() {
    let mut fixture = Fixture::plain().built();
    fixture.add_floating_ip(OTHER, &[]);
    fixture.floating_ip().tags.push("occm.exchanged".into());
    let Some(Action::TagFloatingIp { tags, .. }) = fixture.plan().steps.remove(0).action else {
        panic!("the tag stays")
    };
    assert_eq!(tags, ["occm.owner=us", "occm.service=uid"]);
    fixture.ask_for(OTHER);
    assert_eq!(fixture.steps(), [EXCHANGE]);
}

#[test]
fn a_sharer_that_keeps_or_names_the_address_leaves_it_tagged_under_its_own_uid() {
    let reasons_to_keep: [Edit; 2] =
        [|fixture| fixture.annotate("keep-floatingip", "true"), |fixture| fixture.ask_for(OWN)];
    for add_reason in reasons_to_keep {
        let mut fixture = Fixture::plain().built();
        fixture.share_with(public_peer("shop"));
        fixture.floating_ip().tags = vec!["occm.owner=us".into(), "occm.service=peer".into()];
        fixture.service.deleting = true;
        add_reason(&mut fixture);
        let tags = fixture.plan().steps.into_iter().find_map(|step| match step.action {
            Some(Action::TagFloatingIp { tags, .. }) => Some(tags),
            _ => None,
        });
        assert_eq!(tags.unwrap(), ["occm.owner=us", "occm.service=uid", "occm.kept"]);
    }
}

#[test]
fn an_address_that_a_sharer_allocated_and_could_not_tag_is_ours_on_a_load_balancer_that_we_created() {
    for (mut fixture, is_tagged) in [(Fixture::plain().built(), true), (Fixture::plain().built_by_go(), false)] {
        fixture.balancer().name = "kube_service_kubernetes_shop_founder".into();
        fixture.floating_ip().tags.clear();
        assert_eq!(fixture.has_step("tag floating IP 192.0.2.1"), is_tagged);
    }
}
