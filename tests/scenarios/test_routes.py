"""Pod routes and address pairs."""

import pytest

from harness import Daemon, Json, Server, World
from harness.balancers import fault


def condition(world: World, name: str) -> Json:
    return world.cluster.condition(world.cluster.node(name), "NetworkUnavailable")


def await_reasons(world: World, expected: dict[str, str]) -> None:
    def reasons() -> dict[str, str]:
        return {name: condition(world, name)["reason"] for name in expected}

    world.until_equal("the conditions are set", reasons, expected)


def edit_routes(world: World, verb: str, routes: set[tuple[str, str]]) -> None:
    body = {"router": {"routes": [{"destination": destination, "nexthop": hop} for destination, hop in routes]}}
    world.project.neutron.put(f"/routers/{world.project.router_id}/{verb}_extraroutes", body)


def set_pairs(world: World, server: Server, *cidrs: str) -> None:
    pairs = [{"ip_address": cidr} for cidr in cidrs]
    world.project.neutron.put(f"/ports/{world.project.port(server)['id']}", {"port": {"allowed_address_pairs": pairs}})


def route_writes(daemon: Daemon) -> list[int]:
    return [call.status for call in daemon.cloud_writes() if "/routers/" in call.path and "/tags" not in call.path]


@pytest.mark.real
@pytest.mark.core
def test_a_burst_is_one_write_drift_is_repaired_and_only_our_own_routes_go(world: World):
    cluster = world.cluster
    project = world.project
    stays, leaves, dies, stranger = project.boot_all(["stays", "leaves", "dies", "stranger"])
    others = {("192.168.50.0/24", "10.0.0.250"), ("10.0.0.0/8", "10.0.0.251"), ("10.128.9.0/24", stranger.ipv4)}
    edit_routes(world, "add", others | {("10.128.8.0/24", "10.0.31.13")})
    set_pairs(world, stays, "192.0.2.7")
    cluster.add_node("stays", pod_cidrs=["10.128.1.0/24", "fd00:10:244:1::/64"])
    cluster.add_node("leaves", pod_cidrs=["10.128.2.0/24"])
    cluster.add_node("dies", pod_cidrs=["10.128.3.0/24"])
    daemon = world.daemon("--controllers=cloud-node")
    world.until("the Nodes are initialised", lambda: cluster.initialised("stays", "leaves", "dies"))
    daemon.flags.append("--controllers=*")
    daemon.restart()

    await_reasons(world, dict.fromkeys(["stays", "leaves", "dies"], "RouteCreated"))
    lasting = {("10.128.1.0/24", stays.ipv4), ("fd00:10:244:1::/64", stays.ipv6)}
    passing = {("10.128.2.0/24", leaves.ipv4), ("10.128.3.0/24", dies.ipv4)}
    assert project.routes() == others | lasting | passing
    assert route_writes(daemon) == [200, 200], "one removal of the dead route, and one addition"
    assert project.address_pairs(stays) == {"192.0.2.7", "10.128.1.0/24", "fd00:10:244:1::/64"}
    assert condition(world, "stays")["status"] == "False"
    assert condition(world, "stays")["message"] == "RouteController created a route"

    edit_routes(world, "remove", lasting)
    set_pairs(world, leaves)
    world.until_equal("the routes return", project.routes, others | lasting | passing)
    world.until_equal("the pair returns", lambda: project.address_pairs(leaves), {"10.128.2.0/24"})
    assert daemon.log.count(f"10.128.9.0/24 via {stranger.ipv4} overlaps") == 1

    daemon.kill()
    cluster.delete_node("leaves")
    cluster.delete_node("dies")
    project.stop(leaves)
    project.delete(dies)
    daemon.start()
    world.until_equal("the deleted Nodes' routes go", project.routes, others | lasting)
    world.until_equal("the tag goes", lambda: project.port(leaves)["tags"], [])
    assert project.address_pairs(leaves) == set()
    world.assert_settled()


