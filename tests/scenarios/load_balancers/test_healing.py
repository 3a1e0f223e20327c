"""Drift, stuck states and bad input."""

from contextlib import contextmanager

import pytest

from harness import balancers as lb
from harness.balancers import INTERNAL, MANAGED_GROUPS, notes


@pytest.mark.real
def test_vanished_members_return_and_other_peoples_settings_stay(world, start):
    start(nodes=2)
    world.cluster.add_service("web")
    world.address("web")
    balancer = lb.balancer_id(world, "web")
    pool = lb.pool(world, "web")
    lb.await_event(world, "web", "EnsuredLoadBalancer")
    kept = pool["members"][0]
    place = ("address", "protocol_port")
    tuned = {key: kept[key] for key in place} | {"weight": 7, "tags": ["team=a"]}
    stranger = {"address": "10.0.31.250", "protocol_port": 1}
    world.project.octavia.put(f"/pools/{pool['id']}/members", {"members": [tuned, stranger]})

    expected = {"worker-0": 1, "worker-1": 1} | {kept["name"]: 7}
    world.until_equal("the members are back", lambda: lb.weights(world, "web"), expected)
    assert [member["tags"] for member in lb.pool(world, "web")["members"] if member["weight"] == 7] == [["team=a"]]
    assert "members" in lb.await_event(world, "web", "LoadBalancerDriftRepaired")["message"]

    # A part in ERROR is first updated in place.
    listener = world.load_balancer("web")["listeners"][0]["id"]
    for part in (listener, pool["id"]):
        world.project.force_status(part, "ERROR")

    def statuses():
        [current] = lb.active(world, "web")["listeners"]
        return [(part["id"], part["provisioning_status"]) for part in (current, current["pool"])]

    world.until_equal("the same parts are ACTIVE", statuses, [(listener, "ACTIVE"), (pool["id"], "ACTIVE")])
    assert lb.balancer_id(world, "web") == balancer
    world.assert_settled()


@pytest.mark.simulator_only
def test_a_member_write_that_leaves_no_trace_on_the_pool_is_made_again(world, start):
    start(nodes=2)
    lb.serving(world)
    world.assert_settled()
    lb.fault(world, method="PUT", path="/members", action="reply", status=202, times=1)
    world.cluster.edit_service("web", ports=[{"port": 80, "nodePort": 31999}])

    def member_ports():
        return {member["protocol_port"] for member in lb.pool(world, "web")["members"]}

    world.until_equal("the members have the new node port", member_ports, {31999})


def test_every_kind_of_drift_is_repaired_and_the_address_survives_the_load_balancer(world, start):
    _, [worker] = start(MANAGED_GROUPS)
    project = world.project
    world.cluster.add_service("web", externalTrafficPolicy="Local", loadBalancerSourceRanges=["198.51.100.0/24"])
    address = world.address("web")

    def state():
        balancer = lb.active(world, "web")
        listener = balancer["listeners"][0]
        assert len(balancer["listeners"]) == len(balancer["pools"]) == 1 and balancer["floating_ip"]
        assert listener["pool"] and listener["pool"]["healthmonitor"]
        on_port = lb.group_of(project, "web")["id"] in project.port(worker.server)["security_groups"]
        parts = listener["allowed_cidrs"], listener["pool"]["healthmonitor"]["delay"], lb.weights(world, "web")
        return balancer["floating_ip"]["floating_ip_address"], parts, lb.rules(project, "web"), on_port

    healthy = state()

    @contextmanager
    def repaired():
        yield lb.active(world)
        world.until_equal("it is repaired", state, healthy)

    with repaired() as tree:
        project.octavia.put(f"/listeners/{tree['listeners'][0]['id']}", {"listener": {"allowed_cidrs": []}})
    with repaired() as tree:
        project.octavia.delete(f"/healthmonitors/{tree['pools'][0]['healthmonitor_id']}")
    with repaired() as tree:
        project.octavia.delete(f"/pools/{tree['pools'][0]['id']}")
    with repaired() as tree:
        project.octavia.delete(f"/listeners/{tree['listeners'][0]['id']}")
    with repaired() as tree:
        project.neutron.put(f"/floatingips/{tree['floating_ip']['id']}", {"floatingip": {"port_id": None}})
    with repaired():
        rule = lb.group_of(project, "web")["security_group_rules"][0]
        project.neutron.delete(f"/security-group-rules/{rule['id']}")
    with repaired():
        project.neutron.put(f"/ports/{project.port(worker.server)['id']}", {"port": {"security_groups": []}})
    with repaired() as tree:
        project.octavia.delete(f"/loadbalancers/{tree['id']}", cascade="true")
    assert world.address("web") == address and len(project.floating_ips()) == 1
    world.assert_settled()


def test_an_internal_load_balancer_that_vanished_comes_back_at_the_same_address(world, start):
    start()
    world.cluster.add_service("db", annotations=INTERNAL)
    address = world.address("db")
    old = lb.balancer_id(world, "db")
    world.project.octavia.delete(f"/loadbalancers/{old}", cascade="true")
    world.until("it is replaced", lambda: lb.balancer_id(world, "db") != old and lb.active(world, "db"))
    assert world.load_balancer("db")["vip_address"] == address
    world.assert_settled()


