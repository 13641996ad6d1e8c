"""Rademacher complexities of the conjugate balls, each times sqrt(n), for Lemma 17."""

import math

import numpy as np
import pandas as pd

from rfdual.claims.lemma_17.rademacher import barron_suprema, lq_suprema, sign_patterns
from rfdual.experiments.types import Arrays
from rfdual.norms import Array, weighted_norm, weighted_norms
from rfdual.sphere.activations import Activation, get_activation
from rfdual.sphere.sampling import sample_sphere

_SIGN_INPUTS = 32  # few enough that the room left at q = 2 stands clear of the sampling error
_RELU_INPUTS, _RELU_DIM = 256, 10
_NET_SIZE = 20_000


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
    for family in ("signs", "relu", "atoms"):
        for repetition in range(repetitions):
            phi = _features(family, n, rng)
            signs = sign_patterns(n, evaluations // len(phi), rng)
            for q in exponents:
                suprema = lq_suprema(phi, signs, q) / weighted_norms(phi.T, q).max()
                labels = {"family": family, "repetition": repetition, "q": q}
                rows.append(labels | _estimate("scaled", suprema, n))
    return pd.DataFrame(rows)


def _shape(name: str) -> Activation:
    """Each is 1-Lipschitz and vanishes at 0."""
    return Activation("abs", np.abs, kinks=(0.0,)) if name == "abs" else get_activation(name)


def _barron_row(
    shape: str, weights: Array, draws: int, rng: np.random.Generator, net_size: int
) -> dict[str, float]:
    n = len(weights)
    signs = sign_patterns(n, draws, rng)
    lower, upper = barron_suprema(
        _shape(shape), weights, signs, lipschitz=1.0, rng=rng, net_size=net_size
    )
    return _estimate("lower", lower, n) | _estimate("upper", upper, n)


def barron_complexities(
    *, rng: np.random.Generator, sample: Arrays, shape: str, sizes: list[int], draws: int
) -> pd.DataFrame:
    """Both ends of the conjugate Barron ball's complexity at the first n weights, for L = R = 1."""
    rows = []
    for repetition, weights in enumerate(sample["points"]):
        for n in sizes:
            # A grid step of 0.8/sqrt(n) keeps the bracket about 0.4 wide at every n.
            net_size = max(_NET_SIZE, int(2.5 * math.sqrt(n)) ** weights.shape[1])
            ends = _barron_row(shape, weights[:n], draws, rng, net_size)
            rows.append({"repetition": repetition, "n": n} | ends)
    return pd.DataFrame(rows)


def linear_complexities(*, rng: np.random.Generator, sample: Arrays, draws: int) -> pd.DataFrame:
    """The search on linear features, whose supremum is the length of the signed sum of weights."""
    weights = sample["points"][0]
    n, signs = len(weights), sign_patterns(len(weights), draws, rng)
    linear = Activation("linear", np.positive)
    lower, _ = barron_suprema(linear, weights, signs, lipschitz=1.0, rng=rng, net_size=1000)
    exact = np.linalg.norm(signs @ weights, axis=1) / n
    return pd.DataFrame([_estimate("lower", lower, n) | _estimate("exact", exact, n)])


def spike(*, q: float, supports: list[int]) -> pd.DataFrame:
    """One feature of unit L2 norm that lives on one of N points."""
    rows = []
    for size in supports:
        phi = math.sqrt(size) * np.eye(size, 1)
        norms = {"l2_norm": weighted_norm(phi[:, 0], 2), "lq_norm": weighted_norm(phi[:, 0], q)}
        rows.append({"inputs": size, "scaled": lq_suprema(phi, np.ones((1, 1)), q)[0]} | norms)
    return pd.DataFrame(rows)


def fan(*, rng: np.random.Generator, angles: int) -> pd.DataFrame:
    """The absolute value on the disc, at the weights (1, 0) and (cos a, +-sin a); exact signs."""
    rows = []
    for angle in np.linspace(0, np.pi / 2, angles):
        turns = np.array([0.0, angle, -angle])
        weights = np.column_stack([np.cos(turns), np.sin(turns)])
        rows.append({"angle": math.degrees(angle)} | _barron_row("abs", weights, 4, rng, 10**5))
    return pd.DataFrame(rows)
