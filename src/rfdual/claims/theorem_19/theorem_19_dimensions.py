"""The learning curves of Theorem 19 in the least, a middle and the largest dimension."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rfdual.claims.common.plots import curve, finish, panels, select
from rfdual.claims.theorem_19.figure import ERROR, OPEN, exponents


def _learning_curves(ax: Axes, table: pd.DataFrame, dim: float, x: str) -> None:
    """Errors against ``x``, "n" or "m", at the least and the largest noise."""
    rows, fixed = select(table, "curves", "error", dim=dim), "m" if x == "n" else "n"
    where = {"activation": rows["activation"].max(), fixed: rows[fixed].max()}
    noises = sorted({rows["noise"].min(), rows["noise"].max()})
    for noise, style in zip(noises, ({}, OPEN), strict=False):
        for series, p in exponents(table, "curves"):
            errors = select(rows, "curves", "error", p=p, noise=noise, **where)
            curve(ax, errors, x, series=series, label=f"p = {p:g}, ς = {noise:g}", **style)
    name = where["activation"].replace("relu", "ReLU")
    title = f"{name}, d = {dim:g}, {fixed} = {where[fixed]:g}"
    finish(ax, title, "samples $n$" if x == "n" else "features $m$", ERROR, "xy")
    ax.legend().remove()


def draw(table: pd.DataFrame) -> Figure:
    dims = sorted(select(table, "curves", "error")["dim"].unique())
    shown = sorted({dims[0], dims[len(dims) // 2], dims[-1]})
    figure, axes = panels("Theorem 19: learning curves across dimensions", len(shown), 2)
    for ax, (dim, x) in zip(axes, [(dim, x) for dim in shown for x in "nm"], strict=True):
        _learning_curves(ax, table, dim, x)
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return figure
