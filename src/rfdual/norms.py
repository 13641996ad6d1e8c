"""Arrays of doubles: exponents, and the norms of vectors that carry probability weights."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import gammaln

Array = NDArray[np.float64]
MACHINE_EPS = float(np.finfo(float).eps)


def conjugate(p: float) -> float:
    """The Hölder conjugate p' of 1 <= p <= inf."""
    if p == 1:
        return math.inf
    return 1.0 if math.isinf(p) else p / (p - 1)


def weighted_norms(values: ArrayLike, p: float, weights: ArrayLike | None = None) -> Array:
    """L^p(weights) norms along the last axis; no weights means the uniform probability.

    Entries of weight 0 do not count, for p = inf either.
    """
    size = np.abs(np.asarray(values, dtype=float))
    if weights is None:
        mass = np.full(size.shape[-1], 1 / max(size.shape[-1], 1))
    else:
        mass = np.asarray(weights, dtype=float)
        size, mass = size[..., mass > 0], mass[mass > 0]
    peak = size.max(axis=-1, initial=0.0)
    if math.isinf(p):
        return peak
    # Dividing by the peak keeps large exponents from overflowing.
    scaled = size / np.where(peak > 0, peak, 1.0)[..., None]
    return peak * (scaled**p @ mass) ** (1 / p)


def weighted_norm(values: ArrayLike, p: float, weights: ArrayLike | None = None) -> float:
    """The L^p(weights) norm of one vector."""
    return float(weighted_norms(values, p, weights))


def gaussian_norm(s: float) -> float:
    """G_s, the L^s norm of a standard normal variable."""
    return math.sqrt(2) * math.exp((gammaln((s + 1) / 2) - gammaln(0.5)) / s)
