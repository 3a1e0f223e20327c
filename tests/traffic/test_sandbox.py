"""The sandbox keeps its traffic in, and leaves nothing behind."""

import subprocess
import sys
from pathlib import Path

import pytest

from harness.waiting import until

pytestmark = [pytest.mark.core, pytest.mark.ours_only]


def processes_with(word):
    def has_it(process):
        try:
            return word.encode() in (process / "cmdline").read_bytes()
        except OSError:
            return False

    return [process.name for process in Path("/proc").glob("[0-9]*") if has_it(process)]


def test_a_sandbox_has_no_route_out_and_a_kill_ends_all_that_it_has_started(tmp_path):
    script = (
        "ip route show table main; ip -6 route show table main; ip link add left-over type veth peer name its-peer; "
        f"setsid -f sh -c 'sleep 600; : {tmp_path}' >/dev/null; echo started; sleep 600"
    )
    command = [sys.executable, "-m", "lab", "sandbox", "sh", "-c", script]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as sandbox:
        try:
            assert sandbox.stdout.readline() == "started\n"
            assert len(processes_with(str(tmp_path))) > 1
            assert "left-over" not in subprocess.check_output(["ip", "link"], text=True)
        finally:
            sandbox.kill()
    until("its processes are gone", lambda: not processes_with(str(tmp_path)), timeout=30)
