"""From one Go controller for each region to one of ours, and back, as docs/guides/merging-controllers.md says."""

import os
import re
from pathlib import Path

import pytest
import yaml

from harness import balancers as lb
from harness import chart
from harness.workstation import Workstation, code_blocks
from harness.world import LOAD_BALANCER_ID

pytestmark = pytest.mark.simulator_only

MERGE, CHECK_AND_PLAN, SWAP, TIDY_UP = code_blocks("docs/guides/merging-controllers.md")
# The guide's steps share one shell, and the second sets its variables.
VARIABLES = "".join(re.findall(r"^(?:export )?\w+=.*\n", CHECK_AND_PLAN, re.MULTILINE))
CLOUD_LABEL = "topology.openstack.org/cloud"
SERVICES = ("blog", "shop", "api")


class Regions:
    """A cluster in two regions, as two Go controllers build it. `api` has a load balancer in both, and uses west's."""

    def __init__(self, world):
        self.world = world
        self.east = world.project
        self.west = world.new_region(self.east)
        self.west.network = self.west.add_network("cluster", "10.32.0.0/19")
        self.projects = {"east": self.east, "west": self.west}
        self.go = [self._go_controller(name, project) for name, project in self.projects.items()]
        self._add_nodes()
        self._add_services()

        workstation = Workstation(world).add_checkout()
        self.shell = workstation.shell
        for name, controller in zip(self.projects, self.go, strict=True):
            (workstation.home / f"{name}.conf").write_text(controller.cloud_conf.read_text())

    def _go_controller(self, name, project):
        return self.world.daemon(
            f"--leader-elect-resource-name=occm-{name}",
            conf={"LoadBalancer": {"node-selector": f"topology.kubernetes.io/region={project.region}"}},
            project=project,
            leader_elect=True,
            env={"OS_CCM_REGIONAL": "true"},
            go_binary=Path(os.environ["OCCM_PEER"]).resolve(),
        )

    def _add_nodes(self):
        world = self.world
        for name, project in self.projects.items():
            world.join(f"{name}-0", f"{name}-1", project=project)
        world.until("all are routed", lambda: len(self.east.routes()) == len(self.west.routes()) == 2)
        # Only a Node that is not Ready can be deleted by the wrong region's word.
        for name in self.projects:
            world.cluster.set_ready(f"{name}-1", False)

    def _add_services(self):
        world = self.world
        for service, project in (("blog", self.east), ("shop", self.west)):
            world.cluster.add_service(service, [80, 443], lb.notes({"subnet-id": project.network.subnet_id}))
            world.address(service)
        # Both begin before either has finished, and west finishes last.
        self.east.behave(create_delay=2)
        self.west.behave(create_delay=8)
        world.cluster.add_service("api")

        def west_has_published():
            addresses = {ip["floating_ip_address"] for ip in self.west.floating_ips()}
            return world.cluster.ingress("api")[0]["ip"] in addresses

        world.until("api has west's address", west_has_published)
        assert len(self.east.load_balancers()) == len(self.west.load_balancers()) == 2

    def swap(self):
        """Step 3, with processes for pods. Returns our daemon, which has the Secret, flags and variables of its pod."""
        world = self.world
        uninstall, create_secret, install = SWAP.replace("\\\n", "").splitlines()
        assert uninstall.startswith("helm uninstall occm-east occm-west")
        for controller in self.go:
            controller.stop()
        self.shell(create_secret)
        objects = [item for item in yaml.safe_load_all(self.shell(install.replace("install", "template", 1))) if item]
        pod = chart.one(objects, "DaemonSet")["spec"]["template"]["spec"]
        secret = pod["volumes"][0]["secret"]["secretName"]
        conf = self.shell(
            f"kubectl -n kube-system get secret {secret} -o 'jsonpath={{.data.cloud\\.conf}}' | base64 -d"
        )

        # `clouds` only tells the harness where to find its calls, as the pod's own flag replaces the one that it adds.
        ours = world.daemon(conf=conf, clouds={"west": self.west}, leader_elect=True, start=False)
        ours.flags.remove("--cloud-name=west")
        container = pod["containers"][0]
        ours.env |= {variable["name"]: variable["value"] for variable in container["env"]}
        ours.env["CLOUD_CONFIG"] = str(ours.cloud_conf)
        ours.flags += [re.sub(r"\$\((\w+)\)", lambda name: ours.env[name[1]], flag) for flag in container["args"][1:]]
        ours.start()
        for service in SERVICES:
            lb.await_condition(world, service, "Configured", "True")
        world.until_equal("the load balancers in use are tagged", lambda: len(lb.octavia_writes(ours)), len(SERVICES))
        world.assert_settled()
        return ours

    def state(self):
        """All that the move must leave as it is."""
        cluster = self.world.cluster
        state = {name: (node["metadata"]["uid"], node["spec"]["providerID"]) for name, node in cluster.nodes().items()}
        state |= {f"addresses of {name}": cluster.addresses(name) for name in cluster.nodes()}
        for service in SERVICES:
            recorded = cluster.service(service)["metadata"]["annotations"][LOAD_BALANCER_ID]
            state[service] = (cluster.ingress(service), recorded)
        for name, project in self.projects.items():
            state[f"routes of {name}"] = project.routes()
            state[f"resources of {name}"] = sorted(project.leftovers())
            for pool in project.octavia.list("/pools"):
                state[pool["id"]] = sorted(member["id"] for member in pool["members"])
        return state


