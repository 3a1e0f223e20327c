"""A cloud that is down, refuses its credentials or leads elsewhere holds up no other, and loses nothing."""

import base64

import pytest

from harness import Daemon, World, cloud_conf, rbac
from harness import balancers as lb
from harness.clouds import ANNOTATION, IN_WEST, await_clouds, await_members, await_routes
from harness.cluster import PROBLEM
from harness.commands import Commands
from harness.front import Authority, Front
from harness.logins import logged, readiness
from harness.project import Project

pytestmark = pytest.mark.simulator_only

OPEN_METRICS = "--authorization-always-allow-paths=/metrics,/readyz"


def metrics(daemon: Daemon) -> list[str]:
    return daemon.https().request("GET", "/metrics").text.splitlines()


def fault(project: Project, **fields):
    project.cloud.control.post("/faults", {"times": None, "user_agent": "scenario-"} | fields)


@pytest.mark.parametrize("hung", ["default", "west"])
def test_a_cloud_that_hangs_from_the_start_holds_up_no_other(world: World, hung):
    projects = {"default": world.project, "west": world.new_project(world.new_cloud())}
    [working] = projects.keys() - {hung}
    servers = projects[working].boot_all(["by-uuid", "by-address", "by-name"])
    by_uuid = world.register(servers[0], system_uuid=servers[0].id)
    by_address = world.register(servers[1], node_ip=servers[1].ipv4)
    world.register(servers[2])
    waiting = projects[hung].boot("waiting")
    world.register(waiting, provider_id=waiting.provider_id)
    daemon = world.daemon(
        OPEN_METRICS, clouds={"west": projects["west"]}, secure_port=True, leader_elect=True, start=False
    )
    # The calls are answered only when the fault is removed, and time out only after the scenario has failed.
    fault(projects[hung], action="hold")
    daemon.write_cloud_conf(daemon.cloud_conf.read_text() + "[Metadata]\nrequest-timeout=1h\n")
    daemon.start()
    world.cluster.add_service("web", annotations={"loadbalancer.openstack.org/cloud": working})

    await_clouds(world, {"by-uuid": working, "by-address": working})
    await_routes(world, projects[working], by_uuid, by_address)
    await_members(world, "web", projects[working], by_uuid, by_address)
    assert f"cloud {hung} does not answer" in world.node_problem("by-name", "CloudUnavailable")
    assert f"cloud {hung} does not answer" in world.node_problem("waiting", "CloudUnavailable")
    lines = readiness(world, daemon).splitlines()
    assert f"[+]{working}/inventory ok" in lines
    assert any(line.startswith(f"[-]{hung}/openstack: logging in") for line in lines)
    assert f'cloudprovider_openstack_login_ok{{cloud="{working}"}} 1.0' in metrics(daemon)
    assert any(
        line.startswith(f'cloudprovider_openstack_inventory_age_seconds{{cloud="{hung}"}}') for line in metrics(daemon)
    )

    projects[hung].cloud.control.delete("/faults")
    await_clouds(world, {"by-name": working, "waiting": hung})
    world.until_equal("it is ready", lambda: readiness(world, daemon), "ok")
    world.assert_settled()


