"""A Service between two load balancers keeps its address and its restrictions until the new one serves."""

import pytest

from harness import balancers as lb
from harness.balancers import INTERNAL, notes

EDGE = notes({"share-group": "edge"})
OTHER = notes({"share-group": "other"})
OFFICE = ["198.51.100.0/24"]


def get_stuck_half_way(world):
    """`web` joins another load balancer, which refuses its listener. Returns its old address and load balancer."""
    address = lb.serving(world)
    old = lb.balancer_id(world, "web")
    lb.serving(world, "host", [443], OTHER)
    lb.fault(world, method="POST", path="/listeners$", status=403)
    world.cluster.edit_service("web", annotations=OTHER)
    lb.await_condition(world, "web", "Configured", "False", "403")
    return address, old


def test_the_old_load_balancer_is_restricted_while_a_move_waits(world, start):
    start()
    address = lb.serving(world, annotations=EDGE)
    lb.serving(world, "mail", [25], EDGE)
    old = lb.balancer_id(world, "web")
    world.cluster.edit_service("web", annotations=OTHER, loadBalancerIP=address)
    lb.await_condition(world, "web", "Configured", "False", "in use")
    world.cluster.edit_service("web", loadBalancerSourceRanges=OFFICE)

    def ranges():
        return {
            listener["protocol_port"]: listener["allowed_cidrs"]
            for listener in world.project.load_balancer(old)["listeners"]
        }

    world.until_equal("the listener that serves follows", ranges, {80: OFFICE, 25: ["0.0.0.0/0"]})


@pytest.mark.simulator_only
@pytest.mark.parametrize("refused", ["create", "join"])
def test_the_old_load_balancer_is_kept_up_while_octavia_refuses_a_move(world, start, refused):
    start(lb.MANAGED_GROUPS)
    lb.serving(world, annotations=EDGE)
    lb.serving(world, "mail", [25], EDGE)
    old = lb.balancer_id(world, "web")
    if refused == "create":
        lb.fault(world, method="POST", path="/loadbalancers$", status=403)
    else:
        lb.serving(world, "host", [443], OTHER)
        lb.fault(world, method="PUT", path=f"/loadbalancers/{lb.balancer_id(world, 'host')}", status=403)
    world.cluster.edit_service("web", annotations=OTHER)
    lb.await_condition(world, "web", "Configured", "False", "403")
    world.cluster.edit_service("web", loadBalancerSourceRanges=OFFICE)
    [joined] = world.join("worker-1")

    def served():
        [listener] = [
            listener for listener in world.project.load_balancer(old)["listeners"] if listener["protocol_port"] == 80
        ]
        return listener["allowed_cidrs"], len(listener["pool"]["members"])

    def is_in_the_group():
        [port] = world.project.neutron.list("/ports", device_id=joined.server.id)
        return lb.group_of(world.project, "web")["id"] in port["security_groups"]

    world.until_equal("ranges and members follow", served, (OFFICE, 2))
    world.until("the new Node is in the security group", is_in_the_group)


@pytest.mark.simulator_only
def test_a_move_that_never_served_keeps_the_old_address_and_can_be_taken_back(world, start):
    start()
    address, old = get_stuck_half_way(world)
    assert world.address("web") == address
    world.cluster.edit_service("web", annotations=dict.fromkeys(OTHER))
    world.until("it has left the other", lambda: "default_web" not in str(lb.active(world, "host")))
    world.assert_settled()
    assert (world.address("web"), lb.attached(world), lb.balancer_id(world, "web")) == (address, address, old)


@pytest.mark.simulator_only
def test_a_move_keeps_the_old_address_while_the_new_load_balancer_lacks_one_of_the_ports(world, start):
    daemon, _ = start()
    address, old = get_stuck_half_way(world)
    world.cluster.edit_service("web", [80, 443])
    world.simulator.delete("/faults")
    daemon.restart()
    lb.await_condition(world, "web", "Configured", "False", "port TCP/443 is not served")
    world.assert_settled()
    assert world.address("web") == address
    assert {listener["protocol_port"] for listener in world.project.load_balancer(old)["listeners"]} == {80, 443}


@pytest.mark.simulator_only
def test_protection_that_comes_half_way_keeps_the_old_load_balancer_restricted(world, start):
    daemon, _ = start()
    _, old = get_stuck_half_way(world)
    world.cluster.edit_service(
        "web", annotations=notes({"deletion-protection": "true"}), loadBalancerSourceRanges=OFFICE
    )
    world.simulator.delete("/faults")
    daemon.restart()
    lb.await_condition(world, "web", "Configured", "False", f"still on load balancer {old}")
    world.assert_settled()
    assert world.project.load_balancer(old)["listeners"][0]["allowed_cidrs"] == OFFICE


@pytest.mark.simulator_only
@pytest.mark.parametrize("old_status", ["ACTIVE", "ERROR"])
def test_a_turn_to_internal_does_not_wait_for_a_move_that_is_refused(world, start, old_status):
    start()
    address = lb.serving(world)
    old = lb.active(world)
    lb.serving(world, "host", [443], OTHER | INTERNAL)
    lb.fault(world, method="PUT", path=f"/loadbalancers/{lb.balancer_id(world, 'host')}", status=403)
    world.project.force_status(old["id"], old_status)
    world.cluster.edit_service("web", annotations=OTHER | INTERNAL)
    world.until_equal("the old VIP is published", lambda: world.address("web"), old["vip_address"])
    assert address not in lb.allocated(world)
