"""What format 1 stored still means what it meant.

Where they can, these make their changes before the successor starts, so that it has only the stored state to go by.
"""

import json

import pytest

from harness import Server
from harness import balancers as lb
from harness.balancers import PREFIX, notes
from harness.cluster import PROBLEM, SHUTDOWN
from upgrade.samples.inherited import SELECTED
from upgrade.samples.steps import EXCLUDED, set_label

pytestmark = pytest.mark.simulator_only


def after(name):
    return pytest.mark.parametrize("name", [name])


def server(world, name):
    [found] = [one for one in world.project.nova.list("/servers") if one["name"] == name]
    return Server(found["id"], name, ipv4="", ipv6="")


def service_names(world):
    names = [one["metadata"]["name"] for one in world.cluster.api.get("/api/v1/services")["items"]]
    return [name for name in names if name != "kubernetes"]


def assert_all_is_cleaned_up(world, but_addresses=()):
    lb.delete_services(world, *service_names(world))
    assert sorted(world.project.leftovers()) == sorted(f"floating IP {address}" for address in but_addresses)


@after("nodes")
def test_the_routes_of_deleted_nodes_go_and_the_marks_on_nodes_are_followed(world, successor):
    cluster, project = world.cluster, world.project
    leaving = server(world, "leaving")
    cluster.delete_node("leaving")
    project.stop(leaving)
    cluster.delete_node("remote")
    project.delete(server(world, "remote"))
    # Only its annotation says which server this Node was.
    cluster.set_ready("untainted", False)
    project.delete(server(world, "untainted"))
    project.start(server(world, "stopped"))
    cluster.set_ready("stopped", True)
    project.boot("serverless")
    successor.start()

    def pairs_and_tags():
        [port] = project.neutron.list("/ports", device_id=leaving.id)
        return port["allowed_address_pairs"] + port["tags"]

    needed = {"10.128.0.0/24", "fd00:10:244::/64", "10.128.3.0/24"}
    world.until_equal("the other routes go", lambda: {destination for destination, _ in project.routes()}, needed)
    world.until_equal("the former Node's port is clean", pairs_and_tags, [])
    world.until("the taint goes", lambda: SHUTDOWN not in cluster.taints("stopped"))
    world.until("the problem goes", lambda: not cluster.condition(cluster.node("serverless"), PROBLEM))
    world.until("the Node without a server is deleted", lambda: "untainted" not in cluster.nodes())


@after("settings")
def test_a_setting_that_an_annotation_made_is_reset_when_the_annotation_goes(world, successor):
    def settings():
        [listener] = lb.active(world, "tls")["listeners"]
        pool = listener["pool"]
        return {
            "sni-container-refs": listener["sni_container_refs"],
            "tls-versions": listener["tls_versions"],
            "tls-ciphers": listener["tls_ciphers"],
            "backend-tls": pool["tls_enabled"],
            "backend-ca-container-ref": pool["ca_tls_container_ref"],
        }

    before = settings()
    world.cluster.edit_service("tls", annotations=notes(dict.fromkeys(before)))
    # Only a load balancer that we created gets a monitor unasked.
    monitor = lb.pool(world, "local")["healthmonitor"]["id"]
    lb.by_hand(world.project, lb.balancer_id(world, "local"), "DELETE", f"/healthmonitors/{monitor}")
    successor.start()

    world.until_equal("all are reset", lambda: [key for key, value in settings().items() if value == before[key]], [])
    world.until("the monitor is back", lambda: lb.pool(world, "local")["healthmonitor"])
    assert_all_is_cleaned_up(world)


@after("drains")
def test_a_drain_can_be_undone_and_ends_when_its_time_is_up(world, successor):
    set_label(world, "returning", EXCLUDED, None)
    successor.start()
    expected = {"staying": 1, "leaving": 0, "returning": 5}
    world.until_equal("the former weight is back", lambda: lb.weights(world, "web"), expected)

    for name in ("web", "pods"):
        world.cluster.edit_service(name, annotations=notes({"drain-period": "1"}))
    world.until_equal("the Node's drain ends", lambda: lb.weights(world, "web"), {"staying": 1, "returning": 5})
    world.until_equal("the pod's drain ends", lambda: lb.weights(world, "pods"), {"running-pod": 1})
    assert_all_is_cleaned_up(world)


