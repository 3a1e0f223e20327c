"""docs/guides/upgrading.md. One binary stands for both versions; ../upgrade has the scenarios with two."""

import base64
import shutil

import pytest
import yaml

from harness import balancers as lb
from harness import chart
from harness.workstation import Workstation, code_blocks
from recipes.installation import CREATE_SECRET, SECRET, start_pod, until_it_succeeds

pytestmark = pytest.mark.simulator_only

PAGE = "docs/guides/upgrading.md"
CHECK_AND_PLAN, HELM_UPGRADE, DIFF, APPLY, DELETE_MANIFESTS, CHECK_THE_RESULT, HELM_ROLLBACK = code_blocks(PAGE)
[IMAGES] = code_blocks(PAGE, "yaml")
DAEMON_SET = f"/apis/apps/v1/namespaces/kube-system/daemonsets/{chart.NAME}"
INSTALL_EARLIER = (
    f"helm install occm earlier/charts/{chart.NAME} --namespace kube-system"
    " --set image.repository=registry.example/ccm,image.tag=EARLIER,cluster.name=production"
)


def update_yaml(path, changes):
    path.write_text(yaml.safe_dump(yaml.safe_load(path.read_text()) | changes))


@pytest.fixture
def workstation(world):
    """It works in a clone, and has one of an earlier version in `earlier`, whose chart has another default."""
    workstation = Workstation(world)
    for clone, tag in ((workstation.home, "VERSION"), (workstation.home / "earlier", "EARLIER")):
        for directory in ("charts", "manifests"):
            shutil.copytree(chart.REPOSITORY / directory, clone / directory)
        update_yaml(clone / "manifests/kustomization.yaml", yaml.safe_load(IMAGES.replace("VERSION", tag)))
    update_yaml(workstation.home / f"earlier/charts/{chart.NAME}/values.yaml", {"logVerbosityLevel": 3})
    (workstation.home / "cloud.conf").write_text(world.project.cloud_conf({"Route": None}))
    return workstation


def container(world):
    return world.cluster.api.get(DAEMON_SET)["spec"]["template"]["spec"]["containers"][0]


def roll_out(world):
    """Stands in for the DaemonSet controller: it replaces the pod, and says so in the status."""
    if world.daemons:
        assert world.daemons[-1].stop() == 0
    daemon = start_pod(world)
    counts = ("desiredNumberScheduled", "currentNumberScheduled", "updatedNumberScheduled")
    status = dict.fromkeys((*counts, "numberReady", "numberAvailable"), 1)
    status["observedGeneration"] = world.cluster.api.get(DAEMON_SET)["metadata"]["generation"]
    world.cluster.api.patch(f"{DAEMON_SET}/status", {"status": status})
    return daemon


def serve_under_the_earlier_version(world, workstation):
    world.join("worker")
    roll_out(world)
    address = lb.serving(world)
    until_it_succeeds(world, workstation, CHECK_AND_PLAN)
    return address


def assert_takes_over(world, workstation, tag, address):
    assert container(world)["image"] == f"registry.example/ccm:{tag}"
    daemon = roll_out(world)
    assert address in until_it_succeeds(world, workstation, CHECK_THE_RESULT)
    world.await_refreshes(1, daemon)
    assert daemon.cloud_writes() == []


def test_helm_upgrades_with_the_operators_values_and_the_charts_defaults_and_rolls_back(world, workstation):
    workstation.shell(f"{CREATE_SECRET}\n{INSTALL_EARLIER},secret.create=false")
    address = serve_under_the_earlier_version(world, workstation)
    earlier = container(world)
    assert "--v=3" in earlier["args"]

    workstation.shell(HELM_UPGRADE)
    assert "--v=2" in container(world)["args"]
    assert {"name": "CLUSTER_NAME", "value": "production"} in container(world)["env"]
    assert_takes_over(world, workstation, "VERSION", address)

    workstation.shell(HELM_ROLLBACK)
    assert container(world) == earlier
    assert_takes_over(world, workstation, "EARLIER", address)


def test_the_manifests_upgrade_and_those_of_the_earlier_version_roll_back(world, workstation):
    apply_earlier = f"cd earlier\n{APPLY}"
    workstation.shell(f"{CREATE_SECRET}\n{apply_earlier}")
    address = serve_under_the_earlier_version(world, workstation)

    assert "image: registry.example/ccm:VERSION" in workstation.shell(DIFF, exits=1)
    workstation.shell(APPLY)
    assert_takes_over(world, workstation, "VERSION", address)

    workstation.shell(apply_earlier)
    assert_takes_over(world, workstation, "EARLIER", address)


def test_the_chart_takes_the_place_of_the_manifests(world, workstation):
    workstation.shell(f"{CREATE_SECRET}\n{APPLY}")
    address = serve_under_the_earlier_version(world, workstation)

    workstation.shell(f"{DELETE_MANIFESTS}\n{INSTALL_EARLIER},secret.create=false,cluster.name=kubernetes")
    assert_takes_over(world, workstation, "EARLIER", address)


def test_the_charts_secret_becomes_the_operators_without_being_deleted(world, workstation):
    workstation.shell(INSTALL_EARLIER)
    secret = world.cluster.api.get(SECRET)
    with_own_secret = f"{HELM_UPGRADE.strip()} --set secret.create=false"

    refusal = workstation.shell(f"exec 2>&1\n{with_own_secret}", exits=1)
    remedy = refusal.partition("First run: ")[2].splitlines()[0]
    workstation.shell(f"{remedy}\n{with_own_secret}")
    assert world.cluster.api.get(SECRET)["data"] == secret["data"]


def test_a_rollback_restores_the_credential_in_the_charts_secret_and_an_upgrade_backwards_does_not(world, workstation):
    def stored():
        return base64.b64decode(world.cluster.api.get(SECRET)["data"]["cloud.conf"]).decode()

    workstation.shell(f"{INSTALL_EARLIER},applicationCredential.id=revoked,applicationCredential.secret=x")
    upgrade_and_rotate = f"{HELM_UPGRADE.strip()} --set applicationCredential.id=current"

    workstation.shell(f"{upgrade_and_rotate}\n{HELM_ROLLBACK}")
    assert '"revoked"' in stored()

    workstation.shell(f"{upgrade_and_rotate}\ncd earlier\n{HELM_UPGRADE.replace('VERSION', 'EARLIER')}")
    assert '"current"' in stored() and container(world)["image"] == "registry.example/ccm:EARLIER"
