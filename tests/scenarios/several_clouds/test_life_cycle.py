"""Nodes, routes and Services each stay with their own cloud."""

import pytest

from harness import World
from harness import balancers as lb
from harness.clouds import ANNOTATION, IN_WEST, LABEL, await_clouds, await_members, await_routes
from harness.cluster import PROBLEM
from harness.project import Project

SECOND_CLOUDS = [
    pytest.param("project", marks=[pytest.mark.real, pytest.mark.core]),
    pytest.param("region", marks=pytest.mark.simulator_only),
    pytest.param("keystone", marks=pytest.mark.simulator_only),
]


def second_cloud(world: World, kind: str) -> Project:
    if kind == "project":
        return world.new_project()
    if kind == "region":
        return world.new_region(world.project)
    cloud = world.new_cloud()
    cloud.become("train")
    return world.new_project(cloud)


@pytest.mark.parametrize("kind", SECOND_CLOUDS)
def test_each_cloud_has_its_own_nodes_routes_and_load_balancers(world: World, kind):
    # Both networks have the same range, so addresses tell nothing apart.
    home, west = world.project, second_cloud(world, kind)
    [here] = world.join("here")
    by_id, by_region = west.boot_all(["by-id", "by-region"])
    there = world.register(by_id, provider_id=by_id.provider_id)
    leaving = world.register(by_region, provider_id=f"openstack://{west.region}/{by_region.id}")
    world.daemon(clouds={"west": west})
    world.cluster.add_service("front")
    world.cluster.add_service("back", annotations=IN_WEST)

    await_clouds(world, {"here": "default", "by-id": "west", "by-region": "west"})
    assert world.cluster.node("by-id")["metadata"]["labels"]["topology.kubernetes.io/region"] == west.region
    await_routes(world, home, here)
    await_routes(world, west, there, leaving)
    await_members(world, "front", home, here)
    await_members(world, "back", west, there, leaving)
    assert world.address("back") == west.floating_ips()[0]["floating_ip_address"]

    world.cluster.set_ready(leaving.name, False)
    west.delete(leaving.server)
    world.until("its Node is deleted", lambda: leaving.name not in world.cluster.nodes())
    await_routes(world, west, there)
    await_members(world, "back", west, there)

    lb.delete_services(world, "front", "back")
    world.assert_settled()
    assert home.leftovers() == west.leftovers() == []
    assert world.cluster.condition(world.cluster.node("by-id"), "NetworkUnavailable")["status"] == "False"


@pytest.mark.profile("admin-on-a-big-cloud")
def test_an_administrators_credential_does_not_reach_into_another_cloud(world: World):
    west = world.new_project()
    world.join("here")
    [there] = world.join("there", project=west)
    world.daemon(clouds={"west": west})
    world.cluster.add_service("back", annotations=IN_WEST)
    await_members(world, "back", west, there)

    of_west = world.load_balancer("back", project=west)["id"]
    world.cluster.add_service("front", ports=[81], annotations=lb.notes({"load-balancer-id": of_west}))
    assert "no such load balancer" in lb.await_event(world, "front", "InvalidAnnotation")["message"]
    world.assert_settled()
    assert len(west.load_balancer(of_west)["listeners"]) == 1


@pytest.mark.real
def test_two_projects_that_share_a_subnet_share_its_router_and_pools(world: World):
    home, guest = world.project, world.new_project()
    # With port security, only an administrator could give the guest's port its pair.
    home.neutron.put(f"/networks/{home.network.id}", {"network": {"port_security_enabled": False}})
    home.share(home.network, guest)
    [own] = world.join("own")
    shared = world.register(guest.boot("shared", networks=[home.network]))
    [apart] = world.join("apart", project=guest)
    daemon = world.daemon(clouds={"west": guest}, conf={'Route "west"': None})
    # An amphora's VIP needs port security.
    front, shared_subnet = home.add_network("front", "10.1.0.0/24"), home.network.subnet_id
    world.cluster.add_service(
        "web", annotations=lb.notes({"subnet-id": front.subnet_id, "member-subnet-id": shared_subnet})
    )

    await_clouds(world, {"own": "default", "shared": "west", "apart": "west"})
    await_routes(world, home, own, shared)
    await_members(world, "web", home, own, shared)
    world.until_equal(
        "the guest's Node is told of its route",
        lambda: world.cluster.condition(world.cluster.node(shared.name), "NetworkUnavailable")["reason"],
        "RouteCreated",
    )
    assert world.cluster.condition(world.cluster.node(apart.name), "NetworkUnavailable") == {}
    world.assert_settled()

    # While its cloud is not enabled, the Node keeps what it has.
    daemon.flags.remove("--cloud-name=west")
    written = len(daemon.cloud_writes())
    daemon.restart()
    world.node_problem(shared.name, "CloudNotEnabled")
    world.assert_settled()
    assert daemon.cloud_writes()[written:] == []

    daemon.flags.append("--cloud-name=west")
    daemon.restart()
    world.until("it is back", lambda: not world.cluster.condition(world.cluster.node(shared.name), PROBLEM))
    world.await_refreshes()
    world.cluster.set_ready(shared.name, False)
    guest.delete(shared.server)
    await_routes(world, home, own)
    await_members(world, "web", home, own)
    world.assert_settled()


