"""The shutdown taint, and when a Node is deleted and when it is not."""

import pytest

from harness import World, rbac
from harness.cluster import SHUTDOWN
from harness.waiting import PATIENCE

STORED_SERVER = "node.openstack.org/server-id"
# Only the poll of the Nodes that are not Ready may find anything.
NO_REFRESH = ("--cloud-resync-period=1h", "--node-status-update-frequency=1h", "--node-monitor-period=1s")
NO_DELETION = rbac.granted("narrow", [rbac.rule("nodes nodes/status services events", "get list watch patch create")])


def within(world: World, seconds: float) -> float:
    """Beside other scenarios, one call to the real services can take most of a promised time."""
    return PATIENCE if world.cloud.is_real else seconds


def outlast_a_deletion(world: World) -> None:
    """Four refreshes take longer than the two reads that a deletion needs."""
    world.await_refreshes(4)


@pytest.mark.real
@pytest.mark.core
def test_a_stopped_server_taints_its_node_and_a_deleted_one_takes_it_along(world: World):
    cluster = world.cluster
    project = world.project
    stopped, doomed, still_ready = world.join("stopped", "doomed", "still-ready")
    metal = project.boot("metal-3")
    cluster.add_node("metal-3", uninitialized=False)
    cluster.add_node("never-matched", uninitialized=False, ready=False)
    daemon = world.daemon(*NO_REFRESH)
    world.until("the Nodes are routed", lambda: len(project.routes()) == 3)
    world.until("the match is stored", lambda: cluster.node("metal-3")["metadata"]["annotations"][STORED_SERVER])
    assert "providerID" not in cluster.node("metal-3")["spec"]
    uid = cluster.node("doomed")["metadata"]["uid"]

    daemon.stop()
    project.delete(metal)
    daemon.start()
    for name in ("stopped", "doomed", "metal-3"):
        cluster.set_ready(name, False)
    project.stop(stopped.server)
    world.until_equal(
        "the shutdown taint comes", lambda: cluster.taints("stopped"), {SHUTDOWN}, timeout=within(world, 15)
    )
    project.delete(doomed.server, still_ready.server)
    kept = {"stopped", "still-ready", "never-matched"}
    world.until_equal("two Nodes are deleted", lambda: set(cluster.nodes()), kept, timeout=within(world, 45))

    reads = [call.time for call in daemon.requests() if call.path.endswith(doomed.server.id) and call.status == 404]
    assert len(reads) >= 2 and reads[-1] - reads[0] > 3
    (event,) = world.until("the deletion is announced", lambda: cluster.events("doomed", "DeletingNode"))
    assert event["source"]["component"] == "cloud-node-lifecycle-controller"
    deletions = {call.name: call.body for call in cluster.writes() if call.verb == "delete"}
    # Older API servers leave the options of a deletion out of the audit log.
    if cluster.plane.minor_version >= 25:
        assert deletions["doomed"]["preconditions"]["uid"] == uid
    world.node_problem("never-matched", "ServerNotIdentified")
    world.until("the route goes", lambda: (doomed.pod_cidr, doomed.server.ipv4) not in project.routes())

    cluster.set_ready("stopped", True)
    world.until_equal("the shutdown taint goes", lambda: cluster.taints("stopped"), set())
    daemon.flags.append(world.quick_refresh)
    daemon.restart()
    world.assert_settled()
    assert set(cluster.nodes()) == kept


@pytest.mark.real
def test_credentials_for_another_project_delete_nothing_even_after_a_restart(world: World):
    cluster = world.cluster
    project = world.project
    (seen,) = world.join("seen")
    daemon = world.daemon()
    world.until("the first Node is routed", project.routes)
    daemon.stop()
    unseen = project.boot("unseen")
    cluster.add_node("unseen", uninitialized=False, provider_id=unseen.provider_id, ready=False)
    cluster.set_ready("seen", False)

    daemon.write_cloud_conf(project.cloud_conf({"Global": world.new_project().login_section()}))
    daemon.start()
    for name in ("seen", "unseen"):
        world.node_problem(name, "WrongProject")
    daemon.restart()
    outlast_a_deletion(world)
    assert set(cluster.nodes()) == {"seen", "unseen"}
    assert project.routes() == {(seen.pod_cidr, seen.server.ipv4)}
    assert len(cluster.events(reason="WrongProject")) == 2
    assert "will not be deleted" in daemon.log
    world.assert_settled()


def test_a_namesake_in_another_project_does_not_vouch_for_the_wrong_credentials(world: World):
    cluster = world.cluster
    staging = world.new_project()
    cluster.add_node("old", uninitialized=False, provider_id=world.project.boot("old").provider_id, ready=False)
    staging.boot("new")
    cluster.add_node("new")
    world.daemon(conf={"Global": staging.login_section()})
    world.node_problem("new", "ServerNotIdentified")
    outlast_a_deletion(world)
    assert set(cluster.nodes()) == {"old", "new"} and "providerID" not in cluster.node("new")["spec"]
    world.assert_settled()


