"""Whole-sphere brackets for random and for greedily chosen points."""

import math

import numpy as np
import pandas as pd

from rfdual.complexity.pointwise.greedy import greedy_points
from rfdual.complexity.sphere.uniform import uniform_complexity
from rfdual.experiments.types import Arrays
from rfdual.sphere.activations import Activation
from rfdual.sphere.kernels import SphereKernel
from rfdual.sphere.sampling import sample_sphere
from rfdual.sphere.spectrum import Spectrum


def bracket_design(
    *, activation: Activation, spectrum: Arrays, sample: Arrays, rng: np.random.Generator
) -> pd.DataFrame:
    """The noiseless minimax uniform error of each repetition's points.

    ``attained`` is the lower end at the worst point alone. ``lower`` also uses the floor, so it
    cannot test the floor.
    """
    kernel = SphereKernel(Spectrum.from_arrays(activation, spectrum))
    rows = []
    for repetition, points in enumerate(sample["points"]):
        found = uniform_complexity(kernel, points, rng=rng)
        rows.append(
            {
                "repetition": repetition,
                "attained": found.attained,
                "lower": found.bracket.lower,
                "upper": found.bracket.upper,
                "l2_lower": found.l2.lower,
                "l2_upper": found.l2.upper,
                "floor": found.floor,
                "trivial": math.sqrt(kernel.spectrum.trace),
            }
        )
    return pd.DataFrame(rows)


def bracket_greedy_design(
    *,
    activation: Activation,
    n: int,
    candidates: int,
    repetitions: int,
    spectrum: Arrays,
    rng: np.random.Generator,
) -> pd.DataFrame:
    """``bracket_design`` for n points chosen greedily from fresh uniform candidates."""
    kernel = SphereKernel(Spectrum.from_arrays(activation, spectrum))
    pools = (sample_sphere(candidates, kernel.spectrum.dim, rng) for _ in range(repetitions))
    sample = {"points": np.stack([greedy_points(kernel, pool, n) for pool in pools])}
    return bracket_design(activation=activation, spectrum=spectrum, sample=sample, rng=rng)
