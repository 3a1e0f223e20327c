"""How a command finds the controller, its flags and its files with nothing but a kubeconfig."""

import json

import pytest

from harness import World, chart
from harness import balancers as lb
from harness.cluster import EXCLUDED
from harness.json_docs import assert_documented
from harness.tls_secrets import issue
from harness.workstation import Workstation
from harness.world import CLUSTER_CIDR


def install_chart(world: World, **values):
    """No kubelet runs its pod, so the scenario starts a daemon in its place."""
    values |= {"cloudConfigContents": world.project.cloud_conf(), "clusterCIDR": CLUSTER_CIDR}
    for manifest in chart.render(values):
        if manifest["kind"] in ("Secret", "DaemonSet", "Deployment"):
            world.cluster.create(manifest)


@pytest.mark.real
def test_with_only_a_kubeconfig_the_commands_say_that_all_is_well_and_why(world: World):
    worker, excluded = world.join("worker", "excluded")
    world.cluster.patch_node("excluded", {"metadata": {"labels": {EXCLUDED: ""}}})
    install_chart(world, cluster={"name": "production"})
    install_chart(world, mode="dry-run")
    world.daemon("--cluster-name=production", leader_elect=True)
    address = lb.serving(world, "shop/web", annotations=lb.notes({"connection-limit": "100"}))
    world.assert_settled()
    shell = Workstation.with_kubeconfig(world)

    # The real services get no heartbeats from an amphora that does not exist.
    is_offline = lb.active(world, "shop/web")["operating_status"] == "OFFLINE"
    exits = 2 if is_offline else 0
    result = shell.run("status", "--output=json", exits=exits)
    status = json.loads(result.stdout)
    assert [problem["reason"] for problem in status["problems"]] == ["Unhealthy"] * is_offline
    workload, [cloud] = status["controller"]["workload"], status["clouds"]
    assert (workload["kind"], workload["namespace"], workload["name"]) == ("DaemonSet", "kube-system", chart.NAME)
    assert workload["image"] and cloud["project"]["id"] == world.project.id
    assert cloud["login"]["application_credential_id"] == world.project.credential["id"]
    assert_documented("status", status)
    assert f"Found the controller: DaemonSet kube-system/{chart.NAME}," in result.stderr
    assert "Secret cloud-config" in result.stderr and "--cluster-name=production" in result.stderr
    assert world.project.credential["secret"] not in result.stdout + result.stderr
    assert list(shell.home.iterdir()) == []
    assert status["controller"]["leader"]["identity"] == world.cluster.lease()["holderIdentity"]
    [_, node], [service] = status["nodes"], status["services"]
    assert node["server"]["id"] == worker.server.id
    assert node["routes"] == [{"destination": worker.pod_cidr, "nexthop": worker.server.ipv4}]
    assert (service["addresses"], service["load_balancer"]["provider"]) == ([address], "amphora")
    assert sum(service["load_balancer"]["members"].values()) == 1

    explained = shell.json("explain", "service/shop/web", exits=exits)
    assert_documented("explain", explained)
    [listener] = explained["load_balancer"]["listeners"]
    assert [member["address"] for member in listener["pool"]["members"]] == [worker.server.ipv4]
    sources = {setting["name"]: setting["source"] for setting in explained["settings"]}
    wanted = {"connection-limit": "annotation", "subnet-id": "cloud_conf", "timeout-client-data": "default"}
    assert sources.items() >= wanted.items()
    assert [(ownership["verdict"], explained["next"]) for ownership in explained["ownership"]] == [("owned", [])]

    text = shell.run("explain", "node/excluded").stdout
    assert f"is server excluded ({excluded.server.id}), by providerID" in text and EXCLUDED in text
    renaming = shell.run("plan", "--cluster-name=staging", exits=2)
    assert "staging" in renaming.stdout and "--cluster-name=production" not in renaming.stderr
    assert_documented("explain", shell.json("explain", "node/worker"))
    assert_documented("plan", shell.json("plan", "--cluster-name=staging", exits=2))


