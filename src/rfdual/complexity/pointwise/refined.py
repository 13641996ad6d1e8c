"""Noiseless brackets in 32 digits, for stationary kernels with a nearly singular Gram matrix.

The argument is that of ``Posterior``: a slack on the diagonal is added for the upper end and
subtracted for the lower.
"""

import math
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from rfdual.complexity.pointwise.double_double import LARGEST_EXPONENT, UNIT, DoubleDouble
from rfdual.complexity.pointwise.posterior import PointwiseBounds, Posterior
from rfdual.kernels.scikit import scikit_kind
from rfdual.kernels.stationary import StationaryKernel
from rfdual.norms import MACHINE_EPS, Array

MAX_POINTS = 600
MAX_QUERIES = 64
TIGHT = 0.99  # a bracket with this ratio of ends needs no more digits
_ORDERS = (0.5, 1.5, 2.5, math.inf)
_BLOCK_ENTRIES = 2**13  # the many temporaries of one operation stay in the cache
_SKIPPED = (
    "Brackets that rounding left wide were not recomputed in 32 digits, which is done for up to "
    f"{MAX_POINTS} points and {MAX_QUERIES} queries."
)


class Refinement:
    """The 32-digit route for one posterior. Nothing is computed until it is used."""

    def __init__(self, posterior: Posterior, eps: float) -> None:
        self.points, self.form = posterior.points, _closed_form(posterior.kernel)
        size, dim = self.points.shape
        # The worst case for an entry and for Cholesky's method, not their usual behaviour.
        self.slack = (size + 1) * (8 * size + 32 * dim + 512) * UNIT
        self.wanted = eps == 0 and self.form is not None and posterior.nearly_singular
        self.affordable = size <= MAX_POINTS and size * dim <= 16 * MAX_POINTS

    @property
    def usable(self) -> bool:
        """Whether it applies and resolves the Gram matrix; this factors the matrix."""
        return self.wanted and self.affordable and self._lower_factor is not None

    def sharpened(self, queries: Array, ends: PointwiseBounds) -> PointwiseBounds:
        """``ends``, with the loose ones recomputed or a note that they are too many."""
        loose = np.flatnonzero(ends.lower < TIGHT * ends.upper)
        if not (self.wanted and loose.size):
            return ends
        if not self.affordable or len(queries) > MAX_QUERIES:
            return PointwiseBounds(*ends, notes=(*ends.notes, _SKIPPED))
        if self._lower_factor is None:
            return ends
        lower, upper = ends.lower.copy(), ends.upper.copy()
        sharp = self._deviations(self._lower_factor, queries[loose], -1)
        lower[loose] = np.fmax(lower[loose], sharp)
        upper[loose] = np.fmin(upper[loose], self.upper(queries[loose]))
        return PointwiseBounds(lower, upper, ends.notes)

    def upper(self, queries: Array) -> Array:
        """Upper ends of the power function, if ``usable``."""
        assert self._upper_factor is not None  # the smaller matrix has a factor
        return self._deviations(self._upper_factor, queries, +1)

    @cached_property
    def _gram(self) -> DoubleDouble:
        return self._correlations(self.points)

    @cached_property
    def _lower_factor(self) -> DoubleDouble | None:
        return _cholesky(self._gram - DoubleDouble.of(self.slack * np.eye(len(self.points))))

    @cached_property
    def _upper_factor(self) -> DoubleDouble | None:
        return _cholesky(self._gram + DoubleDouble.of(self.slack * np.eye(len(self.points))))

    def _deviations(self, factor: DoubleDouble, queries: Array, sign: int) -> Array:
        assert self.form is not None
        left = self._correlations(queries)
        variance = DoubleDouble.of(np.ones(len(queries))) + DoubleDouble.of(sign * self.slack)
        for step in range(len(self.points)):
            row = left[step] * factor[step, step]
            variance -= row * row
            _subtract_outer(left[step + 1 :], factor[step, step + 1 :], row)
        return np.sqrt(self.form[0] * np.maximum(variance.high, 0.0)) * (1 + 4 * sign * MACHINE_EPS)

    def _correlations(self, queries: Array) -> DoubleDouble:
        """(points, queries) values of the kernel, scaled to 1 at distance 0."""
        assert self.form is not None
        values = DoubleDouble.of(np.empty((len(self.points), len(queries))))
        step = _BLOCK_ENTRIES // len(queries) + 1
        for start in range(0, len(self.points), step):
            rows = slice(start, start + step)
            values[rows] = _correlation(self.form[1], self.points[rows], queries)
        return values


def _closed_form(kernel: Any) -> tuple[float, StationaryKernel] | None:
    """The kernel as a constant times one that needs only a square root and an exponential."""
    amplitude = 1.0
    if scikit_kind(kernel) == "Product":
        for constant, other in ((kernel.k1, kernel.k2), (kernel.k2, kernel.k1)):
            if scikit_kind(constant) == "ConstantKernel":
                amplitude, kernel = constant.constant_value, other
    if scikit_kind(kernel) in ("RBF", "Matern"):
        scales = np.ravel(kernel.length_scale).tolist()
        scale = scales[0] if len(scales) == 1 else tuple(scales)
        kernel = StationaryKernel("matern", getattr(kernel, "nu", math.inf), scale)
    known = isinstance(kernel, StationaryKernel) and kernel.nu in _ORDERS
    return (amplitude, kernel) if known else None


def _correlation(kernel: StationaryKernel, rows: Array, columns: Array) -> DoubleDouble:
    gaussian = kernel.nu == math.inf
    stretch = Fraction(1, 2) if gaussian else Fraction(2 * kernel.nu)
    square = DoubleDouble.of(np.full((len(rows), len(columns)), 1e-200))  # a root needs x > 0
    with np.errstate(all="ignore"):  # whatever overflows is far, and is capped below
        for axis, scale in enumerate(kernel.scales(rows.shape[1]).tolist()):
            gap = DoubleDouble.of(rows[:, axis, None]) - DoubleDouble.of(columns[:, axis])
            square += gap * gap * DoubleDouble.nearest(stretch / Fraction(scale) ** 2)
        exponent = square if gaussian else square * square.inverse_root()
    exponent[~(exponent.high < LARGEST_EXPONENT)] = DoubleDouble.of(LARGEST_EXPONENT)
    polynomial = DoubleDouble.of(1.0)
    if kernel.nu in (1.5, 2.5):
        polynomial += exponent
    if kernel.nu == 2.5:
        polynomial += exponent * exponent * DoubleDouble.nearest(Fraction(1, 3))
    return polynomial * exponent.decay()


def _cholesky(matrix: DoubleDouble) -> DoubleDouble | None:
    """The upper factor in place, with reciprocals on its diagonal; None if a pivot is not > 0."""
    for step in range(len(matrix.high)):
        if not matrix.high[step, step] > UNIT:
            return None
        rest = slice(step + 1, None)
        matrix[step, step] = matrix[step, step].inverse_root()
        matrix[step, rest] = row = matrix[step, rest] * matrix[step, step]
        _subtract_outer(matrix[rest, rest], row, row, upper_only=True)
    return matrix


def _subtract_outer(
    matrix: DoubleDouble, column: DoubleDouble, row: DoubleDouble, upper_only: bool = False
) -> None:
    step, column = _BLOCK_ENTRIES // max(len(row.high), 1) + 1, -column
    for start in range(0, len(column.high), step):
        rows, columns = slice(start, start + step), slice(start if upper_only else 0, None)
        matrix[rows, columns] += column[rows, None] * row[columns]
