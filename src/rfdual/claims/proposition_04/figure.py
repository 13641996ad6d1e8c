"""The figure of Proposition 4."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rfdual.claims.common.plots import GREY, band, curve, finish, panels, select, series_style

CASE = ["activation", "dim", "n", "noise"]
DEVIATION = r"$\varsigma/\sqrt{n}$"
MOST_SERIES = 4


def _kernels(table: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
    cases = list(table.groupby(["activation", "dim"]))
    shown = cases[:: -(-len(cases) // MOST_SERIES)]
    return [(f"{activation}, $d$ = {dim:g}", rows) for (activation, dim), rows in shown]


def _constants(ax: Axes, table: pd.DataFrame) -> None:
    ends = [select(table, "constants", end) for end in ("risk_lower", "risk_upper")]
    band(ax, ends[0], ends[1], "deviation", 6, "minimax risk")
    curve(ax, select(table, "constants", "upper"), "deviation", "other", 4, "$I$")
    curve(ax, select(table, "constants", "bound"), "deviation", "bound", None, r"bound $c\,I$")
    curve(ax, select(table, "constants", "trivial"), "deviation", "trivial", label="trivial bound")
    title = r"(a) Constant functions, $|\theta| \leq 1$"
    finish(ax, title, DEVIATION, "risk", "xy", loc="lower right")


def _ratios(ax: Axes, table: pd.DataFrame) -> None:
    risk, value, bound = (
        select(table, "constants", name).set_index("deviation")["mean"]
        for name in ("risk_upper", "upper", "bound")
    )
    ax.plot(risk / value, label="constants, minimax", **series_style(6))
    for series, (label, rows) in enumerate(_kernels(table)):
        both = select(rows, "ridge", "hard_target").merge(
            select(rows, "complexity", "upper"), on=CASE
        )
        x, y = both["noise"] / both["n"] ** 0.5, both["mean_x"] / both["mean_y"]
        ax.plot(x, y, linestyle="", label=label, **series_style(series))
    ax.axhline((bound / value).mean(), color=GREY, linestyle="--", label="$c$")
    ax.axhline(1 / 6, color=GREY, linestyle=":", label="1/6, from the proof")
    ax.axhline(1, color=series_style(4)["color"], linestyle="-.", label="constant 1")
    ax.set_ylim(0, 1.15 * ax.get_ylim()[1] + 0.3)
    xlabel = DEVIATION + r", over $\sqrt{\kappa}$"
    finish(ax, "(b) Risks over $I$", xlabel, "risk / $I$", "x", loc="upper right", ncols=2)


def _ridge(ax: Axes, table: pd.DataFrame, x: str, title: str, xlabel: str, place: str) -> None:
    for series, (label, rows) in enumerate(_kernels(table)):
        ends = [select(rows, "ridge", end) for end in ("hard_target", "worst_target")]
        band(ax, ends[0], ends[1], x, series, label)
        curve(ax, select(rows, "complexity", "bound"), x, "bound", series)
    curve(ax, select(rows, "complexity", "trivial"), x, "trivial")
    key = [("bound", r"bound $c\,I$"), ("trivial", "trivial bound")]
    finish(ax, title, xlabel, r"worst-case risk / $\sqrt{\kappa}$", "xy", key, loc=place)


def draw(table: pd.DataFrame) -> Figure:
    figure, axes = panels("Proposition 4: the I-complexity bounds the risk under noise", 2, 2)
    _constants(axes[0], table)
    _ratios(axes[1], table)
    noises, n = sorted(table["noise"].dropna().unique()), table["n"].max()
    noise = noises[len(noises) // 2]
    title = rf"(c) Ridge regression, $\varsigma/\sqrt{{\kappa}}$ = {noise:g}"
    _ridge(
        axes[2], table[table["noise"] == noise], "n", title, "number of points $n$", "lower left"
    )
    title, xlabel = f"(d) Ridge regression, $n$ = {n:g}", r"noise $\varsigma/\sqrt{\kappa}$"
    _ridge(axes[3], table[table["n"] == n], "noise", title, xlabel, "lower right")
    return figure
