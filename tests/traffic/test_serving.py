"""Each kind of Service answers from the right pods, and only where it should."""

from contextlib import ExitStack
from itertools import permutations

import pytest

from harness import balancers as lb
from harness.balancers import INTERNAL, notes
from traffic.connections import has_failed
from traffic.endpoints import place_pods
from traffic.hosts import POD_PORT

PODS = notes({"member-type": "pod"})
# The first packets to a new address may be dropped while the router asks who has it. No controller can prevent that.
TRIES_DURING_ARP = 5


def names(nodes):
    return {node.name for node in nodes}


def await_all_pods(site, traffic, nodes):
    site.world.until_equal("each pod has answered", lambda: traffic.pods, names(nodes), timeout=30)


@pytest.mark.core
def test_a_service_answers_as_soon_as_it_has_an_address(site):
    site.start()
    address = site.add_service()
    with site.measuring("A new Service, from when it has an address", address) as traffic:
        await_all_pods(site, traffic, site.nodes)
        with site.friend.connecting(address, 81) as other_port:
            other_port.await_run("a port that it lacks is closed", has_failed, count=5)
    assert all(connection in traffic.new[:TRIES_DURING_ARP] for connection in traffic.failed)
    assert not traffic.broken and not other_port.answered


def test_an_internal_service_answers_only_inside_the_cloud(site):
    site.start()
    public = site.serve()
    site.cluster.edit_service("web", annotations=INTERNAL)
    vip = lb.active(site.world)["vip_address"]
    site.world.until_equal("the VIP is published", lambda: site.world.address("web"), vip)
    with site.neighbour.connecting(vip) as inside, site.friend.connecting(public) as outside:
        inside.await_run("a server in the cloud is answered")
        outside.await_run("the former public address is dead", has_failed)
        await_all_pods(site, inside, site.nodes)


# An amphora balances UDP with IPVS, which the lab cannot count on the kernel to have.
@pytest.mark.provider("ovn")
def test_udp_and_tcp_are_served_on_one_address(site):
    site.start()
    address = site.add_service(ports=[80, "53/UDP"])
    with site.measuring("A new UDP port, from when it has an address", address, 53, udp=True) as udp:
        await_all_pods(site, udp, site.nodes)
        with site.friend.connecting(address) as tcp:
            tcp.await_run("TCP is answered too")
    assert not udp.failed


@pytest.mark.parametrize("families", [["IPv6"], ["IPv4", "IPv6"]], ids=["ipv6", "dual"])
def test_ipv6_is_served(site, families):
    site.start({"subnet-id": site.project.network.subnet_v6_id} if families == ["IPv6"] else {})
    site.add_service(ipFamilies=families, ipFamilyPolicy="SingleStack" if len(families) == 1 else "RequireDualStack")
    addresses = [entry["ip"] for entry in site.cluster.ingress("web")]
    assert ["IPv6" if ":" in address else "IPv4" for address in addresses] == families
    for family, address in zip(families, addresses, strict=True):
        with site.friend.connecting(address) as first:
            first.await_run("it answers", timeout=30)
        with site.measuring(f"{family} of a Service in {' and '.join(families)}", address) as traffic:
            await_all_pods(site, traffic, site.nodes)
        assert not traffic.failed


def test_a_local_service_comes_to_avoid_a_node_without_a_pod(site):
    daemon = site.start()
    address = site.add_service(pods_on=site.nodes[:2], externalTrafficPolicy="Local")
    with site.measuring("A new `Local` Service with pods on two of three Nodes", address) as traffic:
        served = traffic.await_run("no connection goes astray", count=50, timeout=90)
    assert traffic.pods == names(site.nodes[:2])
    if site.provider == "ovn":
        assert {connection.peer for connection in served} == {site.friend.ipv4}
    site.world.until("Octavia has seen it", lambda: lb.active(site.world, "web")["operating_status"] == "DEGRADED")
    if not site.go_binary:
        daemon.restart()
        lb.await_condition(site.world, "web", "Healthy", "True", "DEGRADED")