def test_the_go_controller_is_found_in_a_deployment_of_any_namespace_but_a_tie_is_not_guessed(world: World):
    cluster = world.cluster

    def deploy(namespace):
        script = "exec /bin/openstack-cloud-controller-manager --cloud-provider openstack --cloud-config=$CONF"
        container = {
            "name": "manager",
            "image": "k8scloudprovider/openstack-cloud-controller-manager:v1.34.0",
            "command": ["/bin/sh", "-c", f"{script} --cluster_name=shop --configure-cloud-routes=false"],
            "env": [{"name": "CONF", "value": "/etc/openstack/cloud.ini"}],
            "volumeMounts": [{"name": "config", "mountPath": "/etc/openstack"}],
        }
        volume = {"name": "config", "secret": {"secretName": "ccm", "items": [{"key": "text", "path": "cloud.ini"}]}}
        labels = {"app": "ccm"}
        template = {"metadata": {"labels": labels}, "spec": {"containers": [container], "volumes": [volume]}}
        metadata = {"name": "ccm", "namespace": namespace}
        cluster.ensure_namespace(namespace)
        secret = {"stringData": {"text": world.project.cloud_conf()}}
        cluster.create({"apiVersion": "v1", "kind": "Secret", "metadata": metadata} | secret)
        spec = {"selector": {"matchLabels": labels}, "template": template}
        cluster.create({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": metadata, "spec": spec})

    assert "KUBECONFIG and ~/.kube/config" in Workstation(world, {}).run("status", exits=1).stderr
    shell = Workstation.with_kubeconfig(world)
    assert "no DaemonSet or Deployment" in shell.run("plan", exits=1).stderr
    deploy("cloud")
    said = shell.run("plan").stderr
    assert "Deployment cloud/ccm" in said and "--cluster-name=shop" in said
    assert "confirm it with --workload=cloud/ccm" in shell.run("orphans", "--delete", "--yes", exits=1).stderr
    assert "there is no login" in shell.run("init", exits=1).stderr
    deploy("tenant")
    assert "--workload=cloud/ccm or --workload=tenant/ccm" in shell.run("plan", exits=1).stderr
    assert "Deployment cloud/ccm" in shell.run("orphans", "--workload=cloud/ccm").stderr


def test_the_class_only_trial_does_not_pass_for_the_main_controller(world: World):
    install_chart(world, mode="load-balancer-class-only")
    shell = Workstation.with_kubeconfig(world)

    assert "only the trial" in shell.run("plan", "--ignore-bookkeeping", exits=1).stdout
    status = shell.json("status", "--leader-elect=false", exits=2)
    assert {problem["reason"] for problem in status["problems"]} == {"OnlyATrialFound", "NoReadyPod"}
    assert "all Nodes" in status["controller"]["left_out"]
    assert "Left out: all Nodes" in shell.run("plan", f"--workload=kube-system/{chart.NAME}-class-only").stdout


def test_variables_and_files_are_read_from_wherever_the_pod_gets_them(world: World):
    cluster = world.cluster
    world.join("worker")
    metadata = {"name": "ccm", "namespace": "kube-system"}
    secret = {"stringData": {"cloud.conf": world.project.cloud_conf(), "name": "shop"}}
    cluster.create({"apiVersion": "v1", "kind": "Secret", "metadata": metadata} | secret)
    cluster.create({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": {"REGIONAL": "true"}})
    container = {
        "name": "manager",
        "image": "ccm",
        "args": [
            "--cloud-provider=openstack",
            "--cloud-config=/etc/config/cloud.conf",
            "--cluster-name=$(NAME)",
            "--configure-cloud-routes=false",
        ],
        "envFrom": [{"prefix": "OS_CCM_", "configMapRef": {"name": "ccm"}}],
        "env": [{"name": "NAME", "valueFrom": {"secretKeyRef": {"name": "ccm", "key": "name"}}}],
        "volumeMounts": [{"name": "config", "mountPath": "/etc/config"}],
    }

    def deploy(name, volume):
        pod = {"containers": [container], "volumes": [{"name": "config"} | volume]}
        spec = {
            "selector": {"matchLabels": {"app": name}},
            "template": {"metadata": {"labels": {"app": name}}, "spec": pod},
        }
        cluster.create(
            {"apiVersion": "apps/v1", "kind": "DaemonSet", "metadata": metadata | {"name": name}, "spec": spec}
        )
        return f"--workload=kube-system/{name}"

    shell = Workstation.with_kubeconfig(world)
    projected = {"projected": {"sources": [{"configMap": {"name": "ccm"}}, {"secret": {"name": "ccm"}}]}}
    result = shell.run("plan", deploy("projected", projected), exits=2)
    assert "--cluster-name=shop" in result.stderr and "from ConfigMap ccm and Secret ccm" in result.stderr
    assert "openstack://RegionOne/" in result.stdout, "OS_CCM_REGIONAL is inherited"
    with_an_authority = world.project.cloud_conf().replace("[Global]", "[Global]\nca-file = /on-the-node/ca.crt")
    cluster.api.patch("/api/v1/namespaces/kube-system/secrets/ccm", {"stringData": {"cloud.conf": with_an_authority}})
    assert "of this machine and pass --cloud-config" in shell.run("plan", exits=1).stderr
    (shell.home / "cloud.conf").write_text(with_an_authority)
    (shell.home / "ca.crt").write_bytes(issue("authority")["tls.crt"])
    assert "--cluster-name=shop" in shell.run("plan", "--cloud-config=cloud.conf", exits=2).stderr
    on_the_node = deploy("host", {"hostPath": {"path": "/etc/kubernetes"}})
    assert "/etc/kubernetes on its Node" in shell.source_openrc(world.project).run("plan", on_the_node, exits=1).stderr


def test_the_daemon_does_not_log_in_as_the_shell_does(world: World):
    shell = Workstation.with_kubeconfig(world).source_openrc(world.project)
    daemon = world.daemon(env=shell.env | {"OS_CLOUD": "lab"}, start=False)
    daemon.flags.remove(f"--cloud-config={daemon.cloud_conf}")
    daemon.start()
    assert daemon.wait() == 1
    assert "pass --cloud-config" in daemon.log and daemon.requests() == []
