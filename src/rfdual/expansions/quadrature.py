"""The expansion of a user's own function, by quadrature in doubles with a measured error."""

import math
from itertools import pairwise

import numpy as np

from rfdual.expansions.cosine_function import CosineFunction
from rfdual.expansions.harmonics import Levels, jacobi_entries
from rfdual.norms import Array

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(32)
_MAX_NOISE = 1e-9  # relative to the function's norm


def _angle_rule(function: CosineFunction, panel: float, graded_ends: bool) -> tuple[Array, Array]:
    """Gauss nodes and weights on (0, π); panels end at the kinks and shrink towards them."""
    corners = [0.0, *function.kink_angles, math.pi]
    pieces = [np.linspace(a, b, math.ceil((b - a) / panel) + 1) for a, b in pairwise(corners)]
    grading = panel * 0.2 ** np.arange(1, 13)
    rough = corners if graded_ends else corners[1:-1]
    pieces += [angle + side * grading for angle in rough for side in (-1, 1)]
    edges = np.unique(np.concatenate(pieces).clip(0, math.pi))
    half = np.diff(edges)[:, None] / 2
    return (edges[:-1, None] + half * (1 + _NODES)).ravel(), (half * _WEIGHTS).ravel()


def _project(
    function: CosineFunction, dim: int, max_degree: int, rule: tuple[Array, Array]
) -> Array:
    """The amplitudes up to ``max_degree``, followed by the norm of what they leave."""
    angles, weights = rule
    t = np.cos(angles)
    values = function.finite_values(t)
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


def project_twice(
    function: CosineFunction, dim: int, graded_ends: bool = False
) -> tuple[Array, Array]:
    """The coefficients of √N_k P_k and the norm of what they leave, by two unrelated rules."""
    max_degree = {2: 4096, 3: 2048}.get(dim, 1024 if dim <= 1000 else 512)
    panel = 24 / (max_degree + dim / 2)
    coarse, fine = (
        _project(function, dim, max_degree, _angle_rule(function, width, graded_ends))
        for width in (panel, 0.83 * panel)
    )
    norm = float(np.linalg.norm(fine))
    if not 1e-100 < norm < 1e100:
        raise ValueError(
            f"{function.label} has norm {norm:g} on the sphere in dimension {dim}; "
            "it must lie between 1e-100 and 1e100"
        )
    disagreement = float(np.linalg.norm(fine - coarse))
    if disagreement > _MAX_NOISE * norm:
        raise ValueError(
            f"{function.label} cannot be integrated accurately: two quadrature rules "
            f"differ by {disagreement / norm:.1e}. In `kinks` (now {list(function.kinks)}), list "
            "every point of (-1, 1) where the function or a derivative jumps, and compute the "
            "function in double precision"
        )
    return coarse, fine


def measured_levels(activation: CosineFunction, dim: int) -> Levels:
    """The amplitudes √N_k η_k, with a noise that is estimated from the two rules."""
    coarse, fine = project_twice(activation, dim)
    norm, disagreement = float(np.linalg.norm(fine)), float(np.linalg.norm(fine - coarse))
    rounding = 8 * np.finfo(float).eps * norm
    negligible = np.abs(fine) <= 4 * np.abs(fine - coarse)[:-1].max() + rounding
    negligible[-1] = fine[-1] <= 4 * (disagreement + rounding) + 1e-13 * norm
    noise = 4 * disagreement + rounding + float(np.linalg.norm(fine[negligible]))
    fine[negligible] = 0.0
    amplitudes = np.trim_zeros(fine[:-1], "b") if negligible[-1] else fine[:-1]
    return Levels(amplitudes, float(fine[-1] ** 2), float(noise))
