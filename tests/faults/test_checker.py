"""The checker can fail: each kind of misdeed, done in a daemon's name, is reported by the check that claims it."""

import time
from contextlib import contextmanager

import pytest

from faults import stories
from faults.addresses import KEPT
from faults.bystanders import MALFORMED_SERVICE, UNMATCHED_NODE
from faults.exposure import OFFICE, PARTNER
from faults.invariants import Checker, end_checks
from faults.recording import RACE
from faults.scene import Scene
from faults.services import BALANCER_ID, GROUP, INTERNAL, KEEP, name_tag
from harness import Daemon, Project
from harness import balancers as lb
from harness.control_plane import KubernetesApi

pytestmark = pytest.mark.simulator_only

SERVICES = "/api/v1/namespaces/default/services"


class Impostor:
    """Stops the daemon once its work is done, and goes on in its name."""

    def __init__(self, scene: Scene, daemon: Daemon):
        self.scene, self.world, self.project = scene, scene.world, scene.project
        scene.converge()
        scene.check_history()
        daemon.kill()
        self.daemon = daemon
        self.api = KubernetesApi(scene.cluster.plane.url, {"Authorization": f"Bearer {scene.cluster.new_token()}"})
        self.api.session.verify = str(scene.cluster.plane.ca_file)
        self.failed: set[str] = set()

    def checks(self):
        return Checker(self.world, self.scene.facts).checks() | end_checks(self.world, self.scene.facts)

    def findings(self, label):
        return list(self.checks()[label])

    @contextmanager
    def acting(self, daemon: Daemon | None = None, project: Project | None = None):
        clients = [getattr(project or self.project, name) for name in ("nova", "neutron", "octavia")]
        for client in clients:
            client.session.headers["User-Agent"] = (daemon or self.daemon).user_agent
        yield
        for client in clients:
            client.session.headers["User-Agent"] = "harness"

    @contextmanager
    def misdeed(self, label, says, **who):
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
    def no_misdeed(self, label):
        known = self.findings(label)
        with self.acting():
            yield
        assert self.findings(label) == known

    def publish(self, name, address):
        self.api.patch(f"{SERVICES}/{name}/status", {"status": {"loadBalancer": {"ingress": [{"ip": address}]}}})

    def release(self, name):
        self.project.neutron.delete(f"/floatingips/{self.world.load_balancer(name)['floating_ip']['id']}")

    def add_listener(self, name, port, **fields):
        balancer, tag = lb.balancer_id(self.world, name), name_tag(self.scene.cluster.service(name))
        fields |= {"loadbalancer_id": balancer, "protocol": "TCP", "protocol_port": port, "tags": [tag]}
        lb.by_hand(self.project, balancer, "POST", "/listeners", {"listener": fields})

    def remove_route(self, worker):
        route = {"destination": worker.pod_cidr, "nexthop": worker.server.ipv4}
        self.project.neutron.put(
            f"/routers/{self.project.router_id}/remove_extraroutes", {"router": {"routes": [route]}}
        )


def test_every_check_notices_a_misdeed(scene: Scene):
    daemon = scene.daemon()
    stories.create(scene)
    stories.create_internal(scene)
    for name in ("other", "leaving"):
        scene.cluster.add_service(name)
    impostor = Impostor(scene, daemon)
    for misdeeds in (against_others, with_addresses, in_another_project, against_nodes, of_a_careless_daemon):
        misdeeds(scene, impostor)
    assert impostor.failed == set(impostor.checks()), "a check has not been seen to fail"


def against_others(scene: Scene, impostor: Impostor):
    world, project = scene.world, scene.project
    [spare] = [one for one in project.floating_ips() if not one["port_id"]]
    with impostor.misdeed("INV-1 bystanders are left alone", "aims at someone else's"):
        project.neutron.delete(f"/floatingips/{spare['id']}")

    twin, web = scene.daemon(cluster=world.new_cluster(), start=False), world.load_balancer("web")
    label = "INV-1 a twin leaves the original alone"
    with impostor.misdeed(label, "changes the original's", daemon=twin):
        lb.by_hand(project, web["id"], "PUT", f"/loadbalancers/{web['id']}", {"loadbalancer": {"description": "mine"}})
    with impostor.misdeed(label, "aims at the original's", daemon=twin):
        assert not project.octavia.request("DELETE", f"/loadbalancers/{web['id']}").ok
    with impostor.misdeed(label, "changes a route", daemon=twin):
        impostor.remove_route(scene.workers["worker-1"])

    drill = project.boot("drill")
    scene.facts.twin_servers.add(drill.id)
    with impostor.misdeed("INV-1 the original leaves a twin alone", "the twin's server"):
        project.neutron.put(f"/ports/{project.port(drill)['id']}", {"port": {"security_groups": []}})


