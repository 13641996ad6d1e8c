"""The figure of Proposition 3."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rfdual.claims.common.plots import COLOURS, GREY, curve, finish, panels, select

RATIO = "minimax error / $I$"
MOST_SERIES = 4


def _hilbert(ax: Axes, table: pd.DataFrame) -> None:
    cases = list(select(table, "hilbert", "upper").groupby(["activation", "dim"]).groups)
    for series, (activation, dim) in enumerate(cases[:: -(-len(cases) // MOST_SERIES)]):
        rows = table[(table["activation"] == activation) & (table["dim"] == dim)]
        label = f"{activation}, $d$ = {dim:g}"
        curve(
            ax,
            select(rows, "hilbert", "worst_target"),
            "n",
            "measured",
            series,
            label,
            linestyle="",
        )
        curve(ax, select(rows, "hilbert", "upper"), "n", "bound", series)
        curve(ax, select(rows, "hilbert", "random_target"), "n", "other", series, linewidth=0.8)
    curve(ax, select(rows, "hilbert", "trivial"), "n", "trivial")
    key = [("bound", "$I$"), ("other", "random target"), ("trivial", "trivial bound")]
    ylabel = r"largest error / $\sqrt{\kappa}$"
    title = "(a) Hilbert balls: the worst target attains $I$"
    finish(ax, title, "number of points $n$", ylabel, "xy", key, loc="lower left", ncols=2)
    ax.set_ylim(bottom=ax.get_ylim()[0] / 3)


def _limits(ax: Axes) -> None:
    ax.axhline(2, color=GREY, linestyle="--", label="bounds $I$ and $2I$")
    ax.axhline(1, color=GREY, linestyle="--")
    ax.set_ylim(0.9, 2.35)


def _simplex(ax: Axes, table: pd.DataFrame) -> None:
    curve(ax, select(table, "simplex", "lower"), "corners", label="linear programs", linestyle="")
    curve(ax, select(table, "simplex", "exact"), "corners", "other", label="$2(1 - 1/N)$")
    _limits(ax)
    title = "(b) A Banach ball that needs the factor 2"
    finish(ax, title, "corners $N$ of the simplex", RATIO, "x", loc="upper left", ncols=2)


def _polytopes(ax: Axes, table: pd.DataFrame) -> None:
    lower, upper = (select(table, "polytopes", end) for end in ("lower", "upper"))
    curve(ax, lower, "polytope", label="lower end", linestyle="")
    x, low, high = lower["polytope"], lower["mean"], upper["mean"]
    ax.vlines(x, low, high, COLOURS[0], label="to the upper end", alpha=0.4, linewidth=2.5)
    _limits(ax)
    title = "(c) Randomly disturbed simplices"
    finish(ax, title, "ball, in order of the lower end", RATIO, loc="upper left", ncols=2)


def _inexact(ax: Axes, table: pd.DataFrame) -> None:
    first = select(table, "inexact", "misfit").iloc[0]
    rows = table[(table["experiment"] == "inexact") & (table["activation"] == first["activation"])]
    misfits = select(rows, "inexact", "misfit").set_index("penalty")["mean"]
    rows = rows.assign(eps=rows["penalty"].map(misfits))
    curve(ax, select(rows, "inexact", "worst_pair"), "eps", label="worst pair", linestyle="")
    curve(ax, select(rows, "inexact", "upper"), "eps", "bound", label=r"$2I(\epsilon/2)$")
    curve(ax, select(rows, "inexact", "ridge"), "eps", series=1, label=r"ridge on $k(x, \cdot)$")
    curve(ax, select(rows, "inexact", "trivial"), "eps", "trivial", label="trivial bound")
    title = f"(d) Eq. 9: {first['activation']}, $d$ = {first['dim']:g}, $n$ = {first['n']:g}"
    xlabel, ylabel = r"mean misfit $\epsilon/\sqrt{\kappa}$", r"error at $x$ / $\sqrt{\kappa}$"
    finish(ax, title, xlabel, ylabel, "xy", loc="lower right")


def draw(table: pd.DataFrame) -> Figure:
    figure, axes = panels("Proposition 3: the I-complexity is the noiseless minimax error", 2, 2)
    for panel, ax in zip((_hilbert, _simplex, _polytopes, _inexact), axes, strict=True):
        panel(ax, table)
    return figure
