"""A Service from creation to deletion, with the edits that users make."""

import pytest

from harness import balancers as lb
from harness.balancers import EXTERNAL, INTERNAL, MANAGED_GROUPS, OVN, notes

NAME = "kube_service_kubernetes_default_web"


@pytest.mark.real
@pytest.mark.core
@pytest.mark.parametrize("conf", [None, OVN], ids=["default", "ovn"])
def test_members_follow_nodes_listeners_follow_ports_and_nothing_is_left(world, start, conf):
    daemon, [first] = start(conf)
    world.cluster.add_service("web", ports=[80, "53/UDP"])

    address = world.address("web")
    tree = lb.active(world, "web")
    # Older API servers drop the field.
    mode = {"ipMode": "VIP"} if world.cluster.plane.minor_version >= 30 else {}
    assert world.cluster.ingress("web") == [{"ip": address, **mode}]
    assert (tree["name"], tree["floating_ip"]["floating_ip_address"]) == (NAME, address)
    assert tree["description"] == "Kubernetes external service default/web from cluster kubernetes"
    assert tree["floating_ip"]["description"] == "Floating IP for " + tree["description"]
    assert [tag for tag in tree["tags"] if tag.startswith("kube_service_")] == [NAME]
    method = "SOURCE_IP_PORT" if tree["provider"] == "ovn" else "ROUND_ROBIN"
    assert [
        (listener["name"], listener["pool"]["name"], listener["pool"]["lb_algorithm"]) for listener in tree["listeners"]
    ] == [(f"listener_{index}_{NAME}", f"pool_{index}_{NAME}", method) for index in (1, 0)]
    assert lb.octavia_writes(daemon) == (lb.CREATION_ON_OVN if tree["provider"] == "ovn" else lb.CREATION)
    lb.await_condition(world, "web", "Ready", "True")
    lb.await_event(world, "web", "EnsuredLoadBalancer")

    [second] = world.join("worker-1")
    world.until_equal("the Node joins", lambda: set(lb.weights(world, "web", 1)), {"worker-0", "worker-1"})
    world.cluster.delete_node(first.name)
    world.cluster.edit_service("web", ports=[{"name": "tcp-80", "port": 80, "nodePort": 31999}, 443])
    world.until_equal("listeners follow", lambda: lb.shape(world, "web"), [("TCP", 80, "TCP"), ("TCP", 443, "TCP")])
    members = [(member["address"], member["protocol_port"]) for member in lb.pool(world, "web")["members"]]
    assert members == [(second.server.ipv4, 31999)]
    world.assert_settled()
    assert not world.cluster.events("web", "LoadBalancerDriftRepaired")

    lb.delete_services(world, "web")
    assert world.project.leftovers() == []
    lb.await_event(world, "web", "DeletedLoadBalancer")
    world.assert_settled()


def test_a_restart_on_a_settled_cluster_writes_nothing_even_with_standing_warnings(world, start):
    daemon, _ = start(MANAGED_GROUPS)
    world.cluster.add_service("web", annotations=notes({"connection-limit": "many"}), externalTrafficPolicy="Local")
    world.cluster.add_service("refused", annotations=notes({"internal": "true"}))
    world.address("web")
    world.assert_settled()
    before = daemon.cloud_writes(), world.cluster.writes()
    daemon.restart()
    world.await_refreshes(2)
    assert (daemon.cloud_writes(), world.cluster.writes()) == before


def test_a_type_changed_and_changed_back_gets_a_new_load_balancer(world, start):
    start()
    world.cluster.add_service("web")
    world.address("web")
    old = lb.balancer_id(world, "web")
    world.cluster.edit_service("web", type="ClusterIP")
    world.until("it is let go", lambda: not world.cluster.service("web")["metadata"].get("finalizers"))
    service = world.cluster.service("web")
    assert (service["metadata"].get("annotations"), service["status"]) == (None, {"loadBalancer": {}})
    assert world.project.leftovers() == []

    # The Go controller leaves the dead id behind.
    world.cluster.edit_service("web", type="LoadBalancer", annotations=notes({"load-balancer-id": old}))
    address = world.address("web")
    assert lb.balancer_id(world, "web") != old
    assert world.load_balancer("web")["floating_ip"]["floating_ip_address"] == address
    world.assert_settled()


