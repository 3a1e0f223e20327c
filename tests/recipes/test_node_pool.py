"""docs/guides/node-pool.md. The weights show who gets new connections; tests/traffic/test_nodes.py sends real ones."""

import re

import pytest

from harness import balancers as lb
from harness.workstation import code_blocks
from recipes.installation import install, operators_workstation, start_pod, until_it_succeeds

pytestmark = pytest.mark.simulator_only

PAGE = "docs/guides/node-pool.md"
RESTART, STATUS, DRAIN, EXPLAIN, DELETE_SERVERS, DELETE_NODES = code_blocks(PAGE)
[DRAIN_TAINT] = code_blocks(PAGE, "ini")
ALL_SERVE = {"old-1": 1, "old-2": 1, "new-1": 1, "new-2": 1}
OLD_ARE_DRAINED = ALL_SERVE | {"old-1": 0, "old-2": 0}


@pytest.fixture
def workstation(world):
    """After step 1."""
    workstation = operators_workstation(world)
    install(workstation)
    conf = workstation.home / "cloud.conf"
    conf.write_text(conf.read_text().replace("[LoadBalancer]\n", DRAIN_TAINT))
    workstation.shell(RESTART)
    return workstation


def join(world, pool):
    return world.join(f"{pool}-1", f"{pool}-2", labels={"pool": pool})


def await_weights(world, what, expected):
    __tracebackhide__ = True
    world.until_equal(what, lambda: lb.weights(world, "web"), expected)


def test_the_old_nodes_lose_their_traffic_before_they_go(world, workstation):
    old = join(world, "old")
    start_pod(world)
    address = lb.serving(world)
    new = join(world, "new")
    await_weights(world, "both pools serve", ALL_SERVE)
    assert "4 up" in until_it_succeeds(world, workstation, STATUS)

    workstation.shell(DRAIN)
    await_weights(world, "the old pool is drained", OLD_ARE_DRAINED)
    assert re.search(r"web +yes ", until_it_succeeds(world, workstation, EXPLAIN))
    # In place of waiting for a minute.
    world.cluster.edit_service("web", annotations=lb.notes({"drain-period": "1"}))
    world.until("old-1 is no member", lambda: re.search(r"web +no ", workstation.shell(EXPLAIN)))
    await_weights(world, "only the new pool is left", {"new-1": 1, "new-2": 1})

    # The harness stands in for the `openstack` client, and the kubelets end with their servers.
    assert DELETE_SERVERS.split() == ["openstack", "server", "delete", "--wait", *(worker.name for worker in old)]
    world.project.delete(*(worker.server for worker in old))
    for worker in old:
        world.cluster.heartbeats.stop(worker.name)
    workstation.shell(DELETE_NODES)
    routes = {(worker.pod_cidr, worker.server.ipv4) for worker in new}
    world.until_equal("only the new pool is routed", world.project.routes, routes)
    assert set(world.cluster.nodes()) == {"new-1", "new-2"}
    assert world.address("web") == lb.attached(world) == address
    world.assert_settled()


def test_under_local_the_old_nodes_serve_until_a_new_one_has_a_pod_and_again_once_uncordoned(world, workstation):
    names = [worker.name for worker in join(world, "old") + join(world, "new")]
    start_pod(world)
    # A Node that joins later would have no weight until its first probes.
    world.until("the Nodes are initialised", lambda: world.cluster.initialised(*names))
    lb.serving(world, externalTrafficPolicy="Local")
    await_weights(world, "both pools serve", ALL_SERVE)
    world.until("the members are probed", lambda: lb.pool(world, "web")["healthmonitor"])
    members = {member["name"]: member["id"] for member in lb.pool(world, "web")["members"]}

    def probe_finds(node, status):
        """No pod runs here, so the simulator is told what the monitor would find."""
        world.simulator.put(f"/members/{members[node]}/status", {"operating_status": status})

    probe_finds("new-1", "ERROR")
    probe_finds("new-2", "ERROR")
    workstation.shell(DRAIN)
    world.await_refreshes(2)
    assert lb.weights(world, "web") == ALL_SERVE

    probe_finds("new-1", "ONLINE")
    await_weights(world, "the old pool is drained", OLD_ARE_DRAINED)

    # A Node that returns waits for its probes too.
    world.cluster.edit_service("web", annotations=lb.QUICK_PROBES)
    workstation.shell("kubectl uncordon --selector pool=old")
    await_weights(world, "the old pool is back", ALL_SERVE)
