"""The spectra of the Gaussian and Matérn kernels, as sums of positive terms in doubles.

On the sphere a Gaussian kernel is exp(-z (1 - x·y)), and its eigenvalues are Bessel functions
of z. A Matérn kernel is the mean of these over z = ν/(scale² G), for G of the Gamma(ν) law.
"""

import math

import numpy as np
from scipy import special

from rfdual.expansions.harmonics import Levels, multiplicity_ratios
from rfdual.norms import Array

_UNDERFLOW = 1e-300
_CHUNK = 512
_FRACTION_TERMS = 48  # each is at most about 1/8, and gains a factor of 5 or more


def matern_levels(name: str, nu: float, scale: float, dim: int) -> Levels:
    """The masses up to degree 4096 for d <= 3 and 1024 otherwise, or until they underflow."""
    last = 4096 if dim <= 3 else 1024
    rates, weights, remainder = _mixture(nu, scale, dim, last)
    masses = np.zeros(last + 1)
    for start in range(0, len(rates), _CHUNK):
        listed, beyond = _gaussian_masses(rates[start : start + _CHUNK], dim, last)
        masses += listed @ weights[start : start + _CHUNK]
        remainder += float(beyond @ weights[start : start + _CHUNK])
    if masses[0] < 1e-250:
        raise ValueError(
            f"the eigenvalues of {name} in dimension {dim} underflow: almost all pairs of "
            "points are uncorrelated. Use a larger scale"
        )
    if masses[-1] < _UNDERFLOW:
        return Levels(np.sqrt(masses[masses >= _UNDERFLOW]))
    return Levels(np.sqrt(masses), remainder)


def _mixture(nu: float, scale: float, dim: int, last: int) -> tuple[Array, Array, float]:
    """Rates z and their weights, by the trapezoidal rule in log G.

    The third value is the weight of rates so large that all their mass lies beyond ``last``.
    """
    if math.isinf(nu):
        return np.array([scale**-2]), np.ones(1), 0.0
    shape = nu + (dim - 1) / 2  # no integrand is more sharply peaked than this Gamma law
    step = 0.55 / math.sqrt(shape + 8)
    least = math.log(nu * min(1.0, (scale * (last + dim)) ** -2)) - 40 / shape - 2
    logs = np.arange(least - 40 / nu, math.log(2 * shape + 60), step)
    weights = special.softmax(nu * logs - np.exp(logs))
    kept = logs >= least
    return nu / scale**2 * np.exp(-logs[kept]), weights[kept], float(weights[~kept].sum())


def _gaussian_masses(rates: Array, dim: int, last: int) -> tuple[Array, Array]:
    """The masses of exp(-z (1 - x·y)), (last + 1, rates), and the mass beyond them."""
    far = 4 * last
    orders = np.arange(far + 1) + dim / 2 - 1
    ratios = np.empty((far + 1, len(rates)))  # t_k/t_(k-1), a ratio of Bessel functions
    ratios[far] = _bessel_ratio(orders[far], rates)
    for k in range(far - 1, 0, -1):
        ratios[k] = rates / (2 * orders[k] + rates * ratios[k + 1])
    ratios[0] = 1.0
    ratios *= multiplicity_ratios(dim, far)[:, None]
    masses = np.log(ratios, out=ratios)
    masses[0] = _log_mean(rates, dim)
    np.exp(np.cumsum(masses, axis=0, out=masses), out=masses)
    # A small remainder would cancel in 1 - Σ; but then nothing is left beyond four times as far.
    rest = 1 - masses[: last + 1].sum(axis=0)
    return masses[: last + 1], np.where(rest > 0.01, rest, masses[last + 1 :].sum(axis=0))


def _bessel_ratio(order: float, z: Array) -> Array:
    """I_order(z)/I_(order-1)(z) for a large order and any z, by Perron's continued fraction."""
    rest = np.zeros_like(z)
    for j in range(_FRACTION_TERMS, 0, -1):
        rest = (2 * order + 2 * j - 1) * z / (2 * order + j + 2 * z - rest)
    return z / (2 * order + z - rest)


def _log_mean(rates: Array, dim: int) -> Array:
    """log t_0 = log E exp(-z (1 - cos θ)), by the trapezoidal rule in x = log tan(θ/2)."""
    margin, step = 3 + 40 / (dim - 1), 0.25 / math.sqrt(dim + 14)
    x = step * np.arange(-(margin + math.log1p(rates.max()) / 2) // step, margin // step)
    density = -(dim - 1) * np.log1p(2 * np.sinh(x / 2) ** 2)
    exponents = density - 2 * rates[:, None] * special.expit(2 * x)
    return special.logsumexp(exponents, axis=1) - special.logsumexp(density)
