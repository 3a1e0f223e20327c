"""Certificates from TLS Secrets are stored in Barbican, renewed and deleted."""

import json
from datetime import timedelta

import pytest

from harness import balancers as lb
from harness import tls_secrets
from harness.balancers import notes
from harness.commands import Commands
from harness.tls_secrets import issue


def references(world):
    """Those of the last listener, with the default first."""
    listener = lb.active(world, "web")["listeners"][-1]
    return [listener["default_tls_container_ref"], *listener["sni_container_refs"]]


def await_only_copies_of(world, *names):
    """The listener has these, and Barbican no other. Returns their references."""
    __tracebackhide__ = True

    def found():
        copies = tls_secrets.copies(world.project)
        in_use = references(world)
        assert [copies.get(reference) for reference in in_use] == list(names) and len(copies) == len(names), copies
        return in_use

    return world.until(f"only {names} are stored", found)


def assert_no_key_in(text, *secrets):
    for secret in secrets:
        assert secret["tls.key"].decode().splitlines()[1] not in text


@pytest.mark.real
def test_secrets_are_stored_renewed_and_deleted_and_no_other_is_read(world, start):
    world.cluster.grant(tls_secrets.PERMISSION)
    daemon, _ = start()
    shop, blog, renewed = issue("shop.example", with_rsa=True), issue("blog.example"), issue("shop.example")
    for name, data in (("shop", shop), ("blog", blog), ("unnamed", blog)):
        tls_secrets.put(world.cluster, name, data)
    lb.serving(world, ports=[80, 443], annotations=notes({"port.443.tls-secret": "shop, blog"}))
    first = await_only_copies_of(world, "shop", "blog")
    assert [protocol for protocol, _, _ in lb.shape(world, "web")] == ["TCP", "TERMINATED_HTTPS"]

    tls_secrets.put(world.cluster, "shop", renewed)
    world.until("the listener has moved", lambda: references(world)[0] != first[0])
    assert await_only_copies_of(world, "shop", "blog")[1] == first[1]

    daemon.stop()
    tls_secrets.put(world.cluster, "blog", shop)
    plan = Commands(world).run("plan", "--configure-cloud-routes=false", exits=2).stdout
    assert "store the certificate of Secret blog in Barbican" in plan
    world.cluster.edit_service("web", annotations=notes({"port.443.tls-secret": "shop"}))
    daemon.start()
    await_only_copies_of(world, "shop")
    world.assert_settled()

    lb.delete_services(world, "web")
    assert tls_secrets.copies(world.project) == {}
    assert {call.name for call in daemon.kubernetes_calls() if call.resource == "secrets"} == {"shop", "blog"}
    assert_no_key_in(daemon.log + plan + json.dumps(world.cluster.events()), shop, blog, renewed)


def test_a_secret_that_cannot_be_used_opens_no_port_and_keeps_the_old_certificate(world, start):
    world.cluster.grant(tls_secrets.PERMISSION)
    daemon, _ = start()
    good = issue("shop.example")
    tls_secrets.put(world.cluster, "shop", good, namespace="kube-system")
    world.cluster.add_service("web", [443], notes({"tls-secret": "shop"}))
    lb.await_condition(world, "web", "Configured", "False", "Secret shop cannot be used for TLS: it does not exist")
    assert daemon.cloud_writes() == []

    tls_secrets.put(world.cluster, "shop", good)
    lb.await_event(world, "web", "EnsuredLoadBalancer")
    stored = await_only_copies_of(world, "shop")
    explained = Commands(world).run("explain", "service/default/web", "--configure-cloud-routes=false", exits=2)
    assert "CertificateExpiresSoon" in explained.stdout
    written = daemon.cloud_writes()

    for data, reason in [
        (issue("shop.example", age=timedelta(days=2)), "its certificate expired at"),
        (issue("shop.example") | {"tls.key": good["tls.key"]}, "is not the key of the first certificate"),
    ]:
        tls_secrets.put(world.cluster, "shop", data)
        lb.await_condition(world, "web", "Configured", "False", reason)
    daemon.stop()
    tls_secrets.delete(world.cluster, "shop")
    daemon.start()
    lb.await_condition(world, "web", "Configured", "False", "it does not exist; its last certificate stays in use")
    world.assert_settled()
    assert (references(world), daemon.cloud_writes()) == (stored, written)


@pytest.mark.profile("access-rules")
def test_orphans_finds_the_copy_of_a_service_whose_finalizer_was_removed(world, start):
    world.cluster.grant(tls_secrets.PERMISSION)
    daemon, _ = start()
    tls_secrets.put(world.cluster, "shop", issue("shop.example"))
    lb.serving(world, ports=[443], annotations=notes({"tls-secret": "shop"}))
    daemon.stop()
    world.cluster.api.patch("/api/v1/namespaces/default/services/web", {"metadata": {"finalizers": None}})
    lb.delete_services(world, "web")
    by_hand = lb.certificate(world.project, "by-hand.example")

    Commands(world).run("orphans", "--delete", "--yes")
    assert [secret["secret_ref"] for secret in world.project.barbican.get("/secrets")["secrets"]] == [by_hand]


@pytest.mark.simulator_only
def test_a_node_is_drained_while_a_renewal_waits_for_barbican(world, start):
    world.cluster.grant(tls_secrets.PERMISSION)
    # A call that waited for its time-out would outlast the scenario.
    start({"Metadata": {"request-timeout": "1h"}}, nodes=2)
    tls_secrets.put(world.cluster, "shop", issue("shop.example"))
    lb.serving(world, ports=[443], annotations=notes({"tls-secret": "shop"}))
    first = await_only_copies_of(world, "shop")

    lb.fault(world, service="barbican", action="hold")
    tls_secrets.put(world.cluster, "shop", issue("shop.example"))
    lb.await_condition(world, "web", "Configured", "False", "Barbican is slow")
    world.cluster.set_taint("worker-1", "karpenter.sh/disrupted")
    world.until_equal("it is drained", lambda: lb.weights(world, "web"), {"worker-0": 1, "worker-1": 0})

    world.simulator.delete("/faults")
    world.until("the listener has moved", lambda: references(world) != first)
    await_only_copies_of(world, "shop")
