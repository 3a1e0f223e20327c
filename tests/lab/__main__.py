"""`tests/python -m lab COMMAND`."""

import argparse
import signal
import sys
from pathlib import Path

from . import LabError, cache
from .dataplane import sandbox
from .openstack import lifecycle, snapshot


def main() -> None:
    parser = argparse.ArgumentParser(prog="tests/python -m lab")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("install", help="fill the cache")
    commands.add_parser("programs", help="print the directory of kubectl, helm and the other programs")
    commands.add_parser("checkers", help="print the directory of cargo-deny, actionlint and helm-docs")
    commands.add_parser("release-programs", help="print the directory of skopeo, crane, cosign and QEMU")
    run = commands.add_parser("openstack", help="run a fresh OpenStack until Ctrl-C")
    run.add_argument("directory", type=Path, help="a new directory for its files")
    inside = commands.add_parser("sandbox", help="run a command in namespaces where a lab has a data plane")
    inside.add_argument("words", nargs=argparse.REMAINDER, metavar="COMMAND...")
    arguments = parser.parse_args()
    if arguments.command == "install":
        snapshot.installed()
    elif arguments.command == "programs":
        print(cache.programs())
    elif arguments.command == "checkers":
        print(cache.checkers())
    elif arguments.command == "release-programs":
        print(cache.release_programs())
    elif arguments.command == "sandbox":
        missing = sandbox.what_is_missing(amphorae=True)
        if missing:
            raise LabError(f"real packets need {missing}")
        sys.exit(sandbox.run(arguments.words or ["bash"]))
    else:
        with lifecycle.running(arguments.directory.resolve()) as lab:
            print(f"Keystone is at {lab.url('keystone')}. For the tests: export OCCM_LAB_DIR={lab.dir}", flush=True)
            signal.pause()


if __name__ == "__main__":
    # As an exception, so that whatever was started is ended.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        main()
    except LabError as error:
        sys.exit(f"lab: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
