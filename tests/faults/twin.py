"""A second cluster with the original's identity, its daemon, and what people do there in a drill."""

from contextlib import suppress
from random import Random
from typing import Any

from harness import ApiError, Cluster, Json, Sections, Worker, clone

from . import services
from .end_state import EXCLUDED
from .exposure import PARTNER
from .recording import Recording
from .scene import Scene
from .snapshot import Snapshot
from .users import NAMESPACES

_RESTORED_FIELDS = ("type", "sessionAffinity", "loadBalancerIP", "loadBalancerSourceRanges")


class Twin:
    def __init__(self, scene: Scene, cluster: Cluster, workers: list[Worker], conf: Sections, *flags: str) -> None:
        self.scene, self.cluster, self.workers = scene, cluster, workers
        self.daemon = scene.daemon(*flags, conf=conf, cluster=cluster)

    @classmethod
    def cloned(cls, scene: Scene, conf: Sections, *, unknown: bool) -> "Twin":
        cluster = clone.copy(scene.world, unknown=unknown)
        for namespace in NAMESPACES[1:]:
            cluster.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespace}})
        return cls(scene, cluster, [], conf)

    @classmethod
    def restored(cls, scene: Scene, conf: Sections, names: list[str]) -> "Twin":
        cluster = scene.world.new_cluster()
        workers = scene.world.join("drill-0", "drill-1", cluster=cluster)
        scene.facts.twin_servers |= {worker.server.id for worker in workers}
        for name in names:
            backup = scene.cluster.service(name)
            spec = {key: backup["spec"][key] for key in _RESTORED_FIELDS if key in backup["spec"]}
            ports = [f"{port}/{protocol}" for protocol, port in services.ports(backup)]
            cluster.add_service(name, ports, backup["metadata"].get("annotations"), **spec)
        identity = scene.cluster.service("kubernetes")["metadata"]["uid"]
        return cls(scene, cluster, workers, conf, f"--cluster-id={identity}")

    def edit_service(self, random: Random, name: str) -> str:
        edits: list[dict[str, Any]] = [
            {"ports": [7000]},
            {"annotations": {services.INTERNAL: "true"}},
            {"type": "LoadBalancer", "loadBalancerSourceRanges": [PARTNER]},
            {"type": "NodePort", "loadBalancerSourceRanges": None},
        ]
        self.cluster.edit_service(name, **(edit := random.choice(edits)))
        return f"{name} {edit}"

    def delete_service(self, name: str) -> str:
        self.cluster.delete_service(name)
        return name

    def exclude_node(self) -> str:
        name = self.workers[0].name if self.workers else "worker-0"
        self.cluster.patch_node(name, {"metadata": {"labels": {EXCLUDED: ""}}})
        return name

    def delete_node(self) -> str:
        self.cluster.delete_node(name := self.workers[0].name if self.workers else "worker-0")
        return name

    def end(self) -> None:
        """Its operator removes its servers and what it has built. Their routes are left to the original."""
        world, project = self.scene.world, self.scene.project
        self.daemon.kill()
        self.cluster.heartbeats.close()
        made = Recording(world, self.scene.facts).made_by_twin

        def left(table: str) -> list[Json]:
            return [one for one in Snapshot.take(world).where(table) if one["id"] in made]

        def are_balancers_gone() -> bool:
            for balancer in (balancers := left("loadbalancers")):
                # Octavia refuses while it is busy.
                with suppress(ApiError):
                    project.octavia.delete(f"/loadbalancers/{balancer['id']}", cascade=True)
            return not balancers

        world.until("the twin's load balancers are gone", are_balancers_gone)
        project.delete(*(worker.server for worker in self.workers))
        for table in ("floatingips", "security_groups"):
            for record in left(table):
                # One that the original has taken up stays, for the end state to judge.
                with suppress(ApiError):
                    project.neutron.delete(f"/{table.replace('_', '-')}/{record['id']}")
