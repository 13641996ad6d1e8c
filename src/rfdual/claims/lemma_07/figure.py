"""The figure of Lemmas 7 and 35."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rfdual.claims.common.plots import GREY, curve, finish, panels, select

FAMILIES = {"laplace": "Laplace", "neurons": "ReLU neurons", "quadratic": "quadratic, low rank"}
ROUNDING = 1e-13  # smaller values are noise, and have no place on a logarithmic axis


def _spectra(ax: Axes, table: pd.DataFrame, case: str) -> None:
    table = table[table["min"] > ROUNDING]
    for series, (family, name) in enumerate(FAMILIES.items()):
        dual, primal = (select(table, "spectrum", q, family=family) for q in ("dual", "primal"))
        curve(ax, dual, "rank", series=series, label=name, linestyle="")
        curve(ax, primal, "rank", "bound", series)
    key = [("bound", "kernel (markers: dual kernel)")]
    title = f"(a) Primal and dual spectra, {case}"
    finish(ax, title, "index $j$", r"eigenvalue $\lambda_j/S$", "xy", key, loc="lower left")


def _support(ax: Axes, table: pd.DataFrame, case: str) -> None:
    for series, (family, name) in enumerate(FAMILIES.items()):
        curve(
            ax, select(table, "support", "error", family=family), "share", "measured", series, name
        )
    ax.axhline(1, color=GREY, linestyle=":", label="trivial bound")
    xlabel, ylabel = "share of the inputs in the support", "largest error / largest entry"
    finish(ax, f"(b) The rebuilt kernel, {case}", xlabel, ylabel, "y", loc=(0.35, 0.4))


def _sphere(ax: Axes, table: pd.DataFrame) -> None:
    rows = table[table["experiment"] == "sphere"]
    for series, (activation, part) in enumerate(
        rows[rows["mean"] > ROUNDING].groupby("activation")
    ):
        error = select(part, "sphere", "error")
        curve(ax, error, "degree", "measured", series, str(activation), linestyle="")
        curve(ax, select(part, "sphere", "left_out"), "degree", "bound", series)
    ax.axhline(1, color=GREY, linestyle=":", label="trivial bound")
    title, key = f"(c) The sphere, $d$ = {rows['dim'].min():g}", [("bound", "weight left out")]
    finish(ax, title, "highest degree kept", "largest error / $S$", "xy", key, loc="lower left")


def draw(table: pd.DataFrame) -> Figure:
    figure, axes = panels("Lemmas 7 and 35: every RKHS is a random feature space", 1, 3)
    dim, n = table["dim"].min(), table["n"].min()
    finite = table[(table["dim"] == dim) & (table["n"] == n)]
    _spectra(axes[0], finite, f"$d$ = {dim:g}, {n:g} inputs")
    _support(axes[1], finite, f"$d$ = {dim:g}, {n:g} inputs")
    _sphere(axes[2], table)
    return figure
