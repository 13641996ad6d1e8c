"""Whether rows are unit vectors that were rounded when they were written."""

import numpy as np
from numpy.typing import NDArray

from rfdual.norms import Array

_SINGLE_PRECISION = 2e-6  # embeddings are often normalised in 32 bits, whatever they are saved in
_DECIMALS = range(3, 8)


def lengths(rows: Array) -> Array:
    """Euclidean lengths, without overflow or underflow in the squares."""
    return np.hypot.reduce(rows, axis=1)


def has_unit_length(rows: Array, precision: float = 0.0) -> NDArray[np.bool_]:
    """For each row, whether rounding explains the distance of its length from 1.

    Rounding each coordinate by h moves the length by at most h |x|_1 + d h^2 / 2. The number of
    decimals is read off the large coordinates, which show it under %g as well as under %f.
    """
    size = np.minimum(np.abs(rows), 2.0)
    large = size[size >= min(0.1, size.max() / 2)]
    decimals = next((k for k in _DECIMALS if (np.round(large, k) == large).all()), None)
    half_step = 0.0 if decimals is None else 0.5 * 10.0**-decimals
    slack = half_step * size.sum(axis=1) + rows.shape[1] * half_step**2 / 2
    return np.abs(lengths(rows) - 1) <= slack + max(precision, _SINGLE_PRECISION)
