"""`status` and `explain`, and how a command finds the controller with nothing but a kubeconfig."""

import json
import re
import subprocess
from datetime import UTC, datetime, timedelta

import pytest

from harness import World, chart
from harness import balancers as lb
from harness.cluster import EXCLUDED
from harness.commands import Commands
from harness.workstation import Workstation
from harness.world import CLUSTER_CIDR

MOVES_THE_CURSOR = "\x1b[2J\x9b1;1H\r"


def install_chart(world: World, **values):
    """No kubelet runs its pod, so the scenario starts a daemon in its place."""
    values |= {"cloudConfigContents": world.project.cloud_conf(), "clusterCIDR": CLUSTER_CIDR}
    for manifest in chart.render(values):
        if manifest["kind"] in ("Secret", "DaemonSet", "Deployment"):
            world.cluster.create(manifest)


def reasons(report):
    return {(problem.get("object"), problem["reason"]) for problem in report["problems"]}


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

    result = shell.run("status", "--output=json")
    status = json.loads(result.stdout)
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

    explained = shell.json("explain", "service/shop/web")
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


@pytest.mark.simulator_only
def test_what_is_wrong_comes_first_and_cannot_move_the_cursor(world: World):
    cluster = world.cluster
    [server] = world.project.boot_all([f"odd{MOVES_THE_CURSOR}"])
    cluster.add_node("worker", provider_id=server.provider_id, pod_cidrs=["10.128.0.0/24"])
    cluster.add_node("no-such-server")
    daemon = world.daemon(leader_elect=True)
    lb.serving(world)
    lb.serving(world, "typo", annotations=lb.notes({"connection-limit": MOVES_THE_CURSOR}))
    world.assert_settled()
    daemon.stop()
    cluster.add_service("late")
    [member] = lb.pool(world, "web")["members"]
    world.simulator.put(f"/members/{member['id']}/status", {"operating_status": "ERROR"})
    commands = Commands(world)

    assert reasons(commands.json("status", exits=2)) == {
        ("Controller", "NoLeader"),
        ("Node no-such-server", "ServerNotIdentified"),
        ("Node no-such-server", "NotInitialised"),
        ("Service default/late", "NoAddress"),
        ("Service default/typo", "InvalidAnnotation"),
        ("Service default/web", "MembersDown"),
    }
    text = commands.run("status", exits=2).stdout
    assert text.startswith("Problems\n") and "odd" in text
    late = commands.run("explain", "service/default/late", exits=2).stdout
    assert "create" in late.partition("What happens next")[2]
    for arguments in (
        ["status"],
        ["status", "--output=json"],
        ["explain", "service/default/typo"],
        ["explain", "node/worker"],
    ):
        # As bytes, since reading text would turn a carriage return into a line end.
        printed = subprocess.run(commands.command_line(*arguments), capture_output=True).stdout.decode()
        assert "[2J" in printed and not set(printed) & set("\x1b\x9b\r"), arguments

    lb.fault(world, service="octavia", path="/members", action="delay", seconds=3)
    assert re.search(r"\d of 3 Services", commands.run("status", exits=2).stderr), "long work shows its progress"
    world.simulator.delete("/faults")

    lb.fault(world, service="neutron", path="routers", action="error", status=500)
    assert "NotRouted" not in commands.run("status", exits=1).stdout
    world.simulator.delete("/faults")

    lb.fault(world, service="octavia", action="error", status=500)
    without_octavia = commands.json("status", exits=1)
    assert ("Services", "Unreadable") in reasons(without_octavia) and len(without_octavia["services"]) == 3
    assert "Unreadable" in commands.run("explain", "node/worker", exits=1).stdout
    assert "no such Service" in commands.run("explain", "service/default/none", exits=1).stderr


@pytest.mark.simulator_only
def test_nothing_that_is_unknown_or_unhealthy_passes_for_well(world: World):
    _, gone = world.join("kept", "gone")
    daemon = world.daemon()
    for name in ("locked", "failed"):
        lb.serving(world, name)
    world.assert_settled()
    daemon.stop()
    commands = Commands(world)
    world.simulator.put(f"/loadbalancers/{lb.balancer_id(world, 'failed')}/status", {"operating_status": "ERROR"})
    world.project.force_status(lb.balancer_id(world, "locked"), "PENDING_UPDATE")

    commands.run("plan", "--ignore-bookkeeping", exits=2)
    assert commands.json("explain", "service/default/locked", exits=2)["nodes"] == []
    world.project.delete(gone.server)
    assert reasons(commands.json("status", "--leader-elect=false", exits=2)) >= {
        ("Service default/locked", "Provisioning"),
        ("Service default/failed", "Unhealthy"),
        ("Node gone", "ServerNotFound"),
    }


@pytest.mark.real
def test_a_quota_that_is_nearly_used_and_a_credential_that_will_expire_are_problems(world: World):
    project = world.project
    expiry = datetime.now(UTC) + timedelta(days=3)
    project.credential = project.new_credential(expires_at=f"{expiry:%Y-%m-%dT%H:%M:%S}")
    project.add_floating_ip()
    lb.hand_made(project, "theirs")
    world.admin.neutron.put(f"/quotas/{project.id}", {"quota": {"floatingip": 1, "router": 2}})
    world.admin.octavia.put(f"/quotas/{project.id}", {"quota": {"load_balancer": 1}})

    status = Commands(world).json("status", "--leader-elect=false", exits=2)
    assert reasons(status) == {("Cloud default", "QuotaNearlyUsed"), ("Cloud default", "CredentialExpiresSoon")}
    assert {problem["message"] for problem in status["problems"] if problem["reason"] == "QuotaNearlyUsed"} == {
        "1 of the 1 that the neutron quota for floatingip allows are in use",
        "1 of the 1 that the octavia quota for load_balancer allows are in use",
    }
    assert status["clouds"][0]["credential_expires"] == f"{expiry:%Y-%m-%dT%H:%M:%S}Z"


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


@pytest.mark.simulator_only
def test_json_logs_have_the_objects_as_fields(world: World):
    world.join("worker")
    daemon = world.daemon("--logging-format=json")
    lb.serving(world, "shop/web")
    lb.fault(world, service="octavia", method="POST", action="error", status=500)
    world.cluster.edit_service("shop/web", ports=[80, 443])

    def lines():
        return [json.loads(line) for line in daemon.log.split("\n")[:-1]]

    failure = world.until(
        "a failure is logged", lambda: [line for line in lines() if "(request id" in line["message"]]
    )[0]
    posts = [request for request in world.simulator.get("/requests", since=0) if request["method"] == "POST"]
    assert failure["request_id"] in {request["request_id"] for request in posts}
    fields = {"service": "shop/web", "cloud": "default", "load_balancer": lb.balancer_id(world, "shop/web")}
    assert failure.items() >= fields.items()
    assert "worker" in {line.get("node") for line in lines()}
