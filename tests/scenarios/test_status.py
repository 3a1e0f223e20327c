"""What `status` and `explain` count as wrong."""

import re
import subprocess
from datetime import UTC, datetime, timedelta

import pytest

from harness import World
from harness import balancers as lb
from harness.commands import Commands
from harness.json_docs import assert_documented

MOVES_THE_CURSOR = "\x1b[2J\x9b1;1H\r\u202e"


def reasons(report):
    return {(problem.get("object"), problem["reason"]) for problem in report["problems"]}


@pytest.mark.simulator_only
def test_what_is_wrong_comes_first_and_cannot_move_the_cursor(world: World):
    cluster = world.cluster
    [server] = world.project.boot_all([f"odd{MOVES_THE_CURSOR}"])
    cluster.add_node("worker", provider_id=server.provider_id, pod_cidrs=["10.128.0.0/24"])
    cluster.add_node("no-such-server")
    daemon = world.daemon(leader_elect=True)
    lb.serving(world)
    lb.serving(world, "typo", annotations=lb.notes({"connection-limit": MOVES_THE_CURSOR}))
    world.assert_settled()
    daemon.stop()
    cluster.add_service("late")
    [member] = lb.pool(world, "web")["members"]
    world.simulator.put(f"/members/{member['id']}/status", {"operating_status": "ERROR"})
    commands = Commands(world)

    assert reasons(commands.json("status", exits=2)) == {
        ("Controller", "NoLeader"),
        ("Node no-such-server", "ServerNotIdentified"),
        ("Node no-such-server", "NotInitialised"),
        ("Service default/late", "NoAddress"),
        ("Service default/typo", "InvalidAnnotation"),
        ("Service default/web", "MembersDown"),
    }
    text = commands.run("status", exits=2).stdout
    assert text.startswith("Problems\n") and "odd" in text
    late = commands.run("explain", "service/default/late", exits=2).stdout
    assert "create" in late.partition("What happens next")[2]
    for arguments in (
        ["status"],
        ["status", "--output=json"],
        ["explain", "service/default/typo"],
        ["explain", "node/worker"],
    ):
        # As bytes, since reading text would turn a carriage return into a line end.
        printed = subprocess.run(commands.command_line(*arguments), capture_output=True).stdout.decode()
        assert "[2J" in printed and not set(printed) & set("\x1b\x9b\r\u202e"), arguments

    lb.fault(world, service="octavia", path="/members", action="delay", seconds=3)
    assert re.search(r"\d of 3 Services", commands.run("status", exits=2).stderr), "long work shows its progress"
    world.simulator.delete("/faults")

    lb.fault(world, service="octavia", path="/members", action="error", status=500)
    assert "a member of Service default/web" in commands.run("explain", "node/worker", exits=1).stdout
    world.simulator.delete("/faults")

    lb.fault(world, service="neutron", path="routers", action="error", status=500)
    assert "NotRouted" not in commands.run("status", exits=1).stdout
    world.simulator.delete("/faults")

    for service in ("neutron", "nova"):
        lb.fault(world, service=service, action="error", status=503)
        partial = commands.json("status", exits=1)
        assert ("Cloud default", "Unreadable") in reasons(partial)
        assert (len(partial["nodes"]), len(partial["services"])) == (2, 3)
        world.simulator.delete("/faults")
    lb.fault(world, service="neutron", action="error", status=503)
    for arguments in (["explain", "service/default/web"], ["explain", "node/worker"], ["plan", "--ignore-bookkeeping"]):
        assert "Neutron GET /ports: 503" in commands.run(*arguments, exits=1).stdout
    world.simulator.delete("/faults")

    lb.fault(world, service="octavia", action="error", status=500)
    without_octavia = commands.json("status", exits=1)
    assert ("Services", "Unreadable") in reasons(without_octavia) and len(without_octavia["services"]) == 3
    assert "Unreadable" in commands.run("explain", "node/worker", exits=1).stdout
    assert "no such Service" in commands.run("explain", "service/default/none", exits=1).stderr


