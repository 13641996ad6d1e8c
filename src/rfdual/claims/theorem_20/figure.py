"""The panels of Theorem 20."""

import pandas as pd
from matplotlib.axes import Axes

from rfdual.claims.common.cases import leading_case
from rfdual.claims.common.plots import GREY, curve, finish, select


def best_designs(ax: Axes, table: pd.DataFrame) -> None:
    for series, dim in enumerate(sorted({table["dim"].min(), table["dim"].max()})):
        rows = select(table, "exact", "over_floor", dim=dim)
        ranges = rows.assign(ci_low=rows["min"], ci_high=rows["max"])  # every model must obey
        curve(ax, ranges, "n", series=series, label=f"ReLU, $d$ = {dim:g}")
    curve(ax, select(table, "spiked", "over_floor"), "n", series=2, label="spiked")
    curve(ax, select(table, "spiked", "over_early"), "n", "other", 2, "spiked, control")
    ax.axhline(1, color=GREY, linestyle="--", label="floor")
    ax.set_xticks(table["n"].unique())
    ylabel = "error of the best design / floor"
    finish(ax, "No design beats the floor", "observations $n$", ylabel, direct=True)


def measures(ax: Axes, table: pd.DataFrame) -> None:
    rows, case = leading_case(table)
    curve(ax, select(rows, "exact", "trivial"), "n", "trivial", label="predicting 0")
    curve(ax, select(rows, "exact", "best_lower"), "n", label="best design")
    curve(ax, select(rows, "exact", "floor_upper"), "n", "bound", label="floor")
    curve(ax, select(rows, "exact", "floor_uniform"), "n", "other", 4, r"uniform $\gamma$")
    ax.set_xticks(table["n"].unique())
    finish(ax, "No noise", "observations $n$", "uniform error", "y", case=f"ReLU, {case}")


def noisy(ax: Axes, table: pd.DataFrame) -> None:
    n = table["n"].min()
    rows, case = leading_case(table[table["n"] == n])
    curve(ax, select(rows, "noisy", "trivial"), "noise", "trivial", label="predicting 0")
    curve(ax, select(rows, "noisy", "two_point"), "noise", label="two-point risk")
    curve(ax, select(rows, "noisy", "bound"), "noise", "bound", label="bound")
    xlabel = r"noise $\varsigma/\sqrt{\kappa}$"
    finish(ax, "Noise", xlabel, "mean uniform error", "xy", case=f"ReLU, {case}, $n$ = {n:g}")
