"""The spectra of ``ntk`` and ``nngp``, in closed form for one hidden layer and else by quadrature.

The mass N_k E[k P_k] magnifies an error of the integrand up to N_k times, so doubles would not
do. The quadrature holds a number x as the integer x 2^bits.
"""

import math
from bisect import bisect_left
from functools import lru_cache
from itertools import pairwise
from typing import Any

import mpmath
import numpy as np

from rfdual.kernels.networks import NetworkKernel
from rfdual.sphere import powers
from rfdual.sphere.harmonics import multiplicity
from rfdual.sphere.levels import Levels

_MOST_HARMONICS = 10**80  # in the last degree
_LAYER_WORK = 12_288  # degrees times depth
_ORDER = 96  # nodes in a panel
_DIGITS = 28  # of the trace, in each mass; they fall no faster than k^-4


def network_levels(kernel: NetworkKernel, dim: int) -> Levels:
    """The masses as far as they are computed, which is less far for a deep network."""
    return _one_layer(kernel.family, dim) if kernel.depth == 1 else _by_quadrature(kernel, dim)


def _one_layer(family: str, dim: int) -> Levels:
    """From the masses of ReLU; its gradient in the weight brings in the sphere's Laplacian."""
    last = 32_768 if dim <= 10 else powers.ASYMPTOTIC_DEGREE
    k, relu = np.arange(last + 1.0), powers.power_amplitudes(1, dim, last) ** 2
    if family == "nngp":
        return Levels(np.sqrt(2 * dim * relu), 2 * dim * powers.far_mass_beyond(1, dim, last))
    masses = (k * (k + dim - 2) + dim + 1) * relu
    return Levels(np.sqrt(masses), 1 - math.fsum(masses))


def _by_quadrature(kernel: NetworkKernel, dim: int) -> Levels:
    affordable = range(min(max(_LAYER_WORK // kernel.depth, 64), 1024))
    last = bisect_left(affordable, True, key=lambda k: multiplicity(dim, k) >= _MOST_HARMONICS)
    bits = math.ceil(math.log2(multiplicity(dim, last) * 10**_DIGITS * kernel.depth**2)) + 32
    with mpmath.workprec(bits):
        nodes, weights = _half_rule(dim, last, kernel.depth, bits)
        cosines = [mpmath.cos(angle) for angle in nodes]
        weights = [w * (1 - t * t) ** (dim / 2 - 1) for w, t in zip(weights, cosines, strict=True)]
        total = 2 * mpmath.fsum(weights)
        t, shares = _fixed(cosines, bits), _fixed([weight / total for weight in weights], bits)
        near, far = (_values(kernel, side, bits) * shares >> bits for side in (t, -t))
    folded = (near + far, near - far)
    previous, current, masses = np.full(len(t), 1 << bits, dtype=object), t, []
    for k in range(1, last + 2):
        masses.append(multiplicity(dim, k - 1) * (previous @ folded[(k - 1) % 2]))
        previous, current = current, _next_polynomial(k, dim, t, previous, current, bits)
    one = 1 << 2 * bits
    listed = np.array([mass / one for mass in masses])
    return Levels(np.sqrt(listed), (one - sum(masses)) / one)


def _values(kernel: NetworkKernel, cosine: np.ndarray, bits: int) -> np.ndarray:
    """The kernel at the cosines. Past the first layer the angle moves little, so a series does."""
    one, pi = 1 << bits, int(mpmath.ldexp(mpmath.pi, bits))
    root = np.frompyfunc(math.isqrt, 1, 1)
    tangent, before = cosine, (cosine, cosine)
    for layer in range(kernel.depth):
        sine = root(one * one - cosine * cosine)
        if layer < 2:
            angle = _fixed([mpmath.acos(mpmath.ldexp(c, -bits)) for c in cosine], bits)
        else:
            angle = angle - _arcsine(before[1] * cosine - before[0] * sine >> bits, bits)
        before = cosine, sine
        cosine = (sine * one + (pi - angle) * cosine) // pi
        tangent = tangent * (pi - angle) // pi + cosine
    return tangent // (kernel.depth + 1) if kernel.family == "ntk" else cosine


def _arcsine(x: np.ndarray, bits: int) -> np.ndarray:
    """By its power series, for 0 <= x <= 1/π."""
    square, total, term, order = x * x >> bits, x, x, 1
    while term.max() > 0:
        term = (term * square >> bits) * (order * order) // ((order + 1) * (order + 2))
        total, order = total + term, order + 2
    return total


def _half_rule(dim: int, last: int, depth: int, bits: int) -> tuple[list[Any], list[Any]]:
    """Nodes and weights on (0, π/2), without the angles at which the sphere has no area."""
    log_count = math.log(multiplicity(dim, last))
    log_error = log_count / 2 + _DIGITS * math.log(10)
    # The highest frequency of P_k sin^(d-2) that matters, and the panel that resolves it.
    frequency = min(last + dim, math.sqrt(last * (last + dim)) + math.sqrt(2 * dim * log_error))
    width = min(8 * _ORDER / math.e * math.exp(-log_error / (2 * _ORDER)) / frequency, 0.55)
    start = math.asin(math.exp(-2 * log_error / (dim - 1))) if dim > 16 else 0.0
    edges = np.linspace(start, math.pi / 2, math.ceil((math.pi / 2 - start) / width) + 1)
    # A deep network's kernel has a singularity near the angle -3π/depth.
    graded = [edge for edge in 30 / depth * 3.0 ** np.arange(4) if start < edge < edges[1]]
    corners = [*map(mpmath.mpf, sorted([*edges[:-1], *graded])), mpmath.pi / 2]
    rule = _gauss_rule(bits)
    panels = [((a + b) / 2, (b - a) / 2) for a, b in pairwise(corners)]
    return (
        [middle + half * node for middle, half in panels for node, _ in rule],
        [half * weight for _, half in panels for _, weight in rule],
    )


@lru_cache(maxsize=8)
def _gauss_rule(bits: int) -> list[tuple[Any, Any]]:
    """Gauss-Legendre nodes and weights on (-1, 1), refined from doubles by Newton's method."""
    one = 1 << bits
    x = _fixed(np.polynomial.legendre.leggauss(_ORDER)[0].tolist(), bits)
    for _ in range(math.ceil(math.log2(bits / 40)) + 1):
        previous, current = np.full(_ORDER, one, dtype=object), x
        for k in range(1, _ORDER):
            previous, current = current, _next_polynomial(k, 3, x, previous, current, bits)
        gap = one * one - x * x
        slope = (_ORDER * (previous * one - x * current) << bits) // gap
        x = x - (current << bits) // slope
    weights = (2 << 5 * bits) // (gap * slope * slope)
    return [
        (mpmath.ldexp(a, -bits), mpmath.ldexp(b, -bits)) for a, b in zip(x, weights, strict=True)
    ]


def _next_polynomial(
    k: int, dim: int, t: np.ndarray, previous: np.ndarray, current: np.ndarray, bits: int
) -> np.ndarray:
    product = t * current >> bits
    return product + k * (product - previous) // (k + dim - 2)


def _fixed(values: list[Any], bits: int) -> np.ndarray:
    return np.array([int(mpmath.ldexp(value, bits)) for value in values], dtype=object)
