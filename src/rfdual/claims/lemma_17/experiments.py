"""Empirical Rademacher complexities of the two conjugate balls (Assumption 16), for Lemma 17.

At weights v_1..v_n and signs s, the supremum of (1/n) |sum_i s_i g(v_i)| over a conjugate ball is
a norm of x -> (1/n) sum_i s_i phi(x, v_i): the L^q norm for the conjugate F_q' ball, the supremum
norm for the conjugate Barron ball. The complexity is the mean of these suprema over the signs.
"""

import itertools
import math

import numpy as np
import pandas as pd

from rfdual.estimators.neuron_search import ascend_neurons
from rfdual.experiments.types import Arrays
from rfdual.norms import Array, weighted_norm, weighted_norms
from rfdual.sphere.activations import Activation, get_activation
from rfdual.sphere.sampling import sample_sphere

NET_MAX_DIM = 3  # in more dimensions, a grid fine enough to beat the trivial bound costs too much
_NET_CHUNK = 256  # stays in the processor's cache
_STARTS = 8
_SIGN_INPUTS = 32  # few, so that the gap to the bound at q = 2 exceeds the sampling error
_RELU_INPUTS, _RELU_DIM = 256, 10
_NET_SIZE = 20_000


def sign_patterns(n: int, draws: int, rng: np.random.Generator) -> Array:
    """Rows of n signs: all of them up to a global flip if ``draws`` allows, else random ones.

    In the first case a mean over the rows is the exact expectation.
    """
    if 2 ** (n - 1) <= draws:
        return np.array([(1.0, *rest) for rest in itertools.product((1.0, -1.0), repeat=n - 1)])
    return 2.0 * rng.integers(2, size=(draws, n), dtype=np.int8) - 1


def lq_suprema(phi: Array, signs: Array, exponents: list[float]) -> Array:
    """The exact supremum over the conjugate F_q' ball, for each q and each row of ``signs``.

    ``phi`` is (inputs, n): the features at the n weights, on equally likely inputs.
    """
    means = signs @ phi.T / phi.shape[1]
    return np.array([weighted_norms(means, q) for q in exponents])


def barron_suprema(
    activation: Activation,
    weights: Array,
    signs: Array,
    *,
    lipschitz: float,
    rng: np.random.Generator,
    net_size: int = _NET_SIZE,
) -> tuple[Array, Array]:
    """Lower and upper bounds on the supremum over the conjugate Barron ball, for each row of signs.

    The features are activation(x . v) with x in the unit ball and v the rows of ``weights`` (n, d);
    scale the weights for another radius. The upper bounds rely on the constant ``lipschitz``.
    They come from a grid of about ``net_size`` points if d <= 3, and are trivial otherwise.
    """
    n, dim = weights.shape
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


def _estimate(name: str, suprema: Array, n: int) -> dict[str, float]:
    """sqrt(n) times the mean over signs, and its standard error: 0 if no pattern was left out."""
    exact = len(suprema) == 2 ** (n - 1)
    error = 0.0 if exact else suprema.std(ddof=1) / math.sqrt(len(suprema))
    return {name: math.sqrt(n) * suprema.mean(), f"{name}_error": math.sqrt(n) * error}


def _features(family: str, n: int, rng: np.random.Generator) -> Array:
    if family == "signs":
        return rng.choice([-1.0, 1.0], size=(_SIGN_INPUTS, n))
    if family == "atoms":
        return np.eye(_SIGN_INPUTS)[:, rng.integers(_SIGN_INPUTS, size=n)]
    inputs, weights = sample_sphere(_RELU_INPUTS, _RELU_DIM, rng), sample_sphere(n, _RELU_DIM, rng)
    return get_activation("relu")(inputs @ weights.T)


def lq_complexities(
    *, rng: np.random.Generator, n: int, exponents: list[float], evaluations: int, repetitions: int
) -> pd.DataFrame:
    """The conjugate F_q' ball's complexity over M_q, on three families of features."""
    rows = []
    for_features, for_signs = rng.spawn(2)
    for family in ("signs", "relu", "atoms"):
        for repetition in range(repetitions):
            phi = _features(family, n, for_features)
            signs = sign_patterns(n, evaluations // len(phi), for_signs)
            for q, suprema in zip(exponents, lq_suprema(phi, signs, exponents), strict=True):
                feature_norm = weighted_norms(phi.T, q).max()
                labels = {"family": family, "repetition": repetition, "q": q}
                rows.append(labels | _estimate("scaled", suprema / feature_norm, n))
    return pd.DataFrame(rows)


def _shape(name: str) -> Activation:
    """Each is 1-Lipschitz and vanishes at 0."""
    return Activation("abs", np.abs, kinks=(0.0,)) if name == "abs" else get_activation(name)


def _barron_row(
    shape: str, weights: Array, draws: int, rng: np.random.Generator, net_size: int
) -> dict[str, float]:
    n, (for_signs, for_search) = len(weights), rng.spawn(2)
    signs = sign_patterns(n, draws, for_signs)
    lower, upper = barron_suprema(
        _shape(shape), weights, signs, lipschitz=1.0, rng=for_search, net_size=net_size
    )
    return _estimate("lower", lower, n) | _estimate("upper", upper, n)


def barron_complexities(
    *, rng: np.random.Generator, sample: Arrays, shape: str, sizes: list[int], draws: int
) -> pd.DataFrame:
    """Bounds on the conjugate Barron ball's complexity at the first n weights, for L = R = 1."""
    rows = []
    for repetition, weights in enumerate(sample["points"]):
        for n in sizes:
            # A grid step of 0.8/sqrt(n) keeps the bracket about 0.4 wide at every n.
            net_size = max(_NET_SIZE, int(2.5 * math.sqrt(n)) ** weights.shape[1])
            bounds = _barron_row(shape, weights[:n], draws, rng, net_size)
            rows.append({"repetition": repetition, "n": n} | bounds)
    return pd.DataFrame(rows)


def spike(*, q: float, supports: list[int]) -> pd.DataFrame:
    """One feature of unit L2 norm that is zero on all but one of N points."""
    rows = []
    for size in supports:
        phi = math.sqrt(size) * np.eye(size, 1)
        norms = {"l2_norm": weighted_norm(phi[:, 0], 2), "lq_norm": weighted_norm(phi[:, 0], q)}
        complexity = lq_suprema(phi, np.ones((1, 1)), [q]).item()
        rows.append({"inputs": size, "scaled": complexity} | norms)
    return pd.DataFrame(rows)


def fan(*, rng: np.random.Generator) -> pd.DataFrame:
    """The absolute value on the disc, at three weights and over all their signs."""
    weights = np.array([[1.0, 0.0], [0.6, 0.8], [0.6, -0.8]])
    return pd.DataFrame([{"n": 3} | _barron_row("abs", weights, 4, rng, _NET_SIZE)])
