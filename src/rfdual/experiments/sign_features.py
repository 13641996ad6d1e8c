"""The l_p fit with features of values ±1, the hard case for Theorem 19 and Lemmas 30 and 32.

An input is a uniform vector of N signs and feature j reads sign j. The features are orthonormal,
so the squared L2 error is the squared distance between coefficient vectors.
"""

import math
from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.linalg import cholesky, solve_triangular

from rfdual.estimators.lp_ball import solve_lp_ball
from rfdual.estimators.lp_bounds import complexity_bound, correlation_bound, theorem_radius
from rfdual.norms import Array, conjugate, weighted_norms

_SPIKES = 16  # atoms that carry the target when features are scarce
_LEMMA_WIDTH = 32
_DRAWS_PER_BATCH = 1000

Learner = Callable[[float], tuple[float, float]]  # p -> squared error, duality gap


def _signs(rng: np.random.Generator, *shape: int) -> Array:
    return 2.0 * rng.integers(2, size=shape, dtype=np.int8) - 1


def _learn_flat_target(rng: np.random.Generator, n: int, atoms: int, noise: float) -> Learner:
    """Every atom is a feature, which is the limit m = inf, and the target's density is 1."""
    X = _signs(rng, n, atoms)
    y = X.mean(axis=1) + noise * rng.standard_normal(n)
    if n >= 8 * atoms:  # well conditioned: one small triangle serves every p
        triangle = cholesky(X.T @ X)
        X, y = triangle, solve_triangular(triangle, X.T @ y, trans="T")

    def learn(p: float) -> tuple[float, float]:
        fit = solve_lp_ball(X / atoms, y, p, theorem_radius(p) * atoms ** (1 / p))
        return float(np.sum((fit.coef - 1) ** 2)) / atoms**2, fit.gap

    return learn


def _learn_spikes(rng: np.random.Generator, m: int, atoms: int) -> Learner:
    """The population loss, which is the limit n = inf, for a density on a few atoms."""
    A = (np.arange(atoms)[:, None] == rng.integers(atoms, size=m)) / m

    def learn(p: float) -> tuple[float, float]:
        y = (np.arange(atoms) < _SPIKES) * (atoms / _SPIKES) ** (1 / p) / atoms
        fit = solve_lp_ball(A, y, p, theorem_radius(p) * m ** (1 / p))
        return 2 * fit.objective, fit.gap

    return learn


def fit_hard_cases(
    *, rng: np.random.Generator, exponents: list[float], scales: list[int], repetitions: int
) -> pd.DataFrame:
    """One regime for each term of the bound; the number of atoms grows so as to keep it hard."""
    rows = []
    for repetition in range(repetitions):
        for s in scales:
            regimes = {
                "noisy": (s**2, _learn_flat_target(rng, s**2, s, noise=1.0)),
                "noiseless": (s, _learn_flat_target(rng, s, 2 * s, noise=0.0)),
                "width": (s, _learn_spikes(rng, s, 4 * s)),
            }
            for p in exponents:
                rates = {"noisy": -0.5, "noiseless": -1.0, "width": -2 / conjugate(p)}
                rows += [
                    (repetition, regime, size, p, rates[regime], *learn(p))
                    for regime, (size, learn) in regimes.items()
                ]
    return pd.DataFrame(rows, columns=["repetition", "regime", "size", "p", "rate", "error", "gap"])


def measure_suprema(
    *,
    rng: np.random.Generator,
    exponents: list[float],
    sizes: list[int],
    batches: int,
    delta: float,
) -> pd.DataFrame:
    """Means and a quantile of sup (1/n) sum_i noise_i f(x_i), each over the bound of its lemma.

    The supremum is a dual norm. Independent features make its mean largest; identical ones make
    it vary most.
    """
    rows = []
    for n in sizes:
        for batch in range(batches):
            signs = _signs(rng, _DRAWS_PER_BATCH, n)
            normals = rng.standard_normal((_DRAWS_PER_BATCH, n))
            families = {"independent": _signs(rng, n, _LEMMA_WIDTH), "identical": np.ones((n, 1))}
            for family, features in families.items():
                sums = np.stack([signs @ features, normals @ features]) / n
                for p in exponents:
                    suprema = theorem_radius(p) * weighted_norms(sums, conjugate(p))
                    means = suprema.mean(axis=1) / complexity_bound(n, p)
                    rank = math.ceil((1 - delta) * _DRAWS_PER_BATCH) - 1
                    quantile = np.sort(suprema[1])[rank] / correlation_bound(n, p, delta)
                    rows.append((batch, family, n, p, *means, quantile))
    names = ["repetition", "family", "n", "p", "rademacher", "gaussian", "quantile"]
    return pd.DataFrame(rows, columns=names)
