"""The panels of Theorem 22."""

import pandas as pd
from matplotlib.axes import Axes

from rfdual.claims.common.cases import kernel_curves, leading_case
from rfdual.claims.common.plots import GREY, curve, finish, select

_SIZE, _ERROR = "sample size $n$", r"uniform error / $\sqrt{\kappa}$"


def error(ax: Axes, table: pd.DataFrame) -> None:
    rows, case = leading_case(table[table["experiment"] == "circle"])
    rates = table[table["kernel"].isin(rows["kernel"])]
    measured, stated = (
        "".join(f", $n^{{{slope:.2f}}}$" for slope in select(rates, "rates", quantity)["mean"])
        for quantity in ("slope", "exponent")
    )
    ax.axhline(1, color=GREY, linestyle=":", label="predicting 0")
    curve(ax, select(rows, "circle", "explicit_bound"), "n", "bound", 6, f"the bound{stated}")
    curve(ax, select(rows, "circle", "affine"), "n", series=2, label="affine fit")
    curve(ax, select(rows, "circle", "ridge_uniform"), "n", series=1, label="tuned ridge")
    curve(ax, select(rows, "circle", "ball_uniform"), "n", label=f"ball{measured}")
    title = "On the circle, the error stays below the bound"
    finish(ax, title, _SIZE, _ERROR, "xy", direct=True, case=case)


def sphere(ax: Axes, table: pd.DataFrame) -> None:
    for series, label, rows in kernel_curves(table[table["experiment"] == "fits"], 6):
        errors, limit, counted = (
            select(rows, "fits", quantity) for quantity in ("ball_uniform", "limit", "counted")
        )
        errors = errors.assign(limit=limit["mean"].to_numpy())
        curve(ax, errors, "limit", series=series, label=label, linestyle="")
        unchecked = errors[counted["mean"].to_numpy() == 0]
        curve(ax, unchecked, "limit", series=series, linestyle="", mfc="white", markersize=5)
    ends = [ax.dataLim.x0, ax.dataLim.x1]
    ax.plot(ends, ends, color=GREY, linestyle="--", label="our threshold")
    finish(ax, "Small samples on the sphere", r"threshold / $\sqrt{\kappa}$", _ERROR, "xy")


def ridge(ax: Axes, table: pd.DataFrame) -> None:
    rows = select(table, "rivals", "ridge_over_ball")
    for series, label, case in kernel_curves(rows[rows["dim"] > 2], 6):
        curve(ax, case, "n", series=series, label=label)
    for series, label, case in kernel_curves(rows[rows["dim"] == 2], rows["kernel"].nunique()):
        style = {"color": GREY, "mfc": "white", "markersize": 4, "linewidth": 0.9}
        curve(ax, case, "n", "measured", series, label, **style)
    ax.axhline(1, color="black", linestyle="--")
    finish(ax, "Ridge does about as well", _SIZE, "ridge's error / ball's", "x")
