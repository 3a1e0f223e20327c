"""Builds the migrated and seeded data directory once, and copies it into each new lab."""

import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .. import cache, ports
from . import config, database, processes, seed, services
from .layout import PASSWORD, REGION, SERVICES, SOURCE, Lab, environment


def installed() -> Path:
    def build(target: Path) -> None:
        with ports.reserved() as port_base:
            _build(Lab(target.with_suffix(".build"), port_base), target)

    inputs = [environment().name, (SOURCE / "seed.py").read_text(), Path(__file__).read_text()]
    return cache.built("snapshot", "the OpenStack databases", inputs, build)


def _build(lab: Lab, target: Path) -> None:
    services.stop_all(lab)
    shutil.rmtree(lab.dir, ignore_errors=True)
    services.prepare_directories(lab)
    for name in ("nova", "images"):
        (lab.dir / "data" / name).mkdir()
    config.write_all(lab)
    try:
        database.initialise(lab)
        database.start(lab)
        _migrate(lab)
        services.start(lab, ["keystone"])
        seed.identity(lab)
        services.start(lab, ["nova", "neutron", "placement", "glance"])
        _manage(lab, "nova", ["cell_v2", "discover_hosts"])
        seed.external_network(lab)
        ids = seed.compute(lab)
    finally:
        services.stop_all(lab)
    (lab.dir / "data/seed.json").write_text(json.dumps(ids))
    (lab.dir / "data").rename(target)
    shutil.rmtree(lab.dir)


def restore(lab: Lab, snapshot: Path) -> dict[str, str]:
    """Starts the lab's database on a copy of the snapshot, and returns the seeded ids."""
    shutil.copytree(snapshot, lab.dir / "data", dirs_exist_ok=True)
    database.start(lab)
    move = "UPDATE keystone.endpoint e JOIN keystone.service s ON s.id = e.service_id SET e.url = %s WHERE s.type = %s"
    for service in SERVICES.values():
        database.execute(lab, move, lab.url(service.name), service.catalog_type)
    ids: dict[str, str] = json.loads((lab.dir / "data/seed.json").read_text())
    return ids


def _migrate(lab: Lab) -> None:
    for schema in (*SERVICES, "nova_api", "nova_cell0"):
        database.execute(lab, f"CREATE DATABASE {schema} CHARACTER SET utf8")
    owner = ["--keystone-user", str(os.geteuid()), "--keystone-group", str(os.getegid())]
    bootstrap = ["bootstrap", "--bootstrap-password", PASSWORD, "--bootstrap-region-id", REGION]
    for interface in seed.INTERFACES:
        bootstrap += [f"--bootstrap-{interface}-url", lab.url("keystone")]
    steps = {
        "nova": [
            ["api_db", "sync"],
            ["cell_v2", "map_cell0", "--database_connection", database.url("nova_cell0")],
            ["cell_v2", "create_cell", "--name", "cell1"],
            ["db", "sync"],
        ],
        "keystone": [["db_sync"], ["fernet_setup", *owner], ["credential_setup", *owner], bootstrap],
        "neutron": [["upgrade", "heads"]],
        "octavia": [["upgrade", "head"]],
        "placement": [["db", "sync"]],
        "glance": [["db_sync"]],
        "barbican": [["db", "upgrade"]],
    }
    with ThreadPoolExecutor(3) as pool:
        for job in [pool.submit(_manage, lab, name, *commands) for name, commands in steps.items()]:
            job.result()


def _manage(lab: Lab, service: str, *commands: list[str]) -> None:
    program = f"{service}-db-manage" if service in ("neutron", "octavia") else f"{service}-manage"
    for arguments in commands:
        processes.run(lab, program, [environment() / "bin" / program, "--config-file", lab.conf(service), *arguments])
