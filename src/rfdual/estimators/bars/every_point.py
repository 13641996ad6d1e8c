"""The least and largest value at a query, given a bound on the misfit at every point."""

import math
import warnings

import numpy as np
from scipy.linalg import qr_delete
from scipy.linalg.lapack import dtrtrs

from rfdual.estimators.bars.observations import Observations, Rows
from rfdual.norms import MACHINE_EPS, Array

MAX_POINTS = 2000
_STEPS_PER_POINT = 100


class EveryPointEnds:
    """From the function of least norm that fits, push the value at the query until the norm is R.

    The ends are computed from the dual weights alone, so they are valid wherever a path stops.
    """

    def __init__(self, data: Observations, radius: float, eps: float) -> None:
        # At the least radius the dual weights are infinite; a little room keeps the ends apart.
        self.data, self.radius = data, radius * (1 + 1e-12)
        n = len(data.points)
        least, largest = np.full(n, math.inf), np.full(n, -math.inf)
        np.minimum.at(least, data.owner, data.labels)
        np.maximum.at(largest, data.owner, data.labels)
        self.centre = (least + largest) / 2
        self.leeway = eps - (largest - least) / 2 + 4 * MACHINE_EPS * (eps + np.abs(self.centre))
        if self.leeway.min() < 0:
            self.least_radius = math.inf
            return
        self.gram = data.kernel(data.points) + data.slack * np.eye(n)
        path = _Path(self.gram, self.leeway)
        weights, _ = path.follow(np.zeros(n), self.centre)
        self.start = path.state()
        proven = weights @ self.centre - self.leeway @ np.abs(weights)
        self.least_radius = proven / math.sqrt(weights @ self.gram @ weights) if proven > 0 else 0.0

    def ends(self, queries: Array) -> tuple[Array, Array]:
        _, priors = self.data.against(queries)
        pairs = zip(self.data.kernel(queries, self.data.points), priors, strict=True)
        path = _Path(self.gram, self.leeway)  # one for all queries, to use its memory again
        ends = [
            (-self._largest(path, -cross, prior), self._largest(path, cross, prior))
            for cross, prior in pairs
        ]
        lower, upper = np.array(ends).T
        return lower, upper

    def witness(self, query: Array, sign: int) -> tuple[Array, float]:
        cross = sign * self.data.kernel(query[None], self.data.points)[0]
        prior = self.data.against(query[None])[1][0]
        weights, push = self._extreme(_Path(self.gram, self.leeway), cross, prior)
        return weights, sign * push

    def _extreme(self, path: "_Path", cross: Array, prior: float) -> tuple[Array, float]:
        path.restart(*self.start)
        return path.follow(self.centre, -cross, (prior, self.radius))

    def _largest(self, path: "_Path", cross: Array, prior: float) -> float:
        coefficients, push = self._extreme(path, cross, prior)
        weights = -coefficients / push
        unseen = math.sqrt(prior - weights @ (2 * cross - path.values(weights)))
        value = weights @ self.centre + self.leeway @ np.abs(weights) + self.radius * unseen
        return min(value, self.radius * math.sqrt(prior))


