"""Compiles the static binaries, with a toolchain that is pinned so that the machine's own has no say in the result."""

import os
import subprocess
from pathlib import Path

from lab import cache

from .project import NAME, ROOT, TARGETS, Commit

RUST = "1.95.0"
GCC = "15.2.0"
# From 2.34 on, a static program resolves names without loading a library.
GLIBC = "2.39"
CA_ROOTS = "2026.10.18"
# With the build of each package whose code is linked in, or that makes code.
_PACKAGES = (
    f"rust =={RUST} h53717f1_1",
    f"rust-std-x86_64-unknown-linux-gnu =={RUST} h2c6d0dc_1",
    f"rust-src={RUST}",
    f"ca-certificates={CA_ROOTS}",
    f"gcc_impl_linux-64 =={GCC} ha6850e4_19",
    f"gcc_impl_linux-aarch64 =={GCC} hc3a4549_18",
    "binutils_impl_linux-64 ==2.45.1 default_hfdba357_102",
    "binutils_impl_linux-aarch64 ==2.45.1 default_hc5fa074_102",
    f"sysroot_linux-64 =={GLIBC} he3f20f0_6",
    f"sysroot_linux-aarch64 =={GLIBC} ha02d93b_5",
)
# A developer's variables that begin like this would change the binary.
_BUILD_SETTINGS = ("AWS_LC_", "CARGO_BUILD_", "CARGO_PROFILE_", "CFLAGS", "RUSTC_", "TARGET_")


def toolchain() -> Path:
    return cache.conda("toolchain", "Rust, and GCC for amd64 and arm64", _PACKAGES)


def ca_roots() -> Path:
    return toolchain() / "ssl/cacert.pem"


def toolchain_licenses() -> dict[str, list[Path]]:
    """Of the libraries that it links in."""
    common = toolchain() / "share/doc/rust/licenses"
    return {
        "rust-std": [common / "MIT.txt", common / "Apache-2.0.txt"],
        "glibc": [toolchain() / "x86_64-conda-linux-gnu/sysroot/usr/share/licenses/glibc/COPYING.LIB"],
        "libgcc": [common / "GPL-3.0-or-later.txt", common / "GCC-exception-3.1.txt"],
    }


def download_crates() -> None:
    """Before any build, which has to know where they lie."""
    subprocess.run([toolchain() / "bin/cargo", "fetch", "--locked"], cwd=ROOT, check=True)


def build(architecture: str, commit: Commit) -> Path:
    target = TARGETS[architecture]
    # Not the directory of other builds, as each would undo the other's work.
    directory = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / f"release-{architecture}"
    command = [str(toolchain() / "bin/cargo"), "build", "--locked", "--release", f"--target={target}"]
    environment = _environment(target, directory) | {"SOURCE_DATE_EPOCH": str(commit.time)}
    if architecture == "arm64":
        # The toolchain has the standard library for arm64 only as source, and cargo calls building that unstable.
        command.append("-Zbuild-std")
        environment["RUSTC_BOOTSTRAP"] = "1"
    subprocess.run(command, cwd=ROOT, env=environment, check=True)
    return directory / target / "release" / NAME


def _environment(target: str, directory: Path) -> dict[str, str]:
    programs = toolchain() / "bin"
    gnu_prefix = programs / target.replace("unknown", "conda")
    cargo_home = Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo"))
    # Messages in the binary name source files, which must not tell where it was built. The last match wins.
    renamed = {ROOT: "/src", cargo_home: "/cargo", toolchain(): "/toolchain", directory: "/target"}
    # Each mirror of the registry has a directory of its own.
    renamed |= dict.fromkeys(sorted(cargo_home.glob("registry/src/*")), "/crates")
    rust_flags = [
        "-Ctarget-feature=+crt-static",
        # Cargo's own setting would also link the build scripts, against a newer glibc than the machine may have.
        f"-Clinker={gnu_prefix}-gcc",
        # conda-forge's own specs add a search path for libraries, with which a static program crashes at its start.
        "-Clink-arg=-specs=builtin.specs",
        *(f"--remap-path-prefix={old}={new}" for old, new in renamed.items()),
    ]
    in_variables = target.replace("-", "_")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(_BUILD_SETTINGS)}
    return inherited | {
        "RUSTC": str(programs / "rustc"),
        "CARGO_TARGET_DIR": str(directory),
        "CARGO_INCREMENTAL": "0",
        "CARGO_ENCODED_RUSTFLAGS": "\x1f".join(rust_flags),
        f"CC_{in_variables}": f"{gnu_prefix}-gcc",
        f"AR_{in_variables}": f"{gnu_prefix}-ar",
        "CFLAGS": " ".join(f"-ffile-prefix-map={old}={new}" for old, new in renamed.items()),
    }
