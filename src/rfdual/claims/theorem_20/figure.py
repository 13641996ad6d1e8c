"""The panels of Theorem 20."""

import pandas as pd
from matplotlib.axes import Axes

from rfdual.claims.common.plots import GREY, band, curve, finish, select

Line = tuple[str, str, int | None, str]  # quantity, role, series, label

MEASURES: list[Line] = [
    ("best_lower", "measured", 0, "best design"),
    ("floor_upper", "bound", 0, "floor"),
    ("floor_uniform", "other", 4, r"uniform $\gamma$"),
    ("floor_rho", "other", 5, r"$\gamma = \rho$"),
]
NOISY: list[Line] = [
    ("lower", "other", 4, r"$I_\rho$"),
    ("bound", "bound", 0, "lower bound"),
]
BARRON: list[Line] = [
    ("best_neurons", "measured", 0, "best neurons"),
    ("hardest_eigenfunctions", "measured", 4, "eigenfunctions"),
    ("floor_upper", "bound", 0, "lower bound"),
]
HILBERT: list[Line] = [
    ("root_nth", "bound", 0, r"upper bound $\sqrt{\lambda_n}$"),
    ("root_next", "other", 4, r"$\sqrt{\lambda_{n+1}}$"),
]
BASIS_AXES = ("basis functions $n$", r"worst $L^2(\rho)$ error")


def _lowest_dim(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["dim"] == table["dim"].min()]


def _lines(ax: Axes, table: pd.DataFrame, experiment: str, x: str, lines: list[Line]) -> None:
    for quantity, role, series, label in lines:
        curve(ax, select(_lowest_dim(table), experiment, quantity), x, role, series, label)
    if x == "n":
        ax.set_xticks(table["n"].unique())


def best_designs(ax: Axes, table: pd.DataFrame) -> None:
    for series, dim in enumerate(sorted({table["dim"].min(), table["dim"].max()})):
        rows = select(table, "exact", "over_floor", dim=dim)
        ranges = rows.assign(ci_low=rows["min"], ci_high=rows["max"])  # the floor binds each model
        curve(ax, ranges, "n", series=series, label=f"ReLU, $d$ = {dim:g}")
    for series, model in enumerate(("flat", "spiked"), 2):
        rows = select(table, "orthogonal", "over_floor", model=model)
        curve(ax, rows, "n", series=series, label=model)
    ax.axhline(1, color=GREY, linestyle="--", label="floor")
    ax.set_xticks(table["n"].unique())
    title, ylabel = "No design beats the floor", r"least minimax error / $\tilde\Lambda(n)$"
    finish(ax, title, "observations $n$", ylabel, direct=True)


def measures(ax: Axes, table: pd.DataFrame) -> None:
    _lines(ax, table, "exact", "n", MEASURES)
    title = f"The hardest measure, $d$ = {table['dim'].min():g}"
    finish(ax, title, "observations $n$", "uniform error", "y")


def noisy(ax: Axes, table: pd.DataFrame) -> None:
    n = table["n"].min()  # where part 2 is tightest
    rows = _lowest_dim(table[table["n"] == n])
    lower, upper = (select(rows, "noisy", end) for end in ("two_point", "ridge"))
    band(ax, lower, upper, "noise", label="minimax risk")
    _lines(ax, rows, "noisy", "noise", NOISY)
    xlabel = r"noise $\varsigma/\sqrt{\kappa}$"
    finish(ax, f"Noisy values, $n$ = {n:g}", xlabel, "uniform risk", "xy")


def barron(ax: Axes, table: pd.DataFrame) -> None:
    _lines(ax, table, "bases", "n", BARRON)
    finish(ax, "Lemma 33: the Barron ball", *BASIS_AXES, "y")


def hilbert(ax: Axes, table: pd.DataFrame) -> None:
    errors = select(_lowest_dim(table), "bases", "hilbert")
    curve(ax, errors, "n", series=4, label="eigenfunctions", linestyle="")
    _lines(ax, table, "bases", "n", HILBERT)
    finish(ax, r"Lemma 34: the ball of $\mathcal{F}_2$", *BASIS_AXES, "y")
