"""What the Go controller does not have."""

import re
from pathlib import Path

import pytest
import yaml

from harness import balancers as lb
from harness import pods, rbac, tls_secrets
from harness.balancers import MANAGED_GROUPS, OVN, notes
from harness.cluster import EXCLUDED
from harness.commands import Commands

PROVIDERS = pytest.mark.parametrize("provider", ["amphora", "ovn"])


@pytest.mark.real
@PROVIDERS
def test_both_families_are_served_by_one_load_balancer(world, start, provider):
    _, [worker] = start({"LoadBalancer": {"lb-provider": provider, "manage-security-groups": True}})
    world.cluster.add_service("web", ipFamilyPolicy="RequireDualStack", ipFamilies=["IPv4", "IPv6"])
    world.address("web")
    tree = world.load_balancer("web")
    [port] = lb.node_ports(world, "web")
    addresses = [tree["floating_ip"]["floating_ip_address"], tree["additional_vips"][0]["ip_address"]]
    assert [entry["ip"] for entry in world.cluster.ingress("web")] == addresses
    network = world.project.network
    members = [(member["address"], member["subnet_id"]) for member in lb.pool(world, "web")["members"]]
    second = [(worker.server.ipv6, network.subnet_v6_id)] if provider == "ovn" else []
    assert members == [(worker.server.ipv4, network.subnet_id), *second]

    def open_to():
        if provider == "ovn":
            return {source for _, _, source in lb.rules(world.project, "web")}
        assert lb.rules(world.project, "web") == {("tcp", port, "10.0.0.0/19"), ("tcp", port, "2001:db8:1::/64")}
        return set(lb.active(world, "web")["listeners"][0]["allowed_cidrs"])

    assert open_to() == {"0.0.0.0/0", "::/0"}
    world.cluster.edit_service("web", loadBalancerSourceRanges=["198.51.100.0/24"])
    world.until_equal("a family without a range is closed", open_to, {"198.51.100.0/24"})
    world.assert_settled()


@pytest.mark.real
def test_without_a_second_subnet_prefer_serves_one_family_and_require_says_what_is_missing(world, start):
    start(OVN)
    subnet = notes({"subnet-id": world.project.add_network("narrow", "10.9.0.0/24").subnet_id})
    world.cluster.add_service("prefer", annotations=subnet, ipFamilyPolicy="PreferDualStack")
    world.cluster.add_service("require", annotations=subnet, ipFamilyPolicy="RequireDualStack")
    lb.await_condition(world, "require", "Ready", "False", "IPv6 is not served: the load balancer's network has no")
    world.address("prefer")
    lb.await_condition(world, "prefer", "Configured", "False", "IPv6 is not served")
    assert len(world.cluster.ingress("prefer")) == len(world.project.load_balancers()) == 1
    world.assert_settled()


@pytest.mark.real
def test_settings_per_port_and_the_tls_options_are_applied_and_reset(world, start):
    start()
    main, other = (lb.certificate(world.project, host) for host in ("a.example", "b.example"))
    options = {
        "sni-container-refs": other,
        "tls-versions": "TLSv1.3",
        "tls-ciphers": "ECDHE-ECDSA-AES256-GCM-SHA384",
        "backend-tls": "true",
        "backend-ca-container-ref": lb.certificate(world.project, "ca", as_authority=True),
    }
    per_port = {
        "port.443.default-tls-container-ref": main,
        "port.tcp-443.timeout-client-data": "1234",
        "port.tcp-80.lb-method": "LEAST_CONNECTIONS",
        "port.80.health-monitor-path": "/ready?deep=1",
        "health-monitor-expected-codes": "200-204",
        "x-forwarded-for": "true",
    }
    world.cluster.add_service("web", ports=[80, 443, "443/UDP"], annotations=notes(options | per_port))
    world.address("web")
    assert lb.shape(world, "web") == [("HTTP", 80, "HTTP"), ("TERMINATED_HTTPS", 443, "HTTP"), ("UDP", 443, "UDP")]
    plain, tls, _ = world.load_balancer("web")["listeners"]
    monitor = plain["pool"]["healthmonitor"]
    assert (monitor["url_path"], monitor["expected_codes"]) == ("/ready?deep=1", "200-204")
    assert (plain["pool"]["lb_algorithm"], tls["pool"]["lb_algorithm"]) == ("LEAST_CONNECTIONS", "ROUND_ROBIN")
    assert (plain["timeout_client_data"], tls["timeout_client_data"]) == (50000, 1234)
    assert (tls["sni_container_refs"], tls["tls_versions"]) == ([other], ["TLSv1.3"])
    assert tls["tls_ciphers"] == options["tls-ciphers"]
    assert (plain["pool"]["tls_enabled"], tls["pool"]["tls_enabled"]) == (False, True)
    assert tls["pool"]["ca_tls_container_ref"] == options["backend-ca-container-ref"]
    world.assert_settled()

    world.cluster.edit_service("web", annotations=notes(dict.fromkeys(options)))

    def options_in_effect():
        tls = lb.active(world, "web")["listeners"][1]
        pool = tls["pool"]
        set_on_listener = [tls["tls_versions"] == ["TLSv1.3"], tls["tls_ciphers"] == options["tls-ciphers"]]
        return any([*set_on_listener, tls["sni_container_refs"], pool["tls_enabled"], pool["ca_tls_container_ref"]])

    world.until("Octavia's defaults are back", lambda: not options_in_effect())
    world.cluster.edit_service("web", annotations=notes({"port.80.default-tls-container-ref": main[:-12] + "0" * 12}))
    lb.await_condition(world, "web", "Configured", "False", "cannot be read")
    world.assert_settled()
    assert lb.shape(world, "web")[0] == ("HTTP", 80, "HTTP")


