"""Finding a study's results, and reading one claim from them."""

import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rfdual.claims.registry import get_claim
from rfdual.pipeline.errors import PipelineError
from rfdual.pipeline.locations import FIGURES, RESULTS, VERDICTS, WORKFLOW
from rfdual.pipeline.store import Entry

VARIABLE = "RFDUAL_RESULTS"


@dataclass(frozen=True)
class Stored:
    """A claim's table as CSV text, its item of ``verdicts.json``, and its figures as PNG by name.

    ``origin`` names the study in words, and ``folder`` is its working directory.
    """

    csv: str
    item: dict[str, Any]
    images: Mapping[str, bytes]
    origin: str
    folder: Path


def _from_results(claim_id: str, results: Path, origin: str) -> Stored | None:
    try:
        verdicts = json.loads((results / VERDICTS.name).read_bytes())
        item = {item["id"]: item for item in verdicts["claims"]}[claim_id]
        table = (results / "tables" / f"{claim_id}.csv").read_text(encoding="utf-8")
    except (FileNotFoundError, NotADirectoryError, KeyError):
        return None
    except ValueError as error:
        raise PipelineError(f"the results in {results} are damaged ({error})") from None
    folder = results.resolve().parent
    # A renamed results folder may lie beside the figures of a later study.
    names = get_claim(claim_id).figures if results.resolve().name == RESULTS.name else ()
    paths = {name: folder / FIGURES / f"{name}.png" for name in names}
    images = {name: path.read_bytes() for name, path in paths.items() if path.is_file()}
    return Stored(table, item, images, verdicts.get("origin", origin), folder)


def _from_figure_entry(path: Path) -> Stored:
    """Notebooks executed by release 0.1.0 name their figure's entry in its cache."""
    figure = Entry(path)
    aggregate = Entry(path.parents[1] / "aggregate" / f"{figure.record['inputs']['aggregate']}.zip")
    members = figure.members().items()
    images = {name.removesuffix(".png"): data for name, data in members if name.endswith(".png")}
    table, item = aggregate.read("table.csv").decode(), json.loads(aggregate.read("verdict.json"))
    return Stored(table, item, images, "the study that executed this notebook", path.parents[3])


def _candidates() -> Iterator[tuple[Path, str]]:
    for folder in (Path.cwd(), *Path.cwd().parents):
        yield folder / RESULTS, f"the study in {os.path.relpath(folder / RESULTS)}"
    yield WORKFLOW / RESULTS, "the default study that ships with rfdual"


def find_claim(claim_id: str, source: str | Path | None) -> Stored:
    """Read a claim from ``source``; without one, from the first study found that has it."""
    get_claim(claim_id)  # refuses an unknown name
    if source is not None and Path(source).suffix == ".zip":
        return _from_figure_entry(Path(source).resolve())
    if source is not None:
        places = [(Path(source).expanduser(), f"the study in {source}")]
    elif named := os.environ.get(VARIABLE):
        places = [(Path(named), f"the study that {VARIABLE} names")]
    else:
        places = list(_candidates())
    for results, origin in places:
        if stored := _from_results(claim_id, results, origin):
            return stored
    raise PipelineError(
        f"{places[0][0]} holds no results of {claim_id}: run `rfdual run {claim_id}`, "
        "or set source to another results folder"
    )