@after("shares")
def test_a_sharer_leaves_without_harming_the_other_and_a_group_can_be_joined(world, successor):
    def served(service):
        return world.address(service), lb.attached(world, service), lb.active(world, service)["listeners"][-1]["id"]

    before = {name: served(name) for name in ("dns", "guest")}
    replacement = lb.active(world, "guest")
    [vanished] = [tag.partition("=")[2] for tag in replacement["tags"] if tag.startswith("occm.replaces=")]
    # As when the guest's manifest is applied again.
    world.cluster.edit_service("guest", annotations=notes({"load-balancer-id": vanished}))
    world.cluster.delete_service("mail")
    successor.start()

    world.until_equal("the guest finds the replacement", lambda: lb.active(world, "guest")["id"], replacement["id"])
    world.until("mail is gone", lambda: not world.cluster.has_service("mail"))
    lb.delete_services(world, "host")
    assert (lb.listener_ports(world, "dns"), lb.listener_ports(world, "guest")) == ([53], [8080])
    assert {name: served(name) for name in before} == before
    assert lb.serving(world, "newcomer", [443], notes({"share-group": "edge"})) == world.address("dns")

    by_hand = lb.balancer_id(world, "tenant")
    lb.delete_services(world, *service_names(world))
    left = world.project.load_balancer(by_hand)
    assert (left["tags"], [listener["protocol_port"] for listener in left["listeners"]]) == (["team=a"], [22])
    assert [one["id"] for one in world.project.load_balancers()] == [by_hand]
    assert lb.allocated(world) == {left["floating_ip"]["floating_ip_address"]}


@after("kept")
def test_a_kept_or_brought_address_outlives_its_service_and_another_is_released(world, successor):
    [loose] = [ip["floating_ip_address"] for ip in world.project.floating_ips() if not ip["port_id"]]
    wanted = [loose, *(world.address(name) for name in ("keeping", "bringing", "heir"))]
    # Now only the tag says that the heir's address is kept.
    world.cluster.edit_service("heir", loadBalancerIP=None)
    world.cluster.edit_service("pinning", loadBalancerIP=None)
    successor.start()

    assert lb.serving(world, "claiming", loadBalancerIP=loose) == loose
    assert_all_is_cleaned_up(world, but_addresses=wanted)


@after("protected")
def test_a_protected_address_outlives_its_service_until_the_protection_goes(world, successor):
    names = ("serving", "deleted", "parked")
    addresses = [lb.attached(world, name) for name in names]
    world.cluster.delete_service("serving")
    world.cluster.edit_service("parked", type="LoadBalancer")
    successor.start()

    lb.await_condition(world, "serving", "Configured", "False", "deletion-protection")
    world.until_equal("the parked one serves again", lambda: lb.weights(world, "parked"), {"worker": 1})
    world.await_refreshes(2)
    assert [world.address(name) for name in names] == [lb.attached(world, name) for name in names] == addresses

    for name in names:
        world.cluster.edit_service(name, annotations=notes({"deletion-protection": None}))
    world.until_equal("the deleted Services go", lambda: service_names(world), ["parked"])
    assert_all_is_cleaned_up(world)


def held(world, service):
    return json.loads(world.cluster.service(service)["metadata"]["annotations"][PREFIX + "inherited"])


