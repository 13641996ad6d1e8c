"""Risks under Gaussian noise against the I-complexity: Proposition 4."""

import math
from itertools import product

import numpy as np
import pandas as pd

from rfdual.complexity.bounded_mean import bounded_mean_minimax
from rfdual.complexity.population import population_complexity
from rfdual.complexity.ridge_risk import point_risks
from rfdual.estimators.kernel_fit import KernelFit
from rfdual.experiments.types import Arrays
from rfdual.finite.estimation import i_complexity
from rfdual.finite.model import FiniteModel
from rfdual.sphere.activations import Activation
from rfdual.sphere.kernels import SphereKernel
from rfdual.sphere.sampling import sample_sphere
from rfdual.sphere.spectrum import Spectrum


def constant_functions(*, deviations: list[float]) -> pd.DataFrame:
    """The minimax risk and the I-complexity of the constants, at each noise / sqrt(n)."""
    rows = []
    for deviation in deviations:
        risk = bounded_mean_minimax(deviation)
        value = i_complexity(FiniteModel([[1.0]]), 2, math.inf, eps=deviation)
        rows.append((deviation, risk.lower, risk.upper, value.lower, value.upper))
    return pd.DataFrame(rows, columns=["deviation", "risk_lower", "risk_upper", "lower", "upper"])


def noisy_complexities(
    *, activation: Activation, sizes: list[int], noises: list[float], spectrum: Arrays
) -> pd.DataFrame:
    """The population uniform I-complexity at noise / sqrt(n); all in units of sqrt(trace)."""
    levels = Spectrum.from_arrays(activation, spectrum)
    root, rows = math.sqrt(levels.trace), []
    for n, noise in product(sizes, noises):
        value = population_complexity(levels, noise * root / math.sqrt(n))
        rows.append((n, noise, value.lower / root, value.upper / root))
    return pd.DataFrame(rows, columns=["n", "noise", "lower", "upper"])


def ridge_risks(
    *,
    activation: Activation,
    sizes: list[int],
    noises: list[float],
    probes: int,
    spectrum: Arrays,
    sample: Arrays,
    rng: np.random.Generator,
) -> pd.DataFrame:
    """Ridge regression's risk at a point, in units of sqrt(trace), for the first n of each design.

    Every point of the sphere has the same risk over random designs, so the mean over several
    probes only lowers the variance.
    """
    kernel = SphereKernel(Spectrum.from_arrays(activation, spectrum))
    root, rows = math.sqrt(kernel.spectrum.trace), []
    for (repetition, design), n in product(enumerate(sample["points"]), sizes):
        points, queries = design[:n], sample_sphere(probes, kernel.spectrum.dim, rng)
        gram, sections = kernel(points), kernel(queries, points)
        fit = KernelFit(gram)
        for noise in noises:
            # This penalty minimises the worst-case mean squared error among linear estimators.
            weights = np.array([fit.ridge(row, (noise * root) ** 2 / n) for row in sections])
            risks = point_risks(kernel, points, gram, queries, weights, noise * root)
            rows.append((repetition, n, noise, *(risk.mean() / root for risk in risks)))
    return pd.DataFrame(rows, columns=["repetition", "n", "noise", "hard_target", "worst_target"])
