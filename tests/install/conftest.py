"""Gives each test a cluster of its own, with the controller manager, the scheduler and a kubelet."""

from collections.abc import Callable, Iterator

import pytest

from harness import Json, control_plane
from harness.control_plane import ControlPlane
from harness.kubelet import Kubelet


@pytest.fixture
def lab_options() -> list[str]:
    """Further options of `kube-lab up`."""
    return []


@pytest.fixture
def plane(tmp_path_factory: pytest.TempPathFactory, lab_options: list[str]) -> Iterator[ControlPlane]:
    with control_plane.running(tmp_path_factory.mktemp("lab"), "--isolated", "--controllers", *lab_options) as running:
        yield running


@pytest.fixture
def control_planes(plane: ControlPlane) -> Callable[[int], ControlPlane]:
    return lambda _: plane


@pytest.fixture
def permissions() -> list[Json]:
    """None: the chart brings its own."""
    return []


@pytest.fixture
def kubelet(plane: ControlPlane) -> Iterator[Kubelet]:
    kubelet = Kubelet(plane)
    yield kubelet
    # Shown only if the test has failed.
    print(kubelet.pod_log("")[-6000:], kubelet.log[-3000:], sep="\n")