@pytest.mark.real
def test_forwarded_for_tls_proxy_and_affinity_can_each_be_switched(world, start):
    daemon, _ = start()
    world.cluster.add_service("web", annotations=notes({"x-forwarded-for": "true"}), sessionAffinity="ClientIP")
    address = world.address("web")
    [listener] = world.load_balancer("web")["listeners"]
    assert (listener["protocol"], listener["insert_headers"]) == ("HTTP", {"X-Forwarded-For": "true"})
    assert listener["pool"]["session_persistence"]["type"] == "SOURCE_IP"

    certificate = lb.certificate(world.project, "web.example")
    if world.cloud.is_real:
        # Readable, but without a key. The simulator does not look into certificates.
        keyless = lb.certificate(world.project, "web.example", as_authority=True)
        world.cluster.edit_service("web", annotations=notes({"default-tls-container-ref": keyless}))
        lb.await_condition(world, "web", "Configured", "False", "400")
        assert lb.shape(world, "web") == [("HTTP", 80, "HTTP")]

    def accepted():
        return lb.octavia_writes(daemon, accepted=True)

    world.cluster.edit_service("web", annotations=notes({"default-tls-container-ref": certificate}))
    world.until_equal("TLS is on", lambda: lb.shape(world, "web"), [("TERMINATED_HTTPS", 80, "HTTP")])
    assert lb.pool(world, "web")["id"] == listener["pool"]["id"]
    assert accepted() == [*lb.CREATION, "DELETE listeners", "POST listeners"]

    world.cluster.edit_service(
        "web", annotations=notes({"x-forwarded-for": None, "proxy-protocol": "v2"}), sessionAffinity="None"
    )
    world.until_equal("PROXY is on", lambda: lb.shape(world, "web"), [("TERMINATED_HTTPS", 80, "PROXYV2")])
    world.until_equal("ipMode", lambda: world.cluster.ingress("web"), [{"ip": address, "ipMode": "Proxy"}])
    # The new pool is complete before the listener is switched to it.
    assert accepted()[3:] == [
        "POST pools",
        "POST pools/members",
        "POST healthmonitors",
        "PUT listeners",
        "PUT listeners",
        "DELETE healthmonitors",
        "DELETE pools",
    ]
    [listener] = world.load_balancer("web")["listeners"]
    assert (listener["insert_headers"], listener["pool"]["session_persistence"]) == ({}, None)
    world.assert_settled()


@pytest.mark.real
def test_floating_ips_are_released_kept_or_left_according_to_whose_they_are(world, start):
    start(OVN)
    brought = world.project.add_floating_ip()["floating_ip_address"]
    world.cluster.add_service("web")
    world.address("web")

    def floating():
        return {ip["floating_ip_address"]: bool(ip["port_id"]) for ip in world.project.floating_ips()}

    world.cluster.edit_service("web", annotations=INTERNAL)
    world.until_equal("it is private", lambda: world.address("web"), world.load_balancer("web")["vip_address"])
    assert floating() == {brought: False}

    world.cluster.edit_service("web", annotations=EXTERNAL | notes({"keep-floatingip": "true"}))
    kept = world.until("it is public", lambda: {world.address("web")} & floating().keys()).pop()
    world.cluster.edit_service("web", loadBalancerIP=brought)
    world.until_equal("the address is exchanged", lambda: world.address("web"), brought)
    assert floating() == {brought: True, kept: False}

    # An address that was kept once is the user's from then on.
    world.cluster.edit_service("web", loadBalancerIP=kept, annotations=notes({"keep-floatingip": None}))
    world.until_equal("the kept address is back", lambda: world.address("web"), kept)
    world.assert_settled()
    lb.delete_services(world, "web")
    assert floating() == {brought: False, kept: False}


