"""Copies of a cluster, a wrong identity and wrong credentials: what is not provably this cluster's is left alone."""

from datetime import UTC, datetime, timedelta

import pytest

from harness import balancers as lb
from harness import clone
from harness.balancers import MANAGED_GROUPS

NO_ROUTES = "--configure-cloud-routes=false"


def await_message(world, cluster, text, service="web"):
    def found():
        return any(
            text in condition["message"] for condition in cluster.service(service)["status"].get("conditions", [])
        )

    world.until(f"the Service says {text!r}", found)


@pytest.mark.real
@pytest.mark.parametrize(
    ("nodes", "reason"),
    [("ready", "waiting for a heartbeat"), ("unknown", "reports to this cluster"), ("deleted", "none is a Node")],
)
def test_a_clone_of_etcd_changes_nothing_of_the_originals(world, start, nodes, reason):
    start(MANAGED_GROUPS)
    address = lb.serving(world)
    lb.serving(world, "edited")
    second = clone.copy(world, unknown=nodes == "unknown")
    copy = world.daemon(NO_ROUTES, cluster=second, conf=MANAGED_GROUPS)
    if nodes == "deleted":
        world.await_refreshes(1, copy)
        second.delete_node("worker-0")
    else:
        second.add_service("new")
        await_message(world, second, reason, "new")
    second.delete_service("web")
    second.edit_service("edited", [81])

    for service in ("web", "edited"):
        await_message(world, second, reason, service)
    world.assert_settled()
    assert copy.cloud_writes() == [] and lb.attached(world) == address


def restore(world, *flags):
    """A second cluster with the first one's identity, a Node of its own and a copy of its Service."""
    second = world.new_cluster()
    world.join("new-worker", cluster=second)
    identity = world.cluster.service("kubernetes")["metadata"]["uid"]
    copy = world.daemon(NO_ROUTES, f"--cluster-id={identity}", *flags, cluster=second, conf=MANAGED_GROUPS)
    world.until("its Node is initialised", lambda: second.initialised("new-worker"))
    second.add_service("web", annotations=world.cluster.service("web")["metadata"]["annotations"])
    return second, copy


@pytest.mark.real
def test_a_backup_that_is_restored_beside_the_original_changes_and_deletes_nothing(world, start):
    start(MANAGED_GROUPS)
    address = lb.serving(world)
    second, copy = restore(world)
    await_message(world, second, "none is a Node of this cluster")
    assert "--" not in str(second.service("web")["status"]), "it advises no flag"
    second.delete_service("web")
    world.until("the copy goes", lambda: not second.has_service("web"))
    world.assert_settled()
    assert copy.cloud_writes() == [] and lb.attached(world) == address


@pytest.mark.parametrize("group", ["on its Node", "on no port yet"])
def test_the_original_leaves_the_new_security_group_of_a_restored_namesake_alone(world, start, group):
    original, _ = start(MANAGED_GROUPS, "--cloud-resync-period=1h")
    lb.serving(world, "other")
    second = world.new_cluster()
    world.join("new-worker", cluster=second)
    identity = world.cluster.service("kubernetes")["metadata"]["uid"]
    copy = world.daemon(NO_ROUTES, f"--cluster-id={identity}", cluster=second, conf=MANAGED_GROUPS)
    second.add_service("web")
    world.address("web", second)
    copy.stop()
    theirs = lb.group_of(world.project, "web")["id"]
    if group == "on no port yet":
        for port in world.project.neutron.list("/ports"):
            if theirs in port["security_groups"]:
                others = [group_id for group_id in port["security_groups"] if group_id != theirs]
                world.project.neutron.put(f"/ports/{port['id']}", {"port": {"security_groups": others}})

    lb.serving(world)
    lb.delete_services(world, "web")
    assert lb.group_of(world.project, "web")["id"] == theirs
    assert not [write for write in original.cloud_writes() if theirs in write.path]


@pytest.mark.real
@pytest.mark.parametrize("servers", ["stopped", "taken-over"])
def test_a_restored_cluster_gets_the_load_balancer_of_a_dead_one(world, start, servers):
    original, [old] = start(MANAGED_GROUPS)
    address = lb.serving(world)
    original.stop()
    flags = []
    if servers == "stopped":
        world.project.stop(old.server)
    else:
        flags = [f"--take-over-until={(datetime.now(UTC) + timedelta(hours=1)).isoformat()}"]
    second, copy = restore(world, *flags)

    assert world.address("web", second) == address
    world.until_equal("its Node is the member", lambda: list(lb.weights(world, "web")), ["new-worker"])
    world.assert_settled()
    copy.flags = [flag for flag in copy.flags if flag not in flags]
    copy.restart()
    second.delete_service("web")
    world.until_equal("it is this cluster's to delete", world.project.leftovers, [])


