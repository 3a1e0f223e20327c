"""One random history: users' edits and disturbances in a random order, with one incident in between.

The seed fixes the clouds, the providers, the incident and the actions, though not the daemon's timing.
"""

from random import Random

from harness import Sections

from ..scene import Scene
from . import second_cloud
from .actions import Action, log, perform, perform_all
from .disturbances import Disturbances
from .incidents import Incidents
from .second_cloud import SecondCloud
from .users import Users

# The seeds that `make test` runs. Each has another incident and plays every kind of action.
THOROUGH_SEEDS = range(1, 7)
_ACTIONS_OF_OTHER_SEEDS = 24
_ACTIONS_WITH_A_SECOND_CLOUD = 12
_MOST_ROUNDS_OF_CONFLICTS = 5


class History:
    def __init__(self, scene: Scene, seed: int) -> None:
        self.scene = scene
        self.random = Random(seed)
        self.is_thorough = seed in THOROUGH_SEEDS
        provider = "ovn" if seed % 3 == 0 else "amphora"
        scene.truth.is_ovn = provider == "ovn"
        conf: Sections = {"LoadBalancer": {"lb-provider": provider}}
        scene.join_with_two_ports("worker-2", as_trunk=seed % 2 == 1)
        if seed % 7 == 0:
            scene.project.behave(has_member_batches=False, has_cascade=False, deletes_pools_with_members=False)
        if seed % 6 == 3:
            scene.project.behave(shows_deletions_as_active=True, delete_delay=0.5)
        if seed % 11 in (0, 8):
            # Pools that are large enough to be read back by sample, in a cloud that calls for a low limit.
            scene.join(*(f"{scene.prefix}pooled-{number}" for number in range(10)))
            scene.project.behave(latency=0.01, workers=3)
        # Five has no factor in common with the other divisors, so two clouds meet every provider and incident.
        if seed % 5 in (2, 3):
            second = scene.add_cloud(second_cloud.NAME)
            second.truth.is_ovn = seed % 4 == 2
            second_provider = "ovn" if second.truth.is_ovn else "amphora"
            conf = {**conf, f'LoadBalancer "{second_cloud.NAME}"': {"lb-provider": second_provider}}
            print(f"a second cloud, with the provider {second_provider}")
        daemon = scene.daemon(conf=conf, proxied=True)
        self.users = Users(scene, self.random)
        self.disturbances = Disturbances(scene, self.random, daemon)
        self.second: SecondCloud | None = None
        self._users_by_cloud = [self.users]
        if scene.further:
            self.second = SecondCloud(self.users, self.disturbances, scene.further[0], self.random, daemon)
            self._users_by_cloud.append(self.second.users)
        self.incident = Incidents(scene, self.random, daemon, conf, self._users_by_cloud).for_seed(seed)
        print(f"provider {provider}, incident {self.incident.__name__}")

    def play(self) -> None:
        for users in self._users_by_cloud:
            perform(users.add_sharers)
            perform(users.add_service)
            perform(users.add_service)
        self.scene.converge()

        actions = self._choose_actions()
        middle = self.random.randrange(len(actions))
        perform_all(actions[:middle], self.random)
        perform(self.incident)
        perform_all(actions[middle:], self.random)
        self.disturbances.end()
        if self.second:
            self.second.disturbances.end()

    def resolve_conflicts(self) -> None:
        """Waits for an end state with refusals, and takes their reasons away until no Service may be refused."""
        for _ in range(_MOST_ROUNDS_OF_CONFLICTS):
            self.scene.converge()
            edits = [edit for users in self._users_by_cloud for edit in users.withdraw_conflicting_requests()]
            if self.second:
                edits += self.second.withdraw_requests_for_other_clouds()
            if not edits:
                return
            for edit in edits:
                log(f"withdrawn: {edit}")
        raise AssertionError("the Services keep finding new reasons to be refused")

    def _choose_actions(self) -> list[Action]:
        users = self.users
        disturbances = self.disturbances
        # An action that is listed several times is chosen more often.
        actions = users.all_edits()
        actions += [disturbances.drift] * 5
        actions += [disturbances.cloud_fault, users.edit_setting] * 2
        actions += [disturbances.disturb_node, disturbances.crash, users.delete_service, users.withdraw_request]
        actions += [disturbances.join_node, disturbances.kubernetes_fault]
        chosen = self._choose_from(actions, _ACTIONS_OF_OTHER_SEEDS)
        if self.second:
            chosen += [self.second.outage, *self._choose_from(self.second.actions(), _ACTIONS_WITH_A_SECOND_CLOUD)]
            self.random.shuffle(chosen)
        return chosen

    def _choose_from(self, actions: list[Action], how_many: int) -> list[Action]:
        if self.is_thorough:
            return self.random.sample(actions, len(actions))
        return self.random.choices(actions, k=how_many)