class _Path:
    """The minimiser of c·Kc/2 - c·(base + t slope) + Σ leeway_i |c_i|, as t grows from 0.

    It is piecewise linear. A piece ends where a coefficient reaches 0, or where the residual
    base + t slope - Kc of another point reaches its leeway. There are many short pieces, so the
    arrays are changed in place: their first ``size`` entries belong to the active points.
    """

    def __init__(self, gram: Array, leeway: Array) -> None:
        self.gram, self.leeway, self.size = gram, leeway, 0
        self.active, self.signs = np.zeros(len(gram), dtype=np.intp), np.zeros(len(gram))
        self.weights = np.zeros(len(gram))
        self.rows = np.zeros(gram.shape)  # of the Gram matrix
        self.factor = np.zeros(gram.shape, order="F")  # upper Cholesky factor of the active block

    def state(self) -> tuple[Rows, Array, Array]:
        """What ``restart`` takes, to begin new paths where this one has ended."""
        size = self.size
        factor = self.factor[:size, :size].copy(order="F")
        return self.active[:size].copy(), self.signs[:size].copy(), factor

    def restart(self, active: Rows, signs: Array, factor: Array) -> None:
        self.size = size = len(active)
        self.active[:size], self.signs[:size], self.factor[:size, :size] = active, signs, factor
        self.gram.take(active, axis=0, out=self.rows[:size], mode="clip")  # "clip" has no buffer

    def values(self, coefficients: Array) -> Array:
        """Kc, for a c that is 0 off the active points."""
        return coefficients[self.active[: self.size]].dot(self.rows[: self.size])

    @np.errstate(divide="ignore", invalid="ignore")
    def follow(
        self, base: Array, slope: Array, query: tuple[float, float] | None = None
    ) -> tuple[Array, float]:
        """c and t, at t = 1, or with (k(x, x), R) where Σ c_i k_i + t k_x has norm R."""
        prior, radius = query or (0.0, 0.0)
        t, end, point, sign, added, afresh = 0.0, 1.0, 0, 0.0, False, True
        for _ in range(_STEPS_PER_POINT * len(slope)):
            size = self.size
            active, signs, weights = self.active[:size], self.signs[:size], self.weights[:size]
            whitened = self._solve(slope[active], transpose=True)
            speed = self._solve(whitened)
            drift = slope - speed.dot(self.rows[:size])
            # The squared norm grows as t² times the variance, and ``room`` is what R² leaves.
            variance = max(prior - whitened.dot(whitened), MACHINE_EPS * prior)
            if afresh:
                held = self._solve(base[active] - signs * self.leeway[active], transpose=True)
                weights[:] = self._solve(held + t * whitened)
                residual = base + t * slope - weights.dot(self.rows[:size])
                room = max(radius**2 - held.dot(held), MACHINE_EPS * radius**2) - t * t * variance
            waits = (np.copysign(self.leeway, drift) - residual) / drift
            waits[drift == 0] = np.inf
            waits[active] = np.where(signs * speed < 0, -weights / speed, np.inf)
            # Only rounding can undo the last change, and the path would then go in circles.
            if added or drift[point] * sign > 0:
                waits[point] = np.inf
            if query:
                end = math.sqrt(t * t + max(room, 0.0) / variance)
            point = int(waits.argmin())
            step = min(max(waits[point], 0.0), end - t)
            weights += step * speed
            residual += step * drift
            if step == end - t:
                t = end
                break
            t, room = t + step, room - variance * step * (2 * t + step)
            afresh = waits[point] < 0  # a change that came late breaks the running sums
            (places,) = (active == point).nonzero()
            if added := not places.size:
                self._add(point, math.copysign(1, drift[point]))
            else:
                sign = signs[places[0]]
                self._drop(int(places[0]))
        else:
            message = "the solver ran out of steps: the bars are valid, but may be too wide"
            warnings.warn(message, stacklevel=3)
        coefficients = np.zeros(len(slope))
        coefficients[self.active[: self.size]] = self.weights[: self.size]
        return coefficients, t or end

    def _solve(self, values: Array, *, transpose: bool = False) -> Array:
        """Divide by the factor. LAPACK reads it in place, where solve_triangular would copy it."""
        if not self.size:
            return values
        return dtrtrs(self.factor[:, : self.size], values, trans=transpose)[0]

    def _add(self, point: int, sign: float) -> None:
        size, row = self.size, self.gram[point]
        column = self._solve(row[self.active[:size]], transpose=True)
        self.factor[:size, size] = column
        self.factor[size, size] = math.sqrt(row[point] - column.dot(column))
        self.active[size], self.signs[size], self.weights[size] = point, sign, 0.0
        self.rows[size] = row
        self.size += 1

    def _drop(self, place: int) -> None:
        self.size = last = self.size - 1
        kept, moved, whole = slice(place, last), slice(place + 1, last + 1), slice(place, last + 1)
        identity, block = np.eye(last + 1 - place, order="F"), self.factor[whole, whole]
        _, block = qr_delete(identity, block, 0, which="col", check_finite=False)
        self.factor[:place, kept], self.factor[kept, kept] = self.factor[:place, moved], block[:-1]
        for entries in (self.active, self.signs, self.weights, self.rows):
            entries[kept] = entries[moved]
