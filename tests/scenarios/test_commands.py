"""`check` and `plan`. Every run is also held to the services' access logs: it wrote nothing."""

import os
import pty
import subprocess

import pytest

from harness import Json, World, rbac
from harness.commands import Commands
from harness.json_docs import assert_documented
from harness.world import daemon_binary

PREFIX = "loadbalancer.openstack.org/"
WITHOUT_NODE_LEASES = rbac.granted(
    "narrow",
    [
        rbac.rule("nodes nodes/status services services/status events", "*"),
        rbac.rule("leases", "get create update", "coordination.k8s.io")
        | {"resourceNames": ["cloud-controller-manager"]},
    ],
)


def findings(report: Json, verdict: str) -> dict[str, str]:
    """By subject, the messages and fixes of one verdict."""
    found: dict[str, str] = {}
    for finding in report["cloud"] + report["cluster"]:
        if finding["verdict"] == verdict:
            subject = finding["subject"]
            found[subject] = found.get(subject, "") + f"{finding['message']} {finding['fix'] or ''}\n"
    return found


@pytest.mark.real
def test_check_passes_a_sound_setup_with_or_without_a_cluster(world: World):
    server = world.project.boot("worker-1")
    world.cluster.add_node("worker-1.novalocal", pod_cidrs=["10.128.0.0/24"])
    world.cluster.add_service("web")
    commands = Commands(world, conf={"Networking": {"public-network-name": "public"}})

    report = commands.json("check")
    assert_documented("check", report)
    fine = findings(report, "ok")
    assert {"login", "project", "credential"} <= set(fine)
    assert {"Nova", "Neutron", "Octavia", "Neutron quota", "Octavia quota"} <= set(fine)
    assert {"[LoadBalancer] subnet-id", "[LoadBalancer] lb-provider", "[Route] router-id"} <= set(fine)
    assert f"({server.id}), by hostname" in fine["Node worker-1.novalocal"]
    assert rbac.ACCOUNT in fine["permissions"]
    assert list(findings(report, "warning")) == ["TLS"]

    alone = commands.run("check", "--kubeconfig=").stdout
    assert "no cluster is at hand" in alone and world.project.router_id in alone and "\x1b" not in alone


@pytest.mark.real
def test_check_names_each_bad_key_with_candidates_and_each_short_quota(world: World):
    project = world.project
    world.join("worker-1", "worker-2")
    world.cluster.add_service("a", ports=[80, 443])
    world.cluster.add_service("b")
    world.admin.neutron.put(f"/quotas/{project.id}", {"quota": {"floatingip": 1}})
    world.admin.octavia.put(f"/quotas/{project.id}", {"quota": {"member": 5}})
    wrong = {
        "floating-network-id": project.network.id,
        "subnet-id": "cluster-v4",
        "lb-provider": "haproxy",
        "flavor-id": "large",
        "availability-zone": "moon",
        "create-moniter": True,
    }
    commands = Commands(world, conf={"LoadBalancer": wrong, "Route": {"router-id": project.network.id}})
    report = commands.json("check", exits=1)

    problems = findings(report, "problem")
    assert "is not external" in problems["[LoadBalancer] floating-network-id"]
    assert world.cloud.external_network_id in problems["[LoadBalancer] floating-network-id"]
    assert project.network.subnet_id in problems["[LoadBalancer] subnet-id"]
    assert "amphora" in problems["[LoadBalancer] lb-provider"]
    assert project.router_id in problems["[Route] router-id"]
    assert {"[LoadBalancer] flavor-id", "[LoadBalancer] availability-zone"} <= set(problems)
    assert "floatingip: 0 of 1 in use, and 2 more needed" in problems["Neutron quota"]
    assert "member: 0 of 5 in use, and 6 more needed" in problems["Octavia quota"]
    assert "create-monitor" in findings(report, "warning")["cloud.conf"]


