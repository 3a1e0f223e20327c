//! Nodes with several ports or on other subnets, and the network that a floating IP comes from.

use std::sync::Arc;

use serde_json::{Value, json};

use super::fixture::*;
use super::security_groups::add_own_group;
use crate::balancer::plan::{Action, Write};
use crate::openstack::neutron::Port;

const MOVE: &str = "update the members of TCP/80";
const ADD_RULES: &str = "add security group rules";
const REMOVE_RULES: &str = "remove security group rules";
const PUT_ON: &str = "put the security group on ports";

/// One Node, managed groups, and a second subnet `back` on a network of its own.
fn with_two_subnets() -> Fixture {
    let mut fixture = Fixture::plain();
    fixture.config.manage_security_groups = true;
    fixture.observed.hosts.truncate(1);
    fixture.observed.subnets.push(Arc::new(from(json!({"id": "back", "network_id": "rear", "cidr": "10.1.0.0/24"}))));
    fixture
}

/// The Node does not show its address.
fn add_second_port(fixture: &mut Fixture) -> &mut Port {
    let fixed_ips = json!([{"subnet_id": "back", "ip_address": "10.1.0.1"}]);
    let port = json!({"id": "second", "network_id": "rear", "fixed_ips": fixed_ips, "port_security_enabled": true});
    let ports = &mut Arc::make_mut(fixture.observed.hosts[0].ports.as_mut().unwrap()).ports;
    ports.push(from(port));
    ports.last_mut().unwrap()
}

fn name_back_for_members(fixture: &mut Fixture) {
    fixture.annotate("member-subnet-id", "back");
}

fn name_back_for_the_vip(fixture: &mut Fixture) {
    fixture.config.placement.subnet_id = Some("back".into());
}

/// The new member's address, subnet and tags, and the port that gets the group.
fn new_member(fixture: &Fixture) -> String {
    let member = &fixture.create_body()["listeners"][0]["default_pool"]["members"][0];
    let steps = fixture.plan().steps;
    let fields = steps.iter().filter(|step| step.change.summary == PUT_ON).flat_map(|step| &step.change.fields);
    let of_member = [&member["address"], &member["subnet_id"], &member["tags"][0]].map(Value::as_str);
    let words: Vec<&str> =
        of_member.into_iter().flatten().chain(fields.filter_map(|field| field.new.as_deref())).collect();
    words.join(" ")
}

#[test]
fn a_members_address_its_subnet_and_the_port_with_the_group_agree() {
    let with_ovn: Edit = |fixture| fixture.config.provider = Some("ovn".into());
    let unmanaged: Edit = |fixture| fixture.config.manage_security_groups = false;
    let unnamed: Edit = |fixture| fixture.config.placement.subnet_id = None;
    let second_port: Edit = |fixture| _ = add_second_port(fixture);
    let by_network: Edit = |fixture| fixture.annotate("network-id", "rear");
    let no_extension: Edit = |fixture| port_of(&mut fixture.observed.hosts[0]).port_security_enabled = None;
    let rows: [(&[Edit], &str); 12] = [
        (&[second_port], "10.0.0.1 v4 port-1"),
        (&[second_port, unnamed], "10.0.0.1 v4 port-1"),
        (&[second_port, name_back_for_members], "10.1.0.1 back second"),
        (&[second_port, name_back_for_the_vip], "10.1.0.1 back second"),
        (&[second_port, name_back_for_the_vip, with_ovn], "10.1.0.1 back second"),
        (&[second_port, name_back_for_the_vip, unmanaged], "10.1.0.1 back"),
        (&[second_port, unnamed, by_network], "10.1.0.1 second"),
        (&[name_back_for_the_vip], "10.0.0.1 v4 port-1"),
        (&[name_back_for_the_vip, unmanaged], "10.0.0.1 back occm.routed"),
        (&[name_back_for_members], "10.0.0.1 back occm.routed port-1"),
        (&[name_back_for_members, with_ovn], "10.0.0.1 v4 port-1"),
        (&[no_extension], "10.0.0.1 v4 port-1"),
    ];
    for (index, (edits, expected)) in rows.into_iter().enumerate() {
        let mut fixture = with_two_subnets();
        edits.iter().for_each(|edit| edit(&mut fixture));
        assert_eq!(new_member(&fixture), expected, "row {index}");
    }
}

