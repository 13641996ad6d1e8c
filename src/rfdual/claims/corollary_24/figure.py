"""The figure of Corollary 24."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rfdual.claims.common.plots import GREY, band, curve, finish, panels, select

NAMES = {"step": "step", "relu": "ReLU", "relu2": "ReLU$^2$", "relu3": "ReLU$^3$"}
RELATIVE = r"uniform error$/\sqrt{\kappa}$"
TRIVIAL = ("trivial", "trivial bound")


def _kernels(rows: pd.DataFrame) -> list[tuple[int, dict[str, object], str]]:
    """The series number, the parameters and the label of each activation and dimension."""
    pairs = rows[["activation", "dim"]].drop_duplicates().itertuples(index=False)
    return [
        (series, {"activation": name, "dim": dim}, f"{NAMES[name]}, $d$ = {dim:g}")
        for series, (name, dim) in enumerate(pairs)
    ]


def _trivial(ax: Axes) -> None:
    ax.axhline(1, color=GREY, linestyle=":")


def _tails(ax: Axes, table: pd.DataFrame) -> None:
    tails = select(table, "curves", "tail")
    for series, kernel, _ in _kernels(tails):
        rows = select(table, "curves", "tail", **kernel)
        curve(ax, rows, "m", series=series, label=f"$d$ = {kernel['dim']:g}", markevery=4)
        curve(ax, select(table, "curves", "law", **kernel), "m", "bound", series)
    _trivial(ax)
    key = [("bound", "eq. 36"), ("trivial", "trivial")]
    title = f"(a) The exact tail ({NAMES[tails['activation'].iloc[0]]})"
    finish(ax, title, "$m$", r"tail$(m)/\kappa$", "xy", key, loc="lower right")
    ax.set(xlim=(1, tails["m"].max()), ylim=(max(tails["mean"].min() / 3, 1e-20), 5))


def _constants(ax: Axes, table: pd.DataFrame) -> None:
    for series, name in enumerate(select(table, "constants", "best")["activation"].unique()):
        best, bound = (select(table, "constants", q, activation=name) for q in ("best", "bound"))
        curve(ax, best, "dim", series=series, label=NAMES[name])
        curve(ax, bound, "dim", "bound", series)
    key = [("bound", r"$c_\alpha\, d^{-2\alpha-1/2}$")]
    title = "(b) Its constant is polynomial in $1/d$"
    finish(ax, title, "dimension $d$", "best constant $C$", "xy", key, loc="lower left")


def _finish_errors(ax: Axes, table: pd.DataFrame, title: str, ylabel: str, other: str) -> None:
    """Leave the lowest part of the panel to the legend."""
    _trivial(ax)
    key = [("other", other), ("bound", "the corollary's bound"), TRIVIAL]
    finish(ax, title, "samples $n$", ylabel, "xy", key, loc="lower left", ncols=2)
    sizes = table["n"].dropna().unique()
    ax.set_xticks(sizes, [f"{n:g}" for n in sizes])
    ax.set_xticks([], minor=True)
    low, high = ax.get_ylim()
    ax.set_ylim(low * (low / high) ** 0.3, high)


def _noiseless(ax: Axes, table: pd.DataFrame) -> None:
    for series, kernel, label in _kernels(select(table, "noiseless", "attained")):
        attained, upper, floor, bound = (
            select(table, "noiseless", q, **kernel) for q in ("attained", "upper", "floor", "bound")
        )
        band(ax, attained, upper, "n", series, label)
        curve(ax, floor, "n", "other", series)
        curve(ax, bound, "n", "bound", series)
    _finish_errors(ax, table, "(c) Part 1: no noise", "minimax " + RELATIVE, r"floor $\Lambda(n)$")


def _noisy(ax: Axes, table: pd.DataFrame) -> None:
    noise = table["noise"].max()
    for series, kernel, label in _kernels(select(table, "noisy", "risk")):
        risk, two_point, bound = (
            select(table, "noisy", q, noise=noise, **kernel) for q in ("risk", "two_point", "bound")
        )
        curve(ax, risk, "n", series=series, label=label)
        curve(ax, two_point, "n", "other", series)
        curve(ax, bound, "n", "bound", series)
    title = rf"(d) Part 2: ridge regression, noise $\varsigma$ = {noise:g}"
    _finish_errors(ax, table, title, "mean " + RELATIVE, "two-point bound")


def draw(table: pd.DataFrame) -> Figure:
    figure, axes = panels("Corollary 24: ReLU kernels suffer the curse of dimension", 2, 2)
    for panel, ax in zip((_tails, _constants, _noiseless, _noisy), axes, strict=True):
        panel(ax, table)
    return figure
