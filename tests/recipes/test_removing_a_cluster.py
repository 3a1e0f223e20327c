"""docs/guides/removing-a-cluster.md"""

import json

import pytest

from harness import balancers as lb
from harness.workstation import code_blocks
from recipes.installation import install, operators_workstation, start_pod

pytestmark = pytest.mark.simulator_only

SAVE, ANNOTATE, DELETE_SERVICES, DELETE_SERVERS, LIST, DELETE, INCLUDE, FIND_IDENTITY = code_blocks(
    "docs/guides/removing-a-cluster.md"
)
# The guide's steps share one shell.
FLAGS = LIST.splitlines(keepends=True)[0]


class Doomed:
    """A cluster with pod routes and three Services, of which `database` is protected."""

    def __init__(self, world):
        self.world = world
        self.workstation = operators_workstation(world)
        self.shell = self.workstation.shell
        self.workers = world.join("control-1", "worker-1", "worker-2")
        install(self.workstation)
        self.daemon = start_pod(world)
        services = {"shop": {}, "database": lb.notes({"deletion-protection": "true"}), "blog/web": {}}
        for name, annotations in services.items():
            world.cluster.add_service(name, annotations=annotations)
        self.addresses = {name: world.address(name) for name in services}
        for name in services:
            lb.await_condition(world, name, "Configured", "True")
        world.until("the Nodes are routed", lambda: len(world.project.routes()) == len(self.workers))

    def lose_the_control_plane(self):
        """The tests' API server goes on running, so the operator loses the way to it."""
        self.daemon.stop()
        del self.workstation.env["KUBECONFIG"]

    def delete_servers(self):
        # The harness stands in for the `openstack` client.
        names = [worker.name for worker in self.workers]
        assert DELETE_SERVERS.split() == ["openstack", "server", "delete", "--wait", *names]
        self.world.project.delete(*(worker.server for worker in self.workers))

    def assert_the_router_is_clean(self):
        project = self.world.project
        router = project.neutron.get(f"/routers/{project.router_id}")["router"]
        assert (router["routes"], router["tags"]) == ([], [])


@pytest.fixture
def doomed(world):
    return Doomed(world)


def test_a_running_cluster_is_removed_but_for_the_address_that_is_kept(world, doomed):
    project = world.project
    kept = [f"floating IP {doomed.addresses['shop']}"]
    (doomed.workstation.home / "cloud.conf").unlink()
    doomed.shell(SAVE)
    doomed.shell(ANNOTATE)
    doomed.shell(DELETE_SERVICES)
    assert project.leftovers() == kept
    assert world.cluster.has_service("kubernetes") and project.routes()

    doomed.lose_the_control_plane()
    doomed.delete_servers()
    assert doomed.workers[0].pod_cidr in doomed.shell(LIST)
    doomed.shell(FLAGS + DELETE, answer="yes\n")
    doomed.assert_the_router_is_clean()
    assert project.leftovers() == kept


def test_a_cluster_that_is_gone_is_removed_without_a_saved_identity(world, doomed):
    project = world.project
    identity = world.cluster.service("kubernetes")["metadata"]["uid"]
    protected = lb.balancer_id(world, "database")
    doomed.lose_the_control_plane()
    assert identity in doomed.shell("exec 2>&1\n" + FIND_IDENTITY, exits=1)
    (doomed.workstation.home / "identity").write_text(identity + "\n")

    everything = sorted(project.leftovers())
    for worker in doomed.workers:
        project.stop(worker.server)
    assert "is not gone" in doomed.shell("exec 2>&1\n" + FLAGS + DELETE, exits=1, answer="yes\n")
    doomed.delete_servers()
    assert protected in doomed.shell(LIST)
    assert sorted(project.leftovers()) == everything

    doomed.shell(FLAGS + DELETE, answer="yes\n")
    doomed.assert_the_router_is_clean()
    assert [balancer["id"] for balancer in project.load_balancers()] == [protected]
    assert lb.allocated(world) == {doomed.addresses["database"]}

    items = json.loads(doomed.shell(LIST.rstrip() + " --output=json"))["items"]
    includes = " ".join(f"--include={item['id']}" for item in items)
    doomed.shell(FLAGS + INCLUDE.replace("--include=ID", includes), answer="yes\n")
    assert project.leftovers() == []
