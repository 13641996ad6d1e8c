"""The I-complexity of an RKHS ball at listed points, for any kernel."""

import numpy as np
from numpy.typing import ArrayLike

from rfdual.complexity.gram import Kernel, Progress, as_points, as_tolerance, silent
from rfdual.complexity.posterior import PointwiseBounds, Posterior
from rfdual.norms import Array

_BLOCK_ENTRIES = 2**17
_LEAST_BLOCK = 512


def pointwise_complexity(
    kernel: Kernel,
    points: ArrayLike,
    queries: ArrayLike,
    eps: float = 0.0,
    *,
    kernel_error: float | None = None,
    progress: Progress | None = None,
) -> PointwiseBounds:
    """Bracket sup |f(x)| over RKHS norm <= 1 and root mean square <= eps on the points.

    At eps = 0 this is the power function, or the posterior standard deviation.

    Args:
        kernel: ``kernel(X, Y)`` returns the matrix of values; scikit-learn's kernels do.
        points: (n, dim) observed inputs. Repeats are allowed.
        queries: (q, dim) inputs x. Memory does not grow with q.
        eps: The fitting tolerance.
        kernel_error: A bound on the error of k(x, y) relative to sqrt(k(x, x) k(y, y)). The
            default is what the kernel states in ``.error``, or else 16 + dim roundings.
        progress: Called with a stage's name and the fraction done.

    Returns:
        The arrays ``lower`` and ``upper``, each (q,). A lower end of 0 says that the arithmetic
        could prove no more, not that the value is 0.
    """
    points = as_points(points, "points")
    queries = as_points(queries, "queries", points.shape[1])
    eps = as_tolerance(eps)
    return bounds_in_blocks(Posterior(kernel, points, kernel_error), queries, eps, progress)


def bounds_in_blocks(
    posterior: Posterior, queries: Array, eps: float, progress: Progress | None = None
) -> PointwiseBounds:
    """``posterior.bounds`` on blocks of queries small enough to stay in the cache."""
    lower, upper = np.empty((2, len(queries)))
    step = max(_BLOCK_ENTRIES // len(posterior.points), _LEAST_BLOCK)
    for start in range(0, len(queries), step):
        block = slice(start, start + step)
        lower[block], upper[block] = posterior.bounds(queries[block], eps)
        (progress or silent)("queries", min((start + step) / len(queries), 1.0))
    return PointwiseBounds(lower, upper)
