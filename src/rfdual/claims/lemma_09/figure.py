"""The panels of Lemma 9."""

import math

import pandas as pd
from matplotlib.axes import Axes

from rfdual.claims.common.cases import leading_case
from rfdual.claims.common.plots import GREY, curve, finish, select

FAMILIES = {"gaussian": "Gaussian matrix", "relu": "ReLU neurons", "step": "step neurons"}


def _ranges(rows: pd.DataFrame) -> pd.DataFrame:
    """The bars of ``curve`` then run from the least value to the largest."""
    return rows.assign(ci_low=rows["min"], ci_high=rows["max"])


def distributions(ax: Axes, table: pd.DataFrame) -> None:
    rows = _ranges(select(table, "norms", "ratio", p=2))
    columns = {
        "best": rows["kind"] == "optimised",
        "uniform": rows["mix"] == 1,
        "random": rows["kind"] == "random",
    }
    rows = pd.concat(rows[chosen].assign(place=i) for i, chosen in enumerate(columns.values()))
    for series, (family, group) in enumerate(rows.groupby("family")):
        beside = group.assign(place=group["place"] + 0.1 * series)
        curve(ax, beside, "place", series=series, label=FAMILIES[family], linestyle="")
    ax.axhline(1.0, color=GREY, linestyle="--")
    ax.set_xticks(range(len(columns)), list(columns))
    title, ylabel = "The best π gives the Barron norm", r"$\mathcal{F}_{2,\pi}$ norm / Barron norm"
    finish(ax, title, r"weight distribution $\pi$", ylabel)


def path(ax: Axes, table: pd.DataFrame) -> None:
    rows = _ranges(select(table, "norms", "ratio", kind="path"))
    rows, case = leading_case(rows.assign(kernel=rows["family"]))
    for series, (p, group) in enumerate(rows.groupby("p")):
        curve(ax, group, "mix", series=series, label="p = ∞" if math.isinf(p) else f"p = {p:g}")
    title = "One π gives the Barron norm for every p"
    ylabel = r"$\mathcal{F}_{p,\pi}$ norm / Barron norm"
    finish(ax, title, r"share of the uniform distribution in $\pi$", ylabel, case=case)
