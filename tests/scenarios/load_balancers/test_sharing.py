"""Shared and hand-made load balancers, and clusters that must not touch each other's."""

import pytest

from harness import balancers as lb
from harness import go_state
from harness.balancers import EXTERNAL, INTERNAL, OVN, notes


def ports(world, service):
    return [port for _, port, _ in lb.shape(world, service)]


def test_a_shared_load_balancer_outlives_its_owner_and_goes_with_its_last_user(world, start):
    daemon, _ = start()
    world.cluster.add_service("owner")
    address = world.address("owner")
    shared = notes({"load-balancer-id": lb.balancer_id(world, "owner")})
    world.cluster.add_service("clash", ports=[80, 81], annotations=shared)
    lb.await_condition(world, "clash", "Ready", "False", "port TCP/80 is taken")
    assert lb.octavia_writes(daemon) == lb.CREATION
    lb.delete_services(world, "clash")

    world.cluster.add_service("guest", ports=[8080], annotations=shared)
    assert world.address("guest") == address
    world.cluster.add_service("third", ports=[9090], annotations=shared)
    lb.await_condition(world, "third", "Ready", "False", "max-shared-lb is 2")
    lb.delete_services(world, "third")

    world.cluster.edit_service("guest", ports=[8081])
    world.cluster.edit_service("owner", annotations=INTERNAL)
    lb.await_condition(world, "owner", "Configured", "False", f"still public at {address}")
    world.until_equal("the guest's port changes", lambda: ports(world, "guest"), [80, 8081])
    lb.delete_services(world, "owner")
    assert ports(world, "guest") == [8081] and world.load_balancer("guest")["floating_ip"]
    world.assert_settled()
    lb.delete_services(world, "guest")
    assert world.project.leftovers() == []


@pytest.mark.real
def test_a_hand_made_load_balancer_is_used_and_left_as_it_was(world, start):
    start(OVN)
    made = lb.hand_made(
        world.project, "mine", provider="ovn", tags=["team=a"], listeners=[{"protocol": "TCP", "protocol_port": 22}]
    )
    address = world.project.add_floating_ip(port_id=made["vip_port_id"])["floating_ip_address"]
    world.cluster.add_service("web", annotations=notes({"load-balancer-id": made["id"]}))
    assert world.address("web") == address
    assert "kube_service_kubernetes_default_web" in world.load_balancer("web")["tags"]
    world.assert_settled()

    lb.delete_services(world, "web")
    left = world.project.load_balancer(made["id"])
    assert (left["tags"], left["pools"], left["floating_ip"]["tags"]) == (["team=a"], [], [])
    assert [listener["protocol_port"] for listener in left["listeners"]] == [22]


@pytest.mark.real
@pytest.mark.parametrize("provider", ["amphora", "ovn"])
def test_internal_services_share_by_group_and_other_namespaces_need_consent(world, start, provider):
    start({"LoadBalancer": {"lb-provider": provider, "max-shared-lb": 3}})
    world.cluster.add_service("guests/c", ports=[3], annotations=INTERNAL | notes({"share-group": "default/back"}))
    lb.await_condition(world, "guests/c", "Ready", "False", "waiting for a Service in default")
    for name, port in [("a", 1), ("b", 2)]:
        world.cluster.add_service(name, ports=[port], annotations=INTERNAL | notes({"share-group": "back"}))
    address = world.address("a")
    assert world.address("b") == address and len(world.project.load_balancers()) == 1
    lb.await_condition(world, "guests/c", "Ready", "False", "must list guests in")

    world.cluster.edit_service("a", annotations=notes({"share-with-namespaces": "guests"}))
    assert world.address("guests/c") == address
    world.cluster.edit_service("b", annotations=EXTERNAL)
    lb.await_condition(world, "b", "Configured", "False", "would expose the internal Services")
    world.assert_settled()
    assert ports(world, "a") == [1, 2, 3] and not world.project.floating_ips()
    lb.delete_services(world, "a", "b", "guests/c")
    assert world.project.leftovers() == []


def test_sharers_follow_a_load_balancer_that_had_to_be_replaced(world, start):
    start()
    world.cluster.add_service("a")
    address = world.address("a")
    old = lb.balancer_id(world, "a")
    world.cluster.add_service("b", ports=[81], annotations=notes({"load-balancer-id": old}))
    world.address("b")
    lb.active(world, "a")
    world.project.octavia.delete(f"/loadbalancers/{old}", cascade="true")
    world.until_equal("both are on the new one", lambda: (ports(world, "a"), ports(world, "b")), ([80, 81],) * 2)
    world.assert_settled()
    assert world.address("a") == world.address("b") == world.load_balancer("b")["floating_ip"]["floating_ip_address"]
    assert world.address("a") == address and len(world.project.load_balancers()) == 1


