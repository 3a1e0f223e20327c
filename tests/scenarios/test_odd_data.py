"""One object that cannot be decoded, in Kubernetes or in a list of OpenStack's, costs only that object."""

import pytest

from harness import World
from harness import balancers as lb
from harness.commands import Commands
from harness.logins import logged

pytestmark = pytest.mark.simulator_only

OF_OCTAVIA = {"provisioning_status": "ACTIVE", "loadbalancers": [{"id": "elsewhere"}]}
STRANGERS = [
    ("nova", "/servers/detail", {"name": 7}),
    ("neutron", "/ports", {"fixed_ips": [{"subnet_id": "s", "ip_address": None}]}),
    ("neutron", "/subnets", {"cidr": None}),
    ("neutron", "/networks", {"subnets": "none"}),
    ("neutron", "/floatingips", {"floating_ip_address": None}),
    ("neutron", "/security-groups", {"security_group_rules": [{"id": "r", "port_range_min": -1}]}),
    ("octavia", "/loadbalancers", {"provisioning_status": "ACTIVE", "name": "theirs", "vip_address": ""}),
    ("octavia", "/listeners", OF_OCTAVIA | {"protocol_port": None}),
    ("octavia", "/pools", OF_OCTAVIA | {"lb_algorithm": None}),
    ("octavia", "/healthmonitors", {"provisioning_status": "ACTIVE", "delay": "5"}),
]


def spoil(world: World, service: str, collection: str, record):
    """Lists that ask for particular objects are left as they are, as a real one would not show a stranger's."""
    path = rf"{collection}(\?(?!(.*&)?(id|device_id|fixed_ips)=)|$)"
    fault = {"service": service, "method": "GET", "path": path, "times": None, "user_agent": "scenario-"}
    world.simulator.post("/faults", fault | {"action": "odd", "body": record})


def test_a_strangers_odd_object_in_each_list_costs_nothing(world: World):
    for service, collection, record in STRANGERS:
        spoil(world, service, collection, {"id": f"odd-{collection[1:4]}"} | record)
    [worker] = world.join("worker")
    daemon = world.daemon(conf=lb.MANAGED_GROUPS)
    world.cluster.add_service("web", externalTrafficPolicy="Local")
    assert world.address("web") == lb.attached(world)
    world.until_equal("the pods are routed", world.project.routes, {(worker.pod_cidr, worker.server.ipv4)})
    world.assert_settled()
    assert daemon.log.count('the object with id "odd-flo" cannot be read') == 1
    Commands(world, conf=lb.MANAGED_GROUPS).run("plan")
    lb.delete_services(world, "web")
    assert world.project.leftovers() == []


@pytest.mark.parametrize("collection", ["loadbalancers", "listeners"])
def test_an_odd_object_of_ours_holds_up_only_its_service(world: World, collection):
    world.join("worker")
    daemon = world.daemon()
    for name in ("odd", "plain"):
        world.cluster.add_service(name)
        lb.await_event(world, name, "EnsuredLoadBalancer")
    address, tree = world.address("odd"), lb.active(world, "odd")
    world.assert_settled()
    writes = len(daemon.cloud_writes())

    odd = {"loadbalancers": {"id": tree["id"], "vip_address": ""}}
    odd["listeners"] = {"id": tree["listeners"][0]["id"], "protocol_port": None}
    spoil(world, "octavia", f"/{collection}", odd[collection])
    logged(world, daemon, odd[collection]["id"], "cannot be read")
    world.await_refreshes()
    world.cluster.edit_service("odd", ports=[81])
    lb.await_condition(world, "odd", "Configured", "False", "cannot be read")
    assert len(daemon.cloud_writes()) == writes and world.address("odd") == address
    world.cluster.edit_service("plain", ports=[81])
    world.until_equal("the other Service is served", lambda: lb.listener_ports(world, "plain"), [81])

    world.simulator.delete("/faults")
    world.until_equal("it is served again", lambda: lb.listener_ports(world, "odd"), [81])
    assert world.address("odd") == address


def test_times_that_the_api_server_stores_and_the_library_refuses_cost_nothing(world: World):
    cluster = world.cluster
    world.join("worker", taints=[{"key": "far", "effect": "PreferNoSchedule", "timeAdded": "9999-12-31T23:59:59Z"}])
    cluster.add_service("web")
    cluster.add_service("stranger", type="ClusterIP")
    without_a_time = {"type": "StatusUpdate", "status": "True", "reason": "E2E", "message": "set by a test"}
    for name in ("web", "stranger"):
        path = f"/api/v1/namespaces/default/services/{name}/status"
        stored = cluster.api.patch(path, {"status": {"conditions": [without_a_time]}})
        assert stored["status"]["conditions"][0]["lastTransitionTime"] is None

    world.daemon()
    assert world.address("web") == lb.attached(world)
    world.assert_settled()
    assert cluster.condition(cluster.service("web"), "StatusUpdate")["lastTransitionTime"] is None
    Commands(world).run("plan")
    Commands(world).run("orphans")