/// The steps that are not about tags.
fn writes(fixture: &Fixture) -> Vec<String> {
    fixture
        .steps()
        .into_iter()
        .filter(|step| [MOVE, ADD_RULES, REMOVE_RULES, PUT_ON].contains(&step.as_str()))
        .collect()
}

/// The member is at the Node's first address and names `back`, where the Node has since got a port.
fn routed(build: fn(Fixture) -> Fixture) -> Fixture {
    let mut fixture = with_two_subnets();
    name_back_for_members(&mut fixture);
    let mut fixture = build(fixture);
    add_own_group(&mut fixture, 30080, &["10.1.0.0/24"]);
    add_second_port(&mut fixture);
    fixture
}

#[test]
fn a_member_moves_to_the_member_subnet_unless_an_earlier_controller_made_it() {
    let untag: Edit = |fixture| fixture.members()[0].tags = None;
    let edited: Edit = |fixture| fixture.members()[0].subnet_id = Some("v4".into());
    let released: Edit = |fixture| fixture.annotate("inherited", "{}");
    let recorded: Edit = |fixture| {
        let condition = json!({
            "type": "LoadBalancerInherited", "status": "True", "reason": "", "message": "{}",
            "lastTransitionTime": "1970-01-01T00:00:00Z",
        });
        fixture.service.conditions.push(from(condition));
    };
    let silent: Edit = |fixture| fixture.observed.hosts[0].silent_since_start = true;
    let (ours, gos): (fn(_) -> _, fn(_) -> _) = (Fixture::built, Fixture::built_by_go);
    let rows: [(&str, _, &[Edit], bool); 8] = [
        ("ours", ours, &[], true),
        ("ours, behind a lock", ours, &[Fixture::lock], false),
        ("ours, of a Node that may be another cluster's", ours, &[silent], false),
        ("format 1's", ours, &[untag], false),
        ("format 1's, after an edit", ours, &[untag, edited], true),
        ("Go's", gos, &[untag], false),
        ("Go's, after an edit that it never applied", gos, &[untag, edited], false),
        ("Go's, once it is asked for", gos, &[untag, released, recorded], true),
    ];
    for (name, build, edits, moves) in rows {
        let mut fixture = routed(build);
        edits.iter().for_each(|edit| edit(&mut fixture));
        assert_eq!(writes(&fixture), if moves { &[PUT_ON, MOVE] } else { NOTHING }, "{name}");
    }
}

#[test]
fn routed_members_are_made_anew_one_at_a_time_when_the_member_subnet_is_edited() {
    let rows: [(&str, Edit, &[&str]); 4] = [
        ("both name the old subnet", |_| {}, &["node-2 back"]),
        ("the first is out", |fixture| _ = fixture.members().remove(0), &["node-1 v4"]),
        (
            "the first may be another cluster's",
            |fixture| fixture.observed.hosts[0].silent_since_start = true,
            &["node-1 back"],
        ),
        ("format 1's", |fixture| fixture.members().iter_mut().for_each(|member| member.tags = None), NOTHING),
    ];
    for (name, edit, expected) in rows {
        let mut fixture = with_two_subnets();
        fixture.observed.hosts.push(host(2));
        name_back_for_members(&mut fixture);
        let mut fixture = fixture.built();
        fixture.annotate("member-subnet-id", "v4");
        edit(&mut fixture);
        let mut written = Vec::new();
        for step in fixture.plan().steps {
            if let Some(Action::Octavia { write: Write::AllMembers(_, all), .. }) = step.action {
                written.extend(
                    all.into_iter().map(|member| format!("{} {}", member.name, member.subnet_id.clone().unwrap())),
                );
            }
        }
        assert_eq!(written, expected, "{name}");
    }
}

