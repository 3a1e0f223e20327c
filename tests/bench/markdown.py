"""Tables, and the sections of a page that are generated."""

import re
from pathlib import Path


def verdict(is_met: bool) -> str:
    return "met" if is_met else "**missed**"


def table(lines: list[list[str]]) -> str:
    """The first line is the heading."""
    widths = [max(len(cell) for cell in column) for column in zip(*lines, strict=True)]
    heading, *body = lines
    rule = ["-" * width for width in widths]
    texts = []
    for line in (heading, rule, *body):
        padded = [cell.ljust(width) for cell, width in zip(line, widths, strict=True)]
        texts.append(f"| {' | '.join(padded)} |")
    return "\n".join(texts)


def lines_of_table(text: str) -> list[list[str]]:
    """The reverse of `table`, for a text with one table in it."""
    rows = [line.strip("|").split("|") for line in text.splitlines() if line.startswith("|")]
    heading, _rule, *body = ([cell.strip() for cell in row] for row in rows)
    return [heading, *body]


def _find(page: Path, name: str) -> re.Match[str]:
    found = re.search(f"<!-- {name}: begin -->\n(.*)<!-- {name}: end -->", page.read_text(), re.DOTALL)
    if not found:
        raise RuntimeError(f"{page} has no section for {name}")
    return found


def section(page: Path, name: str) -> str:
    """What lies between the two comments of this name."""
    return _find(page, name)[1].removesuffix("\n")


def splice(page: Path, name: str, text: str) -> None:
    """Replaces that."""
    found = _find(page, name)
    page.write_text(f"{found.string[: found.start(1)]}{text}\n{found.string[found.end(1) :]}")
