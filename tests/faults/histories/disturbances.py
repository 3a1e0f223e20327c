"""What happens to the Nodes, the cloud and the daemon. Most methods are actions, and return what they did."""

from itertools import count
from random import Random

from harness import ApiError, Daemon, Json, Worker
from harness.cluster import DISRUPTED, EXCLUDED

from ..api_proxy import OBJECT_WRITES, Rule
from ..scene import Scene
from .drift import Drifts

_FAULTS: list[Json] = [
    {"status": 503},
    {"status": 500, "applied": True},
    {"status": 429, "headers": {"Retry-After": "1"}},
    {"action": "drop", "applied": True},
    {"action": "truncate"},
    {"action": "html", "status": 404},
]


class Disturbances:
    def __init__(self, scene: Scene, random: Random, daemon: Daemon) -> None:
        self.scene = scene
        self.cluster = scene.cluster
        self.project = scene.project
        self.random = random
        self.daemon = daemon
        self._departed: list[Worker] = []
        self._serials = count()

    def end(self) -> None:
        self.scene.clear_faults()
        self.delete_departed_servers()

    def delete_departed_servers(self) -> None:
        """The running server of a Node that the daemon did not see leave rightly keeps its route."""
        self.project.delete(*(worker.server for worker in self._departed))
        self._departed.clear()

    def join_node(self) -> object:
        name = f"{self.scene.prefix}node-{next(self._serials)}"
        ports = self.random.choice(("one port", "two ports", "a trunk"))
        if ports == "one port":
            self.scene.join(name)
        else:
            self.scene.join_with_two_ports(name, as_trunk=ports == "a trunk")
        return f"{name} with {ports}"

    def disturb_node(self) -> object:
        """Spares worker-0, so that no pool is ever rightly empty."""
        scene = self.scene
        names = [name for name in scene.workers if name != f"{scene.prefix}worker-0"]
        if not names:
            return self.join_node()
        name = self.random.choice(names)
        how = self.random.choice(("exclude", "include", "taint", "stop or start", "delete", "lose server"))
        # A Node that was never matched to its server is rightly kept for ever.
        if how == "lose server" and scene.site.is_cut_off and not self.cluster.initialised(name):
            how = "delete"
        if how == "delete":
            self._departed.append(scene.workers.pop(name))
            self.cluster.delete_node(name)
        elif how == "lose server":
            scene.world.until(f"{name} is initialised", lambda: self.cluster.initialised(name))
            scene.lose_server(name)
        elif how == "taint":
            self.cluster.set_taint(name, DISRUPTED, DISRUPTED not in self.cluster.taints(name))
        elif how == "stop or start":
            how = self._stop_or_start(scene.workers[name])
        else:
            self.cluster.patch_node(name, {"metadata": {"labels": {EXCLUDED: "" if how == "exclude" else None}}})
        return f"{how} {name}"

    def _stop_or_start(self, worker: Worker) -> str:
        if self.project.nova.get(f"/servers/{worker.server.id}")["server"]["status"] == "SHUTOFF":
            self.project.start(worker.server)
            self.cluster.set_ready(worker.name, True)
            return "start"
        # A Node whose kubelet was never heard rightly gets no route.
        if self.cluster.condition(self.cluster.node(worker.name), "NetworkUnavailable").get("status") != "False":
            return "leave running"
        self.project.stop(worker.server)
        self.cluster.set_ready(worker.name, False)
        return "stop"

    def drift(self) -> object:
        # Both draws are made whatever exists, so that timing does not shift the later choices.
        drift = self.random.choice(Drifts(self.scene).all())
        position = self.random.random()
        if not drift.candidates:
            return f"{drift.name}, of which there is none"
        target = drift.candidates[int(position * len(drift.candidates))]
        try:
            drift.apply(target)
        except ApiError:
            # Octavia refuses while it is busy.
            return f"{drift.name}, refused"
        return f"{drift.name} {target.get('floating_ip_address') or target.get('name') or target.get('id') or target}"

    def cloud_fault(self) -> object:
        failure = self.random.choice(_FAULTS)
        service = self.random.choice(("nova", "neutron", "octavia"))
        affected_calls = self.random.choice(({"writes": True}, {"service": service}))
        fault = failure | affected_calls
        self.scene.inject(skip=self.random.randrange(3), times=self.random.randint(1, 3), **fault)
        return fault

    def kubernetes_fault(self) -> object:
        proxy = self.scene.proxies[self.daemon]
        if self.random.random() < 0.3:
            return f"{proxy.expire_watches()} watches expire"
        return proxy.add(Rule(OBJECT_WRITES, "error", applied=self.random.random() < 0.5, times=2))

    def crash(self) -> object:
        self.daemon.kill()
        self.daemon.start()
        return self.daemon.name
