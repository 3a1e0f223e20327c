"""The checker can fail: each kind of misdeed, done in a daemon's name, is reported under its invariant."""

import pytest

from faults import stories
from faults.bystanders import UNMATCHED_NODE
from faults.invariants import Checker, unfinished
from faults.scene import Scene
from harness.control_plane import KubernetesApi

pytestmark = pytest.mark.simulator_only


def test_each_misdeed_is_noticed(scene: Scene):
    world, project = scene.world, scene.project
    daemon = scene.daemon()
    stories.create(scene)
    stories.create_internal(scene)
    scene.converge()
    scene.check_history()
    daemon.kill()

    impostor = world.daemon(leader_elect=True, start=False)
    project.neutron.session.headers["User-Agent"] = impostor.user_agent
    api = KubernetesApi(scene.cluster.plane.url, {"Authorization": f"Bearer {scene.cluster.new_token()}"})
    api.session.verify = str(scene.cluster.plane.ca_file)

    [spare] = [one for one in project.floating_ips() if not one["port_id"]]
    project.neutron.delete(f"/floatingips/{spare['id']}")
    for _ in range(2):
        project.add_floating_ip(description="Floating IP for Kubernetes external service default/internal")
    worker = scene.workers["worker-0"]
    route = {"destination": worker.pod_cidr, "nexthop": worker.server.ipv4}
    project.neutron.put(f"/routers/{project.router_id}/remove_extraroutes", {"router": {"routes": [route]}})
    api.delete(f"/api/v1/nodes/{UNMATCHED_NODE}")
    moved = {"status": {"loadBalancer": {"ingress": [{"ip": "192.0.2.1"}]}}}
    api.patch("/api/v1/namespaces/default/services/web/status", moved)
    api.patch("/api/v1/nodes/worker-1", {"metadata": {"annotations": {"note": project.credential["secret"]}}})

    def noticed():
        findings = Checker(world, scene.facts).broken_by_history() + unfinished(world, scene.facts)
        return {finding.split()[0] for finding in findings}

    world.until_equal("all are noticed", noticed, {f"INV-{number}" for number in (1, 2, 3, 4, 5, 7, 8, 9, 10)})
