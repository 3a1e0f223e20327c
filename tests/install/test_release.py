"""What `make release` has put into dist/ goes through a registry on loopback, by the commands of the manual."""

import subprocess
from collections.abc import Iterator

import pytest
import requests

from harness import World
from harness.chart import NAME, REPOSITORY
from harness.cluster import UNINITIALIZED
from harness.kubelet import Kubelet
from harness.workstation import Workstation, code_blocks
from lab import cache
from release.project import VERSION, file_name

pytestmark = pytest.mark.release

NODE = "master-0"
# The tests have a network namespace to themselves, so the port is free.
REGISTRY = "127.0.0.1:5001"
DIST = REPOSITORY / "dist"


@pytest.fixture
def registry(world: World) -> Iterator[None]:
    command = [cache.release_programs() / "crane", "registry", "serve", f"--address={REGISTRY}"]
    with (world.dir / "registry.log").open("w") as log, subprocess.Popen(command, stderr=log) as process:
        try:
            world.until("the registry answers", lambda: is_serving(f"http://{REGISTRY}/v2/"))
            yield
        finally:
            process.terminate()


def is_serving(url):
    try:
        return requests.get(url, timeout=5).ok
    except requests.ConnectionError:
        return False


@pytest.fixture
def server(world: World, kubelet: Kubelet):
    """Of a Node that waits to be initialised, and has no image of the controller."""
    server = world.project.boot(NODE)
    subprocess.run(["ip", "address", "replace", f"{server.ipv4}/32", "dev", "lab0"], check=True)
    kubelet.start(NODE)
    world.until("the Node registers", lambda: UNINITIALIZED in world.cluster.taints(NODE))
    world.cluster.plane.run("kubectl", "label", "node", NODE, "node-role.kubernetes.io/control-plane=")
    return server


@pytest.fixture
def workstation(world: World, registry, monkeypatch):
    monkeypatch.setenv("OCCM_BINARY", str(DIST / file_name("-linux-amd64")))
    workstation = Workstation(world).source_openrc(world.project)
    workstation.env["PATH"] += f":{cache.release_programs()}"
    for name in ("dist", "Makefile", "Cargo.toml"):
        (workstation.home / name).symlink_to(REPOSITORY / name)
    settings = workstation.home / ".config/containers"
    settings.mkdir(parents=True)
    (settings / "policy.json").write_text('{"default": [{"type": "insecureAcceptAnything"}]}')
    (settings / "registries.conf").write_text(f'[[registry]]\nlocation = "{REGISTRY}"\ninsecure = true\n')
    return workstation


def in_the_lab(*blocks):
    """The release is built already, the registry has no certificate, and no terminal can ask for the provider."""
    lines = [line for line in "".join(blocks).splitlines(keepends=True) if not line.startswith("make release")]
    script = "".join(lines).replace("registry.example", REGISTRY).replace(" init ", " init --provider=amphora ")
    return script.replace('"oci://', '--plain-http "oci://')


def assert_the_release_runs(world: World, kubelet: Kubelet, server):
    world.until("the Node is initialised", lambda: world.cluster.initialised(NODE))
    assert world.cluster.node(NODE)["spec"]["providerID"] == server.provider_id
    [pod] = [pod for name, pod in kubelet.pods().items() if name.startswith(NAME)]
    assert pod["status"]["containerStatuses"][0]["imageID"].startswith(f"{REGISTRY}/ccm@sha256:")
    assert f"{NAME} {VERSION} started" in kubelet.pod_log()


def test_the_start_leads_to_a_service_with_an_address(world: World, kubelet: Kubelet, server, workstation):
    push, put_on_path, configure, install, status, serve, curl, explain, clean_up = code_blocks("docs/start.md")
    # No image of nginx can be pulled here, and no packet is carried. tests/traffic shows that such an address answers.
    assert curl.startswith("curl")
    # A reader takes a moment before the next command.
    initialised = f"kubectl wait node/{NODE} --for='jsonpath={{.spec.providerID}}' --timeout=60s\n"
    script = in_the_lab(push, put_on_path, configure, install, initialised, status, serve, 'echo "$ADDRESS"')
    address = workstation.shell(script).split()[-1]

    assert_the_release_runs(world, kubelet, server)
    [floating_ip] = world.project.floating_ips()
    [balancer] = world.project.load_balancers()
    assert (floating_ip["floating_ip_address"], floating_ip["port_id"]) == (address, balancer["vip_port_id"])
    # No amphora boots here, and that is the cause that a reader would be told.
    assert "its operating status in Octavia is OFFLINE" in workstation.shell(explain, exits=2)
    workstation.shell(clean_up)
    assert world.project.leftovers() == []


@pytest.mark.parametrize("installer", ["helm", "kubectl"])
def test_the_guide_installs_from_the_registry(world: World, kubelet: Kubelet, server, workstation, installer):
    push, _docker, init, _by_hand, store, _rotate, with_helm, with_kubectl, _ = code_blocks("docs/guides/install.md")
    # The manifest names the repository that dist/ was built for.
    for_this_registry = 'sed -E "s#image: .*:#image: $IMAGE:#" "$FILES.yaml" > manifest.yaml\nFILES=manifest\n'
    install = with_helm if installer == "helm" else for_this_registry + with_kubectl
    workstation.shell(in_the_lab(push, init, store, install))
    assert_the_release_runs(world, kubelet, server)
