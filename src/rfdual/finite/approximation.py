"""The approximation side: the right-hand side of Theorems 12 and 14 on a finite model."""

import numpy as np

from rfdual.finite.hilbert import HilbertApproximation
from rfdual.finite.model import FiniteModel, Space
from rfdual.finite.newton import newton_approximation
from rfdual.finite.problem import Problem
from rfdual.finite.results import ApproximationWitness, Certified
from rfdual.finite.search import certified, supremum
from rfdual.finite.side import Program, Progress, Side, Solvers
from rfdual.norms import Array


def approximation_error(
    model: FiniteModel,
    p: Space,
    q: float,
    r: float = 2,
    eps: float = 0,
    *,
    seed: int | np.random.Generator = 0,
    max_programs: int | None = None,
    max_iter: int | None = None,
    progress: Progress | None = None,
) -> Certified[ApproximationWitness]:
    """Bounds on the worst error of approximating a function by the observed features.

    The functions g range over the unit ball of the conjugate space F_q' (for q = inf, the conjugate
    Barron space), where 1/q + 1/q' = 1. The error of g is the least value, over coefficients c, of
    ``|g - (nu * c) @ phi|`` in L^p'(pi) plus eps times ``|c|`` in L^r'(nu). For p = "barron" the
    first norm is the maximum over all atoms. Theorems 12 and 14 relate this to ``i_complexity``.
    Pass p, q and r themselves, not their conjugates.

    Parameters
    ----------
    model, p, q, r, eps, seed, max_programs, max_iter, progress
        As for ``i_complexity``.

    Returns
    -------
    Certified
        Its ``witness`` is an ``ApproximationWitness``, the hardest function found.

    Examples
    --------
    >>> from rfdual import FiniteModel, approximation_error
    >>> model = FiniteModel([[1, 1], [1, -1]]).observe([0])
    >>> 1 in approximation_error(model, p=2, q=float("inf"))
    True
    """
    problem = Problem(model, p, q, r, eps)
    solvers = Solvers(HilbertApproximation, newton_approximation, _program)
    side = Side(problem, solvers, max_programs, max_iter, progress)
    upper, method = supremum(side, seed, stream=1)
    best = side.best
    target, certificate = problem.target(best.w), problem.coefficients(best.u)
    witness = ApproximationWitness(target, *problem.fit(best.w, best.c), certificate)
    return certified(side, problem.proved(certificate, target), upper, witness, method)


def _program(sensors: Array, p: float, r: float, eps: float) -> Program:
    from rfdual.finite.programs import ApproximationProgram  # cvxpy is slow to import

    return ApproximationProgram(sensors, p, r, eps)
