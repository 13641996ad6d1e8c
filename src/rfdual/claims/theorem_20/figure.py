"""The figure of Theorem 20."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rfdual.claims.common.plots import band, curve, finish, panels, select

Line = tuple[str, str, int | None, str]  # quantity, role, series, label

EXACT: list[Line] = [
    ("random", "measured", 1, "random design"),
    ("best_lower", "measured", 0, "best design"),
    ("floor_upper", "bound", 0, r"bound $\tilde\Lambda(n)$"),
    ("floor_uniform", "other", 2, r"tail at uniform $\gamma$"),
    ("floor_rho", "other", 3, r"tail at $\gamma = \rho$"),
    ("trivial", "trivial", None, "trivial bound"),
]
NOISY: list[Line] = [
    ("lower", "other", 2, r"$I_\rho(\varsigma/\sqrt{n})$"),
    ("bound", "bound", 0, r"bound $c\,\min(1, \varsigma/\sqrt{s})\,\tilde\Lambda(n)$"),
    ("trivial", "trivial", None, "trivial bound"),
]
BARRON: list[Line] = [
    ("best_neurons", "measured", 1, "best $n$ neurons"),
    ("given_eigenfunctions", "measured", 2, r"eigenfunctions, given $\pi$"),
    ("hardest_eigenfunctions", "measured", 0, r"eigenfunctions, hardest $\pi$"),
    ("floor_upper", "bound", 0, r"bound: largest tail over $\pi$"),
    ("barron_trivial", "trivial", None, "trivial bound"),
]
HILBERT: list[Line] = [
    ("root_nth", "bound", 1, r"bound $\sqrt{\mu_n}$"),
    ("root_next", "other", 0, r"$\sqrt{\mu_{n+1}}$"),
    ("hilbert_trivial", "trivial", None, "trivial bound"),
]


def _lines(ax: Axes, table: pd.DataFrame, experiment: str, x: str, lines: list[Line]) -> None:
    for quantity, role, series, label in lines:
        curve(ax, select(table, experiment, quantity), x, role, series, label)


def draw(table: pd.DataFrame) -> Figure:
    dim, n = table["dim"].min(), table["n"].min()  # part 2 is tightest at the smallest n
    table = table[table["dim"] == dim]
    heading = f"Theorem 20: spectral lower bounds on finite ReLU models, $d$ = {dim:g}"
    figure, (exact, noisy, barron, hilbert) = panels(heading, 2, 2)

    _lines(exact, table, "exact", "n", EXACT)
    title, ylabel = "(a) Part 1: exact values", "minimax uniform error"
    finish(exact, title, "observations $n$", ylabel, "y", loc="lower left")

    rows = table[table["n"] == n]
    ends = [select(rows, "noisy", end) for end in ("two_point", "ridge")]
    band(noisy, ends[0], ends[1], "noise", label="bracket of the minimax risk")
    _lines(noisy, rows, "noisy", "noise", NOISY)
    title, xlabel = f"(b) Part 2: noisy values, $n$ = {n:g}", r"noise $\varsigma/\sqrt{s}$"
    finish(noisy, title, xlabel, "minimax uniform risk", "xy", loc="lower right")

    _lines(barron, table, "bases", "n", BARRON)
    xlabel, ylabel = "basis functions $n$", r"worst $L^2(\rho)$ error"
    finish(barron, "(c) Lemma 33: the Barron ball", xlabel, ylabel, "y", loc="lower left")

    errors = select(table, "bases", "hilbert")
    curve(hilbert, errors, "n", label="top $n$ eigenfunctions", linestyle="")
    _lines(hilbert, table, "bases", "n", HILBERT)
    finish(hilbert, "(d) Lemma 34: the $F_2$ ball", xlabel, ylabel, "y", loc="lower left")
    for ax in (exact, barron, hilbert):
        ax.set_xticks(table["n"].unique())
        ax.set_ylim(bottom=ax.get_ylim()[0] / 1.6)  # room for the legend
    return figure