@pytest.mark.parametrize("permissions", [rbac.granted("narrow", [rbac.rule("nodes services", "get list watch")])])
def test_check_explains_the_cluster_even_when_the_login_fails(world: World):
    cluster = world.cluster
    cluster.grant(rbac.rule("daemonsets", "list", "apps"))
    twin, in_tree = world.project.boot_all(["twin", "old"])
    role = "node-role.kubernetes.io/control-plane"
    critical = {"key": "CriticalAddonsOnly", "value": "true", "effect": "NoExecute"}
    cluster.add_node("twin", labels={role: "true"}, taints=[critical], provider_id=twin.provider_id)
    cluster.add_node("twin.novalocal")
    cluster.add_node("stranger")
    cluster.add_node(
        "old", uninitialized=False, provider_id=in_tree.provider_id, addresses=[("Hostname", "old.novalocal")]
    )
    cluster.add_service("typo", annotations={PREFIX + "connection-limit": "many"})
    pod = {
        "nodeSelector": {role: ""},
        "tolerations": [{"key": "node.cloudprovider.kubernetes.io/uninitialized", "operator": "Exists"}],
        "containers": [{"name": "ccm", "image": "example/openstack-cloud-controller-manager:v1"}],
    }
    spec = {"selector": {"matchLabels": {"a": "b"}}, "template": {"metadata": {"labels": {"a": "b"}}, "spec": pod}}
    cluster.create({"apiVersion": "apps/v1", "kind": "DaemonSet", "metadata": {"name": "ccm"}, "spec": spec})

    report = Commands(world).json("check", exits=1)
    problems = findings(report, "problem")
    assert "and so is Node twin.novalocal" in problems["Node twin"]
    assert "no server could be identified" in problems["Node stranger"]
    assert "--hostname-override=old" in findings(report, "warning")["Node old"]

    refused = Commands(world, conf={"Global": {"application-credential-secret": "not-the-secret"}})
    problems = findings(refused.json("check", "--v=6", exits=1), "problem")
    assert set(problems) == {"login", "permissions", "DaemonSet", "Service default/typo"}
    assert "patch nodes/status" in problems["permissions"] and "list nodes" not in problems["permissions"]
    assert f'on Node twin, nodeSelector wants {role}="" but the label is "true"' in problems["DaemonSet"]
    assert "the taint CriticalAddonsOnly=true:NoExecute is not tolerated" in problems["DaemonSet"]
    assert "connection-limit" in problems["Service default/typo"]


def test_check_says_why_a_node_outlives_its_server(world: World):
    _, silent, reporting = world.join("worker", "silent", "reporting")
    daemon = world.daemon()
    world.until("the Nodes are initialised", lambda: world.cluster.initialised("worker", "silent", "reporting"))
    daemon.stop()
    world.project.delete(silent.server)
    world.project.delete(reporting.server)
    world.cluster.set_ready("silent", False)
    world.cluster.set_ready("reporting", False, reports=True)

    warnings = findings(Commands(world).json("check"), "warning")
    assert "does not exist delete the Node, or leave that to the controller" in warnings["Node silent"]
    assert "the Node is kept because its kubelet is not silent yet" in warnings["Node reporting"]


@pytest.mark.parametrize("permissions", [WITHOUT_NODE_LEASES])
def test_check_says_what_is_lost_without_the_nodes_leases(world: World):
    assert "leases in kube-node-lease" in findings(Commands(world).json("check"), "warning")["permissions"]


def test_check_reports_every_fault_of_a_file_and_a_certificate_that_is_not_trusted(world: World):
    broken = Commands(world, conf="[Global]\nuse-clouds = perhaps\n[LoadBalancer]\nmonitor-delay = soon\n")
    faults = findings(broken.json("check", exits=1), "problem")["cloud.conf"]
    assert all(text in faults for text in (":2: [Global] use-clouds", ":4: [LoadBalancer] monitor-delay", "auth-url"))

    # The lab's API server is a TLS listener with a private CA.
    untrusted = Commands(world, conf={"Global": {"auth-url": world.cluster.plane.url}})
    assert "ca-file" in findings(untrusted.json("check", exits=1), "problem")["TLS"]


