"""Hard members of the unit ball of F_p: densities that depend on the angle to a pole alone.

Each is constant between parallels, so its norm and its coefficients have closed forms.
"""

import math

import numpy as np
from scipy.special import betainc, betaln, logsumexp

from rfdual.complexity.sphere.effective_dimension import norm_weights
from rfdual.expansions.harmonics import legendre, multiplicities
from rfdual.norms import Array
from rfdual.sphere.spectrum import Spectrum

_MAX_DEGREE = 512
_ROUNDING = 1e-9  # of a coefficient, and of a norm of 1


def useful_degree(spectrum: Spectrum, error: float, p: float) -> int:
    """A degree beyond which no function of the ball has much to add to ``error``."""
    weights, degree = norm_weights(spectrum.dim, _MAX_DEGREE, p / (p - 1)), 8
    while degree < _MAX_DEGREE and weights[degree] * spectrum.mass_beyond(degree) > error**2 / 200:
        degree *= 2
    return int(min(degree, spectrum.reach))


def zonal_coefficients(dim: int, max_degree: int, p: float) -> Array:
    """E[a P_k] for k = 0 … max_degree, with a row for each density a of L^p norm 1.

    The densities are the bumps exp(βt), and those with the largest coefficient at one degree.
    """
    half = 4 * max_degree + 32 * math.isqrt(dim)  # zones in each hemisphere
    angles = np.linspace(0, math.pi, 2 * half + 1)
    caps = betainc((dim - 1) / 2, (dim - 1) / 2, np.sin(angles[: half + 1] / 2) ** 2)
    areas = np.concatenate([np.diff(caps), np.diff(caps)[::-1]])
    kept = areas > 1e-250  # smaller ones near the poles would underflow

    # The integral of P_k over a cap is a multiple of P_(k-1) of dimension dim + 2 at its edge.
    edge = np.sin(angles) ** (dim - 1) / (dim - 1) * math.exp(-betaln(0.5, (dim - 1) / 2))
    integrals = np.diff(edge * legendre(dim + 2, max(max_degree - 1, 0), np.cos(angles)), axis=1)
    means = np.vstack([areas, integrals])[: max_degree + 1, kept] / areas[kept]

    cosines = np.cos((angles[:-1] + angles[1:]) / 2)[kept]
    degrees = np.unique(np.geomspace(1, max_degree + 1, 24).round().astype(int)) - 1
    slopes = np.geomspace(0.3, 10 * (dim + max_degree**2), 64)
    peaked = np.log(np.maximum(np.abs(means[degrees]), 1e-300)) / (p - 1)
    logs = np.vstack([peaked, slopes[:, None] * cosines])
    signs = np.vstack([np.sign(means[degrees]), np.ones((len(slopes), len(cosines)))])
    logs -= logs.max(axis=1, keepdims=True)
    log_areas = np.log(areas[kept])
    logs -= logsumexp(p * logs + log_areas, axis=1, keepdims=True) / p
    return np.asarray((signs * np.exp(logs + log_areas)) @ means.T)


def necessary_count(spectrum: Spectrum, error: float, p: float) -> int:
    """With fewer functions, some rotation of one of the densities is missed by over ``error``."""
    degree = useful_degree(spectrum, error, p)
    sizes = np.abs(zonal_coefficients(spectrum.dim, degree, p)) * (1 - 100 * _ROUNDING)
    all_masses = np.maximum(sizes - _ROUNDING, 0.0) ** 2 * spectrum.masses(degree)
    # Counting a level as smaller than it is can only lower the tails.
    counts = np.array([float(min(n, 10**290)) for n in multiplicities(spectrum.dim, degree)])
    square, most = (error + spectrum.noise) ** 2, 0
    for masses in all_masses:
        order = np.argsort(masses / counts)  # from the end of the ranking
        tails = np.cumsum(masses[order])
        if tails[-1] > square:
            cut = int(np.argmax(tails > square))
            level, before = order[cut], counts[order[cut + 1 :]].sum()
            rank = before + counts[level] * (tails[cut] - square) / masses[level]
            most = max(most, math.ceil(rank * (1 - _ROUNDING)))
    return most
