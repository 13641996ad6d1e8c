"""The least and largest value at a query, given a bound on the root mean square misfit."""

import math

import numpy as np

from rfdual.complexity.pointwise.gram import ROUNDING
from rfdual.estimators.bars.observations import Observations, Rows, solve_ridges
from rfdual.norms import Array


class MeanSquareEnds:
    """Each end is the least of a family of valid ends, one for each ridge."""

    def __init__(self, data: Observations, radius: float, eps: float) -> None:
        self.data, self.radius = data, radius
        budget = data.budget(eps * math.sqrt(len(data.labels)))
        self.least_radius = data.least_radius(budget)
        # In units of the radius. A budget of 0 would put the best ridge out of a search's reach.
        self.labels = data.rotated / radius
        self.budget = max(budget / radius, ROUNDING * math.sqrt(data.slack))

    def ends(self, queries: Array) -> tuple[Array, Array]:
        coordinates, prior = self.data.against(queries)
        return -self._largest(-coordinates, prior), self._largest(coordinates, prior)

    def witness(self, query: Array, sign: int) -> tuple[Array, float]:
        coordinates, prior = self.data.against(query[None])
        coordinates *= sign
        weights, push, _ = self._extreme(coordinates, prior, self._best_ridge(coordinates, prior))
        return self.radius * self.data.basis @ weights[0], self.radius * sign * push[0]

    def _largest(self, coordinates: Array, prior: Array) -> Array:
        _, _, value = self._extreme(coordinates, prior, self._best_ridge(coordinates, prior))
        return self.radius * np.minimum(value, np.sqrt(prior))

    def _extreme(
        self, coordinates: Array, prior: Array, ridge: Array
    ) -> tuple[Array, Array, Array]:
        """The function with the largest value at the query, given one constraint instead of two.

        That is norm² + misfit²/ridge <= 1 + budget²/ridge. Returned are the function's
        coefficients on the points and on the query, and its value there.
        """
        inverse = np.add(self.data.eigenvalues, ridge[:, None])
        np.reciprocal(inverse, out=inverse)
        weights = coordinates * inverse
        variance = prior - np.vecdot(weights, coordinates)
        allowed = (1 + self.budget**2 / ridge) * (1 + 4 * len(self.labels) * ROUNDING)
        room = np.maximum(allowed - inverse @ self.labels**2, ROUNDING)
        push = np.sqrt(room / variance)
        value = weights @ self.labels + push * variance
        inverse *= self.labels
        weights *= -push[:, None]
        weights += inverse
        return weights, push, value

    def _best_ridge(self, coordinates: Array, prior: Array) -> Array:
        """Where that function's misfit, ridge times its coefficients, meets the budget."""

        def ratio(ridge: Array, rows: Rows) -> Array:
            weights, _, _ = self._extreme(coordinates[rows], prior[rows], ridge)
            return ridge * np.sqrt(np.vecdot(weights, weights)) / self.budget

        scale = self.data.eigenvalues[-1] + self.budget**2
        low = self.budget * math.sqrt(self.data.slack) / 4
        return solve_ridges(ratio, low, 1e10 * scale, len(prior))
