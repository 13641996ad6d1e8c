"""Splitting a table of sphere kernels into one curve for each activation and dimension."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

LEGEND_BELOW: dict[str, Any] = {
    "loc": "upper center",
    "bbox_to_anchor": (0.5, -0.18),
    "ncols": 2,
    "frameon": False,
}
_VALUES = ["mean", "ci_low", "ci_high", "min", "max"]


def kernel_cases(table: pd.DataFrame, experiment: str) -> Iterator[tuple[int, str, pd.DataFrame]]:
    """The series number, legend label and rows of each activation and dimension."""
    groups = table[table["experiment"] == experiment].groupby(["activation", "dim"])
    for series, ((activation, dim), rows) in enumerate(groups):
        yield series, f"{activation}, $d$ = {dim:g}", rows


def trivial_value(rows: pd.DataFrame) -> float:
    """The ``trivial`` quantity of one kernel's rows."""
    return float(rows.loc[rows["quantity"] == "trivial", "mean"].iloc[0])


def in_units(rows: pd.DataFrame, unit: float | None = None) -> pd.DataFrame:
    """One kernel's rows divided by ``unit``, which is their trivial bound unless given."""
    unit = unit or trivial_value(rows)
    return rows.assign(**{column: rows[column] / unit for column in _VALUES})
