"""The figure of Corollary 21."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rfdual.claims.common.kernel_cases import LEGEND_BELOW, in_units, kernel_cases
from rfdual.claims.common.plots import GREY, band, curve, finish, panels, select

_SIZE = "sample size $n$"


def draw(table: pd.DataFrame) -> Figure:
    figure, axes = panels("Corollary 21: no estimator gets below the spectral floor", 2, 2)
    figure.set_figheight(8.4)
    _brackets(axes[0], table, "random", "(a) Random points")
    _brackets(axes[1], table, "greedy", "(b) Greedy points")
    _distance_to_floor(axes[2], table)
    _noisy(axes[3], table)
    return figure


def _brackets(ax: Axes, table: pd.DataFrame, design: str, title: str) -> None:
    for series, label, rows in kernel_cases(table, design):
        rows = in_units(rows)
        lower, upper = (select(rows, design, end) for end in ("attained", "upper"))
        band(ax, lower, upper, "n", series, label)
        curve(ax, select(rows, design, "floor"), "n", "bound", series)
    ax.axhline(1, color=GREY, linestyle=":")
    key = [("bound", r"floor $\Lambda(n)$"), ("trivial", "zero estimator")]
    finish(ax, title, _SIZE, r"minimax uniform error / $\sqrt{\kappa}$", "xy", key, **LEGEND_BELOW)


def _distance_to_floor(ax: Axes, table: pd.DataFrame) -> None:
    for design, style in (("random", {}), ("greedy", {"linestyle": "-.", "mfc": "white"})):
        for series, _, rows in kernel_cases(table, design):
            curve(ax, select(rows, design, "over_floor"), "n", series=series, **style)
    ax.axhline(1, color=GREY, linestyle="--")
    key = [("measured", "random points"), ("other", "greedy points"), ("bound", "floor")]
    ylabel = r"attained error / $\Lambda(n)$"
    finish(ax, "(c) Distance to the floor", _SIZE, ylabel, "x", key, **LEGEND_BELOW)


def _noisy(ax: Axes, table: pd.DataFrame) -> None:
    noise = table["noise"].max()
    for series, _, rows in kernel_cases(table[table["noise"] == noise], "noisy"):
        rows = in_units(rows)
        for quantity, role in (("risk", "measured"), ("two_point", "other"), ("bound", "bound")):
            curve(ax, select(rows, "noisy", quantity), "n", role, series)
    ax.axhline(1, color=GREY, linestyle=":")
    key = [
        ("measured", "ridge regression"),
        ("other", "Proposition 4"),
        ("bound", "Corollary 21"),
        ("trivial", "zero estimator"),
    ]
    title = rf"(d) Noise $\varsigma$ = {noise:g}"
    finish(ax, title, _SIZE, r"uniform risk / $\sqrt{\kappa}$", "xy", key, **LEGEND_BELOW)
