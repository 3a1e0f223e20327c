"""What a scenario set up or did that the logs do not show. Scenarios write it, and checks only read it."""

from dataclasses import dataclass, field

from .foreign import ForeignResources
from .sites import Site


@dataclass
class GroundTruth:
    """Of one cloud."""

    site: Site
    foreign: ForeignResources
    is_ovn: bool = False
    server_of_node: dict[str, str] = field(default_factory=dict)
    """The id of the server behind each Node that ever joined."""
    servers_of_copy: set[str] = field(default_factory=set)
    """The ids of the servers that a copy of the cluster has to itself."""
    user_provided: set[str] = field(default_factory=set)
    """The ids of the floating IPs and ports that a user made for Services to name."""
    services_with_unverified_id: set[str] = field(default_factory=set)
    """The Services whose `load-balancer-id` a user wrote, or left there while the Service had another type."""
    certificate_digest: str = ""
    """Of the certificate that the TLS Secrets hold now."""
    keys: set[str] = field(default_factory=set)
    """A line of each private key that they have held."""
    kubernetes_delays: list[tuple[float, float]] = field(default_factory=list)
    """From when to when a daemon was held up on its way to Kubernetes."""
