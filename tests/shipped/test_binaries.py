"""Each way to get the binary gives one that passes the core scenarios, far from the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from harness.kubelet import libraries
from lab import cache
from release.project import NAME, ROOT, VERSION, file_name

pytestmark = [pytest.mark.release, pytest.mark.timeout(3600)]


def passes_the_core_scenarios(binary):
    assert subprocess.check_output([binary, "--version"], text=True) == f"{NAME} {VERSION}\n"
    # Each runs the daemon in a directory of its own.
    command = [sys.executable, "-m", "pytest", "-n", "3", "--rbac=chart", "-m", "core"]
    return subprocess.run(command, cwd=ROOT, env=os.environ | {"OCCM_BINARY": str(binary)}).returncode == 0


def copy_from_dist(architecture, directory):
    binary = shutil.copy(ROOT / "dist" / file_name(f"-linux-{architecture}"), directory / architecture)
    for where_it_was_built in (ROOT, cache.ROOT, Path.home() / ".cargo"):
        assert str(where_it_was_built).encode() not in binary.read_bytes()
    return binary


def test_amd64(tmp_path):
    binary = copy_from_dist("amd64", tmp_path)
    assert libraries(binary) == []
    assert passes_the_core_scenarios(binary)


def test_arm64_under_qemu(tmp_path):
    # QEMU is given no libraries for arm64, so only a static binary starts.
    binary = copy_from_dist("arm64", tmp_path)
    script = tmp_path / NAME
    script.write_text(f'#!/bin/sh\nexec "{cache.release_programs()}/qemu-execve-aarch64" "{binary}" "$@"\n')
    script.chmod(0o755)
    assert passes_the_core_scenarios(script)


def test_the_licences_of_the_toolchains_libraries_are_shipped():
    licenses = (ROOT / "dist" / file_name("-licenses.txt")).read_text()
    for title in ("GNU LESSER GENERAL PUBLIC LICENSE", "GNU GENERAL PUBLIC LICENSE", "GCC RUNTIME LIBRARY EXCEPTION"):
        assert title in licenses


def test_cargo_install_from_git(tmp_path):
    subprocess.run(
        ["cargo", "install", "--locked", "--git", ROOT.as_uri(), "--root", tmp_path], cwd=tmp_path, check=True
    )
    assert passes_the_core_scenarios(tmp_path / "bin" / NAME)
