"""The l_p fit against the best ridge regression on the same features, without noise."""

import math

import numpy as np
import pandas as pd

from rfdual.claims.theorem_19.bounds import theorem_radius
from rfdual.claims.theorem_19.zonal import cap_target
from rfdual.estimators.lp_ball import solve_lp_ball
from rfdual.experiments.types import Arrays
from rfdual.norms import Array
from rfdual.sphere.activations import Activation
from rfdual.sphere.spectrum import Spectrum

_RIDGES = np.geomspace(1e-13, 1, 27)  # over the Gram matrix's largest eigenvalue
_ROWS = 50  # test inputs whose features are held at once


def ridge_path(A: Array, labels: Array) -> Array:
    """Coefficients (targets, ridges, m) for the labels (targets, n)."""
    values, vectors = np.linalg.eigh(A @ A.T)
    filtered = (labels @ vectors)[:, None] / (values + values[-1] * _RIDGES[:, None])
    return np.tensordot(filtered @ vectors.T, A, 1)


def compare_with_ridge(
    *,
    activation: Activation,
    spectrum: Arrays,
    sample: Arrays,
    sample_size: int,
    ratios: list[int],
    exponents: list[float],
    concentrations: list[int],
) -> pd.DataFrame:
    """Squared errors at m = ratio * n, on the points after the first n; they also pick the ridge.

    Errors are shares of the target's mean square. A target's multiple with a density of norm 1 in
    L^p gets the theorem's radius.
    """
    n, levels = sample_size, Spectrum.from_arrays(activation, spectrum)
    targets = [cap_target(levels, degree) for degree in concentrations]
    norms = [[target.density_norm(p) for p in exponents] for target in targets]
    rows = []
    for repetition, points in enumerate(sample["points"]):
        values = np.array([target(points) for target in targets])
        for ratio in ratios:
            weights = sample["weights"][repetition, : ratio * n]
            A, fits, coefs = activation(points[:n] @ weights.T), [], []
            for y, sizes in zip(values[:, :n], norms, strict=True):
                radii = [
                    size * theorem_radius(p) * len(weights) ** (1 / p - 1)
                    for p, size in zip(exponents, sizes, strict=True)
                ]
                cases = [*zip(exponents, radii, strict=True), (2.0, math.inf)]
                fits.append([solve_lp_ball(A, y, p, radius) for p, radius in cases])
                coefs.append([fit.coef for fit in fits[-1]])
            models = np.concatenate([np.array(coefs), ridge_path(A, values[:, :n])], axis=1)
            errors = _test_errors(activation, weights, models, points[n:], values[:, n:])
            for degree, row, solved in zip(concentrations, errors, fits, strict=True):
                common = {"repetition": repetition, "ratio": ratio, "concentration": degree}
                common |= {"ridgeless": row[len(exponents)], "best_ridge": min(row[len(solved) :])}
                rows += [
                    common
                    | {"p": p, "error": error, "interpolates": not fit.active, "gap": fit.gap}
                    for p, error, fit in zip(exponents, row, solved, strict=False)
                ]
    return pd.DataFrame(rows)


def _test_errors(
    activation: Activation, weights: Array, models: Array, points: Array, values: Array
) -> Array:
    """Relative squared errors (targets, models) of the coefficients (targets, models, m)."""
    blocks = np.array_split(points, math.ceil(len(points) / _ROWS))
    fitted = np.concatenate([models @ activation(weights @ block.T) for block in blocks], axis=2)
    return np.sum((fitted - values[:, None]) ** 2, axis=2) / np.sum(values**2, axis=1)[:, None]
