"""Check a witness from the definitions: no solver, and none of the search that found it."""

import math

import numpy as np

from rfdual.finite.model import FiniteModel, Space, finite_array
from rfdual.finite.problem import Problem
from rfdual.finite.results import ApproximationWitness, EstimationWitness
from rfdual.norms import Array, conjugate, weighted_norm, weighted_norms

ROUNDING = 1e-11


def recheck(
    model: FiniteModel,
    witness: EstimationWitness | ApproximationWitness,
    p: Space,
    q: float,
    r: float = 2,
    eps: float = 0,
) -> float:
    """The lower bound that a witness of ``i_complexity`` or ``approximation_error`` proves.

    It is computed from the definitions, without a solver. A witness meets its constraints only up
    to rounding, which matters if the observed features are nearly dependent. So the result is the
    bound that a nearby, exactly feasible point proves.

    Parameters
    ----------
    model : FiniteModel
    witness : EstimationWitness or ApproximationWitness
        The ``witness`` of a result.
    p, q, r, eps
        As in the call that returned the result.

    Returns
    -------
    float

    Raises
    ------
    ValueError
        If the witness breaks a constraint by more than rounding.

    Examples
    --------
    >>> from rfdual import FiniteModel, i_complexity, recheck
    >>> model = FiniteModel([[1, 1], [1, -1]]).observe([0])
    >>> round(recheck(model, i_complexity(model, 2, 1).witness, 2, 1), 9)
    0.5
    """
    problem, uniform = Problem(model, p, q, r, eps), math.isinf(q)
    if isinstance(witness, EstimationWitness):
        a = _sized("coefficients", witness.coefficients, len(model.pi))
        f = _feasible_function(model, a, p, r, eps, problem.rank.distances.max())
        return min(weighted_norm(f, q, None if uniform else model.rho), problem.proved(a))

    b = _sized("target", witness.target, len(model.rho))
    size = np.abs(b).sum() if uniform else weighted_norm(b, conjugate(q), model.rho)
    if size > 1 + ROUNDING:
        raise ValueError(f"the target lies outside the conjugate unit ball: its norm is {size}")
    # Hölder's inequality, twice, puts the cost of every fit above <g, certificate>, which is this.
    a = _sized("certificate", witness.certificate, len(model.pi))
    f = _feasible_function(model, a, p, r, eps, problem.rank.distances.max())
    proved = min(max(float((b if uniform else model.rho * b) @ f), 0.0), problem.proved(a, b))

    c = _sized("fit", witness.fit, len(model.nu))
    residual = ((b if uniform else model.rho * b) - model.nu * c) @ model.phi
    if isinstance(p, str):
        error = weighted_norm(residual, math.inf)
    else:
        error = weighted_norm(residual, conjugate(p), model.pi)
    cost = error + eps * weighted_norm(c, conjugate(r), model.nu)
    if cost > witness.cost + ROUNDING * np.abs(model.phi).max():
        raise ValueError(f"the fit costs {cost}, more than the stated {witness.cost}")
    return proved


def _feasible_function(
    model: FiniteModel, a: Array, p: Space, r: float, eps: float, moved: float
) -> Array:
    """The function of a; an observed row may be ``moved`` this far by the rule for ranks."""
    size = np.abs(a).sum() if isinstance(p, str) else weighted_norm(a, p, model.pi)
    if size > 1 + ROUNDING:
        raise ValueError(f"the function lies outside the unit ball: its norm is {size}")
    f = model.phi @ (a if isinstance(p, str) else model.pi * a)
    observed = weighted_norm(f, r, model.nu)
    allowance = ROUNDING * weighted_norm(weighted_norms(model.phi, math.inf), r, model.nu)
    if observed > eps + allowance + 2 * moved:
        raise ValueError(f"the function has norm {observed} on the observations, above eps = {eps}")
    return f


def _sized(name: str, values: Array, size: int) -> Array:
    vector = finite_array(name, values, 1)
    if len(vector) != size:
        raise ValueError(f"the witness has {len(vector)} entries in {name}, the model needs {size}")
    return vector
