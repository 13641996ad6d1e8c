"""The one call of Clarabel, the solver of our cone and semidefinite programs."""

import warnings
from contextlib import suppress

import cvxpy as cp

# Clarabel's usual steps can end so near a cone's boundary that it breaks down. Shorter ones follow.
_STEP_FRACTIONS = (0.99, 0.9)


def solve_cones(
    program: cp.Problem, tolerance: float, max_iter: int = 200, *, ignore_dpp: bool = False
) -> bool:
    """Solve on one thread, and say whether the program's variables now hold a point.

    That point may miss the tolerance without a warning, so compute any bound from the point itself.
    """
    for step_fraction in _STEP_FRACTIONS:
        with warnings.catch_warnings(action="ignore"), suppress(cp.SolverError):
            program.solve(
                solver=cp.CLARABEL,
                max_iter=max_iter,
                max_step_fraction=step_fraction,
                tol_gap_abs=tolerance,
                tol_gap_rel=tolerance,
                tol_feas=tolerance,
                accept_unknown=True,
                direct_solve_method="qdldl",  # the default ignores OMP_NUM_THREADS
                warm_start=False,
                ignore_dpp=ignore_dpp,
            )
            return program.status in cp.settings.SOLUTION_PRESENT
    return False
