"""A second tenant of the cloud, who keeps one call under way to Neutron and one to Octavia and times them."""

import math
import statistics
import threading
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from harness import Project, Request

# A second in which the controller makes fewer calls to a service is no burst.
_CALLS_IN_A_BUSY_SECOND = 10


@dataclass(frozen=True)
class _TimedCall:
    service: str
    began: float
    seconds: float


class Neighbour:
    def __init__(self, project: Project) -> None:
        self._calls: list[_TimedCall] = []
        self._stopped = threading.Event()
        reads: dict[str, Callable[[], object]] = {
            "neutron": lambda: project.neutron.get(f"/routers/{project.router_id}"),
            "octavia": lambda: project.octavia.get("/loadbalancers"),
        }
        self._threads = [threading.Thread(target=self._repeat, args=entry, daemon=True) for entry in reads.items()]
        for read in reads.values():
            read()
        for thread in self._threads:
            thread.start()

    def close(self) -> None:
        self._stopped.set()
        for thread in self._threads:
            thread.join()

    def _repeat(self, service: str, read: Callable[[], object]) -> None:
        while not self._stopped.is_set():
            began = time.time()
            read()
            self._calls.append(_TimedCall(service, began, time.time() - began))

    def slowdown(self, controllers_calls: list[Request], since: float) -> dict[str, float]:
        """Its latency during the controller's bursts after `since`, as a multiple of that with no burst."""
        per_second = Counter((call.service, int(call.time)) for call in controllers_calls)
        undisturbed = []
        disturbed = []
        for call in self._calls:
            competing = per_second[call.service, int(call.began)]
            if competing == 0:
                undisturbed.append(call.seconds)
            elif competing >= _CALLS_IN_A_BUSY_SECOND and call.began >= since:
                disturbed.append(call.seconds)
        if len(disturbed) < 2:
            return {"median_slowdown": math.nan, "tail_slowdown": math.nan}
        usual = statistics.median(undisturbed)
        percentiles = statistics.quantiles(disturbed, n=100, method="inclusive")
        return {"median_slowdown": percentiles[49] / usual, "tail_slowdown": percentiles[94] / usual}
