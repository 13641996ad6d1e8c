"""The n x n matrix whose inertia counts the eigenvalues of the posterior operator.

With G(level) = K + sum_k N_k t_k^2 / (level - t_k) P_k(X X^T), the operator that is left after
observations with a ridge has #{t > level} - #{negative eigenvalues of G + ridge} eigenvalues
above the level. Degrees beyond the last one in the sum count with weight 0 in the L2 norm.
"""

import math
from bisect import bisect_left
from typing import NamedTuple

import numpy as np
from scipy.linalg import eigvalsh
from scipy.linalg.lapack import dsytrf

from rfdual.complexity.pointwise.gram import ROUNDING, distinct_rows
from rfdual.complexity.sphere.series import series_error
from rfdual.norms import Array
from rfdual.sphere.harmonics import legendre_series, multiplicity
from rfdual.sphere.kernels import SphereKernel

_PANEL = 128
_SERIES_WORK = 2e9  # entries times degrees in one matrix
_POLE_GAP = 1e-6
_SMALL_LEVEL = 1e9  # in kernel errors: below this, cancellation against K costs digits


class Secular(NamedTuple):
    """G at one level: its lower triangle, its error in norm, and #{t > level}."""

    matrix: Array
    slack: float
    above: int

    def exceeded(self, ridge: float) -> bool:
        """Whether the computed matrix puts a posterior eigenvalue above the level."""
        if not 0 < self.above <= len(self.matrix):
            return self.above > 0
        shifted = np.array(self.matrix, order="F")
        shifted[np.diag_indices_from(shifted)] += ridge
        factor, pivots, _ = dsytrf(shifted, lower=1, lwork=64 * len(shifted), overwrite_a=1)
        # Each 2 x 2 pivot block has one eigenvalue of either sign.
        negative = np.sum(np.diag(factor)[pivots > 0] < 0) + np.sum(pivots < 0) // 2
        return bool(negative < self.above)

    def critical_ridge(self) -> float:
        """The ridge at which the top posterior eigenvalue reaches the level."""
        if not 0 < self.above <= len(self.matrix):
            return -math.inf if self.above else math.inf
        index = [self.above - 1] * 2
        return -float(eigvalsh(self.matrix, subset_by_index=index, check_finite=False)[0])


class SecularFamily:
    """Builds G(level) for one set of unit vectors."""

    def __init__(self, kernel: SphereKernel, points: Array) -> None:
        self.kernel, self.spectrum, self.size = kernel, kernel.spectrum, len(points)
        self.points, counts = distinct_rows(points)
        self._root = np.sqrt(counts)
        self._gram = kernel(self.points)
        affordable = int(np.clip(_SERIES_WORK / len(self.points) ** 2, 64, 4096))
        self.max_degree = self.spectrum.degree_for(0.0, affordable)

    def degree_for(self, neglected: float) -> int:
        """The least affordable degree beyond which every eigenvalue is at most ``neglected``."""
        beyond = self.spectrum.largest_beyond
        return bisect_left(range(self.max_degree), True, key=lambda k: beyond(k) <= neglected)

    def off_poles(self, level: float, degree: int) -> float:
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
            error = self.kernel.error + 8 * ROUNDING * spectrum.trace
        else:  # K is expanded too, so that its large terms cancel exactly
            coefficients = np.array(spectrum.masses(last))
            coefficients[: degree + 1] *= level / (level - poles)
            error = spectrum.mass_beyond(last)

        matrix = np.zeros_like(self._gram, order="F")
        for start in range(0, len(matrix), _PANEL):
            rows = slice(start, start + _PANEL)
            cosines = np.clip(self.points[rows] @ self.points[start:].T, -1.0, 1.0)
            panel = legendre_series(coefficients, dim, cosines)
            if last is None:
                panel += self._gram[rows, start:]
            matrix.T[rows, start:] = panel * self._root[start:] * self._root[rows, None]
        return Secular(matrix, self.size * (error + series_error(coefficients, dim)), above)

    def _expansion_degree(self, level: float, degree: int) -> int | None:
        """Where to end the kernel's own series, if that is more accurate than its values."""
        if not self.spectrum.exact or level > _SMALL_LEVEL * self.kernel.error:
            return None
        last = max(self.spectrum.degree_for(1e-14 * level, min(self.max_degree, 256)), degree)
        return last if self.spectrum.mass_beyond(last) < self.kernel.error else None
