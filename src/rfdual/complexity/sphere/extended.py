"""The power function of a sphere kernel in 120-digit arithmetic, for small singular designs.

A relative error in the eigenvalues changes the power function by no more than that, however
singular the Gram matrix is. So only the series and the factorisation need the extra digits.
"""

from decimal import Decimal, localcontext
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rfdual.complexity.pointwise.posterior import PointwiseBounds
from rfdual.complexity.sphere.series import SPECTRUM_ERROR, if_in_reach
from rfdual.norms import Array
from rfdual.sphere.spectrum import Spectrum

Decimals = NDArray[Any]

_DIGITS = 120
_ENTRY_ERROR = Decimal("1e-110")  # relative to the trace
_MAX_DEGREE = 96
_MAX_OPERATIONS = 2e7  # a few seconds


def affordable_queries(spectrum: Spectrum, points: Array) -> int:
    """At how many queries the extra digits take only a few seconds; 0 if the points are many."""
    size, dim = points.shape
    per_query = size * (size + 2 * dim + 6 * _last_degree(spectrum, size))
    return max(int(_MAX_OPERATIONS / per_query - size / 2), 0)


def _last_degree(spectrum: Spectrum, size: int) -> int:
    return spectrum.degree_for(1e-16 * if_in_reach(spectrum.tail, size, 0.0), _MAX_DEGREE)


def extended_bounds(
    spectrum: Spectrum, points: Array, queries: Array, upper_too: bool
) -> PointwiseBounds:
    """Brackets at eps = 0, for distinct points and an exact spectrum; at worst [0, inf]."""
    size, dim = points.shape
    degree = _last_degree(spectrum, size)
    with localcontext(prec=_DIGITS):
        masses = _decimals(spectrum.masses(degree))
        observed, asked = _unit_rows(points), _unit_rows(queries)
        gram = np.zeros((size, size), dtype=object)
        for row in range(size):
            gram[row, : row + 1] = _series(masses, dim, observed[: row + 1] @ observed[row])
        cross = _series(masses, dim, observed @ asked.T)
        rounding = (size + 1) * _ENTRY_ERROR * masses.sum()
        # The neglected degrees add a positive semidefinite matrix, which only the upper end needs.
        neglected = (size + 1) * Decimal(spectrum.mass_beyond(degree))
        lower = _power_function(gram, cross, masses.sum(), -rounding)
        upper = (
            _power_function(gram, cross, masses.sum(), rounding + neglected) if upper_too else None
        )
    lower = np.zeros(len(queries)) if lower is None else lower
    upper = np.full(len(queries), np.inf) if upper is None else upper
    return PointwiseBounds(lower * (1 - SPECTRUM_ERROR), upper * (1 + SPECTRUM_ERROR))


def _decimals(values: Array) -> Decimals:
    return np.asarray(np.frompyfunc(Decimal, 1, 1)(values))


def _unit_rows(points: Array) -> Decimals:
    rows = _decimals(points)
    return rows / np.sqrt((rows * rows).sum(axis=1, keepdims=True))


def _series(masses: Decimals, dim: int, cosines: Decimals) -> Decimals:
    previous, current = np.full_like(cosines, Decimal(1)), cosines
    total = masses[0] * previous
    for degree, mass in enumerate(masses[1:], start=1):
        if mass:
            total = total + mass * current
        product = cosines * current
        share = Decimal(degree) / (degree + dim - 2)
        previous, current = current, product + share * (product - previous)
    return total


def _power_function(
    gram: Decimals, cross: Decimals, prior: Decimal, shift: Decimal
) -> Array | None:
    """Cholesky's method on the lower triangle with a shifted diagonal; None if it breaks down."""
    factor, solved = gram.copy(), cross.copy()
    for j in range(len(gram)):
        column = factor[j:, j] - factor[j:, :j] @ factor[j, :j] if j else factor[:, 0]
        if column[0] + shift <= 0:
            return None
        pivot = (column[0] + shift).sqrt()
        factor[j:, j] = column / pivot
        solved[j] = (solved[j] - factor[j, :j] @ solved[:j] if j else solved[0]) / pivot
    variance = prior + shift - (solved * solved).sum(axis=0)
    return np.sqrt(np.maximum(variance.astype(float), 0.0))
