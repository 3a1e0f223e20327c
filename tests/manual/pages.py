"""The Markdown pages of the project, and the pieces of one that can be checked."""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
_BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.DOTALL | re.MULTILINE)


@dataclass(frozen=True)
class Page:
    path: Path

    def __str__(self) -> str:
        return str(self.path.relative_to(ROOT))

    @property
    def text(self) -> str:
        return self.path.read_text()

    @property
    def prose(self) -> str:
        """All but the blocks of code."""
        return _BLOCK.sub("", self.text)

    def blocks(self, *languages: str) -> list[str]:
        return [code for language, code in _BLOCK.findall(self.text) if language in languages]

    def code_spans(self) -> list[str]:
        return [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", self.prose)]

    def links(self) -> list[str]:
        return re.findall(r"\]\(([^)\s]+)\)", self.prose)

    def anchors(self) -> set[str]:
        """As GitHub makes them from the headings."""
        headings = re.findall(r"^#+ (.*)$", self.prose, re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    def first_column(self) -> list[str]:
        """The code in the first cell of each row of its tables."""
        cells = re.findall(r"^\| (`[^|]*)\|", self.prose, re.MULTILINE)
        return [span for cell in cells for span in re.findall(r"`([^`]+)`", cell)]


def page(path: str) -> Page:
    return Page(ROOT / path)


def _matching(*patterns: str) -> list[Page]:
    return [Page(path) for pattern in patterns for path in sorted(ROOT.glob(pattern))]


FOR_USERS = _matching("*.md", "docs/**/*.md", "charts/*/*.md")
ALL = FOR_USERS + _matching("tests/**/*.md")
