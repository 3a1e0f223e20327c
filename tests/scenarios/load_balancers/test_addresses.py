"""No wanted address is released, none is taken from its Service, and none is left behind."""

import pytest

from harness import balancers as lb
from harness.balancers import EXTERNAL, INTERNAL, notes

EDGE = notes({"share-group": "edge"})


def spare(world):
    return world.project.add_floating_ip()["floating_ip_address"]


@pytest.mark.simulator_only
@pytest.mark.parametrize("by", ["loadBalancerIP", "load-balancer-id"])
def test_a_service_cannot_take_the_address_of_one_that_is_being_replaced(world, start, by):
    start()
    # The older of two Services that record one id would otherwise be the one to replace it.
    world.cluster.add_service("team-b/other", [81], notes({"class": "not-yet"}))
    address = lb.serving(world)
    requests = {
        "loadBalancerIP": {"loadBalancerIP": address, "annotations": notes({"class": None})},
        "load-balancer-id": {"annotations": notes({"class": None, "load-balancer-id": lb.balancer_id(world, "web")})},
    }
    world.cluster.edit_service("team-b/other", **requests[by])
    lb.await_condition(world, "team-b/other", "Ready", "False", address if by == "loadBalancerIP" else "must list")
    lb.fault(world, method="POST", path="/loadbalancers$", action="delay", seconds=3)

    lb.await_replacement(world, lb.delete_by_hand(world))
    world.assert_settled()
    assert (world.address("web"), lb.attached(world)) == (address, address)
    assert (world.cluster.ingress("team-b/other"), lb.listener_ports(world)) == ([], [80])


@pytest.mark.simulator_only
def test_two_services_that_ask_for_one_address_do_not_both_get_it(world, start):
    daemon, _ = start()
    wanted = spare(world)
    names = ("blue", "green")
    before = {lb.serving(world, name) for name in names}
    daemon.stop()
    for name in names:
        world.cluster.edit_service(name, loadBalancerIP=wanted)
    world.simulator.put("/behaviour", {"write_latency": 0.5})
    daemon.start()

    world.until("one has it", lambda: wanted in map(world.address, names))
    world.assert_settled()
    after = [world.address(name) for name in names]
    assert after == [lb.attached(world, name) for name in names] and len(before.intersection(after)) == 1


@pytest.mark.real
def test_an_address_passes_to_the_service_that_waits_for_it(world, start):
    start(lb.OVN)
    address = lb.serving(world, "blue")
    world.cluster.add_service("green", loadBalancerIP=address)
    lb.await_condition(world, "green", "Ready", "False", f"{address} is in use by Service default/blue")
    lb.delete_services(world, "blue")
    assert world.address("green") == address
    assert "Service default/green asks for it" in lb.await_event(world, "blue", "FloatingIPKept")["message"]
    world.assert_settled()


@pytest.mark.real
@pytest.mark.parametrize("brought", [True, False], ids=["brought", "allocated"])
def test_two_services_exchange_their_addresses(world, start, brought):
    start(lb.OVN)
    first, second = (
        lb.serving(world, name, loadBalancerIP=spare(world) if brought else None) for name in ("blue", "green")
    )
    world.cluster.edit_service("blue", loadBalancerIP=second)
    lb.await_condition(world, "blue", "Configured", "False", "in use by Service default/green")
    assert lb.attached(world, "blue") == first
    world.cluster.edit_service("green", loadBalancerIP=first)

    world.until_equal("they are exchanged", lambda: (world.address("blue"), world.address("green")), (second, first))
    world.assert_settled()
    assert (lb.attached(world, "blue"), lb.attached(world, "green")) == (second, first)


@pytest.mark.real
def test_an_address_of_a_network_that_the_router_lacks_leaves_the_old_one_serving(world, start):
    daemon, _ = start(lb.OVN)
    address = lb.serving(world)
    other = world.admin.neutron.create("/networks", "network", name=world.project.name, **{"router:external": True})
    world.admin.neutron.create("/subnets", "subnet", network_id=other["id"], ip_version=4, cidr="203.0.113.0/24")
    unreachable = world.project.add_floating_ip(floating_network_id=other["id"])
    before = len(daemon.cloud_writes())
    try:
        world.cluster.edit_service("web", loadBalancerIP=unreachable["floating_ip_address"])
        lb.await_condition(world, "web", "Configured", "False", "is not reachable")
        assert (world.address("web"), lb.attached(world)) == (address, address)
        assert {write.path.rpartition("/")[2] for write in daemon.cloud_writes()[before:]} == {unreachable["id"]}
    finally:
        # On the real cloud, other scenarios must not find a second external network.
        daemon.stop()
        world.project.neutron.delete(f"/floatingips/{unreachable['id']}")
        world.admin.neutron.delete(f"/networks/{other['id']}")


