"""What choosing the neurons buys, when the target is one neuron along the first axis.

Of each sample, the first m points are the random weights and the rest are inputs. Errors are exact
L2 distances on the sphere, in units of the target's norm.
"""

import bisect
import math
from typing import Any

import numpy as np
import pandas as pd

from rfdual.complexity.worst_case import pointwise_complexity
from rfdual.estimators.conditional_gradient import fit_barron_ball
from rfdual.estimators.lp_ball import solve_lp_path
from rfdual.experiments.types import Arrays
from rfdual.norms import Array
from rfdual.sphere.activations import Activation
from rfdual.sphere.harmonics import legendre, multiplicity
from rfdual.sphere.kernels import SphereKernel
from rfdual.sphere.spectrum import Spectrum

_RADII = np.geomspace(1, 1e3, 13)
_SEARCH: dict[str, Any] = {"max_steps": 100, "n_starts": 8}
_FLOOR_STEP, _FLOOR_STEPS = 1.05, 14_000  # widths tried for the floor: up to about 1e296


def _error(kernel: SphereKernel, weights: Array, coefficients: Array) -> float:
    neurons = np.vstack([np.eye(1, kernel.spectrum.dim), weights])
    difference = np.append(-1.0, coefficients)
    squared = difference @ kernel(neurons) @ difference / kernel.spectrum.trace
    # The terms cancel, so an error below their rounding is reported as that rounding.
    return math.sqrt(max(squared, np.finfo(float).eps * np.abs(difference).sum() ** 2))


def _features_needed(spectrum: Spectrum, error: float) -> float:
    """A number of fixed functions that, by Lemma 33, is still too few for this relative error."""
    level = error * math.sqrt(spectrum.trace)

    def enough(step: int) -> bool:
        return spectrum.floor(int(_FLOOR_STEP**step)) <= level

    reach = 1
    while reach < _FLOOR_STEPS and not enough(reach):
        reach = min(2 * reach, _FLOOR_STEPS)
    return float(int(_FLOOR_STEP ** (bisect.bisect_left(range(reach), True, key=enough) - 1)))


def _relu_floor(dim: int, m: int) -> float:
    """Lambda(m) over the neuron's norm, by a quadrature that shares nothing with ``Spectrum``."""
    nodes, weights = np.polynomial.legendre.leggauss(400)
    angles = np.pi / 4 * (1 + nodes)  # the half of the sphere where the neuron is not 0
    density = weights * np.sin(angles) ** (dim - 2)
    density /= 2 * density.sum()
    degrees = range(2 * math.isqrt(m) + 3)  # they hold m eigenvalues that are not 0
    eigenvalues = (legendre(dim, degrees[-1], np.cos(angles)) @ (density * np.cos(angles))) ** 2
    counts = [min(multiplicity(dim, k), m) for k in degrees]
    largest = np.sort(np.repeat(eigenvalues, counts))[-m:]
    return math.sqrt(1 - 2 * dim * largest.sum())


def fit_single_neuron(
    *,
    rng: np.random.Generator,
    activation: Activation,
    spectrum: Arrays,
    sample: Arrays,
    m: int,
    noise: float,
) -> pd.DataFrame:
    """Both estimators on the same data. Random features get the radius of least true error."""
    kernel = SphereKernel(Spectrum.from_arrays(activation, spectrum))
    unit = math.sqrt(kernel.spectrum.trace)
    rows = []
    for repetition, points in enumerate(sample["points"]):
        inputs, weights = points[m:], points[:m]
        clean = activation(inputs[:, 0])
        noisy = clean + noise * unit * rng.normal(size=len(clean))
        network, exact = (
            fit_barron_ball(inputs, values, activation, 1.0, tol=tol, rng=rng, **_SEARCH)
            for values, tol in ((noisy, noise**2 / 10), (clean, 1e-11))
        )
        ridges = solve_lp_path(activation(inputs @ weights.T), noisy, 2, _RADII / math.sqrt(m))
        distance = pointwise_complexity(kernel, weights, np.eye(1, kernel.spectrum.dim))
        error = _error(kernel, network.weights, network.coefficients)
        rows.append(
            {
                "repetition": repetition,
                "n": len(inputs),
                "network": error,
                "network_noiseless": _error(kernel, exact.weights, exact.coefficients),
                "random_features": min(_error(kernel, weights, r.coef) for r in ridges),
                "distance": distance.lower[0] / unit,
                "distance_upper": distance.upper[0] / unit,
                "floor": kernel.spectrum.floor(m) / unit,
                "neurons": len(network.coefficients),
                "features_needed": _features_needed(kernel.spectrum, error),
            }
        )
    return pd.DataFrame(rows)


def hardest_neuron(
    *, activation: Activation, spectrum: Arrays, sample: Arrays, m: int
) -> pd.DataFrame:
    """The distance from the features' span of the farthest neuron among the other points.

    No data or estimator enters: by duality that distance is the power function.
    """
    kernel = SphereKernel(Spectrum.from_arrays(activation, spectrum))
    unit = math.sqrt(kernel.spectrum.trace)
    direct = _relu_floor(kernel.spectrum.dim, m)
    rows = []
    for repetition, points in enumerate(sample["points"]):
        found = pointwise_complexity(kernel, points[:m], points[m:])
        rows.append(
            {
                "repetition": repetition,
                "n": len(points) - m,
                "hardest": found.lower.max() / unit,
                "hardest_upper": found.upper.max() / unit,
                "floor_by_quadrature": direct,
                "floor": kernel.spectrum.floor(m) / unit,
            }
        )
    return pd.DataFrame(rows)
