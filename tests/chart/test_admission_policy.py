"""The chart's ValidatingAdmissionPolicy, on the real API server."""

from functools import partial

import pytest

from harness import ApiError, World, chart
from harness import balancers as lb
from harness.balancers import INTERNAL, notes

POLICY = {
    "enabled": True,
    "trustedNamespaces": ["platform"],
    "publicNamespaces": ["shop"],
    "ipv6Namespaces": ["lab"],
    "cloudNamespaces": {"west": ["shop"], "east": ["*"]},
}
API = "/apis/admissionregistration.k8s.io/v1"
OTHER_CLASS = {"loadBalancerClass": "example.com/other"}
DUAL_STACK = {"ipFamilyPolicy": "PreferDualStack"}
TRY_A_SERVICE = "/api/v1/namespaces/default/services?dryRun=All"
NAMES_A_PORT = {
    "metadata": {"name": "probe", "annotations": notes({"port-id": "x"})},
    "spec": {"ports": [{"port": 80}]},
}

# The namespace, the annotations, the spec, and what the refusal names.
NEW_SERVICES = [
    ("team", INTERNAL, {}, None),
    ("team", {}, {}, "may not have public addresses"),
    ("team", dict.fromkeys(INTERNAL, "True"), {}, "may not have public addresses"),
    ("team", {}, {"loadBalancerClass": "openstack.org/octavia"}, "may not have public addresses"),
    ("team", {}, OTHER_CLASS | {"loadBalancerIP": "192.0.2.1"}, None),
    ("team", {}, {"type": "ClusterIP"}, None),
    ("team", {}, {"type": "ClusterIP", "externalIPs": ["192.0.2.1"]}, "spec.externalIPs"),
    ("team", {}, OTHER_CLASS | {"externalIPs": ["192.0.2.1"]}, "spec.externalIPs"),
    ("platform", {}, {"type": "ClusterIP", "externalIPs": ["192.0.2.1"]}, None),
    ("team", INTERNAL, {"ipFamilies": ["IPv6"]}, "may not have IPv6 addresses"),
    ("team", INTERNAL, DUAL_STACK, "may not have IPv6 addresses"),
    ("team", {}, DUAL_STACK | {"type": "ClusterIP"}, None),
    ("lab", INTERNAL, DUAL_STACK, None),
    ("lab", {}, DUAL_STACK, "may not have public addresses"),
    ("shop", {}, DUAL_STACK, None),
    ("shop", {}, {}, None),
    ("shop", {}, {"loadBalancerIP": "192.0.2.1"}, "spec.loadBalancerIP"),
    ("shop", {}, {"externalIPs": ["192.0.2.1"]}, "spec.externalIPs"),
    ("shop", notes({"port-id": "x"}), {}, "port-id"),
    ("shop", notes({"load-balancer-id": "x"}), {}, "load-balancer-id"),
    ("shop", notes({"load-balancer-address": "192.0.2.1"}), {}, "load-balancer-address"),
    ("shop", notes({"subnet-id": "x"}), {}, "subnet-id"),
    ("shop", notes({"default-tls-container-ref": "x"}), {}, "default-tls-container-ref"),
    ("shop", notes({"port.443.sni-container-refs": "x"}), {}, "port.443.sni-container-refs"),
    ("shop", notes({"default-tls-container-ref": "", "tls-secret": "own", "floating-subnet-id": "x"}), {}, None),
    ("shop", notes({"inherited": "{}"}), {}, None),
    ("shop", notes({"cloud": "west"}), {}, None),
    ("shop", notes({"cloud": "north"}), {}, "may not use that cloud"),
    ("team", INTERNAL | notes({"cloud": "west"}), {}, "may not use that cloud"),
    ("team", INTERNAL | notes({"cloud": "east"}), {}, None),
    ("team", INTERNAL | notes({"cloud": "default"}), {}, None),
    ("platform", notes({"cloud": "north"}), {}, None),
    ("platform", notes({"port-id": "x"}), {"loadBalancerIP": "192.0.2.1"}, None),
]


def refusal(write):
    try:
        write()
    except ApiError as error:
        assert error.status == 403, error
        return str(error)
    return None


