"""The duality gap of ``min |y - A c|^2 / 2`` over ``|c|_p <= radius``, which needs no solver."""

from typing import NamedTuple

import numpy as np

from rfdual.norms import Array, conjugate, weighted_norm

# An exact fit has objective 0, so gaps are never measured against less than this share of the
# objective at c = 0.
OBJECTIVE_FLOOR = 1e-8


class Candidate(NamedTuple):
    """What a method proposes: coefficients (m,), a dual point (rows,) and its count of steps."""

    coef: Array
    dual: Array
    n_iter: int


def lp_norm(values: Array, p: float) -> float:
    """The plain, unweighted l_p norm, safe from overflow at large p."""
    return weighted_norm(values, p) * len(values) ** (1 / p)


def into_ball(coef: Array, p: float, radius: float) -> Array:
    """``coef``, shrunk if it lies outside the ball."""
    norm = lp_norm(coef, p)
    return coef if norm <= radius else coef * (radius / norm)


def gap_scale(objective: float) -> float:
    """What a gap is relative to, for ``|y| = 1``."""
    return max(objective, OBJECTIVE_FLOOR / 2)


def duality_gap(A: Array, y: Array, p: float, radius: float, coef: Array, dual: Array) -> float:
    """An upper bound on how far the objective at a feasible ``coef`` is above the optimum.

    Primal minus dual is summed from two non-negative terms, so that the objectives never cancel.
    """
    residual = y - A @ coef
    against_zero = float(residual @ residual) / 2
    if not dual.any():
        return against_zero
    z = A.T @ dual
    slack = max(radius * lp_norm(z, conjugate(p)) - float(z @ coef), 0.0)
    return min(against_zero, float(np.sum((residual - dual) ** 2)) / 2 + slack)


def norm_gap(A: Array, y: Array, p: float, found: Candidate) -> float:
    """The share of its l_p norm by which ``found.coef`` may exceed the least solution of A c = y.

    By Hölder's inequality, every solution has norm at least ``y . v / |A' v|_p'``, for any v.
    """
    product = lp_norm(A.T @ found.dual, conjugate(p)) * lp_norm(found.coef, p)
    return abs(1 - abs(float(y @ found.dual)) / product) if product else 1.0
