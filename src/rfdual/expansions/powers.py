"""The spectrum of max(0, t)^α in closed form, to any degree."""

import math
from functools import cache

import numpy as np
from flint import arb

from rfdual.expansions.harmonics import Levels, multiplicity_ratios
from rfdual.norms import Array
from rfdual.threads import working_precision

# From this degree on, two terms of the Stirling and Euler-Maclaurin series give 12 digits.
ASYMPTOTIC_DEGREE = 4096
_LAST_DEGREE = 10**300  # the mass beyond it is under 1e-299
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(40)


def power_trace(power: int, dim: int) -> float:
    """E max(0, t)^(2α)."""
    return math.prod((2 * j + 1) / (dim + 2 * j) for j in range(power)) / 2


def _half_moment(order: int, dim: int) -> float:
    """E max(0, t)^order."""
    with working_precision(128):
        half = arb(order) / 2
        return float(arb(0.5).rising(half) / arb(dim / 2).rising(half) / 2)


def power_amplitudes(power: int, dim: int, max_degree: int) -> Array:
    """√N_k η_k for k = 0 … max_degree, from η_(k+2) / η_k = (α - k) / (α + k + d)."""
    growth = multiplicity_ratios(dim, max_degree + 2)
    k = np.arange(max_degree + 1.0)
    steps = np.sqrt(growth[1:-1] * growth[2:]) * (power - k) / (power + k + dim)
    first = [_half_moment(power, dim), math.sqrt(dim) * _half_moment(power + 1, dim)]
    amplitudes = np.concatenate([first, steps])
    for parity in (0, 1):
        amplitudes[parity::2] = np.cumprod(amplitudes[parity::2])
    return amplitudes[: max_degree + 1]


@cache
def _log_scale(power: int, dim: int) -> float:
    """log of 2^(d-3) / (d-2)! · (Γ(d/2) α! / (2^(α+1) π))², the factor free of k in N_k t_k."""
    with working_precision(128):
        root = arb(dim / 2).gamma() * math.factorial(power) / (2 ** (power + 1) * arb.pi())
        return float((root**2 * arb(2) ** (dim - 3) / arb.fac_ui(dim - 2)).log())


def log_tail_constant(power: int, dim: int) -> float:
    """log of the limit of m^((2α+1)/(d-1)) · tail(m)."""
    order = 2 * power + 1
    prefactor = _log_scale(power, dim) + (order + 2) * math.log(2) - math.log(order)
    return prefactor - order / (dim - 1) * math.lgamma(dim)


def polynomial_tail_constant(power: int, dim: int) -> float:
    """A lower bound on that limit which is a multiple of d^(-2α-1/2); they agree at d = 2."""
    order = 2 * power + 1
    return (math.factorial(power) / math.pi) ** 2 / order * (2 / dim) ** (order - 0.5)


def _log_gamma_ratio(z: Array, shift: float) -> Array:
    """log Γ(z + shift) / Γ(z) for z > 2000; a difference of logarithms would cancel."""
    stirling = (1 / (z + shift) - 1 / z) / 12
    return (z + shift - 0.5) * np.log1p(shift / z) - shift + shift * np.log(z) + stirling


def _log_mass(power: int, dim: int, k: Array) -> Array:
    """log N_k t_k of the levels that do not vanish, continued to large real k."""
    total = _log_scale(power, dim) + np.log(2 * k + dim - 2)
    for shift in ((power + 1) / 2, (power + 2) / 2):
        total += _log_gamma_ratio((k + power + dim) / 2, -shift)
        total -= _log_gamma_ratio((k - power) / 2, shift)
    return total


def next_level(power: int, degree: int) -> int:
    """The first degree above ``degree`` >= α whose eigenvalue is not 0."""
    return degree + 1 + (degree - power) % 2


def far_log_mass(power: int, dim: int, degree: int) -> float:
    """log N_k t_k of a level beyond ``ASYMPTOTIC_DEGREE`` that does not vanish."""
    if degree > _LAST_DEGREE:
        return -math.inf
    return float(_log_mass(power, dim, np.array([float(degree)]))[0])


def far_mass_beyond(power: int, dim: int, degree: int) -> float:
    """Σ N_k t_k over k > ``degree`` >= ``ASYMPTOTIC_DEGREE``, as an integral plus a correction.

    The integral is taken in u = edge / k, where the integrand is nearly u^(2α).
    """
    if degree > _LAST_DEGREE:
        return 0.0
    edge = float(next_level(power, degree) - 1)
    u = (_NODES + 1) / 2
    integrand = np.exp(_log_mass(power, dim, edge / u) + math.log(edge)) / u**2
    before, after = np.exp(_log_mass(power, dim, np.array([edge - 1, edge + 1])))
    return float(_WEIGHTS @ integrand / 4 + (after - before) / 24)


def far_level(power: int, dim: int, position: int) -> tuple[int, int]:
    """The degree that holds the ``position``-th eigenvalue beyond ``ASYMPTOTIC_DEGREE``.

    Also returns how many eigenvalues of that degree come after it.
    """
    first = next_level(power, ASYMPTOTIC_DEGREE)

    def count(steps: int) -> int:
        # Harmonics of degrees k, k - 2, … together span the homogeneous polynomials of degree k.
        return math.comb(first + 2 * steps + dim - 1, dim - 1)

    goal = position + count(-1)
    low, high = -1, 1
    while count(high) < goal:
        if high > _LAST_DEGREE:
            return first + 2 * high, 0
        low, high = high, 2 * high
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if count(middle) < goal else (low, middle)
    return first + 2 * high, count(high) - goal


def power_levels(power: int, factor: float, dim: int) -> Levels:
    """The expansion of factor · max(0, t)^α up to ``ASYMPTOTIC_DEGREE``."""
    amplitudes = factor * power_amplitudes(power, dim, ASYMPTOTIC_DEGREE)
    return Levels(amplitudes, factor**2 * far_mass_beyond(power, dim, ASYMPTOTIC_DEGREE))
