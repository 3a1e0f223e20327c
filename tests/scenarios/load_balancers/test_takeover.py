"""Taking over what the Go controller built. `tests/peer/` does the same with the Go controller itself."""

from datetime import UTC, datetime, timedelta

import pytest

from harness import balancers as lb
from harness import go_state
from harness.balancers import INTERNAL, MANAGED_GROUPS, notes
from harness.commands import Commands

FLAGS = ("--configure-cloud-routes=false",)


def is_tagged(balancer):
    return any(tag.startswith("occm.owner=") for tag in balancer["tags"])


@pytest.mark.real
def test_a_swap_writes_only_ownership_tags_and_deleting_the_services_leaves_nothing(world):
    """Covers INV-4 (a swap is silent)."""
    workers = go_state.settled_nodes(world)
    add = world.cluster.add_service
    monitored = notes({"enable-health-monitor": "true"})
    add("web", ports=[80, 443])
    add("database", ports=[5432], annotations=INTERNAL, sessionAffinity="ClientIP")
    add("ingress", annotations=monitored | notes({"proxy-protocol": "true"}), externalTrafficPolicy="Local")
    add("syslog", ports=["514/UDP"], annotations=monitored, loadBalancerSourceRanges=["203.0.113.0/24"])
    v6 = world.project.network.subnet_v6_id
    add("v6", annotations=notes({"subnet-id": v6, "member-subnet-id": v6}), ipFamilies=["IPv6"])
    add("guest", ports=[8080])
    ids = {name: go_state.build(world, name, workers) for name in ("web", "database", "ingress", "syslog", "v6")}
    go_state.build(world, "guest", workers, on=ids["web"])
    names = [*ids, "guest"]
    addresses = [world.cluster.ingress(name) for name in names]

    daemon = world.daemon(*FLAGS, conf=MANAGED_GROUPS)
    world.until("all are tagged", lambda: all(map(is_tagged, world.project.load_balancers())))
    world.assert_settled()
    assert lb.octavia_writes(daemon) == ["PUT loadbalancers"] * 5
    assert all(write.path.endswith("/tags") for write in daemon.cloud_writes() if write.service != "octavia")
    assert [world.cluster.ingress(name) for name in names] == addresses
    assert not world.cluster.events(reason="EnsuringLoadBalancer")

    lb.delete_services(world, *names)
    assert world.project.leftovers() == []


def test_what_go_ignored_is_reported_and_applied_once_it_is_edited(world):
    """Covers INV-4 (a swap is silent)."""
    workers = go_state.settled_nodes(world, 1)
    world.cluster.add_service("web", externalTrafficPolicy="Local", ipFamilyPolicy="PreferDualStack")
    go_state.build(world, "web", workers)
    address = world.address("web")
    ignored, wanted = (world.project.add_floating_ip()["floating_ip_address"] for _ in range(2))
    world.cluster.edit_service("web", sessionAffinity="ClientIP", loadBalancerIP=ignored)

    daemon = world.daemon(*FLAGS, conf=MANAGED_GROUPS)
    message = lb.await_condition(world, "web", "Configured", "False", "sessionAffinity differs")["message"]
    assert "spec.loadBalancerIP differs" in message and "IPv6 is not served" in message
    daemon.restart()
    world.assert_settled()
    pool = lb.pool(world, "web")
    assert (world.address("web"), pool["session_persistence"], pool["healthmonitor"]) == (address, None, None)

    world.cluster.edit_service("web", loadBalancerIP=wanted)
    world.until_equal("the edited setting is applied", lambda: world.address("web"), wanted)
    assert lb.pool(world, "web")["session_persistence"] is None
    world.cluster.edit_service("web", annotations=notes({"inherited": "{}"}))
    world.until("the rest is applied on request", lambda: lb.pool(world, "web")["session_persistence"])
    world.assert_settled()


@pytest.mark.simulator_only
def test_adoption_goes_a_few_at_a_time_pauses_at_a_failure_and_the_rest_are_still_managed(world):
    workers = go_state.settled_nodes(world, 1)
    names = [f"web-{number}" for number in range(6)]
    for name in names:
        world.cluster.add_service(name)
    ids = {go_state.build(world, name, workers): name for name in names}
    world.project.behave(update_delay=3600)
    daemon = world.daemon(*FLAGS, conf=MANAGED_GROUPS)
    world.until_equal("three are adopted", lambda: lb.octavia_writes(daemon), ["PUT loadbalancers"] * 3)
    world.assert_settled()

    failed, *others = [
        balancer["id"] for balancer in world.project.load_balancers() if balancer["provisioning_status"] != "ACTIVE"
    ]
    world.project.reset_behaviour()
    daemon.stop()
    for balancer in (failed, *others):
        world.project.force_status(balancer, "ACTIVE")
    world.project.force_status(failed, "ERROR")
    daemon.start()
    untagged = next(name for balancer, name in ids.items() if balancer not in (failed, *others))
    assert failed in lb.await_event(world, untagged, "AdoptionPaused")["message"]
    world.join("late")
    world.until_equal("members follow", lambda: set(lb.weights(world, untagged)), {"worker-0", "late"})
    assert sum(map(is_tagged, world.project.load_balancers())) == 3

    world.project.force_status(failed, "ACTIVE")
    world.until("adoption goes on", lambda: all(map(is_tagged, world.project.load_balancers())))
    world.assert_settled()


