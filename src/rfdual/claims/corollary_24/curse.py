"""The number of features, or samples, that a fixed error needs in each dimension."""

import textwrap
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from rfdual.claims.common.plots import COLOURS, GREY, count_band, finish, select
from rfdual.claims.common.ticks import power_of_ten, powers_of_ten
from rfdual.claims.corollary_24.plan import ACCURACY, count_limit

_TOP = 15  # log10 of the count at which the axis is cut
_AFFINE: dict[str, Any] = {"color": GREY, "alpha": 0.18, "linewidth": 0}
_SPACES = {
    2.0: ("p = 2", "RKHS", COLOURS[0]),
    1.2: ("p = 1.2", "in between", COLOURS[2]),
    1.0: ("p = 1", "Barron\nspace", COLOURS[1]),
}


def _by_dim(table: pd.DataFrame, quantity: str, p: float) -> pd.Series:
    return select(table, "counts", quantity, p=p).set_index("dim")["mean"].sort_index()


def draw(table: pd.DataFrame) -> Figure:
    width, size = matplotlib.rcParams["figure.figsize"][0], matplotlib.rcParams["font.size"]
    letters = int(125 * width / size)  # that fit across the page
    figure = Figure(figsize=(width, 0.15 * width + 0.38 * size), layout="constrained")
    title = "At a fixed error, the features needed stay bounded in d if p > 1"
    figure.suptitle(textwrap.fill(title, int(0.92 * letters)))
    axes = figure.subplots(1, 3, sharey=True, width_ratios=[1, 1, 1.25])

    for ax, (p, (exponent, space, colour)) in zip(axes, _SPACES.items(), strict=True):
        necessary, sufficient = (
            np.log10(_by_dim(table, q, p)) for q in ("necessary", "sufficient")
        )
        count_band(ax, necessary, sufficient, colour)
        affine = necessary.index[_by_dim(table, "affine_error", p) <= ACCURACY]
        if len(affine):
            ax.axvspan(affine[0], affine[-1], zorder=0.5, **_AFFINE)
        limit = count_limit(p) if p > 1 else max(count_limit(q) for q in _SPACES if q > 1)
        ax.axhline(np.log10(limit), color=GREY, linestyle=":")
        if necessary.iloc[-1] > _TOP:
            end = f"↑ {power_of_ten(necessary.iloc[-1] // 1)} at\n$d$ = {necessary.index[-1]:g}"
            ax.text(1, 1.01, end, transform=ax.transAxes, color=colour, ha="right", va="bottom")
        # The Barron band fills the upper left of its panel.
        corner, side = ((0.98, 0.3), "right") if p == 1 else ((0.06, 0.97), "left")
        style: dict[str, Any] = {"color": colour, "ha": side, "va": "top"}
        name = ax.text(*corner, exponent, transform=ax.transAxes, fontweight="bold", **style)
        ax.annotate(space, (int(p == 1), 0), (0, -2), name, "offset points", **style)
        finish(ax, "", "dimension $d$", "", "x")
        ax.set(xlim=(necessary.index[0], necessary.index[-1]), ylim=(0, _TOP))
        ax.set_xticks([10, 1000] if letters < 60 else [10, 100, 1000])
    powers_of_ten(axes[0])
    axes[0].set_ylabel(f"ReLU features for a {ACCURACY:.0%} error on $F_p$")

    key = [
        Line2D([], [], color=GREY, linestyle="--", label="proved enough"),
        Line2D([], [], color=GREY, label="proved necessary"),
        Line2D([], [], color=GREY, linestyle=":", label="bound for every $d$ if p > 1"),
        Patch(label="an affine function is enough", **_AFFINE),
    ]
    figure.legend(handles=key, loc="outside lower center", ncols=2 if letters > 75 else 1)
    return figure
