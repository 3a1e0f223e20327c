"""Older releases and other providers. What the cloud refuses costs only that feature, and never the Service."""

import pytest

from harness import balancers as lb
from harness.balancers import notes

pytestmark = pytest.mark.simulator_only

DUAL_STACK = {"ipFamilies": ["IPv4", "IPv6"]}
VENDOR = {"LoadBalancer": {"lb-provider": "vendor"}}


def monitor(world, service="web"):
    return lb.pool(world, service)["healthmonitor"]


def refusals(daemon):
    return [write for write in daemon.cloud_writes() if write.status >= 400]


@pytest.mark.parametrize("refuser", ["provider", "quota"])
def test_a_service_is_served_with_a_warning_when_its_default_monitor_is_refused(world, start, refuser):
    quotas = f"/quotas/{world.project.id}"
    if refuser == "provider":
        world.project.behave(has_monitors=False, vendor_providers=["f5"])
    else:
        world.admin.octavia.put(quotas, {"quota": {"health_monitor": 0}})
    start({"LoadBalancer": {"lb-provider": "f5" if refuser == "provider" else "amphora"}})
    lb.serving(world, externalTrafficPolicy="Local")
    assert lb.weights(world, "web") == {"worker-0": 1}
    lb.await_condition(world, "web", "Ready", "True")
    lb.await_condition(world, "web", "Configured", "False", "cannot create a monitor")

    world.cluster.edit_service("web", ports=[80, 443])
    world.until_equal("a new port is served", lambda: lb.shape(world, "web"), [("TCP", 80, "TCP"), ("TCP", 443, "TCP")])
    if refuser == "quota":
        world.admin.octavia.put(quotas, {"quota": {"health_monitor": -1}})
        lb.await_condition(world, "web", "Configured", "True")
        assert monitor(world)["type"] == "HTTP"
    world.assert_settled()
    assert not world.cluster.events("web", "LoadBalancerDriftRepaired")
    lb.delete_services(world, "web")
    assert world.project.leftovers() == []


def test_a_pool_that_cannot_be_deleted_with_members_is_emptied_first(world, start):
    start({"LoadBalancer": {"cascade-delete": False}})
    lb.serving(world)
    lb.fault(world, method="DELETE", path="/pools/[^/]+$", status=409, message="The pool still has a member.")
    world.cluster.delete_service("web")
    world.until("the members go", lambda: not world.simulator.get("/state", table="members")["members"])
    world.simulator.delete("/faults")
    world.until("the Service is gone", lambda: not world.cluster.has_service("web"))
    assert world.project.leftovers() == []


def test_a_vendors_provider_gets_a_monitor_only_on_request_and_one_that_it_can_run(world, start):
    world.project.behave(vendor_providers=["vendor"], has_monitor_ports=False)
    daemon, _ = start(VENDOR)
    world.cluster.add_service("web", externalTrafficPolicy="Local")
    assert "enable-health-monitor=true" in lb.await_event(world, "web", "NoHealthMonitor")["message"]
    world.address("web")
    assert monitor(world) is None and refusals(daemon) == []

    world.cluster.edit_service("web", annotations=notes({"enable-health-monitor": "true"}))
    assert world.until("it has a monitor", lambda: monitor(world))["type"] == "TCP"
    lb.await_condition(world, "web", "Configured", "True")
    writes = len(daemon.cloud_writes())
    daemon.restart()
    world.await_refreshes(2)
    assert daemon.cloud_writes()[writes:] == []


@pytest.mark.profile("train")
def test_on_train_a_udp_monitor_is_edited_and_a_pool_is_emptied(world, start):
    daemon, _ = start(nodes=2)
    lb.serving(world, ports=["53/UDP"], annotations=notes({"enable-health-monitor": "true"}))
    world.cluster.edit_service("web", annotations=notes({"health-monitor-timeout": "2", "deletion-protection": "true"}))
    world.until("it is edited", lambda: monitor(world)["timeout"] == 2)
    world.cluster.edit_service("web", type="ClusterIP")
    world.until("it is emptied", lambda: not lb.weights(world, "web"))
    assert refusals(daemon) == []


@pytest.mark.profile("old-ovn")
def test_on_an_old_ovn_the_monitor_is_created_by_a_call_of_its_own(world, start):
    daemon, _ = start()
    world.cluster.add_service("web", annotations=notes({"enable-health-monitor": "true"}))
    world.address("web")
    assert monitor(world)["provisioning_status"] == "ACTIVE"
    assert lb.octavia_writes(daemon) == ["POST loadbalancers", "POST healthmonitors"]


