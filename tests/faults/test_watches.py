"""Lists and watches that keep failing, connections that die without a word, and Events that are slow or repeat."""

import pytest

from faults.api_proxy import Rule
from faults.scene import Scene
from harness import World
from harness import balancers as lb
from harness.logins import logged, readiness

pytestmark = pytest.mark.simulator_only


def proxied_daemon(scene: Scene):
    daemon = scene.daemon(proxied=True, secure_port=True)
    scene.world.until("it is ready", lambda: readiness(scene.world, daemon) == "ok")
    return daemon, scene.proxies[daemon]


@pytest.mark.parametrize(
    "failing", ["GET /api/v1/services", r"GET /api/v1/services.*watch=true"], ids=["list", "watch"]
)
def test_a_list_or_watch_that_keeps_failing_shows_in_readyz_until_it_works(scene: Scene, failing):
    world = scene.world
    daemon, proxy = proxied_daemon(scene)
    world.until("the watches are open", lambda: len(proxy.watches) == 2)
    proxy.add(Rule(failing, "error", times=None))
    proxy.expire_watches()
    world.until("it is not ready", lambda: "[-]services: cannot follow the Services" in readiness(world, daemon))
    proxy.rules = []
    world.until("it is ready again", lambda: readiness(world, daemon) == "ok")


def test_events_that_are_never_stored_hold_up_no_work(scene: Scene):
    world = scene.world
    _, proxy = proxied_daemon(scene)
    hanging = proxy.add(Rule("POST .*/events", "hang", times=None))
    world.cluster.add_service("web")
    # Each of its Events would take 30 s to fail.
    world.until("the Service is served", lambda: world.cluster.ingress("web"), 25)
    assert hanging.fired


def test_a_service_that_cannot_be_written_to_gets_no_flood_of_events(scene: Scene):
    world = scene.world
    _, proxy = proxied_daemon(scene)
    refused = proxy.add(Rule("PATCH .*/services/", "error", times=None))
    world.cluster.add_service("web", annotations=lb.notes({"connection-limit": "many"}))
    world.until("several reconciles have failed", lambda: refused.fired >= 10)
    failures = world.cluster.events("web", "SyncLoadBalancerFailed")
    assert 1 <= len(failures) <= 2 and len(world.cluster.events("web", "InvalidAnnotation")) <= 2
    assert all(event["message"].count("cannot") <= 1 for event in failures), failures


@pytest.mark.exhaustive
def test_a_connection_that_dies_without_a_word_is_replaced_within_45_seconds(world: World):
    relay = world.relay(world.cluster.plane.url)
    world.join("first")
    daemon = world.daemon(api_server=relay.url)
    world.until("the first Node is initialised", lambda: world.cluster.initialised("first"))
    world.assert_settled()
    relay.lose_connections()
    world.join("second")
    world.until("the second Node is initialised", lambda: world.cluster.initialised("second"), 45)
    logged(world, daemon, "watching nodes on the API server again")


def test_a_refusal_that_repeats_is_one_event_and_one_status_update(world: World):
    world.admin.neutron.put(f"/quotas/{world.project.id}", {"quota": {"floatingip": 0}})
    world.join("worker")
    daemon = world.daemon()
    world.cluster.add_service("web")

    def status_updates():
        return sum(call.resource == "services/status" for call in world.cluster.writes())

    def counts():
        return [event["count"] for event in world.cluster.events("web") if "quota" in event["message"].lower()]

    def refusals():
        return sum(write.path.endswith("/floatingips") for write in daemon.cloud_writes())

    lb.await_condition(world, "web", "Ready", "False", "Quota")
    world.await_refreshes()
    refused, updated = refusals(), status_updates()
    world.until(
        "it is refused again, and each refusal is counted", lambda: refusals() > refused and counts() == [refusals()]
    )
    assert status_updates() == updated
