"""A small cluster among bystanders, with the means to disturb its daemon and to judge the outcome."""

from collections.abc import Callable
from typing import Any

from harness import Daemon, Sections, Worker, World, cloud_conf

from .api_proxy import ApiProxy
from .bystanders import Bystanders
from .facts import Facts
from .invariants import Checker, unfinished
from .service_log import ServiceLog
from .timeline import timeline

_FLAGS = ("--cloud-resync-period=1s", "--node-monitor-period=500ms", "--openstack-api-qps=200", "--v=4")
_CONF: Sections = {
    "LoadBalancer": {"manage-security-groups": True, "drain-period": "1s"},
    "Metadata": {"request-timeout": "5s"},
}


class Scene:
    def __init__(self, world: World) -> None:
        self.world, self.cluster, self.project = world, world.cluster, world.project
        self.project.behave(create_delay=0.1, update_delay=0.03, delete_delay=0.03)
        self.facts = Facts(Bystanders(world), ServiceLog(self.cluster))
        world.simulator.post("/journal")
        self.workers: dict[str, Worker] = {}
        self.proxies: dict[Daemon, ApiProxy] = {}
        self.join("worker-0", "worker-1")

    def close(self) -> None:
        self.facts.service_log.close()
        for proxy in self.proxies.values():
            proxy.close()

    def daemon(self, *flags: str, conf: Sections | None = None, proxied: bool = False, **options: Any) -> Daemon:
        """With `proxied`, it reaches Kubernetes through `proxies[daemon]`."""
        proxy = ApiProxy(self.cluster.plane, self.facts.delays) if proxied else None
        options = {"api_server": proxy and proxy.url} | options
        daemon = self.world.daemon(*_FLAGS, *flags, conf=cloud_conf.merge(_CONF, conf or {}), **options)
        if proxy:
            self.proxies[daemon] = proxy
        return daemon

    # What users do

    def join(self, *names: str) -> None:
        for worker in self.world.join(*names):
            self.workers[worker.name] = worker
            self.facts.servers[worker.name] = worker.server.id

    def lose_server(self, name: str) -> None:
        self.project.delete(self.workers.pop(name).server)
        self.cluster.set_ready(name, False)

    # Faults of the cloud

    def inject(self, **fault: Any) -> Callable[[], int]:
        """Adds a fault that only daemons meet. Returns a way to ask how often it has fired."""
        simulator = self.world.simulator
        fault_id = simulator.post("/faults", {"user_agent": "scenario-", **fault})["id"]
        return lambda: int(next(one["fired"] for one in simulator.get("/faults") if one["id"] == fault_id))

    def heal(self) -> None:
        self.world.simulator.delete("/faults")
        for proxy in self.proxies.values():
            proxy.rules = []

    # Judging

    def is_finished(self) -> bool:
        return not unfinished(self.world, self.facts)

    def converge(self) -> None:
        """Waits for the end state. If it does not come, what was done wrong on the way is reported first."""
        __tracebackhide__ = True

        def finished() -> bool:
            left = unfinished(self.world, self.facts)
            assert not left, "\n" + "\n".join(left)
            return True

        try:
            self.world.until("the end state", finished)
        except TimeoutError as error:
            left = str(error)
        else:
            return
        self.check_history(left)

    def check_history(self, *also: str) -> None:
        """Fails if an invariant was broken at any moment so far, or if there is `also` something else to report."""
        __tracebackhide__ = True
        checker = Checker(self.world, self.facts)
        if broken := [*checker.broken_by_history(), *also]:
            path = self.world.dir / "timeline"
            path.write_text(timeline(checker.recording))
            raise AssertionError("\n".join(["", *broken, f"Every edit and write is in {path}"]))

    def check(self, *daemons: Daemon) -> None:
        """The end state comes and lasts, the writes stop, and no invariant was broken on the way."""
        __tracebackhide__ = True
        self.converge()
        try:
            self.world.assert_settled(*daemons)
        except AssertionError as error:
            self.check_history(f"INV-6 settled means no writes: {error}")
        self.check_history(*(f"it did not last: {left}" for left in unfinished(self.world, self.facts)))
