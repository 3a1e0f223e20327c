"""`init`: from an OpenStack login to a configuration with which the daemon works."""

import base64
import subprocess

import pytest
import yaml

from harness import World, chart
from harness import balancers as lb
from harness.json_docs import assert_documented
from harness.terminal import converse
from harness.workstation import Workstation
from harness.world import CLUSTER_CIDR, daemon_binary

AMPHORA = "--provider=amphora"


@pytest.fixture(autouse=True)
def network(world: World):
    """A project makes its router and its network when they are first used."""
    return world.project.network


def credentials(project):
    listed = project.keystone.list(f"/users/{project.user_id}/application_credentials")
    return [credential for credential in listed if credential["id"] != project.credential["id"]]


@pytest.mark.real
def test_the_daemon_works_with_what_init_writes_and_the_credential_that_it_creates(world: World):
    project = world.project
    project.boot("desktop", networks=[project.add_network("office", "10.9.0.0/24")])
    server = project.boot("worker")
    worker = world.register(server, system_uuid=server.id)
    shell = Workstation.with_kubeconfig(world).source_openrc(project)
    arguments = ("init", AMPHORA, f"--cluster-cidr={CLUSTER_CIDR}", "--create-credential", "--output-file=cloud.conf")

    assert "overlaps the subnet" in shell.run(*arguments, "--cluster-cidr=10.0.0.0/16", exits=1).stderr
    report = shell.json(*arguments)
    assert_documented("init", report)
    found = [report[key]["id"] for key in ("subnet", "router", "external_network")]
    assert found == [project.network.subnet_id, project.router_id, world.cloud.external_network_id]
    [created] = credentials(project)
    assert {role["name"] for role in created["roles"]} - {"reader"} == {"member", "load-balancer_member"}
    assert created["access_rules"] and report["contents"] is None
    file = shell.home / "cloud.conf"
    text = file.read_text()
    assert file.stat().st_mode & 0o777 == 0o600 and "password" not in text

    assert "--force" in shell.run(*arguments, "--credential-name=second", exits=1).stderr
    assert "--credential-name" in shell.run(*arguments, "--force", exits=1).stderr
    assert (file.read_text(), len(credentials(project)), list(shell.home.iterdir())) == (text, 1, [file])

    elsewhere = world.new_project()
    elsewhere.boot("other")
    assert "will not work for that cluster" in shell.source_openrc(elsewhere).run("init", AMPHORA).stderr

    daemon = world.daemon(conf=text)
    assert lb.serving(world) == lb.attached(world)
    world.until_equal("the pods are routed", project.routes, {(worker.pod_cidr, server.ipv4)})
    lb.delete_services(world, "web")
    assert [request for request in daemon.requests() if request.status in (401, 403)] == []


def test_without_a_cluster_it_logs_in_by_clouds_yaml_lists_the_choices_and_writes_helm_values(world: World):
    project = world.project
    project.add_network("isolated", "10.9.0.0/24", routed=False)
    credential = project.new_credential(secret='1e3 "yes" #\\')
    auth = {
        "auth_url": world.cloud.auth_url,
        "application_credential_id": credential["id"],
        "application_credential_secret": credential["secret"],
    }
    shell = Workstation(world, {"OS_CLOUD": "lab"})
    (shell.home / "clouds.yaml").write_text(yaml.safe_dump({"clouds": {"lab": {"auth": auth}}}))
    assert "OS_CLOUD=lab" in shell.run("check").stderr

    listing = shell.run("init", exits=1)
    assert f"--subnet={project.network.subnet_id} (cluster-v4, 10.0.0.0/19)" in listing.stderr and not listing.stdout
    assert "--provider=ovn" in shell.run("init", "--subnet=isolated-v4", exits=1).stderr
    choices = ("--subnet=isolated-v4", AMPHORA)
    assert "no router" in shell.run("init", *choices, "--cluster-cidr=10.244.0.0/16", exits=1).stderr

    values = yaml.safe_load(shell.run("init", *choices, "--helm-values", "--cluster-name=007").stdout)
    assert values["cluster"]["name"] == "007" and values["cloudConfig"]["loadBalancer"]["internal-lb"] == "true"
    rendered = chart.one(chart.render(values), "Secret")["data"]["cloud.conf"]
    (shell.home / "cloud.conf").write_bytes(base64.b64decode(rendered))
    assert credential["id"] in shell.run("check", "--cloud-config=cloud.conf").stdout