@pytest.mark.simulator_only
def test_an_exchange_that_neutron_refuses_puts_the_old_address_back_and_is_not_soon_repeated(world, start):
    daemon, _ = start()
    address = lb.serving(world)
    new = world.project.add_floating_ip()
    old = lb.active(world)["floating_ip"]["id"]
    lb.fault(world, method="PUT", path=f"/floatingips/{new['id']}$", status=409)
    world.cluster.edit_service("web", loadBalancerIP=new["floating_ip_address"])

    lb.await_condition(world, "web", "Configured", "False", "cannot exchange floating IP")
    world.await_refreshes(2)
    assert (world.address("web"), lb.attached(world)) == (address, address)
    assert sum(write.path.endswith(old) for write in daemon.cloud_writes()) == 2, "off once, and on again"


@pytest.mark.simulator_only
def test_the_next_leader_finishes_an_exchange_although_the_address_is_no_longer_asked_for(world, start):
    daemon, _ = start()
    lb.serving(world)
    brought = spare(world)
    lb.fault(world, method="DELETE", path="/floatingips/", action="hang", times=1)
    world.cluster.edit_service("web", loadBalancerIP=brought)
    world.until_equal("the new address is on", lambda: lb.attached(world), brought)
    daemon.kill()
    world.cluster.edit_service("web", loadBalancerIP=None)
    daemon.start()

    world.until_equal("the old address is released", lambda: lb.allocated(world), {brought})
    assert world.address("web") == brought


@pytest.mark.real
@pytest.mark.parametrize("key", ["keep-floating-ip", "delete-protection"])
def test_a_misspelt_request_to_keep_the_address_keeps_it(world, start, key):
    start(lb.OVN)
    address = lb.serving(world, annotations=notes({key: "true"}))
    lb.await_condition(world, "web", "Configured", "False", "it is taken to mean that")
    world.cluster.delete_service("web")
    if key == "delete-protection":
        lb.await_event(world, "web", "DeletionProtected")
    else:
        world.until("the Service goes", lambda: not world.cluster.has_service("web"))
    world.assert_settled()
    assert address in lb.allocated(world)


@pytest.mark.real
def test_a_request_for_an_address_that_the_project_lacks_says_what_to_change(world, start):
    start(lb.OVN)
    released = world.project.add_floating_ip()
    world.project.neutron.delete(f"/floatingips/{released['id']}")
    world.cluster.add_service("web", loadBalancerIP=released["floating_ip_address"])
    lb.await_condition(world, "web", "Ready", "False", "name one that it has in spec.loadBalancerIP, or remove")
    world.cluster.edit_service("web", loadBalancerIP=None)
    assert {world.address("web")} == lb.allocated(world)


@pytest.mark.real
def test_a_service_cannot_use_the_port_of_another_ones_load_balancer(world, start):
    start()
    address = lb.serving(world)
    world.cluster.add_service("team-b/other", [81], notes({"port-id": lb.active(world)["vip_port_id"]}))
    lb.await_condition(world, "team-b/other", "Ready", "False", "is the port of load balancer")
    lb.delete_services(world, "team-b/other")
    assert lb.attached(world) == address and len(world.project.load_balancers()) == 1


@pytest.mark.simulator_only
def test_an_internal_address_survives_refused_creates_and_another_services_request_for_it(world, start):
    start()
    address = lb.serving(world, annotations=INTERNAL)
    world.cluster.add_service("team-b/other", annotations=INTERNAL, loadBalancerIP=address)
    lb.await_condition(world, "team-b/other", "Ready", "False", "in use by Service default/web")
    for status in (403, 500):
        lb.fault(world, method="POST", path="/loadbalancers$", status=status, times=1)
    lb.await_replacement(world, lb.delete_by_hand(world))
    world.assert_settled()
    assert (world.address("web"), lb.active(world)["vip_address"]) == (address, address)