@pytest.mark.simulator_only
def test_nothing_that_is_unknown_or_unhealthy_passes_for_well(world: World):
    kept, gone, stopped, _ = world.join("kept", "gone", "stopped", "unrouted")
    daemon = world.daemon()
    for name in ("locked", "failed", "offline", "edited"):
        lb.serving(world, name)
    world.assert_settled()
    daemon.stop()
    commands = Commands(world)
    world.simulator.put(f"/loadbalancers/{lb.balancer_id(world, 'failed')}/status", {"operating_status": "ERROR"})
    world.simulator.put(f"/loadbalancers/{lb.balancer_id(world, 'offline')}/status", {"operating_status": "OFFLINE"})
    world.project.force_status(lb.balancer_id(world, "locked"), "PENDING_UPDATE")

    commands.run("plan", "--ignore-bookkeeping", exits=2)
    assert commands.json("explain", "service/default/locked", exits=2)["nodes"] == []
    assert reasons(commands.json("explain", "node/kept", exits=2)) == {(None, "Provisioning")}
    world.project.delete(gone.server)
    world.project.stop(stopped.server)
    world.cluster.edit_service("edited", ports=[80, 443])
    routes = [{"destination": it.pod_cidr, "nexthop": it.server.ipv4} for it in (kept, gone, stopped)]
    world.project.neutron.put(f"/routers/{world.project.router_id}", {"router": {"routes": routes}})
    assert reasons(commands.json("status", "--leader-elect=false", exits=2)) >= {
        ("Service default/locked", "Provisioning"),
        ("Service default/failed", "Unhealthy"),
        ("Service default/offline", "Unhealthy"),
        ("Service default/edited", "ChangePending"),
        ("Node gone", "ServerNotFound"),
        ("Node stopped", "ServerNotRunning"),
        ("Node unrouted", "NotRouted"),
    }
    world.cluster.set_ready("gone", False)
    whys = {it["name"]: it["why"] for it in commands.json("explain", "service/default/failed", exits=2)["nodes"]}
    assert "its server is gone" in whys["gone"]


@pytest.mark.real
def test_a_quota_that_is_nearly_used_and_a_credential_that_will_expire_are_problems(world: World):
    project = world.project
    expiry = datetime.now(UTC) + timedelta(days=3)
    project.credential = project.new_credential(expires_at=f"{expiry:%Y-%m-%dT%H:%M:%S}")
    project.add_floating_ip()
    lb.hand_made(project, "theirs")
    world.admin.neutron.put(f"/quotas/{project.id}", {"quota": {"floatingip": 1, "router": 2}})
    world.admin.octavia.put(f"/quotas/{project.id}", {"quota": {"load_balancer": 1}})

    status = Commands(world).json("status", "--leader-elect=false", exits=2)
    assert_documented("status", status)
    assert reasons(status) == {("Cloud default", "QuotaNearlyUsed"), ("Cloud default", "CredentialExpiresSoon")}
    assert {problem["message"] for problem in status["problems"] if problem["reason"] == "QuotaNearlyUsed"} == {
        "1 of the 1 that the neutron quota for floatingip allows are in use",
        "1 of the 1 that the octavia quota for load_balancer allows are in use",
    }
    assert status["clouds"][0]["credential_expires"] == f"{expiry:%Y-%m-%dT%H:%M:%S}Z"


@pytest.mark.simulator_only
def test_a_failed_read_of_a_quota_or_an_expiry_is_an_error_unless_the_cloud_only_hides_it(world: World):
    commands = Commands(world)
    for status, exits, unreadable in ((403, 0, 0), (404, 0, 0), (500, 1, 3)):
        lb.fault(world, method="GET", path="/quotas/|/application_credentials/", action="error", status=status)
        report = commands.json("status", "--leader-elect=false", exits=exits)
        assert [problem["reason"] for problem in report["problems"]] == ["Unreadable"] * unreadable
        world.simulator.delete("/faults")
