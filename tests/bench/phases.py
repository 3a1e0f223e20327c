"""One controller's way through the phases of a workload. Each phase builds on the ones before it.

A phase returns what it timed. The calls, writes and processor time that it cost are added around it.
"""

import json
import math
import sys
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import asdict
from pathlib import Path

from harness import Cluster, Json, Request
from harness.balancers import notes
from harness.cluster import EXCLUDED
from harness.world import LOAD_BALANCER_ID

from . import observers
from .neighbour import Neighbour
from .observers import Milestones
from .testbed import Testbed, in_parallel, pod_cidr
from .workloads import PORTS

# Phase, to quantity, to value. Infinite seconds mean that the phase did not finish.
Figures = dict[str, dict[str, float]]

_Phase = Callable[[], dict[str, float]]

_QUIET_SECONDS = 4
_LONGEST_WAIT_FOR_QUIET = 120
DRIFT_PATIENCE = 75


class Run:
    def __init__(self, testbed: Testbed, cluster: Cluster, go_binary: Path | None, flags: tuple[str, ...]) -> None:
        self.testbed = testbed
        self.cluster = cluster
        self.world = testbed.world
        self.workload = testbed.workload
        self.is_ours = go_binary is None
        self.daemon = testbed.new_daemon(cluster, go_binary, flags)
        self.nodes = Milestones(cluster, "nodes", initialised=observers.is_initialised, routed=observers.is_routed)
        self.services = Milestones(cluster, "services", addressed=observers.has_address)
        self.neighbour: Neighbour | None = None
        self.figures: Figures = {}
        self._cpu_before_restart = 0.0
        self._peak_before_restart = 0.0

    def measure(self) -> Figures:
        """Ends at the first phase that does not finish, since the later ones build on it. There is no total then."""
        # A new project resets the simulator's delays, so it comes first.
        other_tenant = self.world.new_project() if self.workload.workers else None
        self.testbed.slow_down()
        self.neighbour = Neighbour(other_tenant) if other_tenant else None
        self.daemon.start()
        self._until("it watches Nodes", lambda: any(call.verb == "watch" for call in self.daemon.kubernetes_calls()))
        self._await_quiet(time.time(), self.workload.patience)
        with closing(self.nodes), closing(self.services):
            for name, phase in self._phases().items():
                self.figures[name] = self._measure_phase(name, phase)
                progress = ", ".join(f"{key} {value:.4g}" for key, value in self.figures[name].items())
                print(f"  {name}: {progress}", file=sys.stderr)
                if self.figures[name].get("seconds") == math.inf and name != "drift":
                    break
            else:
                self.figures["total"] = self._costs()
        self.daemon.kill()
        if self.neighbour:
            self.neighbour.close()
        calls = (json.dumps(asdict(call)) + "\n" for call in self.daemon.requests())
        (self.daemon.dir / "calls.jsonl").write_text("".join(calls))
        return self.figures

    def _phases(self) -> dict[str, _Phase]:
        phases: dict[str, _Phase] = {"nodes": self._register_nodes, "services": self._create_services}
        if not self.workload.compares_layouts:
            phases["new_node"] = self._add_node
        if self.workload.workers:
            return phases | {"restart": self._restart}
        if self.workload.probes:
            phases["busy"] = self._initialise_while_busy
        phases["afterwards"] = lambda: self._rest(self.workload.afterwards)
        phases["idle"] = lambda: self._rest(self.workload.idle)
        phases["restart"] = self._restart
        if self.workload.compares_layouts:
            return phases
        phases["drift"] = self._drift
        if self.is_ours:
            phases["heartbeats"] = self._heartbeats
        return phases

    def _measure_phase(self, name: str, phase: _Phase) -> dict[str, float]:
        before = self._costs()
        began = time.time()
        try:
            result = phase()
        except TimeoutError:
            result = {"seconds": math.inf}
        else:
            # A controller whose routine calls never pause has finished the phase all the same.
            if name != "idle":
                with suppress(TimeoutError):
                    self._await_quiet(0, _LONGEST_WAIT_FOR_QUIET)
        costs = {key: value - before[key] for key, value in self._costs().items()}
        slowdown = self.neighbour.slowdown(self.daemon.requests(), began) if self.neighbour else {}
        return costs | slowdown | result

    def _costs(self) -> dict[str, float]:
        calls = self.daemon.requests()
        return {
            "calls": len(calls),
            "cloud_writes": sum(call.is_write for call in calls),
            "kubernetes_writes": len(self.daemon.kubernetes_writes()),
            "cpu": self._cpu_before_restart + observers.cpu_seconds(self.daemon),
            "simulator_cpu": self.testbed.simulators_cpu_seconds(),
            "memory": max(self._peak_before_restart, observers.peak_mebibytes(self.daemon)),
        }

    def _until(self, what: str, check: Callable[[], object]) -> None:
        self.world.until(what, check, self.workload.patience)

    def _await_quiet(self, since: float, patience: float) -> float:
        """Waits for a pause in its calls to OpenStack, and returns the time of the last one after `since`."""
        deadline = time.time() + patience
        while time.time() < deadline:
            last = max([since, *(call.time for call in self.daemon.requests()[-20:])])
            left = last + _QUIET_SECONDS - time.time()
            if left <= 0 and self.testbed.all_active():
                return last
            time.sleep(max(left, 1))
        raise TimeoutError("its calls never pause")

    def _register(self, number: int, name: str, labels: dict[str, str] | None = None) -> None:
        groups = self.workload.groups
        group = number % groups if groups and number < self.workload.nodes else 0
        cidr = pod_cidr(number)
        # Renewing thousands of Leases would take the processor that is being measured.
        self.cluster.add_node(name, pod_cidrs=[cidr], labels={"group": str(group)} | (labels or {}), kubelet=False)

    def _all_reach(self, reached: dict[str, float], count: int, began: float) -> dict[str, float]:
        self._until(f"{count} objects are done", lambda: len(reached) >= count)
        return {"seconds": max(reached.values()) - began}

    def _register_nodes(self) -> dict[str, float]:
        began = time.time()
        count = self.workload.nodes
        in_parallel(lambda number: self._register(number, f"node-{number}"), range(count))
        return self._all_reach(self.nodes.reached["routed"], count, began)

    def _create_services(self) -> dict[str, float]:
        def create(number: int) -> None:
            group = self.workload.group_of_service(number)
            annotations = {} if group is None else {"node-selector": f"group={group}"}
            if cloud := self.testbed.cloud_of(number):
                annotations["cloud"] = cloud
            self.cluster.add_service(f"app-{number}", PORTS, notes(annotations))

        began = time.time()
        in_parallel(create, range(self.workload.services))
        return self._all_reach(self.services.reached["addressed"], self.workload.services, began)

    def _await_member_writes(self, since: float, pools: int) -> None:
        def is_member_write(call: Request) -> bool:
            return call.time >= since and call.is_write and call.path.endswith("/members") and 200 <= call.status < 300

        def written_pools() -> set[str]:
            return {call.path for call in self.daemon.requests() if is_member_write(call)}

        self._until("each pool was written", lambda: len(written_pools()) >= pools)
        self._until("every load balancer is ACTIVE", self.testbed.all_active)

    def _pools_holding(self, address: str) -> int:
        octavia = self.testbed.project.octavia
        members: list[Json] = []

        def look_in(pool: Json) -> None:
            members.extend(octavia.list(f"/pools/{pool['id']}/members", address=address))

        in_parallel(look_in, octavia.list("/pools", fields="id"))
        return len(members)

    def _add_node(self) -> dict[str, float]:
        began = time.time()
        server = self.testbed.servers[-1]
        pools = self.workload.services_of_a_new_node * len(PORTS)
        self._register(self.workload.nodes, server.name)
        self._await_member_writes(began, pools)
        seconds = time.time() - began
        if self._pools_holding(server.ipv4) != pools:
            # The writes were sent before the Node had an address, so only looking tells when it is in.
            self._until("the Node is in every pool", lambda: self._pools_holding(server.ipv4) == pools)
            self._until("every load balancer is ACTIVE", self.testbed.all_active)
            seconds = time.time() - began
        return {"seconds": seconds}

    def _initialise_while_busy(self) -> dict[str, float]:
        """One Node sets the load balancers to work. The timed ones, just booted, come ten a second and join no pool."""
        project = self.testbed.project
        first = self.workload.nodes + 1
        joiner, *probes = project.boot_all([f"late-{number}" for number in range(self.workload.probes + 1)])
        registered: dict[str, float] = {}
        self._register(first, joiner.name)
        self._until("a load balancer is busy", lambda: not self.testbed.all_active())
        start = time.time()
        for number, probe in enumerate(probes):
            time.sleep(max(0, start + number / 10 - time.time()))
            registered[probe.name] = time.time()
            self._register(first + 1 + number, probe.name, {EXCLUDED: ""})
        self._until("the Nodes are routed", lambda: registered.keys() <= self.nodes.reached["routed"].keys())
        # Nothing waits for the first Node to be in every pool, as the Go controller does not always get that far.
        waits = sorted(self.nodes.reached["initialised"][name] - at for name, at in registered.items())
        percentile_99 = waits[math.ceil(0.99 * len(waits)) - 1]
        return {"seconds": percentile_99}

    def _rest(self, seconds: float) -> dict[str, float]:
        time.sleep(seconds)
        return {}

    def _restart(self) -> dict[str, float]:
        costs = self._costs()
        self._cpu_before_restart = costs["cpu"]
        self._peak_before_restart = costs["memory"]
        self.daemon.stop()
        began = time.time()
        self.daemon.start()

        def has_asked_octavia() -> bool:
            return any(call.time > began and "lbaas" in call.path for call in self.daemon.requests())

        self._until("it asks Octavia", has_asked_octavia)
        return {"seconds": self._await_quiet(began, self.workload.patience) - began}

    def _drift(self) -> dict[str, float]:
        """Right after the restart has read everything, which is the worst moment for a periodic check."""
        octavia = self.testbed.project.octavia
        balancer_id = self.cluster.service("app-0")["metadata"]["annotations"][LOAD_BALANCER_ID]
        pool = octavia.list("/pools", loadbalancer_id=balancer_id)[0]
        path = f"/pools/{pool['id']}/members"
        member = octavia.get(path, limit=1)["members"][0]
        began = time.time()
        octavia.delete(f"{path}/{member['id']}")

        def repairs() -> list[Request]:
            return [call for call in self.daemon.cloud_writes() if call.time > began and call.path.endswith(path)]

        first_repair = self.world.until("the member is put back", repairs, DRIFT_PATIENCE)[0]
        return {"seconds": first_repair.time - began}

    def _heartbeats(self) -> dict[str, float]:
        """The least of three tries, since a periodic refresh may fall into one."""
        names = [f"node-{number}" for number in range(min(100, self.workload.nodes))]
        added = []
        for _ in range(3):
            before = observers.queued(self.daemon)
            in_parallel(self.cluster.send_heartbeat, names)
            time.sleep(1.5)
            added.append(observers.queued(self.daemon) - before)
        return {"plans": min(added)}