@pytest.mark.real
def test_at_neutrons_limits_those_that_fit_are_routed_and_the_rest_are_told(world: World):
    cluster = world.cluster
    project = world.project
    world.admin.neutron.put(f"/quotas/{project.id}", {"quota": {"router_route": 1}})
    crowded, first, second = world.join("a-crowded", "b-first", "c-second")
    set_pairs(world, crowded.server, *(f"192.0.2.{number}" for number in range(10)))
    world.daemon()

    await_reasons(world, {crowded.name: "NoRouteCreated", first.name: "RouteCreated", second.name: "NoRouteCreated"})
    assert project.routes() == {(first.pod_cidr, first.server.ipv4)}
    for worker, limit in [(crowded, "maximum 10"), (second, "limit of 1 routes")]:
        assert condition(world, worker.name)["status"] == "True"
        assert limit in condition(world, worker.name)["message"]
        events = world.until("an Event", lambda name=worker.name: cluster.events(name, "FailedToCreateRoute"))
        assert limit in events[-1]["message"] and events[-1]["source"]["component"] == "route_controller"
    assert project.address_pairs(second.server) == set()
    world.assert_settled()

    world.admin.neutron.put(f"/quotas/{project.id}", {"quota": {"router_route": 3}})
    set_pairs(world, crowded.server)
    await_reasons(world, {crowded.name: "RouteCreated", second.name: "RouteCreated"})
    assert len(project.routes()) == 3
    world.assert_settled()


@pytest.mark.simulator_only
def test_a_refused_batch_is_split_and_a_lost_reply_is_no_failure(world: World):
    project = world.project
    workers = world.join("w0", "w1", "w2", "w3")
    unrouted = project.boot("unrouted", networks=[project.add_network("island", "10.77.0.0/24", routed=False)])
    world.cluster.add_node("unrouted", pod_cidrs=["10.128.77.0/24"])
    daemon = world.daemon("--controllers=cloud-node")
    world.until("the Nodes are initialised", lambda: world.cluster.initialised(*world.cluster.nodes()))
    # The whole batch, its first half and then the first Node alone are refused.
    refusal = {"action": "error", "status": 400, "kind": "InvalidRoutes", "message": "no such hop", "times": 3}
    world.simulator.post("/faults", {"path": "add_extraroutes"} | refusal)
    world.simulator.post("/faults", {"path": "add_extraroutes", "action": "drop", "applied": True})
    world.simulator.post("/faults", {"path": "/ports/[^/]+$", "method": "PUT", "action": "drop", "applied": True})
    daemon.flags.append("--controllers=*")
    daemon.restart()

    await_reasons(world, {"unrouted": "NoRouteCreated"} | {worker.name: "RouteCreated" for worker in workers})
    assert unrouted.ipv4 in condition(world, "unrouted")["message"]
    # From the audit log, as the refusal stands only until the retry.
    told = [str(call.body) for call in world.cluster.writes() if (call.resource, call.name) == ("nodes/status", "w0")]
    assert any("NoRouteCreated" in body and "no such hop" in body for body in told)
    assert project.routes() == {(worker.pod_cidr, worker.server.ipv4) for worker in workers}
    warned = {event["involvedObject"]["name"] for event in world.cluster.events(reason="FailedToCreateRoute")}
    assert warned == {"w0", "unrouted"}
    world.assert_settled()


@pytest.mark.simulator_only
def test_an_older_neutron_gets_whole_lists_with_revision_checks_and_no_tags(world: World):
    project = world.project
    stays, leaves = world.join("stays", "leaves")
    others = {("192.168.50.0/24", "10.0.0.250")}
    edit_routes(world, "add", others)
    world.simulator.put("/behaviour", {"missing_extensions": ["extraroute-atomic", "standard-attr-tag"]})
    for path in ("/routers/", "/ports/"):
        world.simulator.post("/faults", {"path": path, "method": "PUT", "action": "error", "status": 412})
    world.simulator.post("/faults", {"path": "/extensions", "action": "error", "times": 4})
    daemon = world.daemon()

    await_reasons(world, {"stays": "RouteCreated", "leaves": "RouteCreated"})
    assert route_writes(daemon)[:2] == [412, 200]
    world.cluster.delete_node("leaves")
    world.until_equal("the route goes", project.routes, others | {(stays.pod_cidr, stays.server.ipv4)})
    assert (project.address_pairs(stays.server), project.address_pairs(leaves.server)) == ({stays.pod_cidr}, set())
    assert not [call for call in daemon.cloud_writes() if "/tags" in call.path]
    assert not world.cluster.events(reason="FailedToCreateRoute")
    world.assert_settled()


