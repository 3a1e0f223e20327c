"""Octavia's limit on the size of a request, its time-outs, and the lock that it needs for a failover."""

from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

import pytest

from harness import balancers as lb
from harness import rbac
from harness.balancers import notes

SLICES = "/apis/discovery.k8s.io/v1/namespaces/default/endpointslices"
SLICE_SIZE = 1000


def set_pods(world, count, *, terminating=()):
    """Pods 0 to `count` - 1, all on one Node. Only the slices that differ are written."""
    for first in range(0, 5000, SLICE_SIZE):
        endpoints = [
            {
                "addresses": [str(ip_address("10.128.0.1") + number)],
                "nodeName": "worker-0",
                "targetRef": {"kind": "Pod", "name": f"pod-{number}"},
                "conditions": {"ready": number not in terminating, "terminating": number in terminating},
            }
            for number in range(first, min(first + SLICE_SIZE, count))
        ]
        name = f"web-{first}"
        if world.cluster.api.find(f"{SLICES}/{name}"):
            world.cluster.api.patch(f"{SLICES}/{name}", {"endpoints": endpoints})
        elif endpoints:
            metadata = {"name": name, "labels": {"kubernetes.io/service-name": "web"}}
            ports = [{"name": "tcp-80", "port": 8080}]
            slice_ = {"metadata": metadata, "addressType": "IPv4", "ports": ports, "endpoints": endpoints}
            world.cluster.api.post(SLICES, slice_)


def weights(world):
    """Of all members, once there is one pool and Octavia has nothing left to do."""
    state = world.simulator.get("/state", table=["pools", "members"])
    assert len(state["pools"]) == 1 and state["pools"][0]["listeners"]
    assert all(part["provisioning_status"] == "ACTIVE" for part in state["pools"] + state["members"])
    return {member["name"]: member["weight"] for member in state["members"]}


@pytest.mark.simulator_only
@pytest.mark.parametrize("size", [1500, pytest.param(5000, marks=pytest.mark.exhaustive)])
def test_a_pool_that_fits_no_request_is_created_grows_drains_and_shrinks(world, start, size):
    world.cluster.grant(rbac.rule("endpointslices", "list watch", "discovery.k8s.io"))
    daemon, _ = start()

    def await_members(what, count, **special):
        expected = {f"pod-{number}": 1 for number in range(count)} | special
        world.until(what, lambda: weights(world) == expected)

    set_pods(world, size - 700)
    world.cluster.add_service("web", annotations=notes({"member-type": "pod", "drain-period": "3600"}))
    world.address("web")
    assert len(weights(world)) == size - 700

    set_pods(world, size)
    await_members("it grows", size)

    leaving = range(size - 600, size)
    set_pods(world, size, terminating=leaving)
    await_members("they drain", size, **{f"pod-{number}": 0 for number in leaving})

    set_pods(world, size - 2, terminating=leaving)
    await_members("two go", size - 2, **{f"pod-{number}": 0 for number in leaving[:-2]})

    # With this many to delete, a copy of the pool takes its place, and must keep what people have set.
    [member] = [it for it in world.simulator.get("/state", table="members")["members"] if it["name"] == "pod-0"]
    balancer = lb.active(world)
    path = f"/pools/{balancer['pools'][0]['id']}/members/{member['id']}"
    lb.by_hand(world.project, balancer["id"], "PUT", path, {"member": {"weight": 7}})
    # A pool that was last seen as locked is not copied, and would lose a member singly.
    await_members("the edit is done", size - 2, **{f"pod-{number}": 0 for number in leaving[:-2]}, **{"pod-0": 7})
    world.await_refreshes()
    set_pods(world, size - 600)
    await_members("the others go", size - 600, **{"pod-0": 7})

    world.assert_settled()
    assert [write for write in daemon.cloud_writes() if write.status >= 400] == []
    assert lb.octavia_writes(daemon).count("DELETE pools/members") == 2
    assert not world.cluster.events("web", "LoadBalancerDriftRepaired")


@pytest.mark.simulator_only
def test_a_lower_limit_than_octavias_own_is_learnt_from_its_refusals(world, start):
    world.cluster.grant(rbac.rule("endpointslices", "list watch", "discovery.k8s.io"))
    start()
    set_pods(world, 1)
    lb.serving(world, annotations=notes({"member-type": "pod"}))
    world.project.behave(max_body_size=4000)
    for count in (60, 58):
        set_pods(world, count)
        world.until_equal("the members follow", lambda: len(weights(world)), count)


@pytest.mark.simulator_only
def test_a_repair_in_vain_leaves_the_lock_free_and_the_listener_in_place(world, start):
    daemon, _ = start()
    lb.serving(world)
    balancer = lb.active(world)
    listener = balancer["listeners"][0]["id"]
    # As when the amphora does not answer: Octavia holds the lock for long, and then gives up on the listener.
    world.project.behave(update_delay=3600, fail_names=["*"])
    world.project.force_status(listener, "ERROR")
    world.until("it is repaired", lambda: "PUT listeners" in lb.octavia_writes(daemon))
    world.await_refreshes(3)
    world.project.force_status(balancer["id"], "ACTIVE")

    world.await_refreshes(3)
    assert lb.octavia_writes(daemon) == [*lb.CREATION, "PUT listeners"]
    lb.await_condition(world, "web", "Configured", "False", "failover")
    lb.await_condition(world, "web", "Ready", "True")

    # The failover.
    world.project.force_status(listener, "ACTIVE")
    lb.await_condition(world, "web", "Configured", "True")


@pytest.mark.simulator_only
@pytest.mark.exhaustive
def test_no_write_follows_at_once_on_a_long_lock_that_ended_in_an_error(world, start):
    daemon, _ = start()
    lb.serving(world)
    balancer = lb.active(world)["id"]
    world.project.behave(update_delay=3600, fail_names=["*"])
    world.cluster.edit_service("web", annotations=notes({"connection-limit": "9"}))
    world.until("it is updated", lambda: "PUT listeners" in lb.octavia_writes(daemon))
    world.join("worker-1")
    world.await_refreshes(10)
    world.project.force_status(balancer, "ACTIVE")
    world.project.reset_behaviour()

    world.await_refreshes()
    assert lb.octavia_writes(daemon) == [*lb.CREATION, "PUT listeners"]
    world.until_equal("the Node joins later", lambda: set(lb.weights(world, "web")), {"worker-0", "worker-1"})
    lb.await_condition(world, "web", "Configured", "True")


@pytest.mark.simulator_only
def test_a_long_lock_is_slow_at_first_and_stuck_only_past_octavias_time_outs(world, start):
    start()
    lb.serving(world)
    balancer = lb.active(world)["id"]

    def lock_for(minutes):
        since = datetime.now(UTC) - timedelta(minutes=minutes)
        status = {"status": "PENDING_UPDATE", "updated_at": since.strftime("%Y-%m-%dT%H:%M:%S")}
        world.simulator.put(f"/loadbalancers/{balancer}/status", status)

    lock_for(minutes=10)
    world.until("it is said", lambda: "PENDING_UPDATE" in str(world.cluster.service("web")["status"]))
    assert world.cluster.condition(world.cluster.service("web"), "LoadBalancerReady")["status"] == "True"
    lb.await_event(world, "web", "LoadBalancerSlow")
    world.assert_settled()

    lock_for(minutes=45)
    assert lb.await_condition(world, "web", "Ready", "False")["reason"] == "LoadBalancerPending"
    world.project.force_status(balancer, "ACTIVE")
    lb.await_condition(world, "web", "Ready", "True", "is active")
