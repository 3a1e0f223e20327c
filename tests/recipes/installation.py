"""What the recipes begin with: the chart, installed by Helm with the operator's own Secret."""

import base64

import yaml

from harness import Cluster, Daemon, World, chart
from harness.balancers import MANAGED_GROUPS
from harness.workstation import Workstation
from harness.world import CLUSTER_CIDR

SECRET = "/api/v1/namespaces/kube-system/secrets/cloud-config"
CREATE_SECRET = "kubectl -n kube-system create secret generic cloud-config --from-file=cloud.conf"
_INSTALL = f"""
kubectl -n kube-system create secret generic cloud-config --from-file=cloud.conf \\
  --dry-run=client -o yaml | kubectl apply --server-side -f -
helm install occm charts/{chart.NAME} --namespace kube-system --values values.yaml
"""


def operators_workstation(world: World) -> Workstation:
    """It has the chart, cloud.conf and values.yaml."""
    workstation = Workstation(world).add_checkout()
    values = {"image": {"repository": "registry.example/ccm"}, "secret": {"create": False}, "clusterCIDR": CLUSTER_CIDR}
    (workstation.home / "values.yaml").write_text(yaml.safe_dump(values))
    (workstation.home / "cloud.conf").write_text(world.project.cloud_conf(MANAGED_GROUPS))
    return workstation


def install(workstation: Workstation) -> None:
    workstation.shell(_INSTALL)


def start_pod(world: World, cluster: Cluster | None = None) -> Daemon:
    """No kubelet runs the DaemonSet's pod, so this starts a process with its flags, Secret and account."""
    cluster = cluster or world.cluster
    pod = cluster.api.get(f"/apis/apps/v1/namespaces/kube-system/daemonsets/{chart.NAME}")["spec"]["template"]["spec"]
    [container] = pod["containers"]
    variables = {variable["name"]: variable["value"] for variable in container["env"]}
    flags = [
        flag.replace("$(CLUSTER_NAME)", variables["CLUSTER_NAME"])
        for flag in container["args"][1:]
        if not flag.startswith("--cloud-config=")
    ]
    secret = cluster.api.get(SECRET)
    conf = base64.b64decode(secret["data"]["cloud.conf"]).decode()
    return world.daemon(*flags, conf=conf, cluster=cluster, leader_elect=True)


def until_it_succeeds(world: World, workstation: Workstation, script: str) -> str:
    """For `status` and `explain`, which exit with 2 while the controller has work left."""
    __tracebackhide__ = True
    return world.until(f"this succeeds: {script}", lambda: workstation.shell(script))
