"""What n observations leave unknown at one point, from one eigendecomposition.

The computed Gram matrix of the points and a query lies between the true one minus and plus a
diagonal slack. Adding the slack gives upper bounds and subtracting it lower bounds; the proofs are
in docs/methods/rounding.md.
"""

import math
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import eigh

from rfdual.complexity.pointwise.gram import (
    NOT_POSITIVE,
    Progress,
    TriangularFactor,
    distinct_rows,
    entry_error,
    silent,
)
from rfdual.kernels.base import Kernel, require_finite
from rfdual.norms import Array

TIGHT = 0.99
"""A bracket whose bounds have this ratio needs no more work."""

_BLOCK_ENTRIES = 2**17
_MIN_BLOCK = 512
_MIN_TRIANGULAR_BLOCK = 1024  # BLAS repacks the factor for each block
_MANY_QUERIES = 4096
_GRID_SIZE = 48
_NEWTON_STEPS = 4


class _Pair(NamedTuple):
    lower: Array
    upper: Array


class PointwiseBounds(_Pair):
    """The result of ``pointwise_complexity``. It unpacks as the pair ``lower, upper``.

    Attributes
    ----------
    lower, upper : ndarray of shape (size,)
        Bounds on the value at each query. A lower bound of 0 may only mean that rounding
        prevented a better one.
    notes : tuple of str
        Sentences that say where high precision was too slow, or did not close the gap.
    """

    notes: tuple[str, ...] = ()

    def __new__(cls, lower: Array, upper: Array, notes: tuple[str, ...] = ()) -> "PointwiseBounds":
        bounds = super().__new__(cls, lower, upper)
        bounds.notes = notes
        return bounds


class Witness(NamedTuple):
    """For k(x, .) minus its ridge fit: the least value at x, and the largest two norms."""

    value: Array
    norm: Array
    misfit: Array
    weight_norm: Array

    @classmethod
    def of_fit(cls, value: Any, length: Any, ridge: Any, margin: Any, slack: float) -> "Witness":
        """From the variance that a fit on K + slack leaves, and the length of its weights."""
        rounding = 2 * np.sqrt(margin + slack * length**2)
        norm = np.sqrt(np.maximum(value - ridge * length**2, margin))
        misfit = ridge * length + math.sqrt(slack) * rounding
        return cls(value - np.sqrt(margin) * rounding, norm, misfit, length)


