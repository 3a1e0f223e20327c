//! What may be adopted, joined and deleted.

use std::sync::Arc;

use serde_json::json;

use super::fixture::*;
use crate::balancer::observed::Vanished;
use crate::balancer::observed_load_balancer::ObservedLoadBalancer;
use crate::balancer::owner::{Intent, Owner, Presence};
use crate::balancer::ownership::{self, Evidence, Ownership};
use crate::balancer::recorded::Published;
use crate::controllers::service::plan::Step;
use crate::model::change::Place;
use crate::openstack::octavia::{LoadBalancer, Status};

const RELEASE: &str = "release floating IP 192.0.2.1";
const DELETE: &str = "delete load balancer N (ID)";
const WITHDRAW: &[&str] = &[
    "delete the monitor of pool pool_0_N",
    "delete pool pool_0_N",
    "delete listener TCP/80",
    "leave load balancer ID",
];

#[test]
fn a_name_alone_proves_nothing() {
    let owner = Fixture::plain().owner();
    let judge = |name: &str, tags: &[&str], evidence: Evidence| {
        let balancer: LoadBalancer = from(json!({"name": name, "tags": tags}));
        let by_tags = ownership::by_tags(&owner, &balancer);
        match by_tags.unwrap_or_else(|| ownership::by_evidence(&owner, &balancer, &evidence)) {
            Ownership::Owned => "owned",
            Ownership::Used => "used",
            Ownership::Foreign(_) => "foreign",
        }
    };
    let no_evidence = || Evidence { recorded: false, members_are_nodes: false, outside_member: None };
    let recorded = || Evidence { recorded: true, ..no_evidence() };
    let serves_our_nodes = || Evidence { members_are_nodes: true, ..no_evidence() };
    let both = || Evidence { recorded: true, ..serves_our_nodes() };
    let with_an_outsider = Evidence { outside_member: Some("10.0.0.7".into()), ..recorded() };
    assert_eq!(judge(NAME, &[NAME], no_evidence()), "foreign");
    assert_eq!(judge(NAME, &[NAME], recorded()), "owned");
    assert_eq!(judge(NAME, &[], serves_our_nodes()), "owned");
    assert_eq!(judge(NAME, &[NAME], with_an_outsider), "foreign");
    assert_eq!(judge(NAME, &[NAME, "occm.owner=them"], both()), "foreign");
    assert_eq!(judge(NAME, &["occm.owner=us-before", "occm.service=uid"], no_evidence()), "owned");
    assert_eq!(judge("kube_service_kubernetes_shop_other", &[], serves_our_nodes()), "foreign");
    assert_eq!(judge("by hand", &[], both()), "used");
}

#[test]
fn taking_over_writes_only_ownership_tags() {
    let edits: [Edit; 8] = [
        |fixture| fixture.annotate("x-forwarded-for", "true"),
        |_| {},
        |fixture| fixture.service.spec.session_affinity = Some("ClientIP".into()),
        |fixture| fixture.ask_for("192.0.2.77"),
        |fixture| fixture.service.spec.ip_families = from(json!(["IPv4", "IPv6"])),
        |fixture| fixture.annotate(INTERNAL, "yes"),
        |fixture| {
            fixture.service.spec.external_traffic_policy = Some("Local".into());
            fixture.service.spec.health_check_node_port = Some(32100);
        },
        |fixture| {
            fixture.observed.floating_ips.clear();
            fixture.service.ingress = from(json!([{"ip": "10.0.0.99"}]));
        },
    ];
    for (index, edit) in edits.into_iter().enumerate() {
        let mut fixture = Fixture::plain().built_by_go();
        edit(&mut fixture);
        let plan = fixture.plan();
        assert!(plan.steps.iter().all(|step| step.change.place != Place::Cloud), "{index}: {:?}", fixture.steps());
        assert_eq!(fixture.steps().last().unwrap(), "tag load balancer ID", "{index}");
        assert!(fixture.owner().publishes(plan.status.addresses.unwrap()[0]), "{index}");
    }
}

