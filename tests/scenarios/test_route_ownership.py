"""Whose a route is: clones, restores, a wrong identity, a wrong range, and removals that fail."""

from datetime import UTC, datetime, timedelta

import pytest

from harness import Cluster, Daemon, Json, Worker, World, clone
from harness.commands import Commands


def condition(cluster: Cluster, name: str) -> Json:
    return cluster.condition(cluster.node(name), "NetworkUnavailable")


def routes_of(*workers: Worker) -> set[tuple[str, str]]:
    return {(worker.pod_cidr, worker.server.ipv4) for worker in workers}


def routed(world: World, *names: str) -> tuple[Daemon, list[Worker]]:
    workers = world.join(*names)
    daemon = world.daemon()
    world.until("the Nodes are routed", lambda: all(condition(world.cluster, name) for name in names))
    return daemon, workers


def tags(world: World, worker: Worker) -> list[str]:
    return sorted(world.project.port(worker.server)["tags"])


@pytest.mark.real
def test_a_clone_changes_no_route_whatever_happens_to_the_nodes_of_either_cluster(world: World):
    _, (stays, removed, deleted) = routed(world, "stays", "removed", "deleted")
    copy = clone.copy(world)
    world.cluster.delete_node(removed.name)
    (added,) = world.join("added")
    world.until_equal("the original moves on", world.project.routes, routes_of(stays, deleted, added))

    in_clone = world.daemon(cluster=copy)
    world.await_refreshes(1, in_clone)
    copy.delete_node(deleted.name)
    world.await_refreshes(1, in_clone)
    assert in_clone.kubernetes_writes() == [], "nothing is said while a kubelet may yet be heard"

    for name in copy.nodes():
        copy.set_ready(name, False)
    world.until_equal("the missing route is explained", lambda: condition(copy, "removed")["reason"], "RouteWithheld")
    world.until("the other Node is told", lambda: copy.events("stays", "RouteLeftAlone"))
    copy.delete_node(stays.name)
    world.until("the log tells of it", lambda: f"server {stays.server.id} is running" in in_clone.log)
    world.assert_settled()
    assert in_clone.cloud_writes() == []
    assert world.project.routes() == routes_of(stays, deleted, added)


@pytest.mark.real
def test_a_restore_beside_the_original_gets_its_pod_cidr_only_by_taking_over(world: World):
    original, (old,) = routed(world, "old")
    identity = world.cluster.service("kubernetes")["metadata"]["uid"]
    restored = world.new_cluster()
    new = world.project.boot("new")
    restored.add_node("new", pod_cidrs=[old.pod_cidr])
    daemon = world.daemon(f"--cluster-id={identity}", cluster=restored)
    world.until("the Node is told", lambda: "docs/explanation/ownership.md" in condition(restored, "new")["message"])
    world.await_refreshes(1, daemon)
    assert daemon.cloud_writes() == []

    original.stop()
    daemon.flags.append(f"--take-over-until={(datetime.now(UTC) + timedelta(hours=1)).isoformat()}")
    daemon.restart()
    world.until_equal("the route moves", world.project.routes, {(old.pod_cidr, new.ipv4)})
    world.assert_settled()
    assert (world.project.address_pairs(old.server), tags(world, old)) == (set(), [])


@pytest.mark.real
def test_the_route_of_a_node_that_left_unseen_stays_until_its_server_stops(world: World):
    daemon, (stays, unseen, seen) = routed(world, "stays", "unseen", "seen")
    world.cluster.set_ready(seen.name, False)
    world.cluster.delete_node(seen.name)
    world.until_equal("a Node that was seen to leave is cleaned up", lambda: tags(world, seen), [])
    daemon.stop()
    world.cluster.delete_node(unseen.name)
    assert f"server {unseen.server.id} is running" in Commands(world).run("plan").stdout
    daemon.start()
    world.until("the log tells of it", lambda: f"server {unseen.server.id} is running" in daemon.log)
    assert world.project.routes() == routes_of(stays, unseen)

    world.project.stop(unseen.server)
    world.until_equal("the tag goes", lambda: tags(world, unseen), [])
    assert (world.project.routes(), world.project.address_pairs(unseen.server)) == (routes_of(stays), set())
    world.assert_settled()


def test_a_restart_writes_nothing_while_a_kubelet_is_yet_to_be_heard(world: World):
    daemon, (worker,) = routed(world, "worker")
    world.assert_settled()
    daemon.stop()
    world.cluster.heartbeats.stop(worker.name)
    before = (daemon.cloud_writes(), world.cluster.writes())
    daemon.start()
    world.await_refreshes(2)
    assert (daemon.cloud_writes(), world.cluster.writes()) == before


@pytest.mark.simulator_only
def test_a_refused_removal_backs_off_is_reported_and_is_finished_after_a_crash(world: World):
    daemon, (stays, leaves) = routed(world, "stays", "leaves")
    refusal = {"action": "error", "status": 403, "message": "not by policy", "times": None}
    world.simulator.post("/faults", {"path": "remove_extraroutes"} | refusal)
    world.cluster.delete_node(leaves.name)
    (event,) = world.until("an Event", lambda: world.cluster.events(leaves.name, "FailedToDeleteRoute"))
    assert "not by policy" in event["message"]
    world.await_refreshes(4)
    assert sum("remove_extraroutes" in call.path for call in daemon.cloud_writes()) <= 3
    assert len(world.cluster.events(reason="FailedToDeleteRoute")) == 1

    daemon.kill()
    world.simulator.delete("/faults")
    daemon.start()
    world.until_equal("the tags go", lambda: tags(world, leaves), [])
    assert (world.project.routes(), world.project.address_pairs(leaves.server)) == (routes_of(stays), set())
    world.assert_settled()


@pytest.mark.real
def test_one_start_with_the_wrong_cluster_id_leaves_no_tag(world: World):
    daemon, (worker,) = routed(world, "worker")

    def all_tags():
        return tags(world, worker), world.project.neutron.get(f"/routers/{world.project.router_id}")["router"]["tags"]

    right = all_tags()
    daemon.flags.append("--cluster-id=mistyped")
    daemon.restart()
    world.until("the wrong identity has tagged the port", lambda: set(tags(world, worker)) - set(right[0]))
    daemon.flags.pop()
    daemon.restart()
    world.until_equal("the tags are as they were", all_tags, right)
    world.assert_settled()
    assert all("/tags/" in call.path for call in daemon.cloud_writes()[4:])


@pytest.mark.real
def test_a_pod_cidr_outside_the_range_is_not_routed_and_a_mistyped_range_removes_nothing(world: World):
    cluster = world.cluster
    project = world.project
    outside = {"everything": "0.0.0.0/0", "elsewhere": "192.0.2.0/24"}
    servers = project.boot_all(list(outside))
    for name, cidr in outside.items():
        cluster.add_node(name, pod_cidrs=[cidr])
    daemon, (worker,) = routed(world, "worker")
    world.until("they are told", lambda: all("is outside" in condition(cluster, name)["message"] for name in outside))

    daemon.flags.append("--cluster-cidr=10.96.0.0/11")
    daemon.restart()
    world.until("the routed Node is told", lambda: cluster.events(worker.name, "PodCIDROutOfRange"))
    world.assert_settled()
    assert (project.routes(), condition(cluster, worker.name)["status"]) == (routes_of(worker), "False")
    assert [project.address_pairs(server) for server in (*servers, worker.server)] == [set(), set(), {worker.pod_cidr}]
