"""`replace-on-change` builds a second load balancer, moves the floating IP to it, and deletes the first."""

import pytest

from harness import balancers as lb
from harness.balancers import INTERNAL, QUICK_PROBES, notes
from harness.commands import Commands

REPLACE = notes({"replace-on-change": "true"})
TO_OVN = notes({"provider": "ovn"})
OFFICE = "198.51.100.0/24"


def await_the_only_one(world, **expected):
    __tracebackhide__ = True

    def is_replaced():
        balancers = world.project.load_balancers()
        assert [balancer["id"] for balancer in balancers] == [lb.balancer_id(world, "web")]
        return {key: balancers[0][key] for key in expected} == expected

    world.until(f"the only load balancer has {expected}", is_replaced)


@pytest.mark.real
def test_a_service_moves_to_ovn_and_back_with_its_address_and_its_ranges(world, start):
    daemon, _ = start(lb.MANAGED_GROUPS)
    address = lb.serving(world, annotations=QUICK_PROBES, loadBalancerSourceRanges=[OFFICE])
    old = lb.balancer_id(world, "web")
    world.cluster.edit_service("web", annotations=TO_OVN)
    lb.await_condition(world, "web", "Configured", "False", "provider ovn is not applied")

    daemon.stop()
    world.cluster.edit_service("web", annotations=REPLACE)
    plan = Commands(world, lb.MANAGED_GROUPS).run("plan", "--configure-cloud-routes=false", exits=2).stdout
    for step in (f"to replace {old}", f"move floating IP {address}", "delete load balancer"):
        assert step in plan
    daemon.start()
    await_the_only_one(world, provider="ovn")
    [node_port] = lb.node_ports(world, "web")
    world.until_equal("the group restricts", lambda: lb.rules(world.project, "web"), {("tcp", node_port, OFFICE)})

    # The real services boot no amphora, so no member would ever answer its probes.
    world.cluster.edit_service("web", annotations=notes({"provider": "amphora", "enable-health-monitor": "false"}))
    await_the_only_one(world, provider="amphora")
    world.assert_settled()
    assert lb.active(world)["listeners"][0]["allowed_cidrs"] == [OFFICE]
    assert (world.address("web"), lb.attached(world), lb.allocated(world)) == (address, address, {address})
    lb.await_event(world, "web", "ReplacedLoadBalancer")


@pytest.mark.simulator_only
def test_a_service_moves_to_another_flavor_and_zone_with_its_address(world, start):
    start()
    address = lb.serving(world, annotations=REPLACE | QUICK_PROBES)
    old = lb.balancer_id(world, "web")
    flavor = lb.add_flavor(world.project, "big")
    lb.add_zone(world.project, "b")
    world.cluster.edit_service("web", annotations=notes({"flavor-id": flavor, "availability-zone": "b"}))

    await_the_only_one(world, flavor_id=flavor, availability_zone="b")
    world.assert_settled()
    assert lb.balancer_id(world, "web") != old
    assert (world.address("web"), lb.attached(world), lb.allocated(world)) == (address, address, {address})


@pytest.mark.simulator_only
def test_the_old_one_goes_on_if_the_new_one_fails_and_the_edit_can_be_taken_back(world, start):
    start()
    address = lb.serving(world, annotations=REPLACE)
    old = lb.active(world)
    world.project.behave(fail_names=["*"])
    lb.add_zone(world.project, "b")
    world.cluster.edit_service("web", annotations=notes({"availability-zone": "b"}))
    lb.await_condition(world, "web", "Configured", "False", "is in ERROR")
    world.project.reset_behaviour()

    world.join("worker-1")
    world.until_equal("the old one follows the Nodes", lambda: len(lb.weights(world, "web")), 2)
    assert (lb.balancer_id(world, "web"), lb.attached(world)) == (old["id"], address)
    lb.await_condition(world, "web", "Ready", "True")

    world.cluster.edit_service("web", annotations=notes({"availability-zone": None}))
    await_the_only_one(world, id=old["id"])
    lb.await_condition(world, "web", "Configured", "True")


def test_a_replacement_that_would_change_the_address_or_lift_the_ranges_is_refused(world, start):
    daemon, _ = start()
    lb.serving(world, "internal", annotations=INTERNAL)
    lb.serving(world, "guarded", loadBalancerSourceRanges=[OFFICE])
    lb.serving(world, "off")
    path = f"/loadbalancers/{lb.active(world, 'off')['id']}"
    world.project.octavia.put(path, {"loadbalancer": {"admin_state_up": False}})
    world.await_refreshes(2)
    written = daemon.cloud_writes()

    reasons = {"internal": "address would change", "guarded": "manage-security-groups", "off": "switched off by hand"}
    for name, reason in reasons.items():
        world.cluster.edit_service(name, annotations=REPLACE | TO_OVN)
        assert reason in lb.await_event(world, name, "ReplacementRefused")["message"]
    world.assert_settled()
    assert daemon.cloud_writes() == written
