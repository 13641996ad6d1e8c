"""The panels of Theorem 19."""

import pandas as pd
from matplotlib.axes import Axes

from rfdual.claims.common.plots import GREY, curve, finish, select
from rfdual.claims.theorem_19.plan import WIDTH_THRESHOLD

RIVAL = 6  # the series of kernel methods, in black


def samples(ax: Axes, table: pd.DataFrame) -> None:
    rows = select(table, "parities", "over_term")
    for series, (p, fits) in enumerate(rows[rows["method"] == "lp_fit"].groupby("p")):
        curve(ax, fits, "dim", series=series, label=f"$\\ell_p$ fit, p = {p:g}")
    label = f"tuned ridge, divided as for p = {rows['p'].min():g}"
    curve(ax, rows[rows["method"] == "ridge"], "dim", series=RIVAL, label=label)
    ax.axhline(1.0, color=GREY, linestyle="--", label="$p'\\|f\\|^2$ samples")
    title = "The target's norm sets the number of samples needed"
    finish(ax, title, "dimension $d$", "samples needed / $p'\\|f\\|^2$", "xy", case="parities")


def with_noise(ax: Axes, table: pd.DataFrame) -> None:
    rows = table[table["experiment"] == "noise"].query("regime == 'crowded' and p == p.min()")
    fit = select(rows, "noise", "error")
    term = fit.assign(mean=(fit["p"] / (fit["p"] - 1) / fit["size"]) ** 0.5)
    curve(ax, fit, "size", label="$\\ell_p$ fit")
    curve(ax, select(rows, "noise", "least_squares"), "size", series=3, label="least squares")
    curve(ax, select(rows, "noise", "zero"), "size", "trivial", label="predicting 0")
    curve(ax, term, "size", "bound", None, "$\\sqrt{p'/n}$")
    finish(ax, "With noise", "samples $n$", "squared error", "xy", case=f"p = {fit['p'].min():g}")


def any_width(ax: Axes, table: pd.DataFrame) -> None:
    curve(ax, select(table, "widths", "lp_fit"), "ratio", label="$\\ell_p$ fit")
    curve(ax, select(table, "widths", "least_norm"), "ratio", series=3, label="minimum norm")
    curve(ax, select(table, "widths", "best_ridge"), "ratio", "other", RIVAL, "tuned ridge")
    ax.axhline(1.0, color=GREY, linestyle=":", label="predicting 0")
    ax.axhline(WIDTH_THRESHOLD, color=GREY, linestyle="--", label="threshold")
    finish(ax, "Few or many features", "features per sample, $m/n$", "relative squared error", "xy")


def against_ridge(ax: Axes, table: pd.DataFrame) -> None:
    rows = select(table, "gains", "over_best_ridge").query("p == p.min()")
    for series, target, name in ((1, "spread", "no peak"), (2, "peaked", "peak")):
        for dim in sorted({rows["dim"].min(), rows["dim"].max()}, reverse=True):
            shown = rows[(rows["target"] == target) & (rows["dim"] == dim)]
            style = {"markerfacecolor": "white"} if dim < rows["dim"].max() else {}
            curve(ax, shown, "ratio", "measured", series, f"{name}, d = {dim:g}", **style)
    outside = select(table, "outside", "over_best_ridge")
    curve(ax, outside, "ratio", series=0, label="infinite peak, d = 3")
    ax.axhline(1.0, color=GREY, linestyle=":")
    title = "With dense ReLU weights, the gain needs a peak and many features"
    finish(ax, title, "features per sample, $m/n$", "error / error of tuned ridge", "xy")
