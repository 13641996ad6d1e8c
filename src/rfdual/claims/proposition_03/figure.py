"""The panels of Proposition 3."""

import pandas as pd
from matplotlib.axes import Axes

from rfdual.claims.common.cases import kernel_curves, leading_case
from rfdual.claims.common.plots import COLOURS, GREY, curve, finish, select


def polytopes(ax: Axes, table: pd.DataFrame) -> None:
    simplex, drawn = (table[table["family"] == family] for family in ("simplex", "random"))
    curve(ax, select(simplex, "polytopes", "upper"), "corners", label="minimax, simplex")
    lower, upper = (select(drawn, "polytopes", end) for end in ("lower", "upper"))
    label = "minimax, perturbed simplices"
    ax.vlines(lower["corners"], lower["min"], upper["max"], COLOURS[1], linewidth=4, label=label)
    trivial = select(simplex, "polytopes", "trivial")
    curve(ax, trivial, "corners", "trivial", label="predicting 0, simplex")
    for bound in (1, 2):
        ax.axhline(bound, color=GREY, linestyle="--")
    title = "The minimax error lies between I(0) and 2I(0)"
    finish(ax, title, "number N of corners of the simplex", "worst error / I(0)", "x")


def hilbert(ax: Axes, table: pd.DataFrame) -> None:
    for series, label, rows in kernel_curves(table[table["experiment"] == "hilbert"], 4):
        curve(ax, select(rows, "hilbert", "upper"), "n", "bound", series)
        errors = select(rows, "hilbert", "worst_target")
        curve(ax, errors, "n", series=series, label=label, linestyle="")
    key = [("bound", "I(0)")]
    finish(ax, "Interpolation in an RKHS", "number n of samples", "worst error / √κ", "xy", key)


def inexact(ax: Axes, table: pd.DataFrame) -> None:
    rows, label = leading_case(table[table["experiment"] == "inexact"])
    misfits = select(rows, "inexact", "misfit").set_index("penalty")["mean"]
    rows = rows.assign(eps=rows["penalty"].map(misfits))
    pair, ridge = (select(rows, "inexact", name) for name in ("worst_pair", "ridge"))
    curve(ax, pair, "eps", "other", label="worst pair", linestyle="", marker="o")
    curve(ax, select(rows, "inexact", "upper"), "eps", "bound", label="2I(ε/2)")
    curve(ax, ridge, "eps", "other", 1, "ridge", linestyle="-", marker="s")
    case = f"{label}, n = {rows['n'].max():g}"
    finish(ax, "Inexact fits", "mean misfit ε / √κ", "mean error at x / √κ", "xy", case=case)
