"""The incident in the middle of a history: a copy of the cluster, a wrong identity or the wrong credentials.

Users go on editing while it lasts, and each incident is put right before it returns.
"""

from collections.abc import Callable
from functools import partial
from random import Random

from harness import Daemon, Sections

from ..scene import Scene
from .actions import Action, log, perform_all
from .cluster_copy import ClusterCopy
from .users import Users

_WRONG_CLUSTER_ID = "--cluster-id=mistaken"


class Incidents:
    def __init__(self, scene: Scene, random: Random, daemon: Daemon, conf: Sections, users: list[Users]) -> None:
        """`users` has those of each cloud."""
        self.scene = scene
        self.world = scene.world
        self.random = random
        self.daemon = daemon
        self.conf = conf
        self.users = users[0]
        self._users_by_cloud = users

    def for_seed(self, seed: int) -> Action:
        # A copy costs a second control plane, so it is rarer.
        by_remainder = {
            0: self.nothing,
            1: self.clone,
            2: self.wrong_project,
            3: self.restore,
            4: self.wrong_cluster_id,
            5: self.stale_clone,
            6: self.wrong_project_at_start,
            7: self.dry_run,
            8: self.wrong_project,
            9: self.wrong_cluster_id,
            10: self.wrong_project_at_start,
        }
        return by_remainder[seed % len(by_remainder)]

    def nothing(self) -> None:
        pass

    def _some_edits(self, count: int) -> list[Action]:
        return self.random.sample([edit for users in self._users_by_cloud for edit in users.all_edits()], count)

    def _service_names(self) -> list[str]:
        return [name for users in self._users_by_cloud for name in users.names]

    def _restart(self) -> None:
        self.daemon.kill()
        self.daemon.start()

    # A copy of the cluster

    def clone(self) -> None:
        self._run_copy(partial(ClusterCopy.cloned, self.scene, self.conf, unknown=False))

    def stale_clone(self) -> None:
        self._run_copy(partial(ClusterCopy.cloned, self.scene, self.conf, unknown=True))

    def restore(self) -> None:
        self._run_copy(partial(ClusterCopy.restored, self.scene, self.conf, self._service_names()))

    def _run_copy(self, make_copy: Callable[[], ClusterCopy]) -> None:
        """There is no drift meanwhile: nothing shows whose a load balancer is once its members are deleted."""
        for scene in self.scene.with_further:
            scene.clear_faults()
        self.world.until("all load balancers have members", self._all_have_members)
        self.world.until("no route is half removed", self._no_removal_has_begun)
        copy = make_copy()
        names = self.random.sample(self._service_names(), min(4, len(self._service_names())))
        self.world.until("the copy's daemon has begun", copy.daemon.refreshes)

        actions: list[Action] = [partial(copy.edit_service, self.random, name) for name in names[:2]]
        actions += [partial(copy.delete_service, name) for name in names[2:]]
        actions += self._some_edits(2)
        self.random.shuffle(actions)
        perform_all([*actions, copy.exclude_node, copy.delete_node], self.random)
        self.world.await_refreshes(1, copy.daemon)
        copy.tear_down()

    def _all_have_members(self) -> bool:
        clouds = [
            scene.site.simulator.get("/state", table=["loadbalancers", "pools"]) for scene in self.scene.with_further
        ]
        all_have_pools = all(balancer["pools"] for cloud in clouds for balancer in cloud["loadbalancers"])
        return all_have_pools and all(pool["members"] for cloud in clouds for pool in cloud["pools"])

    def _no_removal_has_begun(self) -> bool:
        """A copy would rightly finish it, as the original does after a restart."""
        clouds = [scene.site.simulator.get("/state", table=["ports"]) for scene in self.scene.with_further]
        return not any(
            tag.startswith("occm.rm=") for cloud in clouds for port in cloud["ports"] for tag in port["tags"]
        )

    # A dry run

    def dry_run(self) -> None:
        beside = self.scene.daemon("--dry-run", conf=self.conf)
        log("started a dry run")
        perform_all([self.users.add_service, *self._some_edits(5)], self.random)
        self.world.await_refreshes(2, beside)
        beside.stop()
        assert not beside.cloud_writes() and not beside.kubernetes_writes(), "the dry run wrote"
        log("ended the dry run")

    # A wrong identity

    def wrong_cluster_id(self) -> None:
        self.daemon.flags.append(_WRONG_CLUSTER_ID)
        self._restart()
        log(f"restarted with {_WRONG_CLUSTER_ID}")
        perform_all([self.users.add_service, *self._some_edits(3)], self.random)
        self.world.await_refreshes(1, self.daemon)
        self.daemon.flags.remove(_WRONG_CLUSTER_ID)
        self._restart()
        log(f"restarted without {_WRONG_CLUSTER_ID}")

    # Another project's credentials

    def wrong_project(self) -> None:
        self._visit_other_project(restart=False)

    def wrong_project_at_start(self) -> None:
        self._visit_other_project(restart=True)

    def _visit_other_project(self, *, restart: bool) -> None:
        """There every server and load balancer seems gone, while a Node is silent and Services come and go."""
        users = self.random.choice(self._users_by_cloud) if self.scene.further else self.users
        scene = users.scene
        if scene.site.is_cut_off:
            scene.clear_faults()
        project = scene.project
        other_project = self.world.new_project(project.cloud)
        right_conf = self.daemon.cloud_conf.read_text()
        wrong_conf = right_conf
        for key in ("id", "secret"):
            wrong_conf = wrong_conf.replace(project.credential[key], other_project.credential[key])
        silent_node = list(scene.workers)[-1]

        self.scene.cluster.set_ready(silent_node, False)
        self._use_credentials(scene, wrong_conf, other_project.id, restart=restart)
        perform_all([users.delete_service, users.add_service, *self._some_edits(2)], self.random)
        self.world.await_refreshes(1, self.daemon)
        self._use_credentials(scene, right_conf, project.id, restart=self.random.random() < 0.5)
        self.scene.cluster.set_ready(silent_node, True)

    def _use_credentials(self, scene: Scene, conf: str, project_id: str, *, restart: bool) -> None:
        calls_before = len(scene.project.cloud.requests())
        self.daemon.write_cloud_conf(conf)
        if restart:
            self._restart()

        def are_in_use() -> bool:
            calls = scene.site.simulator.get("/requests", since=calls_before)
            own_calls = [call for call in calls if self.daemon.user_agent in call["user_agent"]]
            return any(call.get("project_id") == project_id for call in own_calls)

        self.world.until("the daemon uses the new credentials", are_in_use)
        log(f"in project {project_id} of {scene.site.name}, {'after a restart' if restart else 'live'}")
