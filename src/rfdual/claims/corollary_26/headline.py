"""The necessary and the sufficient number of samples in each dimension, for two weight norms."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from rfdual.claims.common.plots import (
    COLOURS,
    GREY,
    count_band,
    finish,
    kernel_name,
    label_end,
    panels,
)
from rfdual.claims.common.ticks import power_of_ten, powers_of_ten
from rfdual.claims.corollary_26.plan import HEADLINE_ACCURACY

_SMOOTH, _RELU = (COLOURS[0], COLOURS[2], COLOURS[3]), COLOURS[1]
_TITLES = {
    "unit": "Weights of norm 1:\na low power of $d$, except for ReLU",
    "sqrt_d": "Weights of norm √d, as is usual:\na higher power, still far below ReLU",
}


def _band(ax: Axes, counts: pd.DataFrame, colour: str) -> None:
    count_band(ax, counts["log10_necessary"], counts["log10_sufficient"], colour)


def draw(table: pd.DataFrame) -> Figure:
    rows = table[table["experiment"] == "samples"]
    counts = rows.pivot(index=["weights", "activation", "dim"], columns="quantity", values="mean")
    relu = counts.loc["unit"].loc["relu"]
    needed = counts.loc["sqrt_d"].groupby("activation")["log10_sufficient"].last().sort_values()
    shown = dict.fromkeys(needed.index[[0, 2 * len(needed) // 5, -1]])
    top, last = 1.08 * needed.max(), relu.index[-1]

    title = f"Samples needed for a worst-case error of {HEADLINE_ACCURACY:.0%}"
    figure, axes = panels(title, 1, 2)
    figure.set_figheight(max(figure.get_figheight(), 0.62 * figure.get_figwidth()))
    for ax, weights in zip(axes, _TITLES, strict=True):
        for name, colour in zip(shown, _SMOOTH, strict=False):
            own = counts.loc[weights].loc[name]
            _band(ax, own, colour)
            label_end(ax, own.iloc[-1].mean(), kernel_name(name), colour)
        _band(ax, relu, _RELU)
        text = f"ReLU\n↑ {power_of_ten(relu.loc[last, 'log10_necessary'] // 1)} at\n$d$ = {last:g}"
        ax.text(2.3, 0.97 * top, text, color=_RELU, va="top")
        title = _TITLES[weights]
        finish(ax, title, "dimension $d$", "samples", "x", case=title.partition(":")[0])
        ax.set(xlim=(relu.index[0], last), ylim=(0, top))
        powers_of_ten(ax)
    key = [
        Line2D([], [], color=GREY, linestyle="--", label="enough with random points"),
        Line2D([], [], color=GREY, label="necessary for every method"),
    ]
    figure.legend(handles=key, loc="outside lower center")
    return figure
