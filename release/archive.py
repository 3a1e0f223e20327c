"""Tar archives that depend on nothing but their entries and one date."""

import gzip
import io
import tarfile
from dataclasses import dataclass
from pathlib import Path, PurePosixPath


@dataclass(frozen=True)
class Program:
    content: bytes


@dataclass(frozen=True)
class Link:
    target: str


Entries = dict[str, bytes | Program | Link]


def entries_of(directory: Path, under: str = "") -> Entries:
    entries: Entries = {}
    for path in directory.rglob("*"):
        name = str(under / path.relative_to(directory))
        if path.is_symlink():
            entries[name] = Link(str(path.readlink()))
        elif path.is_file():
            is_a_program = path.stat().st_mode & 0o100
            entries[name] = Program(path.read_bytes()) if is_a_program else path.read_bytes()
    return entries


def tar(entries: Entries, time: int) -> bytes:
    directories = {str(parent) for name in entries for parent in PurePosixPath(name).parents} - {"."}
    output = io.BytesIO()
    with tarfile.open(fileobj=output, mode="w") as archive:
        for name in sorted(directories | entries.keys()):
            header = tarfile.TarInfo(name)
            header.mtime, header.mode = time, 0o755
            content = b""
            match entries.get(name):
                case None:
                    header.type = tarfile.DIRTYPE
                case Link(target):
                    header.type, header.linkname = tarfile.SYMTYPE, target
                case Program(program):
                    content = program
                case bytes(data):
                    content, header.mode = data, 0o644
            header.size = len(content)
            archive.addfile(header, io.BytesIO(content))
    return output.getvalue()


def compressed(data: bytes) -> bytes:
    return gzip.compress(data, mtime=0)
