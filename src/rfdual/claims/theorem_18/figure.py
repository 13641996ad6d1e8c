"""The panels of Theorem 18."""

import math

import pandas as pd
from matplotlib.axes import Axes

from rfdual.claims.common.cases import leading_case
from rfdual.claims.common.plots import curve, finish, select

WIDTH, ERROR = "number of features $m$", "worst $L^2$ error / $M$"
BOUND, ZERO = ("bound", "our bound"), ("trivial", "predicting 0")


def _spread(values: pd.Series) -> list[float]:
    """The least, the middle and the greatest value."""
    ordered = sorted(values.unique())
    return sorted({ordered[0], ordered[len(ordered) // 2], ordered[-1]})


def atoms(ax: Axes, table: pd.DataFrame) -> None:
    rows = table[(table["p"] <= 2) & table["radius"].between(1, 2)]
    for series, p in enumerate(_spread(rows["p"])):
        curve(ax, select(rows, "atoms", "error", p=p), "m", series=series, label=f"p = {p:g}")
        curve(ax, select(rows, "atoms", "bound", p=p), "m", "bound", series)
    curve(ax, select(table, "atoms", "error", p=2, radius=0), "m", "trivial")
    title = "Disjoint atoms follow the rate $m^{-1/p'}$, up to a logarithm"
    finish(ax, title, WIDTH, "worst error / $M$", "xy", (BOUND, ZERO), direct=True)


def sphere(ax: Axes, table: pd.DataFrame) -> None:
    rows = table[(table["experiment"] == "sphere") & (table["radius"] == math.inf)]
    chosen, kernel = leading_case(rows.drop(columns="dim"))
    rows = rows.loc[chosen.index]
    for series, dim in enumerate(_spread(rows["dim"]), start=3):
        errors = select(rows, "sphere", "upper", dim=dim)
        curve(ax, errors, "m", series=series, label=f"d = {dim:g}")
        curve(ax, select(rows, "sphere", "trivial", dim=dim), "m", "trivial")
    curve(ax, select(rows, "sphere", "bound").drop_duplicates("m"), "m", "bound", None)
    finish(ax, "On the sphere", WIDTH, ERROR, "xy", (BOUND, ZERO), direct=True, case=kernel)


def true_exponent(ax: Axes, table: pd.DataFrame) -> None:
    gaps = select(table, "caps", "gap").set_index("m")["mean"]
    rows = select(table, "caps", "error").assign(inverse=lambda r: 1 / r["m"].map(gaps))
    curve(ax, rows, "inverse", series=3, label="measured")
    first = rows.sort_values("m").iloc[0]
    for quantity, role, label in (("stated", "bound", "theorem"), ("exponent", "other", "ours")):
        power = select(table, "cap_slopes", quantity)["mean"].max()
        line = rows.assign(mean=first["mean"] * (first["inverse"] / rows["inverse"]) ** power)
        curve(ax, line, "inverse", role, None, f"{label}: slope −{power:g}")
    finish(ax, "A faster rate", r"1 / gap, about $m/\log m$", ERROR, "xy", case="ReLU, $d$ = 3")
