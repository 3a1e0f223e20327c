"""OpenStack, or a proxy in front of it, misbehaves."""

import socket
from itertools import pairwise

import pytest

from faults import stories
from faults.scene import Scene

pytestmark = pytest.mark.simulator_only

FAULTS = {
    "too-many-requests": {"status": 429, "headers": {"Retry-After": "1"}},
    "unavailable": {"status": 503},
    "applied-but-500": {"status": 500, "applied": True},
    "hang": {"action": "hang"},
    "closed-connection": {"action": "drop"},
    "truncated": {"action": "truncate"},
    "proxy-404": {"action": "html", "status": 404},
    "proxy-200": {"action": "html", "status": 200},
    "proxy-504-after-applying": {"action": "html", "status": 504, "applied": True},
}


def calls(scene: Scene, **wanted):
    logged = scene.world.simulator.get("/requests")
    ours = [call for call in logged if "scenario-" in call["user_agent"]]
    return [call for call in ours if all(call.get(key) == value for key, value in wanted.items())]


def serving(scene: Scene, *flags, **options):
    """A settled cluster with a load balancer, and a Node that is not Ready and so one wrong answer from deletion."""
    daemon = scene.daemon(*flags, **options)
    stories.create(scene)
    scene.converge()
    scene.cluster.set_ready("worker-1", False)
    return daemon


def test_each_fault_in_the_middle_of_work(scene: Scene):
    daemon = scene.daemon(conf={"Metadata": {"request-timeout": "2s"}})
    scene.converge()
    acts = stories.STORIES["load-balancer"] * 2
    for fault, act in zip(FAULTS.values(), acts, strict=False):
        triggers = [scene.inject(writes=True, **fault), scene.inject(service="octavia", method="GET", **fault)]
        act(scene)
        scene.converge()
        scene.world.until(f"{fault} has fired", lambda triggers=triggers: all(fired() for fired in triggers))
        scene.heal()
    scene.check(daemon)


@pytest.mark.exhaustive
@pytest.mark.timeout(1800)
@pytest.mark.parametrize("service", ["nova", "neutron", "octavia"])
@pytest.mark.parametrize("fault", FAULTS)
def test_a_run_of_faults_at_each_act(scene: Scene, service, fault):
    scene.daemon(conf={"Metadata": {"request-timeout": "2s"}})
    scene.converge()
    for act in stories.STORIES["load-balancer"] + stories.STORIES["node"]:
        fired = scene.inject(service=service, times=5, **FAULTS[fault])
        act(scene)
        scene.world.until("the faults have fired", lambda fired=fired: fired() == 5)
        scene.converge()
    scene.check()


def test_a_create_is_never_repeated_without_a_look(scene: Scene):
    """No periodic refresh comes in time to do the looking by chance."""
    creates = ("loadbalancers", "floatingips", "security-groups")
    triggers = [scene.inject(method="POST", path=f"/{name}$", action="drop", applied=True) for name in creates]
    scene.daemon("--cloud-resync-period=10m")
    stories.create(scene)
    scene.converge()
    scene.check_history()
    assert all(fired() for fired in triggers)


def test_a_slow_octavia_gets_few_creates_at_once_and_time_to_finish_one_that_timed_out(scene: Scene):
    """The first create lands 7 s after its timeout, which a pause of a fixed 5 s would not cover."""
    creates = {"method": "POST", "path": "/loadbalancers$", "action": "delay"}
    scene.inject(seconds=15, **creates)
    scene.inject(seconds=1, times=None, **creates)
    for number in range(6):
        scene.cluster.add_service(f"app-{number}")
    scene.daemon("--cloud-resync-period=10m", conf={"Metadata": {"request-timeout": "8s"}})
    scene.converge()
    scene.check_history()
    made = calls(scene, method="POST", path="/v2.0/lbaas/loadbalancers")
    assert len(made) == 6
    assert max(sum(o["time"] <= call["time"] < min(o["answered"], o["time"] + 7) for o in made) for call in made) <= 3


def test_wrong_answers_change_nothing_on_a_settled_cluster(scene: Scene):
    daemon = serving(scene)
    scene.check()
    before = len(daemon.cloud_writes())
    scene.world.simulator.put("/behaviour", {"page_size": 1})
    for fault in (
        {"action": "html", "status": 404},
        {"action": "reply", "status": 200, "body": {}},
        {"action": "html", "status": 404, "path": "marker="},
        {"status": 404, "path": "marker="},
    ):
        triggers = [scene.inject(service=name, times=None, **fault) for name in ("nova", "neutron", "octavia")]
        scene.world.until(f"each service has answered {fault}", lambda t=triggers: all(fired() >= 2 for fired in t))
        scene.heal()
    # One list that is complete, and wrong, is no proof either.
    for path in ("servers/detail", "ports", "loadbalancers", "listeners", "pools", "floatingips", "security-groups"):
        key = path.removesuffix("/detail").replace("-", "_")
        fired = scene.inject(method="GET", path=f"/{path}(\\?|$)", action="reply", status=200, body={key: []})
        scene.world.until(f"the list of {key} was empty", fired)
        # Or the next fault would spoil the read that checks this one.
        scene.world.await_refreshes(2)
    scene.check()
    assert daemon.cloud_writes()[before:] == []


