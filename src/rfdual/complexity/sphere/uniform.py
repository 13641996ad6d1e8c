"""A two-sided bound on the worst-case error over the whole sphere."""

import math
from typing import NamedTuple

import numpy as np

from rfdual.bracket import Bracket
from rfdual.complexity.pointwise.gram import Progress, distinct_rows, silent
from rfdual.complexity.pointwise.posterior import TIGHT, Posterior
from rfdual.complexity.results import UniformComplexity
from rfdual.complexity.sphere.ascent import worst_points
from rfdual.complexity.sphere.at_points import SphereDesign, unresolved_floor
from rfdual.complexity.sphere.cholesky_search import search_noiseless, search_with_misfit
from rfdual.complexity.sphere.l2 import l2_complexity
from rfdual.complexity.sphere.population import population_complexity
from rfdual.complexity.sphere.quartic import quartic_upper
from rfdual.complexity.sphere.series import SPECTRUM_ERROR, if_in_reach
from rfdual.norms import Array
from rfdual.sphere.kernels import SphereKernel
from rfdual.threads import threads_for

CHOLESKY_MIN_POINTS = 600  # at eps > 0; with fewer, an eigenbasis is as fast


class _SearchResult(NamedTuple):
    point: Array
    attained: float
    lower: float
    notes: tuple[str, ...] = ()


@threads_for("scipy")
def uniform_complexity(
    kernel: SphereKernel,
    points: Array,
    eps: float,
    rng: np.random.Generator,
    progress: Progress,
) -> UniformComplexity:
    """The largest |f(x)| over RKHS norm <= 1 and misfit <= eps, for checked unit vectors."""
    spectrum, distinct = kernel.spectrum, distinct_rows(points)[0]
    eps = min(eps, math.sqrt(spectrum.trace))  # every f in the ball is below this
    l2 = l2_complexity(kernel, points, eps, progress=progress)
    upper = population_complexity(spectrum, l2.upper).upper * (1 + SPECTRUM_ERROR)
    upper = quartic_upper(kernel, points, eps, upper)

    progress("worst point", 0.0)
    by_cholesky = None
    if eps == 0:
        by_cholesky = search_noiseless(kernel, distinct, rng, progress)
    elif len(distinct) >= CHOLESKY_MIN_POINTS:
        by_cholesky = search_with_misfit(kernel, points, eps, rng, progress)
    if by_cholesky:
        found = _SearchResult(*by_cholesky, lower=by_cholesky[1])
    else:
        design = SphereDesign(kernel, Posterior(kernel, points))
        found = _eigenbasis_search(design, eps, rng, progress)
    progress("worst point", 1.0)

    distinct_floor = if_in_reach(spectrum.floor, len(distinct), 0.0)
    floor = if_in_reach(spectrum.floor, len(points), math.nan)
    bracket = Bracket(max(found.lower, l2.lower, distinct_floor), upper)
    notes = found.notes
    if math.isnan(floor):
        notes += (f"The floor is not computed: too few eigenvalues of {kernel.name} are known.",)
    return UniformComplexity(bracket, found.point.copy(), float(found.attained), l2, floor, notes)


def _eigenbasis_search(
    design: SphereDesign, eps: float, rng: np.random.Generator, progress: Progress
) -> _SearchResult:
    candidates = _climb(design.posterior, eps, rng, progress)
    worst = candidates[0]
    lower, upper = (side[0] for side in design.posterior.bounds(candidates[:1], eps))
    if lower >= TIGHT * upper:
        return _SearchResult(worst, lower, lower)
    if design.best_conditioned is not design.posterior:
        candidates = _climb(design.best_conditioned, 0.0, rng, silent)
    finalists = np.stack([worst, candidates[0]])
    bounds = design.refined(finalists, design.posterior.bounds(finalists, eps))
    attained = bounds.lower.max()
    lower = max(attained, unresolved_floor(design.best_conditioned, candidates))
    return _SearchResult(finalists[np.argmax(bounds.lower)], attained, lower, bounds.notes)


def _climb(posterior: Posterior, eps: float, rng: np.random.Generator, progress: Progress) -> Array:
    return worst_points(posterior, lambda x: posterior.bounds(x, eps).upper, eps, rng, progress)
