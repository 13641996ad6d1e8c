"""What smoothness buys in uniform learning: derivatives, guarantees and sample sizes across d."""

import math
from itertools import product

import numpy as np
import pandas as pd

from rfdual.claims.corollary_26.derivatives import derivative_peak
from rfdual.complexity.explicit_bounds import covariance_level
from rfdual.complexity.sphere.population import population_complexity
from rfdual.complexity.sphere.sample_sizes import necessary_samples, sufficient_samples
from rfdual.experiments.uniform_bound import training_error_bound
from rfdual.sphere.activations import get_activation, relu_power
from rfdual.sphere.spectrum import Spectrum


def derivative_peaks(*, names: list[str], max_order: int) -> pd.DataFrame:
    """Brackets on B_k / k!."""
    rows = []
    for name, order in product(names, range(1, max_order + 1)):
        peak, factorial = derivative_peak(name, order), math.factorial(order)
        rows.append((name, order, peak.lower / factorial, peak.upper / factorial))
    return pd.DataFrame(rows, columns=["activation", "order", "lower", "upper"])


def _l2_guarantee(trace: float, n: int, noise: float, delta: float) -> float:
    training = training_error_bound(trace, n, noise, delta)
    return math.sqrt(2 * training**2 + 4 * covariance_level(n, delta, math.sqrt(trace)))


def guarantees(
    *, names: list[str], dims: list[int], sizes: list[int], noise: float, delta: float
) -> pd.DataFrame:
    """The largest uniform error that least squares on the ball can have, but with chance 2 delta.

    Its error has RKHS norm at most 2 and a guaranteed L² norm, so twice a population complexity
    bounds it. ``l2_for_all_dims`` is that L² norm with max σ² in place of κ(1).
    """
    rows = []
    for name, dim in product(names, dims):
        spectrum = Spectrum(name, dim)
        ceiling = float(np.max(spectrum.activation(np.linspace(-1, 1, 201)) ** 2))
        for n in sizes:
            l2, for_all = (_l2_guarantee(k, n, noise, delta) for k in (spectrum.trace, ceiling))
            half = population_complexity(spectrum, l2 / 2)
            rows.append(
                {
                    "activation": name,
                    "dim": dim,
                    "n": float(n),
                    "lower": 2 * half.lower,
                    "upper": 2 * half.upper,
                    "l2_for_all_dims": for_all,
                    "trivial": 2 * math.sqrt(spectrum.trace),
                }
            )
    return pd.DataFrame(rows)


def samples_needed(
    *, names: list[str], dims: list[int], accuracies: list[float], delta: float
) -> pd.DataFrame:
    """log10 of the necessary and sufficient n for a uniform error of accuracy · √κ(1).

    Powers of ReLU get no sufficient n: it would pass the range of doubles.
    """
    rows = []
    for name, dim in product(names, dims):
        spectrum, smooth = Spectrum(name, dim), relu_power(get_activation(name)) is None
        for accuracy in accuracies:
            error = accuracy * math.sqrt(spectrum.trace)
            necessary = necessary_samples(spectrum, error)
            sufficient = sufficient_samples(spectrum, error, delta) if smooth else math.nan
            rows.append((name, dim, accuracy, delta, math.log10(necessary), math.log10(sufficient)))
    columns = ["activation", "dim", "accuracy", "delta", "log10_necessary", "log10_sufficient"]
    return pd.DataFrame(rows, columns=columns)
