"""Sample counts from the effective dimension N(μ) = Σ N_k t_k / (t_k + μ) on the sphere.

Everything here is in units of the trace κ. The proofs are in docs/methods/sample-counts.md.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq
from scipy.special import expit

from rfdual.expansions.harmonics import multiplicity_ratios
from rfdual.norms import Array
from rfdual.sphere.spectrum import Spectrum

NONLINEAR_GAIN = 1.25  # no estimator divides the best linear one's squared error by more
_MAX_DEGREE = 2**18
_ROUNDING = 1e-7  # covers the relative error of the eigenvalues and of their sums
_LOG_RIDGES = (math.log(1e-290), math.log(1e10))
_DEVIATIONS = expit(np.linspace(-12, 5, 69))  # the values of t that are tried
_LOG_RATIOS = np.linspace(-700, 700, 5601)


def norm_weights(dim: int, max_degree: int, q: float) -> Array:
    """By degree, a bound on the squared L^q norm of a harmonic whose L² norm is 1, over N_k."""
    if q == math.inf:
        return np.ones(max_degree + 1)
    log_counts = np.cumsum(np.log(multiplicity_ratios(dim, max_degree)))
    hypercontractive = np.arange(max_degree + 1) * math.log(q - 1) - log_counts
    return np.exp(np.minimum(hypercontractive, -2 / q * log_counts))


class RidgeVariance:
    """Bounds on μ N(μ), from enough degrees to resolve values near ``square``.

    With a finite ``q``, ``weighted`` bounds μ N_q(μ), which plays that part for the L^q norm.
    """

    def __init__(self, spectrum: Spectrum, square: float, q: float = math.inf) -> None:
        trace = spectrum.trace
        degree = spectrum.degree_for(square * trace / 30, _MAX_DEGREE)
        masses = spectrum.masses(degree) / trace
        present = masses > 0
        masses, eigenvalues = masses[present], spectrum.eigenvalues(degree)[present] / trace
        # Far degrees are merged in narrow blocks. By Jensen's inequality a block's harmonic mean
        # eigenvalue bounds its share from above, and its arithmetic mean from below.
        starts = np.append(np.arange(1024), np.geomspace(1024, _MAX_DEGREE, 1500).astype(int))
        starts = starts[starts < len(masses)]
        self._masses = np.add.reduceat(masses, starts)
        with np.errstate(divide="ignore", over="ignore"):
            self._harmonic = self._masses / np.add.reduceat(masses / eigenvalues, starts)
        shares = masses / np.repeat(self._masses, np.diff(starts, append=len(masses)))
        self._arithmetic = np.add.reduceat(shares * eigenvalues, starts)
        self._rest = spectrum.mass_beyond(degree) / trace
        self._rest_lower = spectrum.mass_surely_beyond(degree) / trace
        self._next = spectrum.largest_beyond(degree) / trace
        self._amplitude_error = spectrum.noise / math.sqrt(trace)
        self._weights = np.maximum.reduceat(norm_weights(spectrum.dim, degree, q)[present], starts)
        count = np.log(multiplicity_ratios(spectrum.dim, degree + 1)).sum()
        self._rest_weight = math.exp(-2 / q * count)
        root = math.sqrt(spectrum.largest_eigenvalue) + spectrum.eigenvalue_error()
        self.top = root**2 / trace * (1 + _ROUNDING)
        self.q = q

    def upper(self, ridge: ArrayLike) -> Array:
        return self._widened(_listed(ridge, self._harmonic, self._masses) + self._rest, +1)

    def lower(self, ridge: ArrayLike) -> Array:
        rest = self._rest_lower / (1 + self._next / np.asarray(ridge))
        return self._widened(_listed(ridge, self._arithmetic, self._masses) + rest, -1)

    def weighted(self, ridge: ArrayLike) -> Array:
        listed = _listed(ridge, self._harmonic, self._masses * self._weights)
        # Rounding can leave mass of a listed degree in the rest, and that has the full weight.
        rest_error = max(self._rest - self._rest_lower, 0.0)
        return self._widened(listed + self._rest_weight * self._rest + rest_error, +1)

    def _widened(self, values: Array, side: int) -> Array:
        """The root moves by no more than the amplitudes do."""
        roots = np.maximum(np.sqrt(values) + side * self._amplitude_error, 0.0)
        return np.asarray(roots**2 * (1 + side * _ROUNDING))


def _listed(ridge: ArrayLike, eigenvalues: Array, masses: Array) -> Array:
    ridges = np.asarray(ridge, dtype=float)[..., None]
    return np.asarray((ridges / (eigenvalues + ridges)) @ masses)


def ridge_at(variance: Callable[[float], Array], square: float) -> float:
    """The μ at which an increasing ``variance`` is ``square``; 0 or infinite if there is none."""

    def excess(log_ridge: float) -> float:
        return float(variance(math.exp(log_ridge))) / square - 1

    low, high = _LOG_RIDGES
    if excess(low) >= 0:
        return 0.0
    if excess(high) <= 0:
        return math.inf
    return math.exp(brentq(excess, low, high, xtol=1e-10))


def sufficient_count(variance: RidgeVariance, square: float, noise: float, delta: float) -> float:
    """Random samples that give the squared error ``square``; ``noise`` is a variance.

    Any ridges give a valid count, so the searches only decide how small it is.
    """
    log_ridge, least = _minimise(lambda logs: -allowed_level(variance, square, np.exp(logs)))
    if not least < 0:
        return math.inf
    if not noise:
        enough = bernstein_counts(variance, -least, delta).min()
        return 0.0 if -least >= variance.top else float(enough)

    def count(ridge: float) -> float:
        level = float(allowed_level(variance, square, np.array(ridge)))
        if not level > 0:
            return math.inf
        with np.errstate(over="ignore"):
            averaging = noise / (level + ridge) / (1 - _DEVIATIONS)
        return float(np.maximum(bernstein_counts(variance, level, delta), averaging).min())

    # A larger ridge averages the noise out sooner, until the bias alone reaches the error.
    limit = math.log(min(ridge_at(variance.upper, square), math.exp(_LOG_RIDGES[1])))
    counts = np.vectorize(lambda log: count(math.exp(log)))
    return _minimise(counts, (log_ridge, limit), points=9)[1]


def allowed_level(variance: RidgeVariance, square: float, ridges: Array) -> Array:
    """A squared L² norm below which the unit ball's squared L^q norm is at most ``square``."""
    by_degree = ridges * (square / variance.weighted(ridges) - 1)
    if variance.q == math.inf:
        return by_degree
    # Hölder's bound is solved for the level over the ridge. Its logarithm is convex in that
    # ratio's, so interpolating the inverse errs on the safe side.
    share = 2 / variance.q
    bound = share * _LOG_RATIOS + (1 - share) * np.logaddexp(0, _LOG_RATIOS)
    room = math.log(square) - share * np.log(ridges) - (1 - share) * np.log(variance.upper(ridges))
    return np.maximum(by_degree, ridges * np.exp(np.interp(room, bound, _LOG_RATIOS, -math.inf)))


def bernstein_counts(variance: RidgeVariance, level: float, delta: float) -> Array:
    """For each t, the n from which Σ <= Σ_n / (1 - t) + level, with probability 1 - delta."""
    t = _DEVIATIONS
    ridges = level * (1 - t) / t
    norm = variance.top / (variance.top + ridges)
    with np.errstate(over="ignore", divide="ignore", invalid="ignore"):
        dimension = np.maximum(variance.upper(ridges) / ridges, norm)
        logarithm = np.log(4 * dimension / norm) - math.log(delta)
        counts = 2 * norm * (dimension + t / 3) * logarithm / t**2
    return np.where(ridges >= 1e-300, counts, math.inf)


def _minimise(
    function: Callable[[Array], Array], span: tuple[float, float] = _LOG_RIDGES, points: int = 33
) -> tuple[float, float]:
    """The best point and value of a function with one valley, on ever finer grids."""
    low, high = span
    while True:
        grid = np.linspace(low, high, points)
        values = function(grid)
        best = int(values.argmin())
        if high - low < 0.05:
            return float(grid[best]), float(values[best])
        low, high = grid[max(best - 1, 0)], grid[min(best + 1, points - 1)]
