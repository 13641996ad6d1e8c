"""How the figures of Theorems 12 and 14 draw the two sides."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from rfdual.claims.common.duality_checks import RTOL
from rfdual.claims.common.plots import COLOURS, GREY, finish, select

SMALLEST_SHOWN = 1e-16
ERROR = "relative worst-case error"
RINGS: dict[str, Any] = {"linestyle": "", "marker": "o", "markerfacecolor": "none", "markersize": 8}
CROSSES: dict[str, Any] = {"linestyle": "", "marker": "x", "color": "black", "markersize": 6}


def both_sides(
    ax: Axes, table: pd.DataFrame, x: str, shown: Mapping[str, tuple[str, float]]
) -> str:
    """Estimation as a line, approximation as rings and the control as crosses, against ``x``.

    ``shown`` gives each curve's label, with its space and its q. Returns the model's description.
    """
    large = table[table["experiment"] == "network"]
    for colour, (label, (space, q)) in zip(COLOURS, shown.items(), strict=False):
        rows = large[(large["space"] == space) & (large["q"] == q)]
        values = rows.pivot(index=x, columns="quantity", values="mean")
        values = values.div(values["trivial"], axis="index")
        ax.plot(values["estimation"], color=colour, label=label)
        ax.plot(values["approximation"], color=colour, **RINGS)
        if "control" in values:
            ax.vlines(values.index, values["control"], values["estimation"], "black", ":", lw=0.8)
            ax.plot(values["control"], **CROSSES)
    ax.plot(values["trivial"], ":", color=GREY, label="predicting 0")
    ax.set_ylim(0, 1.05)
    ax.plot([], [], color=GREY, label="estimation from $n$ samples")
    ax.plot([], [], color=GREY, label="approximation by $n$ features", **RINGS)
    ax.plot([], [], label="control: a wrong exponent", **CROSSES)
    inputs, atoms, dim = large.iloc[0][["inputs", "atoms", "dim"]]
    return f"{inputs:g} inputs, {atoms:g} ReLU neurons, $d$ = {dim:g}"


def distance(ax: Axes, table: pd.DataFrame) -> None:
    """For each setting, the widest distance between any two bounds of the two sides."""
    groups = {f"part {k}": select(table, "models", "discrepancy", part=k) for k in (1, 2, 3)}
    groups["large\nmodel"] = select(table, "network", "discrepancy")
    groups["control"] = select(table, "network", "control_miss")
    for place, (name, rows) in enumerate(groups.items()):
        spread = place + np.linspace(-0.3, 0.3, len(rows))
        style = CROSSES if name == "control" else {"linestyle": "", "marker": "."}
        ax.plot(spread, rows["max"].clip(lower=SMALLEST_SHOWN), **{"color": COLOURS[0]} | style)
    ax.set_xticks(range(len(groups)), list(groups))
    ax.axhline(RTOL, color=GREY, linestyle="--", label="tolerance")
    finish(ax, "The gap between the two sides", "", "relative gap", "y")
