"""The exact risk of a linear estimator at a point of the sphere, under Gaussian noise."""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import erf

from rfdual.expansions.harmonics import legendre_series
from rfdual.norms import Array
from rfdual.sphere.kernels import SphereKernel


class PointRisks(NamedTuple):
    """Means over the noise of the error estimate(x) - f(x), one entry for each x."""

    hard_target: Array
    """Of its size, for a target of norm at most 1 that does not depend on the design."""
    worst_target: Array
    """Of its size, for the worst target of the unit ball, given the design."""
    worst_square: Array
    """Of its square, for that same target."""


def mean_absolute(bias: Array, deviation: Array) -> Array:
    """E|bias + deviation Z| for a standard normal Z."""
    ratio = np.abs(bias) / np.maximum(deviation * math.sqrt(2), 1e-150)
    return np.abs(bias) * erf(ratio) + deviation * math.sqrt(2 / math.pi) * np.exp(-(ratio**2))


def hard_target(kernel: SphereKernel, cosines: Array, penalty: float) -> Array:
    """What population ridge regression leaves of k(x, .), scaled to norm 1, at these cosines.

    Levels whose eigenvalues are far below the penalty are left whole, so no series is cut short.
    """
    spectrum, degree = kernel.spectrum, 8
    while spectrum.largest_beyond(degree) > penalty / 100 and 2 * degree <= min(
        spectrum.reach, 512
    ):
        degree *= 2
    masses, kept = spectrum.masses(degree), penalty / (spectrum.eigenvalues(degree) + penalty)
    fitted = legendre_series(masses * (1 - kept), spectrum.dim, cosines.clip(-1, 1))
    norm = math.sqrt(masses @ kept**2 + spectrum.mass_beyond(degree))
    return (kernel.profile(cosines) - fitted) / norm


def point_risks(
    kernel: SphereKernel, points: Array, gram: Array, queries: Array, weights: Array, noise: float
) -> PointRisks:
    """The risks of estimating f(queries[j]) by weights[j] @ y, from y = f(points) + noise."""
    cosines, penalty = queries @ points.T, noise**2 / len(points)
    deviation = noise * np.linalg.norm(weights, axis=1)
    peak = hard_target(kernel, np.ones(1), penalty)
    bias = np.vecdot(weights, hard_target(kernel, cosines, penalty)) - peak
    # The worst bias is the RKHS norm of k(x, .) - sum_i w_i k(x_i, .).
    square = kernel.spectrum.trace + np.vecdot(
        weights, weights @ gram - 2 * kernel.profile(cosines)
    )
    rounding = kernel.error * (1 + np.abs(weights).sum(axis=1)) ** 2
    worst = np.sqrt(np.maximum(square, 0.0) + rounding)
    return PointRisks(
        mean_absolute(bias, deviation), mean_absolute(worst, deviation), square + deviation**2
    )