#[test]
fn a_udp_port_that_go_turned_into_http_waits_for_an_edit() {
    let mut fixture = Fixture::new(json!({"x-forwarded-for": "true"}), json!({})).built_by_go();
    fixture.set_ports(json!([{"port": 80, "nodePort": 30080, "protocol": "UDP"}]));
    assert_eq!(fixture.steps(), ["tag floating IP 192.0.2.1", "tag load balancer ID"]);
    fixture.annotate("inherited", "{}");
    assert!(fixture.has_step("create listener UDP/80"));
}

#[test]
fn deletion_removes_what_we_own_and_only_our_part_of_the_rest() {
    let deleting = || {
        let mut fixture = Fixture::plain().built();
        fixture.service.deleting = true;
        fixture
    };
    check(
        deleting,
        &[
            ("ours", |_| {}, &[RELEASE, DELETE]),
            (
                "keep-floatingip",
                |fixture| fixture.annotate("keep-floatingip", "true"),
                &["tag floating IP 192.0.2.1", DELETE],
            ),
            (
                "keep-floatingip mistyped",
                |fixture| fixture.annotate("keep-floatingip", "yes"),
                &["tag floating IP 192.0.2.1", DELETE],
            ),
            ("kept earlier", |fixture| fixture.floating_ip().tags.push("occm.kept".into()), &[DELETE]),
            ("Go's own address", |fixture| fixture.floating_ip().tags.clear(), &[RELEASE, DELETE]),
            (
                "an address older than the load balancer",
                |fixture| {
                    fixture.floating_ip().tags.clear();
                    fixture.floating_ip().created_at = "1970-01-01T00:00:00Z".parse().ok();
                },
                &[DELETE],
            ),
            (
                "an address described for another Service",
                |fixture| {
                    fixture.floating_ip().tags.clear();
                    fixture.floating_ip().description = fixture.floating_ip().description.replace("web", "web2");
                },
                &[DELETE],
            ),
            (
                "another cluster's address",
                |fixture| fixture.floating_ip().tags = vec!["occm.owner=them".into()],
                &[DELETE],
            ),
            (
                "ours, but moved to another port",
                |fixture| fixture.floating_ip().port_id = Some("elsewhere".into()),
                &[DELETE],
            ),
            (
                "shared",
                |fixture| fixture.share_with(public_peer("shop")),
                &[
                    "delete the monitor of pool pool_0_N",
                    "delete pool pool_0_N",
                    "delete listener TCP/80",
                    "tag floating IP 192.0.2.1",
                    "leave load balancer ID",
                ],
            ),
            (
                "allocated for a former sharer",
                |fixture| {
                    fixture.floating_ip().tags = vec!["occm.owner=us".into(), "occm.service=former".into()];
                    fixture.add_service(another("shop", "former", json!({}), json!({"type": "NodePort"})));
                },
                &[RELEASE, DELETE],
            ),
            (
                "gone, but for the address on its brought port",
                |fixture| {
                    fixture.annotate("port-id", "vip");
                    fixture.observed.usable.clear();
                },
                &[RELEASE],
            ),
            ("hand-made", |fixture| fixture.target().owned = false, WITHDRAW),
            (
                "protected",
                |fixture| {
                    fixture.annotate("deletion-protection", "true");
                    fixture.balancer().tags.push("occm.protected".into());
                },
                &[],
            ),
            (
                "named by id, but never used",
                |fixture| {
                    fixture.balancer().name = "kube_service_kubernetes_shop_x".into();
                    fixture.balancer().tags = vec!["occm.owner=us".into()];
                    fixture.children().listeners = vec![];
                    fixture.children().pools = vec![];
                },
                &[],
            ),
        ],
    );
}

#[test]
fn a_missing_load_balancer_counts_as_gone_only_in_the_right_project() {
    for deleting in [false, true] {
        let mut fixture =
            Fixture::new(json!({"load-balancer-id": ID, "load-balancer-address": "192.0.2.1"}), json!({}));
        fixture.service.deleting = deleting;
        fixture.observed.vanished = Some(Vanished::default());
        assert_eq!(fixture.removes_the_finalizer(), deleting);
        assert_eq!(fixture.steps().is_empty(), deleting);
        fixture.observed.right_project = false;
        assert!(fixture.service_plan().steps.is_empty());
        fixture.assert_says("see none of this cluster's servers");
    }
}

