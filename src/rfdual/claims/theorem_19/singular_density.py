"""The density (1 - v·e)^(-γ): its moments, its expansion, and the function that it represents."""

import math
from collections.abc import Callable

import numpy as np
from numpy.polynomial import chebyshev
from scipy.special import betaincinv, betaln, expit

from rfdual.norms import Array
from rfdual.sphere.activations import Activation

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(48)
_STEPS = np.arange(-48, 49) / 16  # the tanh-sinh rule on (0, 1)
_OUTER_NODES = expit(math.pi * np.sinh(_STEPS))
_OUTER_WEIGHTS = math.pi / 16 * np.cosh(_STEPS) * _OUTER_NODES * _OUTER_NODES[::-1]
_PANEL_NODES = chebyshev.chebpts1(20)


def log_moment(exponent: float, dim: int) -> float:
    """log E (1 - t)^(-exponent), infinite from exponent = (d - 1)/2 on."""
    half = (dim - 1) / 2
    if exponent >= half:
        return math.inf
    return float(betaln(half - exponent, half) - betaln(half, half) - exponent * math.log(2))


def log_even_moment(exponent: float, dim: int) -> float:
    """log E (1 - t²)^(-exponent), for exponent < (d - 1)/2."""
    half = (dim - 1) / 2
    return float(betaln(half - exponent, 0.5) - betaln(half, 0.5))


def singular_coefficients(order: float, dim: int, max_degree: int) -> Array:
    """E[h P_k] / E[h] = (γ)_k / (d - 1 - γ)_k for k = 0 … max_degree."""
    k = np.arange(max_degree)
    return np.cumprod(np.append(1.0, (order + k) / (dim - 1 - order + k)))


def _ring_mean(activation: Activation, dim: int, centre: Array, radius: Array) -> Array:
    """E σ(centre + radius·z) for a coordinate z of the sphere one dimension down."""
    if dim == 2:
        return (activation(centre + radius) + activation(centre - radius)) / 2
    # z = sin ψ has the weight cos^(d-3) ψ, which is below e^-36 beyond this angle.
    edge = np.full(len(centre), min(math.pi / 2, 8.5 / math.sqrt(max(dim - 3, 1))))
    kinks = np.cos(activation.kink_angles)[::-1, None]
    crossings = np.arcsin(((kinks - centre) / np.maximum(radius, 1e-300)).clip(-1, 1))
    corners = np.vstack([-edge, crossings.clip(-edge, edge), edge])[..., None]
    half = np.diff(corners, axis=0) / 2
    angles = corners[:-1] + half * (1 + _NODES)
    weights = half * _WEIGHTS * np.cos(angles) ** (dim - 3)
    values = activation(centre[:, None] + radius[:, None] * np.sin(angles))
    return (weights * values).sum(axis=(0, 2)) / weights.sum(axis=(0, 2))


def singular_mean(activation: Activation, dim: int, order: float, angle: float) -> float:
    """E σ(v·x), for v drawn from the normalised density and x at that angle from the pole.

    The series in P_k diverges at the poles for large γ, so this integrates over the angle φ
    between v and the pole, in pieces that end where the ring at φ touches a kink.
    """
    half = (dim - 1) / 2
    first = 2 * math.asin(math.sqrt(betaincinv(half - order, half, 1e-17)))
    last = 2 * math.acos(math.sqrt(betaincinv(half, half - order, 1e-17)))
    kinks = activation.kink_angles
    touching = np.concatenate([np.abs(angle - kinks), math.pi - np.abs(math.pi - angle - kinks)])
    corners = np.unique(np.append(touching, [first, last]).clip(first, last))
    widths = np.diff(corners)[:, None]
    phi = (corners[:-1, None] + widths * _OUTER_NODES).ravel().clip(1e-300, math.pi)
    log_density = (
        (dim - 2 - 2 * order) * np.log(np.sin(phi / 2))
        + (dim - 2) * np.log(np.cos(phi / 2))
        - betaln(half - order, half)
    )
    rings = _ring_mean(
        activation, dim, math.cos(angle) * np.cos(phi), math.sin(angle) * np.sin(phi)
    )
    # Subtracting the value at the pole tames the singularity of the density there.
    at_pole = float(activation(np.array([math.cos(angle)]))[0])
    weights = (widths * _OUTER_WEIGHTS).ravel() * np.exp(log_density)
    return at_pole + float(weights @ (rings - at_pole))


class AngleTable:
    """A function on [0, π] as Chebyshev pieces, halved until they reach the tolerance."""

    def __init__(self, function: Callable[[float], float], breaks: Array, tolerance: float) -> None:
        corners = [0.0, *breaks, math.pi]
        pending = [(corners[i - 1], corners[i]) for i in range(len(corners) - 1, 0, -1)]
        edges, pieces = [0.0], []
        while pending:
            a, b = pending.pop()
            values = [function((a + b + (b - a) * node) / 2) for node in _PANEL_NODES]
            piece = chebyshev.chebfit(_PANEL_NODES, values, len(_PANEL_NODES) - 1)
            # Only a piece that touches a break can need many halvings.
            narrowest = 1e-9 if a in corners or b in corners else 0.02
            if np.abs(piece[-3:]).max() > tolerance and b - a > narrowest:
                pending += [((a + b) / 2, b), (a, (a + b) / 2)]
            else:
                edges.append(b)
                pieces.append(piece)
        self.edges, self.pieces = np.array(edges), np.array(pieces)

    def __call__(self, angles: Array) -> Array:
        index = np.searchsorted(self.edges[1:-1], angles)
        a, b = self.edges[index], self.edges[index + 1]
        local = (2 * angles - a - b) / (b - a)
        values = np.empty(angles.shape)
        for piece in np.unique(index):
            values[index == piece] = chebyshev.chebval(local[index == piece], self.pieces[piece])
        return values
