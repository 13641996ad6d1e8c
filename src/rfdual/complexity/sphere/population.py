"""The uniform I-complexity of the RKHS ball on the sphere, for the population measure."""

import math
from typing import Any

from scipy.optimize import brentq

from rfdual.bracket import Bracket
from rfdual.sphere.convert import as_spectrum
from rfdual.sphere.spectrum import Spectrum

_MAX_DEGREE = 2**18
_WIDTH = 1e-9  # more levels are taken until the bracket is this narrow
_ROUNDING = 1e-10  # covers the relative error of the eigenvalues and of their sums
_SMALLEST_EPS = 1e-60  # relative to √κ(1); fourth powers of it stay within doubles


def population_complexity(spectrum: Any, eps: float, *, dim: int | None = None) -> Bracket:
    """Bound how large a function can be on the sphere if its L² norm there is small.

    The value is the largest |f(x)| over all f with RKHS norm at most 1 and L² norm at most eps. Its
    square is the minimum over μ > 0 of (μ + eps²) Σ N_k t_k / (t_k + μ), where the t_k are the
    kernel's eigenvalues and the N_k their multiplicities.

    Parameters
    ----------
    spectrum : Spectrum or kernel
        Anything that ``Spectrum`` takes.
    eps : float
        The bound on the L² norm under the uniform measure.
    dim : int, optional
        The number of coordinates. A ``Spectrum`` or ``SphereKernel`` has its own.

    Returns
    -------
    Bracket

    Examples
    --------
    Linear functions in dimension 4 peak at twice their L² norm.

    >>> from rfdual import Eigenvalues, population_complexity
    >>> round(population_complexity(Eigenvalues("linear", [0, 1]), 0.1, dim=4).upper, 6)
    0.2
    """
    spectrum = as_spectrum(spectrum, dim)
    if not eps >= 0:
        raise ValueError(f"eps must be at least 0, got {eps}")
    if eps == 0:
        return Bracket(0.0, 0.0)
    root = math.sqrt(spectrum.trace)
    # Below the smallest eps, the upper bound there still holds and its witness can be scaled down.
    used = min(max(eps / root, _SMALLEST_EPS), 1.0)
    limit, degree = spectrum.degree_for(0.0, _MAX_DEGREE), 32
    while True:
        lower, upper = _bounds(spectrum, used, min(degree, limit))
        if lower >= (1 - _WIDTH) * upper or degree >= limit:
            break
        degree *= 4
    lower *= min(eps / root / used, 1.0)
    return Bracket(root * lower * (1 - _ROUNDING), root * upper * (1 + _ROUNDING))


def _bounds(spectrum: Spectrum, eps: float, degree: int) -> tuple[float, float]:
    """Both bounds from the levels up to ``degree``, in units where the trace is 1.

    Any μ gives an upper bound, and Σ N_k t_k / (t_k + μ) P_k, scaled to be feasible, a lower one.
    """
    trace = spectrum.trace
    masses, eigenvalues = spectrum.masses(degree) / trace, spectrum.eigenvalues(degree) / trace
    masses, eigenvalues = masses[masses > 0], eigenvalues[masses > 0]
    beyond, largest = spectrum.mass_beyond(degree) / trace, spectrum.largest_beyond(degree) / trace
    noise = spectrum.noise / math.sqrt(trace)

    def witness(mu: float, rest: float) -> tuple[float, float, float]:
        """The peak, RKHS norm and L² norm of the witness; later levels enter with weight 1."""
        weights = mu / (eigenvalues + mu)
        squares = masses * weights**2
        return (
            float(masses @ weights) + rest,
            math.sqrt(squares.sum() + rest),
            math.sqrt(squares @ eigenvalues + rest * largest),
        )

    def excess(log_mu: float) -> float:
        mu = math.exp(log_mu)
        weights = mu / (eigenvalues + mu)
        squares = masses * weights**2
        return float(squares @ eigenvalues / (squares.sum() + beyond)) - eps**2

    # The best μ makes both constraints tight at once.
    low, high = 2 * math.log(eps) - 30, 30.0
    if excess(high) <= 0:
        mu = math.exp(high)
    else:
        mu = math.exp(low if excess(low) >= 0 else brentq(excess, low, high, xtol=1e-12))
    upper = math.sqrt((1 + eps**2 / mu) * witness(mu, beyond)[0])
    known = spectrum.mass_surely_beyond(degree) / trace
    lower = max(
        peak / max(rkhs, l2 / eps)
        for peak, rkhs, l2 in (witness(mu, known), witness(mu, 0.0))
        if peak > 0
    )
    # A change of δ in the amplitudes moves the peak by δ and the L² norm by at most δ.
    return max(lower * eps / (eps + noise) - noise, 0.0), min(upper * (1 + noise / eps), 1) + noise