#[test]
fn a_newcomer_is_counted_before_it_has_a_listener_or_refused_before_any_write() {
    const JOIN: &[&str] =
        &["tag load balancer ID", "create a pool for TCP/81", "update the members of TCP/81", "create listener TCP/81"];
    let newcomer = || {
        let mut fixture = Fixture::plain().built();
        let owner = public_peer("shop");
        fixture.balancer().name = owner.tag.clone();
        fixture.balancer().tags = vec!["occm.owner=us".into()];
        fixture.listener().settings.name = "theirs".into();
        fixture.listener().settings.tags = vec![owner.tag.clone()];
        fixture.floating_ip().tags = vec!["occm.owner=us".into(), "occm.service=peer".into()];
        fixture.share_with(owner);
        fixture.service.ingress = vec![];
        fixture.set_ports(json!([{"port": 81, "nodePort": 30081}]));
        fixture
    };
    fn move_owner(fixture: &mut Fixture, consent: &[&str]) {
        fixture.balancer().name = public_peer("bank").tag;
        let annotations = json!({"share-with-namespaces": consent.join(",")});
        fixture.target().other_users = vec![peer_of(another("bank", "peer", annotations, json!({})))];
    }
    fn make_by_hand(fixture: &mut Fixture, consent: &[&str]) {
        move_owner(fixture, consent);
        fixture.balancer().name = "by hand".into();
        fixture.balancer().tags = vec!["occm.user=us".into(), "occm.group=bank/edge".into()];
        fixture.target().owned = false;
    }
    fn ask_for_the_group(fixture: &mut Fixture, consent: &[&str]) {
        make_by_hand(fixture, consent);
        fixture.annotate("load-balancer-id", "");
        fixture.annotate("share-group", "bank/edge");
    }
    check(
        newcomer,
        &[
            ("same namespace", |_| {}, JOIN),
            ("full", |fixture| fixture.config.max_shared = 1, &[]),
            (
                "an HTTP listener holds the port",
                |fixture| {
                    fixture.listener().protocol = "HTTP".into();
                    fixture.listener().protocol_port = 81;
                },
                &[],
            ),
            (
                "a UDP listener does not",
                |fixture| {
                    fixture.listener().protocol = "UDP".into();
                    fixture.listener().protocol_port = 81;
                },
                JOIN,
            ),
            ("internal on a public one", |fixture| fixture.annotate(INTERNAL, "true"), &[]),
            (
                "external on an internal one",
                |fixture| {
                    fixture.observed.floating_ips.clear();
                    fixture.target().other_users = vec![internal_peer("shop")];
                },
                &[],
            ),
            ("no consent", |fixture| move_owner(fixture, &["other"]), &[]),
            ("consent", |fixture| move_owner(fixture, &["shop"]), JOIN),
            ("the id of a hand-made one needs none", |fixture| make_by_hand(fixture, &[]), JOIN),
            ("its share group does", |fixture| ask_for_the_group(fixture, &[]), &[]),
            ("and has it", |fixture| ask_for_the_group(fixture, &["shop"]), JOIN),
            (
                "a share that exists needs none",
                |fixture| {
                    move_owner(fixture, &[]);
                    fixture.balancer().tags.extend([NAME.into(), "occm.service=uid".into()]);
                },
                &JOIN[1..],
            ),
        ],
    );
}

#[test]
fn an_owner_cannot_turn_internal_while_external_sharers_remain() {
    let mut fixture = Fixture::plain().built();
    fixture.share_with(public_peer("shop"));
    fixture.annotate(INTERNAL, "true");
    assert_eq!(fixture.steps(), ["update listener TCP/80"]);
    fixture.assert_says("still public at 192.0.2.1, so its ports are switched off");
    fixture.target().other_users = vec![internal_peer("shop")];
    assert_eq!(fixture.steps(), [RELEASE]);
}

fn spare_address(fixture: &mut Fixture) {
    fixture.add_floating_ip("192.0.2.77", &[]);
    fixture.ask_for("192.0.2.77");
}

