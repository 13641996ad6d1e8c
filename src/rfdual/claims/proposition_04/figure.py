"""The panels of Proposition 4."""

import pandas as pd
from matplotlib.axes import Axes

from rfdual.claims.common.cases import kernel_curves
from rfdual.claims.common.plots import GREY, band, curve, finish, label_end, select, series_style

CASE = ["kernel", "dim", "n", "noise"]
DEVIATION = r"noise level $\varsigma/\sqrt{n}$"


def constants(ax: Axes, table: pd.DataFrame) -> None:
    risk, value, bound = (select(table, "constants", q) for q in ("risk_lower", "upper", "bound"))
    curve(ax, value, "deviation", "other", None, r"$I_\rho$ itself")
    band(ax, risk, select(table, "constants", "risk_upper"), "deviation", label="minimax risk")
    curve(ax, bound, "deviation", "bound", 1, r"our bound, $c\,I_\rho$")
    paper = value.assign(mean=value["mean"] / 6)
    curve(ax, paper, "deviation", "bound", 2, r"the paper's $I_\rho/6$")
    title = "No estimator of a constant beats the bound"
    finish(ax, title, DEVIATION, "mean absolute error", "xy", direct=True)


def ridge(ax: Axes, table: pd.DataFrame) -> None:
    for series, label, rows in kernel_curves(table, 4):
        risk, value = select(rows, "ridge", "hard_target"), select(rows, "complexity", "upper")
        both = risk.merge(value, on=CASE)
        x, y = both["noise"] / both["n"] ** 0.5, both["mean_x"] / both["mean_y"]
        ax.plot(x, y, linestyle="", label=label, **series_style(series))
    c = select(table, "constants", "bound", deviation=1)["mean"].item()  # I is 1 there
    ax.axhline(c, color=GREY, linestyle="--")
    label_end(ax, c, "our $c$")
    ax.set_ylim(bottom=0)
    xlabel = DEVIATION + r", divided by $\sqrt{\kappa}$"
    finish(ax, "Ridge regression at a point", xlabel, r"risk / $I_\rho$", "x", ncols=2)
