"""What a claim's notebook shows: stored results, or new ones for changed settings."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from IPython.display import HTML, Image, display

from rfdual.claims.registry import get_claim
from rfdual.pipeline.errors import PipelineError
from rfdual.pipeline.locations import CACHE, FIGURES, VERDICTS
from rfdual.pipeline.store import Entry, entry_path
from rfdual.report.pages import render
from rfdual.report.tables import Rows, read_table


@dataclass(frozen=True)
class Outcome:
    """A claim's table as CSV text, its item of ``verdicts.json``, and its figures as PNG."""

    csv: str
    item: dict[str, Any]
    images: Sequence[bytes]

    @property
    def table(self) -> pd.DataFrame:
        """The whole tidy table."""
        return read_table(self.csv)

    def rows(self, experiment: str, quantities: Sequence[str] | None = None, **where: Any) -> Rows:
        """One experiment's rows, at the given value, or list of values, of some parameters."""
        table = self.table
        chosen = table["experiment"] == experiment
        if quantities is not None:
            chosen &= table["quantity"].isin(quantities)
        for name, values in where.items():
            chosen &= table[name].isin(values if pd.api.types.is_list_like(values) else [values])
        rows = table[chosen].drop(columns="experiment").dropna(axis="columns", how="all")
        order = list(quantities or table["quantity"].unique())
        rows = Rows(rows.reset_index(drop=True).convert_dtypes(convert_floating=False))
        return rows.explained(get_claim(self.item["id"]).columns, experiment, order)

    def figure(self) -> None:
        """Show the claim's figures."""
        for image in self.images:
            display(Image(image, alt=f"Figure of {self.item['id']}"))

    def checks(self) -> HTML:
        """The verdict, and every check behind it."""
        return HTML(render("checks.html", item=self.item))


def load_outcome(
    claim_id: str, source: str | Path | None = None, changes: Mapping[str, Any] | None = None
) -> Outcome:
    """Load a claim from a results folder, or from its figure's entry in that folder's cache.

    ``changes`` replaces some of the claim's settings, or ``seed``. The claim is then computed in
    this process, and nothing is written.
    """
    path = Path(source or os.environ.get("RFDUAL_RESULTS", "results")).resolve()
    if path.suffix == ".zip":
        folder, outcome = path.parents[3], _from_cache(path)
    else:
        folder, outcome = path.parent, _from_results(claim_id, path)
    if not changes:
        return outcome
    # Imported here because it loads the plotting libraries, which stored results do not need.
    from rfdual.report.recompute import recompute

    return Outcome(*recompute(claim_id, outcome.item["config"], changes, folder))


def _from_cache(path: Path) -> Outcome:
    figure = Entry(path)
    key = figure.record["inputs"]["aggregate"]
    aggregate = Entry(entry_path(path.parents[3] / CACHE, "aggregate", key))
    images = [content for name, content in figure.members().items() if name.endswith(".png")]
    item = json.loads(aggregate.read("verdict.json"))
    return Outcome(aggregate.read("table.csv").decode(), item, images)


def _from_results(claim_id: str, results: Path) -> Outcome:
    try:
        items = json.loads((results / VERDICTS.name).read_bytes())["claims"]
        item = {item["id"]: item for item in items}[claim_id]
        table = (results / "tables" / f"{claim_id}.csv").read_text(encoding="utf-8")
    except (FileNotFoundError, KeyError):
        raise PipelineError(
            f"{results} holds no results of {claim_id}: run `snakemake --cores 2 {claim_id}`, "
            "or set source to another results folder"
        ) from None
    image = results.parent / FIGURES / f"{claim_id}.png"
    return Outcome(table, item, [image.read_bytes()] if image.exists() else [])