def test_a_mistyped_provider_id_is_reported_and_a_server_that_died_before_joining_takes_its_node(world: World):
    cluster = world.cluster
    project = world.project
    world.join("witness")
    alive = project.boot("alive")
    dead = project.boot("dead")
    project.delete(dead)
    cluster.add_node("alive", provider_id=alive.provider_id[:-1], system_uuid=alive.id, ready=False)
    cluster.add_node("dead", provider_id=dead.provider_id, system_uuid=dead.id, ready=False)
    world.daemon()
    assert f"runs on server {alive.id}" in world.node_problem("alive", "ServerNotFound")
    world.until_equal("one Node is deleted", lambda: set(cluster.nodes()), {"witness", "alive"})
    world.assert_settled()
    assert "alive" in cluster.nodes()


@pytest.mark.simulator_only
def test_a_lying_nova_deletes_nothing_and_a_true_mass_deletion_completes(world: World):
    cluster = world.cluster
    workers = world.join(*(f"pool-{number}" for number in range(10)), ready=False)
    daemon = world.daemon("--node-monitor-period=1s")
    world.until("all are routed", lambda: len(world.project.routes()) == len(workers))
    before = len(daemon.requests())
    world.await_refreshes()
    polls = [call for call in daemon.requests()[before:] if call.service == "nova"]
    assert all(call.path.endswith("/servers/detail") for call in polls), "they are polled together"

    fault = {"service": "nova", "user_agent": daemon.user_agent, "times": None}
    world.simulator.post(
        "/faults", fault | {"path": "detail", "action": "reply", "status": 200, "body": {"servers": []}}
    )
    world.simulator.post("/faults", fault | {"path": workers[0].server.id, "action": "html", "status": 404})
    world.simulator.post("/faults", fault | {"path": workers[1].server.id, "action": "error", "status": 503})
    world.simulator.post(
        "/faults", fault | {"path": workers[2].server.id, "action": "error", "status": 404, "times": 1}
    )
    outlast_a_deletion(world)
    assert len(cluster.nodes()) == len(world.project.routes()) == len(workers)
    assert all(fault["fired"] for fault in world.simulator.get("/faults"))

    # With every server gone, only what the Nodes record shows that this is the right project.
    daemon.stop()
    world.simulator.delete("/faults")
    world.project.delete(*(worker.server for worker in workers))
    daemon.start()
    world.until_equal("all Nodes are deleted", cluster.nodes, {})
    world.until_equal("all routes go", world.project.routes, set())
    world.assert_settled()


@pytest.mark.real
def test_a_node_whose_server_was_replaced_is_reported_kept_and_not_routed_to_a_stranger(world: World):
    cluster = world.cluster
    project = world.project
    (worker,) = world.join("worker")
    daemon = world.daemon("--node-monitor-period=1s")
    world.until("the Node is routed", project.routes)
    daemon.stop()
    project.delete(worker.server)
    stranger = project.boot("stranger", networks=[{"uuid": project.network.id, "fixed_ip": worker.server.ipv4}])
    # The kubelet of a new server of the same name carries on with the old Node.
    successor = project.boot("worker")
    cluster.api.patch("/api/v1/nodes/worker/status", {"status": {"nodeInfo": {"systemUUID": successor.id}}})
    daemon.start()
    assert successor.id in world.node_problem("worker", "ServerReplaced")
    world.until_equal("the route goes", project.routes, set())
    assert project.address_pairs(stranger) == set()

    cluster.set_ready("worker", False)
    outlast_a_deletion(world)
    assert "worker" in cluster.nodes()
    project.delete(successor)
    world.until_equal("the Node goes with its second server", cluster.nodes, {})
    world.assert_settled()


@pytest.mark.simulator_only
def test_a_404_from_nova_deletes_no_node_whose_port_is_active_or_whose_kubelet_reports(world: World):
    cluster = world.cluster
    plugged, reporting = world.join("plugged", "reporting")
    daemon = world.daemon("--node-monitor-period=1s")
    world.until("the Nodes are initialised", lambda: cluster.initialised("plugged", "reporting"))
    fault = {"service": "nova", "user_agent": daemon.user_agent, "times": None}
    empty = {"path": "detail", "action": "reply", "status": 200, "body": {"servers": []}}
    world.simulator.post("/faults", fault | empty)
    world.simulator.post("/faults", fault | {"path": plugged.server.id, "action": "error", "status": 404})
    cluster.set_ready("plugged", False)
    cluster.set_ready("reporting", False, reports=True)
    world.project.delete(reporting.server)
    assert "as ACTIVE" in world.node_problem("plugged", "ServerNotFound")
    outlast_a_deletion(world)
    assert set(cluster.nodes()) == {"plugged", "reporting"}


@pytest.mark.parametrize("permissions", [NO_DELETION])
def test_a_refused_deletion_is_reported_and_backs_off(world: World):
    (worker,) = world.join("worker", ready=False)
    world.daemon("--controllers=cloud-node,cloud-node-lifecycle", "--cloud-resync-period=1s")
    world.until("the Node is initialised", lambda: world.cluster.initialised("worker"))
    world.project.delete(worker.server)

    def attempts():
        return [call.time for call in world.cluster.writes() if call.verb == "delete"]

    times = world.until("it has been tried four times", lambda: len(attempts()) >= 4 and attempts())
    assert times[3] - times[2] > 2.5, "a refresh cut the pause short"
    (event,) = world.cluster.events("worker", "DeletingNodeFailed")
    assert "403" in event["message"]
