"""Any history of edits, drift and faults converges and then stays quiet. A test's id is its seed."""

import os

import pytest

from faults.history import History
from faults.scene import Scene

pytestmark = pytest.mark.simulator_only

first, _, last = os.environ.get("OCCM_SEEDS", "1-3").partition("-")


@pytest.mark.parametrize("seed", range(int(first), int(last or first) + 1))
def test_a_random_history_converges(scene: Scene, seed):
    print(f"seed {seed}; repeat with: make test-histories SEEDS={seed}")
    History(scene, seed).play(30)
    scene.check()
