"""The panels of Theorem 19."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from rfdual.claims.common.plots import GREY, curve, finish, select, series_style

OPEN: dict[str, Any] = {"markerfacecolor": "white"}
ERROR = "squared $L^2$ error"


def exponents(table: pd.DataFrame, experiment: str) -> list[tuple[int, float]]:
    """The experiment's least, middle and largest p, each with a series that all panels share."""
    every = sorted(table["p"].dropna().unique())
    own = sorted(table.loc[table["experiment"] == experiment, "p"].unique())
    return [(every.index(p), p) for p in sorted({own[0], own[len(own) // 2], own[-1]})]


def against_ridge(ax: Axes, table: pd.DataFrame) -> None:
    rows = select(table, "gains", "over_best_ridge")
    rows = rows[rows["dim"] == rows["dim"].min()]
    degrees = rows["concentration"]
    for degree, name, style in ((degrees.min(), "wide", OPEN), (degrees.max(), "narrow", {})):
        for series, p in exponents(table, "gains"):
            case = rows[(degrees == degree) & (rows["p"] == p)]
            curve(ax, case, "ratio", series=series, label=f"{name} cap, p = {p:g}", **style)
    ax.axhline(1.0, color=GREY, linestyle=":", label="best ridge")
    case = f"d = {rows['dim'].max():g}, n = {rows['n'].max():g}"
    title = f"Without noise, the fit can beat ridge on a narrow target ({case})"
    finish(
        ax, title, "features per sample, $m/n$", "squared error / best ridge's", "xy", direct=True
    )


def _hard_case(ax: Axes, table: pd.DataFrame, regime: str, labelled: bool, **style: Any) -> None:
    for series, p in exponents(table, "hard"):
        rows = select(table, "hard", "error", regime=regime, p=p).sort_values("size")
        last = rows.iloc[-1]
        for rate in select(table, "hard_slopes", "rate", regime=regime, p=p)["mean"]:
            line = rows.assign(mean=last["mean"] * (rows["size"] / last["size"]) ** rate)
            curve(ax, line, "size", "other", series, linewidth=0.8)
        label = f"p = {p:g}" if labelled else None
        curve(ax, rows, "size", "measured", series, label, linestyle="", **style)


def rates_in_n(ax: Axes, table: pd.DataFrame) -> None:
    _hard_case(ax, table, "noiseless", True)
    _hard_case(ax, table, "noisy", False, **OPEN)
    ax.plot([], [], linestyle="", label="with noise", **series_style(None), **OPEN)
    finish(ax, "Rates $1/n$ and $n^{-1/2}$ are attained", "samples $n$", ERROR, "xy")


def rate_in_m(ax: Axes, table: pd.DataFrame) -> None:
    _hard_case(ax, table, "width", True)
    finish(ax, "The rate $m^{-2/p'}$ is attained", "features $m$", ERROR, "xy")


def explicit_bound(ax: Axes, table: pd.DataFrame) -> None:
    atoms = select(table, "bounded", "error")["atoms"].min()
    ends = exponents(table, "bounded")
    for series, p in sorted({ends[0], ends[-1]}):
        error, bound, zero = (
            select(table, "bounded", quantity, atoms=atoms, p=p)
            for quantity in ("error", "bound", "square_norm")
        )
        curve(ax, error, "size", series=series, label=f"p = {p:g}")
        curve(ax, bound, "size", "bound", series)
        curve(ax, zero, "size", "trivial", color=series_style(series)["color"])
    key = [("bound", "our bound"), ("trivial", "predicting 0")]
    finish(ax, "Our explicit bound holds, loosely", "$n = m$", ERROR, "xy", key)


def confidence_terms(ax: Axes, table: pd.DataFrame) -> None:
    for series, (scarce, size) in enumerate({"features": "m", "samples": "n"}.items(), start=3):
        for reading, style in (("printed", {}), ("corrected", OPEN)):
            rows = select(table, "examples", f"{reading}_constant", scarce=scarce)
            curve(ax, rows, "size", series=series, label=f"over {size}, {reading}", **style)
    finish(ax, "The confidence terms need a power", "feature size $M$", "constant needed", "xy")
