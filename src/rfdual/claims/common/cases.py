"""Chooses which kernels and dimensions of a table a panel shows."""

import numpy as np
import pandas as pd

from rfdual.claims.common.plots import kernel_name


def kernel_curves(table: pd.DataFrame, most: int) -> list[tuple[int, str, pd.DataFrame]]:
    """The series number, label and rows of at most ``most`` pairs of kernel and dimension."""
    cases = list(table.groupby(["kernel", "dim"]))
    shown = np.linspace(0, len(cases) - 1, min(most, len(cases))).round().astype(int)
    return [
        (series, f"{kernel_name(kernel)}, $d$ = {dim:g}", rows)
        for series, ((kernel, dim), rows) in enumerate(cases[index] for index in shown)
    ]


def leading_case(rows: pd.DataFrame, dim: int | None = None) -> tuple[pd.DataFrame, str]:
    """The rows of one kernel in one dimension, and their label.

    The config's ``figures.kernel`` and ``figures.dim`` choose, where the rows have them.
    Otherwise it is ReLU or the first kernel, in ``dim`` or the smallest dimension.
    """
    chosen, labels = rows.attrs.get("leading", {}), []
    column = "kernel" if "kernel" in rows and rows["kernel"].notna().any() else "activation"
    for name, preferred in (
        (column, (chosen.get("kernel"), "relu")),
        ("dim", (chosen.get("dim"), dim)),
    ):
        present = sorted(rows[name].dropna().unique()) if name in rows else []
        if present:
            value = next((value for value in preferred if value in present), present[0])
            rows = rows[rows[name] == value]
            labels.append(f"$d$ = {value:g}" if name == "dim" else kernel_name(value))
    return rows, ", ".join(labels)
