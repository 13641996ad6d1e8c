"""The spectra of a user's own kernels: a profile in doubles, or a list of eigenvalues."""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from rfdual.expansions.cosine_function import CosineFunction
from rfdual.expansions.harmonics import Levels, multiplicity, multiplicity_ratios
from rfdual.expansions.quadrature import project_twice
from rfdual.norms import MACHINE_EPS

_MAX_ERROR = 1e-7  # in one mass, relative to the trace; the reach ends there


def profile_levels(profile: CosineFunction, dim: int) -> Levels:
    """Lower bounds on the masses, as far as rounding lets them be known."""
    trace = float(profile.finite_values(np.ones(1))[0])
    coarse, fine = (row[:-1] for row in project_twice(profile, dim, graded_ends=True))
    # Each coefficient is √N_k t_k, and all have about the same absolute error.
    error = 4 * np.abs(fine - coarse).max() + 8 * MACHINE_EPS * np.linalg.norm(fine)
    log_roots = np.cumsum(np.log(multiplicity_ratios(dim, len(fine) - 1))) / 2
    negative = np.flatnonzero(fine < -2 * error)
    if len(negative):
        degree = negative[0]
        value = fine[degree] * math.exp(-log_roots[degree])
        raise _indefinite(profile, dim, f"its eigenvalue of degree {degree} is {value:.3g}")

    reach = np.count_nonzero(log_roots <= math.log(_MAX_ERROR * max(trace, error) / (2 * error)))
    roots = np.exp(log_roots[: max(reach, 3)])
    masses = roots * np.maximum(fine[: len(roots)] - error, 0.0)
    excess = np.flatnonzero(np.cumsum(masses) > trace * (1 + 64 * MACHINE_EPS))
    if len(excess):
        raise _indefinite(
            profile,
            dim,
            f"its eigenvalues up to degree {excess[0]} sum to more than its value {trace:.6g} at "
            "cosine 1, so a later one is negative",
        )
    cosines = np.cos(np.linspace(0, math.pi, 1025))
    sizes = np.abs(profile.finite_values(cosines))
    if sizes.max() > trace * (1 + _MAX_ERROR):
        where = cosines[np.argmax(sizes)]
        raise _indefinite(
            profile, dim, f"its absolute value at cosine {where:.4g} is above that at 1"
        )
    remainder = max(trace - math.fsum(masses), 4 * MACHINE_EPS * trace)
    return Levels(np.sqrt(masses), remainder, mass_errors=np.minimum(2 * error * roots, remainder))


def _indefinite(profile: CosineFunction, dim: int, reason: str) -> ValueError:
    return ValueError(
        f"{profile.label} is not positive definite on the sphere in dimension {dim}: {reason}"
    )


def listed_levels(name: str, eigenvalues: Sequence[float], dim: int) -> Levels:
    """The masses of a finite list of eigenvalues, each rounded once."""
    masses = [
        Fraction(t) * multiplicity(dim, k) if t else Fraction(0) for k, t in enumerate(eigenvalues)
    ]
    if not 1e-100 < sum(masses) < 1e100:
        raise ValueError(
            f"eigenvalues {name!r} must give a trace between 1e-100 and 1e100 in dimension {dim}. "
            "The trace counts each eigenvalue once for every spherical harmonic of its degree"
        )
    return Levels(np.sqrt(np.trim_zeros(np.array(masses, dtype=float), "b")))
