"""Spectra on the sphere: the job that all claims share, and exact tails over m and d."""

import math
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from rfdual.sphere.activations import Activation
from rfdual.sphere.spectrum import Spectrum


def compute_spectrum(*, activation: str | Activation, dim: int) -> dict[str, np.ndarray]:
    """The arrays from which ``Spectrum.from_arrays`` rebuilds the spectrum."""
    return Spectrum(activation, dim).to_arrays()


def kernel_spectrum(*, kernel: Any, dim: int) -> dict[str, np.ndarray]:
    """The same for any kernel.

    The names of a function and its parameters set the seeds and table columns of later jobs, so
    merging this with ``compute_spectrum`` would change results.
    """
    return Spectrum(kernel, dim).to_arrays()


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
