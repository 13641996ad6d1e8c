"""The spectrum job, which all claims share."""

from typing import Any

import numpy as np

from rfdual.sphere.activations import Activation
from rfdual.sphere.spectrum import Spectrum


def compute_spectrum(*, activation: str | Activation, dim: int) -> dict[str, np.ndarray]:
    """The arrays from which ``Spectrum.from_arrays`` rebuilds the spectrum."""
    return Spectrum(activation, dim).to_arrays()


def kernel_spectrum(*, kernel: Any, dim: int) -> dict[str, np.ndarray]:
    """The same for any kernel; the parameter's name decides what the worker loads for it."""
    return Spectrum(kernel, dim).to_arrays()
