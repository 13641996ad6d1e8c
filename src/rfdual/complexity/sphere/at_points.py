"""Tighter pointwise brackets on the sphere, where the Gram matrix is singular.

A ridge keeps upper bounds valid, but a lower bound must respect every observation. So the problem
is replaced by one that has the same value or a smaller one, and is better conditioned.
"""

import math
from functools import cached_property

import numpy as np

from rfdual.complexity.pointwise.greedy import greedy_order
from rfdual.complexity.pointwise.posterior import TIGHT, PointwiseBounds, Posterior
from rfdual.complexity.pointwise.precise import PreciseSolver, skipped_note
from rfdual.complexity.sphere.antipodes import essential_points, without_polynomial_part
from rfdual.complexity.sphere.l2 import l2_complexity
from rfdual.complexity.sphere.population import population_complexity
from rfdual.complexity.sphere.series import SPECTRUM_ERROR, SeriesKernel, if_in_reach
from rfdual.expansions.harmonics import multiplicity
from rfdual.norms import Array
from rfdual.sphere.kernels import SphereKernel

_CAPS = (1e8, 1e5, 1e2)  # in units of eigenvalue n + 1
_MAX_DEGREE = 256
_MAX_PRECISE_DEGREE = 96
_MAX_PRECISE_WORK = 2e7  # a few seconds
_MAX_PROBES = 2048
_ROUNDING_LEVEL = 1e3  # times the slack; a smaller variance may be all rounding


class SphereDesign:
    """A sphere kernel and its posterior at unit vectors."""

    def __init__(self, kernel: SphereKernel, posterior: Posterior) -> None:
        self.kernel, self.posterior = kernel, posterior

    @cached_property
    def _essential(self) -> Array:
        return essential_points(self.kernel.spectrum, self.posterior.points)

    @cached_property
    def best_conditioned(self) -> Posterior:
        """The best-conditioned posterior whose lower bounds at eps = 0 hold for this design."""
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

    def tightened(self, queries: Array, bounds: PointwiseBounds, eps: float) -> PointwiseBounds:
        """``refined``, and at eps = 0 the whole sphere's upper bound where that is smaller."""
        bounds = self.refined(queries, bounds, upper_too=eps == 0)
        wide = bounds.upper[bounds.lower < TIGHT * bounds.upper]
        floor = if_in_reach(self.kernel.spectrum.floor, len(self.posterior.points), math.inf)
        if eps or not ((floor < wide) & (wide**2 < _ROUNDING_LEVEL * self.posterior.slack)).any():
            return bounds
        l2 = l2_complexity(self.kernel, self._essential, tolerance=1e-2).upper
        anywhere = population_complexity(self.kernel.spectrum, l2).upper * (1 + SPECTRUM_ERROR)
        return PointwiseBounds(bounds.lower, np.minimum(bounds.upper, anywhere), bounds.notes)

    def refined(
        self, queries: Array, bounds: PointwiseBounds, upper_too: bool = False
    ) -> PointwiseBounds:
        """``bounds``, with the wide ones computed again. A lower bound at eps = 0 holds for any."""
        lower, upper = bounds.lower.copy(), bounds.upper.copy()
        wide = self.posterior.wide_rows(queries, bounds)
        if wide.size and self.best_conditioned is not self.posterior:
            found = self.best_conditioned.bounds(queries[wide], 0).lower
            lower[wide] = np.maximum(lower[wide], found)
            wide = wide[lower[wide] < TIGHT * upper[wide]]
        spectrum = self.kernel.spectrum
        if not wide.size:
            return PointwiseBounds(lower, upper)
        if not spectrum.exact:
            return PointwiseBounds(lower, upper, bounds.notes)

        # A relative error in the eigenvalues moves the power function by no more than that,
        # however singular the matrix. So only the series and the solve need more digits.
        size, dim = self._essential.shape
        tail = if_in_reach(spectrum.tail, size, 0.0)
        degree = spectrum.degree_for(1e-16 * tail, _MAX_PRECISE_DEGREE)
        affordable = _MAX_PRECISE_WORK / (size * (size + 2 * dim + 6 * degree)) - size / 2
        first, skipped = np.split(wide, [max(int(affordable), 0)])
        series = SeriesKernel(spectrum.masses(degree), dim)
        solver = PreciseSolver(series, self._essential)
        notes = skipped_note(len(first), len(skipped), size)
        if sum(multiplicity(dim, int(k)) for k in np.flatnonzero(series.coefficients)) > size:
            precise = solver.bounds(queries[first])  # with no more harmonics it would prove 0
            lower[first] = np.maximum(lower[first], precise.lower * (1 - SPECTRUM_ERROR))
            notes += precise.notes
        if upper_too:
            # The later degrees add a positive semidefinite matrix below this ridge. It is never
            # 0, so that a kernel of finite rank can be solved too.
            ridge = (size + 1) * (spectrum.mass_beyond(degree) or 1e-40 * spectrum.trace)
            found = solver.with_ridge(ridge).bounds(queries[first]).upper * (1 + SPECTRUM_ERROR)
            upper[first] = np.minimum(upper[first], found)
        return PointwiseBounds(lower, upper, notes)


def unresolved_floor(posterior: Posterior, candidates: Array) -> float:
    """A lower bound on the largest power function over the candidates.

    Whatever the m unresolved observations are, they lower the covariance of J candidates by a
    matrix of rank m, so its mean diagonal stays above the sum of all but m eigenvalues over J.
    """
    hidden, kernel = posterior.unresolved, posterior.kernel
    count = min(8 * hidden + 24, _MAX_PROBES, len(candidates))
    if count <= hidden:
        return 0.0
    coordinates = posterior.coordinates(candidates)[:, hidden:]
    known = (coordinates / np.sqrt(posterior.eigenvalues[hidden:] - posterior.slack)).T
    order = greedy_order(kernel, candidates, count, known)
    covariance = kernel(candidates[order]) - known[:, order].T @ known[:, order]
    # With that slack on the points, J probes need J times it (docs/methods/rounding.md). Twice as
    # much also covers the rounding of the covariance and of its eigenvalues.
    margin = 2 * count * posterior.slack
    sizes = np.unique(np.geomspace(hidden + 1, count, 8).round().astype(int))
    variance = max(np.linalg.eigvalsh(covariance[:j, :j])[: j - hidden].sum() / j for j in sizes)
    return float(np.sqrt(max(variance - margin, 0.0)))
