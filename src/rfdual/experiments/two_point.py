"""Lower bounds under Gaussian noise. The proofs are with Proposition 4 and Theorem 20."""

from math import erfc, exp, pi, sqrt

import numpy as np
from numpy.typing import ArrayLike

from rfdual.norms import Array


def two_point_constant() -> float:
    """max over t of 2 t Phi(-t): the minimax risk is at least this times I(noise / sqrt(n))."""
    t = 0.75
    for _ in range(5):  # Newton's method on the derivative Phi(-t) - t phi(t)
        t += (erfc(t / sqrt(2)) * sqrt(pi / 2) * exp(t * t / 2) - t) / (2 - t * t)
    return t * erfc(t / sqrt(2))


def damping(noise: ArrayLike, trace: ArrayLike) -> Array:
    """min(1, noise / sqrt(trace)): the share of the spectral floor that is left under noise."""
    return np.minimum(1.0, np.asarray(noise, float) / np.sqrt(np.asarray(trace, float)))
