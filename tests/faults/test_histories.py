"""Any history of edits, drift and faults converges and then stays quiet. A test's id is its seed."""

import os

import pytest

from faults.history import THOROUGH_SEEDS, History
from faults.scene import Scene
from harness import ApiError

pytestmark = pytest.mark.simulator_only


def seeds(text):
    """Such as `1-6` or `17,40-42`."""
    spans = [span.split("-") for span in text.split(",")]
    return [seed for span in spans for seed in range(int(span[0]), int(span[-1]) + 1)]


@pytest.mark.parametrize("seed", seeds(os.environ["OCCM_SEEDS"]) if "OCCM_SEEDS" in os.environ else THOROUGH_SEEDS)
def test_a_random_history_converges(scene: Scene, seed):
    print(f"seed {seed}; repeat with: make test-histories SEEDS={seed}")
    history = History(scene, seed)
    try:
        history.play()
    except (ApiError, TimeoutError) as error:
        # A move fails when its object was wrongly deleted, and the checker can say by whom.
        scene.check_history(f"the history could not go on: {error}")
    # Before the wait for an end state that may never come.
    scene.check_history()
    history.resolve()
    scene.check()
