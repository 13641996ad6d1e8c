"""The largest errors of many kernel fits to zonal targets, by search: lower bounds on sup norms."""

from dataclasses import dataclass

import numpy as np

from rfdual.norms import Array
from rfdual.sphere.kernels import SphereKernel

_STEPS = 10


def zonal_values(profile: Array, cosines: Array) -> Array:
    """A zonal function at these cosines, from its values at equal angles from 0 to π."""
    position = np.arccos(cosines.clip(-1, 1)) * ((len(profile) - 1) / np.pi)
    cell = np.minimum(position.astype(np.intp), len(profile) - 2)
    return profile[cell] + (position - cell) * (profile[cell + 1] - profile[cell])


@dataclass(frozen=True)
class Errors:
    """The functions Σ_i coefficients[j, i] k(points[i], .) - target_j, one for each row j.

    Target j is ``profiles[targets[j]]`` about the ``pole``.
    """

    kernel: SphereKernel
    points: Array
    coefficients: Array
    profiles: Array
    targets: np.ndarray
    pole: Array

    def _truth(self, cosines: Array) -> Array:
        """Each row's target at that row's cosine."""
        values = np.array([zonal_values(profile, cosines) for profile in self.profiles])
        return values[self.targets, np.arange(len(cosines))]

    def on(self, queries: Array) -> Array:
        """Every error at every query, (rows, queries)."""
        fitted = self.coefficients @ self.kernel(self.points, queries)
        truth = np.array([zonal_values(profile, queries @ self.pole) for profile in self.profiles])
        return fitted - truth[self.targets]

    def at(self, own: Array) -> Array:
        """Each error at a point of its own, (rows,)."""
        fitted = np.vecdot(self.coefficients, self.kernel.profile(own @ self.points.T))
        return fitted - self._truth(own @ self.pole)

    def tangents(self, own: Array) -> Array:
        """Each error's gradient along the sphere at its own point, (rows, dim)."""
        cosines = (own @ self.points.T).clip(-1 + 1e-12, 1 - 1e-12)  # cusps sit at ±1
        gradient = (self.coefficients * self.kernel.slope(cosines)) @ self.points
        height, step = own @ self.pole, 1e-5
        slope = (self._truth(height + step) - self._truth(height - step)) / (2 * step)
        gradient -= slope[:, None] * self.pole
        return gradient - np.vecdot(gradient, own)[:, None] * own


def largest_errors(errors: Errors, starts: Array) -> Array:
    """Each error's largest absolute value, by ascent from its highest and its lowest start."""
    starts = np.vstack([starts, errors.pole])
    values = errors.on(starts)
    ends = [_climb(errors, starts[np.argmax(sign * values, axis=1)], sign) for sign in (1, -1)]
    return np.max(ends, axis=0)


def _climb(errors: Errors, here: Array, sign: int) -> Array:
    value, stride = sign * errors.at(here), np.full(len(here), 0.2)
    for _ in range(_STEPS):
        tangents = sign * errors.tangents(here)
        steepness = np.maximum(np.linalg.norm(tangents, axis=1), 1e-300)
        there = here + stride[:, None] * (tangents / steepness[:, None])
        there /= np.linalg.norm(there, axis=1, keepdims=True)
        new = sign * errors.at(there)
        better = new > value
        here[better], value[better] = there[better], new[better]
        stride *= np.where(better, 2, 0.25)
    return value