@pytest.mark.real
def test_a_leaving_node_is_drained_across_a_restart_and_a_drain_can_be_undone(world, start):
    daemon, _ = start({"LoadBalancer": {"drain-period": "1h"}}, nodes=2)
    world.cluster.add_service("web")
    world.address("web")

    def exclude(node, value):
        world.cluster.patch_node(node, {"metadata": {"labels": {EXCLUDED: value}}})

    def await_weights(first, second):
        expected = {name: weight for name, weight in [("worker-0", first), ("worker-1", second)] if weight is not None}
        world.until_equal("the weights", lambda: lb.weights(world, "web"), expected)

    world.cluster.patch_node("worker-1", {"spec": {"unschedulable": True}})
    exclude("worker-0", "true")
    await_weights(0, 1)
    before = lb.octavia_writes(daemon)
    daemon.restart()
    world.assert_settled()
    assert lb.octavia_writes(daemon) == before

    # With every Node leaving, a drain would leave the pool without a weighted member.
    exclude("worker-1", "true")
    await_weights(1, 1)
    world.cluster.edit_service("web", annotations=notes({"drain-period": "2"}))
    exclude("worker-0", None)
    await_weights(1, None)
    assert lb.octavia_writes(daemon)[len(before) :] == ["PUT pools/members"] * 3
    world.assert_settled()


@pytest.mark.real
def test_a_provider_without_weights_skips_the_drain_and_refuses_what_it_cannot_proxy(world, start):
    start({"LoadBalancer": {"lb-provider": "ovn", "drain-period": "1h"}}, nodes=2)
    world.cluster.add_service("web")
    world.address("web")
    world.cluster.edit_service("web", annotations=notes({"port.80.health-monitor-path": "/"}))
    taint = {"key": "ToBeDeletedByClusterAutoscaler", "effect": "NoSchedule"}
    world.cluster.patch_node("worker-1", {"spec": {"taints": [taint]}})
    world.until_equal("the Node goes at once", lambda: lb.weights(world, "web"), {"worker-0": 1})
    lb.await_condition(world, "web", "Configured", "False", "health-monitor-path cannot be used")
    world.assert_settled()


