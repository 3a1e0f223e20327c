"""The calls that the daemon spares a cloud, and what it still finds without them."""

from itertools import groupby

import pytest

from harness import World
from harness.daemon import OPEN_METRICS


@pytest.mark.real
def test_a_new_load_balancer_is_one_write_and_its_listeners_and_pools_are_not_read_back(world: World):
    world.join("worker-1")
    daemon = world.daemon("--cloud-resync-period=10m")
    world.until("the Node is initialised", lambda: world.cluster.initialised("worker-1"))
    world.cluster.add_service("web", [80, "53/UDP"])
    world.until("the work is done", lambda: world.cluster.events("web", "EnsuredLoadBalancer"))

    calls = [call for call in daemon.requests() if "/lbaas/" in call.path and "/quotas/" not in call.path]
    assert [call.method for call in calls if call.is_write] == ["POST"]
    assert [call for call in calls if "/lbaas/loadbalancers" not in call.path] == []
    [tcp] = [listener for listener in world.load_balancer("web")["listeners"] if listener["protocol"] == "TCP"]
    assert tcp["pool"]["healthmonitor"]["type"] == "TCP"


@pytest.mark.simulator_only
def test_large_pools_are_read_back_by_sample_and_all_of_them_once_one_has_failed(world: World):
    world.join(*(f"worker-{number}" for number in range(10)))
    daemon = world.daemon()
    world.until("the Nodes are initialised", lambda: world.cluster.initialised(*world.cluster.nodes()))
    names = [f"app-{number}" for number in range(10)]
    for name in names:
        world.cluster.add_service(name, [80, 443])

    def count(status):
        members = world.simulator.get("/state", table="members")["members"]
        return sum(member["provisioning_status"] == status for member in members)

    world.until_equal("the pools are made", lambda: count("ACTIVE"), 200)
    world.join("worker-10")
    world.until_equal("the Node is in each", lambda: count("ACTIVE"), 220)
    world.await_refreshes()
    reads = [call for call in daemon.requests() if call.begins_refresh or call.path.endswith("/members")]
    reads = [call for call in reads if not call.is_write]
    between_refreshes = [len(list(run)) for is_list, run in groupby(reads, lambda it: it.begins_refresh) if not is_list]
    # Four for each refresh of the load balancers, of which two can fall between two of the servers.
    assert 0 < max(between_refreshes) <= 8

    world.project.behave(fail_names=["*"])
    world.join("worker-11")
    world.until("the members have failed", lambda: count("ERROR") >= 20)
    world.project.behave(fail_names=[])
    before = daemon.refreshes()

    def pools_repaired():
        return {call.path for call in daemon.cloud_writes() if call.method == "PUT" and call.path.endswith("/members")}

    world.until("each pool is being repaired", lambda: len(pools_repaired()) == 20)
    assert daemon.refreshes() - before < 15, "one pool for each refresh would take 17"


@pytest.mark.real
def test_pools_are_not_listed_while_no_load_balancer_changes_and_an_edit_of_one_is_still_undone(world: World):
    world.join("worker-1")
    daemon = world.daemon()
    world.cluster.add_service("web")
    world.address("web")

    def has_gone_without_the_pools():
        lists = [call.path.rpartition("/")[2] for call in daemon.requests() if "/lbaas/" in call.path]
        return lists[-4:] == ["loadbalancers"] * 4

    world.until("three refreshes have listed only the load balancers", has_gone_without_the_pools)
    pool = world.load_balancer("web")["listeners"][0]["pool"]
    before = world.load_balancer("web")["updated_at"]
    world.project.octavia.delete(f"/pools/{pool['id']}/members/{pool['members'][0]['id']}")
    assert world.load_balancer("web")["updated_at"] != before
    world.until("the member is put back", lambda: world.cluster.events("web", "LoadBalancerDriftRepaired"))
    world.assert_settled()


@pytest.mark.real
def test_pools_are_listed_in_small_pages_and_each_page_counts(world: World):
    octavia = world.project.octavia
    pools = [{"name": f"theirs-{number}", "protocol": "TCP", "lb_algorithm": "ROUND_ROBIN"} for number in range(130)]
    fields = {"name": "theirs", "vip_subnet_id": world.project.network.subnet_id, "pools": pools}
    world.project.await_active(octavia.create("/loadbalancers", "loadbalancer", **fields)["id"])
    world.join("worker-1")
    daemon = world.daemon()
    world.cluster.add_service("web")
    world.address("web")

    # Octavia lists the oldest first, so the Service's pool is on the second page.
    pool = world.load_balancer("web")["listeners"][0]["pool"]
    octavia.delete(f"/pools/{pool['id']}/members/{pool['members'][0]['id']}")
    world.until("the member is put back", lambda: world.cluster.events("web", "LoadBalancerDriftRepaired"))
    world.assert_settled()
    queries = [call.query for call in daemon.requests() if call.path.endswith("/pools")]
    assert all("limit=128" in query for query in queries)
    assert any("marker=" in query for query in queries)


@pytest.mark.simulator_only
def test_the_limit_on_calls_grows_while_neutron_keeps_up_and_falls_when_it_is_overloaded(world: World):
    world.join(*(f"worker-{number}" for number in range(40)))
    # So long that a busy machine adds little to it.
    world.project.behave(write_latency=0.6)
    daemon = world.daemon(OPEN_METRICS, secure_port=True)

    def limit():
        return daemon.metric('api_concurrency_limit{api="neutron"}')

    world.until("the limit has grown", lambda: limit() > 4)
    world.simulator.post("/faults", {"service": "neutron", "status": 503, "times": None})
    world.until_equal("it is the lowest", limit, 2)
    world.project.behave(write_latency=0)
    world.simulator.delete("/faults")
    world.until("each Node is routed", lambda: len(world.project.routes()) >= 40)
