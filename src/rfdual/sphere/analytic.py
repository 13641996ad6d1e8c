"""Expansions of the smooth built-in activations, right to the last digits however small.

The Chebyshev coefficients do not depend on the dimension. They are computed once in 220-digit
arithmetic, rounded to doubles, and carried to any dimension by a three-term recurrence.
"""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import mpmath
import numpy as np

from rfdual.norms import Array
from rfdual.sphere.harmonics import jacobi_entries

MOST_WEIGHT_NORM = 100.0  # the work grows with its square
_BITS = 760
_NEGLIGIBLE = 1e-200  # Chebyshev coefficients below this are dropped
_SMALLEST_AMPLITUDE = 1e-180  # its square is far below the smallest double

# Each function in extended precision, and how far its nearest singularity is from the real line.
PRECISE: dict[str, tuple[Callable[[Any], Any], float]] = {
    "sigmoid": (mpmath.sigmoid, math.pi),
    "softplus": (lambda t: mpmath.log(1 + mpmath.exp(t)), math.pi),
    "arctan": (mpmath.atan, 1.0),
    "gelu": (lambda t: t * mpmath.ncdf(t), math.inf),
    "silu": (lambda t: t * mpmath.sigmoid(t), math.pi),
    "tanh": (mpmath.tanh, math.pi / 2),
    "erf": (mpmath.erf, math.inf),
}


@lru_cache(maxsize=64)
def chebyshev_coefficients(name: str, weight_norm: float = 1.0) -> Array:
    """c_n of σ(weight_norm t) = Σ c_n T_n, by a cosine transform in fixed-point integers."""
    function, distance = PRECISE[name]
    size = _node_count(distance, weight_norm)
    with mpmath.workprec(_BITS):
        # cos(π j/(2 size)) for j = 0 … size
        cosines = [1 << _BITS, int(mpmath.ldexp(mpmath.cospi(mpmath.mpf(0.5) / size), _BITS))]
        for _ in range(size - 1):
            cosines.append((cosines[1] * cosines[-1] >> _BITS - 1) - cosines[-2])
        right = [mpmath.ldexp(cosine, -_BITS) * weight_norm for cosine in cosines[1::2]]
        nodes = right + [-t for t in reversed(right)]
        values = [int(mpmath.ldexp(function(t), _BITS)) for t in nodes]
    sums = _cosine_transform(np.array([values], dtype=object), np.array(cosines, dtype=object))[0]
    coefficients = np.array([2 * total / (size << _BITS) for total in sums])
    coefficients[0] /= 2
    coefficients[np.abs(coefficients) < _NEGLIGIBLE] = 0.0
    return np.trim_zeros(coefficients, "b")


def _node_count(distance: float, weight_norm: float) -> int:
    """A count from which the coefficients are negligible: at most 16, times a power of 2."""
    if math.isinf(distance):
        needed = 192 + 44 * weight_norm
    else:
        needed = 4 + (8 - math.log(_NEGLIGIBLE)) / math.asinh(distance / weight_norm)
    unit = 2 ** math.ceil(math.log2(needed / 16))
    return unit * math.ceil(needed / unit)


def _cosine_transform(rows: np.ndarray, cosines: np.ndarray) -> np.ndarray:
    """Σ_j x_j cos(π n (2j + 1)/(2 size)) for each row x, by Lee's halving recursion."""
    size = rows.shape[1]
    if size % 2:
        half_turn = np.concatenate([cosines, -cosines[-2::-1]])
        turn = np.concatenate([half_turn, half_turn[-2:0:-1]])
        return rows @ turn[np.outer(np.arange(1, 2 * size, 2), range(size)) % (4 * size)] >> _BITS
    front, back = rows[:, : size // 2], rows[:, : size // 2 - 1 : -1]
    divided = (front - back) * ((1 << 2 * _BITS - 1) // cosines[1::2]) >> _BITS
    even, odd = np.split(_cosine_transform(np.vstack([front + back, divided]), cosines[::2]), 2)
    odd[:, :-1] = odd[:, :-1] + odd[:, 1:]
    return np.stack([even, odd], axis=2).reshape(rows.shape)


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
