"""Least squares on an l_p ball (eq. 30 of arXiv:2305.05642v1), certified by a duality gap."""

import math
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import scipy.linalg
from numpy.typing import ArrayLike

from rfdual.arrays import as_count, as_floats, check_number
from rfdual.estimators.lp_gap import (
    Candidate,
    duality_gap,
    gap_scale,
    into_ball,
    lp_norm,
    norm_gap,
)
from rfdual.estimators.lp_lasso import LassoPath, l1_ball_least_squares, l1_interpolant
from rfdual.estimators.lp_newton import ascend_dual
from rfdual.limits import require_memory
from rfdual.norms import Array, conjugate
from rfdual.svd import reduced_svd
from rfdual.threads import threads_for

# Below this multiplier the fit is close to interpolating, and needs the singular values.
_LEAST_PLAIN_MULTIPLIER = 1e-10
# Smaller balls would overflow the multiplier; their solution is this one's, shrunk.
_LEAST_RADIUS = 1e-20
_EXACT_MISFIT = 1e-13  # over |y|: an interpolant found without singular values must reach it
_FACTORS_PER_SVD = 12  # about what the singular values cost
# Measured peaks of each method: copies of a matrix of min(n, m) rows, and doubles for each column.
_MEMORY = {"svd": (3, 200), "linear program": (40, 200), "cone program": (30, 6000)}


@dataclass(frozen=True)
class LpFit:
    """A least-squares fit in an l_p ball, with a proved bound on its distance from the optimum.

    Attributes
    ----------
    coef : array of shape (m,)
    objective : float
        ``|y - A coef|^2 / 2``.
    gap : float
        The relative duality gap. The objective exceeds the optimum by at most
        ``gap * max(objective, 1e-8 * |y|^2 / 2)``.
    active : bool
        Whether the radius constrains the fit. If not, ``coef`` is the least-squares solution of
        least l_p norm, and ``gap`` also bounds the relative excess of its norm.
    n_iter : int
        The number of the solver's iterations.
    """

    coef: Array
    objective: float
    gap: float
    active: bool
    n_iter: int


def solve_lp_ball(
    A: ArrayLike,
    y: ArrayLike,
    p: float,
    radius: float,
    *,
    tol: float | None = None,
    max_iter: int = 200,
) -> LpFit:
    """Least squares on an l_p ball, with a certified gap.

    Minimises ``|y - A c|^2 / 2`` subject to ``(sum |c_j|^p)^(1/p) <= radius``. Of several
    minimisers it returns the one of least norm, so ``radius=inf`` is least-norm interpolation.

    Parameters
    ----------
    A : array of shape (n, m)
        The values of m features at n points.
    y : array of shape (n,)
        The labels.
    p : float
        From 1 to inf. At p = 1 unused coefficients are exactly 0. Above 2 the fit is far slower.
    radius : float
        From 0 to inf.
    tol : float, optional
        The relative duality gap to reach: by default 1e-8 for 1 < p <= 2, and 1e-6 for other p.
        If the fit falls short of it, scikit-learn's ``ConvergenceWarning`` is issued.
    max_iter : int
        The most iterations in each stage of the solver. It has no effect at p = 1.

    Returns
    -------
    LpFit

    Examples
    --------
    >>> from rfdual import solve_lp_ball
    >>> fit = solve_lp_ball([[1.0, 2.0]], [9.0], p=1.5, radius=float("inf"))
    >>> fit.coef.round(6).tolist(), fit.active, fit.gap <= 1e-8
    ([1.0, 4.0], False, True)
    """
    return _solve_each(A, y, p, [radius], tol, max_iter)[0]


def solve_lp_path(
    A: ArrayLike,
    y: ArrayLike,
    p: float,
    radii: Iterable[float],
    *,
    tol: float | None = None,
    max_iter: int = 200,
) -> list[LpFit]:
    """Least squares on l_p balls of many radii, faster than one by one.

    The factorisations of ``A`` are shared, and for 1 < p <= 2 each fit starts from the one at
    the next smaller radius.

    Parameters
    ----------
    A, y, p, tol, max_iter
        As for ``solve_lp_ball``.
    radii : iterable of float

    Returns
    -------
    list of LpFit
        One for each radius, in the order given.

    Examples
    --------
    >>> from rfdual import solve_lp_path
    >>> [fit.active for fit in solve_lp_path([[1.0, 2.0]], [9.0], p=1.5, radii=[1, 10])]
    [True, False]
    """
    return _solve_each(A, y, p, list(radii), tol, max_iter)


def fit_bytes(n: int, m: int, method: str = "svd") -> int:
    """A bound on the memory of a fit to an (n, m) matrix, that matrix included."""
    rank, (copies, per_column) = min(n, m), _MEMORY[method]
    return 8 * (3 * n * m + copies * rank * m + 5 * rank**2 + per_column * m)


