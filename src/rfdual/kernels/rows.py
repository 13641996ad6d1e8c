"""The two arguments of a kernel, as arrays of rows."""

import numpy as np
from numpy.typing import ArrayLike

from rfdual.limits import require_memory
from rfdual.norms import Array


def require_matrix_memory(left: Array, right: Array, copies: int) -> None:
    """Refuse a kernel matrix that is too large, if ``copies`` of it are held at once."""
    needed = 8 * copies * len(left) * len(right)
    require_memory(needed, f"a kernel matrix of {len(left):,} by {len(right):,} values")


def as_rows(X: ArrayLike, Y: ArrayLike | None = None) -> tuple[Array, Array]:
    """X and Y as matrices of equal width; without Y, X twice."""
    left = np.asarray(X, dtype=float)
    right = left if Y is None else np.asarray(Y, dtype=float)
    if left.ndim != 2 or right.ndim != 2 or left.shape[1] != right.shape[1]:
        raise ValueError(
            f"a kernel takes arrays of shapes (n, dim) and (m, dim), got {left.shape} and "
            f"{right.shape}"
        )
    return left, right


def directions(rows: Array) -> tuple[Array, Array]:
    """Each row's direction and length. A zero row gets the first axis."""
    lengths = np.linalg.norm(rows, axis=1)
    units = rows / np.where(lengths == 0, 1.0, lengths)[:, None]
    units[lengths == 0, 0] = 1.0
    return units, lengths
