"""The series on which the chart's alerts rest are there when something is wrong."""

from urllib.parse import parse_qs

import pytest

from harness import balancers as lb
from harness.daemon import OPEN_METRICS

pytestmark = pytest.mark.simulator_only


@pytest.mark.parametrize("service", ["nova", "octavia"])
def test_the_inventory_ages_on_a_leader_that_has_never_read_it(world, service):
    world.join("worker")
    world.cluster.add_service("web")
    lb.fault(world, service=service, action="error", status=500)
    daemon = world.daemon(OPEN_METRICS, secure_port=True)

    three_periods = 6
    world.until("the age grows", lambda: daemon.metric("inventory_age_seconds") > three_periods)
    world.simulator.delete("/faults")
    world.until("it is fresh", lambda: daemon.metric("inventory_age_seconds") < three_periods)


def test_a_load_balancer_whose_deletion_never_ends_is_counted_as_pending(world):
    world.join("worker")
    daemon = world.daemon(OPEN_METRICS, secure_port=True)
    lb.serving(world)
    world.simulator.put("/behaviour", {"delete_delay": 3600})
    world.cluster.delete_service("web")
    world.until("it has been pending for a while", lambda: daemon.metric("load_balancer_oldest_pending_seconds") > 4)
    assert daemon.metric('load_balancers{state="PENDING_DELETE"}') == 1


def test_what_is_held_back_or_not_routed_has_a_series_until_that_ends(world):
    cluster = world.cluster
    world.join("worker")
    daemon = world.daemon(OPEN_METRICS, secure_port=True)
    lb.serving(world)

    foreign = lb.hand_made(world.project, "theirs", tags=["occm.owner=another-cluster"])
    cluster.add_service("claimant", annotations=lb.notes({"load-balancer-id": foreign["id"]}))
    held = 'service_held_back{namespace="default",name="claimant",reason="LoadBalancerNotOurs"}'
    world.until("the Service is held back", lambda: daemon.metric(held))

    lb.fault(world, service="neutron", method="PUT", path="routers", action="error", status=500)
    world.join("late")
    world.until("the Node is not routed", lambda: daemon.metric('node_not_routed{node="late"}'))

    world.await_refreshes()
    refreshes, seen = daemon.refreshes(), set()

    def a_plugin_overwrites_the_condition():
        up = {"type": "NetworkUnavailable", "status": "False", "reason": "CalicoIsUp"}
        strategic = {"Content-Type": "application/strategic-merge-patch+json"}
        cluster.api.call("PATCH", "/api/v1/nodes/late/status", {"status": {"conditions": [up]}}, headers=strategic)
        seen.add('node_not_routed{node="late"}' in daemon.https().request("GET", "/metrics").text)
        return daemon.refreshes() >= refreshes + 3

    world.until("it has done so for three refreshes", a_plugin_overwrites_the_condition)
    assert seen == {True}

    world.simulator.delete("/faults")
    lb.delete_services(world, "claimant")

    def troubles():
        lines = daemon.https().request("GET", "/metrics").text.splitlines()
        return [line for line in lines if 'name="claimant"' in line or "node=" in line]

    world.until_equal("the series have gone", troubles, [])


def test_quotas_are_counted_from_the_inventory_and_outlast_a_failed_read(world):
    world.admin.octavia.put(f"/quotas/{world.project.id}", {"quota": {"load_balancer": 5, "member": 5}})
    world.join("worker")
    daemon = world.daemon(OPEN_METRICS, "--cloud-resync-period=300ms", secure_port=True)
    lb.serving(world)
    members = 'quota_used{api="octavia",resource="member"}'
    world.until("the member is counted", lambda: daemon.metric(members) == 1)

    def await_a_whole_read():
        def reads():
            return sum(request.path.endswith("/details") for request in daemon.requests())

        before = reads()
        world.until("a read has ended and the next has begun", lambda: reads() >= before + 2)

    def lists():
        return sum(parse_qs(request.query).get("fields") == ["id", "members"] for request in daemon.requests())

    world.assert_settled()
    before = lists()
    await_a_whole_read()
    assert lists() == before

    lb.fault(world, service="octavia", path="/quotas/", action="error", status=400)
    await_a_whole_read()
    assert daemon.metric(members) == 1
