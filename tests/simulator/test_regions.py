"""Further regions and further simulators, for which the real lab has no counterpart."""

from ipaddress import ip_address, ip_network

import pytest

from harness import World

pytestmark = pytest.mark.simulator_only


def test_regions_share_only_keystone_and_simulators_share_nothing(world: World):
    home = world.project
    at_home = home.boot("worker")
    region = world.new_region(home)
    abroad = world.new_project(world.new_cloud("RegionThree"))
    projects = [home, region, abroad]
    servers = [at_home, region.boot("worker"), abroad.boot("worker")]

    assert [project.region for project in projects] == ["RegionOne", "RegionTwo", "RegionThree"]
    assert (region.id, region.credential) == (home.id, home.credential)
    for number, (project, server) in enumerate(zip(projects, servers, strict=True)):
        assert [found["id"] for found in project.nova.list("/servers")] == [server.id]
        address = project.add_floating_ip()["floating_ip_address"]
        assert ip_address(address) in ip_network(f"172.24.{4 * number}.0/22")

    def statuses():
        headers = {"X-Auth-Token": home.token()}
        return [project.nova.request("GET", "/servers", headers=headers).status_code for project in projects]

    assert statuses() == [200, 200, 401]
    region.cloud.control.post("/faults", {"service": "nova"})
    assert statuses() == [200, 503, 401]
    assert [any(call.status == 503 for call in project.cloud.requests()) for project in projects] == [
        False,
        True,
        False,
    ]
    world.simulator.delete("/tokens")
    assert statuses() == [401, 401, 401]
