"""The sets over which a worst case is taken, besides the whole sphere."""

import numpy as np
from numpy.typing import ArrayLike

from rfdual.arrays import as_floats, column_names
from rfdual.kernels.rows import as_points


class Pool:
    """A finite set of inputs, with a probability for each, over which to take a worst case.

    Parameters
    ----------
    points : array_like of shape (size, dim)
        The inputs, such as the rows on which a model will be used.
    weights : array_like of shape (size,), optional
        Numbers of at least 0, scaled here to sum to 1; equal by default. They are the measure of
        the L2 complexity and of ``UniformComplexity.floor``. A row of weight 0 is left out.

    Examples
    --------
    >>> from rfdual import Pool
    >>> Pool([[0.0], [0.5], [1.0]], weights=[1, 0, 3]).weights
    array([0.25, 0.75])
    """

    def __init__(self, points: ArrayLike, weights: ArrayLike | None = None) -> None:
        self.points, self.columns = as_points(points, "the pool"), column_names(points)
        size = len(self.points)
        weights = np.ones(size) if weights is None else as_floats(weights, "weights")
        if weights.shape != (size,):
            raise ValueError(f"weights must have shape ({size},), one per row, got {weights.shape}")
        if not (np.isfinite(weights).all() and weights.min() >= 0 and weights.any()):
            raise ValueError("weights must be finite, at least 0, and not all 0")
        if not weights.all():
            self.points, weights = self.points[weights > 0], weights[weights > 0]
        weights = weights / weights.max()  # so that the sum cannot overflow
        self.weights = weights / weights.sum()

    @property
    def dim(self) -> int:
        return self.points.shape[1]

    def __len__(self) -> int:
        return len(self.points)

    def __repr__(self) -> str:
        return f"Pool({len(self)} points in dimension {self.dim})"


class Box:
    """A product of closed intervals over which to take a worst case.

    Parameters
    ----------
    low : float or array_like of shape (dim,)
        The lower end of each coordinate's interval. A single number serves every coordinate.
    high : float or array_like of shape (dim,)
        The upper ends, in the same way. Equal ends fix a coordinate.

    Examples
    --------
    >>> from rfdual import Box
    >>> Box(0, [1, 2])
    Box([0.0, 0.0], [1.0, 2.0])
    """

    def __init__(self, low: ArrayLike, high: ArrayLike) -> None:
        low, high = (np.atleast_1d(as_floats(end, "the ends of a box")) for end in (low, high))
        shapes = {low.shape, high.shape} - {(1,)}
        if len(shapes) > 1 or max(low.ndim, high.ndim) > 1 or (0,) in shapes:
            raise ValueError(
                "low and high must each hold one number for every coordinate, "
                f"got shapes {low.shape} and {high.shape}"
            )
        self.low, self.high = np.array(np.broadcast_arrays(low, high))
        proper = (self.low <= self.high) & (np.maximum(-self.low, self.high) < 1e150)
        if not proper.all():
            axis = np.argmin(proper)
            raise ValueError(
                "each side of a box needs low <= high, both between -1e150 and 1e150, "
                f"got {self.low[axis]:g}:{self.high[axis]:g}"
            )

    @property
    def dim(self) -> int:
        return len(self.low)

    def __repr__(self) -> str:
        return f"Box({self.low.tolist()}, {self.high.tolist()})"