class Posterior:
    """The Gram matrix of some points, factored once for every query and every eps.

    Repeated points are merged into one with a weight, so they do not make it singular.
    ``queries`` serve only to estimate the kernel's rounding error.
    """

    def __init__(self, kernel: Kernel, points: Array, queries: Array | None = None) -> None:
        self.kernel = kernel
        self.size = len(points)
        self.points, self.counts = distinct_rows(points)
        gram = kernel(self.points)
        require_finite(gram)
        self.largest_prior = float(gram.diagonal().max())
        root = np.sqrt(self.counts)
        gram *= root
        gram *= root[:, None]
        error = entry_error(kernel, self.points, queries)
        kernel.check_diagonal(self.points)
        self.relative_slack = (self.size + 1) * error
        self.slack = max(self.relative_slack * float(np.trace(gram)) / self.size, 1e-100)
        if np.abs(gram - gram.T).max() > 2 * self.slack:
            raise ValueError(NOT_POSITIVE)
        self.eigenvalues, self.basis = eigh(
            gram.T, overwrite_a=True, check_finite=False, driver="evd"
        )
        if self.eigenvalues[0] <= -self.slack:
            raise ValueError(NOT_POSITIVE)
        self.basis *= root[:, None]

    @property
    def unresolved(self) -> int:
        """How many eigenvalues of the Gram matrix cannot be told from 0."""
        return int(np.count_nonzero(self.eigenvalues <= 1.25 * self.slack))

    @property
    def nearly_singular(self) -> bool:
        """Whether the slack can widen a bracket by a percent, away from the points."""
        return bool(self.eigenvalues[0] <= 1000 * self.slack)

    @property
    def notes(self) -> tuple[str, ...]:
        """Why a bracket that turned out wide is so, if the Gram matrix explains it."""
        if not self.nearly_singular:
            return ()
        return (
            "The bounds hold but are far apart, because the kernel matrix of the points is "
            "singular or nearly so at the accuracy of the kernel's values. An eps of "
            f"{300 * math.sqrt(self.slack / self.size):.0e} or more brings them together.",
        )

    def budget(self, eps: float) -> float:
        """The Euclidean length of a misfit whose root mean square is eps."""
        return eps * math.sqrt(self.size)

    def refuse_negative(self, variances: Array) -> None:
        """Variances that already hold the allowance for rounding must be finite and >= 0."""
        require_finite(variances)
        if (variances < 0).any():
            raise ValueError(NOT_POSITIVE)

    def coordinates(self, queries: Array) -> Array:
        """The kernel between queries and points in the eigenbasis, (queries, points)."""
        return self.kernel(queries, self.points) @ self.basis

    def bounds(self, queries: Array, eps: float, progress: Progress = silent) -> PointwiseBounds:
        """Brackets of sup f(x) over the unit ball with empirical norm at most eps."""
        lower, upper = np.empty((2, len(queries)))
        cholesky = eps == 0 and self._cholesky_is_faster(len(queries))
        least = _MIN_TRIANGULAR_BLOCK if cholesky else _MIN_BLOCK
        step = max(_BLOCK_ENTRIES // len(self.points), least)
        for start in range(0, len(queries), step):
            rows = slice(start, start + step)
            block = queries[rows]
            bounds = self._cholesky_bounds(block) if cholesky else self._block_bounds(block, eps)
            lower[rows], upper[rows] = bounds
            progress("queries", min((start + step) / len(queries), 1.0))
        return PointwiseBounds(lower, upper)

    def wide_rows(self, queries: Array, bounds: PointwiseBounds) -> NDArray[np.intp]:
        """The queries whose brackets are not ``TIGHT``, apart from observed points."""
        rows = np.flatnonzero(bounds.lower < TIGHT * bounds.upper)
        observed = {point.tobytes() for point in self.points} if rows.size else set()
        return rows[[point.tobytes() not in observed for point in queries[rows] + 0.0]]

    def _cholesky_is_faster(self, queries: int) -> bool:
        """Just above the slack, only the eigenbasis gives good lower bounds."""
        borderline = not self.unresolved and self.eigenvalues[0] < 10 * self.slack
        many = queries >= max(_MANY_QUERIES, 4 * len(self.points))
        return many and not borderline and self._triangle.complete

    @cached_property
    def _triangle(self) -> TriangularFactor:
        return TriangularFactor(self.kernel(self.points), self.counts, self.slack)

    def _cholesky_bounds(self, queries: Array) -> PointwiseBounds:
        triangle = self._triangle
        whitened = triangle.whiten(self.kernel(queries, self.points[triangle.order]))
        explained, prior = np.vecdot(whitened, whitened), self.kernel.diag(queries)
        margin = self.relative_slack * prior
        most, least = prior + margin - explained, np.zeros(len(queries))
        self.refuse_negative(most)
        if not self.unresolved:
            gap = triangle.slack_gap(whitened, explained, most, self.eigenvalues[0])
            least = np.maximum(most - 2 * margin - gap, 0.0)
        return PointwiseBounds(np.sqrt(least), np.sqrt(most))

    def _block_bounds(self, queries: Array, eps: float) -> PointwiseBounds:
        squares = self.coordinates(queries)
        np.square(squares, out=squares)
        prior = self.kernel.diag(queries)
        margin = self.relative_slack * prior
        explained = squares @ (1 / (self.eigenvalues + self.slack))
        self.refuse_negative(prior + margin - explained)
        lower = np.zeros(len(queries))
        if not self.unresolved:
            variance = prior - margin - squares @ (1 / (self.eigenvalues - self.slack))
            lower = np.sqrt(np.maximum(variance, 0.0))
        if eps == 0:
            return PointwiseBounds(lower, np.sqrt(prior + margin - explained))

        budget = self.budget(eps)
        ridge = self._best_ridge(squares, prior + margin, budget)
        value, norm, misfit, weight_norm = self.witness(squares, prior, margin, ridge)
        with np.errstate(over="ignore", invalid="ignore"):  # scaled until it is surely feasible
            attained = value / np.maximum(norm, misfit / budget)
        upper = np.minimum(norm + budget * weight_norm, np.sqrt(prior + margin))
        return PointwiseBounds(np.fmax(lower, attained), upper)

    def witness(self, squares: Array, prior: Array, margin: Array | float, ridge: Array) -> Witness:
        """The witness of each query at its ridge. It overwrites ``squares``, of the coordinates."""
        inverse = 1 / (self.eigenvalues + self.slack + ridge[:, None])
        squares *= inverse
        value = prior + margin - squares.sum(axis=1)
        length = np.sqrt(np.vecdot(squares, inverse))
        return Witness.of_fit(value, length, ridge, margin, self.slack)

    def worst_weights(self, query: Array, eps: float) -> Array:
        """The feasible witness of one query, as weights on that row and then on the points."""
        coordinates, prior = self.coordinates(query), self.kernel.diag(query)
        margin, ridge = self.relative_slack * prior, np.zeros(1)
        budget = self.budget(min(eps, math.sqrt(self.largest_prior)))  # |f| is never larger
        if budget:
            ridge = self._best_ridge(coordinates**2, prior + margin, budget)
        witness = self.witness(coordinates**2, prior, margin, ridge)
        overshoot = ridge * witness.weight_norm / budget if budget else 0.0
        scale = np.maximum(witness.norm, overshoot).item()
        fit = self.basis @ (coordinates[0] / (self.eigenvalues + self.slack + ridge))
        return np.append(1.0, -fit) / (scale or math.inf)  # k(x, x) may be 0

    def log_ridge_range(self, budget: float) -> tuple[float, float]:
        """The logarithms of two ridges, beyond which no bound gains more than rounding."""
        top = self.eigenvalues[-1] + self.slack
        least = min(budget * math.sqrt(self.slack), top) / 2
        return math.log(max(least, 1e-150)), math.log(1e9 * top)

    def objective(self, queries: Array, eps: float) -> tuple[Array, Array]:
        """The squared upper bounds, and their derivatives in the values k(query, point)."""
        coordinates = self.coordinates(queries)
        prior = (1 + self.relative_slack) * self.kernel.diag(queries)
        shifted, factor = self.eigenvalues + self.slack, np.ones(len(queries))
        if eps > 0:
            budget = self.budget(eps)
            ridge = self._best_ridge(coordinates**2, prior, budget)
            shifted, factor = shifted + ridge[:, None], 1 + budget * (budget / ridge)
        weights = coordinates / shifted
        values = factor * (prior - np.vecdot(weights, coordinates))
        return values, -2 * factor[:, None] * (weights @ self.basis.T)

    def _best_ridge(self, squares: Array, prior: Array, budget: float) -> Array:
        """Per query, the ridge at which the witness meets both constraints at once.

        The logarithm of misfit/norm grows with the ridge. A shared grid finds the sign change
        by matrix products, and Newton's method refines it. Any ridge gives valid bounds.
        """
        shifted = self.eigenvalues + self.slack
        grid = np.linspace(*self.log_ridge_range(budget), _GRID_SIZE)
        floor = np.maximum(self.relative_slack * prior / 4, 1e-300)

        ridges = np.exp(grid)
        inverse = 1 / (shifted[:, None] + ridges)
        second = squares @ inverse**2 * ridges
        norms = np.maximum(prior[:, None] - squares @ inverse - second, floor[:, None])
        below = np.count_nonzero(np.sqrt(ridges * second / norms) < budget, axis=1)
        low, high = grid[np.maximum(below - 1, 0)], grid[np.minimum(below, _GRID_SIZE - 1)]

        guess = (low + high) / 2
        for _ in range(_NEWTON_STEPS):
            ridge = np.exp(guess)
            inverse = np.add(shifted, ridge[:, None])
            np.reciprocal(inverse, out=inverse)
            terms = squares * inverse
            first, second = np.vecdot(squares, inverse), np.vecdot(terms, inverse)
            terms *= inverse
            third = ridge * np.vecdot(terms, inverse)
            norm = np.maximum(prior - first - ridge * second, floor)
            with np.errstate(all="ignore"):  # a query unrelated to all points gives 0/0
                excess = guess + np.log(second / norm) / 2 - math.log(budget)
                step = guess - excess / (1 - third / second - ridge * third / norm)
            low, high = np.where(excess < 0, guess, low), np.where(excess > 0, guess, high)
            guess = np.where((low <= step) & (step <= high), step, (low + high) / 2)
        return np.exp(guess)