@pytest.fixture
def regions(world):
    return Regions(world)


def test_one_controller_takes_over_two_regions_and_writes_only_ownership_tags(world, regions):
    cluster = world.cluster
    before = regions.state()
    [unused] = regions.east.load_balancers(name="kube_service_kubernetes_default_api")
    regions.shell(MERGE)
    plan = regions.shell(CHECK_AND_PLAN, exits=2)
    assert " 0 in the cloud" in plan.splitlines()[-1], plan

    ours = regions.swap()
    labels = {name: node["metadata"]["labels"].get(CLOUD_LABEL) for name, node in cluster.nodes().items()}
    assert labels == {"east-0": "default", "east-1": "default", "west-0": "west", "west-1": "west"}
    assert {cluster.condition(node, "NetworkUnavailable")["status"] for node in cluster.nodes().values()} == {"False"}

    orphans = regions.shell(VARIABLES + TIDY_UP)
    assert unused["id"] in orphans
    assert [service for service in SERVICES if lb.balancer_id(world, service) in orphans] == []
    world.assert_settled()
    assert regions.state() == before
    assert lb.octavia_writes(ours) == ["PUT loadbalancers"] * len(SERVICES)
    assert [write for write in ours.cloud_writes() if write.service != "octavia" and "/tags" not in write.path] == []


def test_the_go_controllers_take_their_regions_back(world, regions):
    cluster = world.cluster
    regions.shell(MERGE)
    regions.shell(CHECK_AND_PLAN, exits=2)
    ours = regions.swap()
    [late] = world.join("west-2", project=regions.west)
    world.until("the new Node is routed", lambda: (late.pod_cidr, late.server.ipv4) in regions.west.routes())
    world.until("it is a member", lambda: {len(pool["members"]) for pool in regions.west.octavia.list("/pools")} == {3})
    world.assert_settled()
    ours.stop()
    cluster.set_ready(late.name, False)
    before = regions.state()

    def accepted_writes():
        return [write for controller in regions.go for write in controller.cloud_writes() if write.status < 400]

    def syncs():
        return [len(cluster.events(service, "EnsuredLoadBalancer")) for service in SERVICES]

    earlier_writes, earlier_syncs = accepted_writes(), syncs()
    for controller in regions.go:
        controller.start()
    world.until("all are synced", lambda: all(now > then for now, then in zip(syncs(), earlier_syncs, strict=True)))
    # Two Go controllers never fall quiet, so each one's own passes over its router are counted.
    for controller in regions.go:
        await_route_passes(world, controller, 2)
    assert accepted_writes() == earlier_writes
    assert regions.state() == before


def await_route_passes(world, controller, count):
    """They are 10 s apart, in which time it also looks twice for deleted servers."""

    def passes():
        return sum(call.method == "GET" and "/routers/" in call.path for call in controller.requests())

    goal = passes() + count
    world.until(f"{controller.name} has read its router {count} more times", lambda: passes() >= goal)
