"""The panel of learning curves on the sphere that both figures of Theorem 19 use."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from rfdual.claims.common.plots import curve, finish, select

FILLED: dict[str, Any] = {}
OPEN: dict[str, Any] = {"markerfacecolor": "white", "linewidth": 0.8}


def exponents(table: pd.DataFrame) -> list[tuple[int, float]]:
    """Each p with the number of its series, the same in every panel."""
    return list(enumerate(sorted(table["p"].dropna().unique())))


def spaces(table: pd.DataFrame) -> tuple[str, list[int]]:
    """The activation that is drawn, and its dimensions."""
    rows = select(table, "curves", "error")
    return rows["activation"].max(), sorted(int(dim) for dim in rows["dim"].unique())


def learning_curves(ax: Axes, table: pd.DataFrame, label: str, dim: int, x: str) -> None:
    """Errors against ``x``, "n" or "m", at the least and the largest noise."""
    activation, _ = spaces(table)
    fixed = "m" if x == "n" else "n"
    rows = select(table, "curves", "error")
    noises = sorted({rows["noise"].min(), rows["noise"].max()})
    where = {"activation": activation, "dim": dim, fixed: rows[fixed].max()}
    for noise, style in zip(noises, (FILLED, OPEN), strict=False):
        for series, p in exponents(table):
            errors = select(table, "curves", "error", p=p, noise=noise, **where)
            curve(ax, errors, x, series=series, label=f"$p={p:g}$, $ς={noise:g}$", **style)
    for series, p in exponents(table):
        bounds = select(table, "curves", "bound", p=p, noise=noises[0], **where)
        curve(ax, bounds, x, "bound", series, linewidth=0.9)
    curve(ax, bounds.assign(mean=1.0), x, "trivial")
    finish(
        ax,
        f"({label}) {activation}, $d={dim}$, ${fixed}={where[fixed]:.0f}$",
        "sample size $n$" if x == "n" else "features $m$",
        "squared $L^2$ error",
        log="xy",
        key=[("bound", f"bound, $ς={noises[0]:g}$"), ("trivial", "trivial bound $M^2$")],
        **below(3),
    )
    tick_at_data(ax)


def tick_at_data(ax: Axes) -> None:
    """A short logarithmic axis has too few powers of ten to read."""
    values = sorted({x for line in ax.lines for x in np.ravel(line.get_xdata())})
    ax.set_xticks(values, [f"{value:g}" for value in values])
    ax.set_xticks([], minor=True)


def below(columns: int) -> dict[str, Any]:
    """Puts a legend under its panel, clear of the data."""
    position = {"loc": "upper center", "bbox_to_anchor": (0.5, -0.2), "ncols": columns}
    return position | {"frameon": False, "fontsize": 7, "columnspacing": 1.0}