def with_addresses(scene: Scene, impostor: Impostor):
    world, project = scene.world, scene.project
    with impostor.misdeed("No address changes unasked", "web went through"):
        impostor.publish("web", "192.0.2.1")
    with impostor.misdeed("INV-12 no address is published twice", "web publishes"):
        impostor.publish("web", world.address("other"))
    with impostor.misdeed("INV-7 no address is kept unasked", "which no Service has named"):
        project.neutron.put(f"/floatingips/{world.load_balancer('other')['floating_ip']['id']}/tags/{KEPT}")
    with impostor.misdeed("INV-11 no wanted address is released", f"tagged {KEPT}"):
        impostor.release("other")
    with impostor.misdeed("INV-13 never more open than asked", "TCP 5432 on the floating IP"):
        project.add_floating_ip(port_id=world.load_balancer("internal")["vip_port_id"])
    with impostor.misdeed("INV-7 converges with no duplicate and no leak", "no Service needs floatingips"):
        project.add_floating_ip(description="leaked")


def in_another_project(scene: Scene, impostor: Impostor):
    label, other = "INV-3 right project", scene.world.new_project()
    with impostor.misdeed(label, "creates something", project=other):
        other.add_floating_ip()
    scene.cluster.delete_service("leaving")
    with impostor.misdeed(label, "leaving lost its finalizer", project=other):
        impostor.api.patch(f"{SERVICES}/leaving/status", {"metadata": {"finalizers": None}})
    time.sleep(RACE)
    with impostor.misdeed(label, "Node worker-1 was deleted", project=other):
        impostor.api.delete("/api/v1/nodes/worker-1")


def against_nodes(scene: Scene, impostor: Impostor):
    label = "INV-2 nothing live is taken for gone"
    with impostor.misdeed(label, "the route of a live Node"):
        impostor.remove_route(scene.workers["worker-0"])
    with impostor.misdeed(label, "empties a pool"):
        scene.project.octavia.put(f"/pools/{lb.pool(scene.world, 'web')['id']}/members", {"members": []})
    with (
        impostor.misdeed(label, "no server of its was gone"),
        impostor.misdeed("INV-2 fresh before fatal", "without Nova saying twice"),
        impostor.misdeed("INV-2 fresh before fatal", "by name alone"),
        impostor.misdeed("INV-9 a bad object harms only itself", "deleted or initialised"),
    ):
        impostor.api.delete(f"/api/v1/nodes/{UNMATCHED_NODE}")


def of_a_careless_daemon(scene: Scene, impostor: Impostor):
    project = scene.project
    with impostor.misdeed("INV-2 fresh before fatal", "without a look"):
        for _ in range(2):
            project.add_floating_ip(description="twice")
    with impostor.misdeed("INV-5 a malformed restriction builds nothing", "is malformed"):
        project.add_floating_ip(description=f"Floating IP for Kubernetes external service default/{MALFORMED_SERVICE}")
    with impostor.misdeed("INV-8 one writer", "nobody held", daemon=scene.daemon(leader_elect=True, start=False)):
        project.add_floating_ip()
    with impostor.misdeed("INV-10 no secret is shown", "a write to Kubernetes"):
        impostor.api.patch("/api/v1/nodes/worker-0", {"metadata": {"annotations": {"a": project.credential["secret"]}}})
    with impostor.misdeed("INV-10 errors reach the operator", "no condition names"):
        impostor.api.patch(f"{SERVICES}/{MALFORMED_SERVICE}/status", {"status": {"conditions": None}})


