"""Sweeps of exact spectral tails over m and d. A spectrum takes milliseconds, so no job is used."""

from itertools import product

import numpy as np
import pandas as pd

from rfdual.experiments.tail_rates import greatest_product
from rfdual.sphere.spectrum import Spectrum


def tail_curves(*, names: list[str], dims: list[int], decades: int, points: int) -> pd.DataFrame:
    """tail(m) on a logarithmic grid from 1 to 10^decades."""
    counts = sorted({round(m) for m in np.logspace(0, decades, points).tolist()})
    rows = []
    for name, dim in product(names, dims):
        spectrum = Spectrum(name, dim)
        rows += [(name, dim, float(m), spectrum.tail(m), spectrum.trace) for m in counts]
    return pd.DataFrame(rows, columns=["activation", "dim", "m", "tail", "trace"])


def smooth_constants(*, names: list[str], dims: list[int]) -> pd.DataFrame:
    """The peak of m · tail(m), its limit in d, and a value that m · Λ(m) attains."""
    rows = []
    for name, dim in product(names, dims):
        spectrum = Spectrum(name, dim)
        at, peak = greatest_product(spectrum)
        middles = [(end + 1) // 2 for end in spectrum.level_ends()[:4]]
        rows.append(
            {
                "activation": name,
                "dim": dim,
                "peak": peak,
                "peak_at": float(at),
                "limit": float(spectrum.activation.derivative(0.0)) ** 2 / 4,
                "with_root": max(m * spectrum.floor(m) for m in middles),
            }
        )
    return pd.DataFrame(rows)
