"""Minimax risks under Gaussian noise, and the I-complexities of Proposition 4."""

import math
from itertools import product

import numpy as np
import pandas as pd

from rfdual.claims.proposition_04.bounded_mean import bayes_risk, bounded_mean_minimax
from rfdual.complexity.sphere.population import population_complexity
from rfdual.experiments.types import Arrays
from rfdual.finite.estimation import i_complexity
from rfdual.finite.model import FiniteModel
from rfdual.sphere.sources import Source
from rfdual.sphere.spectrum import Spectrum

_DEGREE = 4096


def constant_functions(*, deviations: list[float]) -> pd.DataFrame:
    """The minimax risk and the I-complexity of the constants, at each noise / sqrt(n).

    ``best_pair`` is the largest Bayes risk of a prior on two opposite constants.
    """
    rows, halves = [], np.full(2, 0.5)
    for deviation in deviations:
        risk = bounded_mean_minimax(deviation)
        value = i_complexity(FiniteModel([[1.0]]), 2, math.inf, eps=deviation)
        sizes = np.linspace(0.04, 1, 25) * min(1, 2 * deviation)
        pair = max(bayes_risk(np.array([-size, size]), halves, deviation) for size in sizes)
        rows.append((deviation, risk.lower, risk.upper, value.lower, value.upper, pair))
    columns = ["deviation", "risk_lower", "risk_upper", "lower", "upper", "best_pair"]
    return pd.DataFrame(rows, columns=columns)


def population_variance(spectrum: Spectrum, ridge: float) -> tuple[float, float]:
    """Both ends of the sum of N_k t_k μ / (t_k + μ) at μ = ``ridge``."""
    degree = spectrum.degree_for(0.0, _DEGREE)
    known = float(spectrum.masses(degree) @ (ridge / (spectrum.eigenvalues(degree) + ridge)))
    beyond = spectrum.mass_beyond(degree)
    return known + beyond * ridge / (spectrum.largest_beyond(degree) + ridge), known + beyond


def noisy_complexities(
    *, kernel: Source, sizes: list[int], noises: list[float], spectrum: Arrays
) -> pd.DataFrame:
    """The population I-complexity at noise / sqrt(n), and the range of the mean posterior variance.

    Everything is in units in which the trace is 1.
    """
    levels = Spectrum.from_arrays(kernel, spectrum)
    trace, root, rows = levels.trace, math.sqrt(levels.trace), []
    for n, noise in product(sizes, noises):
        value = population_complexity(levels, noise * root / math.sqrt(n))
        least = population_variance(levels, trace * noise**2 / n)
        most = population_variance(levels, trace * (noise**2 + 1) / n)[1]
        variances = (variance / trace for variance in (*least, most))
        rows.append((n, noise, value.lower / root, value.upper / root, *variances))
    columns = ["n", "noise", "lower", "upper", "least_variance", "least_upper", "most_variance"]
    return pd.DataFrame(rows, columns=columns)