def test_the_original_leaves_a_restored_namesake_alone_while_that_has_no_members(world, start):
    original, _ = start(MANAGED_GROUPS)
    lb.serving(world)
    second = world.new_cluster()
    world.join("new-worker", cluster=second)
    identity = world.cluster.service("kubernetes")["metadata"]["uid"]
    copy = world.daemon(NO_ROUTES, f"--cluster-id={identity}", cluster=second, conf=MANAGED_GROUPS)
    uid = second.add_service("web")["metadata"]["uid"]
    world.address("web", second)
    copy.stop()
    theirs = lb.balancer_id(world, "web", second)
    [pool] = world.project.octavia.list("/pools", loadbalancer_id=theirs)
    lb.by_hand(world.project, theirs, "DELETE", f"/pools/{pool['id']}")

    world.await_refreshes(2)
    lb.delete_services(world, "web")
    assert [balancer["id"] for balancer in world.project.octavia.list("/loadbalancers")] == [theirs]
    assert uid in lb.group_of(world.project, "web")["name"]
    assert not [write for write in original.cloud_writes() if theirs in write.path]


def test_a_restored_node_object_does_not_make_the_originals_security_group_a_leftover(world, start):
    _, [worker] = start(MANAGED_GROUPS)
    second = world.new_cluster()
    world.join("new-worker", cluster=second)
    second.add_node("worker-0", ready=False, uninitialized=False, provider_id=worker.server.provider_id)
    identity = world.cluster.service("kubernetes")["metadata"]["uid"]
    copy = world.daemon(NO_ROUTES, f"--cluster-id={identity}", cluster=second, conf=MANAGED_GROUPS)
    second.add_service("web")
    world.address("web", second)
    lb.serving(world)
    world.assert_settled()
    assert not [write for write in copy.cloud_writes() if write.method == "DELETE" and "-groups/" in write.path]


def test_a_drills_former_address_in_the_originals_pool_does_not_make_it_the_drills(world, start):
    start(MANAGED_GROUPS)
    lb.serving(world)
    second, copy = restore(world)
    await_message(world, second, "none is a Node of this cluster")
    [gone] = world.join("gone", cluster=second)
    world.until("it is initialised", lambda: second.initialised("gone"))
    world.await_refreshes(2, copy)
    second.delete_node("gone")
    world.project.delete(gone.server)
    world.project.boot("heir", networks=[{"uuid": world.project.network.id, "fixed_ip": gone.server.ipv4}])
    world.cluster.add_node("heir")

    world.until("the heir is a member", lambda: "heir" in lb.weights(world, "web"))
    world.await_refreshes(3, copy)
    assert lb.octavia_writes(copy) == []


def test_a_take_over_that_has_expired_in_a_backup_does_nothing(world, start):
    start(MANAGED_GROUPS)
    lb.serving(world)
    second, copy = restore(world, "--take-over-until=2020-01-01T00:00:00Z")
    await_message(world, second, "none is a Node of this cluster")
    assert copy.cloud_writes() == []


def test_the_only_member_is_replaced_at_once_if_its_node_was_seen_to_leave(world, start):
    start()
    lb.serving(world)
    world.cluster.set_ready("worker-0", False)
    await_message(world, world.cluster, "reports to this cluster")
    world.cluster.delete_node("worker-0")
    world.join("successor")
    world.until_equal("the successor is the member", lambda: list(lb.weights(world, "web")), ["successor"])
    lb.await_condition(world, "web", "Configured", "True")


@pytest.mark.real
@pytest.mark.parametrize("wrong_flags", [[], ["--cluster-id=mistyped"]], ids=["none", "wrong"])
def test_one_start_without_the_right_cluster_id_is_undone_by_the_next(world, start, wrong_flags):
    daemon, _ = start(lb.OVN, "--cluster-id=original")
    lb.serving(world)
    daemon.stop()
    annotations = world.cluster.service("web")["metadata"]["annotations"]
    world.cluster.api.patch("/api/v1/namespaces/default/services/web", {"metadata": {"finalizers": None}})
    lb.delete_services(world, "web")
    uid = world.cluster.add_service("web", annotations=annotations)["metadata"]["uid"]
    daemon.start()
    world.until("the restored Service has it", lambda: f"occm.service={uid}" in lb.active(world, "web")["tags"])

    def owners():
        tags = set()
        for balancer in world.project.load_balancers():
            tags.update(tag for tag in balancer["tags"] if tag.startswith("occm.owner="))
        return tags

    right = daemon.flags
    daemon.flags = [flag for flag in right if flag != "--cluster-id=original"] + wrong_flags
    daemon.restart()
    lb.serving(world, "meanwhile")
    world.until("the other identity is on both", lambda: "occm.owner=original" not in owners())
    daemon.flags = right
    daemon.restart()
    world.join("worker-1")

    world.until_equal("members follow", lambda: set(lb.weights(world, "web")), {"worker-0", "worker-1"})
    world.until_equal("the tags are right again", owners, {"occm.owner=original"})
    lb.delete_services(world, "web", "meanwhile")
    assert world.project.leftovers() == []


