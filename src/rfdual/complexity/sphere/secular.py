"""The n x n matrix whose inertia counts the eigenvalues of the posterior operator.

With G(level) = K + sum_k N_k t_k^2 / (level - t_k) P_k(X X^T), the operator that is left after
observations with a ridge has #{t > level} - #{negative eigenvalues of G + ridge} eigenvalues
above the level. Degrees beyond the last one in the sum count with weight 0 in the L2 norm.
"""

import math
from bisect import bisect_left
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.linalg import eigvalsh
from scipy.linalg.blas import dsymv
from scipy.linalg.lapack import dsytrf, dsytrs
from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh

from rfdual.complexity.pointwise.gram import distinct_rows
from rfdual.complexity.sphere.series import series_error
from rfdual.expansions.harmonics import legendre_series, multiplicity
from rfdual.norms import MACHINE_EPS, Array
from rfdual.sphere.forms import Table
from rfdual.sphere.kernels import SphereKernel

_PANEL = 64
_LOOKUP = 12  # reading a table costs as much as this many degrees of a series
_TABLE_ERROR = 1e-7  # relative to the level: far too little to widen a bracket
_HEAD = 9  # degrees that hold most of a series' rounding, which a table would multiply
_LANCZOS_STEPS = 24
_SERIES_WORK = 2e9  # entries times degrees in one matrix
_POLE_GAP = 1e-6
_SMALL_LEVEL = 1e9  # in kernel errors: below this, cancellation against K costs digits


class Inertia(NamedTuple):
    """How many posterior eigenvalues lie above a level, and the LDL^T factors that count them."""

    excess: int
    factors: tuple[Array, np.ndarray] | None = None


class Secular(NamedTuple):
    """G at one level: its lower triangle, its error in norm, and #{t > level}."""

    matrix: Array
    slack: float
    above: int

    def inertia(self, ridge: float) -> Inertia:
        """The count that the computed matrix gives; at least 1 if no matrix was needed."""
        if not 0 < self.above <= len(self.matrix):
            return Inertia(min(self.above, 1))
        shifted = np.array(self.matrix, order="F")
        shifted[np.diag_indices_from(shifted)] += ridge
        factor, pivots, _ = dsytrf(shifted, lower=1, lwork=64 * len(shifted), overwrite_a=1)
        # Each 2 x 2 pivot block has one eigenvalue of either sign.
        negative = np.sum(np.diag(factor)[pivots > 0] < 0) + np.sum(pivots < 0) // 2
        return Inertia(max(self.above - int(negative), 0), (factor, pivots))

    def critical_ridge(self) -> float:
        """The ridge at which the top posterior eigenvalue reaches the level."""
        if not 0 < self.above <= len(self.matrix):
            return -math.inf if self.above else math.inf
        index = [self.above - 1] * 2
        return -float(eigvalsh(self.matrix, subset_by_index=index, check_finite=False)[0])

    def ridge_at_most(self, shift: float) -> float | None:
        """An upper bound on the critical ridge, close to it if ``shift`` is a little below it.

        G + shift has at most ``above`` negative eigenvalues, so a negative Rayleigh quotient of its
        inverse bounds the one nearest 0. None if the shift is too large or Lanczos finds none.
        """
        excess, factors = self.inertia(shift)
        if excess or factors is None or shift <= self.slack:
            return None
        inverse = LinearOperator(
            self.matrix.shape, lambda v: shift * dsytrs(*factors, v, lower=1)[0], dtype=float
        )
        start = np.random.default_rng(0).standard_normal(len(self.matrix))
        try:
            _, vectors = eigsh(inverse, 1, which="SA", v0=start, ncv=14, maxiter=10, tol=1e-3)
        except ArpackError:
            return None
        vector = inverse @ vectors[:, 0]
        image = dsymv(1.0, self.matrix, vector, lower=1) + shift * vector
        overlap = vector @ image
        return float(shift - image @ image / overlap) if overlap < 0 else None


