"""The largest spectral tail over all input measures: the floor of Theorem 20 and Lemma 33."""

import cvxpy as cp
import numpy as np

from rfdual.cone_solver import solve_cones
from rfdual.finite.model import FiniteModel
from rfdual.finite.results import CLOSED_WIDTH, Certified
from rfdual.norms import Array
from rfdual.svd import thin_svd


def floor_at(model: FiniteModel, n: int, gamma: Array) -> float:
    """The root of the sum of the dual kernel's eigenvalues after the n largest, under gamma."""
    scaled = model.phi * np.sqrt(model.pi) * np.sqrt(gamma)[:, None]
    return float(np.linalg.norm(np.linalg.svd(scaled, compute_uv=False)[n:]))


def spectral_floor(model: FiniteModel, n: int) -> Certified[Array]:
    """The supremum of ``floor_at`` over probability vectors gamma, with the best one as witness.

    With psi(x) = sqrt(pi) phi(x, .), its square is the least max_x psi(x)' Q psi(x) over
    0 <= Q <= I with tr(I - Q) <= n. The solver only proposes gamma and Q: each bound is recomputed
    from one of them. For the supremum over pi in Lemma 33, pass ``model.transpose()``.
    """
    if n < 0:
        raise ValueError(f"n must be at least 0, got {n}")
    left, singular, _ = thin_svd(model.phi * np.sqrt(model.pi))
    uniform = np.full(len(left), 1 / len(left))
    scale = floor_at(model, n, uniform)
    rounding = 4 * sum(model.phi.shape) * np.finfo(float).eps * singular[0]
    if scale <= rounding:
        return Certified(0.0, scale * len(left) ** 0.5 + rounding, uniform, "rank", True)

    rows, size = left * singular / scale, len(singular)
    remainder, level = cp.Variable((size, size), PSD=True), cp.Variable()
    inputs = cp.sum(cp.multiply(rows @ remainder, rows), axis=1) <= level
    limits = [np.eye(size) - remainder >> 0, cp.trace(remainder) >= size - n]
    solve_cones(cp.Problem(cp.Minimize(level), [inputs, *limits]), tolerance=1e-8)
    if remainder.value is None:
        raise ValueError(f"the semidefinite program for the floor at n = {n} found no solution")

    gamma = np.maximum(np.asarray(inputs.dual_value), 0.0)
    gamma /= gamma.sum()
    values, vectors = np.linalg.eigh(remainder.value)
    removed = 1 - values.clip(0, 1)
    if removed.sum() > n:
        removed *= n / removed.sum()
    lower = max(floor_at(model, n, gamma) - rounding, 0.0)
    upper = scale * np.sqrt(((rows @ vectors) ** 2 @ (1 - removed)).max()) + rounding
    closed = bool(upper - lower <= CLOSED_WIDTH * upper)
    return Certified(lower, upper, gamma, "a relaxed projection", closed)
