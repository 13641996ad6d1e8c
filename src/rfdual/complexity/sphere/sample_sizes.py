"""How many samples learn the unit ball of an RKHS on the sphere, or features approximate F_p."""

import math
from collections.abc import Callable
from typing import Any

from rfdual.complexity.sphere.effective_dimension import (
    NONLINEAR_GAIN,
    RidgeVariance,
    ridge_at,
    sufficient_count,
)
from rfdual.complexity.sphere.series import if_in_reach
from rfdual.complexity.sphere.zonal_densities import necessary_count
from rfdual.sphere.convert import as_spectrum
from rfdual.sphere.spectrum import Spectrum

_SMALLEST_ERROR = 1e-100  # of √κ; the tail that it asks for must not underflow
_LARGEST_NOISE = 1e6  # of √κ


def necessary_samples(
    spectrum: Any, error: float, *, dim: int | None = None, p: float = 1.0, noise: float = 0.0
) -> int:
    """A proved number of samples below which no method reaches an error, at any points.

    The error is that of the worst target function of RKHS norm at most 1 on the unit sphere. It is
    measured in the norm of L^p′, where 1/p + 1/p′ = 1. Without noise, the same number of fixed
    features is needed to approximate in L² the unit ball of F_p: the functions E_v[a(v) σ(v·x)]
    whose a has L^p norm at most 1. For p = 1 that is the Barron ball.

    Parameters
    ----------
    spectrum : Spectrum or kernel
        Anything that ``Spectrum`` takes.
    error : float
        The error to reach. For targets of norm up to R, divide the error and the noise by R.
    dim : int, optional
        The number of coordinates. A ``Spectrum`` or ``SphereKernel`` has its own.
    p : float
        From 1, which is the uniform error, to 2, which is the L² error.
    noise : float
        The standard deviation of independent Gaussian noise on the samples, for p = 1 only. The
        error is then the root mean square over the noise at the worst point, and the points must
        be chosen before any sample is seen.

    Returns
    -------
    int
        For p = 1 without noise, the least n with ``Spectrum.floor(n) <= error``, or up to 0.1%
        less. If too few eigenvalues are known, a smaller count that is still necessary.

    Examples
    --------
    >>> from rfdual import Spectrum, necessary_samples
    >>> spectrum = Spectrum("relu", dim=10)
    >>> necessary_samples(spectrum, 0.05), necessary_samples(spectrum, 0.05, p=2)
    (53, 1)
    """
    spectrum = as_spectrum(spectrum, dim)
    square, noise_variance = _relative_squares(spectrum, error, p, noise)
    if square >= 1:
        return 0
    if p > 1:
        # Some function in the span of the top n + 1 eigenfunctions vanishes at any n points.
        above = (error + spectrum.eigenvalue_error()) ** 2
        in_l2 = _least(lambda n: if_in_reach(spectrum.eigenvalue, n + 1, 0.0) <= above)
        return max(in_l2, necessary_count(spectrum, error, p)) if p < 2 else in_l2
    exact = _least(lambda n: if_in_reach(spectrum.floor, n, 0.0) <= error)
    if not noise:
        return exact
    ridge = ridge_at(RidgeVariance(spectrum, square).lower, NONLINEAR_GAIN * square)
    return max(exact, math.ceil(noise_variance / max(ridge, 1e-290)))


def sufficient_samples(
    spectrum: Any,
    error: float,
    delta: float = 0.05,
    *,
    dim: int | None = None,
    p: float = 1.0,
    noise: float = 0.0,
) -> float:
    """A proved number of uniform random samples that reaches an error for every target.

    Targets and errors are as in ``necessary_samples``. The method is minimum-norm interpolation, or
    ridge regression if there is noise. Without noise, the same number of random features
    approximates the unit ball of F_p in L².

    Parameters
    ----------
    spectrum, error, dim, p
        As for ``necessary_samples``.
    noise : float
        As for ``necessary_samples``, but the noise need not be Gaussian.
    delta : float
        The guarantee may fail with at most this probability, over the draw of the points.

    Returns
    -------
    int or float
        Infinite if the count is beyond about 1e290, or too few eigenvalues are known to prove one.

    Examples
    --------
    >>> from rfdual import Spectrum, necessary_samples, sufficient_samples
    >>> spectrum = Spectrum("sigmoid", dim=10)
    >>> necessary_samples(spectrum, 0.01), sufficient_samples(spectrum, 0.01)
    (11, 211)
    """
    spectrum = as_spectrum(spectrum, dim)
    square, noise_variance = _relative_squares(spectrum, error, p, noise)
    if not 0 < delta < 1:
        raise ValueError(f"delta must lie strictly between 0 and 1, got {delta}")
    if square >= 1:
        return 0
    variance = RidgeVariance(spectrum, square, p / (p - 1) if p > 1 else math.inf)
    count = sufficient_count(variance, square, noise_variance, delta)
    return math.ceil(count) if count < math.inf else math.inf


def typical_samples(
    spectrum: Any, error: float, *, dim: int | None = None, noise: float = 0.0
) -> float:
    """An estimate, not a bound, of how many random samples reach an error at a typical point.

    The error is that of the worst target of RKHS norm at most 1 for that point. The worst point
    needs more samples. Without noise, the estimate is too low in two or three dimensions.

    Parameters
    ----------
    spectrum, error, dim, noise
        As for ``necessary_samples``.

    Returns
    -------
    float
        NaN if the spectrum is not known far enough, or the count is beyond about 1e290.

    Examples
    --------
    >>> from rfdual import typical_samples
    >>> round(typical_samples("ntk", 0.3, dim=10))
    466
    """
    spectrum = as_spectrum(spectrum, dim)
    square, noise_variance = _relative_squares(spectrum, error, 1.0, noise)
    if square >= 1:
        return 0.0
    variance = RidgeVariance(spectrum, square)
    ridge = ridge_at(variance.upper, square)
    if not ridge or variance.lower(1.1 * ridge) < 0.99 * square:
        return math.nan
    return (square + noise_variance) / ridge


def _relative_squares(
    spectrum: Spectrum, error: float, p: float, noise: float
) -> tuple[float, float]:
    """The squares of the error and of the noise over the trace, once all arguments are checked."""
    root = math.sqrt(spectrum.trace)
    if not error >= _SMALLEST_ERROR * root:
        raise ValueError(f"error must be at least {_SMALLEST_ERROR:g} times √k(x, x), got {error}")
    if not 1 <= p <= 2:
        raise ValueError(f"p must lie between 1 and 2, got {p}")
    if not 0 <= noise <= _LARGEST_NOISE * root:
        raise ValueError(
            f"noise must lie between 0 and {_LARGEST_NOISE:g} times √k(x, x), got {noise}"
        )
    if noise and p > 1:
        raise ValueError(f"noise is supported only for p = 1, the uniform error; got p = {p}")
    return min(error / root, 1.0) ** 2, (noise / root) ** 2


def _least(enough: Callable[[int], bool]) -> int:
    """The least count that is ``enough``, or at most 0.1% less."""
    low, high = -1, 0
    while not enough(high):
        low, high = high, max(high + 1, 2 * high, high * math.isqrt(high))
    while high - low > max(1, low // 1000):
        middle = max(math.isqrt(low * high), low + 1)
        low, high = (low, middle) if enough(middle) else (middle, high)
    return low + 1
