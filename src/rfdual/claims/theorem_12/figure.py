"""The figure of Theorem 12."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rfdual.claims.common import duality_plots as sides
from rfdual.claims.common.duality_plots import of
from rfdual.claims.common.plots import GREY, curve, finish, panels, series_style


def draw(table: pd.DataFrame) -> Figure:
    figure, axes = panels("Theorem 12: estimation equals approximation", 2, 2)
    models, circle, parabola = (
        table[table["experiment"] == name] for name in ("models", "circle", "parabola")
    )
    _identity(axes[0], models)
    sides.discrepancies(axes[1], models)
    title = "(b) Distance between the two sides"
    finish(axes[1], title, "I-complexity", "relative distance, worst model", loc="upper right")
    _circle(axes[2], circle)
    _parabola(axes[3], parabola)
    return figure


def _identity(ax: Axes, models: pd.DataFrame) -> None:
    transposed = models["observations"] == "atoms"
    groups = {
        r"part 1: $\mathcal{F}_p$, $L^q$": (models["part"] == 1) & ~transposed,
        "part 2: Barron": models["part"] == 2,
        r"part 3: $\mathcal{F}_p$, uniform": (models["part"] == 3) & ~transposed,
        "Case 3: transposed": transposed,
    }
    for series, (label, chosen) in enumerate(groups.items()):
        x, y = (_relative(models[chosen], side) for side in ("estimation", "approximation"))
        ax.plot(x, y, ls="", mfc="none", ms=5, label=label, **series_style(series))
    ax.plot([0, 1], [0, 1], "--", color=GREY, lw=0.8, label="equality", zorder=1)
    ax.plot([0, 1, 1], [1, 1, 0], ":", color=GREY, label="trivial bound")
    xlabel, ylabel = "I-complexity / trivial bound", "approximation error / trivial bound"
    finish(ax, "(a) Both sides, on random models", xlabel, ylabel, loc=(0.06, 0.53))


def _relative(rows: pd.DataFrame, side: str) -> pd.Series:
    return of(rows, side)["mean"] / of(rows, "trivial")["mean"].to_numpy()


def _circle(ax: Axes, circle: pd.DataFrame) -> None:
    for series, ((space, q), rows) in enumerate(circle.groupby(["space", "q"])):
        distance, known = of(rows, "distance"), len(of(rows, "limit")) > 0
        if not known:
            distance = distance[distance["cells"] < distance["cells"].max()]
        label = f"{sides.space_name(space)}, $q = {sides.exponent(q)}$"
        curve(ax, distance, "cells", series=series, label=label + ("" if known else " (to finest)"))
    width = of(circle, "width").drop_duplicates("cells")
    curve(ax, width, "cells", "bound", None, r"cell width $2\pi/N$")
    title, ylabel = "(c) ReLU on the circle, refined", "relative distance to the limit"
    finish(ax, title, "cells $N$", ylabel, "xy", loc="lower left")
    ax.set_ylim(bottom=ax.get_ylim()[0] / 30)  # room for the legend


def _parabola(ax: Axes, parabola: pd.DataFrame) -> None:
    sides.both_sides(ax, parabola, "cells", 0, r"step densities in $\mathcal{F}_1$")
    sides.name_markers(ax)
    curve(ax, of(parabola, "limit"), "cells", "bound", 1, "continuous approximation error")
    curve(ax, of(parabola, "trivial"), "cells", "trivial", label="trivial bound")
    ax.set_ylim(0, 1.05)
    title = "(d) $p = 1$: $v^2$ against $1$ and $v$"
    finish(ax, title, "cells $N$", "I-complexity (line)", "x", loc="lower right")
