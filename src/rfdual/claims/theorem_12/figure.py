"""The panels of Theorem 12."""

import math

import pandas as pd
from matplotlib.axes import Axes

from rfdual.claims.common import duality_panels as sides
from rfdual.claims.common.plots import curve, finish, select

SHOWN = {"uniform error,\n$p$ = 1.5": ("F_1.5", math.inf), "$L^2$ error,\n$p$ = 2": ("F_2", 2.0)}


def network(ax: Axes, table: pd.DataFrame) -> None:
    model = sides.both_sides(ax, table, "n", SHOWN)
    labels = "Estimation equals approximation", "number $n$ of samples, or of features", sides.ERROR
    finish(ax, *labels, "x", direct=True, case=model, loc="lower left")


distance = sides.distance


def remark_13(ax: Axes, table: pd.DataFrame) -> None:
    curve(ax, select(table, "parabola", "estimation"), "cells", label="estimation")
    curve(ax, select(table, "parabola", "limit"), "cells", "bound", 1, "approximation")
    finish(ax, "An example at $p$ = 1", "number $N$ of cells", "worst error", "x")
