"""Noiseless samples for a given uniform error, with unit weights and with weights of norm √d."""

import math
from itertools import product

import numpy as np
import pandas as pd
from numpy.polynomial.hermite_e import hermevander

from rfdual.complexity.explicit_bounds import covariance_level
from rfdual.complexity.sphere.population import population_complexity
from rfdual.complexity.sphere.sample_sizes import necessary_samples, sufficient_samples
from rfdual.sphere.activations import get_activation, scaled_activation
from rfdual.sphere.harmonics import multiplicity
from rfdual.sphere.spectrum import Spectrum

_HERMITE_DEGREE = 60
_HERMITE_SLACK = 1.3  # at d = 1000, the mass of degree k is off its limit by about k²/d


def samples_needed(
    *, name: str, scaled: bool, dims: list[int], accuracies: list[float], delta: float
) -> pd.DataFrame:
    """log10 of the necessary n for a uniform error of accuracy · √κ.

    A smooth activation with unit weights also gets a sufficient n, and ``guaranteed``, the
    relative error that this n is proved to give.
    """
    rows = []
    for dim in dims:
        spectrum = Spectrum(scaled_activation(name, math.sqrt(dim)) if scaled else name, dim)
        root = math.sqrt(spectrum.trace)
        for accuracy in accuracies:
            row: dict[str, object] = {
                "activation": name,
                "weights": "sqrt_d" if scaled else "unit",
                "dim": dim,
            }
            necessary = necessary_samples(spectrum, accuracy * root)
            row |= {"accuracy": accuracy, "log10_necessary": math.log10(necessary)}
            if name != "relu" and not scaled:
                n = sufficient_samples(spectrum, accuracy * root, delta)
                l2 = math.sqrt(covariance_level(int(n), delta, root))
                guaranteed = population_complexity(spectrum, l2).upper / root
                row |= {"log10_sufficient": math.log10(n), "guaranteed": guaranteed}
            rows.append(row)
    return pd.DataFrame(rows)


def gaussian_limit(*, names: list[str], dim: int, accuracy: float) -> pd.DataFrame:
    """The necessary n with weights of norm √d, from Hermite coefficients and no spectrum.

    For large d the input of a neuron is a standard normal variable, and the mass of each degree
    tends to the square of the activation's Hermite coefficient.
    """
    grid = np.linspace(-20, 20, 2001)
    weights = np.exp(-(grid**2) / 2) / np.exp(-(grid**2) / 2).sum()
    norms = np.sqrt([float(math.factorial(k)) for k in range(_HERMITE_DEGREE + 1)])
    basis = hermevander(grid, _HERMITE_DEGREE) / norms
    counts = np.array([float(multiplicity(dim, k)) for k in range(_HERMITE_DEGREE + 1)])
    rows = []
    for name, slack in product(names, (_HERMITE_SLACK, 1 / _HERMITE_SLACK)):
        values = get_activation(name)(grid)
        shares = ((weights * values) @ basis) ** 2 / (weights @ values**2)
        present = shares > 1e-20
        ranks = np.interp(
            1 - slack * accuracy**2, np.cumsum(shares[present]), np.cumsum(counts[present])
        )
        rows.append((name, dim, accuracy, math.log10(ranks)))
    return pd.DataFrame(rows, columns=["activation", "dim", "accuracy", "log10_limit"])
