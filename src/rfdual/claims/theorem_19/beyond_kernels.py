"""The samples that each method needs as the dimension grows, in three settings."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rfdual.claims.common.plots import GREY, curve, finish, label_end, panels, select
from rfdual.claims.theorem_19.figure import RIVAL

_TITLES = {"parities": "Parities", "sparse_relu": "Sparse ReLU", "fourier": "Fourier features"}


def _mark_gap(ax: Axes, fits: pd.DataFrame, kernels: pd.DataFrame) -> None:
    """An arrow from the best fit to the kernels, in the largest dimension."""
    dim = fits["dim"].max()
    low, high = (rows.loc[rows["dim"] == dim, "mean"].min() for rows in (fits, kernels))
    if high > 3 * low:
        arrow = {"arrowstyle": "<->", "color": GREY, "shrinkA": 0, "shrinkB": 0}
        ax.annotate("", (1.03, low), (1.03, high), ax.get_yaxis_transform(), arrowprops=arrow)
        gap = float(f"{high / low:.2g}")
        label_end(ax, (low * high) ** 0.5, f"  {gap:,.0f}\N{MULTIPLICATION SIGN}", "black")


def _setting(ax: Axes, table: pd.DataFrame, setting: str) -> None:
    every = select(table, "separation", "samples")
    rows = every[every["setting"] == setting]
    fits, ridge = rows[rows["method"] == "lp_fit"], rows[rows["method"].str.endswith("ridge")]
    floor = select(table, "separation", "linear_floor", setting=setting).drop_duplicates("dim")
    if len(floor):
        curve(ax, floor, "dim", "bound", RIVAL, "lower bound for every kernel")
    curve(ax, ridge, "dim", series=RIVAL, label="tuned kernel ridge")
    exponents = sorted(every.loc[every["method"] == "lp_fit", "p"].unique())
    if setting == "sparse_relu":
        network = rows[rows["method"] == "network"]
        curve(ax, network, "dim", series=max(len(exponents), 3), label="trained network")
    for series, p in enumerate(exponents):
        curve(ax, fits[fits["p"] == p], "dim", series=series, label=f"random features, p = {p:g}")
    ylabel = "samples needed" if ax.get_subplotspec().is_first_col() else ""  # type: ignore[union-attr]
    finish(ax, _TITLES[setting], "dimension $d$", ylabel, "xy", case=_TITLES[setting])
    ax.yaxis.set_major_formatter("{x:,.0f}")
    ax.legend().remove()
    _mark_gap(ax, fits, floor if len(floor) else ridge)


def draw(table: pd.DataFrame) -> Figure:
    figure, axes = panels("Random features go beyond kernels", 1, 3)
    abreast = not axes[-1].get_subplotspec().is_first_col()  # type: ignore[union-attr]
    figure.set_figheight(figure.get_figheight() * (1.3 if abreast else 0.8))
    for ax, setting in zip(axes, _TITLES, strict=True):
        _setting(ax, table, setting)
    entries = axes[1].get_legend_handles_labels()
    figure.legend(*entries, loc="outside lower center", ncols=2 if abreast else 1)
    return figure
