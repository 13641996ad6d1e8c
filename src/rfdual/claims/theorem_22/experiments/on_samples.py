"""Lemma 38: how large a function of the unit ball can be if it is small on a given sample."""

import math
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import brentq

from rfdual.complexity.worst_case import uniform_complexity
from rfdual.experiments.fits.bounds import sup_norm_bound
from rfdual.experiments.fits.hard_targets import NoisyLevels
from rfdual.experiments.types import Arrays
from rfdual.sphere.kernels import SphereKernel
from rfdual.sphere.spectrum import Spectrum

_RELATIVE_EPS = 0.01


def spectral_level(spectrum: Spectrum, n: int, delta: float) -> float:
    """A c for which the covariance inequality of proofs.md holds with probability 1 - delta."""
    least = 1e-6 * spectrum.trace
    levels = NoisyLevels.of(spectrum, least)

    def excess(log_level: float) -> float:
        learnt = levels.degrees_of_freedom(math.exp(log_level))
        return math.log(8 * learnt / delta) - n / (8 * learnt + 4 / 3)

    if excess(math.log(least)) <= 0:
        return least
    return math.exp(brentq(excess, math.log(least), math.log(8 * spectrum.trace / delta)))


def worst_case_gap(
    *, kernel: Any, delta: float, spectrum: Arrays, sample: Arrays, rng: np.random.Generator
) -> pd.DataFrame:
    """The tallest function of the ball that is within ε of 0 on the sample, and its bound."""
    levels, (points,) = Spectrum.from_arrays(kernel, spectrum), sample["points"]
    root = math.sqrt(levels.trace)
    eps, level = _RELATIVE_EPS * root, spectral_level(levels, len(points), delta)
    tallest = uniform_complexity(SphereKernel(levels), points, eps, rng).bracket
    bound = sup_norm_bound(levels, 1.0, math.sqrt(2 * eps**2 + level))
    row = {"lower": tallest.lower, "upper": tallest.upper, "bound": bound, "zero_error": root}
    return pd.DataFrame([row])