#[test]
fn an_unrelated_edit_ends_no_deferral() {
    let mut fixture = Fixture::plain().built_by_go();
    spare_address(&mut fixture);
    fixture.annotate("inherited", r#"{"spec.loadBalancerIP":"192.0.2.77"}"#);
    fixture.restrict_to(&["198.51.100.0/24"]);
    assert!(fixture.service_plan().steps.iter().all(|step| matches!(step, Step::Cloud(_))));
    assert_eq!(fixture.steps(), ["update listener TCP/80", "tag floating IP 192.0.2.1", "tag load balancer ID"]);
}

#[test]
fn the_old_address_is_released_only_once_the_new_one_is_attached() {
    let mut fixture = Fixture::plain().built();
    spare_address(&mut fixture);
    assert_eq!(fixture.steps(), ["tag floating IP 192.0.2.1", "exchange floating IP 192.0.2.1 for 192.0.2.77"]);
    fixture.floating_ip().port_id = None;
    let with_a_way_back = ["attach floating IP 192.0.2.77", "attach floating IP 192.0.2.1"];
    assert_eq!(fixture.steps(), with_a_way_back);
    Arc::make_mut(&mut fixture.observed.floating_ips[1]).port_id = Some("vip".into());
    assert_eq!(fixture.steps(), [RELEASE]);
}

#[test]
fn what_one_sharer_does_never_costs_another_its_load_balancer_or_kept_address() {
    fn other(fixture: &mut Fixture) -> &mut Owner {
        Arc::make_mut(fixture.target().other_users[0].owner.as_mut().unwrap())
    }
    let shared = || {
        let mut fixture = Fixture::plain().built();
        fixture.share_with(internal_peer("shop"));
        let addresses = vec!["10.0.0.99".parse().unwrap()];
        other(&mut fixture).recorded.published = Some(Published { addresses, ..Published::default() });
        fixture
    };
    check(
        shared,
        &[
            (
                "in ERROR, unpublished but for the sharer",
                |fixture| {
                    fixture.balancer().status = Status::Error;
                    fixture.service.ingress = vec![];
                },
                &[],
            ),
            (
                "the sharer keeps the address",
                |fixture| {
                    other(fixture).spec.keep_floating_ip = true;
                    fixture.annotate(INTERNAL, "true");
                },
                &["tag floating IP 192.0.2.1", "detach floating IP 192.0.2.1"],
            ),
            (
                "in ERROR, one leaves",
                |fixture| {
                    fixture.balancer().status = Status::Error;
                    fixture.service.deleting = true;
                },
                &[],
            ),
            (
                "in ERROR, all leave",
                |fixture| {
                    fixture.balancer().status = Status::Error;
                    fixture.service.deleting = true;
                    other(fixture).presence = Presence::Deleting;
                    other(fixture).intent = Intent::Remove;
                },
                &[RELEASE, DELETE],
            ),
        ],
    );
}

#[test]
fn a_sharer_with_a_mistyped_id_stays_where_it_is_and_its_members_follow() {
    for id in ["nonsense", "00000000-0000-4000-8000-00000000dead"] {
        let mut fixture = Fixture::plain().built();
        fixture.balancer().name = public_peer("shop").tag;
        fixture.balancer().tags.retain(|tag| !tag.contains("created-for"));
        fixture.annotate("load-balancer-id", id);
        if id != "nonsense" {
            fixture.observed.vanished = Some(Vanished::default());
        }
        fixture.observed.hosts.push(host(3));
        assert_eq!(fixture.steps(), ["update the members of TCP/80"], "{id}");
    }
}

#[test]
fn a_protected_service_does_not_move_to_another_load_balancer() {
    let mut fixture = Fixture::new(json!({"deletion-protection": "true"}), json!({})).built();
    let balancer = Arc::new(from(json!({"id": "00000000-0000-4000-8000-000000000002", "name": "by hand"})));
    fixture.observed.usable.insert(0, ObservedLoadBalancer { balancer, ..Default::default() });
    fixture.annotate("load-balancer-id", "00000000-0000-4000-8000-000000000002");
    assert_eq!(fixture.steps(), NOTHING);
    fixture.assert_says("would give up the present address");
}

#[test]
fn a_protected_service_of_another_type_goes_on_recording_the_clusters_servers() {
    let mut fixture = Fixture::new(json!({"deletion-protection": "true"}), json!({})).built();
    fixture.service.spec.type_ = Some("ClusterIP".into());
    fixture.observed.servers_to_record = vec!["successor".into()];
    assert_eq!(fixture.plan().status.servers_to_record, ["successor".into()]);
}