def test_a_node_is_deleted_only_on_the_word_of_its_own_cloud(world: World):
    west = world.new_project(world.new_cloud())
    world.join("here")
    staying, gone = world.join("staying", "gone", project=west)
    daemon = world.daemon("--node-monitor-period=1s", clouds={"west": west})
    address = lb.serving(world, "back", annotations=IN_WEST)
    await_clouds(world, {"here": "default", "staying": "west", "gone": "west"})
    stranger = "0c6f8a9e-3f0f-4a55-9b55-6f3f4d1f7a01"
    world.cluster.add_node("stranger", provider_id=f"openstack:///{stranger}", uninitialized=False, ready=False)
    assert "none of the clouds default, west" in world.node_problem("stranger", "CloudUnknown")

    fault(west, service="nova", status=503)
    west.delete(gone.server)
    world.cluster.set_ready(gone.name, False)
    assert "cloud west answers with status 503" in world.node_problem(gone.name, "CloudUnavailable")

    daemon.stop()
    west.cloud.control.delete("/faults")
    west.revoke(west.credential)
    daemon.start()
    world.until(
        "the Node says why it stays",
        lambda: (
            "cloud west refuses the login" in world.cluster.condition(world.cluster.node(gone.name), PROBLEM)["message"]
        ),
    )
    assert world.cluster.condition(world.cluster.node(staying.name), PROBLEM) == {}

    # Credentials of another project, with servers of the same names.
    staging = world.new_project(west.cloud)
    staging.boot_all(["staying", "gone"])
    daemon.write_cloud_conf(with_login_of(world, west, staging))
    assert f"cloud west is now {staging.region}/{staging.id}" in world.node_problem(gone.name, "WrongProject")
    world.cluster.add_service("new", annotations=IN_WEST)
    lb.await_event(world, "new", "WrongProject")
    world.assert_settled()
    assert staging.leftovers() == []

    west.credential = west.new_credential()
    daemon.write_cloud_conf(with_login_of(world, west, west))
    world.until("the Node is deleted", lambda: gone.name not in world.cluster.nodes())
    await_members(world, "back", west, staying)
    await_members(world, "new", west, staying)
    world.assert_settled()
    assert world.address("back") == address
    assert "stranger" in world.cluster.nodes()
    assert "cloud{name=default}: the project has changed" not in daemon.log


@pytest.mark.parametrize("wrong", ["default", "west"])
def test_a_cloud_that_is_given_the_others_credential_stops_and_the_other_goes_on(world: World, wrong):
    projects = {"default": world.project, "west": world.new_project()}
    [right] = set(projects) - {wrong}
    workers = {name: world.join(name, project=project)[0] for name, project in projects.items()}
    clouds = {"west": projects["west"]}
    daemon = world.daemon(clouds=clouds)
    await_clouds(world, {name: name for name in projects})
    world.assert_settled()

    section = "Global" if wrong == "default" else 'Global "west"'
    pasted = {section: projects[right].login_section()}
    daemon.write_cloud_conf(world.project.cloud_conf(pasted, clouds=clouds))
    logged(world, daemon, f"cloud{{name={wrong}}}", f"its Nodes are elsewhere; check [{section}]")
    for name in projects:
        world.cluster.add_service(name, annotations={ANNOTATION: name})
    await_members(world, right, projects[right], workers[right])
    assert len(projects[right].load_balancers()) == 1
    await_clouds(world, {name: name for name in projects})
    planned = Commands(world, clouds=clouds, conf=pasted).json("plan", exits=1)["objects"]
    assert [entry["object"] for entry in planned if entry["error"]] == [f"Cloud {wrong}"]

    daemon.write_cloud_conf(world.project.cloud_conf(clouds=clouds))
    await_members(world, wrong, projects[wrong], workers[wrong])


def test_a_pasted_credential_takes_nothing_over_while_the_cloud_that_it_belongs_to_cannot_log_in(world: World):
    home, west = world.project, world.new_project()
    world.join("here")
    world.join("there", project=west)
    daemon = world.daemon(clouds={"west": west})
    await_clouds(world, {"here": "default", "there": "west"})
    daemon.stop()

    pasted = {'Global "west"': home.login_section(home.new_credential())}
    daemon.write_cloud_conf(home.cloud_conf(pasted, clouds={"west": west}))
    commands = Commands(world, clouds={"west": west}, conf=pasted)
    teardown = commands.run("orphans", "--teardown", "--cluster-id=gone", exits=1)
    assert "cloud west: it has the credentials and the region of cloud default" in teardown.stderr

    home.revoke(home.credential)
    world.cluster.add_service("back", annotations=IN_WEST)
    daemon.start()
    logged(world, daemon, "cloud{name=west}", "where the Nodes record cloud default", '[Global "west"]')
    lb.await_event(world, "back", "CloudUnavailable")
    planned = commands.json("plan", exits=1)["objects"]
    assert {"Cloud default", "Cloud west"} <= {entry["object"] for entry in planned if entry["error"]}
    await_clouds(world, {"here": "default", "there": "west"})
    assert home.load_balancers() == []


