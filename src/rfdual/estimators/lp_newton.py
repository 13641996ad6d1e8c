"""Least squares on an l_p ball, 1 < p <= 2, by Newton-preconditioned ascent on the dual.

With q = p' and a multiplier lam, the optimum satisfies ``y = A c + lam v``, where c is the gradient
of ``|z|_q^2 / 2`` at ``z = A' v``. Only the direction of v is searched: its length and lam have a
closed form. One Cholesky factor of the Hessian serves several conjugate-gradient steps.
docs/methods/lp-fit.md derives the formulas.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.linalg import blas, lapack
from scipy.optimize import brentq

from rfdual.estimators.lp_gap import Candidate, gap_scale, lp_norm
from rfdual.norms import Array, conjugate

_FIRST_FLOOR = 1e-3
_FLOOR_SHRINK = 100.0
_SINGLE_PRECISION_ABOVE = 1e-6  # multiplier / trace of the Hessian
_PATIENCE = 12  # rounds without progress before giving up


@dataclass(frozen=True)
class _Point:
    """A dual direction at its best length, with the coefficients that it implies."""

    v: Array
    z: Array
    coef: Array
    norm: float  # of coef in l_p, and of z in l_q
    multiplier: float


@dataclass
class _Dual:
    """The dual problem, with the multiplier held at or above ``floor``."""

    A: Array
    y: Array
    q: float
    radius: float
    floor: float

    def point(self, v: Array, z: Array) -> _Point:
        peak = np.abs(z).max()
        slope = np.copysign(np.abs(z / peak) ** (self.q - 1), z)
        total = float(slope @ z) / peak
        norm = peak * total ** (1 / self.q)
        gain, square = float(self.y @ v), float(v @ v)
        multiplier = max(self.floor, norm * (gain / self.radius - norm) / square)
        length = gain / (norm**2 + multiplier * square)
        coef = slope * (length * norm / total ** (1 - 1 / self.q))
        return _Point(length * v, length * z, coef, abs(length) * norm, multiplier)

    def search(self, start: _Point, step: Array) -> _Point:
        """The best point on a line. Trial points cost no product with the matrix."""
        z_step, gain = self.A.T @ step, self.y @ step

        def slope(t: float) -> float:
            v = start.v + t * step
            if self.y @ v <= 0:
                return -abs(gain)
            trial = self.point(v, start.z + t * z_step)
            return gain - trial.coef @ z_step - trial.multiplier * (trial.v @ step)

        if not slope(0.0) > 0:
            return start
        low, high = 0.0, 1.0
        while (rising := slope(high) > 0) and high < 1e6:
            low, high = high, 4 * high
        t = high if rising else brentq(slope, low, high, xtol=1e-30, rtol=1e-3, disp=False)
        return self.point(start.v + t * step, start.z + t * z_step)

    def curvature(self, at: _Point, aim: Array) -> Array:
        """Slopes of c_j against z_j: the chord to the coefficients ``aim``, or the tangent.

        For p near 1 the tangent is flat wherever c_j is small, and a step along it overshoots.
        """
        z, coef, aim = at.z / at.norm, at.coef / at.norm, aim / at.norm
        run = np.copysign(np.abs(aim) ** (1 / (self.q - 1)), aim) - z
        tangent = (self.q - 1) * np.abs(z) ** (self.q - 2)
        chord = np.divide(aim - coef, run, out=tangent, where=np.abs(run) > 1e-6)
        return np.maximum(chord, 1e-14)

    def factorise(
        self, at: _Point, curvature: Array, column_squares: Array, single: Array
    ) -> Array:
        """The Cholesky factor of ``lam I + A diag(curvature) A'``, the Hessian up to rank one."""
        shares = curvature * column_squares
        # For p near 1 most columns have no curvature to speak of.
        kept = shares >= min(at.multiplier * 1e-2, 1e-3 * shares.mean())
        rough = at.multiplier > _SINGLE_PRECISION_ABOVE * shares.sum()
        columns = (single if rough else self.A).T[kept]
        columns *= np.sqrt(curvature[kept])[:, None].astype(columns.dtype)
        syrk, potrf = (blas.ssyrk, lapack.spotrf) if rough else (blas.dsyrk, lapack.dpotrf)
        hessian = syrk(1.0, columns.T)
        diagonal = hessian.diagonal() + at.multiplier
        jitter = np.finfo(hessian.dtype).eps
        while True:
            np.fill_diagonal(hessian, diagonal * (1 + jitter) + np.finfo(hessian.dtype).tiny)
            factor, failed = potrf(hessian, clean=False)
            if not failed or jitter > 1:
                return factor
            jitter *= 100


