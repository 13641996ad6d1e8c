"""Small cases of Theorem 18's worst errors, each computed in two ways that share no formula."""

import math

import numpy as np
import pandas as pd

from rfdual.claims.theorem_18.atoms import AtomDraw
from rfdual.claims.theorem_18.worst_approximation import FeatureSpan
from rfdual.experiments.points import circle_points
from rfdual.experiments.types import Arrays
from rfdual.finite.approximation import approximation_error
from rfdual.finite.model import FiniteModel
from rfdual.norms import conjugate
from rfdual.sphere.kernels import SphereKernel
from rfdual.sphere.spectrum import Spectrum

_ATOMS, _DRAWN = 5, [0, 1, 3]
_CIRCLE_POINTS = 360


def atoms_by_programs() -> pd.DataFrame:
    """The closed form on atoms, beside the bracket of the solver for any finite model."""
    draw = AtomDraw.from_counts(np.bincount(_DRAWN, minlength=_ATOMS))
    rows = []
    for p, q in ((1.5, 2.0), (2.0, 2.0), (4.0, 2.0), (1.5, math.inf)):
        model = FiniteModel(_ATOMS ** (1 / q) * np.eye(_ATOMS)).observe(_DRAWN)
        found = approximation_error(model, conjugate(q), conjugate(p))
        rows.append((p, q, found.lower, found.upper, float(draw.worst_error(p, q))))
    return pd.DataFrame(rows, columns=["p", "q", "lower", "upper", "direct"])


def circle_by_quadrature(*, spectrum: Arrays, sample: Arrays) -> pd.DataFrame:
    """The bracket for ReLU at p = 2, beside the norm of the residual operator on a grid."""
    kernel = SphereKernel(Spectrum.from_arrays("relu", spectrum))
    circle = circle_points(_CIRCLE_POINTS)
    operator = np.maximum(circle @ circle.T, 0) / _CIRCLE_POINTS
    rows = []
    for weights in sample["points"]:
        # On the grid, a neuron's kinks fall on nodes and no two neurons merge between them.
        nodes = np.unique(np.argmax(weights @ circle.T, axis=1))
        basis, _ = np.linalg.qr(operator[:, nodes])
        direct = np.linalg.norm(operator - basis @ (basis.T @ operator), 2)
        found = FeatureSpan(kernel, circle[nodes]).worst_error(2.0)
        rows.append((found.lower, found.upper, direct))
    return pd.DataFrame(rows, columns=["lower", "upper", "direct"])