#[test]
fn the_rules_admit_each_subnet_from_which_an_amphora_calls() {
    let names_the_vips: Edit = |fixture| fixture.members()[0].subnet_id = Some("back".into());
    let (both, one): (&[&str], &[&str]) = (&["10.1.0.0/24", "10.0.0.0/24"], &["10.1.0.0/24"]);
    let rows: [(&str, &[&str], Edit, &[&str]); 6] = [
        ("settled", both, |_| {}, NOTHING),
        ("the Node's subnet is missing", one, |_| {}, &[ADD_RULES]),
        ("a lock adds nothing", one, Fixture::lock, NOTHING),
        ("a lock removes nothing", both, Fixture::lock, NOTHING),
        ("format 1's member", one, names_the_vips, NOTHING),
        ("no member names it", both, names_the_vips, &[REMOVE_RULES]),
    ];
    for (name, sources, edit, expected) in rows {
        let mut fixture = with_two_subnets();
        name_back_for_the_vip(&mut fixture);
        let mut fixture = fixture.built();
        add_own_group(&mut fixture, 30080, sources);
        edit(&mut fixture);
        assert_eq!(writes(&fixture), expected, "{name}");
    }
}

#[test]
fn a_swap_puts_the_group_on_no_port_that_the_go_controller_left_out() {
    type PortEdit = fn(&mut Port);
    let rows: [(PortEdit, bool); 3] = [
        (|_| {}, true),
        (|port| port.device_owner = "trunk:subport".into(), false),
        (|port| port.port_security_enabled = None, false),
    ];
    for (edit, is_put_on) in rows {
        let mut fixture = with_two_subnets().built_by_go();
        add_own_group(&mut fixture, 30080, &["10.0.0.0/24"]);
        let port = port_of(&mut fixture.observed.hosts[0]);
        port.security_groups.clear();
        edit(port);
        assert_eq!(fixture.has_step(PUT_ON), is_put_on);
    }
}

#[test]
fn on_ovn_ranges_count_as_enforced_only_where_a_group_is_known_to_filter() {
    let rows: [(Edit, bool); 3] = [
        (|_| {}, true),
        (|fixture| port_of(&mut fixture.observed.hosts[0]).port_security_enabled = None, false),
        (|fixture| fixture.observed.security_groups_are_forbidden = true, false),
    ];
    for (edit, is_created) in rows {
        let mut fixture = with_two_subnets();
        fixture.config.provider = Some("ovn".into());
        fixture.restrict_to(&["198.51.100.0/24"]);
        edit(&mut fixture);
        assert_eq!(fixture.has_step("create load balancer N"), is_created);
    }
}

#[test]
fn a_family_or_a_subnet_that_reaches_no_node_is_reported() {
    let mut dual_stack = Fixture::new(json!({}), json!({"ipFamilies": ["IPv4", "IPv6"]}));
    dual_stack.config.provider = Some("ovn".into());
    dual_stack.observed.hosts.truncate(1);
    dual_stack.node(0).internal_ips.retain(|address| address.is_ipv4());
    dual_stack.assert_says("IPv6 clients reach no member");

    let mut unrouted = with_two_subnets();
    name_back_for_members(&mut unrouted);
    unrouted.observed.subnet_without_router = Some("back".into());
    unrouted.assert_says("subnet back, which member-subnet-id names, and it has no router");
}

#[test]
fn each_external_network_with_ipv4_is_tried_unless_one_is_named() {
    for (named, expected) in [(None, &["first", "second"][..]), (Some("second"), &["second"])] {
        let mut fixture = Fixture::plain().built();
        fixture.observed.floating_ips.clear();
        fixture.config.placement.floating_network_id = named.map(Into::into);
        let network = |id: &str, subnet: &str| from(json!({"id": id, "subnets": [subnet]}));
        fixture.observed.external_networks =
            vec![network("first", "a"), network("only-v6", "v6"), network("second", "b")];
        let Some(Action::CreateFloatingIp { candidates, .. }) = fixture.plan().steps.remove(0).action else { panic!() };
        assert_eq!(candidates.iter().map(|new| new.floating_network_id.as_str()).collect::<Vec<_>>(), expected);
    }
}
