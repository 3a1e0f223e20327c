"""What Nodes that come, stop and go cost the clients of a Service."""

from contextlib import suppress

import pytest

from harness.balancers import notes
from harness.cluster import DISRUPTED, EXCLUDED
from traffic.endpoints import place_pods
from traffic.hosts import addresses

AUTOSCALER = {"key": "ToBeDeletedByClusterAutoscaler", "effect": "NoSchedule"}
# A Node that is drained goes after this time at the latest, even if it is still a member.
SECONDS_TO_DRAIN = 60
# The `preStop` pause of an evicted pod. Its Node is switched off afterwards.
SECONDS_TO_STOP = 15
# From then until the Node is deleted.
SECONDS_TO_DELETE = 5
# How long a Node that has died is left in place.
SECONDS_DEAD = 45
SECONDS_UNREADY = 10


@pytest.mark.parametrize("count", [1, 2])
def test_nodes_that_join_get_traffic_and_no_connection_is_lost(site, count):
    site.start()
    address = site.serve()
    joining = site.boot_nodes([f"new-{number}" for number in range(count)])
    with site.measuring("A Node joins" if count == 1 else "Two Nodes join together", address) as traffic:
        site.join(*joining)
        site.world.until_equal("they are members", site.members, addresses(site.nodes + joining))
        # kube-proxy shows a pod on another Node the address of the Node that the connection came through.
        site.world.until(
            "they get traffic", lambda: addresses(joining) <= {connection.peer for connection in traffic.answered}
        )
    assert not traffic.failed and not traffic.broken


@pytest.mark.core
def test_a_drained_node_leaves_the_pool_and_no_new_connection_fails(site):
    site.start({} if site.go_binary else {"drain-period": "3s"})
    address = site.serve()
    leaving, *staying = site.nodes
    site.undo.callback(site.cluster.patch_node, leaving.name, {"spec": {"taints": None}})
    site.undo.callback(leaving.link_up)
    with site.measuring("A Node is drained, and then goes", address) as traffic:
        site.cluster.patch_node(leaving.name, {"spec": {"taints": [AUTOSCALER]}})
        place_pods(site.cluster, "web", staying)
        with suppress(TimeoutError):
            site.world.until_equal("it has left the pool", site.members, addresses(staying), SECONDS_TO_DRAIN)
            traffic.await_run(
                "it gets nothing", lambda connection: connection.peer != leaving.ipv4 and connection.pod != leaving.name
            )
        leaving.link_down()
    assert not traffic.failed and site.members() == addresses(staying)


def test_a_new_node_gets_no_traffic_before_it_is_ready(site):
    site.start()
    address = site.serve()
    [new] = site.boot_nodes(["new"])
    with site.measuring(f"A new Node is not Ready for {SECONDS_UNREADY} s", address) as traffic:
        site.register(new, ready=False, reports=True)
        traffic.go_on_for(SECONDS_UNREADY)
        site.start_kube_proxy(new)
        site.cluster.set_ready(new.name, True)
        site.world.until("it gets traffic", lambda: new.ipv4 in {connection.peer for connection in traffic.answered})
    assert not traffic.failed and not traffic.broken


@pytest.mark.parametrize("policy", ["Cluster", "Local"])
def test_no_new_connection_fails_while_all_nodes_are_replaced(site, policy):
    """As Karpenter does it. The label stands for a deletion, which could not be undone for the next scenario."""
    site.start({"create-monitor": True} if site.go_binary else {})
    address = site.serve(externalTrafficPolicy=policy)
    replacements = site.boot_nodes([f"new-{number}" for number in range(len(site.nodes))])
    with_pods = list(site.nodes)
    with site.measuring(f"All Nodes are replaced, `{policy}`", address) as traffic:
        for old, new in zip(site.nodes, replacements, strict=True):
            site.join(new)
            site.cluster.set_taint(old.name, DISRUPTED)
            site.undo.callback(site.cluster.set_taint, old.name, DISRUPTED, False)
            with_pods = [*with_pods[1:], new]
            place_pods(site.cluster, "web", with_pods, terminating=[old])
            traffic.go_on_for(SECONDS_TO_STOP)

            place_pods(site.cluster, "web", with_pods)
            old.link_down()
            site.undo.callback(old.link_up)
            traffic.go_on_for(SECONDS_TO_DELETE)
            site.cluster.patch_node(old.name, {"metadata": {"labels": {EXCLUDED: ""}}})
            site.undo.callback(site.cluster.patch_node, old.name, {"metadata": {"labels": {EXCLUDED: None}}})
    assert not traffic.failed and {node.name for node in replacements} <= traffic.pods


@pytest.mark.parametrize("members", ["node", pytest.param("pod", marks=pytest.mark.ours_only)])
def test_no_connection_is_lost_while_the_control_plane_hears_no_node(site, members):
    site.start()
    address = site.serve(annotations=notes({"member-type": members}))
    title = f"Every Node seems unready for {SECONDS_UNREADY} s{', with pods as members' if members == 'pod' else ''}"
    with site.measuring(title, address) as traffic:
        for node in site.nodes:
            site.cluster.set_ready(node.name, False)
            site.undo.callback(site.cluster.set_ready, node.name, True)
        # With Nodes as members, it is kube-proxy that would drop the traffic to unready pods.
        if members == "pod":
            place_pods(site.cluster, "web", [], unready=site.nodes)
        traffic.go_on_for(SECONDS_UNREADY)

        # The kubelets report their Nodes first, and their pods later.
        for node in site.nodes:
            site.cluster.set_ready(node.name, True)
        traffic.go_on_for(3)
        place_pods(site.cluster, "web", site.nodes)
    assert not traffic.failed and not traffic.broken


def die(site, node):
    """Kubernetes notices at once here. A real cluster takes most of a minute to mark the Node."""
    node.link_down()
    site.undo.callback(node.link_up)
    place_pods(site.cluster, "web", [other for other in site.nodes if other is not node])
    site.cluster.set_ready(node.name, False)
    site.undo.callback(site.cluster.set_ready, node.name, True)


def test_a_stopped_server_gets_no_connection_until_it_runs_again(site):
    site.start({"create-monitor": False})
    address = site.serve()
    dead = site.nodes[-1]
    with site.measuring(f"A server is stopped for {SECONDS_DEAD} s, without a monitor", address) as traffic:
        site.project.stop(dead.server)
        try:
            die(site, dead)
            traffic.go_on_for(SECONDS_DEAD)
        finally:
            site.project.start(dead.server)
    dead.link_up()
    site.cluster.set_ready(dead.name, True)
    site.world.until("it has no taint", lambda: not site.cluster.taints(dead.name))
    site.world.until_equal("it is a member again", site.members, addresses(site.nodes))
    assert traffic.failed[-1].time - traffic.failed[0].time < 10


def test_the_default_monitor_takes_out_a_node_that_dies_without_a_word_from_nova(site):
    site.start()
    address = site.serve()
    with site.measuring(f"A Node is dead for {SECONDS_DEAD} s, and Nova does not know", address) as traffic:
        die(site, site.nodes[-1])
        traffic.go_on_for(SECONDS_DEAD)
    assert not any(connection.error for connection in traffic.new[-50:])
