"""Antipodal pairs, which make the Gram matrix of most activations exactly singular.

f vanishes on a pair when its even and odd parts do. If one part ranges over a space of
polynomials (for ReLU, the odd part is linear), a few pairs can determine it at all the others.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rfdual.complexity.pointwise.gram import distinct_rows
from rfdual.complexity.pointwise.greedy import greedy_order
from rfdual.complexity.pointwise.posterior import Posterior
from rfdual.complexity.sphere.series import SeriesKernel
from rfdual.expansions.harmonics import multiplicity
from rfdual.finite.exact import integer_multiple
from rfdual.kernels.base import Kernel
from rfdual.norms import Array
from rfdual.sphere.kernels import SphereKernel
from rfdual.sphere.spectrum import Spectrum

Rows = NDArray[np.intp]

_MASS_ERROR = 1e-13  # relative, in the masses up to degree 3, which have closed forms
_EXACT_WORK = 2e7  # pairs times the cube of the rank: about a second


def essential_points(spectrum: Spectrum, points: Array) -> Array:
    """The distinct points, less the antipodes at which f = 0 follows from the others."""
    points, _ = distinct_rows(points)
    paired = _paired_rows(points)
    part = _polynomial_part(spectrum) if len(paired) else None
    if part is None:
        return points
    return np.delete(points, paired[_redundant(part, points[paired])], axis=0)


def without_polynomial_part(kernel: SphereKernel, points: Array) -> tuple[Kernel, Array] | None:
    """A smaller kernel, for which one point of each pair is enough, and the points it needs."""
    paired = _paired_rows(points)
    part = _polynomial_part(kernel.spectrum) if len(paired) else None
    if part is None or not part.any():
        return None
    series = SeriesKernel(part * kernel.spectrum.masses(3), kernel.spectrum.dim)
    return _Difference(kernel, series), np.delete(points, paired, axis=0)


class _Difference(Kernel):
    """A kernel less some terms of its series."""

    def __init__(self, kernel: SphereKernel, series: SeriesKernel) -> None:
        self.kernel, self.series = kernel, series
        self.error = kernel.error + series.error + _MASS_ERROR * float(series.coefficients.sum())

    def __call__(self, X: ArrayLike, Y: ArrayLike | None = None) -> Array:
        return self.kernel(X, Y) - self.series(X, Y)

    def diag(self, X: ArrayLike) -> Array:
        return self.kernel.diag(X) - self.series.diag(X)

    def _default_error(self, points: Array, queries: Array) -> float:
        return self.error / float(self.diag(points[:1])[0])

    def slope(self, cosines: Array) -> Array:
        return self.kernel.slope(cosines) - self.series.slope(cosines)


def _paired_rows(points: Array) -> Rows:
    """One row of each antipodal pair among distinct points."""
    rows = {point.tobytes(): row for row, point in enumerate(points)}
    mirrors = np.array([rows.get((0.0 - point).tobytes(), -1) for point in points])
    return np.flatnonzero(mirrors > np.arange(len(points)))


def _polynomial_part(spectrum: Spectrum) -> Array | None:
    """Ones at the degrees of the even or odd part, if that part ends by degree 3."""
    if not spectrum.exact:
        return None
    present = spectrum.masses(max(spectrum.degree_for(0.0, 4096), 3)) > 0
    if len(present) <= 8 and not spectrum.method.finite_rank:
        return None  # so short a series has only underflowed
    parts = [
        (present[:4] & (np.arange(4) % 2 == parity)).astype(float)
        for parity in (0, 1)
        if not present[4 + parity :: 2].any()
    ]
    return min(parts, key=np.count_nonzero, default=None)


def _redundant(part: Array, pairs: Array) -> Rows:
    """Rows at which each polynomial of these degrees vanishes if it does at the other rows."""
    rows, dim, degrees = np.arange(len(pairs)), pairs.shape[1], np.flatnonzero(part)
    if not len(degrees):
        return rows
    rank = min(sum(multiplicity(dim, int(k)) for k in degrees), len(pairs))
    kernel = SeriesKernel(part, dim)
    kept = greedy_order(kernel, pairs, rank, np.empty((0, len(pairs))))
    rest = np.delete(rows, kept)
    if not Posterior(kernel, pairs[kept]).unresolved:
        return rest
    order = np.concatenate([kept, rest])  # the best-conditioned rows stay
    return order[_dependent(pairs[order], int(degrees[-1]))]


def _dependent(points: Array, degree: int) -> Rows:
    """The rows whose monomials of that degree are combinations of earlier rows', exactly.

    This is Bareiss's elimination on the matrix (x·y)^degree, in integers.
    """
    whole = np.stack([integer_multiple(point) for point in points])
    residuals = (whole * whole).sum(axis=1) ** degree
    steps: list[tuple[np.ndarray, int, int]] = []
    kept, before = [], 1
    while residuals.any() and len(points) * (degree * len(steps)) ** 3 < _EXACT_WORK:
        row = int(np.flatnonzero(residuals)[0])
        column = (whole @ whole[row]) ** degree
        for earlier, pivot, divisor in steps:
            column = (pivot * column - earlier * earlier[row]) // divisor
        residuals = (column[row] * residuals - column * column) // before
        steps.append((column, column[row], before))
        before = column[row]
        kept.append(row)
    return np.setdiff1d(np.flatnonzero(residuals == 0), kept)
