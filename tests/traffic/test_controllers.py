"""Whatever happens to the controller, no connection is lost."""

import os
import time
from pathlib import Path

import pytest

from harness import balancers as lb
from traffic.endpoints import place_pods


def await_work(site, ports):
    """A controller is at work again: a port that is added now comes to answer."""
    site.cluster.edit_service("other", ports)
    place_pods(site.cluster, "other", site.nodes)
    with site.partner.connecting(site.world.address("other"), ports[-1]) as traffic:
        traffic.await_run("the other Service's new port answers", count=5)


def await_read_of_listeners(site, daemon, since):
    def has_looked():
        return any("/listeners" in request.path and request.time > since for request in daemon.requests())

    site.world.until("the controller has looked at the load balancer", has_looked)


def assert_nothing_is_lost(site, traffic, address):
    lb.active(site.world)
    assert not traffic.failed and not traffic.broken and site.world.address("web") == address


def test_a_restart_or_a_kill_of_the_controller_loses_no_connection(site):
    daemon = site.start()
    address = site.serve()
    site.add_service("other")
    for title, end, ports in (("is restarted", daemon.stop, [81]), ("gets `kill -9`", daemon.kill, [82])):
        with site.measuring(f"The controller {title}", address) as traffic:
            end()
            ended = time.time()
            daemon.start()
            await_work(site, ports)
            await_read_of_listeners(site, daemon, ended)
        assert_nothing_is_lost(site, traffic, address)


def test_a_change_of_leader_loses_no_connection(site):
    leader = site.start(leader_elect=True)
    address = site.serve()
    site.add_service("other")
    standby = site.start(leader_elect=True)
    with site.measuring("The leader dies, and another takes over", address) as traffic:
        leader.kill()
        await_work(site, [81])
        await_read_of_listeners(site, standby, 0)
    assert_nothing_is_lost(site, traffic, address)


def test_a_rotation_of_the_credential_loses_no_connection(site):
    project = site.project
    old = project.credential
    new = project.new_credential()
    daemon = site.start()
    address = site.serve()
    site.add_service("other")
    with site.measuring("The credential is rotated", address) as traffic:
        project.credential = new
        rotated = time.time()
        conf = daemon.cloud_conf.read_text()
        daemon.write_cloud_conf(conf.replace(old["id"], new["id"]).replace(old["secret"], new["secret"]))
        if site.go_binary:
            # It reads cloud.conf only when it starts.
            daemon.restart()
        site.world.until(
            "it logs in", lambda: any(request.is_login and request.time > rotated for request in daemon.requests())
        )
        project.revoke(old)
        await_work(site, [81])
    assert_nothing_is_lost(site, traffic, address)


@pytest.mark.peer
@pytest.mark.ours_only
def test_a_swap_with_the_go_controller_and_back_loses_no_connection(site):
    theirs = site.start(go_binary=Path(os.environ["OCCM_PEER"]).resolve())
    address = site.serve()
    site.add_service("other")
    with site.measuring("The Go controller is swapped for ours", address) as traffic:
        theirs.stop()
        ours = site.start()
        site.world.until("it is adopted", lambda: "occm.owner=" in str(lb.active(site.world, "web")["tags"]))
        await_work(site, [81])
    assert_nothing_is_lost(site, traffic, address)
    with site.measuring("Ours is swapped for the Go controller", address) as traffic:
        ours.stop()
        stopped = time.time()
        theirs.start()
        await_work(site, [82])
        await_read_of_listeners(site, theirs, stopped)
    assert_nothing_is_lost(site, traffic, address)
