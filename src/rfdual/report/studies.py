"""Finding a study's results, and reading one claim from them."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rfdual.claims.registry import get_claim
from rfdual.pipeline.errors import PipelineError
from rfdual.pipeline.locations import CACHE, FIGURES, MANIFEST, RESULTS, TABLES, VERDICTS, WORKFLOW
from rfdual.pipeline.store import Entry
from rfdual.protocol.folders import add_own_folder, shipped_names
from rfdual.report.migrations import migrate_item

VARIABLE = "RFDUAL_RESULTS"


class CannotDraw(PipelineError):
    """Today's figure code fails on a study's table."""


@contextmanager
def drawing_from(claim_id: str, origin: str) -> Iterator[None]:
    """Explain any exception of figure code, since a table of another release can cause any."""
    try:
        yield
    except Exception as error:
        raise CannotDraw(
            f"The figure of {claim_id} cannot be drawn from {origin} "
            f"({type(error).__name__}: {error}). If another release of rfdual made this table, "
            "draw it with that release, or run the study again. The table and its checks can "
            "still be read."
        ) from error


@dataclass(frozen=True)
class Stored:
    """A claim's table as CSV text, and its item of ``verdicts.json``.

    ``origin`` names the study in words, and ``results`` is its results folder.
    """

    csv: str
    item: dict[str, Any]
    origin: str
    results: Path

    def picture(self, name: str) -> bytes | None:
        """The figure of this name as PNG, if the study has one of this table."""
        # A renamed results folder may lie beside the figures of a later study.
        if self.results.name != RESULTS.name:
            return None
        path = self.results.parent / FIGURES / f"{name}.png"
        return path.read_bytes() if path.is_file() and not self._is_outdated(name) else None

    def _is_outdated(self, name: str) -> bool:
        """A run that stops after the tables leaves the figures of the run before it."""
        # Only the figure's cache entry names its table, and a study opens without a cache.
        with suppress(OSError, ValueError, LookupError):
            files = json.loads((self.results / MANIFEST.name).read_bytes())["files"]
            key = files[f"{FIGURES}/{name}.png"].split()[0]
            for path in (self.results / CACHE.name).glob(f"figure/*{key}.zip"):
                return bool(Entry(path).record["inputs"]["aggregate"] != self.item["key"])
        return False


def _from_results(claim_id: str, results: Path, origin: str) -> Stored | None:
    """None if the study does not have the claim, and was not asked for it."""
    if not (results / VERDICTS.name).is_file():
        return None
    try:
        verdicts = json.loads((results / VERDICTS.name).read_bytes())
        current = {item["id"]: item for item in verdicts["claims"]}
        earlier = {item["id"]: item for item in verdicts.get("other_configs", ())}
    except (ValueError, KeyError, TypeError) as error:
        raise PipelineError(f"{results / VERDICTS.name} is damaged ({error!r})") from None
    if claim_id in verdicts.get("pending", ()):
        raise PipelineError(
            f"{claim_id} is pending in {results}: the last run there has not computed it. "
            "Finish that run, or set source to another results folder"
        )
    table = results / TABLES.name / f"{claim_id}.csv"
    if claim_id in current:
        item, origin = current[claim_id], verdicts.get("origin", origin)
    elif claim_id in earlier and table.is_file():
        item, origin = earlier[claim_id], f"an earlier run of {origin}"
    else:
        return None
    if not table.is_file():
        raise PipelineError(f"{table} is missing, although the study has a verdict on {claim_id}")
    return Stored(table.read_text(encoding="utf-8"), migrate_item(item), origin, results.resolve())


def _add_folder_of(stored: Stored) -> None:
    """A user's claim is found from the run's working directory, or in an unpacked report."""
    name = Path(stored.item.get("folder", "")).name
    if name == stored.item["id"] and name not in shipped_names():
        places = [home / stored.item["folder"] for home in (stored.results.parent, stored.results)]
        add_own_folder(Path(os.path.normpath(next(filter(Path.is_dir, places), places[0]))))


def _candidates() -> Iterator[tuple[Path, str]]:
    for folder in (Path.cwd(), *Path.cwd().parents):
        yield folder / RESULTS, f"the study in {os.path.relpath(folder / RESULTS)}"
    yield WORKFLOW / RESULTS, "the default study that ships with rfdual"


def find_claim(claim_id: str, source: str | Path | None) -> Stored:
    """Read a claim from ``source``, or else from the nearest study that was asked for it."""
    if source is not None:
        places = [(Path(source).expanduser(), f"the study in {source}")]
    elif named := os.environ.get(VARIABLE):
        places = [(Path(named), f"the study that {VARIABLE} names")]
    else:
        places = list(_candidates())
    for results, origin in places:
        if stored := _from_results(claim_id, results, origin):
            _add_folder_of(stored)
            return stored
    get_claim(claim_id)  # a misspelt name gets the list of names
    raise PipelineError(
        f"{places[0][0]} holds no results of {claim_id}: run `rfdual run {claim_id}`, "
        "or set source to another results folder"
    )