def test_a_floating_ip_comes_from_the_subnet_that_pattern_and_tags_choose(world, start):
    public = world.admin.neutron.create("/networks", "network", name="edge", **{"router:external": True})["id"]
    for name, cidr, tags in [
        ("dmz-a", "192.0.2.0/25", ["old"]),
        ("dmz-b", "192.0.2.128/25", []),
        ("x", "198.51.100.0/24", []),
    ]:
        subnet = world.admin.neutron.create("/subnets", "subnet", name=name, network_id=public, ip_version=4, cidr=cidr)
        world.admin.neutron.put(f"/subnets/{subnet['id']}/tags", {"tags": tags})
    world.project.neutron.put(
        f"/routers/{world.project.router_id}", {"router": {"external_gateway_info": {"network_id": public}}}
    )
    start({"LoadBalancer": {"floating-network-id": public}})
    world.cluster.add_service(
        "web", annotations=notes({"floating-subnet": "dmz-*", "floating-subnet-tags": "!old,bad"})
    )
    assert int(world.address("web").removeprefix("192.0.2.")) > 128
    world.assert_settled()


def test_without_any_load_balancer_settings_the_subnet_and_the_external_network_are_found(world, start):
    start({"LoadBalancer": {"subnet-id": None, "floating-network-id": None}})
    world.cluster.add_service("web", annotations=notes({"hostname": "web.example.org"}))
    assert world.address("web") == "web.example.org"
    tree = world.load_balancer("web")
    assert tree["vip_subnet_id"] == lb.pool(world, "web")["members"][0]["subnet_id"] == world.project.network.subnet_id
    assert tree["floating_ip"]["floating_network_id"] == world.cloud.external_network_id
    world.assert_settled()


@pytest.mark.real
def test_a_local_traffic_policy_gets_an_http_monitor_and_turning_it_off_warns(world, start):
    start()
    service = world.cluster.add_service("web", ports=[80, "9/SCTP"], externalTrafficPolicy="Local")
    world.address("web")
    pool = lb.pool(world, "web", 1)
    assert (pool["healthmonitor"]["type"], pool["healthmonitor"]["url_path"]) == ("HTTP", "/healthz")
    assert pool["members"][0]["monitor_port"] == service["spec"]["healthCheckNodePort"]

    world.cluster.edit_service("web", annotations=notes({"port.80.enable-health-monitor": "false"}))
    assert "Nodes without a pod" in lb.await_event(world, "web", "NoHealthMonitor")["message"]
    world.until("the port is no longer probed", lambda: not lb.pool(world, "web", 1)["members"][0]["monitor_port"])
    assert not lb.pool(world, "web", 1)["healthmonitor"] and lb.pool(world, "web", 0)["healthmonitor"]
    world.assert_settled()


def test_serial_mode_without_cascade_makes_and_deletes_each_part_singly(world, start):
    daemon, _ = start({"LoadBalancer": {"provider-requires-serial-api-calls": True, "cascade-delete": False}}, nodes=2)
    service = world.cluster.add_service("web", externalTrafficPolicy="Local")
    world.address("web")
    for member in lb.pool(world, "web")["members"]:
        assert member["name"].startswith("member_worker-") and member["subnet_id"] == world.project.network.subnet_id
        assert member["monitor_port"] == service["spec"]["healthCheckNodePort"]
    world.assert_settled()
    lb.delete_services(world, "web")
    assert lb.octavia_writes(daemon) == [
        "POST loadbalancers",
        "POST pools",
        "POST pools/members",
        "POST pools/members",
        "POST healthmonitors",
        "POST listeners",
        "DELETE healthmonitors",
        "DELETE pools",
        "DELETE listeners",
        "DELETE loadbalancers",
    ]
    assert not any("cascade" in write.query for write in daemon.cloud_writes())
    assert world.project.leftovers() == []