@pytest.mark.simulator_only
def test_a_credential_that_is_refused_is_deleted_and_a_wider_one_is_tried(world: World):
    project = world.project
    shell = Workstation(world, {}).source_openrc(project)
    arguments = ("init", AMPHORA, "--create-credential", "--user-agent=scenario-init")

    lb.fault(world, service="nova", action="error", status=403)
    said = shell.run(*arguments, exits=1).stderr
    assert "does not work, and was deleted" in said and "If you interrupt this, run: openstack" in said
    assert credentials(project) == []

    world.simulator.delete("/faults")
    with open("/dev/full", "w") as full:
        assert subprocess.run([daemon_binary(), *arguments], env=shell.env, stdout=full).returncode == 1
    assert credentials(project) == [], "its secret was not handed over"

    lb.fault(world, service="nova", action="error", status=403, times=1)
    report = shell.json(*arguments)
    assert [credential["id"] for credential in credentials(project)] == [report["credential"]["id"]]
    assert not report["credential"]["has_access_rules"] and report["credential"]["id"] in report["contents"]

    lb.fault(world, method="POST", path="application_credentials", action="drop", applied=True, times=1)
    said = shell.run(*arguments, "--credential-name=lost", exits=1).stderr
    assert "application credential lost: " in said and "it may exist all the same" in said


@pytest.mark.simulator_only
def test_neither_a_router_nor_an_external_network_is_guessed(world: World):
    project = world.project
    second = project.neutron.create("/routers", "router", name="second")["id"]
    port = project.neutron.create(
        "/ports", "port", network_id=project.network.id, fixed_ips=[{"subnet_id": project.network.subnet_id}]
    )
    project.neutron.put(f"/routers/{second}/add_router_interface", {"port_id": port["id"]})
    other = world.admin.neutron.create("/networks", "network", name="other", **{"router:external": True})["id"]
    world.admin.neutron.create("/subnets", "subnet", network_id=other, ip_version=4, cidr="198.51.100.0/24")
    shell = Workstation(world, {}).source_openrc(project)
    arguments = ("init", AMPHORA, "--subnet=cluster-v4")

    listing = shell.run(*arguments, exits=1).stderr
    assert f"--router={project.router_id}" in listing and f"--router={second}" in listing
    for flags, expected in (
        (["--router=cluster"], world.cloud.external_network_id),
        (["--router=second"], None),
        (["--router=second", "--external-network=other"], other),
    ):
        assert (shell.json(*arguments, *flags)["external_network"] or {}).get("id") == expected


def test_on_a_terminal_it_asks(world: World):
    shell = Workstation(world, {"TERM": "xterm"}).source_openrc(world.project)
    password = shell.env.pop("OS_PASSWORD")
    assert "OS_PASSWORD" in shell.run("init", exits=1).stderr
    file = shell.home / "cloud.conf"
    file.write_text("mine")

    # The second choice is one step down.
    answers = {"OpenStack password": f"{password}\n", "Overwrite it?": "y", "ovn": "j\n"}
    screen = converse([str(daemon_binary()), "init", f"--output-file={file}"], shell.env, answers)
    assert 'lb-provider = "ovn"' in file.read_text() and password not in screen
    assert "\x1b[1mWrote" in screen, "a terminal gets colour"


@pytest.mark.simulator_only
def test_no_region_is_guessed_and_a_cloud_without_octavia_gets_no_load_balancers(world: World):
    there = world.new_region(world.project)
    server = there.boot("worker")
    world.register(server)
    there.cloud.control.put("/behaviour", {"missing_services": ["octavia"]})
    shell = Workstation(world, {}).source_openrc(world.project)

    listing = shell.run("init", exits=1).stderr
    assert "OS_REGION_NAME=RegionOne" in listing and "OS_REGION_NAME=RegionTwo" in listing
    shell.env["OS_REGION_NAME"] = "RegionTwo"
    report = shell.json("init", "--create-credential")
    assert (report["subnet"]["id"], report["has_octavia"]) == (there.network.subnet_id, False)
    assert 'region = "RegionTwo"' in report["contents"] and 'enabled = "false"' in report["contents"]

    daemon = world.daemon(conf=report["contents"], project=there)
    world.until("the Node is initialised", lambda: world.cluster.initialised("worker"))
    world.assert_settled()
    assert " WARN " not in daemon.log and " ERROR " not in daemon.log
