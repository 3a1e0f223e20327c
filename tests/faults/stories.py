"""Sequences of acts that end where they began, so that one scene can play them again and again."""

from collections.abc import Callable
from itertools import count

from harness import Json

from .scene import Scene
from .services import INTERNAL, PREFIX

Act = Callable[[Scene], object]
_RANGES = ["192.0.2.0/24"]
_serials = count()


def _port(port: int, node_port: int, protocol: str = "TCP") -> Json:
    return {"name": f"{protocol.lower()}-{port}", "port": port, "nodePort": node_port, "protocol": protocol}


def create(scene: Scene) -> None:
    scene.cluster.add_service("web", [_port(80, 30010), _port(53, 30011, "UDP")])


def change(scene: Scene) -> None:
    """Drops a listener, adds one, and replaces the pool of a third."""
    annotations = {PREFIX + "proxy-protocol": "v2", PREFIX + "enable-health-monitor": "true"}
    scene.cluster.edit_service(
        "web", [_port(80, 30012), _port(443, 30013)], annotations, loadBalancerSourceRanges=_RANGES
    )


def share(scene: Scene) -> None:
    key = PREFIX + "load-balancer-id"
    shared = {key: scene.cluster.service("web")["metadata"]["annotations"][key]}
    scene.cluster.add_service("guarded", [_port(8080, 30014)], shared, loadBalancerSourceRanges=_RANGES)


def owner_leaves(scene: Scene) -> None:
    scene.cluster.delete_service("web")


def last_user_leaves(scene: Scene) -> None:
    scene.cluster.delete_service("guarded")


def node_joins(scene: Scene) -> None:
    scene.join(f"visitor-{next(_serials)}")


def _visitor(scene: Scene) -> str:
    return next(name for name in scene.workers if name.startswith("visitor"))


def server_is_deleted(scene: Scene) -> None:
    scene.lose_server(_visitor(scene))


def node_is_deleted(scene: Scene) -> None:
    """Its server lives on, and must lose its route, address pair and security group."""
    scene.cluster.delete_node(_visitor(scene))


def node_is_retired(scene: Scene) -> None:
    """The server is stopped first, so even a daemon that never heard its kubelet must clean up after it."""
    scene.project.stop(scene.workers[_visitor(scene)].server)
    node_is_deleted(scene)


def spare_server_is_deleted(scene: Scene) -> None:
    scene.project.delete(scene.workers.pop(_visitor(scene)).server)


def create_internal(scene: Scene) -> None:
    scene.cluster.add_service("internal", [_port(5432, 30015)], {INTERNAL: "true"})


def delete_internal(scene: Scene) -> None:
    scene.cluster.delete_service("internal")


STORIES: dict[str, list[Act]] = {
    "load-balancer": [create, change, share, owner_leaves, last_user_leaves],
    "node": [
        create_internal,
        node_joins,
        server_is_deleted,
        node_joins,
        node_is_retired,
        spare_server_is_deleted,
        delete_internal,
    ],
}
