"""The panels of Corollary 24."""

import pandas as pd
from matplotlib.axes import Axes

from rfdual.claims.common.cases import kernel_curves, leading_case
from rfdual.claims.common.plots import GREY, band, curve, finish, kernel_name, select

SIZE = "samples $n$"
BLACK = 6


def _of_leading_kernel(table: pd.DataFrame, experiment: str) -> tuple[str, pd.DataFrame]:
    """One kernel's name, and its rows in all dimensions."""
    rows = table[table["experiment"] == experiment]
    kernel = leading_case(rows)[0]["kernel"].iloc[0]
    return kernel_name(kernel), rows[rows["kernel"] == kernel]


def _dimensions(
    table: pd.DataFrame, rows: pd.DataFrame, most: int
) -> list[tuple[int, str, pd.DataFrame]]:
    """One kernel's curves; a dimension keeps its colour from panel to panel."""
    dims = sorted(table.loc[table["experiment"].isin(["noiseless", "curves"]), "dim"].unique())
    parts = [(part["dim"].max(), part) for *_, part in kernel_curves(rows, most)]
    return [(dims.index(dim) % BLACK, f"$d$ = {dim:g}", part) for dim, part in parts]


def errors(ax: Axes, table: pd.DataFrame) -> None:
    name, sampled = _of_leading_kernel(table, "noiseless")
    cases = [(*case, "noiseless") for case in _dimensions(table, sampled, 3)]
    circle = table[(table["experiment"] == "circle") & table["kernel"].isin(sampled["kernel"])]
    if len(circle):
        cases.insert(0, (BLACK, "circle", circle, "circle"))
    for series, label, rows, group in cases:
        bound = rows["n"].map(select(rows, group, "bound").set_index("n")["mean"])
        ratios = rows.assign(**{c: rows[c] / bound for c in ("mean", "ci_low", "ci_high")})
        attained, upper = (select(ratios, group, end) for end in ("attained", "upper"))
        band(ax, attained, upper, "n", series, label)
        curve(ax, select(ratios, group, "l2_upper"), "n", "other", series)
    ax.axhline(1, color=GREY, linestyle="--", label="the corollary's bound")
    title, key = "The uniform error stays above the bound", [("other", "control: the $L^2$ error")]
    finish(ax, title, SIZE, r"minimax error / $C n^{-\beta}$", "xy", key, case=name)


def tails(ax: Axes, table: pd.DataFrame) -> None:
    name, curves = _of_leading_kernel(table, "curves")
    for series, label, rows in _dimensions(table, curves[curves["mean"] > 1e-20], 4):
        curve(ax, select(rows, "curves", "tail"), "m", series=series, label=label, marker="")
        curve(ax, select(rows, "curves", "law"), "m", "bound", series)
    key = [("bound", "eq. 36")]
    finish(ax, "Eigenvalue tails", "rank $m$", r"tail$(m)/\kappa$", "xy", key, case=name)
    ax.set_xlim(left=1)


def noisy_rate(ax: Axes, table: pd.DataFrame) -> None:
    name, rows = _of_leading_kernel(table, "circle_noisy")
    curve(ax, select(rows, "circle_noisy", "two_point"), "n", series=BLACK, label="Proposition 4")
    curve(ax, select(rows, "circle_noisy", "bound"), "n", "bound", BLACK, "Corollary 24")
    finish(ax, "Under noise", SIZE, r"lower bound / $\sqrt{\kappa}$", "xy", case=f"{name}, circle")
