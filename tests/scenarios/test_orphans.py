"""`orphans`: what is listed, what is deleted, and what never is."""

import json
import subprocess
from datetime import UTC, datetime, timedelta

import pytest

from harness import Cluster, Json, World, clone
from harness.commands import Commands
from harness.json_docs import assert_documented

PREFIX = "loadbalancer.openstack.org/"
MANAGED_GROUPS = {"LoadBalancer": {"manage-security-groups": True}}


def abandon(world: World, service: str) -> None:
    """Deletes a Service as an impatient user does, with no controller running."""
    world.cluster.api.patch(f"/api/v1/namespaces/default/services/{service}", {"metadata": {"finalizers": None}})
    world.cluster.delete_service(service)


def leave_an_orphan(world: World) -> None:
    """A load balancer and its floating IP, whose Service is gone."""
    world.join("worker-1")
    world.cluster.add_service("lost")
    daemon = world.daemon()
    world.address("lost")
    daemon.stop()
    abandon(world, "lost")


def listed(report: Json, kind_of_item: str) -> list[tuple[str, str]]:
    """Without the tags that go with routes."""
    return [
        (item["kind"], item["id"])
        for item in report["items"]
        if item["class"] == kind_of_item and item["kind"] != "tag"
    ]


def taking_over() -> str:
    return f"--take-over-until={(datetime.now(UTC) + timedelta(hours=1)).isoformat()}"


def kubeconfig(world: World, name: str, cluster: Cluster, url: str | None = None, token: str | None = None) -> str:
    """Returns the flag."""
    path = world.dir / name
    cluster.write_kubeconfig(path, url)
    if token:
        config = json.loads(path.read_text())
        config["users"] = [{"name": "lab", "user": {"token": token}}]
        path.write_text(json.dumps(config))
    return f"--kubeconfig={path}"


def by_hand(world: World, name: str) -> str:
    fields = {"name": name, "vip_subnet_id": world.project.network.subnet_id}
    balancer: str = world.project.octavia.create("/loadbalancers", "loadbalancer", **fields)["id"]
    world.project.await_active(balancer)
    return balancer


@pytest.mark.real
def test_orphans_are_listed_with_evidence_and_deleted_only_when_told(world: World):
    project = world.project
    staying, leaving = world.join("worker-1", "worker-2")
    world.cluster.add_service("alive")
    world.cluster.add_service("lost")
    daemon = world.daemon(conf=MANAGED_GROUPS)
    world.address("alive")
    world.address("lost")
    lookalike = by_hand(world, "kube_service_kubernetes_default_ancient")
    world.assert_settled()
    commands = Commands(world)
    assert listed(commands.json("orphans"), "orphan") == []

    daemon.stop()
    lost = world.load_balancer("lost")
    alive = world.load_balancer("alive")
    (group,) = [
        security_group["id"]
        for security_group in project.neutron.list("/security-groups")
        if security_group["name"].endswith("-lost")
    ]
    abandon(world, "lost")
    world.cluster.delete_node(leaving.name)
    # Until a controller takes it out, the former Node is a live server that the load balancer serves.
    assert ("load_balancer", lost["id"]) in listed(commands.json("orphans"), "lookalike")
    project.delete(leaving.server)

    report = commands.json("orphans")
    assert_documented("orphans", report)
    assert listed(report, "orphan") == [
        ("load_balancer", lost["id"]),
        ("floating_ip", lost["floating_ip"]["id"]),
        ("security_group", group),
        ("route", f"{leaving.pod_cidr}@{leaving.server.ipv4}"),
    ]
    assert listed(report, "lookalike") == [("load_balancer", lookalike)]
    assert all(item["evidence"] and (item["created"] or item["kind"] == "route") for item in report["items"])

    assert "Type yes" in commands.run("orphans", "--delete", answer="no\n", exits=1).stderr
    assert "in use" in commands.run("orphans", "--delete", "--yes", f"--include={alive['id']}", exits=1).stderr
    assert commands.cloud_writes() == []

    commands.run("orphans", "--delete", answer="yes\n")
    assert {balancer["id"] for balancer in project.load_balancers()} == {alive["id"], lookalike}
    assert [floating_ip["id"] for floating_ip in project.floating_ips()] == [alive["floating_ip"]["id"]]
    assert project.neutron.find(f"/security-groups/{group}") is None
    assert project.routes() == {(staying.pod_cidr, staying.server.ipv4)}

    commands.run("orphans", "--delete", "--yes", f"--include={lookalike}")
    assert commands.json("orphans")["items"] == []


