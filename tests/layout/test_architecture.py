"""docs/explanation/architecture.md leads a reader through real files."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def test_every_path_that_it_names_exists():
    paths = re.findall(r"`((?:src|tests)/[^`]*)`", (ROOT / "docs/explanation/architecture.md").read_text())
    assert "src/controllers/driver.rs" in paths
    assert [path for path in paths if not (ROOT / path).exists()] == []
