"""The constant of the two-point lower bound under Gaussian noise."""

from functools import cache
from math import exp, pi, sqrt

from scipy.optimize import brentq
from scipy.special import ndtr


@cache
def two_point_constant() -> float:
    """max over t of 2 t Phi(-t): the minimax risk is at least this times I(noise / sqrt(n)).

    Le Cam's method with the exact total variation of two Gaussians; the proof is in
    docs/methods/minimax.md.
    """
    # The derivative of t Phi(-t) is Phi(-t) - t phi(t), which changes sign once on (0, 1).
    t = brentq(lambda t: ndtr(-t) - t * exp(-t * t / 2) / sqrt(2 * pi), 0.0, 1.0, xtol=1e-15)
    return float(2 * t * ndtr(-t))
