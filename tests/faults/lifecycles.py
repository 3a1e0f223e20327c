"""The life of a load balancer and of a Node, in stages. A stage is what a user does. It waits for no daemon.

A lifecycle ends where it began, so that a scenario can repeat it. Node ports are fixed, so that two runs end alike.
"""

from collections.abc import Callable
from itertools import count

from harness import Json, tls_secrets
from harness.balancers import QUICK_PROBES

from .scene import Scene
from .services import INTERNAL, PREFIX, PROVIDER, REPLACE, TLS_SECRET

Stage = Callable[[Scene], object]
_RANGES = ["192.0.2.0/24"]
_serials = count()
_FIRST_CERTIFICATE = tls_secrets.issue("shop.example")
_RENEWED_CERTIFICATE = tls_secrets.issue("shop.example")


def _port(port: int, node_port: int, protocol: str = "TCP") -> Json:
    return {"name": f"{protocol.lower()}-{port}", "port": port, "nodePort": node_port, "protocol": protocol}


def create_service(scene: Scene) -> None:
    scene.cluster.add_service("web", [_port(80, 30010), _port(53, 30011, "UDP")])


def change_service(scene: Scene) -> None:
    """Drops a listener, adds one, and replaces the pool of a third."""
    annotations = {PREFIX + "proxy-protocol": "v2", PREFIX + "enable-health-monitor": "true"}
    scene.cluster.edit_service(
        "web", [_port(80, 30012), _port(443, 30013)], annotations, loadBalancerSourceRanges=_RANGES
    )


def add_sharer(scene: Scene) -> None:
    key = PREFIX + "load-balancer-id"
    shared = {key: scene.cluster.service("web")["metadata"]["annotations"][key]}
    scene.cluster.add_service("guarded", [_port(8080, 30014)], shared, loadBalancerSourceRanges=_RANGES)


def delete_owner(scene: Scene) -> None:
    scene.cluster.delete_service("web")


def delete_sharer(scene: Scene) -> None:
    scene.cluster.delete_service("guarded")


def add_node(scene: Scene) -> None:
    scene.join(f"visitor-{next(_serials)}")


def _added_node(scene: Scene) -> str:
    return next(name for name in scene.workers if name.startswith("visitor"))


def delete_server_of_node(scene: Scene) -> None:
    scene.lose_server(_added_node(scene))


def delete_node(scene: Scene) -> None:
    """Its server lives on, and must lose its route, address pair and security group."""
    scene.cluster.delete_node(_added_node(scene))


def stop_server_and_delete_node(scene: Scene) -> None:
    """The server is stopped first, so even a daemon that never heard its kubelet must clean up after it."""
    scene.project.stop(scene.workers[_added_node(scene)].server)
    delete_node(scene)


def delete_server_without_node(scene: Scene) -> None:
    scene.project.delete(scene.workers.pop(_added_node(scene)).server)


def create_internal_service(scene: Scene) -> None:
    scene.cluster.add_service("internal", [_port(5432, 30015)], {INTERNAL: "true"})


def delete_internal_service(scene: Scene) -> None:
    scene.cluster.delete_service("internal")


def create_service_with_tls(scene: Scene) -> None:
    scene.put_certificate("shop", _FIRST_CERTIFICATE)
    scene.cluster.add_service("web", [_port(443, 30016)], {TLS_SECRET: "shop"})


def renew_certificate(scene: Scene) -> None:
    scene.put_certificate("shop", _RENEWED_CERTIFICATE)


def create_replaceable_service(scene: Scene) -> None:
    annotations = {REPLACE: "true"} | QUICK_PROBES
    scene.cluster.add_service("web", [_port(80, 30017)], annotations, loadBalancerSourceRanges=_RANGES)


def move_to_ovn(scene: Scene) -> None:
    scene.cluster.edit_service("web", annotations={PROVIDER: "ovn"})


LIFECYCLES: dict[str, list[Stage]] = {
    "load-balancer": [create_service, change_service, add_sharer, delete_owner, delete_sharer],
    "certificate": [create_service_with_tls, renew_certificate, delete_owner],
    "replacement": [create_replaceable_service, move_to_ovn, delete_owner],
    "node": [
        create_internal_service,
        add_node,
        delete_server_of_node,
        add_node,
        stop_server_and_delete_node,
        delete_server_without_node,
        delete_internal_service,
    ],
}
