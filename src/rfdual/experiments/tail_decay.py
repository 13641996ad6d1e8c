"""Exact spectral tails over m and d. A spectrum takes milliseconds, so none has its own job."""

import math
from itertools import product

import numpy as np
import pandas as pd

from rfdual.sphere.spectrum import Spectrum


def scaled_tail(spectrum: Spectrum, m: int, exponent: float) -> float:
    """m^exponent · tail(m), for an m that may be too large for a double."""
    tail = spectrum.tail(m)
    return math.exp(exponent * math.log(m) + math.log(tail)) if tail else 0.0


def tail_curves(*, names: list[str], dims: list[int], decades: int, points: int) -> pd.DataFrame:
    """tail(m) on a logarithmic grid from 1 to 10^decades."""
    counts = sorted({round(m) for m in np.logspace(0, decades, points).tolist()})
    rows = []
    for name, dim in product(names, dims):
        spectrum = Spectrum(name, dim)
        rows += [(name, dim, float(m), spectrum.tail(m), spectrum.trace) for m in counts]
    return pd.DataFrame(rows, columns=["activation", "dim", "m", "tail", "trace"])
