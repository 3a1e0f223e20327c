"""Members follow Nodes that come, stop and go. tests/traffic/test_nodes.py counts what that costs the clients."""

import pytest

from harness import balancers as lb
from harness.commands import Commands

REACHABLE = "loadbalancer.openstack.org/reachable"


def await_weights(world, what, expected):
    __tracebackhide__ = True
    world.until_equal(what, lambda: lb.weights(world, "web"), expected)


def test_karpenters_taint_a_configured_taint_and_a_cordon_drain_a_node(world, start):
    drain_taints = "example.com/retiring, node.kubernetes.io/unschedulable"
    start({"LoadBalancer": {"drain-taint": drain_taints}}, nodes=4)
    lb.serving(world)

    world.cluster.set_taint("worker-0", "example.com/unrelated")
    world.cluster.set_taint("worker-1", "karpenter.sh/disrupted")
    world.cluster.set_taint("worker-2", "example.com/retiring")
    await_weights(world, "two are drained", {"worker-0": 1, "worker-1": 0, "worker-2": 0, "worker-3": 1})
    world.cluster.patch_node("worker-3", {"spec": {"unschedulable": True}})
    await_weights(world, "so is the third", {"worker-0": 1, "worker-1": 0, "worker-2": 0, "worker-3": 0})
    world.cluster.patch_node("worker-3", {"spec": {"unschedulable": None}})
    await_weights(world, "it is back", {"worker-0": 1, "worker-1": 0, "worker-2": 0, "worker-3": 1})


def test_the_signs_of_a_lost_node_and_of_cluster_api_and_gardener_drain_it_with_nothing_set(world, start):
    start(nodes=5)
    lb.serving(world)

    world.cluster.set_taint("worker-1", "node.kubernetes.io/out-of-service")
    # A rollout taints all old Nodes at once, and cordons the one whose turn it is.
    for name in ("worker-0", "worker-2"):
        world.cluster.set_taint(name, "node.cluster.x-k8s.io/outdated-revision")
    world.cluster.set_taint("worker-3", "deployment.machine.sapcloud.io/prefer-no-schedule")
    for name in ("worker-2", "worker-3"):
        world.cluster.patch_node(name, {"spec": {"unschedulable": True}})
    terminating = {"type": "Terminating", "status": "True", "reason": "ScaleDown"}
    conditions = [*world.cluster.node("worker-4")["status"]["conditions"], terminating]
    world.cluster.api.patch("/api/v1/nodes/worker-4/status", {"status": {"conditions": conditions}})
    await_weights(world, "four are drained", {"worker-0": 1} | {f"worker-{number}": 0 for number in range(1, 5)})


@pytest.mark.real
def test_a_node_whose_server_is_down_is_out_until_it_runs_without_a_refresh(world, start):
    _, [first, second] = start(None, "--cloud-resync-period=1h", nodes=2)
    lb.serving(world)
    assert lb.active(world)["pools"][0]["healthmonitor"]["type"] == "TCP"

    world.project.act(first.server, {"pause": None}, "PAUSED")
    world.cluster.set_ready(first.name, False)
    await_weights(world, "the paused one is out", {second.name: 1})
    world.project.act(first.server, {"unpause": None}, "ACTIVE")
    world.cluster.set_ready(first.name, True)
    await_weights(world, "it is back", {first.name: 1, second.name: 1})

    # This time Nova hears of it last.
    world.cluster.set_ready(second.name, False)
    world.project.stop(second.server)
    await_weights(world, "the stopped one is out", {first.name: 1})


@pytest.mark.simulator_only
def test_an_unready_node_leaves_on_novas_word_that_it_is_deleted_and_not_because_a_list_lacks_it(world, start):
    # The Nodes stay, as the controller that would delete them is off.
    daemon, [_, unlisted, deleted] = start(None, "--controllers=*,-cloud-node-lifecycle", nodes=3)
    lb.serving(world)
    written = lb.octavia_writes(daemon)

    # Or a direct read would correct the list at once.
    lb.fault(world, method="GET", path=f"/servers/{unlisted.server.id}", action="error", status=503)
    lb.fault(world, method="GET", path="/servers/detail", action="reply", status=200, body={"servers": []})
    world.cluster.set_ready(unlisted.name, False)
    world.await_refreshes(3)
    assert lb.octavia_writes(daemon) == written
    world.simulator.delete("/faults")

    world.simulator.put(f"/servers/{deleted.server.id}/status", {"status": "SOFT_DELETED"})
    world.cluster.set_ready(deleted.name, False)
    await_weights(world, "only the deleted one is out", {"worker-0": 1, unlisted.name: 1})


def test_no_pool_changes_while_all_nodes_are_unready_and_a_new_one_joins_once_it_is_ready(world, start):
    daemon, workers = start(nodes=2)
    lb.serving(world)
    written = lb.octavia_writes(daemon)

    world.join("new", ready=False, reports=True)
    for worker in workers:
        world.cluster.set_ready(worker.name, False)
    world.until("it is initialised", lambda: world.cluster.initialised("new"))
    world.await_refreshes(2)
    assert lb.octavia_writes(daemon) == written

    for name in ("worker-0", "new"):
        world.cluster.set_ready(name, True)
    await_weights(world, "it has joined", {"worker-0": 1, "worker-1": 1, "new": 1})


def test_a_node_outside_the_cloud_is_a_member_only_with_the_label(world, start):
    daemon, _ = start()
    elsewhere = {"uninitialized": False, "provider_id": "aws:///eu-west-1a/i-0123"}
    world.cluster.add_node("elsewhere", addresses=[("InternalIP", "192.168.7.7")], **elsewhere)
    lb.serving(world)
    await_weights(world, "it is left out", {"worker-0": 1})

    daemon.stop()
    world.cluster.patch_node("elsewhere", {"metadata": {"labels": {REACHABLE: "true"}}})
    assert "192.168.7.7" in Commands(world).run("plan", "--configure-cloud-routes=false", exits=2).stdout
    daemon.start()
    await_weights(world, "it has joined", {"worker-0": 1, "elsewhere": 1})

    # So it is after a swap from a controller that made every Node a member.
    written = lb.octavia_writes(daemon)
    world.cluster.patch_node("elsewhere", {"metadata": {"labels": {REACHABLE: None}}})
    lb.await_event(world, "web", "MemberOutsideTheCloud")
    assert lb.octavia_writes(daemon) == written
