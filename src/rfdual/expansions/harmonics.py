"""Spherical harmonics on the unit sphere of R^dim: multiplicities, zonal polynomials and series.

P_k is the Gegenbauer polynomial of degree k scaled to P_k(1) = 1, and N_k its multiplicity.
For a coordinate t of a uniform point, the polynomials √N_k P_k(t) are orthonormal.
"""

import math
import numbers
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rfdual.norms import Array

_BLOCK = 16384  # four work arrays of this length stay in the processor's cache


class Levels(NamedTuple):
    """The first degrees of a spectrum, and how well they are known.

    Attributes
    ----------
    amplitudes
        ±√(N_k t_k) from degree 0 on.
    remainder
        The trace less the listed masses.
    noise
        The Euclidean error of the amplitudes of an activation that is integrated in doubles.
    mass_errors
        For a profile that is integrated in doubles: how much each true mass may exceed the
        listed one, which is a lower bound. Otherwise empty.
    """

    amplitudes: Array
    remainder: float = 0.0
    noise: float = 0.0
    mass_errors: Array = np.empty(0)


class Method(NamedTuple):
    """What is known about a kernel's spectrum before any eigenvalue is computed.

    ``Spectrum.method`` holds one, and uses it to choose its formulas.

    Attributes
    ----------
    power : int or None
        α, if the kernel is that of a built-in activation c max(0, t)^α. Its eigenvalues then have
        a closed form at every degree. None for any other kernel.
    factor : float
        The constant c of such an activation, and 1 for any other kernel.
    named : bool
        Whether it is a kernel of ``named_kernel``. Then k(x, x) = 1 on the sphere, and the
        eigenvalues by degree satisfy t_(k+2) <= t_k.
    finite_rank : bool
        Whether the kernel was given as ``Eigenvalues``, so that all later ones are exactly 0.
    """

    # Without these marks, the manual repeats each field as "Alias for field number …".
    power: int | None = None  #: :meta private:
    factor: float = 1.0  #: :meta private:
    named: bool = False  #: :meta private:
    finite_rank: bool = False  #: :meta private:


def whole_number(value: Any, name: str, least: int = 0) -> int:
    """``value`` as a Python integer of any size; a float such as 1e30 is accepted."""
    whole = isinstance(value, numbers.Integral) or (
        isinstance(value, numbers.Real) and float(value).is_integer()
    )
    if not whole or isinstance(value, bool) or int(value) < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, got {value!r}")
    return int(value)


def multiplicity(dim: int, degree: int) -> int:
    """N_k, the number of independent spherical harmonics of that degree, exactly."""
    dim, degree = whole_number(dim, "dim", least=2), whole_number(degree, "degree")
    lower = math.comb(degree + dim - 3, dim - 1) if degree >= 2 else 0
    return math.comb(degree + dim - 1, dim - 1) - lower


def multiplicities(dim: int, max_degree: int) -> list[int]:
    """N_k for k = 0 … max_degree, exactly."""
    counts = [1, dim]
    for k in range(2, max_degree + 1):
        counts.append(counts[-1] * (2 * k + dim - 2) * (k + dim - 3) // ((2 * k + dim - 4) * k))
    return counts[: max_degree + 1]


def multiplicity_ratios(dim: int, max_degree: int) -> Array:
    """N_k / N_(k-1) for k = 0 … max_degree, with 1 at k = 0; N_k itself overflows a double."""
    k = np.arange(2.0, max_degree + 1)
    ratios = (2 * k + dim - 2) * (k + dim - 3) / ((2 * k + dim - 4) * k)
    return np.concatenate([[1.0, dim], ratios])[: max_degree + 1]


def steepest_slopes(dim: int, max_degree: int) -> Array:
    """P_k′(1) for k = 0 … max_degree. P_k′ is that multiple of P_(k-1) of dimension dim + 2."""
    k = np.arange(max_degree + 1.0)
    return k * (k + dim - 2) / (dim - 1)


def _recurrence(dim: int, max_degree: int) -> tuple[Array, Array]:
    """A and B of P_(k+1) = A_k t P_k - B_k P_(k-1), for k = 0 … max_degree."""
    k = np.arange(max_degree + 1.0)
    back = k / np.maximum(k + whole_number(dim, "dim", least=2) - 2, 1)
    return 1 + back, back


def jacobi_entries(dim: int, max_degree: int) -> Array:
    """b_0 … b_max_degree of t p_k = b_k p_(k+1) + b_(k-1) p_(k-1), where p_k = √N_k P_k."""
    forward, back = _recurrence(dim, max_degree + 1)
    return np.sqrt(back[1:] / (forward[1:] * forward[:-1]))


def legendre(dim: int, max_degree: int, cosines: ArrayLike) -> Array:
    """P_0 … P_max_degree at the cosines, shape (max_degree + 1, *cosines.shape)."""
    max_degree = whole_number(max_degree, "max_degree")
    t = np.asarray(cosines, dtype=float)
    _, back = _recurrence(dim, max_degree)
    values = np.empty((max_degree + 1, *t.shape))
    values[0] = 1.0
    values[1:2] = t
    for k in range(1, max_degree):
        product = t * values[k]
        values[k + 1] = product + back[k] * (product - values[k - 1])  # exact at t = ±1
    return values


def legendre_series(coefficients: ArrayLike, dim: int, cosines: ArrayLike) -> Array:
    """Σ coefficients[k] P_k at the cosines, in their shape, by Clenshaw's recurrence."""
    series = np.asarray(coefficients, dtype=float)
    if series.ndim != 1:
        raise ValueError(f"coefficients must be a vector, got shape {series.shape}")
    series = np.trim_zeros(series, "b")
    forward, back = _recurrence(dim, len(series))
    steps = np.column_stack([series, forward[:-1], -back[1:]])[::-1].tolist()
    t = np.asarray(cosines, dtype=float)
    flat, result = t.ravel(), np.empty(t.size)
    for start in range(0, t.size, _BLOCK):
        block = flat[start : start + _BLOCK]
        last, before, work = np.zeros((3, len(block)))
        for coefficient, a, minus_b in steps:
            np.multiply(block, last, out=work)
            work *= a
            before *= minus_b
            before += work
            if coefficient:
                before += coefficient
            last, before = before, last
        result[start : start + _BLOCK] = last
    return result.reshape(t.shape)


def series_slope(coefficients: Array, dim: int, cosines: ArrayLike) -> Array:
    """The derivative of ``legendre_series`` in the cosine."""
    scaled = coefficients * steepest_slopes(dim, len(coefficients) - 1)
    return legendre_series(scaled[1:], dim + 2, cosines)
