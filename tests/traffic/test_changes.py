"""What routine changes and mishaps cost the clients of a Service."""

from functools import partial
from itertools import pairwise

import pytest

from harness import balancers as lb
from harness import pods, tls_secrets
from harness.balancers import notes
from traffic.connections import has_failed
from traffic.endpoints import place_pods
from traffic.hosts import addresses, run

SERVICES = "/api/v1/namespaces/default/services"
# The `preStop` pause of a pod.
SECONDS_TO_STOP = 15
# Enough for a refresh of the inventory and a new load balancer.
SECONDS_TO_REPAIR = 150


def shows(host):
    return lambda connection: connection.pod and connection.certificate_name == f"CN={host}"


def test_adding_and_removing_a_port_loses_no_connection_on_another(site):
    site.start()
    address = site.serve()
    with site.measuring("Another port is added and removed", address) as traffic:
        site.cluster.edit_service("web", [80, 443])
        place_pods(site.cluster, "web", site.nodes)
        with site.partner.connecting(address, 443) as added:
            added.await_run("the new port answers")
        site.cluster.edit_service("web", [80])
        site.world.until_equal("its listener is gone", lambda: lb.shape(site.world, "web"), [("TCP", 80, "TCP")])
    assert not traffic.failed and not traffic.broken


def test_a_monitored_service_answers_again_after_its_node_port_changes(site):
    site.start({"create-monitor": True})
    address = site.serve()
    [port] = site.cluster.service("web")["spec"]["ports"]
    moved = 30000 if port["nodePort"] != 30000 else 30001
    # kube-proxy closes the old node port at once, so some connections must fail.
    with site.measuring("A monitored Service gets another node port", address) as traffic:
        site.cluster.api.patch(f"{SERVICES}/web", {"spec": {"ports": [port | {"nodePort": moved}]}})

        def has_moved():
            pool = lb.pool(site.world, "web")
            return pool["healthmonitor"] and {member["protocol_port"] for member in pool["members"]} == {moved}

        site.world.until("the members have moved, and are monitored", has_moved)
        traffic.await_run("it answers again", count=50, timeout=60)


@pytest.mark.ours_only
def test_no_new_connection_fails_while_the_members_become_pods_and_nodes_again(site):
    site.start()
    address = site.serve()
    with site.measuring("The members become pods, and Nodes again", address) as traffic:
        for kind, hosts in (("pod", [node.pod for node in site.nodes]), ("node", site.nodes)):
            site.cluster.edit_service("web", annotations=notes({"member-type": kind}))
            site.world.until_equal("they have changed", site.members, addresses(hosts))
            traffic.await_run("it answers")
    # Nodes get a monitor, and OVN sends nothing until a new one's first probes are answered.
    assert traffic.longest_gap < 2 if site.provider == "ovn" else not traffic.failed


@pytest.mark.provider("amphora")
def test_switching_proxy_on_and_off_loses_no_connection(site):
    site.start()
    address = site.serve()
    with site.measuring("PROXY is switched on and off", address) as traffic:
        for value, client in (("v2", site.friend.ipv4), (None, "")):
            site.cluster.edit_service("web", annotations=notes({"proxy-protocol": value}))
            traffic.await_run(
                "it is in force", lambda connection, client=client: connection.pod and connection.proxied == client
            )
            site.world.until("the old pool is gone", lambda: lb.shape(site.world, "web"))
    assert not traffic.failed and not traffic.broken


@pytest.mark.provider("amphora")
def test_no_new_connection_fails_while_the_certificate_is_switched(site):
    site.start()
    old, new = (lb.certificate(site.project, host) for host in ("old.example", "new.example"))
    address = site.add_service(ports=[443], annotations=notes({"default-tls-container-ref": old}))
    with site.friend.connecting(address, 443, server_name="shop.example") as before:
        before.await_run("it answers")
    with site.measuring("The certificate is switched", address, 443, server_name="shop.example") as traffic:
        site.cluster.edit_service("web", annotations=notes({"default-tls-container-ref": new}))
        traffic.await_run("the new one is shown", shows("new.example"))
    assert not traffic.failed


