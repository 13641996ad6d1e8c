"""The panels of Theorem 14."""

import math

import pandas as pd
from matplotlib.axes import Axes

from rfdual.claims.common import duality_panels as sides
from rfdual.claims.common.plots import finish, select

SHOWN = {
    "uniform error,\n$p$ = 1.3, $r$ = 1.5": ("F_1.3", math.inf),
    "$L^2$ error,\n$p$ = $r$ = 2": ("F_2", 2.0),
}


def network(ax: Axes, table: pd.DataFrame) -> None:
    n = select(table, "network", "estimation")["n"].max()
    model = sides.both_sides(ax, table[table["n"] == n], "eps", SHOWN)
    labels = (
        "A misfit acts as a penalty",
        "allowed misfit, or weight of the penalty, ε",
        sides.ERROR,
    )
    finish(ax, *labels, "x", direct=True, case=f"{model}, $n$ = {n:g}")


distance = sides.distance
