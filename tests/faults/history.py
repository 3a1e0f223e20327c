"""A random history of edits, outside drift and faults. The seed fixes the choices, though not the daemon's timing."""

import time
from collections.abc import Callable
from functools import partial
from random import Random

from harness import Sections

from .disturbances import Disturbances
from .recording import clock
from .scene import Scene
from .twin import Twin
from .users import Users

Move = Callable[[], object]

# The seeds that `make test` runs. Each has another episode and plays every kind of move.
THOROUGH_SEEDS = range(1, 7)
_MOVES = 24


class History:
    """Plays moves in a random order, with one episode in between."""

    def __init__(self, scene: Scene, seed: int) -> None:
        self.scene, self.world, self.random = scene, scene.world, Random(seed)
        self.is_thorough = seed in THOROUGH_SEEDS
        is_ovn = scene.facts.is_ovn = seed % 3 == 0
        self.conf: Sections = {"LoadBalancer": {"lb-provider": "ovn" if is_ovn else "amphora"}}
        self.daemon = scene.daemon(conf=self.conf, proxied=True)
        self.users = Users(scene, self.random, is_ovn)
        self.disturbances = Disturbances(scene, self.random, self.daemon)
        # A twin costs a second control plane, so it is rarer.
        episodes = [
            self.clone,
            self.rotate,
            self.restore,
            self.wrong_cluster_id,
            self.stale_clone,
            self.rotate_at_start,
        ]
        episodes += [self.no_episode, self.rotate, self.wrong_cluster_id, self.rotate_at_start, self.no_episode]
        self.episode = episodes[(seed - 1) % len(episodes)]
        print(f"provider {'ovn' if is_ovn else 'amphora'}, episode {self.episode.__name__}")

    def play(self) -> None:
        users, disturbances = self.users, self.disturbances
        for move in (users.add_sharers, users.add_service, users.add_service):
            self._make(move)
        self.scene.converge()

        frequent: list[Move] = [disturbances.drift] * 5 + [disturbances.cloud_fault, users.edit_setting] * 2
        frequent += [disturbances.disturb_node, disturbances.crash, users.delete_service, users.take_wish_back]
        moves = [*self._edits(), *frequent, disturbances.join_node, disturbances.kubernetes_fault]
        moves = self.random.sample(moves, len(moves)) if self.is_thorough else self.random.choices(moves, k=_MOVES)
        middle = self.random.randrange(len(moves))
        self._play(moves[:middle])
        self._make(self.episode)
        self._play(moves[middle:])
        disturbances.end()

    def resolve(self) -> None:
        """Waits for an end state with refusals, and takes their reasons away until every wish must be granted."""
        for _ in range(5):
            self.scene.converge()
            if not (edits := self.users.give_in()):
                return
            for edit in edits:
                print(f"{clock(time.time())} give_in {edit}")
        raise AssertionError("the Services keep finding new reasons to be refused")

    def _edits(self) -> list[Move]:
        users = self.users
        return [
            *(users.add_service, users.delete_service, users.edit_ports, users.edit_type, users.edit_setting),
            *(users.edit_ranges, users.edit_internal, users.turn_internal_and_open_up, users.turn_public_and_restrict),
            *(users.edit_keep, users.name_spare_address, users.name_anothers_address, users.hand_address_over),
            *(users.exchange_addresses, users.name_spare_port, users.name_anothers_port, users.take_wish_back),
            *(users.name_anothers_balancer, users.mistype_balancer_id, users.edit_group, users.edit_consent),
        ]

    def _play(self, moves: list[Move]) -> None:
        for move in moves:
            self._make(move)
            # Short enough that most moves land in the middle of the work on earlier ones.
            time.sleep(self.random.choice((0, 0.05, 0.2, 0.6)))

    def _make(self, move: Move) -> None:
        began = clock(time.time())
        name = f"twin: {move.func.__name__}" if isinstance(move, partial) else move.__name__
        print(f"{began} {name} {move() or 'is over'}")

    # Episodes

    def no_episode(self) -> None:
        pass

    def clone(self) -> None:
        self._drill(lambda: Twin.cloned(self.scene, self.conf, unknown=False))

    def stale_clone(self) -> None:
        self._drill(lambda: Twin.cloned(self.scene, self.conf, unknown=True))

    def restore(self) -> None:
        self._drill(lambda: Twin.restored(self.scene, self.conf, self.users.names))

    def _drill(self, make_twin: Callable[[], Twin]) -> None:
        """There is no drift meanwhile: nothing shows whose a load balancer is once its members are deleted."""
        self.scene.heal()
        self.world.until("all load balancers have members", self._is_all_serving)
        twin, names = make_twin(), self.random.sample(self.users.names, min(4, len(self.users.names)))
        self.world.until("the twin's daemon has begun", twin.daemon.refreshes)
        moves: list[Move] = [partial(twin.edit_service, self.random, name) for name in names[:2]]
        moves += [partial(twin.delete_service, name) for name in names[2:]]
        moves += self.random.sample(self._edits(), 2)
        self.random.shuffle(moves)
        self._play([*moves, partial(twin.exclude_node), partial(twin.delete_node)])
        self.world.await_refreshes(1, twin.daemon)
        twin.end()

    def _is_all_serving(self) -> bool:
        cloud = self.world.simulator.get("/state", table=["loadbalancers", "pools"])
        return all(one["pools"] for one in cloud["loadbalancers"]) and all(one["members"] for one in cloud["pools"])

    def wrong_cluster_id(self) -> None:
        self._restart(add="--cluster-id=mistaken")
        self._play([self.users.add_service, *self.random.sample(self._edits(), 3)])
        self.world.await_refreshes(1, self.daemon)
        self.daemon.flags.remove("--cluster-id=mistaken")
        self._restart()

    def rotate(self) -> None:
        self._visit_other_project(at_start=False)

    def rotate_at_start(self) -> None:
        self._visit_other_project(at_start=True)

    def _visit_other_project(self, *, at_start: bool) -> None:
        """There every server and load balancer seems gone, while a Node is silent and Services come and go."""
        project, other = self.scene.project, self.world.new_project()
        right = self.daemon.cloud_conf.read_text()
        wrong = right
        for key in ("id", "secret"):
            wrong = wrong.replace(project.credential[key], other.credential[key])
        silent = [*self.scene.workers][-1]
        self.scene.cluster.set_ready(silent, False)
        self._use_credentials(wrong, other.id, restart=at_start)
        self._play([self.users.delete_service, self.users.add_service, *self.random.sample(self._edits(), 2)])
        self.world.await_refreshes(1, self.daemon)
        self._use_credentials(right, project.id, restart=self.random.random() < 0.5)
        self.scene.cluster.set_ready(silent, True)

    def _use_credentials(self, conf: str, project_id: str, *, restart: bool) -> None:
        seen = len(self.world.cloud.requests())
        self.daemon.write_cloud_conf(conf)
        if restart:
            self._restart()

        def are_in_use() -> bool:
            calls = self.world.simulator.get("/requests", since=seen)
            return any(
                self.daemon.user_agent in one["user_agent"] and one.get("project_id") == project_id for one in calls
            )

        self.world.until("the daemon uses the new credentials", are_in_use)
        print(f"{clock(time.time())} in project {project_id}, {'after a restart' if restart else 'live'}")

    def _restart(self, add: str = "") -> None:
        self.daemon.kill()
        self.daemon.flags += [add] if add else []
        self.daemon.start()
        print(f"{clock(time.time())} restart {add}")
