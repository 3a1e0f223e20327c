"""The real controller manager and scheduler put the pod on every kind of control plane, and on no worker."""

import json

import pytest

from harness import Cluster, control_plane
from harness.chart import CHART, NAME, REPOSITORY
from harness.waiting import until

ROLE = "node-role.kubernetes.io/"
# Name to labels and taints, besides the uninitialized one.
CONTROL_PLANES = {
    "rke1": (
        {f"{ROLE}controlplane": "true", f"{ROLE}etcd": "true"},
        [(f"{ROLE}etcd", "true", "NoExecute"), (f"{ROLE}controlplane", "true", "NoSchedule")],
    ),
    "kubeadm": ({f"{ROLE}control-plane": ""}, [(f"{ROLE}control-plane", "", "NoSchedule")]),
    "kubeadm-no-cni": ({f"{ROLE}control-plane": ""}, [(f"{ROLE}control-plane", "", "NoSchedule")]),
    "rke2": ({f"{ROLE}control-plane": "true"}, [("CriticalAddonsOnly", "true", "NoExecute")]),
    "openshift": ({f"{ROLE}master": ""}, [(f"{ROLE}master", "", "NoSchedule")]),
}
OTHERS = {
    "worker": ({f"{ROLE}worker": "true"}, []),
    "unlabelled": ({}, []),
    "rke1-etcd": ({f"{ROLE}etcd": "true"}, [(f"{ROLE}etcd", "true", "NoExecute")]),
}
DAEMON_SET = f"/apis/apps/v1/namespaces/kube-system/daemonsets/{NAME}"


@pytest.fixture
def cluster(tmp_path):
    with control_plane.running(tmp_path / "kubernetes", "--controllers") as plane:
        cluster = Cluster(plane, [])
        for name, (labels, taints) in (CONTROL_PLANES | OTHERS).items():
            listed = [{"key": key, "value": value, "effect": effect} for key, value, effect in taints]
            cluster.add_node(name, labels=labels | {"kubernetes.io/os": "linux"}, taints=listed)
            room = {"cpu": "2", "memory": "4Gi", "pods": "110"}
            cluster.api.patch(f"/api/v1/nodes/{name}/status", {"status": {"capacity": room, "allocatable": room}})
        no_cni = {"type": "Ready", "status": "False", "reason": "KubeletNotReady"}
        cluster.api.patch("/api/v1/nodes/kubeadm-no-cni/status", {"status": {"conditions": [no_cni]}})
        until(
            "the Node without a CNI is tainted",
            lambda: "node.kubernetes.io/not-ready" in cluster.taints("kubeadm-no-cni"),
        )
        yield cluster


def assert_pods_on(cluster: Cluster, nodes) -> None:
    def placed():
        daemon_set = cluster.api.get(DAEMON_SET)
        assert daemon_set["status"]["observedGeneration"] == daemon_set["metadata"]["generation"]
        assert daemon_set["status"]["desiredNumberScheduled"] == len(nodes), daemon_set["status"]
        pods = [pod for pod in cluster.api.get("/api/v1/pods")["items"] if "deletionTimestamp" not in pod["metadata"]]
        assert sorted(pod["spec"]["nodeName"] for pod in pods) == sorted(nodes)
        return True

    until(f"pods are on {sorted(nodes)} alone", placed)


def test_the_chart_and_the_manifests_reach_all_five_control_planes_and_no_worker(cluster: Cluster):
    run = cluster.plane.run

    def remove_pods():
        until("the DaemonSet is gone", lambda: cluster.api.find(DAEMON_SET) is None)
        cluster.api.delete("/api/v1/namespaces/kube-system/pods", gracePeriodSeconds=0)

    for node_selector, nodes in [
        ({}, CONTROL_PLANES),
        # As in the Go controller's chart, an entry narrows the default, unless that is dropped.
        ({"kubernetes.io/os": "linux"}, CONTROL_PLANES),
        ({f"{ROLE}control-plane": None, f"{ROLE}worker": "true"}, ["worker"]),
    ]:
        values = json.dumps({"nodeSelector": node_selector})
        run("helm", "install", "occm", CHART, "--namespace=kube-system", "--values=-", stdin=values)
        assert_pods_on(cluster, nodes)
        run("helm", "uninstall", "occm", "--namespace=kube-system")
        remove_pods()

    run("kubectl", "apply", "-k", REPOSITORY / "manifests")
    assert "heartbeats" in run("kubectl", "get", "rolebindings", "--namespace=kube-node-lease")
    assert_pods_on(cluster, CONTROL_PLANES)
