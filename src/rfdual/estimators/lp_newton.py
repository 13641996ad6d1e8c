"""Least squares on an l_p ball, 1 < p <= 2, by Newton-preconditioned ascent on the dual.

With q = p' and a multiplier lam, the optimum satisfies ``y = A c + lam v``, where c is the gradient
of ``|z|_q^2 / 2`` at ``z = A' v``. Only the direction of v is searched: its length and lam have a
closed form. One Cholesky factor of the Hessian serves several conjugate-gradient steps.
docs/methods/lp-fit.md derives the formulas.
"""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.optimize import brentq

from rfdual.estimators.lp_gap import Candidate, gap_scale, lp_norm
from rfdual.estimators.lp_hessian import Preconditioner
from rfdual.norms import Array, conjugate

_FIRST_FLOOR = 1e-5
_FLOOR_SHRINK = 100.0
_LEAST_STEPS = 8  # of conjugate gradients, for each factor
_PATIENCE = 12  # factors without progress before giving up


@dataclass(frozen=True)
class _Point:
    """A dual direction at its best length, with the coefficients that it implies."""

    v: Array
    z: Array
    coef: Array
    norm: float  # of coef in l_p, and of z in l_q
    multiplier: float

    def candidate(self, n_iter: int) -> Candidate:
        """For an interpolant, whose multiplier is 0, the dual point certifies the norm."""
        return Candidate(self.coef, (self.multiplier or 1.0) * self.v, n_iter)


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

    def line_search(self, start: _Point, step: Array) -> _Point:
        """The best point on a line. Trial points cost no product with the matrix."""
        z_step, gain = self.A.T @ step, float(self.y @ step)

        @cache
        def trial(t: float) -> _Point:
            return self.point(start.v + t * step, start.z + t * z_step) if t else start

        def slope(t: float) -> float:
            if self.y @ start.v + t * gain <= 0:
                return -abs(gain)
            at = trial(t)
            return gain - float(at.coef @ z_step + at.multiplier * (at.v @ step))

        first = slope(0.0)
        if not first > 0:
            return start
        low, high = 0.0, 1.0
        while (rising := slope(high) > 0) and high < 1e6:
            low, high = high, 4 * high
        if rising:
            return trial(high)
        secant = low + (high - low) * slope(low) / (slope(low) - slope(high))
        if abs(slope(secant)) <= 2e-2 * first and self.y @ start.v + secant * gain > 0:
            return trial(secant)
        best = trial(brentq(slope, low, high, xtol=1e-30, rtol=2e-2, disp=False))
        trial.cache_clear()  # brentq leaves a reference cycle, which would keep every trial point
        return best

    def curvature(self, at: _Point, aim: Array) -> Array:
        """Slopes of c_j against z_j: the chord to the coefficients ``aim``, or the tangent.

        For p near 1 the tangent is flat wherever c_j is small, and a step along it overshoots.
        """
        z, coef, aim = at.z / at.norm, at.coef / at.norm, aim / at.norm
        run = np.copysign(np.abs(aim) ** (1 / (self.q - 1)), aim) - z
        tangent = (self.q - 1) * np.abs(z) ** (self.q - 2)
        chord = np.divide(aim - coef, run, out=tangent, where=np.abs(run) > 1e-6)
        return np.maximum(chord, 1e-14)

    def residuals(self, at: _Point) -> tuple[Array, float, float]:
        """The residual of ``y = A c + lam v``, the objective, and the duality gap."""
        residual = self.y - self.A @ at.coef
        defect = residual - at.multiplier * at.v
        objective, gap = float(residual @ residual) / 2, float(defect @ defect) / 2
        if at.multiplier == self.floor > 0:
            gap = min(objective, gap + at.multiplier * at.norm * (self.radius - at.norm))
        return defect, objective, gap

    def first_point(self, start: Array | None) -> _Point:
        """From the dual point of a nearby problem if there is one, whose floor it takes on."""
        if start is None or (gain := float(start @ (self.y - start))) <= 0:
            return self.point(self.y, self.A.T @ self.y)
        z = self.A.T @ start
        self.floor = min(self.floor, lp_norm(z, self.q) ** 2 / gain / _FLOOR_SHRINK)
        return self.point(start, z)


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
    dual = _Dual(A, y, conjugate(p), radius, 0.0 if math.isinf(radius) else _FIRST_FLOOR)
    hessian = Preconditioner(A)
    steps_per_factor = int(np.clip(len(y) // 50, _LEAST_STEPS, 20))
    best = at = dual.first_point(start)
    best_gap, records, last_progress = math.inf, np.zeros(2), 0
    curvature = dual.curvature(at, at.coef)

    for factors in range(1, max_iter + 1):
        hessian.factorise(curvature, at.multiplier)
        step, last_defect, last_size = np.zeros_like(y), np.zeros_like(y), math.inf
        for steps in range(steps_per_factor):
            defect, objective, gap = dual.residuals(at)
            if gap <= tol * gap_scale(objective):
                return at.candidate(factors)
            if gap < best_gap:
                best, best_gap, last_progress = at, gap, factors
            if at.multiplier == dual.floor > 0 and defect @ defect <= 1e-3 * objective:
                break  # near enough for a floor that is about to fall
            if factors == 1 and steps == _LEAST_STEPS and gap > 1e-3 * objective:
                break  # the first curvature was a poor guess
            newton = hessian.solve(defect)
            size = float(newton @ defect)
            if not size > 0:
                break
            step = newton + max(0.0, (size - float(newton @ last_defect)) / last_size) * step
            last_defect, last_size = defect, size
            at = dual.line_search(at, step)

        # The gap may rise for a while; one of these two grows as long as the dual does.
        reached = np.array([at.norm, at.multiplier * np.linalg.norm(at.v)])
        if (reached > records * (1 + 1e-10)).any():
            last_progress = factors
        records = np.maximum(records, reached) if at.multiplier > dual.floor else reached
        if at.multiplier == dual.floor and defect @ defect <= objective:
            dual.floor /= _FLOOR_SHRINK
            if dual.floor < least_multiplier:
                break
        if factors - last_progress >= _PATIENCE:
            break

        at = dual.point(at.v, A.T @ at.v)  # removes the rounding that has built up in z
        predicted = at.coef + curvature * (A.T @ hessian.solve(dual.residuals(at)[0]))
        curvature = dual.curvature(at, predicted)
    return best.candidate(factors)
