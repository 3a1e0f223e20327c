"""The `scene` fixture, with which every fault scenario starts."""

from collections.abc import Iterator

import pytest

from harness import World

from .scene import Scene


@pytest.fixture
def scene(world: World) -> Iterator[Scene]:
    scene = Scene.first(world)
    yield scene
    scene.close()
