"""One Service's mistake, size or misfortune harms no other, and is reported once."""

import pytest

from harness import balancers as lb
from harness.balancers import INTERNAL, notes

EDGE = notes({"share-group": "edge"})


@pytest.mark.real
@pytest.mark.parametrize("by", ["load-balancer-id", "share-group"])
def test_a_share_that_exists_needs_no_consent_to_follow_a_replacement(world, start, by):
    start(lb.OVN)
    lb.serving(world, annotations=EDGE | notes({"share-with-namespaces": "team-b"}))
    target = lb.balancer_id(world, "web") if by == "load-balancer-id" else "default/edge"
    address = lb.serving(world, "team-b/guest", [81], notes({by: target}))
    # As with every share that the Go controller made.
    world.cluster.edit_service("web", annotations=notes({"share-with-namespaces": None}))
    lb.delete_by_hand(world)
    world.until_equal("both are back", lambda: lb.listener_ports(world, "team-b/guest"), [80, 81])
    world.assert_settled()
    assert world.address("team-b/guest") == lb.attached(world) == address


@pytest.mark.real
@pytest.mark.parametrize(
    "mistake",
    [notes({"class": "no-such-class"}), notes({"flavor-id": "11111111-2222-4333-8444-555555555555"}), INTERNAL],
    ids=["typo", "refusal", "internal"],
)
def test_the_older_sharers_trouble_does_not_keep_the_other_from_a_new_load_balancer(world, start, mistake):
    start()
    lb.serving(world, "mail", [25], EDGE)
    address = lb.serving(world, annotations=EDGE)
    world.cluster.edit_service("mail", annotations=mistake)
    lb.await_condition(world, "mail", "Configured", "False")
    lb.await_replacement(world, lb.delete_by_hand(world))
    world.until_equal("the address is back", lambda: lb.attached(world), address)
    assert len(world.project.load_balancers()) == 1


def test_a_group_that_all_its_services_rename_keeps_its_load_balancer(world, start):
    daemon, _ = start()
    address = lb.serving(world, annotations=EDGE)
    lb.serving(world, "mail", [25], EDGE)
    daemon.stop()
    for name in ("web", "mail"):
        world.cluster.edit_service(name, annotations=notes({"share-group": "front"}))
    daemon.start()
    world.until("the group is renamed", lambda: "occm.group=default/front" in lb.active(world, "web")["tags"])
    world.assert_settled()
    assert (world.address("web"), world.address("mail"), lb.allocated(world)) == (address, address, {address})


@pytest.mark.real
def test_a_rename_of_the_cluster_leaves_nothing_of_the_old_name_on_a_hand_made_load_balancer(world, start):
    daemon, _ = start()
    made = lb.hand_made(world.project, "edge")["id"]
    on_it = INTERNAL | notes({"load-balancer-id": made})
    lb.serving(world, annotations=on_it)
    daemon.flags.append("--cluster-name=renamed")
    daemon.restart()
    world.until("the old name is gone", lambda: "kube_service_kubernetes" not in str(lb.active(world, "web")))

    lb.serving(world, "mail", [25], on_it)
    lb.delete_services(world, "web", "mail")
    assert world.project.load_balancer(made)["tags"] == []


@pytest.mark.parametrize(
    "annotations",
    [{"class": "x" * 9000}, {f"port.{number}.connection-limit": "9" for number in range(1, 91)}],
    ids=["one-long", "many-short"],
)
def test_problems_that_overflow_the_condition_are_not_reported_again_and_again(world, start, annotations):
    start()
    lb.serving(world, ports=[8080])
    world.cluster.edit_service("web", annotations=notes(annotations))
    lb.await_condition(world, "web", "Configured", "False")
    world.assert_settled()


def test_a_service_with_thousands_of_annotations_is_refused_and_holds_up_no_node(world, start):
    start()
    world.cluster.add_service("odd", annotations={f"a{number}": "" for number in range(40_000)})
    lb.await_condition(world, "odd", "Ready", "False", "40000 annotations, and the limit is 1000")
    world.join("later")
    world.until("the Node is initialised", lambda: world.cluster.initialised("later"))
    world.assert_settled()
    lb.delete_services(world, "odd")


@pytest.mark.simulator_only
@pytest.mark.parametrize(
    ("answer", "said"),
    [({"status": 409}, "409"), ({"action": "reply", "status": 204}, "no lasting effect")],
    ids=["refused", "ignored"],
)
def test_a_deletion_that_keeps_failing_is_reported_and_backs_off(world, start, answer, said):
    daemon, _ = start()
    lb.serving(world, annotations=INTERNAL)
    world.project.force_status(lb.balancer_id(world, "web"), "ERROR")
    lb.await_condition(world, "web", "Ready", "False", "ERROR")
    lb.fault(world, method="DELETE", path="/loadbalancers/", **answer)
    world.cluster.delete_service("web")
    lb.await_condition(world, "web", "Ready", "False", said)
    world.until("an Event says so too", lambda: any(said in event["message"] for event in world.cluster.events("web")))
    world.await_refreshes()
    assert lb.octavia_writes(daemon).count("DELETE loadbalancers") < 15
    world.simulator.delete("/faults")
    world.until_equal("it goes at last", world.project.leftovers, [])
