"""The spectra of ``ntk`` and ``nngp``, in closed form for one hidden layer and else by quadrature.

The mass N_k E[k P_k] magnifies an error of the integrand up to N_k times, so doubles would not
do. The quadrature runs in arbitrary precision, and uses only the midpoints of its balls.
"""

import math
from bisect import bisect_left

import numpy as np
from flint import arb

from rfdual.expansions import powers
from rfdual.expansions.harmonics import Levels, multiplicity
from rfdual.threads import working_precision

_MAX_HARMONICS = 10**80  # in the last degree
_LAYER_WORK = 12_288  # degrees times depth
_ORDER = 96  # nodes in a panel
_DIGITS = 28  # of the trace, in each mass; they fall no faster than k^-4


def network_levels(family: str, depth: int, dim: int) -> Levels:
    """The masses as far as they are computed, which is less far for a deep network."""
    return _one_layer(family, dim) if depth == 1 else _by_quadrature(family, depth, dim)


def _one_layer(family: str, dim: int) -> Levels:
    """From the masses of ReLU; its gradient in the weight brings in the sphere's Laplacian."""
    last = 32_768 if dim <= 10 else powers.ASYMPTOTIC_DEGREE
    k, relu = np.arange(last + 1.0), powers.power_amplitudes(1, dim, last) ** 2
    if family == "nngp":
        return Levels(np.sqrt(2 * dim * relu), 2 * dim * powers.far_mass_beyond(1, dim, last))
    masses = (k * (k + dim - 2) + dim + 1) * relu
    return Levels(np.sqrt(masses), 1 - math.fsum(masses))


def _by_quadrature(family: str, depth: int, dim: int) -> Levels:
    affordable = range(min(max(_LAYER_WORK // depth, 64), 1024))
    last = bisect_left(affordable, True, key=lambda k: multiplicity(dim, k) >= _MAX_HARMONICS)
    bits = math.ceil(math.log2(multiplicity(dim, last) * 10**_DIGITS * depth**2)) + 32
    with working_precision(bits):
        angles, weights = _half_rule(dim, last, depth)
        weights = weights * np.sin(angles) ** (dim - 2)
        weights = weights / (2 * weights.sum())
        near, far = (_values(family, depth, side) * weights for side in (angles, arb.pi() - angles))
        folded, t = (near + far, near - far), np.cos(angles)
        current, following, masses = np.ones_like(t), t, []
        for k in range(last + 1):
            masses.append(multiplicity(dim, k) * (current @ folded[k % 2]))
            product, share = t * following, arb(k + 1) / (k + dim - 1)
            current, following = following, product + (product - current) * share
        return Levels(np.sqrt(np.array(masses, dtype=float)), float(1 - sum(masses)))


def _values(family: str, depth: int, angle: np.ndarray) -> np.ndarray:
    """The kernel at these angles."""
    tangent = cosine = np.cos(angle)
    arccosine = np.frompyfunc(lambda value: value.mid().acos(), 1, 1)
    for _ in range(depth):
        share = 1 - angle / arb.pi()
        cosine = np.sin(angle) / arb.pi() + share * cosine
        tangent, angle = tangent * share + cosine, arccosine(cosine)
    return tangent / (depth + 1) if family == "ntk" else cosine


def _half_rule(dim: int, last: int, depth: int) -> tuple[np.ndarray, np.ndarray]:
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
    corners = np.array([*map(arb, sorted([*edges[:-1], *graded])), arb.pi() / 2])
    rule = np.array([arb.legendre_p_root(_ORDER, k, weight=True) for k in range(_ORDER)])
    halves = np.diff(corners)[:, None] / 2
    return (corners[:-1, None] + halves * (1 + rule[:, 0])).ravel(), (halves * rule[:, 1]).ravel()
