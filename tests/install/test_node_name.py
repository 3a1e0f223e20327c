"""What docs/guides/in-tree.md says about a kubelet whose Node name changes."""

import pytest

from harness import World, chart
from harness.kubelet import Kubelet

NODE = "worker-0"
HOST = "worker-0.novalocal"
PIN = f"--hostname-override={NODE}"


@pytest.fixture
def permissions():
    return chart.permissions()


def switch_with_the_name_pinned(world: World, kubelet: Kubelet) -> None:
    cluster = world.cluster
    world.project.boot(NODE)
    # No current kubelet has the in-tree provider. This one registers as it did: untainted, under the server's name.
    kubelet.start(HOST, "--cloud-provider=", PIN, certified_as=NODE)
    uid = world.until("the Node registers", lambda: cluster.node(NODE))["metadata"]["uid"]
    world.daemon()

    earlier = len(kubelet.log)
    kubelet.start(HOST, PIN, certified_as=NODE)
    world.until("the kubelet resumes its Node", lambda: "Node was previously registered" in kubelet.log[earlier:])
    assert {name: node["metadata"]["uid"] for name, node in cluster.nodes().items()} == {NODE: uid}


def test_under_node_restriction_an_unpinned_kubelet_is_refused(world: World, kubelet: Kubelet):
    switch_with_the_name_pinned(world, kubelet)

    kubelet.start(HOST, certified_as=NODE)

    def refusals():
        return [line for line in kubelet.log.splitlines() if "Unable to register node" in line and HOST in line]

    world.until("it is refused again and again", lambda: len(refusals()) >= 5)
    assert f"node '{NODE}' cannot read '{HOST}', only its own Node object" in refusals()[-1]
    assert list(world.cluster.nodes()) == [NODE]


@pytest.mark.parametrize("lab_options", [["--no-node-authorizer"]], ids=["rbac-only"])
def test_without_node_restriction_an_unpinned_kubelet_registers_a_duplicate(world: World, kubelet: Kubelet):
    cluster = world.cluster
    switch_with_the_name_pinned(world, kubelet)

    kubelet.start(HOST, certified_as=NODE)
    world.until("the second Node is initialised", lambda: cluster.initialised(HOST))
    assert set(cluster.nodes()) == {NODE, HOST}

    def both_name_the_fix():
        return all(any(PIN in event["message"] for event in cluster.events(name)) for name in (NODE, HOST))

    world.until("both Nodes have a warning with the fix", both_name_the_fix)