class SecularFamily:
    """Builds G(level) for one set of unit vectors."""

    def __init__(self, kernel: SphereKernel, points: Array) -> None:
        self.kernel, self.spectrum, self.size = kernel, kernel.spectrum, len(points)
        self.points, counts = distinct_rows(points)
        self._root = np.sqrt(counts)
        # Only the upper triangle is formed, in panels of rows that stay in the cache.
        self._starts = range(0, len(self.points), _PANEL)
        pairs = [(self.points[i : i + _PANEL], self.points[i:]) for i in self._starts]
        self._cosines = [np.clip(rows @ columns.T, -1.0, 1.0) for rows, columns in pairs]
        self._gram = [kernel.between(rows, columns) for rows, columns in pairs]
        for panel in self._gram:
            np.fill_diagonal(panel, self.spectrum.trace)
        affordable = int(np.clip(_SERIES_WORK / len(self.points) ** 2, 64, 4096))
        self.max_degree = self.spectrum.degree_for(0.0, affordable)

    def degree_for(self, neglected: float) -> int:
        """The least affordable degree beyond which every eigenvalue is at most ``neglected``."""
        beyond = self.spectrum.largest_beyond
        return bisect_left(range(self.max_degree), True, key=lambda k: beyond(k) <= neglected)

    def avoid_poles(self, level: float, degree: int) -> float:
        """The level, raised a little if it is too near an eigenvalue of the kernel."""
        poles = self.spectrum.eigenvalues(degree)
        while (np.abs(poles - level) < _POLE_GAP * level).any():
            level *= 1 + _POLE_GAP
        return level

    def at(self, level: float, degree: int) -> Secular:
        """G(level), with the L2 norm cut off after ``degree``."""
        spectrum, dim = self.spectrum, self.spectrum.dim
        poles, masses = spectrum.eigenvalues(degree), spectrum.masses(degree)
        above = sum(multiplicity(dim, int(k)) for k in np.flatnonzero(poles > level))
        if not 0 < above <= len(self.points):
            return Secular(np.empty((0, 0)), 0.0, above)

        last = self._expansion_degree(level, degree)
        if last is None:
            coefficients = masses * (poles / (level - poles))
            error = self.kernel.error + 8 * MACHINE_EPS * spectrum.trace
        else:  # K is expanded too, so that its large terms cancel exactly
            coefficients = np.array(spectrum.masses(last))
            coefficients[: degree + 1] *= level / (level - poles)
            error = spectrum.mass_beyond(last)

        matrix, rounding = self._series_matrix(coefficients, _TABLE_ERROR * level, last is None)
        return Secular(matrix, self.size * (error + rounding), above)

    def newton_step(self, level: float, inertia: Inertia) -> float:
        """The change of level at which G, linearised, turns singular.

        The step leads towards the top posterior eigenvalue if ``inertia.excess`` is 0 or 1, and
        is infinite if there is none. It only guides the search.
        """
        assert inertia.factors is not None
        degree = self.degree_for(level / 30)
        poles, masses = self.spectrum.eigenvalues(degree), self.spectrum.masses(degree)
        falling = masses * (poles / (level - poles)) * (level / (level - poles))  # -level dG/dlevel
        slope, _ = self._series_matrix(falling, 1e-6 * falling.sum(), with_gram=False)
        sign = 1.0 if inertia.excess else -1.0
        value = _top_ritz_value(inertia.factors, slope, sign)
        return sign * level / value if value > 0 else sign * math.inf

    @cached_property
    def _angles(self) -> list[Array]:
        return [np.arccos(panel) for panel in self._cosines]

    def _series_matrix(
        self, coefficients: Array, allowed: float, with_gram: bool
    ) -> tuple[Array, float]:
        """The lower triangle of a series, and an entry's error; a table may add ``allowed``."""
        dim, size = self.spectrum.dim, len(self.points)
        direct, table = _split_series(coefficients, dim, allowed, size * size / 2)
        error = series_error(direct, dim) + (table.error if table else 0.0)
        matrix = np.zeros((size, size), order="F")
        for index, start in enumerate(self._starts):
            panel = legendre_series(direct, dim, self._cosines[index])
            if table:
                panel += table.of_angle(self._angles[index])
            if with_gram:
                panel += self._gram[index]
            if size < self.size:
                panel *= self._root[start:] * self._root[start : start + _PANEL, None]
            matrix.T[start : start + _PANEL, start:] = panel
        return matrix, error

    def _expansion_degree(self, level: float, degree: int) -> int | None:
        """Where to end the kernel's own series, if that is more accurate than its values."""
        if not self.spectrum.exact or level > _SMALL_LEVEL * self.kernel.error:
            return None
        last = max(self.spectrum.degree_for(1e-14 * level, min(self.max_degree, 256)), degree)
        return last if self.spectrum.mass_beyond(last) < self.kernel.error else None


def _split_series(
    coefficients: Array, dim: int, allowed: float, entries: float
) -> tuple[Array, Table | None]:
    """The first terms, and a table of the others if that is faster and errs by ``allowed``."""
    degrees = len(coefficients)
    for head in (1, _HEAD):
        rest = np.where(np.arange(degrees) < head, 0.0, coefficients)
        error = 4 * series_error(rest, dim)  # at the nodes, and in the angle that is looked up
        if 2 * error < allowed:
            cells = 16 + math.ceil((2 * Table.roughness(rest) / allowed) ** 0.25)
            if 4 * cells * degrees < entries * (degrees - head - _LOOKUP):
                return coefficients[:head], Table(rest, dim, cells, error)
    return coefficients, None


def _top_ritz_value(factors: tuple[Array, np.ndarray], slope: Array, sign: float) -> float:
    """Lanczos for the top eigenvalue of sign G^-1 slope, in the inner product of ``slope``."""
    basis, images = np.zeros((2, _LANCZOS_STEPS, len(slope)))
    projected, value = np.zeros((_LANCZOS_STEPS, _LANCZOS_STEPS)), 0.0
    vector = np.random.default_rng(0).standard_normal(len(slope))
    for step in range(_LANCZOS_STEPS):
        image = dsymv(1.0, slope, vector, lower=1)
        square = vector @ image
        if not 0 < square < math.inf or (step > 3 and square < (1e-6 * value) ** 2):
            break
        basis[step], images[step] = vector / math.sqrt(square), image / math.sqrt(square)
        vector = sign * dsytrs(*factors, images[step], lower=1)[0]
        if not np.isfinite(vector).all():
            break
        projected[step] = images @ vector
        vector -= projected[step] @ basis
        before, value = value, np.linalg.eigvalsh(projected[: step + 1, : step + 1])[-1]
        if step > 3 and abs(value - before) < 1e-4 * value:
            break
    return float(value)
