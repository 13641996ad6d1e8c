"""Expansions of the smooth built-in activations, right to the last digits however small.

The Chebyshev coefficients do not depend on the dimension. They are computed once in 220-digit
arithmetic, rounded to doubles, and carried to any dimension by a three-term recurrence.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import mpmath
import numpy as np

from rfdual.norms import Array
from rfdual.sphere.harmonics import jacobi_entries

_BITS = 730
_NEGLIGIBLE = 1e-200  # Chebyshev coefficients below this are dropped
_SMALLEST_AMPLITUDE = 1e-180  # its square is far below the smallest double

# Each function in extended precision, and an even number of nodes that resolves it.
PRECISE: dict[str, tuple[Callable[[Any], Any], int]] = {
    "sigmoid": (mpmath.sigmoid, 256),
    "softplus": (lambda t: mpmath.log(1 + mpmath.exp(t)), 256),
    "arctan": (mpmath.atan, 528),
    "gelu": (lambda t: t * mpmath.ncdf(t), 192),
    "silu": (lambda t: t * mpmath.sigmoid(t), 256),
    "tanh": (mpmath.tanh, 384),
    "erf": (mpmath.erf, 208),
}


@cache
def chebyshev_coefficients(name: str) -> Array:
    """c_n of σ = Σ c_n T_n, by a cosine transform in fixed-point integers."""
    function, size = PRECISE[name]

    def fixed(values: list[Any]) -> np.ndarray:
        return np.array([int(mpmath.ldexp(value, _BITS)) for value in values], dtype=object)

    with mpmath.workprec(_BITS):
        quarter = [mpmath.cospi(mpmath.mpf(j) / (2 * size)) for j in range(size + 1)]
        right = fixed([function(t) for t in quarter[1::2]])
        left = fixed([function(-t) for t in quarter[1::2]])
        cosines = fixed(quarter)
    cosines = np.concatenate([cosines, -cosines[-2::-1]])
    cosines = np.concatenate([cosines, cosines[-2:0:-1]])
    folded, odd = (right + left, right - left), np.arange(1, size, 2)
    sums = [cosines[n * odd % (4 * size)] @ folded[n % 2] for n in range(size)]
    coefficients = np.array([2 * total / (size << 2 * _BITS) for total in sums])
    coefficients[0] /= 2
    coefficients[np.abs(coefficients) < _NEGLIGIBLE] = 0.0
    return coefficients


def analytic_amplitudes(name: str, dim: int) -> Array:
    """√N_k η_k, up to the degree from which its square underflows.

    They are the first column of σ(J), for the Jacobi matrix J of the orthonormal polynomials.
    Clenshaw's recurrence runs from the small coefficients to the large, so the small amplitudes
    keep their relative accuracy.
    """
    coefficients = chebyshev_coefficients(name)
    entries = jacobi_entries(dim, len(coefficients) - 2)
    last, before = np.zeros((2, len(coefficients)))
    for n in reversed(range(len(coefficients))):
        weights = 2 * entries if n else entries
        current = -before
        current[0] += coefficients[n]
        current[1:] += weights * last[:-1]
        current[:-1] += weights * last[1:]
        last, before = current, last
    last[np.abs(last) < _SMALLEST_AMPLITUDE] = 0.0
    return np.trim_zeros(last, "b")
