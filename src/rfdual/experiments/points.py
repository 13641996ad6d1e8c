"""Samples of points on the sphere."""

import numpy as np

from rfdual.experiments.types import Arrays
from rfdual.sphere.sampling import sample_sphere


def sample_points(*, rng: np.random.Generator, dim: int, n: int, repetitions: int) -> Arrays:
    """Independent uniform designs, of shape (repetitions, n, dim)."""
    return {"points": np.stack([sample_sphere(n, dim, rng) for _ in range(repetitions)])}