def _precondition(factor: Array, residual: Array) -> Array:
    trsv = blas.get_blas_funcs("trsv", (factor,))
    unit = (residual / np.abs(residual).max()).astype(factor.dtype)
    return trsv(factor, trsv(factor, unit, trans=1)).astype(float) * np.abs(residual).max()


def ascend_dual(
    A: Array,
    y: Array,
    p: float,
    radius: float,
    *,
    tol: float,
    max_iter: int,
    start: Array | None = None,
    least_multiplier: float = 0.0,
) -> Candidate:
    """The best point met on the way to a relative gap of ``tol``.

    ``A`` (rows, m) and ``y`` have norms near 1, and ``A' y`` is not 0. ``radius = inf`` asks for
    the interpolant of least norm, and needs independent rows. The ascent gives up once the
    multiplier must be below ``least_multiplier``.
    """
    A = np.asfortranarray(A)
    single = A.astype(np.float32)
    column_squares = np.einsum("ij,ij->j", A, A)
    dual = _Dual(A, y, conjugate(p), radius, 0.0 if math.isinf(radius) else _FIRST_FLOOR)
    v = y
    if start is not None and (gain := float(start @ (y - start))) > 0:
        v = start
        # The multiplier that the start was found with.
        multiplier = lp_norm(A.T @ start, dual.q) ** 2 / gain
        dual.floor = min(dual.floor, multiplier / _FLOOR_SHRINK)
    at = dual.point(v, A.T @ v)
    steps_per_factor = int(np.clip(len(y) // 80, 8, 12))

    best, best_gap, stalled, rounds = at, math.inf, 0, 0
    reached, solved = np.zeros(2), False
    factor: Array | None = None
    curvature = np.zeros(A.shape[1])
    while not solved and rounds < max_iter and stalled < _PATIENCE:
        rounds, stalled = rounds + 1, stalled + 1
        at = dual.point(at.v, A.T @ at.v)  # sheds the rounding that z has gathered
        aim = at.coef
        if factor is not None:  # where the last linear model would send the coefficients
            excess = y - A @ at.coef - at.multiplier * at.v
            aim = aim + curvature * (A.T @ _precondition(factor, excess))
        curvature = dual.curvature(at, aim)
        factor = dual.factorise(at, curvature, column_squares, single)
        step, previous, previous_size = np.zeros_like(y), np.zeros_like(y), math.inf
        for _ in range(steps_per_factor):
            residual = y - A @ at.coef
            excess = residual - at.multiplier * at.v
            objective = residual @ residual / 2
            gap = excess @ excess / 2
            if at.multiplier == dual.floor > 0:
                gap = min(objective, gap + at.multiplier * at.norm * (radius - at.norm))
            if gap < best_gap:
                best, best_gap, stalled = at, gap, 0
            if solved := gap <= tol * gap_scale(objective) or not excess.any():
                break
            newton = _precondition(factor, excess)
            size = newton @ excess
            step = newton + max(0.0, (size - newton @ previous) / previous_size) * step
            previous, previous_size = excess, size
            at = dual.search(at, step)
        # The gap may rise for a while; these two only grow while the ascent makes progress.
        heights = np.array([at.norm, at.multiplier * np.linalg.norm(at.v)])
        if (heights > reached * (1 + 1e-10)).any():
            stalled = 0
        reached = np.maximum(reached, heights) if at.multiplier > dual.floor else heights
        if at.multiplier == dual.floor and excess @ excess <= objective:
            dual.floor /= _FLOOR_SHRINK
            if dual.floor < least_multiplier:
                break
    return Candidate(best.coef, (best.multiplier or 1.0) * best.v, rounds)
