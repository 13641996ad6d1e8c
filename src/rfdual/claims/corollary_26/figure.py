"""The panels of Corollary 26."""

import pandas as pd
from matplotlib.axes import Axes

from rfdual.claims.common.cases import leading_case
from rfdual.claims.common.plots import band, curve, finish, kernel_name, select
from rfdual.claims.corollary_26.plan import STATED_SLOPE

# ReLU has the colour that it has in the headline.
_SERIES = {"gelu": 0, "relu": 1, "sigmoid": 2, "arctan": 3, "silu": 4, "softplus": 5, "tanh": 6}


def error(ax: Axes, table: pd.DataFrame) -> None:
    worst = table[table["experiment"] == "worst"]
    for name, rows in worst.groupby("activation"):
        slope = select(table, "rates", "slope", activation=name)["mean"].item()
        lower, upper = (select(rows, "worst", end) for end in ("lower", "upper"))
        band(ax, lower, upper, "n", _SERIES[str(name)], f"{kernel_name(name)}, $n^{{{slope:.2f}}}$")
    rows, name = leading_case(worst[worst["activation"] != "relu"])
    curve(ax, select(rows, "worst", "affine"), "n", "trivial", label=f"{name}, affine fit")
    stated = select(rows, "worst", "upper")
    stated = stated.assign(
        mean=stated["mean"].max() * (stated["n"] / stated["n"].min()) ** STATED_SLOPE
    )
    curve(ax, stated, "n", "bound", None, "slope of $n^{-1/8}$")
    labels = ("sample size $n$", "largest uniform error / $d^{1/4}$")
    finish(ax, "The worst dimension up to 1000, in the sequence model", *labels, "xy", direct=True)


def dimensions(ax: Axes, table: pd.DataFrame) -> None:
    model = table[table["experiment"] == "model"]
    for name, rows in model.groupby("activation"):
        lower, upper = (select(rows, "model", end) for end in ("lower", "upper"))
        band(ax, lower, upper, "dim", _SERIES[str(name)], kernel_name(name))
    finish(ax, "At the largest $n$", "dimension $d$", "uniform error", "xy")


def tails(ax: Axes, table: pd.DataFrame) -> None:
    for name, rows in select(table, "constants", "peak").groupby("activation"):
        law = select(table, "constants", "law", activation=name)["mean"].max()
        shares = rows.assign(mean=rows["mean"] / law)
        curve(ax, shares, "dim", series=_SERIES[str(name)], label=kernel_name(name))
    ax.axhline(1, color="black", linestyle="--")
    finish(
        ax, "Eq. 37 holds for every $d$", "dimension $d$", r"largest $m\,$tail$(m)$ / $3A^2$", "xy"
    )
