"""The panels of Lemma 17."""

import pandas as pd
from matplotlib.axes import Axes

from rfdual.claims.common.plots import band, curve, finish, select

FAMILIES = {"signs": "random ±1", "relu": "ReLU", "atoms": "one-hot"}
SHAPES = {"abs": "|t|", "relu": "ReLU", "tanh": "tanh"}
SCALED = r"$\sqrt{n}\,\mathrm{Rad}$"


def families(ax: Axes, table: pd.DataFrame) -> None:
    n = select(table, "lq", "scaled")["n"].max()
    for series, (family, name) in enumerate(FAMILIES.items()):
        curve(ax, select(table, "lq", "scaled", n=n, family=family), "q", series=series, label=name)
    bound = select(table, "lq", "bound", n=n, family="signs")
    curve(ax, bound, "q", "bound", None, "bound $G_q$")
    curve(ax, bound.assign(mean=1.0), "q", "other", 3, "control")
    finish(ax, f"Part 1, corrected (n = {n:g})", "exponent $q$", SCALED + "$/M_q$", direct=True)


def spike(ax: Axes, table: pd.DataFrame) -> None:
    rows = select(table, "spike", "scaled")
    curve(ax, rows, "inputs", label="spike")
    curve(ax, select(table, "spike", "bound"), "inputs", "bound", None, "corrected")
    curve(ax, select(table, "spike", "printed"), "inputs", "other", 1, "printed")
    title = f"Part 1 as printed (q = {rows['q'].max():g})"
    finish(ax, title, "number of inputs $N$", SCALED + "$/R$", "xy", direct=True)


def barron(ax: Axes, table: pd.DataFrame) -> None:
    rows = select(table, "barron", "lower")
    shapes, dims = sorted(rows["shape"].unique()), sorted(rows["dim"].unique())
    cases = {(shapes[0], dims[0]), (shapes[-1], dims[0]), (shapes[0], dims[-1])}
    for series, (shape, dim) in enumerate(sorted(cases), start=3):
        lower, upper = (
            select(table, "barron", end, shape=shape, dim=dim) for end in ("lower", "upper")
        )
        band(ax, lower, upper if dim <= 3 else lower, "n", series, f"{SHAPES[shape]}, d = {dim:g}")
    curve(ax, select(table, "barron", "bound").drop_duplicates("n"), "n", "bound", None, "bound")
    finish(ax, "Part 2", "number of weights $n$", SCALED + "$/LR^2$", "x", direct=True)
