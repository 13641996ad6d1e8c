"""The worst error of ReLU features in three dimensions, against the largest gap between them."""

import numpy as np
import pandas as pd
from scipy.spatial import ConvexHull

from rfdual.claims.theorem_18.worst_approximation import FeatureSpan
from rfdual.experiments.types import Arrays
from rfdual.norms import conjugate
from rfdual.sphere.kernels import SphereKernel
from rfdual.sphere.spectrum import Spectrum


def errors_by_gap(*, spectrum: Arrays, sample: Arrays, exponents: list[float]) -> pd.DataFrame:
    """Brackets beside ``gap``, the measure of the largest two opposite caps that hold no weight.

    ``exponent`` is the power of the gap that proofs.md derives, and ``stated`` the theorem's.
    """
    kernel = SphereKernel(Spectrum.from_arrays("relu", spectrum))
    unit = np.sqrt(kernel.spectrum.trace)
    rows = []
    for repetition, weights in enumerate(sample["points"]):
        # Each facet of the hull cuts off an empty cap, and a cap's measure is half its height.
        facets = ConvexHull(np.vstack([weights, -weights])).equations
        *pole, offset = facets[facets[:, -1].argmax()]
        span = FeatureSpan(kernel, weights, pole=pole, tolerance=1e-2)
        for p in exponents:
            error, stated = span.worst_error(p), 1 / conjugate(p)
            rows.append(
                {"repetition": repetition, "m": len(weights), "p": p, "gap": 1 + offset}
                | {"lower": error.lower / unit, "upper": error.upper / unit}
                | {"stated": stated, "exponent": stated + 3 / 4}
            )
    return pd.DataFrame(rows)
