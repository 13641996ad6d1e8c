"""The l_p fit as a cone program, for p > 2, where the dual is not smooth enough."""

import math
from typing import Any

import cvxpy as cp
import numpy as np

from rfdual.cone_solver import solve_cones
from rfdual.estimators.lp_gap import Candidate, lp_norm
from rfdual.norms import Array

# cvxpy rounds 1/p to a fraction with at most this denominator.
_LARGEST_EXPONENT = 1024


def _norm(coef: cp.Variable, p: float) -> cp.Expression:
    exponent: Any = p if p <= _LARGEST_EXPONENT else math.inf  # cvxpy's hint leaves out floats
    return cp.pnorm(coef, exponent)


def _solve(problem: cp.Problem, max_iter: int) -> int:
    """Solve as tightly as Clarabel can, and count the steps. The caller checks the duality gap."""
    return (problem.solver_stats.num_iters or 0) if solve_cones(problem, 1e-13, max_iter) else 0


def fit_by_cones(A: Array, y: Array, p: float, radius: float, max_iter: int) -> Candidate:
    """The fit when the constraint is active."""
    unit, residual = cp.Variable(A.shape[1]), cp.Variable(len(y))
    link = residual == y - (radius * A) @ unit
    # The norm, not its square, keeps small residuals well scaled.
    n_iter = _solve(
        cp.Problem(cp.Minimize(cp.norm(residual)), [link, _norm(unit, p) <= 1]), max_iter
    )
    if unit.value is None or not np.linalg.norm(fitted := A @ unit.value):
        return Candidate(np.zeros(A.shape[1]), y, n_iter)
    # The best multiple inside the ball corrects for the solver's slack and its rounding of p.
    scale = min(float(y @ fitted) / float(fitted @ fitted), radius / lp_norm(unit.value, p))
    coef = max(scale, 0.0) * unit.value
    direction = np.reshape(link.dual_value, y.shape)
    length = direction @ (y - A @ coef) / (direction @ direction or 1.0)
    return Candidate(coef, length * direction, n_iter)


def interpolate_by_cones(A: Array, y: Array, p: float, max_iter: int) -> Candidate:
    """The solution of ``A c = y`` of least l_p norm, for orthonormal rows."""
    coef = cp.Variable(A.shape[1])
    link = A @ coef == y
    n_iter = _solve(cp.Problem(cp.Minimize(_norm(coef, p)), [link]), max_iter)
    if coef.value is None:
        return Candidate(A.T @ y, y, n_iter)
    return Candidate(coef.value, np.reshape(link.dual_value, y.shape), n_iter)
