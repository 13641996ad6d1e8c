"""The panels of Corollary 21."""

import pandas as pd
from matplotlib.axes import Axes

from rfdual.claims.common.cases import leading_case
from rfdual.claims.common.plots import GREY, curve, finish, select, series_style

DESIGNS = {
    "random": "spheres, random points",
    "greedy": "spheres, greedy points",
    "box": "square, grid",
    "flat": "flat spectrum, grid",
}


def any_kernel(ax: Axes, table: pd.DataFrame) -> None:
    cases = table.fillna({"kernel": "", "dim": 0})
    means = cases[cases["noise"].isna()].pivot(
        index=["experiment", "kernel", "dim", "n"], columns="quantity", values="mean"
    )
    means = means.div(means["trivial"], axis=0)
    for series, (name, label) in enumerate(DESIGNS.items()):
        rows = means.loc[name]
        ax.plot(rows["floor"], rows["attained"], linestyle="", label=label, **series_style(series))
    label = "control: the $L^2$ error"
    ax.plot(means["floor"], means["l2_upper"], "x", color=GREY, alpha=0.6, label=label)
    ends = [ax.dataLim.x0, 1]
    ax.plot(ends, ends, color=GREY, linestyle="--", label="error = floor", zorder=1)
    title, ylabel = "No uniform error is below its floor", r"minimax error / $\sqrt{\kappa}$"
    finish(ax, title, r"floor $\Lambda(n)/\sqrt{\kappa}$", ylabel, "xy")


def noisy(ax: Axes, table: pd.DataFrame) -> None:
    ratios, case = leading_case(select(table, "noisy", "over_bound"))
    for series, (noise, rows) in enumerate(list(ratios.groupby("noise"))[-6:]):
        curve(ax, rows, "n", series=series, label=rf"noise $\varsigma$ = {noise:g}")
    ax.axhline(1, color=GREY, linestyle="--")
    title = "With noise the bound holds, but is loose"
    finish(ax, title, "samples $n$", "Proposition 4 / Corollary 21", "xy", case=case)
