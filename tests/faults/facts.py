"""What a scenario did that the logs do not show."""

from dataclasses import dataclass, field

from .bystanders import Bystanders
from .service_log import ServiceLog


@dataclass
class Facts:
    bystanders: Bystanders
    service_log: ServiceLog
    is_ovn: bool = False
    servers: dict[str, str] = field(default_factory=dict)
    """The id of the server behind each Node that ever joined."""
    twin_servers: set[str] = field(default_factory=set)
    """The ids of the servers behind a twin cluster's own Nodes."""
    spares: set[str] = field(default_factory=set)
    """The ids of the floating IPs and ports that a user made for Services to name."""
    doubtful_ids: set[str] = field(default_factory=set)
    """The Services whose `load-balancer-id` a user wrote, or left there while the Service had another type."""
    delays: list[tuple[float, float]] = field(default_factory=list)
    """From when to when a daemon was held up on its way to Kubernetes."""
