"""The panels of Remark 2."""

import pandas as pd
from matplotlib.axes import Axes

from rfdual.claims.common.cases import leading_case
from rfdual.claims.common.plots import curve, finish, select

ERROR = "worst error / √κ"


def caps(ax: Axes, table: pd.DataFrame) -> None:
    case, xlabel = _errors(ax, table, "caps"), "rotation of the test cap, in degrees"
    finish(ax, "Trained on one cap, tested on another", xlabel, ERROR, "y", case=case)


def patients(ax: Axes, table: pd.DataFrame) -> None:
    case, xlabel = _errors(ax, table, "patients"), "body mass index (BMI), test minus training"
    finish(ax, "Trained on patients with a low BMI", xlabel, ERROR, "y", case=case)


def _errors(ax: Axes, table: pd.DataFrame, scenario: str) -> str:
    """Draw one kernel's errors at the least and the largest noise, and return its label."""
    rows, label = leading_case(table[table["experiment"] == scenario])
    misfits = sorted({rows["eps"].min(), rows["eps"].max()})
    for series, eps in enumerate(misfits):
        bound, ridge = (select(rows, scenario, name, eps=eps) for name in ("upper", "worst_fit"))
        curve(ax, bound, "shift", "bound", series, f"I-complexity, ε = {eps:g}")
        curve(ax, ridge, "shift", series=series, label=f"ridge, ε = {eps:g}", linestyle="")
    trivial = select(rows, scenario, "trivial", eps=misfits[0])
    curve(ax, trivial, "shift", "trivial", label="predicting 0")
    return label