def test_a_legacy_name_or_an_old_cluster_name_is_adopted_by_its_members(world):
    workers = go_state.settled_nodes(world, 1)
    uid = world.cluster.add_service("legacy", annotations=INTERNAL)["metadata"]["uid"]
    world.cluster.add_service("renamed")
    legacy, renamed = (go_state.build(world, name, workers, record=False) for name in ("legacy", "renamed"))
    old_style = {"name": ("a" + uid.replace("-", ""))[:32], "tags": []}
    lb.by_hand(world.project, legacy, "PUT", f"/loadbalancers/{legacy}", {"loadbalancer": old_style})
    listener = world.project.load_balancer(legacy)["listeners"][0]["id"]
    lb.by_hand(world.project, legacy, "PUT", f"/listeners/{listener}", {"listener": {"name": "", "tags": []}})

    world.daemon(*FLAGS, "--cluster-name=new", conf=MANAGED_GROUPS)
    assert (lb.balancer_id(world, "legacy"), lb.balancer_id(world, "renamed")) == (legacy, renamed)
    world.until_equal("renamed", lambda: lb.active(world, "renamed")["name"], "kube_service_new_default_renamed")
    world.assert_settled()
    lb.delete_services(world, "legacy", "renamed")
    assert world.project.leftovers() == []


def test_a_sharer_that_comes_and_goes_before_the_adoption_leaves_an_untagged_load_balancer_to_its_first_user(world):
    workers = go_state.settled_nodes(world, 1)
    world.cluster.add_service("web")
    first = go_state.build(world, "web", workers)
    listener = world.project.load_balancer(first)["listeners"][0]["id"]
    lb.by_hand(world.project, first, "PUT", f"/loadbalancers/{first}", {"loadbalancer": {"tags": []}})
    # So that only the sharer can put the tags right.
    world.daemon(*FLAGS, "--adopt-until=2020-01-01T00:00:00Z", "--cloud-resync-period=1h", conf=MANAGED_GROUPS)
    lb.await_condition(world, "web", "Configured", "True")
    assert lb.active(world)["tags"] == []

    lb.serving(world, "guest", [81], lb.notes({"load-balancer-id": first}))
    assert "kube_service_kubernetes_default_web" in lb.active(world)["tags"]
    lb.delete_services(world, "guest")
    assert [it["id"] for it in lb.active(world)["listeners"]] == [listener]


def test_a_pipeline_can_gate_the_swap_and_adoption_waits_for_its_window(world):
    workers = go_state.settled_nodes(world, 1)
    world.cluster.add_service("web")
    untagged = go_state.build(world, "web", workers)
    lb.by_hand(world.project, untagged, "PUT", f"/loadbalancers/{untagged}", {"loadbalancer": {"tags": []}})
    commands = Commands(world, conf=MANAGED_GROUPS)
    go_state.route(world, workers)
    commands.run("plan", exits=2)
    commands.run("plan", "--ignore-bookkeeping")
    world.cluster.add_node("no-such-server", pod_cidrs=[])
    assert "Changes\n" not in commands.run("plan", "--ignore-bookkeeping", exits=2).stdout
    world.cluster.delete_node("no-such-server")
    world.cluster.edit_service("web", ports=[80, 443])
    commands.run("plan", "--ignore-bookkeeping", exits=2)

    def from_now(**span):
        return f"{datetime.now(UTC) + timedelta(**span):%Y-%m-%dT%H:%M:%SZ}"

    daemon = world.daemon(*FLAGS, f"--adopt-after={from_now(days=30)}", conf=MANAGED_GROUPS)
    world.until_equal("the edit is applied all the same", lambda: lb.listener_ports(world), [80, 443])
    world.assert_settled()
    assert "PUT loadbalancers" not in lb.octavia_writes(daemon)

    closed = from_now(days=-1)
    explained = commands.run("explain", "service/default/web", f"--adopt-until={closed}").stdout
    assert "AdoptionPutOff" in explained and f"ended the last one at {closed}" in explained.partition("happens next")[2]
    adoption = commands.json("status", "--leader-elect=false", f"--adopt-until={closed}")["controller"]["adoption"]
    assert adoption["waiting"] == 1 and f"ended the last one at {closed}" in adoption["when"]

    opening = from_now(seconds=5)
    daemon.flags.append(f"--adopt-after={opening}")
    daemon.restart()
    world.until("it is tagged once the window opens", lambda: is_tagged(lb.active(world)))
    taggings = world.until(
        "the write is logged", lambda: [it for it in daemon.cloud_writes() if "/loadbalancers/" in it.path]
    )
    assert taggings[0].time >= datetime.fromisoformat(opening).timestamp()
