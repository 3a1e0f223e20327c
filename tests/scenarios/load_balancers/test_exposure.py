"""No port is more open than asked, and no condition says that a setting is in effect when it is not."""

import pytest

from harness import balancers as lb
from harness import go_state, rbac
from harness.balancers import EXTERNAL, INTERNAL, notes

EDGE = notes({"share-group": "edge"})
OFFICE = ["198.51.100.0/24"]
OVN_WITH_GROUPS = {"LoadBalancer": {"lb-provider": "ovn", "manage-security-groups": True}}


@pytest.mark.parametrize(
    "hindrance",
    [
        pytest.param("sharer", marks=pytest.mark.real),
        pytest.param("neutron", marks=pytest.mark.simulator_only),
        pytest.param("typo", marks=pytest.mark.real),
    ],
)
def test_a_service_that_turns_internal_gains_no_port_and_no_client_while_it_is_public(world, start, hindrance):
    start()
    address = lb.serving(world, annotations=EDGE, loadBalancerSourceRanges=OFFICE)
    if hindrance == "sharer":
        lb.serving(world, "mail", [25], EDGE)
    if hindrance == "neutron":
        lb.fault(world, service="neutron", writes=True)
    internal = dict.fromkeys(INTERNAL, "True" if hindrance == "typo" else "true")
    world.cluster.edit_service("web", [80, 5432], internal, loadBalancerSourceRanges=None)

    lb.await_condition(world, "web", "Configured", "False")
    world.await_refreshes(2)
    listeners = {listener["protocol_port"]: listener for listener in lb.active(world)["listeners"]}
    assert lb.attached(world) == address and 5432 not in listeners and listeners[80]["allowed_cidrs"] == OFFICE


@pytest.mark.real
@pytest.mark.parametrize("provider", ["amphora", "ovn"])
def test_an_internal_sharer_is_switched_off_until_the_load_balancer_is_private(world, start, provider):
    start({"LoadBalancer": {"lb-provider": provider}})
    address = lb.serving(world, annotations=EDGE)
    lb.serving(world, "mail", [25], EDGE)

    def switched_on():
        return {
            listener["protocol_port"]: listener["admin_state_up"] for listener in lb.active(world, "web")["listeners"]
        }

    world.cluster.edit_service("web", annotations=INTERNAL)
    world.until_equal("its port is off", switched_on, {25: True, 80: False})
    lb.await_condition(world, "web", "Ready", "False", "its ports are switched off")

    # The other Service does not lose its address to the internal one.
    world.project.neutron.put(
        f"/floatingips/{lb.active(world)['floating_ip']['id']}", {"floatingip": {"port_id": None}}
    )
    world.until_equal("the address is back", lambda: lb.attached(world), address)
    assert switched_on() == {25: True, 80: False}

    world.cluster.edit_service("mail", annotations=INTERNAL)
    world.until_equal(
        "both serve privately", lambda: (lb.allocated(world), switched_on()), (set(), {25: True, 80: True})
    )
    world.assert_settled()


@pytest.mark.simulator_only
def test_a_sharer_does_not_make_the_load_balancer_public_before_the_others_ranges_are_in_force(world, start):
    start()
    lb.serving(world, annotations=EDGE | INTERNAL)
    lb.serving(world, "mail", [25], EDGE | INTERNAL)
    lb.fault(world, method="PUT", path="/listeners/", status=400)
    world.cluster.edit_service("mail", annotations=EXTERNAL, loadBalancerSourceRanges=OFFICE)
    world.cluster.edit_service("web", annotations=EXTERNAL)
    lb.await_condition(world, "web", "Configured", "False", "the restrictions of Service default/mail")
    assert not lb.allocated(world)
    world.simulator.delete("/faults")
    world.until("it is public", lambda: lb.attached(world))
    assert lb.active(world)["listeners"][0]["allowed_cidrs"] == OFFICE


