"""Norms as cvxpy expressions, and a program's primal and dual solutions as arrays."""

import math
from fractions import Fraction

import cvxpy as cp
import numpy as np

from rfdual.cone_solver import solve_cones
from rfdual.norms import Array

TOLERANCE = 1e-10
# The memory of a program compiled for any parameter value grows with the square of its size.
MAX_COMPILED = 600


def lp_norm(vector: cp.Expression, p: float) -> cp.Expression:
    """The l_p norm, by second-order cones for simple fractions p and by power cones otherwise."""
    if p < 1 + 1e-8 or vector.size == 1:
        return cp.norm1(vector)
    if p > 1e8:
        return cp.norm_inf(vector)
    fraction = Fraction(1 / p).limit_denominator(64)
    if math.isclose(fraction, 1 / p, rel_tol=1e-12):
        return cp.pnorm(vector, 1 / fraction)  # type: ignore[arg-type]
    return cp.pnorm(vector, p, approx=False)  # type: ignore[arg-type]


def solve(
    program: cp.Problem, variable: cp.Variable, link: cp.Constraint, max_iter: int
) -> tuple[Array, Array]:
    """The variable and the multiplier of ``link`` wherever the solver stops; zeros if it fails.

    The status is of no interest, because callers compute their bounds from these two points.
    """
    large = variable.size + link.size > MAX_COMPILED
    if not solve_cones(program, TOLERANCE, max_iter, ignore_dpp=large):
        return np.zeros(variable.size), np.zeros(link.size)
    return _usable(variable.value, variable.size), _usable(link.dual_value, link.size)


def _usable(value: object, size: int) -> Array:
    point = np.asarray(np.nan if value is None else value, dtype=float)
    return point.reshape(size) if (np.abs(point) < 1e100).all() else np.zeros(size)
