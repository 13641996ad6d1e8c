"""Worst-case errors of approximating an F_p ball by random features, for Theorem 18.

Errors are in units of M_q, the largest L^q norm of a feature. ``trivial`` bounds the error with no
features at all.
"""

import math
from typing import Any

import numpy as np
import pandas as pd

from rfdual.claims.theorem_18.bounds import COEFFICIENT_RADIUS
from rfdual.claims.theorem_18.worst_approximation import FeatureSpan
from rfdual.experiments.types import Arrays
from rfdual.finite.approximation import approximation_error
from rfdual.finite.model import FiniteModel
from rfdual.norms import conjugate, weighted_norms
from rfdual.sphere.activations import Activation
from rfdual.sphere.kernels import SphereKernel
from rfdual.sphere.spectrum import Spectrum


def sphere_errors(
    *,
    rng: np.random.Generator,
    kernel: Any,
    spectrum: Arrays,
    sample: Arrays,
    exponents: list[float],
    constrained: bool,
) -> pd.DataFrame:
    """L2 brackets on the whole sphere with free coefficients; if asked, bounded ones at p = 2."""
    levels = Spectrum.from_arrays(kernel, spectrum)
    k, unit = SphereKernel(levels), math.sqrt(levels.trace)
    top_share = levels.eigenvalue(1) / levels.trace
    cases = [(p, math.inf) for p in exponents] + [(2.0, COEFFICIENT_RADIUS)] * constrained
    rows = []
    for repetition, weights in enumerate(sample["points"]):
        span = FeatureSpan(k, weights, rng)
        for p, radius in cases:
            error = span.worst_error(p, radius)
            labels = {"repetition": repetition, "m": len(weights), "p": p, "radius": radius}
            ends = {"lower": error.lower / unit, "upper": error.upper / unit}
            # Exact at p = 2, and Hölder's inequality below it.
            rows.append(labels | ends | {"trivial": top_share ** (1 / conjugate(p))})
    return pd.DataFrame(rows)


def grid_errors(
    *,
    rng: np.random.Generator,
    activation: Activation,
    sample: Arrays,
    p: float,
    q: float,
    widths: list[int],
) -> pd.DataFrame:
    """L^q brackets where half the sampled points are inputs and half are the possible weights."""
    rows = []
    for repetition, points in enumerate(sample["points"]):
        # Theorem 14's approximation side, for the conjugate spaces, is the error of F_p itself.
        model = FiniteModel.from_activation(activation, points[::2], points[1::2]).transpose()
        unit = weighted_norms(model.phi, q).max()
        drawn = rng.integers(len(model.phi), size=max(widths))
        # A penalty so steep that every coefficient is 0.
        bare = approximation_error(
            model.observe([0]), conjugate(q), conjugate(p), eps=1e6 * unit, max_programs=0
        )
        for m in widths:
            observed = model.observe(drawn[:m])
            error = approximation_error(observed, conjugate(q), conjugate(p), max_programs=0)
            ends = {"lower": error.lower / unit, "upper": error.upper / unit}
            rows.append({"repetition": repetition, "m": m} | ends | {"trivial": bare.upper / unit})
    return pd.DataFrame(rows)
