"""The API server fails, falls behind or is away, and a leader loses its Lease."""

import signal
import time

import pytest

from faults import stories
from faults.api_proxy import LEASE_CALLS, Rule
from faults.scene import Scene

pytestmark = pytest.mark.simulator_only

SHORT_LEASE = ("--leader-elect-lease-duration=5s", "--leader-elect-renew-deadline=4s", "--leader-elect-retry-period=1s")


def leader_and_standby(scene: Scene, *flags):
    leader = scene.daemon(*flags, leader_elect=True, proxied=True)
    stories.create(scene)
    scene.converge()
    standby = scene.daemon(*flags, leader_elect=True, proxied=True)
    scene.world.until("the standby has read the Lease", lambda: "standing by" in standby.log)
    return leader, standby


def await_takeover(scene: Scene, holder):
    scene.world.until("another daemon leads", lambda: scene.cluster.lease()["holderIdentity"] not in ("", holder))


def test_a_blip_shorter_than_the_renew_deadline_costs_nothing(scene: Scene):
    daemons = leader, _ = leader_and_standby(scene)
    holder = scene.cluster.lease()["holderIdentity"]

    def lists():
        return [call for call in leader.kubernetes_calls() if call.verb == "list"]

    before = lists()
    for action, applied, times in (("error", False, 3), ("error", True, 1), ("hang", False, 1)):
        rules = [scene.proxies[daemon].add(Rule(LEASE_CALLS, action, applied, times=times)) for daemon in daemons]
        scene.world.until(f"each has met {action}", lambda rules=rules: all(rule.fired == rule.times for rule in rules))
        renewed = scene.cluster.lease()["renewTime"]
        scene.world.until("the Lease is renewed", lambda old=renewed: scene.cluster.lease()["renewTime"] != old)
    stories.change(scene)
    scene.check()
    assert scene.cluster.lease()["holderIdentity"] == holder
    assert "stopped leading" not in leader.log
    assert lists() == before, "it started over"


def test_leadership_passes_on_from_a_leader_that_cannot_renew_or_is_frozen(scene: Scene):
    first, second = leader_and_standby(scene, *SHORT_LEASE)

    # Only the Lease is out of its reach, so nothing but its own clock stops it from writing.
    holder = scene.cluster.lease()["holderIdentity"]
    scene.proxies[first].add(Rule(LEASE_CALLS, "error", times=None))
    await_takeover(scene, holder)
    stories.change(scene)
    stories.node_joins(scene)
    scene.converge()
    scene.check_history()
    scene.heal()

    # It is frozen with work in hand, and wakes to find more.
    holder = scene.cluster.lease()["holderIdentity"]
    created = scene.inject(method="POST", path="/loadbalancers", action="delay", seconds=2)
    stories.create_internal(scene)
    scene.world.until("a create is under way", created)
    second.signal(signal.SIGSTOP)
    await_takeover(scene, holder)
    stories.share(scene)
    stories.node_joins(scene)
    second.signal(signal.SIGCONT)
    scene.world.until("the woken leader stands by", lambda: "stopped leading" in second.log)
    scene.check(first)


def test_what_an_expired_watch_missed_is_made_up_for(scene: Scene):
    proxy = scene.proxies[scene.daemon(proxied=True)]
    stories.create(scene)
    stories.node_joins(scene)
    scene.converge()
    proxy.withhold_events()
    stories.node_is_deleted(scene)
    stories.node_joins(scene)
    stories.change(scene)
    stories.create_internal(scene)
    assert proxy.expire_watches() >= 2
    scene.check()


@pytest.mark.parametrize("seconds", [6, pytest.param(180, marks=pytest.mark.exhaustive)])
def test_an_outage_that_outlasts_the_lease(scene: Scene, seconds):
    relay = scene.world.relay(scene.cluster.plane.url)
    daemon = scene.daemon(*SHORT_LEASE, leader_elect=True, api_server=relay.url)
    stories.create(scene)
    scene.converge()
    relay.cut()
    began = time.monotonic()
    scene.world.until("it stops leading", lambda: "stopped leading" in daemon.log)
    writes = daemon.cloud_writes()
    stories.change(scene)
    stories.node_joins(scene)
    scene.world.until("the outage is over", lambda: time.monotonic() - began > seconds, seconds + 1)
    assert daemon.cloud_writes() == writes
    relay.restore()
    scene.check()


def test_objects_are_deleted_and_recreated_while_no_daemon_runs(scene: Scene):
    daemon, cluster = scene.daemon(), scene.cluster
    scene.join("leaving", "replaced")
    for name in ("deleted", "recreated", "retyped"):
        cluster.add_service(name)
    scene.check()
    daemon.kill()

    # While it runs, the server of a Node that no daemon saw leave could be a twin cluster's.
    scene.project.stop(scene.workers["leaving"].server)
    cluster.delete_node("leaving")
    scene.project.delete(scene.workers["replaced"].server)
    cluster.delete_node("replaced")
    scene.join("replaced")
    cluster.delete_service("deleted")
    cluster.edit_service("retyped", type="NodePort")
    # Only by force can a Service go while its finalizer has nobody to remove it.
    cluster.delete_service("recreated")
    cluster.api.patch("/api/v1/namespaces/default/services/recreated", {"metadata": {"finalizers": None}})
    cluster.add_service("recreated", [443])
    daemon.start()
    scene.check()