@pytest.mark.simulator_only
def test_a_limit_that_is_no_quota_is_learnt_from_one_refusal(world: World):
    world.join("w0", "w1", "w2")
    daemon = world.daemon("--controllers=cloud-node")
    world.until("the Nodes are initialised", lambda: world.cluster.initialised("w0", "w1", "w2"))
    message = "Unable to complete operation for R. The number of routes exceeds the maximum 2."
    refusal = {"action": "error", "status": 400, "kind": "RoutesExhausted", "message": message}
    world.simulator.post("/faults", {"path": "add_extraroutes"} | refusal)
    daemon.flags.append("--controllers=*")
    daemon.restart()

    await_reasons(world, {"w0": "RouteCreated", "w1": "RouteCreated", "w2": "NoRouteCreated"})
    assert "limit of 2 routes" in condition(world, "w2")["message"]
    world.assert_settled()
    assert route_writes(daemon) == [400, 200]

    # The limit is lowered to less than the router holds.
    world.simulator.post("/faults", {"path": "add_extraroutes"} | refusal | {"message": message.replace("2.", "1.")})
    daemon.restart()
    world.until("the Node is told", lambda: "limit of 1 routes" in condition(world, "w2")["message"])
    world.assert_settled()


def test_a_bad_cluster_cidr_stops_the_start_only_when_routes_would_run(world: World):
    for flag, complaint in [("--cluster-cidr=", "is missing"), ("--cluster-cidr=10.0.0.0/8,11.0.0.0/8", "11.0.0.0/8")]:
        daemon = world.daemon(flag)
        assert daemon.wait() == 1
        assert "--cluster-cidr" in daemon.log and complaint in daemon.log

    world.join("worker")
    world.daemon("--cluster-cidr=nonsense", "--configure-cloud-routes=false")
    world.until("the Node is initialised", lambda: world.cluster.initialised("worker"))
    world.assert_settled()
    assert world.project.routes() == set()


@pytest.mark.simulator_only
def test_a_next_hop_that_cannot_be_seen_on_another_projects_subnet_is_not_taken_for_dead(world: World):
    # With port security, only an administrator could give a port on it its pair.
    campus = {"name": "campus", "shared": True, "port_security_enabled": False}
    network = world.admin.neutron.create("/networks", "network", **campus)["id"]
    subnet = world.admin.neutron.create("/subnets", "subnet", network_id=network, ip_version=4, cidr="10.7.0.0/24")
    world.project.neutron.put(f"/routers/{world.project.router_id}/add_router_interface", {"subnet_id": subnet["id"]})
    unseen = world.admin.neutron.create("/ports", "port", network_id=network)["fixed_ips"][0]["ip_address"]
    theirs = {("10.128.9.0/24", unseen), ("10.128.1.0/24", unseen)}
    edit_routes(world, "add", theirs)
    world.project.boot("overlapped")
    world.cluster.add_node("overlapped", pod_cidrs=["10.128.1.0/24"])
    server = world.project.boot("worker", networks=[{"uuid": network}])
    world.cluster.add_node("worker", pod_cidrs=["10.128.0.0/24"])
    world.daemon()
    await_reasons(world, {"worker": "RouteCreated", "overlapped": "NoRouteCreated"})
    world.assert_settled()
    assert world.project.routes() == theirs | {("10.128.0.0/24", server.ipv4)}


@pytest.mark.simulator_only
def test_a_port_whose_writes_hang_keeps_no_other_node_from_its_route(world: World):
    stuck, *others = world.join(*(f"worker-{number}" for number in range(4)))
    nodes_only = world.daemon("--controllers=cloud-node")
    world.until("the Nodes are initialised", lambda: world.cluster.initialised(*world.cluster.nodes()))
    nodes_only.stop()
    port = world.project.port(stuck.server)["id"]
    world.simulator.post("/faults", {"method": "PUT", "path": port, "action": "hang", "seconds": 600, "times": None})
    world.daemon(conf={"Metadata": {"request-timeout": "10m"}})
    world.until_equal(
        "the others are routed",
        lambda: {destination for destination, _ in world.project.routes()},
        {worker.pod_cidr for worker in others},
    )


@pytest.mark.simulator_only
def test_subnets_that_cannot_be_listed_are_read_by_id(world: World):
    fault(world, service="neutron", method="GET", path=r"/subnets(\?|$)", status=500)
    dead = ("10.128.200.0/24", "10.0.31.200")
    world.join("worker")
    edit_routes(world, "add", {dead})
    world.daemon()
    await_reasons(world, {"worker": "RouteCreated"})
    world.until("the route whose next hop is dead is gone", lambda: dead not in world.project.routes())
