"""What the binaries and the image contain: as a CycloneDX SBOM, and as the licences that must go with them."""

import json
import re
import subprocess
import tomllib
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from .binaries import CA_ROOTS, GCC, GLIBC, RUST
from .project import LICENSE, NAME, ROOT, TARGETS, VERSION, Commit

Json = dict[str, Any]
# The name, version, licence and source of what comes from the toolchain.
_NOT_CRATES = (
    ("rust-std", RUST, "MIT OR Apache-2.0", "https://github.com/rust-lang/rust"),
    ("glibc", GLIBC, "LGPL-2.1-or-later", "https://www.gnu.org/software/libc/"),
    ("libgcc", GCC, "GPL-3.0-or-later WITH GCC-exception-3.1", "https://gcc.gnu.org/"),
    ("ca-certificates", CA_ROOTS, "MPL-2.0", "https://wiki.mozilla.org/CA"),
)


@dataclass(frozen=True, order=True)
class Crate:
    name: str
    version: str
    license: str
    directory: Path

    def license_texts(self) -> list[str]:
        files = [path for path in self.directory.rglob("*") if re.match("licen[cs]e|copying|notice", path.name.lower())]
        return [path.read_text(errors="replace").strip() for path in sorted(files) if path.is_file()]


def linked_crates() -> list[Crate]:
    """Without those that only the tests or the build use."""
    targets = [f"--target={target}" for target in TARGETS.values()]
    tree = _cargo("tree", *targets, "--edges=normal,no-proc-macro", "--prefix=none")
    linked = set(re.findall(r"^(\S+) v(\S+)", tree, re.MULTILINE)) - {(NAME, VERSION)}
    platforms = [f"--filter-platform={target}" for target in TARGETS.values()]
    return sorted(
        # Old crates write a slash where SPDX has OR.
        Crate(it["name"], it["version"], re.sub(" ?/ ?", " OR ", it["license"]), Path(it["manifest_path"]).parent)
        for it in json.loads(_cargo("metadata", "--format-version=1", *platforms))["packages"]
        if (it["name"], it["version"]) in linked
    )


def _cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], cwd=ROOT, text=True)


def _component(kind: str, name: str, version: str, license: str, purl_type: str) -> Json:
    purl = f"pkg:{purl_type}/{name}@{version}"
    licenses = [{"expression": license}]
    return {"type": kind, "bom-ref": purl, "name": name, "version": version, "purl": purl, "licenses": licenses}


def sbom(crates: list[Crate], commit: Commit) -> bytes:
    locked = tomllib.loads((ROOT / "Cargo.lock").read_text())["package"]
    checksums = {(it["name"], it["version"]): it.get("checksum") for it in locked}
    components = [
        _component("library", crate.name, crate.version, crate.license, "cargo")
        | {"hashes": [{"alg": "SHA-256", "content": checksums[crate.name, crate.version]}]}
        for crate in crates
    ]
    components += [_component("library", name, version, terms, "generic") for name, version, terms, _ in _NOT_CRATES]
    program = _component("application", NAME, VERSION, LICENSE, "generic")
    document = {
        "bomFormat": "CycloneDX",
        "specVersion": "1.6",
        "version": 1,
        "metadata": {"timestamp": datetime.fromtimestamp(commit.time, UTC).isoformat(), "component": program},
        "components": components,
        "dependencies": [{"ref": program["bom-ref"], "dependsOn": [it["bom-ref"] for it in components]}],
    }
    return json.dumps(document, indent=2).encode() + b"\n"


def licenses(crates: list[Crate], toolchain_licenses: dict[str, list[Path]]) -> bytes:
    """Each text stands once, under the names of all that ship it."""
    lines = [f"{NAME} {VERSION} is licensed under {LICENSE}. It contains:", ""]
    lines += [f"{name} {version}: {license}, from {source}" for name, version, license, source in _NOT_CRATES]
    lines += [f"{crate.name} {crate.version}: {crate.license}" for crate in crates]
    lines += ["", "The Mozilla Public License 2.0, of ca-certificates, is at https://mozilla.org/MPL/2.0/."]
    names_by_text = {(ROOT / "LICENSE").read_text().strip(): [NAME]}
    for name, files in toolchain_licenses.items():
        for file in files:
            names_by_text.setdefault(file.read_text().strip(), []).append(name)
    for crate in crates:
        for text in crate.license_texts():
            names_by_text.setdefault(text, []).append(crate.name)
    for text, names in names_by_text.items():
        lines += ["", "=" * 80, ", ".join(dict.fromkeys(names)), "=" * 80, "", text]
    return "\n".join(lines).encode() + b"\n"