def test_a_node_whose_kubelet_may_have_moved_to_a_silent_cloud_is_kept(world: World):
    home, west = world.project, world.new_project(world.new_cloud())
    _, moved, gone, plain = world.join("staying", "moved", "gone", "plain")
    daemon = world.daemon("--node-monitor-period=1s", clouds={"west": west})
    await_clouds(world, dict.fromkeys(["staying", "moved", "gone", "plain"], "default"))
    daemon.stop()

    successor = west.boot("moved")
    # Some hypervisors give a systemUUID that is no server's id.
    for worker, uuid in [
        (moved, successor.id),
        (gone, "42c1f8a0-3f0f-4a55-9b55-6f3f4d1f7a01"),
        (plain, plain.server.id),
    ]:
        home.delete(worker.server)
        world.cluster.api.patch(f"/api/v1/nodes/{worker.name}/status", {"status": {"nodeInfo": {"systemUUID": uuid}}})
        world.cluster.set_ready(worker.name, False)
    fault(west, status=503)
    daemon.start()
    for name in ("moved", "gone"):
        assert "a server in cloud west" in world.node_problem(name, "CloudUnavailable")
    world.until_equal("one Node goes", lambda: set(world.cluster.nodes()), {"staying", "moved", "gone"})

    west.cloud.control.delete("/faults")
    assert successor.id in world.node_problem("moved", "ServerReplaced")
    world.until_equal("the second goes", lambda: set(world.cluster.nodes()), {"staying", "moved"})


def with_login_of(world: World, west: Project, login: Project) -> str:
    return world.project.cloud_conf({'Global "west"': login.login_section()}, clouds={"west": west})


def test_each_credential_rotates_by_itself_with_its_own_secret_and_authority(world: World):
    home, west = world.project, world.new_project(world.new_cloud())
    authority = Authority(world.dir / "west")
    world.cluster.grant(rbac.rule("secrets", "get list watch"))
    with Front(west.cloud.auth_url, authority.server_context()) as front:
        in_secret = {"secret-name": "west", "secret-namespace": "kube-system", "ca-file": authority.certificate}
        no_login = dict.fromkeys(west.login_section())
        sections = {'Global "west"': no_login | in_secret}
        daemon = world.daemon(clouds={"west": west}, conf=sections)

        # The default cloud does not wait for the other's Secret.
        world.join("here")
        logged(world, daemon, "cloud{name=west}", "waiting for Secret kube-system/west")
        logged(world, daemon, "cloud{name=default}", "logged in", home.credential["id"])
        login = cloud_conf.render({"Global": west.login_section() | {"auth-url": front.url}})
        data = {"clouds.conf": base64.b64encode(login.encode()).decode()}
        metadata = {"name": "west", "namespace": "kube-system"}
        world.cluster.create({"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "data": data})
        world.join("there", project=west)
        await_clouds(world, {"here": "default", "there": "west"})

        # A mistake in one cloud's section does not keep the other's new credential from being used.
        replacement = home.new_credential()
        rotated = home.cloud_conf(sections | {"Global": home.login_section(replacement)}, clouds={"west": west})
        daemon.write_cloud_conf(rotated.replace('[Route "west"]', '[Route "west"]\nrouter-id = "open'))
        logged(world, daemon, "cloud{name=default}", "logged in", replacement["id"])
        logged(world, daemon, "cloud{name=west}", "keeping the last good configuration", "double quote")
        world.assert_settled()