@pytest.mark.simulator_only
def test_a_tie_between_clouds_is_reported_and_a_forged_label_changes_nothing(world: World):
    home, west = world.project, world.new_project(world.new_cloud())
    home.boot("twin")
    namesake = west.boot("twin")
    world.cluster.add_node("twin", labels={LABEL: "west"})
    [forger] = world.join("forger", labels={LABEL: "west"})
    [honest] = world.join("honest", project=west)
    world.daemon(clouds={"west": west})
    world.cluster.add_service("back", annotations=IN_WEST)

    assert "in the clouds default, west" in world.node_problem("twin", "ServerNotIdentified")
    await_clouds(world, {"forger": "default", "honest": "west"})
    world.cluster.set_ready(forger.name, False)
    for forged in ("west", "elsewhere"):
        world.cluster.patch_node(forger.name, {"metadata": {"labels": {LABEL: forged}}})
        await_clouds(world, {"forger": "default"})
    await_members(world, "back", west, honest)
    await_routes(world, west, honest)
    assert not world.cluster.initialised("twin")

    west.delete(namesake)
    await_clouds(world, {"twin": "default"})
    world.assert_settled()
    assert forger.name in world.cluster.nodes()


@pytest.mark.simulator_only
def test_an_edit_of_the_cloud_moves_only_a_service_that_has_had_no_address(world: World):
    home, west = world.project, world.new_region(world.project)
    [here] = world.join("here")
    [there] = world.join("there", project=west)
    daemon = world.daemon(clouds={"west": west})
    address = lb.serving(world, "serving", annotations=IN_WEST)

    # A load balancer is made for it, and then its floating IP cannot be had.
    world.cluster.add_service("waiting", loadBalancerIP="203.0.113.9", annotations=IN_WEST)
    lb.await_condition(world, "waiting", "Configured", "False", "203.0.113.9")
    world.cluster.edit_service("waiting", annotations={ANNOTATION: None}, loadBalancerIP=None)
    assert world.address("waiting") == home.floating_ips()[0]["floating_ip_address"]
    await_members(world, "waiting", home, here)
    assert len(west.load_balancers()) == 1

    for edited, says in [("default", "cannot move"), ("nowhere", "cloud nowhere is not enabled"), (None, "not set")]:
        world.cluster.edit_service("serving", annotations={ANNOTATION: edited})
        assert lb.await_condition(world, "serving", "Configured", "False", says)["reason"] == "CloudNotApplied"
    daemon.restart()
    [another] = world.join("another", project=west)
    await_members(world, "serving", west, there, another)
    assert world.address("serving") == address

    lb.delete_services(world, "serving")
    world.assert_settled()
    assert west.leftovers() == []
    assert len(home.load_balancers()) == 1


@pytest.mark.simulator_only
def test_a_cloud_that_is_not_enabled_keeps_all_and_a_renamed_one_carries_on(world: World):
    home, west = world.project, world.new_project(world.new_cloud())
    [here] = world.join("here")
    [there] = world.join("there", project=west)
    daemon = world.daemon(clouds={"west": west})
    address = lb.serving(world, "kept", annotations=IN_WEST)
    lb.serving(world, "deleted", annotations=IN_WEST)
    world.assert_settled()

    daemon.stop()
    daemon.flags.remove("--cloud-name=west")
    world.cluster.set_ready(there.name, False)
    world.cluster.delete_service("deleted")
    before = [world.cluster.service(name) for name in ("kept", "deleted")]
    daemon.start()
    world.cluster.add_service("front")
    world.cluster.add_service("new", annotations=IN_WEST)
    assert "--cloud-name=west" in world.node_problem(there.name, "CloudNotEnabled")
    assert "The clouds are default" in lb.await_event(world, "new", "CloudNotEnabled")["message"]
    lb.await_event(world, "deleted", "CloudNotEnabled")
    await_members(world, "front", home, here)
    world.assert_settled()
    assert [world.cluster.service(name) for name in ("kept", "deleted")] == before
    assert "finalizers" not in world.cluster.service("new")["metadata"]
    assert world.cluster.condition(world.cluster.node(there.name), "NetworkUnavailable")["status"] == "False"

    # The two clouds change places, so each name now means the other project.
    daemon.stop()
    world.cluster.delete_service("new")
    world.cluster.set_ready(there.name, True)
    daemon.write_cloud_conf(west.cloud_conf(clouds={"west": home}))
    daemon.flags.append("--cloud-name=west")
    daemon.start()
    await_clouds(world, {"here": "west", "there": "default"})
    world.until("the deletion goes through", lambda: not world.cluster.has_service("deleted"))
    lb.await_condition(world, "kept", "Configured", "False", "the load balancer is in cloud default")
    world.assert_settled()
    assert world.address("kept") == address
    assert len(home.load_balancers()) == len(west.load_balancers()) == 1


@pytest.mark.simulator_only
def test_one_cloud_gets_no_new_write_and_a_second_name_for_it_changes_nothing(world: World):
    [worker] = world.join("worker")
    daemon = world.daemon(conf=world.project.sections("same"))
    address = lb.serving(world, "web")
    world.assert_settled()
    node = world.cluster.node(worker.name)["metadata"]
    assert LABEL not in node["labels"] and "node.openstack.org/cloud" not in node["annotations"]
    assert world.cluster.condition(world.cluster.service("web"), "LoadBalancerCloud") == {}

    written = len(daemon.cloud_writes())
    daemon.flags.append("--cloud-name=same")
    daemon.restart()
    await_clouds(world, {"worker": "default"})
    world.cluster.edit_service("web", annotations={ANNOTATION: "same"})
    world.until("the twin is noticed", lambda: "as cloud default does" in daemon.log)
    world.assert_settled()
    assert daemon.cloud_writes()[written:] == []
    assert world.address("web") == address
    lb.await_condition(world, "web", "Configured", "True")
