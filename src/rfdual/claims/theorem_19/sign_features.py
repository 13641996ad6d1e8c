"""The l_p fit with features of values ±1, the hard case for Theorem 19 and Lemmas 30 and 32.

An input is a uniform vector of N signs and feature j reads sign j. The features are orthonormal,
so the squared L2 error is the squared distance between coefficient vectors.
"""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from scipy.linalg import cholesky, solve_triangular

from rfdual.claims.theorem_19.bounds import complexity_bound, correlation_bound, theorem_radius
from rfdual.estimators.lp_ball import solve_lp_ball
from rfdual.norms import Array, conjugate, weighted_norms

_SPIKES = 64  # atoms that carry the target when features are scarce
_PILOT_DRAWS = 4
# Draws per repetition, which make the three slopes about equally precise.
_EFFORT = {"noisy": 1.0, "noiseless": 1.5, "width": 0.25}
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
    counts = np.bincount(rng.integers(atoms, size=m), minlength=atoms)[:_SPIKES]

    def learn(p: float) -> tuple[float, float]:
        # Features off the spikes get no weight, and the k copies of a spike share theirs equally,
        # so that they act as one feature k^(1/p') times as large.
        A = np.diag(counts ** (1 / conjugate(p))) / m
        y = np.full(len(counts), (atoms / len(counts)) ** (1 / p) / atoms)
        fit = solve_lp_ball(A, y, p, theorem_radius(p) * m ** (1 / p))
        return 2 * fit.objective, fit.gap

    return learn


def _hardest_atoms(
    draw: Callable[[int], Learner], most: int, exponents: list[float]
) -> dict[float, int]:
    """For each p, the number of atoms with the largest mean error, from draws of its own.

    Many atoms make the target as small as the rate. With a few it is large and must be learnt.
    """
    counts = sorted({round(most**power) for power in (0, 0.25, 0.5, 1)})
    pilots = [[draw(atoms) for _ in range(_PILOT_DRAWS)] for atoms in counts]
    return {
        p: counts[np.argmax([sum(learn(p)[0] for learn in learners) for learners in pilots])]
        for p in exponents
    }


def fit_hard_cases(
    *, rng: np.random.Generator, exponents: list[float], scales: list[int], repetitions: int
) -> pd.DataFrame:
    """One regime for each term of the bound, at the hardest number of atoms for each size."""
    rows = []
    for s in scales:
        regimes = {
            "noisy": (s**2, s, partial(_learn_flat_target, rng, s**2, noise=1.0)),
            "noiseless": (s, 2 * s, partial(_learn_flat_target, rng, s, noise=0.0)),
            "width": (s**2, 4 * s**2, partial(_learn_spikes, rng, s**2)),
        }
        for regime, (size, most, draw) in regimes.items():
            hardest = _hardest_atoms(draw, most, exponents)
            for repetition in range(math.ceil(_EFFORT[regime] * repetitions)):
                learners = {atoms: draw(atoms) for atoms in sorted(set(hardest.values()))}
                for p, atoms in hardest.items():
                    rate = {"noisy": -0.5, "noiseless": -1.0, "width": -2 / conjugate(p)}[regime]
                    rows.append((repetition, regime, size, p, rate, atoms, *learners[atoms](p)))
    names = ["repetition", "regime", "size", "p", "rate", "atoms", "error", "gap"]
    return pd.DataFrame(rows, columns=names)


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
