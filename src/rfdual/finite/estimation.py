"""The estimation side: the I-complexity of a ball of a finite model (Definition 1)."""

import numpy as np

from rfdual.finite.hilbert import HilbertEstimation
from rfdual.finite.model import FiniteModel, Space
from rfdual.finite.problem import Problem
from rfdual.finite.results import Certified, EstimationWitness
from rfdual.finite.search import certified, supremum
from rfdual.finite.side import Program, Side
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
    model : FiniteModel
    p : float or "barron"
        The ball: 1 <= p <= inf, or the Barron ball.
    q : float
        1 <= q <= inf; inf is the maximum over every input, whatever rho is.
    r : float
        1 < r <= inf.
    eps : float
        0 asks that f vanish on the support of nu.
    seed : int
        Of the random starts, where the supremum is searched for.
    max_programs : int, optional
        How many convex programs may be solved; by default set from the model's size.
    max_iterations : int
        Of the solver, in each program. Lower limits can widen the bracket, but never falsify it.

    Returns
    -------
    Certified
        The ends ``lower`` and ``upper``, whether they are ``closed``, and as ``witness`` the
        coefficients of the worst function found.

    Examples
    --------
    >>> from rfdual import FiniteModel, i_complexity
    >>> model = FiniteModel([[1, 1], [1, -1]]).observe([0])
    >>> 1 in i_complexity(model, p=2, q=float("inf"))
    True
    """
    problem = Problem(model, p, q, r, eps)
    side = Side(problem, HilbertEstimation, _program, max_programs, max_iterations)
    upper, method = supremum(side, np.random.default_rng([seed, 0]))
    witness = EstimationWitness(problem.coefficients(side.best.u))
    return certified(side, problem.proved(witness.coefficients), upper, witness, method)


def _program(sensors: Array, p: float, r: float, eps: float) -> Program:
    from rfdual.finite.programs import EstimationProgram  # cvxpy is slow to import

    return EstimationProgram(sensors, p, r, eps)
