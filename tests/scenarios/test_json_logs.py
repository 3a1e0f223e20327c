"""The fields of the JSON log."""

import json

import pytest

from harness import World
from harness import balancers as lb


@pytest.mark.simulator_only
def test_json_logs_have_the_objects_as_fields(world: World):
    world.join("worker")
    daemon = world.daemon("--logging-format=json")
    lb.serving(world, "shop/web")
    lb.fault(world, service="octavia", method="POST", action="error", status=500)
    world.cluster.edit_service("shop/web", ports=[80, 443])

    def lines():
        return [json.loads(line) for line in daemon.log.split("\n")[:-1]]

    failure = world.until(
        "a failure is logged", lambda: [line for line in lines() if "(request id" in line["message"]]
    )[0]
    posts = [request for request in world.simulator.get("/requests", since=0) if request["method"] == "POST"]
    assert failure["request_id"] in {request["request_id"] for request in posts}
    fields = {"service": "shop/web", "cloud": "default", "load_balancer": lb.balancer_id(world, "shop/web")}
    assert failure.items() >= fields.items()
    assert "worker" in {line.get("node") for line in lines()}

    dry_run = world.daemon("--dry-run", "--logging-format=json")
    world.until("the dry run has planned the Service", lambda: "shop/web: would" in dry_run.log.rpartition("\n")[0])
    planned = next(line for line in dry_run.log.splitlines() if "shop/web: would" in line)
    assert json.loads(planned).items() >= fields.items()
    world.cluster.edit_service("shop/web", ports=[80])
    world.until("the change has gone", lambda: "shop/web: would no longer" in dry_run.log.rpartition("\n")[0])
    gone = next(line for line in dry_run.log.splitlines() if "shop/web: would no longer" in line)
    assert json.loads(gone).keys() >= {"place", "destructive"}
