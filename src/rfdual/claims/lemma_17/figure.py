"""The figure of Lemma 17."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rfdual.claims.common.plots import band, curve, finish, panels, select

FAMILIES = {"signs": "random signs", "relu": "ReLU", "atoms": "disjoint atoms"}
SHAPES = {"abs": "$|t|$", "relu": "ReLU", "tanh": "tanh"}
SCALED = r"$\sqrt{n}\,\mathrm{Rad}$"


def _lq(ax: Axes, table: pd.DataFrame) -> None:
    n = select(table, "lq", "scaled")["n"].max()
    for series, (family, name) in enumerate(FAMILIES.items()):
        curve(ax, select(table, "lq", "scaled", n=n, family=family), "q", series=series, label=name)
    for role, label in (("bound", "bound $G_q$"), ("trivial", r"trivial $\sqrt{n}$")):
        curve(ax, select(table, "lq", role, n=n, family="signs"), "q", role, None, label)
    title = f"(a) Conjugate $F_{{q'}}$ ball, $n$ = {n:g}"
    finish(ax, title, "exponent $q$", SCALED + "$/M_q$", "y", loc=(0.03, 0.58), ncols=2)


def _spike(ax: Axes, table: pd.DataFrame) -> None:
    rows = select(table, "spike", "scaled")
    curve(ax, rows, "inputs", label="spike, $n$ = 1 (equals the trivial bound)")
    curve(ax, select(table, "spike", "bound"), "inputs", "bound", None, "bound $G_q M_q$")
    curve(ax, select(table, "spike", "printed"), "inputs", "other", 1, r"printed $\sqrt{q}R$")
    title = f"(b) Part 1 needs the $L^q$ norm ($q$ = {rows['q'].max():g})"
    finish(ax, title, "number of inputs $N$", SCALED + "$/R$", "xy", loc="upper left")


def _constants(ax: Axes, table: pd.DataFrame, experiment: str, x: str) -> None:
    lines = [("bound", "bound", None, "bound 2"), ("printed", "other", 6, "constant 1")]
    for quantity, role, series, label in [*lines, ("trivial", "trivial", None, "trivial")]:
        curve(ax, select(table, experiment, quantity).drop_duplicates(x), x, role, series, label)


def _barron(ax: Axes, table: pd.DataFrame) -> None:
    rows = select(table, "barron", "lower")
    cases = [(shape, rows["dim"].min()) for shape in sorted(rows["shape"].unique())]
    higher = sorted(rows["dim"].unique())[1:]
    cases += [(cases[0][0], dim) for dim in sorted({*higher[:1], *higher[-1:]})]
    for series, (shape, dim) in enumerate(cases):
        lower, upper = (
            select(table, "barron", e, shape=shape, dim=dim) for e in ("lower", "upper")
        )
        label = f"{SHAPES[shape]}, $d$ = {dim:g}"
        band(ax, lower, upper if dim <= 3 else lower, "n", series, label)
    _constants(ax, table, "barron", "n")
    ax.set_ylim(0.5, 2.9)
    title = "(c) Conjugate Barron ball, random weights"
    finish(ax, title, "number of weights $n$", SCALED + "$/LR^2$", "x", loc="upper right", ncols=2)


def _fan(ax: Axes, table: pd.DataFrame) -> None:
    ends = (select(table, "fan", end) for end in ("lower", "upper"))
    band(ax, next(ends), next(ends), "angle", label="$|t|$ at three weights")
    _constants(ax, table, "fan", "angle")
    title = "(d) Part 2 needs a constant above 1"
    finish(ax, title, "angle between the weights (degrees)", SCALED + "$/LR^2$", loc=(0.03, 0.4))


def draw(table: pd.DataFrame) -> Figure:
    figure, axes = panels("Lemma 17: Rademacher complexities of the conjugate balls", 2, 2)
    for panel, ax in zip((_lq, _spike, _barron, _fan), axes, strict=True):
        panel(ax, table)
    return figure
