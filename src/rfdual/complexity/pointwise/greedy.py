"""Where to sample next: always the candidate at which least is known."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rfdual.complexity.pointwise.gram import (
    Kernel,
    as_points,
    cross_matrix,
    diagonal,
    entry_error,
    refuse_white_noise,
)
from rfdual.complexity.pointwise.posterior import Posterior
from rfdual.norms import Array


def greedy_points(
    kernel: Kernel, candidates: ArrayLike, count: int, points: ArrayLike | None = None
) -> Array:
    """Choose ``count`` candidates in turn, each with the largest power function so far.

    Args:
        kernel: As for ``pointwise_complexity``.
        candidates: (c, dim) inputs to choose from. Memory is 8 c (n + count) bytes.
        count: How many to choose. The first k of them are the answer for k.
        points: (n, dim) inputs that are observed already.

    Returns:
        (count, dim) rows of ``candidates``, in the order of choice.
    """
    candidates = as_points(candidates, "candidates")
    if not (isinstance(count, int | np.integer) and 0 <= count <= len(candidates)):
        raise ValueError(f"count must be an integer from 0 to {len(candidates)}, got {count}")
    refuse_white_noise(kernel, candidates, entry_error(kernel, candidates))
    known = np.empty((0, len(candidates)))
    if points is not None:
        posterior = Posterior(kernel, as_points(points, "points", candidates.shape[1]))
        scales = np.sqrt(posterior.eigenvalues + 2 * posterior.slack)
        known = (posterior.coordinates(candidates) / scales).T
    return candidates[greedy_order(kernel, candidates, count, known)]


def greedy_order(kernel: Kernel, candidates: Array, count: int, known: Array) -> NDArray[np.intp]:
    """The pivots of a Cholesky factorisation of K - known.T @ known; known is (n, c)."""
    prior = diagonal(kernel, candidates)
    variance = prior - np.einsum("ij,ij->j", known, known)
    if not np.isfinite(variance).all():
        raise ValueError("the kernel returned NaN or an infinity")
    # This ridge keeps the pivots positive after a smooth kernel has used up the precision.
    ridge = (len(known) + count + 1) * entry_error(kernel, candidates) * prior.max() + 1e-300
    factor = np.empty((count, len(candidates)))
    order = np.empty(count, dtype=np.intp)
    for step in range(count):
        best = order[step] = np.argmax(variance)
        row = cross_matrix(kernel, candidates[best, None], candidates)[0]
        row = row - known[:, best] @ known - factor[:step, best] @ factor[:step]
        # No correlation exceeds 1; without the clip, rounding errors would feed on themselves.
        limit = np.sqrt(np.maximum(variance, 0.0))
        factor[step] = np.clip(row / np.sqrt(limit[best] ** 2 + ridge), -limit, limit)
        variance -= factor[step] ** 2
        variance[best] = -np.inf
    return order
