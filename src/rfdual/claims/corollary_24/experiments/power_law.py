"""The power law of eq. 36 in any dimension, and the errors of ReLU kernels on the circle."""

import math
from itertools import product

import numpy as np
import pandas as pd

from rfdual.complexity.pointwise.posterior import Posterior
from rfdual.complexity.worst_case import uniform_complexity
from rfdual.expansions.powers import log_tail_constant, polynomial_tail_constant
from rfdual.experiments.designs.complexity import error_row
from rfdual.experiments.points import circle_points, on_circle
from rfdual.experiments.spectra import scaled_tail
from rfdual.sphere.activations import get_activation
from rfdual.sphere.kernels import SphereKernel
from rfdual.sphere.spectrum import Spectrum

_ARC_STEPS = 4000


# The next two formulas do not use a computed spectrum; see proofs.md.


def tail_exponent(power: int, dim: int) -> float:
    """2β, the exponent of 1/m in eq. 36."""
    return (2 * power + 1) / (dim - 1)


def proved_constant(power: int, dim: int) -> float:
    """A constant of eq. 36 that holds for every m, for α up to 3."""
    return polynomial_tail_constant(power, dim) * (dim / (dim + 8)) ** (2 * power + 2)


def _power(name: str) -> int:
    power = get_activation(name).method.power
    if power is None:
        raise ValueError(f"{name} is not a power of ReLU")
    return power


def least_scaled_tail(spectrum: Spectrum, exponent: float) -> float:
    """The minimum of m^exponent · tail(m) from m = 1 to the last of ``level_ends``.

    Its logarithm is concave along a level, so the minimum lies at an end of one.
    """
    return min(scaled_tail(spectrum, m, exponent) for m in [1, *spectrum.level_ends()])


def power_constants(*, names: list[str], dims: list[int]) -> pd.DataFrame:
    """m^(2β) · tail(m): its least value, its value at a huge m, and our formulas for both."""
    rows = []
    for name, dim in product(names, dims):
        spectrum, power = Spectrum(name, dim), _power(name)
        exponent = tail_exponent(power, dim)
        rows.append(
            {
                "kernel": name,
                "dim": dim,
                "exponent": exponent,
                "least": least_scaled_tail(spectrum, exponent),
                "far": scaled_tail(spectrum, 10 ** (12 * (dim - 1)), exponent),
                "limit": math.exp(log_tail_constant(power, dim)),
                "proved": proved_constant(power, dim),
            }
        )
    return pd.DataFrame(rows)


def _arc_bound(kernel: SphereKernel, n: int) -> float:
    """An upper bound on the error from n equally spaced points. By symmetry half a gap will do."""
    angles, step = np.linspace(0, np.pi / n, _ARC_STEPS + 1, retstep=True)
    on_grid = Posterior(kernel, circle_points(n)).bounds(on_circle(angles), 0.0).upper.max()
    return float(on_grid + math.sqrt(float(kernel.slope(1.0))) * step / 2)


def circle_errors(*, name: str, sizes: list[int], rng: np.random.Generator) -> pd.DataFrame:
    """The minimax error from equally spaced points, whose number must be odd.

    An even number would come in antipodal pairs, which are nearly redundant for a ReLU kernel.
    """
    kernel = SphereKernel(Spectrum(name, 2))
    rows = []
    for n in sizes:
        found = error_row(uniform_complexity(kernel, circle_points(n), seed=rng))
        rows.append(found | {"n": n, "upper": min(found["upper"], _arc_bound(kernel, n))})
    return pd.DataFrame(rows).assign(kernel=name, dim=2, trivial=math.sqrt(kernel.spectrum.trace))
