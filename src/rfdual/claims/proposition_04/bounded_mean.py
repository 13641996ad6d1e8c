"""The minimax absolute error for a normal mean that is known to lie in [-1, 1].

It is the smallest case of Proposition 4: the constant functions, seen through n noisy values.
"""

import math

import numpy as np
from scipy import sparse
from scipy.optimize import brentq, linprog
from scipy.special import logsumexp, ndtr

from rfdual.bracket import Bracket
from rfdual.norms import Array

_MEANS = 25
_BINS = 120
_FINE_MEANS = 8001


def bounded_mean_minimax(deviation: float) -> Bracket:
    """inf over estimators of sup over |theta| <= 1 of E|estimate - theta|, for y ~ N(theta, s^2).

    A linear program on grids proposes a prior and an estimator. The ends do not rest on those
    grids: they are the prior's exact Bayes risk, and the estimator's risk over the whole interval.
    """
    if not 0 < deviation < math.inf:
        raise ValueError(f"deviation must be positive and finite, got {deviation}")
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
    # The loss moves at rate 1; it is at most 2, and the law moves at rate 1/(s sqrt(2 pi)).
    slope = 1 + 2 / (deviation * math.sqrt(2 * math.pi))
    return float(risks.max() + slope / (_FINE_MEANS - 1))
