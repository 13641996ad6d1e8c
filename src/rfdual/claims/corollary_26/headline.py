"""The README's picture: samples needed against the dimension, at two scales of the weights."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rfdual.claims.common.plots import COLOURS, finish, label_end, panels, power_of_ten, select
from rfdual.claims.corollary_26.figure import NAMES, activations, powers_of_ten
from rfdual.claims.corollary_26.plan import HEADLINE_ACCURACY

_SMOOTH, _RELU = COLOURS[0], COLOURS[1]


def _relu(ax: Axes, rows: pd.DataFrame, top: float) -> None:
    ax.plot(rows["dim"], rows["mean"], color=_RELU, linewidth=2)
    last = rows.iloc[-1]
    text = f"ReLU\n↑ {power_of_ten(last['mean'])} at\n$d$ = {last['dim']:g}"
    ax.text(2.3, 0.97 * top, text, color=_RELU, va="top")


def _unit_weights(ax: Axes, necessary: pd.DataFrame, sufficient: pd.DataFrame) -> None:
    enough = sufficient.groupby("dim")["mean"].max()
    for _, rows in necessary.groupby("activation"):
        ax.plot(rows["dim"], rows["mean"], color=_SMOOTH, linewidth=1.2)
    ax.plot(enough, color=_SMOOTH, linestyle="--", linewidth=1.2)
    ax.fill_between(enough.index, 0, enough, color=_SMOOTH, alpha=0.1, linewidth=0)
    label_end(ax, enough.iloc[-1], "smooth:\nenough", _SMOOTH)
    label_end(ax, necessary.groupby("dim")["mean"].mean().iloc[-1], "smooth:\nneeded", _SMOOTH)


def _large_weights(ax: Axes, necessary: pd.DataFrame) -> None:
    for _, name in activations(necessary):
        rows = necessary[necessary["activation"] == name]
        ax.plot(rows["dim"], rows["mean"], color=_SMOOTH, linewidth=1.2)
        label_end(ax, rows["mean"].iloc[-1], NAMES[name], _SMOOTH)


def draw(table: pd.DataFrame) -> Figure:
    necessary, sufficient = (
        select(table, "samples", f"log10_{kind}", accuracy=HEADLINE_ACCURACY).sort_values("dim")
        for kind in ("necessary", "sufficient")
    )
    is_relu = necessary["activation"] == "relu"
    relu, smooth = necessary[is_relu], necessary[~is_relu]
    top = 1.08 * max(smooth["mean"].max(), sufficient["mean"].max())
    title = (
        f"Samples that any method needs for {HEADLINE_ACCURACY:.0%} worst-case error on the sphere"
    )
    figure, (left, right) = panels(title, 1, 2)
    figure.set_figheight(0.56 * figure.get_figwidth())
    _unit_weights(left, smooth[smooth["weights"] == "unit"], sufficient)
    _large_weights(right, smooth[smooth["weights"] == "sqrt_d"])
    finish(
        left, "Weights of norm 1:\nsmooth activations are cheap", "dimension $d$", "samples", "x"
    )
    finish(
        right,
        "Weights of norm √d, as is usual:\nsmooth activations are costly",
        "dimension $d$",
        "",
        "x",
    )
    for ax in (left, right):
        _relu(ax, relu, top)
        ax.set(xlim=(relu["dim"].min(), relu["dim"].max()), ylim=(0, top))
        powers_of_ten(ax)
    return figure
