"""Least squares on the ball, and tuned ridge regression, on noisy samples of the sphere.

Each hard target is turned to a random pole, and fitted once with the noise added and once with it
subtracted, which lowers the variance of the mean error.
"""

import math
from typing import Any

import numpy as np
import pandas as pd

from rfdual.claims.theorem_22.experiments.error_search import Errors, largest_errors, zonal_values
from rfdual.estimators.kernel_fit import KernelFit
from rfdual.experiments.designs.linear_risk import hard_target
from rfdual.experiments.fits.hard_targets import NoisyLevels, on_worst_target
from rfdual.experiments.types import Arrays
from rfdual.norms import Array
from rfdual.sphere.kernels import SphereKernel
from rfdual.sphere.sampling import sample_sphere
from rfdual.sphere.spectrum import Spectrum

_PENALTIES = (1, 3, 9, 27, 81)  # those that ridge regression tries, in units of ς²/n
_ANGLES = 4097
_STARTS = 500


def sphere_errors(
    *, kernel: Any, noise: float, spectrum: Arrays, sample: Arrays, rng: np.random.Generator
) -> pd.DataFrame:
    """One row for each design, with both estimators' uniform errors on their worst target."""
    sphere, n = SphereKernel(Spectrum.from_arrays(kernel, spectrum)), sample["points"].shape[1]
    levels = NoisyLevels.of(sphere.spectrum, noise**2 / n)
    cosines = np.cos(np.linspace(0, np.pi, _ANGLES))
    profiles = np.stack([hard_target(sphere, cosines, ridge) for ridge in levels.ridges()])
    designs = [_one_design(sphere, points, profiles, noise, rng) for points in sample["points"]]
    uniform, training, suboptimality = zip(*designs, strict=True)
    ball, *ridge = map(on_worst_target, np.stack(uniform, axis=2))
    return pd.DataFrame({"ball_uniform": ball, "ridge_uniform": min(ridge, key=np.sum)}).assign(
        training_error=training,
        suboptimality=suboptimality,
        learnt=levels.degrees_of_freedom(2 * levels.variance),
        zero_error=math.sqrt(sphere.spectrum.trace),
    )


def _one_design(
    kernel: SphereKernel, points: Array, profiles: Array, noise: float, rng: np.random.Generator
) -> tuple[Array, float, float]:
    """The uniform errors (fits, targets, signs); the ball's training error and suboptimality."""
    (n, dim), gram = points.shape, kernel(points)
    pole, added, fit = sample_sphere(1, dim, rng)[0], noise * rng.normal(size=n), KernelFit(gram)
    clean = np.repeat([zonal_values(profile, points @ pole) for profile in profiles], 2, axis=0)
    labels = clean + np.tile([added, -added], (len(profiles), 1))
    ball = np.array([fit.ball(y) for y in labels])
    ridge = [fit.ridge(y, factor * noise**2 / n) for factor in _PENALTIES for y in labels]

    shape = (1 + len(_PENALTIES), len(profiles), 2)
    targets = np.indices(shape)[1].ravel()
    errors = Errors(kernel, points, np.vstack([ball, ridge]), profiles, targets, pole)
    uniform = largest_errors(errors, np.vstack([points, sample_sphere(_STARTS, dim, rng)]))
    training = np.sqrt(np.mean((ball @ gram - clean) ** 2, axis=1))
    return uniform.reshape(shape), training.max(), _suboptimality(kernel, gram, labels, ball, noise)


def _suboptimality(
    kernel: SphereKernel, gram: Array, labels: Array, coefficients: Array, noise: float
) -> float:
    """The most, beyond rounding, by which a squared norm exceeds 1 or a duality gap exceeds 0."""
    fitted, root = coefficients @ gram, math.sqrt(kernel.spectrum.trace)
    gradients = (fitted - labels) / len(gram)
    gaps = np.sqrt(np.vecdot(gradients, gradients @ gram).clip(0)) + np.vecdot(gradients, fitted)
    excess = np.maximum(gaps / (root * (root + noise)), np.vecdot(coefficients, fitted) - 1)
    return np.max(excess - kernel.error * np.abs(coefficients).sum(axis=1) ** 2)
