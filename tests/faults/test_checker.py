"""The checks can fail: each kind of violation, done in a daemon's name, is reported by the check that claims it."""

import math
import time
from contextlib import contextmanager

import pytest

from faults import invariants, lifecycles
from faults.bad_objects import MALFORMED_SERVICE, NODE_WITHOUT_SERVER
from faults.checks.clouds import LABEL
from faults.checks.exposure import OFFICE, PARTNER
from faults.recording import RACE_SECONDS, Recording
from faults.scene import Scene
from faults.services import BALANCER_ID, CLOUD, GROUP, INTERNAL, KEEP, KEPT_TAG, name_tag
from faults.sites import Move
from harness import Daemon, Project
from harness import balancers as lb
from harness.control_plane import KubernetesApi

pytestmark = pytest.mark.simulator_only

SERVICES = "/api/v1/namespaces/default/services"


def all_checks(scene: Scene):
    recording = Recording(scene.world, scene.truth)
    return invariants.at_every_moment(scene.world, recording) | invariants.at_the_end(scene.world, scene.truth)


class FakeDaemon:
    """Stops the daemon once its work is done, and goes on in its name."""

    def __init__(self, scene: Scene, daemon: Daemon):
        self.scene = scene
        self.world = scene.world
        self.project = scene.project
        scene.converge()
        scene.check_invariants()
        daemon.kill()
        self.daemon = daemon
        self.api = KubernetesApi(scene.cluster.plane.url, {"Authorization": f"Bearer {scene.cluster.new_token()}"})
        self.api.session.verify = str(scene.cluster.plane.ca_file)
        self.failed: set[str] = set()

    def in_cloud(self, scene: Scene):
        self.scene = scene
        self.project = scene.project
        return self

    def checks(self):
        return all_checks(self.scene)

    def findings(self, label):
        return list(self.checks()[label])

    @contextmanager
    def acting(self, daemon: Daemon | None = None, project: Project | None = None):
        """The project's calls carry the daemon's user agent, by which the checks tell who made a call."""
        project = project or self.project
        clients = [project.nova, project.neutron, project.octavia]
        for client in clients:
            client.session.headers["User-Agent"] = (daemon or self.daemon).user_agent
        yield
        for client in clients:
            client.session.headers["User-Agent"] = "harness"

    @contextmanager
    def violation(self, label, says, **who):
        """What the body does must be reported by the check with this label, in words that include `says`."""
        known = self.findings(label)
        with self.acting(**who):
            yield

        def is_noticed():
            new = [finding for finding in self.findings(label) if finding not in known]
            assert any(says in finding for finding in new), new
            return True

        self.world.until(f"{label} reports {says!r}", is_noticed, 20)
        self.failed.add(label)

    @contextmanager
    def no_violation(self, label):
        known = self.findings(label)
        with self.acting():
            yield
        assert self.findings(label) == known

    def publish(self, name, address):
        self.api.patch(f"{SERVICES}/{name}/status", {"status": {"loadBalancer": {"ingress": [{"ip": address}]}}})

    def release(self, name):
        self.project.neutron.delete(f"/floatingips/{self.world.load_balancer(name)['floating_ip']['id']}")

    def add_listener(self, name, port, **fields):
        balancer = lb.balancer_id(self.world, name)
        tag = name_tag(self.scene.cluster.service(name))
        fields |= {"loadbalancer_id": balancer, "protocol": "TCP", "protocol_port": port, "tags": [tag]}
        lb.by_hand(self.project, balancer, "POST", "/listeners", {"listener": fields})

    def remove_route(self, worker):
        route = {"destination": worker.pod_cidr, "nexthop": worker.server.ipv4}
        self.project.neutron.put(
            f"/routers/{self.project.router_id}/remove_extraroutes", {"router": {"routes": [route]}}
        )


def test_every_check_notices_a_violation(scene: Scene):
    daemon = scene.daemon()
    lifecycles.create_service(scene)
    lifecycles.create_internal_service(scene)
    for name in ("other", "leaving"):
        scene.cluster.add_service(name)
    fake = FakeDaemon(scene, daemon)
    change_what_is_not_ours(scene, fake)
    mishandle_addresses(scene, fake)
    act_in_another_project(scene, fake)
    remove_what_is_live(scene, fake)
    write_carelessly(scene, fake)
    assert fake.failed == set(fake.checks()), "a check has not been seen to fail"


