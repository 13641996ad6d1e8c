"""Empirical Rademacher complexities of the two conjugate balls (Assumption 16).

At weights v_1..v_n and signs s, the supremum of (1/n) |sum_i s_i g(v_i)| over a conjugate ball is
a norm of x -> (1/n) sum_i s_i phi(x, v_i): the L^q norm for the conjugate F_q' ball, the supremum
norm for the conjugate Barron ball. The complexity is the mean of these suprema over the signs.
"""

import itertools
import math

import numpy as np
from numpy.typing import ArrayLike

from rfdual.estimators.neuron_search import ascend_neurons
from rfdual.finite.model import probability_weights
from rfdual.norms import Array, weighted_norms
from rfdual.sphere.activations import Activation, get_activation
from rfdual.sphere.sampling import sample_sphere

NET_MAX_DIM = 3  # beyond it no affordable net is fine enough to improve on the trivial bound
_NET_CHUNK = 256  # stays in the processor's cache
_STARTS = 8


def sign_patterns(n: int, draws: int, rng: np.random.Generator) -> Array:
    """Rows of n signs: all of them up to a global flip if ``draws`` allows, else random ones.

    In the first case a mean over the rows is the exact expectation.
    """
    if n < 1 or draws < 1:
        raise ValueError(f"n and draws must be positive, got {n} and {draws}")
    if 2 ** (n - 1) <= draws:
        return np.array([(1.0, *rest) for rest in itertools.product((1.0, -1.0), repeat=n - 1)])
    return 2.0 * rng.integers(2, size=(draws, n), dtype=np.int8) - 1


def lq_suprema(phi: ArrayLike, signs: Array, q: float, rho: ArrayLike | None = None) -> Array:
    """The exact supremum over the conjugate F_q' ball for each row of ``signs``.

    ``phi`` is (inputs, n), the features at the n weights; ``rho`` holds the inputs' probabilities.
    """
    features = _finite_matrix(phi, "phi")
    if not q >= 1:
        raise ValueError(f"q must be at least 1, got {q}")
    _check_signs(signs, features.shape[1])
    weights = probability_weights("rho", rho, len(features), "row")
    return weighted_norms(signs @ features.T, q, weights) / features.shape[1]


def barron_suprema(
    activation: str | Activation,
    weights: ArrayLike,
    signs: Array,
    *,
    lipschitz: float,
    rng: np.random.Generator,
    net_size: int = 20_000,
) -> tuple[Array, Array]:
    """Lower and upper ends of the supremum over the conjugate Barron ball, for each row of signs.

    The features are activation(x . v) with x in the unit ball and v the rows of ``weights`` (n, d);
    scale the weights for another radius. The upper ends rely on the constant ``lipschitz``. They
    come from a grid of about ``net_size`` points if d <= 3, and are the trivial bound otherwise.
    """
    activation = get_activation(activation)
    weights = _finite_matrix(weights, "weights")
    n, dim = weights.shape
    _check_signs(signs, n)
    if not 0 <= lipschitz < math.inf:
        raise ValueError(f"lipschitz must be finite and not negative, got {lipschitz}")

    count = 2 if dim <= NET_MAX_DIM else _STARTS  # the net already finds the highest peak
    starts = sample_sphere(len(signs) * count, dim, rng)
    _, found = ascend_neurons(activation, weights, np.repeat(signs, count, axis=0), starts)
    lower = found.reshape(-1, count).max(axis=1) / n

    lengths = np.linalg.norm(weights, axis=1)
    at_origin = np.abs(signs.mean(axis=1) * activation(np.zeros(1)))
    upper = at_origin + lipschitz * lengths.mean()
    if dim <= NET_MAX_DIM:
        net, reach = _ball_net(dim, net_size)
        on_net = np.zeros(len(signs))
        for chunk in np.array_split(net, math.ceil(len(net) / _NET_CHUNK)):
            sums = signs @ activation(weights @ chunk.T)
            on_net = np.maximum(on_net, np.abs(sums).max(axis=1) / n)
        steepest = lipschitz * min(lengths.mean(), np.linalg.norm(weights, 2) / math.sqrt(n))
        lower, upper = np.maximum(lower, on_net), np.minimum(upper, on_net + steepest * reach)
    if np.any(lower > upper * (1 + 1e-12)):
        raise ValueError(f"{activation.name} is steeper than lipschitz = {lipschitz}")
    return lower, np.maximum(lower, upper)


def _ball_net(dim: int, size: int) -> tuple[Array, float]:
    """Points of the unit ball, and a distance within which they cover it."""
    axis, step = np.linspace(-1, 1, max(2, round(size ** (1 / dim))), retstep=True)
    grid = np.stack(np.meshgrid(*[axis] * dim), axis=-1).reshape(-1, dim)
    reach = float(step) * math.sqrt(dim) / 2
    lengths = np.linalg.norm(grid, axis=1)
    near = lengths <= 1 + reach
    # Projecting onto the ball brings a grid point no farther from any point of the ball.
    return grid[near] / np.maximum(lengths[near], 1.0)[:, None], reach


def _finite_matrix(values: ArrayLike, name: str) -> Array:
    matrix = np.asarray(values, dtype=float)
    if matrix.ndim != 2 or matrix.size == 0 or not np.isfinite(matrix).all():
        raise ValueError(f"{name} must be a finite matrix that is not empty")
    return matrix


def _check_signs(signs: Array, n: int) -> None:
    if np.ndim(signs) != 2 or np.shape(signs)[1] != n:
        raise ValueError(f"signs must be rows of {n} entries")
