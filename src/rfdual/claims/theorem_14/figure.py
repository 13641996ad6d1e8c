"""The figure of Theorem 14."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rfdual.claims.common import duality_plots as sides
from rfdual.claims.common.duality_plots import of
from rfdual.claims.common.plots import GREY, curve, finish, panels

EPS = r"$\epsilon$"
LINES = {"empirical": ("-", r"$\nu$ empirical"), "rho": ("-.", r"$\nu = \rho$")}


def draw(table: pd.DataFrame) -> Figure:
    figure, axes = panels("Theorem 14: noise in estimation is a penalty in approximation", 2, 3)
    models, examples = (table[table["experiment"] == name] for name in ("models", "examples"))
    for part, ax in enumerate(axes[:3], 1):
        _sweep(ax, models[(models["part"] == part) & (models["features"] == "matrix")], part)
    for ax in axes[:2]:  # the third panel's legend serves all three
        ax.legend().remove()
    sides.discrepancies(axes[3], models)
    title = "(d) Distance between the two sides"
    finish(axes[3], title, "I-complexity", "relative distance, worst model", loc="upper right")

    title = r"(e) The display: $\phi = (1, 1)$, $p = r = 2$"
    _example(axes[4], examples, "constant", "displayed", "as displayed, without $1/n$", title)
    title = r"(f) The display: $\phi = (1, 0)$, $p = 2$, $r = \infty$"
    _example(axes[5], examples, "spike", "rescaled", "with $1/n$, but exponent $p$", title)
    return figure


def _sweep(ax: Axes, rows: pd.DataFrame, part: int) -> None:
    for column in ("n", "unobserved", "space", "q"):
        rows = rows[rows[column] == rows[column].min()]
    for series, (r, curves) in enumerate(rows.groupby("r")):
        for observations, (style, _) in LINES.items():
            label = f"$r = {sides.exponent(r)}$" if observations == "empirical" else ""
            chosen = curves[curves["observations"] == observations]
            sides.both_sides(ax, chosen, "eps", series, label, linestyle=style)
    for style, label in LINES.values():
        ax.plot([], [], style, color=GREY, label=label)
    sides.name_markers(ax, "approximation")
    trivial = of(rows, "trivial").drop_duplicates("eps")
    curve(ax, trivial, "eps", "trivial", label="trivial bound")
    space, q = rows.iloc[0][["space", "q"]]
    title = f"({'abc'[part - 1]}) Part {part}: {sides.space_name(space)}, $q = {sides.exponent(q)}$"
    finish(ax, title, EPS, "I-complexity (lines)", loc="lower right")


def _example(ax: Axes, rows: pd.DataFrame, family: str, form: str, label: str, title: str) -> None:
    rows = rows[rows["family"] == family]
    theorem = rows[rows["form"] == "theorem"]
    sides.both_sides(ax, theorem, "eps", 0, "I-complexity")
    sides.name_markers(ax, "corrected form")
    curve(ax, of(rows[rows["form"] == form], "approximation"), "eps", "measured", 1, label)
    curve(ax, of(theorem, "trivial"), "eps", "trivial", label="trivial bound")
    finish(ax, title, EPS, "value", loc="lower right")
