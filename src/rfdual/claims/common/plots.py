"""The look that all figures share, and the few ways in which they draw a tidy table."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, NullLocator

COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")  # Okabe-Ito
MARKERS = ("o", "s", "^", "D", "v", "P", "X")
GREY = "#555555"

_THEME = {
    "axes.titlesize": 10,
    "axes.titley": 1.0,  # placing titles automatically takes a quarter of the drawing time
    "legend.fontsize": 8,
    "lines.markersize": 4,
    "grid.color": ".92",
}
_LINES: dict[str, dict[str, Any]] = {
    "measured": {"linestyle": "-"},
    "bound": {"linestyle": "--", "marker": ""},
    "other": {"linestyle": "-.", "marker": ""},
    "trivial": {"linestyle": ":", "marker": "", "color": GREY},
}


def panels(title: str, rows: int = 1, columns: int = 1) -> tuple[Figure, list[Axes]]:
    """A titled figure and its axes, in reading order."""
    sns.set_theme("paper", "whitegrid", list(COLOURS), "DejaVu Sans", rc=_THEME)
    figure = Figure(figsize=(max(4.2 * columns, 6.0), 3.5 * rows + 0.4), layout="constrained")
    figure.suptitle(title, fontsize=12)
    return figure, list(figure.subplots(rows, columns, squeeze=False).flat)


def select(table: pd.DataFrame, experiment: str, quantity: str, **values: Any) -> pd.DataFrame:
    """The rows of one quantity in one experiment, at the given parameter values."""
    wanted = {"experiment": experiment, "quantity": quantity, **values}
    return table[pd.concat([table[k] == v for k, v in wanted.items()], axis=1).all(axis=1)]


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
        # Student's interval for positive values can reach below 0, off a logarithmic axis.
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
    """A bracket: its attained lower end as a curve, shaded up to its upper end."""
    lower, upper = lower.sort_values(x), upper.sort_values(x)
    curve(ax, lower, x, series=series, label=label)
    colour = series_style(series)["color"]
    ax.fill_between(lower[x], lower["mean"], upper["mean"], color=colour, alpha=0.25, linewidth=0)


def _label_log_axis(axis: Axis) -> None:
    """An axis of about two decades or fewer cannot be read from powers of ten alone."""
    low, high = sorted(axis.get_view_interval())
    if 5 * low < high < 200 * low:
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        # One notation for the whole axis: "g" switches to exponents below 1e-4.
        axis.set_major_formatter("{x:g}" if low >= 1e-4 else "{x:.0e}")
    if 5 * low < high:
        axis.set_minor_locator(NullLocator())  # invisible in this style, and slow to lay out
    else:
        axis.set_major_formatter("{x:g}")
        axis.set_minor_formatter("{x:g}")


def finish(
    ax: Axes,
    title: str,
    xlabel: str,
    ylabel: str,
    log: str = "",
    key: Sequence[tuple[str, str]] = (),
    **legend: Any,
) -> None:
    """Label a panel; ``log`` names its logarithmic axes, ``key`` adds (role, text) legend lines."""
    ax.set(title=title, xlabel=xlabel, ylabel=ylabel)
    for name in log:
        ax.set(**{f"{name}scale": "log"})
        ax.autoscale_view()
        _label_log_axis(getattr(ax, f"{name}axis"))
    handles = ax.get_legend_handles_labels()[0]
    handles += [Line2D([], [], label=t, **series_style(None) | _LINES[role]) for role, t in key]
    if handles:
        ax.legend(handles=handles, **legend)
