"""Cache entries: one zip file for each step, written whole or not at all.

An entry holds ``record.json`` and the step's files. The zip format's checksums show any damage.
"""

import json
import os
import uuid
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO

from rfdual.pipeline.errors import PipelineError

FORMAT = 1
RECORD = "record.json"
PARTIAL_SUFFIX = ".partial"
_CHECKED_WHOLE_BYTES = 2**22  # planning reads only the index of a larger entry
_DAMAGE = (zipfile.BadZipFile, zlib.error, KeyError, EOFError, ValueError, RuntimeError, OSError)


def entry_path(cache: Path, stage: str, key: str) -> Path:
    return cache / stage / f"{key}.zip"


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}{PARTIAL_SUFFIX}")
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise PipelineError(f"cannot write {path}: {error.strerror}") from error
    finally:
        partial.unlink(missing_ok=True)


def write_atomically(path: Path, content: bytes) -> None:
    """Readers see the old file or the new one, never a part."""
    with _replacing(path) as file:
        file.write(content)


def write_entry(path: Path, record: Mapping[str, Any], members: Mapping[str, bytes]) -> None:
    with _replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr(RECORD, json.dumps({"format": FORMAT, **record}, indent=1))
        for name, content in members.items():
            archive.writestr(name, content)


@dataclass
class Entry:
    """A stored result, read on demand."""

    path: Path

    @contextmanager
    def _open(self) -> Iterator[zipfile.ZipFile]:
        try:
            with zipfile.ZipFile(self.path) as archive:
                yield archive
        except (FileNotFoundError, PermissionError) as error:
            raise PipelineError(f"cannot read {self.path}: {error.strerror}") from None
        except _DAMAGE as error:
            raise DamagedEntry(
                f"the cached file {self.path} is damaged ({error}); delete it and run again"
            ) from None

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

    def is_sound(self) -> bool:
        """Whether the file is whole, and is the entry that its name says."""
        try:
            if self.path.stat().st_size <= _CHECKED_WHOLE_BYTES:
                self.members()
            return bool(self.record["key"] == self.path.stem)
        except DamagedEntry:
            return False


class DamagedEntry(PipelineError):
    """A cached file that fails its checksum or is cut short."""
