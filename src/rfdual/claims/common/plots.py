"""Draws rows of a tidy table as labelled curves and bands. The figure stage lays them out."""

from collections.abc import Sequence
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from rfdual.claims.common.ticks import label_log_axis

COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")  # Okabe-Ito
MARKERS = ("o", "s", "^", "D", "v", "P", "X")
GREY = "#555555"
NARROWEST_PAIR = 40  # a page with fewer letter heights than this stacks its panels
END_LABEL = "end-label"  # marks the texts that the layout keeps apart
CASE_LABEL = "case-label"  # marks the hidden text that replaces a title when titles are off

_KERNEL_NAMES = {"relu": "ReLU", "ntk": "NTK", "nngp": "NNGP"}
_KERNEL_NAMES |= {"relu2": r"ReLU$^{\mathdefault{2}}$", "relu3": r"ReLU$^{\mathdefault{3}}$"}
_KERNEL_NAMES |= {"laplace": "Laplace", "gaussian": "Gaussian", "matern": "Matérn"}
_KERNEL_NAMES |= {"gelu": "GELU", "silu": "SiLU"}
_LINES: dict[str, dict[str, Any]] = {
    "measured": {"linestyle": "-"},
    "bound": {"linestyle": "--", "marker": ""},
    "other": {"linestyle": "-.", "marker": ""},
    "trivial": {"linestyle": ":", "marker": "", "color": GREY},
}


def is_narrow() -> bool:
    """Whether the page that is being drawn has no room for two panels abreast."""
    width = 72 * matplotlib.rcParams["figure.figsize"][0]
    return bool(width < NARROWEST_PAIR * matplotlib.rcParams["font.size"])


def panels(title: str, rows: int = 1, columns: int = 1) -> tuple[Figure, list[Axes]]:
    """A titled figure and its axes, in reading order, for a module that has ``draw(table)``."""
    width, narrow = matplotlib.rcParams["figure.figsize"][0], is_narrow()
    if narrow:
        rows, columns = rows * columns, 1
    height = width * (0.06 + rows * (0.95 if narrow else 0.55 if columns == 1 else 0.4))
    figure = Figure(figsize=(width, height), layout="constrained")
    if title:
        figure.suptitle(title)
    return figure, list(figure.subplots(rows, columns, squeeze=False).flat)


def select(table: pd.DataFrame, experiment: str, quantity: str, **values: Any) -> pd.DataFrame:
    """The rows of one quantity in one experiment, at the given parameter values."""
    wanted = {"experiment": experiment, "quantity": quantity, **values}
    return table[pd.concat([table[k] == v for k, v in wanted.items()], axis=1).all(axis=1)]


def literal(name: object) -> str:
    """A user's name for a label: matplotlib would read ``$`` as a formula and hide ``_name``."""
    return str(name).replace("$", r"\$").replace("_", "\u200b_", str(name).startswith("_"))


def kernel_name(kernel: object) -> str:
    """How a figure writes a kernel's or an activation's name."""
    return _KERNEL_NAMES.get(str(kernel), literal(kernel))


def series_style(series: int | None) -> dict[str, Any]:
    """Colour and marker vary together, so that colour is never the only cue."""
    if series is None:
        return {"color": GREY, "marker": "o"}
    return {"color": COLOURS[series % len(COLOURS)], "marker": MARKERS[series % len(MARKERS)]}


def curve(
    ax: Axes,
    rows: pd.DataFrame,
    x: str,
    role: str = "measured",
    series: int | None = 0,
    label: str | None = None,
    **style: Any,
) -> None:
    """Means against ``x``, with their confidence intervals if the role is ``measured``.

    The other roles are ``bound`` (dashed), ``trivial`` (dotted grey) and ``other`` (dash-dotted).
    """
    rows = rows.sort_values(x)
    style = series_style(series) | _LINES[role] | style
    if len(rows) == 1 and not style["marker"]:
        style |= {"marker": "_", "markersize": 14}  # a line through one point is invisible
    ax.plot(rows[x], rows["mean"], label=label, **style)
    if role == "measured":
        # In tables stored up to 0.3.0 an interval can reach below 0, off a logarithmic axis.
        low = rows["ci_low"].mask((rows["ci_low"] <= 0) & (rows["min"] > 0), rows["min"])
        ax.vlines(rows[x], low, rows["ci_high"], color=style["color"], linewidth=0.9)


def band(
    ax: Axes,
    lower: pd.DataFrame,
    upper: pd.DataFrame,
    x: str,
    series: int | None = 0,
    label: str | None = None,
) -> None:
    """A bracket: its lower bound as a curve, shaded up to its upper bound."""
    lower, upper = lower.sort_values(x), upper.sort_values(x)
    curve(ax, lower, x, series=series, label=label)
    colour = series_style(series)["color"]
    ax.fill_between(lower[x], lower["mean"], upper["mean"], color=colour, alpha=0.25, linewidth=0)


def count_band(ax: Axes, necessary: pd.Series, sufficient: pd.Series, colour: str) -> None:
    """The range between two bounds on a count, each indexed by the horizontal position."""
    ax.fill_between(necessary.index, necessary, sufficient, color=colour, alpha=0.25, linewidth=0)
    ax.plot(necessary, color=colour)
    ax.plot(sufficient, color=colour, linestyle="--")


def label_end(ax: Axes, y: float, text: str, colour: Any = GREY) -> None:
    """Write ``text`` right of the panel at height ``y``; the layout moves such labels apart."""
    edge = ax.get_yaxis_transform()
    size = matplotlib.rcParams["legend.fontsize"]
    label = ax.annotate(text, (1, y), (3, 0), edge, "offset points", annotation_clip=False)
    label.set(color=colour, fontsize=size, verticalalignment="center", gid=END_LABEL)


def _label_ends(ax: Axes, handles: list[Any]) -> list[Any]:
    """Name each curve at its right end, and return the handles that are no curves."""
    others = []
    for line in handles:
        drawn = isinstance(line, Line2D) and line.get_linestyle() != "None"
        points = np.asarray(line.get_xydata()) if drawn else np.empty((0, 2))
        points = points[np.isfinite(points).all(axis=1)]
        if len(points) and line.get_transform() is not ax.get_xaxis_transform():
            label_end(ax, points[points[:, 0].argmax(), 1], line.get_label(), line.get_color())
        else:
            others.append(line)
    return others


def finish(
    ax: Axes,
    title: str,
    xlabel: str,
    ylabel: str,
    log: str = "",
    key: Sequence[tuple[str, str]] = (),
    *,
    direct: bool = False,
    case: str = "",
    **legend: Any,
) -> None:
    """Label a panel; ``log`` names its logarithmic axes, ``key`` adds (role, text) legend lines.

    With ``direct``, curves are named at their right ends, and the legend keeps the rest.
    ``case`` names the kernel and dimension shown. It follows the title, unless the title begins
    with it, and stays without it.
    """
    ax.set(
        title=title if title.startswith(case) else f"{title} ({case})", xlabel=xlabel, ylabel=ylabel
    )
    if case:
        ax.text(0, 1, case, transform=ax.transAxes, visible=False, gid=CASE_LABEL)
    for name in log:
        ax.set(**{f"{name}scale": "log"})
        ax.autoscale_view()
        label_log_axis(getattr(ax, f"{name}axis"))
    handles = ax.get_legend_handles_labels()[0]
    if direct:
        handles = _label_ends(ax, handles)
    handles += [Line2D([], [], label=t, **series_style(None) | _LINES[role]) for role, t in key]
    if handles:
        ax.legend(handles=handles, **legend)
