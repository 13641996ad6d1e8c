"""The figure of Theorem 19."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rfdual.claims.common.plots import curve, finish, panels, select
from rfdual.claims.theorem_19.curves import (
    FILLED,
    OPEN,
    below,
    exponents,
    learning_curves,
    spaces,
    tick_at_data,
)


def _against_ridge(ax: Axes, table: pd.DataFrame, dim: int) -> None:
    activation, _ = spaces(table)
    rows = select(table, "curves", "error")
    noise, m = rows["noise"].min(), rows["m"].max()
    where = {"activation": activation, "dim": dim, "noise": noise, "m": m}
    kinds = (("over_ridge", "ridge in its ball", FILLED), ("over_best_ridge", "best ridge", OPEN))
    for quantity, name, style in kinds:
        for series, p in exponents(table):
            rows = select(table, "curves", quantity, p=p, **where)
            if p < 2 or quantity == "over_best_ridge":
                curve(ax, rows, "n", "measured", series, f"$p={p:g}$, {name}", **style)
    curve(ax, rows.assign(mean=1.0), "n", "trivial", label="equal errors")
    title = f"(c) Against ridge, $d={dim}$, $m={m:.0f}$, $ς={noise:g}$"
    finish(ax, title, "sample size $n$", r"squared error, $\ell_p$ over ridge", "x", **below(2))
    tick_at_data(ax)


def _hard_case(ax: Axes, table: pd.DataFrame, regime: str, name: str, **style: Any) -> None:
    for series, p in exponents(table):
        rows = select(table, "hard", "error", regime=regime, p=p).sort_values("size")
        label = f"$p={p:g}${name}"
        for slope in select(table, "hard_slopes", "slope", regime=regime, p=p).itertuples():
            label += f": slope {slope.ci_low:.2f}…{slope.ci_high:.2f}".replace("-", "−")
            last = rows.iloc[-1]
            rate = rows.assign(mean=last["mean"] * (rows["size"] / last["size"]) ** slope.rate)
            curve(ax, rate, "size", "other", series, linewidth=0.8)
        curve(ax, rows, "size", "measured", series, label, linestyle="", **style)


def _lemmas(ax: Axes, table: pd.DataFrame) -> None:
    kinds = (
        ("gaussian", "independent", "Lemma 30", FILLED),
        ("quantile", "identical", "Lemma 32", OPEN),
    )
    for quantity, family, name, style in kinds:
        for series, p in exponents(table):
            rows = select(table, "lemmas", quantity, family=family, p=p)
            curve(ax, rows, "n", series=series, label=f"{name}, $p={p:g}$", **style)
    curve(ax, rows.assign(mean=1.0), "n", "bound", None, "explicit bound")
    ax.set_ylim(0, max(1.1, ax.get_ylim()[1]))
    title = "(f) Gaussian mean and quantile, ±1 features"
    finish(ax, title, "sample size $n$", "share of the bound", log="x", **below(2))


def draw(table: pd.DataFrame) -> Figure:
    figure, axes = panels("Theorem 19: random features learn beyond the kernel regime", 2, 3)
    figure.set_figheight(8.6)
    _, dims = spaces(table)
    dim = dims[len(dims) // 2]
    learning_curves(axes[0], table, "a", dim, "n")
    learning_curves(axes[1], table, "b", dim, "m")
    _against_ridge(axes[2], table, dim)

    error = "squared $L^2$ error"
    _hard_case(axes[3], table, "noiseless", ", $ς=0$")
    _hard_case(axes[3], table, "noisy", ", $ς=1$", **OPEN)
    key = [("other", "rates $1/n$ and $n^{-1/2}$")]
    title = "(d) ±1 features attain the rates in $n$"
    finish(axes[3], title, "sample size $n$", error, "xy", key, **below(2))
    _hard_case(axes[4], table, "width", "")
    key = [("other", "rate $m^{-2/p'}$")]
    title = "(e) ±1 features attain the rate in $m$"
    finish(axes[4], title, "features $m$", error, "xy", key, **below(2))
    _lemmas(axes[5], table)
    for ax in axes[4:]:
        tick_at_data(ax)
    return figure
