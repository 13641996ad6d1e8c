"""The l_p fit at p = 1, whose solutions are the points of the lasso path and have exact zeros."""

import warnings

import numpy as np
from scipy.optimize import linprog, nnls

from rfdual.estimators.lp_gap import Candidate
from rfdual.limits import require_memory
from rfdual.norms import Array

_LABEL_SIZE = 1e3  # LARS stops at an absolute correlation of 1e-7, so the labels are enlarged
_FIRST_STEPS, _MOST_STEPS_PER_ROW = 32, 16


class LassoPath:
    """The lasso path by scikit-learn's LARS, far enough to pass the l_1 norm ``radius``.

    Ties and nearly dependent columns can end it early or lead it astray, so check the gap.
    """

    def __init__(self, A: Array, y: Array, radius: float) -> None:
        from sklearn.linear_model import lars_path

        unit = np.linalg.norm(A, axis=0).max()
        limit, most = _FIRST_STEPS, _MOST_STEPS_PER_ROW * len(y)
        while True:
            doubles = 4 * A.size + 5 * limit * A.shape[1]
            require_memory(8 * doubles, f"a lasso path of {limit} steps on {A.shape[1]} columns")
            with warnings.catch_warnings(action="ignore"):
                path = lars_path(A / unit, _LABEL_SIZE * y, max_iter=limit, method="lasso")[2]
            self.knots = path.T / (_LABEL_SIZE * unit)
            self.norms = np.abs(self.knots).sum(axis=1)
            if self.norms[-1] > radius or len(self.knots) <= limit or limit >= most:
                break
            # LARS cannot stop at a norm, or resume. Its steps grow about as this power of the norm.
            limit = int(min(limit * max(2, 1.4 * (radius / self.norms[-1]) ** 0.75), most))
        # A coefficient that leaves the model keeps a trace of rounding.
        self.knots[np.abs(self.knots) < 1e-15 * self.norms[:, None]] = 0

    def at(self, radius: float) -> tuple[Array, int] | None:
        """The point of this norm and the steps to it, or None if the path ends before."""
        steps = int(np.argmax(self.norms > radius))
        if not steps:
            return None
        low, high = self.norms[steps - 1 : steps + 1]
        before, after = self.knots[steps - 1 : steps + 1]
        return before + (radius - low) / (high - low) * (after - before), steps


def l1_interpolant(A: Array, y: Array) -> Candidate:
    """The solution of ``A c = y`` of least l_1 norm, for orthonormal rows: a linear program."""
    m = A.shape[1]
    result = linprog(np.ones(2 * m), A_eq=np.hstack([A, -A]), b_eq=y, options={"presolve": False})
    if result.x is None:
        return Candidate(A.T @ y, y, result.nit)
    return Candidate(result.x[:m] - result.x[m:], result.eqlin.marginals, result.nit)


def l1_ball_least_squares(A: Array, y: Array, radius: float) -> Array:
    """The exact minimiser of |y - A c| over |c|_1 <= radius.

    It is the point nearest 0 in the convex hull of -y and the +-radius a_j - y, and such a point
    is a rescaled solution of one non-negative least-squares problem.
    """
    k = A.shape[1]
    reduced = np.asarray(np.linalg.qr(np.column_stack([radius * A, y]), mode="r"))
    vertices = np.column_stack([reduced[:, :k], -reduced[:, :k], np.zeros(len(reduced))])
    size = np.linalg.norm(y) or 1.0
    system = np.vstack([(vertices - reduced[:, k:]) / size, np.ones(2 * k + 1)])
    mixture, _ = nnls(system, np.eye(len(system))[-1], maxiter=50 * (2 * k + 1))
    return radius * (mixture[:k] - mixture[k : 2 * k]) / mixture.sum()
