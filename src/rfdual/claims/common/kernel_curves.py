"""A few curves, with readable names, from a table of kernels on spheres."""

import numpy as np
import pandas as pd

from rfdual.claims.common.plots import literal

_NAMES = {"relu": "ReLU", "relu2": "ReLU²", "relu3": "ReLU³", "ntk": "NTK", "nngp": "NNGP"}
_NAMES |= {"laplace": "Laplace", "gaussian": "Gaussian", "matern": "Matérn"}
_NAMES |= {"gelu": "GELU", "silu": "SiLU"}


def kernel_name(kernel: object) -> str:
    """How a figure writes a kernel's or an activation's name."""
    return _NAMES.get(str(kernel), literal(kernel))


def kernel_curves(table: pd.DataFrame, most: int) -> list[tuple[int, str, pd.DataFrame]]:
    """The series number, label and rows of at most ``most`` pairs of kernel and dimension."""
    cases = list(table.groupby(["kernel", "dim"]))
    shown = np.linspace(0, len(cases) - 1, min(most, len(cases))).round().astype(int)
    return [
        (series, f"{kernel_name(kernel)}, $d$ = {dim:g}", rows)
        for series, ((kernel, dim), rows) in enumerate(cases[index] for index in shown)
    ]
