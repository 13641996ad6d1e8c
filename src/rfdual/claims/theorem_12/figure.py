"""The panels of Theorem 12."""

import pandas as pd
from matplotlib.axes import Axes

from rfdual.claims.common import duality_plots as sides
from rfdual.claims.common.duality_plots import of
from rfdual.claims.common.plots import GREY, curve, finish, series_style


def network(ax: Axes, table: pd.DataFrame) -> None:
    rows = table[table["experiment"] == "network"]
    title = sides.network_curves(ax, rows, "n", ["q"])
    finish(ax, title, "observed inputs n", "worst-case error", "xy", direct=True)


def parts(ax: Axes, table: pd.DataFrame) -> None:
    models = table[table["experiment"] == "models"]
    transposed = models["observations"] == "atoms"
    groups = {f"part {part}": (models["part"] == part) & ~transposed for part in (1, 2, 3)}
    for series, (label, chosen) in enumerate((groups | {"Case 3": transposed}).items()):
        x, y = (of(models[chosen], side)["mean"] for side in ("estimation", "approximation"))
        ax.plot(x, y, ls="", mfc="none", label=label, **series_style(series))
    ax.axline((0, 0), slope=1, color=GREY, ls="--", lw=0.8, zorder=1)
    finish(ax, "Every part, on small models", "estimation side", "approximation side")


def distance(ax: Axes, table: pd.DataFrame) -> None:
    sides.discrepancies(ax, table)


def circle(ax: Axes, table: pd.DataFrame) -> None:
    grids = table[table["experiment"] == "circle"]
    for series, ((space, q), rows) in enumerate(grids.groupby(["space", "q"])):
        gaps = of(rows, "distance")
        if of(rows, "limit").empty:  # measured from the finest grid, which is then no data point
            gaps = gaps[gaps["cells"] < gaps["cells"].max()]
        curve(ax, gaps, "cells", series=series, label=sides.exponents(space, q=q))
    curve(ax, of(grids, "width").drop_duplicates("cells"), "cells", "bound", None, "cell width")
    finish(ax, "ReLU on the circle, refined", "cells", "relative gap to the limit", "xy")


def remark_13(ax: Axes, table: pd.DataFrame) -> None:
    rows = table[table["experiment"] == "parabola"]
    curve(ax, of(rows, "estimation"), "cells", label="estimation side")
    curve(ax, of(rows, "limit"), "cells", "bound", 1, "approximation side")
    finish(ax, "Remark 13: an example at p = 1", "cells of the step density", "value", "x")
