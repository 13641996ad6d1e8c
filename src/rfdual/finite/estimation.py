"""The estimation side: the I-complexity of a ball of a finite model (Definition 1)."""

import numpy as np

from rfdual.finite.hilbert import HilbertEstimation
from rfdual.finite.model import FiniteModel, Space
from rfdual.finite.problem import Problem
from rfdual.finite.results import Certified, EstimationWitness
from rfdual.finite.search import certified, supremum
from rfdual.finite.side import Program, Side
from rfdual.finite.vectors import norm
from rfdual.norms import Array


def i_complexity(
    model: FiniteModel,
    p: Space,
    q: float,
    r: float = 2,
    eps: float = 0,
    *,
    seed: int = 0,
    max_programs: int | None = None,
    max_iterations: int = 200,
) -> Certified[EstimationWitness]:
    """The largest L^q(rho) norm in the unit ball of F_p, among f with L^r(nu) norm at most eps.

    Parameters
    ----------
    p : 1 <= p <= inf, or "barron" for the Barron ball
    q : 1 <= q <= inf; inf is the maximum over every input, whatever rho is
    r : 1 < r <= inf
    eps : 0 asks that f vanish on the support of nu
    seed : of the random starts, where the supremum is searched for
    max_programs : how many convex programs may be solved; by default set from the model's size
    max_iterations : of the solver, in each program

    Lower limits can widen the bracket, but it still holds the value.
    """
    problem = Problem(model, p, q, r, eps)
    side = Side(problem, HilbertEstimation, _program, max_programs, max_iterations)
    upper, method = supremum(side, np.random.default_rng([seed, 0]))
    u = side.best.u
    witness = EstimationWitness(problem.coefficients(u))
    return certified(side, norm(problem.targets @ u, q), upper, witness, method)


def _program(sensors: Array, p: float, r: float, eps: float) -> Program:
    from rfdual.finite.programs import EstimationProgram  # cvxpy is slow to import

    return EstimationProgram(sensors, p, r, eps)
