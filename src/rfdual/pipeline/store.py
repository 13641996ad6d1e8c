"""Cache entries: one zip file for each step, written whole or not at all.

An entry holds ``record.json`` and the step's files. The zip format's checksums show any damage.
"""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from rfdual.files import replacing
from rfdual.pipeline.errors import PipelineError

FORMAT = 1
RECORD = "record.json"
_CHECKED_WHOLE_BYTES = 2**22
_DAMAGE = (zipfile.BadZipFile, zlib.error, KeyError, EOFError, ValueError, RuntimeError, OSError)


def key_of(path: Path) -> str:
    """An entry is named ``<key>.zip``, after a readable name and a dot if it has one."""
    return path.stem.rpartition(".")[2]


def write_file(path: Path, content: bytes) -> None:
    """Write a file whole or not at all, creating its folder."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        file.write(content)


def write_entry(path: Path, record: Mapping[str, Any], members: Mapping[str, bytes]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr(RECORD, json.dumps({"format": FORMAT, **record}, indent=1))
        for name, content in members.items():
            archive.writestr(name, content)


class DamagedEntry(PipelineError):
    """A cached file that was read whole, and fails its checksum or is cut short."""


@dataclass
class Entry:
    """A stored result, read on demand."""

    path: Path

    @contextmanager
    def _open(self) -> Iterator[zipfile.ZipFile]:
        # Read first and unpack after, so that an I/O error is not mistaken for a damaged file.
        try:
            content = self.path.read_bytes()
        except OSError as error:
            raise PipelineError(f"cannot read {self.path}: {error.strerror}") from None
        try:
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                yield archive
        except _DAMAGE as error:
            raise DamagedEntry(f"the cached file {self.path} is damaged ({error})") from None

    def read(self, member: str) -> bytes:
        with self._open() as archive:
            return archive.read(member)

    def members(self) -> dict[str, bytes]:
        with self._open() as archive:
            return {name: archive.read(name) for name in archive.namelist() if name != RECORD}

    @cached_property
    def record(self) -> dict[str, Any]:
        """Parameters, inputs' keys, library versions and timings."""
        record: dict[str, Any] = json.loads(self.read(RECORD))
        return record

    def looks_intact(self) -> bool:
        """Like ``is_intact``, but reads only the index and the record of a large file."""
        if self.path.stat().st_size > _CHECKED_WHOLE_BYTES:
            with suppress(*_DAMAGE), zipfile.ZipFile(self.path) as archive:
                self.record = json.loads(archive.read(RECORD))
                return bool(self.record["key"] == key_of(self.path))
        return self.is_intact()

    def is_intact(self) -> bool:
        """Whether the file is whole, and holds the key that is in its name."""
        try:
            with self._open() as archive:
                self.record = json.loads(archive.read(RECORD))
                return archive.testzip() is None and self.record["key"] == key_of(self.path)
        except DamagedEntry:
            return False
