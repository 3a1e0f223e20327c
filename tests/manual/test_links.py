"""Every link leads somewhere, and every page can be reached."""

import re

import pytest

from manual import pages
from manual.pages import ROOT, Page


def targets(page):
    """The file and the anchor of each link within the project."""
    for link in page.links():
        if not link.startswith("https://"):
            path, _, anchor = link.partition("#")
            yield (page.path.parent / path).resolve() if path else page.path, anchor


@pytest.mark.parametrize("page", pages.ALL, ids=str)
def test_each_link_leads_to_a_file_and_a_heading(page):
    broken = [
        f"{path}#{anchor}"
        for path, anchor in targets(page)
        if not path.is_relative_to(ROOT) or not path.exists() or (anchor and anchor not in Page(path).anchors())
    ]
    assert broken == []


def test_the_index_of_the_manual_links_to_every_page():
    index = pages.page("docs/README.md")
    linked = {path for path, _ in targets(index)}
    assert set(ROOT.glob("docs/**/*.md")) - linked == {index.path}


def test_each_page_that_a_message_or_a_comment_names_exists():
    files = [path for directory in ("src", "charts") for path in (ROOT / directory).rglob("*") if path.is_file()]
    named = {name for path in files for name in re.findall(r"docs/[\w/-]+\.md", path.read_text())}
    assert named
    assert [name for name in named if not (ROOT / name).exists()] == []