@pytest.mark.real
@pytest.mark.parametrize("key", ["keep-floatingip", "deletion-protection"])
def test_a_kept_address_returns_when_the_service_is_public_again(world, start, key):
    start(lb.OVN)
    address = lb.serving(world, annotations=notes({key: "true"}))
    for _ in range(2):
        world.cluster.edit_service("web", annotations=INTERNAL)
        world.until("it is internal", lambda: world.address("web").startswith("10."))
        world.cluster.edit_service("web", annotations=EXTERNAL)
        world.until_equal("it is public", lambda: world.address("web"), address)
    assert lb.allocated(world) == {address}


@pytest.mark.real
def test_a_protected_address_is_described_so_that_the_go_controller_would_not_release_it(world, start):
    start(lb.OVN)
    lb.serving(world, "early", annotations=notes({"deletion-protection": "true"}))
    lb.serving(world, "late")
    world.cluster.edit_service("late", annotations=notes({"deletion-protection": "true"}))

    def descriptions():
        return sorted(ip["description"] for ip in world.project.floating_ips())

    kept = [
        f"Kept floating IP of Kubernetes service default/{name} from cluster kubernetes" for name in ("early", "late")
    ]
    world.until_equal("neither has the Go controller's phrase", descriptions, kept)


@pytest.mark.real
def test_the_last_sharer_releases_the_address_that_it_exchanges(world, start):
    start(lb.OVN)
    lb.serving(world, "mail", [25], EDGE)
    lb.serving(world, annotations=EDGE)
    lb.delete_services(world, "mail")
    brought = spare(world)
    world.cluster.edit_service("web", loadBalancerIP=brought)
    world.until_equal("it has the new address", lambda: world.address("web"), brought)
    lb.delete_services(world, "web")
    assert lb.allocated(world) == {brought}


def test_a_sharer_that_leaves_while_the_address_is_detached_does_not_release_it(world, start):
    daemon, _ = start()
    address = lb.serving(world, "mail", [25], EDGE)
    lb.serving(world, annotations=EDGE)
    daemon.stop()
    world.project.neutron.put(f"/floatingips/{lb.active(world)['floating_ip']['id']}", {"floatingip": {}})
    world.cluster.delete_service("mail")
    daemon.start()
    world.until("the first Service goes", lambda: not world.cluster.has_service("mail"))
    world.until_equal("the address is back", lambda: lb.attached(world), address)
    lb.delete_services(world, "web")
    assert world.project.leftovers() == []


def test_a_sharers_request_for_an_address_does_not_change_the_others_in_a_replacement(world, start):
    start()
    address = lb.serving(world, annotations=EDGE)
    lb.serving(world, "mail", [25], EDGE)
    world.cluster.edit_service("web", loadBalancerIP=spare(world))
    lb.await_condition(world, "web", "Configured", "False", "address is shared")
    lb.delete_by_hand(world)
    world.until_equal("both are back", lambda: lb.listener_ports(world, "mail"), [25, 80])
    world.assert_settled()
    assert (world.address("web"), world.address("mail"), lb.attached(world)) == (address,) * 3


def test_an_address_that_is_moved_by_hand_never_has_two_publishers(world, start):
    daemon, _ = start()
    address = lb.serving(world, "blue", loadBalancerIP=spare(world))
    lb.serving(world, "green")
    daemon.stop()
    green = lb.active(world, "green")
    world.project.neutron.delete(f"/floatingips/{green['floating_ip']['id']}")
    moved = lb.active(world, "blue")["floating_ip"]["id"]
    world.project.neutron.put(f"/floatingips/{moved}", {"floatingip": {"port_id": green["vip_port_id"]}})
    daemon.start()
    world.until_equal("the Service that has it publishes it", lambda: world.address("green"), address)
    assert world.cluster.ingress("blue") == []
    world.assert_settled()


