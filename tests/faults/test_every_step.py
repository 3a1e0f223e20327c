"""Any step can be the last (INV-7): the daemon is killed at a write, or the write is applied and its reply lost.

Each lifecycle first runs undisturbed. With faults, each of its stages must then end in the same state.
"""

from itertools import count

import pytest

from faults.api_proxy import OBJECT_WRITES, Rule
from faults.lifecycles import LIFECYCLES
from faults.scene import Scene
from faults.snapshot import Snapshot

pytestmark = [pytest.mark.simulator_only, pytest.mark.parametrize("lifecycle", LIFECYCLES)]

# Each failure, with the fault's action for it.
# A write that is left hanging gives the test the time to kill the daemon at exactly that point.
FAILURES = {"kill": "hang", "lost-reply": "drop"}
SIDES = ("cloud", "kubernetes")


def inject_at_write(scene: Scene, daemon, side, failure, skip):
    """Returns a way to ask whether the fault has fired."""
    if side == "cloud":
        return scene.inject(writes=True, action=FAILURES[failure], applied=True, skip=skip)
    rule = scene.proxies[daemon].add(Rule(OBJECT_WRITES, FAILURES[failure], applied=True, skip=skip))
    return lambda: rule.fired


def await_failure(scene: Scene, daemon, failure, faults):
    """Waits until a fault has fired or the work is done, and tells whether one fired."""

    def any_fired():
        return any(fired() for fired in faults)

    scene.world.until("a fault fires, or the work is done", lambda: any_fired() or scene.is_finished())
    has_fired = any_fired()
    if has_fired and failure == "kill":
        daemon.kill()
    scene.clear_faults()
    return has_fired


def end_state(scene: Scene):
    scene.check()
    return Snapshot.take(scene.site).fingerprint()


def assert_ends_in(scene: Scene, expected):
    found = end_state(scene)
    if found != expected:
        differences = [f"- {line}" for line in expected if line not in found]
        differences += [f"+ {line}" for line in found if line not in expected]
        pytest.fail("the end state differs from that of an undisturbed run:\n" + "\n".join(differences), pytrace=False)


def run_undisturbed(scene: Scene, lifecycle):
    """Returns each stage with the state that it ends in."""
    scene.converge()
    stages = []
    for stage in LIFECYCLES[lifecycle]:
        stage(scene)
        stages.append((stage, end_state(scene)))
    return stages


def test_a_failure_at_every_write_of_one_run_changes_no_end_state(scene: Scene, lifecycle):
    daemon = scene.daemon(proxied=True)
    stages = run_undisturbed(scene, lifecycle)
    for failure in FAILURES:
        times_failed = 0
        for stage, expected in stages:
            faults = [inject_at_write(scene, daemon, side, failure, skip=0) for side in SIDES]
            stage(scene)
            while await_failure(scene, daemon, failure, faults):
                times_failed += 1
                assert times_failed < 200, f"{stage.__name__} makes no progress"
                faults = [inject_at_write(scene, daemon, side, failure, skip=0) for side in SIDES]
                if not daemon.running:
                    daemon.start()
            assert_ends_in(scene, expected)
        print(f"{failure}: {times_failed} times")
        assert times_failed >= 2 * len(stages)


@pytest.mark.exhaustive
@pytest.mark.timeout(3600)
@pytest.mark.parametrize("failure", FAILURES)
@pytest.mark.parametrize("side", SIDES)
def test_a_failure_at_each_write_in_turn_changes_no_end_state(scene: Scene, lifecycle, side, failure):
    """Round N runs the lifecycle with a failure at write N of each stage, until no stage has that many."""
    daemon = scene.daemon(proxied=True)
    stages = run_undisturbed(scene, lifecycle)
    for skip in count():
        any_failed = False
        for stage, expected in stages:
            fault = inject_at_write(scene, daemon, side, failure, skip)
            stage(scene)
            if await_failure(scene, daemon, failure, [fault]):
                any_failed = True
                print(f"write {skip + 1} of {stage.__name__}")
                if not daemon.running:
                    daemon.start()
                assert_ends_in(scene, expected)
        if not any_failed:
            break
    assert skip >= 2
