"""What a fault scenario works with: a cluster of two Nodes, the means to inject faults, and the checks.

The project also holds foreign resources, and the cluster bad objects. Change Nodes through `join` and `lose_server`,
which keep the ground truth that the checks need.

`add_cloud` gives a scene for a further cloud of the same cluster. The first scene starts the daemons and judges all.
"""

import hashlib
import ssl
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from harness import Daemon, Project, Sections, Worker, World, cloud_conf, tls_secrets
from harness.project import Network, Server

from . import bad_objects, invariants
from .api_proxy import ApiProxy
from .foreign import ForeignResources
from .ground_truth import GroundTruth
from .recording import Recording
from .service_log import ServiceLog
from .sites import DEFAULT, Placement, Site
from .timeline import timeline

_FLAGS = ("--cloud-resync-period=1s", "--node-monitor-period=500ms", "--v=4")
_CONF: Sections = {
    "LoadBalancer": {"manage-security-groups": True, "drain-period": "1s"},
    "Metadata": {"request-timeout": "5s"},
}


class Scene:
    def __init__(self, site: Site, world: World) -> None:
        self.site = site
        self.world = world
        self.cluster = world.cluster
        self.project = site.project
        self.project.behave(create_delay=0.1, update_delay=0.03, delete_delay=0.03)
        site.placement.sites[site.name] = site
        self.truth = GroundTruth(site, ForeignResources(site))
        site.simulator.post("/journal")
        self.further: list[Scene] = []
        self.prefix = "" if site.name == DEFAULT else f"{site.name}-"
        """For the names of this cloud's Nodes and Services."""
        self.workers: dict[str, Worker] = {}
        self.proxies: dict[Daemon, ApiProxy] = {}
        self.join(f"{self.prefix}worker-0", f"{self.prefix}worker-1")

    @classmethod
    def first(cls, world: World) -> "Scene":
        bad_objects.create(world.cluster)
        world.cluster.grant(tls_secrets.PERMISSION)
        return cls(Site(DEFAULT, world.project, world.cluster, Placement(ServiceLog(world.cluster))), world)

    def add_cloud(self, name: str) -> "Scene":
        """With a Keystone of its own. Daemons that are started afterwards have it enabled."""
        project = self.world.new_project(self.world.new_cloud())
        # The first cloud's range, so that only ids tell the subnets apart, but addresses that the checks can.
        upper_half = [{"start": "10.0.16.1", "end": "10.0.31.254"}]
        project.network = project.add_network("cluster", "10.0.0.0/19", "2001:db8:2::/64", allocation_pools=upper_half)
        scene = Scene(Site(name, project, self.cluster, self.site.placement), self.world)
        scene.truth.kubernetes_delays = self.truth.kubernetes_delays
        self.further.append(scene)
        return scene

    @property
    def with_further(self) -> list["Scene"]:
        return [self, *self.further]

    def close(self) -> None:
        self.site.placement.service_log.close()
        for proxy in self.proxies.values():
            proxy.close()

    def daemon(self, *flags: str, conf: Sections | None = None, proxied: bool = False, **options: Any) -> Daemon:
        """With `proxied`, it reaches Kubernetes through `proxies[daemon]`."""
        proxy = ApiProxy(self.cluster.plane, self.truth.kubernetes_delays) if proxied else None
        clouds: dict[str, Project] = {scene.site.name: scene.project for scene in self.further}
        options = {"api_server": proxy and proxy.url, "clouds": clouds} | options
        daemon = self.world.daemon(*_FLAGS, *flags, conf=cloud_conf.merge(_CONF, conf or {}), **options)
        if proxy:
            self.proxies[daemon] = proxy
        return daemon

    # What users do

    def join(self, *names: str) -> None:
        for server in self.project.boot_all(names):
            # A match by name alone rightly waits for a further cloud that has not answered since the start.
            self._register(server, system_uuid=server.id if self.further else "")

    def join_with_two_ports(self, name: str, *, as_trunk: bool) -> None:
        """The Node's first address is on a network without a router. Its second port, or subport, is the member."""
        project = self.project
        if as_trunk:
            parent, _ = project.add_trunk(self._storage_network, project.network)
            server = project.boot(name, networks=[{"port": parent["id"]}])
        else:
            server = project.boot(name, networks=[self._storage_network, project.network])
        self._register(server, addresses=[("InternalIP", server.ipv4)])

    def _register(self, server: Server, **node: Any) -> None:
        self.site.placement.nodes[server.name] = self.site.name
        self.truth.server_of_node[server.name] = server.id
        self.workers[server.name] = self.world.register(server, **node)

    @cached_property
    def _storage_network(self) -> Network:
        return self.project.add_network("storage", "10.70.0.0/24", routed=False)

    def lose_server(self, name: str) -> None:
        self.project.delete(self.workers.pop(name).server)
        self.cluster.set_ready(name, False)

    def put_certificate(self, name: str, data: dict[str, bytes], namespaces: Sequence[str] = ("default",)) -> None:
        for namespace in namespaces:
            tls_secrets.put(self.cluster, name, data, namespace)
        certificate = ssl.PEM_cert_to_DER_cert(data["tls.crt"].decode())
        self.truth.certificate_digest = hashlib.sha256(certificate).hexdigest()[:32]
        self.truth.keys.add(data["tls.key"].decode().splitlines()[1])

    # Faults of the cloud

    def inject(self, **fault: Any) -> Callable[[], int]:
        """Adds a fault that only daemons meet. Returns a way to ask how often it has fired."""
        simulator = self.site.simulator
        fault_id = simulator.post("/faults", {"user_agent": "scenario-", **fault})["id"]

        def times_fired() -> int:
            faults_by_id = {listed["id"]: listed for listed in simulator.get("/faults")}
            return int(faults_by_id[fault_id]["fired"])

        return times_fired

    def clear_faults(self) -> None:
        self.site.simulator.delete("/faults")
        self.site.is_cut_off = False
        for proxy in self.proxies.values():
            proxy.rules = []

    # Judging

    def unfinished(self, *, alone: bool = False) -> list[str]:
        """What still differs from the end state, in all clouds or in this one `alone`."""
        differences = []
        for scene in [self] if alone else self.with_further:
            differences += scene._violations(invariants.at_the_end(self.world, scene.truth))
        return differences

    def _violations(self, checks: invariants.Checks) -> list[str]:
        where = "" if self.site.is_alone else f"in {self.site.name}: "
        return [where + violation for violation in invariants.violations(checks)]

    def is_finished(self) -> bool:
        return not self.unfinished()

    def converge(self, *, alone: bool = False) -> None:
        """Waits for the end state. If it does not come, what was done wrong on the way is reported first."""
        __tracebackhide__ = True

        def finished() -> bool:
            differences = self.unfinished(alone=alone)
            assert not differences, "\n" + "\n".join(differences)
            return True

        try:
            self.world.until("the end state", finished)
            return
        except TimeoutError as error:
            timeout = str(error)
        # Outside the `except`, so that pytest does not print the time-out twice.
        self.check_invariants(timeout)

    def check_invariants(self, *also: str) -> None:
        """Fails if an invariant was broken at any moment so far, or if there is `also` something else to report."""
        __tracebackhide__ = True
        recordings = {scene: Recording(self.world, scene.truth) for scene in self.with_further}
        violations = []
        for scene, recording in recordings.items():
            violations += scene._violations(invariants.at_every_moment(self.world, recording))
        if violations or also:
            path = self.world.dir / "timeline"
            path.write_text(timeline(*recordings.values()))
            raise AssertionError("\n".join(["", *violations, *also, f"Every edit and write is in {path}"]))

    def check(self, *daemons: Daemon) -> None:
        """The end state comes and lasts, the writes stop, and no invariant was broken on the way."""
        __tracebackhide__ = True
        self.converge()
        try:
            self.world.assert_settled(*daemons)
        except AssertionError as error:
            self.check_invariants(f"INV-6 settled means no writes: {error}")
        relapses = [f"it did not last: {difference}" for difference in self.unfinished()]
        self.check_invariants(*relapses)