@pytest.mark.simulator_only
def test_an_edit_during_the_create_gets_no_address_before_its_ranges(world, start):
    daemon, _ = start()
    world.project.behave(create_delay=3600)
    world.cluster.add_service("web", annotations=INTERNAL)
    balancer = lb.balancer_id(world, "web")
    world.cluster.edit_service("web", annotations=EXTERNAL, loadBalancerSourceRanges=OFFICE)
    world.await_refreshes(2)
    assert not lb.allocated(world)
    world.project.force_status(balancer, "ACTIVE")
    world.address("web")
    # The create, and two updates of the listener.
    assert [write.service for write in daemon.cloud_writes()][:4] == ["octavia", "octavia", "octavia", "neutron"]


@pytest.mark.real
def test_on_ovn_a_node_without_port_security_keeps_a_service_with_ranges_private(world, start):
    [server] = world.project.boot_all(["open"])
    port = {"port": {"security_groups": [], "port_security_enabled": False}}
    world.project.neutron.put(f"/ports/{world.project.port(server)['id']}", port)
    world.cluster.add_node("open")
    start(OVN_WITH_GROUPS, nodes=0)
    lb.serving(world, annotations=INTERNAL)
    world.cluster.edit_service("web", annotations=EXTERNAL, loadBalancerSourceRanges=OFFICE)
    lb.await_condition(world, "web", "Configured", "False", "not enforced at every Node")
    world.assert_settled()
    assert not lb.allocated(world)


@pytest.mark.simulator_only
def test_on_ovn_no_address_is_attached_while_a_rule_for_everyone_cannot_be_removed(world, start):
    start(OVN_WITH_GROUPS)
    lb.serving(world, annotations=INTERNAL)
    lb.fault(world, method="DELETE", path="/security-group-rules/")
    world.cluster.edit_service("web", [80, 443], EXTERNAL, loadBalancerSourceRanges=OFFICE)
    lb.await_condition(world, "web", "Configured", "False", "cannot remove security group rules")
    world.await_refreshes()
    assert (lb.allocated(world), lb.listener_ports(world)) == (set(), [80])
    world.simulator.delete("/faults")
    world.until("it is public", lambda: lb.attached(world) and lb.listener_ports(world) == [80, 443])


@pytest.mark.real
@pytest.mark.parametrize(
    "typo", ["[LoadBalancer]\ninternal-lbs = true", "[LoadBalancers]\ninternal-lb = true"], ids=["key", "section"]
)
def test_a_misspelt_restriction_in_cloud_conf_holds_back_new_public_addresses(world, start, typo):
    start(f"{world.project.cloud_conf(lb.OVN)}{typo}\n")
    world.cluster.add_service("web")
    assert "cloud.conf:" in lb.await_condition(world, "web", "Ready", "False", "no new public address")["message"]
    lb.serving(world, "database", annotations=INTERNAL)
    assert not lb.allocated(world)


@pytest.mark.real
def test_a_mistyped_load_balancer_id_on_a_new_service_builds_nothing(world, start):
    start()
    world.cluster.add_service("web", annotations=notes({"load-balancer-id": "11111111-2222-4333-8444-555555555555"}))
    lb.await_condition(world, "web", "Ready", "False", "there is no such load balancer")
    world.assert_settled()
    assert world.project.leftovers() == []


def test_a_load_balancer_that_vanishes_before_it_has_served_is_not_taken_for_a_typo(world, start):
    daemon, _ = start()
    world.project.behave(create_delay=3600)
    world.cluster.add_service("web", annotations=INTERNAL)
    first = lb.balancer_id(world, "web")
    daemon.kill()
    world.project.reset_behaviour()
    world.project.force_status(first, "ACTIVE")
    lb.delete_by_hand(world)
    daemon.start()
    world.address("web")
    assert lb.PREFIX + "provisioning" not in world.cluster.service("web")["metadata"]["annotations"]