@pytest.mark.simulator_only
@pytest.mark.parametrize("failure", ["timeout", "crash"])
def test_a_create_that_lands_after_its_service_is_gone_is_cleaned_up(world, start, failure):
    daemon, _ = start({"Metadata": {"request-timeout": "2s"}})
    lb.fault(world, method="POST", path="/loadbalancers$", action="hold")
    world.cluster.add_service("web")
    world.until("the create is under way", lambda: lb.octavia_writes(daemon))
    if failure == "crash":
        daemon.kill()
    world.cluster.delete_service("web")
    if failure == "crash":
        daemon.start()
    world.until("the Service goes", lambda: not world.cluster.has_service("web"))

    world.simulator.delete("/faults")
    world.until("it is deleted", lambda: "DELETE loadbalancers" in lb.octavia_writes(daemon))
    world.until_equal("nothing is left", world.project.leftovers, [])
    world.assert_settled()


@pytest.mark.simulator_only
def test_an_empty_list_of_floating_ips_neither_replaces_an_address_nor_leaves_one_behind(world, start):
    start()
    address = lb.serving(world)
    empty = {"method": "GET", "action": "reply", "status": 200, "body": {"floatingips": []}}
    lb.fault(world, path="/floatingips(?!.*floating_ip_address=)", **empty)
    lb.await_replacement(world, lb.delete_by_hand(world))
    world.until_equal("the address is back", lambda: lb.attached(world), address)

    lb.fault(world, path="/floatingips", **empty)
    lb.delete_services(world, "web")
    world.simulator.delete("/faults")
    world.until_equal("nothing is left", world.project.leftovers, [])


@pytest.mark.simulator_only
def test_a_service_that_gave_way_gets_its_address_back_when_the_other_cannot_take_it(world, start):
    daemon, _ = start()
    blue = lb.serving(world, "blue")
    green = lb.serving(world, "green")
    stuck, giving_way = (lb.active(world, name)["floating_ip"]["id"] for name in ("blue", "green"))
    lb.fault(world, method="PUT", path=f"/floatingips/{stuck}$", status=409)
    world.cluster.edit_service("blue", loadBalancerIP=green)
    lb.await_condition(world, "blue", "Configured", "False", "in use")
    world.cluster.edit_service("green", loadBalancerIP=blue)

    def moves():
        return [write for write in daemon.cloud_writes() if write.path.endswith(f"/floatingips/{giving_way}")]

    world.until("one address has come off and gone back on", lambda: len(moves()) >= 2)
    world.until_equal("both serve", lambda: [lb.attached(world, "blue"), lb.attached(world, "green")], [blue, green])


@pytest.mark.simulator_only
@pytest.mark.parametrize("change", ["another Service names it", "the Service keeps it"])
def test_a_release_that_had_to_wait_is_dropped_if_the_address_is_wanted_by_then(world, start, change):
    daemon, _ = start()
    address = lb.serving(world)
    lb.fault(world, method="DELETE", path="floatingips", status=429, times=1, headers={"Retry-After": "8"})
    world.cluster.delete_service("web")
    world.until("the release is put off", lambda: "all calls to it wait for 8 s" in daemon.log)
    if change == "another Service names it":
        world.cluster.add_service("heir", loadBalancerIP=address)
        assert world.address("heir") == address
    else:
        world.cluster.edit_service("web", annotations=notes({"keep-floatingip": "true"}))
        world.until("the load balancer is gone", lambda: not world.project.load_balancers())
    world.assert_settled()
    assert lb.allocated(world) == {address}


@pytest.mark.simulator_only
@pytest.mark.parametrize("cascade", ["true", "false"])
def test_a_deletion_that_had_to_wait_is_dropped_if_the_service_is_a_load_balancer_again(world, start, cascade):
    daemon, _ = start({"LoadBalancer": {"cascade-delete": cascade}})
    lb.serving(world, annotations=notes({"keep-floatingip": "true"}))
    lb.fault(world, method="DELETE", path="lbaas", status=429, times=1, headers={"Retry-After": "8"})
    world.cluster.edit_service("web", type="NodePort")
    world.until("the deletion is put off", lambda: "all calls to it wait for 8 s" in daemon.log)
    world.cluster.edit_service("web", type="LoadBalancer")
    lb.await_condition(world, "web", "Ready", "True")
    world.assert_settled()
    assert [call.status for call in daemon.cloud_writes() if call.method == "DELETE"] == [429]
