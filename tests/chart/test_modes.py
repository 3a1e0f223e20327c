"""The dry run and the class-only trial, as the chart installs them beside another controller."""

import subprocess
from datetime import UTC, datetime

import pytest

from harness import World, chart, go_state
from harness import balancers as lb
from harness.cluster import LEASE
from harness.commands import Commands
from harness.daemon import OPEN_METRICS

MODES = ["dry-run", "load-balancer-class-only"]
TRIALS_LEASE = "/apis/coordination.k8s.io/v1/namespaces/kube-system/leases/openstack-load-balancer-class"
MONITORED = {"serviceMonitor": {"enabled": True}}


def pod_of(objects):
    [workload] = [manifest for manifest in objects if manifest["kind"] in ("DaemonSet", "Deployment")]
    return workload["spec"]["template"]["spec"]


def test_no_two_modes_share_a_name_or_a_port_even_with_the_same_values():
    """The normal mode has the names and the port of the Go controller's chart."""
    values = MONITORED | {"nameOverride": "x" * 70, "cloudConfig": {"global": {"secret-name": "login"}}}
    names, ports = [], []
    for mode in ["normal", *MODES]:
        objects = chart.render(values | {"mode": mode})
        names += [(it["kind"], it["metadata"].get("namespace"), it["metadata"]["name"]) for it in objects]
        pod = pod_of(objects)
        [container] = pod["containers"]
        ports.append(container["ports"][0]["hostPort"])
        assert container["livenessProbe"]["httpGet"]["port"] == ports[-1]
        assert mode == "normal" or {f"--{mode}", f"--secure-port={ports[-1]}"} <= set(container["args"])
        assert pod["serviceAccountName"] == chart.one(objects, "ServiceAccount")["metadata"]["name"]
        assert pod["volumes"][0]["secret"]["secretName"] == chart.one(objects, "Secret")["metadata"]["name"]
    assert len(set(names)) == len(names)
    assert ports == [10258, 10268, 10278]


def test_a_dry_run_is_granted_no_write():
    values = {"mode": "dry-run", "rbac": {"podMembers": True, "tlsSecrets": True}}
    values["controllerExtraArgs"] = "- --use-service-account-credentials"
    rules = [rule for role in chart.permissions(values) for rule in role.get("rules", [])]
    assert {verb for rule in rules for verb in rule["verbs"]} == {"get", "list", "watch"}


def installed_beside_another(world: World, mode: str, *flags: str):
    """Installs both releases with Helm, and runs a daemon as the account of the second."""
    cluster = world.cluster
    for release, its_mode in (("theirs", "normal"), ("trial", mode)):
        values = f"--set=mode={its_mode},secret.create=false,serviceAccountName=controller,clusterRoleName=controller"
        cluster.plane.run("helm", "install", release, chart.CHART, "--namespace=kube-system", values)
    account = pod_of(chart.render({"mode": mode, "serviceAccountName": "controller"}))["serviceAccountName"]
    daemon = world.daemon(f"--{mode}", *flags, conf=lb.MANAGED_GROUPS, leader_elect=True, secure_port=True, start=False)
    daemon.act_as(account)
    daemon.start()
    return daemon


def test_the_trial_serves_its_own_class_and_nothing_else(world: World):
    cluster = world.cluster
    go_state.settled_nodes(world, 1)
    world.join("new")
    cluster.add_service("theirs")
    installed_beside_another(world, "load-balancer-class-only")

    lb.serving(world, "trial", loadBalancerClass="openstack.org/octavia")
    world.await_refreshes()
    assert not cluster.ingress("theirs") and not cluster.initialised("new") and not cluster.lease()
    lb.delete_services(world, "trial")
    assert world.project.leftovers() == []


def test_the_main_controller_takes_up_the_services_of_a_trial_and_status_wants_exactly_one_of_the_two(world: World):
    cluster = world.cluster
    go_state.settled_nodes(world, 1)
    trial = world.daemon("--load-balancer-class-only", conf=lb.MANAGED_GROUPS, leader_elect=True)
    address = lb.serving(world, loadBalancerClass="openstack.org/octavia")
    world.assert_settled()
    commands = Commands(world, conf=lb.MANAGED_GROUPS)

    def problems(exits):
        report = commands.json("status", "--configure-cloud-routes=false", exits=exits)
        return [problem["reason"] for problem in report["problems"]]

    now = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%S.%fZ}"
    held_by_go = {"holderIdentity": "go", "leaseDurationSeconds": 600, "renewTime": now}
    leases, name = LEASE.rsplit("/", 1)
    cluster.api.post(leases, {"metadata": {"name": name}, "spec": held_by_go})
    assert problems(0) == []
    trial.stop()
    assert problems(2) == ["ClassNotServed"]
    assert lb.attached(world) == address

    cluster.api.delete(LEASE)
    main = world.daemon("--configure-cloud-routes=false", conf=lb.MANAGED_GROUPS, leader_elect=True)
    world.assert_settled()
    assert main.cloud_writes() == [] and problems(0) == []
    cluster.edit_service("web", ports=[80, 443])
    world.until_equal("the main controller serves it", lambda: lb.listener_ports(world), [80, 443])
    assert world.address("web") == address
    lb.delete_services(world, "web")
    assert world.project.leftovers() == []

    trial.start()
    world.until("the trial leads", lambda: cluster.api.get(TRIALS_LEASE)["spec"].get("holderIdentity"))
    assert problems(2) == ["TwoControllers"]


@pytest.mark.real
def test_a_dry_run_logs_and_counts_each_change_once_and_writes_nothing(world: World):
    cluster = world.cluster
    workers = go_state.settled_nodes(world, 1)
    cluster.add_service("old")
    go_state.build(world, "old", workers)
    daemon = installed_beside_another(world, "dry-run", OPEN_METRICS)
    pending_tags = 'dry_run_pending_changes{place="ownership_tags",destructive="false"}'
    world.until("it has planned", lambda: daemon.metric(pending_tags))
    assert "Service default/old: would " in daemon.log

    def await_a_whole_plan():
        plans = daemon.metric("dry_run_plans_total")
        world.until("it plans twice more", lambda: daemon.metric("dry_run_plans_total") >= plans + 2)

    world.join("new")
    cluster.add_service("web")
    creation = "Service default/web: would create"
    world.until("it sees both", lambda: creation in daemon.log and "Node new: would " in daemon.log)
    await_a_whole_plan()
    logged = daemon.log.count(creation)
    await_a_whole_plan()
    assert daemon.log.count(creation) == logged
    assert daemon.metric('dry_run_changes_total{place="cloud",destructive="false"}') >= logged

    cluster.delete_service("web")
    world.until("the change has gone", lambda: "Service default/web: would no longer create" in daemon.log)
    assert daemon.metric("leader") == 0
    status = [daemon.binary, "status", "--workload=none", "--configure-cloud-routes=false"]
    status += [f"--cloud-config={daemon.cloud_conf}", f"--kubeconfig={daemon.kubeconfig}"]
    assert "NoLeader" in subprocess.run(status, env=daemon.env, capture_output=True, text=True).stdout, (
        "it reads the Lease"
    )
    assert daemon.stop() == 0
    assert (daemon.cloud_writes(), cluster.lease()) == ([], {})
    assert {call.verb for call in daemon.kubernetes_calls() if not call.is_review} == {"get", "list", "watch"}
    assert "not sent" not in daemon.log, "a write was tried, and only the gate stopped it"
