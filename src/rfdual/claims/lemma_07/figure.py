"""The panels of Lemmas 7 and 35."""

import pandas as pd
from matplotlib.axes import Axes

from rfdual.claims.common.cases import leading_case
from rfdual.claims.common.plots import curve, finish, select

FAMILIES = {"laplace": "Laplace", "neurons": "ReLU neurons", "quadratic": "quadratic"}
ROUNDING = 1e-13  # smaller eigenvalues are noise, and have no place on a logarithmic axis


def rebuilt(ax: Axes, table: pd.DataFrame) -> None:
    rows, case = leading_case(table[table["n"] == table["n"].min()])
    for series, (family, name) in enumerate(FAMILIES.items()):
        errors = select(rows, "rebuilt", "error", family=family)
        curve(ax, errors, "rank", series=series, label=name)
    title = "The features reproduce the kernel"
    finish(ax, title, "number of features kept", "largest relative error", "xy", case=case)


def spectra(ax: Axes, table: pd.DataFrame) -> None:
    rows, case = leading_case(table[(table["n"] == table["n"].min()) & (table["min"] > ROUNDING)])
    for series, (family, name) in enumerate(FAMILIES.items()):
        dual, primal = (select(rows, "spectrum", q, family=family) for q in ("dual", "primal"))
        curve(ax, dual, "rank", series=series, label=name, linestyle="")
        curve(ax, primal, "rank", "bound", series)
    title, key = "The dual kernel has the same eigenvalues", [("bound", "original kernel")]
    finish(ax, title, "index $j$", r"eigenvalue $\lambda_j/\kappa$", "xy", key, case=case)
