"""The exact risk of ridge regression at a point of the sphere, under Gaussian noise.

Every point has the same risk over random designs, so a mean over probes only lowers the variance.
"""

import math
from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd

from rfdual.complexity.sphere.population import population_complexity
from rfdual.complexity.sphere.series import if_in_reach
from rfdual.estimators.kernel_fit import KernelFit
from rfdual.experiments.linear_risk import PointRisks, point_risks
from rfdual.experiments.types import Arrays
from rfdual.norms import Array
from rfdual.sphere.activations import Activation
from rfdual.sphere.kernels import SphereKernel
from rfdual.sphere.sampling import sample_sphere
from rfdual.sphere.spectrum import Spectrum

_PROBES = 128


def _risks(
    kernel: SphereKernel, points: Array, queries: Array, noises: list[float], unseen: float = 0.0
) -> Iterator[PointRisks]:
    gram, sections = kernel(points), kernel(queries, points)
    fit = KernelFit(gram)
    for noise in noises:
        # This penalty minimises the worst-case mean squared error among linear estimators.
        weights = np.array([fit.ridge(row, noise**2 / len(points)) for row in sections])
        yield point_risks(kernel, points, gram, queries, weights, noise, unseen)


def risks_over_floor(
    *,
    activation: Activation,
    noises: list[float],
    spectrum: Arrays,
    sample: Arrays,
    rng: np.random.Generator,
) -> pd.DataFrame:
    """For each design, a lower end of the worst-case uniform risk and the bounds below it."""
    levels, n = Spectrum.from_arrays(activation, spectrum), sample["points"].shape[1]
    kernel, floor = SphereKernel(levels), if_in_reach(levels.floor, n, math.nan)
    populations = [population_complexity(levels, noise / math.sqrt(n)) for noise in noises]
    rows = []
    for repetition, points in enumerate(sample["points"]):
        queries = sample_sphere(_PROBES, levels.dim, rng)
        found = _risks(kernel, points, queries, noises, float(np.nan_to_num(floor)))
        for noise, risks, value in zip(noises, found, populations, strict=True):
            rows.append((repetition, noise, risks.hard_target.mean(), value.lower, value.upper))
    columns = ["repetition", "noise", "risk", "population_lower", "population_upper"]
    return pd.DataFrame(rows, columns=columns).assign(floor=floor, trivial=math.sqrt(levels.trace))


def risks_by_size(
    *,
    activation: Activation,
    sizes: list[int],
    noises: list[float],
    probes: int,
    spectrum: Arrays,
    sample: Arrays,
    rng: np.random.Generator,
) -> pd.DataFrame:
    """Risks from the first n points of each design. They and the noises are over sqrt(trace)."""
    kernel = SphereKernel(Spectrum.from_arrays(activation, spectrum))
    root, rows = math.sqrt(kernel.spectrum.trace), []
    for (repetition, design), n in product(enumerate(sample["points"]), sizes):
        queries = sample_sphere(probes, kernel.spectrum.dim, rng)
        found = _risks(kernel, design[:n], queries, [noise * root for noise in noises])
        for noise, risks in zip(noises, found, strict=True):
            rows.append((repetition, n, noise, *(risk.mean() / root for risk in risks)))
    return pd.DataFrame(rows, columns=["repetition", "n", "noise", "hard_target", "worst_target"])
