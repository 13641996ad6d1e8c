"""Where to sample next: always the candidate with the largest variance."""

import math
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rfdual.arrays import as_nonnegative, match_columns
from rfdual.complexity.pointwise.gram import NOT_POSITIVE, Progress, entry_error, silent
from rfdual.complexity.pointwise.pivots import FACTOR_ENTRIES, pivots, pivots_after
from rfdual.kernels.base import Kernel
from rfdual.kernels.rows import as_points
from rfdual.limits import require_memory
from rfdual.norms import Array
from rfdual.sphere.convert import as_kernel

MAX_CHOICES = 5000
"""An accuracy that this many choices do not reach is refused, unless a count is given too."""


@dataclass(frozen=True, eq=False)
class GreedyDesign:
    """The result of ``greedy_design``: the chosen candidates, and the error left after each.

    Attributes
    ----------
    rows : ndarray of int, of shape (count,)
        Indices into the candidates, from 0, in the order of choice.
    errors : ndarray of shape (count,)
        An upper bound on the worst error over all candidates after each choice.
    initial_error : float
        The same bound before the first choice.
    notes : tuple of str
        Why fewer candidates were chosen than you asked for, if that happened.
    """

    rows: NDArray[np.intp]
    errors: Array
    initial_error: float
    notes: tuple[str, ...] = ()


def greedy_design(
    kernel: Any,
    candidates: ArrayLike,
    count: int | None = None,
    points: ArrayLike | None = None,
    *,
    accuracy: float | None = None,
    noise: float = 0.0,
    radius: float = 1.0,
    kernel_error: float | None = None,
    progress: Progress | None = None,
) -> GreedyDesign:
    """The candidates to measure next, and the worst error that is left after each.

    Each choice is the candidate with the largest error so far. That error belongs to the best
    linear estimate at the candidate, and to the worst target function of RKHS norm at most
    ``radius``. With noise it is a root mean square over the noise.

    Parameters
    ----------
    kernel : kernel
        Anything that ``as_kernel`` takes.
    candidates : array_like of shape (size, dim)
        The inputs to choose from, which are also where errors are measured. There can be millions.
    count : int, optional
        Stop after this many choices.
    points : array_like of shape (n, dim), optional
        Inputs that are observed already, with the same noise.
    accuracy : float, optional
        Stop once the worst error is at most this. Without a count, it is a ValueError if 5000
        choices do not reach the accuracy, or if the accuracy is below the rounding error.
    noise : float
        The standard deviation of independent noise in each measurement. With noise a row can be
        chosen again, which asks for a repeated measurement. Without noise, only inputs that are
        neither chosen yet nor among ``points`` are chosen, until none is left.
    radius : float
        The bound on the target's RKHS norm.
    kernel_error : float, optional
        The relative error of the kernel's values, as in ``as_kernel``.
    progress : callable, optional
        Called with a stage's name and the fraction done.

    Returns
    -------
    GreedyDesign

    Examples
    --------
    Brownian motion is best measured at the end, and then in the middle.

    >>> import numpy as np
    >>> from rfdual import greedy_design
    >>> times = np.arange(1, 9)[:, None] / 8
    >>> design = greedy_design(lambda X, Y: np.minimum(X, Y.T), times, accuracy=0.4)
    >>> print(design.rows, design.errors.round(3))
    [7 3] [0.5   0.354]
    """
    _check_goal(count, accuracy, noise, radius)
    kernel, candidates, points = _inputs(kernel, candidates, points, kernel_error)
    maximum = math.inf if noise else len(candidates)
    limit = int(min(MAX_CHOICES, maximum)) if count is None else _as_count(count, maximum)
    size = len(points) + limit
    require_memory(8 * (3 * size**2 + FACTOR_ENTRIES), f"a design of {size:,} points")
    ridge = (size + 1) * _absolute_error(kernel, np.vstack([points, candidates]))
    if count is None and accuracy is not None and accuracy <= radius * math.sqrt(ridge):
        raise ValueError(
            f"an accuracy of {accuracy:g} is out of reach: rounding hides errors below about "
            f"{radius * math.sqrt(2 * ridge):.2g}"
        )

    useful = np.arange(len(candidates)) if noise else _new_rows(candidates, points)
    rows: list[int] = []
    errors, notes = [], []
    for pivot in pivots(kernel, candidates[useful], points, ridge, noise / radius, limit + 1):
        if not pivot.valid:
            raise ValueError(NOT_POSITIVE)
        errors.append(radius * math.sqrt(max(pivot.variance, 0.0)))
        if len(rows) == limit or errors[-1] <= (accuracy or -1.0):
            break
        rows.append(useful[pivot.row])
        (progress or silent)("choosing", len(rows) / limit)
    else:
        errors.append(0.0)  # every candidate is now measured exactly
        if count is not None and len(rows) < count:
            notes.append(
                f"Only {len(rows)} of the {count} choices were made: every other candidate is "
                "measured or chosen already, and without noise none is worth measuring twice."
            )
    if count is None and accuracy is not None and errors[-1] > accuracy:
        raise ValueError(
            f"an accuracy of {accuracy:g} is out of reach: after {limit:,} choices the worst "
            f"error is {errors[-1]:.3g}. Allow a larger error, or give a count"
        )
    return GreedyDesign(np.array(rows, np.intp), np.array(errors[1:]), errors[0], tuple(notes))


