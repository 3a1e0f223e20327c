"""Short ways to ask about a cluster that spans several clouds."""

from .project import Project
from .world import Worker, World

LABEL = "topology.openstack.org/cloud"
ANNOTATION = "loadbalancer.openstack.org/cloud"
IN_WEST = {ANNOTATION: "west"}


def await_clouds(world: World, clouds: dict[str, str]) -> None:
    """Waits until each of these Nodes is initialised, and is labelled with this cloud."""
    __tracebackhide__ = True

    def labels() -> dict[str, str]:
        assert world.cluster.initialised(*clouds)
        return {name: world.cluster.node(name)["metadata"]["labels"][LABEL] for name in clouds}

    world.until_equal("the Nodes have their clouds", labels, clouds)


def await_members(world: World, service: str, project: Project, *workers: Worker) -> None:
    """Waits until the Service's load balancer is in this project, and has these members and no other."""
    __tracebackhide__ = True

    def members() -> set[tuple[str, str]]:
        balancer = world.load_balancer(service, project=project)
        assert balancer["provisioning_status"] == "ACTIVE"
        return {(member["name"], member["address"]) for member in balancer["pools"][0]["members"]}

    expected = {(worker.name, worker.server.ipv4) for worker in workers}
    world.until_equal(f"{service} has its members", members, expected)


def await_routes(world: World, project: Project, *workers: Worker) -> None:
    __tracebackhide__ = True
    expected = {(worker.pod_cidr, worker.server.ipv4) for worker in workers}
    world.until_equal("the router has its routes", project.routes, expected)
