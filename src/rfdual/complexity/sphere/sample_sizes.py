"""How many noiseless samples learn the unit ball of the RKHS to a given uniform error."""

import math
from collections.abc import Callable

from rfdual.complexity.explicit_bounds import covariance_level
from rfdual.complexity.sphere.population import population_complexity
from rfdual.complexity.sphere.series import if_in_reach
from rfdual.sphere.spectrum import Spectrum

_SMALLEST_SHARE = 1e-100  # of √κ; the tail that it asks for must not underflow
_MOST_SAMPLES = 10**120  # the population complexity is not resolved beyond it


def necessary_samples(spectrum: Spectrum, error: float) -> int:
    """A number of noiseless samples below which no method reaches a uniform error.

    Whatever the points and the estimator, some target in the unit ball of the RKHS is missed by
    more than ``error`` somewhere on the sphere.

    Parameters
    ----------
    spectrum : Spectrum
        The kernel and the dimension.
    error : float
        The uniform error, for targets of norm at most 1; for norm R pass error / R.

    Returns
    -------
    int
        The least n with Λ(n) <= error, or at most 0.1% less. If that n lies beyond the reach of
        the spectrum, the count at which the reach ends: that many are necessary too.

    Examples
    --------
    >>> necessary_samples(Spectrum("relu", dim=10), 0.05)
    53
    """
    _validate(spectrum, error)
    if spectrum.floor(0) <= error:
        return 0
    return _threshold(lambda n: if_in_reach(spectrum.floor, n, 0.0) <= error, 0)[0] + 1


def sufficient_samples(spectrum: Spectrum, error: float, delta: float = 0.05) -> float:
    """A number of noiseless random samples that reaches a uniform error for every target.

    From that many uniform points on the sphere, with probability 1 - delta, the minimum-norm
    interpolant is within ``error`` everywhere, for the whole unit ball of the RKHS at once.

    Parameters
    ----------
    spectrum : Spectrum
        The kernel and the dimension.
    error : float
        The uniform error, for targets of norm at most 1; for norm R pass error / R.
    delta : float
        The probability of failure.

    Returns
    -------
    int or float
        Infinite if neither 1e120 points nor the known part of the spectrum prove the error.

    Examples
    --------
    >>> spectrum = Spectrum("sigmoid", dim=10)
    >>> necessary_samples(spectrum, 0.01), sufficient_samples(spectrum, 0.01)
    (11, 6506224)
    """
    _validate(spectrum, error)

    def suffices(n: int) -> bool:
        # This bounds the squared L² norm of every function of the ball that vanishes on the points.
        level = covariance_level(n, delta, math.sqrt(spectrum.trace))
        return population_complexity(spectrum, math.sqrt(level)).upper <= error

    enough = _threshold(lambda n: n > _MOST_SAMPLES or suffices(n), 2)[1]
    return enough if enough <= _MOST_SAMPLES else math.inf


def _validate(spectrum: Spectrum, error: float) -> None:
    if not isinstance(spectrum, Spectrum):
        raise ValueError(f"spectrum must be a Spectrum(kernel, dim), got {spectrum!r}")
    if not error >= _SMALLEST_SHARE * math.sqrt(spectrum.trace):
        raise ValueError(f"error must be at least {_SMALLEST_SHARE:g} √κ, got {error}")


def _threshold(enough: Callable[[int], bool], low: int) -> tuple[int, int]:
    """A count that is not ``enough`` and one that is, within 0.1%; ``low`` is taken not to be."""
    high = low + 1
    while not enough(high):
        low, high = high, max(2 * high, high * math.isqrt(high))
    while high - low > max(1, low // 1000):
        middle = max(math.isqrt(low * high), low + 1)
        low, high = (low, middle) if enough(middle) else (middle, high)
    return low, high
