"""The parts of Theorem 22 that need only a spectrum."""

import math

import numpy as np
import pandas as pd

from rfdual.complexity.sphere.population import population_complexity
from rfdual.experiments.types import Arrays
from rfdual.experiments.uniform_bound import sup_norm_bound, uniform_error_bound
from rfdual.sphere.activations import Activation
from rfdual.sphere.harmonics import legendre, multiplicity
from rfdual.sphere.spectrum import Spectrum

_FAR_DEGREE = 400  # the rate is followed until the best m is near this degree
_NODES = 200


def pointwise_inequality(*, activation: Activation, spectrum: Arrays) -> pd.DataFrame:
    """The exact largest sup norm at each L2 norm ``eps``, beside its bound."""
    levels = Spectrum.from_arrays(activation, spectrum)
    root, rows = math.sqrt(levels.trace), []
    for relative_eps in np.logspace(-5, 0, 11):
        exact = population_complexity(levels, relative_eps * root)
        bound = sup_norm_bound(levels, 1.0, relative_eps * root)
        rows.append((relative_eps, exact.lower, exact.upper, bound, root))
    return pd.DataFrame(rows, columns=["relative_eps", "lower", "upper", "bound", "trivial"])


def relu_rate(*, dim: int, noise: float, delta: float) -> pd.DataFrame:
    """The explicit bound for ReLU far beyond any simulation, and the exponent of eq. 35."""
    spectrum, beta = Spectrum("relu", dim), 1.5 / (dim - 1)
    far_count = multiplicity(dim + 1, _FAR_DEGREE)  # all harmonics up to that degree
    decades = 2 * (2 * beta + 1) * math.log10(far_count)
    sizes = 10 ** np.linspace(2, decades, 25)
    return pd.DataFrame(
        {
            "n": sizes,
            "bound": [uniform_error_bound(spectrum, int(n), noise, delta) for n in sizes],
            "exponent": -beta / (2 * (2 * beta + 1)),
            "trivial": 2 * math.sqrt(spectrum.trace),
        }
    )


def relu_projections(*, dim: int, max_degree: int) -> pd.DataFrame:
    """Lemma 36 by least squares on a grid, beside the sums that the spectrum predicts.

    A neuron is zonal, so only the zonal harmonic of each degree takes part in its best fit.
    """
    nodes, weights = np.polynomial.legendre.leggauss(_NODES)
    angles = np.concatenate([nodes + 1, nodes + 3]) * math.pi / 4  # the kink lies between halves
    weights = np.tile(weights, 2) * np.sin(angles) ** (dim - 2)
    roots = np.sqrt(weights / weights.sum())
    neuron = roots * np.maximum(np.cos(angles), 0)
    basis = (legendre(dim, max_degree, np.cos(angles)) * roots).T
    basis /= np.linalg.norm(basis, axis=0)

    spectrum = Spectrum("relu", dim)
    eigenvalues = spectrum.eigenvalues(max_degree)
    counts = np.array([float(multiplicity(dim, k)) for k in range(max_degree + 1)])
    inverse = np.divide(1, eigenvalues, out=np.zeros_like(counts), where=eigenvalues > 0)
    rows = []
    for degree in range(1, max_degree + 1):
        row = {"degree": degree, "tail": spectrum.mass_beyond(degree)}
        for first, suffix in ((0, ""), (1, "_printed")):
            used = slice(first, degree + 1)
            fit = np.linalg.lstsq(basis[:, used], neuron)[0]
            row["residual" + suffix] = np.sum((neuron - basis[:, used] @ fit) ** 2)
            row["norm" + suffix] = fit**2 @ inverse[used]
        row["count"] = counts[: degree + 1] @ (eigenvalues[: degree + 1] > 0)
        rows.append(row | {"count_printed": counts[1 : degree + 1].sum()})
    return pd.DataFrame(rows)