@pytest.mark.provider("ovn")
def test_a_local_udp_port_follows_its_pods(site):
    site.start()
    address = site.add_service(ports=["53/UDP"], pods_on=site.nodes[:2], externalTrafficPolicy="Local")
    with site.measuring("A new `Local` UDP port with pods on two of three Nodes", address, 53, udp=True) as traffic:
        traffic.await_run("no datagram goes astray", count=50, timeout=60)
    place_pods(site.cluster, "web", site.nodes[2:])
    with site.friend.connecting(address, 53, udp=True) as moved:
        moved.await_run("the new pod gets all", lambda connection: connection.pod == site.nodes[2].name, timeout=60)


@pytest.mark.ours_only
@pytest.mark.parametrize("monitor", ["false", "true"])
def test_pods_are_reached_as_members(site, monitor):
    site.start()
    annotations = PODS | notes({"enable-health-monitor": monitor})
    address = site.add_service(annotations=annotations, pods_on=site.nodes[:2], allocateLoadBalancerNodePorts=False)
    title = f"Pods as members, {'with' if monitor == 'true' else 'without'} a monitor"
    with site.measuring(title, address) as traffic:
        await_all_pods(site, traffic, site.nodes[:2])
        place_pods(site.cluster, "web", site.nodes[2:])
        traffic.await_run("the new pod gets all", lambda connection: connection.pod == site.nodes[2].name, timeout=60)
    assert not traffic.failed


@pytest.mark.parametrize("policy", ["Cluster", "Local"])
def test_a_node_on_another_network_gets_its_share(site, policy):
    site.start({"subnet-id": None})
    [remote] = site.boot_nodes(["remote"], site.other_network)
    site.join(remote)
    address = site.add_service(pods_on=[site.nodes[0], remote], externalTrafficPolicy=policy)
    with site.friend.connecting(address) as first:
        first.await_run("no connection goes astray", count=50, timeout=60)
    with site.measuring(f"A Node on another network, `{policy}`", address) as traffic:
        await_all_pods(site, traffic, [site.nodes[0], remote])
    assert not traffic.failed and remote.ipv4 in site.members()


def test_a_port_that_is_brought_serves_at_the_published_address(site):
    network = site.project.network
    fixed_ips = [{"subnet_id": network.subnet_id}]
    port = site.project.neutron.create("/ports", "port", network_id=network.id, fixed_ips=fixed_ips)
    site.start()
    annotations = notes({"port-id": port["id"]})
    client = site.friend
    if site.provider == "ovn" and not site.go_binary:
        site.cluster.add_service("public", annotations=annotations)
        lb.await_condition(site.world, "public", "Ready", "False", "does not balance a floating IP")
        annotations = annotations | INTERNAL
        client = site.neighbour
    address = site.add_service(annotations=annotations)
    with client.connecting(address) as traffic:
        traffic.await_run("it answers", timeout=30)


def call_each_other(site, nodes, family):
    with ExitStack() as running:
        flows = {
            (caller, callee): running.enter_context(caller.pod.connecting(getattr(callee.pod, family), POD_PORT))
            for caller, callee in permutations(nodes, 2)
        }
        site.world.until("all have tried", lambda: all(len(traffic.new) >= 30 for traffic in flows.values()))
    site.results.add(f"Pods on new Nodes call each other over {family.replace('ip', 'IP')}", "ovn", *flows.values())
    return flows


@pytest.mark.provider("ovn")
def test_each_pod_reaches_each_other_through_the_router(site):
    site.start()
    nodes = site.boot_nodes([f"routed-{number}" for number in range(3)])
    site.join(*nodes)
    calls = {family: call_each_other(site, nodes, family) for family in ("ipv4", "ipv6")}
    for family, flows in calls.items():
        for (caller, callee), traffic in flows.items():
            assert not traffic.failed
            seen = {(connection.pod, connection.peer) for connection in traffic.answered}
            assert seen == {(callee.name, getattr(caller.pod, family))}
