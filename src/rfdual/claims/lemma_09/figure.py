"""The figure of Lemma 9."""

import math

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rfdual.claims.common.plots import GREY, curve, finish, panels, select, series_style

RATIO = r"$F_{p,\pi}$ norm / Barron norm"
FAMILIES = {"gaussian": "Gaussian matrix", "relu": "ReLU", "step": "step"}


def _exponent(p: float) -> str:
    return "∞" if math.isinf(p) else f"{p:g}"


def _barron_line(ax: Axes) -> None:
    ax.axhline(1.0, color=GREY, linestyle="--", label="Barron norm", zorder=3)


def _path(ax: Axes, table: pd.DataFrame) -> None:
    rows = select(table, "norms", "ratio", kind="path")
    family = "relu" if "relu" in set(rows["family"]) else rows["family"].iloc[0]
    for series, (p, group) in enumerate(rows[rows["family"] == family].groupby("p")):
        curve(ax, group, "mix", series=series, label=f"$p$ = {_exponent(p)}")
    _barron_line(ax)
    title = rf"(a) From the target's own $\pi$ to uniform ({FAMILIES[family]})"
    finish(ax, title, r"share of the uniform distribution in $\pi$", RATIO, loc="upper left")


def _random(ax: Axes, table: pd.DataFrame) -> None:
    rows = select(table, "norms", "ratio", kind="random")
    places = {p: place for place, p in enumerate(sorted(rows["p"].unique()))}
    for series, (family, group) in enumerate(rows.groupby("family")):
        x = group["p"].map(places) + 0.15 * (series - (rows["family"].nunique() - 1) / 2)
        style = series_style(series)
        ax.vlines(x, group["min"], group["max"], color=style["color"])
        ax.plot(x, group["min"], linestyle="", label=f"{FAMILIES[family]}: least, range", **style)
    if 2 in places:
        best = select(table, "norms", "ratio", kind="optimised")["max"].max()
        ax.plot(places[2], best, "k*", markersize=10, label=r"best of all $\pi$", zorder=4)
    _barron_line(ax)
    ax.set_xticks(list(places.values()), [_exponent(p) for p in places])
    finish(ax, r"(b) No other $\pi$ gives less", "exponent $p$", RATIO, loc="upper left")


def _errors(ax: Axes, table: pd.DataFrame, case: dict[str, float]) -> None:
    lines = [
        ("fits", "random_features", "measured", 1, f"{case['m']:g} random features, fitted"),
        ("spans", "hardest", "measured", 2, "their span, hardest neuron found"),
        ("fits", "floor", "bound", None, r"floor $\Lambda(m)$"),
        ("fits", "network", "measured", 0, "two-layer network"),
        ("fits", "trivial", "trivial", None, "trivial bound"),
    ]
    for experiment, quantity, role, series, label in lines:
        curve(ax, select(table, experiment, quantity, **case), "dim", role, series, label)
    title = f"(c) Learning one neuron, $n$ = {case['n']:g}"
    finish(ax, title, "dimension $d$", "relative $L^2$ error", "xy", loc="lower right")
    low, high = ax.get_ylim()
    ax.set_ylim(low * (low / high) ** 0.25, high)


def _sizes(ax: Axes, table: pd.DataFrame, case: dict[str, float]) -> None:
    needed = select(table, "fits", "features_needed", **case)
    label = "fixed features: at least, by the floor"
    curve(ax, needed.assign(mean=needed["min"]), "dim", "bound", 1, label, marker="s")
    curve(ax, select(table, "fits", "neurons", **case), "dim", label="network: neurons used")
    title = "(d) Width for the network's error"
    finish(ax, title, "dimension $d$", "number of neurons", "xy", loc=(0.3, 0.17))


def draw(table: pd.DataFrame) -> Figure:
    figure, axes = panels("Lemma 9: a two-layer network chooses its weight distribution", 2, 2)
    fits = select(table, "fits", "network")
    case = {"n": fits["n"].max(), "m": fits["m"].max()}
    _path(axes[0], table)
    _random(axes[1], table)
    _errors(axes[2], table, case)
    _sizes(axes[3], table, case)
    return figure
