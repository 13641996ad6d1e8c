"""Random points on the sphere."""

import numpy as np

from rfdual.expansions.harmonics import whole_number
from rfdual.limits import require_memory
from rfdual.norms import Array

Seed = np.random.Generator | int


def sample_sphere(n: int, dim: int, seed: Seed | None = None) -> Array:
    """Independent uniform points on the unit sphere of R^dim, as an (n, dim) array.

    Parameters
    ----------
    n : int
        The number of points.
    dim : int
        The number of coordinates.
    seed : int or numpy.random.Generator, optional
        Without it the points differ at every call.

    Returns
    -------
    ndarray of shape (n, dim)

    Examples
    --------
    >>> import numpy as np
    >>> from rfdual import sample_sphere
    >>> np.linalg.norm(sample_sphere(2, 5, seed=0), axis=1).round(12)
    array([1., 1.])
    """
    n, dim = whole_number(n, "n"), whole_number(dim, "dim", least=1)
    require_memory(24 * n * dim, f"{n:,} points in dimension {dim:,}")
    points = np.random.default_rng(seed).standard_normal((n, dim))
    return points / np.linalg.norm(points, axis=1, keepdims=True)
