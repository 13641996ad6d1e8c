"""The estimation side: the I-complexity of a ball of a finite model (Definition 1)."""

import numpy as np

from rfdual.finite.hilbert import HilbertEstimation
from rfdual.finite.model import FiniteModel, Space
from rfdual.finite.newton import newton_estimation
from rfdual.finite.problem import Problem
from rfdual.finite.results import Certified, EstimationWitness
from rfdual.finite.search import certified, supremum
from rfdual.finite.side import Program, Progress, Side, Solvers
from rfdual.norms import Array


def i_complexity(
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
) -> Certified[EstimationWitness]:
    """Bounds on the I-complexity: how large a function can be while it is small on the data.

    This is the largest L^q(rho) norm of a function in the unit ball whose L^r(nu) norm is at
    most eps (Definition 1 of the paper).

    Parameters
    ----------
    model : FiniteModel
    p : float or "barron"
        Chooses the unit ball: that of F_p, for 1 <= p <= inf, or that of the Barron space.
    q : float
        From 1 to inf. With inf the norm is the maximum over every input, whatever rho is.
    r : float
        Above 1, up to inf.
    eps : float
        With 0, the function must vanish at every observed input.
    seed : int or numpy Generator
        For the random starting points of the search.
    max_programs : int, optional
        The most convex programs to solve. The default is smaller for a larger model.
    max_iter : int, optional
        The most iterations in each program (200). Lowering either limit can widen the bounds,
        which stay valid.
    progress : callable, optional
        Called with the name of a stage and the fraction of it that is done.

    Returns
    -------
    Certified
        Its ``witness`` is an ``EstimationWitness``, the largest function found.

    Examples
    --------
    >>> from rfdual import FiniteModel, i_complexity
    >>> model = FiniteModel([[1, 1], [1, -1]]).observe([0])
    >>> 1 in i_complexity(model, p=2, q=float("inf"))
    True
    """
    problem = Problem(model, p, q, r, eps)
    solvers = Solvers(HilbertEstimation, newton_estimation, _program)
    side = Side(problem, solvers, max_programs, max_iter, progress)
    upper, method = supremum(side, seed, stream=0)
    witness = EstimationWitness(problem.coefficients(side.best.u))
    return certified(side, problem.proved(witness.coefficients), upper, witness, method)


def _program(sensors: Array, p: float, r: float, eps: float) -> Program:
    from rfdual.finite.programs import EstimationProgram  # cvxpy is slow to import

    return EstimationProgram(sensors, p, r, eps)
