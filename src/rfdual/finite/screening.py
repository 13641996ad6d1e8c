"""Cheap upper bounds for many functionals at once, so that few need a convex program.

Any coefficients c bound both sides from above, by Hölder's inequality. Reweighted least squares
finds good ones for all functionals together.
"""

import math

import numpy as np

from rfdual.finite.problem import Problem
from rfdual.finite.vectors import norms, unit
from rfdual.norms import Array, conjugate

SWEEPS = 24
MAX_OPERATIONS = 2e10
MAX_ENTRIES = 4_000_000
SMALLEST_WEIGHT = 1e-9


def screen(problem: Problem, g: Array) -> Array:
    """Upper bounds on the values of the (k, atoms) functionals g."""
    least_squares = g @ problem.basis.T @ problem.from_basis
    bounds = np.minimum(norms(g, conjugate(problem.p)), problem.costs(g, least_squares))
    observed, atoms = problem.sensors.shape
    operations = len(g) * (observed + 20) ** 2 * (atoms + observed)
    sweeps = min(SWEEPS, int(MAX_OPERATIONS / operations))
    if sweeps and len(problem.basis) and observed**2 * atoms <= 4 * MAX_ENTRIES:
        unsettled = np.flatnonzero(bounds > problem.slack)
        step = max(1, MAX_ENTRIES // (observed**2 + atoms))
        for rows in np.split(unsettled, range(step, len(unsettled), step)):
            bounds[rows] = np.minimum(bounds[rows], _reweighted(problem, g[rows], sweeps))
    return bounds


def _reweighted(problem: Problem, g: Array, sweeps: int) -> Array:
    rows = problem.sensors if problem.eps > 0 else problem.basis
    size = len(rows)
    products = (rows[:, None] * rows).reshape(size * size, -1).T
    diagonal = np.arange(size)
    weights, penalties = np.ones_like(g), np.ones((len(g), size))
    best = np.full(len(g), np.inf)
    for _ in range(sweeps):
        normal = (weights @ products).reshape(-1, size, size)
        normal[:, diagonal, diagonal] += problem.eps * penalties
        normal[:, diagonal, diagonal] *= 1 + 1e-12  # keeps duplicate sensors solvable
        c = np.linalg.solve(normal, ((weights * g) @ rows.T)[..., None])[..., 0].astype(float)
        best = np.fmin(best, problem.costs(g, c if problem.eps > 0 else c @ problem.from_basis))
        weights = _reweigh(weights, g - c @ rows, conjugate(problem.p))
        penalties = _reweigh(penalties, c, conjugate(problem.r))
    return best


def _reweigh(weights: Array, x: Array, s: float) -> Array:
    """Weights W that make W x the gradient of |x|_s; Lawson's damping keeps s > 2 convergent."""
    if s <= 2:
        shape = np.maximum(np.abs(unit(x, s)), SMALLEST_WEIGHT) ** (s - 2)
    else:
        power = 1.0 if math.isinf(s) else (s - 2) / (s - 1)
        shape = np.maximum(np.abs(unit(weights * x, conjugate(s))) ** power, SMALLEST_WEIGHT)
    return shape / np.maximum(norms(x, s), 1e-30)[:, None]
