"""OpenStack, or a proxy in front of it, misbehaves."""

import socket
from itertools import pairwise

import pytest

from faults import lifecycles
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
    """The daemons' calls that have these fields in the simulator's request log."""
    found = [call for call in scene.world.simulator.get("/requests") if "scenario-" in call["user_agent"]]
    for key, value in wanted.items():
        found = [call for call in found if call.get(key) == value]
    return found


def most_at_once(made, end_of):
    """The most calls that overlap, if each lasts from its arrival until `end_of(call)`."""

    def under_way(moment):
        return sum(call["time"] <= moment < end_of(call) for call in made)

    return max(under_way(call["time"]) for call in made)


def await_fired(scene: Scene, what, faults, times=1):
    scene.world.until(what, lambda: all(fired() >= times for fired in faults))


def serving(scene: Scene, *flags, **options):
    """A settled cluster with a load balancer, and a Node that is not Ready and so one wrong answer from deletion."""
    daemon = scene.daemon(*flags, **options)
    lifecycles.create_service(scene)
    scene.converge()
    scene.cluster.set_ready("worker-1", False)
    return daemon


def test_the_work_is_finished_despite_each_kind_of_fault(scene: Scene):
    daemon = scene.daemon(conf={"Metadata": {"request-timeout": "2s"}})
    scene.converge()
    stages = lifecycles.LIFECYCLES["load-balancer"] * 2
    for fault, stage in zip(FAULTS.values(), stages, strict=False):
        triggers = [scene.inject(writes=True, **fault), scene.inject(service="octavia", method="GET", **fault)]
        stage(scene)
        scene.converge()
        await_fired(scene, f"{fault} has fired", triggers)
        scene.clear_faults()
    scene.check(daemon)


@pytest.mark.exhaustive
@pytest.mark.timeout(1800)
@pytest.mark.parametrize("service", ["nova", "neutron", "octavia"])
@pytest.mark.parametrize("fault", FAULTS)
def test_the_work_is_finished_despite_five_faults_in_a_row_at_each_stage(scene: Scene, service, fault):
    scene.daemon(conf={"Metadata": {"request-timeout": "2s"}})
    scene.converge()
    for stage in lifecycles.LIFECYCLES["load-balancer"] + lifecycles.LIFECYCLES["node"]:
        fired = scene.inject(service=service, times=5, **FAULTS[fault])
        stage(scene)
        scene.world.until_equal("the faults have fired", fired, 5)
        scene.converge()
    scene.check()


def test_a_create_is_never_repeated_without_a_look(scene: Scene):
    """No periodic refresh comes in time to do the looking by chance."""
    creates = ("loadbalancers", "floatingips", "security-groups")
    triggers = [scene.inject(method="POST", path=f"/{name}$", action="drop", applied=True) for name in creates]
    scene.daemon("--cloud-resync-period=10m")
    lifecycles.create_service(scene)
    scene.converge()
    scene.check_invariants()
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
    scene.check_invariants()
    made = calls(scene, method="POST", path="/v2.0/lbaas/loadbalancers")
    assert len(made) == 6
    assert most_at_once(made, end_of=lambda call: min(call["answered"], call["time"] + 7)) <= 3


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
        await_fired(scene, f"each service has answered {fault}", triggers, times=2)
        scene.clear_faults()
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
    world = scene.world
    project = scene.project
    scene.daemon(conf={"Metadata": {"request-timeout": "120s"}})
    lifecycles.create_service(scene)
    scene.converge()
    path = f"/loadbalancers/{world.load_balancer('web')['id']}"
    scene.inject(action="hold", method="GET", path=path, id="held")
    lifecycles.delete_owner(scene)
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
    scene.clear_faults()
    scene.check()


def test_a_list_that_pages_for_ever_is_given_up(scene: Scene):
    scene.inject(action="endless", path="/servers/detail", times=1001)
    daemon = scene.daemon("--v=2")
    scene.world.until("the limit is named", lambda: "more than 1000 pages" in daemon.log)
    scene.clear_faults()
    scene.check()


def test_a_revoked_token_costs_one_login_and_a_redirect_does_not_get_the_new_one(scene: Scene):
    daemon = serving(scene)
    logins = len(calls(scene, service="keystone", method="POST"))
    scene.world.simulator.delete("/tokens", method="application_credential")
    lifecycles.change_service(scene)
    scene.converge()
    assert len(calls(scene, service="keystone", method="POST")) == logins + 1

    with socket.create_server(("127.0.0.1", 0)) as elsewhere:
        location = f"http://127.0.0.1:{elsewhere.getsockname()[1]}/v2.0/ports"
        triggers = [scene.inject(action="redirect", location=location, **kind) for kind in ({"writes": True}, {})]
        lifecycles.add_sharer(scene)
        scene.check()
        assert all(fired() for fired in triggers)
        elsewhere.setblocking(False)
        with pytest.raises(BlockingIOError):
            elsewhere.accept()
    assert "redirect" in daemon.log


def test_an_exhausted_quota_is_reported_and_leaks_nothing(scene: Scene):
    world = scene.world
    quota = f"/quotas/{scene.project.id}"
    # The bystanders use one load balancer, one listener and two floating IPs.
    world.admin.octavia.put(quota, {"quota": {"load_balancer": 1, "listener": 1}})
    world.admin.neutron.put(quota, {"quota": {"floatingip": 2}})
    scene.daemon()
    lifecycles.create_service(scene)

    def is_reported(refusal):
        told = str([scene.cluster.service("web")["status"], scene.cluster.events("web")])
        has_request_id = any(call["request_id"] in told for call in calls(scene, refusal=refusal))
        summary, _, _ = refusal.partition(":")
        return has_request_id and summary in told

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
    scene.check_invariants()

    [refused] = calls(scene, status=429)
    during_pause = [call for call in calls(scene, service="octavia") if 0 < call["time"] - refused["answered"] < 2]
    assert len(during_pause) <= 2, "only those that were already on their way"
    for service in ("neutron", "octavia"):
        made = calls(scene, service=service)
        assert most_at_once(made, end_of=lambda call: call["answered"] or 0) <= 3
        # A busy machine can deliver those in flight late, and so into the next second.
        most_in_a_second = most_at_once(made, end_of=lambda call: call["time"] + 1)
        assert most_in_a_second <= 20 + 3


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

    def all_were_tried_seven_times():
        return all(len(gaps(number)) >= 6 for number in range(3))

    scene.world.until("each create was tried seven times", all_were_tried_seven_times, 300)
    for number in range(3):
        assert gaps(number)[5] > 3 * gaps(number)[0]
    assert len({round(gaps(number)[5], 1) for number in range(3)}) > 1, "they retry in step"
    scene.clear_faults()
    scene.converge()
    scene.check_invariants()
