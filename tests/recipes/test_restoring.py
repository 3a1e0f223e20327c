"""docs/guides/restoring.md"""

import pytest

from harness import balancers as lb
from harness import clone
from harness.workstation import code_blocks
from recipes.installation import install, operators_workstation, start_pod, until_it_succeeds

pytestmark = pytest.mark.simulator_only

PAGE = "docs/guides/restoring.md"
SAVE_ID, STOP_SERVERS, TAKE_OVER, DELETE_NODES, CHECK, INSTALL_AND_APPLY, INSTALL_DRILL, END_DRILL = code_blocks(PAGE)
[OLD_IDENTITY] = code_blocks(PAGE, "yaml")
CREATE_SECRET, _, APPLY = INSTALL_AND_APPLY.splitlines()
SERVICES = """
apiVersion: v1
kind: Service
metadata: {name: web}
spec: {type: LoadBalancer, ports: [{port: 80}]}
"""


class Original:
    """A cluster with two Nodes and the Service `web`, and its operator's files."""

    def __init__(self, world):
        self.world = world
        self.workstation = operators_workstation(world)
        self.shell = self.workstation.shell
        self.workers = world.join("worker-1", "worker-2")
        install(self.workstation)
        self.daemon = start_pod(world)
        (self.workstation.home / "services.yaml").write_text(SERVICES)
        self.shell(APPLY)
        self.address = world.address("web")
        await_served_by(world, world.cluster, {worker.pod_cidr: worker.server for worker in self.workers})
        lb.await_condition(world, "web", "Configured", "True")
        self.balancer_id = lb.balancer_id(world, "web")
        self.shell(SAVE_ID)

    def stop_servers(self):
        # The harness stands in for the `openstack` client.
        assert STOP_SERVERS.split() == ["openstack", "server", "stop", *(worker.name for worker in self.workers)]
        for worker in self.workers:
            self.world.project.stop(worker.server)

    def restore_etcd(self):
        """The harness copies the Services and Nodes in place of a snapshot, and installs the release again."""
        restored = clone.copy(self.world, unknown=True)
        install(self.workstation.use_cluster(restored))
        return restored

    def new_cluster(self):
        cluster = self.world.new_cluster()
        self.workstation.use_cluster(cluster)
        return cluster

    def add_identity_to_values(self, further_flags=""):
        identity = (self.workstation.home / "identity").read_text()
        with (self.workstation.home / "values.yaml").open("a") as values:
            values.write(OLD_IDENTITY.replace("OLD_ID", identity) + further_flags)

    def add_successor(self, cluster):
        """A Node on another server, with a pod CIDR that an old Node had. Returns what it is to be routed."""
        server = self.world.project.boot("successor")
        cluster.add_node(server.name, pod_cidrs=[self.workers[0].pod_cidr])
        return {self.workers[0].pod_cidr: server}

    def assert_web_is_restored(self, cluster, servers):
        await_served_by(self.world, cluster, servers)
        assert self.world.address("web", cluster) == self.address
        [balancer] = self.world.project.load_balancers()
        assert balancer["id"] == self.balancer_id
        assert self.world.load_balancer("web", cluster)["floating_ip"]["floating_ip_address"] == self.address

    def state(self):
        """All that a drill must leave as it is."""
        project = self.world.project
        balancer = lb.active(self.world)
        return {
            "address": balancer["floating_ip"]["floating_ip_address"],
            "tags": sorted(balancer["tags"]),
            "members": [(member["id"], member["weight"]) for member in balancer["pools"][0]["members"]],
            "routes": project.routes(),
            "pairs": [project.address_pairs(worker.server) for worker in self.workers],
            "groups": [sorted(project.port(worker.server)["security_groups"]) for worker in self.workers],
        }


@pytest.fixture
def original(world):
    return Original(world)


def await_served_by(world, cluster, servers):
    """`servers` has the server for each pod CIDR. Only those are routed, and only those are members of `web`."""

    def members():
        return {member["address"] for member in world.load_balancer("web", cluster)["pools"][0]["members"]}

    world.until_equal("they are the members", members, {server.ipv4 for server in servers.values()})
    routes = {(cidr, server.ipv4) for cidr, server in servers.items()}
    world.until_equal("they are routed", world.project.routes, routes)


def await_not_ours(world, cluster):
    world.until("web reports LoadBalancerNotOurs", lambda: cluster.events("web", "LoadBalancerNotOurs"))


def test_an_etcd_backup_on_other_servers_keeps_the_address(world, original):
    original.daemon.stop()
    original.stop_servers()
    restored = original.restore_etcd()
    original.shell(DELETE_NODES)
    successor = original.add_successor(restored)
    start_pod(world, restored)

    original.assert_web_is_restored(restored, successor)
    world.assert_settled()
    assert " 0 orphans" in original.shell(CHECK)


def test_services_that_came_and_went_after_the_etcd_backup_are_served_again(world, original):
    restored = original.restore_etcd()
    later = lb.serving(world, "later")
    lb.delete_services(world, "web")
    original.daemon.stop()
    # The same kubelets report to the restored control plane.
    for worker in original.workers:
        restored.set_ready(worker.name, True)
    start_pod(world, restored)

    world.until("web has another", lambda: lb.balancer_id(world, "web", restored) != original.balancer_id)
    _, _, orphans = until_it_succeeds(world, original.workstation, CHECK).partition("Orphans")
    assert "kube_service_kubernetes_default_later" in orphans
    restored.add_service("later")
    assert world.address("later", restored) == later
    assert len(world.project.load_balancers()) == 2


@pytest.mark.parametrize("old_servers", ["stopped", "taken over"])
def test_manifests_in_a_new_cluster_get_the_old_address(world, original, old_servers):
    original.daemon.stop()
    if old_servers == "stopped":
        original.stop_servers()
        original.add_identity_to_values()
    else:
        original.add_identity_to_values(original.shell(TAKE_OVER))
    restored = original.new_cluster()
    successor = original.add_successor(restored)
    original.shell(INSTALL_AND_APPLY)
    start_pod(world, restored)

    original.assert_web_is_restored(restored, successor)
    world.assert_settled()


def test_a_drill_from_an_etcd_backup_writes_nothing_to_the_cloud(world, original):
    before = original.state()
    drill = original.restore_etcd()
    original.shell(INSTALL_DRILL)
    # Its pod CIDR is free on the original's router.
    world.join("drill-1", cluster=drill)
    daemon = start_pod(world, drill)

    world.until("its Node is initialised", lambda: drill.initialised("drill-1"))
    await_not_ours(world, drill)
    world.assert_settled()
    assert drill.ingress("web")[0]["ip"] == original.address
    assert daemon.cloud_writes() == []
    assert original.state() == before


@pytest.mark.parametrize("identity", ["its own", "the original's"])
def test_a_drill_from_manifests_has_its_own_address_and_leaves_nothing(world, original, identity):
    before, resources = original.state(), sorted(world.project.leftovers())
    if identity == "the original's":
        original.add_identity_to_values()
    drill = original.new_cluster()
    original.shell(CREATE_SECRET)
    original.shell(INSTALL_DRILL)
    world.join("drill-1", cluster=drill)
    daemon = start_pod(world, drill)

    original.shell(APPLY)
    assert world.address("web", drill) != original.address
    original.shell(END_DRILL)
    assert sorted(world.project.leftovers()) == resources
    assert [write for write in daemon.cloud_writes() if original.balancer_id in write.path] == []
    assert original.state() == before
