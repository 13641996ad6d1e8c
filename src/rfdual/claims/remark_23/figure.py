"""The panels of Remark 23."""

import pandas as pd
from matplotlib.axes import Axes

from rfdual.claims.common.cases import leading_case
from rfdual.claims.common.plots import GREY, curve, finish, select

_SIZE = "sample size $n$"


def rates(ax: Axes, table: pd.DataFrame) -> None:
    rows, case = leading_case(table[table["experiment"] == "circle"])
    slopes = select(table[table["kernel"].isin(rows["kernel"])], "rates", "slope")
    ax.axhline(1, color=GREY, linestyle=":", label="predicting 0")
    curve(ax, select(rows, "circle", "explicit_bound"), "n", "bound", 3, "Theorem 22")
    for series, name in enumerate(("ball", "ridge")):
        power = "".join(f", $n^{{{s:.3f}}}$" for s in slopes[slopes["estimator"] == name]["mean"])
        curve(ax, select(rows, "circle", f"{name}_peak"), "n", series=series, label=name + power)
    curve(ax, select(rows, "circle", "proposition_04"), "n", "bound", 6, "Proposition 4")
    labels = (_SIZE, r"error at a point / $\sqrt{\kappa}$")
    finish(ax, "On the circle, ridge has the best rate", *labels, "xy", direct=True, case=case)


def uniform(ax: Axes, table: pd.DataFrame) -> None:
    rows, case = leading_case(table[table["experiment"] == "multiples"])
    curve(ax, select(rows, "multiples", "ball_uniform"), "n", label="ball")
    curve(ax, select(rows, "multiples", "ridge_uniform"), "n", series=1, label="tuned ridge")
    finish(ax, "Uniform errors", _SIZE, r"error / $I_\rho(\varsigma/\sqrt{n})$", "x", case=case)
    ax.set_ylim(bottom=0)


def densities(ax: Axes, table: pd.DataFrame) -> None:
    curve(ax, select(table, "densities", "density_bound"), "relative_eps", "bound", 6, "our bound")
    curve(ax, select(table, "densities", "lower"), "relative_eps", label="uneven")
    curve(ax, select(table, "densities", "even"), "relative_eps", "trivial", label="uniform")
    labels = (r"allowed $L^2$ norm $\varepsilon/\sqrt{\kappa}$", "I-complexity")
    finish(ax, "Uneven densities", *labels, "xy", case="ReLU, $d$ = 2")
