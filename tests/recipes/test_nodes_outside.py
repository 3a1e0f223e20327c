"""docs/guides/nodes-outside.md"""

import re

import pytest

from harness import balancers as lb
from harness.cluster import PROBLEM
from harness.workstation import code_blocks
from recipes.installation import install, operators_workstation, start_pod, until_it_succeeds

pytestmark = pytest.mark.simulator_only

PAGE = "docs/guides/nodes-outside.md"
REMOVE, EXPLAIN, LABEL, EXCLUDE = code_blocks(PAGE)
[KUBELET_FLAG] = code_blocks(PAGE, "text")
ADDRESSES = [("InternalIP", "192.0.2.7")]


@pytest.fixture
def workstation(world):
    workstation = operators_workstation(world)
    install(workstation)
    return workstation


def register(world):
    """The harness stands in for a kubelet that has the page's flag, and no --cloud-provider."""
    provider_id = KUBELET_FLAG.strip().removeprefix("--provider-id=")
    return world.cluster.add_node(
        "rack-1", provider_id=provider_id, uninitialized=False, addresses=ADDRESSES, pod_cidrs=["10.159.0.0/24"]
    )


def await_weights(world, what, expected):
    __tracebackhide__ = True
    world.until_equal(what, lambda: lb.weights(world, "web"), expected)


def test_the_node_is_a_member_from_the_label_until_it_is_excluded(world, workstation):
    world.join("worker")
    register(world)
    start_pod(world)
    lb.serving(world)
    explained = until_it_succeeds(world, workstation, EXPLAIN)
    assert re.search(r"rack-1 +no +it is no server of this cloud", explained), explained
    assert lb.weights(world, "web") == {"worker": 1}

    workstation.shell(LABEL)
    await_weights(world, "it has joined", {"worker": 1, "rack-1": 1})
    world.cluster.patch_node("rack-1", {"metadata": {"labels": lb.notes({"reachable": None})}})
    lb.await_event(world, "web", "MemberOutsideTheCloud")
    assert lb.weights(world, "web") == {"worker": 1, "rack-1": 1}

    workstation.shell(EXCLUDE)
    await_weights(world, "it is drained", {"worker": 1, "rack-1": 0})
    # In place of waiting for a minute.
    world.cluster.edit_service("web", annotations=lb.notes({"drain-period": "1"}))
    await_weights(world, "it has left", {"worker": 1})
    world.assert_settled()


def test_a_node_that_registers_again_with_the_provider_id_is_left_alone(world, workstation):
    cluster = world.cluster
    [worker] = world.join("worker")
    cluster.add_node("rack-1", addresses=ADDRESSES)
    start_pod(world)
    world.node_problem("rack-1", "ServerNotIdentified")
    assert not cluster.initialised("rack-1")

    workstation.shell(REMOVE)
    registered = register(world)
    world.until_equal("only the server is routed", world.project.routes, {(worker.pod_cidr, worker.server.ipv4)})
    cluster.set_ready("rack-1", False)
    silent = cluster.node("rack-1")
    world.assert_settled()
    assert cluster.node("rack-1") == silent
    assert silent["spec"] == registered["spec"] and not cluster.condition(silent, PROBLEM)
    assert world.project.routes() == {(worker.pod_cidr, worker.server.ipv4)}
