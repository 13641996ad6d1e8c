"""Least squares on the RKHS ball: its data, its fit, and its errors beside their bounds.

A target is a kernel expansion over the n sample points and one more centre, its pole.
"""

import math

import numpy as np
import pandas as pd

from rfdual.complexity.explicit_bounds import covariance_level
from rfdual.complexity.sphere.expansions import expansion_sup_norm
from rfdual.complexity.sphere.l2 import covariance_gap, l2_complexity
from rfdual.complexity.sphere.population import population_complexity
from rfdual.estimators.kernel_fit import KernelFit
from rfdual.experiments.types import Arrays
from rfdual.experiments.uniform_bound import training_error_bound, uniform_error_bound
from rfdual.sphere.activations import Activation
from rfdual.sphere.kernels import SphereKernel
from rfdual.sphere.sampling import sample_sphere
from rfdual.sphere.spectrum import Spectrum


def label_hard_targets(
    *,
    activation: Activation,
    noise: float,
    spectrum: Arrays,
    sample: Arrays,
    rng: np.random.Generator,
) -> Arrays:
    """Noisy labels of the unit-norm function that the design hides best at a random pole.

    Returns ``centres`` (repetitions, n + 1, dim), ``target`` (repetitions, n + 1), and the
    ``labels`` (repetitions, n) at the first n centres.
    """
    kernel = SphereKernel(Spectrum.from_arrays(activation, spectrum))
    drawn = []
    for points in sample["points"]:
        n, dim = points.shape
        centres = np.vstack([points, sample_sphere(1, dim, rng)])
        gram = kernel(centres)
        target = np.append(-KernelFit(gram[:n, :n]).ridge(gram[n, :n], noise**2 / n), 1.0)
        target /= math.sqrt(target @ gram @ target)
        drawn.append((centres, target, gram[:n] @ target + noise * rng.normal(size=n)))
    columns = (np.stack(column) for column in zip(*drawn, strict=True))
    return dict(zip(("centres", "target", "labels"), columns, strict=True))


def fit_ball_and_ridge(
    *, activation: Activation, noise: float, spectrum: Arrays, data: Arrays
) -> Arrays:
    """The coefficients (repetitions, n) of Theorem 22's estimator and of ridge regression."""
    kernel = SphereKernel(Spectrum.from_arrays(activation, spectrum))
    ball, ridge = np.empty((2, *data["labels"].shape))
    for row, (centres, labels) in enumerate(zip(data["centres"], data["labels"], strict=True)):
        fit = KernelFit(kernel(centres[:-1]))
        ball[row], ridge[row] = fit.ball(labels), fit.ridge(labels, noise**2 / len(labels))
    return {"ball": ball, "ridge": ridge}


def measure_errors(
    *,
    activation: Activation,
    noise: float,
    delta: float,
    spectrum: Arrays,
    data: Arrays,
    fits: Arrays,
    rng: np.random.Generator,
) -> pd.DataFrame:
    """Each link of Theorem 22, and the uniform error that they bound.

    ``ball_error`` is an error that some function of the ball has on this target, and
    ``top_eigenvalue`` bounds link 2 without data. Bounds above these test nothing.
    """
    levels = Spectrum.from_arrays(activation, spectrum)
    kernel, root, n = SphereKernel(levels), math.sqrt(levels.trace), data["labels"].shape[1]
    bounds = {
        "training_bound": training_error_bound(levels.trace, n, noise, delta),
        "covariance_bound": covariance_level(n, delta, root),
        "explicit_bound": uniform_error_bound(levels, n, noise, delta),
        "trivial": 2 * root,
        "top_eigenvalue": levels.eigenvalue(1),
    }
    rows = []
    for repetition, (centres, target) in enumerate(
        zip(data["centres"], data["target"], strict=True)
    ):
        points, gram = centres[:-1], kernel(centres)
        fit, ridge_fit = (np.append(fits[name][repetition], 0.0) for name in ("ball", "ridge"))
        error = expansion_sup_norm(kernel, centres, fit - target, rng)
        training = math.sqrt(np.mean((gram[:-1] @ (fit - target)) ** 2))
        l2 = l2_complexity(kernel, points, training / 2, tolerance=1e-2)
        gap = covariance_gap(kernel, points, tolerance=5e-2)
        measured = {
            "repetition": repetition,
            "norm": math.sqrt(fit @ gram @ fit),
            "ball_error": root + np.abs(gram @ target).max(),
            "training_error": training,
            "covariance_lower": gap.lower,
            "covariance_upper": gap.upper,
            "error_lower": error.lower,
            "error_upper": error.upper,
            "ridge_error": expansion_sup_norm(kernel, centres, ridge_fit - target, rng).lower,
            "computed_bound": 2 * population_complexity(levels, l2.upper).upper,
        }
        rows.append(measured | bounds)
    return pd.DataFrame(rows)