@threads_for("scipy")  # scipy computes the Cholesky factors
def _solve_each(
    A: ArrayLike, y: ArrayLike, p: float, radii: list[float], tol: float | None, max_iter: int
) -> list[LpFit]:
    check_number("p", p, 1)
    A, y = _checked_arrays(A, y, "cone program" if p > 2 else "svd")
    for radius in radii:
        check_number("radius", radius, 0)
    if tol is None:
        tol = 1e-8 if 1 < p <= 2 else 1e-6
    check_number("tol", tol, 0)
    max_iter = as_count("max_iter", max_iter)

    if not (A.any() and y.any()):
        return [LpFit(np.zeros(A.shape[1]), float(y @ y) / 2, 0.0, False, 0) for _ in radii]
    problem = _Problem(A, y, float(p), radii, tol, max_iter)
    fits = {radius: problem.solve(radius) for radius in sorted(set(radii))}
    for radius, fit in fits.items():
        if not fit.gap <= tol:
            from sklearn.exceptions import ConvergenceWarning

            warnings.warn(
                f"the l_p fit (p = {p:g}, radius = {radius:g}) reached a relative duality gap of "
                f"{fit.gap:.2e}, above the tolerance {tol:g}, after {fit.n_iter} iterations; "
                "try a higher max_iter or a smaller radius",
                ConvergenceWarning,
                stacklevel=4,  # past the decorator and the public function
            )
    return [fits[radius] for radius in radii]


def _checked_arrays(A: ArrayLike, y: ArrayLike, method: str) -> tuple[Array, Array]:
    A, y = as_floats(A, "A"), as_floats(y, "y")
    if A.ndim != 2 or A.size == 0:
        raise ValueError(f"A must be a matrix with at least one entry, got shape {A.shape}")
    if y.shape != A.shape[:1]:
        raise ValueError(f"y must have shape ({len(A)},), one value per row of A, got {y.shape}")
    require_memory(fit_bytes(len(A), A.shape[1], method), f"an l_p fit of shape {A.shape}")
    for name, values in (("A", A), ("y", y)):
        if not np.isfinite(values).all():
            raise ValueError(f"{name} holds NaN or infinity")
    return A, y


class _Rotated(NamedTuple):
    """The problem in the basis of the left singular vectors, without its null rows."""

    left: Array
    singular: Array
    right: Array
    y: Array