@pytest.mark.real
def test_class_only_mode_serves_our_class_and_touches_nothing_else(world):
    [server] = world.project.boot_all(["worker"])
    addresses = [("InternalIP", server.ipv4)]
    world.cluster.add_node("worker", uninitialized=False, provider_id=server.provider_id, addresses=addresses)
    world.cluster.add_node("uninitialized")
    daemon = world.daemon("--load-balancer-class-only", conf=OVN, leader_elect=True)
    standard = {"metadata": {"finalizers": ["service.kubernetes.io/load-balancer-cleanup"]}}
    world.cluster.add_service("unclassed")
    world.cluster.add_service("foreign", loadBalancerClass="example.org/other")
    for name in ("unclassed", "foreign"):
        world.cluster.api.patch(f"/api/v1/namespaces/default/services/{name}", standard)
        world.cluster.delete_service(name)
    world.cluster.add_service("ours", loadBalancerClass="openstack.org/octavia")
    world.address("ours")
    assert world.cluster.service("ours")["metadata"]["finalizers"] == ["loadbalancer.openstack.org/cleanup"]
    world.assert_settled()
    assert {write.name for write in world.cluster.writes() if write.resource != "events"} == {"ours"}
    assert not world.cluster.lease()

    daemon.stop()
    world.daemon("--configure-cloud-routes=false", conf=OVN)
    world.cluster.edit_service("ours", type="ClusterIP")
    world.until("the unclassed Service goes", lambda: not world.cluster.has_service("unclassed"))
    world.until_equal("ours is cleaned up", world.project.leftovers, [])
    world.assert_settled()
    assert world.cluster.has_service("foreign")


def set_endpoints(world, pods):
    """`pods` maps the last byte of each address to its conditions."""
    path = "/apis/discovery.k8s.io/v1/namespaces/default/endpointslices"
    endpoints = [
        {
            "addresses": [f"10.128.0.{byte}"],
            "conditions": conditions,
            "targetRef": {"kind": "Pod", "name": f"pod-{byte}"},
        }
        for byte, conditions in pods.items()
    ]
    if world.cluster.api.find(f"{path}/web"):
        return world.cluster.api.patch(f"{path}/web", {"endpoints": endpoints})
    metadata = {"name": "web", "labels": {"kubernetes.io/service-name": "web"}}
    ports = [{"name": "tcp-80", "port": 8080}]
    return world.cluster.api.post(
        path, {"metadata": metadata, "addressType": "IPv4", "ports": ports, "endpoints": endpoints}
    )


@pytest.mark.real
@PROVIDERS
def test_pods_as_members_need_the_permission_then_follow_the_endpoints(world, start, provider):
    # The chart would grant it for `ovn`.
    world.under_chart_rbac = False
    start({"LoadBalancer": {"lb-provider": provider, "manage-security-groups": True}})
    ready = {"ready": True}
    terminating = {"ready": False, "terminating": True}
    set_endpoints(world, {1: ready, 2: ready, 3: {"ready": False}})
    world.cluster.add_service("web", allocateLoadBalancerNodePorts=False)
    lb.await_condition(world, "web", "Ready", "False", "no node port for TCP/80")
    world.cluster.edit_service("web", annotations=notes({"member-type": "pod"}))
    lb.await_condition(world, "web", "Ready", "False", "needs list and watch on endpointslices")

    world.cluster.grant(rbac.rule("endpointslices", "list watch", "discovery.k8s.io"))
    world.address("web")
    members = [(member["address"], member["protocol_port"]) for member in lb.pool(world, "web")["members"]]
    assert members == [("10.128.0.1", 8080), ("10.128.0.2", 8080)]
    assert [port for _, port, _ in lb.rules(world.project, "web")] == [8080]

    set_endpoints(world, {1: terminating, 2: ready, 3: ready})
    draining = {"pod-1": 0} if provider == "amphora" else {}
    world.until_equal("members follow", lambda: lb.weights(world, "web"), draining | {"pod-2": 1, "pod-3": 1})
    world.assert_settled(denied=["endpointslices"])


@pytest.mark.real
@PROVIDERS
def test_deletion_protection_outlasts_a_change_of_type_and_a_deletion(world, start, provider):
    start({"LoadBalancer": {"lb-provider": provider, "manage-security-groups": True}})
    world.cluster.add_service("web", annotations=notes({"deletion-protection": "true"}))
    address = world.address("web")

    world.cluster.edit_service("web", type="ClusterIP")
    world.until_equal(
        "its node port is closed", lambda: (lb.weights(world, "web"), lb.rules(world.project, "web")), ({}, set())
    )
    assert "change the type back" in lb.await_event(world, "web", "DeletionProtected")["message"]
    world.cluster.edit_service("web", type="LoadBalancer")
    assert world.address("web") == address

    world.cluster.delete_service("web")
    lb.await_condition(world, "web", "Configured", "False", "remove the annotation")
    world.assert_settled()
    assert lb.weights(world, "web") == {"worker-0": 1} and world.address("web") == address
    world.cluster.edit_service("web", annotations=notes({"deletion-protection": None}))
    world.until("the Service goes", lambda: not world.cluster.has_service("web"))
    assert world.project.leftovers() == []


