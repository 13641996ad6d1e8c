"""Pointwise brackets for points on the sphere, with remedies for a singular Gram matrix.

A ridge keeps upper ends valid, but a lower end must respect every observation. Each remedy here
replaces the problem by one that has the same value or a smaller one, and is better conditioned.
"""

import math
from functools import cached_property

import numpy as np

from rfdual.complexity.pointwise.gram import Progress, silent
from rfdual.complexity.pointwise.greedy import greedy_order
from rfdual.complexity.pointwise.posterior import PointwiseBounds, Posterior
from rfdual.complexity.sphere.antipodes import essential_points, without_polynomial_part
from rfdual.complexity.sphere.extended import affordable_queries, extended_bounds
from rfdual.complexity.sphere.l2 import l2_complexity
from rfdual.complexity.sphere.population import population_complexity
from rfdual.complexity.sphere.series import SPECTRUM_ERROR, SeriesKernel, if_in_reach
from rfdual.norms import Array
from rfdual.sphere.kernels import SphereKernel

TIGHT = 0.99  # a bracket with this ratio of ends needs no remedy
_CAPS = (1e8, 1e5, 1e2)  # in units of eigenvalue n + 1
_MAX_DEGREE = 256
_MAX_PROBES = 2048
_ALL_ROUNDING = 1e3  # in slacks: a smaller variance may be nothing but the slack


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
        smaller = without_polynomial_part(self.kernel, best.points)
        if smaller is not None and not (trial := Posterior(*smaller)).unresolved:
            return trial
        size = len(best.points)
        neglected = 1e-3 * if_in_reach(spectrum.tail, size, 0.0)
        degree = spectrum.degree_for(neglected, _MAX_DEGREE)
        if not 0 < spectrum.mass_beyond(degree) + neglected < 200 * neglected:
            return best
        eigenvalues, masses = spectrum.eigenvalues(degree), spectrum.masses(degree)
        for cap in np.multiply(_CAPS, if_in_reach(spectrum.eigenvalue, size + 1, 0.0)):
            if best.unresolved and 1e-80 < cap < eigenvalues.max():
                # Smaller eigenvalues make a smaller ball, and a flatter spectrum a better matrix.
                capped = masses * (cap / np.maximum(eigenvalues, cap)) * (1 - SPECTRUM_ERROR)
                trial = Posterior(SeriesKernel(capped, spectrum.dim), best.points)
                best = trial if trial.unresolved < best.unresolved else best
        return best

    def bounds(self, queries: Array, eps: float, progress: Progress = silent) -> PointwiseBounds:
        """Pointwise brackets. An upper end that is all rounding gives way to the sphere's."""
        ends = self.remedied(queries, eps, progress, upper_too=eps == 0)
        loose = ends.upper[ends.lower < TIGHT * ends.upper]
        floor = if_in_reach(self.kernel.spectrum.floor, len(self.posterior.points), math.inf)
        if eps or not ((floor < loose) & (loose**2 < _ALL_ROUNDING * self.posterior.slack)).any():
            return ends
        l2 = l2_complexity(self.kernel, self._essential, tolerance=1e-2).upper
        anywhere = population_complexity(self.kernel.spectrum, l2).upper * (1 + SPECTRUM_ERROR)
        return PointwiseBounds(ends.lower, np.minimum(ends.upper, anywhere), ends.notes)

    def remedied(
        self, queries: Array, eps: float, progress: Progress = silent, upper_too: bool = False
    ) -> PointwiseBounds:
        """Brackets with the remedies for single points; a lower end at eps = 0 holds for any."""
        lower, upper = self.posterior.bounds(queries, eps, progress)
        loose = np.flatnonzero(lower < TIGHT * upper)
        observed = {(point + 0.0).tobytes() for point in self.posterior.points}
        loose = loose[[(queries[row] + 0.0).tobytes() not in observed for row in loose]]
        if not loose.size:
            return PointwiseBounds(lower, upper)
        if self.stand_in is not self.posterior:
            lower[loose] = np.maximum(lower[loose], self.stand_in.bounds(queries[loose], 0).lower)
            loose = loose[lower[loose] < TIGHT * upper[loose]]
        spectrum = self.kernel.spectrum
        if not loose.size or not spectrum.exact:
            return PointwiseBounds(lower, upper)
        first, skipped = np.split(loose, [affordable_queries(spectrum, self._essential)])
        if first.size:
            exact = extended_bounds(spectrum, self._essential, queries[first], upper_too)
            lower[first] = np.maximum(lower[first], exact.lower)
            upper[first] = np.minimum(upper[first], exact.upper)
        return PointwiseBounds(lower, upper, self._notes(len(first), len(skipped)))

    def _notes(self, done: int, skipped: int) -> tuple[str, ...]:
        if not skipped:
            return ()
        if done:
            reason = (
                f"was used at the first {done:,} queries that needed it, and skipped for size at "
                f"{skipped:,} more. Pass at most {done:,} at a time for their narrowest brackets"
            )
        else:
            reason = (
                f"was skipped for size: {len(self._essential):,} points are too many. A small "
                "eps above 0 also brings the ends together"
            )
        return (f"Both ends hold, but rounding keeps them apart. High precision {reason}.",)


def unresolved_floor(posterior: Posterior, candidates: Array) -> float:
    """A lower bound on the largest power function over the candidates.

    Whatever the m unresolved observations are, they lower the covariance of J candidates by a
    matrix of rank m, so its mean diagonal stays above the sum of all but m eigenvalues over J.
    """
    lost, kernel = posterior.unresolved, posterior.kernel
    count = min(8 * lost + 24, _MAX_PROBES, len(candidates))
    if count <= lost:
        return 0.0
    coordinates = posterior.coordinates(candidates)[:, lost:]
    known = (coordinates / np.sqrt(posterior.eigenvalues[lost:] - posterior.slack)).T
    order = greedy_order(kernel, candidates, count, known)
    covariance = kernel(candidates[order]) - known[:, order].T @ known[:, order]
    # With that slack on the points, J probes need J times it (see the methods page). Twice as
    # much also covers the rounding of the covariance and of its eigenvalues.
    margin = 2 * count * posterior.slack
    sizes = np.unique(np.geomspace(lost + 1, count, 8).round().astype(int))
    variance = max(np.linalg.eigvalsh(covariance[:j, :j])[: j - lost].sum() / j for j in sizes)
    return float(np.sqrt(max(variance - margin, 0.0)))
