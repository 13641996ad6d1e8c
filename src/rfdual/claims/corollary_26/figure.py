"""The figure of Corollary 26."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rfdual.claims.common.plots import GREY, band, curve, finish, panels, select, series_style
from rfdual.claims.corollary_26.names import NAMES, activations

DIMENSION = "dimension $d$"


def _room_for_legend(ax: Axes) -> None:
    low, high = ax.get_ylim()
    ax.set_ylim(low * (low / high) ** 0.17, high)


def _derivatives(ax: Axes, table: pd.DataFrame) -> None:
    rows = select(table, "derivatives", "lower")
    for series, name in activations(rows):
        lower, upper = (
            select(table, "derivatives", q, activation=name) for q in ("lower", "upper")
        )
        band(ax, lower, upper, "order", series, NAMES[name])
    orders = range(2, int(rows["order"].max()) + 1)
    ax.axhline(2, color=GREY, linestyle="--", label=r"corrected: $2\,k!$")
    ax.plot(orders, [1 / (k * (k - 1)) for k in orders], "k-.", label=r"printed: $\Gamma(k-1)$")
    finish(ax, "(a) Assumption 25", "order $k$", "$B_k/k!$", "y", loc="lower left")


def _curves(ax: Axes, table: pd.DataFrame) -> None:
    rows = select(table, "curves", "product")
    name = rows["activation"].iloc[0]
    for series, (dim, curve_rows) in enumerate(rows.groupby("dim")):
        curve(ax, curve_rows, "m", series=series, label=f"$d$ = {dim:g}", markevery=4)
    law, limit = (
        select(table, "laws", q, activation=name)["mean"].item() for q in ("law", "limit")
    )
    ax.axhline(law, color=GREY, linestyle="--", label="$3A^2$")
    ax.axhline(limit, color=GREY, linestyle="-.", label=r"$\sigma'(0)^2/4$")
    title = f"(b) Eq. 37 is an envelope over $d$ ({NAMES[name]})"
    finish(ax, title, "$m$", r"$m\,$tail$(m)$", "xy", loc="upper center", ncols=4, columnspacing=1)
    ax.set_ylim(limit * 1e-4, law * 40)


def _peaks(ax: Axes, table: pd.DataFrame) -> None:
    for series, name in activations(select(table, "constants", "scaled_peak")):
        rows = select(table, "constants", "scaled_peak", activation=name)
        curve(ax, rows, "dim", series=series, label=NAMES[name])
    ax.axhline(3, color=GREY, linestyle="--", label="proved bound 3")
    title, ylabel = "(c) Its constant is free of $d$", r"max$_m\ m\,$tail$(m)/A^2$"
    finish(ax, title, DIMENSION, ylabel, "xy", loc=(0.3, 0.66), ncols=2)


def _roots(ax: Axes, table: pd.DataFrame) -> None:
    rows = select(table, "constants", "with_root")
    for series, name in activations(rows):
        curve(ax, rows[rows["activation"] == name], "dim", series=series, label=NAMES[name])
    title = "(d) With the root it is not"
    finish(ax, title, DIMENSION, r"an attained $m\,\Lambda(m)$", "xy", loc="upper left")


def _relative(rows: pd.DataFrame, roots: pd.Series) -> pd.DataFrame:
    unit = rows["dim"].map(roots)
    return rows.assign(**{q: rows[q] / unit for q in ("mean", "ci_low", "ci_high", "min", "max")})


def _designs(ax: Axes, table: pd.DataFrame) -> None:
    rows = select(table, "designs", "lower")
    n = rows["n"].max()
    for series, name in activations(rows):
        lower, upper, bound, trivial = (
            select(table, "designs", q, activation=name, n=n)
            for q in ("lower", "upper", "bound", "trivial")
        )
        roots = trivial.set_index("dim")["mean"]
        band(ax, _relative(lower, roots), _relative(upper, roots), "dim", series, NAMES[name])
        curve(ax, _relative(bound, roots), "dim", "bound", series)
    ax.axhline(1, color=GREY, linestyle=":")
    key = [("bound", "bound from the $L^2$ error"), ("trivial", "trivial")]
    title = f"(e) The worst case at $n$ = {n:g}"
    ylabel = r"minimax uniform error / $\sqrt{\kappa}$"
    finish(ax, title, DIMENSION, ylabel, "xy", key, loc="lower left", ncols=2)
    _room_for_legend(ax)


def _guarantees(ax: Axes, table: pd.DataFrame) -> None:
    for series, name in activations(select(table, "guarantees", "upper")):
        upper, bound, trivial = (
            select(table, "guarantees", q, activation=name) for q in ("upper", "bound", "trivial")
        )
        curve(ax, upper, "n", series=series, label=NAMES[name])
        curve(ax, bound, "n", "bound", series)
        curve(ax, trivial, "n", "trivial", color=series_style(series)["color"])
    key = [("bound", "explicit $n^{-1/8}$"), ("trivial", r"trivial $2\sqrt{\kappa}$")]
    title = r"(f) Eq. 38, in the worst $d \leq 1000$"
    finish(
        ax, title, "samples $n$", "guaranteed uniform error", "xy", key, loc="lower left", ncols=2
    )
    _room_for_legend(ax)


def draw(table: pd.DataFrame) -> Figure:
    figure, axes = panels("Corollary 26: smooth activations escape the curse of dimension", 2, 3)
    drawers = (_derivatives, _curves, _peaks, _roots, _designs, _guarantees)
    for panel, ax in zip(drawers, axes, strict=True):
        panel(ax, table)
    return figure
