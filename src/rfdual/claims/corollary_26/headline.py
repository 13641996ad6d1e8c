"""The README's picture: samples needed for a given uniform error, against the dimension."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, MaxNLocator

from rfdual.claims.common.plots import COLOURS, GREY, panels, select
from rfdual.claims.corollary_26.names import NAMES, activations

LOWER: dict[str, Any] = {"color": COLOURS[1], "marker": "^", "linestyle": "-", "linewidth": 2}
UPPER: dict[str, Any] = {"color": COLOURS[0], "marker": "v", "linestyle": "--", "linewidth": 1.5}
COOL_COLOURS = (COLOURS[0], COLOURS[2], "#000000", "#3D9BD1", "#8C6BB1")  # warm is ReLU's
ZOOMED_ACCURACY = 0.01


class _Label(NamedTuple):
    """Text for the right end of a curve."""

    height: float
    text: str
    colour: str


def _percent(accuracy: float) -> str:
    return f"{100 * accuracy:g}%"


def _growth(rows: pd.DataFrame) -> str:
    """The power of d that the last stretch of a curve follows."""
    last = rows.tail(2)
    slope = np.diff(last["mean"]).item() / np.diff(np.log10(last["dim"])).item()
    return rf"$n \propto d^{{\,{slope:.0f}}}$"


def _label_ends(ax: Axes, labels: list[_Label], spacing: float) -> None:
    """Write each label beside its curve's end, moved up where two would collide."""
    position, top = 0.0 - spacing / 2, ax.get_ylim()[1]
    for height, text, colour in sorted(labels):
        position = max(height / top - spacing / 2, position + spacing)
        ax.annotate(
            text,
            (1.0, height / top),
            (1.045, position),
            xycoords="axes fraction",
            color=colour,
            va="center",
            fontsize=10,
            arrowprops={"arrowstyle": "-", "color": colour, "lw": 0.6, "relpos": (0, 0.5)},
        )


def _frame(ax: Axes, title: str, top: float) -> None:
    """The heights are log10 n, since n itself can pass the range of doubles."""
    ax.set(xscale="log", xlim=(1.9, 1050), ylim=(0, top))
    ax.set_title(title, fontsize=11, loc="left", pad=8)
    ax.set_xlabel("dimension $d$", fontsize=11)
    ax.set_ylabel("samples $n$", fontsize=11)
    ax.set_xticks([2, 10, 100, 1000], ["2", "10", "100", "1000"])
    ax.yaxis.set_major_locator(MaxNLocator(7, integer=True, steps=[1, 2, 3, 5, 10]))
    ax.yaxis.set_major_formatter(FuncFormatter(lambda y, _: f"$10^{{{y:g}}}$" if y else "1"))
    ax.tick_params(labelsize=10)


def _overview(ax: Axes, necessary: pd.DataFrame, sufficient: pd.DataFrame) -> None:
    labels = []
    for accuracy, rows in necessary.groupby("accuracy"):
        ax.plot(rows["dim"], rows["mean"], **LOWER)
        ax.fill_between(rows["dim"], 0, rows["mean"], color=COLOURS[1], alpha=0.07, linewidth=0)
        text = f"ReLU, {_percent(accuracy)} error\n{_growth(rows)}"
        labels.append(_Label(rows["mean"].iloc[-1], text, COLOURS[1]))
    tightest = sufficient["accuracy"].min()
    smooth = sufficient[sufficient["accuracy"] == tightest]
    worst = smooth.groupby("dim", as_index=False)["mean"].max()
    ax.plot(worst["dim"], worst["mean"], **UPPER)
    text = f"smooth, {_percent(tightest)} error\n{_growth(worst)}"
    labels.append(_Label(worst["mean"].iloc[-1], text, COLOURS[0]))
    top = 1.06 * max(label.height for label in labels)
    _frame(ax, "(a) Tighten the error, and ReLU outruns every power of $d$", top)
    _label_ends(ax, labels, 0.115)


def _zoom(ax: Axes, necessary: pd.DataFrame, sufficient: pd.DataFrame) -> None:
    relu, smooth = (rows[rows["accuracy"] == ZOOMED_ACCURACY] for rows in (necessary, sufficient))
    top, labels = 1.35 * smooth["mean"].max(), []
    for series, name in activations(smooth):
        rows, colour = smooth[smooth["activation"] == name], COOL_COLOURS[series]
        style: dict[str, Any] = UPPER | {"color": colour}
        ax.plot(rows["dim"], rows["mean"], **style)
        labels.append(_Label(rows["mean"].iloc[-1], NAMES[name], colour))
    ax.plot(relu["dim"], relu["mean"], **LOWER)
    leaves = np.exp(np.interp(0.93 * top, relu["mean"], np.log(relu["dim"])))
    text = f"ReLU: on to $10^{{{int(relu['mean'].iloc[-1])}}}$ at $d$ = {relu['dim'].iloc[-1]:g}"
    ax.text(1.2 * leaves, 0.95 * top, text, color=COLOURS[1], va="center", fontsize=10)
    _frame(
        ax, f"(b) Close up at {_percent(ZOOMED_ACCURACY)}: smooth activations stay polynomial", top
    )
    _label_ends(ax, labels, 0.055)


def draw(table: pd.DataFrame) -> Figure:
    necessary, sufficient = (
        select(table, "samples", f"log10_{kind}").sort_values("dim")
        for kind in ("necessary", "sufficient")
    )
    figure, (overview, zoom) = panels("", 1, 2)
    figure.set_size_inches(12, 5.4)
    title = (
        "Samples needed to learn every function of a kernel's unit ball, everywhere on the sphere"
    )
    figure.suptitle(title, fontsize=14)
    _overview(overview, necessary, sufficient)
    _zoom(zoom, necessary, sufficient)
    confidence = _percent(1 - sufficient["delta"].iloc[0])
    upper = f"Upper bound: random points suffice, with probability {confidence}"
    handles = [
        Line2D([], [], label="Lower bound: no points and no method can do with fewer", **LOWER),
        Line2D([], [], label=upper, **UPPER),
    ]
    note = (
        "Noiseless data. Errors are worst-case, uniform, and relative to always predicting 0. "
        "Powers of $d$ are slopes at the right edge."
    )
    legend = figure.legend(
        handles=handles,
        loc="outside lower center",
        ncols=2,
        frameon=False,
        fontsize=10.5,
        title=note,
    )
    legend.get_title().set(color=GREY, fontsize=10)
    return figure
