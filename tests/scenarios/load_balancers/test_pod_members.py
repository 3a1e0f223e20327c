"""Pods show no server, so the servers on the Service's record say whose their load balancer is."""

import pytest

from harness import balancers as lb
from harness import clone, rbac
from harness.balancers import notes

PODS = notes({"member-type": "pod"})
SLICES = "/apis/discovery.k8s.io/v1/namespaces/default/endpointslices"
READ_SLICES = rbac.rule("endpointslices", "list watch", "discovery.k8s.io")


def run_pod(cluster, address, node):
    endpoints = [{"addresses": [address], "nodeName": node, "targetRef": {"kind": "Pod", "name": "pod"}}]
    if cluster.api.find(f"{SLICES}/web"):
        cluster.api.patch(f"{SLICES}/web", {"endpoints": endpoints})
        return
    metadata = {"name": "web", "labels": {"kubernetes.io/service-name": "web"}}
    kind = {"apiVersion": "discovery.k8s.io/v1", "kind": "EndpointSlice", "addressType": "IPv4"}
    cluster.create(kind | {"metadata": metadata, "ports": [{"name": "tcp-80", "port": 8080}], "endpoints": endpoints})


def members(world):
    return [member["address"] for member in lb.pool(world, "web")["members"]]


def test_the_member_follows_a_pod_off_a_node_whose_kubelet_hangs(world, start):
    world.cluster.grant(READ_SLICES)
    start(nodes=2)
    run_pod(world.cluster, "10.128.0.7", "worker-0")
    lb.serving(world, annotations=PODS)
    world.assert_settled()
    world.cluster.set_ready("worker-0", False)
    run_pod(world.cluster, "10.128.1.7", "worker-1")
    world.until_equal("the member follows the pod", lambda: members(world), ["10.128.1.7"])


@pytest.mark.parametrize("balancer", ["has pods", "is gone"])
def test_a_clone_with_a_worker_of_its_own_leaves_alone_what_shows_no_server(world, start, balancer):
    world.cluster.grant(READ_SLICES)
    original, [worker] = start()
    run_pod(world.cluster, "10.128.0.7", "worker-0")
    lb.serving(world, annotations=PODS)
    original.stop()
    second = clone.copy(world, unknown=True)
    second.grant(READ_SLICES)
    second.delete_node("worker-0")
    world.project.boot("drill")
    second.add_node("drill", pod_cidrs=[worker.pod_cidr])
    run_pod(second, "10.128.0.99", "drill")
    if balancer == "is gone":
        lb.delete_by_hand(world)

    copy = world.daemon("--configure-cloud-routes=false", cluster=second)
    world.until("its worker is initialised", lambda: second.initialised("drill"))
    world.until("the Service says so", lambda: "none is a Node" in str(second.service("web")["status"]))
    world.await_refreshes(2, copy)
    assert copy.cloud_writes() == []


def test_a_clone_of_a_backup_whose_servers_were_all_replaced_leaves_the_pods_alone(world, start):
    world.cluster.grant(READ_SLICES)
    original, [old] = start()
    run_pod(world.cluster, "10.128.0.7", "worker-0")
    lb.serving(world, annotations=PODS)
    lb.await_condition(world, "web", "Owned", "True", old.server.id)
    second = clone.copy(world, unknown=True)
    [new] = world.join("new")
    world.until("it is initialised", lambda: world.cluster.initialised("new"))
    run_pod(world.cluster, "10.128.1.7", "new")
    world.until_equal("the member follows the pod", lambda: members(world), ["10.128.1.7"])
    original.stop()
    world.project.delete(old.server)

    second.grant(READ_SLICES)
    second.delete_node("worker-0")
    world.project.boot("drill")
    second.add_node("drill", pod_cidrs=[new.pod_cidr])
    run_pod(second, "10.128.1.99", "drill")
    copy = world.daemon("--configure-cloud-routes=false", cluster=second)
    world.until("the Service says so", lambda: "none is a Node" in str(second.service("web")["status"]))
    world.await_refreshes(2, copy)
    assert copy.cloud_writes() == []
