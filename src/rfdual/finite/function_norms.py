"""The F_p and Barron norms of a given function (Definitions 6 and 8)."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rfdual.finite.exact import affordable, as_integers, exact_span
from rfdual.finite.model import (
    COPIES,
    FiniteModel,
    Space,
    finite_array,
    iteration_limit,
    unit_scaling,
)
from rfdual.finite.rank import Rank, rank_of
from rfdual.finite.results import CLOSED_WIDTH, Certified
from rfdual.finite.vectors import TINY, norm, norms, roundoff, unit, unseen_part
from rfdual.limits import require_memory
from rfdual.norms import MACHINE_EPS, Array, conjugate
from rfdual.svd import reduced_svd, thin_svd

SPAN_TOLERANCE = 1e-9
DATA_ROUNDING = 16 * MACHINE_EPS  # of computed features and values
MAX_CONDITION = 1e7  # residuals are taken in long doubles, so this leaves about nine digits
_LONG_ROUNDOFF = float(np.finfo(np.longdouble).eps)


def function_norm(
    model: FiniteModel,
    values: ArrayLike,
    p: Space,
    *,
    max_iter: int | None = None,
) -> Certified[Array]:
    """Bounds on a function's norm in F_p, or in the Barron space.

    Parameters
    ----------
    model : FiniteModel
    values : array of shape (inputs,)
        The function's values. If their relative distance from the span of the features exceeds
        1e-9, the norm is inf and the witness is NaN. The span ignores rounding errors in phi.
    p : float or "barron"
        Chooses the space: F_p, for 1 <= p <= inf, or the Barron space.
    max_iter : int, optional
        The most iterations of the solver (200). Fewer can widen the bounds, which stay valid.

    Returns
    -------
    Certified
        Its ``witness`` holds the coefficients a of least norm found: the function is
        ``phi @ (pi * a)``, or ``phi @ a`` in the Barron space.

    Examples
    --------
    >>> from rfdual import FiniteModel, function_norm
    >>> 3 in function_norm(FiniteModel([[1, 0], [0, 1]]), [1, -2], "barron")
    True
    """
    exponent, factors = unit_scaling(model, p)
    limit = iteration_limit(max_iter)
    f = finite_array("values", values, 1)
    if len(f) != len(model.phi):
        raise ValueError(f"values needs one entry per row of phi: {len(model.phi)}, not {len(f)}")
    require_memory(COPIES * model.phi.nbytes, f"a norm on {model}")
    atoms = factors > 0
    witness = np.zeros(len(factors))
    if not f.any():
        return Certified(0.0, 0.0, witness, "zero function", True)

    phi, largest = model.phi[:, atoms], factors.max()
    scaling, rank = factors[atoms] / largest, rank_of(phi)
    outside, is_negligible = _off_the_span(phi, f, rank)
    if not is_negligible:
        lower = math.inf if rank.clear else _holder(phi * factors[atoms], f, outside, exponent)
        return Certified(lower, math.inf, witness + np.nan, "outside the span", rank.clear)

    phi, f = phi[rank.independent], f[rank.independent]
    system = _well_posed(phi, scaling, f)
    u, functionals = system.least_norm(exponent, limit)
    # Nearly dependent rows magnify the last digits of the data, which must not decide the norm.
    error = DATA_ROUNDING * norm(np.abs(phi) @ np.abs(scaling * u), 2) + norm(outside, 2)
    gains = _gains(phi, scaling, (functionals @ system.matrix).astype(float), exponent)
    bounds = [_holder(system.matrix, system.f, y, exponent) for y in functionals]
    lower = max(float(np.max(bounds - error * gains)), 0.0)
    upper = norm(u, exponent) + system.repair(u, exponent) + error * float(gains[np.argmax(bounds)])

    rounding = roundoff(model.phi.shape)
    lower, upper = lower * (1 - rounding) / largest, upper * (1 + rounding) / largest
    u = u / largest
    witness[atoms] = u if isinstance(p, str) else u * factors[atoms] / model.pi[atoms]
    method = "Hölder's inequality" if upper < math.inf else "none: too ill-conditioned"
    return Certified(lower, upper, witness, method, bool(lower >= (1 - CLOSED_WIDTH) * upper))


def _off_the_span(phi: Array, f: Array, rank: Rank) -> tuple[Array, bool]:
    """The part of f that no combination of the columns reaches, and whether it is negligible."""
    if rank.size == len(f):
        return np.zeros_like(f), True
    left, values, _ = thin_svd(phi)
    left, values = left[:, : rank.size], values[: rank.size]
    outside, allowed = unseen_part(f, left.T), SPAN_TOLERANCE * norm(f, 2)
    if rank.clear:  # large coefficients carry the rounding of phi into f
        allowed += roundoff(phi.shape) * values.max(initial=0.0) * norm(f @ left / values, 2)
    return outside, norm(outside, 2) <= allowed


def _holder(matrix: NDArray[np.floating], f: Array, y: Array, p: float) -> float:
    """A lower bound on |u|_p where ``matrix @ u = f``, since then y·f = (y @ matrix)·u."""
    precise = unit(y, 2).astype(np.longdouble)
    rounding = (len(y) + 2) * float(np.finfo(matrix.dtype).eps) * np.abs(precise)
    value = float(abs(precise @ f) - rounding @ np.abs(f))
    size = np.abs(precise @ matrix) + rounding @ np.abs(matrix)
    return max(value, 0.0) / max(norm(size.astype(float), conjugate(p)), TINY)


def _gains(phi: Array, factors: Array, g: Array, p: float) -> Array:
    """For each row ``g = y @ (phi * factors)``, how far its bound moves if f moves by length 1."""
    _, values, right = thin_svd(phi)
    return norms(unit(g, conjugate(p)) / factors @ right.T / values, 2)


class _System:
    """The equations ``(phi * factors) @ u = f``, whose rows are independent."""

    def __init__(self, phi: Array, factors: Array, f: Array) -> None:
        self.matrix, self.f = phi.astype(np.longdouble) * factors, f
        self.left, self.values, self.right = reduced_svd(phi * factors)
        self.top = self.values.max(initial=0.0)
        error = roundoff(phi.shape) * self.top
        self.least = max(self.values[-1] - error, 0.0) if len(self.values) == len(f) else 0.0
        """A lower bound on the smallest singular value."""

    def least_norm(self, p: float, max_iter: int) -> tuple[Array, Array]:
        """The best u found, and as rows some functionals y of length 1 for ``_holder``."""
        moments = self.f @ self.left / self.values
        points, tests = [moments @ self.right], [unit(moments, 2)]
        if p != 2 and moments.any():
            point, test = _solved(self.right, tests[0], p, max_iter)
            point = point * norm(moments, 2)
            points.append(point + (moments - self.right @ point) @ self.right)
            tests.append(test)
        functionals = [self.left @ (test / self.values) for test in tests]
        # f itself avoids the weakest directions. Its unseen part has only those below rounding.
        functionals += [self.f, unseen_part(self.f, self.left.T)]
        return min(points, key=lambda u: norm(u, p)), unit(np.array(functionals), 2)

    def repair(self, u: Array, p: float) -> float:
        """A bound on the distance from u to an exact solution."""
        if not self.least:
            return math.inf
        residual = norm((self.f - self.matrix @ u).astype(float), 2)
        sizes = (np.abs(self.matrix) @ np.abs(u)).astype(float)
        residual += (len(u) + 2) * _LONG_ROUNDOFF * norm(sizes, 2)
        return residual / self.least * len(u) ** max(1 / p - 0.5, 0.0)


def _well_posed(phi: Array, factors: Array, f: Array) -> _System:
    """The equations, orthonormalised exactly where that is needed and affordable."""
    system = _System(phi, factors, f)
    if system.top >= MAX_CONDITION * system.least and affordable(phi.shape, len(f)):
        rows = as_integers(np.column_stack([phi, f]), np.append(factors, 1.0))
        basis = exact_span(rows, len(f), carried=1)
        if basis is not None:
            return _System(basis[:, :-1], np.ones(len(factors)), basis[:, -1])
    return system


def _solved(basis: Array, moments: Array, p: float, max_iter: int) -> tuple[Array, Array]:
    """The u of least norm with ``basis @ u = moments``, and its multiplier."""
    import cvxpy as cp  # slow to import, and p = 2 does without

    from rfdual.finite.conic import lp_norm, solve

    u = cp.Variable(basis.shape[1])
    link = basis @ u == moments
    return solve(cp.Problem(cp.Minimize(lp_norm(u, p)), [link]), u, link, max_iter)
