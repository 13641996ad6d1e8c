"""The proved numbers of ReLU features that approximate F_p, across dimensions.

By Theorem 12 these are the samples that learn the RKHS in L^p′, and that side is computed.
"""

import math
from itertools import product

import pandas as pd

from rfdual.complexity.sphere.effective_dimension import norm_weights
from rfdual.complexity.sphere.sample_sizes import necessary_samples, sufficient_samples
from rfdual.expansions.harmonics import multiplicity
from rfdual.sphere.spectrum import Spectrum

_DEGREE = 32


def affine_error(spectrum: Spectrum, p: float) -> float:
    """An upper bound on how far the unit ball of F_p lies from the affine functions, over √κ."""
    q = p / (p - 1) if p > 1 else math.inf
    listed = norm_weights(spectrum.dim, _DEGREE, q)[2:] @ spectrum.masses(_DEGREE)[2:]
    rest = multiplicity(spectrum.dim, _DEGREE) ** (-2 / q) * spectrum.mass_beyond(_DEGREE)
    return math.sqrt((listed + rest) / spectrum.trace)


def proved_counts(
    *, dims: list[int], ps: list[float], accuracy: float, delta: float
) -> pd.DataFrame:
    """The necessary and the sufficient count for an error of accuracy · √κ."""
    rows = []
    for spectrum, p in product([Spectrum("relu", dim) for dim in dims], ps):
        error = accuracy * math.sqrt(spectrum.trace)
        low = necessary_samples(spectrum, error, p=p)
        high = sufficient_samples(spectrum, error, delta, p=p)
        rows.append((spectrum.dim, p, float(low), float(high), affine_error(spectrum, p)))
    return pd.DataFrame(rows, columns=["dim", "p", "necessary", "sufficient", "affine_error"])