class _Problem:
    """The problem scaled to ``|A|_F = |y| = 1``, with what a path of radii can share."""

    def __init__(
        self, A: Array, y: Array, p: float, radii: list[float], tol: float, max_iter: int
    ) -> None:
        self.given = A, y
        self.p, self.tol, self.max_iter = p, tol, max_iter
        self.smooth = 1 < p <= 2
        # BLAS norms neither overflow nor underflow.
        size_A, self.size_y = scipy.linalg.norm(A.ravel("K")), scipy.linalg.norm(y)
        self.coef_unit = self.size_y / size_A
        tall = len(y) > A.shape[1]
        self.A, self.y = np.divide(A, size_A, order="F" if tall else "K"), y / self.size_y
        if tall:  # the part of y outside the range of A only adds a constant
            self.y, self.A = scipy.linalg.qr_multiply(self.A, self.y, overwrite_a=True)
        self.warm: Array | None = None
        largest = max(filter(math.isfinite, radii), default=0.0) / self.coef_unit
        self.lasso = LassoPath(self.A, self.y, largest) if p == 1 and largest else None

    def solve(self, radius: float) -> LpFit:
        radius = radius / self.coef_unit
        if radius == 0 or not (self.A.T @ self.y).any():
            coef = np.zeros(self.A.shape[1])
            return self._fit(coef, 0.0, bool((self.A.T @ self.y).any()), 0)

        n_iter = 0
        if self.lasso and (point := self.lasso.at(radius)):
            coef, n_iter = point
            found = Candidate(coef, self.y - self.A @ coef, n_iter)
            if (fit := self._certify(self.A, self.y, radius, found)).gap <= self.tol:
                return fit
        # Most fits need no singular values; once a path has paid for them, it uses them.
        if self.smooth and math.isfinite(radius) and "rotated" not in vars(self):
            found = self._ascend(self.A, self.y, radius, self.warm, _LEAST_PLAIN_MULTIPLIER)
            fit = self._certify(self.A, self.y, radius, found)
            self.warm, n_iter = found.dual, found.n_iter
            if fit.gap <= self.tol and lp_norm(found.coef, self.p) >= radius * (1 - 1e-12):
                return fit
        exact = self.interpolant if self.smooth and "rotated" not in vars(self) else None
        if exact and lp_norm(exact.coef, self.p) <= radius:
            gap = duality_gap(self.A, self.y, self.p, radius, exact.coef, 0 * self.y)
            excess = norm_gap(self.A, self.y, self.p, exact)
            return self._fit(exact.coef, gap, False, n_iter + exact.n_iter, excess)

        if self.p == 1:  # checked only here, since the lasso path needs far less
            n, m = self.given[0].shape
            require_memory(fit_bytes(n, m, "linear program"), f"an l_1 fit of shape {(n, m)}")
        left, singular, right, y = self.rotated
        A = singular[:, None] * right
        if self._may_interpolate(radius) and lp_norm(self.least_norm.coef, self.p) <= radius:
            coef, _, steps = self.least_norm
            gap = duality_gap(A, y, self.p, radius, coef, np.zeros_like(y))
            return self._fit(coef, gap, False, n_iter + steps, self._norm_gap())
        if self.smooth:
            found = self._ascend(A, y, radius, None if self.warm is None else left.T @ self.warm)
            self.warm = left @ found.dual
        elif self.p == 1:
            coef = l1_ball_least_squares(A, y, radius)
            found = Candidate(coef, y - A @ coef, 1)
        else:
            from rfdual.estimators.lp_cone import fit_by_cones

            found = fit_by_cones(A, y, self.p, radius, self.max_iter)
        return self._certify(A, y, radius, found._replace(n_iter=n_iter + found.n_iter))

    @cached_property
    def interpolant(self) -> Candidate | None:
        """The solution of ``A c = y`` of least norm, unless the rows are too nearly dependent."""
        if len(self.y) == self.A.shape[1]:  # nothing to choose, if the rows are independent
            return None
        found = ascend_dual(
            self.A,
            self.y,
            self.p,
            math.inf,
            tol=(_EXACT_MISFIT / 2) ** 2 / 2 / gap_scale(0.0),
            max_iter=min(self.max_iter, _FACTORS_PER_SVD),
            start=self.warm,
        )
        exact = scipy.linalg.norm(self.y - self.A @ found.coef) <= _EXACT_MISFIT
        return found if exact and norm_gap(self.A, self.y, self.p, found) <= self.tol else None

    @cached_property
    def rotated(self) -> _Rotated:
        left, singular, right = reduced_svd(self.A)
        return _Rotated(left, singular, right, left.T @ self.y)

    @cached_property
    def least_norm(self) -> Candidate:
        """The unconstrained minimiser of least l_p norm."""
        _, singular, right, y = self.rotated
        target = y / singular
        size = scipy.linalg.norm(target)
        if self.p == 2 or len(right) == right.shape[1] or size == 0:
            return Candidate(right.T @ target, target, 1)
        if self.p == 1:
            coef, dual, n_iter = l1_interpolant(right, target / size)
            return Candidate(size * coef, dual, n_iter)
        if self.smooth:
            coef, dual, n_iter = self._ascend(right, target / size, math.inf, None)
        else:
            from rfdual.estimators.lp_cone import interpolate_by_cones

            coef, dual, n_iter = interpolate_by_cones(right, target / size, self.p, self.max_iter)
        return Candidate(size * coef + right.T @ (target - size * (right @ coef)), dual, n_iter)

    def _norm_gap(self) -> float:
        coef, right = self.least_norm.coef, self.rotated.right
        if self.p == 2 or len(right) == right.shape[1] or not coef.any():
            return 0.0
        return norm_gap(right, right @ coef, self.p, self.least_norm)

    def _may_interpolate(self, radius: float) -> bool:
        """False if Hölder's inequality already puts every unconstrained minimiser outside."""
        _, singular, right, y = self.rotated
        shortest = right.T @ (y / singular)
        return math.isinf(radius) or bool(
            shortest @ shortest <= radius * lp_norm(shortest, conjugate(self.p))
        )

    def _ascend(
        self, A: Array, y: Array, radius: float, start: Array | None, least_multiplier: float = 0.0
    ) -> Candidate:
        return ascend_dual(
            A,
            y,
            self.p,
            max(radius, _LEAST_RADIUS),
            tol=self.tol / 2,  # leaves room for the rounding of the final check
            max_iter=self.max_iter,
            start=start,
            least_multiplier=least_multiplier,
        )

    def _certify(self, A: Array, y: Array, radius: float, found: Candidate) -> LpFit:
        coef = into_ball(found.coef, self.p, radius)
        gap = duality_gap(A, y, self.p, radius, coef, found.dual)
        return self._fit(coef, gap, True, found.n_iter)

    def _fit(
        self, coef: Array, gap: float, active: bool, n_iter: int, excess: float = 0.0
    ) -> LpFit:
        A, y = self.given
        coef = coef * self.coef_unit
        misfit = scipy.linalg.norm(y - A @ coef)
        relative = max(gap / gap_scale((misfit / self.size_y) ** 2 / 2), excess)
        return LpFit(coef, float(misfit * misfit / 2), float(relative), active, n_iter)
