"""Splitting a table of sphere kernels into one curve for each activation and dimension."""

from collections.abc import Iterator

import pandas as pd

_VALUES = ["mean", "ci_low", "ci_high", "min", "max"]


def kernel_cases(table: pd.DataFrame, experiment: str) -> Iterator[tuple[int, str, pd.DataFrame]]:
    """The series number, legend label and rows of each activation and dimension."""
    groups = table[table["experiment"] == experiment].groupby(["activation", "dim"])
    for series, ((activation, dim), rows) in enumerate(groups):
        yield series, f"{activation}, $d$ = {dim:g}", rows


def over_trivial(rows: pd.DataFrame) -> pd.DataFrame:
    """One kernel's rows in units of its ``trivial`` quantity, the zero estimator's error."""
    unit = rows.loc[rows["quantity"] == "trivial", "mean"].iloc[0]
    return rows.assign(**{column: rows[column] / unit for column in _VALUES})
