"""The sizes that are measured, and the controllers that they are measured on."""

from dataclasses import dataclass

OURS = "This controller"
GO_DEFAULTS = "Go, defaults"
GO_TUNED = "Go, tuned"
ONE_CLOUD = "One cloud"
TEN_CLOUDS = "Ten clouds"
LAYOUTS = {TEN_CLOUDS: 10, ONE_CLOUD: 1}
TUNING = ("--concurrent-service-syncs=20", "--concurrent-node-syncs=20", "--kube-api-qps=200", "--kube-api-burst=400")


@dataclass(frozen=True)
class Workload:
    name: str
    real: bool
    nodes: int
    services: int
    other_servers: int = 0
    pool_size: int = 0
    """If set, all but `WIDE_SERVICES` Services select about this many Nodes."""
    probes: int = 0
    """Nodes whose initialisation is timed while the load balancers are busy."""
    workers: int | None = None
    """If set, each service has only so many, and a second tenant times its own calls."""
    soak: float = 0
    """If set, this controller alone runs for so many seconds of churn, in place of the phases."""
    compares_layouts: bool = False
    """Runs this controller alone, once on each of `LAYOUTS`. Each Service selects the same Nodes in both."""
    create_delay: float = 15
    update_delay: float = 2
    latency: float = 0.02
    afterwards: float = 55
    """Longer than a refresh period, so that what a change leaves to the next refresh does not count as idle."""
    idle: float = 300
    patience: float = 600
    """For each phase."""

    @property
    def groups(self) -> int:
        if self.compares_layouts:
            return LAYOUTS[TEN_CLOUDS]
        return max(1, self.nodes // self.pool_size) if self.pool_size else 0

    def group_of_service(self, number: int) -> int | None:
        is_wide = number < WIDE_SERVICES and not self.compares_layouts
        return number % self.groups if self.groups and not is_wide else None

    @property
    def services_of_a_new_node(self) -> int:
        """A new Node joins group 0."""
        return sum(self.group_of_service(number) in (None, 0) for number in range(self.services))


WIDE_SERVICES = 10
PORTS = (80, 443)
WORKLOADS = {
    "real": Workload("real", True, nodes=40, services=15, latency=0, patience=3600),
    "simulated": Workload("simulated", False, nodes=500, services=100, probes=100),
    "large": Workload("large", False, nodes=5000, services=1000, other_servers=10_000, pool_size=100, probes=100),
    "clouds": Workload("clouds", False, nodes=500, services=100, compares_layouts=True, idle=120),
    "neighbour": Workload("neighbour", False, nodes=200, services=50, latency=0.1, workers=8),
    "soak": Workload("soak", False, nodes=100, services=20, create_delay=5, update_delay=0.5, soak=7200),
}