@pytest.mark.simulator_only
def test_a_new_load_balancer_in_error_is_replaced_also_across_a_restart(world, start):
    daemon, _ = start()
    world.project.behave(create_delay=3600)
    world.cluster.add_service("web")
    slow = lb.balancer_id(world, "web")
    world.until("its floating IP is tagged", lambda: world.project.floating_ips()[0]["tags"])
    daemon.kill()
    world.project.force_status(slow, "ERROR")
    world.project.reset_behaviour()
    daemon.start()

    address = world.address("web")
    assert [balancer["id"] != slow for balancer in world.project.load_balancers()] == [True]
    assert [ip["floating_ip_address"] for ip in world.project.floating_ips()] == [address]
    world.assert_settled()


def test_replacements_back_off_and_a_restart_does_not_reset_that(world, start):
    daemon, _ = start()
    world.project.behave(fail_names=["*"])
    world.cluster.add_service("web")
    lb.await_condition(world, "web", "Ready", "False", "after 1 replacements")
    daemon.stop()
    record = world.cluster.service("web")["metadata"]["annotations"][lb.PREFIX + "replacements"]
    world.cluster.edit_service("web", annotations=notes({"replacements": "9" + record[1:]}))
    creates = lb.octavia_writes(daemon).count("POST loadbalancers")
    daemon.start()
    lb.await_condition(world, "web", "Ready", "False", "replacements, the next is at")
    world.assert_settled()
    assert lb.octavia_writes(daemon).count("POST loadbalancers") == creates


def test_a_serving_load_balancer_in_error_is_replaced_only_on_request_and_keeps_its_address(world, start):
    start()
    world.cluster.add_service("web")
    address = world.address("web")
    old = lb.balancer_id(world, "web")
    world.project.force_status(old, "ERROR")
    assert "ERROR since 20" in lb.await_condition(world, "web", "Ready", "False", "replace-on-error")["message"]
    world.assert_settled()
    assert [balancer["id"] for balancer in world.project.load_balancers()] == [old]

    world.cluster.edit_service("web", annotations=notes({"replace-on-error": "true"}))
    lb.await_condition(world, "web", "Ready", "True")
    assert lb.balancer_id(world, "web") != old
    assert world.load_balancer("web")["floating_ip"]["floating_ip_address"] == world.address("web") == address
    world.assert_settled()


def test_a_pending_load_balancer_is_not_lost_when_its_service_is_deleted(world, start):
    start()
    world.cluster.add_service("web")
    world.address("web")
    balancer = lb.balancer_id(world, "web")
    world.project.force_status(balancer, "PENDING_UPDATE")
    world.cluster.delete_service("web")
    world.assert_settled()
    assert world.cluster.has_service("web")
    world.project.force_status(balancer, "ACTIVE")
    world.until("the Service goes", lambda: not world.cluster.has_service("web"))
    assert world.project.leftovers() == []


def test_a_typo_in_a_restriction_blocks_a_new_service_and_only_freezes_a_serving_one(world, start):
    """Covers INV-5 (fail closed)."""
    start()
    ranges = "service.beta.kubernetes.io/load-balancer-source-ranges"
    world.cluster.add_service("typo", annotations=dict.fromkeys(INTERNAL, "True"))
    world.cluster.add_service("web", annotations={ranges: "198.51.100.0/24"} | notes({"connection-limit": "50"}))
    lb.await_condition(world, "typo", "Ready", "False", 'is "True", but takes `true` or `false`')
    world.address("web")

    typos = {"connection-limit": "5O", "timeout-client-data": "1000", "lb-metod": "SOURCE_IP"}
    world.cluster.edit_service("web", annotations={ranges: None, ranges[:-1]: "0.0.0.0/0"} | notes(typos))
    world.join("worker-1")
    world.until_equal("members follow", lambda: set(lb.weights(world, "web")), {"worker-0", "worker-1"})
    world.assert_settled()
    [listener] = world.load_balancer("web")["listeners"]
    assert (listener["allowed_cidrs"], listener["connection_limit"]) == (["198.51.100.0/24"], 50)
    assert listener["timeout_client_data"] == 1000
    lb.await_condition(world, "web", "Configured", "False", f"the nearest is {lb.PREFIX}lb-method")
    assert len(world.project.load_balancers()) == 1


def test_a_selector_that_matches_nothing_never_empties_a_pool(world, start):
    start()
    world.cluster.add_service("web")
    world.address("web")
    world.cluster.edit_service("web", annotations=notes({"node-selector": "no=where", "flavor-id": "big"}))
    lb.await_event(world, "web", "UnAvailableLoadBalancer")
    lb.await_condition(world, "web", "Configured", "False", "flavor-id big is not applied")
    world.assert_settled()
    assert lb.weights(world, "web") == {"worker-0": 1}