@pytest.mark.ours_only
@pytest.mark.provider("amphora")
def test_no_new_connection_fails_while_a_secret_is_renewed(site):
    site.start()
    tls_secrets.put(site.cluster, "shop", tls_secrets.issue("old.example", with_rsa=True))
    tls_secrets.put(site.cluster, "blog", tls_secrets.issue("blog.example"))
    address = site.add_service(ports=[443], annotations=notes({"tls-secret": "shop,blog"}))
    with site.friend.connecting(address, 443, server_name="blog.example") as before:
        before.await_run("the second Secret goes by SNI", shows("blog.example"))
    with site.measuring("A TLS Secret is renewed", address, 443, server_name="shop.example") as traffic:
        traffic.await_run("the first Secret is the default", shows("old.example"))
        tls_secrets.put(site.cluster, "shop", tls_secrets.issue("new.example"))
        traffic.await_run("the new one is shown", shows("new.example"))
        site.world.until("the old copy is gone", lambda: len(tls_secrets.copies(site.project)) == 2)
    assert not traffic.failed


@pytest.mark.ours_only
def test_no_new_connection_fails_in_a_rolling_update_with_the_readiness_gate(site):
    site.start()
    address = site.serve(annotations=notes({"member-type": "pod"}), pods_on=site.nodes[:1], selector={"app": "web"})
    with site.measuring("A pod that is the only member is replaced twice", address) as traffic:
        for old, new in pairwise(site.nodes):
            pods.add_gated(site.cluster, new.name, new.pod.ipv4)
            site.undo.callback(pods.delete, site.cluster, new.name)
            place_pods(site.cluster, "web", [old], unready=[new])
            passage = site.world.until("the new pod is Ready", partial(pods.gate, site.cluster, new.name))
            assert passage["reason"] == "MemberReady"

            place_pods(site.cluster, "web", [new], terminating=[old])
            traffic.go_on_for(SECONDS_TO_STOP)
            old.stop_pod()
            site.undo.callback(old.start_pod)
            place_pods(site.cluster, "web", [new])
    assert not traffic.failed and traffic.answered[-1].pod == site.nodes[-1].name


@pytest.mark.ours_only
@pytest.mark.parametrize("setting", ["provider", "subnet-id"])
def test_clients_keep_their_address_while_the_load_balancer_is_replaced(site, setting):
    site.start()
    address = site.serve(annotations=notes({"replace-on-change": "true"}))
    old = lb.balancer_id(site.world, "web")
    if setting == "provider":
        title, value = "by one of the other provider", "amphora" if site.provider == "ovn" else "ovn"
    else:
        title, value = "by one on another subnet", site.other_network.subnet_id
    with site.measuring(f"The load balancer is replaced {title}", address) as traffic:
        site.cluster.edit_service("web", annotations=notes({setting: value}))
        site.world.until("the old one is gone", lambda: not site.project.octavia.find(f"/loadbalancers/{old}"))
        traffic.await_run("the new one answers")
    # Neutron takes a moment to move a floating IP.
    assert traffic.longest_gap < 2 and lb.attached(site.world) == address


@pytest.mark.parametrize("part", ["load balancer", "listener", "member"])
def test_what_is_deleted_by_hand_is_put_back_at_the_same_address(site, part):
    site.start()
    address = site.serve()
    tree = lb.active(site.world)
    [listener] = tree["listeners"]
    [pool] = tree["pools"]
    path, query = {
        "load balancer": (f"/loadbalancers/{tree['id']}", {"cascade": "true"}),
        "listener": (f"/listeners/{listener['id']}", {}),
        "member": (f"/pools/{pool['id']}/members/{pool['members'][0]['id']}", {}),
    }[part]
    with site.measuring(f"The {part} is deleted by hand".replace("The member", "A member"), address) as traffic:
        site.project.octavia.delete(path, **query)
        site.world.until("it is gone", lambda: not site.project.octavia.find(path))

        def is_whole():
            return lb.listener_ports(site.world) == [80] and site.members() == addresses(site.nodes)

        site.world.until("it is put back", is_whole, SECONDS_TO_REPAIR)
        traffic.await_run("it answers again")
    assert site.world.address("web") == address
    if part == "member":
        assert not traffic.failed


@pytest.mark.ours_only
@pytest.mark.provider("ovn")
def test_a_listener_that_ovn_never_got_is_made_again(site):
    daemon = site.start()
    address = site.serve()
    tree = lb.active(site.world)
    listener = tree["listeners"][0]["id"]
    # What a failed create leaves behind.
    run("ovn-nbctl", "remove", "Load_Balancer", tree["id"], "external_ids", f"listener_{listener}")
    run("ovn-nbctl", "clear", "Load_Balancer", tree["id"], "vips")
    with site.friend.connecting(address) as traffic:
        traffic.await_run("the port is dead", has_failed, count=5)
        site.project.force_status(listener, "ERROR")
        daemon.restart()
        traffic.await_run("it answers again", timeout=60)
