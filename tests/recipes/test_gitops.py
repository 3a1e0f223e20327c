"""docs/guides/gitops.md. Neither Argo CD nor Flux runs here: Helm and kubectl make the calls that they would."""

import pytest
import yaml

from harness import balancers as lb
from harness import chart
from harness.workstation import code_blocks
from harness.world import LOAD_BALANCER_ID
from recipes.installation import SECRET, install, operators_workstation, start_pod

pytestmark = pytest.mark.simulator_only

APPLICATION, FLUX_OBJECTS, SERVICE, WITH_AN_ADDRESS = code_blocks("docs/guides/gitops.md", "yaml")
DAEMON_SET = f"/apis/apps/v1/namespaces/kube-system/daemonsets/{chart.NAME}"
ARGO_CD = "--server-side --field-manager=argocd-controller"
WAYS_TO_APPLY = {
    "argo_cd": ARGO_CD,
    "argo_cd_client_side": "--field-manager=argocd-controller",
    "flux": "--server-side --field-manager=kustomize-controller",
}


def argo_cd():
    """The Application's values, and a script that syncs it. Argo CD renders a chart, and makes no Helm release."""
    spec = yaml.safe_load(APPLICATION)["spec"]
    source, helm = spec["source"], spec["source"]["helm"]
    assert spec["syncPolicy"]["syncOptions"] == ["ServerSideApply=true"]
    release = f"{helm['releaseName']} {source['path']} --namespace {spec['destination']['namespace']}"
    render = f"helm template {release} --values values.yaml > rendered.yaml"
    return helm["valuesObject"], f"{render}\nkubectl apply {ARGO_CD} --force-conflicts --filename rendered.yaml"


def flux():
    """The same for the HelmRelease."""
    repository, release = yaml.safe_load_all(FLUX_OBJECTS)
    spec, source = release["spec"], release["spec"]["chart"]["spec"]
    assert source["sourceRef"] == {"kind": repository["kind"], "name": repository["metadata"]["name"]}
    target = f"{spec['releaseName']} {source['chart']} --namespace {release['metadata']['namespace']}"
    return spec["values"], f"helm upgrade {target} --values values.yaml"


@pytest.mark.parametrize("tool", [argo_cd, flux])
def test_the_tool_takes_over_the_first_install_and_leaves_the_pods_and_the_secret_alone(world, tool):
    values, sync = tool()
    workstation = operators_workstation(world)
    (workstation.home / "values.yaml").write_text(yaml.safe_dump(values))
    (workstation.home / "cloud.conf").write_text(world.project.cloud_conf({"Route": None}))
    install(workstation)

    def pods_and_secret():
        return world.cluster.api.get(DAEMON_SET)["spec"], world.cluster.api.get(SECRET)

    before = pods_and_secret()
    workstation.shell(sync)
    assert pods_and_secret() == before
    assert "Secret" not in [rendered["kind"] for rendered in chart.render(values)]

    world.join("worker")
    start_pod(world)
    lb.serving(world)
    assert lb.active(world)["name"] == "kube_service_production_default_web"
    world.assert_settled()


class Git:
    """Holds the page's Service, in a cluster whose controller runs."""

    def __init__(self, world, way):
        self._flags = f"{WAYS_TO_APPLY[way]} --filename service.yaml"
        self._workstation = operators_workstation(world)
        install(self._workstation)
        world.join("worker")
        self.daemon = start_pod(world)

    def sync(self, metadata=None, spec=None):
        """Applies the Service with these further fields. Fails on a conflict between field managers."""
        manifest = yaml.safe_load(SERVICE)
        manifest["metadata"] |= metadata or {}
        manifest["spec"] |= spec or {}
        (self._workstation.home / "service.yaml").write_text(yaml.safe_dump(manifest))
        self._workstation.shell(f"kubectl apply {self._flags}")

    def assert_in_sync(self):
        self._workstation.shell(f"kubectl diff {self._flags}")


def annotations_and_finalizers(world):
    metadata = world.cluster.service("web")["metadata"]
    annotations = {key: value for key, value in metadata["annotations"].items() if key.startswith(lb.PREFIX)}
    return {"annotations": annotations, "finalizers": metadata.get("finalizers")}


@pytest.mark.parametrize("way", WAYS_TO_APPLY)
def test_the_controllers_fields_are_no_difference_and_a_sync_keeps_them(world, way):
    git = Git(world, way)
    git.sync()
    address = world.address("web")
    world.assert_settled()
    written = annotations_and_finalizers(world)
    assert written["annotations"][LOAD_BALANCER_ID] and written["finalizers"]
    assert written["annotations"][lb.PREFIX + "load-balancer-address"] == address
    writes = world.cluster.writes()

    git.assert_in_sync()
    git.sync()
    assert annotations_and_finalizers(world) == written
    world.await_refreshes()
    assert world.cluster.writes() == writes


def test_the_controllers_fields_can_be_taken_out_of_a_copied_manifest(world):
    # On the client's side, as only such an apply deletes a field that the controller has written too.
    git = Git(world, "argo_cd_client_side")
    git.sync()
    address = world.address("web")
    world.assert_settled()
    copied = annotations_and_finalizers(world)
    writes = git.daemon.cloud_writes()

    git.sync(metadata=copied)
    git.sync()
    world.until_equal("the controller has written them again", lambda: annotations_and_finalizers(world), copied)
    world.assert_settled()
    git.assert_in_sync()
    assert (world.address("web"), git.daemon.cloud_writes()) == (address, writes)


def test_an_address_in_the_manifest_outlives_a_prune(world):
    git = Git(world, "flux")
    git.sync()
    address = world.address("web")
    with_its_address = dict.fromkeys(yaml.safe_load(WITH_AN_ADDRESS)["spec"], address)
    git.sync(spec=with_its_address)

    lb.delete_services(world, "web")
    assert (world.project.load_balancers(), lb.allocated(world)) == ([], {address})

    git.sync(spec=with_its_address)
    assert world.address("web") == address
    world.assert_settled()