@pytest.mark.simulator_only
@pytest.mark.parametrize("when", ["restart", "rotation"])
def test_another_projects_credentials_create_nothing_and_let_no_service_go(world, start, when):
    daemon, _ = start()
    address = lb.serving(world)
    lb.serving(world, "leaving")
    other = world.new_project()
    daemon.write_cloud_conf(other.cloud_conf())
    if when == "restart":
        daemon.restart()
    world.until("it has logged in", lambda: other.id in daemon.log)
    # A real Octavia says 403 for another project's load balancer; one in another cloud says 404.
    lb.fault(world, method="GET", path="/loadbalancers/.", status=404)
    before = daemon.cloud_writes()

    world.cluster.edit_service("web", [81])
    world.cluster.delete_service("leaving")
    world.cluster.add_service("new")
    for name in ("web", "leaving", "new"):
        lb.await_condition(world, name, "Ready", "False", "see none of this cluster's servers")
    world.assert_settled()
    assert daemon.cloud_writes() == before and world.address("web") == address


@pytest.mark.simulator_only
def test_a_cluster_without_nodes_lets_a_service_go_only_where_its_load_balancer_is(world, start):
    daemon, [worker] = start()
    lb.serving(world)
    daemon.stop()
    world.cluster.delete_node("worker-0")
    world.project.stop(worker.server)
    world.cluster.delete_service("web")
    daemon.write_cloud_conf(world.new_project().cloud_conf())
    lb.fault(world, method="GET", path="/loadbalancers/.", status=404)
    daemon.start()
    await_message(world, world.cluster, "see none of this cluster's servers")
    world.assert_settled()

    world.simulator.delete("/faults")
    daemon.write_cloud_conf(world.project.cloud_conf())
    world.until("the Service goes", lambda: not world.cluster.has_service("web"))
    assert world.project.leftovers() == []


def test_new_machines_that_carry_on_with_a_clones_nodes_do_not_speak_for_the_originals(world, start):
    start(MANAGED_GROUPS)
    address = lb.serving(world)
    second = clone.copy(world)
    copy = world.daemon(NO_ROUTES, cluster=second, conf=MANAGED_GROUPS)
    world.await_refreshes(1, copy)
    machine = world.project.boot("drill")
    second.api.patch("/api/v1/nodes/worker-0/status", {"status": {"nodeInfo": {"systemUUID": machine.id}}})
    second.set_ready("worker-0", True)

    second.delete_service("web")
    await_message(world, second, "none is a Node of this cluster")
    world.assert_settled()
    assert copy.cloud_writes() == [] and lb.attached(world) == address


def test_a_new_cluster_builds_nothing_in_a_project_that_has_none_of_its_servers(world):
    server = world.project.boot("worker-0")
    world.cluster.add_node("worker-0")
    addresses = [{"type": "InternalIP", "address": server.ipv4}]
    world.cluster.api.patch("/api/v1/nodes/worker-0/status", {"status": {"addresses": addresses}})
    world.cluster.add_service("web")
    daemon = world.daemon(NO_ROUTES, conf=world.new_project().cloud_conf())
    await_message(world, world.cluster, "see none of this cluster's servers")
    world.assert_settled()
    assert daemon.cloud_writes() == []


def test_a_project_that_was_right_is_in_doubt_again_once_the_only_node_is_of_another(world, start):
    start()
    lb.serving(world)
    other = world.new_project()
    stranger = other.boot("stranger")
    world.cluster.add_node(
        "stranger",
        provider_id=f"openstack:///{stranger.id}",
        uninitialized=False,
        addresses=[("InternalIP", stranger.ipv4)],
        annotations={"node.openstack.org/project": f"RegionOne/{other.id}"},
    )
    world.cluster.delete_node("worker-0")
    world.assert_settled()
    world.cluster.add_service("new")
    await_message(world, world.cluster, "see none of this cluster's servers", "new")
    assert len(world.project.load_balancers()) == 1
