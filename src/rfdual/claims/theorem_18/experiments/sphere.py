"""The worst L2 error of approximating the unit ball of F_2 by random neurons on the sphere.

By Theorem 14 it is the L2 I-complexity at the weights. Errors are divided by the features' norm M.
"""

import math
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial import ConvexHull

from rfdual.bracket import Bracket
from rfdual.claims.theorem_18.experiments.atoms import COEFFICIENT_RADIUS
from rfdual.complexity.worst_case import l2_complexity
from rfdual.experiments.types import Arrays
from rfdual.norms import Array
from rfdual.sphere.kernels import SphereKernel
from rfdual.sphere.spectrum import Spectrum

_TOLERANCE = 1e-2


def worst_error(kernel: SphereKernel, weights: Array, radius: float = math.inf) -> Bracket:
    """For coefficients whose root mean square is at most ``radius``; proofs.md derives it."""
    unit = math.sqrt(kernel.spectrum.trace)
    free = l2_complexity(kernel, weights, tol=_TOLERANCE)
    upper, previous, misfit = free.upper, 0.0, free.upper
    while math.isfinite(radius):
        complexity = l2_complexity(kernel, weights, misfit, tol=_TOLERANCE).upper
        upper = max(upper, complexity - radius * previous)
        if complexity <= radius * misfit:
            break
        previous, misfit = misfit, 2 * misfit
    return Bracket(free.lower / unit, upper / unit)


def sphere_errors(
    *, kernel: Any, spectrum: Arrays, sample: Arrays, constrained: bool
) -> pd.DataFrame:
    """Brackets with free coefficients and, if asked, with bounded ones."""
    levels, rows = Spectrum.from_arrays(kernel, spectrum), []
    on_sphere = SphereKernel(levels)
    for repetition, weights in enumerate(sample["points"]):
        for radius in [math.inf, COEFFICIENT_RADIUS] if constrained else [math.inf]:
            error = worst_error(on_sphere, weights, radius)
            rows.append((repetition, len(weights), radius, error.lower, error.upper))
    table = pd.DataFrame(rows, columns=["repetition", "m", "radius", "lower", "upper"])
    return table.assign(trivial=math.sqrt(levels.eigenvalue(1) / levels.trace))


def errors_by_gap(*, spectrum: Arrays, sample: Arrays) -> pd.DataFrame:
    """ReLU's errors at d = 3, beside the measure of the largest two opposite empty caps."""
    kernel, rows = SphereKernel(Spectrum.from_arrays("relu", spectrum)), []
    for repetition, weights in enumerate(sample["points"]):
        # Each facet of the hull cuts off an empty cap, and a cap's measure is half its height.
        gap = 1 + ConvexHull(np.vstack([weights, -weights])).equations[:, -1].max()
        rows.append((repetition, len(weights), gap, worst_error(kernel, weights).upper))
    return pd.DataFrame(rows, columns=["repetition", "m", "gap", "error"])
