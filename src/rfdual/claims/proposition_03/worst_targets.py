"""Errors of actual estimators over an RKHS ball, found without the formula for the I-complexity."""

from collections.abc import Callable

import numpy as np

from rfdual.complexity.pointwise.gram import Kernel, gram_matrix
from rfdual.norms import Array


def orthonormal_values(kernel: Kernel, inputs: Array) -> Array:
    """(inputs, rank) values of an orthonormal basis of span{k(x, .)}.

    The rest of the RKHS vanishes on the inputs, so the unit ball shows there as {values @ u}.
    """
    eigenvalues, vectors = np.linalg.eigh(gram_matrix(kernel, inputs))
    return vectors[:, eigenvalues > 0] * np.sqrt(eigenvalues[eigenvalues > 0])


def linear_errors(predict: Callable[[Array], Array], seen: Array, unseen: Array) -> Array:
    """The matrix that maps a target's coordinates u to a linear estimator's errors at the queries.

    ``seen`` and ``unseen`` are the rows of ``orthonormal_values`` at the points and the queries.
    The worst error at a query is the length of its row, and the row is the worst target.
    """
    return np.column_stack([predict(labels) for labels in seen.T]) - unseen


def worst_pair_gap(seen: Array, unseen: Array, eps: float) -> float:
    """The largest g(x) - f(x) over f and g in the ball with empirical distance at most eps.

    ``unseen`` is the row of x. The value is recomputed from a pair that was made feasible.
    """
    import cvxpy as cp  # slow to import, and only this function needs it

    target, estimate = cp.Variable(len(unseen)), cp.Variable(len(unseen))
    sensors = seen / (eps * np.sqrt(len(seen)))
    limits = [cp.norm(v) <= 1 for v in (target, estimate, sensors @ (estimate - target))]
    gap = unseen / np.linalg.norm(unseen) @ (estimate - target)
    cp.Problem(cp.Maximize(gap), limits).solve(cp.CLARABEL)
    if target.value is None or estimate.value is None:
        raise ValueError(f"the cone program for the worst pair at eps = {eps} found no solution")
    difference = estimate.value - target.value
    excess = max(np.linalg.norm(v) for v in (target.value, estimate.value, sensors @ difference))
    return float(unseen @ difference / max(excess, 1.0))