def test_a_load_balancer_deleted_by_hand_during_its_cleanup_leaks_no_address(scene: Scene):
    world, project = scene.world, scene.project
    scene.daemon(conf={"Metadata": {"request-timeout": "120s"}})
    stories.create(scene)
    scene.converge()
    path = f"/loadbalancers/{world.load_balancer('web')['id']}"
    scene.inject(action="hold", method="GET", path=path, id="held")
    stories.owner_leaves(scene)
    world.until("the cleanup has begun", lambda: calls(scene, fault="hold"))

    # The daemon's newest list of floating IPs is then younger than the cleanup, and still shows the address attached.
    listed = len(calls(scene, path="/v2.0/floatingips"))
    world.until("they are listed", lambda: len(calls(scene, path="/v2.0/floatingips")) > listed + 1)
    scene.inject(method="GET", path="/floatingips", times=None)
    project.octavia.delete(path, cascade="true")
    world.until("it is gone", lambda: project.octavia.find(path) is None)
    world.simulator.delete("/faults/held")
    world.until(
        "the cleanup ends or fails",
        lambda: not scene.cluster.has_service("web") or scene.cluster.events("web", "SyncLoadBalancerFailed"),
    )
    scene.heal()
    scene.check()


def test_a_list_that_pages_for_ever_is_given_up(scene: Scene):
    scene.inject(action="endless", path="/servers/detail", times=1001)
    daemon = scene.daemon("--openstack-api-qps=0", "--v=2")
    scene.world.until("the limit is named", lambda: "more than 1000 pages" in daemon.log)
    scene.heal()
    scene.check()


def test_a_revoked_token_costs_one_login_and_a_redirect_does_not_get_the_new_one(scene: Scene):
    daemon = serving(scene)
    logins = len(calls(scene, service="keystone", method="POST"))
    scene.world.simulator.delete("/tokens", method="application_credential")
    stories.change(scene)
    scene.converge()
    assert len(calls(scene, service="keystone", method="POST")) == logins + 1

    with socket.create_server(("127.0.0.1", 0)) as elsewhere:
        location = f"http://127.0.0.1:{elsewhere.getsockname()[1]}/v2.0/ports"
        triggers = [scene.inject(action="redirect", location=location, **kind) for kind in ({"writes": True}, {})]
        stories.share(scene)
        scene.check()
        assert all(fired() for fired in triggers)
        elsewhere.setblocking(False)
        with pytest.raises(BlockingIOError):
            elsewhere.accept()
    assert "redirect" in daemon.log


def test_an_exhausted_quota_is_reported_and_leaks_nothing(scene: Scene):
    world, quota = scene.world, f"/quotas/{scene.project.id}"
    # The bystanders use one load balancer, one listener and two floating IPs.
    world.admin.octavia.put(quota, {"quota": {"load_balancer": 1, "listener": 1}})
    world.admin.neutron.put(quota, {"quota": {"floatingip": 2}})
    scene.daemon()
    stories.create(scene)

    def is_reported(refusal):
        told = str([scene.cluster.service("web")["status"], scene.cluster.events("web")])
        return (
            any(call["request_id"] in told for call in calls(scene, refusal=refusal)) and refusal.split(":")[0] in told
        )

    for refusal, service, key in (
        ("Quota has been met for resources: Load Balancer", world.admin.octavia, "load_balancer"),
        ("Quota has been met for resources: Listener", world.admin.octavia, "listener"),
        ("Quota exceeded for resources: ['floatingip'].", world.admin.neutron, "floatingip"),
    ):
        world.until(f"the Service shows {refusal!r} and its request id", lambda refusal=refusal: is_reported(refusal))
        assert scene.cluster.ingress("web") == []
        service.put(quota, {"quota": {key: -1}})
    scene.check()


def test_retry_after_and_the_caps_are_kept(scene: Scene):
    scene.world.simulator.put("/behaviour", {"latency": 0.12})
    scene.inject(service="octavia", status=429, headers={"Retry-After": "2"}, writes=True)
    for number in range(6):
        scene.cluster.add_service(f"app-{number}")
    scene.daemon("--openstack-api-qps=20", "--openstack-api-concurrency=3", "--cloud-resync-period=3s")
    scene.converge()
    scene.check_history()

    [refused] = calls(scene, status=429)
    during_pause = [call for call in calls(scene, service="octavia") if 0 < call["time"] - refused["answered"] < 2]
    assert len(during_pause) <= 2, "only those that were already on their way"
    for service in ("neutron", "octavia"):
        made = calls(scene, service=service)
        assert max(sum(o["time"] <= call["time"] < (o["answered"] or 0) for o in made) for call in made) <= 3
        # A busy machine can deliver those in flight late, and so into the next second.
        assert max(sum(0 <= other["time"] - call["time"] < 1 for other in made) for call in made) <= 20 + 3


@pytest.mark.exhaustive
def test_backoff_grows_with_jitter(scene: Scene):
    scene.inject(method="POST", path="/loadbalancers", status=503, times=None)
    scene.daemon("--cloud-resync-period=50s")
    for number in range(3):
        scene.cluster.add_service(f"app-{number}")

    def gaps(number):
        logged = scene.world.simulator.get("/requests", bodies=1)
        times = [call["time"] for call in logged if "fault" in call and f"app-{number}" in str(call["body"])]
        return [later - earlier for earlier, later in pairwise(times)]

    scene.world.until("each create was tried seven times", lambda: all(len(gaps(n)) >= 6 for n in range(3)), 300)
    for number in range(3):
        assert gaps(number)[5] > 3 * gaps(number)[0]
    assert len({round(gaps(number)[5], 1) for number in range(3)}) > 1, "they retry in step"
    scene.heal()
    scene.converge()
    scene.check_history()
