"""Each scenario here follows a page of docs/guides, with the commands of its code blocks."""

import pytest

from harness import Json


@pytest.fixture
def permissions() -> list[Json]:
    """None, as Helm installs the account and its roles."""
    return []
