"""A two-layer ReLU network, trained on two neurons and a spike, and judged in two norms."""

import math

import numpy as np
import pandas as pd
from scipy.linalg import cho_solve, cholesky

from rfdual.estimators.conditional_gradient import fit_barron_ball
from rfdual.expansions.harmonics import legendre_series
from rfdual.norms import Array
from rfdual.sphere.convert import as_kernel
from rfdual.sphere.kernels import SphereKernel
from rfdual.sphere.sampling import sample_sphere
from rfdual.sphere.spectrum import Spectrum

_TEST_POINTS = 1000
_ANGLES = np.arange(-90, 91, 5)  # degrees from the spike
_KERNELS = ("relu", "ntk", "gaussian")
_RIDGES = (1e-9, 1e-3, 1e-1)  # added to the Gram matrix, in units of its diagonal


class Target:
    """A quarter of the difference of two neurons, and half a spike of RKHS norm 1.

    The spike is k(pole, .) without the degrees that lie wholly among the first ``rank``
    eigenvalues. The Barron norm is at most 1; see proofs.md.
    """

    def __init__(self, spectrum: Spectrum, rank: int, rng: np.random.Generator) -> None:
        self.kernel, self.neurons = SphereKernel(spectrum), sample_sphere(2, spectrum.dim, rng)
        self.pole = sample_sphere(1, spectrum.dim, rng)[0]
        # ReLU's eigenvalues fall with the degree, apart from those that are 0.
        above = spectrum.eigenvalues(2 * rank) > (1 + 1e-9) * spectrum.eigenvalue(rank + 1)
        degree = int(np.flatnonzero(above).max())
        self.low_masses = spectrum.masses(degree)
        self.height = math.sqrt(spectrum.mass_beyond(degree))

    def spike(self, points: Array) -> Array:
        cosines = (points @ self.pole).clip(-1, 1)
        low = legendre_series(self.low_masses, len(self.pole), cosines)
        return (self.kernel.profile(cosines) - low) / self.height

    def __call__(self, points: Array) -> Array:
        return np.maximum(points @ self.neurons.T, 0) @ [0.25, -0.25] + self.spike(points) / 2


def _great_circle(pole: Array, rng: np.random.Generator) -> Array:
    """Points at ``_ANGLES`` from the pole, in a random direction."""
    side = rng.normal(size=len(pole))
    side -= (side @ pole) * pole
    angles = np.radians(_ANGLES)[:, None]
    return np.cos(angles) * pole + np.sin(angles) * side / np.linalg.norm(side)


def _rms(values: Array) -> float:
    return math.sqrt(np.mean(values**2))


def tuned_kernel_errors(target: Target, points: Array, test: Array, sizes: list[int]) -> Array:
    """For each size, ridge regression's least error; tuning it on the test points favours it."""
    labels, truth, least = target(points), target(test), np.full(len(sizes), math.inf)
    for name in _KERNELS:
        kernel = as_kernel(name, points.shape[1])
        gram, cross = kernel(points), kernel(test, points)
        for ridge in _RIDGES:
            # The factor's leading blocks are the factors for the smaller samples.
            factor = cholesky(gram + ridge * gram[0, 0] * np.eye(len(gram)), lower=True)
            fits = (cross[:, :n] @ cho_solve((factor[:n, :n], True), labels[:n]) for n in sizes)
            least = np.minimum(least, [_rms(fit - truth) for fit in fits])
    return least


def network_errors(
    *, dim: int, sizes: list[int], repetitions: int, rng: np.random.Generator
) -> pd.DataFrame:
    """The errors at each size, and the last fit along a great circle; values are in units of √κ.

    One target serves every size. The uniform error is the largest on the test points, on the
    circle and at the directions of all neurons, so it is a lower bound.
    """
    setting, data, training = rng.spawn(3)
    spectrum = Spectrum("relu", dim)
    relu, target = spectrum.activation, Target(spectrum, 2 * max(sizes), setting)
    circle, test = _great_circle(target.pole, setting), sample_sphere(_TEST_POINTS, dim, setting)
    rows = []
    for _ in range(repetitions):
        points = sample_sphere(max(sizes), dim, data)
        for n, rival in zip(sizes, tuned_kernel_errors(target, points, test, sizes), strict=True):
            sample = points[:n], target(points[:n])
            fit = fit_barron_ball(
                *sample, relu, 1, max_steps=25, tol=1e-6, n_starts=8, rng=training
            )
            neurons = np.vstack([target.neurons, fit.weights])
            probes = np.vstack([test, neurons, -neurons, circle])
            truth, network = target(probes), relu(probes @ fit.weights.T) @ fit.coefficients
            errors = np.abs(network - truth)
            rows.append(
                {
                    "n": n,
                    "l2_error": _rms(errors[: len(test)]),
                    "uniform_error": errors.max(),
                    "test_maximum": errors[: len(test)].max(),
                    "kernel_l2": rival,
                    "zero_l2": _rms(truth[: len(test)]),
                    "spike": target.height / 2,
                    "nearest": np.degrees(np.arccos(np.abs(points[:n] @ target.pole).max())),
                }
            )
            if n == max(sizes):
                along = zip(_ANGLES, truth[-len(circle) :], network[-len(circle) :], strict=True)
                rows += [{"n": n, "angle": a, "target": f, "network": g} for a, f, g in along]
    values = pd.DataFrame(rows).set_index(["n", "angle", "nearest"])
    return (values / math.sqrt(spectrum.trace)).reset_index()