def test_the_security_group_follows_the_ports_and_the_selected_nodes(world, start):
    _, workers = start(MANAGED_GROUPS, nodes=2)
    world.cluster.patch_node("worker-0", {"metadata": {"labels": {"edge": "yes"}}})
    world.cluster.add_service("web", ports=[80, "53/UDP"])
    world.address("web")
    tcp, udp = lb.node_ports(world, "web")
    assert lb.rules(world.project, "web") == {("tcp", tcp, "10.0.0.0/19"), ("udp", udp, "10.0.0.0/19")}

    def holders():
        group = lb.group_of(world.project, "web")["id"]
        return [worker.name for worker in workers if group in world.project.port(worker.server)["security_groups"]]

    assert holders() == ["worker-0", "worker-1"]
    world.cluster.edit_service("web", ports=[80], annotations=notes({"node-selector": "edge=yes"}))
    world.until_equal("the group leaves the other Node", holders, ["worker-0"])
    assert lb.rules(world.project, "web") == {("tcp", tcp, "10.0.0.0/19")}
    world.assert_settled()
    lb.delete_services(world, "web")
    assert world.project.leftovers() == []


@pytest.mark.simulator_only
def test_nodes_that_join_together_cost_one_batch_per_pool_and_delay_no_other_service(world, start):
    daemon, _ = start()
    world.cluster.add_service("wide", ports=list(range(8000, 8010)))
    world.address("wide")
    servers = world.project.boot_all([f"new-{number}" for number in range(5)])
    world.project.behave(update_delay=3600)
    daemon.stop()
    for server in servers:
        addresses = [("InternalIP", server.ipv4)]
        world.cluster.add_node(server.name, uninitialized=False, provider_id=server.provider_id, addresses=addresses)
    daemon.start()
    world.until("the first batch is sent", lambda: "PUT pools/members" in lb.octavia_writes(daemon))
    # Its monitor would be an update, which takes for ever here.
    world.cluster.add_service("second", annotations=notes({"enable-health-monitor": "false"}))
    world.address("second")

    world.project.reset_behaviour()
    world.project.force_status(lb.balancer_id(world, "wide"), "ACTIVE")
    world.until_equal("all pools", lambda: {len(pool["members"]) for pool in lb.active(world, "wide")["pools"]}, {6})
    world.assert_settled()
    assert lb.octavia_writes(daemon).count("PUT pools/members") == 10
    assert not [request for request in daemon.requests() if request.status == 409]


def test_a_service_that_vanishes_without_its_finalizer_is_still_cleaned_up(world, start):
    start(MANAGED_GROUPS)
    world.cluster.add_service("web")
    world.address("web")
    world.project.behave(delete_delay=1)
    world.cluster.delete_service("web")
    world.cluster.api.request(
        "PATCH",
        "/api/v1/namespaces/default/services/web",
        json={"metadata": {"finalizers": None}},
        headers={"Content-Type": "application/merge-patch+json"},
    )
    world.until_equal("nothing is left", world.project.leftovers, [])
    world.assert_settled()


@pytest.mark.simulator_only
@pytest.mark.parametrize("is_reply_lost", [False, True])
def test_a_load_balancer_that_shows_as_active_while_it_goes_is_deleted_once(world, start, is_reply_lost):
    daemon, _ = start(OVN)
    world.cluster.add_service("web")
    world.address("web")
    world.simulator.put("/behaviour", {"shows_deletions_as_active": True, "delete_delay": 2})
    if is_reply_lost:
        lb.fault(world, method="DELETE", path="/loadbalancers/", action="html", status=504, applied=True, times=1)
    lb.delete_services(world, "web")
    assert lb.octavia_writes(daemon).count("DELETE loadbalancers") == 1
    assert world.project.leftovers() == []


@pytest.mark.simulator_only
def test_an_octavia_without_tags_is_served_and_recognised_after_a_restart(world, start):
    world.simulator.put("/behaviour", {"octavia_version": "2.4", "missing_extensions": ["standard-attr-tag"]})
    daemon, _ = start(MANAGED_GROUPS)
    world.cluster.add_service("web")
    world.cluster.add_service("closed", loadBalancerSourceRanges=["198.51.100.0/24"])
    world.address("web")
    lb.await_condition(world, "closed", "Ready", "False", "needs Octavia API 2.12")
    daemon.restart()
    world.cluster.edit_service("web", ports=[81])
    world.until_equal("it is still managed", lambda: lb.shape(world, "web"), [("TCP", 81, "TCP")])
    world.assert_settled()
    lb.delete_services(world, "web", "closed")
    assert world.project.leftovers() == []
