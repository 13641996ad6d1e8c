"""Expansions of the smooth built-in activations, right to the last digits however small.

The Chebyshev coefficients of σ(w t) do not depend on the dimension. Each has a closed form or is
a sum of terms of one sign, and a three-term recurrence carries them to any dimension.
"""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.polynomial.chebyshev import chebint, chebmulx
from scipy import special

from rfdual.expansions.harmonics import jacobi_entries
from rfdual.norms import Array

MAX_WEIGHT_NORM = 100.0  # the work grows with its square
_NEGLIGIBLE = 1e-200  # Chebyshev coefficients below this are dropped
_SMALLEST_AMPLITUDE = 1e-180  # its square is far below the smallest double
_DECAY = 10 - math.log(_NEGLIGIBLE)
_POLES = 2048


def _odd_series(sizes: Array) -> Array:
    """sizes[0] T_1 - sizes[1] T_3 + sizes[2] T_5 - …"""
    series = np.zeros(2 * len(sizes))
    series[1::4], series[3::4] = sizes[::2], -sizes[1::2]
    return series


def _arctan(w: float) -> Array:
    rate = math.asinh(1 / w)
    n = np.arange(1, _DECAY / rate + 2, 2)
    return _odd_series(2 * np.exp(-rate * n) / n)


def _erf(w: float) -> Array:
    k = np.arange(100 + 24 * w)
    bessel = special.ive(k, w * w / 2)
    return _odd_series(2 * w / math.sqrt(math.pi) * (bessel[:-1] + bessel[1:]) / (2 * k[:-1] + 1))


def _tanh(w: float) -> Array:
    """From tanh(w t) = (2/w) Σ t/(t² + a²), over the poles a = (j + 1/2) π/w."""
    step = math.pi / w
    heights = step * (np.arange(_POLES) + 0.5)
    rates, residues = np.arcsinh(heights), 1 / np.hypot(1, heights)
    n = np.arange(1, _DECAY / rates[0] + 2, 2)
    counts = np.searchsorted(rates, rates[0] + 50 / n)  # later poles add less than a rounding
    sums = np.array([np.exp(-i * rates[:j]) @ residues[:j] for i, j in zip(n, counts, strict=True)])
    # The poles past the last one, by the Euler-Maclaurin formula.
    edge = step * _POLES
    root = math.hypot(1, edge)
    rest = 1 / (step * n) - step / 24 * (n + edge / root) / root**2
    return _odd_series(4 / w * (sums + rest * np.exp(-n * math.asinh(edge))))


def _half_of_one_plus(series: Array) -> Array:
    return np.append(0.5, series[1:] / 2)


def _sigmoid(w: float) -> Array:
    return _half_of_one_plus(_tanh(w / 2))


_SERIES: dict[str, Callable[[float], np.ndarray]] = {
    "arctan": _arctan,
    "erf": _erf,
    "tanh": _tanh,
    "sigmoid": _sigmoid,
    "softplus": lambda w: chebint(_sigmoid(w), k=math.log(2), scl=w),
    "silu": lambda w: w * chebmulx(_sigmoid(w)),
    "gelu": lambda w: w * chebmulx(_half_of_one_plus(_erf(w / math.sqrt(2)))),
}


@lru_cache(maxsize=64)
def chebyshev_coefficients(name: str, weight_norm: float) -> Array:
    """c_n of σ(weight_norm t) = Σ c_n T_n."""
    series = np.asarray(_SERIES[name](weight_norm), dtype=float)
    return np.trim_zeros(np.where(np.abs(series) < _NEGLIGIBLE, 0.0, series), "b")


def analytic_amplitudes(name: str, dim: int, weight_norm: float = 1.0) -> Array:
    """√N_k η_k, up to the degree from which its square underflows.

    They are the first column of σ(J), for the Jacobi matrix J of the orthonormal polynomials.
    Clenshaw's recurrence runs from the small coefficients to the large, so the small amplitudes
    keep their relative accuracy.
    """
    coefficients = chebyshev_coefficients(name, weight_norm)
    entries = jacobi_entries(dim, len(coefficients) - 2)
    doubled, (last, before) = 2 * entries, np.zeros((2, len(coefficients)))
    for n in reversed(range(len(coefficients))):
        used = len(coefficients) - n  # later entries are still 0
        weights = (doubled if n else entries)[: used - 1]
        current = np.negative(before[:used], out=before[:used])
        current[0] += coefficients[n]
        current[1:] += weights * last[: used - 1]
        current[:-1] += weights * last[1:used]
        last, before = before, last
    last[np.abs(last) < _SMALLEST_AMPLITUDE] = 0.0
    return np.trim_zeros(last, "b")