@pytest.fixture
def install_policy(world: World):
    cluster = world.cluster

    def is_in_force():
        return bool(refusal(lambda: cluster.api.post(TRY_A_SERVICE, NAMES_A_PORT)))

    def install(policy=POLICY):
        objects = chart.render({"admissionPolicy": policy})
        cluster.api.post(f"{API}/validatingadmissionpolicies", chart.one(objects, "ValidatingAdmissionPolicy"))
        binding = chart.one(objects, "ValidatingAdmissionPolicyBinding")
        cluster.api.post(f"{API}/validatingadmissionpolicybindings", binding)
        world.until("the policy is in force", is_in_force)

    yield install
    # The API server is the next scenario's too, and notices a deletion only after a moment.
    cluster.api.delete(f"{API}/validatingadmissionpolicybindings")
    cluster.api.delete(f"{API}/validatingadmissionpolicies")
    world.until("the policy has ended", lambda: not is_in_force())


def test_only_chosen_namespaces_may_name_things_or_be_public(world: World, install_policy):
    install_policy()
    for number, (namespace, annotations, spec, named) in enumerate(NEW_SERVICES):
        name = f"{namespace}/web-{number}"
        said = refusal(partial(world.cluster.add_service, name, annotations=annotations, **spec))
        if named:
            assert said and named in said, (annotations, spec, said)
        else:
            assert said is None, (annotations, spec)


def test_a_star_stands_for_every_namespace_and_an_exempt_user_may_do_anything(world: World, install_policy):
    api = world.cluster.api
    install_policy({"enabled": True, "publicNamespaces": ["*"], "exemptUsers": ["restorer"]})
    assert refusal(lambda: world.cluster.add_service("team/public")) is None
    for user, is_exempt in (("restorer", True), ("other", False)):
        as_user = {"Impersonate-User": user, "Impersonate-Group": "system:masters"}
        said = refusal(partial(api.call, "POST", TRY_A_SERVICE, NAMES_A_PORT, headers=as_user))
        assert said is None if is_exempt else said and "port-id" in said


def test_the_controller_still_works_and_what_exists_may_be_edited_but_not_widened(world: World, install_policy):
    cluster = world.cluster
    world.join("worker")
    world.daemon()
    address = lb.serving(world, "team/old")
    cluster.edit_service("team/old", loadBalancerIP=address)
    cluster.add_service("team/dormant", annotations=INTERNAL, type="ClusterIP", externalIPs=["192.0.2.1"])
    install_policy()

    lb.serving(world, "team/new", annotations=INTERNAL)
    assert refusal(lambda: cluster.edit_service("team/old", ports=[80, 443])) is None
    assert refusal(lambda: cluster.edit_service("team/new", ports=[80, 443])) is None
    others = notes({"load-balancer-id": lb.balancer_id(world, "team/old")})
    assert "load-balancer-id" in refusal(lambda: cluster.edit_service("team/new", annotations=others))
    assert "loadBalancerIP" in refusal(lambda: cluster.edit_service("team/old", loadBalancerIP="192.0.2.1"))
    assert "public" in refusal(lambda: cluster.edit_service("team/new", annotations=dict.fromkeys(INTERNAL)))
    assert "externalIPs" in refusal(lambda: cluster.edit_service("team/dormant", type="LoadBalancer"))
    assert refusal(lambda: cluster.edit_service("team/dormant", ports=[80, 443])) is None
    assert "IPv6" in refusal(lambda: cluster.edit_service("team/new", **DUAL_STACK))

    def write_status(change):
        return refusal(partial(cluster.api.patch, "/api/v1/namespaces/team/services/new/status?dryRun=All", change))

    def condition(kind):
        entry = {"type": kind, "status": "True", "reason": "Set", "message": "{}"}
        return {"status": {"conditions": [entry | {"lastTransitionTime": "2026-01-01T00:00:00Z"}]}}

    for change, named in [
        ({"metadata": {"annotations": dict.fromkeys(INTERNAL, "false")}}, "may not have public addresses"),
        ({"metadata": {"annotations": notes({"default-tls-container-ref": "x"})}}, "default-tls-container-ref"),
        ({"status": {"loadBalancer": {"ingress": [{"ip": address}]}}}, "status.loadBalancer"),
        (condition("LoadBalancerAnnotations"), "may set the conditions"),
    ]:
        assert named in (write_status(change) or "admitted"), change
    assert write_status(condition("example.com/Checked")) is None

    for kind in ("NodePort", "LoadBalancer"):
        assert refusal(partial(cluster.edit_service, "team/new", type=kind)) is None
    lb.delete_services(world, "team/old", "team/new")
