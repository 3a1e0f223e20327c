"""Swaps with the Go controller itself, in both directions. `make test-peer PEER=PATH` runs these."""

import os
from pathlib import Path

import pytest

from harness import balancers as lb
from harness.balancers import INTERNAL, MANAGED_GROUPS, notes

# The Go controller retries after 5 s and checks routes every 10 s.
LONGER_THAN_ITS_RETRIES = 15
SERVICES = {
    "plain": {"ports": [80, 443]},
    "internal": {"annotations": INTERNAL},
    "local": {"annotations": notes({"enable-health-monitor": "true"}), "externalTrafficPolicy": "Local"},
    "proxy": {"annotations": notes({"proxy-protocol": "v2", "timeout-client-data": "70000"})},
    "forwarded": {"annotations": notes({"x-forwarded-for": "true"}), "sessionAffinity": "ClientIP"},
    "dns": {"ports": [53, "53/UDP"], "loadBalancerSourceRanges": ["198.51.100.0/24", "203.0.113.0/24"]},
}
NAMES = [*SERVICES, "guest"]


@pytest.fixture
def go(world):
    peer = Path(os.environ["OCCM_PEER"]).resolve()
    return lambda: world.daemon("--concurrent-service-syncs=7", conf=MANAGED_GROUPS, go_binary=peer)


def build_cluster(world):
    """With whichever controller is running. Returns the addresses."""
    world.join("worker-0", "worker-1")
    world.until("the Nodes are routed", lambda: len(world.project.routes()) == 2)
    for name, fields in SERVICES.items():
        world.cluster.add_service(name, **fields)
    world.until("all have addresses", lambda: all(map(world.cluster.ingress, SERVICES)), timeout=400)
    world.cluster.add_service("guest", [8080], notes({"load-balancer-id": lb.balancer_id(world, "plain")}))
    world.address("guest")
    for name in NAMES:
        lb.active(world, name)
    return [world.cluster.ingress(name) for name in NAMES]


def assert_deleting_leaves_nothing(world):
    for name in NAMES:
        lb.delete_services(world, name)
    assert world.project.leftovers() == []


def test_taking_over_from_go_writes_only_ownership_tags(world, go):
    """Covers INV-4 (a swap is silent)."""
    theirs = go()
    addresses = build_cluster(world)
    world.until("it has synced again", lambda: len(world.cluster.events("guest", "EnsuredLoadBalancer")) > 0)
    theirs.kill()

    ours = world.daemon(conf=MANAGED_GROUPS)
    world.until_equal("all are adopted", lambda: lb.octavia_writes(ours), ["PUT loadbalancers"] * len(SERVICES))
    world.assert_settled()
    assert lb.octavia_writes(ours) == ["PUT loadbalancers"] * len(SERVICES)
    assert [write for write in ours.cloud_writes() if write.service != "octavia" and "/tags" not in write.path] == []
    assert [world.cluster.ingress(name) for name in NAMES] == addresses
    for name in NAMES:
        lb.await_condition(world, name, "Configured", "True")
    assert_deleting_leaves_nothing(world)


def test_go_writes_nothing_to_what_we_built_and_cleans_it_up(world, go):
    ours = world.daemon(conf=MANAGED_GROUPS)
    addresses = build_cluster(world)
    world.assert_settled()
    ours.stop()

    ensured = len(world.cluster.events(reason="EnsuredLoadBalancer")) + len(NAMES)
    theirs = go()
    world.until("it has synced all", lambda: len(world.cluster.events(reason="EnsuredLoadBalancer")) >= ensured)
    world.assert_quiet_for(LONGER_THAN_ITS_RETRIES)
    assert theirs.cloud_writes() == []
    assert [world.cluster.ingress(name) for name in NAMES] == addresses
    assert_deleting_leaves_nothing(world)
