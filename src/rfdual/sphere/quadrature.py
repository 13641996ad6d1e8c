"""The expansion of a user's own activation, by quadrature in doubles with a measured error."""

import math
from itertools import pairwise

import numpy as np

from rfdual.norms import Array
from rfdual.sphere.activations import Activation
from rfdual.sphere.harmonics import jacobi_entries

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(32)
_WORST_NOISE = 1e-9  # relative to the activation's norm


def _angle_rule(activation: Activation, panel: float) -> tuple[Array, Array]:
    """Gauss nodes and weights on (0, π); panels end at the kinks and shrink towards them."""
    corners = [0.0, *activation.kink_angles, math.pi]
    pieces = [np.linspace(a, b, math.ceil((b - a) / panel) + 1) for a, b in pairwise(corners)]
    grading = panel * 0.2 ** np.arange(1, 13)
    pieces += [angle + side * grading for angle in activation.kink_angles for side in (-1, 1)]
    edges = np.unique(np.concatenate(pieces).clip(0, math.pi))
    half = np.diff(edges)[:, None] / 2
    return (edges[:-1, None] + half * (1 + _NODES)).ravel(), (half * _WEIGHTS).ravel()


def _project(activation: Activation, dim: int, max_degree: int, panel: float) -> Array:
    """The amplitudes up to ``max_degree``, followed by the norm of what they leave."""
    angles, weights = _angle_rule(activation, panel)
    t = np.cos(angles)
    values = activation(t.copy())
    if not np.isfinite(values).all():
        where = t[~np.isfinite(values)][0]
        raise ValueError(f"activation {activation.name!r} is not finite at t = {where:.6g}")
    # With the root of the weight folded in, the polynomials neither overflow nor underflow.
    current = np.sqrt(weights) * np.sin(angles) ** (dim / 2 - 1)
    current /= np.linalg.norm(current)
    previous, residual = np.zeros_like(t), values * current
    amplitudes, below = [], 0.0
    for entry in jacobi_entries(dim, max_degree).tolist():
        amplitudes.append(residual @ current)
        residual -= amplitudes[-1] * current
        previous, current = current, (t * current - below * previous) / entry
        below = entry
    return np.array([*amplitudes, np.linalg.norm(residual)])


def measured_amplitudes(activation: Activation, dim: int) -> tuple[Array, float, float]:
    """The amplitudes √N_k η_k, the mass beyond them, and the noise in both.

    The noise estimates the Euclidean norm of the error from two unrelated quadrature rules.
    """
    max_degree = {2: 4096, 3: 2048}.get(dim, 1024 if dim <= 1000 else 512)
    panel = 24 / (max_degree + dim / 2)
    coarse = _project(activation, dim, max_degree, panel)
    fine = _project(activation, dim, max_degree, 0.83 * panel)
    norm = float(np.linalg.norm(fine))
    if not 1e-100 < norm < 1e100:
        raise ValueError(
            f"activation {activation.name!r} has norm {norm:g} on the sphere in dimension {dim}; "
            "it must lie between 1e-100 and 1e100"
        )
    disagreement = float(np.linalg.norm(fine - coarse))
    if disagreement > _WORST_NOISE * norm:
        raise ValueError(
            f"activation {activation.name!r} cannot be integrated accurately: two quadrature rules "
            f"differ by {disagreement / norm:.1e}. List every point of (-1, 1) where it or a "
            f"derivative jumps in `kinks` (now {list(activation.kinks)}), and compute in doubles"
        )
    rounding = 8 * np.finfo(float).eps * norm
    lost = np.abs(fine) <= 4 * np.abs(fine - coarse)[:-1].max() + rounding
    lost[-1] = fine[-1] <= 4 * (disagreement + rounding) + 1e-13 * norm
    noise = 4 * disagreement + rounding + float(np.linalg.norm(fine[lost]))
    fine[lost] = 0.0
    amplitudes = np.trim_zeros(fine[:-1], "b") if lost[-1] else fine[:-1]
    return amplitudes, float(fine[-1] ** 2), float(noise)
