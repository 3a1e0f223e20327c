"""What a scenario works with. See ../README.md."""

from .cloud import Request
from .cloud_conf import Sections
from .cluster import Cluster, KubernetesCall
from .daemon import Daemon
from .project import Network, Project, Server
from .relay import Relay
from .rest import ApiError, Json
from .world import Worker, World

__all__ = [
    "ApiError",
    "Cluster",
    "Daemon",
    "Json",
    "KubernetesCall",
    "Network",
    "Project",
    "Relay",
    "Request",
    "Sections",
    "Server",
    "Worker",
    "World",
]
