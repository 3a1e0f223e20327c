"""A copy of the cluster that runs beside the original, as in a disaster recovery drill, and what people do there.

It has the original's identity, its Services and a daemon of its own. A clone also has the original's Node objects,
while a restored backup has servers of its own.
"""

from contextlib import suppress
from random import Random
from typing import Any

from harness import ApiError, Cluster, Json, Sections, Worker, clone
from harness.cluster import EXCLUDED

from .. import services
from ..checks.exposure import PARTNER
from ..recording import Recording
from ..scene import Scene
from ..snapshot import Snapshot
from .users import OTHER_NAMESPACES

_RESTORED_FIELDS = ("type", "sessionAffinity", "loadBalancerIP", "loadBalancerSourceRanges")


class ClusterCopy:
    def __init__(self, scene: Scene, cluster: Cluster, workers: list[Worker], conf: Sections, *flags: str) -> None:
        self.scene = scene
        self.cluster = cluster
        self.workers = workers
        self.daemon = scene.daemon(*flags, conf=conf, cluster=cluster)
        self._first_node = workers[0].name if workers else "worker-0"

    @classmethod
    def cloned(cls, scene: Scene, conf: Sections, *, unknown: bool) -> "ClusterCopy":
        cluster = clone.copy(scene.world, unknown=unknown)
        for namespace in OTHER_NAMESPACES:
            cluster.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespace}})
        return cls(scene, cluster, [], conf)

    @classmethod
    def restored(cls, scene: Scene, conf: Sections, service_names: list[str]) -> "ClusterCopy":
        cluster = scene.world.new_cluster()
        workers = scene.world.join("drill-0", "drill-1", cluster=cluster)
        scene.truth.servers_of_copy |= {worker.server.id for worker in workers}
        for name in service_names:
            backup = scene.cluster.service(name)
            spec = {key: backup["spec"][key] for key in _RESTORED_FIELDS if key in backup["spec"]}
            ports = [f"{port}/{protocol}" for protocol, port in services.ports(backup)]
            cluster.add_service(name, ports, backup["metadata"].get("annotations"), **spec)
        cluster_id = scene.cluster.service("kubernetes")["metadata"]["uid"]
        return cls(scene, cluster, workers, conf, f"--cluster-id={cluster_id}")

    # Actions

    def edit_service(self, random: Random, name: str) -> str:
        edits: list[dict[str, Any]] = [
            {"ports": [7000]},
            {"annotations": {services.INTERNAL: "true"}},
            {"type": "LoadBalancer", "loadBalancerSourceRanges": [PARTNER]},
            {"type": "NodePort", "loadBalancerSourceRanges": None},
        ]
        edit = random.choice(edits)
        self.cluster.edit_service(name, **edit)
        return f"{name} {edit}"

    def delete_service(self, name: str) -> str:
        self.cluster.delete_service(name)
        return name

    def exclude_node(self) -> str:
        self.cluster.patch_node(self._first_node, {"metadata": {"labels": {EXCLUDED: ""}}})
        return self._first_node

    def delete_node(self) -> str:
        self.cluster.delete_node(self._first_node)
        return self._first_node

    # The end of the drill

    def tear_down(self) -> None:
        """Its operator removes its servers and what it has built. Their routes are left to the original."""
        self.daemon.kill()
        self.cluster.heartbeats.close()
        for scene in self.scene.with_further:
            self._tear_down_in(scene)

    def _tear_down_in(self, scene: Scene) -> None:
        world = scene.world
        project = scene.project
        created = Recording(world, scene.truth).created_by_copy()

        def remaining(table: str) -> list[Json]:
            return [record for record in Snapshot.take(scene.site).where(table) if record["id"] in created]

        accepted: set[str] = set()

        def delete_balancers() -> bool:
            balancers = remaining("loadbalancers")
            for balancer in balancers:
                # Octavia refuses while it is busy.
                with suppress(ApiError):
                    if balancer["id"] not in accepted:
                        project.octavia.delete(f"/loadbalancers/{balancer['id']}", cascade=True)
                        accepted.add(balancer["id"])
            return not balancers

        world.until("the copy's load balancers are gone", delete_balancers)
        if scene is self.scene:
            project.delete(*(worker.server for worker in self.workers))
        for record in remaining("secrets"):
            project.barbican.delete(f"/secrets/{record['id']}")
        for table, collection in (("floatingips", "/floatingips"), ("security_groups", "/security-groups")):
            for record in remaining(table):
                # One that the original has taken up stays, for the end state to judge.
                with suppress(ApiError):
                    project.neutron.delete(f"{collection}/{record['id']}")
