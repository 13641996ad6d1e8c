"""Where to sample next: always the candidate at which least is known."""

import math
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rfdual.complexity.pointwise.gram import (
    NOT_POSITIVE,
    Kernel,
    Progress,
    as_points,
    diagonal,
    entry_error,
    refuse_white_noise,
    require_kernel,
    silent,
)
from rfdual.complexity.pointwise.pivots import pivots
from rfdual.complexity.pointwise.posterior import Posterior
from rfdual.limits import bracket_bytes, require_memory
from rfdual.norms import Array

MAX_CHOICES = 5000
"""An accuracy that this many choices do not reach is refused, unless a count is given too."""


@dataclass(frozen=True, eq=False)
class GreedyDesign:
    """Chosen candidates, and what each leaves unknown.

    Attributes
    ----------
    rows : ndarray of int
        Indices into the candidates, from 0, in the order of choice.
    errors : ndarray
        An upper end of the worst error over all candidates after each choice.
    initial_error : float
        The same before the first choice.
    """

    rows: NDArray[np.intp]
    errors: Array
    initial_error: float


def greedy_design(
    kernel: Kernel,
    candidates: ArrayLike,
    count: int | None = None,
    points: ArrayLike | None = None,
    *,
    accuracy: float | None = None,
    noise: float = 0.0,
    radius: float = 1.0,
    progress: Progress | None = None,
) -> GreedyDesign:
    """The candidates to measure next, and the worst error that is left after each.

    Each choice is the candidate with the largest error so far. The error at a candidate is that
    of the best linear estimate there, on the worst target of RKHS norm at most ``radius``; with
    noise it is a root mean square over the noise.

    Parameters
    ----------
    kernel : callable
        As for ``pointwise_complexity``.
    candidates : array_like of shape (size, dim)
        The inputs to choose from, and at which errors count. Memory is about 8 bytes for each
        pair of a candidate and a chosen or observed point.
    count : int, optional
        Stop after this many choices.
    points : array_like of shape (n, dim), optional
        Inputs that are observed already, with the same noise.
    accuracy : float, optional
        Stop once the worst error is at most this. Without a count, an accuracy that 5000 choices
        do not reach, or that rounding hides, is refused.
    noise : float
        The deviation of independent noise in each measurement. With noise a row can be chosen
        again, which asks for a repeated measurement.
    radius : float
        The bound on the target's RKHS norm.
    progress : callable, optional
        Called with a stage's name and the fraction done.

    Returns
    -------
    GreedyDesign
        With ``rows``, counted from 0, ``errors`` and ``initial_error``.

    Examples
    --------
    Brownian motion is best measured at the end, and then in the middle.

    >>> times = np.arange(1, 9)[:, None] / 8
    >>> design = greedy_design(lambda X, Y: np.minimum(X, Y.T), times, accuracy=0.4)
    >>> print(design.rows, design.errors.round(3))
    [7 3] [0.5   0.354]
    """
    candidates = as_points(candidates, "candidates")
    _check_goal(count, accuracy, noise, radius)
    most = math.inf if noise else len(candidates)
    limit = int(min(MAX_CHOICES, most)) if count is None else _as_count(count, most)
    known, ridge = _start(kernel, candidates, points, limit, noise / radius)
    if count is None and accuracy is not None and accuracy <= radius * math.sqrt(ridge):
        raise ValueError(
            f"an accuracy of {accuracy:g} is out of reach: rounding hides errors below about "
            f"{radius * math.sqrt(2 * ridge):.2g}"
        )
    room = limit if accuracy is None else 0
    rows, errors = [], []
    for pivot in islice(pivots(kernel, candidates, known, ridge, noise / radius, room), limit + 1):
        if not pivot.sound:
            raise ValueError(NOT_POSITIVE)
        rows.append(pivot.row)
        errors.append(radius * math.sqrt(max(pivot.variance, 0.0)))
        (progress or silent)("choosing", len(rows) / (limit + 1))
        if accuracy is not None and errors[-1] <= accuracy:
            return GreedyDesign(np.array(rows[:-1], np.intp), np.array(errors[1:]), errors[0])
    if count is None:
        raise ValueError(
            f"an accuracy of {accuracy:g} is out of reach: after {limit:,} choices the worst "
            f"error is {errors[-1]:.3g}. Ask for less accuracy, or for a count"
        )
    return GreedyDesign(np.array(rows[:-1], np.intp), np.array(errors[1:]), errors[0])


