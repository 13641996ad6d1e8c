"""What choosing the neurons buys, when the target is one neuron along the first axis.

Of each sample, the first m points are the random weights and the rest are inputs. Errors are exact
L2 distances on the sphere, in units of the target's norm.
"""

import bisect
import math

import numpy as np
import pandas as pd

from rfdual.complexity.at_queries import pointwise_complexity
from rfdual.estimators.random_features import RandomFeatureRegressor
from rfdual.estimators.two_layer import TwoLayerRegressor
from rfdual.experiments.types import Arrays
from rfdual.norms import Array
from rfdual.sphere.activations import Activation
from rfdual.sphere.kernels import SphereKernel
from rfdual.sphere.spectrum import Spectrum

_RADII = np.geomspace(1, 1e3, 13)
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
    rows = []
    for repetition, points in enumerate(sample["points"]):
        inputs, weights = points[m:], points[:m]
        clean = activation(inputs[:, 0])
        noisy = clean + noise * math.sqrt(kernel.spectrum.trace) * rng.normal(size=len(clean))
        network, exact = (
            TwoLayerRegressor(activation, 1.0, tol=tol, random_state=rng).fit(inputs, values)
            for values, tol in ((noisy, noise**2 / 10), (clean, 1e-11))
        )
        ridges = (
            RandomFeatureRegressor(activation, 2, radius, weights=weights).fit(inputs, noisy)
            for radius in _RADII
        )
        error = _error(kernel, network.weights_, network.coef_)
        rows.append(
            {
                "repetition": repetition,
                "n": len(inputs),
                "network": error,
                "network_noiseless": _error(kernel, exact.weights_, exact.coef_),
                "random_features": min(_error(kernel, weights, r.coef_ / m) for r in ridges),
                "floor": kernel.spectrum.floor(m) / math.sqrt(kernel.spectrum.trace),
                "neurons": len(network.coef_),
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
    rows = []
    for repetition, points in enumerate(sample["points"]):
        found = pointwise_complexity(kernel, points[:m], points[m:])
        rows.append(
            {
                "repetition": repetition,
                "n": len(points) - m,
                "hardest": found.lower.max() / unit,
                "hardest_upper": found.upper.max() / unit,
                "floor": kernel.spectrum.floor(m) / unit,
            }
        )
    return pd.DataFrame(rows)
