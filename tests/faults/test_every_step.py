"""Any step can be the last (INV-7): the daemon is killed at a write, or the write is applied and its reply lost."""

from itertools import count

import pytest

from faults.api_proxy import OBJECT_WRITES, Rule
from faults.scene import Scene
from faults.snapshot import Snapshot
from faults.stories import STORIES

pytestmark = [pytest.mark.simulator_only, pytest.mark.parametrize("story", STORIES)]

# A write that is left hanging gives the test the time to kill the daemon at exactly that point.
ACTIONS = {"kill": "hang", "lost-reply": "drop"}
SIDES = ("cloud", "kubernetes")


def arm(scene: Scene, daemon, side, mishap, skip):
    if side == "cloud":
        return scene.inject(writes=True, action=ACTIONS[mishap], applied=True, skip=skip)
    rule = scene.proxies[daemon].add(Rule(OBJECT_WRITES, ACTIONS[mishap], applied=True, skip=skip))
    return lambda: rule.fired


def strike(scene: Scene, daemon, mishap, triggers):
    """Waits until a fault has fired or the work is done, and tells which."""
    scene.world.until("a fault fires, or the work is done", lambda: any(f() for f in triggers) or scene.is_finished())
    fired = any(trigger() for trigger in triggers)
    if fired and mishap == "kill":
        daemon.kill()
    scene.heal()
    return fired


def outcome(scene: Scene, expected=None):
    """The fingerprint of the end state, which has to be `expected` if that is given."""
    scene.check()
    found = Snapshot.take(scene.world).fingerprint()
    if expected and found != expected:
        differences = [f"- {line}" for line in expected if line not in found]
        differences += [f"+ {line}" for line in found if line not in expected]
        pytest.fail("the end state differs from that of an undisturbed run:\n" + "\n".join(differences), pytrace=False)
    return found


def undisturbed(scene: Scene, story):
    scene.converge()
    outcomes = []
    for act in STORIES[story]:
        act(scene)
        outcomes.append(outcome(scene))
    return outcomes


def test_a_mishap_at_every_write_of_one_run(scene: Scene, story):
    daemon = scene.daemon(proxied=True)
    outcomes = undisturbed(scene, story)
    for mishap in ACTIONS:
        mishaps = 0
        for act, expected in zip(STORIES[story], outcomes, strict=True):
            triggers = [arm(scene, daemon, side, mishap, 0) for side in SIDES]
            act(scene)
            while strike(scene, daemon, mishap, triggers):
                mishaps += 1
                assert mishaps < 200, f"{act.__name__} makes no progress"
                triggers = [arm(scene, daemon, side, mishap, 0) for side in SIDES]
                if not daemon.running:
                    daemon.start()
            outcome(scene, expected)
        print(f"{mishap}: {mishaps} times")
        assert mishaps >= 2 * len(STORIES[story])


@pytest.mark.exhaustive
@pytest.mark.timeout(3600)
@pytest.mark.parametrize("mishap", ACTIONS)
@pytest.mark.parametrize("side", SIDES)
def test_a_mishap_at_each_write_in_turn(scene: Scene, story, side, mishap):
    """Round N plays the story with a mishap at write N of each act, until no act has that many."""
    daemon = scene.daemon(proxied=True)
    outcomes = undisturbed(scene, story)
    for skip in count():
        struck = []
        for act, expected in zip(STORIES[story], outcomes, strict=True):
            trigger = arm(scene, daemon, side, mishap, skip)
            act(scene)
            if strike(scene, daemon, mishap, [trigger]):
                struck.append(act.__name__)
                print(f"write {skip + 1} of {act.__name__}")
                if not daemon.running:
                    daemon.start()
                outcome(scene, expected)
        if not struck:
            break
    assert skip >= 2
