"""Holds docs/reference/json-output.md to what the commands print."""

import re
from collections.abc import Iterator

from .chart import REPOSITORY


def assert_documented(command: str, report: object) -> None:
    """Each key must be named in the command's section, or among the shared shapes."""
    shared, *sections = (REPOSITORY / "docs/reference/json-output.md").read_text().split("\n## ")
    [section] = [section for section in sections if section.startswith(f"{command}\n")]
    named = set(re.findall(r"(\w+)`", shared + section))
    assert set(_keys(report)) - named == set(), f"docs/reference/json-output.md lacks these keys of {command}"


def _keys(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        yield from value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _keys(item)
