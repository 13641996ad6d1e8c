"""The power function in ball arithmetic, for Gram matrices that doubles cannot resolve.

With any weights c and the residual r = k_x - K c, the variance is k(x, x) - c·(k_x + r) - r·K⁻¹r.
Without the last term this is an upper bound, and a bound on |K⁻¹| gives a lower one. So the
weights may come from an approximate inverse, and only the sums need intervals.
"""

import math
from copy import copy
from typing import Any, NamedTuple, Self

import numpy as np
from flint import arb, arb_mat

from rfdual.complexity.pointwise.posterior import TIGHT, PointwiseBounds, Posterior
from rfdual.kernels.base import Balls, Kernel
from rfdual.norms import MACHINE_EPS, Array
from rfdual.threads import working_precision

MAX_POINTS = {256: 600, 512: 400, 1024: 200, 2048: 150, 4096: 100}
"""For each precision in bits, the most points at which it is tried: some seconds of work."""

_MAX_COORDINATES = 9600  # of all points together
_QUERY_WORK = 2e7  # about a second
_MIN_QUERIES = 64
_WIDTH = 1e-6  # more bits are tried until every bracket is this narrow
_GRAM_BLOCK = 32
_WIDE = "Both bounds hold, but rounding keeps them apart. High-precision arithmetic"
_ADVICE = "A small eps above 0 brings the bounds closer together."

_as_balls: Any = np.frompyfunc(arb, 1, 1)


class _Factors(NamedTuple):
    gram: arb_mat
    inverse: arb_mat
    inverse_norm: arb | None  # a bound for the true inverse; None if the matrix may be singular


class PreciseSolver:
    """Rigorous brackets of the power function at distinct points. The work starts on first use."""

    def __init__(self, kernel: Kernel, points: Array) -> None:
        self.kernel, self.points, self._ridge = kernel, points, 0.0
        self._precisions = [bits for bits, most in MAX_POINTS.items() if len(points) <= most]
        self._grams: dict[int, arb_mat] = {}
        self._factors: dict[int, _Factors] = {}

    @property
    def max_queries(self) -> int:
        """At how many queries it takes a few seconds; 0 if the points are too many."""
        size, dim = self.points.shape
        if not self._precisions or size * dim > _MAX_COORDINATES:
            return 0
        return max(int(_QUERY_WORK / (size * (size + 100 + 20 * dim))), _MIN_QUERIES)

    def with_ridge(self, ridge: float) -> Self:
        """A solver for the kernel with ``ridge`` added to k(x, x), at the points and the query."""
        solver = copy(self)
        solver._ridge, solver._factors = ridge, {}
        return solver

    def bounds(self, queries: Array) -> PointwiseBounds:
        """The brackets at eps = 0; at worst [0, inf]."""
        lower, upper = np.zeros(len(queries)), np.full(len(queries), math.inf)
        for bits in self._precisions:
            rows = np.flatnonzero(lower < (1 - _WIDTH) * upper)
            if rows.size:
                with working_precision(bits):
                    least, most = self._deviations(queries[rows], bits)
                lower[rows], upper[rows] = np.fmax(lower[rows], least), np.fmin(upper[rows], most)
        if (lower >= TIGHT * upper).all():
            return PointwiseBounds(lower, upper)
        note = (
            f"{_WIDE} was not enough at {max(self._precisions, default=0)} bits, and more bits "
            f"would take too long. {_ADVICE}"
        )
        return PointwiseBounds(lower, upper, (note,))

    def _gram(self) -> arb_mat:
        rows = _as_balls(self.points)
        gram = np.empty((len(rows), len(rows)), dtype=object)
        for start in range(0, len(rows), _GRAM_BLOCK):  # each pair once
            block = slice(start, start + _GRAM_BLOCK)
            gram[block, start:] = self.kernel.precise_values(rows[block], rows[start:])
            gram[start:, block] = gram[block, start:].T
        return arb_mat(gram.tolist())

    def _factor(self, bits: int) -> _Factors:
        if bits not in self._grams:
            self._grams[bits] = self._gram()
        identity = arb_mat(len(self.points), len(self.points), 1)
        gram = self._grams[bits] + identity * self._ridge
        inverse = gram.solve(identity, nonstop=True, algorithm="approx").mid()
        # K⁻¹ = R (I - E)⁻¹ for E = I - K R, and the sum of all entries bounds every norm used.
        size, defect = (
            sum(map(abs, m.entries()), arb()) for m in (inverse, identity - gram * inverse)
        )
        return _Factors(gram, inverse, size / (1 - defect) if defect < 1 else None)

    def _deviations(self, queries: Array, bits: int) -> tuple[Array, Array]:
        if bits not in self._factors:
            self._factors[bits] = self._factor(bits)
        gram, inverse, inverse_norm = self._factors[bits]
        values = self.kernel.precise_values(_as_balls(self.points), _as_balls(queries))
        cross = arb_mat(values.tolist())
        weights = (inverse * cross).mid()
        residuals = cross - gram * weights
        most = np.array(gram[0, 0]) - _column_dots(weights, cross + residuals)
        upper = np.array([float(variance.upper().sqrt().upper()) for variance in most])
        lower = np.zeros(len(queries))
        if inverse_norm is not None:
            least = most - _column_dots(residuals, residuals) * inverse_norm
            lower = np.array([float(variance.lower().sqrt().lower()) for variance in least])
        return lower * (1 - 2 * MACHINE_EPS), upper * (1 + 2 * MACHINE_EPS) + 1e-300


def _column_dots(left: arb_mat, right: arb_mat) -> Balls:
    products = np.array(left.entries()) * np.array(right.entries())
    return products.reshape(left.nrows(), -1).sum(axis=0)


def precise_solver(posterior: Posterior, eps: float) -> PreciseSolver | None:
    """A solver, if rounding can matter and the kernel's values can be had in high precision."""
    kernel = posterior.kernel
    if eps or kernel.stated_error or not (kernel.has_precise_values and posterior.nearly_singular):
        return None
    return PreciseSolver(kernel, posterior.points)


def recomputed(
    solver: PreciseSolver, posterior: Posterior, queries: Array, bounds: PointwiseBounds
) -> PointwiseBounds:
    """``bounds``, with as many of the wide ones as is affordable computed again, first to last."""
    first, skipped = np.split(posterior.wide_rows(queries, bounds), [solver.max_queries])
    lower, upper = bounds.lower.copy(), bounds.upper.copy()
    least, most = found = solver.bounds(queries[first])
    lower[first], upper[first] = np.maximum(lower[first], least), np.minimum(upper[first], most)
    notes = found.notes + skipped_note(len(first), len(skipped), len(solver.points))
    return PointwiseBounds(lower, upper, notes)


def skipped_note(done: int, skipped: int, points: int) -> tuple[str, ...]:
    """What a result says if high precision was too slow for ``skipped`` of its queries."""
    if not skipped:
        return ()
    if not done:
        return (f"{_WIDE} would take too long with {points:,} points. {_ADVICE}",)
    return (
        f"{_WIDE} was used at the first {done:,} queries that needed it, and would take too "
        f"long at {skipped:,} more. Pass at most {done:,} at a time for the closest bounds.",
    )
