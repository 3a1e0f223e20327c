"""What a running client.py has seen."""

import json
import subprocess
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from cryptography import x509

from harness.waiting import PATIENCE, until

from .client import RATE, TIMEOUT


@dataclass(frozen=True)
class Connection:
    time: float
    error: str = ""
    long: bool = False
    pod: str = ""
    peer: str = ""
    """The source address that the pod saw."""
    proxied: str = ""
    """The client's address in the PROXY header."""
    forwarded_for: str = ""
    certificate: str = ""

    @property
    def certificate_name(self) -> str:
        return x509.load_der_x509_certificate(bytes.fromhex(self.certificate)).subject.rfc4514_string()


def is_answered(connection: Connection) -> bool:
    return not connection.error


def has_failed(connection: Connection) -> bool:
    return bool(connection.error)


class Traffic:
    """It grows until `stop`."""

    def __init__(self, command: Sequence[str | Path], long_connections: int) -> None:
        self.long_connections = long_connections
        self._seen: list[Connection] = []
        self._client = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self) -> None:
        for line in self._client.stdout or []:
            self._seen.append(Connection(**json.loads(line)))

    def stop(self) -> None:
        assert self._client.stdin
        self._client.stdin.close()
        self._reader.join(30)
        if self._client.wait(5) != 0:
            raise RuntimeError("the client has failed")

    def await_run(
        self, what: str, test: Callable[[Connection], object] = is_answered, count: int = 20, timeout: float = PATIENCE
    ) -> list[Connection]:
        """Waits for `count` new connections in a row that pass the test, and returns them."""
        __tracebackhide__ = True
        since = time.time()

        def run() -> list[Connection]:
            if self._client.poll() is not None:
                raise RuntimeError("the client has ended")
            # A later one is reported sooner than an earlier one that times out.
            decided_until = time.time() - TIMEOUT - 0.2
            decided = [connection for connection in self.new if since <= connection.time < decided_until][-count:]
            odd = [connection for connection in decided if not test(connection)]
            assert len(decided) == count and not odd, f"{len(odd)} of the last {len(decided)} differ: {odd[-1:]}"
            return decided

        return until(what, run, timeout)

    def go_on_for(self, seconds: int) -> None:
        """Time is counted in connections, so that it does not pass while the machine stands still."""
        goal = len(self.new) + seconds * RATE
        until(f"{seconds} s have passed", lambda: len(self.new) >= goal, seconds + PATIENCE)

    @property
    def new(self) -> list[Connection]:
        """Oldest first."""
        return sorted(
            (connection for connection in self._seen if not connection.long), key=lambda connection: connection.time
        )

    @property
    def answered(self) -> list[Connection]:
        return [connection for connection in self.new if not connection.error]

    @property
    def failed(self) -> list[Connection]:
        return [connection for connection in self.new if connection.error]

    @property
    def broken(self) -> list[Connection]:
        """The long connections that broke."""
        return [connection for connection in self._seen if connection.long]

    @property
    def pods(self) -> set[str]:
        return {connection.pod for connection in self.answered}

    @property
    def longest_gap(self) -> float:
        """Between two answered connections, or one and an end of the run. It is 0.1 s if none fails."""
        times = [self.new[0].time, *(connection.time for connection in self.answered), self.new[-1].time]
        return max(later - earlier for earlier, later in pairwise(times))
