"""Finds free loopback ports, also when several test runs look at once."""

import random
import socket
from collections.abc import Iterator
from contextlib import contextmanager

from . import LabError

BLOCK = 10
# Below the range from which Linux picks the source ports of outgoing connections.
_BASES = range(20000, 32000, BLOCK)


@contextmanager
def reserved() -> Iterator[int]:
    """The first of BLOCK free ports, which no other caller is given until the context ends."""
    for base in random.sample(_BASES, len(_BASES)):
        with socket.socket(socket.AF_UNIX) as claim:
            try:
                claim.bind(f"\0openstack-ccm-lab-ports-{base}")
            except OSError:
                continue
            if not busy(base):
                yield base
                return
    raise LabError(f"no free ports from {_BASES.start} to {_BASES.stop}")


def busy(base: int) -> list[int]:
    return [port for port in range(base, base + BLOCK) if not _free(port)]


def _free(port: int) -> bool:
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind(("127.0.0.1", port))
        except OSError:
            return False
    return True
