"""Lemmas 30 and 32: the model's largest correlation with noise, on features of values ±1."""

import math

import numpy as np
import pandas as pd

from rfdual.claims.theorem_19.bounds import complexity_bound, correlation_bound, theorem_radius
from rfdual.norms import Array, conjugate, weighted_norms

_LEMMA_WIDTH = 32
_DRAWS_PER_BATCH = 1000


def _signs(rng: np.random.Generator, *shape: int) -> Array:
    return 2.0 * rng.integers(2, size=shape, dtype=np.int8) - 1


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
