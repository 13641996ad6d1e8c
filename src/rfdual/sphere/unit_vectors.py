"""Rows that lie on the unit sphere."""

import numpy as np
from numpy.typing import ArrayLike

from rfdual.arrays import as_floats
from rfdual.kernels.base import Balls
from rfdual.norms import Array

UNIT_TOLERANCE = 1e-5
"""How far from 1 the length of a point on the sphere may be."""


def unit_rows(points: ArrayLike, dim: int, name: str = "points") -> Array:
    """``points`` as an (n, dim) array; rows that are not on the unit sphere are refused."""
    rows = as_floats(points, name)
    if rows.ndim != 2 or rows.shape[1] != dim:
        raise ValueError(f"{name} must have shape (n, {dim}), got {rows.shape}")
    norms = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    off = np.flatnonzero(~(np.abs(norms - 1) <= UNIT_TOLERANCE))
    if off.size:
        raise ValueError(
            f"{name} must lie on the unit sphere, but row {off[0]} has norm {norms[off[0]]:.6g}"
        )
    return rows


def unit_balls(rows: Balls) -> Balls:
    """The rows scaled to length 1, in high precision."""
    return rows / np.sqrt((rows * rows).sum(axis=1, keepdims=True))
