"""The commands and the dry run cover all enabled clouds, and a bad name ends them and the daemon alike."""

import pytest

from harness import World
from harness import balancers as lb
from harness.clouds import ANNOTATION, IN_WEST, await_clouds
from harness.commands import Commands
from harness.daemon import OPEN_METRICS


@pytest.mark.real
def test_the_commands_cover_every_enabled_cloud(world: World):
    home, west = world.project, world.new_project()
    world.join("here")
    world.join("there", project=west)
    world.cluster.add_service("back", annotations=IN_WEST)
    unused = {'Global "east"': home.login_section()}
    commands = Commands(world, clouds={"west": west}, conf=unused)

    findings = commands.json("check")
    assert any('[Global "east"]: not used' in finding["message"] for finding in findings["cloud"])
    assert '[Route "west"] router-id' in {finding["subject"] for finding in findings["named_clouds"]["west"]}
    said = {finding["subject"]: finding["message"] for finding in findings["cluster"]}
    assert said["Node there"].startswith("in cloud west, is server there")
    assert said["Node here"].startswith("in cloud default, is server here")

    planned = {entry["object"]: entry for entry in commands.json("plan", exits=2)["objects"]}
    assert planned.keys() >= {"Node here", "Node there", f"Router {home.router_id}", f"Router {west.router_id}"}
    assert any("create" in change["summary"] for change in planned["Service default/back"]["changes"])

    daemon = world.daemon(clouds={"west": west})
    world.cluster.add_service("front")
    world.address("front")
    world.address("back")
    await_clouds(world, {"here": "default", "there": "west"})
    world.assert_settled(denied=["daemonsets"])
    daemon.stop()
    assert "No changes." in commands.run("plan").stdout
    assert commands.json("orphans")["items"] == []

    # The real services get no heartbeats from an amphora that does not exist.
    is_offline = world.load_balancer("back", project=west)["operating_status"] == "OFFLINE"
    exits = 2 if is_offline else 0
    status = commands.json("status", "--leader-elect=false", exits=exits)
    assert {problem["reason"] for problem in status["problems"]} <= {"Unhealthy"}
    assert [cloud["name"] for cloud in status["clouds"]] == ["default", "west"]
    assert {entry["name"]: entry["cloud"] for entry in status["nodes"] + status["services"]} == {
        "here": "default",
        "there": "west",
        "default/front": "default",
        "default/back": "west",
    }
    back = commands.json("explain", "service/default/back", exits=exits)
    assert (back["cloud"], {node["name"]: node["member"] for node in back["nodes"]}) == (
        "west",
        {"here": False, "there": True},
    )

    for name in ("front", "back"):
        world.cluster.api.patch(f"/api/v1/namespaces/default/services/{name}", {"metadata": {"finalizers": None}})
    lb.delete_services(world, "front", "back")
    items = commands.json("orphans", "--delete", "--yes")["items"]
    assert {(item["cloud"], item["outcome"]) for item in items} == {("default", "deleted"), ("west", "deleted")}
    assert home.leftovers() == west.leftovers() == []

    west.revoke(west.credential)
    assert [entry["object"] for entry in commands.json("plan", exits=1)["objects"] if entry["error"]] == ["Cloud west"]
    status = commands.json("status", "--leader-elect=false", exits=1)
    assert [cloud["name"] for cloud in status["clouds"] if cloud["unavailable"]] == ["west"]
    assert {node["name"]: node["problem"] for node in status["nodes"]} == {"here": None, "there": "CloudUnavailable"}
    assert [error[:11] for error in commands.json("orphans", exits=1)["errors"]] == ["cloud west:"]
    teardown = commands.run("orphans", "--teardown", "--cluster-id=gone", exits=1)
    assert "cloud west:" in teardown.stderr


@pytest.mark.simulator_only
def test_a_dry_run_plans_each_cloud_and_names_what_is_in_none(world: World):
    west = world.new_project(world.new_cloud())
    world.join("here")
    world.join("there", project=west)
    world.cluster.add_node("nowhere")
    world.cluster.add_service("back", annotations=IN_WEST)
    world.cluster.add_service("lost", annotations={ANNOTATION: "east"})
    daemon = world.daemon("--dry-run", OPEN_METRICS, clouds={"west": west}, secure_port=True)

    said = ["Node here: would ", "Node there: would ", "west}: Service default/back: would "]
    said_once = ["Node nowhere: it is in none of the clouds", "Service default/lost: "]
    world.until_equal("it has said all", lambda: [line for line in said + said_once if line not in daemon.log], [])
    for cloud in ("default", "west"):
        plans = f'dry_run_plans_total{{cloud="{cloud}"}}'
        world.until(f"it plans {cloud} again", lambda plans=plans: daemon.metric(plans) >= 3)
    assert [daemon.log.count(line) for line in said_once] == [1, 1]
    assert (daemon.cloud_writes(), daemon.kubernetes_writes()) == ([], [])


@pytest.mark.simulator_only
def test_a_name_that_no_section_has_ends_the_daemon_with_the_file_and_its_lines(world: World):
    daemon = world.daemon("--cloud-name=wset", clouds={"west": world.project})
    assert daemon.wait() == 1
    line = daemon.cloud_conf.read_text().splitlines().index('[Global "west"]') + 1
    assert f'{daemon.cloud_conf}: --cloud-name=wset, but the file has no [Global "wset"]' in daemon.log
    assert f"it names west in line {line}" in daemon.log
