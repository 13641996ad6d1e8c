"""The risk of a good kernel estimator under noise, beside the lower bounds on it."""

import math

import numpy as np
import pandas as pd
from scipy.special import erf

from rfdual.complexity.population import population_complexity
from rfdual.complexity.series import SeriesKernel, if_in_reach
from rfdual.estimators.kernel_fit import KernelFit
from rfdual.experiments.types import Arrays
from rfdual.norms import Array
from rfdual.sphere.activations import Activation
from rfdual.sphere.kernels import SphereKernel
from rfdual.sphere.sampling import sample_sphere
from rfdual.sphere.spectrum import Spectrum

_POLES = 128
_MAX_DEGREE = 256


def ridge_risk(
    *,
    activation: Activation,
    noises: list[float],
    spectrum: Arrays,
    sample: Arrays,
    rng: np.random.Generator,
) -> pd.DataFrame:
    """A lower end of the worst-case uniform risk of ridge regression, for each design and noise.

    The target is a fixed bump of RKHS norm 1, and the error is read at its peak. The mean over
    the noise is exact. Turning the bump to random poles is the same as drawing the design again.
    """
    levels = Spectrum.from_arrays(activation, spectrum)
    kernel, rows = SphereKernel(levels), []
    for repetition, points in enumerate(sample["points"]):
        n, fit = len(points), KernelFit(kernel(points))
        floor = if_in_reach(levels.floor, n, math.nan)
        poles = sample_sphere(_POLES, levels.dim, rng)
        sections = kernel(poles, points)
        for noise in noises:
            bump = _bump(levels, noise**2 + np.nan_to_num(floor) ** 2, n)
            # The fit's value at a pole is these weights times the labels.
            weights = np.stack([fit.ridge(section, noise**2 / n) for section in sections])
            bias = bump.diag(poles) - np.vecdot(weights, bump(poles, points))
            risk = _mean_size(bias, noise * np.linalg.norm(weights, axis=1)).mean()
            population = population_complexity(levels, noise / math.sqrt(n))
            rows.append(
                {
                    "repetition": repetition,
                    "noise": noise,
                    "risk": risk,
                    "population_lower": population.lower,
                    "population_upper": population.upper,
                    "floor": floor,
                    "trivial": math.sqrt(levels.trace),
                }
            )
    return pd.DataFrame(rows)


def _bump(spectrum: Spectrum, variance: float, n: int) -> SeriesKernel:
    """The unit-norm zonal function whose peak n samples of this variance underestimate most."""
    degree = spectrum.degree_for(1e-3 * min(variance, spectrum.trace) / n, _MAX_DEGREE)
    masses = spectrum.masses(degree)
    shrinkage = variance / (n * spectrum.eigenvalues(degree) + variance)
    return SeriesKernel(masses * shrinkage / math.sqrt(masses @ shrinkage**2), spectrum.dim)


def _mean_size(mean: Array, deviation: Array) -> Array:
    """E|Z| for a normal Z."""
    ratio = mean / (math.sqrt(2) * deviation)
    return deviation * math.sqrt(2 / math.pi) * np.exp(-(ratio**2)) + mean * erf(ratio)