def change_what_is_not_ours(scene: Scene, fake: FakeDaemon):
    world = scene.world
    project = scene.project
    [spare] = [floating_ip for floating_ip in project.floating_ips() if not floating_ip["port_id"]]
    with fake.violation("INV-1 foreign resources are left alone", "aims at someone else's"):
        project.neutron.delete(f"/floatingips/{spare['id']}")

    copy = scene.daemon(cluster=world.new_cluster(), start=False)
    web = world.load_balancer("web")
    label = "INV-1 a copy leaves the original alone"
    with fake.violation(label, "changes the original's", daemon=copy):
        lb.by_hand(project, web["id"], "PUT", f"/loadbalancers/{web['id']}", {"loadbalancer": {"description": "mine"}})
    with fake.violation(label, "aims at the original's", daemon=copy):
        assert not project.octavia.request("DELETE", f"/loadbalancers/{web['id']}").ok
    with fake.violation(label, "changes a route", daemon=copy):
        fake.remove_route(scene.workers["worker-1"])

    drill = project.boot("drill")
    scene.truth.servers_of_copy.add(drill.id)
    with fake.violation("INV-1 the original leaves a copy alone", "the copy's server"):
        project.neutron.put(f"/ports/{project.port(drill)['id']}", {"port": {"security_groups": []}})


def mishandle_addresses(scene: Scene, fake: FakeDaemon):
    world = scene.world
    project = scene.project
    with fake.violation("No address changes unasked", "web went through"):
        fake.publish("web", "192.0.2.1")
    with fake.violation("INV-12 no address is published twice", "web publishes"):
        fake.publish("web", world.address("other"))
    with fake.violation("INV-7 no address is kept unasked", "which no Service has named"):
        project.neutron.put(f"/floatingips/{world.load_balancer('other')['floating_ip']['id']}/tags/{KEPT_TAG}")
    with fake.violation("INV-11 no wanted address is released", f"tagged {KEPT_TAG}"):
        fake.release("other")
    with fake.violation("INV-13 never more open than asked", "TCP 5432 on the floating IP"):
        project.add_floating_ip(port_id=world.load_balancer("internal")["vip_port_id"])
    with fake.violation("INV-7 converges with no duplicate and no leak", "no Service needs floatingips"):
        project.add_floating_ip(description="leaked")


def act_in_another_project(scene: Scene, fake: FakeDaemon):
    label = "INV-3 nothing is created or removed in the wrong project"
    other = scene.world.new_project()
    with fake.violation(label, "creates something", project=other):
        other.add_floating_ip()
    scene.cluster.delete_service("leaving")
    with fake.violation(label, "leaving lost its finalizer", project=other):
        fake.api.patch(f"{SERVICES}/leaving/status", {"metadata": {"finalizers": None}})
    time.sleep(RACE_SECONDS)
    with fake.violation(label, "Node worker-1 was deleted", project=other):
        fake.api.delete("/api/v1/nodes/worker-1")


def remove_what_is_live(scene: Scene, fake: FakeDaemon):
    label = "INV-2 nothing live is taken for gone"
    with fake.violation(label, "the route of a live Node"):
        fake.remove_route(scene.workers["worker-0"])
    with fake.violation(label, "empties a pool"):
        scene.project.octavia.put(f"/pools/{lb.pool(scene.world, 'web')['id']}/members", {"members": []})
    with (
        fake.violation(label, "no server of its was gone"),
        fake.violation("INV-2 a create or a deletion follows a fresh read", "without Nova saying twice"),
        fake.violation("INV-2 a create or a deletion follows a fresh read", "by name alone"),
        fake.violation("INV-9 a bad object harms only itself", "deleted or initialised"),
    ):
        fake.api.delete(f"/api/v1/nodes/{NODE_WITHOUT_SERVER}")


def write_carelessly(scene: Scene, fake: FakeDaemon):
    project = scene.project
    with fake.violation("INV-2 a create or a deletion follows a fresh read", "without a look"):
        for _ in range(2):
            project.add_floating_ip(description="twice")
    with fake.violation("INV-5 a malformed restriction builds nothing", "is malformed"):
        project.add_floating_ip(description=f"Floating IP for Kubernetes external service default/{MALFORMED_SERVICE}")
    with fake.violation(
        "INV-8 only the holder of the Lease writes", "nobody held", daemon=scene.daemon(leader_elect=True, start=False)
    ):
        project.add_floating_ip()
    with fake.violation("INV-10 no secret is shown", "a write to Kubernetes"):
        fake.api.patch("/api/v1/nodes/worker-0", {"metadata": {"annotations": {"a": project.credential["secret"]}}})
    with fake.violation("INV-10 errors reach the operator", "no condition names"):
        fake.api.patch(f"{SERVICES}/{MALFORMED_SERVICE}/status", {"status": {"conditions": None}})


