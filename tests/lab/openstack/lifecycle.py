"""Brings a whole lab up and down."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .. import LabError, ports
from . import config, services, snapshot
from .layout import SERVICES, Lab


@contextmanager
def running(directory: Path) -> Iterator[Lab]:
    """A fresh cloud in an empty directory. Installs first, if needed. The logs stay afterwards."""
    if directory.exists() and any(directory.iterdir()):
        raise LabError(f"{directory} is not empty")
    seeded = snapshot.installed()
    with ports.reserved() as port_base:
        lab = Lab(directory, port_base)
        services.prepare_directories(lab)
        config.write_all(lab)
        try:
            (lab.dir / "ids.json").write_text(json.dumps(snapshot.restore(lab, seeded)))
            services.start(lab, SERVICES)
            services.warm_up(lab)
            yield lab
        finally:
            services.stop_all(lab)
