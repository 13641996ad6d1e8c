"""How the figures of Theorems 12 and 14 draw the two sides."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from rfdual.claims.common.plots import GREY, curve, series_style

FLOOR = 1e-16


def exponent(value: float | str) -> str:
    """An exponent as it stands in a formula."""
    return f"{float(value):g}".replace("inf", r"\infty")


def space_name(space: str) -> str:
    return space if space == "Barron" else rf"$\mathcal{{F}}_{{{exponent(space[2:])}}}$"


def of(rows: pd.DataFrame, quantity: str) -> pd.DataFrame:
    return rows[rows["quantity"] == quantity]


def both_sides(ax: Axes, rows: pd.DataFrame, x: str, series: int, label: str, **line: Any) -> None:
    """The estimation side as a line, and the approximation side as open markers."""
    curve(ax, of(rows, "estimation"), x, "other", series, label, **({"linestyle": "-"} | line))
    markers = of(rows, "approximation")
    ax.plot(markers[x], markers["mean"], ls="", mfc="none", ms=6, **series_style(series))


def name_markers(ax: Axes, text: str = "approximation side") -> None:
    """A legend line for the open markers."""
    ax.plot([], [], "o", color=GREY, mfc="none", ms=6, label=text)


def discrepancies(ax: Axes, rows: pd.DataFrame, tolerance: float = 3e-6) -> None:
    """The widest distance between any two ends, for each setting, against its value."""
    for series, (features, group) in enumerate(rows.groupby("features")):
        size, width = of(group, "estimation")["mean"], of(group, "discrepancy")["max"]
        ax.plot(size, width.clip(lower=FLOOR), ls="", label=features, **series_style(series))
    ax.axhline(tolerance, color=GREY, ls="--", label="tolerance of the checks")
    ax.set_yscale("log")
    ax.set_ylim(FLOOR / 3, 3)
