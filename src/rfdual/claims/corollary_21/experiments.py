"""Corollary 21 on a flat spectrum, where the answer is known, and on a square."""

import math
from itertools import product

import numpy as np
import pandas as pd

from rfdual.complexity.domains import Box
from rfdual.complexity.worst_case import pointwise_complexity, uniform_complexity
from rfdual.experiments.designs.complexity import error_row, noisy_complexities
from rfdual.experiments.points import circle_points
from rfdual.kernels.families import named_kernel
from rfdual.kernels.profiles import Eigenvalues
from rfdual.sphere.kernels import SphereKernel
from rfdual.sphere.spectrum import Spectrum


def _flat_spectrum(rank: int) -> Spectrum:
    """Trigonometric polynomials: an odd number of equal eigenvalues, with trace 1."""
    return Spectrum(Eigenvalues("flat", [1 / rank] * (rank // 2 + 1)), 2)


def flat_errors(*, rank: int, sizes: list[int], rng: np.random.Generator) -> pd.DataFrame:
    """Equally spaced points under a flat spectrum.

    The squared error is a trigonometric polynomial of degree below ``rank``, so a grid of that
    many points gives its mean exactly.
    """
    kernel, grid, rows = SphereKernel(_flat_spectrum(rank)), circle_points(rank), []
    for n in sizes:
        points = circle_points(n)
        mean = math.sqrt(np.mean(pointwise_complexity(kernel, points, grid).upper ** 2))
        found = uniform_complexity(kernel, points, seed=rng)
        rows.append({"n": n, "mean_error": mean} | error_row(found))
    return pd.DataFrame(rows).assign(trivial=1.0)


def flat_complexities(*, rank: int, sizes: list[int], noises: list[float]) -> pd.DataFrame:
    """The population complexity at noise / sqrt(n) under a flat spectrum."""
    flat = _flat_spectrum(rank)
    return noisy_complexities(
        kernel=flat.source, spectrum=flat.to_arrays(), sizes=sizes, noises=noises
    )


def box_errors(*, side: int, rng: np.random.Generator) -> pd.DataFrame:
    """A Matérn 3/2 kernel on the unit square, sampled at the centres of side × side cells."""
    centres = (np.arange(side) + 0.5) / side
    points = np.array(list(product(centres, centres)))
    kernel = named_kernel("matern", scale=0.5, nu=1.5)
    found = uniform_complexity(kernel, points, seed=rng, over=Box(0, [1, 1]))
    return pd.DataFrame([{"n": len(points), "trivial": 1.0} | error_row(found)])