def greedy_points(
    kernel: Any,
    candidates: ArrayLike,
    count: int,
    points: ArrayLike | None = None,
    *,
    kernel_error: float | None = None,
    progress: Progress | None = None,
) -> Array:
    """The candidates that ``greedy_design`` chooses without noise, as points.

    Parameters
    ----------
    kernel, candidates, count, points, kernel_error, progress
        As for ``greedy_design``.

    Returns
    -------
    ndarray of shape (count, dim)
        Rows of ``candidates``, in the order of choice. If fewer than ``count`` candidates are
        unmeasured, the function warns and returns only those.

    Examples
    --------
    >>> import numpy as np
    >>> from rfdual import greedy_points
    >>> greedy_points(lambda X, Y: np.minimum(X, Y.T), [[0.1], [0.5], [1.0]], 2).ravel()
    array([1. , 0.5])
    """
    design = greedy_design(
        kernel, candidates, count, points, kernel_error=kernel_error, progress=progress
    )
    for note in design.notes:
        warnings.warn(note, stacklevel=2)
    return as_points(candidates, "candidates")[design.rows]


def greedy_order(kernel: Kernel, candidates: Array, count: int, known: Array) -> NDArray[np.intp]:
    """The first pivots of K - known.T @ known; ``known`` is (n, candidates)."""
    ridge = (len(known) + count + 1) * _absolute_error(kernel, candidates)
    chosen = pivots_after(kernel, candidates, known, ridge, 0.0, count)
    return np.array([pivot.row for pivot in chosen], dtype=np.intp)


def _inputs(
    given: Any, candidates: ArrayLike, points: ArrayLike | None, kernel_error: float | None
) -> tuple[Kernel, Array, Array]:
    points, rows = match_columns(points, candidates, "points"), as_points(candidates, "candidates")
    kernel = as_kernel(given, rows.shape[1], kernel_error)
    rows = kernel.inputs(rows, "candidates")
    kernel.check_diagonal(rows[:64])
    if points is None or not np.size(points):
        return kernel, rows, rows[:0]
    return kernel, rows, kernel.inputs(points, "points", rows.shape[1])


def _new_rows(candidates: Array, points: Array) -> NDArray[np.intp]:
    """The first row of each distinct candidate that is not among the points."""
    first = np.unique(np.vstack([points, candidates]) + 0.0, axis=0, return_index=True)[1]
    return np.sort(first[first >= len(points)]) - len(points)


def _absolute_error(kernel: Kernel, points: Array) -> float:
    return max(entry_error(kernel, points) * float(kernel.diag(points).max()), 1e-300)


def _as_count(count: int, maximum: float) -> int:
    if not (isinstance(count, int | np.integer) and 0 <= count <= maximum):
        span = (
            "of at least 0"
            if maximum == math.inf
            else f"from 0 to {maximum}, the number of candidates"
        )
        raise ValueError(f"count must be an integer {span}, got {count}")
    return int(count)


def _check_goal(count: int | None, accuracy: float | None, noise: float, radius: float) -> None:
    if count is None and accuracy is None:
        raise ValueError("give a count, an accuracy or both, to say when to stop")
    if accuracy is not None:
        as_nonnegative(accuracy, "accuracy", allow_zero=False)
    as_nonnegative(radius, "radius", allow_zero=False)
    if not 0 <= noise / radius < 1e150:
        raise ValueError(f"noise must be at least 0 and below 1e150 times the radius, got {noise}")
