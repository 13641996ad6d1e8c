"""The numerical rank of the features, which ignores directions as small as rounding errors."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import qr

from rfdual.finite.vectors import TINY, norms
from rfdual.norms import MACHINE_EPS, Array

CLEAR_GAP = 1e4
MINUTE = 1e-19


class Rank(NamedTuple):
    independent: NDArray[np.bool_]
    """The rows that count. Each of the others stands for its projection on their span."""
    distances: Array
    """How far each row lies from that span, in the units of the features."""
    clear: bool
    """False if the other rows may differ from their projections by more than rounding errors."""

    @property
    def size(self) -> int:
        return int(np.count_nonzero(self.independent))


def rank_of(phi: Array, rows: NDArray[np.bool_] | slice = slice(None)) -> Rank:
    """Choose among these rows the farthest from those chosen, until the rest lie within rounding.

    Rounding is measured against the longest row of all ``phi``, so that a row such as sin(k pi)
    is zero. Weights have no say, since a light input or atom is as real as a heavy one.
    """
    peak = max(float(np.abs(phi).max()), TINY)
    longest, block = norms(phi / peak, 2).max(), phi[rows] / peak
    tolerance = 32 * (min(phi.shape) + 8) * MACHINE_EPS * longest
    triangle, order = qr(block.T, mode="r", pivoting=True)
    steps = np.abs(np.diagonal(triangle))
    size = int(np.count_nonzero(steps > tolerance))
    independent = np.isin(np.arange(len(block)), order[:size])
    distances = np.zeros(len(block))
    distances[order] = norms(triangle[size:].T, 2)

    # Smooth features fade through the tolerance with no gap, and a row or column far below the
    # rounding level is more likely small than wrong.
    fading = (steps[:size] < CLEAR_GAP * tolerance).any()
    lines = np.append(norms(block, np.inf), norms(block.T, np.inf))
    minute = (lines[lines > 0] < MINUTE).any()
    clear = not (fading or minute) or _is_highest(block, size)
    return Rank(independent, peak * distances, clear)


def _is_highest(matrix: Array, rank: int) -> bool:
    """Whether the shape, less repeated and zero rows or columns, rules out any higher rank."""
    return rank == min(matrix.shape) or any(
        rank == len(np.unique(lines[lines.any(axis=1)], axis=0)) for lines in (matrix, matrix.T)
    )
