"""Error bars for the values of an unknown function of bounded norm, from its labels."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from rfdual.arrays import as_floats, column_names, match_columns
from rfdual.complexity.pointwise.gram import Progress, silent
from rfdual.complexity.pointwise.posterior import Posterior
from rfdual.estimators.bars.diagnosis import Cause, likelier_cause, reach_notes
from rfdual.estimators.bars.every_point import MAX_POINTS, EveryPointEnds
from rfdual.estimators.bars.gaussian import FALSE_REFUSAL, GaussianBand, GaussianEnds
from rfdual.estimators.bars.mean_square import MeanSquareEnds
from rfdual.estimators.bars.observations import Observations
from rfdual.kernels.base import Kernel
from rfdual.kernels.rows import as_points
from rfdual.limits import bracket_bytes, require_memory
from rfdual.norms import Array
from rfdual.sphere.convert import as_kernel

Ends = MeanSquareEnds | EveryPointEnds | GaussianEnds
Simultaneous = bool | Literal["everywhere"]

_BLOCK_ENTRIES = 2**18


class RefutedError(ValueError):
    """The labels contradict the radius, or the bound on the noise.

    Attributes
    ----------
    least_radius : float
        No smaller radius is compatible with the labels and the noise. It is infinite when the
        labels of a repeated point lie too far apart.
    cause : {"label", "short scale", "offset", "long scale"} or None
        A likelier cause than too small a radius, if there is one: a wrong label, a wrong offset,
        or too short or too long a length scale of the kernel.
    indices : tuple of int
        The positions of the suspect label, if the cause is "label".

    Examples
    --------
    >>> from rfdual import RefutedError, error_bars
    >>> try:
    ...     error_bars(lambda X, Y: X @ Y.T, [[1.0]], [3.0], [[2.0]], radius=1, eps=0.5)
    ... except RefutedError as refusal:
    ...     print(f"{refusal.least_radius:.3f}")
    2.500
    """

    def __init__(
        self, message: str, least_radius: float = math.inf, cause: Cause | None = None
    ) -> None:
        super().__init__(f"{message}. {cause.text}" if cause else message)
        self.least_radius = least_radius
        self.cause = cause.kind if cause else None
        self.indices = cause.indices if cause else ()


@dataclass(frozen=True)
class Witness:
    """The function ``offset + Σ coefficients[i] k(points[i], x)``; call it on inputs (q, d).

    Attributes
    ----------
    kernel : Kernel
    points, coefficients : arrays of shapes (k + 1, d) and (k + 1,)
        The points are the k distinct labelled points, followed by the query.
    offset : float
    columns : list or None
        The names of the columns, if the points were given as a data frame.
    """

    kernel: Kernel
    points: Array
    coefficients: Array
    offset: float
    columns: list[Any] | None = None

    def __call__(self, inputs: ArrayLike) -> Array:
        inputs = match_columns(inputs, self, "inputs")
        rows = self.kernel.inputs(inputs, "inputs", self.points.shape[1])
        return self.offset + self.kernel(rows, self.points) @ self.coefficients


@dataclass(frozen=True, eq=False)
class ErrorBars:
    """The result of ``error_bars``: an interval for the true function's value at each query.

    Attributes
    ----------
    estimate, lower, upper : arrays of shape (q,)
        The estimate is the middle of the interval.
    assumption : str
        What was assumed and what is then guaranteed, in words.
    least_radius : float
        No smaller radius is compatible with the labels. The true norm may be far larger.
    notes : tuple of str
        A warning if the bars are wide because the kernel's length scale is very short.

    Examples
    --------
    >>> from rfdual import error_bars
    >>> bars = error_bars(lambda X, Y: X @ Y.T, [[1.0]], [3.0], [[2.0]], radius=5, eps=0.5)
    >>> print(bars.lower.round(2), bars.upper.round(2), round(bars.least_radius, 2))
    [5.] [7.] 2.5
    """

    estimate: Array
    lower: Array
    upper: Array
    assumption: str
    least_radius: float
    _ends: Ends = field(repr=False)
    _queries: Array = field(repr=False)
    _offset: float = field(repr=False)
    notes: tuple[str, ...] = ()
    _columns: list[Any] | None = field(default=None, repr=False)

    def witness(self, index: int, end: Literal["lower", "upper"] = "upper") -> Witness:
        """A function in the ball that shows why one end of an interval cannot be moved inwards.

        With ``eps``, it fits the labels and takes the end's value at the query, up to rounding.
        With ``noise``, it is the true function whose value lies beyond that end most often.

        Parameters
        ----------
        index : int
            The query's position.
        end : {"lower", "upper"}

        Returns
        -------
        Witness
        """
        if end not in ("lower", "upper"):
            raise ValueError(f"end must be 'lower' or 'upper', got {end!r}")
        query, data = self._queries[index], self._ends.data
        weights, push = self._ends.witness(query, 1 if end == "upper" else -1)
        points = np.vstack([data.points, query])
        return Witness(data.kernel, points, np.append(weights, push), self._offset, self._columns)


def error_bars(
    kernel: Any,
    points: ArrayLike,
    labels: ArrayLike,
    queries: ArrayLike,
    radius: float,
    *,
    eps: float | None = None,
    misfit: Literal["rms", "max"] = "rms",
    noise: float | None = None,
    level: float = 0.95,
    simultaneous: Simultaneous = False,
    offset: float = 0.0,
    kernel_error: float | None = None,
    progress: Progress | None = None,
) -> ErrorBars:
    """Intervals for an unknown function f at the queries, from its labels and a bound on its norm.

    Give ``eps`` or ``noise``. With ``eps``, an interval runs from the least to the largest value
    of any function in the ball that fits the labels. With ``noise``, it is a confidence interval.
    Both kinds allow for rounding, however ill-conditioned the Gram matrix is.

    Parameters
    ----------
    kernel : kernel
        Anything that ``as_kernel`` takes.
    points : array of shape (n, d)
        The observed inputs. Repeats are allowed.
    labels : array of shape (n,)
        The measured values of f at the points.
    queries : array of shape (q, d)
        The inputs that get an interval. Data frames are matched by column name. Memory beyond the
        arrays themselves does not grow with q.
    radius : float
        A bound on the RKHS norm of f - ``offset``. Labels can refute it, but never confirm it.
    eps : float, optional
        A bound on the labels' errors, whatever their cause.
    misfit : {"rms", "max"}
        Whether ``eps`` bounds their root mean square, or each of them (slower; n <= 2000).
    noise : float, optional
        A bound on the standard deviation of independent Gaussian errors with mean 0.
    level : float
        The probability that an interval holds, above 0.5. Only used with ``noise``.
    simultaneous : bool or "everywhere"
        Whether the level is for each query, for all of these queries at once, or for every
        possible query at once. Intervals from ``eps`` always hold everywhere at once.
    offset : float
        The value that f approaches far from the points. It must not be taken from the labels.
    kernel_error, progress
        As in ``pointwise_complexity``.

    Returns
    -------
    ErrorBars

    Raises
    ------
    RefutedError
        If no function in the ball can have given these labels.

    Examples
    --------
    >>> from sklearn.gaussian_process.kernels import RBF
    >>> from rfdual import error_bars
    >>> bars = error_bars(RBF(), [[0.0], [1.0]], [0.2, 0.6], [[0.5]], radius=1, eps=0.05)
    >>> print(bars.lower.round(2), bars.upper.round(2))
    [0.24] [0.62]
    >>> print(bars.witness(0, "upper")([[0.5]]).round(2))
    [0.62]
    """
    queries, columns = match_columns(queries, points, "queries"), column_names(points)
    kernel = as_kernel(kernel, as_points(points, "points").shape[1], kernel_error)
    points = kernel.inputs(points, "points")
    queries = kernel.inputs(queries, "queries", points.shape[1])
    offset = _one_number(offset, "offset")
    values = _labels(labels, len(points)) - offset
    radius = _one_number(radius, "radius")
    if not radius > 1e-100:
        raise ValueError(f"radius must be positive, and above 1e-100, got {radius:g}")
    if (eps is None) == (noise is None):
        raise ValueError("give either eps, for bounded errors, or noise, for Gaussian ones")
    tolerance = _one_number(noise, "noise") if eps is None else _one_number(eps, "eps")
    if tolerance > 1e50 * radius:
        raise ValueError(f"errors of {tolerance:g} are over 1e50 times the radius; check the units")
    if eps is not None:
        build, errors, promise = _bounded(tolerance, misfit, len(points))
    elif misfit != "rms":
        raise ValueError("misfit applies only to eps, and cannot be combined with noise")
    else:
        build, errors, promise = _gaussian(tolerance, level, simultaneous, len(queries))
    require_memory(bracket_bytes(*points.shape), f"error bars from {len(points)} points")

    def ends_from(points: Array, values: Array) -> Ends:
        return build(Observations(Posterior(kernel, points, queries), points, values), radius)

    ends = ends_from(points, values)
    if (least := ends.least_radius) > radius:
        cause = likelier_cause(
            ends.data, offset, radius, tolerance, least, lambda *data: ends_from(*data).least_radius
        )
        raise RefutedError(_refusal(ends, radius, errors), least, cause)
    lower, upper = np.empty((2, len(queries)))
    step = 16 if misfit == "max" and eps else min(max(_BLOCK_ENTRIES // len(points), 256), 8192)
    for start in range(0, len(queries), step):
        rows = slice(start, start + step)
        lower[rows], upper[rows] = ends.ends(queries[rows])
        (progress or silent)("queries", min(rows.stop / len(queries), 1.0))
    middle = offset + (lower + upper) / 2
    lower, upper = np.nextafter(offset + lower, -np.inf), np.nextafter(offset + upper, np.inf)
    function = f"the true function minus {offset:g}" if offset else "the true function"
    words = f"Assumed: {function} has norm at most {radius:g} in the kernel's space, and {errors}."
    assumption, notes = f"{words} Then {promise}.", tuple(reach_notes(kernel, points, queries))
    return ErrorBars(middle, lower, upper, assumption, least, ends, queries, offset, notes, columns)


def _one_number(value: Any, name: str) -> float:
    number = as_floats(value, name)
    if number.size != 1:
        raise ValueError(f"{name} must be one number, got shape {number.shape}")
    if not abs(number.item()) < 1e100:
        raise ValueError(f"{name} must be finite and below 1e100 in size, got {value}")
    return number.item()


def _labels(labels: ArrayLike, n: int) -> Array:
    values = as_floats(labels, "labels")
    if values.shape not in ((n,), (n, 1)):
        raise ValueError(f"labels must have shape ({n},), one for each point, got {values.shape}")
    values = values.ravel()
    if (bad := np.flatnonzero(~(np.abs(values) < 1e100))).size:
        raise ValueError(
            f"labels must be finite and below 1e100 in size, got {values[bad[0]]} at index {bad[0]}"
        )
    return values


_Plan = tuple[Callable[[Observations, float], Ends], str, str]
"""What builds the ends, the assumption on the errors in words, and what then holds."""


def _bounded(eps: float, misfit: str, n: int) -> _Plan:
    if eps < 0:
        raise ValueError(f"eps must be at least 0, got {eps:g}")
    if misfit not in ("rms", "max"):
        raise ValueError(f"misfit must be 'rms' or 'max', got {misfit!r}")
    kind = EveryPointEnds if misfit == "max" and eps > 0 else MeanSquareEnds
    if kind is EveryPointEnds and n > MAX_POINTS:
        raise ValueError(
            f"the misfit 'max' takes at most {MAX_POINTS} points, not {n}; "
            "'rms' with the same eps gives wider intervals, which are also valid"
        )
    where = "in root mean square" if misfit == "rms" else "at every point"
    return (
        lambda data, radius: kind(data, radius, eps),
        f"the labels are off by at most {eps:g} {where}",
        "every interval holds the true value. Up to rounding, no narrower one can guarantee this",
    )


def _gaussian(noise: float, level: float, simultaneous: Simultaneous, count: int) -> _Plan:
    if noise <= 0:
        raise ValueError(f"noise must be positive, got {noise:g}; for exact labels, give eps = 0")
    if not 0.5 < level < 1:
        raise ValueError(f"level must lie between 0.5 and 1, such as 0.95, got {level}")
    if simultaneous == "everywhere":
        kind: type[GaussianEnds] = GaussianBand
        delta, holds = 1 - level, "the intervals of all possible queries hold at once"
    elif simultaneous not in (False, True):
        raise ValueError(f"simultaneous must be False, True or 'everywhere', got {simultaneous!r}")
    elif simultaneous:
        kind, delta = GaussianEnds, (1 - level) / count
        holds = f"all {count} intervals hold at once"
    else:
        kind, delta, holds = GaussianEnds, 1 - level, "each interval, taken alone, holds"
    return (
        lambda data, radius: kind(data, radius, noise, delta),
        "the labels have independent Gaussian errors of mean 0 and standard deviation "
        f"at most {noise:g}",
        f"with probability at least {100 * level:.10g}%, {holds}. The intervals are for the "
        "function's value, not for a new noisy label",
    )


def _refusal(ends: Ends, radius: float, errors: str) -> str:
    if math.isinf(ends.least_radius):
        reason = "a repeated point's labels differ too much, so no radius fits"
        message = f"the data refute the assumption that {errors}: {reason}"
    else:
        unit = 10.0 ** (math.floor(math.log10(ends.least_radius)) - 4)
        message = (
            f"the data refute the radius {radius:g}, or the assumption that {errors}. With such "
            "errors the least radius that they allow is "
            f"{math.ceil(ends.least_radius / unit) * unit:.5g}, and the true norm may be far larger"
        )
    if isinstance(ends, GaussianEnds):
        message += f" (the chance of a false refusal is at most {FALSE_REFUSAL:g})"
    return message