@pytest.mark.profile("old-ovn")
def test_an_old_ovn_serves_one_family_only_where_the_service_permits_that(world, start):
    # Behind a newer API, only the reply to the create shows it.
    world.project.behave(octavia_version="2.28")
    start()
    world.cluster.add_service("prefer", ipFamilyPolicy="PreferDualStack", **DUAL_STACK)
    world.cluster.add_service("require", ipFamilyPolicy="RequireDualStack", **DUAL_STACK)
    address = world.address("prefer")
    lb.await_condition(world, "prefer", "Configured", "False", "IPv6 is not served")
    lb.await_condition(world, "require", "Configured", "False", "IPv6 is not served")
    world.await_refreshes()
    assert world.cluster.ingress("require") == [] and lb.allocated(world) == {address}
    lb.await_condition(world, "require", "Ready", "False", "IPv6 is not served")


def test_where_octavia_takes_ranges_of_one_family_the_other_is_open_to_all_or_to_nobody(world, start):
    world.project.behave(octavia_version="2.26", takes_cidrs_of_additional_vips=False)
    start()
    ranges = ["198.51.100.0/24", "2001:db8:f::/48"]
    world.cluster.add_service("open", ipFamilyPolicy="RequireDualStack", **DUAL_STACK)
    world.cluster.add_service("web", ipFamilyPolicy="RequireDualStack", loadBalancerSourceRanges=ranges, **DUAL_STACK)

    def allowed(service):
        return lb.active(world, service)["listeners"][0]["allowed_cidrs"]

    world.address("open")
    world.address("web")
    assert len(world.cluster.ingress("open")) == 2
    assert (allowed("open"), allowed("web")) == (None, ["198.51.100.0/24"])
    lb.await_condition(world, "web", "Configured", "False", "closed to IPv6 clients")

    world.cluster.edit_service("web", loadBalancerSourceRanges=None)
    world.until_equal("it is open", lambda: allowed("web"), None)
    world.assert_settled()
    lb.delete_services(world, "open", "web")
    assert world.project.leftovers() == []


@pytest.mark.profile("new-ovn")
def test_on_ovn_nodes_with_floating_ips_that_join_together_are_added_one_at_a_time(world, start):
    daemon, _ = start()
    lb.serving(world)
    daemon.stop()
    for worker in world.join("public-1", "public-2"):
        port = world.project.port(worker.server)
        world.project.add_floating_ip(port_id=port["id"], fixed_ip_address=worker.server.ipv4)
    nodes_only = world.daemon("--controllers=cloud-node")
    world.until("they are initialised", lambda: world.cluster.initialised("public-1", "public-2"))
    nodes_only.stop()
    daemon.start()
    world.until("they are members", lambda: len(lb.weights(world, "web")) == 3)
    assert lb.octavia_writes(daemon) == [*lb.CREATION_ON_OVN, "POST pools/members", "POST pools/members"]


def test_what_a_default_provider_of_ovn_refuses_is_fitted_to_it_and_never_left_open(world, start):
    world.project.behave(default_provider="ovn")
    start({"LoadBalancer": {"lb-provider": "", "create-monitor": True, "manage-security-groups": True}})
    lb.serving(world, ports=["9/SCTP", 80], loadBalancerSourceRanges=["198.51.100.0/24"])
    assert [bool(lb.pool(world, "web", index)["healthmonitor"]) for index in (0, 1)] == [False, True]
    assert {source for _, _, source in lb.rules(world.project, "web")} == {"198.51.100.0/24"}
    assert "cannot monitor SCTP" in lb.await_event(world, "web", "NoHealthMonitor")["message"]


@pytest.mark.simulator_only
def test_a_quota_of_monitors_that_was_just_set_refuses_no_create(world):
    world.join("worker-0")
    daemon = world.daemon("--cloud-resync-period=10m")
    lb.serving(world)
    world.admin.octavia.put(f"/quotas/{world.project.id}", {"quota": {"health_monitor": 1}})
    lb.serving(world, "second")
    creates = [call for call in daemon.cloud_writes() if call.path.endswith("/loadbalancers")]
    assert [call.status for call in creates] == [201, 201]
