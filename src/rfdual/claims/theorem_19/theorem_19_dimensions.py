"""The learning curves of Theorem 19 in the least, a middle and the largest dimension."""

import pandas as pd
from matplotlib.figure import Figure

from rfdual.claims.common.plots import panels
from rfdual.claims.theorem_19.curves import learning_curves, spaces


def draw(table: pd.DataFrame) -> Figure:
    _, dims = spaces(table)
    shown = sorted({dims[0], dims[len(dims) // 2], dims[-1]})
    figure, axes = panels("Theorem 19: learning curves across dimensions", 2, len(shown))
    figure.set_figheight(8.4)
    sweeps = [(dim, x) for x in "nm" for dim in shown]
    for ax, label, (dim, x) in zip(axes, "abcdef", sweeps, strict=False):
        learning_curves(ax, table, label, dim, x)
    return figure
