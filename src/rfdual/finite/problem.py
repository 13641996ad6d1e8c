"""One setting of the duality with the weights folded into two matrices.

With T the targets and S the sensors, and plain l_p norms,

    estimation     = max |T u|_q  over  |u|_p <= 1, |S u|_r <= eps,
    approximation  = max over |w|_q' <= 1 of  min over c of  |w T - c S|_p' + eps |c|_r'.

Solvers only propose points u and c. Every bound is computed here, from the proposed point.
"""

import math

import numpy as np

from rfdual.finite.model import FiniteModel, Space, check_exponents, unit_scaling
from rfdual.finite.vectors import ROUNDOFF, TINY, norm, norms, reduced_svd, unit, unseen_part
from rfdual.norms import Array, conjugate


class Problem:
    """The matrices and exponents of one setting, in units of the largest feature value."""

    def __init__(self, model: FiniteModel, p: Space, q: float, r: float, eps: float) -> None:
        self.p, factors = unit_scaling(model, p)
        check_exponents(q, r, eps)
        self.model, self.barron = model, isinstance(p, str)
        self.q, self.r = float(q), float(r)
        self.scale = float(np.abs(model.phi).max()) or 1.0
        self.eps = min(float(eps) / self.scale, 1e100)
        # The uniform norm ranges over every input, whatever rho is.
        self.measured = (model.rho > 0) | math.isinf(q)
        self.observed = model.nu > 0
        self.atoms = factors > 0
        features = (model.phi / self.scale * factors)[:, self.atoms]
        self.targets = features[self.measured] * model.rho[self.measured, None] ** (1 / q)
        self.sensors = features[self.observed] * model.nu[self.observed, None] ** (1 / r)

        # Rows of equal length keep a rarely observed input from passing for rounding noise.
        lengths = norms(self.sensors, 2)
        left, values, self.basis = reduced_svd(unit(self.sensors, 2))
        self.from_basis = (left / values).T / np.where(lengths > 0, lengths, np.inf)
        """(rank, observed): ``from_basis @ sensors`` is the orthonormal ``basis`` of their span."""

        self.roundoff = 2 * (sum(model.phi.shape) + 8) * ROUNDOFF
        self.slack = self.roundoff * norm(norms(self.targets, conjugate(self.p)), self.q)
        """An allowance for rounding, by which both ends move outwards."""

    def feasible(self, u: Array, g: Array) -> Array:
        """A feasible point close to u, chosen for a large g·u."""
        size = norm(self.sensors @ u, self.r)
        shrink = 1.0 if size <= self.eps else self.eps / size
        unseen = unseen_part(u, self.basis)
        # Shrinking only what the sensors see loses less when eps is small.
        points = np.array([shrink * u, unseen + shrink * (u - unseen)][self.eps == 0 :])
        points /= np.maximum(norms(points, self.p), 1.0)[:, None]
        return points[np.argmax(points @ g)]

    def costs(self, g: Array, c: Array) -> Array:
        """|g - c S|_p' + eps |c|_r' for each row, rounded up."""
        dual = conjugate(self.p)
        cancellation = self.roundoff * (np.abs(c) @ norms(self.sensors, dual))
        penalty = self.eps * norms(c, conjugate(self.r))
        return norms(g - c @ self.sensors, dual) + penalty + cancellation

    def coefficients(self, u: Array) -> Array:
        """The density, or the Barron measure, that u stands for."""
        return _unfold(u, self.atoms, self.model.pi, 0.0 if self.barron else 1 / self.p)

    def target(self, w: Array) -> Array:
        """The density, or for q = inf the measure, that w stands for."""
        power = 0.0 if math.isinf(self.q) else 1 / conjugate(self.q)
        return _unfold(w, self.measured, self.model.rho, power)

    def fit(self, c: Array) -> Array:
        """The coefficient function that c stands for."""
        return _unfold(c, self.observed, self.model.nu, 1 / conjugate(self.r))


def _unfold(values: Array, kept: np.ndarray, weights: Array, power: float) -> Array:
    full = np.zeros(len(weights))
    full[kept] = values / np.maximum(weights[kept] ** power, TINY)
    return full