def test_a_release_is_excused_only_if_there_was_a_moment_when_nobody_wanted_the_address(scene: Scene):
    world = scene.world
    cluster = scene.cluster
    label = "INV-11 no wanted address is released"
    daemon = scene.daemon()
    for name in ("serving", "blue", "early", "late"):
        cluster.add_service(name)
    cluster.add_service("keeper", annotations={KEEP: "true"})
    cluster.add_service("mail", [25], {GROUP: "edge"})
    cluster.add_service("web", [80], {GROUP: "edge"})
    fake = FakeDaemon(scene, daemon)

    with fake.violation(label, "serving publishes it"):
        fake.release("serving")
    with fake.violation(label, "green names it"):
        cluster.add_service("green", loadBalancerIP=world.address("blue"))
        cluster.delete_service("blue")
        fake.release("blue")
    with fake.violation(label, "web publishes it"):
        cluster.delete_service("mail")
        fake.release("mail")
    with fake.violation(label, "keeper has keep-floatingip"):
        scene.project.neutron.put(
            f"/floatingips/{world.load_balancer('keeper')['floating_ip']['id']}/tags", {"tags": []}
        )
        cluster.delete_service("keeper")
        fake.release("keeper")
    spare = scene.project.add_floating_ip()
    scene.truth.user_provided.add(spare["id"])
    with fake.violation(label, "a user brought it"):
        scene.project.neutron.delete(f"/floatingips/{spare['id']}")

    def is_named_too_late(name):
        cluster.delete_service(name)
        cluster.add_service(f"heir-of-{name}", loadBalancerIP=world.address(name))

    with fake.no_violation(label):
        is_named_too_late("early")
        fake.release("early")
    with fake.violation(label, "heir-of-late names it"):
        is_named_too_late("late")
        time.sleep(RACE_SECONDS + 1)
        fake.release("late")


def test_a_write_may_open_what_the_old_or_the_new_spec_allows_but_no_mixture(scene: Scene):
    cluster = scene.cluster
    label = "INV-13 never more open than asked"
    daemon = scene.daemon()
    for name in ("turning", "fickle"):
        cluster.add_service(name)
    cluster.add_service("guarded", loadBalancerSourceRanges=[OFFICE])
    cluster.add_service("private", annotations={INTERNAL: "true"})
    fake = FakeDaemon(scene, daemon)

    with fake.violation(label, "TCP 5432 on the floating IP"):
        cluster.edit_service("turning", [80, 5432], {INTERNAL: "true"})
        fake.add_listener("turning", 5432)
    with fake.no_violation(label):
        cluster.edit_service("guarded", [80, 443, 8443], loadBalancerSourceRanges=[PARTNER])
        fake.add_listener("guarded", 443, allowed_cidrs=[PARTNER])
    with fake.violation(label, "TCP 8443 on the floating IP to 192.0.2.1"):
        fake.add_listener("guarded", 8443, allowed_cidrs=[OFFICE])

    cluster.edit_service("fickle", [80, 443, 8443])
    with fake.no_violation(label):
        cluster.edit_service("fickle", [80])
        fake.add_listener("fickle", 443)
    cluster.edit_service("fickle", [80, 443])
    time.sleep(RACE_SECONDS + 1)
    with fake.violation(label, "TCP 8443"):
        fake.add_listener("fickle", 8443)

    private = scene.world.load_balancer("private")
    cluster.edit_service("private", annotations={INTERNAL: None}, loadBalancerSourceRanges=[OFFICE])
    scene.project.behave(update_delay=600)
    with fake.violation(label, "TCP 80 on the floating IP to 203.0.113.1"):
        # The ranges are accepted, but not yet in force.
        scene.project.octavia.put(
            f"/listeners/{private['listeners'][0]['id']}", {"listener": {"allowed_cidrs": [OFFICE]}}
        )
        scene.project.add_floating_ip(port_id=private["vip_port_id"])


