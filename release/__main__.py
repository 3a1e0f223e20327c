"""`tests/python -m release [--image REPOSITORY]`."""

import argparse
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from lab import LabError

from . import binaries, dist
from .project import PLACEHOLDER_IMAGE, ROOT, TARGETS, Commit


def repository(text: str) -> str:
    if not re.fullmatch(r"[a-z0-9.-]+(:\d+)?(/[a-z0-9._-]+)+", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not like registry.example/ccm, in lower case and without a tag")
    return text


def main() -> None:
    parser = argparse.ArgumentParser(prog="make release")
    parser.add_argument(
        "--image",
        type=repository,
        default=PLACEHOLDER_IMAGE,
        help="the repository that the chart and the manifest name",
    )
    arguments = parser.parse_args()
    commit = Commit.checked_out()
    directory = ROOT / "dist"
    # A failed build must not leave an older release looking like this one.
    if directory.exists():
        shutil.rmtree(directory)

    binaries.download_crates()
    # Side by side, as the long last step of each uses one core.
    with ThreadPoolExecutor() as threads:
        builds = {architecture: threads.submit(binaries.build, architecture, commit) for architecture in TARGETS}
    built = {architecture: build.result() for architecture, build in builds.items()}
    dist.write(directory, built, binaries.ca_roots(), binaries.toolchain_licenses(), arguments.image, commit)
    print((directory / "SHA256SUMS").read_text(), end="")


if __name__ == "__main__":
    try:
        main()
    except (LabError, subprocess.CalledProcessError) as error:
        sys.exit(f"release: {error}")
