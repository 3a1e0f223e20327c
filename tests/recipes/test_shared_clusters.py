"""docs/guides/shared-clusters.md. ../chart/test_admission_policy.py has the policy's rules one by one."""

import pytest

from harness import ApiError
from harness import balancers as lb
from harness.workstation import code_blocks
from recipes.installation import install, operators_workstation, start_pod

pytestmark = pytest.mark.simulator_only

PAGE = "docs/guides/shared-clusters.md"
WARN, PROBE, ENFORCE = code_blocks(PAGE)
POLICY, TEAMS_SERVICE = code_blocks(PAGE, "yaml")
API = "/apis/admissionregistration.k8s.io/v1"
NOT_PUBLIC = "this namespace may not have public addresses"


def probe(workstation, exits):
    """Returns all that the page's request prints."""
    return workstation.shell(f"{PROBE.strip()} 2>&1", exits=exits)


@pytest.fixture
def workstation(world):
    workstation = operators_workstation(world)
    install(workstation)
    (workstation.home / "policy.yaml").write_text(POLICY)
    yield workstation
    # The API server is the next scenario's too, and notices a deletion only after a moment.
    world.cluster.api.delete(f"{API}/validatingadmissionpolicybindings")
    world.cluster.api.delete(f"{API}/validatingadmissionpolicies")
    world.until("the policy has ended", lambda: NOT_PUBLIC not in probe(workstation, exits=0))


def enforce(world, workstation):
    workstation.shell(ENFORCE)
    world.until("the request is refused", lambda: NOT_PUBLIC in probe(workstation, exits=1))


def test_the_policy_warns_at_first_and_then_refuses(world, workstation):
    assert NOT_PUBLIC not in probe(workstation, exits=0)
    workstation.shell(WARN)
    world.until("the request is admitted with a warning", lambda: NOT_PUBLIC in probe(workstation, exits=0))
    enforce(world, workstation)


def test_each_namespace_gets_the_load_balancer_that_the_page_allows_it(world, workstation):
    enforce(world, workstation)
    world.join("worker")
    start_pod(world)
    reserved = world.project.add_floating_ip()["floating_ip_address"]

    with pytest.raises(ApiError, match="only a trusted namespace may set spec.loadBalancerIP"):
        world.cluster.add_service("shop/front", loadBalancerIP=reserved)
    world.cluster.add_service("shop/front")
    world.cluster.add_service("ingress/gateway", loadBalancerIP=reserved)
    world.cluster.plane.run("kubectl", "apply", "--filename=-", stdin=TEAMS_SERVICE)

    assert world.address("ingress/gateway") == reserved
    assert world.address("shop/front") == lb.attached(world, "shop/front")
    assert world.address("web") == lb.active(world)["vip_address"] and lb.attached(world) is None
    world.assert_settled()
