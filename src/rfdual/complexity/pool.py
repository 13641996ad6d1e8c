"""Worst cases over a finite set of points, for any kernel.

The uniform complexity is the largest pointwise one. The L2 complexity and the floor are eigenvalue
problems of the pool's size; docs/methods/domains.md has the proofs.
"""

import math

import numpy as np
from scipy.linalg import eigh

from rfdual.bracket import Bracket
from rfdual.complexity.domains import Pool
from rfdual.complexity.pointwise.gram import Progress, entry_error
from rfdual.complexity.pointwise.posterior import TIGHT, PointwiseBounds, Posterior
from rfdual.complexity.results import UniformComplexity
from rfdual.norms import MACHINE_EPS, Array

SMALL_POOL = 2000
"""Up to this size the L2 complexity comes with the uniform one, and the floor uses every row."""

_NEW_DIRECTIONS = 16
_ROUNDS = 8
_BISECTIONS = 36


def pool_uniform(
    posterior: Posterior, pool: Pool, bounds: PointwiseBounds, eps: float, progress: Progress
) -> UniformComplexity:
    """The result for a pool, given the pointwise bracket at each of its rows."""
    notes: tuple[str, ...] = ()
    worst = np.argmax(bounds.lower if bounds.lower.any() else bounds.upper)
    attained, upper = float(bounds.lower[worst]), bounds.upper.max()
    if len(pool) <= SMALL_POOL:
        l2 = pool_l2(posterior, pool, eps, 2e-4, progress)
        l2 = Bracket(l2.lower, min(l2.upper, upper))
    else:
        l2 = None
        notes += (
            f"The pool has more than {SMALL_POOL} points, so the L2 complexity is not computed. "
            f"The floor comes from {SMALL_POOL} evenly spaced rows, and holds for the whole pool.",
        )
    rows = np.linspace(0, len(pool) - 1, min(len(pool), SMALL_POOL)).round().astype(int)
    floor = pool_floor(posterior, Pool(pool.points[rows], pool.weights[rows]))
    lower = max(attained, floor, l2.lower if l2 else 0.0)
    if lower < TIGHT * upper:
        notes += bounds.notes + posterior.notes
    worst_point = pool.points[worst].copy()
    return UniformComplexity(Bracket(lower, upper), worst_point, attained, l2, floor, notes)


def pool_floor(posterior: Posterior, pool: Pool) -> float:
    """A lower bound of Lambda(n): no n points bring the uniform complexity below it."""
    rank = len(pool) - posterior.size
    if rank <= 0:
        return 0.0
    prior, error = _weighted_gram(posterior, pool)
    rounding = 2 * error * np.trace(prior)
    tail = eigh(prior.T, eigvals_only=True, overwrite_a=True, check_finite=False)[:rank]
    return math.sqrt(np.maximum(tail - rounding, 0.0).sum())


def pool_l2(
    posterior: Posterior, pool: Pool, eps: float, tolerance: float, progress: Progress
) -> Bracket:
    """Bracket the largest root mean square over the pool.

    Any ridge gives an upper bound, by one eigenproblem of the pool's size. Its top eigenvectors
    span a small problem, which gives a lower bound and a better ridge.
    """
    prior, error = _weighted_gram(posterior, pool)
    trace = float(np.trace(prior))
    margin = 2 * (posterior.size + 1) * error * trace
    cross = posterior.coordinates(pool.points) * np.sqrt(pool.weights)[:, None]
    budget = posterior.budget(min(eps, math.sqrt(posterior.largest_prior)))  # |f| is never larger
    ridge = budget * math.sqrt(trace)
    lower, upper, basis = 0.0, math.inf, np.empty((len(pool), 0))
    for done in range(_ROUNDS):
        progress("L2 complexity", done / _ROUNDS)
        top, directions = _top_variances(posterior, prior, cross, ridge)
        posterior.refuse_negative(np.array([top + margin]))
        stretch = 1 + budget * (budget / ridge) if ridge else 1.0
        upper = min(upper, math.sqrt(stretch * (top + margin)))
        basis = np.linalg.qr(np.hstack([directions, basis]))[0]
        small = (posterior, basis.T @ prior @ basis, basis.T @ cross, margin)
        lower = max(lower, _vanishing_lower(*small))
        if not budget:
            break
        ridge, attained = _best_ridge(*small, budget)
        stalled, lower = attained < (1 + tolerance / 8) * lower, max(lower, attained)
        if lower >= (1 - tolerance) * upper or (stalled and done > 1):
            break
    progress("L2 complexity", 1.0)
    return Bracket(lower, upper)


