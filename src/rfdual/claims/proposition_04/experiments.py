"""Minimax risks under Gaussian noise, and the I-complexities of Proposition 4.

The smallest case is the constant functions: a normal mean that is known to lie in [-1, 1].
"""

import math
from itertools import product

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.optimize import brentq, linprog
from scipy.special import logsumexp, ndtr

from rfdual.bracket import Bracket
from rfdual.complexity.sphere.population import population_complexity
from rfdual.experiments.types import Arrays
from rfdual.finite.estimation import i_complexity
from rfdual.finite.model import FiniteModel
from rfdual.norms import Array
from rfdual.sphere.sources import Source
from rfdual.sphere.spectrum import Spectrum

_MEANS = 25
_BINS = 120
_FINE_MEANS = 8001
_DEGREE = 4096


def constant_functions(*, deviations: list[float]) -> pd.DataFrame:
    """The minimax risk and the I-complexity of the constants, at each noise / sqrt(n)."""
    rows = []
    for deviation in deviations:
        risk = bounded_mean_minimax(deviation)
        value = i_complexity(FiniteModel([[1.0]]), 2, math.inf, eps=deviation)
        rows.append((deviation, risk.lower, risk.upper, value.lower, value.upper))
    return pd.DataFrame(rows, columns=["deviation", "risk_lower", "risk_upper", "lower", "upper"])


def bounded_mean_minimax(deviation: float) -> Bracket:
    """inf over estimators of sup over |theta| <= 1 of E|estimate - theta|, for y ~ N(theta, s^2).

    A linear program on grids proposes a prior and an estimator. The bounds do not rest on those
    grids: they are the prior's exact Bayes risk, and the estimator's risk over all means.
    """
    means = np.linspace(-1, 1, _MEANS)
    edges = np.linspace(-1, 1, _BINS - 1) * (1 + 2 * deviation)
    chances = _bin_chances(means, edges, deviation)
    # Maximise the sum over bins of the least expected loss that an action has there.
    losses = (chances.T[:, None, :] * np.abs(means[:, None] - means)).reshape(-1, _MEANS)
    bins = sparse.kron(sparse.eye_array(_BINS), np.ones((_MEANS, 1)))
    is_prior = np.append(np.ones(_MEANS), np.zeros(_BINS))
    matrix = sparse.hstack([sparse.csr_array(-_BINS * losses), bins])
    solution = linprog(is_prior - 1, matrix, np.zeros(len(losses)), [is_prior], [1.0])
    if not solution.success:
        raise ValueError(f"the linear program failed: {solution.message}")
    prior = solution.x[:_MEANS].clip(min=0)
    # The multipliers are a randomised rule; the loss is convex, so its mean does no worse.
    estimates = (-solution.ineqlin.marginals.reshape(_BINS, _MEANS) @ means).clip(-1, 1)
    lower = bayes_risk(means, prior / prior.sum(), deviation)
    return Bracket(lower, _worst_risk(estimates, edges, deviation))


def bayes_risk(means: Array, prior: Array, deviation: float) -> float:
    """The least mean absolute error under a prior on increasing means.

    The loss is the length of the gaps that lie between estimate and mean. So the risk is a sum,
    over gaps, of the error of the best test between the two sides, and that test is a threshold.
    """
    means, prior = means[prior > 0], prior[prior > 0]
    reach = np.abs(means).max() + 40 * deviation

    def log_odds(y: float, cut: int) -> float:
        logs = np.log(prior) - ((y - means) / deviation) ** 2 / 2
        return float(logsumexp(logs[cut:]) - logsumexp(logs[:cut]))

    risk = 0.0
    for cut, gap in enumerate(np.diff(means), 1):
        if log_odds(-reach, cut) < 0 < log_odds(reach, cut):
            threshold = brentq(log_odds, -reach, reach, args=(cut,))
        else:  # one side wins wherever y can fall
            threshold = -reach if log_odds(0.0, cut) > 0 else reach
        side = np.where(np.arange(len(means)) < cut, 1, -1)
        risk += gap * prior @ ndtr(side * (means - threshold) / deviation)
    return float(risk)


def _bin_chances(means: Array, edges: Array, deviation: float) -> Array:
    """(means, bins), with one unbounded bin at each end."""
    return np.diff(ndtr((edges - means[:, None]) / deviation), prepend=0.0, append=1.0)


def _worst_risk(estimates: Array, edges: Array, deviation: float) -> float:
    means = np.linspace(-1, 1, _FINE_MEANS)
    risks = np.vecdot(_bin_chances(means, edges, deviation), np.abs(estimates - means[:, None]))
    # The loss is at most 2 and has slope 1 in the mean. The distribution of y moves, in total
    # variation, at the rate 1/(s sqrt(2 pi)).
    slope = 1 + 2 / (deviation * math.sqrt(2 * math.pi))
    return float(risks.max() + slope / (_FINE_MEANS - 1))


def population_variance(spectrum: Spectrum, ridge: float) -> tuple[float, float]:
    """Both bounds on the sum of N_k t_k μ / (t_k + μ) at μ = ``ridge``."""
    degree = spectrum.degree_for(0.0, _DEGREE)
    known = float(spectrum.masses(degree) @ (ridge / (spectrum.eigenvalues(degree) + ridge)))
    beyond = spectrum.mass_beyond(degree)
    return known + beyond * ridge / (spectrum.largest_beyond(degree) + ridge), known + beyond


def noisy_complexities(
    *, kernel: Source, sizes: list[int], noises: list[float], spectrum: Arrays
) -> pd.DataFrame:
    """The population I-complexity at noise / sqrt(n), and the range of ridge's squared error.

    Everything is in units in which the trace is 1.
    """
    levels = Spectrum.from_arrays(kernel, spectrum)
    trace, root, rows = levels.trace, math.sqrt(levels.trace), []
    for n, noise in product(sizes, noises):
        value = population_complexity(levels, noise * root / math.sqrt(n))
        least = population_variance(levels, trace * noise**2 / n)[0]
        most = population_variance(levels, trace * (noise**2 + 1) / n)[1]
        rows.append((n, noise, value.lower / root, value.upper / root, least / trace, most / trace))
    columns = ["n", "noise", "lower", "upper", "least_variance", "most_variance"]
    return pd.DataFrame(rows, columns=columns)