@pytest.mark.real
def test_the_operating_status_is_a_condition_and_a_metric_at_no_call_per_service(world, start):
    daemon, _ = start(OVN, "--authorization-always-allow-paths=/metrics", secure_port=True)
    world.cluster.add_service("web")
    world.address("web")
    lb.await_condition(world, "web", "Healthy", "True", "ONLINE")
    world.assert_settled()
    before = len(daemon.requests())
    world.await_refreshes(2)
    assert not [call for call in daemon.requests()[before:] if re.search("[0-9a-f-]{36}", call.path)]

    def metric(status):
        text = daemon.https().request("GET", "/metrics").text
        return [line for line in text.splitlines() if '"web"' in line and status in line]

    world.until("the metric is there", lambda: metric("ONLINE"))
    if not world.cloud.is_real:
        world.simulator.put(f"/loadbalancers/{lb.balancer_id(world, 'web')}/status", {"operating_status": "DEGRADED"})
        assert lb.await_condition(world, "web", "Healthy", "False")["reason"] == "Degraded"
        world.until("the metric follows", lambda: metric("DEGRADED") and not metric("ONLINE"))


def test_each_feature_shows_in_plan(world, start):
    world.cluster.grant(rbac.rule("endpointslices", "list watch", "discovery.k8s.io"))
    daemon, _ = start(nodes=2)
    world.cluster.add_service("web", annotations=notes({"share-group": "edge"}))
    world.cluster.add_service("precious", annotations=notes({"deletion-protection": "true"}))
    for name in ("web", "precious"):
        lb.await_condition(world, name, "Ready", "True")
    daemon.stop()

    set_endpoints(world, {1: {"ready": True}})
    world.cluster.edit_service("web", annotations=notes({"member-type": "pod", "port.80.connection-limit": "9"}))
    world.cluster.add_service("guest", ports=[81], annotations=notes({"share-group": "edge"}))
    world.cluster.add_service("both", loadBalancerClass="openstack.org/octavia", ipFamilyPolicy="RequireDualStack")
    world.cluster.delete_service("precious")
    world.cluster.patch_node("worker-1", {"metadata": {"labels": {EXCLUDED: ""}}})
    stale = {"type": "LoadBalancerHealthy", "status": "Unknown", "reason": "Old", "message": ""}
    stale["lastTransitionTime"] = "2020-01-01T00:00:00Z"
    world.cluster.api.patch("/api/v1/namespaces/default/services/web/status", {"status": {"conditions": [stale]}})

    plan = {entry["object"]: str(entry) for entry in Commands(world).json("plan", exits=2)["objects"]}
    for name, texts in {
        "web": ["pod-1 10.128.0.1:8080", "connection_limit", "LoadBalancerHealthy"],
        "guest": ["create listener TCP/81"],
        "both": ["additional_vips", "loadbalancer.openstack.org/cleanup"],
        "precious": ["keeps its load balancer and address", "weight 0"],
    }.items():
        assert [text for text in texts if text not in plan[f"Service default/{name}"]] == []


@pytest.mark.parametrize("page", ["load-balancers.md", "no-downtime.md"])
def test_every_example_in_a_guide_is_served_without_a_complaint(world, start, page):
    docs = Path(__file__).parents[3] / "docs/guides"
    guide = (docs / page).read_text()
    certificate = lb.certificate(world.project, "shop.example")
    guide = re.sub(r"https://barbican\.example\S+", certificate, guide)
    examples = []
    for block in re.findall("```yaml\n(.*?)```", guide, re.DOTALL):
        examples += yaml.safe_load_all(block)
    assert len(examples) > 3
    world.cluster.grant(*pods.PERMISSIONS, tls_secrets.PERMISSION)
    for secret in ("shop-tls", "blog-tls"):
        tls_secrets.put(world.cluster, secret, tls_secrets.issue(secret))
    start(MANAGED_GROUPS)
    for example in examples:
        world.cluster.create(example)
    for name in (example["metadata"]["name"] for example in examples if example["kind"] == "Service"):
        world.address(name)
        assert lb.await_condition(world, name, "Configured", "True")["reason"] == "Applied"
    world.assert_settled()