def greedy_points(
    kernel: Kernel, candidates: ArrayLike, count: int, points: ArrayLike | None = None
) -> Array:
    """The candidates that ``greedy_design`` chooses without noise, as points.

    Parameters
    ----------
    kernel, candidates, count, points
        As for ``greedy_design``.

    Returns
    -------
    ndarray of shape (count, dim)
        Rows of ``candidates``, in the order of choice.

    Examples
    --------
    >>> greedy_points(lambda X, Y: np.minimum(X, Y.T), [[0.1], [0.5], [1.0]], 2).ravel()
    array([1. , 0.5])
    """
    candidates = as_points(candidates, "candidates")
    count = _as_count(count, len(candidates))
    known, ridge = _start(kernel, candidates, points, count, 0.0)
    return candidates[_first_rows(kernel, candidates, count, known, ridge)]


def greedy_order(kernel: Kernel, candidates: Array, count: int, known: Array) -> NDArray[np.intp]:
    """The first pivots of K - known.T @ known; ``known`` is (n, candidates)."""
    ridge = (len(known) + count + 1) * _absolute_error(kernel, candidates)
    return _first_rows(kernel, candidates, count, known, ridge)


def _first_rows(
    kernel: Kernel, candidates: Array, count: int, known: Array, ridge: float
) -> NDArray[np.intp]:
    chosen = islice(pivots(kernel, candidates, known, ridge, room=count), count)
    return np.array([pivot.row for pivot in chosen], dtype=np.intp)


def _start(
    kernel: Kernel, candidates: Array, points: ArrayLike | None, limit: int, noise: float
) -> tuple[Array, float]:
    """The factor's rows for the observed points, and a ridge that covers all rounding."""
    require_kernel(kernel)
    refuse_white_noise(kernel, candidates[:64], entry_error(kernel, candidates))
    if points is None:
        return np.empty((0, len(candidates))), (limit + 1) * _absolute_error(kernel, candidates)
    points = as_points(points, "points", candidates.shape[1])
    require_memory(
        bracket_bytes(*points.shape) + 32 * len(points) * len(candidates),
        f"{len(candidates):,} candidates and {len(points):,} observed points",
    )
    ridge = (len(points) + limit + 1) * _absolute_error(kernel, np.vstack([points, candidates]))
    posterior = Posterior(kernel, points, queries=candidates)
    shift = max(ridge, 2 * posterior.slack) + noise**2
    return (posterior.coordinates(candidates) / np.sqrt(posterior.eigenvalues + shift)).T, ridge


def _absolute_error(kernel: Kernel, points: Array) -> float:
    return max(entry_error(kernel, points) * float(diagonal(kernel, points).max()), 1e-300)


def _as_count(count: int, most: float) -> int:
    if not (isinstance(count, int | np.integer) and 0 <= count <= most):
        span = "of at least 0" if most == math.inf else f"from 0 to {most}, the pool's size"
        raise ValueError(f"count must be an integer {span}, got {count}")
    return int(count)


def _check_goal(count: int | None, accuracy: float | None, noise: float, radius: float) -> None:
    if count is None and accuracy is None:
        raise ValueError("give a count, an accuracy or both, to say when to stop")
    if accuracy is not None and not 0 < accuracy < math.inf:
        raise ValueError(f"accuracy must be finite and above 0, got {accuracy}")
    if not 0 < radius < math.inf:
        raise ValueError(f"radius must be finite and above 0, got {radius}")
    if not 0 <= noise / radius < 1e150:
        raise ValueError(f"noise must be at least 0 and below 1e150 times the radius, got {noise}")