@pytest.mark.real
def test_the_daemon_does_what_the_plan_said(world: World):
    _, leaving = world.join("worker-1", "worker-2")
    world.cluster.add_service("web")
    commands = Commands(world)
    plan = commands.json("plan", exits=2)
    assert {"Node worker-1", "Node worker-2", "Service default/web"} <= {entry["object"] for entry in plan["objects"]}
    assert plan["summary"]["destructive"] == 0
    assert "2 members" in str(plan), "members follow the addresses that the Nodes are about to get"

    daemon = world.daemon()
    world.address("web")
    world.assert_settled()
    assert commands.run("plan").stdout == "No changes.\n"

    daemon.stop()
    world.cluster.edit_service("web", ports=[443], annotations={PREFIX + "lb-method": "LEAST_CONNECTIONS"})
    world.cluster.delete_node(leaving.name)
    world.project.stop(leaving.server)
    text = commands.run("plan", exits=2).stdout
    assert "[destructive]" in text
    changes = []
    for entry in commands.json("plan", exits=2)["objects"]:
        changes += entry["changes"]
    planned = [change["summary"] for change in changes if change["place"] in ("cloud", "ownership_tags")]
    logged = len(daemon.log)
    written = len(daemon.cloud_writes())
    daemon.start()
    world.until_equal(
        "the port has moved",
        lambda: [listener["protocol_port"] for listener in world.load_balancer("web")["listeners"]],
        [443],
    )
    world.assert_settled()

    done = [line for line in daemon.log[logged:].splitlines() if "default/web" in line or "Router" in line]
    assert all(any(summary in line for line in done) for summary in planned), f"{text}\n{daemon.log[logged:]}"
    assert len(daemon.cloud_writes()[written:]) <= len(planned), f"{text}\n{daemon.cloud_writes()[written:]}"
    assert commands.run("plan").stdout == "No changes.\n"


def test_plan_exits_1_when_it_cannot_tell(world: World):
    assert "--cluster-cidr" in Commands(world).run("plan", "--cluster-cidr=", exits=1).stderr
    assert "--kubeconfig" in Commands(world).run("plan", "--kubeconfig=", exits=1).stderr
    assert "--outptu" in Commands(world).run("plan", "--outptu=json", exits=1).stderr
    lost = Commands(world, conf={"Route": {"router-id": world.project.network.id}})
    assert "The plan is incomplete" in lost.run("plan", exits=1).stdout


@pytest.mark.parametrize(("env", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_is_for_terminals_that_want_it(env: dict[str, str], coloured: bool):
    ours, theirs = pty.openpty()
    with open(ours, "rb", buffering=0) as screen:
        subprocess.run([daemon_binary(), "check"], stdout=theirs, stderr=subprocess.DEVNULL, env=env, check=False)
        shown = screen.read(4096)
        os.close(theirs)
    assert b"Cloud" in shown and (b"\x1b[" in shown) == coloured


def test_help_has_an_example_and_bash_completes_the_commands_flags():
    for command in ("check", "plan", "orphans", "completions"):
        assert "Example" in subprocess.check_output([daemon_binary(), command, "--help"], text=True)
    script = """
        source <("$0" completions bash)
        COMP_WORDS=(openstack-cloud-controller-manager orphans --tear) COMP_CWORD=2
        $(complete -p "${COMP_WORDS[0]}" | grep -o -- '-F [^ ]*' | cut -c4-) "${COMP_WORDS[0]}" --tear orphans
        echo "${COMPREPLY[@]}"
    """
    assert subprocess.check_output(["bash", "-c", script, daemon_binary()], text=True) == "--teardown\n"
