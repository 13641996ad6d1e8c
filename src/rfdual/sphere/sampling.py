"""Random points on the sphere."""

import numpy as np

from rfdual.norms import Array
from rfdual.sphere.harmonics import whole_number


def sample_sphere(n: int, dim: int, rng: np.random.Generator) -> Array:
    """``n`` independent uniform points on the unit sphere of R^dim, shape (n, dim)."""
    points = rng.standard_normal((whole_number(n, "n"), whole_number(dim, "dim", least=1)))
    return points / np.linalg.norm(points, axis=1, keepdims=True)
