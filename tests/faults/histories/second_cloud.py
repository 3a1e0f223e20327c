"""What happens only to a cluster over two clouds. Each public method is an action, but for those that end a history.

The second cloud has users and disturbances of its own, and it is the one that fails.
"""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from random import Random

from harness import Daemon, Json

from .. import services
from ..checks.clouds import LABEL
from ..scene import Scene
from ..services import CLOUD
from ..sites import DEFAULT, Move
from ..snapshot import Snapshot
from .actions import Action, log, perform, perform_all
from .disturbances import Disturbances
from .users import Users

NAME = "west"

_REFUSED_LOGIN = "refused login"
_FAILURES: dict[str, Json] = {
    _REFUSED_LOGIN: {"service": "keystone", "method": "POST", "status": 401},
    "errors": {"status": 503},
    "a proxy's 404": {"action": "html", "status": 404},
    "closed connections": {"action": "drop"},
    "hangs": {"action": "hang"},
    "Nova hangs": {"service": "nova", "action": "hang"},
    "Neutron fails": {"service": "neutron", "status": 500},
}
# From before the daemon has seen the Service until after it has an address.
_SECONDS_BEFORE_A_MOVE = (0, 0.05, 0.15, 0.3, 1)
_SECONDS_FOR_AN_ADDRESS = 3


