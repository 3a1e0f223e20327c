"""How many connections each scenario lost."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from .connections import Traffic


@dataclass(frozen=True)
class Result:
    title: str
    provider: str
    failed: int
    opened: int
    longest_gap: float
    broken: int
    held: int
    finished: bool
    """False if the scenario gave up waiting for the controller."""

    def __str__(self) -> str:
        counts = f"{self.failed} of {self.opened} failed, longest gap {self.longest_gap:.1f} s"
        long = f", {self.broken} breaks of {self.held} long ones" if self.held else ""
        return f"{self.title} ({self.provider}): {counts}{long}{'' if self.finished else ', unfinished'}"


class Results:
    def __init__(self) -> None:
        self.all: list[Result] = []

    def add(self, title: str, provider: str, *clients: Traffic, finished: bool = True) -> None:
        """The clients have stopped, and count as one."""
        result = Result(
            title,
            provider,
            failed=sum(len(client.failed) for client in clients),
            opened=sum(len(client.new) for client in clients),
            longest_gap=round(max(client.longest_gap for client in clients), 1),
            broken=sum(len(client.broken) for client in clients),
            held=sum(client.long_connections for client in clients),
            finished=finished,
        )
        self.all.append(result)

    def save(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps([asdict(result) for result in self.all], indent=1))
