"""How many noiseless samples learn the unit ball of the RKHS to a given uniform error."""

import math
from collections.abc import Callable

from rfdual.complexity.explicit_bounds import covariance_level
from rfdual.complexity.sphere.population import population_complexity
from rfdual.sphere.spectrum import Spectrum

_SMALLEST_SHARE = 1e-100  # of √κ(1); the tail that it asks for must not underflow
_MOST_SAMPLES = 10**120  # the population complexity is not resolved beyond it


def necessary_samples(spectrum: Spectrum, error: float) -> int:
    """With fewer samples, no points and no estimator reach this worst-case uniform error.

    It is the least n with Λ(n) <= error, or at most 0.1% less.
    """
    _validate(spectrum, error)
    if spectrum.floor(0) <= error:
        return 0
    return _threshold(lambda n: spectrum.floor(n) <= error, 0)[0] + 1


def sufficient_samples(spectrum: Spectrum, error: float, delta: float = 0.05) -> float:
    """From this many uniform points, the minimum-norm interpolant reaches that error.

    This holds for the whole ball at once, with probability 1 - delta. A function of the ball that
    vanishes on the points has a squared L² norm of at most ``covariance_level``. The result is
    infinite if 1e120 points cannot be shown to suffice.
    """
    _validate(spectrum, error)

    def suffices(n: int) -> bool:
        level = covariance_level(n, delta, math.sqrt(spectrum.trace))
        return population_complexity(spectrum, math.sqrt(level)).upper <= error

    enough = _threshold(lambda n: n > _MOST_SAMPLES or suffices(n), 2)[1]
    return enough if enough <= _MOST_SAMPLES else math.inf


def _validate(spectrum: Spectrum, error: float) -> None:
    if not error >= _SMALLEST_SHARE * math.sqrt(spectrum.trace):
        raise ValueError(f"error must be at least {_SMALLEST_SHARE:g} √κ(1), got {error}")


def _threshold(enough: Callable[[int], bool], low: int) -> tuple[int, int]:
    """A count that is not ``enough`` and one that is, within 0.1%; ``low`` is taken not to be."""
    high = low + 1
    while not enough(high):
        low, high = high, max(2 * high, high * math.isqrt(high))
    while high - low > max(1, low // 1000):
        middle = max(math.isqrt(low * high), low + 1)
        low, high = (low, middle) if enough(middle) else (middle, high)
    return low, high
