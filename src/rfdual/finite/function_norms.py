"""The F_p and Barron norms of a given function (Definitions 6 and 8)."""

import math

import cvxpy as cp
import numpy as np
from numpy.typing import ArrayLike

from rfdual.finite.conic import lp_norm, solve
from rfdual.finite.model import FiniteModel, Space, finite_array, unit_scaling
from rfdual.finite.results import CLOSED_WIDTH, Certified
from rfdual.finite.vectors import ROUNDOFF, norm, reduced_svd, unit
from rfdual.norms import Array, conjugate

SPAN_TOLERANCE = 1e-9


def function_norm(
    model: FiniteModel, values: ArrayLike, p: Space, *, max_iterations: int = 200
) -> Certified[Array]:
    """The norm in F_p, or in the Barron space for p = "barron", of the (inputs,) ``values``.

    The witness attains the upper end: the density a with f = phi @ (pi * a), or the measure mu with
    f = phi @ mu. A function outside the span of the features has norm inf, and NaN as its witness.
    """
    exponent, factors = unit_scaling(model, p)
    f = finite_array("values", values, 1)
    if len(f) != len(model.phi):
        raise ValueError(f"values needs one entry per row of phi: {len(model.phi)}, not {len(f)}")
    atoms = factors > 0
    witness = np.zeros(len(factors))
    if not f.any():
        return Certified(0.0, 0.0, witness, "zero function", True)

    left, singular, right = reduced_svd(model.phi[:, atoms])
    if norm(f - left @ (f @ left), 2) > SPAN_TOLERANCE * norm(f, 2):
        return Certified(math.inf, math.inf, witness + np.nan, "outside the span", True)
    # The representations u of f are those with u @ basis = moments.
    basis, triangle = np.linalg.qr((right * factors[atoms]).T)
    moments = np.linalg.solve(triangle.T, f @ left / singular)
    size, moments = norm(moments, 2), unit(moments, 2)

    representations, tests = [basis @ moments], [moments]
    if exponent != 2:
        u = cp.Variable(len(basis))
        link = basis.T @ u == moments
        program = cp.Problem(cp.Minimize(lp_norm(u, exponent)), [link])
        point, multiplier = solve(program, u, link, max_iterations)
        representations.append(point + basis @ (moments - point @ basis))
        tests.append(multiplier)
    best = size * min(representations, key=lambda point: norm(point, exponent))
    lower = size * max(
        abs(float(y @ moments)) / norm(basis @ y, conjugate(exponent)) for y in tests if y.any()
    )
    upper = norm(best, exponent)

    witness[atoms] = best if isinstance(p, str) else best * factors[atoms] / model.pi[atoms]
    rounding = 4 * sum(model.phi.shape) * ROUNDOFF * singular[0] / singular[-1]
    lower, upper = min(lower, upper) * max(1 - rounding, 0.0), upper * (1 + rounding)
    closed = bool(upper - lower <= CLOSED_WIDTH * upper)
    return Certified(lower, upper, witness, "Hölder's inequality", closed)
