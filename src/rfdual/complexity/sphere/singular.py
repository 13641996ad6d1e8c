"""Lower ends on the sphere that survive a singular Gram matrix.

A ridge keeps upper ends valid, but a lower end must respect every observation. Each remedy here
replaces the problem by one that has the same value or a smaller one, and is better conditioned.
"""

from functools import cached_property

import numpy as np

from rfdual.complexity.pointwise.gram import Progress, silent
from rfdual.complexity.pointwise.greedy import greedy_order
from rfdual.complexity.pointwise.posterior import PointwiseBounds, Posterior
from rfdual.complexity.sphere.antipodes import essential_points
from rfdual.complexity.sphere.extended import extended_bounds
from rfdual.complexity.sphere.series import SPECTRUM_ERROR, SeriesKernel
from rfdual.norms import Array
from rfdual.sphere.kernels import SphereKernel

TIGHT = 0.99  # a bracket with this ratio of ends needs no remedy
_CAPS = (1e8, 1e5, 1e2)  # in units of eigenvalue n + 1
_MAX_DEGREE = 256
_MAX_PROBES = 2048


class SphereDesign:
    """Unit vectors and a sphere kernel, with the remedies applied where they are needed."""

    def __init__(self, kernel: SphereKernel, points: Array, kernel_error: float | None = None):
        self.kernel = kernel
        self.posterior = Posterior(kernel, points, kernel_error)

    @cached_property
    def _essential(self) -> Array:
        return essential_points(self.kernel.spectrum, self.posterior.points)

    @cached_property
    def stand_in(self) -> Posterior:
        """The best-resolved posterior whose lower ends at eps = 0 hold for this design."""
        best, spectrum = self.posterior, self.kernel.spectrum
        if best.unresolved and len(self._essential) < len(best.points):
            best = Posterior(self.kernel, self._essential)
        if not best.unresolved or not spectrum.exact:
            return best
        size = len(best.points)
        neglected = 1e-3 * spectrum.tail(size)
        degree = spectrum.degree_for(neglected, _MAX_DEGREE)
        if not 0 < spectrum.mass_beyond(degree) + neglected < 200 * neglected:
            return best
        eigenvalues, masses = spectrum.eigenvalues(degree), spectrum.masses(degree)
        for cap in np.multiply(_CAPS, spectrum.eigenvalue(size + 1)):
            if best.unresolved and 1e-80 < cap < eigenvalues.max():
                # Smaller eigenvalues make a smaller ball, and a flatter spectrum a better matrix.
                capped = masses * (cap / np.maximum(eigenvalues, cap)) * (1 - SPECTRUM_ERROR)
                trial = Posterior(SeriesKernel(capped, spectrum.dim), best.points)
                best = trial if trial.unresolved < best.unresolved else best
        return best

    def bounds(self, queries: Array, eps: float, progress: Progress = silent) -> PointwiseBounds:
        """Pointwise brackets; a lower end at eps = 0 holds for every eps."""
        lower, upper = self.posterior.bounds(queries, eps, progress)
        loose = np.flatnonzero(lower < TIGHT * upper)
        observed = {(point + 0.0).tobytes() for point in self.posterior.points}
        loose = loose[[(queries[row] + 0.0).tobytes() not in observed for row in loose]]
        if not loose.size:
            return PointwiseBounds(lower, upper)
        if self.stand_in is not self.posterior:
            lower[loose] = np.maximum(lower[loose], self.stand_in.bounds(queries[loose], 0).lower)
            loose = loose[lower[loose] < TIGHT * upper[loose]]
        exact = extended_bounds(self.kernel.spectrum, self._essential, queries[loose])
        if exact is not None:
            lower[loose] = np.maximum(lower[loose], exact.lower)
            if eps == 0:
                upper[loose] = np.minimum(upper[loose], exact.upper)
        return PointwiseBounds(lower, upper)


def unresolved_floor(posterior: Posterior, candidates: Array) -> float:
    """A lower bound on the largest power function over the candidates.

    Whatever the r unresolved observations are, they lower the covariance of m candidates by a
    matrix of rank r, so its mean diagonal stays above the sum of all but r eigenvalues over m.
    """
    lost, kernel = posterior.unresolved, posterior.kernel
    count = min(8 * lost + 24, _MAX_PROBES, len(candidates))
    if count <= lost:
        return 0.0
    coordinates = posterior.coordinates(candidates)[:, lost:]
    known = (coordinates / np.sqrt(posterior.eigenvalues[lost:] - posterior.slack)).T
    order = greedy_order(kernel, candidates, count, known)
    covariance = kernel(candidates[order]) - known[:, order].T @ known[:, order]
    # With that slack on the points, m probes need m times it (see the methods page). Twice as
    # much also covers the rounding of the covariance and of its eigenvalues.
    margin = 2 * count * posterior.slack
    sizes = np.unique(np.geomspace(lost + 1, count, 8).round().astype(int))
    variance = max(np.linalg.eigvalsh(covariance[:m, :m])[: m - lost].sum() / m for m in sizes)
    return float(np.sqrt(max(variance - margin, 0.0)))
