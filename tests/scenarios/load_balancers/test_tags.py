"""The annotations that add tags to a load balancer, its listeners and its pools."""

import pytest

from harness import balancers as lb
from harness import go_state
from harness.balancers import notes

KEYS = ("load-balancer-tags", "listener-tags", "pool-tags")
OURS = ("occm.", "kube_service_")


def parts(world, service="web"):
    whole = lb.active(world, service)
    return {"loadbalancer": whole, "listener": whole["listeners"][0], "pool": whole["pools"][0]}


def tags(world, service="web"):
    """Of the load balancer, the listener and the pool, without the ownership tags."""
    found = parts(world, service)
    assert any(tag.startswith(OURS) for tag in found["loadbalancer"]["tags"]), "the controller's own tags are gone"
    return [{tag for tag in part["tags"] if not tag.startswith(OURS)} for part in found.values()]


def tag_by_hand(world, tag):
    found = world.until("it is ACTIVE", lambda: parts(world))
    for kind, part in found.items():
        body = {kind: {"tags": [*part["tags"], tag]}}
        lb.by_hand(world.project, found["loadbalancer"]["id"], "PUT", f"/{kind}s/{part['id']}", body)


@pytest.mark.real
@pytest.mark.parametrize("when", ["at_creation", "later"])
def test_tags_from_annotations_are_added_to_the_load_balancer_its_listeners_and_its_pools(world, start, when):
    # Commas and white space both separate tags.
    asked = notes({"load-balancer-tags": "cost=42, tier=front", "listener-tags": "door bell,", "pool-tags": "deep"})
    start()
    lb.serving(world, annotations=asked if when == "at_creation" else None)
    world.cluster.edit_service("web", annotations=asked)

    expected = [{"cost=42", "tier=front"}, {"door", "bell"}, {"deep"}]
    world.until_equal("the tags are set", lambda: tags(world), expected)
    world.assert_settled()


def test_the_go_controllers_tags_go_with_the_annotation_and_other_peoples_stay(world, start):
    daemon, workers = start()
    daemon.stop()
    world.cluster.add_service("web", annotations=notes(dict.fromkeys(KEYS, "old")))
    go_state.build(world, "web", workers)
    for tag in ("old", "theirs"):
        tag_by_hand(world, tag)
    daemon.start()
    world.until("it is adopted", lambda: any(tag.startswith("occm.owner=") for tag in lb.active(world, "web")["tags"]))
    world.assert_settled()
    assert lb.octavia_writes(daemon) == ["PUT loadbalancers"]

    world.cluster.edit_service("web", annotations=notes(dict.fromkeys(KEYS, "new")))
    world.until_equal("they are exchanged", lambda: tags(world), [{"new", "theirs"}] * 3)
    world.cluster.edit_service("web", annotations=notes(dict.fromkeys(KEYS)))
    world.until_equal("ours are gone", lambda: tags(world), [{"theirs"}] * 3)
    world.assert_settled()
    assert not any("occm.added" in tag for part in parts(world).values() for tag in part["tags"])


def test_sharers_keep_each_others_tags_through_a_replacement_and_cannot_forge_ours(world, start):
    start()
    lb.serving(world, "web", [80], notes({"share-group": "edge", "load-balancer-tags": "both,web"}))
    forged = "both guest occm.protected kube_service_kubernetes_default_other"
    world.cluster.add_service("guest", [81], notes({"share-group": "edge", "load-balancer-tags": forged}))
    world.address("guest")
    lb.await_condition(world, "guest", "Configured", "False", "none may start with")

    lb.await_replacement(world, lb.delete_by_hand(world))
    world.until_equal("the replacement has them all", lambda: tags(world)[0], {"both", "web", "guest"})
    assert not set(forged.split()[2:]) & set(lb.active(world)["tags"])
    lb.delete_services(world, "guest")
    world.until_equal("the guest's are gone", lambda: tags(world)[0], {"both", "web"})
    world.assert_settled()