@pytest.mark.real
def test_a_hand_written_endpoint_slice_publishes_no_server(world, start):
    world.cluster.grant(rbac.rule("endpointslices", "list watch", "discovery.k8s.io"))
    _, [worker] = start(lb.OVN)
    database = world.project.boot("database")
    pod = {"kind": "Pod", "name": "pod"}
    endpoints = [
        {"addresses": [database.ipv4]},
        {"addresses": [database.ipv4], "targetRef": pod},
        {"addresses": [worker.server.ipv4], "targetRef": pod, "nodeName": worker.name},
        {"addresses": ["10.128.0.7"], "targetRef": pod},
    ]
    metadata = {"name": "web", "labels": {"kubernetes.io/service-name": "web"}}
    kind = {"apiVersion": "discovery.k8s.io/v1", "kind": "EndpointSlice", "metadata": metadata, "addressType": "IPv4"}
    world.cluster.create(kind | {"ports": [{"name": "tcp-80", "port": 5432}], "endpoints": endpoints})
    lb.serving(world, annotations=notes({"member-type": "pod"}))
    assert [member["address"] for member in lb.pool(world, "web")["members"]] == ["10.128.0.7"]
    lb.await_condition(world, "web", "Configured", "False", "only pods are members")


@pytest.mark.simulator_only
def test_a_change_of_class_keeps_the_address_and_is_reported(world, start):
    fields = {"network_id": world.cloud.external_network_id, "ip_version": 4, "cidr": OFFICE[0]}
    office = world.admin.neutron.create("/subnets", "subnet", **fields)
    classes = {"internet": world.cloud.external_subnet_id, "office": office["id"]}
    start({f'LoadBalancerClass "{name}"': {"floating-subnet-id": subnet} for name, subnet in classes.items()})
    address = lb.serving(world, annotations=notes({"class": "internet"}))
    lb.await_condition(world, "web", "Configured", "True")
    world.cluster.edit_service("web", annotations=notes({"class": "office"}))
    lb.await_condition(world, "web", "Configured", "False", f"{address} is not from the network or subnet")
    world.assert_settled()
    assert world.address("web") == address


@pytest.mark.real
@pytest.mark.parametrize(("status", "verdict"), [("ERROR", "False"), ("PENDING_UPDATE", "Unknown")])
def test_ranges_that_octavia_cannot_take_now_are_not_said_to_be_in_effect(world, start, status, verdict):
    start()
    lb.serving(world)
    balancer = lb.balancer_id(world, "web")
    world.project.force_status(balancer, status)
    world.await_refreshes()
    lb.await_condition(world, "web", "Configured", "True")
    world.cluster.edit_service("web", loadBalancerSourceRanges=OFFICE)
    lb.await_condition(world, "web", "Configured", verdict)
    world.assert_settled()

    world.project.force_status(balancer, "ACTIVE")
    lb.await_condition(world, "web", "Configured", "True")
    assert lb.active(world)["listeners"][0]["allowed_cidrs"] == OFFICE


@pytest.mark.real
def test_kubectl_replace_applies_its_edit_to_an_adopted_load_balancer_and_nothing_that_was_held_back(world):
    workers = world.join("worker-0")
    world.cluster.add_service("web", [443])
    go_state.build(world, "web", workers)
    address = lb.attached(world)
    world.cluster.edit_service("web", loadBalancerIP=world.project.add_floating_ip()["floating_ip_address"])
    world.daemon("--configure-cloud-routes=false")
    lb.await_condition(world, "web", "Configured", "False", "loadBalancerIP differs")
    world.assert_settled()

    service = world.cluster.service("web")
    replaced = service | {"metadata": {"name": "web", "annotations": notes({"x-forwarded-for": "true"})}}
    world.cluster.api.put("/api/v1/namespaces/default/services/web", replaced)
    world.until_equal("the edit is applied", lambda: lb.shape(world, "web"), [("HTTP", 443, "HTTP")])
    world.assert_settled()
    lb.await_condition(world, "web", "Configured", "False", "loadBalancerIP differs")
    assert lb.attached(world) == address


def test_a_node_whose_server_was_replaced_is_no_member_at_its_old_address(world, start):
    start()
    world.join("replaced")
    lb.serving(world)
    world.until_equal("both are members", lambda: sorted(lb.weights(world, "web")), ["replaced", "worker-0"])
    successor = world.project.boot("successor")
    world.cluster.api.patch("/api/v1/nodes/replaced/status", {"status": {"nodeInfo": {"systemUUID": successor.id}}})
    world.until_equal("it leaves the pool", lambda: list(lb.weights(world, "web")), ["worker-0"])
