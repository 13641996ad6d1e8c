"""What a claim's notebook shows: stored results, or new ones for changed settings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from IPython.display import HTML, Image, display

from rfdual.claims.registry import get_claim
from rfdual.pipeline.rendering import FigureSettings, extra_captions
from rfdual.report.pages import render
from rfdual.report.pivots import Rows, read_table
from rfdual.report.studies import find_claim


def _is_size(value: float) -> bool:
    return value.is_integer() and abs(value) < 2**53


@dataclass(frozen=True)
class Outcome:
    """A claim's table as CSV text, its item of ``verdicts.json``, and its figures as PNG.

    ``origin`` says in words which study they come from.
    """

    csv: str
    item: dict[str, Any]
    images: Sequence[bytes]
    origin: str = "a study"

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
            # Under another config, the only experiment with some parameter may be missing.
            wanted = values if pd.api.types.is_list_like(values) else [values]
            chosen &= table[name].isin(wanted) if name in table else False
        rows = table[chosen].drop(columns="experiment").dropna(axis="columns", how="all")
        order = list(quantities or table["quantity"].unique())
        numbers = rows.select_dtypes(float)  # gaps in other experiments made sizes floats
        sizes = [name for name in numbers if numbers[name].map(_is_size).all()]
        rows = Rows(rows.astype(dict.fromkeys(sizes, int)).reset_index(drop=True))
        return rows.explained(get_claim(self.item["id"]).columns, experiment, order)

    def figure(self) -> None:
        """Show the claim's figures with their captions, and say which study they come from."""
        claim = get_claim(self.item["id"])
        captions = [claim.caption, *extra_captions(claim).values()]
        for index, image in enumerate(self.images):
            display(Image(image, alt=f"Figure of {claim.id}", width=720))
            # Release 0.1.0 drew other panels than those that the captions describe.
            caption = captions[index] if "main_check" in self.item else ""
            panels = list(claim.panels.values()) if caption and not index else []
            display(HTML(render("figure.html", caption=caption, panels=panels, origin=self.origin)))

    def checks(self) -> HTML:
        """The verdict, and every check behind it."""
        return HTML(render("checks.html", item=self.item))


def _drawn(claim_id: str, csv: str) -> dict[str, bytes]:
    from rfdual.report.export import figure_files  # stored figures need no plotting library

    claim, look = get_claim(claim_id), FigureSettings(formats=["png"]).model_dump()
    files = figure_files(csv, claim_id, claim.figures, list(claim.panels), look)
    return {name: files[f"{name}.png"] for name in claim.figures}


def load_outcome(
    claim_id: str, source: str | Path | None = None, changes: Mapping[str, Any] | None = None
) -> Outcome:
    """A claim's table, verdict and figures, from a study or computed again with other settings.

    Parameters
    ----------
    claim_id
        The claim, such as ``"theorem_12"``.
    source
        A results folder. By default, the one that the environment variable ``RFDUAL_RESULTS``
        names; else the nearest ``results`` in or above the working directory that has the claim;
        else the default study, which ships with the package.
    changes
        New values for some of the claim's settings, or for ``seed``. The claim is then computed
        in this process, and nothing is written.

    Returns
    -------
    Outcome
        Its ``figure()``, ``rows(experiment, quantities, **where)`` and ``checks()`` show in a
        notebook; ``table`` and ``item`` hold the data, and ``origin`` names the study.

    Examples
    --------
    >>> outcome = load_outcome("theorem_12")
    >>> outcome.item["id"], "mean" in outcome.table
    ('theorem_12', True)
    """
    stored = find_claim(claim_id, source)
    csv, item, images, origin = stored.csv, stored.item, stored.images, stored.origin
    if changes:
        from rfdual.report.recompute import recompute  # stored results need no planner

        csv, item = recompute(claim_id, item["config"], changes, stored.folder)
        images, origin = {}, f"{origin}, computed again with other {', '.join(changes)}"
    if claim_id not in images:
        images = _drawn(claim_id, csv)
    names = [name for name in get_claim(claim_id).figures if name in images]
    return Outcome(csv, item, [images[name] for name in names], origin)