@pytest.mark.real
def test_ranges_on_ovn_are_enforced_by_security_groups_or_the_service_is_not_exposed(world, start):
    daemon, [first] = start(lb.OVN)
    project = world.project
    world.cluster.add_service("web", loadBalancerSourceRanges=["198.51.100.0/24"])
    world.cluster.add_service("proxied", annotations=notes({"proxy-protocol": "true"}))
    lb.await_condition(world, "web", "Ready", "False", "manage-security-groups=true")
    lb.await_condition(world, "proxied", "Ready", "False", "the ovn provider does not support it")

    default = project.port(first.server)["security_groups"][0]
    wide_open = project.neutron.create(
        "/security-group-rules", "security_group_rule", security_group_id=default, direction="ingress", protocol="tcp"
    )
    daemon.write_cloud_conf(
        project.cloud_conf({"LoadBalancer": {"lb-provider": "ovn", "manage-security-groups": True}})
    )
    daemon.restart()
    lb.await_condition(world, "web", "Ready", "False", "opens the port to everyone")
    assert project.leftovers() == []

    project.neutron.delete(f"/security-group-rules/{wide_open['id']}")
    world.address("web")
    assert lb.rules(project, "web") == {("tcp", lb.node_ports(world, "web")[0], "198.51.100.0/24")}
    [second] = world.join("worker-1")
    world.until_equal("the Node joins", lambda: set(lb.weights(world, "web")), {"worker-0", "worker-1"})
    assert lb.group_of(project, "web")["id"] in project.port(second.server)["security_groups"]
    world.assert_settled()


@pytest.mark.simulator_only
def test_a_failed_version_probe_creates_nothing_until_it_succeeds(world, start):
    fault = {"service": "octavia", "path": "^(?!.*lbaas)", "action": "html", "status": 403, "times": None}
    world.simulator.post("/faults", fault)
    daemon, _ = start()
    world.cluster.add_service("web", loadBalancerSourceRanges=["198.51.100.0/24"])
    lb.await_event(world, "web", "SyncLoadBalancerFailed")
    assert not daemon.cloud_writes()
    world.simulator.delete("/faults")
    world.address("web")
    assert world.load_balancer("web")["listeners"][0]["allowed_cidrs"] == ["198.51.100.0/24"]
    world.assert_settled()


@pytest.mark.simulator_only
def test_a_refused_step_is_named_with_its_request_id_and_members_still_follow(world, start):
    start()
    world.cluster.add_service("web")
    world.address("web")
    fault = {"method": "PUT", "path": "/listeners/", "action": "error", "status": 400, "message": "no", "times": None}
    world.simulator.post("/faults", fault)
    world.cluster.edit_service("web", loadBalancerSourceRanges=["198.51.100.0/24"])
    lb.await_condition(world, "web", "Configured", "False", "req-")
    world.join("worker-1")
    world.until_equal("members follow", lambda: set(lb.weights(world, "web")), {"worker-0", "worker-1"})
    world.simulator.delete("/faults")
    lb.await_condition(world, "web", "Configured", "True")
    world.assert_settled()


@pytest.mark.simulator_only
def test_credentials_for_another_project_replace_nothing_and_let_no_service_go(world, start):
    """Covers INV-3 (right project)."""
    daemon, _ = start()
    for name in ("web", "leaving"):
        world.cluster.add_service(name)
        world.address(name)
    daemon.stop()
    world.cluster.delete_service("leaving")
    # A real Octavia says 403 for another project's load balancer; one in another cloud says 404.
    world.simulator.post("/faults", {"path": "/loadbalancers/.", "action": "error", "status": 404, "times": None})
    other = world.new_project()
    world.daemon("--configure-cloud-routes=false", project=other)
    for name in ("web", "leaving"):
        lb.await_condition(world, name, "Ready", "False", "see none of this cluster's servers")
    world.assert_settled()
    assert other.leftovers() == []


@pytest.mark.real
def test_a_lone_new_node_is_added_without_a_batch_and_one_that_is_there_already_is_kept(world, start):
    daemon, _ = start(None, "--cloud-resync-period=10m")
    world.cluster.add_service("web")
    lb.await_event(world, "web", "EnsuredLoadBalancer")
    balancer = lb.balancer_id(world, "web")
    pool = lb.pool(world, "web")
    world.join("worker-1")
    lb.await_event(world, "web", "UpdatedLoadBalancer")
    assert lb.octavia_writes(daemon) == [*lb.CREATION, "POST pools/members"]

    server = world.project.boot("worker-2")
    member = {"name": "worker-2", "address": server.ipv4, "protocol_port": lb.node_ports(world, "web")[0], "weight": 7}
    lb.by_hand(world.project, balancer, "POST", f"/pools/{pool['id']}/members", {"member": member})
    world.cluster.add_node("worker-2")
    world.until("Octavia refuses it", lambda: any(write.status == 409 for write in daemon.cloud_writes()))
    world.join("worker-3")
    expected = {"worker-0": 1, "worker-1": 1, "worker-2": 7, "worker-3": 1}
    world.until_equal("the members", lambda: lb.weights(world, "web"), expected)
    assert "Failed" not in str(world.cluster.events("web"))
