"""The figure of Theorem 18."""

import math
from collections.abc import Sequence
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rfdual.claims.common.plots import band, curve, finish, panels, select, series_style

WIDTH, ERROR = "number of features $m$", "worst $L^2$ error / $M$"
KEY = (("bound", "explicit bound"), ("trivial", "no features (trivial)"))
BOUNDED: dict[str, Any] = {
    "markerfacecolor": "none",
    "markersize": 8,
    "markeredgewidth": 0.7,
    "linewidth": 0.7,
}


def _exponent(name: str, value: float) -> str:
    return f"${name}$ = " + ("∞" if math.isinf(value) else f"{value:g}")


def _spread(values: pd.Series, most: int = 4) -> list[float]:
    """At most a few distinct values, the least and the greatest among them."""
    ordered = sorted(values.unique())
    return sorted({ordered[round(k * (len(ordered) - 1) / (most - 1))] for k in range(most)})


def _level(ax: Axes, rows: pd.DataFrame, role: str, series: int | None = None) -> None:
    level = rows[rows["quantity"] == role].drop_duplicates("m")
    curve(ax, level, "m", role, color=series_style(series)["color"])


def _bracket(ax: Axes, rows: pd.DataFrame, series: int, label: str) -> None:
    lower, upper = (rows[rows["quantity"] == end] for end in ("lower", "upper"))
    band(ax, lower, upper, "m", series, label)


def _close(ax: Axes, title: str, ylabel: str = ERROR, key: Sequence[tuple[str, str]] = KEY) -> None:
    """Label a panel, with room for the legend below the data."""
    finish(ax, title, WIDTH, ylabel, "xy", key, loc="lower left", ncols=2)
    low, high = ax.get_ylim()
    ax.set_ylim(low * (low / high) ** 0.22, high)


def _atoms(ax: Axes, table: pd.DataFrame) -> None:
    rows = table[(table["experiment"] == "atoms") & (table["q"] == 2) & (table["p"] <= 2)]
    for series, p in enumerate(_spread(rows["p"])):
        errors = select(rows, "atoms", "error", p=p)
        free = errors["radius"] == math.inf
        curve(ax, errors[free], "m", series=series, label=_exponent("p", p))
        curve(ax, errors[~free], "m", series=series, **BOUNDED)
        _level(ax, rows[rows["p"] == p], "bound", series)
    _level(ax, rows, "trivial")
    ax.plot([], [], "o-", color="grey", label="bounded coefficients", **BOUNDED)
    _close(ax, "(a) Atoms attain the rate, in every $L^q$", "worst error / $M$")


def _steep(ax: Axes, table: pd.DataFrame) -> None:
    rows = table[(table["experiment"] == "atoms") & (table["p"] > 2)]
    for series, p in enumerate(_spread(rows["p"])):
        errors = select(rows, "atoms", "error", p=p)
        curve(ax, errors, "m", series=series, label=_exponent("p", p))
        promised = errors["mean"].iloc[0] * (errors["m"] / errors["m"].iloc[0]) ** (1 / p - 1)
        curve(ax, errors.assign(mean=promised), "m", "other", series)
    _level(ax, rows, "trivial")
    _close(
        ax, "(b) For $p > 2$ the slope stays at $-1/2$", key=(("other", "slope $-1/p'$"), KEY[1])
    )


def _examples(ax: Axes, table: pd.DataFrame) -> None:
    steep = select(table, "examples", "printed_constant", example="steep")
    curve(ax, steep, "m", label=_exponent("p", steep["p"].iloc[0]) + ", as printed")
    for series, (quantity, label) in enumerate(
        [
            ("printed_constant", "$M = m$, as printed"),
            ("homogeneous_constant", "$M = m$, corrected"),
        ]
    ):
        rows = select(table, "examples", quantity, example="scaled")
        curve(ax, rows, "m", series=series + 1, label=label)
    finish(ax, "(c) Two readings that no constant saves", WIDTH, "constant needed in eq. 29", "xy")


def _one_activation(table: pd.DataFrame, experiment: str) -> tuple[str, pd.DataFrame]:
    rows = table[table["experiment"] == experiment]
    names = sorted(rows["activation"].unique())
    name = "relu" if "relu" in names else names[0]
    return name.replace("relu", "ReLU"), rows[rows["activation"] == name]


def _sphere(ax: Axes, table: pd.DataFrame, p: float, letter: str) -> None:
    name, rows = _one_activation(table, "sphere")
    rows = rows[rows["p"] == p]
    free = rows["radius"] == math.inf
    for series, dim in enumerate(_spread(rows["dim"])):
        _bracket(ax, rows[free & (rows["dim"] == dim)], series, _exponent("d", dim))
        bounded = select(rows[~free], "sphere", "upper", dim=dim)
        curve(ax, bounded, "m", series=series, **BOUNDED)
        _level(ax, rows[rows["dim"] == dim], "trivial", series)
    if not free.all():
        ax.plot([], [], "o-", color="grey", label="bounded, upper end", **BOUNDED)
    _level(ax, rows, "bound")
    _close(ax, f"({letter}) {name} on the whole sphere, {_exponent('p', p)}")


def _grid(ax: Axes, table: pd.DataFrame) -> None:
    name, rows = _one_activation(table, "grid")
    for series, q in enumerate(_spread(rows["q"])):
        _bracket(ax, rows[rows["q"] == q], series, _exponent("q", q))
        _level(ax, rows[rows["q"] == q], "trivial", series)
    _level(ax, rows, "bound")
    case = f"{_exponent('d', rows['dim'].iloc[0])}, {_exponent('p', rows['p'].iloc[0])}"
    key = (("bound", "bound for $q$ = 2"), KEY[1])
    _close(ax, f"(f) {name}, discretised, {case}", "worst $L^q$ error / $M_q$", key)


def draw(table: pd.DataFrame) -> Figure:
    figure, axes = panels("Theorem 18: the worst case over the unit ball of $F_p$", 2, 3)
    _atoms(axes[0], table)
    _steep(axes[1], table)
    _examples(axes[2], table)
    _sphere(axes[3], table, 2.0, "d")
    _sphere(axes[4], table, select(table, "sphere", "lower")["p"].min(), "e")
    _grid(axes[5], table)
    return figure
