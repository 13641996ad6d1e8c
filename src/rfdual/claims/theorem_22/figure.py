"""The figure of Theorem 22."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rfdual.claims.common.kernel_cases import LEGEND_BELOW, in_units, kernel_cases, trivial_value
from rfdual.claims.common.plots import GREY, band, curve, finish, panels, select, series_style

_SIZE = "sample size $n$"


def draw(table: pd.DataFrame) -> Figure:
    figure, axes = panels("Theorem 22: the uniform error of least squares on the RKHS ball", 2, 3)
    figure.set_figheight(9.0)
    for ax, panel in zip(
        axes, (_error, _sample, _covariance, _pointwise, _rate, _fit), strict=True
    ):
        panel(ax, table)
    return figure


def _trivial(ax: Axes, rows: pd.DataFrame, series: int) -> None:
    curve(ax, rows, "n", "trivial", series, color=series_style(series)["color"])


def _error(ax: Axes, table: pd.DataFrame) -> None:
    for series, label, rows in kernel_cases(table, "fits"):
        rows = in_units(rows)
        lower, upper = (select(rows, "fits", end) for end in ("error_lower", "error_upper"))
        band(ax, lower, upper, "n", series, label)
        ridge = select(rows, "fits", "ridge_error")
        curve(ax, ridge, "n", "other", series, linestyle="", marker="x", markersize=7)
        curve(ax, select(rows, "fits", "computed_bound"), "n", "other", series)
        curve(ax, select(rows, "fits", "explicit_bound"), "n", "bound", series)
        _trivial(ax, select(rows, "fits", "ball_error"), series)
    ax.plot([], [], "x", color=GREY, markersize=7, label="ridge regression")
    key = [
        ("other", "computed bound, eq. 9"),
        ("bound", "explicit bound"),
        ("trivial", "trivial: a bad fit in the ball"),
    ]
    ylabel = r"uniform error / $2\sqrt{\kappa}$"
    finish(ax, "(a) End to end", _SIZE, ylabel, "xy", key, **LEGEND_BELOW)
    # A wide interval's foot would squeeze the curves, so the axis follows the measured errors.
    least = (
        select(in_units(rows), "fits", "error_lower") for *_, rows in kernel_cases(table, "fits")
    )
    ax.set_ylim(bottom=max(min(rows["min"].min() for rows in least) / 2, ax.get_ylim()[0]))


def _sample(ax: Axes, table: pd.DataFrame) -> None:
    for series, label, rows in kernel_cases(table, "fits"):
        rows = in_units(rows)
        curve(ax, select(rows, "fits", "training_error"), "n", series=series, label=label)
        curve(ax, select(rows, "fits", "training_bound"), "n", "bound", series)
    ax.axhline(1, color=GREY, linestyle=":")
    key = [("bound", "bound"), ("trivial", "trivial")]
    ylabel = r"error on the sample / $2\sqrt{\kappa}$"
    finish(ax, "(b) Link 1: noise", _SIZE, ylabel, "xy", key, **LEGEND_BELOW)


def _covariance(ax: Axes, table: pd.DataFrame) -> None:
    for series, label, rows in kernel_cases(table, "fits"):
        rows = in_units(rows, (trivial_value(rows) / 2) ** 2)
        lower, upper = (
            select(rows, "fits", end) for end in ("covariance_lower", "covariance_upper")
        )
        band(ax, lower, upper, "n", series, label)
        curve(ax, select(rows, "fits", "covariance_bound"), "n", "bound", None)
        _trivial(ax, select(rows, "fits", "top_eigenvalue"), series)
    key = [("bound", r"$10\log(n/\delta)/n$"), ("trivial", "top eigenvalue")]
    ylabel = r"$\sup_f\ (\|f\|_2^2 - 2\|f\|_n^2)\ /\ \kappa$"
    finish(ax, r"(c) Link 2: from the sample to $L^2$", _SIZE, ylabel, "xy", key, **LEGEND_BELOW)
    ax.set_ylim(max(ax.get_ylim()[0], 1e-7), 5)  # a smooth kernel's gap falls to rounding


def _pointwise(ax: Axes, table: pd.DataFrame) -> None:
    for series, label, rows in kernel_cases(table, "pointwise"):
        rows = in_units(rows)
        curve(ax, select(rows, "pointwise", "lower"), "relative_eps", series=series, label=label)
        curve(ax, select(rows, "pointwise", "bound"), "relative_eps", "bound", series)
    ax.axhline(1, color=GREY, linestyle=":")
    key = [("bound", r"$\min_m\ \Lambda(m) + \sqrt{m}\,\|f\|_2$"), ("trivial", "trivial")]
    labels = (r"$\|f\|_2\ /\ \sqrt{\kappa}$", r"largest $\|f\|_\infty\ /\ \sqrt{\kappa}$")
    finish(ax, r"(d) Link 3: from $L^2$ to $L^\infty$", *labels, "xy", key, **LEGEND_BELOW)


def _rate(ax: Axes, table: pd.DataFrame) -> None:
    for series, (dim, rows) in enumerate(table[table["experiment"] == "rate"].groupby("dim")):
        bound = select(in_units(rows), "rate", "bound").sort_values("n")
        exponent = select(table, "slopes", "exponent", dim=dim)["mean"].iloc[0]
        line = bound["mean"].iloc[-1] * (bound["n"] / bound["n"].iloc[-1]) ** exponent
        curve(ax, bound, "n", series=series, label=f"relu, $d$ = {dim:g}", linestyle="")
        curve(ax, bound.assign(mean=line), "n", "other", series)
    ax.axhline(1, color=GREY, linestyle=":")
    key = [("other", "slope of eq. 35"), ("trivial", "trivial")]
    ylabel = r"explicit bound / $2\sqrt{\kappa}$"
    finish(ax, "(e) The rate of the bound", _SIZE, ylabel, "xy", key, **LEGEND_BELOW)


def _fit(ax: Axes, table: pd.DataFrame) -> None:
    groups = table[table["experiment"] == "projections"].groupby("dim")
    for series, (dim, rows) in enumerate(groups):
        residual, label = select(rows, "projections", "residual"), f"relu, $d$ = {dim:g}"
        curve(ax, residual, "degree", series=series, label=label, linestyle="")
        curve(ax, select(rows, "projections", "tail"), "degree", "bound", series)
        curve(ax, select(rows, "projections", "residual_printed"), "degree", "other", series)
    key = [("bound", r"$\sum_{i>k} N_i t_i$"), ("other", "fit without degree 0")]
    ylabel = "squared error of the best fit"
    finish(ax, "(f) Lemma 36", "highest degree $k$", ylabel, "y", key, **LEGEND_BELOW)
