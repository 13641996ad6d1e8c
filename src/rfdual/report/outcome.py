"""What a claim's notebook shows: stored results, or new ones for changed settings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from IPython.display import HTML, Image, display

from rfdual.claims.registry import get_claim
from rfdual.pipeline.figure_settings import FigureSettings
from rfdual.protocol.claim import Claim
from rfdual.protocol.folders import OWN_FOLDERS
from rfdual.protocol.settings import Settings
from rfdual.report.pages import SECTION, claim_label, render
from rfdual.report.pivots import Rows, names_in, read_table
from rfdual.report.studies import CannotDraw, Stored, drawing_from, find_claim


def _is_size(value: float) -> bool:
    return value.is_integer() and abs(value) < 2**53


def _claim_if_available(claim_id: str) -> Claim | None:
    """A claim for its texts. Opening someone's results must run none of the code that they name."""
    try:
        if claim_id not in OWN_FOLDERS:
            return get_claim(claim_id)
        plan_file = str(OWN_FOLDERS[claim_id] / "plan.py")
        return Claim.from_readme(plan_file, settings=Settings, jobs=dict, main_check="")
    except (ValueError, OSError):
        return None


@dataclass(frozen=True)
class Outcome:
    """A claim's results in one study, as `load_outcome` returns them.

    Attributes
    ----------
    csv : str
        The claim's table as CSV text.
    item : dict
        The claim's item of ``verdicts.json``, with its ``verdict`` and ``checks``.
    pictures : dict of bytes
        The stored figures as PNG, by name.
    origin : str
        Which study the results are from, in words.
    """

    csv: str
    item: dict[str, Any]
    pictures: Mapping[str, bytes]
    origin: str = "a study"

    @property
    def table(self) -> pd.DataFrame:
        """The whole table as a DataFrame, with one row for each quantity in each case."""
        return read_table(self.csv)

    def rows(self, experiment: str, quantities: Sequence[str] | None = None, **where: Any) -> Rows:
        """One experiment's rows as a DataFrame, which a notebook shows with each name's meaning.

        A keyword keeps the rows at one value of a parameter, or at a list of values: ``dim=5``.
        """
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
        claim = self._describing_claim()
        return rows.explained(claim.columns if claim else {}, experiment, order)

    def _describing_claim(self) -> Claim | None:
        """Today's claim, unless its texts are about other experiments than this study's."""
        if not (claim := _claim_if_available(self.item["id"])):
            return None
        same_panels = self.item.get("panels") == list(claim.panels)
        return claim if same_panels and names_in(self.table) <= claim.columns.keys() else None

    def figure(self) -> None:
        """Show the claim's figures with their captions, and say which study they come from."""
        claim_id = self.item["id"]
        try:
            pictures = self.pictures or _drawn(claim_id, self.csv, self.origin)
        except CannotDraw as error:
            print(error)  # the notebook goes on to the tables and checks
            return
        claim = self._describing_claim()
        captions = {claim_id: claim.caption, **claim.extra_figures} if claim else {}
        for name, picture in pictures.items():
            alt = f"The figure of {claim_label(claim_id)}; its caption follows"
            display(Image(picture, alt=alt, width=720))
            panels = list(claim.panels.values()) if claim and name == claim_id else []
            texts = {"caption": captions.get(name, ""), "panels": panels, "origin": self.origin}
            display(HTML(render("figure.html", **texts), metadata={SECTION: "figure"}))

    def checks(self) -> HTML:
        """The verdict and every check behind it, as a table for a notebook to show."""
        return HTML(render("checks.html", item=self.item), metadata={SECTION: "checks"})


def _drawn(claim_id: str, csv: str, origin: str) -> dict[str, bytes]:
    from rfdual.report.export import figure_files  # stored figures need no plotting library

    with drawing_from(claim_id, origin):
        claim, look = get_claim(claim_id), FigureSettings(formats=["png"]).model_dump()
        files = figure_files(csv, claim_id, claim.figures, list(claim.panels), look)
    return {name: files[f"{name}.png"] for name in claim.figures}


def _pictures(stored: Stored) -> dict[str, bytes]:
    """The stored figures. There are none unless the claim's own is among them."""
    claim_id = stored.item["id"]
    claim = _claim_if_available(claim_id)
    names = claim.figures if claim else [claim_id]
    found = {name: picture for name in names if (picture := stored.picture(name))}
    return found if claim_id in found else {}


def load_outcome(
    claim_id: str, source: str | Path | None = None, changes: Mapping[str, Any] | None = None
) -> Outcome:
    """A claim's table, verdict and figures, from a study or computed again with other settings.

    Parameters
    ----------
    claim_id
        The claim, such as ``"theorem_12"``. For your own, the name of its folder.
    source
        A results folder of any release. By default, the first of these that exists: the folder
        that the environment variable ``RFDUAL_RESULTS`` names; the nearest ``results`` in or above
        the working directory whose run included the claim; the study that ships with the package.
    changes
        New values for some of the claim's settings, or for ``seed``. The claim is then computed
        in this process, and nothing is written.

    Returns
    -------
    Outcome
        Its ``figure()``, ``rows(experiment, quantities, **where)`` and ``checks()`` show in a
        notebook; ``table`` and ``item`` hold the data, and ``origin`` names the study.

    Raises
    ------
    ValueError
        If that study has not computed the claim, as after a failed run.

    Examples
    --------
    >>> from rfdual import load_outcome
    >>> outcome = load_outcome("theorem_12")
    >>> outcome.item["id"], "mean" in outcome.table
    ('theorem_12', True)
    """
    stored = find_claim(claim_id, source)
    if not changes:
        return Outcome(stored.csv, stored.item, _pictures(stored), stored.origin)
    from rfdual.report.recompute import recompute  # stored results need no planner

    csv, item = recompute(claim_id, stored.item["config"], changes, stored.results.parent)
    if "folder" in stored.item:
        item["folder"] = stored.item["folder"]
    origin = f"{stored.origin}, computed again with other {', '.join(changes)}"
    return Outcome(csv, item, _drawn(claim_id, csv, origin), origin)