class SecondCloud:
    def __init__(self, users: Users, disturbances: Disturbances, scene: Scene, random: Random, daemon: Daemon) -> None:
        """`users` and `disturbances` are those of the first cloud."""
        self.scene = scene
        self.cluster = scene.cluster
        self.random = random
        self.daemon = daemon
        self.users = Users(scene, random)
        self.disturbances = Disturbances(scene, random, daemon)
        self._first_users = users
        self._first_disturbances = disturbances
        self._serials = count()
        self._times_failed: Callable[[], int] = lambda: 0
        self._served_without_flag: set[str] = set()

    def actions(self) -> list[Action]:
        return [
            self.fail,
            self.recover,
            self.restart_without_flag,
            self.ask_for_other_cloud,
            self.ask_for_other_cloud,
            self.move_new_service,
            self.move_new_service,
            self.forge_label,
            self.users.add_service,
            self.disturbances.join_node,
            self.disturbances.disturb_node,
            self.disturbances.drift,
            self.disturbances.cloud_fault,
            *self.random.sample(self.users.all_edits(), 4),
        ]

    # Failures

    def fail(self) -> str:
        """It lasts until `recover`, while the history goes on."""
        failure = self.random.choice(list(_FAILURES))
        self.scene.clear_faults()
        self.scene.site.is_cut_off = True
        self._times_failed = self.scene.inject(times=None, **_FAILURES[failure])
        if failure == _REFUSED_LOGIN:
            self.scene.site.simulator.delete("/tokens", method="application_credential")
        if self.random.random() < 0.5:
            self.disturbances.crash()
            return f"{failure}, and a restart"
        return failure

    def recover(self) -> None:
        self.scene.clear_faults()

    def outage(self) -> None:
        """The first cloud must reach its end state, with new work, while the second is still failing."""
        if self._served_without_flag:
            # Nothing else tells such a Service from one that another controller has served in the second cloud.
            self.recover()
            self.scene.world.until_equal(
                "all record their cloud", lambda: self._unrecorded() & self._served_without_flag, set()
            )
        perform(self.fail)
        self.scene.world.until("the daemon has met the failure", self._times_failed)
        new_work: list[Action] = [self._first_users.add_service, self._first_disturbances.join_node]
        self._perform_in_both_clouds(*new_work, self.move_new_service, self.forge_label)
        self._first_disturbances.delete_departed_servers()
        self._first_users.scene.converge(alone=True)
        log(f"the first cloud has converged, and {self._times_failed()} calls to the second have failed")
        if self.random.random() < 0.5:
            perform(self.recover)

    def restart_without_flag(self) -> None:
        flag = f"--cloud-name={NAME}"
        spans = self.scene.site.not_enabled
        was_cut_off = self.scene.site.is_cut_off
        self.daemon.kill()
        self.daemon.flags.remove(flag)
        # Once both servers have logged whatever the killed daemon had sent.
        self.scene.site.simulator.get("/faults")
        self.cluster.nodes()
        start = time.time()
        spans.append((start, math.inf))
        self.daemon.start()
        self.scene.site.is_cut_off = True
        log(f"restarted without {flag}")

        self._perform_in_both_clouds(self._first_users.add_service, self.forge_label)

        self.daemon.kill()
        spans[-1] = (start, time.time())
        self._served_without_flag |= self._unrecorded()
        self.daemon.flags.append(flag)
        self.daemon.start()
        self.scene.site.is_cut_off = was_cut_off

    def _unrecorded(self) -> set[str]:
        """The first cloud's Services that have the finalizer and do not record their cloud."""
        return {
            name
            for name, service in Snapshot.take(self._first_users.scene.site).services.items()
            if services.has_finalizer(service) and not self.cluster.condition(service, services.CLOUD_RECORD)
        }

    def _perform_in_both_clouds(self, *more: Action) -> None:
        actions = [*more, self.users.add_service, self.users.delete_service]
        actions += [self._first_disturbances.disturb_node, self.disturbances.disturb_node]
        actions += [self.random.choice(users.all_edits()) for users in (self._first_users, self.users)]
        self.random.shuffle(actions)
        perform_all(actions, self.random)

    # The annotation and the label

    def ask_for_other_cloud(self) -> str:
        """On a serving Service, of either cloud."""
        users, other = self.random.choice(((self._first_users, NAME), (self.users, DEFAULT)))
        asked = self.random.choice((other, other, None if other == DEFAULT else "nowhere"))
        name = users.pick()
        # One whose type was changed may be about to lose its address, after which it rightly moves.
        if name in users.scene.truth.services_with_unverified_id:
            return f"{name}, which may not be serving"
        with suppress(TimeoutError):
            self.scene.world.until(f"{name} serves", lambda: self.cluster.ingress(name), _SECONDS_FOR_AN_ADDRESS)
        if not self.cluster.ingress(name):
            return f"{name}, which is not serving"
        self.cluster.edit_service(name, annotations={CLOUD: asked})
        return f"{name} asks for {asked}"

    def move_new_service(self) -> str:
        """No user edits it again, as its cloud depends on a race."""
        source, target = self.random.sample((DEFAULT, NAME), 2)
        pause = self.random.choice(_SECONDS_BEFORE_A_MOVE)
        name = f"mover-{next(self._serials)}"
        self.cluster.add_service(name, annotations={CLOUD: source})
        time.sleep(pause)
        self.cluster.edit_service(name, annotations={CLOUD: target})
        self.scene.site.placement.moves[name] = Move(source, target, time.time())
        return f"{name} from {source} to {target} after {pause} s"

    def forge_label(self) -> str:
        """The Node then falls silent, and the cloud that it names has no such server."""
        scene, other = self.random.choice(((self._first_users.scene, NAME), (self.scene, DEFAULT)))
        name = self.random.choice(list(scene.workers))
        forged = self.random.choice((other, other, "nowhere"))
        self.cluster.patch_node(name, {"metadata": {"labels": {LABEL: forged}}})
        self.cluster.set_ready(name, False)
        scene.world.await_refreshes(1, self.daemon)
        self.cluster.set_ready(name, True)
        return f"{name} claims {forged}"

    # The end of a history

    def withdraw_requests_for_other_clouds(self) -> list[str]:
        """Returns the edits."""
        clouds = self.scene.site.placement.clouds_of_services()
        edits = []
        for name in (*self._first_users.names, *self.users.names, *self.scene.site.placement.moves):
            cloud = clouds.get(name, DEFAULT)
            if (services.annotation(self.cluster.service(name), CLOUD) or DEFAULT) != cloud:
                self.cluster.edit_service(name, annotations={CLOUD: cloud})
                edits.append(f"{name} asks for {cloud} again")
        return edits
