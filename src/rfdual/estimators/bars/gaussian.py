"""Confidence intervals under Gaussian noise. Weights and widths never depend on the labels."""

import math

import numpy as np
from scipy.special import chdtri, ndtr, ndtri

from rfdual.estimators.bars.observations import Observations, Rows, solve_ridges
from rfdual.norms import Array

FALSE_REFUSAL = 1e-3
"""How often, at most, labels that meet the assumptions are said to refute them."""


class GaussianEnds:
    """The shortest interval about a linear estimate that misses with probability ``delta``."""

    def __init__(self, data: Observations, radius: float, noise: float, delta: float) -> None:
        self.data, self.radius, self.noise, self.delta = data, radius, noise, delta
        self.least_radius = _least_radius(data, noise)

    def ends(self, queries: Array) -> tuple[Array, Array]:
        coordinates, prior = self.data.against(queries)
        weights, bias = self._estimate(coordinates, prior, self._ridge(coordinates, prior))
        estimate, half_width = weights @ self.data.rotated, self._half_width(weights, bias)
        return estimate - half_width, estimate + half_width

    def witness(self, query: Array, sign: int) -> tuple[Array, float]:
        """The target that the estimate is most biased against."""
        coordinates, prior = self.data.against(query[None])
        weights, bias = self._estimate(coordinates, prior, self._ridge(coordinates, prior))
        push = sign * self.radius**2 / bias[0]
        return -push * self.data.basis @ weights[0], push

    def _estimate(self, coordinates: Array, prior: Array, ridge: Array) -> tuple[Array, Array]:
        """The weights of ridge regression, and its largest bias over the ball."""
        weights = coordinates / (self.data.eigenvalues + ridge[:, None])
        unseen = prior - np.vecdot(weights, coordinates) - ridge * np.vecdot(weights, weights)
        return weights, self.radius * np.sqrt(unseen)

    def _half_width(self, weights: Array, bias: Array) -> Array:
        deviation, shift = self._deviation(weights, bias)
        return bias + deviation * _beyond_shift(shift, self.delta)

    def _deviation(self, weights: Array, bias: Array) -> tuple[Array, Array]:
        """The estimate's standard deviation, and the bias in units of it."""
        deviation = np.maximum(self.noise * np.sqrt(np.vecdot(weights, weights)), 1e-20 * bias)
        return deviation, bias / deviation

    def _ridge(self, coordinates: Array, prior: Array) -> Array:
        """Where the half width has derivative 0."""
        unit = max((self.noise / self.radius) ** 2, 1e-20 * self.data.slack)

        def ratio(ridge: Array, rows: Rows) -> Array:
            _, shift = self._deviation(*self._estimate(coordinates[rows], prior[rows], ridge))
            beyond = _beyond_shift(shift, self.delta)
            slope = np.tanh(shift * (shift + beyond))
            return ridge * slope / (unit * shift * (beyond + shift * (1 - slope)))

        return solve_ridges(
            ratio, unit / 100, 1e12 * (unit + self.data.eigenvalues[-1]), len(prior)
        )


class GaussianBand(GaussianEnds):
    """A band that misses anywhere in the whole domain with probability at most ``delta``."""

    def __init__(self, data: Observations, radius: float, noise: float, delta: float) -> None:
        super().__init__(data, radius, noise, delta)

        def ratio(ridge: Array, _: Rows) -> Array:
            return np.array([radius * math.sqrt(r) / self._noise_bound(r)[1] for r in ridge])

        scale = data.eigenvalues[-1] + (noise / radius) ** 2
        (self.ridge,) = solve_ridges(ratio, 1e-6 * data.slack, 1e6 * scale, 1)

    def _noise_bound(self, ridge: float) -> tuple[Array, float]:
        """Shares a_j, and a bound on sqrt(Σ a_j ξ_j²) by Hsu, Kakade and Zhang 2012."""
        shares = self.data.eigenvalues / (self.data.eigenvalues + ridge)
        x = -math.log(self.delta)
        square = shares.sum() + 2 * math.sqrt(x * (shares @ shares)) + 2 * x * shares[-1]
        return shares, self.noise * math.sqrt(square)

    def _ridge(self, coordinates: Array, prior: Array) -> Array:
        return np.full(len(prior), self.ridge)

    def _half_width(self, weights: Array, bias: Array) -> Array:
        shares, bound = self._noise_bound(self.ridge)
        return bias + bound * np.sqrt(np.square(weights) @ (1 / shares))


def _least_radius(data: Observations, noise: float) -> float:
    """The least radius that passes a χ² test on all labels, and on the leading eigenvectors.

    Summed over all n directions, an overstated noise level hides a large misfit in a few. So half
    of the false refusals go to tests on the leading 8, 16, ... directions, in equal shares.
    """
    ranks = [2**power for power in range(3, (len(data.points) - 1).bit_length())]
    share = FALSE_REFUSAL / 2 if ranks else FALSE_REFUSAL
    radii = [data.least_radius(data.budget(noise * math.sqrt(chdtri(len(data.labels), share))))]
    for rank in ranks:
        likely = noise * math.sqrt(chdtri(rank, share / len(ranks)))
        radii.append(data.least_radius(likely + data.rounding, leading=rank))
    return max(radii)


def _beyond_shift(shift: Array, delta: float) -> Array:
    """The e for which |shift + Z| > shift + e has probability delta, for a standard normal Z."""
    beyond = np.full_like(shift, -ndtri(delta))
    for _ in range(6):  # Newton's method on a convex tail, from a start within a factor 2
        far = beyond + 2 * shift
        density = (np.exp(-(beyond**2) / 2) + np.exp(-(far**2) / 2)) / math.sqrt(2 * math.pi)
        beyond += (ndtr(-beyond) + ndtr(-far) - delta) / density
    return beyond
