"""The approximation side: the right-hand side of Theorems 12 and 14 on a finite model."""

import numpy as np

from rfdual.finite.hilbert import HilbertApproximation
from rfdual.finite.model import FiniteModel, Space
from rfdual.finite.problem import Problem
from rfdual.finite.results import ApproximationWitness, Certified
from rfdual.finite.search import certified, supremum
from rfdual.finite.side import Program, Side
from rfdual.norms import Array


def approximation_error(
    model: FiniteModel,
    p: Space,
    q: float,
    r: float = 2,
    eps: float = 0,
    *,
    seed: int = 0,
    max_programs: int | None = None,
    max_iterations: int = 200,
) -> Certified[ApproximationWitness]:
    """The worst regularised error of fitting the conjugate unit ball by the observed features.

    The arguments are those of ``i_complexity``, and their conjugates p', q', r' are used: the
    supremum over g in the unit ball of the conjugate F_q' (for q = inf, the conjugate Barron space)
    of the least ``|g - (nu * c) @ phi|`` in L^p'(pi) plus eps times ``|c|`` in L^r'(nu).
    For p = "barron" the error is the maximum over every atom.

    Returns
    -------
    Certified
        The ends ``lower`` and ``upper``, whether they are ``closed``, and as ``witness`` the
        hardest target found, its best fit, and a certificate that no fit is better.

    Examples
    --------
    >>> from rfdual import FiniteModel, approximation_error
    >>> model = FiniteModel([[1, 1], [1, -1]]).observe([0])
    >>> 1 in approximation_error(model, p=2, q=float("inf"))
    True
    """
    problem = Problem(model, p, q, r, eps)
    side = Side(problem, HilbertApproximation, _program, max_programs, max_iterations)
    upper, method = supremum(side, np.random.default_rng([seed, 1]))
    best = side.best
    target, certificate = problem.target(best.w), problem.coefficients(best.u)
    witness = ApproximationWitness(target, *problem.fit(best.w, best.c), certificate)
    return certified(side, problem.proved(certificate, target), upper, witness, method)


def _program(sensors: Array, p: float, r: float, eps: float) -> Program:
    from rfdual.finite.programs import ApproximationProgram  # cvxpy is slow to import

    return ApproximationProgram(sensors, p, r, eps)
