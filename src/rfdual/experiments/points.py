"""Samples of points on the sphere."""

import numpy as np

from rfdual.experiments.types import Arrays
from rfdual.norms import Array
from rfdual.sphere.sampling import sample_sphere


def sample_points(*, rng: np.random.Generator, dim: int, n: int, repetitions: int) -> Arrays:
    """Independent uniform designs, of shape (repetitions, n, dim)."""
    return {"points": np.stack([sample_sphere(n, dim, rng) for _ in range(repetitions)])}


def on_circle(angles: Array) -> Array:
    """The points of the unit circle at these angles, one a row."""
    return np.column_stack([np.cos(angles), np.sin(angles)])


def circle_points(count: int) -> Array:
    """(count, 2): equally spaced points of the unit circle."""
    return on_circle(2 * np.pi * np.arange(count) / count)
