"""The key and checksum of each published file, which tell rfdual's files from a user's.

The manifest lists those that git tracks, so that a clone knows them too. The ledger lists all.
"""

import hashlib
import json
import re
from pathlib import Path
from typing import Any

from rfdual.pipeline.errors import PipelineError
from rfdual.pipeline.locations import FIGURES, LEDGER, MANIFEST, TABLES
from rfdual.pipeline.store import write_file

FORMAT = 1


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:24]


def write_json(path: Path, content: dict[str, Any]) -> None:
    """Write a JSON file with its format number, unless it already has this content."""
    text = (json.dumps({"format": FORMAT, **content}, indent=1) + "\n").encode()
    if not path.is_file() or path.read_bytes() != text:
        write_file(path, text)


def _stamps(path: Path) -> dict[str, str]:
    try:
        content = json.loads(path.read_bytes())
        stamps: dict[str, str] = content["files"]
        well_formed = all(re.fullmatch("[0-9a-f]{24} [0-9a-f]{24}", s) for s in stamps.values())
        if content["format"] == FORMAT and len(content) == 2 and well_formed:
            return stamps
    except FileNotFoundError:
        return {}
    except (ValueError, LookupError, TypeError, AttributeError):
        pass
    raise PipelineError(
        f"{path} is not in rfdual's format {FORMAT}. A run would overwrite it with a list of its "
        "own files, so move it away, or use another --directory."
    )


class Ledger:
    """The ledger and the manifest, as they were when this object was created."""

    def __init__(self) -> None:
        self._lists = {path: _stamps(path) for path in (LEDGER, MANIFEST)}

    @property
    def names(self) -> set[str]:
        return {name for stamps in self._lists.values() for name in stamps}

    @property
    def present_keys(self) -> set[str]:
        """The keys of the listed files that still exist, edited or not."""
        stamps = [item for listed in self._lists.values() for item in listed.items()]
        return {stamp.split()[0] for name, stamp in stamps if Path(name).is_file()}

    def keys_of(self, name: str) -> set[str]:
        """The keys under which the file's present content was published; none if it was edited."""
        stamps = [stamps[name].split() for stamps in self._lists.values() if name in stamps]
        if not stamps or not Path(name).is_file():
            return set()
        found = checksum(Path(name).read_bytes())
        return {key for key, published in stamps if published == found}

    def record(self, name: str, key: str, content: bytes) -> None:
        path = Path(name)
        tracked = (path.parent, path.suffix) in ((FIGURES, ".png"), (TABLES, ".csv"))
        for stamps in (self._lists[LEDGER], *([self._lists[MANIFEST]] if tracked else [])):
            stamps[name] = f"{key} {checksum(content)}"

    def forget(self, name: str) -> None:
        for stamps in self._lists.values():
            stamps.pop(name, None)

    def save(self) -> None:
        for path, stamps in self._lists.items():
            write_json(path, {"files": dict(sorted(stamps.items()))})