def test_a_service_that_joins_a_group_moves_over_and_gives_up_its_own_load_balancer(world, start):
    start()
    world.cluster.add_service("a", annotations=notes({"share-group": "edge"}))
    world.cluster.add_service("b", ports=[81])
    assert world.address("a") != world.address("b")
    world.cluster.edit_service("b", annotations=notes({"share-group": "edge"}))
    world.until_equal(
        "one of each is left", lambda: len(world.project.load_balancers() + world.project.floating_ips()), 2
    )
    assert world.address("a") == world.address("b") and ports(world, "b") == [80, 81]
    world.assert_settled()


def test_two_clusters_of_one_name_never_touch_each_others_load_balancers(world, start):
    ours = world.cluster
    theirs = world.new_cluster()
    start()
    world.join("other-0", cluster=theirs)
    second = world.daemon("--configure-cloud-routes=false", cluster=theirs)
    ours.add_service("shop/front", ports=[7000])
    world.address("shop/front")
    theirs.add_service("shop/front", ports=[7001])
    assert world.address("shop/front", theirs) != world.address("shop/front")

    before = second.cloud_writes()
    theirs.add_service(
        "shop/thief", ports=[7002], annotations=notes({"load-balancer-id": lb.balancer_id(world, "shop/front")})
    )
    world.until("the claim is refused", lambda: theirs.events("thief", "LoadBalancerNotOurs"))
    theirs.delete_service("shop/thief")
    world.until("the Service goes", lambda: not theirs.has_service("shop/thief"))
    assert second.cloud_writes() == before and ports(world, "shop/front") == [7000]

    lb.delete_services(world, "shop/front")
    assert [balancer["id"] for balancer in world.project.load_balancers()] == [
        lb.balancer_id(world, "shop/front", theirs)
    ]
    world.assert_settled()


@pytest.mark.parametrize("claims_the_id", [False, True])
def test_an_untagged_load_balancer_with_another_clusters_members_is_left_alone(world, start, claims_the_id):
    strangers = world.join("stranger", cluster=world.new_cluster())
    world.cluster.add_service("web")
    theirs = go_state.build(world, "web", strangers, record=False)
    if claims_the_id:
        world.cluster.edit_service("web", annotations=notes({"load-balancer-id": theirs}))
    before = world.project.load_balancer(theirs)
    start()
    if claims_the_id:
        lb.await_condition(world, "web", "Ready", "False", "is a server outside this cluster")
    else:
        assert world.address("web") != before["floating_ip"]["floating_ip_address"]
    world.assert_settled()
    lb.delete_services(world, "web")
    assert world.project.load_balancer(theirs) == before and len(world.project.load_balancers()) == 1


def test_a_cluster_rename_renames_everything_and_takes_nothing_from_the_owner(world, start):
    daemon, _ = start(None, "--cluster-name=kube")
    world.cluster.add_service("web", externalTrafficPolicy="Local")
    address = world.address("web")
    balancer = lb.balancer_id(world, "web")
    world.cluster.add_service("a-guest", ports=[81], annotations=notes({"load-balancer-id": balancer}))
    world.address("a-guest")
    daemon.flags.append("--cluster-name=prod_1")
    daemon.restart()

    web = "kube_service_prod_1_default_web"
    guest = "kube_service_prod_1_default_a-guest"
    world.until_equal("it is renamed", lambda: lb.active(world, "web")["name"], web)
    world.assert_settled()
    tree = world.load_balancer("web")
    assert sorted(tag for tag in tree["tags"] if tag.startswith("kube_")) == [guest, web]
    assert [listener["name"] for listener in tree["listeners"]] == [f"listener_0_{web}", f"listener_0_{guest}"]
    assert lb.pool(world, "web")["healthmonitor"]["name"] == f"monitor_0_{web}"
    assert (tree["id"], world.address("web")) == (balancer, address)
    lb.delete_services(world, "web", "a-guest")
    assert world.project.leftovers() == []


@pytest.mark.simulator_only
def test_a_groups_create_that_lands_after_its_timeout_leaves_one_load_balancer_and_one_address(world, start):
    daemon, _ = start({"Metadata": {"request-timeout": "3s"}})
    world.simulator.post("/faults", {"action": "delay", "seconds": 12, "method": "POST", "path": "/loadbalancers$"})
    for name, port in [("a", 1), ("b", 2)]:
        world.cluster.add_service(name, ports=[port], annotations=notes({"share-group": "edge"}))
    address = world.address("a")
    assert world.address("b") == address

    world.until("the late one is deleted", lambda: "DELETE loadbalancers" in lb.octavia_writes(daemon))
    world.assert_settled()
    assert len(world.project.load_balancers()) == len(world.project.floating_ips()) == 1
    assert world.address("a") == world.address("b") == address and ports(world, "a") == [1, 2]