def _weighted_gram(posterior: Posterior, pool: Pool) -> tuple[Array, float]:
    """The matrix whose eigenvalues are the kernel's under the pool's measure, and its error."""
    prior, root = posterior.kernel(pool.points), np.sqrt(pool.weights)
    prior *= root
    prior *= root[:, None]
    return prior, entry_error(posterior.kernel, pool.points)


def _top_variances(
    posterior: Posterior, prior: Array, cross: Array, ridge: float
) -> tuple[float, Array]:
    """The top eigenvalue of the covariance left at this ridge, and eigenvectors, the top last."""
    known = cross / np.sqrt(posterior.eigenvalues + posterior.slack + ridge)
    left = known @ known.T
    np.subtract(prior, left, out=left)
    size = len(left)
    wanted = (max(size - _NEW_DIRECTIONS, 0), size - 1)
    values, vectors = eigh(left.T, subset_by_index=wanted, overwrite_a=True, check_finite=False)
    return float(values[-1]) * (1 + 8 * size * MACHINE_EPS), vectors


def _vanishing_lower(posterior: Posterior, prior: Array, cross: Array, margin: float) -> float:
    """A lower bound at eps = 0, which holds at every eps.

    Each observation that rounding hides lowers the covariance by a matrix of rank 1 at most.
    """
    hidden = posterior.unresolved
    if hidden >= len(prior):
        return 0.0
    known = cross[:, hidden:] / np.sqrt(posterior.eigenvalues[hidden:] - posterior.slack)
    return math.sqrt(max(np.linalg.eigvalsh(prior - known @ known.T)[-1 - hidden] - margin, 0.0))


def _best_ridge(
    posterior: Posterior, prior: Array, cross: Array, margin: float, budget: float
) -> tuple[float, float]:
    """The ridge at which both constraints bind, and the lower bound that its witnesses prove."""

    def costs(log_ridge: float) -> Array:
        """The two squared constraints of a witness that has root mean square at least 1."""
        ridge = math.exp(log_ridge)
        known = cross / np.sqrt(posterior.eigenvalues + posterior.slack + ridge)
        direction = np.linalg.eigh(prior - known @ known.T)[1][:, -1]
        squares, variance = (direction @ cross)[None] ** 2, direction @ prior @ direction
        witness = posterior.witness(squares, variance, margin, np.array([ridge]))
        with np.errstate(all="ignore"):  # a witness lost in rounding costs infinitely much
            sizes = np.concatenate([witness.norm, witness.misfit / budget])
            return (sizes / np.maximum(witness.value, 0.0)) ** 2

    low, high = posterior.log_ridge_range(budget)
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        norm, misfit = costs(middle)
        low, high = (low, middle) if misfit > norm else (middle, high)
    # Where the top eigenvalue is multiple, the witnesses on the two sides differ, and some
    # function costs no more than any mixture of them.
    first, second = costs(low), costs(high)
    cost = min(first.max(), second.max())
    if first[1] < first[0] < math.inf and second[0] < second[1] < math.inf:
        spare, excess = first[0] - first[1], second[1] - second[0]
        share = excess / (spare + excess)
        cost = min(cost, (share * first + (1 - share) * second).max())
    return math.exp(high), 1 / math.sqrt(cost)