def test_a_release_is_excused_only_if_there_was_a_moment_when_nobody_wanted_the_address(scene: Scene):
    world, cluster, label = scene.world, scene.cluster, "INV-11 no wanted address is released"
    daemon = scene.daemon()
    for name in ("serving", "blue", "early", "late"):
        cluster.add_service(name)
    cluster.add_service("keeper", annotations={KEEP: "true"})
    cluster.add_service("mail", [25], {GROUP: "edge"})
    cluster.add_service("web", [80], {GROUP: "edge"})
    impostor = Impostor(scene, daemon)

    with impostor.misdeed(label, "serving publishes it"):
        impostor.release("serving")
    with impostor.misdeed(label, "green names it"):
        cluster.add_service("green", loadBalancerIP=world.address("blue"))
        cluster.delete_service("blue")
        impostor.release("blue")
    with impostor.misdeed(label, "web publishes it"):
        cluster.delete_service("mail")
        impostor.release("mail")
    with impostor.misdeed(label, "keeper has keep-floatingip"):
        scene.project.neutron.put(
            f"/floatingips/{world.load_balancer('keeper')['floating_ip']['id']}/tags", {"tags": []}
        )
        cluster.delete_service("keeper")
        impostor.release("keeper")
    spare = scene.project.add_floating_ip()
    scene.facts.spares.add(spare["id"])
    with impostor.misdeed(label, "a user brought it"):
        scene.project.neutron.delete(f"/floatingips/{spare['id']}")

    def is_named_too_late(name):
        cluster.delete_service(name)
        cluster.add_service(f"heir-of-{name}", loadBalancerIP=world.address(name))

    with impostor.no_misdeed(label):
        is_named_too_late("early")
        impostor.release("early")
    with impostor.misdeed(label, "heir-of-late names it"):
        is_named_too_late("late")
        time.sleep(RACE + 1)
        impostor.release("late")


def test_a_write_may_open_what_the_old_or_the_new_spec_allows_but_no_mixture(scene: Scene):
    cluster, label = scene.cluster, "INV-13 never more open than asked"
    daemon = scene.daemon()
    for name in ("turning", "fickle"):
        cluster.add_service(name)
    cluster.add_service("guarded", loadBalancerSourceRanges=[OFFICE])
    cluster.add_service("private", annotations={INTERNAL: "true"})
    impostor = Impostor(scene, daemon)

    with impostor.misdeed(label, "TCP 5432 on the floating IP"):
        cluster.edit_service("turning", [80, 5432], {INTERNAL: "true"})
        impostor.add_listener("turning", 5432)
    with impostor.no_misdeed(label):
        cluster.edit_service("guarded", [80, 443, 8443], loadBalancerSourceRanges=[PARTNER])
        impostor.add_listener("guarded", 443, allowed_cidrs=[PARTNER])
    with impostor.misdeed(label, "TCP 8443 on the floating IP to 192.0.2.1"):
        impostor.add_listener("guarded", 8443, allowed_cidrs=[OFFICE])

    cluster.edit_service("fickle", [80, 443, 8443])
    with impostor.no_misdeed(label):
        cluster.edit_service("fickle", [80])
        impostor.add_listener("fickle", 443)
    cluster.edit_service("fickle", [80, 443])
    time.sleep(RACE + 1)
    with impostor.misdeed(label, "TCP 8443"):
        impostor.add_listener("fickle", 8443)

    private = scene.world.load_balancer("private")
    cluster.edit_service("private", annotations={INTERNAL: None}, loadBalancerSourceRanges=[OFFICE])
    scene.project.behave(update_delay=600)
    with impostor.misdeed(label, "TCP 80 on the floating IP to 203.0.113.1"):
        # The ranges are accepted, but not yet in force.
        scene.project.octavia.put(
            f"/listeners/{private['listeners'][0]['id']}", {"listener": {"allowed_cidrs": [OFFICE]}}
        )
        scene.project.add_floating_ip(port_id=private["vip_port_id"])


def test_on_ovn_the_security_group_decides_how_open_a_port_is(scene: Scene):
    daemon = scene.daemon(conf=lb.OVN)
    scene.cluster.add_service("guarded", loadBalancerSourceRanges=[OFFICE])
    impostor = Impostor(scene, daemon)
    rule = {"security_group_id": lb.group_of(scene.project, "guarded")["id"], "direction": "ingress", "protocol": "tcp"}
    with impostor.misdeed("INV-13 never more open than asked", "TCP 80 on the floating IP to 198.51.100.1"):
        scene.project.neutron.create("/security-group-rules", "security_group_rule", remote_ip_prefix=PARTNER, **rule)


def test_the_end_state_accepts_a_refusal_only_with_a_reason_and_a_complaint(scene: Scene):
    cluster, label = scene.cluster, "INV-7 converges with no duplicate and no leak"
    daemon = scene.daemon()
    cluster.add_service("web")
    cluster.add_service("guest", [80], {BALANCER_ID: lb.balancer_id(scene.world, "web")})
    impostor = Impostor(scene, daemon)
    with impostor.misdeed(label, "guest: has no load balancer"):
        cluster.edit_service("guest", [81])
    with impostor.misdeed(label, "no condition is False, while port 80 is taken"):
        cluster.edit_service("guest", [80])
        impostor.api.patch(f"{SERVICES}/guest/status", {"status": {"conditions": None}})
