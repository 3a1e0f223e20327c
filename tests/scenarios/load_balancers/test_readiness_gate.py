"""A pod that declares the readiness gate is held until it is a working member, and never for ever."""

import pytest

from harness import balancers as lb
from harness import pods
from harness.balancers import notes
from harness.clouds import IN_WEST
from harness.commands import Commands

PODS = notes({"member-type": "pod"})
SLICE = "/apis/discovery.k8s.io/v1/namespaces/default/endpointslices/web"


def add_slice(world, service, endpoints):
    metadata = {"name": service, "labels": {"kubernetes.io/service-name": service}}
    kind = {"apiVersion": "discovery.k8s.io/v1", "kind": "EndpointSlice", "addressType": "IPv4"}
    content = {"ports": [{"name": "tcp-80", "port": 8080}], "endpoints": endpoints}
    world.cluster.create(kind | {"metadata": metadata} | content)


def serve_one_pod(world):
    add_slice(world, "web", [endpoint("old", "10.128.0.7", ready=True)])
    lb.serving(world, annotations=PODS, selector={"app": "web"})


def endpoint(name, address, *, ready):
    target = {"kind": "Pod", "name": name}
    return {"addresses": [address], "nodeName": "worker-0", "targetRef": target, "conditions": {"ready": ready}}


def add_pod(world, name, address):
    pods.add_gated(world.cluster, name, address)
    endpoints = world.cluster.api.get(SLICE)["endpoints"]
    world.cluster.api.patch(SLICE, {"endpoints": [*endpoints, endpoint(name, address, ready=False)]})


def await_passage(world, name):
    __tracebackhide__ = True
    return world.until(f"pod {name} passes", lambda: pods.gate(world.cluster, name))["reason"]


@pytest.mark.simulator_only
def test_a_pod_passes_once_it_answers_the_probes_of_its_load_balancer(world, start):
    world.cluster.grant(*pods.PERMISSIONS)
    daemon, _ = start()
    serve_one_pod(world)
    daemon.stop()
    add_pod(world, "new", "10.128.0.8")
    plan = Commands(world).run("plan", "--configure-cloud-routes=false", exits=2).stdout
    assert "let pod new pass the readiness gate once it is a working member" in plan

    world.project.behave(update_delay=3600)
    daemon.start()
    [member] = world.until("it is being added", lambda: members_named(world, "new"))
    health = f"/members/{member['id']}/status"
    world.simulator.put(health, {"operating_status": "ERROR"})
    world.project.reset_behaviour()
    world.project.force_status(lb.balancer_id(world, "web"), "ACTIVE")
    world.await_refreshes(2)
    assert not pods.gate(world.cluster, "new")

    world.simulator.put(health, {"operating_status": "ONLINE"})
    assert await_passage(world, "new") == "MemberReady"
    world.assert_settled()
    assert lb.weights(world, "web") == {"old": 1, "new": 1}


def members_named(world, name):
    return [member for member in world.load_balancer("web")["pools"][0]["members"] if member["name"] == name]


@pytest.mark.simulator_only
def test_no_pod_is_held_by_a_service_that_is_broken_gone_or_missing(world, start):
    world.cluster.grant(*pods.PERMISSIONS)
    start()
    serve_one_pod(world)
    pods.add_gated(world.cluster, "unselected", "10.128.0.6", app="other")
    assert await_passage(world, "unselected") == "NoLoadBalancer"

    lb.fault(world, service="octavia", status=503)
    add_pod(world, "impatient", "10.128.0.8")
    world.cluster.edit_service("web", annotations=notes({"member-ready-timeout": "1"}))
    assert await_passage(world, "impatient") == "MemberReadyTimeout"
    lb.await_event(world, "impatient", "MemberReadyTimeout")

    world.cluster.edit_service("web", annotations=notes({"member-ready-timeout": "3600"}))
    world.await_refreshes()
    add_pod(world, "patient", "10.128.0.9")
    world.await_refreshes()
    assert not pods.gate(world.cluster, "patient")
    world.cluster.delete_service("web")
    assert await_passage(world, "patient") == "NoLoadBalancer"


@pytest.mark.simulator_only
def test_a_service_of_another_cloud_holds_no_pod_that_it_leaves_out(world):
    world.cluster.grant(*pods.PERMISSIONS)
    west = world.new_project(world.new_cloud())
    world.join("worker-0")
    world.join("there", project=west)
    world.daemon(clouds={"west": west})
    serve_one_pod(world)
    its_own = endpoint("its-own", "10.128.1.7", ready=True) | {"nodeName": "there"}
    add_slice(world, "back", [its_own, endpoint("new", "10.128.0.8", ready=False)])
    lb.serving(world, "back", annotations=PODS | IN_WEST, selector={"app": "web"})

    add_pod(world, "new", "10.128.0.8")
    assert await_passage(world, "new") == "MemberReady"