@after("inherited")
def test_a_held_edit_stays_held_until_its_setting_is_edited(world, successor):
    edit = world.cluster.edit_service
    holding = ("affinity", "health-port", "address", "network", "udp", "protocol", "group", "several")
    before = {name: held(world, name) for name in holding}
    # `{}` says that the Go controller's time is over, so this edit is not one that it ignored.
    edit("nothing", sessionAffinity="ClientIP")
    # An edit of another setting releases nothing.
    for name in holding:
        edit(name, annotations=notes({"connection-limit": "100"}))
    successor.start()
    world.until("what was never held is applied", lambda: lb.pool(world, "nothing")["session_persistence"])
    world.await_refreshes(2)
    world.assert_settled()
    now = {name: held(world, name) for name in holding}
    # Format 1 did not know this one, and today's daemon adds it.
    now["several"].pop("the ipMode for the certificate of port TCP/443", None)
    before["several"].pop("the ipMode for the certificate of port TCP/443", None)
    assert now == before

    # These two settings have no third value, so they are edited there and back.
    edit("affinity", sessionAffinity="None")
    edit("health-port", externalTrafficPolicy="Cluster")
    world.until("both holds end", lambda: held(world, "affinity") == held(world, "health-port") == {})
    edit("affinity", sessionAffinity="ClientIP")
    health_port = edit("health-port", externalTrafficPolicy="Local")["spec"]["healthCheckNodePort"]
    ignored, wanted = before["address"]["spec.loadBalancerIP"], world.project.add_floating_ip()["floating_ip_address"]
    edit("address", loadBalancerIP=wanted)
    edit("network", annotations=notes({"floating-network-id": world.cloud.external_network_id}))
    # Kubernetes hands out the lowest node ports last, so this one is free.
    edit("udp", ports=[{"name": "udp-53", "port": 53, "protocol": "UDP", "nodePort": 30000}])
    edit("protocol", annotations=notes({"default-tls-container-ref": lb.certificate(world.project, "b.example")}))
    edit("several", annotations=notes({"inherited": "{}"}))

    def monitor_ports():
        return {member["monitor_port"] for member in lb.pool(world, "health-port")["members"]}

    world.until("affinity", lambda: lb.pool(world, "affinity")["session_persistence"])
    world.until_equal("health-port", monitor_ports, {health_port})
    world.until_equal("address", lambda: world.address("address"), wanted)
    world.until("network", lambda: lb.attached(world, "network"))
    world.until_equal("udp", lambda: lb.shape(world, "udp"), [("UDP", 53, "UDP")])
    world.until_equal("protocol", lambda: lb.shape(world, "protocol"), [("TERMINATED_HTTPS", 80, "HTTP")])
    shape = [("TCP", 80, "TCP"), ("TERMINATED_HTTPS", 443, "HTTP"), ("TCP", 8080, "TCP")]
    world.until_equal("several: the protocols", lambda: lb.shape(world, "several"), shape)
    world.until("several: affinity", lambda: not lb.pool(world, "several", 2)["session_persistence"])
    world.until("several: the address", lambda: lb.attached(world, "several"))
    assert_all_is_cleaned_up(world, but_addresses=[ignored, wanted])


@after("inherited")
def test_a_held_security_group_leaves_former_members_once_the_nodes_change(world, successor):
    def servers_in_group():
        group = lb.group_of(world.project, "group")["id"]
        return {port["device_id"] for port in world.project.neutron.list("/ports") if group in port["security_groups"]}

    first, second, excluded, unselected = (
        server(world, name).id for name in ("worker-0", "worker-1", "excluded", "unselected")
    )
    successor.start()
    world.await_refreshes(3)
    assert servers_in_group() == {first, second, excluded, unselected}

    set_label(world, "excluded", SELECTED, None)
    world.until_equal("the group is on the members alone", servers_in_group, {first, second})


@after("later-holds")
def test_edits_that_format_1_did_not_record_are_held_and_can_be_released(world, sample):
    def is_switched_on():
        [listener] = [one for one in lb.active(world, "public")["listeners"] if one["protocol_port"] == 81]
        return listener["admin_state_up"]

    def algorithm():
        return lb.pool(world, "ovn-affinity")["lb_algorithm"]

    sample.today(world).start()
    world.until_equal(
        "both are on record",
        lambda: [held(world, "internal-sharer"), held(world, "ovn-affinity")],
        [{"openstack-internal-load-balancer": "true"}, {"sessionAffinity": "true"}],
    )
    world.assert_settled()
    assert (is_switched_on(), algorithm()) == (True, "SOURCE_IP_PORT")

    for name in ("internal-sharer", "ovn-affinity"):
        world.cluster.edit_service(name, annotations=notes({"inherited": "{}"}))
    world.until_equal("both are applied", lambda: (is_switched_on(), algorithm()), (False, "SOURCE_IP"))


@after("replacements")
def test_the_count_of_replacements_goes_on(world, successor):
    def count():
        annotations = world.cluster.service("web")["metadata"]["annotations"]
        return int(annotations[PREFIX + "replacements"].split(",")[0])

    before, address = count(), world.address("web")
    # The count is cleared when a replacement serves, so the next one is made to wait.
    world.project.behave(create_delay=3600)
    failed = lb.balancer_id(world, "web")
    world.cluster.edit_service("web", annotations=notes({"replace-on-error": "true"}))
    successor.start()
    world.until("it is replaced", lambda: lb.balancer_id(world, "web") != failed)
    assert count() == before + 1

    world.project.force_status(lb.balancer_id(world, "web"), "ACTIVE")
    world.until_equal("it has its address again", lambda: lb.attached(world, "web"), address)
    assert_all_is_cleaned_up(world)


@pytest.mark.parametrize("name", ["tagless", "ovn"])
def test_a_load_balancer_is_still_managed_and_cleaned_up(world, successor):
    world.cluster.edit_service("web", ports=[81])
    successor.start()
    world.until_equal("the edit is applied", lambda: lb.shape(world, "web"), [("TCP", 81, "TCP")])
    assert_all_is_cleaned_up(world)
