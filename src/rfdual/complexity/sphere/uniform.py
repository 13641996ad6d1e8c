"""A two-sided bound on the worst-case error over the whole sphere."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from rfdual.bracket import Bracket
from rfdual.complexity.pointwise.gram import Progress, as_tolerance, silent
from rfdual.complexity.sphere.ascent import worst_points
from rfdual.complexity.sphere.l2 import l2_complexity
from rfdual.complexity.sphere.population import population_complexity
from rfdual.complexity.sphere.quartic import quartic_upper
from rfdual.complexity.sphere.series import SPECTRUM_ERROR, if_in_reach, unit_points
from rfdual.complexity.sphere.singular import TIGHT, SphereDesign, unresolved_floor
from rfdual.norms import Array
from rfdual.sphere.kernels import SphereKernel


@dataclass(frozen=True, eq=False)
class UniformComplexity:
    """The largest |f(x)| over the sphere, the unit ball and the functions that fit the points.

    Attributes:
        bracket: Holds that value.
        worst_point: (dim,), the best point that the search found.
        attained: The lower end at ``worst_point``, which ``pointwise_complexity`` rechecks.
            ``bracket.lower`` is larger only where rounding hides the value at single points.
        l2: The L2 complexity, from which the upper end usually comes.
        floor: Lambda(n), a lower bound for any n points. NaN if the spectrum of a user's own
            activation is not known that far.
    """

    bracket: Bracket
    worst_point: Array
    attained: float
    l2: Bracket
    floor: float


def uniform_complexity(
    kernel: SphereKernel,
    points: ArrayLike,
    eps: float = 0.0,
    rng: np.random.Generator | int = 0,
    progress: Progress | None = None,
) -> UniformComplexity:
    """Bracket sup |f(x)| over all x on the sphere, RKHS norm <= 1 and empirical norm <= eps.

    Args:
        kernel: The kernel of an activation on the sphere.
        points: (n, dim) unit vectors. Repeats are allowed.
        eps: The bound on the root mean square of f over the points.
        rng: Seeds the search for the worst point. The upper end does not depend on it.
        progress: Called with a stage's name and the fraction done.
    """
    spectrum, eps, progress = kernel.spectrum, as_tolerance(eps), progress or silent
    points = unit_points(points, "points", spectrum.dim)
    eps = min(eps, math.sqrt(spectrum.trace))  # every f in the ball is below this
    l2 = l2_complexity(kernel, points, eps, progress=progress)
    upper = population_complexity(spectrum, l2.upper).upper * (1 + SPECTRUM_ERROR)
    upper = quartic_upper(kernel, points, eps, upper)

    progress("worst point", 0.0)
    design, rng = SphereDesign(kernel, points), np.random.default_rng(rng)
    candidates = worst_points(design.posterior, eps, rng, progress)
    lower, at_most = (end[0] for end in design.posterior.bounds(candidates[:1], eps))
    worst, attained = candidates[0], lower
    if lower < TIGHT * at_most:
        if design.stand_in is not design.posterior:
            candidates = worst_points(design.stand_in, 0.0, rng, silent)
        finalists = np.stack([worst, candidates[0]])
        ends = design.bounds(finalists, eps).lower
        worst, attained = finalists[np.argmax(ends)], ends.max()
        lower = max(attained, unresolved_floor(design.stand_in, candidates))
    progress("worst point", 1.0)

    distinct_floor = if_in_reach(spectrum.floor, len(design.posterior.points), 0.0)
    floor = if_in_reach(spectrum.floor, len(points), math.nan)
    bracket = Bracket(max(lower, l2.lower, distinct_floor), upper)
    return UniformComplexity(bracket, worst.copy(), float(attained), l2, floor)
