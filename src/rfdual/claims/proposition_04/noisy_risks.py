"""Minimax risks under Gaussian noise, and the I-complexities of Proposition 4."""

import math
from itertools import product

import pandas as pd

from rfdual.claims.proposition_04.bounded_mean import bounded_mean_minimax
from rfdual.complexity.sphere.population import population_complexity
from rfdual.experiments.types import Arrays
from rfdual.finite.estimation import i_complexity
from rfdual.finite.model import FiniteModel
from rfdual.sphere.activations import Activation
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
