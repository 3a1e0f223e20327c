"""Installs conda-forge packages: `conda_install.py DOWNLOADS PREFIX SPEC...`."""

from __future__ import annotations

import asyncio
import os
import sys
from pathlib import Path

from rattler import Gateway, VirtualPackage, install, solve


async def main(downloads: Path, prefix: Path, specs: list[str]) -> None:
    gateway = Gateway(cache_dir=downloads / "index")
    records = await solve(["conda-forge"], specs, gateway=gateway, virtual_packages=VirtualPackage.detect())
    print(f"  {len(records)} packages, {sum(record.size or 0 for record in records) >> 20} MiB", flush=True)
    await install(records, prefix, cache_dir=downloads / "packages", show_progress=sys.stderr.isatty())


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:]))
    # rattler's threads can crash an interpreter that is shutting down.
    os._exit(0)