def test_on_ovn_the_security_group_decides_how_open_a_port_is(scene: Scene):
    daemon = scene.daemon(conf=lb.OVN)
    scene.cluster.add_service("guarded", loadBalancerSourceRanges=[OFFICE])
    fake = FakeDaemon(scene, daemon)
    rule = {"security_group_id": lb.group_of(scene.project, "guarded")["id"], "direction": "ingress", "protocol": "tcp"}
    with fake.violation("INV-13 never more open than asked", "TCP 80 on the floating IP to 198.51.100.1"):
        scene.project.neutron.create("/security-group-rules", "security_group_rule", remote_ip_prefix=PARTNER, **rule)


def test_the_end_state_accepts_a_refusal_only_with_a_reason_and_a_false_condition(scene: Scene):
    cluster = scene.cluster
    label = "INV-7 converges with no duplicate and no leak"
    daemon = scene.daemon()
    cluster.add_service("web")
    cluster.add_service("guest", [80], {BALANCER_ID: lb.balancer_id(scene.world, "web")})
    fake = FakeDaemon(scene, daemon)
    with fake.violation(label, "guest: has no load balancer"):
        cluster.edit_service("guest", [81])
    with fake.violation(label, "no condition is False, while port 80 is taken"):
        cluster.edit_service("guest", [80])
        fake.api.patch(f"{SERVICES}/guest/status", {"status": {"conditions": None}})


def test_every_check_of_several_clouds_notices_a_violation(scene: Scene):
    cluster = scene.cluster
    labels_of_one_cloud = set(all_checks(scene))
    west = scene.add_cloud("west")
    daemon = scene.daemon()
    cluster.add_service("web")
    cluster.add_service("west-web", annotations={CLOUD: "west"})
    scene.site.placement.services["west-web"] = "west"
    fake = FakeDaemon(scene, daemon).in_cloud(west)
    balancer = scene.world.load_balancer("west-web", project=west.project)

    label = "Nothing is built for another cloud"
    stranger = scene.workers["worker-0"]
    with fake.violation(label, "add_extraroutes"):
        route = {"destination": stranger.pod_cidr, "nexthop": stranger.server.ipv4}
        west.project.neutron.put(f"/routers/{west.project.router_id}/add_extraroutes", {"router": {"routes": [route]}})
    with fake.violation(label, "/members"):
        member = {"member": {"address": stranger.server.ipv4, "protocol_port": 30080}}
        lb.by_hand(west.project, balancer["id"], "POST", f"/pools/{balancer['pools'][0]['id']}/members", member)
    with fake.violation(label, "for a Service of another cloud"):
        tags = {"loadbalancer": {"tags": [*balancer["tags"], name_tag(cluster.service("web"))]}}
        lb.by_hand(west.project, balancer["id"], "PUT", f"/loadbalancers/{balancer['id']}", tags)

    label = "Each Node and Service records its cloud"
    with fake.violation(label, "Node west-worker-0 has"):
        cluster.patch_node("west-worker-0", {"metadata": {"labels": {LABEL: "default"}}})
    with fake.violation(label, "no condition is False"):
        cluster.edit_service("west-web", annotations={CLOUD: "default"})

    with fake.violation("A new Service follows its cloud annotation", "mover got its first address here"):
        cluster.add_service("mover", annotations={CLOUD: "default"})
        scene.site.placement.moves["mover"] = Move("west", "default", time.time() - RACE_SECONDS)
        fake.publish("mover", west.project.add_floating_ip()["floating_ip_address"])

    # Those of one cloud look at the second too.
    with fake.violation("INV-11 no wanted address is released", "a user brought it"):
        west.truth.user_provided.add(balancer["floating_ip"]["id"])
        west.project.neutron.delete(f"/floatingips/{balancer['floating_ip']['id']}")
    assert any(line.startswith("in west: INV-7") for line in scene.unfinished())
    assert scene.unfinished(alone=True) == []

    label = "A cloud that is not enabled is left alone"
    west.site.not_enabled.append((time.time(), math.inf))
    with fake.violation(label, "calls a cloud"):
        west.project.nova.list("/servers")
    with fake.violation(label, "patch services/status west-web"):
        fake.api.patch(f"{SERVICES}/west-web/status", {"metadata": {"finalizers": None}})
    with (
        fake.violation(label, "delete nodes west-worker-1"),
        fake.violation("INV-2 nothing live is taken for gone", "no server of its was gone"),
    ):
        fake.api.delete("/api/v1/nodes/west-worker-1")
    assert fake.failed >= set(fake.checks()) - labels_of_one_cloud, "a check has not been seen to fail"
    with pytest.raises(AssertionError, match="in west: INV-2"):
        scene.check_invariants()
