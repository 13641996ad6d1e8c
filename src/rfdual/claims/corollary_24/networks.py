"""The README's picture: one trained network, accurate on average and wrong at a spike."""

import textwrap
from typing import Any

import matplotlib
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rfdual.claims.common.cases import leading_case
from rfdual.claims.common.plots import COLOURS, GREY, curve, finish, is_narrow, select

BLUE, ORANGE = COLOURS[:2]
_CURVES: dict[str, tuple[str, dict[str, Any]]] = {
    "uniform_error": ("network, worst input found", {"series": 1}),
    "l2_error": ("network, on average ($L^2$)", {"series": 0}),
    "kernel_l2": ("tuned kernel method ($L^2$)", {"series": 2, "linestyle": "--", "marker": ""}),
    "zero_l2": ("predicting 0 ($L^2$)", {"series": None, "linestyle": ":", "marker": ""}),
}


def _errors(ax: Axes, rows: pd.DataFrame, x: str) -> None:
    for quantity, (_, style) in _CURVES.items():
        means = select(rows, "networks", quantity)
        curve(ax, means.assign(ci_low=means["min"], ci_high=means["max"]), x, **style)


def _great_circle(left: Axes, right: Axes, rows: pd.DataFrame, case: str) -> None:
    along = rows.dropna(subset="angle").pivot(index="angle", columns="quantity", values="mean")
    target, network, xlabel = along["target"], along["network"], "degrees from the spike"
    left.plot(target, color="black", label="target")
    left.plot(network, color=BLUE, label="network")
    left.fill_between(along.index, network, target, color=ORANGE, alpha=0.6, lw=0)
    finish(left, "Along a great circle", xlabel, "value", case=case)

    nearest = select(rows, "networks", "nearest", n=rows["n"].max())["min"].item()
    right.axvspan(-nearest, nearest, color=GREY, alpha=0.12, lw=0)
    right.fill_between(along.index, target - network, color=ORANGE, alpha=0.6, lw=0)
    right.text(0.5, 0.97, "no samples here", transform=right.transAxes, ha="center", va="top")
    right.margins(y=0.25)
    finish(right, "The spike that is missed", xlabel, "target minus network")
    for ax in (left, right):
        ax.set_xticks(range(-90, 91, 45))


def draw(table: pd.DataFrame) -> Figure:
    rows = table[table["experiment"].isin(["networks", "great_circle"])]
    dims, most = rows["dim"].unique(), rows["n"].max()
    leading, case = leading_case(rows, min(dims, key=lambda dim: abs(dim - 30)))
    width, size = matplotlib.rcParams["figure.figsize"][0], matplotlib.rcParams["font.size"]
    narrow = is_narrow()
    height = 0.95 * size if narrow else 0.35 * width + 0.33 * size
    figure = Figure(figsize=(width, height), layout="constrained")
    title = "One trained network: accurate on average, but not at every input"
    figure.suptitle(textwrap.fill(title, int(115 * width / size)))
    if narrow:
        axes = figure.subplot_mosaic("n;d;k;c;s", height_ratios=[5, 5, 2.5, 4, 4])
    else:
        axes = figure.subplot_mosaic("nd;kk;cs", height_ratios=[5, 0.9, 4])
    axes["d"].sharey(axes["n"])

    _errors(axes["n"], leading, "n")
    ylabel = "error / norm of a neuron"
    finish(axes["n"], "More samples", "samples $n$", ylabel, "xy", case=case)
    _errors(axes["d"], rows[rows["n"] == most], "dim")
    ylabel = ylabel if narrow else ""
    finish(axes["d"], "More dimensions", "dimension $d$", ylabel, "xy", case=f"$n$ = {most:g}")
    axes["d"].set_xticks(dims)
    level = axes["d"].axhline(most**-0.5, color="black", linewidth=0.7)
    axes["d"].annotate(
        r"$1/\sqrt{n}$", (1, 0), (0, -2), level, "offset points", ha="right", va="top"
    )
    labels = [label for label, _ in _CURVES.values()]
    axes["k"].legend(axes["n"].lines, labels, loc="center", ncols=1 if narrow else 2)
    axes["k"].axis("off")
    _great_circle(axes["c"], axes["s"], leading, case)
    return figure