def test_what_is_needed_again_by_the_time_of_the_answer_is_spared(world: World):
    world.join("worker-1")
    (former,) = world.join("worker-2")
    world.cluster.add_service("web")
    daemon = world.daemon()
    world.address("web")
    world.assert_settled()
    daemon.stop()
    abandon(world, "web")
    commands = Commands(world)

    line = commands.command_line("orphans", "--delete")
    with subprocess.Popen(
        line, env={}, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as asking:
        assert asking.stderr and any("Type yes" in shown for shown in asking.stderr)
        world.cluster.add_service("web")
        results, _ = asking.communicate("yes\n")
    assert results.count("spared") == 2 and commands.cloud_writes() == []

    world.cluster.delete_node(former.name)
    route = f"{former.pod_cidr}@{former.server.ipv4}"
    assert ("route", route) in listed(commands.json("orphans", "--delete", "--yes"), "in_use")
    assert "is in use" in commands.run("orphans", "--delete", "--yes", f"--include={route}", exits=1).stderr
    assert commands.cloud_writes() == []
    world.project.stop(former.server)
    commands.run("orphans", "--delete", "--yes")
    assert world.project.address_pairs(former.server) == set() and len(world.project.routes()) == 1


def test_another_projects_credentials_search_nothing(world: World):
    (worker,) = world.join("worker-1")
    world.cluster.patch_node(worker.name, {"spec": {"providerID": worker.server.provider_id}})
    elsewhere = Commands(world, project=world.new_project())
    assert "none of the servers" in elsewhere.run("orphans", "--delete", "--yes", exits=1).stderr
    assert elsewhere.cloud_writes() == []


@pytest.mark.real
def test_a_teardown_removes_what_the_cluster_owns_and_only_its_part_of_the_rest(world: World):
    project = world.project
    cluster = world.cluster
    (worker,) = world.join("worker-1")
    borrowed = by_hand(world, "borrowed")
    project.octavia.put(f"/loadbalancers/{borrowed}", {"loadbalancer": {"tags": ["team=a"]}})
    project.await_active(borrowed)
    theirs = project.octavia.create(
        "/listeners", "listener", loadbalancer_id=borrowed, name="ssh", protocol="TCP", protocol_port=22
    )
    project.await_active(borrowed)
    brought = project.add_floating_ip(port_id=project.load_balancer(borrowed)["vip_port_id"])
    cluster.add_service("kept", annotations={PREFIX + "keep-floatingip": "true"})
    cluster.add_service("protected", annotations={PREFIX + "deletion-protection": "true"})
    cluster.add_service("guest", annotations={PREFIX + "load-balancer-id": borrowed})
    daemon = world.daemon()
    for name in ("kept", "protected", "guest"):
        world.address(name)
    world.assert_settled()
    daemon.stop()
    kept = world.load_balancer("kept")
    protected = world.load_balancer("protected")
    identity = cluster.service("kubernetes")["metadata"]["uid"]

    commands = Commands(world, conf={"LoadBalancer": {"cascade-delete": False}})
    teardown = ("orphans", "--teardown", f"--cluster-id={identity}", "--delete", "--yes")
    assert "is not gone" in commands.run(*teardown, exits=1).stderr
    assert identity in commands.run("orphans", "--teardown", exits=1).stderr
    assert listed(commands.json(*teardown, "--kubeconfig=", "--cluster-id=another"), "orphan") == []
    assert commands.cloud_writes() == []

    teardown = (*teardown, taking_over())
    held = listed(commands.json(*teardown, "--kubeconfig="), "held")
    assert {resource_id for _, resource_id in held} == {
        protected["id"],
        protected["floating_ip"]["id"],
        kept["floating_ip"]["id"],
    }
    assert {balancer["id"] for balancer in project.load_balancers()} == {borrowed, protected["id"]}
    left = project.load_balancer(borrowed)
    assert (left["tags"], [listener["id"] for listener in left["listeners"]], left["pools"]) == (
        ["team=a"],
        [theirs["id"]],
        [],
    )
    assert project.routes() == set() and project.address_pairs(worker.server) == set()
    assert project.port(worker.server)["tags"] == []

    commands.run(*teardown, "--kubeconfig=", *(f"--include={resource_id}" for _, resource_id in held))
    assert [balancer["id"] for balancer in project.load_balancers()] == [borrowed]
    assert [floating_ip["id"] for floating_ip in project.floating_ips()] == [brought["id"]]


@pytest.mark.real
def test_a_teardown_deletes_nothing_until_the_cloud_shows_that_the_cluster_is_gone(world: World):
    cluster = world.cluster
    project = world.project
    (worker,) = world.join("worker")
    cluster.add_service("web")
    daemon = world.daemon("--configure-cloud-routes=false")
    world.address("web")
    world.assert_settled()
    daemon.stop()
    identity = cluster.service("kubernetes")["metadata"]["uid"]
    commands = Commands(world)
    teardown = ("orphans", "--teardown", f"--cluster-id={identity}", "--delete", "--yes")
    nobody = kubeconfig(world, "nobody", cluster, url=f"https://127.0.0.1:{world.free_port()}")
    another = world.new_cluster()

    for flag in ("--kubeconfig=", nobody, kubeconfig(world, "another", another)):
        assert f"leads to server {worker.server.id}" in commands.run(*teardown, flag, exits=1).stderr
    project.stop(worker.server)
    assert "is not gone" in commands.run(*teardown, nobody, exits=1).stderr

    project.delete(worker.server)
    cluster.api.post("/api/v1/namespaces/kube-system/serviceaccounts", {"metadata": {"name": "powerless"}})
    for flag in (
        kubeconfig(world, "expired", cluster, token="expired"),
        kubeconfig(world, "forbidden", cluster, token=cluster.new_token("powerless")),
        f"--kubeconfig={world.dir / 'missing'}",
    ):
        assert "cannot tell" in commands.run(*teardown, flag, exits=1).stderr
    assert commands.cloud_writes() == []

    # The cluster that replaces it waits for the address.
    address = world.address("web")
    another.add_service("web", loadBalancerIP=address)
    commands.run(*teardown, kubeconfig(world, "another", another))
    assert project.leftovers() == [f"floating IP {address}"]
    commands.run(*teardown, nobody)
    assert project.leftovers() == []


@pytest.mark.real
def test_in_a_clone_nothing_of_the_original_is_an_orphan(world: World):
    world.join("worker")
    daemon = world.daemon(conf=MANAGED_GROUPS)
    world.until("the Node is routed", world.project.routes)
    copy = clone.copy(world, unknown=True)
    world.join("later")
    world.cluster.add_service("web")
    world.address("web")
    world.assert_settled()
    daemon.stop()
    identity = world.cluster.service("kubernetes")["metadata"]["uid"]
    spare = world.project.add_floating_ip()["id"]
    world.project.neutron.put(f"/floatingips/{spare}/tags", {"tags": [f"occm.owner={identity}"]})

    commands = Commands(world)
    in_clone = kubeconfig(world, "clone", copy)
    report = commands.json("orphans", in_clone, "--delete", "--yes")
    kinds = [kind for kind, _ in listed(report, "in_use")]
    assert kinds == ["load_balancer", "floating_ip", "security_group", "address_pair", "route"]
    assert listed(report, "lookalike") == [("floating_ip", spare)]
    text = commands.run("orphans", in_clone).stdout
    assert "docs/explanation/ownership.md" in text and "--" not in text
    balancer = world.load_balancer("web")["id"]
    commands.run("orphans", in_clone, "--delete", "--yes", f"--include={balancer}", exits=1)
    assert commands.cloud_writes() == []


@pytest.mark.profile("vendor")
def test_an_orphan_is_deleted_part_by_part_where_the_provider_takes_nothing_else(world: World):
    leave_an_orphan(world)
    Commands(world).run("orphans", "--delete", "--yes")
    assert world.project.leftovers() == []


@pytest.mark.simulator_only
def test_an_orphan_that_shows_as_active_while_it_goes_is_waited_for(world: World):
    leave_an_orphan(world)
    world.simulator.put("/behaviour", {"shows_deletions_as_active": True, "delete_delay": 2})
    Commands(world).run("orphans", "--delete", "--yes")
    assert world.project.leftovers() == []
